//! A log of test results, as units: words, measurements, or counts per batch.

mod answers;
mod counts;
mod identity;
mod joining;
mod judge;
mod labels;

pub use answers::Judge;
use deciban::sequential::Outcome;
use deciban_station::Entry;
pub use judge::{Criterion, Exposure};

use self::identity::Identity;
use self::joining::Joiner;
use self::judge::RowJudge;
pub(super) use self::labels::Labels;
use super::{
    Account, Cause, Column, Excerpt, Input, ReadError, Result, Selection, Table, UnitKey, Used,
    Wanted,
};

const PASS: Entry = Entry::Single(Outcome::Pass);
const FAIL: Entry = Entry::Single(Outcome::Fail);

/// A file's rows of counts are doubted as running totals once they have risen this often.
const RISES_TO_DOUBT: u64 = 2;

/// How to read a log.
#[derive(Clone, Debug, Default)]
pub struct LogRequest {
    /// The column of results or measurements. Without it, there must be just one that can be meant.
    pub column: Option<Column>,
    pub criterion: Criterion,
    /// If the log names lots, only the rows of this one count.
    pub lot: Option<String>,
    /// The column that splits the rows into groups, each of which is a log of its own.
    pub each: Option<Column>,
}

/// One unit or batch.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub entry: Entry,
    /// Its group, counted from 0 in the order met.
    pub group: usize,
    /// Its first line, and how many it has.
    pub line: u64,
    pub lines: u64,
    /// Why it may be unfinished, as the last unit of a growing log can be.
    pub doubt: Option<&'static str>,
}

impl Used {
    /// Counts the lines of a unit that has been used.
    #[inline]
    pub fn add(&mut self, unit: &Unit) {
        *(if unit.entry == Entry::Invalid { &mut self.invalid } else { &mut self.units }) += 1;
        self.parts += unit.lines - 1;
    }
}

pub struct Log {
    table: Table,
    judge: RowJudge,
    identity: Identity,
    /// The groups are by the first of the table's labels, and the units by the next.
    groups: Option<Labels>,
    joiner: Option<Joiner>,
    wanted_lot: Option<String>,
    has_units: bool,
    unit: Unit,
}

impl Log {
    pub fn open(input: Input, request: &LogRequest, selection: &Selection) -> Result<Self> {
        let holds = request.criterion.holds().map_err(|cause| cause.of(&input.name))?;
        let unit =
            if let Some(UnitKey::Column(column)) = &selection.unit { Some(column) } else { None };
        let values = match &request.criterion {
            Criterion::Counts { .. } | Criterion::Exposure(_) if unit.is_some() => {
                return Err(Cause::CannotJoin.of(&input.name));
            }
            Criterion::Values(_) if unit.is_some() => {
                let cause = "this plan takes one measurement of each unit, so `unit` cannot join \
                             rows; choose one with `where`";
                return Err(Cause::Refused(cause.into()).of(&input.name));
            }
            Criterion::Counts { failures, trials, .. } => vec![failures.clone(), trials.clone()],
            Criterion::Exposure(given) => vec![given.failures.clone(), given.exposure.clone()],
            _ => request.column.iter().cloned().collect(),
        };
        let labels = request.each.iter().chain(unit).cloned().collect();
        let is_live = input.is_live;
        let table = Table::open(input, Wanted::new(holds, values, labels, selection), selection)?;
        Ok(Self {
            judge: RowJudge::new(&request.criterion, &table, is_live, selection.unit.is_some()),
            identity: Identity::new(request, selection),
            groups: request.each.as_ref().map(|_| Labels::default()),
            joiner: unit.map(|_| Joiner::new(is_live)),
            wanted_lot: request.lot.clone(),
            has_units: false,
            unit: Unit { entry: Entry::Invalid, group: 0, line: 0, lines: 0, doubt: None },
            table,
        })
    }

    /// Moves to the next unit, if there is one. From a live input it comes with the line that
    /// settles its result.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        if self.joiner.is_some() { self.read_joined() } else { self.read_row() }
    }

    /// The unit last read. It stays in place, since copying it took a third of the time for a line.
    pub fn unit(&self) -> &Unit {
        &self.unit
    }

    /// The serial number of the unit last read, if the log has them.
    pub fn serial(&self) -> Option<String> {
        let in_row = || Some(self.table.row().bytes(self.identity.serial_column()?));
        let name = self.joiner.as_ref().map(Joiner::name).or_else(in_row)?;
        (!name.is_empty()).then(|| Excerpt::of(&String::from_utf8_lossy(name)).0)
    }

    pub fn group_name(&self, group: usize) -> Option<String> {
        Some(String::from_utf8_lossy(self.groups.as_ref()?.get(group)).into())
    }

    /// The one lot that the rows so far are of, if the log names it.
    pub fn lot(&self) -> Option<&str> {
        self.identity.lot(&self.table)
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The heading or the number of the column of results, measurements or failures.
    pub fn column_name(&self) -> String {
        self.table.column_name(self.table.value_column(0))
    }

    /// The unit in which measurements are held against their limits, if the log or the limits show one.
    pub fn physical_unit(&self) -> Option<String> {
        let RowJudge::Within(column, _) = &self.judge else { return None };
        column.scale.unit().map(|unit| unit.text().into())
    }

    /// The lines so far, given those of the units that were `used`.
    pub fn account(&self, mut used: Used) -> Account {
        if let Some(joiner) = &self.joiner {
            used.parts += joiner.late_rows;
            used.after_stop += joiner.waiting_lines();
        }
        self.table.account(used)
    }

    /// A refusal of a unit.
    pub fn error(&self, unit: &Unit, cause: Cause) -> ReadError {
        ReadError {
            line: Some(unit.line),
            ..self.table.error_at(self.table.value_column(0), cause)
        }
    }

    /// A refusal of a unit's group.
    pub fn group_error(&self, unit: &Unit, cause: Cause) -> ReadError {
        ReadError {
            line: Some(unit.line),
            ..self.table.error_at(self.table.layout.labels[0], cause)
        }
    }

    fn read_joined(&mut self) -> Result<bool> {
        loop {
            let Some(joiner) = &mut self.joiner else { return Ok(false) };
            match joiner.next() {
                Some(unit) => {
                    self.unit = unit;
                    return Ok(true);
                }
                None if joiner.has_ended => return Ok(false),
                None => {}
            }
            let has_row = self.read_row()?;
            let Some(joiner) = &mut self.joiner else { return Ok(false) };
            if !has_row {
                joiner.has_ended = true;
                continue;
            }
            let column = self.table.layout.labels[usize::from(self.groups.is_some())];
            let name = label(&self.table, column)?;
            joiner.add(name, self.unit).map_err(|cause| self.table.error_at(column, cause))?;
        }
    }

    #[inline]
    fn read_row(&mut self) -> Result<bool> {
        while self.table.advance()? {
            match self.judge_row() {
                Ok(false) => {}
                // The writer of a growing log is in the middle of this line.
                Err(_) if self.table.row().is_cut_off && self.has_units => {
                    self.table.set_aside_unfinished()
                }
                outcome => return outcome,
            }
        }
        self.check_whole().map(|()| false)
    }

    /// False for a row of another lot.
    #[inline]
    fn judge_row(&mut self) -> Result<bool> {
        let (table, row) = (&self.table, self.table.row());
        let group = match &mut self.groups {
            Some(groups) => groups.number(label(table, table.layout.labels[0])?).0,
            None => 0,
        };
        if !self.identity.admits(table, group)? {
            return Ok(false);
        }
        self.judge.judge(table, group, &mut self.unit.entry)?;
        let is_doubtful = row.is_cut_off && self.judge.could_change(table);
        self.has_units = true;
        let unit = &mut self.unit;
        (unit.group, unit.line, unit.lines) = (group, row.line, 1 + row.further_lines);
        unit.doubt = is_doubtful.then_some("its line has no line end");
        Ok(true)
    }

    #[cold]
    fn check_whole(&self) -> Result<()> {
        if let RowJudge::Counts(counts) = &self.judge {
            counts.refuse_running_totals(&self.table, RISES_TO_DOUBT)?;
        }
        match (&self.wanted_lot, &self.identity.other_lot) {
            (Some(lot), Some(other)) if !self.has_units => {
                Err(Cause::OtherLot { lot: Excerpt::of(lot), other: Excerpt::of(other) }
                    .of(self.table.name()))
            }
            _ => Ok(()),
        }
    }
}

fn label(table: &Table, column: usize) -> Result<&[u8]> {
    Some(table.row().bytes(column))
        .filter(|cell| !cell.is_empty())
        .ok_or_else(|| table.error_at(column, Cause::NoLabel))
}
