//! The Bayes factor after each observation.

use anyhow::{Context, Result, ensure};
use deciban::Error;
use serde::Serialize;

use super::{Hypotheses, Likelihoods, PriorArgs, key_of};
use crate::notation;

/// The table is held in memory until it is printed.
const MAX_STEPS: usize = 10_000_000;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Sequential analysis of a file")]
pub struct HistoryArgs {
    /// Add the Bayes factor after each row, and where it first reaches a threshold
    #[arg(long, requires = "file")]
    pub sequential: bool,
    /// The threshold for H1
    #[arg(long, value_name = "FACTOR", default_value = "10", value_parser = notation::extended, requires = "sequential")]
    bf10: f64,
    /// The threshold for H0, as a factor in its favour
    #[arg(long, value_name = "FACTOR", default_value = "10", value_parser = notation::extended, requires = "sequential")]
    bf01: f64,
}

#[derive(Serialize)]
pub struct History {
    #[serde(skip)]
    priors: PriorArgs,
    #[serde(skip)]
    hypotheses: Option<Hypotheses>,
    pub bf10_threshold: f64,
    pub bf01_threshold: f64,
    pub first_crossing: Option<Crossing>,
    pub steps: Vec<Point>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Point {
    pub n: u64,
    pub ln_bf10: f64,
    pub bf10: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct Crossing {
    #[serde(flatten)]
    pub step: Point,
    pub favours: &'static str,
}

impl HistoryArgs {
    /// An empty history, if one is wanted.
    pub fn start(&self, priors: &PriorArgs) -> Result<Option<History>> {
        ensure!(self.bf10 > 1.0 && self.bf01 > 1.0, "--bf10 and --bf01 must be above 1");
        Ok(self.sequential.then(|| History {
            priors: *priors,
            hypotheses: None,
            bf10_threshold: self.bf10,
            bf01_threshold: self.bf01,
            first_crossing: None,
            steps: Vec::new(),
        }))
    }
}

impl History {
    /// Adds the first `n` observations, unless they are too few or too alike for a test.
    pub fn record(&mut self, n: u64, data: Result<impl Into<Likelihoods>, Error>) -> Result<()> {
        let Ok(likelihoods) = data.map(Into::into) else { return Ok(()) };
        ensure!(self.steps.len() < MAX_STEPS, "`sequential` takes at most {MAX_STEPS} rows");
        let hypotheses = match self.hypotheses {
            Some(known) => known,
            None => *self.hypotheses.insert(self.priors.resolve(likelihoods.classic())?),
        };
        let (_, evidence) =
            likelihoods.weigh(&hypotheses).with_context(|| format!("after {n} observations"))?;
        let step = Point { n, ln_bf10: evidence.ln_bf10(), bf10: evidence.bf10() };
        let crossing = evidence
            .beyond(self.bf10_threshold, self.bf01_threshold)
            .map(|side| Crossing { step, favours: key_of(side) });
        self.first_crossing = self.first_crossing.or(crossing);
        self.steps.push(step);
        Ok(())
    }
}
