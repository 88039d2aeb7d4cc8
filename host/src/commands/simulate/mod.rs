//! `deciban simulate`.

mod populations;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::Report;
use crate::analysis::PriorArgs;
use crate::notation;
use crate::plot::simulation::Overlay;
use crate::simulate::{Grid, Scenario, Simulation, Stopping, Study, Test, simulate};

const MAX_N: u64 = 1_000_000_000;
const MAX_REPLICATES: u64 = 1_000_000_000;
const MAX_CONDITIONS: usize = 100_000;
const MAX_THREADS: i64 = 1024;

/// The independent variance test keeps its values, on every thread.
const MAX_STORED_N: u64 = 1_000_000;

/// Counts are drawn whole, so rare failures can have many more trials.
const MAX_TRIALS: u64 = 1_000_000_000_000;

/// Earlier looks add misleading evidence and rarely save much.
const USUAL_MIN_N: u64 = 10;

/// What evidence a study will give, over a grid of sample sizes and true effects
#[derive(clap::Args)]
#[command(after_help = "\
A parameter given as a comma-separated list makes a grid.

Example:
  deciban simulate ttest --effect 0,0.5 --n 20:200:20 --chance 80%")]
pub struct Args {
    #[command(subcommand)]
    test: populations::Command,
}

pub fn run(args: &Args) -> Result<Output> {
    args.test.run()
}

/// What the simulations of all tests have in common.
#[derive(clap::Args)]
#[command(next_help_heading = "Study")]
pub struct StudyArgs {
    /// Sample sizes, of each group or of pairs: a list, in which FROM:TO:STEP stands for a run
    #[arg(long, alias = "trials", required = true, value_delimiter = ',', value_parser = sizes)]
    n: Vec<Sizes>,
    /// Evidence for H1 counts from this Bayes factor; inf never does
    #[arg(long, value_name = "FACTOR", default_value = "10", value_parser = notation::extended)]
    bf10: f64,
    /// Evidence for H0 counts from this factor in its favour; inf never does
    #[arg(long, value_name = "FACTOR", default_value = "10", value_parser = notation::extended)]
    bf01: f64,
    /// Stop at either threshold, with --n as the maximum
    #[arg(long)]
    sequential: bool,
    /// The first look of a sequential study [default: 10, or the smallest --n]
    #[arg(long, value_name = "N", requires = "sequential", value_parser = notation::count)]
    min_n: Option<u64>,
    /// The observations between its looks
    #[arg(long, value_name = "N", default_value = "1", requires = "sequential", value_parser = notation::count)]
    batch: u64,
    /// Find the smallest n, up to the largest --n, with this chance of compelling evidence
    #[arg(long, alias = "power", value_parser = notation::rate)]
    chance: Option<f64>,
    /// How many studies to draw for each condition
    #[arg(long, value_name = "N", default_value = "10000", value_parser = notation::count)]
    replicates: u64,
    /// The same seed gives the same output, with any number of threads
    #[arg(long, default_value = "1", value_parser = notation::count)]
    seed: u64,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Print the conditions as CSV
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    csv: bool,
    /// The true value that a plot draws as lines, or none [default: the one with the most settings]
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    overlay: Option<String>,
    #[command(flatten)]
    priors: PriorArgs,
}

type Sizes = Vec<u64>;

#[derive(Serialize)]
pub struct Output {
    #[serde(flatten)]
    pub simulation: Simulation,
    #[serde(skip)]
    pub overlay: Overlay,
    #[serde(skip)]
    csv: Option<String>,
}

impl Report for Output {
    fn text(&self) -> String {
        self.csv.clone().unwrap_or_else(|| self.simulation.to_string())
    }
}

impl StudyArgs {
    fn run(&self, scenarios: impl Iterator<Item = Scenario>) -> Result<Output> {
        let grid = self.grid(scenarios)?;
        let study = self.study(grid.scenarios[0].test, grid.sizes[0])?;
        let threads = self.threads.unwrap_or_default().into();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let simulation = pool.install(|| simulate(&study, &grid))?;
        let overlay = Overlay::new(&simulation, self.overlay.as_deref())?;
        Ok(Output { overlay, csv: self.csv.then(|| simulation.csv()).transpose()?, simulation })
    }

    fn grid(&self, scenarios: impl Iterator<Item = Scenario>) -> Result<Grid> {
        let mut sizes = self.n.concat();
        sizes.sort_unstable();
        sizes.dedup();
        let scenarios: Vec<_> = scenarios.take(MAX_CONDITIONS + 1).collect();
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
            "--n must be from {} to {most} for the {}",
            allowed.start(),
            test.name()
        );
        let is_proper = |chance| chance > 0.0 && chance < 1.0;
        ensure!(self.chance.is_none_or(is_proper), "--chance must be above 0 and below 100%");
        Ok(Grid { scenarios, sizes, chance: self.chance })
    }

    fn study(&self, test: Test, smallest_n: u64) -> Result<Study> {
        let Self { bf10, bf01, batch, replicates, seed, .. } = *self;
        ensure!(bf10 > 1.0 && bf01 > 1.0, "--bf10 and --bf01 must be above 1");
        ensure!(
            (1..=MAX_REPLICATES).contains(&replicates),
            "--replicates must be from 1 to {MAX_REPLICATES}"
        );
        ensure!((1..=MAX_TRIALS).contains(&batch), "--batch must be from 1 to {MAX_TRIALS}");
        let (least, min_n) = (test.least_n(), self.min_n.unwrap_or(USUAL_MIN_N.min(smallest_n)));
        ensure!(
            (least..=smallest_n).contains(&min_n),
            "--min-n must be from {least} to the smallest --n, {smallest_n}"
        );
        let hypotheses = self.priors.resolve(&test.data(0.0, smallest_n)?)?;
        let stopping = self.sequential.then_some(Stopping { min_n, batch });
        Ok(Study { hypotheses, bf10, bf01, stopping, replicates, seed })
    }
}

fn sizes(text: &str) -> Result<Sizes> {
    match text.split(':').map(notation::count).collect::<Result<Vec<_>>>()?[..] {
        [n] => Ok(vec![n]),
        [from, to, step] if from <= to && step > 0 => {
            Ok((from..=to).step_by(step as usize).take(MAX_CONDITIONS + 1).collect())
        }
        _ => bail!("a run of sizes is FROM:TO:STEP and rises, as in 20:200:20"),
    }
}
