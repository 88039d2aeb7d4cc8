//! The Bayes factor after each observation.

use anyhow::{Context, Result, ensure};
use deciban::Error;
use serde::Serialize;

use super::{Hypotheses, Likelihoods, Priors, key_of};
use crate::arguments::request;

/// The table is held in memory until it is printed.
const MAX_STEPS: usize = 10_000_000;

request! {
    /// Whether to follow the Bayes factor row by row.
    pub struct HistoryOptions {
        /// Add the Bayes factor after each row, and where it first reaches a threshold
        sequential: bool = flag(),
        thresholds: Thresholds = part().needs("sequential"),
    }
}

request! {
    /// From which Bayes factors on the evidence counts.
    pub struct Thresholds {
        /// The threshold for H1; inf is never reached [default: 10]
        bf10: Option<f64> = factor(),
        /// The threshold for H0, as a factor in its favour [default: 10]
        bf01: Option<f64> = factor(),
    }
}

impl Thresholds {
    /// Those for H1 and for H0.
    pub fn get(&self) -> Result<[f64; 2]> {
        let both = [self.bf10, self.bf01].map(|given| given.unwrap_or(10.0));
        ensure!(both.iter().all(|&factor| factor > 1.0), "`bf10` and `bf01` must be above 1");
        Ok(both)
    }
}

#[derive(Serialize)]
pub struct History {
    #[serde(skip)]
    priors: Priors,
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

impl HistoryOptions {
    /// An empty history, if one is wanted.
    pub fn start(&self, priors: &Priors) -> Result<Option<History>> {
        let [bf10_threshold, bf01_threshold] = self.thresholds.get()?;
        Ok(self.sequential.then(|| History {
            priors: *priors,
            hypotheses: None,
            bf10_threshold,
            bf01_threshold,
            first_crossing: None,
            steps: Vec::new(),
        }))
    }
}

impl History {
    pub fn clear(&mut self) {
        (self.steps, self.first_crossing) = (Vec::new(), None);
    }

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
