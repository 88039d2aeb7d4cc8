//! Rows of failures in some trials or in an exposure, per batch or as running totals.

use deciban_station::Entry;

use super::{Criterion, Exposure};
use crate::input::layout::likeness::Shape;
use crate::input::{Cause, Result, Table};

/// A live log is doubted once its trials have risen this often, which chance gives 1 time in 720.
const RISES_TO_DOUBT: u64 = 5;

pub struct Counts {
    is_cumulative: bool,
    /// What turns a cell into ticks, if the second column is an exposure.
    ticks_per_cell: Option<f64>,
    is_live: bool,
    /// Whether the user has said that each row is a batch of its own.
    trusts_rows: bool,
    groups: Vec<Course>,
}

/// How the counts of one group have gone.
#[derive(Clone, Copy, Default)]
struct Course {
    rows: u64,
    first_trials: u64,
    /// The failures and trials of the last row.
    last: (u64, u64),
    /// Those of all rows.
    sum: (u64, u64),
    rises: u64,
    has_fallen: bool,
}

impl Counts {
    pub fn new(criterion: &Criterion, is_live: bool, trusts_rows: bool) -> Self {
        let ticks_per_cell = match criterion {
            Criterion::Exposure(given) => Some(given.ticks_per_unit as f64 * given.on_test as f64),
            _ => None,
        };
        Self {
            is_cumulative: criterion.is_cumulative(),
            ticks_per_cell,
            is_live,
            trusts_rows,
            groups: Vec::new(),
        }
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
        let Some(row) = count(0)?.zip(count(1)?) else { return Ok(Entry::Invalid) };
        self.groups.resize(self.groups.len().max(group + 1), Course::default());
        let is_numbered =
            || matches!(Shape::of(&table.row().text(0)), Shape::Figures | Shape::Code);
        let Course { rows, sum, .. } = self.groups[group];
        if rows > 1 && row == sum && !self.is_cumulative && !self.trusts_rows && !is_numbered() {
            return Err(table.error(Cause::LooksLikeTotal));
        }
        let before = self.groups[group].add(row);
        let (failures, trials) = match self.is_cumulative {
            true => (row.0.checked_sub(before.0).zip(row.1.checked_sub(before.1)))
                .ok_or_else(|| table.error(Cause::CounterFalls))?,
            false => row,
        };
        if self.is_live {
            self.refuse_running_totals(table, RISES_TO_DOUBT)?;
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
    pub fn refuse_running_totals(&self, table: &Table, fewest_rises: u64) -> Result<()> {
        let is_told = self.is_cumulative || self.trusts_rows;
        match !is_told && self.groups.iter().any(|course| course.looks_cumulative(fewest_rises)) {
            true => Err(table.error(Cause::LooksCumulative)),
            false => Ok(()),
        }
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
    /// Returns the row before.
    fn add(&mut self, row: (u64, u64)) -> (u64, u64) {
        if self.rows == 0 {
            self.first_trials = row.1;
        } else {
            self.rises += u64::from(row.1 > self.last.1);
            self.has_fallen |= row.0 < self.last.0 || row.1 < self.last.1;
        }
        self.rows += 1;
        self.sum = (self.sum.0.saturating_add(row.0), self.sum.1.saturating_add(row.1));
        std::mem::replace(&mut self.last, row)
    }

    fn looks_cumulative(&self, fewest_rises: u64) -> bool {
        let in_steps_of_first = self.last.1 as f64 / (self.rows as f64 * self.first_trials as f64);
        let is_regular = (in_steps_of_first - 1.0).abs() < 0.05;
        !self.has_fallen
            && 2 * self.rises >= self.rows
            && (self.rises >= fewest_rises || is_regular)
    }
}
