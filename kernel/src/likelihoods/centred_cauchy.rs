//! The Bayes factor of a Cauchy prior centred on the null, for a t or a z statistic.

use core::f64::consts::PI;

use crate::Interval;
use crate::numeric::elementary::{ln, sqrt};
use crate::numeric::special::exponential_integral_series;

/// Which part of a symmetric prior a hypothesis keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    /// The half above the centre (1) or below it (-1).
    Half(f64),
}

/// Below this share of the even part, the difference of the two parts has lost too many digits.
const LEAST_SHARE: f64 = 1.0 / 24.0;

impl Part {
    /// The part that `kept` leaves of a prior over `range`, if it is the whole or a half.
    pub fn of(kept: Interval, centre: f64, range: Interval) -> Option<Self> {
        match (kept.lower <= range.lower, kept.upper >= range.upper) {
            (true, true) => Some(Self::Whole),
            (false, true) if kept.lower == centre => Some(Self::Half(1.0)),
            (true, false) if kept.upper == centre => Some(Self::Half(-1.0)),
            _ => None,
        }
    }

    /// The Bayes factor of this part over that of the whole.
    ///
    /// The whole prior averages only the even powers of the parameter in the likelihood's series.
    /// A half adds or subtracts the odd ones; `odd_share` gives their sum over the even sum.
    pub fn factor(self, odd_share: impl FnOnce() -> Option<f64>) -> Option<f64> {
        let Self::Half(sign) = self else { return Some(1.0) };
        Some(1.0 + sign * odd_share()?).filter(|factor| (LEAST_SHARE..3.0).contains(factor))
    }
}

/// `ln BF10`, where the likelihood ratio is `exp(-μ² / 2)` times a power series in `μ`, and the
/// prior on `μ` has the scale `sqrt(2 x)`.
///
/// A Cauchy is a normal whose precision is chi-squared. Averaging the power `2k` over the normal
/// leaves an exponential integral over the precision. `ratio(k)` leads from the weight of one such
/// integral to the next, and `first_odd` is the weight at `k = 1/2`.
#[inline]
pub(super) fn ln_bf10(
    part: Part,
    x: f64,
    ratio: impl Fn(f64) -> f64,
    first_odd: impl FnOnce() -> f64,
) -> Option<f64> {
    let even = exponential_integral_series(&ratio, 0.0, x)?;
    let odd_share = || Some(first_odd() * exponential_integral_series(&ratio, 0.5, x)? / even);
    Some(ln(even * part.factor(odd_share)? * sqrt(x / PI)))
}
