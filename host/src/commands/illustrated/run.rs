//! The plots and the page of a run.

use anyhow::Result;
use deciban::sequential::Counts;

use super::Illustrate;
use crate::format::{looks, percent, row, significant, stated_rate};
use crate::inspection::RunSummary;
use crate::notation::write_hypothesis;
use crate::plot::{Figure, chart, evidence};
use crate::report::{Page, Table};

/// Stretches of passes are filled in to about this many points in all, so that they curve.
const POINTS: u64 = 400;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// The plan's chart with the run's path; the default
    Chart,
    /// The Bayes factor against n
    Sequential,
}

impl Illustrate for RunSummary {
    type Kind = Kind;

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
                evidence::against_n(&steps, thresholds, notes).ok_or("the run has no Bayes factor")
            }
        })
    }

    fn page(&self) -> Page {
        let (plan, is_named) = (&self.file.plan, !self.lot.is_empty());
        let mut run = Vec::from_iter(is_named.then(|| row!["Lot", self.lot]));
        run.extend([
            row!["Attempt", self.attempt],
            row!["Units tested", self.n],
            row!["Failures", self.failures],
            row!["Invalid readings", self.invalid],
        ]);
        let mut rules = vec![
            row!["Checksum", self.plan],
            row!["H0, failure rate", write_hypothesis(&plan.h0)],
            row!["H1, failure rate", write_hypothesis(&plan.h1)],
            row![
                "Decides",
                format!("{}, and by n = {}", looks(&plan.schedule), plan.schedule.max_n)
            ],
        ];
        let [bf10, bf01] = [plan.bf10, plan.bf01].map(|factor| significant(factor, 4));
        rules.push(match self.file.mandated_table() {
            Some(_) => row!["Thresholds", "none: a mandated table decides"],
            None => row!["Thresholds", format!("BF10 {bf10} and 1/{bf01}")],
        });
        rules.extend(self.file.acceptance.iter().map(|promise| {
            let [alpha, beta] = [promise.exact.alpha, promise.exact.beta].map(percent);
            row!["Exact risks", format!("alpha {alpha}, beta {beta}")]
        }));
        Page {
            title: if is_named {
                format!("Test of lot {}", self.lot)
            } else {
                "Sequential test".into()
            },
            headline: self.headline(),
            remarks: self.claims.clone(),
            cautions: self.cautions.clone(),
            tables: vec![Table::named_rows("Run", run), Table::named_rows("Plan", rules)],
        }
    }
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
