//! The ratio of two marginal likelihoods.

use crate::averaging::{Prior, Product, Support};
use crate::likelihood::{Flat, Likelihood, ln_ratio};
use crate::numeric::density::Density;
use crate::numeric::elementary::{exp, ln_1p};
use crate::numeric::mass::Mass;
use crate::{Error, Evidence, Family, Hypothesis, Interval, Region, Step};

/// If terms this many times as large cancel to give the result, under ten digits are right.
const MOST_CANCELLATION: f64 = 2e6;

/// How much better `h1` predicted the data than `h0` did.
///
/// The error in `ln BF10` is below 1e-10, relative where that exceeds 1. The result is infinite
/// only if one hypothesis makes the data impossible.
#[inline]
pub fn bayes_factor(
    likelihood: &dyn Likelihood,
    h0: &Hypothesis,
    h1: &Hypothesis,
) -> Result<Evidence, Error> {
    if let (Some(null), Region::Within(Interval::REAL), Region::Within(kept)) =
        (h0.as_point(), h0.region, h1.region)
        && let Some(ln_bf10) = likelihood.shortcut(null, h1.family, kept)
    {
        return Evidence::from_ln_bf10(ln_bf10);
    }
    by_marginals(likelihood, h0, h1)
}

#[inline(never)]
fn by_marginals(
    likelihood: &dyn Likelihood,
    h0: &Hypothesis,
    h1: &Hypothesis,
) -> Result<Evidence, Error> {
    let mut marginals = [Marginal::EMPTY; 2];
    let [m0, m1] = &mut marginals;
    m0.fill(likelihood, h0, None)?;
    m1.fill(likelihood, h1, fills_gap(h0, h1).then_some(&m0.after))?;
    compare(likelihood, [h0, h1], &marginals)
}

/// An interval null is usually the very gap that the alternative leaves.
#[inline(never)]
fn fills_gap(h0: &Hypothesis, h1: &Hypothesis) -> bool {
    matches!(h1.region, Region::Outside(gap) if *h0 == h1.within(gap.lower, gap.upper))
}

/// Kept out of line, so that its locals are not on the stack during the integrals.
#[inline(never)]
fn compare(
    likelihood: &dyn Likelihood,
    [h0, h1]: [&Hypothesis; 2],
    [m0, m1]: &[Marginal; 2],
) -> Result<Evidence, Error> {
    let range = likelihood.range();
    let (d0, d1) = (Prior::new(h0, range)?.density(), Prior::new(h1, range)?.density());
    // The logarithm of one mass over another, leaving out the likelihood at their anchors.
    let ln_over =
        |density: &Density, mass: Mass, other| mass.ln_over(other, |step| density.ln_ratio(step));
    let between = Step::between(m0.after.anchor, m1.after.anchor);
    let fit = if between.offset == 0.0 { 0.0 } else { ln_ratio(likelihood, between) };
    let mut terms = [fit, ln_over(&d1, m1.after, m1.before), -ln_over(&d0, m0.after, m0.before)];
    if h0.family == h1.family && size(terms) > 1.0 {
        // For two parts of one density, BF10 is also the posterior odds over the prior odds.
        // The form with the smaller terms loses fewer digits.
        let odds = [fit, ln_over(&d1, m1.after, m0.after), -ln_over(&d1, m1.before, m0.before)];
        terms = if size(odds) < size(terms) { odds } else { terms };
    }
    let ln_bf10 = terms[0] + (terms[1] + terms[2]);
    // Only at an end of its range can a likelihood be zero; elsewhere infinity is an overflow.
    let rules_out = |value: f64| {
        (value == range.lower || value == range.upper)
            && likelihood.peak().is_some_and(|peak| {
                ln_ratio(likelihood, Step::between(peak.at, value)) == f64::NEG_INFINITY
            })
    };
    // A peak that is narrower than the gap between floats can leave an anchor far below its mass.
    let largest = size(terms).max(size([m0.after.ln_scale, m1.after.ln_scale, 0.0]));
    let is_accurate = ln_bf10.is_finite() && largest <= MOST_CANCELLATION * ln_bf10.abs().max(1.0);
    match (rules_out(between.from), rules_out(between.to)) {
        (true, true) => Err(Error::ImpossibleData),
        (true, false) => Evidence::from_ln_bf10(f64::INFINITY),
        (false, true) => Evidence::from_ln_bf10(f64::NEG_INFINITY),
        (false, false) if is_accurate => Evidence::from_ln_bf10(ln_bf10),
        (false, false) => Err(Error::NoConvergence),
    }
}

fn size(terms: [f64; 3]) -> f64 {
    terms[0].abs().max(terms[1].abs()).max(terms[2].abs())
}

/// The integrals of a prior's density with the likelihood and without.
#[derive(Clone, Copy)]
struct Marginal {
    after: Mass,
    before: Mass,
}

impl Marginal {
    const EMPTY: Self = Self { after: Mass::ZERO, before: Mass::ZERO };

    /// Works in place, to spare the stack. `in_gap` is the integral with the likelihood over a gap
    /// in the prior, if that is known.
    #[inline(never)]
    fn fill(
        &mut self,
        likelihood: &dyn Likelihood,
        hypothesis: &Hypothesis,
        in_gap: Option<&Mass>,
    ) -> Result<(), Error> {
        match &Prior::new(hypothesis, likelihood.range()) {
            Ok(Prior::Spread(density, support)) => self
                .integrate(&Product { likelihood, density }, support, hypothesis, in_gap)
                .ok_or(Error::NoConvergence),
            &Ok(Prior::Point(anchor)) => {
                self.before = Mass { anchor, ln_scale: 0.0 };
                self.after = self.before;
                Ok(())
            }
            Err(error) => Err(*error),
        }
    }

    #[inline(always)]
    fn integrate(
        &mut self,
        product: &Product<'_>,
        support: &Support,
        hypothesis: &Hypothesis,
        in_gap: Option<&Mass>,
    ) -> Option<()> {
        Product { likelihood: &Flat, ..*product }.add_mass(support, &mut self.before)?;
        // Data that say nothing give a Bayes factor of exactly 1.
        if product.likelihood.peak().is_none() {
            self.after = self.before;
            return Some(());
        }
        if let Region::Outside(gap) = &hypothesis.region
            && let Some(whole) = &whole_by_series(product, &hypothesis.family)
        {
            match in_gap {
                Some(mass) => self.after = *mass,
                None => product.add_piece(gap, &mut self.after)?,
            }
            self.after = whole_less_gap(product, whole, &self.after);
        }
        if self.after.is_zero() { product.add_mass(support, &mut self.after) } else { Some(()) }
    }
}

/// The mass over the whole line, where a series gives it.
#[inline(never)]
fn whole_by_series(product: &Product<'_>, &family: &Family) -> Option<Mass> {
    let Family::Student { location, .. } = family else { return None };
    // It is anchored at the prior's centre, so the data must not be too far from there.
    let ln_bf10 =
        product.likelihood.shortcut(location, family, Interval::REAL).filter(|ln| *ln < 50.0)?;
    let ln_scale = ln_bf10 + product.density.mass(Interval::REAL)?.ln_scale;
    Some(Mass { anchor: location, ln_scale })
}

/// The mass outside a gap; zero if the gap holds so much that the difference would cancel.
#[inline(never)]
fn whole_less_gap(product: &Product<'_>, &whole: &Mass, in_gap: &Mass) -> Mass {
    let share = exp(in_gap.ln_over(whole, |step| product.ln_ratio(step)));
    if share < 0.95 {
        Mass { ln_scale: whole.ln_scale + ln_1p(-share), ..whole }
    } else {
        Mass::ZERO
    }
}
