//! Columns in memory, as rows.

use std::sync::Arc;

use crate::input::cell::PhysicalUnit;
use crate::input::layout::{Layout, Wanted};
use crate::input::{Cause, Holds, Mark, Result, Row, Selection};

/// Larger numbers can be an instrument's code for no value, which is told from their text.
const LARGEST_PLAIN: f64 = 1e37;

/// A table in memory. It has no titles or remarks, and its first row counts as line 1.
#[derive(Debug, Default)]
pub struct Frame {
    /// Each column with its heading.
    pub columns: Vec<(String, Cells)>,
}

#[derive(Debug)]
pub enum Cells {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Each is read as the cell of a file would be, so an empty one is a missing value.
    Texts(Vec<String>),
}

impl Cells {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

impl Frame {
    pub fn cell_count(&self) -> usize {
        self.lengths().sum()
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().map(|(_, cells)| cells.len())
    }
}

#[derive(Clone)]
pub struct FrameRows {
    frame: Arc<Frame>,
    /// The lengths of the shortest column and of the longest.
    lengths: [usize; 2],
    pub rows_read: usize,
    has_decimal_comma: bool,
    /// The only columns that are written as text, if the values are taken as numbers.
    labels: Option<Vec<usize>>,
}

impl FrameRows {
    pub fn open(
        name: &str,
        frame: Arc<Frame>,
        wanted: &Wanted,
        selection: &Selection,
        head_rows: usize,
    ) -> Result<(Self, Layout)> {
        let lengths = [frame.lengths().min(), frame.lengths().max()].map(Option::unwrap_or_default);
        let [shortest, longest] = lengths;
        if shortest != longest && !matches!(wanted.holds, Holds::Groups) {
            let cause = format!("the columns differ in length: {shortest} and {longest}");
            return Err(Cause::Refused(cause).of(name));
        }
        if selection.pattern.is_some() || selection.sheet.is_some() {
            return Err(Cause::Refused("`match` and `sheet` are for files".into()).of(name));
        }
        let header = frame.columns.iter().map(|(heading, _)| heading).collect();
        let has_texts = frame.columns.iter().any(|(_, cells)| matches!(cells, Cells::Texts(_)));
        let has_decimal_comma = selection.decimal == Some(Mark::Comma);
        let mut rows = Self { frame, lengths, rows_read: 0, has_decimal_comma, labels: None };
        let (mut ahead, mut row) = (rows.clone(), Row::default());
        let head = std::iter::from_fn(|| ahead.read(&mut row).then(|| row.clone()));
        // The rows are needed only to find a column that was not named, or one of units.
        let head: Vec<Row> =
            head.take(if wanted.values.is_empty() || has_texts { head_rows } else { 0 }).collect();
        let mut layout = Layout::of_named(name, header, &head, wanted)?;
        layout.numbers.decimal = selection.decimal.or(Some(Mark::Point));
        let is_analysis = matches!(wanted.holds, Holds::Numbers | Holds::Groups);
        if is_analysis && selection.missing.is_empty() && rows.has_bare_values(&layout) {
            rows.labels = Some(layout.labels.clone());
        }
        Ok((rows, layout))
    }

    /// Whether the values are plain numbers, to which no heading or other column gives a unit.
    fn has_bare_values(&self, layout: &Layout) -> bool {
        self.frame.columns.iter().enumerate().all(|(column, (heading, cells))| {
            match (cells, layout.values.contains(&column)) {
                (Cells::Numbers(numbers), true) => {
                    PhysicalUnit::in_heading(heading).is_none()
                        && !numbers.iter().any(|number| number.abs() > LARGEST_PLAIN)
                }
                (Cells::Numbers(_), false) => true,
                (Cells::Texts(_), is_value) => !is_value && layout.labels.contains(&column),
            }
        })
    }

    #[inline]
    pub fn read(&mut self, row: &mut Row) -> bool {
        let index = self.rows_read;
        if index == self.lengths[1] {
            return false;
        }
        self.rows_read += 1;
        row.start(self.rows_read as u64, false);
        if self.labels.as_ref().is_some_and(Vec::is_empty) {
            return true;
        }
        for (column, (_, cells)) in self.frame.columns.iter().enumerate() {
            let is_needed = self.labels.as_ref().is_none_or(|labels| labels.contains(&column));
            match cells {
                _ if !is_needed || index >= cells.len() => row.push(b""),
                Cells::Numbers(numbers) => self.write(numbers[index], row),
                Cells::Texts(texts) => row.push(texts[index].as_bytes()),
            }
        }
        true
    }

    /// The number in the row last read, NaN for none, if the row does not have it as text.
    #[inline]
    pub fn number(&self, column: usize) -> Option<f64> {
        self.labels.as_ref()?;
        let (_, Cells::Numbers(numbers)) = &self.frame.columns[column] else { return None };
        Some(numbers.get(self.rows_read - 1).copied().unwrap_or(f64::NAN))
    }

    /// Whether one of the columns has ended above the row last read.
    #[inline]
    pub fn is_past_a_column(&self) -> bool {
        self.rows_read > self.lengths[0]
    }

    fn write(&self, number: f64, row: &mut Row) {
        let mut buffer = zmij::Buffer::new();
        let text = if number.is_nan() { "" } else { buffer.format(number) };
        let text = text.strip_suffix(".0").unwrap_or(text);
        if self.has_decimal_comma {
            row.push(text.replace('.', ",").as_bytes());
        } else {
            row.push(text.as_bytes());
        }
    }
}
