//! The hypotheses of a test on measurements, and their Bayes factor.

use super::{LARGEST_VALUE, ONE, Sums};
use crate::error::{Error, require};
use crate::numeric::elementary::{exp, ln, sqrt};
use crate::{Evidence, Interval, Likelihood, Step, TStatistic};

/// Limits, and the distances of a good lot and a bad one from them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MeasurementPlan {
    /// A unit within these, or on one, conforms. One of them may be infinite.
    pub limits: Interval,
    /// The standard deviation, if it is known.
    pub sigma: Option<f64>,
    /// The distance of a lot at the AQL, which is H0.
    pub good: f64,
    /// The distance of a lot at the RQL, which is H1.
    pub bad: f64,
    /// What the second limit takes off the [`distance`](Self::distance) of a centred sample, in
    /// multiples of 1 / [`ONE`]. It is 0 with one limit, or with a known standard deviation.
    pub centring: u16,
}

impl MeasurementPlan {
    /// Refuses a plan that makes no sense.
    pub fn check(&self) -> Result<(), Error> {
        let Interval { lower, upper } = self.limits;
        let has_limit = lower.abs() < LARGEST_VALUE || upper.abs() < LARGEST_VALUE;
        require(lower < upper && has_limit, "the limits", "in order, and one of them below 1e37")?;
        let is_size = |sigma| (1e-30..LARGEST_VALUE).contains(&sigma);
        require(self.sigma.is_none_or(is_size), "sigma", "from 1e-30 to 1e37")?;
        let is_ordered = self.bad < self.good && (self.good - self.bad).is_finite();
        require(is_ordered, "a good lot", "further from the limit than a bad one")?;
        require(i32::from(self.centring) <= ONE, "the centring", "at most 1")
    }

    /// How many standard deviations `mean` lies inside the nearer limit.
    ///
    /// `sd` is the sample's, and gives way to a known one. Units beyond the other limit count
    /// too. So if that is g further away, the distance is less by `c (1 - g / 8c)^4` until this
    /// reaches 0, with c the centring. That is close to the distance from one limit at which a
    /// normal distribution has as many failures as this one has at both.
    pub fn distance(&self, mean: f64, sd: f64) -> f64 {
        let unit = self.sigma.unwrap_or(sd);
        let (lower, upper) = (mean - self.limits.lower, self.limits.upper - mean);
        let centring = f64::from(self.centring) / f64::from(ONE);
        let left = (1.0 - (upper - lower).abs() / (8.0 * centring * unit)).max(0.0);
        lower.min(upper) / unit - centring * (left * left) * (left * left)
    }

    /// The distance of a sample, once it has a finite one.
    pub fn distance_of(&self, sums: &Sums) -> Option<f64> {
        let distance = self.distance(sums.mean()?, self.sigma.or(sums.sd())?);
        distance.is_finite().then_some(distance)
    }

    /// The Bayes factor of a sample, once it has a distance.
    pub fn evidence_of(&self, sums: &Sums) -> Option<Evidence> {
        self.evidence(sums.n.into(), self.distance_of(sums)?).ok()
    }

    /// The Bayes factor of `n` units at this `distance`, for the RQL against the AQL.
    ///
    /// With a known standard deviation it is the ratio of normal likelihoods, each averaged over
    /// both sides of the centre. Otherwise it is that of noncentral t likelihoods (Rushton 1950).
    pub fn evidence(&self, n: u64, distance: f64) -> Result<Evidence, Error> {
        let (Self { good, bad, .. }, size) = (*self, n as f64);
        let Some(sigma) = self.sigma else {
            let data = TStatistic::one_sample(distance * sqrt(size), n)?;
            let from_good = |to| data.ln_at(Step { from: good, to, offset: to - good });
            return Evidence::from_ln_bf10(from_good(bad) - from_good(good));
        };
        let centre = 0.5 * self.limits.length() / sigma;
        let other_side =
            |lot: f64| ln(1.0 + exp(-2.0 * size * (centre - lot) * (centre - distance)));
        let one_side = size * (good - bad) * (good.midpoint(bad) - distance);
        Evidence::from_ln_bf10(one_side + other_side(bad) - other_side(good))
    }
}
