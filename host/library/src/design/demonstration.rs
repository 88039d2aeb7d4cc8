//! Showing that a failure rate is below a limit, as in reliability and bit-error-rate tests.

use anyhow::{Context, Result, ensure};
use deciban::sequential::{Closing, Plan, Schedule};
use deciban::{Binomial, Classical};

use super::acceptance::without_thresholds;
use super::{Looks, MAX_N, Requirement, complement};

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
    pub fn recognise(stated: &Requirement, plan: &Plan) -> Option<Self> {
        let Schedule { min_n, batch, closing, .. } = plan.schedule;
        let Closing::AcceptUpTo(allowed) = closing else { return None };
        let (risks, looks) = ([stated.alpha, stated.beta], Looks { min_n, batch });
        let is_same = plan.bf01.is_infinite()
            && demonstration(stated.rql, risks, allowed, looks).ok()? == (*stated, *plan);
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
) -> Result<(Requirement, Plan)> {
    ensure!(0.0 < limit && limit < 1.0, "the rate to demonstrate must be above 0 and below 100%");
    ensure!(allowed <= MOST_ALLOWED, "`allow` must be at most {MOST_ALLOWED}");
    let required = Requirement { aql: 0.0, rql: limit, alpha, beta };
    required.check()?;
    let fixed = required.shortest_fixed(allowed, looks)?;
    let n = fixed.with_context(|| format!("that takes more than {:e} samples", MAX_N as f64))?.n;
    // The lower end of a Clopper-Pearson interval is the rate whose upper tail is alpha.
    let level = (1.0 - 2.0 * alpha).max(f64::EPSILON);
    let good = Binomial::new(allowed + 1, n)?.confidence_interval(level)?.lower;
    let required = Requirement { aql: round_down(good.min(limit))?, ..required };
    Ok((required, without_thresholds(&required, looks.until(n, Closing::AcceptUpTo(allowed)))))
}

/// To three digits, and strictly below `rate`.
fn round_down(rate: f64) -> Result<f64> {
    let exponent = rate.log10().floor() - 2.0;
    let digits = (rate * (1.0 - 1e-9) / 10f64.powf(exponent)).floor();
    Ok(format!("{digits}e{exponent}").parse()?)
}
