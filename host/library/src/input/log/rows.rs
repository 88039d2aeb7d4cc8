//! From the rows of a log to its units, past the lines and cells that could put them in doubt.

use itertools::Itertools;

use super::joining::Joiner;
use super::judge::RowJudge;
use super::{Log, PASS};
use crate::input::cell::{has_digit, is_among, is_failure_word, is_pass_word, starts_with_trouble};
use crate::input::doubts::{Belonging, Columns};
use crate::input::layout::headings;
use crate::input::table::Passed;
use crate::input::{Aside, Cause, Excerpt, Mention, ReadError, Result, Row};

/// A line that a live input was refused for, which may be a unit.
#[derive(Clone)]
pub struct Unread {
    pub line: Option<u64>,
    pub serial: Option<String>,
    /// Its result, or else all of it.
    pub text: String,
}

impl Log {
    /// The line that `error` is about, unless it is known to be no failure of this lot.
    pub fn unread(&self, error: &ReadError) -> Option<Unread> {
        let (table, row) = (&self.table, self.table.row());
        let line = error.line.filter(|&line| line == row.line && self.is_row_open)?;
        let column = self.joined_column().or(self.columns[0].serial());
        let serial =
            column.map(|column| row.text(column).into()).filter(|s: &String| !s.is_empty());
        let is_about_result = error.column == Some(table.value_column(0) + 1);
        let text =
            if is_about_result { row.text(table.value_column(0)).into() } else { row.joined() };
        let is_other_lot = matches!(*error.cause, Cause::SeveralLots { .. } | Cause::AmongLots(_));
        (!is_other_lot).then_some(Unread { line: Some(line), serial, text })
    }

    /// The line that a live input broke off within, and the unit if it has been anything but a pass.
    pub fn unfinished(&self) -> impl Iterator<Item = Unread> {
        self.cut_off.clone().into_iter().chain(self.open_unit())
    }

    fn open_unit(&self) -> Option<Unread> {
        let (unit, name) = self.joiner.as_ref()?.open_unit().filter(|open| open.0.entry != PASS)?;
        let serial = String::from_utf8_lossy(name).into_owned();
        Some(Unread { line: Some(unit.line), text: format!("unit {serial}"), serial: Some(serial) })
    }

    pub(super) fn read_joined(&mut self) -> Result<bool> {
        loop {
            let Some(joiner) = &mut self.joiner else { return Ok(false) };
            match joiner.next() {
                Some(mut unit) => {
                    unit.mention.take().into_iter().for_each(|mention| self.mentions.add(*mention));
                    self.unit = unit;
                    return Ok(true);
                }
                None if joiner.has_ended => return Ok(false),
                None => {}
            }
            let (has_row, column) = (self.read_row()?, self.joined_column());
            let Some(joiner) = &mut self.joiner else { return Ok(false) };
            joiner.has_ended = !has_row;
            if has_row {
                self.is_row_open = self.unit.entry != PASS;
                let name = column.map_or(Ok(&[][..]), |column| self.table.label(column))?;
                let row = super::Unit { mention: self.unit.mention.take(), ..self.unit.clone() };
                joiner.add(name, row).map_err(|cause| self.table.error(cause))?;
                self.is_row_open = false;
            }
        }
    }

    #[inline(always)]
    pub(super) fn read_row(&mut self) -> Result<bool> {
        loop {
            let Self { table, lots, mentions, columns, unit, .. } = self;
            let see = |row: &Row, passed: Passed| {
                let (kind, is_missed) = match passed {
                    Passed::Aside(kind) => (Some(kind), false),
                    Passed::Unmatched { is_like_a_match } => (None, is_like_a_match),
                };
                if !matches!(kind, Some(Aside::Empty | Aside::UnitsRow | Aside::Header)) {
                    let line = row.joined();
                    if lots.note_title(&line, kind.is_some()) {
                        mentions.note_line(&line, row.line, is_missed);
                    }
                }
                if kind.is_some_and(|kind| kind != Aside::Empty) {
                    let is_title = matches!(kind, Some(Aside::Title | Aside::Settings));
                    columns[unit.group].note_title(is_title && has_digit(row.all_bytes()));
                }
            };
            self.is_row_open = true;
            if !table.advance_past(see)? {
                self.is_row_open = false;
                self.mentions.flush();
                return self.check_whole().map(|()| false);
            }
            match self.judge_row() {
                Ok(false) => {}
                // The writer of a growing log is in the middle of this line.
                Err(error)
                    if self.table.row().is_cut_off
                        && self.has_units
                        && error.cause.is_about_cell() =>
                {
                    self.mentions.note_line(
                        &self.table.row().joined(),
                        self.table.row().line,
                        false,
                    );
                    self.cut_off = self.unread(&error);
                    self.table.set_aside_unfinished();
                }
                outcome => return outcome,
            }
        }
    }

    /// The column whose rows with the same value are one unit. A life table is one all through.
    fn joined_column(&self) -> Option<usize> {
        let is_whole = matches!(&self.judge, RowJudge::Counts(counts) if counts.is_whole);
        let index = usize::from(self.groups.is_some());
        (self.joiner.is_some() && !is_whole).then(|| self.table.layout.labels[index])
    }

    /// False for a row that is left out.
    #[inline(always)]
    fn judge_row(&mut self) -> Result<bool> {
        if self.table.is_unassigned {
            return self.leave_unassigned().map(|()| false);
        }
        let group = match &mut self.groups {
            Some(groups) => groups.number(self.table.label(self.table.layout.labels[0])?).0,
            None => 0,
        };
        if group >= self.columns.len() {
            self.columns.resize_with(group + 1, Columns::default);
        }
        match self.lots.admit(&self.table, group, &self.columns[group])? {
            Belonging::OtherLot => return Ok(false),
            Belonging::FirstRow => self.start_afresh()?,
            Belonging::ThisLot => {}
        }
        let (table, row, unit) = (&self.table, self.table.row(), &mut self.unit);
        let columns = &mut self.columns[group];
        columns.add(table, row);
        (unit.group, unit.line, unit.lines) = (group, row.line, 1 + row.further_lines);
        let fails = self.judge.judge(table, unit)?;
        let is_doubtful = row.is_cut_off && self.judge.could_change(table);
        unit.doubt = is_doubtful.then_some("its line has no line end");
        self.has_units = true;
        match fails {
            true => self
                .mentions
                .note_failed_row(table.pattern().map_or_else(|| row.joined(), |p| p.line())),
            false => self.mentions.note_other_row(),
        }
        if row.cell_count() > 1 || table.pattern().is_some() {
            columns.note_result(row.bytes(table.value_column(0)), fails);
            if !self.is_unit_stated && !matches!(self.judge, RowJudge::Counts(_)) {
                columns.refuse_repeat(table).inspect_err(|_| self.is_row_open = fails)?;
            }
            if !fails && (!columns.are_only_serials() || table.pattern().is_some()) {
                match (self.look_beside()?, &self.joiner) {
                    (Some(mention), None) => self.mentions.add(mention),
                    (mention, _) => self.unit.mention = mention.map(Box::new),
                }
            }
        }
        self.is_row_open = false;
        Ok(true)
    }

    /// Looks for a failure in the rest of a row that has not failed. One in a column of results is
    /// refused at once, since it bears on any verdict.
    fn look_beside(&mut self) -> Result<Option<Mention>> {
        let (table, row, mentions) = (&self.table, self.table.row(), &self.mentions);
        let (layout, chosen) = (&table.layout, table.value_column(0));
        let around =
            table.pattern().and_then(|p| mentions.in_prose(&p.around(chosen), Some(row.line)));
        if around.is_some() || !table.wanted.values.is_empty() {
            return Ok(around.map(|mention| Mention { total: None, ..mention }));
        }
        if self.failure_columns.0.replace(table.section()) != Some(table.section()) {
            let is_about_failures = |cell: &str| mentions.in_prose(cell, None).is_some();
            let headings = table.header().into_iter().flat_map(Row::cells);
            self.failure_columns.1 = headings.positions(|cell| is_about_failures(&cell)).collect();
        }
        let at = |column: usize, text: String| Mention {
            line: Some(row.line),
            column: Some(column + 1),
            text,
            total: None,
        };
        let is_result = || headings::is_results(&layout.heading(chosen));
        let is_untested = |cell: &str| {
            table.is_missing(cell)
                && (!starts_with_trouble(cell) || is_among(&["skip", "skipped", "none"], cell))
        };
        let is_other_result = |&&column: &&usize| {
            let cell = row.bytes(column);
            cell != row.bytes(chosen) && self.unit.entry == PASS && {
                let cell = row.text(column);
                !(is_pass_word(&cell)
                    || table.wanted.is_value(&cell)
                    || is_untested(&cell) && is_result())
            }
        };
        let rivals = layout.rivals.iter().filter(|_| table.section() < 2).filter(is_other_result);
        let has_word = mentions.has_word(row.all_bytes());
        let worded = (0..row.cell_count()).filter(|&column| has_word && column != chosen);
        for column in worded.clone().filter(|_| table.wanted.has_words() && self.unit.entry == PASS)
        {
            if is_failure_word(&row.text(column)) && !mentions.ignores(&row.text(column)) {
                return Err(
                    table.error_at(column, Cause::RivalColumn(Excerpt::of(&row.text(column))))
                );
            }
        }
        let headed = self
            .failure_columns
            .1
            .iter()
            .filter(|&&c| c != chosen && !table.is_missing(&row.text(c)));
        let headed = headed
            .map(|&column| at(column, format!("{}: {}", layout.heading(column), row.text(column))));
        let cells = worded.map(|column| at(column, row.text(column).into())).chain(headed);
        let mut found = cells.filter(|cell| mentions.in_prose(&cell.text, None).is_some());
        let mut rivals = rivals.map(|&column| at(column, row.text(column).into()));
        Ok(found.next().or_else(|| rivals.find(|cell| !mentions.ignores(&cell.text))))
    }

    /// A row that an empty cell keeps out of a filter may belong in it.
    #[cold]
    fn leave_unassigned(&mut self) -> Result<()> {
        let (row, mut unit) = (self.table.row(), self.unit.clone());
        let fails = match &self.judge {
            RowJudge::Counts(_) => row.bytes(self.table.value_column(0)) != b"0",
            _ => self.judge.judge(&self.table, &mut unit).unwrap_or(true),
        };
        match fails && !self.mentions.ignores(&row.joined()) {
            true => Err(self.table.error(Cause::Unassigned)),
            false => Ok(()),
        }
    }

    #[cold]
    fn start_afresh(&mut self) -> Result<()> {
        if self.is_live || self.groups.is_some() {
            return Err(self.table.error(self.lots.among_others(&self.table)));
        }
        if let RowJudge::Counts(counts) = &mut self.judge {
            counts.start_afresh();
        }
        self.mentions.take();
        self.joiner = self.joiner.as_ref().map(Joiner::afresh);
        (self.columns[0], self.restarts) = (Columns::default(), self.restarts + 1);
        Ok(())
    }

    #[cold]
    fn check_whole(&self) -> Result<()> {
        if let RowJudge::Counts(counts) = &self.judge {
            counts.refuse_running_totals(&self.table, true)?;
        }
        let absence = self.lots.absence().filter(|_| !self.has_units);
        let none = (!self.has_units).then_some(Cause::NothingSelected);
        let choice = || self.columns.iter().find_map(|columns| self.doubt_choice(columns));
        absence
            .or(none)
            .map(|cause| cause.of(self.table.name()))
            .or_else(choice)
            .map_or(Ok(()), Err)
    }
}
