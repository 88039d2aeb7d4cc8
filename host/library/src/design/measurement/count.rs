//! Where the counted failures favour the RQL, which sets how long a plan has to be able to run.

use anyhow::Result;
use deciban::sequential::measurement::MAX_UNITS;

use super::problem::Problem;
use crate::design::Goal;

/// The monitor rounds the count's log Bayes factor against the lot, by less than this.
const ROUNDING: f64 = 1e-4;

impl Problem {
    /// The share of failures that favours neither rate.
    pub(super) fn break_even(&self) -> f64 {
        let [failure, pass] = weights(self.stated.aql, self.stated.rql);
        pass / (failure + pass)
    }

    /// The chance that the failures in `n` units of a lot at the AQL favour the RQL.
    pub(super) fn chance_of_veto(&self, n: u64) -> Result<f64> {
        Ok(self.stated.tails(n, self.most_failures(n), self.stated.aql)?[1])
    }

    /// The next maximum n worth trying after `n`, which is up to half as long again if it can be.
    ///
    /// Only an n that allows one more failure gives a run that is held back another chance.
    pub(super) fn longer(&self, n: u64, batch: u64) -> Option<u64> {
        let longest = MAX_UNITS as u64 / batch * batch;
        let wanted = self.most_failures(longest.min(n + n / 2)).max(self.most_failures(n) + 1);
        (n..=longest).step_by(batch as usize).find(|&n| self.most_failures(n) >= wanted)
    }

    /// The most failures in `n` units that do not favour the RQL.
    fn most_failures(&self, n: u64) -> u64 {
        let [failure, pass] = weights(self.stated.aql, self.stated.rql);
        ((n as f64 * pass - ROUNDING) / (failure + pass)) as u64
    }
}

/// The Bayes factor from which the count rejects, if the monitor's own 100 could exceed `alpha`.
pub fn raised_count_threshold(alpha: f64) -> Option<f64> {
    (alpha < 0.01).then(|| 1.0 / alpha)
}

/// What a failure adds to the log likelihood of `rate` against `base`, and what a pass takes off.
pub fn weights(base: f64, rate: f64) -> [f64; 2] {
    [(rate / base).ln(), (-base).ln_1p() - (-rate).ln_1p()]
}
