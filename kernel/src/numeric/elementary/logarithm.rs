//! `ln x`, as a multiple of `ln 2` and a short series.

use core::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::series::{Series, TAYLOR_TERMS};
use super::{LN_2_HIGH, LN_2_LOW, ROUNDER, times_two_to};

#[cfg_attr(feature = "simd", inline(always))]
#[cfg_attr(not(feature = "simd"), inline(never))]
pub(crate) fn ln(x: f64) -> f64 {
    Split::new(x, 0).ln(false)
}

/// `ln(1 + x)`.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_1p(x: f64) -> f64 {
    ln_growth(x, 1.0 + x, 1.0)
}

/// `ln(after / before)`, given also `change = after / before - 1`, which is more precise for
/// a small change. The quotient may be beyond the range of an `f64`.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_growth(change: f64, after: f64, before: f64) -> f64 {
    ln_growth_less_change_if(false, change, after, before)
}

/// The same, or [`ln_1p_minus`] of a change within ±0.29. Vector lanes share one series for both.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_growth_less_change_if(is_less: bool, change: f64, after: f64, before: f64) -> f64 {
    let split =
        if change.abs() < 0.5 { Split::one_plus(change) } else { Split::quotient(after, before) };
    split.ln(is_less)
}

/// `ln(numerator / denominator)`, also where the quotient is beyond the range of an `f64`.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_quotient(numerator: f64, denominator: f64) -> f64 {
    ln_growth(1.0, numerator, denominator)
}

/// `ln(1 + x) - x` for `x` from -0.3 to 0.42, where the subtraction would cancel.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_1p_minus(x: f64) -> f64 {
    // ln(1 + x) = 2 atanh(v) = 2 v + v³ (2/3 + 2/5 v² + 2/7 v⁴ + ...), with v at most 0.3 / 1.7.
    const ATANH: Series<4> = {
        let (mut terms, mut k) = ([0.0; TAYLOR_TERMS], 0);
        while k < TAYLOR_TERMS {
            terms[k] = 2.0 / (2 * k + 3) as f64;
            k += 1;
        }
        Series::economised(terms, 0.09 / 2.89)
    };
    let v = x / (2.0 + x);
    v * (v * v * ATANH.at(v * v) - x)
}

/// The number `2^twos (1 + rest)`, with `1 + rest` between `sqrt(1/2)` and `sqrt(2)`.
struct Split {
    twos: f64,
    rest: f64,
}

impl Split {
    /// `2^extra x`. Unless `x` is positive and finite, `twos` is infinite or NaN, as is the logarithm.
    #[cfg_attr(feature = "simd", inline(always))]
    fn new(x: f64, extra: i64) -> Self {
        // Positive numbers are in the order of their bits, and all others come after them.
        const LEAST_NORMAL: u64 = f64::MIN_POSITIVE.to_bits();
        const INFINITY: u64 = f64::INFINITY.to_bits();
        let (normal, bias) = if (LEAST_NORMAL..INFINITY).contains(&x.to_bits()) {
            (x, ROUNDER)
        } else {
            rarely();
            let bias = match x.to_bits() {
                _ if x == 0.0 => f64::INFINITY,
                ..LEAST_NORMAL => ROUNDER + 54.0,
                INFINITY => f64::NEG_INFINITY,
                _ => f64::NAN,
            };
            (x * times_two_to(54, 1.0), bias)
        };
        let exponent = normal.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> 52;
        let twos = f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(exponent + extra)) - bias;
        Self { twos, rest: times_two_to(-exponent, normal) - 1.0 }
    }

    /// If the quotient could leave the range of an `f64`, the two are first brought closer.
    #[inline(always)]
    fn quotient(mut above: f64, mut below: f64) -> Self {
        let exponent = |x: f64| (x.abs().to_bits() >> 52) as i64;
        let (gap, mut shift) = (exponent(above) - exponent(below), 0);
        if !(-960..=960).contains(&gap) {
            rarely();
            // A quarter of the gap is left.
            shift = (3 * gap) >> 3;
            (above, below) = (above * times_two_to(-shift, 1.0), below * times_two_to(shift, 1.0));
        }
        Self::new(above / below, 2 * shift)
    }

    /// `1 + change` for a change within ±1/2, whose digits that sum would lose.
    #[inline(always)]
    fn one_plus(change: f64) -> Self {
        let (twos, scaled, offset) = if change < FRAC_1_SQRT_2 - 1.0 {
            (-1.0, times_two_to(1, change), 1.0)
        } else if change < SQRT_2 - 1.0 {
            (0.0, change, 0.0)
        } else {
            (1.0, times_two_to(-1, change), -0.5)
        };
        Self { twos, rest: scaled + offset }
    }

    #[cfg_attr(feature = "simd", inline(always))]
    fn ln(self, leaves_out_rest: bool) -> f64 {
        let Self { twos, rest } = self;
        let curve = ln_1p_minus(rest);
        if leaves_out_rest { curve } else { twos * LN_2_HIGH + (rest + (curve + twos * LN_2_LOW)) }
    }
}

/// Keeps a branch a branch. The compiler would work out both sides and then choose, which is right
/// for vector lanes and costly in soft float.
#[inline(always)]
fn rarely() {
    #[cfg(not(feature = "simd"))]
    core::hint::cold_path();
}
