//! Choosing a plan's maximum n, and between a sequential table and a fixed size.

use std::iter::successors;

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::measurement::MAX_UNITS;

use super::calibration::Candidate;
use super::problem::{FEWEST_TO_ACCEPT, Frame, Problem};
use super::request::SMALLEST_RISK;
use super::too_long;
use crate::design::Looks;
use crate::design::acceptance::offer;

/// The share of alpha that may come at a maximum n which was not asked for.
const CLOSING_SHARE: f64 = 0.25;

/// A problem with its looks.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    problem: &'a Problem,
    looks: Looks,
    /// The first look that can accept.
    first: u64,
    /// The first at which a fixed plan would hold the risks, if only the distance decided.
    fewest: u64,
}

impl<'a> Choice<'a> {
    pub fn new(problem: &'a Problem, looks: Looks) -> Result<Self> {
        let first = looks.min_n.max(FEWEST_TO_ACCEPT).next_multiple_of(looks.batch);
        let fixed = problem
            .smallest_fixed(Looks { min_n: first, ..looks }, |risks| problem.allowing(risks))?;
        Ok(Self { problem, looks, first, fewest: fixed.with_context(too_long)?.n })
    }

    /// The best plan within `max_n`, or else within a maximum that suits a `textbook_n`.
    pub fn best(&self, max_n: Option<u64>, textbook_n: u64) -> Result<Candidate> {
        const BY_CHANCE: &str = "failures count against a lot, and those that a lot at the AQL \
            has by chance use up `alpha`; raise it, move the AQL and the RQL further apart, or use \
            a pass/fail plan";
        let Self { problem, looks: Looks { batch, .. }, first, fewest } = *self;
        let Some(max_n) = max_n else {
            let usual = (3 * textbook_n).next_multiple_of(batch).max(fewest + batch);
            return self
                .within(usual.min(MAX_UNITS as u64 / batch * batch), true)?
                .context(BY_CHANCE);
        };
        ensure!(max_n >= first, "a plan on measurements needs a `max_n` of {first} or more");
        if let Some(found) = self.within(max_n, false)? {
            return Ok(found);
        }
        let mut maxima = successors(Some(max_n.max(fewest)), |&n| problem.longer(n, batch))
            .filter(|&n| n > max_n);
        let serves = |n| self.within(n, false).map(|found| found.and(Some(n))).transpose();
        let enough = maxima.find_map(serves).context(BY_CHANCE)??;
        bail!(
            "no plan holds these risks within {max_n} samples. They can be held with `max_n` {enough}{}",
            offer(max_n, problem.fixed_claims(max_n)?.1, SMALLEST_RISK)
        )
    }

    /// The calibrated table, unless a fixed plan with the same looks is as short.
    fn within(&self, max_n: u64, may_grow: bool) -> Result<Option<Candidate>> {
        if max_n < self.fewest {
            return Ok(None);
        }
        if let Some(fixed) = self.fixed(self.first)? {
            return Ok(Some(fixed));
        }
        let frame = self.frame(max_n, may_grow)?;
        let found = self.problem.calibrate(&frame, self.fewest)?;
        let mean_n = |found: &Candidate| found.risks.asn_aql.max(found.risks.asn_rql) as u64;
        Ok(self.fixed(found.as_ref().map_or(frame.blank.len() as u64, mean_n))?.or(found))
    }

    /// The smallest fixed plan of up to `longest` units that holds both risks.
    fn fixed(&self, longest: u64) -> Result<Option<Candidate>> {
        let Self { problem, looks, fewest, .. } = *self;
        for n in (fewest..=longest).step_by(looks.batch as usize) {
            if problem.chance_of_veto(n)? < problem.stated.alpha {
                let (cutoff, claims @ [alpha, beta]) = problem.fixed_claims(n)?;
                if alpha <= problem.stated.alpha && beta <= problem.stated.beta {
                    return problem.of_fixed_size(n, cutoff, claims).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// No threshold saves a good lot that the count still holds back at the maximum n. So that n
    /// grows until there are few of them.
    fn frame(&self, mut max_n: u64, may_grow: bool) -> Result<Frame> {
        let Self { problem, looks, fewest, .. } = *self;
        loop {
            let closing = problem.balanced(max_n, |risks| problem.allowing(risks))?.cutoff();
            let frame = problem.frame(looks, max_n, closing)?;
            match problem.longer(max_n, looks.batch).filter(|_| may_grow) {
                Some(longer)
                    if problem.closing_alpha(&frame, fewest)?
                        > CLOSING_SHARE * problem.stated.alpha =>
                {
                    max_n = longer
                }
                _ => return Ok(frame),
            }
        }
    }
}
