//! `H(ν, x) = ∫ y^ν exp(-(y - x)² / 2) dy` over `y > 0`, the core of the noncentral t density.
//!
//! It is a parabolic cylinder function. High orders use the Liouville-Green expansion, which is
//! uniform in `x`; low orders follow from those by the recurrence `H(ν + 1) = x H(ν) + ν H(ν - 1)`.

use super::normal::HALF_AREA;
use crate::numeric::elementary::{exp, ln, ln_growth, sqrt};
use crate::numeric::lanes::{each, polynomial};
use crate::numeric::step::Steps;

/// The expansion is used from this order on, where `TERMS` of it leave an error below 1e-14.
const HIGH_ORDER: u64 = 20;
const TERMS: usize = 11;

/// Term k of the expansion is an odd or even polynomial of degree 3k without a constant.
const fn length_of(term: usize) -> usize {
    (3 * term).div_ceil(2)
}

/// The polynomials, one after another and highest power first.
///
/// With `D = (1 - p²) d/dp`, the differential equation of `H` makes each the integral from 0 of
/// `-(D - 3p/2)(D - p/2) / 4` applied to the one before.
const EXPANSION: [f64; (3 * TERMS * (TERMS + 1) / 2 + TERMS.div_ceil(2)) / 2] = {
    const SIZE: usize = 3 * TERMS + 2;
    const fn apply(polynomial: [f64; SIZE], shift: f64) -> [f64; SIZE] {
        let (mut result, mut power) = ([0.0; SIZE], 0);
        while power < SIZE - 1 {
            result[power + 1] -= (power as f64 + shift) * polynomial[power];
            result[power] += (power + 1) as f64 * polynomial[power + 1];
            power += 1;
        }
        result
    }
    let (mut table, mut filled) = ([0.0; _], 0);
    let mut polynomial = [0.0; SIZE];
    polynomial[0] = 1.0;
    let mut term = 1;
    while term <= TERMS {
        let slope = apply(apply(polynomial, 0.5), 1.5);
        polynomial = [0.0; SIZE];
        let mut index = 0;
        while index < length_of(term) {
            let power = 3 * term - 2 * index;
            polynomial[power] = -0.25 * slope[power - 1] / power as f64;
            table[filled] = polynomial[power];
            (index, filled) = (index + 1, filled + 1);
        }
        term += 1;
    }
    table
};

/// A term of the expansion is left out, with all after it, once it is below this.
const NEGLIGIBLE: f64 = 2e-15;

/// For each term, the `m` from which it is negligible.
const NEEDED_BELOW: [f64; TERMS] = {
    let (mut limits, mut start, mut term) = ([0.0; _], 0, 1);
    while term <= TERMS {
        let mut p = 1.0;
        while p > 0.0 {
            let (mut value, mut index) = (0.0, start);
            while index < start + length_of(term) {
                (value, index) = (value * p * p + EXPANSION[index], index + 1);
            }
            let size = (value * if term % 2 == 1 { p } else { p * p }).abs();
            // The least `m`, in steps of 5%, at which `size / m^term` is negligible.
            let mut m = if limits[term - 1] > 1.0 { limits[term - 1] } else { 1.0 };
            while size > NEGLIGIBLE * power(m, term as u32) {
                m *= 1.05;
            }
            (limits[term - 1], p) = (m, p - 1.0 / 32.0);
        }
        (start, term) = (start + length_of(term), term + 1);
    }
    limits
};

/// `H(order, x)` as a function of a parameter to which `x` is proportional.
pub(crate) struct Cylinder {
    pub order: u64,
    pub x_per_unit: f64,
}

impl Cylinder {
    /// Adds `ln H` at the end of each step, plus a constant that depends on their start alone.
    #[inline(always)]
    pub fn add_ln_values<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        match self.order {
            ..HIGH_ORDER => self.add_by_recurrence(steps, sums),
            _ => self.add_by_expansion(steps, sums),
        }
    }

    /// With `m = order + 1/2`, `H` is proportional to `y^m exp(-gap² / 2) series / sqrt(radius)`.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn add_by_expansion<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        let m = self.order as f64 + 0.5;
        let x = each!(N, |i| steps.to[i] * self.x_per_unit);
        let radii = each!(N, |i| radius(m, x[i]));
        let ([mut ys, mut growths], x_from) = ([[0.0; N]; 2], steps.from * self.x_per_unit);
        let radius_from = radius(m, x_from);
        let (y_from, gap_from) = saddle(m, x_from, radius_from);
        for i in 0..N {
            let ((y, gap), offset) =
                (saddle(m, x[i], radii[i]), steps.offsets[i] * self.x_per_unit);
            (ys[i], growths[i]) = (y, offset * (y_from + y) / ((radius_from + radii[i]) * y_from));
            sums[i] += 0.5 * growths[i] * gap * (gap_from + gap);
        }
        *sums = each!(N, |i| sums[i] + m * ln_growth(growths[i], ys[i], y_from));
        let per_radius = each!(N, |i| 1.0 / radii[i]);
        let series = series(m, &each!(N, |i| x[i] * per_radius[i]));
        let squares = each!(N, |i| series[i] * series[i] * per_radius[i] * radius_from);
        *sums = each!(N, |i| sums[i] + 0.5 * ln(squares[i]));
    }

    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn add_by_recurrence<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        let order = self.order as u32;
        let x = each!(N, |i| steps.to[i] * self.x_per_unit);
        // Each order is in units of a further factor of `scale`, so that none leaves the range.
        let scale = each!(N, |i| if x[i].abs() > 1.0 { x[i].abs() } else { 1.0 });
        let (mut value, mut above) =
            (LOWEST[0].below_zero(&x, &scale), LOWEST[1].below_zero(&x, &scale));
        let slope = each!(N, |i| if x[i].abs() > 1.0 { 1.0 } else { x[i].abs() });
        let per_square = each!(N, |i| 1.0 / (scale[i] * scale[i]));
        // Below zero the recurrence is stable downwards. Its divisions are left to the end.
        let mut divisor = 1.0;
        for k in (order + 1..HIGH_ORDER as u32 + 1).rev().map(f64::from) {
            let below = each!(N, |i| above[i] * per_square[i] + slope[i] * value[i]);
            (value, above, divisor) = (below, each!(N, |i| k * value[i]), k * divisor);
        }
        // Upwards it gives the moments of a whole normal, which are `H(x) ± H(-x)`.
        let (mut moment, mut below) = ([2.0 * HALF_AREA * divisor; N], [0.0; N]);
        for k in (0..order).map(f64::from) {
            let higher = each!(N, |i| slope[i] * moment[i] + k * per_square[i] * below[i]);
            (moment, below) = (higher, moment);
        }
        let (sign, order) = (if order.is_multiple_of(2) { -1.0 } else { 1.0 }, f64::from(order));
        let ln_scale = each!(N, |i| ln(scale[i]));
        let unit = each!(N, |i| exp(-0.5 * x[i] * x[i] - (2.0 * order + 1.0) * ln_scale[i]));
        let value =
            each!(N, |i| if x[i] < 0.0 { value[i] } else { moment[i] + sign * value[i] * unit[i] });
        *sums = each!(N, |i| sums[i] + ln(value[i] / divisor));

        // Below zero H falls like a bell. That part is formed as a difference, to keep its digits.
        let before = (steps.from * self.x_per_unit).min(0.0);
        for i in 0..N {
            let (after, power) = if x[i] < 0.0 { (x[i], -1.0 - order) } else { (0.0, order) };
            let stays_below = before < 0.0 && after < 0.0;
            let change =
                if stays_below { steps.offsets[i] * self.x_per_unit } else { after - before };
            sums[i] += power * ln_scale[i] - 0.5 * change * (before + after);
        }
    }
}

#[cfg_attr(feature = "simd", inline(always))]
fn radius(m: f64, x: f64) -> f64 {
    sqrt(x * x + 4.0 * m)
}

/// The `y` that solves `y (y - x) = m`, around which the integrand lies, and the gap `y - x`.
#[cfg_attr(feature = "simd", inline(always))]
fn saddle(m: f64, x: f64, radius: f64) -> (f64, f64) {
    let larger = 0.5 * (radius + x.abs());
    let smaller = m / larger;
    if x >= 0.0 { (larger, smaller) } else { (smaller, larger) }
}

/// The expansion's series in `1 / m`, at `p = x / radius`.
#[cfg_attr(feature = "simd", inline(always))]
fn series<const N: usize>(m: f64, p: &[f64; N]) -> [f64; N] {
    let (squares, per_m) = (each!(N, |i| p[i] * p[i]), 1.0 / m);
    let (mut sums, mut weight, mut rest) = ([0.0; N], 1.0, EXPANSION.as_slice());
    for (term, _) in (1..).zip(&NEEDED_BELOW).take_while(|(_, limit)| m < **limit) {
        let Some((coefficients, later)) = rest.split_at_checked(length_of(term)) else { break };
        let (values, lowest_power) =
            (polynomial(coefficients, &squares), if term % 2 == 1 { p } else { &squares });
        (weight, rest) = (weight * per_m, later);
        sums = each!(N, |i| sums[i] + weight * lowest_power[i] * values[i]);
    }
    each!(N, |i| 1.0 + sums[i])
}

/// The expansion at one order, with its terms added up beforehand into one polynomial.
struct FixedOrder {
    order: u32,
    /// `H(order, 0)`.
    at_zero: f64,
    /// Highest power first.
    series: [f64; 3 * TERMS + 1],
}

/// The orders from which the recurrence starts. At zero they are `19!! sqrt(pi / 2)` and `20!!`.
const LOWEST: &[FixedOrder; 2] = &[
    FixedOrder::new(HIGH_ORDER as u32, 654_729_075.0 * HALF_AREA),
    FixedOrder::new(HIGH_ORDER as u32 + 1, 3_715_891_200.0),
];

impl FixedOrder {
    const fn new(order: u32, at_zero: f64) -> Self {
        let (mut series, mut start, mut term) = ([0.0; _], 0, 1);
        series[3 * TERMS] = 1.0;
        while term <= TERMS {
            let (divisor, mut index) = (power(order as f64 + 0.5, term as u32), 0);
            while index < length_of(term) {
                series[3 * (TERMS - term) + 2 * index] += EXPANSION[start + index] / divisor;
                index += 1;
            }
            (start, term) = (start + index, term + 1);
        }
        Self { order, at_zero, series }
    }

    /// `H(order, -|x|) exp(x² / 2) scale^(order + 1)`, which is of modest size if `scale` is `|x|`.
    #[cfg_attr(feature = "simd", inline(always))]
    fn below_zero<const N: usize>(&self, x: &[f64; N], scale: &[f64; N]) -> [f64; N] {
        let m = f64::from(self.order) + 0.5;
        let radii = each!(N, |i| radius(m, x[i]));
        let ys = each!(N, |i| 2.0 * m / (radii[i] + x[i].abs()));
        let mut values = polynomial(&self.series, &each!(N, |i| -x[i].abs() / radii[i]));
        values = each!(N, |i| values[i] * scale[i] * sqrt(2.0 * ys[i] / radii[i]));
        values = each!(N, |i| values[i] * self.at_zero * exp(-0.5 * x[i].abs() * ys[i]));
        let per_root = 1.0 / sqrt(m);
        let bases = each!(N, |i| ys[i] * scale[i] * per_root);
        for _ in 0..self.order {
            values = each!(N, |i| values[i] * bases[i]);
        }
        values
    }
}

const fn power(base: f64, exponent: u32) -> f64 {
    if exponent == 0 { 1.0 } else { base * power(base, exponent - 1) }
}
