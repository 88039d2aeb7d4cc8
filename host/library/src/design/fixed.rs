//! What is asked of an acceptance plan, and the fixed-size plan that delivers it.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::format::stated_rate;

/// Below this, the probabilities that the lattice drops could matter.
pub(super) const SMALLEST_RISK: f64 = 1e-12;

/// Reject lots at the AQL with at most `alpha`; accept lots at the RQL with at most `beta`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    pub aql: f64,
    pub rql: f64,
    pub alpha: f64,
    pub beta: f64,
}

/// Test `n` units and accept with up to `c` failures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FixedPlan {
    pub n: u64,
    pub c: u64,
    pub alpha: f64,
    pub beta: f64,
}

impl Requirement {
    /// Refuses rates and risks for which no plan can be designed.
    pub fn check(&self) -> Result<()> {
        let Self { aql, rql, alpha, beta } = *self;
        Self::check_rates(aql, rql)?;
        for (name, risk) in [("alpha", alpha), ("beta", beta)] {
            ensure!(
                (SMALLEST_RISK..=0.5).contains(&risk),
                "{name} is the risk of a wrong verdict, and can be from {SMALLEST_RISK:e} to 50%"
            );
        }
        ensure!(
            alpha + beta < 1.0,
            "alpha and beta of 50% each need no test, since tossing a coin holds them; lower one of them"
        );
        Ok(())
    }

    /// Refuses two failure rates that are out of order.
    pub(super) fn check_rates(aql: f64, rql: f64) -> Result<()> {
        ensure!(
            aql < rql && rql < 1.0,
            "the RQL ({}) must be above the AQL ({}) and below 100%: both are failure rates",
            stated_rate(rql),
            stated_rate(aql)
        );
        Ok(())
    }

    /// How much of the stated alpha and beta `plan` uses.
    pub(super) fn shares(&self, plan: &FixedPlan) -> [f64; 2] {
        [plan.alpha / self.alpha, plan.beta / self.beta]
    }
}
