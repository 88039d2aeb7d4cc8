//! The plan that measures a fixed number of units, and accepts from a distance k on.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::measurement::{MAX_UNITS, ONE};
use serde::Serialize;

use super::lots::{Lot, tail};
use super::problem::{Problem, in_sds, least_distance};
use crate::design::{Looks, least};

/// Points of the trapezoidal rule in ln s. With one limit its error is below 1e-12, and with
/// two it is about 1e-4, since the integrand has a corner at the largest s that can accept.
const POINTS: u32 = 400;

/// Measure `n` units, and accept if their distance is `k` or more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FixedSample {
    pub n: u64,
    pub k: f64,
    pub alpha: f64,
    pub beta: f64,
}

impl FixedSample {
    /// `k` as an entry of a table.
    pub(super) fn cutoff(&self) -> i32 {
        (self.k * f64::from(ONE)) as i32
    }
}

impl Problem {
    /// The smallest fixed plan that ends at one of the `looks` and holds the risks, as it would
    /// `claim` them.
    pub(super) fn smallest_fixed(
        &self,
        looks: Looks,
        claim: impl Fn([f64; 2]) -> [f64; 2],
    ) -> Result<Option<FixedSample>> {
        let Looks { min_n, batch } = looks;
        let fewest = min_n.max(if self.plan.sigma.is_some() { 1 } else { 2 });
        let suffices = |batches| {
            let plan = self.balanced(batches * batch, &claim)?;
            let [alpha, beta] = claim([plan.alpha, plan.beta]);
            Ok(alpha <= self.stated.alpha && beta <= self.stated.beta)
        };
        let batches = least(fewest.div_ceil(batch)..=MAX_UNITS as u64 / batch, 32, suffices)?;
        batches.map(|batches| self.balanced(batches * batch, &claim)).transpose()
    }

    /// The best cutoff for `n` units, and bounds on its alpha and beta in the monitor. There the
    /// count adds to alpha at most its own chance of rejecting, and can only lower beta.
    pub(super) fn fixed_claims(&self, n: u64) -> Result<(i32, [f64; 2])> {
        let by_count = self.chance_of_veto(n)?;
        let claim = |risks| {
            let [alpha, beta] = self.allowing(risks);
            [alpha + by_count, beta]
        };
        let plan = self.balanced(n, claim)?;
        Ok((plan.cutoff(), claim([plan.alpha, plan.beta])))
    }

    /// The fixed plan of `n` units whose `claim` uses the least share of either risk.
    pub(super) fn balanced(
        &self,
        n: u64,
        claim: impl Fn([f64; 2]) -> [f64; 2],
    ) -> Result<FixedSample> {
        let at = |cutoff| {
            let k = in_sds(cutoff);
            let mut plan = FixedSample { n, k, alpha: 0.0, beta: 0.0 };
            for pair in &self.pairs {
                plan.alpha = plan.alpha.max(self.fixed_chances(n, k, pair.good, pair.limits)[1]);
                plan.beta = plan.beta.max(self.fixed_chances(n, k, pair.bad, pair.limits)[0]);
            }
            plan
        };
        let shares = |plan: FixedSample| {
            let [alpha, beta] = claim([plan.alpha, plan.beta]);
            [alpha / self.stated.alpha, beta / self.stated.beta]
        };
        let middle = (self.plan.good.midpoint(self.plan.bad) * f64::from(ONE)) as i32;
        // Both risks can be too small for a float, and then the middle is as good as any.
        let is_tipped = |cutoff| {
            let [alpha, beta] = shares(at(cutoff));
            Ok(alpha > beta || alpha == beta && cutoff >= middle)
        };
        let tipped = least_distance(self.farthest(), middle, is_tipped)?.unwrap_or(self.farthest());
        let [before, after] = [tipped - 1, tipped].map(at);
        Ok(if shares(before)[1] < shares(after)[0] { before } else { after })
    }

    /// How often a fixed plan accepts `lot`, and how often it rejects it.
    pub(super) fn fixed_chances(&self, n: u64, k: f64, lot: Lot, limits: Interval) -> [f64; 2] {
        let (width, standard_error) = (-limits.lower, lot.sd / (n as f64).sqrt());
        let given_sd = |s: f64| {
            let Some(room) = self.room_needed(k, width / s) else { return [0.0, 1.0] };
            let (near, far) = (-lot.mean - room * s, width + lot.mean - room * s);
            let beyond_far = tail(far / standard_error);
            [tail(-near / standard_error) - beyond_far, tail(near / standard_error) + beyond_far]
        };
        if self.plan.sigma.is_some() {
            return given_sd(1.0);
        }
        let df = (n - 1) as f64;
        let reach = 9.0 / (2.0 * df).sqrt();
        let (lowest, mut sums) = (-reach - 25.0 / df, [0.0; 2]);
        for point in 0..=POINTS {
            let ln_ratio = lowest + (reach - lowest) * f64::from(point) / f64::from(POINTS);
            let ratio = ln_ratio.exp();
            let weight = (df * (ln_ratio + 0.5 - 0.5 * ratio * ratio)).exp();
            let [accepts, rejects] = given_sd(lot.sd * ratio);
            sums = [sums[0] + weight * accepts, sums[1] + weight * rejects];
        }
        sums.map(|sum| sum / (sums[0] + sums[1]))
    }

    /// How far inside the nearer limit a mean has to be for a distance of `k`, if it can be, when
    /// the limits are `width` apart. All are in the sample's standard deviations.
    fn room_needed(&self, k: f64, width: f64) -> Option<f64> {
        let (centring, spare) = (in_sds(self.plan.centring.into()), width / 2.0 - k);
        if spare >= 4.0 * centring {
            return Some(k);
        }
        // With x = 1 - gap / 8c, the distance is k where x⁴ - 4x + 4 = spare / c. Newton's method
        // climbs to that root from 0 without passing it.
        let step = |x: f64, _| {
            x + (x.powi(4) - 4.0 * x + 4.0 - spare / centring) / (4.0 - 4.0 * x.powi(3))
        };
        (spare > centring).then(|| k + centring * (0..10).fold(0.0, step).powi(4))
    }
}
