//! The logarithms of the gamma and beta functions.

use libm::lgamma;

use crate::error::{Error, require_positive};
use crate::numeric::elementary::{ln, ln_1p, ln_growth, ln_quotient, polynomial};

/// ln(2 pi) / 2.
pub(crate) const LN_SQRT_TAU: f64 = 0.918_938_533_204_672_8;

/// From here on, eight terms of Stirling's series leave an error below 2e-18.
const STIRLING_FROM: f64 = 10.0;

/// `ln Γ(x)`, for `x > 0`.
///
/// This is libm's `lgamma` behind a domain check. It is exactly 0 at 1 and 2, and infinite
/// above 2.5e305.
pub fn ln_gamma(x: f64) -> Result<f64, Error> {
    require_positive(x, "the argument of the gamma function")?;
    Ok(lgamma(x))
}

/// `ln B(a, b) = ln Γ(a) + ln Γ(b) - ln Γ(a + b)`, for `a, b > 0`.
///
/// The three log-gammas cancel when an argument is large, so their leading terms are combined
/// first and only Stirling's remainders are added (Loader 2000). Near the curve `B(a, b) = 1`
/// the error is absolute, not relative.
pub fn ln_beta(a: f64, b: f64) -> Result<f64, Error> {
    require_positive(a + b, "the sum of the beta function's arguments")?;
    require_positive(a.min(b), "each argument of the beta function")?;
    let is_small = a.max(b) < STIRLING_FROM;
    Ok(if is_small { lgamma(a) + lgamma(b) - lgamma(a + b) } else { ln_beta_by_stirling(a, b) })
}

/// `ln B(a, b)` without `lgamma`, which takes 4 KiB of flash. Small arguments lose half a bit.
pub(crate) fn ln_beta_by_stirling(a: f64, b: f64) -> f64 {
    let (small, large, sum) = (a.min(b), a.max(b), a + b);
    let leading = (small - 0.5) * ln_quotient(small, sum) - large * ln_1p(small / large);
    leading + LN_SQRT_TAU - 0.5 * ln(large) + beta_remainder(a, b)
}

/// What Stirling's formula leaves out of `ln B(a, b)`.
#[inline]
pub(super) fn beta_remainder(a: f64, b: f64) -> f64 {
    stirling_remainder(a) + stirling_remainder(b) - stirling_remainder(a + b)
}

/// `ln Γ(x) - ((x - 1/2) ln x - x + ln(2 pi) / 2)`.
#[inline]
fn stirling_remainder(x: f64) -> f64 {
    if x >= STIRLING_FROM {
        return stirling_series(x);
    }
    let halves = (2.0 * x) as u8;
    match AT_HALVES.get(usize::from(halves).wrapping_sub(1)) {
        Some(&known) if f64::from(halves) == 2.0 * x => known,
        _ => shifted_remainder(x),
    }
}

/// The same for 1, 2, 3 and so on, or any number from 10 on.
/// It has no branch, so it runs in vector lanes.
#[cfg_attr(feature = "simd", inline(always))]
pub(super) fn remainder_of_count(count: f64) -> f64 {
    let mut remainder = stirling_series(count);
    for small in 1..STIRLING_FROM as usize {
        remainder = if count == small as f64 { AT_HALVES[2 * small - 1] } else { remainder };
    }
    remainder
}

/// By `Γ(x + 10) = x (x + 1) ... (x + 9) Γ(x)`.
fn shifted_remainder(x: f64) -> f64 {
    let shifted = x + STIRLING_FROM;
    let shortfall: f64 = (1..10).map(|k| (x + f64::from(k)) / shifted).product();
    stirling_series(shifted) + (x + 0.5) * ln_growth(STIRLING_FROM / x, shifted, x)
        - (STIRLING_FROM + ln(shortfall))
}

#[cfg_attr(feature = "simd", inline(always))]
const fn stirling_series(x: f64) -> f64 {
    /// B(2k) / (2k (2k - 1)) for the Bernoulli numbers B, from k = 8 down to 1.
    const SERIES: [[f64; 2]; 4] = [
        [-3617.0 / 122_400.0, 1.0 / 156.0],
        [-691.0 / 360_360.0, 1.0 / 1188.0],
        [-1.0 / 1680.0, 1.0 / 1260.0],
        [-1.0 / 360.0, 1.0 / 12.0],
    ];
    let inverse = 1.0 / x;
    inverse * polynomial(&SERIES, inverse * inverse)
}

/// The remainders at 1/2, 1, 3/2 and so on, which counts and the usual priors meet.
///
/// Each exceeds the one a unit higher by `Σ w^k / (2k + 1)`, with `w = 1 / (2x + 1)²`.
const AT_HALVES: [f64; 21] = {
    let mut table = [0.0; 21];
    (table[19], table[20]) = (stirling_series(10.0), stirling_series(10.5));
    let mut index = 19;
    while index > 0 {
        index -= 1;
        let (w, mut sum, mut k) = (1.0 / ((index + 2) * (index + 2)) as f64, 0.0, 30.0);
        while k > 0.0 {
            (sum, k) = (w * (sum + 1.0 / (2.0 * k + 1.0)), k - 1.0);
        }
        table[index] = table[index + 2] + sum;
    }
    table
};
