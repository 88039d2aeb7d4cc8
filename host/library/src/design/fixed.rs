//! What is asked of an acceptance plan, and the fixed-size plan that delivers it.

use anyhow::{Context, Result, ensure};
use deciban::Binomial;
use serde::{Deserialize, Serialize};

use super::search::least;
use super::{Looks, MAX_N};
use crate::format::stated_rate;

/// Below this, the probabilities that the lattice drops could matter.
const SMALLEST_RISK: f64 = 1e-12;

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
        ensure!(
            aql < rql && rql < 1.0,
            "the RQL ({}) must be above the AQL ({}) and below 100%: both are failure rates",
            stated_rate(rql),
            stated_rate(aql)
        );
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

    /// The risks of testing `n` units and accepting up to `c` failures.
    pub fn fixed(&self, n: u64, c: u64) -> Result<FixedPlan> {
        let limit = Binomial::new(c.min(n), n)?;
        let (at_aql, at_rql) = (limit.tails(self.aql)?, limit.tails(self.rql)?);
        Ok(FixedPlan { n, c, alpha: at_aql.ln_upper.exp(), beta: at_rql.ln_lower.exp() })
    }

    /// The smallest fixed-size plan that ends at one of the `looks` and holds both risks.
    pub fn smallest_fixed(&self, looks: Looks) -> Result<FixedPlan> {
        let too_close = || {
            format!(
                "telling these rates apart takes more than {:e} samples; \
                 move the AQL and the RQL further apart, or raise them",
                MAX_N as f64
            )
        };
        // Whether a plan exists comes and goes as n grows, but a test that may toss a coin at
        // exactly c failures only improves. No plan is smaller than the smallest of those.
        let suffices = |n| Ok(self.randomised_beta(n)? <= self.beta);
        let floor = least(1..=MAX_N, 1, suffices)?.with_context(too_close)?;
        let mut c = self.fewest_allowed(floor)?;
        loop {
            let plan = self.shortest_fixed(c, looks)?.with_context(too_close)?;
            if plan.alpha <= self.alpha {
                return Ok(plan);
            }
            c = self.fewest_allowed(plan.n)?;
        }
    }

    /// The maximum n of a calibrated plan, unless another is asked for.
    pub fn usual_max_n(&self, looks: Looks) -> Result<u64> {
        // With a perfect AQL the first failure decides, and no run can outlast the fixed plan.
        self.times_fixed(if self.aql == 0.0 { 1 } else { 3 }, looks)
    }

    /// A maximum n of `factor` times the size of the smallest fixed plan.
    pub(super) fn times_fixed(&self, factor: u64, Looks { min_n, batch }: Looks) -> Result<u64> {
        let fixed = self.smallest_fixed(Looks::every(1))?;
        Ok((factor * fixed.n).next_multiple_of(batch).clamp(min_n, MAX_N / batch * batch))
    }

    /// The shortest plan that allows `c` failures and holds beta.
    pub(super) fn shortest_fixed(&self, c: u64, looks: Looks) -> Result<Option<FixedPlan>> {
        let Looks { min_n, batch } = looks;
        let holds_beta = |batches| Ok(self.fixed(batches * batch, c)?.beta <= self.beta);
        let guess = (c as f64 / self.rql) as u64 / batch;
        let batches = least((min_n / batch).max(1)..=MAX_N / batch, guess, holds_beta)?;
        batches.map(|batches| self.fixed(batches * batch, c)).transpose()
    }

    /// The acceptance number at `n` that uses the smallest share of either risk.
    pub(super) fn most_balanced(&self, n: u64) -> Result<u64> {
        let shares = |c| self.fixed(n, c).map(|plan| self.shares(&plan));
        let tipped = |c| shares(c).map(|[alpha, beta]| alpha <= beta);
        let c = least(0..=n, (self.aql * n as f64) as u64, tipped)?.unwrap_or(n);
        Ok(if c > 0 && shares(c - 1)?[0] < shares(c)?[1] { c - 1 } else { c })
    }

    /// How much of the stated alpha and beta `plan` uses.
    pub(super) fn shares(&self, plan: &FixedPlan) -> [f64; 2] {
        [plan.alpha / self.alpha, plan.beta / self.beta]
    }

    /// The lowest acceptance number that holds alpha at `n`.
    fn fewest_allowed(&self, n: u64) -> Result<u64> {
        let holds_alpha = |c| Ok(self.fixed(n, c)?.alpha <= self.alpha);
        Ok(least(0..=n, (self.aql * n as f64) as u64, holds_alpha)?.unwrap_or(n))
    }

    fn randomised_beta(&self, n: u64) -> Result<f64> {
        let plan = self.fixed(n, self.fewest_allowed(n)?)?;
        let at_limit = |rate| Binomial::new(plan.c, n)?.ln_probability(rate);
        let likelihood_ratio = (at_limit(self.rql)? - at_limit(self.aql)?).exp();
        Ok(plan.beta - (self.alpha - plan.alpha) * likelihood_ratio)
    }
}
