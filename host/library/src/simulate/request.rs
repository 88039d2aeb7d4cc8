//! What the simulations of all tests are asked.

use anyhow::{Result, bail, ensure};

use super::{Grid, Overlay, Scenario, Simulation, Stopping, Study, Test, simulate};
use crate::analysis::{Priors, Thresholds};
use crate::arguments::request;
use crate::notation;

pub(super) const MAX_N: u64 = 1_000_000_000;
const MAX_REPLICATES: u64 = 1_000_000_000;
pub(super) const MAX_CONDITIONS: usize = 100_000;
const MAX_THREADS: u64 = 1024;

/// The independent variance test keeps its values, on every thread.
const MAX_STORED_N: u64 = 1_000_000;

/// Counts are drawn whole, so rare failures can have many more trials.
pub(super) const MAX_TRIALS: u64 = 1_000_000_000_000;

/// Earlier looks add misleading evidence and rarely save much.
const USUAL_MIN_N: u64 = 10;

/// Is told the share of the work that is done, from any thread. An error ends the simulation.
pub type OnProgress<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

request! {
    /// How each study goes, and how many are drawn.
    pub struct StudyRequest {
        /// Sample sizes, of each group or of pairs: a list, in which FROM:TO:STEP stands for a run
        n: Vec<Vec<u64>> = text("N", sizes).list().alias("trials"),
        thresholds: Thresholds = part(),
        /// Stop at either threshold, with `n` as the maximum
        sequential: bool = flag(),
        /// The first look of a sequential study [default: 10, or the smallest `n`]
        min_n: Option<u64> = count("N").needs("sequential"),
        /// The observations between its looks [default: 1]
        batch: Option<u64> = count("N").needs("sequential"),
        /// Find the smallest n, up to the largest `n`, with this chance of compelling evidence
        chance: Option<f64> = rate("CHANCE").alias("power"),
        /// How many studies to draw for each condition [default: 10000]
        replicates: Option<u64> = count("N"),
        /// The same seed gives the same output, with any number of threads [default: 1]
        seed: Option<u64> = count("SEED"),
        /// How many threads to use [default: one for each core]
        threads: Option<u64> = count("N"),
        /// The true value that a plot draws as lines, or none [default: the one with the most settings]
        overlay: Option<String> = name::<String>("NAME").under("Output"),
        priors: Priors = part().under("Hypotheses"),
    }
}

impl StudyRequest {
    pub(super) fn run(
        &self,
        scenarios: impl Iterator<Item = Scenario>,
        on_progress: OnProgress<'_>,
    ) -> Result<Simulation> {
        let grid = self.grid(scenarios)?;
        let study = self.study(grid.scenarios[0].test, grid.sizes[0])?;
        let is_allowed = |threads| (1..=MAX_THREADS).contains(&threads);
        ensure!(self.threads.is_none_or(is_allowed), "`threads` must be from 1 to {MAX_THREADS}");
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0) as usize)
            .build()?;
        let simulation = pool.install(|| simulate(&study, &grid, on_progress))?;
        Ok(Simulation {
            overlay: Overlay::new(&simulation, self.overlay.as_deref())?,
            ..simulation
        })
    }

    fn grid(&self, scenarios: impl Iterator<Item = Scenario>) -> Result<Grid> {
        let mut sizes = self.n.concat();
        sizes.sort_unstable();
        sizes.dedup();
        let scenarios: Vec<_> = scenarios.take(MAX_CONDITIONS + 1).collect();
        ensure!(!scenarios.is_empty(), "there are no true values to simulate");
        if sizes.is_empty() {
            // The sd of one value is the standard error.
            ensure!(matches!(scenarios[0].test, Test::Normal { .. }), "`n` is missing");
            sizes.push(1);
        }
        let conditions = scenarios.len() * sizes.len();
        ensure!(conditions <= MAX_CONDITIONS, "a grid has at most {MAX_CONDITIONS} conditions");
        scenarios.iter().try_for_each(|scenario| scenario.test.check())?;
        let test = scenarios[0].test;
        let most = match test {
            Test::TwoVariances { .. } => MAX_STORED_N,
            Test::Proportions { .. } => MAX_TRIALS,
            _ => MAX_N,
        };
        let allowed = test.least_n()..=most;
        ensure!(
            sizes.iter().all(|n| allowed.contains(n)),
            "`n` must be from {} to {most} for the {}",
            allowed.start(),
            test.name()
        );
        let is_proper = |chance| chance > 0.0 && chance < 1.0;
        ensure!(self.chance.is_none_or(is_proper), "`chance` must be above 0 and below 100%");
        Ok(Grid { scenarios, sizes, chance: self.chance })
    }

    fn study(&self, test: Test, smallest_n: u64) -> Result<Study> {
        let [bf10, bf01] = self.thresholds.get()?;
        let (batch, seed) = (self.batch.unwrap_or(1), self.seed.unwrap_or(1));
        let replicates = self.replicates.unwrap_or(10_000);
        ensure!(
            (1..=MAX_REPLICATES).contains(&replicates),
            "`replicates` must be from 1 to {MAX_REPLICATES}"
        );
        ensure!((1..=MAX_TRIALS).contains(&batch), "`batch` must be from 1 to {MAX_TRIALS}");
        let (least, min_n) = (test.least_n(), self.min_n.unwrap_or(USUAL_MIN_N.min(smallest_n)));
        ensure!(
            (least..=smallest_n).contains(&min_n),
            "`min_n` must be from {least} to the smallest `n`, {smallest_n}"
        );
        let hypotheses = self.priors.resolve(&test.data(0.0, smallest_n)?)?;
        let stopping = self.sequential.then_some(Stopping { min_n, batch });
        Ok(Study { hypotheses, bf10, bf01, stopping, replicates, seed })
    }
}

fn sizes(text: &str) -> Result<Vec<u64>> {
    match text.split(':').map(notation::count).collect::<Result<Vec<_>>>()?[..] {
        [n] => Ok(vec![n]),
        [from, to, step] if from <= to && step > 0 => {
            Ok((from..=to).step_by(step as usize).take(MAX_CONDITIONS + 1).collect())
        }
        _ => bail!("a run of sizes is FROM:TO:STEP and rises, as in 20:200:20"),
    }
}
