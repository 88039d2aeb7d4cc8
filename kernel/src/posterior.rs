//! What one hypothesis and the data together say about the parameter.

use core::fmt;

use crate::averaging::{Prior, Product, Support};
use crate::error::{Error, require_finite, require_proper_fraction};
use crate::likelihood::{Flat, Likelihood, Tail};
use crate::numeric::density::Density;
use crate::numeric::elementary::{exp, ln};
use crate::numeric::mass::Mass;
use crate::numeric::root::solve;
use crate::{Hypothesis, Interval};

/// The distribution of the parameter after the data, if a hypothesis is true.
#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    likelihood: &'a dyn Likelihood,
    prior: Prior,
    total: Mass,
}

/// A median and a central interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Summary {
    /// The value with half the probability on either side.
    pub median: f64,
    /// The lower end of the interval.
    pub lower: f64,
    /// The upper end of the interval.
    pub upper: f64,
}

impl<'a> Posterior<'a> {
    /// The prior: `hypothesis` about a parameter that lies in `range`, with no data.
    pub fn before_data(hypothesis: &Hypothesis, range: Interval) -> Result<Self, Error> {
        Self::from_prior(&Flat, Prior::new(hypothesis, range)?)
    }

    /// Updates `hypothesis` with the data.
    pub fn new(likelihood: &'a dyn Likelihood, hypothesis: &Hypothesis) -> Result<Self, Error> {
        Self::from_prior(likelihood, Prior::new(hypothesis, likelihood.range())?)
    }

    /// The likelihood itself as a distribution.
    pub(crate) fn flat(likelihood: &'a dyn Likelihood) -> Result<Self, Error> {
        let everywhere = Support { first: likelihood.range(), second: None };
        Self::from_prior(likelihood, Prior::Spread(Density::Flat, everywhere))
    }

    fn from_prior(likelihood: &'a dyn Likelihood, prior: Prior) -> Result<Self, Error> {
        let total = match &prior {
            Prior::Point(value) => Mass { anchor: *value, ln_scale: 0.0 },
            Prior::Spread(density, support) => Product { likelihood, density }.mass(support)?,
        };
        Ok(Self { likelihood, prior, total })
    }

    /// The logarithm of the probability that the parameter lies in `interval`.
    pub fn ln_probability(&self, interval: Interval) -> Result<f64, Error> {
        let interval = interval.non_empty()?;
        match &self.prior {
            Prior::Point(value) if interval.contains(*value) => Ok(0.0),
            Prior::Point(_) => Ok(f64::NEG_INFINITY),
            Prior::Spread(density, support) => {
                let Some(part) = support.clip(interval) else { return Ok(f64::NEG_INFINITY) };
                let product = Product { likelihood: self.likelihood, density };
                let ln_share =
                    product.mass(&part)?.ln_over(self.total, |step| product.ln_ratio(step));
                Ok(not_nan(ln_share)?.min(0.0))
            }
        }
    }

    /// The logarithm of the density at `value`. It is infinite on a point hypothesis, and taken
    /// just inside the ends of a beta.
    pub fn ln_density(&self, value: f64) -> Result<f64, Error> {
        require_finite(value, "the value")?;
        let (density, support) = match &self.prior {
            Prior::Spread(density, support) => (density, support),
            Prior::Point(point) if *point == value => return Ok(f64::INFINITY),
            Prior::Point(_) => return Ok(f64::NEG_INFINITY),
        };
        if !support.contains(value) {
            return Ok(f64::NEG_INFINITY);
        }
        let product = Product { likelihood: self.likelihood, density };
        let anchor = product.anchors(self.prior.extent()).nearest(value);
        let unit = Mass { anchor, ln_scale: product.ln_stretch(anchor) };
        not_nan(unit.ln_over(self.total, |step| product.ln_ratio(step)))
    }

    /// The value with `probability` below it.
    pub fn quantile(&self, probability: f64) -> Result<f64, Error> {
        require_proper_fraction(probability, "the probability of a quantile")?;
        self.cut(probability.min(1.0 - probability), probability > 0.5)
    }

    /// The median and the central interval that holds `level` of the probability.
    pub fn summary(&self, level: f64) -> Result<Summary, Error> {
        let Interval { lower, upper } = self.central_interval(level)?;
        Ok(Summary { median: self.cut(0.5, false)?, lower, upper })
    }

    pub(crate) fn central_interval(&self, level: f64) -> Result<Interval, Error> {
        require_proper_fraction(level, "the level")?;
        let tail = 0.5 * (1.0 - level);
        Ok(Interval::new(self.cut(tail, false)?, self.cut(tail, true)?))
    }

    /// The p-value, if this is a confidence distribution. Two-sided, it is twice the smaller tail.
    pub(crate) fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        require_finite(null, "the null value")?;
        let below = || self.ln_probability(Interval::up_to(null)).map(exp);
        let above = || self.ln_probability(Interval::starting_at(null)).map(exp);
        match tail {
            Tail::Greater => below(),
            Tail::Less => above(),
            Tail::Both => Ok((2.0 * below()?.min(above()?)).min(1.0)),
        }
    }

    /// The value that cuts off a lower or an upper tail of probability `tail`.
    fn cut(&self, tail: f64, upper: bool) -> Result<f64, Error> {
        let Mass { anchor, ln_scale } = self.total;
        let Prior::Spread(density, _) = &self.prior else { return Ok(anchor) };
        let ln_tail = ln(tail);
        let excess = |value| {
            Ok(if upper {
                ln_tail - self.ln_probability(Interval::starting_at(value))?
            } else {
                self.ln_probability(Interval::up_to(value))? - ln_tail
            })
        };
        // The first step is about one sd: a normal curve of height 1 has an area of 2.5 sd.
        let product = Product { likelihood: self.likelihood, density };
        let stride = product.step(anchor, 0.4 * exp(ln_scale)).offset;
        solve(&excess, self.prior.extent(), anchor, stride)
    }
}

impl fmt::Debug for Posterior<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Posterior").field("prior", &self.prior).finish_non_exhaustive()
    }
}

fn not_nan(value: f64) -> Result<f64, Error> {
    if value.is_nan() { Err(Error::NoConvergence) } else { Ok(value) }
}
