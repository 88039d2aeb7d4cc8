//! Showing that a failure rate is below a limit, as in reliability and bit-error-rate tests.

use anyhow::{Context, Result, ensure};
use deciban::sequential::{Closing, Plan, Schedule};
use deciban::{Binomial, Classical};

use super::acceptance::without_thresholds;
use super::search::least;
use super::{Goal, Looks, LotGoal, MAX_N, Requirement, complement};

/// The exact figures take half a second here, and time grows faster than the count.
const MOST_ALLOWED: u64 = 5000;

/// What passing a demonstration shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Demonstration {
    /// The failure rate is below this.
    pub limit: f64,
    /// A product at the limit fails the test at least this often.
    pub confidence: f64,
}

impl Demonstration {
    /// What `plan` demonstrates, if it is exactly the demonstration for its RQL and risks.
    pub fn recognise(stated: &Requirement, plan: &Plan, lot_size: Option<u64>) -> Option<Self> {
        let Schedule { min_n, batch, closing, .. } = plan.schedule;
        let Closing::AcceptUpTo(allowed) = closing else { return None };
        let (risks, looks) = ([stated.alpha, stated.beta], Looks { min_n, batch });
        let is_same = plan.bf01.is_infinite()
            && demonstration(stated.rql, risks, allowed, looks, lot_size).ok()? == (*stated, *plan);
        is_same.then(|| Self { limit: stated.rql, confidence: complement(stated.beta) })
    }

    /// The same limit as the share of units that pass.
    pub fn reliability(&self) -> f64 {
        complement(self.limit)
    }
}

/// The shortest test with `allowed` failures that passes a product at `limit` with at most `beta`.
///
/// No good rate is given, so the AQL is the rate that fails the test with `alpha`.
pub fn demonstration(
    limit: f64,
    [alpha, beta]: [f64; 2],
    allowed: u64,
    looks: Looks,
    lot_size: Option<u64>,
) -> Result<(Requirement, Plan)> {
    ensure!(0.0 < limit && limit < 1.0, "the rate to demonstrate must be above 0 and below 100%");
    ensure!(allowed <= MOST_ALLOWED, "`allow` must be at most {MOST_ALLOWED}");
    let required = Requirement { aql: 0.0, rql: limit, alpha, beta };
    required.check()?;
    let (n, aql) = match lot_size {
        Some(size) => in_lot(&LotGoal::new(required, size)?, size, allowed, looks)?,
        None => in_process(&required, allowed, looks)?,
    };
    let required = Requirement { aql, ..required };
    Ok((required, without_thresholds(&required, looks.until(n, Closing::AcceptUpTo(allowed)))))
}

/// The test's length and its AQL.
fn in_process(required: &Requirement, allowed: u64, looks: Looks) -> Result<(u64, f64)> {
    let fixed = required.shortest_fixed(allowed, looks)?;
    let n = fixed.with_context(|| format!("that takes more than {:e} samples", MAX_N as f64))?.n;
    // The lower end of a Clopper-Pearson interval is the rate whose upper tail is alpha.
    let level = (1.0 - 2.0 * required.alpha).max(f64::EPSILON);
    let good = Binomial::new(allowed + 1, n)?.confidence_interval(level)?.lower;
    Ok((n, round_down(good.min(required.rql))?))
}

/// The same in a lot, whose AQL is a whole number of defectives.
fn in_lot(goal: &LotGoal, size: u64, allowed: u64, looks: Looks) -> Result<(u64, f64)> {
    let n = goal.shortest_fixed(allowed, looks)?.with_context(|| goal.too_long())?.n;
    let (rate, bad) = (|count: u64| count as f64 / size as f64, goal.defectives(goal.rates()[1]));
    let fails_too_often =
        |count| Ok(goal.tails(n, allowed, rate(count))?[1] > goal.required().alpha);
    Ok((n, rate(least(1..=bad, allowed, fails_too_often)?.unwrap_or(bad) - 1)))
}

/// To three digits, and strictly below `rate`.
fn round_down(rate: f64) -> Result<f64> {
    let exponent = rate.log10().floor() - 2.0;
    let digits = (rate * (1.0 - 1e-9) / 10f64.powf(exponent)).floor();
    Ok(format!("{digits}e{exponent}").parse()?)
}
