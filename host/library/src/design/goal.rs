//! A requirement together with the way that units are drawn: from a process, or from one lot.

use anyhow::{Context, Result};
use deciban::sequential::{Counts, FiniteLot, Plan};
use deciban::{Binomial, Hypothesis, bayes_factor};

use super::search::least;
use super::{Boundaries, FixedPlan, Lattice, Looks, LotGoal, MAX_N, Operating, Requirement, Risks};

/// What calibration needs to know of a likelihood, and the fixed-size plans that follow from it.
pub trait Goal: Sync {
    /// The rates and risks that were asked for.
    fn required(&self) -> Requirement;

    /// The lot, if units are drawn from one of known size.
    fn lot(&self) -> Option<FiniteLot>;

    /// No plan may test more units than this.
    fn most_n(&self) -> u64;

    /// The logarithm of the Bayes factor of the RQL against the AQL.
    fn ln_bf10(&self, counts: Counts) -> Result<f64>;

    /// All the decisions of a plan with this likelihood.
    fn boundaries(&self, plan: &Plan) -> Result<Boundaries>;

    /// What a plan does at a failure rate. In a lot, that is rounded to whole defectives.
    fn operating(&self, boundaries: &Boundaries, rate: f64) -> Result<Operating>;

    /// The chances of at most `c` failures in `n` units, and of more.
    fn tails(&self, n: u64, c: u64, rate: f64) -> Result<[f64; 2]>;

    /// The failure rates at which alpha and beta apply.
    fn rates(&self) -> [f64; 2] {
        [self.required().aql, self.required().rql]
    }

    /// Alpha for side 0, and beta for side 1.
    fn risk(&self, boundaries: &Boundaries, side: usize) -> Result<f64> {
        let found = self.operating(boundaries, self.rates()[side])?;
        Ok([found.for_h1, found.for_h0][side])
    }

    /// Both risks and both mean sample sizes.
    fn risks(&self, boundaries: &Boundaries) -> Result<Risks> {
        let [good, bad] = self.rates().map(|rate| self.operating(boundaries, rate));
        let (good, bad) = (good?, bad?);
        Ok(Risks {
            alpha: good.for_h1,
            beta: bad.for_h0,
            asn_aql: good.mean_n,
            asn_rql: bad.mean_n,
        })
    }

    /// The risks of testing `n` units and accepting up to `c` failures.
    fn fixed(&self, n: u64, c: u64) -> Result<FixedPlan> {
        let [aql, rql] = self.rates();
        Ok(FixedPlan { n, c, alpha: self.tails(n, c, aql)?[1], beta: self.tails(n, c, rql)?[0] })
    }

    /// The smallest fixed-size plan that ends at one of the `looks` and holds both risks.
    fn smallest_fixed(&self, looks: Looks) -> Result<FixedPlan> {
        let Requirement { alpha, beta, .. } = self.required();
        // Whether a plan exists comes and goes as n grows, but a test that may toss a coin at
        // exactly c failures only improves. No plan is smaller than the smallest of those.
        let suffices = |n| {
            let plan = self.fixed(n, self.fewest_allowed(n)?)?;
            let likelihood_ratio = self.ln_bf10(Counts { n, failures: plan.c })?.exp();
            Ok(plan.beta - (alpha - plan.alpha) * likelihood_ratio <= beta)
        };
        let floor = least(1..=self.most_n(), 1, suffices)?.with_context(|| self.too_long())?;
        let mut c = self.fewest_allowed(floor)?;
        loop {
            let plan = self.shortest_fixed(c, looks)?.with_context(|| self.too_long())?;
            if plan.alpha <= alpha {
                return Ok(plan);
            }
            c = self.fewest_allowed(plan.n)?;
        }
    }

    /// Why there is no plan within [`most_n`](Self::most_n).
    fn too_long(&self) -> String;

    /// The maximum n of a calibrated plan, unless another is asked for.
    fn usual_max_n(&self, looks: Looks) -> Result<u64> {
        // With a perfect AQL the first failure decides, and no run can outlast the fixed plan.
        self.times_fixed(if self.rates()[0] == 0.0 { 1 } else { 3 }, looks)
    }

    /// A maximum n of `factor` times the size of the smallest fixed plan.
    fn times_fixed(&self, factor: u64, Looks { min_n, batch }: Looks) -> Result<u64> {
        let fixed = self.smallest_fixed(Looks::every(1))?;
        let longest = self.most_n() / batch * batch;
        Ok((factor * fixed.n).next_multiple_of(batch).min(longest).max(min_n).max(batch))
    }

    /// The shortest plan that allows `c` failures and holds beta.
    fn shortest_fixed(&self, c: u64, Looks { min_n, batch }: Looks) -> Result<Option<FixedPlan>> {
        let Requirement { rql, beta, .. } = self.required();
        let holds_beta = |batches| Ok(self.tails(batches * batch, c, self.rates()[1])?[0] <= beta);
        let guess = (c as f64 / rql) as u64 / batch;
        let batches = least((min_n / batch).max(1)..=self.most_n() / batch, guess, holds_beta)?;
        batches.map(|batches| self.fixed(batches * batch, c)).transpose()
    }

    /// The lowest acceptance number that holds alpha at `n`.
    fn fewest_allowed(&self, n: u64) -> Result<u64> {
        let (aql, alpha) = (self.rates()[0], self.required().alpha);
        let holds_alpha = |c| Ok(self.tails(n, c, aql)?[1] <= alpha);
        Ok(least(0..=n, (aql * n as f64) as u64, holds_alpha)?.unwrap_or(n))
    }
}

impl Requirement {
    /// The goal for a lot of this size, or without one for a process.
    pub fn drawn_from(self, lot_size: Option<u64>) -> Result<Box<dyn Goal>> {
        Ok(match lot_size {
            Some(size) => Box::new(LotGoal::new(self, size)?),
            None => Box::new(self),
        })
    }
}

/// Units from a process, each of which fails with the same chance.
impl Goal for Requirement {
    fn required(&self) -> Requirement {
        *self
    }

    fn lot(&self) -> Option<FiniteLot> {
        None
    }

    fn most_n(&self) -> u64 {
        MAX_N
    }

    fn ln_bf10(&self, Counts { n, failures }: Counts) -> Result<f64> {
        let [h0, h1] = self.rates().map(Hypothesis::point);
        Ok(bayes_factor(&Binomial::new(failures, n)?, &h0, &h1)?.ln_bf10())
    }

    fn boundaries(&self, plan: &Plan) -> Result<Boundaries> {
        Boundaries::of(plan)
    }

    fn operating(&self, boundaries: &Boundaries, rate: f64) -> Result<Operating> {
        Lattice::new(boundaries).at(rate)
    }

    fn tails(&self, n: u64, c: u64, rate: f64) -> Result<[f64; 2]> {
        let tails = Binomial::new(c.min(n), n)?.tails(rate)?;
        Ok([tails.ln_lower.exp(), tails.ln_upper.exp()])
    }

    fn too_long(&self) -> String {
        format!(
            "telling these rates apart takes more than {:e} samples; \
             move the AQL and the RQL further apart, or raise them",
            MAX_N as f64
        )
    }
}
