//! The text, the plots and the page of a run.

use std::fmt;

use anyhow::Result;
use deciban::sequential::Counts;

use super::{Page, Render, Table};
use crate::arguments::kinds::Choice;
use crate::format::{looks, paragraph, percent, row, significant, stated_rate};
use crate::input::Excerpt;
use crate::inspection::{Failure, RunSummary};
use crate::notation::write_hypothesis;
use crate::plot::{Figure, chart, evidence};

/// Stretches of passes are filled in to about this many points in all, so that they curve.
const POINTS: u64 = 400;

#[derive(Clone, Copy)]
pub enum Kind {
    /// The plan's chart with the run's path; the default
    Chart,
    /// The Bayes factor against n
    Sequential,
}

impl Choice for Kind {
    const NAMES: &[(&str, Self)] = &[("chart", Self::Chart), ("sequential", Self::Sequential)];
}

impl Render for RunSummary {
    type Plot = Kind;

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        let (plan, path, notes) =
            (&self.file.plan, filled_path(self), vec![self.headline(), purpose(self)]);
        Ok(match kind {
            Kind::Chart => Ok(chart::figure(plan.schedule, &self.file.boundaries()?, &path, notes)),
            Kind::Sequential => {
                let step = |&at: &Counts| Some((at.n as f64, plan.evidence(at).ok()?.ln_bf10()));
                let steps: Vec<_> = path.iter().filter_map(step).collect();
                let thresholds =
                    self.file.mandated_table().is_none().then_some([plan.bf10, plan.bf01]);
                let sides = if plan.is_acceptance() { ["RQL", "AQL"] } else { evidence::H1_AND_H0 };
                evidence::against_n(&steps, thresholds, sides, notes)
                    .ok_or("the run has no Bayes factor")
            }
        })
    }

    fn page(&self) -> Page {
        let is_named = !self.lot.is_empty();
        let failed = self.failed.iter().map(|Failure { n, failures, place }| {
            let line = place.line.map(|line| line.to_string()).unwrap_or_default();
            row![n, place.serial.clone().unwrap_or_default(), line, failures]
        });
        let failed = [row!["n", "serial number", "line", "failures"]].into_iter().chain(failed);
        let listed: u64 = self.failed.iter().map(|failure| failure.failures).sum();
        let unlisted = Some(self.failures.saturating_sub(listed)).filter(|&unlisted| unlisted > 0);
        let unlisted = unlisted.map(|count| format!("{count} more failures are not listed here."));
        Page {
            title: if is_named {
                format!("Test of lot {}", self.lot)
            } else {
                "Sequential test".into()
            },
            headline: self.headline(),
            remarks: self.claims.iter().cloned().chain(unlisted).collect(),
            cautions: self.cautions.clone(),
            tables: vec![
                Table::named_rows("Run", run_rows(self)),
                Table::named_columns("Failed units", failed.collect()),
                Table::named_rows("Plan", plan_rows(self)),
            ],
            is_for_signing: true,
        }
    }
}

impl fmt::Display for RunSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = (!self.lot.is_empty()).then(|| {
            format!("Lot {}, attempt {}, plan {}.", Excerpt::of(&self.lot), self.attempt, self.plan)
        });
        let notes =
            self.notes.iter().map(|(key, value)| format!("{}: {value}", key.escape_debug()));
        let pins = self.pins.as_ref().map(|pins| format!("Pins high: {}", pins.join(", ")));
        let cautions = self.cautions.iter().map(|caution| format!("Caution: {caution}"));
        let lines =
            [self.headline()].into_iter().chain(name).chain(notes).chain(self.claims.clone());
        lines
            .chain(self.facts())
            .chain(cautions)
            .chain(pins)
            .try_for_each(|line| f.write_str(&paragraph(&line)))
    }
}

fn run_rows(summary: &RunSummary) -> Vec<Vec<String>> {
    let mut rows = Vec::from_iter((!summary.lot.is_empty()).then(|| row!["Lot", summary.lot]));
    rows.extend(
        summary.notes.iter().map(|(key, value)| row![key, value.as_str().unwrap_or_default()]),
    );
    let times = ["Started", "Ended"].into_iter().zip(&summary.times);
    rows.extend(times.filter_map(|(name, time)| Some(row![name, time.as_ref()?])));
    rows.extend([
        row!["Attempt", summary.attempt],
        row!["Units tested", summary.n],
        row!["Failures", summary.failures],
    ]);
    rows.extend(summary.rate.map(|rate| row!["Observed failure rate", percent(rate)]));
    rows.push(row!["Invalid readings", summary.invalid]);
    if let Some(log) = &summary.log {
        rows.extend([row!["Column", log.column], row!["Input", log.lines.sentence("counted row")]]);
    }
    rows.extend(summary.rest().map(|rest| row!["Not counted", rest]));
    rows
}

fn plan_rows(summary: &RunSummary) -> Vec<Vec<String>> {
    let (file, plan) = (&summary.file, &summary.file.plan);
    let mut rows = vec![row!["Checksum", summary.plan]];
    let [for_h1, for_h0] = [plan.bf10, plan.bf01].map(|factor| significant(factor, 4));
    match &file.acceptance {
        Some(promise) => {
            let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
            let [alpha, beta] = promise.exact.figures();
            rows.extend([
                row!["AQL", format!("{aql}, rejected with a risk of {alpha} (alpha)")],
                row!["RQL", format!("{rql}, accepted with a risk of {beta} (beta)")],
            ]);
            let thresholds =
                format!("{for_h0} to 1 for the AQL accepts; {for_h1} to 1 for the RQL rejects");
            rows.extend(plan.bf01.is_finite().then(|| row!["Thresholds", thresholds]));
        }
        None => rows.extend([
            row!["H0, failure rate", write_hypothesis(&plan.h0)],
            row!["H1, failure rate", write_hypothesis(&plan.h1)],
            row!["Thresholds", format!("BF10 {for_h1} and 1/{for_h0}")],
        ]),
    }
    rows.push(row![
        "Decides",
        format!("{}, and by n = {}", looks(&plan.schedule), plan.schedule.max_n)
    ]);
    rows
}

fn purpose(summary: &RunSummary) -> String {
    let [h0, h1] = [summary.file.plan.h0, summary.file.plan.h1].map(|h| write_hypothesis(&h));
    match &summary.file.acceptance {
        Some(promise) => {
            let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
            format!("Plan {}, for AQL {aql} and RQL {rql}.", summary.plan)
        }
        None => format!("Plan {}, about the failure rate (H0: {h0}; H1: {h1}).", summary.plan),
    }
}

/// A run marks its counts after each failure or batch. Where the units between two marks must
/// all have passed, this adds some of them.
fn filled_path(summary: &RunSummary) -> Vec<Counts> {
    let (stride, mut filled) = (summary.n.div_ceil(POINTS).max(1), vec![Counts::default()]);
    for (&from, &to) in summary.path.iter().zip(summary.path.iter().skip(1)) {
        let is_single_failure =
            to.failures == from.failures + 1 && summary.file.plan.schedule.batch == 1;
        if to.n > from.n && (is_single_failure || to.failures == from.failures) {
            let passes = (from.n + 1..to.n).rev().step_by(stride as usize);
            let start = filled.len();
            filled.extend(passes.map(|n| Counts { n, ..from }));
            filled[start..].reverse();
        }
        filled.push(to);
    }
    filled
}
