//! Series with positive terms, which replace the integrals of the commonest tests.

use core::f64::consts::{EULER_GAMMA, PI};

use crate::numeric::elementary::{exp, ln, sqrt};

/// A series that needs more terms than this is slower than quadrature.
const MAX_TERMS: u32 = 500;

/// A term this far below the sum ends a series. The rest is at most 15 times as much, or the
/// series would have needed more than `MAX_TERMS` to get there.
const LAST_TERM: f64 = 1e-16;

/// Gauss's `2F1(a, a; c; z)` for `z` in [0, 1); `None` if the series is slow.
pub(crate) fn gauss_series(a: f64, c: f64, z: f64) -> Option<f64> {
    sum_terms(|k| z * (a + k) * (a + k) / ((c + k) * (k + 1.0))).map(|(sum, _)| sum)
}

/// `Σ w(k) e(k + 1/2, x)` over `k = first, first + 1, ...`; `None` if the series is slow.
/// `first` is 0 or 1/2, the first weight is 1, and `ratio(k)` leads from `w(k)` to the next.
///
/// `e(p, x) = ∫ exp(-x u) (1 + u)^-p du` over `u > 0` is the scaled exponential integral. Its
/// recurrence `x e(p) + p e(p + 1) = 1` is stable away from `p = x` in both directions.
pub(crate) fn exponential_integral_series(
    ratio: &impl Fn(f64) -> f64,
    first: f64,
    x: f64,
) -> Option<f64> {
    let (ratio, lowest) = (|k: f64| ratio(first + k), first + 0.5);
    let (_, terms) = sum_terms(ratio)?;
    // Going up from the lowest `p` multiplies rounding errors by at most `e^x`.
    let (pivot, at_pivot) = if x < 2.0 {
        (0, exponential_integral_below_two(lowest, x)?)
    } else {
        let pivot = terms.min(x as u32);
        (pivot, exponential_integral_by_fraction(f64::from(pivot) + lowest, x)?)
    };
    let (mut sum, mut weight, mut e) = (at_pivot, 1.0, at_pivot);
    for k in (pivot..terms).map(f64::from) {
        e = (1.0 - x * e) * (1.0 / (k + lowest));
        weight *= ratio(k);
        sum += weight * e;
    }
    let (mut e, per_x) = (at_pivot, 1.0 / x);
    for k in (0..pivot).rev().map(f64::from) {
        e = per_x - (k + lowest) * per_x * e;
        sum = e + ratio(k) * sum;
    }
    Some(sum)
}

/// The sum of a series that starts at 1, and the index of its last term. `ratio(k)` leads from
/// term `k` to the next.
pub(crate) fn sum_terms(ratio: impl Fn(f64) -> f64) -> Option<(f64, u32)> {
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 0..MAX_TERMS {
        term *= ratio(f64::from(k));
        sum += term;
        if term.abs() < LAST_TERM * sum {
            return sum.is_finite().then_some((sum, k + 1));
        }
    }
    None
}

/// `exp(x) ∫ exp(-x u²) du` over `u` from 0 to 1.
pub(super) fn half_bell_series(x: f64) -> Option<f64> {
    sum_terms(|k| x / (k + 1.5)).map(|(sum, _)| sum)
}

/// `e(p, x)` for `x < 2`, where `p` is 1/2 or 1.
#[inline]
pub(super) fn exponential_integral_below_two(p: f64, x: f64) -> Option<f64> {
    if p < 1.0 {
        return Some(sqrt(PI / x) * exp(x) - 2.0 * half_bell_series(x)?);
    }
    let (series, _) = sum_terms(|k| -x * (k + 1.0) / ((k + 2.0) * (k + 2.0)))?;
    Some(exp(x) * (x * series - EULER_GAMMA - ln(x)))
}

/// `e(p, x)` for `x >= 2` by its continued fraction, in Wallis's form, which needs no division.
pub(super) fn exponential_integral_by_fraction(p: f64, x: f64) -> Option<f64> {
    // In units of `x + p`, numerators and denominators stay within the range of an `f64`.
    let unit = 1.0 / (x + p);
    let (mut top, mut bottom, mut old_top, mut old_bottom, mut gap) = (1.0, 1.0, 0.0, 1.0, 1.0);
    for k in (1..MAX_TERMS).map(f64::from) {
        let (loss, gain) = (k * (p + k - 1.0) * unit * unit, 1.0 + 2.0 * k * unit);
        (top, old_top) = (gain * top - loss * old_top, top);
        (bottom, old_bottom) = (gain * bottom - loss * old_bottom, bottom);
        gap *= loss;
        if gap < LAST_TERM * top * old_bottom {
            return Some(unit * top / bottom);
        }
    }
    None
}
