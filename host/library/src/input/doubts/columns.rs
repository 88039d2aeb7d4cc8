//! What the columns beside the result show: whether each row is another unit, and whether the right
//! column decides.

use super::column::{Column, DIGITS_OF_A_CODE, Groups, Kind, LONGEST_SHORT_GROUP, ROWS_FOLLOWED};
use crate::input::cell::{
    PhysicalUnit, has_digit, is_among, is_quantity, is_result_word, outline, words_of,
};
use crate::input::layout::headings;
use crate::input::{Cause, Excerpt, Holds, ReadError, Result, Row, Table};

/// Fewer different codes than this are sites, fixtures or the like.
const FEWEST_NAMES: usize = 10;

#[derive(Default)]
pub struct Columns {
    pub(super) columns: Vec<Column>,
    section: Option<u64>,
    rows: u64,
    /// The groups that titles part, and whether any title has a number.
    titles: Groups,
    are_titles_numbered: bool,
    is_below_title: bool,
    /// The column that has the serial numbers by the first rows, if none is headed so.
    likely_serial: Option<usize>,
    changed: Vec<usize>,
    returns: Vec<(usize, u64)>,
    /// Whether a result has been anything but OK, and whether one has failed.
    has_other_results: bool,
    has_failures: bool,
}

impl Columns {
    pub fn note_title(&mut self, is_numbered: bool) {
        self.is_below_title = true;
        self.are_titles_numbered |= is_numbered;
    }

    #[inline]
    pub fn note_result(&mut self, cell: &[u8], fails: bool) {
        self.has_failures |= fails;
        self.has_other_results = self.has_other_results
            || cell.first().is_some_and(u8::is_ascii_alphabetic)
                && !is_among(&["ok", "na", "error"], &String::from_utf8_lossy(cell));
    }

    /// Takes in a row of `table`, which need not be its current one.
    #[inline]
    pub fn add(&mut self, table: &Table, row: &Row) {
        if self.section != Some(table.section()) {
            self.find(table, row);
        }
        self.rows += 1;
        if !self.columns.is_empty() || self.is_below_title {
            self.follow(row);
        }
    }

    /// Takes in a row that has only its result.
    #[inline]
    pub fn skip_row(&mut self) {
        self.rows += 1;
    }

    fn follow(&mut self, row: &Row) {
        self.changed.clear();
        self.returns.clear();
        for (at, column) in self.columns.iter_mut().enumerate() {
            let Some(earlier) = column.add(row.bytes(column.index), self.rows, row.line) else {
                continue;
            };
            self.changed.push(at);
            self.returns.extend(earlier.map(|earlier| (at, earlier)));
        }
        self.changed.iter().for_each(|&at| self.columns[at].groups.begin(self.rows, &self.returns));
        if std::mem::take(&mut self.is_below_title) {
            self.titles.begin(self.rows, &self.returns);
        }
    }

    /// Refuses the current row if a heading names the serial numbers, and they have come before.
    #[inline]
    pub fn refuse_repeat(&self, table: &Table) -> Result<()> {
        let mut serials = self.columns.iter().filter(|column| column.is_serial);
        let is_first_repeat =
            |c: &&Column| c.repeat.as_ref().is_some_and(|r| r.0 == table.row().line);
        match serials.clone().find(is_first_repeat) {
            Some(column) if serials.all(|column| column.repeat.is_some()) => {
                let cause = match table.row().bytes(column.index).is_empty() {
                    true => Cause::NoSerial,
                    false => Cause::SerialRepeats(Excerpt::of(&column.text())),
                };
                Err(table.error_at(column.index, cause))
            }
            _ => Ok(()),
        }
    }

    /// The column that names the units, as far as is known.
    pub fn serial(&self) -> Option<usize> {
        if let [only] = &self.columns[..]
            && only.is_serial
        {
            return Some(only.index);
        }
        let is_likely = |column: &Column| Some(column.index) == self.likely_serial;
        let could_be = |c: &&Column| {
            c.is_named() && c.is_distinct() && (c.values.count() >= FEWEST_NAMES || is_likely(c))
        };
        let columns = self.columns.iter().filter(|c| c.is_serial || could_be(c));
        let rank = |c: &&Column| {
            (c.is_distinct(), c.is_serial, is_likely(c), c.kind == Kind::Code, c.last.len())
        };
        columns.rev().max_by_key(rank).map(|column| column.index)
    }

    /// Takes the column that names the units as if it were headed so, if it evidently does.
    pub fn settle_serial(&mut self) {
        let serial = self.serial();
        let is_evident = |c: &Column| {
            c.has_long_codes()
                || (c.kind == Kind::Code || c.last.len() >= DIGITS_OF_A_CODE)
                    && c.rows > LONGEST_SHORT_GROUP
        };
        self.columns
            .iter_mut()
            .filter(|c| Some(c.index) == serial && c.rows > 1 && is_evident(c))
            .for_each(|c| c.is_serial = true);
    }

    /// Whether the rows have names of their own, which are more than a count of them.
    pub fn has_serials(&self) -> bool {
        let is_serial = |c: &Column| c.kind == Kind::Code || headings::is_serial(&c.heading);
        self.columns.iter().any(|column| column.is_distinct() && is_serial(column))
    }

    pub fn has_headed_serials(&self) -> bool {
        self.columns.iter().any(|column| column.is_serial)
    }

    pub fn has_times(&self) -> bool {
        self.columns.iter().any(|column| column.kind == Kind::Time)
    }

    /// Whether only the serial numbers stand beside the result.
    #[inline]
    pub fn are_only_serials(&self) -> bool {
        self.columns.iter().all(|column| column.is_serial)
    }

    /// Why several rows could be one unit.
    pub fn doubt_units(&self, table: &Table, lots: Option<usize>) -> Option<ReadError> {
        let free = || {
            self.columns
                .iter()
                .filter(|c| Some(c.index) != lots && !table.layout.labels.contains(&c.index))
        };
        let is_name = |c: &&Column| {
            let is_counted_up = 4 * c.rises >= 3 * c.groups.count.min(ROWS_FOLLOWED);
            c.is_named()
                && (c.kind == Kind::Code || c.last.len() >= DIGITS_OF_A_CODE || is_counted_up)
        };
        let names = || free().filter(is_name).filter(|column| column.repeat.is_some());
        let refusal = |column: &Column| {
            let (line, name) = column.repeat.clone()?;
            let cause = Cause::SeveralRows {
                name: Excerpt::of(&name),
                column: Excerpt::of(&table.column_name(column.index)),
            };
            Some(ReadError { line: Some(line), ..table.error_at(column.index, cause) })
        };
        let is_headed = |c: &Column| c.is_distinct() && headings::is_serial(&c.heading);
        let could_name = |c: &&Column| c.is_serial || !self.columns.iter().any(is_headed);
        if let Some(retested) = names().filter(could_name).find(|column| column.is_mostly_new()) {
            return refusal(retested);
        }
        if self.has_serials() {
            return None;
        }
        // Either the groups are the units and the other column their steps, or the other way round.
        let crossed = free().find(|c| c.moves_on() && c.groups.are_repeated()).map(|grouped| {
            let other = &self.columns[grouped.groups.restarting];
            let is_other = other.is_serial && !grouped.is_serial
                || other.is_named() && !grouped.is_named()
                || other.has_long_codes() && !grouped.has_long_codes();
            if is_other { other } else { grouped }
        });
        let is_subgroup =
            |c: &Column| headings::is_about(&c.heading, &["sample", "subgroup", "tray"]);
        let is_grouped = |c: &&Column| {
            c.is_named() && c.moves_on() && c.groups.are_many_and_short(c.rows) && !is_subgroup(c)
        };
        let is_counted = self.columns.iter().any(|c| c.is_named() && c.is_distinct());
        let comes_round = |c: &&Column| {
            c.values.count() >= FEWEST_NAMES
                && 2 * c.groups.count > c.rows
                && (c.kind == Kind::Code || !is_counted)
        };
        let is_only_name = |c: &&Column| {
            c.has_long_codes() || c.kind == Kind::Code && !self.columns.iter().any(Column::varies)
        };
        let column = crossed
            .or(free().find(is_grouped))
            .or(names().find(comes_round))
            .or(names().find(is_only_name));
        let are_reports = self.titles.are_repeated()
            || self.are_titles_numbered && self.titles.are_many_and_short(self.rows);
        are_reports.then(|| table.error(Cause::Reports)).or(column.and_then(refusal))
    }

    /// Why another column could be the one that decides. `units` is that of a value's unit.
    pub fn doubt_choice(&self, table: &Table, units: Option<usize>) -> Option<ReadError> {
        let (layout, chosen) = (&table.layout, table.value_column(0));
        let is_result = headings::is_results(&layout.heading(chosen));
        let says_pass = |c: &Column| {
            c.is_flag() && (c.values.contains(b"p") || words_of(&c.heading).any(is_result_word))
        };
        let could_be_measured = |c: &Column| match c.kind {
            Kind::Reading => c.varies() && !(c.index == 0 && is_quantity(&c.text())),
            Kind::Code => outline(&c.text()).contains("0.0") && !c.never_falls(),
            kind => kind == Kind::Whole && !c.never_falls() || says_pass(c),
        };
        let could_be_verdict = |c: &Column| {
            let is_name =
                c.is_named() && c.is_distinct() && (c.kind == Kind::Code || c.never_falls());
            // OK can be all that an instrument says of itself.
            match (self.has_other_results, is_result) {
                _ if self.has_failures => false,
                (false, false) => c.varies() && !is_name && c.kind != Kind::Time,
                (false, true) => c.is_irregular() && c.values.count() <= 3,
                (true, _) => c.is_flag() && !is_result || says_pass(c),
            }
        };
        let is_free = |c: &&Column| {
            !c.is_serial && Some(c.index) != units && !layout.labels.contains(&c.index)
        };
        let rival =
            self.columns.iter().filter(is_free).find(|column| match table.wanted.holds {
                Holds::Results(_) => could_be_verdict(column),
                _ => could_be_measured(column),
            })?;
        let [chosen, other] = [chosen, rival.index].map(|c| Excerpt::of(&table.column_name(c)));
        Some(table.error_at(rival.index, Cause::OtherColumn { chosen, other }))
    }

    /// A new header can move the columns, and add some.
    #[cold]
    fn find(&mut self, table: &Table, row: &Row) {
        let (layout, is_first) = (&table.layout, self.section.replace(table.section()).is_none());
        let width = table.header().unwrap_or(row).cell_count();
        let mut before = std::mem::take(&mut self.columns);
        before.reverse();
        for index in (0..width).filter(|index| !layout.values.contains(index)) {
            let heading = layout.heading(index).into_owned();
            let known = before.iter().rposition(|column| column.heading == heading);
            self.columns.push(Column {
                index,
                heading,
                ..known.map(|at| before.remove(at)).unwrap_or_default()
            });
        }
        let is_serial = |column: &Column| match table.header() {
            Some(_) => headings::is_serial(&column.heading),
            None => {
                headings::is_serial(&row.text(column.index)) && has_digit(row.bytes(column.index))
            }
        };
        let is_id = |column: &Column| {
            let cell = row.text(column.index);
            is_among(&["id", "unit"], &column.heading)
                && has_digit(cell.as_bytes())
                && !PhysicalUnit::resembles(&cell)
                && !is_quantity(&format!("1 {cell}"))
        };
        let has_serial = self.columns.iter().any(is_serial);
        for column in &mut self.columns {
            column.is_serial |= if has_serial { is_serial(column) } else { is_id(column) };
        }
        if is_first && !has_serial && self.rows == 0 {
            let mut ahead = Self { rows: 1, ..Self::default() };
            table.head().iter().for_each(|row| ahead.add(table, row));
            let first = ahead
                .columns
                .first()
                .filter(|c| c.index == 0 && c.kind == Kind::Code && c.is_distinct());
            self.likely_serial = ahead.serial().or(first.map(|column| column.index));
        }
    }
}
