//! The text, the plots and the page of a run.

use std::fmt;

use anyhow::Result;

use super::{Page, Render, Table};
use crate::arguments::kinds::Choice;
use crate::format::{paragraph, percent, row, significant};
use crate::input::Excerpt;
use crate::inspection::{Failure, RunSummary};
use crate::kinds::Amount;
use crate::plot::Figure;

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
        let plan = self.file.kind();
        let notes = vec![self.headline(), format!("Plan {}, {}.", self.plan, plan.purpose())];
        Ok(match kind {
            Kind::Chart => Ok(plan.chart(self, notes)?),
            Kind::Sequential => plan.history(self, notes).ok_or("this run has no such plot"),
        })
    }

    fn page(&self) -> Page {
        let is_named = !self.lot.is_empty();
        let failed = self.failed.iter().map(|Failure { n, failures, place }| {
            let line = place.line.map(|line| line.to_string()).unwrap_or_default();
            row![n, place.serial.clone().unwrap_or_default(), line, failures]
        });
        let failed = [row![self.amount.name(), "serial number", "line", "failures"]]
            .into_iter()
            .chain(failed);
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
                Table::named_rows(
                    "Plan",
                    [vec![row!["Checksum", self.plan]], self.file.kind().rows()].concat(),
                ),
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
    let is_exposure = matches!(summary.amount, Amount::Exposure(_));
    rows.extend([
        row!["Attempt", summary.attempt],
        row![if is_exposure { "Exposure" } else { "Units tested" }, summary.amount],
        row!["Failures", summary.failures],
    ]);
    let rate =
        summary.rate.map(|rate| if is_exposure { significant(rate, 4) } else { percent(rate) });
    rows.extend(rate.map(|rate| row!["Observed failure rate", rate]));
    rows.push(row!["Invalid readings", summary.invalid]);
    if let Some(log) = &summary.log {
        rows.extend([row!["Column", log.column], row!["Input", log.lines.sentence("counted row")]]);
    }
    rows.extend(summary.rest().map(|rest| row!["Not counted", rest]));
    rows
}
