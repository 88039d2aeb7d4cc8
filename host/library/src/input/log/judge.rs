//! From the cells of one row to an entry: a pass, a failure, an invalid reading or a batch.

use deciban_station::Entry;

use super::counts::Counts;
use crate::input::cell::{Limits, Missing, Words, is_failure_word};
use crate::input::measurements::Measurements;
use crate::input::{Cause, Column, Excerpt, Holds, Result, Table};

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
}

impl Exposure {
    /// For a log with a row for each stretch of the total exposure. A run fills in the ticks.
    pub fn new(failures: Column, exposure: Column) -> Self {
        Self { failures, exposure, cumulative: false, on_test: 1, ticks_per_unit: 1 }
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
    /// `has_rivals` if the column was not given, so that another may be the one that decides.
    Words {
        words: Words,
        has_rivals: bool,
    },
    /// Without limits, the values themselves are the entries.
    Within(Box<Measurements>, Option<deciban::Interval>),
    Counts(Counts),
}

impl RowJudge {
    pub fn new(criterion: &Criterion, table: &Table, is_live: bool, trusts_rows: bool) -> Self {
        match (criterion, &table.wanted.holds) {
            (_, Holds::Results(words)) => {
                Self::Words { words: words.clone(), has_rivals: table.wanted.values.is_empty() }
            }
            (
                Criterion::Within(Limits { interval, unit })
                | Criterion::Values(Limits { interval, unit }),
                _,
            ) => {
                let mut column = Measurements::new(table, 0, unit.clone());
                [interval.lower, interval.upper]
                    .into_iter()
                    .for_each(|end| column.scale.numbers.expect_size(end));
                Self::Within(Box::new(column), criterion.passes_within().and(Some(*interval)))
            }
            (criterion, _) => Self::Counts(Counts::new(criterion, is_live, trusts_rows)),
        }
    }

    /// Sets `entry` to what the current row says.
    #[inline]
    pub fn judge(&mut self, table: &Table, group: usize, entry: &mut Entry) -> Result<()> {
        match self {
            Self::Words { words, has_rivals } => {
                let (row, column) = (table.row(), table.value_column(0));
                match words.exactly(row.bytes(column)) {
                    Some(outcome) => *entry = Entry::Single(outcome),
                    None => {
                        *entry = judge_word(words, &table.wanted.missing, &row.text(column))
                            .map_err(|cause| table.error_at(column, cause))?
                    }
                }
                if *has_rivals && row.cell_count() > 1 && *entry == super::PASS {
                    refuse_rival(table, column)?;
                }
            }
            Self::Within(column, limits) => *entry = judge_value(column.read(table)?, *limits),
            Self::Counts(counts) => *entry = counts.judge(table, group)?,
        }
        Ok(())
    }

    /// Whether the entry could change if the current row went on.
    pub fn could_change(&self, table: &Table) -> bool {
        let (row, layout) = (table.row(), &table.layout);
        let is_last = |column: &usize| column + 1 >= row.cell_count();
        let value_could_change = match self {
            Self::Words { words, .. } => words.could_go_on(&row.text(layout.values[0])),
            Self::Within(column, _) if column.unit_column().as_ref().is_some_and(is_last) => {
                return true;
            }
            _ => true,
        };
        value_could_change && layout.values.iter().any(is_last) || layout.labels.iter().any(is_last)
    }
}

#[inline]
fn refuse_rival(table: &Table, column: usize) -> Result<()> {
    let row = table.row();
    // Most other cells are numbers and codes, which end in a digit.
    let may_be_word = |&other: &usize| {
        other != column && row.bytes(other).last().is_some_and(|last| !last.is_ascii_digit())
    };
    let is_failure = |&other: &usize| is_failure_word(&row.text(other));
    match (0..row.cell_count()).filter(may_be_word).find(is_failure) {
        Some(other) => {
            Err(table.error_at(other, Cause::RivalColumn(Excerpt::of(&row.text(other)))))
        }
        None => Ok(()),
    }
}

pub(super) fn judge_word(words: &Words, missing: &Missing, text: &str) -> Result<Entry, Cause> {
    let invalid = || missing.has(text).then_some(Entry::Invalid);
    words.outcome(text).map(Entry::Single).or_else(invalid).ok_or_else(|| words.refusal(text))
}

pub(super) fn judge_value(value: Option<f64>, limits: Option<deciban::Interval>) -> Entry {
    match (value, limits) {
        (Some(value), Some(limits)) => Entry::from_measurement(value, limits),
        (Some(value), None) => Entry::from_value(value),
        (None, _) => Entry::Invalid,
    }
}
