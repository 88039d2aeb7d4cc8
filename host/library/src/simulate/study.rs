//! How a study is run and judged, and the totals over its outcomes.

use std::ops::Range;

use anyhow::Result;
use deciban::{Error, Evidence, Favoured};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rayon::prelude::*;
use serde::Serialize;

use super::replicate::Replicator;
use super::totals::Totals;
use super::{Scenario, Test};
use crate::analysis::{Hypotheses, Likelihoods};
use crate::design::Distribution;

/// Each block of this many replicates has a random stream of its own, whichever thread takes it.
const BLOCK: u64 = 64;

/// Each replicate starts at its own fixed position in that stream. So it draws the same values at
/// every n, and a higher maximum n can only add to the chance of stopping.
const WORDS_PER_STUDY: u128 = 1 << 48;

/// The blocks held in memory at a time. The first round also sets the grid for quantiles.
const ROUND: u64 = 2048;

/// Drawing about this many observations takes as long as one Bayes factor.
const OBSERVATIONS_PER_STEP: f64 = 16.0;

/// The Bayes factor of two proportions takes as long as about this many of the others.
const STEPS_PER_TABLE: f64 = 50.0;

pub struct Study {
    pub hypotheses: Hypotheses,
    pub bf10: f64,
    pub bf01: f64,
    /// `None` for a fixed n.
    pub stopping: Option<Stopping>,
    pub replicates: u64,
    pub seed: u64,
}

/// A sequential study looks at `min_n`, after each further batch, and at its maximum n.
#[derive(Clone, Copy, Serialize)]
pub struct Stopping {
    pub min_n: u64,
    pub batch: u64,
}

impl Study {
    pub fn weigh(&self, likelihoods: &Likelihoods) -> Result<Evidence, Error> {
        Ok(likelihoods.weigh(&self.hypotheses)?.1)
    }

    pub fn verdict(&self, evidence: Evidence) -> Option<Favoured> {
        evidence.beyond(self.bf10, self.bf01)
    }

    /// The n of the look that follows the one at `n`.
    pub fn next_look(&self, n: u64, max_n: u64) -> u64 {
        let next = |Stopping { min_n, batch }| if n == 0 { min_n } else { n + batch };
        self.stopping.map_or(max_n, next).min(max_n)
    }

    /// Roughly the most that [`Self::totals`] can cost, in Bayes factors.
    pub fn steps(&self, scenario: Scenario, n: u64) -> Result<f64> {
        let looks = self.stopping.map_or(1, |rule| n.saturating_sub(rule.min_n) / rule.batch + 1);
        let (looks, size) = (looks as f64, n as f64);
        let observations = match scenario.test {
            // The counts within 12 sd of the mean are summed, and a batch is convolved with them.
            Test::Binomial { .. } => {
                let counts = |n: f64| n.min(12.0 * n.sqrt()) + 1.0;
                let batch = self.stopping.map_or(0.0, |_| counts(size / looks));
                return Ok(looks * counts(size) * (1.0 + batch / 1000.0));
            }
            Test::Proportions { .. } => {
                return Ok(self.replicates as f64 * looks * STEPS_PER_TABLE);
            }
            _ if !Replicator::new(self, scenario, n)?.draws_observations() => 0.0,
            // Each look finds both medians anew.
            Test::TwoVariances { .. } => size * (looks + 2.0),
            Test::TwoMeans { n2: Some(n2), .. } => size + n2 as f64,
            _ => size,
        };
        Ok(self.replicates as f64 * (looks + observations / OBSERVATIONS_PER_STEP))
    }

    /// Tells `advance` of [`Self::steps`] in all.
    pub fn totals(
        &self,
        scenario: Scenario,
        n: u64,
        advance: super::OnProgress<'_>,
    ) -> Result<Totals> {
        let steps = self.steps(scenario, n)?;
        let advance = |share: f64| advance(share * steps);
        match scenario.test {
            Test::Binomial { rate } => self.sum(rate, n, advance),
            _ => self.sample(&Replicator::new(self, scenario, n)?, advance),
        }
    }

    fn sample(
        &self,
        replicator: &Replicator<'_>,
        advance: impl Fn(f64) -> Result<()> + Sync,
    ) -> Result<Totals> {
        let block = |index: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(index);
            let size = BLOCK.min(self.replicates - index * BLOCK);
            let draw = |replicate: u64| {
                if replicator.draws_observations() {
                    random.set_word_pos(u128::from(replicate) * WORDS_PER_STUDY);
                }
                replicator.draw(&mut random)
            };
            let outcomes: Result<Vec<_>, _> = (0..size).map(draw).collect();
            advance(size as f64 / self.replicates as f64)?;
            anyhow::Ok(outcomes?)
        };
        let (mut totals, blocks) = (Totals::default(), self.replicates.div_ceil(BLOCK));
        for first in (0..blocks).step_by(ROUND as usize) {
            let indices = first..blocks.min(first + ROUND);
            let round: Vec<_> = indices.into_par_iter().map(block).collect::<Result<_, _>>()?;
            for &(evidence, n) in round.iter().flatten() {
                totals.count(self.verdict(evidence), n, 1.0);
            }
            totals.rank(round.iter().flatten().map(|&(evidence, _)| (evidence, 1.0)));
        }
        Ok(totals)
    }

    /// Follows the probability of each count of successes from look to look.
    fn sum(&self, rate: f64, max_n: u64, advance: impl Fn(f64) -> Result<()>) -> Result<Totals> {
        let (mut totals, mut ends) = (Totals::default(), Vec::new());
        let (mut going_on, mut n) = (Distribution::no_failures(), 0);
        while n < max_n && !going_on.range().is_empty() {
            let trials = self.next_look(n, max_n) - n;
            let batch = Distribution::binomial(trials, rate, usize::MAX)?;
            n += trials;
            let weigh = |count| {
                anyhow::Ok(self.weigh(&Test::Binomial { rate }.data(count as f64, n)?.into())?)
            };
            let ends_study = |&evidence: &Evidence| n == max_n || self.verdict(evidence).is_some();
            let stops = |counts: Range<usize>| {
                let weighed = counts.map(|count| (count..count + 1, weigh(count)));
                weighed.filter(|(_, evidence)| evidence.as_ref().map_or(true, ends_study))
            };
            let mut stopped = Vec::new();
            going_on = going_on.next_look(&batch, stops, |end, share| stopped.push((end, share)));
            for (evidence, probability) in stopped {
                let evidence = evidence?;
                if probability > 0.0 {
                    totals.count(self.verdict(evidence), n, probability);
                    ends.push((evidence, probability));
                }
            }
            advance(trials as f64 / max_n as f64)?;
        }
        totals.rank(ends.into_iter());
        Ok(totals)
    }
}
