//! `exp` and `ln`, and the combinations of them that lose their digits when written the obvious way.
//!
//! libm's versions branch too much to run in vector lanes. These are straight-line code, good to
//! two units in the last place, and give the same bits on every processor.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0x1f_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

/// 1.5 * 2^52. Adding it rounds to a whole number, and leaves that number in the lowest bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// Under `simd` the instruction itself, which libm hides from the vectoriser.
#[inline(always)]
pub(crate) fn sqrt(x: f64) -> f64 {
    #[cfg(feature = "simd")]
    return std::primitive::f64::sqrt(x);
    #[cfg(not(feature = "simd"))]
    libm::sqrt(x)
}

/// The greatest whole number that is at most `x`, for `x` within ±2^51.
#[inline(always)]
pub(crate) fn floor(x: f64) -> f64 {
    let nearest = (x + ROUNDER) - ROUNDER;
    if nearest > x { nearest - 1.0 } else { nearest }
}

/// `sqrt(a² + b²)`, also where the squares would leave the range of an `f64`.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn hypot(a: f64, b: f64) -> f64 {
    const HUGE: f64 = f64::from_bits((1023 + 600) << 52);
    let (shrink, restore) = match a.abs() + b.abs() {
        1e140.. => (1.0 / HUGE, HUGE),
        ..1e-140 => (HUGE, 1.0 / HUGE),
        _ => (1.0, 1.0),
    };
    let (a, b) = (a * shrink, b * shrink);
    sqrt(a * a + b * b) * restore
}

/// The polynomial with these coefficients, highest power first, as two interleaved chains.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) const fn polynomial(coefficients: &[[f64; 2]], x: f64) -> f64 {
    let Some((&[mut odd, mut even], mut rest)) = coefficients.split_first() else { return 0.0 };
    let square = x * x;
    while let [pair, later @ ..] = rest {
        (odd, even, rest) = (odd * square + pair[0], even * square + pair[1], later);
    }
    odd * x + even
}

/// `e^x` and `e^x - 1`, each to full relative precision. Results below 1e-307 become zero.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn exp_and_m1(x: f64) -> (f64, f64) {
    /// 1 / k!, from k = 13 down to 2.
    const TAYLOR: [[f64; 2]; 6] = {
        let (mut table, mut term, mut k) = ([[0.0; 2]; 6], 1.0, 2);
        while k <= 13 {
            term /= k as f64;
            table[(13 - k) / 2][(13 - k) % 2] = term;
            k += 1;
        }
        table
    };
    let shifted = x * LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    let rest = (x - twos * LN_2_HIGH) - twos * LN_2_LOW;
    let growth = rest + rest * rest * polynomial(&TAYLOR, rest);
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    let scaled = power * growth;
    match x {
        ..-707.0 => (0.0, -1.0),
        709.4.. => (f64::INFINITY, f64::INFINITY),
        _ => (scaled + power, scaled + (power - 1.0)),
    }
}

#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn exp(x: f64) -> f64 {
    exp_and_m1(x).0
}

/// `ln(x + correction)` for `x >= 0`, where `correction` is what rounding `x` dropped.
#[cfg_attr(feature = "simd", inline(always))]
fn ln_corrected(x: f64, correction: f64) -> f64 {
    const TWO_TO_54: f64 = 18_014_398_509_481_984.0;
    let (normal, boost) = if x < f64::MIN_POSITIVE { (x * TWO_TO_54, 54.0) } else { (x, 0.0) };
    // x = 2^twos (1 + rest), with 1 + rest between sqrt(1/2) and sqrt(2).
    let exponent = normal.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let rest =
        f64::from_bits(normal.to_bits().wrapping_sub(exponent.wrapping_sub(1023) << 52)) - 1.0;
    let twos = f64::from_bits(ROUNDER.to_bits() + exponent) - (ROUNDER + 1023.0 + boost);
    let small_parts = ln_1p_minus(rest) + (twos * LN_2_LOW + correction);
    let result = twos * LN_2_HIGH + (rest + small_parts);
    match x {
        0.0 => f64::NEG_INFINITY,
        f64::INFINITY => x,
        0.0.. => result,
        _ => f64::NAN,
    }
}

#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln(x: f64) -> f64 {
    ln_corrected(x, 0.0)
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
    let (value, correction, shift) = if change.abs() < 0.5 {
        // The correction is divided by 1 + change; at 1e-16 its first order is enough.
        let sum = 1.0 + change;
        (sum, (change - (sum - 1.0)) * (1.0 - change), 0.0)
    } else {
        let quotient = after / before;
        let fits = (f64::MIN_POSITIVE..f64::INFINITY).contains(&quotient);
        if fits { (quotient, 0.0, 0.0) } else { (after, 0.0, ln(before)) }
    };
    ln_corrected(value, correction) - shift
}

/// `ln(numerator / denominator)`, also where the quotient is beyond the range of an `f64`.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_quotient(numerator: f64, denominator: f64) -> f64 {
    ln_growth(1.0, numerator, denominator)
}

/// `ln(1 + x) - x` for `x` from -0.3 to 0.42, where the subtraction would cancel.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn ln_1p_minus(x: f64) -> f64 {
    /// ln(1 + x) = 2 atanh(v). The first term left out is below 1e-17 of the result.
    const ATANH: [[f64; 2]; 5] = [
        [2.0 / 21.0, 2.0 / 19.0],
        [2.0 / 17.0, 2.0 / 15.0],
        [2.0 / 13.0, 2.0 / 11.0],
        [2.0 / 9.0, 2.0 / 7.0],
        [2.0 / 5.0, 2.0 / 3.0],
    ];
    let v = x / (2.0 + x);
    v * (v * v * polynomial(&ATANH, v * v) - x)
}

/// `ln(e^a + e^b)`.
pub(crate) fn ln_add_exp(a: f64, b: f64) -> f64 {
    let (larger, smaller) = if a >= b { (a, b) } else { (b, a) };
    if smaller == f64::NEG_INFINITY { larger } else { larger + ln_1p(exp(smaller - larger)) }
}

/// `ln(1 - e^x)` for `x <= 0`.
pub(crate) fn ln_1m_exp(x: f64) -> f64 {
    let (power, less_one) = exp_and_m1(x);
    ln_growth(-power, -less_one, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(found: f64, expected: f64, x: f64) {
        let is_same = found == expected || found.is_nan() && expected.is_nan();
        assert!(
            is_same || (found / expected - 1.0).abs() <= 2.0 * f64::EPSILON,
            "{x}: {found} is not {expected}"
        );
    }

    #[test]
    fn agree_with_libm() {
        let sweep = (-200_000..200_000).map(|i| f64::from(i) * 3.530_17e-3);
        for x in sweep.flat_map(|x| [x, x / 700.0, libm::exp(x), -libm::exp(-x.abs())]) {
            if x < 709.0 {
                assert_near(exp(x), libm::exp(x), x);
                assert_near(exp_and_m1(x).1, libm::expm1(x), x);
            }
            assert_near(ln(x), libm::log(x), x);
            assert_near(ln_1p(x), libm::log1p(x), x);
        }
        for x in [
            0.0,
            5e-324,
            1e-310,
            1.0,
            -1.0,
            1e3,
            -1e3,
            f64::MAX,
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
        ] {
            assert_near(exp(x), libm::exp(x), x);
            assert_near(ln(x), libm::log(x), x);
        }
    }
}
