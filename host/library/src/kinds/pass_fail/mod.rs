//! Plans on passes and failures, whether the units come from a process or from one lot.

mod findings;
mod stored;

use anyhow::{Result, ensure};
use deciban::sequential::{ChartedPlan, Counts, Monitor, Plan, Verdict};
use deciban::{Evidence, Interval};
use deciban_station::{AnyState, Progress, Sampling};

pub use self::stored::{Acceptance, PassFailPlan};
use super::{Amount, Findings, Kind, Sketch, Test};
use crate::design::{MAX_N, compile};
use crate::format::{counted, looks, row, significant, stated_rate};
use crate::inspection::{Rest, RunSummary};
use crate::notation::write_hypothesis;
use crate::plan_source::{Constant, Language};
use crate::plot::{Figure, chart, evidence};

/// Stretches of passes are filled in to about this many points in all, so that they curve.
const POINTS: u64 = 400;

impl PassFailPlan {
    pub(super) fn test_of(
        &self,
        sampling: Sampling,
        edges: usize,
        limits: Option<Interval>,
    ) -> Result<Test> {
        let without_thresholds = Plan { bf10: f64::INFINITY, bf01: f64::INFINITY, ..self.plan };
        let plan = if self.lot.is_some() { without_thresholds } else { self.plan };
        let monitor =
            Monitor::unstarted(ChartedPlan { plan, chart: compile(self.charted()?, edges)? });
        Ok(Test::PassFail { monitor, sampling, limits })
    }

    pub(super) fn source_with(
        &self,
        language: &Language,
        constants: &[Constant],
    ) -> Result<String> {
        let plan = (self.mandated_table().is_none() && self.lot.is_none()).then_some(&self.plan);
        Ok(language.chart(plan, &compile(&self.boundaries()?, usize::MAX)?, constants))
    }

    /// The n at which a run would be accepted if no more failures came.
    pub(super) fn accepts_at(&self, Counts { n, failures }: Counts) -> Option<u64> {
        let row = self.acceptance.as_ref()?.table.get(usize::try_from(failures).ok()?)?;
        let schedule = self.plan.schedule;
        let next_look = (n + 1).next_multiple_of(schedule.batch).max(schedule.min_n);
        let is_rejected_first = row.reject_until.is_some_and(|until| next_look <= until);
        row.accept_from.filter(|_| !is_rejected_first).map(|from| from.max(next_look))
    }

    /// A run marks its counts after each failure or batch. Where the units between two marks must
    /// all have passed, this adds some of them.
    fn filled_path(&self, run: &RunSummary) -> Vec<Counts> {
        let (stride, mut filled) = (run.n.div_ceil(POINTS).max(1), vec![Counts::default()]);
        for pair in run.path.windows(2) {
            let (from, to) = (pair[0].counts(), pair[1].counts());
            let is_single_failure =
                to.failures == from.failures + 1 && self.plan.schedule.batch == 1;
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

    /// The row of a report on the thresholds of an acceptance plan, if it has any.
    pub(super) fn thresholds_row(&self) -> Option<Vec<String>> {
        let [for_h1, for_h0] =
            [self.plan.bf10, self.plan.bf01].map(|factor| significant(factor, 4));
        let text = format!("{for_h0} to 1 for the AQL accepts; {for_h1} to 1 for the RQL rejects");
        self.plan.bf01.is_finite().then(|| row!["Thresholds", text])
    }

    /// Where it stops, given the words for its maximum n.
    pub(super) fn stops_by(&self, longest: &str) -> String {
        let Plan { bf10, bf01, .. } = self.plan;
        if bf10.is_infinite() && bf01.is_infinite() {
            return format!("Stops as its table says, by {longest}.");
        }
        let [low, high] = [1.0 / bf01, bf10].map(|factor| significant(factor, 3));
        format!("Stops at {} {low} or {high}, and by {longest}.", self.names()[2])
    }
}

impl Kind for PassFailPlan {
    fn check(&self) -> Result<()> {
        self.plan.check()?;
        let max_n = self.plan.schedule.max_n;
        ensure!(max_n <= MAX_N, "its maximum n is above the limit of {MAX_N}");
        if let Some(lot) = self.lot {
            let goal = self
                .acceptance
                .as_ref()
                .map(|promise| promise.requested.drawn_from(Some(lot.size)));
            let belongs =
                goal.transpose()?.and_then(|goal| goal.lot()) == Some(lot) && max_n <= lot.size;
            ensure!(belongs, "it is damaged: its lot does not go with its rates and its table");
        }
        if let Some(Acceptance { accept_up_to, table, any_batch, .. }) = &self.acceptance {
            let agrees = (*any_batch || *accept_up_to < max_n) && self.charted()?.table() == *table;
            ensure!(agrees, "it is damaged: its table does not follow from its thresholds");
        }
        Ok(())
    }

    fn test(&self, edges: usize, limits: Option<Interval>) -> Result<Test> {
        self.test_of(self.lot.map_or(Sampling::Process, Sampling::Lot), edges, limits)
    }

    fn source(&self, language: &Language) -> Result<String> {
        self.source_with(language, self.lot.map(Constant::Lot).as_slice())
    }

    fn evidence(&self, state: AnyState) -> Option<Evidence> {
        let counts = state.counts();
        self.lot.map_or_else(|| self.plan.evidence(counts), |lot| lot.evidence(counts)).ok()
    }

    fn to_accept(&self, state: AnyState) -> Option<Amount> {
        Some(Amount::Units(self.accepts_at(state.counts())? - state.counts().n))
    }

    /// A lot's own Bayes factor would not do: it is infinite at one defective above the AQL.
    fn weigh_whole(&self, whole: Counts) -> Option<f64> {
        if self.lot.is_some_and(|lot| whole.n <= lot.size && whole.failures >= lot.bad) {
            return Some(f64::INFINITY);
        }
        self.plan.evidence(whole).ok().map(Evidence::ln_bf10)
    }

    fn contradiction(&self, at_stop: &Progress, rest: &Rest) -> Option<String> {
        findings::outgrown(self.lot?.size, rest.units_with(at_stop))
    }

    fn beta(&self) -> Option<f64> {
        self.acceptance.as_ref().map(|promise| promise.exact.beta)
    }

    fn misfit(&self, sizes: [Option<u64>; 2]) -> String {
        let or_any = if self.lot.is_some() { "" } else { " or `batch` any" };
        let remedy = match (sizes, self.lot) {
            ([Some(first), Some(other)], None) => format!(
                "the log's batches vary in size ({first}, {other}), so design the plan with `batch` any"
            ),
            ([Some(_), Some(_)], Some(_)) => {
                "give the units one by one, or in batches of one size".into()
            }
            ([size, _], _) => format!("design the plan with `batch` {}{or_any}", size.unwrap_or(1)),
        };
        format!(
            "the verdict depends on the order of this row's units, since the plan decides {}; {remedy}",
            looks(&self.plan.schedule)
        )
    }

    fn findings(&self, run: &RunSummary) -> Result<Findings> {
        findings::of(self, run)
    }

    fn names(&self) -> [&'static str; 3] {
        if self.acceptance.is_some() { ["AQL", "RQL", "RQL:AQL"] } else { ["H0", "H1", "BF10"] }
    }

    fn purpose(&self) -> String {
        let Some(promise) = &self.acceptance else {
            let [h0, h1] = [self.plan.h0, self.plan.h1].map(|h| write_hypothesis(&h));
            return format!("about the failure rate (H0: {h0}; H1: {h1})");
        };
        let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
        let lot = self.lot.map(|lot| format!(" in a lot of {}", lot.size));
        format!("for AQL {aql} and RQL {rql}{}", lot.unwrap_or_default())
    }

    fn stops(&self) -> String {
        self.stops_by(&format!("n = {}", self.plan.schedule.max_n))
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let plan = &self.plan;
        let mut rows = Vec::from_iter(self.lot.map(|lot| {
            let good = counted(lot.good, "defective");
            row![
                "Lot size",
                format!("{}: good with up to {good}, bad with {} or more", lot.size, lot.bad)
            ]
        }));
        if let Some(promise) = &self.acceptance {
            let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
            let [alpha, beta] = promise.exact.figures();
            rows.extend([
                row!["AQL", format!("{aql}, rejected with a risk of {alpha} (alpha)")],
                row!["RQL", format!("{rql}, accepted with a risk of {beta} (beta)")],
            ]);
            rows.extend(self.thresholds_row());
        } else {
            let [for_h1, for_h0] = [plan.bf10, plan.bf01].map(|factor| significant(factor, 4));
            rows.extend([
                row!["H0, failure rate", write_hypothesis(&plan.h0)],
                row!["H1, failure rate", write_hypothesis(&plan.h1)],
                row!["Thresholds", format!("BF10 {for_h1} and 1/{for_h0}")],
            ]);
        }
        let decides = format!("{}, and by n = {}", looks(&plan.schedule), plan.schedule.max_n);
        rows.push(row!["Decides", decides]);
        rows
    }

    fn chart(&self, run: &RunSummary, notes: Vec<String>) -> Result<Figure> {
        Ok(chart::figure(self.plan.schedule, &self.boundaries()?, &self.filled_path(run), notes))
    }

    fn history(&self, run: &RunSummary, notes: Vec<String>) -> Option<Figure> {
        let step =
            |at: Counts| Some((at.n as f64, self.evidence(AnyState::PassFail(at))?.ln_bf10()));
        let steps: Vec<_> = self.filled_path(run).into_iter().filter_map(step).collect();
        let thresholds =
            self.mandated_table().is_none().then_some([self.plan.bf10, self.plan.bf01]);
        let [h0, h1, _] = self.names();
        evidence::against_n(&steps, thresholds, [h1, h0], notes)
    }

    fn sketch(&self, states: &[AnyState]) -> Sketch {
        let point = |counts: Counts| (counts.n as f64, counts.failures as f64);
        let border = |verdict: Verdict| {
            let stops = self.charted().into_iter().flat_map(|boundaries| boundaries.borders());
            stops.filter(|stop| stop.1 == verdict).map(|stop| point(stop.0)).collect()
        };
        let stair = |pair: &[AnyState]| {
            let (from, to) = (pair[0].counts(), pair[1].counts());
            [point(from), point(Counts { n: to.n, ..from }), point(to)]
        };
        let stops = match self.acceptance {
            Some(_) => [("accept", Verdict::Accept), ("reject", Verdict::Reject)],
            None => [("H0", Verdict::H0), ("H1", Verdict::H1)],
        };
        Sketch {
            axes: ["n", "failures"],
            longest: self.plan.schedule.max_n as f64,
            path: states.windows(2).flat_map(stair).collect(),
            stops: stops.map(|(name, verdict)| (name, border(verdict))),
        }
    }
}
