//! `e^x`, as a power of two times a short series.

use core::f64::consts::{LN_2, LOG2_E};

use super::series::{Series, TAYLOR_TERMS};
use super::{LN_2_HIGH, LN_2_LOW, ROUNDER, times_two_to};

/// Results below 1e-307 become zero.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn exp(x: f64) -> f64 {
    let (twos, growth) = split(x);
    within_range(x, times_two_to(twos, 1.0 + growth), 0.0)
}

/// `e^x` and `e^x - 1`, each to full relative precision.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn exp_and_m1(x: f64) -> (f64, f64) {
    let (twos, growth) = split(x);
    let power = times_two_to(twos, 1.0 + growth);
    let less_one = times_two_to(twos, growth + (1.0 - times_two_to(twos.wrapping_neg(), 1.0)));
    (within_range(x, power, 0.0), within_range(x, less_one, -1.0))
}

/// `twos` and `growth` such that `e^x = 2^twos (1 + growth)`.
#[cfg_attr(feature = "simd", inline(always))]
fn split(x: f64) -> (i64, f64) {
    // e^r = 1 + r + r² (even + r odd), each a series in r², for r within ±ln(2) / 2.
    const EVEN: Series<3> = Series::economised(inverse_factorials(2), LN_2 * LN_2 / 4.0);
    const ODD: Series<2> = Series::economised(inverse_factorials(3), LN_2 * LN_2 / 4.0);
    let shifted = x * LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    let rest = (x - twos * LN_2_HIGH) - twos * LN_2_LOW;
    let square = rest * rest;
    (shifted.to_bits() as i64, rest + square * (EVEN.at(square) + rest * ODD.at(square)))
}

/// `value`, or its limit if `e^x` is beyond the range of an `f64`.
#[cfg_attr(feature = "simd", inline(always))]
fn within_range(x: f64, value: f64, lowest: f64) -> f64 {
    match x {
        ..-707.0 => lowest,
        ..709.4 => value,
        // NaN stays NaN.
        _ => x + f64::INFINITY,
    }
}

/// `1 / k!` for every second `k`, starting at `first`.
const fn inverse_factorials(first: usize) -> [f64; TAYLOR_TERMS] {
    let (mut terms, mut factorial, mut k) = ([0.0; TAYLOR_TERMS], 1.0, 1);
    while k < first + 2 * TAYLOR_TERMS {
        factorial *= k as f64;
        if k >= first && (k - first).is_multiple_of(2) {
            terms[(k - first) / 2] = 1.0 / factorial;
        }
        k += 1;
    }
    terms
}
