//! What a plan does on average over the failure rates that a hypothesis allows.

use std::collections::HashMap;

use anyhow::{Context, Result};
use deciban::quadrature::area;
use deciban::{Hypothesis, Interval, Posterior};

use super::{Lattice, Operating};

/// Each evaluation is a pass over the whole lattice, and reports show four digits.
const TOLERANCE: f64 = 1e-5;

/// Added to each integrand, so that a probability of 1e-20 is not chased to seven digits.
const FLOOR: f64 = 1e-6;

impl Lattice {
    /// The average over `hypothesis`. `rival` says near which rate the outcome changes fastest.
    pub fn under(&self, hypothesis: &Hypothesis, rival: &Hypothesis) -> Result<Operating> {
        if let Some(rate) = hypothesis.as_point() {
            return self.at(rate);
        }
        let prior = Posterior::before_data(hypothesis, Interval::UNIT)?;
        let extent = rival.extent(Interval::UNIT)?;
        let below = |rate| anyhow::Ok(prior.ln_probability(Interval::up_to(rate))?.exp());
        let mut landmarks = [0.0, below(extent.lower)?, below(extent.upper)?, 1.0];
        landmarks.sort_by(f64::total_cmp);
        // Over the prior's own probability scale, every prior is uniform. Each stretch between
        // landmarks is opened out in log odds, which resolves a narrow feature at either end.
        let mut known: HashMap<u64, Operating> = HashMap::new();
        let mut at_share = |share: f64| -> Result<Operating> {
            let share = share.clamp(f64::MIN_POSITIVE, 1f64.next_down());
            if let Some(found) = known.get(&share.to_bits()) {
                return Ok(*found);
            }
            let found = self.at(prior.quantile(share)?)?;
            known.insert(share.to_bits(), found);
            Ok(found)
        };
        let mut average = |field: fn(Operating) -> f64| -> Result<f64> {
            let mut sum = 0.0;
            for ends in landmarks.windows(2).filter(|ends| ends[0] < ends[1]) {
                let length = ends[1] - ends[0];
                let integrand = |log_odds: f64| {
                    let place = 1.0 / (1.0 + (-log_odds).exp());
                    let value = at_share(ends[0] + length * place).map_or(f64::NAN, field);
                    (value + FLOOR) / (2.0 + 2.0 * log_odds.cosh())
                };
                // `integrate` would centre each figure's nodes on its own peak, and share none.
                let integral = area(integrand, Interval::REAL, TOLERANCE)
                    .context("cannot average the plan's error rates over its hypothesis")?;
                sum += length * integral.value;
            }
            // Nine decimals are more than the integral is good for, and hide the floor's rounding.
            Ok(((sum - FLOOR).max(0.0) * 1e9).round() / 1e9)
        };
        Ok(Operating {
            for_h0: average(|found| found.for_h0)?,
            for_h1: average(|found| found.for_h1)?,
            undecided: average(|found| found.undecided)?,
            mean_n: average(|found| found.mean_n)?,
        })
    }
}
