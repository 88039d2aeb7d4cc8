//! Rows of failures in some trials or in an exposure, per batch or as running totals.

use deciban_station::Entry;
use itertools::Itertools;

use super::{Criterion, Exposure, LogRequest};
use crate::input::cell::Shape;
use crate::input::layout::{header, headings};
use crate::input::{Cause, Excerpt, Result, Table};

/// A column is doubted as a running total once it has risen this often. A live log is given more
/// rows, so that chance does it 1 time in 720.
const RISES_TO_DOUBT: u64 = 2;
const LIVE_RISES_TO_DOUBT: u64 = 5;

/// A first row of more than this many later steps is doubted.
const MOST_FIRST_STEPS: u64 = 4;

pub struct Counts {
    /// Whether the failures are running totals, and whether the trials are.
    are_totals: [bool; 2],
    /// What turns a cell into ticks, if the second column is an exposure.
    ticks_per_cell: Option<f64>,
    /// Whether no row so far has been more than one unit's life.
    could_be_units: bool,
    /// Whether the rows are added up and judged as one.
    pub is_whole: bool,
    is_live: bool,
    /// Whether the user has said what each row is.
    trusts_rows: bool,
    /// How the failures and the trials of each group have gone.
    groups: Vec<[Course; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Course {
    rows: u64,
    first: u64,
    last: u64,
    sum: u64,
    rises: u64,
    falls: u64,
}

impl Counts {
    pub fn new(
        request: &LogRequest,
        table: &Table,
        is_live: bool,
        trusts_rows: bool,
    ) -> Result<Self> {
        let exposure =
            if let Criterion::Exposure(given) = &request.criterion { Some(given) } else { None };
        let mut are_totals = [request.criterion.is_cumulative(); 2];
        if let Some(column) = &request.running_total {
            let column = header::index(column, table.header(), usize::MAX);
            let index = column.map(|column| table.layout.values.iter().position(|&c| c == column));
            let neither = Cause::Refused("`running_total` is neither of the two columns".into());
            are_totals
                [index.and_then(|index| index.ok_or(neither)).map_err(|c| c.of(table.name()))?] =
                true;
        }
        Ok(Self {
            are_totals,
            ticks_per_cell: exposure
                .map(|given| given.ticks_per_unit as f64 * given.on_test as f64),
            could_be_units: exposure.is_some_and(|given| given.is_life_test && given.on_test == 1)
                && are_totals == [false; 2],
            is_whole: false,
            is_live,
            trusts_rows,
            groups: Vec::new(),
        })
    }

    /// Whether a heading and the first rows show a row for each unit on a life test.
    pub fn is_life_table(&self, table: &Table) -> bool {
        let (layout, head) = (&table.layout, &table.layout.head);
        let is_serial = |column| {
            headings::is_serial(&layout.heading(column))
                && head.iter().map(|row| row.bytes(column)).all_unique()
        };
        self.could_be_units && head.len() > 1 && (0..layout.typical.width()).any(is_serial)
    }

    pub fn could_be_units(&self) -> bool {
        self.could_be_units
    }

    /// Whether the trials alone are a running total, whose first value may be no step of the log.
    pub fn could_start_high(&self, group: usize) -> bool {
        let is_high = |[_, trials]: &[Course; 2]| {
            let step =
                trials.last.saturating_sub(trials.first) / trials.rows.saturating_sub(1).max(1);
            trials.first / MOST_FIRST_STEPS > step
        };
        self.are_totals == [false, true] && self.groups.get(group).is_some_and(is_high)
    }

    pub fn start_afresh(&mut self) {
        self.groups.clear();
    }

    pub fn judge(&mut self, table: &Table, group: usize) -> Result<Entry> {
        let count = |index| {
            let (column, missing) = (table.value_column(index), &table.wanted.missing);
            let text = table.row().text(column);
            let value = match self.ticks_per_cell.filter(|_| index == 1) {
                Some(scale) => {
                    table.numbers().number(&text).and_then(|exposure| ticks(exposure, scale))
                }
                None => table.numbers().count(&text),
            };
            match value {
                Ok(count) => Ok((!missing.has_number(&text, 0.0)).then_some(count)),
                Err(_) if missing.has(&text) => Ok(None),
                Err(cause) => Err(table.error_at(column, cause)),
            }
        };
        let Some(row) = count(0)?.zip(count(1)?).map(<[u64; 2]>::from) else {
            return Ok(Entry::Invalid);
        };
        self.groups.resize(self.groups.len().max(group + 1), Default::default());
        let courses = &mut self.groups[group];
        let is_sum = courses[0].rows > 1 && row == courses.map(|course| course.sum);
        let is_told = self.are_totals != [false; 2] || self.trusts_rows;
        if is_sum && !is_told && !Shape::of(&table.row().text(0)).is_numbered() {
            return Err(table.error(Cause::LooksLikeTotal));
        }
        let steps = [0, 1]
            .map(|i| row[i].checked_sub(courses[i].add(row[i]) * u64::from(self.are_totals[i])));
        let [Some(failures), Some(trials)] = steps else {
            return Err(table.error(Cause::CounterFalls));
        };
        self.could_be_units &= failures <= 1;
        if self.is_live {
            self.refuse_running_totals(table, false)?;
        }
        if self.ticks_per_cell.is_some() {
            return Ok(Entry::Batch { passes: trials, failures });
        }
        let too_many = || {
            table
                .error_at(table.value_column(0), Cause::MoreFailuresThanTrials { failures, trials })
        };
        Ok(Entry::Batch { passes: trials.checked_sub(failures).ok_or_else(too_many)?, failures })
    }

    /// Running totals taken as batches would count each trial many times over.
    pub fn refuse_running_totals(&self, table: &Table, is_all: bool) -> Result<()> {
        let fewest = if is_all { RISES_TO_DOUBT } else { LIVE_RISES_TO_DOUBT };
        let rising = |[failures, trials]: &[Course; 2]| {
            // Failures rise only now and then.
            let are_failures =
                failures.falls == 0 && failures.rises >= fewest && failures.rows > 3 * fewest;
            trials.looks_cumulative(fewest).then_some(1).or(are_failures.then_some(0))
        };
        let is_told = self.are_totals != [false; 2] || self.trusts_rows || self.is_whole;
        let Some(index) = self.groups.iter().filter(|_| !is_told).find_map(rising) else {
            return Ok(());
        };
        let name = Excerpt::of(&table.column_name(table.value_column(index)));
        Err(table.error(Cause::LooksCumulative(name)))
    }
}

impl Exposure {
    /// The entry for figures that were never in a table.
    pub fn entry(&self, failures: u64, exposure: f64) -> Result<Entry, Cause> {
        if exposure.is_nan() {
            return Ok(Entry::Invalid);
        }
        let passes = ticks(exposure, self.ticks_per_unit as f64 * self.on_test as f64)?;
        Ok(Entry::Batch { passes, failures })
    }
}

fn ticks(exposure: f64, scale: f64) -> Result<u64, Cause> {
    match (exposure * scale).round() {
        _ if exposure < 0.0 => Err(Cause::Refused("an exposure cannot be negative".into())),
        ticks if ticks < (1u64 << 62) as f64 => Ok(ticks as u64),
        _ => Err(Cause::Refused(
            "the exposure is far beyond the end of the plan; check its unit".into(),
        )),
    }
}

impl Course {
    /// Returns the count before.
    fn add(&mut self, count: u64) -> u64 {
        if self.rows == 0 {
            self.first = count;
        } else {
            self.rises += u64::from(count > self.last);
            self.falls += u64::from(count < self.last);
        }
        (self.rows, self.sum) = (self.rows + 1, self.sum.saturating_add(count));
        std::mem::replace(&mut self.last, count)
    }

    /// A counter may be reset now and then, as at the end of a shift.
    fn looks_cumulative(&self, fewest_rises: u64) -> bool {
        let in_steps_of_first = self.last as f64 / (self.rows as f64 * self.first as f64);
        let is_regular = (in_steps_of_first - 1.0).abs() < 0.05 && self.falls == 0;
        2 * self.rises >= self.rows
            && (self.rises >= fewest_rises + 4 * self.falls + 3 * self.falls.min(1) || is_regular)
    }
}
