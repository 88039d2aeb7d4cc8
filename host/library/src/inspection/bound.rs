//! A bound on the failure rate that holds wherever the test stops.

use anyhow::Result;
use deciban::sequential::Counts;
use deciban::{Binomial, Hypothesis, bayes_factor};

use crate::design::least;

/// The confidence of the bound.
pub const LEVEL: f64 = 0.95;

/// Rates from 1e-20 to 1 are searched, in relative steps of 1e-6.
const STEP: f64 = 1e-6;
const STEPS: u64 = 46_000_000;

/// The lowest rate `p` against which uniform(0, p) has a Bayes factor of `1 / (1 - LEVEL)`.
///
/// That factor rises with `p`, and at the true rate it is a martingale of mean 1. By Ville's
/// inequality it ever gets that high with probability at most `1 - LEVEL`, so the bound holds at
/// every n at once. The price is a bound wider than that of a sample of fixed size.
pub fn upper_bound(counts: Counts) -> Result<f64> {
    let data = Binomial::new(counts.failures, counts.n)?;
    let is_too_high = |step| is_ruled_out(&data, rate(step), Hypothesis::uniform(0.0, rate(step)));
    Ok(least(0..=STEPS - 1, guess(counts), is_too_high)?.map_or(1.0, rate))
}

/// The same from below: the highest rate `p` against which uniform(p, 1) has that Bayes factor.
pub fn lower_bound(counts: Counts) -> Result<f64> {
    let data = Binomial::new(counts.failures, counts.n)?;
    let is_possible =
        |step| Ok(!is_ruled_out(&data, rate(step), Hypothesis::uniform(rate(step), 1.0))?);
    let lowest_possible = least(0..=STEPS - 1, guess(counts), is_possible)?.unwrap_or(STEPS);
    Ok(lowest_possible.checked_sub(1).map_or(0.0, rate))
}

fn rate(step: u64) -> f64 {
    (-STEP * (STEPS - step) as f64).exp()
}

/// The step of the estimated rate.
fn guess(counts: Counts) -> u64 {
    let estimate = (counts.failures as f64 + 1.0) / (counts.n as f64 + 1.0);
    STEPS.saturating_sub((-estimate.ln() / STEP) as u64)
}

fn is_ruled_out(data: &Binomial, rate: f64, others: Hypothesis) -> Result<bool> {
    Ok(bayes_factor(data, &Hypothesis::point(rate), &others)?.ln_bf10() >= -(1.0 - LEVEL).ln())
}
