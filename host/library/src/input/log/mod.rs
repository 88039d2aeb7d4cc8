//! A log of test results, as units: words, measurements, or counts per batch.

mod answers;
mod counts;
mod joining;
mod judge;
mod rows;

pub use answers::{Answer, Judge};
use deciban::sequential::Outcome;
use deciban_station::Entry;
pub use judge::{Criterion, Exposure};
pub use rows::Unread;

use self::joining::Joiner;
use self::judge::RowJudge;
use super::doubts::{Columns, Lots, Mentions};
use super::labels::Labels;
use super::{
    Account, Cause, Column, Input, Mention, PhysicalUnit, ReadError, Result, Selection, Table,
    Used, Wanted,
};

const PASS: Entry = Entry::Single(Outcome::Pass);
const FAIL: Entry = Entry::Single(Outcome::Fail);

/// How to read a log.
#[derive(Clone, Debug, Default)]
pub struct LogRequest {
    /// The column of results or measurements. Without it, there must be just one that can be meant.
    pub column: Option<Column>,
    pub criterion: Criterion,
    /// The one column of counts that is a running total, while the other is not.
    pub running_total: Option<Column>,
    /// If the log names lots, only the rows of this one count.
    pub lot: Option<String>,
    /// The column that splits the rows into groups, each of which is a log of its own.
    pub each: Option<Column>,
}

/// One unit or batch.
#[derive(Clone, Debug)]
pub struct Unit {
    pub entry: Entry,
    /// Its group, counted from 0 in the order met.
    pub group: usize,
    /// Its first line, and how many it has.
    pub line: u64,
    pub lines: u64,
    /// What it measured, if limits have made that a pass or a failure.
    pub values: Vec<f64>,
    /// Why it may be unfinished, as the last unit of a growing log can be.
    pub doubt: Option<&'static str>,
    mention: Option<Box<Mention>>,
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
    is_live: bool,
    /// Whether the user has said what a unit is.
    is_unit_stated: bool,
    /// The groups are by the first of the table's labels, and the units by the next.
    groups: Option<Labels>,
    joiner: Option<Joiner>,
    lots: Lots,
    mentions: Mentions,
    /// Those of each group.
    columns: Vec<Columns>,
    /// The columns with a heading such as `Fail code`, and the section that has them.
    failure_columns: (Option<u64>, Vec<usize>),
    has_units: bool,
    /// Whether the current row is a pass and nothing else.
    is_bare_pass: bool,
    /// Whether the current row could be a failure that no unit has.
    is_row_open: bool,
    /// A last line that is cut short and cannot be read.
    cut_off: Option<Unread>,
    /// Whether an earlier input of the run has had serial numbers.
    had_serials: bool,
    /// How often the units so far have turned out to be of another lot.
    restarts: u64,
    unit: Unit,
}

impl Log {
    pub fn open(input: Input, request: &LogRequest, selection: &Selection) -> Result<Self> {
        let refuse = |cause: Cause| Err(cause.of(&input.name));
        let holds = request.criterion.holds().map_err(|cause| cause.of(&input.name))?;
        let unit = selection.unit_column().map_err(|cause| cause.of(&input.name))?;
        let is_joined = unit.is_some() && selection.keep.is_none();
        let values = match &request.criterion {
            Criterion::Counts { .. } if is_joined => return refuse(Cause::CannotJoin),
            Criterion::Exposure(given)
                if is_joined && (given.cumulative || request.running_total.is_some()) =>
            {
                return refuse(Cause::CannotJoin);
            }
            Criterion::Values(_) if is_joined => return refuse(Cause::CannotJoin),
            Criterion::Counts { failures, trials, .. } => vec![failures.clone(), trials.clone()],
            Criterion::Exposure(given) => vec![given.failures.clone(), given.exposure.clone()],
            _ => request.column.iter().cloned().collect(),
        };
        let labels = request.each.iter().chain(unit).cloned().collect();
        let is_live = input.is_live;
        let table = Table::open(input, Wanted::new(holds, values, labels, selection), selection)?;
        let mut judge = RowJudge::new(request, &table, is_live, selection.unit.is_some())?;
        let mut is_whole = false;
        if let RowJudge::Counts(counts) = &mut judge {
            is_whole =
                is_joined || selection.unit.is_none() && !is_live && counts.is_life_table(&table);
            counts.is_whole = is_whole;
        }
        let unit_of_row = Unit {
            entry: Entry::Invalid,
            group: 0,
            line: 0,
            lines: 0,
            values: Vec::new(),
            doubt: None,
            mention: None,
        };
        Ok(Self {
            is_live,
            is_unit_stated: selection.unit.is_some() || is_whole,
            groups: request.each.as_ref().map(|_| Labels::default()),
            joiner: (unit.is_some() || is_whole).then(|| Joiner::new(is_live, selection.keep)),
            lots: Lots::new(request.lot.as_deref()),
            mentions: Mentions::new(&request.criterion, selection, is_live),
            columns: vec![Columns::default()],
            failure_columns: (None, Vec::new()),
            has_units: false,
            is_bare_pass: false,
            is_row_open: false,
            cut_off: None,
            had_serials: false,
            restarts: 0,
            unit: unit_of_row,
            judge,
            table,
        })
    }

    /// Moves to the next unit, if there is one. From a live input it comes with the line that
    /// settles its result.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        if self.is_bare_pass && self.table.advance_to_same() {
            self.unit.line = self.table.row().line;
            self.columns[0].skip_row();
            return Ok(true);
        }
        self.read_unit()
    }

    #[inline(never)]
    fn read_unit(&mut self) -> Result<bool> {
        if self.joiner.is_some() {
            return self.read_joined();
        }
        let has_unit = self.read_row()?;
        self.is_bare_pass = has_unit
            && self.unit.entry == PASS
            && self.table.row().cell_count() == 1
            && self.groups.is_none();
        Ok(has_unit)
    }

    /// The unit last read. It stays in place, since copying it took a third of the time for a line.
    pub fn unit(&self) -> &Unit {
        &self.unit
    }

    /// The serial number of the unit last read, if the log has them.
    pub fn serial(&self) -> Option<&[u8]> {
        let in_row = || Some(self.table.row().bytes(self.columns[self.unit.group].serial()?));
        self.joiner.as_ref().map_or_else(in_row, Joiner::name).filter(|name| !name.is_empty())
    }

    /// Whether no other unit may have its serial number.
    pub fn has_serials(&self) -> bool {
        self.joiner.is_some()
            || !self.is_unit_stated
                && (self.had_serials || self.columns[self.unit.group].has_headed_serials())
    }

    /// The cells of the row last read, if a live input has any that could put a later accept in doubt.
    pub fn cells(&self) -> Vec<String> {
        let is_telling = self.is_live
            && self.joiner.is_none()
            && !self.columns[self.unit.group].are_only_serials();
        self.table.row().cells().filter(|_| is_telling).map(String::from).collect()
    }

    /// By what the user can tell the unit last read.
    pub fn unit_text(&self) -> String {
        let name = self.joiner.as_ref().and_then(Joiner::name).map(String::from_utf8_lossy);
        name.map_or_else(|| self.table.row().joined(), |name| format!("unit {name}"))
    }

    /// Takes in the `cells` of a unit that an earlier input of the same run has had.
    pub fn recall(&mut self, cells: &[String], line: u64, fails: bool) {
        let mut row: super::Row = cells.iter().collect();
        row.line = line;
        self.lots.recall(&row);
        self.columns[0].add(&self.table, &row);
        self.columns[0].note_result(row.bytes(self.table.value_column(0)), fails);
    }

    /// Ends the recall. What has named the units so far has to go on doing so.
    pub fn go_on(&mut self, had_serials: bool) {
        self.had_serials = had_serials;
        self.columns[0].settle_serial();
    }

    #[inline]
    pub fn has_mentions(&self) -> bool {
        self.mentions.has_any()
    }

    /// The words of failure since the last call that no failure of their unit accounts for.
    #[inline]
    pub fn take_mentions(&mut self) -> Vec<Mention> {
        self.mentions.take()
    }

    /// The same where the input has broken off.
    pub fn take_last_mentions(&mut self) -> Vec<Mention> {
        self.mentions.flush();
        self.take_mentions()
    }

    /// Why the rows of a group so far, or the choice of their column, cannot carry an accept.
    pub fn doubt(&self, group: usize) -> Option<ReadError> {
        let (table, columns) = (&self.table, &self.columns[group]);
        let about_units = match &self.judge {
            _ if self.is_unit_stated => None,
            RowJudge::Counts(counts)
                if self.is_live && counts.could_be_units() && columns.has_serials() =>
            {
                Some(table.error(Cause::NoOrder))
            }
            RowJudge::Counts(counts) if counts.could_start_high(group) => {
                Some(table.error(Cause::CounterStartsHigh))
            }
            RowJudge::Counts(counts) => counts.refuse_running_totals(table, true).err(),
            _ => columns.doubt_units(table, self.lots.column),
        };
        about_units
            .or_else(|| self.doubt_choice(columns))
            .or_else(|| self.lots.doubt(table, columns, &self.mentions))
    }

    /// Whether each row could be a unit on a life test, so that the rows have no order in time.
    pub fn could_lack_order(&self, group: usize) -> bool {
        let could_be_units = matches!(&self.judge, RowJudge::Counts(c) if c.could_be_units());
        could_be_units && !self.is_unit_stated && !self.columns[group].has_times()
    }

    /// Counts the times that all units so far have turned out to be of another lot.
    #[inline]
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    pub fn group_name(&self, group: usize) -> Option<String> {
        Some(String::from_utf8_lossy(self.groups.as_ref()?.get(group)).into())
    }

    /// The one lot that the rows so far are of, if the log names it.
    pub fn lot(&self) -> Option<&str> {
        self.lots.lot(&self.table)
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
        let RowJudge::Measured(column, _) = &self.judge else { return None };
        column.scale.unit().map(|unit| unit.text().into())
    }

    /// The unit of the first measurement as the log has it.
    pub fn written_unit(&self) -> Option<&PhysicalUnit> {
        let RowJudge::Measured(column, _) = &self.judge else { return None };
        column.scale.written_unit()
    }

    /// The lines so far, given those of the units that were `used`.
    pub fn account(&self, mut used: Used) -> Account {
        if let Some(joiner) = &self.joiner {
            used.parts += joiner.late_rows;
            used.after_stop += joiner.waiting_lines();
        }
        self.table.account(used)
    }

    /// A refusal of the unit last read.
    pub fn error(&self, cause: Cause) -> ReadError {
        self.error_in(self.table.value_column(0), cause)
    }

    /// A refusal of its group.
    pub fn group_error(&self, cause: Cause) -> ReadError {
        self.error_in(self.table.layout.labels[0], cause)
    }

    fn error_in(&self, column: usize, cause: Cause) -> ReadError {
        ReadError { line: Some(self.unit.line), ..self.table.error_at(column, cause) }
    }

    fn doubt_choice(&self, columns: &Columns) -> Option<ReadError> {
        let units = if let RowJudge::Measured(c, _) = &self.judge { c.unit_column } else { None };
        self.table.wanted.values.is_empty().then(|| columns.doubt_choice(&self.table, units))?
    }
}
