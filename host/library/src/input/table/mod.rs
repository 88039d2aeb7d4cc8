//! The rows of data in an input, with an account of all its other lines.

mod aside;
mod summary;
mod width;

use self::aside::Surroundings;
use self::width::Widths;
use super::cell::{PhysicalUnit, has_digit};
use super::layout::Layout;
use super::source::{Pattern, Source};
use super::{
    Account, Aside, Cause, Filter, Holds, Input, Numbers, ReadError, Result, Row, Selection,
    UnitKey, Used, Wanted,
};

pub struct Table {
    name: String,
    source: Source,
    pub(super) wanted: Wanted,
    pub(super) layout: Layout,
    /// Their columns are the last of the layout's labels.
    filters: Vec<Filter>,
    /// Whether a row labelled like a summary is data all the same.
    counts_every_line: bool,
    row: Row,
    /// The next row, if it had to be seen to judge the current one.
    ahead: Option<Row>,
    surroundings: Surroundings,
    widths: Widths,
    /// The number of cells of a row that needs no closer look.
    ordinary_cells: Option<usize>,
    account: Account,
    /// How many lines have been given out as data.
    given: u64,
    /// Whether a filter would have left the current row out, but its cell is empty.
    pub(super) is_unassigned: bool,
}

/// Why a line is no row of data.
#[derive(Clone, Copy)]
pub(super) enum Passed {
    Aside(Aside),
    Unmatched { is_like_a_match: bool },
}

impl Table {
    pub fn open(input: Input, wanted: Wanted, selection: &Selection) -> Result<Self> {
        let name = input.name.clone();
        let (source, layout) = Source::open(input, &wanted, selection)?;
        Ok(Self {
            name,
            source,
            wanted,
            layout,
            filters: selection.filters.clone(),
            counts_every_line: selection.unit == Some(UnitKey::Line),
            row: Row::default(),
            ahead: None,
            surroundings: Surroundings::default(),
            widths: Widths::default(),
            ordinary_cells: None,
            account: Account::default(),
            given: 0,
            is_unassigned: false,
        })
    }

    /// Moves to the next row of data that the filters let through; `false` at the end.
    ///
    /// After a refusal that [`Cause::is_about_width`], the row is there to be seen, and reading can go on.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        self.advance_past(|_, _| ())
    }

    /// The same, and shows `see` each line that is set aside, or that does not match .
    #[inline]
    pub(super) fn advance_past(&mut self, mut see: impl FnMut(&Row, Passed)) -> Result<bool> {
        while self.read_row()? {
            match &self.source {
                Source::Pattern(pattern) if !pattern.is_match() => {
                    self.account.filtered += 1;
                    see(
                        &self.row,
                        Passed::Unmatched { is_like_a_match: pattern.could_be_missed() },
                    );
                    continue;
                }
                Source::Pattern(_) | Source::Frame(_) => {}
                _ if self.is_ordinary() => {}
                _ => {
                    if let Some(kind) = self.sort_out()? {
                        see(&self.row, Passed::Aside(kind));
                        continue;
                    }
                }
            }
            let lines = 1 + self.row.further_lines;
            if self.filters.is_empty() || self.passes_filters() {
                self.given += lines;
                return Ok(true);
            }
            self.account.filtered += lines;
        }
        if self.given == 0 {
            let is_filtered = self.account.filtered > 0;
            return Err(
                if is_filtered { Cause::NothingSelected } else { Cause::NoData }.of(&self.name)
            );
        }
        Ok(false)
    }

    /// Moves on if the next line is the current row's only cell once more, as most in a plain log are.
    #[inline]
    pub(super) fn advance_to_same(&mut self) -> bool {
        let Source::Delimited(text) = &mut self.source else { return false };
        let is_same = self.ahead.is_none()
            && self.row.all_bytes().len() == self.row.raw(0).len()
            && text.lines.skip(self.row.all_bytes());
        if is_same {
            (self.row.line, self.given) = (text.lines.count(), self.given + 1);
        }
        is_same
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn header(&self) -> Option<&Row> {
        self.layout.header.as_ref()
    }

    #[inline]
    pub fn row(&self) -> &Row {
        &self.row
    }

    /// The cell of the current row, if the source has it as a number. NaN is no value.
    #[inline]
    pub(super) fn number(&self, column: usize) -> Option<f64> {
        if let Source::Frame(rows) = &self.source { rows.number(column) } else { None }
    }

    /// Whether a column is known to have ended, so that its cell is no missing value.
    #[inline]
    pub(super) fn is_past_a_column(&self) -> bool {
        matches!(&self.source, Source::Frame(rows) if rows.is_past_a_column())
    }

    /// Exchanges the current row for a spare one, which saves copying it.
    pub fn swap_row(&mut self, spare: &mut Row) {
        std::mem::swap(&mut self.row, spare);
    }

    /// Where the wanted column of values with this index is now. A repeated header can move it.
    #[inline]
    pub fn value_column(&self, index: usize) -> usize {
        self.layout.values[index]
    }

    pub fn numbers(&self) -> Numbers {
        self.layout.numbers
    }

    /// Whether the text stands for no value.
    pub fn is_missing(&self, text: &str) -> bool {
        self.wanted.missing.has(text)
    }

    /// Counts the headers so far, so that a reader knows when to look at the columns again.
    #[inline]
    pub fn section(&self) -> u64 {
        self.surroundings.section
    }

    /// A column's heading, or else its number.
    pub fn column_name(&self, column: usize) -> String {
        let heading = Some(self.layout.heading(column)).filter(|text| !text.is_empty());
        heading.map_or_else(|| (column + 1).to_string(), String::from)
    }

    /// The unit that a column's heading or a row of units gives it.
    pub(super) fn unit_of(&self, column: usize) -> Option<PhysicalUnit> {
        let mut rows = self.surroundings.under_header.iter().chain(self.header());
        rows.find_map(|row| PhysicalUnit::in_heading(&row.text(column)))
    }

    /// The last unit that a setting has named and that converts into `target`.
    pub(super) fn stated_unit(&self, target: &PhysicalUnit) -> Option<PhysicalUnit> {
        self.surroundings.units.iter().find(|unit| unit.exponent_to(target).is_some()).cloned()
    }

    /// One that stands anywhere above a column, and could be its own.
    pub(super) fn hinted_unit(&self, column: usize, target: &PhysicalUnit) -> Option<PhysicalUnit> {
        let heading = self.layout.heading(column);
        let mut units =
            PhysicalUnit::hinted_in(&heading).chain(self.surroundings.hinted_units.iter().cloned());
        units.find(|unit| unit.exponent_to(target).is_some_and(|exponent| exponent != 0))
    }

    #[inline]
    pub(super) fn pattern(&self) -> Option<&Pattern> {
        if let Source::Pattern(pattern) = &self.source { Some(pattern) } else { None }
    }

    /// The first rows under the current header, as far as they are known.
    pub(super) fn head(&self) -> &[Row] {
        let head =
            Some(&self.layout.head[..]).filter(|head| !head.is_empty() && self.section() < 2);
        head.unwrap_or(std::slice::from_ref(&self.row))
    }

    /// The lines so far. Of those that were given out, the ones not `used` count as filtered out.
    pub fn account(&self, used: Used) -> Account {
        let unjudged = self.ahead.as_ref().map_or(0, |row| 1 + row.further_lines);
        let mut account = Account {
            total: self.source.lines_read(),
            used: Used { after_stop: used.after_stop + unjudged, ..used },
            filtered: self.account.filtered + (self.given - used.sum()),
            ..self.account.clone()
        };
        // Workbooks and runs of carriage returns give no row for an empty line.
        let accounted =
            account.used.sum() + account.filtered + account.set_aside.values().sum::<u64>();
        if account.total > accounted {
            *account.set_aside.entry(Aside::Empty).or_default() += account.total - accounted;
        }
        account
    }

    /// Takes back the row last given out, which the input broke off within.
    pub(super) fn set_aside_unfinished(&mut self) {
        self.given -= 1 + self.row.further_lines;
        self.set_aside(Aside::Unfinished);
    }

    /// A refusal of the current row.
    pub fn error(&self, cause: Cause) -> ReadError {
        cause.at(&self.name, self.row.line)
    }

    /// The cell of the current row that says to which lot, group or unit it belongs.
    pub(super) fn label(&self, column: usize) -> Result<&[u8]> {
        Some(self.row().bytes(column))
            .filter(|cell| !cell.is_empty())
            .ok_or_else(|| self.error_at(column, Cause::NoLabel))
    }

    pub fn error_at(&self, column: usize, cause: Cause) -> ReadError {
        ReadError { column: Some(column + 1), ..self.error(cause) }
    }

    #[inline]
    fn read_row(&mut self) -> Result<bool> {
        if self.ahead.is_some()
            && let Some(row) = self.ahead.take()
        {
            self.row = row;
            return Ok(true);
        }
        self.source.read(&mut self.row).map_err(|cause| self.source_error(&self.row, cause))
    }

    #[cold]
    fn source_error(&self, row: &Row, cause: Cause) -> ReadError {
        match cause {
            Cause::OpenQuote | Cause::MatchesTwice => cause.at(&self.name, row.line),
            _ => cause.at(&self.name, self.source.lines_read() + 1),
        }
    }

    /// A quick test that most rows pass: as long as the last, with a value, and not labelled.
    #[inline]
    fn is_ordinary(&self) -> bool {
        let (row, column) = (&self.row, self.value_column(0));
        if Some(row.cell_count()) != self.ordinary_cells || row.further_lines > 0 {
            return false;
        }
        let value = row.bytes(column);
        let has_value = match &self.wanted.holds {
            Holds::Results(words) => words.exactly(value).is_some(),
            Holds::Records => !value.is_empty(),
            _ => matches!(value, [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..]),
        };
        let is_alone = row.cell_count() == 1;
        let is_unlabelled = || {
            let (first, last) = (row.bytes(0), row.bytes(row.cell_count() - 1));
            (column == 0 || has_digit(first) || first == self.surroundings.last_name)
                && !row.is_remark()
                && !last.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"total"))
        };
        has_value && value != self.surroundings.heading && (is_alone || is_unlabelled())
    }

    /// A log also gets the rows that only an empty cell keeps out, to look for failures in them.
    fn passes_filters(&mut self) -> bool {
        let columns = &self.layout.labels[self.layout.labels.len() - self.filters.len()..];
        let cells = columns.iter().map(|&column| self.row.text(column));
        let mut refused =
            self.filters.iter().zip(cells).filter(|(f, cell)| !f.admits(cell)).peekable();
        self.is_unassigned = refused.peek().is_some();
        refused.all(|(_, cell)| self.wanted.is_log() && self.wanted.missing.has(&cell))
    }

    fn set_aside(&mut self, kind: Aside) {
        let Row { line, further_lines, .. } = self.row;
        (line..=line + further_lines).for_each(|line| self.account.set_aside(kind, line));
    }
}
