//! Areas under a normal curve, alone and times a Cauchy density.

use core::f64::consts::PI;

use super::hypergeometric::half_bell_series;
use super::hypergeometric::{exponential_integral_below_two, exponential_integral_by_fraction};
use crate::numeric::elementary::{exp, ln, sqrt};

/// `sqrt(pi / 2)`, the area under half of `exp(-z² / 2)`.
pub(super) const HALF_AREA: f64 = 1.253_314_137_315_500_3;

/// From this `|z|²` on, the asymptotic series of Faddeeva's function reaches full precision.
const FAR: f64 = 45.0;

/// `ln ∫ exp(-z² / 2) dz` from `lower` to `upper`, relative to the integrand's highest value there.
///
/// `length` is `upper - lower` before rounding. `None` if the area is a difference that cancels.
pub(crate) fn ln_normal_area(lower: f64, upper: f64, length: f64) -> Option<f64> {
    let area = if lower <= 0.0 && upper >= 0.0 {
        area_from_centre(-lower)? + area_from_centre(upper)?
    } else {
        let (near, far) = if lower > 0.0 { (lower, upper) } else { (-upper, -lower) };
        let (whole, fall) = (mills_ratio(near)?, exp(-0.5 * length * (near + far)));
        let beyond = if fall > 1e-20 { fall * mills_ratio(far)? } else { 0.0 };
        (beyond < 0.8 * whole).then_some(whole - beyond)?
    };
    area.is_normal().then(|| ln(area))
}

fn area_from_centre(z: f64) -> Option<f64> {
    let x = 0.5 * z * z;
    Some(match z {
        ..2.0 => z * exp(-x) * half_bell_series(x)?,
        ..9.0 => HALF_AREA - exp(-x) * mills_ratio(z)?,
        9.0.. => HALF_AREA,
        _ => return None,
    })
}

/// The area beyond `z > 0` over the height at `z`.
fn mills_ratio(z: f64) -> Option<f64> {
    let x = 0.5 * z * z;
    let scaled = match z {
        ..2.0 => exponential_integral_below_two(0.5, x),
        _ => exponential_integral_by_fraction(0.5, x),
    };
    Some(0.5 * z * scaled?)
}

/// The real part of Faddeeva's `w(x + iy)`, which is the mean of `exp(-(t - x)²)` over a Cauchy
/// density of scale `y`. `None` near the origin and the real axis, where this series fails.
pub(crate) fn far_voigt(x: f64, y: f64) -> Option<f64> {
    let norm = x * x + y * y;
    if !(y > 1e-3 && (FAR..1e100).contains(&norm)) {
        return None;
    }
    // w = i / (z sqrt(pi)) times the sum of (2k - 1)!! / (2 z²)^k.
    let per_norm = 1.0 / norm;
    let (mut real, mut imaginary) = (y * per_norm, x * per_norm);
    let step = (0.5 * (imaginary - real) * (imaginary + real), -real * imaginary);
    let (mut sum, mut bound, mut odd) = (real, 1.0, 1.0);
    while bound * odd > 1e-16 && odd < 2.0 * FAR {
        (real, imaginary) = (
            odd * (real * step.0 - imaginary * step.1),
            odd * (real * step.1 + imaginary * step.0),
        );
        (sum, bound, odd) = (sum + real, bound * odd * 0.5 * per_norm, odd + 2.0);
    }
    Some(sum / sqrt(PI))
}
