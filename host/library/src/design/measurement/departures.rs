//! How often a plan accepts a lot at the RQL that is not what the plan takes it for.

use std::f64::consts::FRAC_PI_2;

use anyhow::Result;
use deciban::sequential::measurement::Cutoffs;
use deciban::special::ln_incomplete_beta;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Bernoulli, Distribution, StudentT};
use serde::{Deserialize, Serialize};

use super::lots::{Lot, tail};
use super::problem::Problem;
use super::simulation::{Trial, uniform};

/// The standard error of each figure is then at most half a percentage point.
const RUNS: u32 = 10_000;

const DEGREES_OF_FREEDOM: f64 = 5.0;

/// The true standard deviation over the stated one, in [`Departures::wider`].
pub const WIDENING: f64 = 1.5;

/// The share of lots at the RQL that is accepted, by simulation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Departures {
    /// Good units lie twice as far inside the limit as at the AQL, or are centred, and the defects
    /// lie as far outside.
    pub outliers: f64,
    /// The values follow Student's t with 5 degrees of freedom.
    pub t5: f64,
    /// The standard deviation is 1.5 times the known one, if there is one.
    pub wider: Option<f64>,
    /// The values follow a Rayleigh distribution, whose long tail is at the nearer limit. Plan files
    /// of format 3 have no such figure, and leave it out of their checksum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skewed: Option<f64>,
}

impl Problem {
    pub(super) fn departures(&self, table: &[Cutoffs]) -> Result<Departures> {
        let (trial, rql) = (Trial { plan: self.plan, table, runs: RUNS }, self.stated.rql);
        let limits = self.pairs[0].limits;
        let accepts = |draw: &(dyn Fn(&mut ChaCha8Rng) -> f64 + Sync)| {
            trial.behaviour(limits, draw).map(|found| found.accepts)
        };

        let inside = (2.0 * self.plan.good).min(-limits.lower / 2.0);
        let [sound, gross] = [-inside, inside].map(|mean| Lot { mean, sd: 1.0 });
        let strays = tail(inside) + tail(-limits.lower - inside);
        let is_gross = Bernoulli::new((rql - strays) / (tail(-inside) - strays))?;
        let outliers =
            accepts(&|random| if is_gross.sample(random) { gross } else { sound }.draw(random))?;

        let (student, df) = (StudentT::new(DEGREES_OF_FREEDOM)?, DEGREES_OF_FREEDOM);
        let (heavy, scale) =
            (Lot::with_tails(rql, 1.0, limits, [student_tail; 2]), (1.0 - 2.0 / df).sqrt());
        let t5 = accepts(&|random| heavy.mean + scale * student.sample(random))?;

        let wide = self.plan.sigma.map(|_| Lot::at(rql, WIDENING, limits));
        let wider = wide.map(|lot| accepts(&|random| lot.draw(random))).transpose()?;

        let tails: [fn(f64) -> f64; 2] = [rayleigh_tail, |distance| 1.0 - rayleigh_tail(-distance)];
        let (lopsided, [mean, sd]) = (Lot::with_tails(rql, 1.0, limits, tails), rayleigh_moments());
        let skewed =
            accepts(&|random| lopsided.mean + ((-2.0 * uniform(random).ln()).sqrt() - mean) / sd)?;
        Ok(Departures { outliers, t5, wider, skewed: Some(skewed) })
    }
}

/// The mean and standard deviation of the Rayleigh distribution with a scale of 1.
fn rayleigh_moments() -> [f64; 2] {
    [FRAC_PI_2, 2.0 - FRAC_PI_2].map(f64::sqrt)
}

/// Its share more than `distance` standard deviations above its mean.
fn rayleigh_tail(distance: f64) -> f64 {
    let [mean, sd] = rayleigh_moments();
    (-0.5 * (mean + sd * distance).max(0.0).powi(2)).exp()
}

/// The share of Student's t that lies more than `distance` standard deviations above its mean.
fn student_tail(distance: f64) -> f64 {
    let (df, squared) = (DEGREES_OF_FREEDOM, distance * distance);
    let both = ln_incomplete_beta(df / 2.0, 0.5, (df - 2.0) / (df - 2.0 + squared));
    let beyond = both.map_or(f64::NAN, |tails| tails.ln_lower.exp() / 2.0);
    if distance < 0.0 { 1.0 - beyond } else { beyond }
}
