//! `exp` and `ln`, and the combinations of them that lose their digits when written the obvious way.
//!
//! libm's versions branch too much to run in vector lanes. These are straight-line code, good to
//! two units in the last place, and give the same bits on every processor.
//!
//! In soft float a Cortex-M0 takes 50 instructions to compare, 200 to add and 320 to multiply. So
//! integers do whatever they can do at no cost to the vector code.

mod exponential;
mod logarithm;
mod series;

use core::f64::consts::LN_2;

pub(crate) use exponential::{exp, exp_and_m1};
pub(crate) use logarithm::{
    ln, ln_1p, ln_1p_minus, ln_growth, ln_growth_less_change_if, ln_quotient,
};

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

/// `2^twos x`, if both that and `x` are normal numbers. Only the lowest 12 bits of `twos` count.
#[inline(always)]
fn times_two_to(twos: i64, x: f64) -> f64 {
    f64::from_bits(x.to_bits().wrapping_add((twos as u64) << 52))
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

    #[test]
    fn a_quotient_may_leave_the_range() {
        let ends = [0.0, 5e-324, 3e-310, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN];
        let values = || (-307..=308).map(|power| 1.7 * libm::exp10(power.into())).chain(ends);
        for (above, below) in values().flat_map(|a| values().map(move |b| (a, b))) {
            let expected = if (above / below).is_normal() {
                libm::log(above / below)
            } else {
                libm::log(above) - libm::log(below)
            };
            assert_near(ln_quotient(above, below), expected, above / below);
        }
        assert!(values().skip(1).all(|below| ln_quotient(-1e-300, below.min(1e300)).is_nan()));
    }

    #[test]
    fn ln_1p_minus_keeps_its_digits() {
        for x in (-30_000..=42_000).map(|i| f64::from(i) * 1e-5).flat_map(|x| [x, x * 1e-9]) {
            // Mercator's series, from its smallest term up.
            let sum = (2..60).rev().fold(0.0, |sum, k| 1.0 / f64::from(k) - x * sum);
            let (found, expected) = (ln_1p_minus(x), -x * x * sum);
            assert!((found - expected).abs() <= 4.0 * f64::EPSILON * -expected, "{x}: {found}");
        }
    }
}
