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
    compare(
        likelihood,
        &Marginal::new(likelihood, h0)?,
        &Marginal::new(likelihood, h1)?,
        h0.family == h1.family,
    )
}

/// Kept out of line, so that its locals are not on the stack during the integrals.
#[inline(never)]
fn compare(
    likelihood: &dyn Likelihood,
    m0: &Marginal,
    m1: &Marginal,
    share_a_density: bool,
) -> Result<Evidence, Error> {
    let between = Step::between(m0.after.anchor, m1.after.anchor);
    let fit = if between.offset == 0.0 { 0.0 } else { ln_ratio(likelihood, between) };
    let mut terms = [fit, m1.ln_update(m1.after, m1.before), -m0.ln_update(m0.after, m0.before)];
    if share_a_density && size(terms) > 1.0 {
        // For two parts of one density, BF10 is also the posterior odds over the prior odds.
        // The form with the smaller terms loses fewer digits.
        let odds = [fit, m1.ln_update(m1.after, m0.after), -m1.ln_update(m1.before, m0.before)];
        terms = if size(odds) < size(terms) { odds } else { terms };
    }
    let ln_bf10 = terms[0] + (terms[1] + terms[2]);
    // Only at an end of its range can a likelihood be zero; elsewhere infinity is an overflow.
    let rules_out = |value: f64| {
        let range = likelihood.range();
        (value == range.lower || value == range.upper)
            && likelihood.peak().is_some_and(|peak| {
                ln_ratio(likelihood, Step::between(peak.at, value)) == f64::NEG_INFINITY
            })
    };
    let is_accurate =
        ln_bf10.is_finite() && size(terms) <= MOST_CANCELLATION * ln_bf10.abs().max(1.0);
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

/// The mass outside a gap, where a series gives the whole and the gap holds too little to cancel it.
#[inline(never)]
fn whole_less_gap(
    data: &dyn Likelihood,
    hypothesis: &Hypothesis,
    density: &Density,
) -> Option<Mass> {
    let (Family::Student { location, .. }, Region::Outside(gap)) =
        (hypothesis.family, hypothesis.region)
    else {
        return None;
    };
    // The whole is anchored at the prior's centre, so the data must not be too far from there.
    let ln_bf10 =
        data.shortcut(location, hypothesis.family, Interval::REAL).filter(|ln| *ln < 50.0)?;
    let whole =
        Mass { anchor: location, ln_scale: ln_bf10 + density.mass(Interval::REAL)?.ln_scale };
    let product = Product { likelihood: data, density };
    let inside = product.mass(Support { first: gap, second: None }).ok()?;
    let share = exp(inside.ln_over(whole, |step| product.ln_ratio(step)));
    (share < 0.95).then(|| Mass { ln_scale: whole.ln_scale + ln_1p(-share), ..whole })
}

/// The integrals of a density with the likelihood and without.
struct Marginal {
    density: Density,
    after: Mass,
    before: Mass,
}

impl Marginal {
    fn new(likelihood: &dyn Likelihood, hypothesis: &Hypothesis) -> Result<Self, Error> {
        Ok(match Prior::new(hypothesis, likelihood.range())? {
            Prior::Point(anchor) => {
                let unit = Mass { anchor, ln_scale: 0.0 };
                Self { density: Density::Flat, after: unit, before: unit }
            }
            Prior::Spread(density, support) => {
                let before = Product { likelihood: &Flat, density: &density }.mass(support)?;
                let after = match whole_less_gap(likelihood, hypothesis, &density) {
                    Some(mass) => mass,
                    // Data that say nothing give a Bayes factor of exactly 1.
                    None if likelihood.peak().is_none() => before,
                    None => Product { likelihood, density: &density }.mass(support)?,
                };
                Self { density, after, before }
            }
        })
    }

    /// The logarithm of one mass over another, leaving out the likelihood at their anchors.
    fn ln_update(&self, mass: Mass, other: Mass) -> f64 {
        mass.ln_over(other, |step| self.density.ln_ratio(step))
    }
}
