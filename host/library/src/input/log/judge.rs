//! From the cells of one row to an entry: a pass, a failure, an invalid reading or a batch.

use deciban_station::Entry;

use super::counts::Counts;
use super::{FAIL, LogRequest, Unit};
use crate::input::cell::{Limits, Missing, Words};
use crate::input::measurements::Measurements;
use crate::input::{Cause, Column, Holds, Result, Table};

/// How a log records its results.
#[derive(Clone, Debug)]
pub enum Criterion {
    /// In words. Words for both results replace the usual ones; words for one add to them.
    Words { pass: Vec<String>, fail: Vec<String> },
    /// As measurements, which pass within the limits or on them.
    Within(Limits),
    /// As measurements whose values count, in the unit of these limits.
    Values(Limits),
    /// As counts, per batch or as running totals.
    Counts { failures: Column, trials: Column, cumulative: bool },
    /// As failures in an exposure, per row or as running totals.
    Exposure(Exposure),
}

/// How a log records failures in an exposure.
#[derive(Clone, Debug)]
pub struct Exposure {
    /// The column of failures.
    pub failures: Column,
    /// The column of hours, cycles or boards.
    pub exposure: Column,
    /// Whether both are running totals.
    pub cumulative: bool,
    /// How many units each gathered the exposure in the log.
    pub on_test: u64,
    /// The plan's ticks in one unit of exposure.
    pub ticks_per_unit: u64,
    /// Whether the plan is about lifetimes, so that a row could be one unit's.
    pub is_life_test: bool,
}

impl Exposure {
    /// For a log with a row for each stretch of the total exposure. A run fills in the ticks.
    pub fn new(failures: Column, exposure: Column) -> Self {
        Self {
            failures,
            exposure,
            cumulative: false,
            on_test: 1,
            ticks_per_unit: 1,
            is_life_test: false,
        }
    }
}

impl Default for Criterion {
    fn default() -> Self {
        Self::Words { pass: Vec::new(), fail: Vec::new() }
    }
}

impl Criterion {
    pub fn limits(&self) -> Option<&Limits> {
        if let Self::Within(limits) | Self::Values(limits) = self { Some(limits) } else { None }
    }

    /// The limits, if they turn each measurement into a pass or a failure.
    pub fn passes_within(&self) -> Option<&Limits> {
        if let Self::Within(limits) = self { Some(limits) } else { None }
    }

    /// Whether the log has running totals.
    pub fn is_cumulative(&self) -> bool {
        matches!(
            self,
            Self::Counts { cumulative: true, .. }
                | Self::Exposure(Exposure { cumulative: true, .. })
        )
    }

    pub(super) fn holds(&self) -> Result<Holds, Cause> {
        Ok(match self {
            Self::Words { pass, fail } => Holds::Results(Words::new(pass, fail)?),
            Self::Within(_) | Self::Values(_) => Holds::Measurements,
            Self::Counts { .. } | Self::Exposure(_) => Holds::Counts,
        })
    }
}

/// Judges the rows of a table.
pub(super) enum RowJudge {
    Words(Words),
    Measured(Box<Measurements>, deciban::Interval),
    Counts(Counts),
}

impl RowJudge {
    pub fn new(
        request: &LogRequest,
        table: &Table,
        is_live: bool,
        trusts_rows: bool,
    ) -> Result<Self> {
        Ok(match (request.criterion.limits(), &table.wanted.holds) {
            (_, Holds::Results(words)) => Self::Words(words.clone()),
            (Some(limits), _) => {
                let column = Measurements::new(table, 0, Some(&request.criterion));
                Self::Measured(Box::new(column), limits.interval)
            }
            (None, _) => Self::Counts(Counts::new(request, table, is_live, trusts_rows)?),
        })
    }

    /// Gives `unit` what the current row says, and tells whether that is any failure.
    #[inline(always)]
    pub fn judge(&mut self, table: &Table, unit: &mut Unit) -> Result<bool> {
        let (row, column) = (table.row(), table.value_column(0));
        match self {
            Self::Words(words) => match words.exactly(row.bytes(column)) {
                Some(outcome) => unit.entry = Entry::Single(outcome),
                None => {
                    let entry = judge_word(words, &table.wanted.missing, &row.text(column));
                    unit.entry = entry.map_err(|cause| table.error_at(column, cause))?;
                }
            },
            Self::Measured(cells, limits) => {
                let (value, measured);
                value = cells.read(table)?;
                (unit.entry, measured) = cells.scale.judge(value);
                unit.values.clear();
                unit.values.extend(measured);
                return Ok(value.is_some_and(|value| !limits.contains(value)));
            }
            Self::Counts(counts) => unit.entry = counts.judge(table, unit.group)?,
        }
        Ok(matches!(unit.entry, FAIL | Entry::Batch { failures: 1.., .. }))
    }

    /// Whether the entry could change if the current row went on.
    pub fn could_change(&self, table: &Table) -> bool {
        let (row, layout) = (table.row(), &table.layout);
        let is_last = |column: &usize| column + 1 >= row.cell_count();
        let value_could_change = match self {
            Self::Words(words) => words.could_go_on(&row.text(layout.values[0])),
            Self::Measured(column, _) if column.unit_column.as_ref().is_some_and(is_last) => {
                return true;
            }
            _ => true,
        };
        value_could_change && layout.values.iter().any(is_last) || layout.labels.iter().any(is_last)
    }
}

pub(super) fn judge_word(words: &Words, missing: &Missing, text: &str) -> Result<Entry, Cause> {
    let invalid = || missing.has(text).then_some(Entry::Invalid);
    words.outcome(text).map(Entry::Single).or_else(invalid).ok_or_else(|| words.refusal(text))
}
