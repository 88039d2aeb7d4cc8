//! A verdict is about one lot. A column or a title says which lot each row is of, if its heading
//! says so or if the lot's name stands in it.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Columns, Mentions};
use crate::input::cell::{Shape, has_digit, is_same_label, outline, tokens_of};
use crate::input::layout::headings;
use crate::input::{Cause, Excerpt, Holds, ReadError, Result, Row, Table};

/// A column of this many different codes has serial numbers, of which one may spell the lot's name.
const ROWS_OF_SERIALS: u64 = 8;

/// Each title is held against the lot's name, but no more than these are remembered.
const MOST_TITLES: usize = 10_000;

#[derive(Default)]
pub struct Lots {
    wanted: Option<String>,
    section: Option<u64>,
    pub column: Option<usize>,
    /// The heading of the column in which the name was found.
    heading: Option<String>,
    /// That column in an earlier input.
    recalled: Option<usize>,
    /// The words of the title in which it was found, and its place among them.
    pattern: Option<(Vec<String>, usize)>,
    /// The titles before that.
    titles: HashSet<String>,
    in_title: Option<String>,
    /// The lot of each group of rows.
    lots: Vec<Option<String>>,
    /// A lot that was left out.
    other: Option<String>,
    has_rows: bool,
    must_start_afresh: bool,
}

#[derive(PartialEq)]
pub enum Belonging {
    OtherLot,
    ThisLot,
    /// The first row of the lot, which shows that the rows so far were of others.
    FirstRow,
}

impl Lots {
    pub fn new(wanted: Option<&str>) -> Self {
        Self { wanted: wanted.map(|name| name.trim().into()), ..Self::default() }
    }

    /// Takes in a line that is no row, and says whether it is about the lot. One that a pattern has
    /// left out `is_title` only if a lot is asked for.
    pub fn note_title(&mut self, line: &str, is_title: bool) -> bool {
        if !is_title && self.wanted.is_none() {
            return true;
        }
        let tokens = tokens_of(line).collect_vec();
        let mut from_lot = tokens
            .iter()
            .skip_while(|token| !headings::is_lot(token) || has_digit(token.as_bytes()))
            .skip(1);
        let stated =
            from_lot.find(|token| has_digit(token.as_bytes()) || !headings::is_numbering(token));
        let stated = stated.copied().filter(|name| has_digit(name.as_bytes()));
        if let Some(name) = self.wanted.as_ref().filter(|_| self.pattern.is_none()) {
            if let Some(at) = tokens.iter().position(|token| has_name(token, name)) {
                self.pattern = Some((tokens.iter().map(|token| outline(token)).collect(), at));
                let is_of_other_lot = |title: &String| self.lot_in(title).is_some();
                self.must_start_afresh = self.has_rows && self.titles.iter().any(is_of_other_lot);
            } else if self.titles.len() < MOST_TITLES {
                self.titles.insert(line.into());
            }
        }
        self.in_title = stated.or(self.lot_in(line)).map(String::from).or(self.in_title.take());
        self.wanted
            .as_ref()
            .zip(self.in_title.as_ref())
            .is_none_or(|(name, title)| has_name(title, name))
    }

    /// Refuses a row of a second lot, unless the user has said what to do with it.
    #[inline]
    pub fn admit(&mut self, table: &Table, group: usize, columns: &Columns) -> Result<Belonging> {
        if self.section != Some(table.section()) {
            self.find_column(table);
        }
        if self.column.is_none() && self.wanted.is_some() {
            self.look_for_name(table, columns)?;
        }
        if (self.column.is_some() || self.in_title.is_some()) && !self.is_of_lot(table, group)? {
            return Ok(Belonging::OtherLot);
        }
        self.has_rows = true;
        Ok(if std::mem::take(&mut self.must_start_afresh) {
            Belonging::FirstRow
        } else {
            Belonging::ThisLot
        })
    }

    /// Takes in a `row` of an earlier input, in which the name may have been found.
    pub fn recall(&mut self, row: &Row) {
        let name = self.wanted.as_ref().filter(|_| self.recalled.is_none());
        self.recalled = self
            .recalled
            .or(name.and_then(|name| row.cells().position(|cell| has_name(&cell, name))));
    }

    /// The one lot that the rows so far are of, if the log names it.
    pub fn lot(&self, table: &Table) -> Option<&str> {
        self.lots.first().filter(|_| !self.is_pooled(table))?.as_deref()
    }

    /// The refusal of a log that has had other lots only.
    pub fn absence(&self) -> Option<Cause> {
        let [lot, other] = [self.wanted.as_ref()?, self.other.as_ref()?].map(|n| Excerpt::of(n));
        Some(Cause::OtherLot { lot, other })
    }

    /// The refusal of a lot whose rows have come after those of others were counted.
    pub fn among_others(&self, table: &Table) -> Cause {
        let name = self.wanted.as_deref().unwrap_or_default();
        let filter = |column| {
            format!("`where` {}", Excerpt::of(&format!("{}={name}", table.column_name(column))))
        };
        Cause::AmongLots(self.column.map_or("a file in place of a pipe".into(), filter))
    }

    /// If nothing names the rows' lot: a code that could.
    pub fn doubt(
        &self,
        table: &Table,
        columns: &Columns,
        mentions: &Mentions,
    ) -> Option<ReadError> {
        if self.column.is_some() || self.in_title.is_some() {
            return None;
        }
        let is_free = |index| !table.layout.labels.contains(&index);
        let Some(name) = &self.wanted else {
            let mut unheaded =
                columns.columns.iter().filter(|c| c.heading.is_empty() && is_free(c.index));
            let column = unheaded.find(|column| column.could_name_lots())?;
            let [first, second] =
                [0, 1].map(|n| Excerpt::of(&String::from_utf8_lossy(column.values.get(n))));
            return Some(table.error(Cause::SeveralLots { first, second }));
        };
        let steady = columns.columns.iter().filter(|c| !c.is_mostly_new() && is_free(c.index));
        let in_titles = self.titles.iter().flat_map(|title| tokens_of(title).map(String::from));
        let is_alike = |other: &String| {
            Shape::of(name) == Shape::Code
                && other.len() == name.len()
                && outline(other) == outline(name)
        };
        let alike = steady.map(|column| column.text()).chain(in_titles).filter(is_alike);
        let other = alike.filter(|other| !mentions.ignores(other)).min()?;
        Some(table.error(Cause::LikeLot { lot: Excerpt::of(name), other: Excerpt::of(&other) }))
    }

    /// What stands in a title where the lot's name stood in one that starts alike.
    fn lot_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let ((words, at), tokens) = (self.pattern.as_ref()?, tokens_of(line).collect_vec());
        let starts_alike =
            tokens.iter().zip(&words[..*at]).all(|(token, word)| outline(token) == *word);
        let is_name =
            |token: &&str| has_digit(token.as_bytes()) == has_digit(words[*at].as_bytes());
        let is_telling = *at > 0 && words[*at].contains('0') || tokens.len() == words.len();
        tokens.get(*at).copied().filter(is_name).filter(|_| starts_alike && is_telling)
    }

    /// Filtering on the column of lots says which of them belong together.
    fn is_pooled(&self, table: &Table) -> bool {
        self.column.is_some_and(|column| table.layout.labels.contains(&column))
    }

    fn look_for_name(&mut self, table: &Table, columns: &Columns) -> Result<()> {
        let (Some(name), row, layout) = (&self.wanted, table.row(), &table.layout) else {
            return Ok(());
        };
        let is_number = Shape::of(name) == Shape::Figures;

        let is_free = |c: &usize| !layout.values.contains(c) && !layout.labels.contains(c);
        for index in (0..row.cell_count()).filter(is_free).filter(|&c| has_name(&row.text(c), name))
        {
            let seen = columns.columns.iter().find(|column| column.index == index);
            let is_serial = |rows| rows >= ROWS_OF_SERIALS || is_number;
            let is_whole = is_number || is_same_label(&row.text(index), name);
            if is_whole
                && seen.map_or(is_number, |c| c.is_serial || c.is_mostly_new() && is_serial(c.rows))
            {
                continue;
            }
            if let Some(column) = seen.filter(|c| c.varies() || !has_name(&c.text(), name)) {
                // Rows of the lot would be lost with the others.
                if column.values.contains(name.as_bytes()) {
                    self.column = Some(index);
                    return Err(table.error_at(index, self.among_others(table)));
                }
                (self.must_start_afresh, self.other) = (true, Some(column.text()));
            }
            (self.column, self.heading) = (Some(index), Some(layout.heading(index).into()));
            break;
        }
        Ok(())
    }

    fn is_of_lot(&mut self, table: &Table, group: usize) -> Result<bool> {
        let in_title = || self.in_title.as_deref().unwrap_or_default().into();
        let lot = self.column.map_or_else(in_title, |column| table.row().text(column));
        // Under a heading that says so, the whole cell is the lot.
        let is_found = self.column.is_none() || self.heading.is_some();
        let lot = self
            .wanted
            .as_ref()
            .filter(|name| is_found && has_name(&lot, name))
            .map_or(lot, |name| name.clone().into());
        let error = |cause| ReadError { column: self.column.map(|c| c + 1), ..table.error(cause) };
        self.lots.resize(self.lots.len().max(group + 1), None);
        match &self.lots[group] {
            Some(known) if is_same_label(known, &lot) => {}
            // As under a merged cell. It can only be the one lot so far, unless lots are being chosen.
            _ if lot.is_empty() && self.other.is_some() => return Err(error(Cause::NoLabel)),
            _ if lot.is_empty() => {}
            _ if self.wanted.as_ref().is_some_and(|wanted| !is_same_label(wanted, &lot)) => {
                self.other.get_or_insert_with(|| lot.into());
                return Ok(false);
            }
            Some(_) if self.is_pooled(table) => {}
            Some(first) => {
                let [first, second] = [first, &*lot].map(Excerpt::of);
                return Err(error(Cause::SeveralLots { first, second }));
            }
            None => self.lots[group] = Some(lot.into()),
        }
        Ok(true)
    }

    #[cold]
    fn find_column(&mut self, table: &Table) {
        self.section = Some(table.section());
        let (row, layout) = (table.row(), &table.layout);
        let others = || (0..row.cell_count()).filter(|column| !layout.values.contains(column));
        let is_known = |&c: &usize| self.heading.as_deref() == Some(&layout.heading(c));
        // Batches that are numbered from 1 are parts of a lot.
        let is_named_batch = |&column: &usize| {
            !matches!(table.wanted.holds, Holds::Counts)
                && headings::is_about(&layout.heading(column), &["batch"])
                && row.text(column).parse::<u8>().is_err()
        };
        let headed = others().find(|&column| headings::is_lot(&layout.heading(column)));
        self.column = others().find(is_known).or(headed).or_else(|| others().find(is_named_batch));
        if let Some(column) =
            self.recalled.take().filter(|&c| self.column.is_none() && others().contains(&c))
        {
            (self.column, self.heading) = (Some(column), Some(layout.heading(column).into()));
        }
    }
}

/// Whether `cell` is the lot's `name`, as `017` is 17, or a code with it as a part, as `WO-A17` is.
fn has_name(cell: &str, name: &str) -> bool {
    let is_part_at = |at: usize| {
        let (cell, end) = (cell.as_bytes(), at + name.len());
        let is_gap = |at: Option<usize>| {
            at.and_then(|at| cell.get(at)).is_none_or(|byte| !byte.is_ascii_alphanumeric())
        };
        cell[at..end].eq_ignore_ascii_case(name.as_bytes())
            && is_gap(at.checked_sub(1))
            && is_gap(Some(end))
    };
    match Shape::of(name) {
        _ if is_same_label(cell, name) => true,
        Shape::Figures => {
            cell.trim_start_matches('0') == name.trim_start_matches('0') && !cell.is_empty()
        }
        Shape::Code => {
            cell.len() > name.len()
                && !cell.contains(' ')
                && (0..=cell.len() - name.len()).any(is_part_at)
        }
        _ => false,
    }
}
