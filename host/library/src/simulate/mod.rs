//! What evidence a study will give, over a grid of sample sizes and true effects.

mod overlay;
mod populations;
mod replicate;
mod request;
mod scenario;
mod shape;
mod study;
mod text;
mod totals;

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use deciban::Favoured;
pub use overlay::Overlay;
pub use populations::*;
use rayon::prelude::*;
pub use request::{OnProgress, StudyRequest};
pub use scenario::{Scenario, Test};
use serde::Serialize;
use serde_json::{Map, Value};
pub use shape::Shape;
pub use study::{Stopping, Study};
pub use text::describe;

use crate::analysis::{Hypotheses, key_of};
use crate::notation::write_hypothesis;

/// About half an hour on two cores, with default priors.
const MAX_STEPS: f64 = 2e10;

/// Every scenario at every sample size. Neither list is empty, and the sizes rise.
pub struct Grid {
    pub scenarios: Vec<Scenario>,
    pub sizes: Vec<u64>,
    /// The chance of compelling evidence for which to find the smallest n.
    pub chance: Option<f64>,
}

#[derive(Serialize)]
pub struct Simulation {
    pub test: String,
    #[serde(skip)]
    pub hypotheses: Hypotheses,
    pub h0: String,
    pub h1: String,
    pub bf10_threshold: f64,
    pub bf01_threshold: f64,
    pub sequential: Option<Stopping>,
    /// `None` for exact sums.
    pub replicates: Option<u64>,
    pub seed: Option<u64>,
    /// Scenario by scenario, with n rising.
    pub conditions: Vec<Condition>,
    pub chance: Option<f64>,
    pub smallest_n: Vec<SmallestN>,
    #[serde(skip)]
    pub overlay: Overlay,
}

#[derive(Serialize)]
pub struct Condition {
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
    pub n: u64,
    pub truth: &'static str,
    /// The chance of reaching the threshold of the true hypothesis.
    pub compelling: f64,
    pub compelling_se: f64,
    /// The chance of reaching the other one.
    pub misleading: f64,
    pub misleading_se: f64,
    pub mean_n: f64,
    pub mean_n_se: f64,
    pub ln_bf10_deciles: [f64; 9],
}

#[derive(Serialize)]
pub struct SmallestN {
    #[serde(flatten)]
    pub parameters: Map<String, Value>,
    /// `None` if the largest size of the grid is not enough.
    pub n: Option<u64>,
}

struct Simulator<'a> {
    study: &'a Study,
    grid: &'a Grid,
    /// Is told of each further so many steps.
    advance: OnProgress<'a>,
}

fn simulate(study: &Study, grid: &Grid, on_progress: OnProgress<'_>) -> Result<Simulation> {
    let steps: f64 =
        grid.scenarios.iter().map(|&scenario| steps(study, grid, scenario)).sum::<Result<_>>()?;
    ensure!(
        steps <= MAX_STEPS,
        "this would take the work of {steps:.0e} Bayes factors, and the limit is {MAX_STEPS:e}; \
         lower `n` or `replicates`, or simulate fewer conditions"
    );
    let done = AtomicU64::new(0);
    let advance = &|more: f64| {
        on_progress(done.fetch_add(more.round() as u64, Ordering::Relaxed) as f64 / steps)
    };
    let simulator = Simulator { study, grid, advance };
    let by_scenario: Vec<_> = grid
        .scenarios
        .par_iter()
        .map(|&scenario| simulator.run(scenario))
        .collect::<Result<_>>()?;
    let (conditions, smallest_n): (Vec<_>, Vec<_>) = by_scenario.into_iter().unzip();
    let is_random = !grid.scenarios[0].is_exact();
    Ok(Simulation {
        test: grid.scenarios[0].name(),
        hypotheses: study.hypotheses,
        h0: write_hypothesis(&study.hypotheses.h0),
        h1: write_hypothesis(&study.hypotheses.h1),
        bf10_threshold: study.bf10,
        bf01_threshold: study.bf01,
        sequential: study.stopping,
        replicates: is_random.then_some(study.replicates),
        seed: is_random.then_some(study.seed),
        conditions: conditions.into_iter().flatten().collect(),
        chance: grid.chance,
        smallest_n: smallest_n.into_iter().flatten().collect(),
        overlay: Overlay::default(),
    })
}

/// A fixed-size binomial study's chance falls and rises again as n grows, so no n can be skipped.
fn is_saw_toothed(study: &Study, scenario: Scenario) -> bool {
    scenario.is_exact() && study.stopping.is_none()
}

fn steps(study: &Study, grid: &Grid, scenario: Scenario) -> Result<f64> {
    let largest = grid.sizes[grid.sizes.len() - 1];
    let searched = match grid.chance {
        None => 0.0,
        Some(_) if is_saw_toothed(study, scenario) => largest as f64,
        Some(_) => (largest as f64).log2(),
    };
    let listed: f64 = grid.sizes.iter().map(|&n| study.steps(scenario, n)).sum::<Result<_>>()?;
    Ok(listed + searched * study.steps(scenario, largest)?)
}

impl Simulator<'_> {
    fn run(&self, scenario: Scenario) -> Result<(Vec<Condition>, Option<SmallestN>)> {
        let conditions: Vec<_> = self
            .grid
            .sizes
            .par_iter()
            .map(|&n| self.condition(scenario, n))
            .collect::<Result<_>>()?;
        let smallest =
            self.grid.chance.map(|chance| self.smallest_n(scenario, &conditions, chance));
        let smallest = smallest.transpose()?;
        Ok((conditions, smallest.map(|n| SmallestN { parameters: scenario.parameters(), n })))
    }

    fn condition(&self, scenario: Scenario, n: u64) -> Result<Condition> {
        let parameters = scenario.parameters();
        let totals = (self.study.totals(scenario, n, self.advance))
            .with_context(|| format!("at {}, n = {n}", describe(&parameters)))?;
        let truth = scenario.truth(&self.study.hypotheses, scenario.test.data(0.0, n)?.range())?;
        let falsehood = if truth == Favoured::H0 { Favoured::H1 } else { Favoured::H0 };
        let draws = if scenario.is_exact() { f64::INFINITY } else { self.study.replicates as f64 };
        let error = |variance: f64| (variance.max(0.0) / draws).sqrt();
        let [compelling, misleading] = [truth, falsehood].map(|side| totals.chance(side));
        Ok(Condition {
            parameters,
            n,
            truth: key_of(truth),
            compelling,
            compelling_se: error(compelling * (1.0 - compelling)),
            misleading,
            misleading_se: error(misleading * (1.0 - misleading)),
            mean_n: totals.mean_n(),
            mean_n_se: error(totals.variance_of_n()),
            ln_bf10_deciles: totals.deciles(),
        })
    }

    /// Looks between the sizes of the grid, but not beyond them.
    fn smallest_n(
        &self,
        scenario: Scenario,
        listed: &[Condition],
        chance: f64,
    ) -> Result<Option<u64>> {
        let suffices = |n| anyhow::Ok(self.condition(scenario, n)?.compelling >= chance);
        let least = self.study.stopping.map_or(scenario.test.least_n(), |rule| rule.min_n);
        if is_saw_toothed(self.study, scenario) {
            let found = |n| suffices(n).map(|suffices| suffices.then_some(n)).transpose();
            return (least..=listed[listed.len() - 1].n).find_map(found).transpose();
        }
        let Some(enough) = listed.iter().position(|at| at.compelling >= chance) else {
            return Ok(None);
        };
        let from = listed[..enough].last().map_or(least, |too_few| too_few.n + 1);
        crate::design::least(from..=listed[enough].n, listed[enough].n, suffices)
    }
}
