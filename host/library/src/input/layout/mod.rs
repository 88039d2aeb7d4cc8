//! Where a table starts and which column is which, judged from the head of an input.

mod choice;
pub(super) mod header;
pub(super) mod headings;
pub(super) mod likeness;
mod wanted;

use std::borrow::Cow;

use itertools::Itertools;
pub use wanted::{Holds, Wanted};

use self::header::Start;
use self::likeness::Likeness;
use super::cell::Shape;
use super::{Cause, Column, Mark, Numbers, Result, Row};

#[derive(Default)]
pub struct Layout {
    /// The line of the header, or else that of the first row of data.
    pub start: u64,
    pub header: Option<Row>,
    /// Whether the header has been given an empty cell for the rows' names.
    pub has_row_names: bool,
    /// A row of data, to hold doubtful rows against.
    pub typical: Row,
    /// The first rows of data, as far as they are known.
    pub head: Vec<Row>,
    pub values: Vec<usize>,
    /// If the column of results was not given: the others that have results too.
    pub rivals: Vec<usize>,
    pub labels: Vec<usize>,
    pub numbers: Numbers,
    /// Whether spaces split the cells, so that a missing one moves all the rest.
    pub is_aligned: bool,
}

impl Layout {
    /// `rows` are the first of `input` that are not empty.
    pub fn find(input: &str, rows: &[Row], wanted: &Wanted) -> Result<Self> {
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else {
            return Err(Cause::Empty.of(input));
        };
        let widest = rows.iter().map(Row::cell_count).max().unwrap_or(0);
        let columns: Vec<Column> =
            wanted.columns().map(|c| number_as_name(c, first, widest)).collect();
        let names = columns.iter().filter_map(|column| match column {
            Column::Name(name) => Some(name.as_str()),
            Column::Number(_) => None,
        });
        let start = match &names.collect_vec()[..] {
            [] => {
                let given =
                    columns[..wanted.values.len()].iter().map(|c| header::index(c, None, widest));
                let mut values: Vec<usize> =
                    given.try_collect().map_err(|cause: Cause| cause.of(input))?;
                if values.is_empty() {
                    values = choice::candidates(rows, wanted);
                }
                let typical = Likeness::typical_of(rows, wanted, &values).unwrap_or(last);
                header::without_names(rows, &Likeness { wanted, typical, values: &values })
                    .map_err(|(line, cause)| cause.at(input, line))?
            }
            names => Start::Header(header::with_names(rows, names, wanted)),
        };
        let (header, data) = match start {
            Start::Header(index) => (Some(&rows[index]), &rows[index + 1..]),
            Start::Data(index) => (None, &rows[index..]),
        };
        let start = header.or(data.first()).map_or(last.line + 1, |row| row.line);
        // Only the first section counts, since a later one may have other columns.
        let is_header_again = |row: &Row| {
            header.is_some_and(|h| {
                h.width() > 1 && h.bytes(0) == row.bytes(0) && !h.bytes(0).is_empty()
            })
        };
        let data =
            &data[..data.iter().skip(1).position(is_header_again).map_or(data.len(), |at| at + 1)];
        let has_row_names = header.is_some_and(|header| header::has_row_names(header, data));
        let header =
            header.map(|row| if has_row_names { row.shifted_right() } else { row.clone() });
        let mut layout = Self { start, header, has_row_names, ..Self::default() };
        layout.place(&columns, data, widest, wanted).map_err(|cause| cause.at(input, start))?;
        layout.typical = Likeness::typical_of(data, wanted, &layout.values)
            .or(data.last())
            .unwrap_or(last)
            .clone();
        let is_like = |row: &&Row| Shape::of(&row.text(0)) == Shape::of(&layout.typical.text(0));
        layout.head = data.iter().filter(is_like).cloned().collect();
        for column in wanted.columns() {
            if let (&Column::Number(number), Some(header)) = (column, &layout.header)
                && number <= widest
                && header::positions(header, &number.to_string()).iter().any(|at| at + 1 != number)
            {
                return Err(Cause::NumberOrHeading(number).at(input, start));
            }
        }
        Ok(layout)
    }

    /// The layout of a pattern's groups or of a frame, whose `names` are no line of the input.
    pub fn of_named(input: &str, names: Row, head: &[Row], wanted: &Wanted) -> Result<Self> {
        let (width, columns) = (names.cell_count(), wanted.columns().cloned().collect_vec());
        let mut layout = Self { header: Some(names), head: head.into(), ..Self::default() };
        layout.place(&columns, head, width, wanted).map_err(|cause| cause.of(input))?;
        Ok(layout)
    }

    /// Adds what the `rows` of a text show about its numbers.
    pub fn of_text(mut self, rows: &[Row], separator: u8, decimal: Option<Mark>) -> Self {
        // Settings and headings may write their numbers in another way.
        let is_data =
            |row: &&Row| row.line >= self.start && row.cell_count() == self.typical.cell_count();
        self.numbers = Numbers::of(rows.iter().filter(is_data), &self.values, separator);
        self.numbers.decimal = decimal;
        Self { is_aligned: separator == b' ', ..self }
    }

    /// Whether the `rows` of a live input reach its data, so that the `outcome` of
    /// [`Self::find`] is final.
    pub fn can_be_judged(outcome: &Result<Self>, rows: &[Row], wanted: &Wanted) -> bool {
        let Ok(layout) = outcome else {
            return rows.iter().any(|row| {
                let is_named = Shape::of(&row.text(0)).is_numbered();
                let mut values = row.cells().positions(|cell| wanted.is_value(&cell));
                values.next().is_some_and(|column| column == 0 || is_named || wanted.has_words())
            });
        };
        let is_named = wanted.values.iter().any(|column| matches!(column, Column::Name(_)))
            || layout.header.iter().flat_map(Row::cells).any(|cell| headings::is_results(&cell));
        let first = layout.start + u64::from(layout.header.is_some());
        let mut below = rows.iter().filter(|row| row.line >= first && !row.is_remark());
        below.any(|row| {
            layout.likeness(wanted).has_value(row) || is_named && !headings::is_units_row(row)
        })
    }

    pub fn heading(&self, column: usize) -> Cow<'_, str> {
        self.header.as_ref().map(|header| header.text(column)).unwrap_or_default()
    }

    pub fn likeness<'a>(&'a self, wanted: &'a Wanted) -> Likeness<'a> {
        Likeness { wanted, typical: &self.typical, values: &self.values }
    }

    /// Finds the wanted `columns`, and chooses that of a log's results if it is not among them.
    fn place(
        &mut self,
        columns: &[Column],
        data: &[Row],
        widest: usize,
        wanted: &Wanted,
    ) -> Result<(), Cause> {
        let header = self.header.as_ref();
        self.values =
            columns.iter().map(|column| header::index(column, header, widest)).try_collect()?;
        self.labels = self.values.split_off(wanted.values.len());
        if self.values.is_empty() {
            let usual = data.iter().map(Row::width).counts().into_iter().map(|(a, b)| (b, a)).max();
            let width = match header {
                Some(header) if data.is_empty() => header.cell_count(),
                Some(header) => header.width(),
                None => usual.map_or(1, |(_, width)| width),
            };
            let chosen =
                choice::choose(data, self, width, wanted).ok_or(Cause::WhichColumn(width))?;
            self.values.push(chosen);
            self.rivals = choice::candidates(data, wanted);
            let has_result = |column| data.iter().any(|row| wanted.is_value(&row.text(column)));
            self.rivals.retain(|&c| c != chosen && wanted.has_words() && has_result(c));
        }
        if self.values.iter().all_unique() { Ok(()) } else { Err(Cause::SameColumn) }
    }
}

/// A number such as 2019 that no column has, but that heads one; and `#2` for the second column.
fn number_as_name(column: &Column, first: &Row, widest: usize) -> Column {
    match column {
        Column::Number(number) if *number > widest.max(100) => {
            let name = number.to_string();
            if header::positions(first, &name).is_empty() {
                column.clone()
            } else {
                Column::Name(name)
            }
        }
        Column::Name(name) if header::positions(first, name).is_empty() => {
            let number = name.strip_prefix('#').and_then(|number| number.parse().ok());
            number.map_or(column.clone(), Column::Number)
        }
        _ => column.clone(),
    }
}
