//! Where a plan's decisions change, for each number of failures.

use anyhow::{Result, ensure};
use deciban::sequential::{Closing, Counts, Plan, Schedule, Verdict};
use serde::{Deserialize, Serialize};

use super::scan::scan_row;
use super::search::least;

/// The most failures that a plan may count before it has to stop.
pub const MAX_ROWS: u64 = 100_000;

/// A verdict, or `None` to go on testing.
pub type Zone = Option<Verdict>;

/// The zones of one failure count `f`, for n from `f` to the maximum.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub first: Zone,
    /// Each further zone and the n at which it starts. A zone may be empty.
    pub cuts: Vec<(u64, Zone)>,
}

/// The decisions of a plan, from zero failures up.
#[derive(Clone, Debug, PartialEq)]
pub struct Boundaries {
    pub(super) schedule: Schedule,
    pub(super) rows: Vec<Row>,
    /// Where thresholds alone decide, the lines that the cuts follow, also past the maximum n.
    pub(super) lines: Option<[Line; 2]>,
    /// Whether a chart that lacks some of the rows would decide wrongly without them.
    pub(super) must_be_whole: bool,
}

/// The n at which a threshold is met: `start + slope * failures`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Line {
    pub start: f64,
    pub slope: f64,
}

/// With this many failures, an acceptance plan accepts from one n on and rejects up to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRow {
    pub failures: u64,
    pub accept_from: Option<u64>,
    pub reject_until: Option<u64>,
}

impl Boundaries {
    /// Every row that single results or whole batches can reach.
    pub fn of(plan: &Plan) -> Result<Self> {
        if plan.schedule.closing == Closing::Undecided && plan.schedule.max_n > MAX_ROWS {
            let beyond_limit = scan_row(plan, MAX_ROWS, &[])?;
            ensure!(!beyond_limit.goes_on(), too_many_rows());
        }
        let boundaries = Self::up_to(plan, MAX_ROWS + 2)?;
        ensure!(boundaries.rows.len() as u64 <= MAX_ROWS + 1, too_many_rows());
        Ok(boundaries)
    }

    /// The rows of an acceptance plan with another likelihood than the binomial, which no board
    /// can work out for itself. More failures than `most` reject.
    pub(super) fn deciding(
        schedule: Schedule,
        most: u64,
        decide: impl Fn(Counts) -> Zone,
    ) -> Result<Self> {
        let mut rows = Vec::new();
        for _ in 0..=most {
            rows.push(acceptance_row(schedule, &decide, &rows)?);
        }
        rows.push(Row::all(Some(Verdict::Reject)));
        Ok(Self { schedule, rows, lines: None, must_be_whole: true })
    }

    /// Every row that single results or whole batches can reach, but no more than `limit` rows.
    pub fn up_to(plan: &Plan, limit: u64) -> Result<Self> {
        let schedule = plan.schedule;
        let mut rows: Vec<Row> = Vec::new();
        let mut last_reachable = schedule.min_n;
        let lines = threshold_lines(plan);
        let rejects_throughout = |row: &Row| row.cuts.iter().all(|cut| cut.0 > schedule.max_n);
        for failures in 0..limit {
            let row = match schedule.closing {
                Closing::AcceptUpTo(most) if failures > most + 1 => break,
                Closing::AcceptUpTo(most) if failures > most => Row::all(Some(Verdict::Reject)),
                Closing::AcceptUpTo(_) => acceptance_row(schedule, |at| plan.decide(at), &rows)?,
                Closing::ThresholdsOnly if rows.last().is_some_and(rejects_throughout) => break,
                // With a perfect AQL, one failure rejects at any n.
                Closing::ThresholdsOnly if failures > 0 && lines.is_none() => {
                    Row::all(Some(Verdict::Reject))
                }
                Closing::ThresholdsOnly => acceptance_row(schedule, |at| plan.decide(at), &rows)?,
                Closing::Undecided if failures > last_reachable => break,
                Closing::Undecided => scan_row(plan, failures, &predict_cuts(&rows))?,
            };
            if row.goes_on() {
                let next = failures.saturating_add(schedule.batch).min(schedule.max_n);
                last_reachable = last_reachable.max(next);
            }
            rows.push(row);
        }
        let must_be_whole = schedule.closing == Closing::ThresholdsOnly && lines.is_none();
        Ok(Self { schedule, rows, lines, must_be_whole })
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Whether the last row's verdict holds for every greater failure count too.
    pub(super) fn is_closed(&self) -> bool {
        match self.schedule.closing {
            Closing::AcceptUpTo(most) => self.rows.len() as u64 > most + 1,
            Closing::ThresholdsOnly => self.lines.is_none() && self.rows.len() > 1,
            Closing::Undecided => false,
        }
    }

    /// The cells at which a test stops and that lie next to one in which it goes on.
    pub fn borders(&self) -> impl Iterator<Item = (Counts, Verdict)> {
        let Schedule { min_n, max_n, .. } = self.schedule;
        (0..).zip(&self.rows).flat_map(move |(failures, row)| {
            row.zones().zip(&row.cuts).filter_map(move |(before, &(cut, beyond))| {
                let (n, verdict) = match (before, beyond) {
                    (Some(verdict), None) => (cut.checked_sub(1)?, verdict),
                    (_, beyond) => (cut.max(min_n).min(max_n), beyond?),
                };
                (n >= failures.max(min_n).max(1)).then_some((Counts { n, failures }, verdict))
            })
        })
    }

    /// An acceptance plan as it is printed: at ends of batches, closing rule included.
    pub fn table(&self) -> Vec<TableRow> {
        let Schedule { min_n, max_n, batch, closing } = self.schedule;
        let latest_accept = if closing == Closing::ThresholdsOnly { u64::MAX } else { max_n };
        let table_row = |(failures, row): (u64, &Row)| {
            let (going_on_from, accept_from) = match row.cuts[..] {
                [(going_on, _), (accept, _)] => {
                    (going_on, accept.next_multiple_of(batch).clamp(min_n, latest_accept))
                }
                _ => (max_n + 1, max_n + 1),
            };
            let reject_until = going_on_from.saturating_sub(1) / batch * batch;
            let accept_from = accept_from.max(reject_until + 1);
            TableRow {
                failures,
                accept_from: (accept_from <= max_n).then_some(accept_from),
                reject_until: (reject_until >= failures.clamp(min_n.max(1), max_n))
                    .then_some(reject_until),
            }
        };
        let mut table: Vec<TableRow> = (0..).zip(&self.rows).map(table_row).collect();
        let always_rejects = table.iter().position(|row| row.reject_until == Some(max_n));
        table.truncate(always_rejects.map_or(table.len(), |row| row + 1));
        table
    }
}

impl Row {
    pub fn all(zone: Zone) -> Self {
        Self { first: zone, cuts: Vec::new() }
    }

    pub fn zones(&self) -> impl Iterator<Item = Zone> {
        std::iter::once(self.first).chain(self.cuts.iter().map(|&(_, zone)| zone))
    }

    fn goes_on(&self) -> bool {
        self.zones().any(|zone| zone.is_none())
    }
}

fn too_many_rows() -> String {
    format!("the plan could count more than {MAX_ROWS} failures; lower `max_n`, `min_n` or `batch`")
}

/// The row after those `below`. Each pass favours the lower rate, so a row
/// rejects, then goes on, then accepts.
fn acceptance_row(
    schedule: Schedule,
    decide: impl Fn(Counts) -> Zone,
    below: &[Row],
) -> Result<Row> {
    let (max_n, failures, guesses) = (schedule.max_n, below.len() as u64, predict_cuts(below));
    let first = |guess: Option<&u64>, wanted: fn(Zone) -> bool| -> Result<u64> {
        let holds = |n| Ok(wanted(decide(Counts { n, failures })));
        Ok(least(failures..=max_n, *guess.unwrap_or(&0), holds)?.unwrap_or(max_n + 1))
    };
    let going_on = first(guesses.first(), |zone| zone != Some(Verdict::Reject))?;
    let accepting = first(guesses.get(1), |zone| zone == Some(Verdict::Accept))?;
    let cuts = vec![(going_on, None), (accepting, Some(Verdict::Accept))];
    Ok(Row { first: Some(Verdict::Reject), cuts })
}

/// The lines of the two thresholds, if nothing else stops the plan and the AQL is above zero.
fn threshold_lines(plan: &Plan) -> Option<[Line; 2]> {
    // ln BF10 = failures * (per_failure + per_pass) - n * per_pass
    let (aql, rql) = (plan.h0.as_point()?, plan.h1.as_point()?);
    let (per_failure, per_pass) = (rql.ln() - aql.ln(), ((rql - aql) / (1.0 - rql)).ln_1p());
    let slope = 1.0 + per_failure / per_pass;
    let lines = [-plan.bf10.ln(), plan.bf01.ln()].map(|ln| Line { start: ln / per_pass, slope });
    (plan.schedule.closing == Closing::ThresholdsOnly && aql > 0.0).then_some(lines)
}

/// Where the next row's cuts are if the boundaries go straight on.
fn predict_cuts(rows: &[Row]) -> Vec<u64> {
    match rows {
        [.., earlier, last] if earlier.cuts.len() == last.cuts.len() => {
            let pairs = earlier.cuts.iter().zip(&last.cuts);
            pairs.map(|(earlier, last)| (2 * last.0).saturating_sub(earlier.0)).collect()
        }
        [.., last] => last.cuts.iter().map(|cut| cut.0).collect(),
        [] => Vec::new(),
    }
}
