//! Integrals stated relative to their integrand.

use crate::Step;
use crate::numeric::elementary::ln_add_exp;

/// The integral of some function `g`, as `g(anchor) * exp(ln_scale)`.
///
/// `ln g` may be -10^12 where a Bayes factor is near 1. With the anchor at the bulk of the
/// integral, `ln_scale` stays small, and the large parts appear only in ratios of `g`, which
/// each likelihood and density computes without cancellation.
#[derive(Clone, Copy, Debug)]
pub struct Mass {
    pub(crate) anchor: f64,
    pub(crate) ln_scale: f64,
}

impl Mass {
    /// The integral over nothing.
    pub(crate) const ZERO: Self = Self { anchor: 0.0, ln_scale: f64::NEG_INFINITY };

    pub(crate) fn is_zero(&self) -> bool {
        self.ln_scale == f64::NEG_INFINITY
    }

    /// `ln(self / other)`, where `ln_ratio` gives `ln(g(to) / g(from))`.
    pub(crate) fn ln_over(self, other: Self, ln_ratio: impl Fn(Step) -> f64) -> f64 {
        let shift = if self.anchor == other.anchor {
            0.0
        } else {
            ln_ratio(Step::between(other.anchor, self.anchor))
        };
        shift + (self.ln_scale - other.ln_scale)
    }

    /// The sum of two integrals of one function, at the anchor of the larger.
    pub(crate) fn plus(self, other: Self, ln_ratio: impl Fn(Step) -> f64) -> Self {
        if self.is_zero() {
            return other;
        }
        let excess = self.ln_over(other, ln_ratio);
        let larger = if excess >= 0.0 { self } else { other };
        Self { ln_scale: larger.ln_scale + ln_add_exp(0.0, -excess.abs()), ..larger }
    }
}
