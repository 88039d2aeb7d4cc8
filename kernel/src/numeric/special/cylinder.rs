//! `H(ν, x) = ∫ y^ν exp(-(y - x)² / 2) dy` over `y > 0`, the core of the noncentral t density.
//!
//! It is a parabolic cylinder function. High orders use the Liouville-Green expansion, which is
//! uniform in `x`; low orders follow from those by the recurrence `H(ν + 1) = x H(ν) + ν H(ν - 1)`.

use super::LN_SQRT_TAU;
use crate::Step;
use crate::numeric::elementary::{exp, ln, ln_growth, polynomial, sqrt};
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

/// `H(order, x)` as a function of a parameter to which `x` is proportional.
pub(crate) struct Cylinder {
    pub order: u64,
    pub x_per_unit: f64,
}

impl Cylinder {
    /// Adds `ln H` at the end of each step, plus a constant that depends on their start alone.
    pub fn add_ln_values(&self, steps: Steps<'_>, sums: &mut [f64]) {
        let Self { order, x_per_unit } = *self;
        let in_x = |Step { from, to, offset }| Step {
            from: from * x_per_unit,
            to: to * x_per_unit,
            offset: offset * x_per_unit,
        };
        if order < HIGH_ORDER {
            return steps.add_to(
                sums,
                #[inline(always)]
                |step| ln_low_order(order, in_x(step)),
            );
        }
        let expansion = Expansion::new(order as f64 + 0.5);
        let from = expansion.saddle(steps.from * x_per_unit);
        steps.add_to(
            sums,
            #[inline(always)]
            |step| expansion.ln_relative(&from, in_x(step)),
        );
    }
}

/// The expansion for the order `m - 1/2`, with its terms added up into one polynomial.
struct Expansion {
    m: f64,
    coefficients: [[f64; 2]; (3 * TERMS).div_ceil(2)],
}

/// The point `y` that solves `y (y - x) = m`, around which the integrand lies.
struct Saddle {
    y: f64,
    /// `m / y`, which is `y - x`.
    gap: f64,
    /// `sqrt(x² + 4m)`.
    radius: f64,
}

impl Expansion {
    const fn new(m: f64) -> Self {
        let mut expansion = Self { m, coefficients: [[0.0; 2]; _] };
        let coefficients = &mut expansion.coefficients;
        let per_m = 1.0 / m;
        let (mut weight, mut term, mut rest) = (per_m, 1, EXPANSION.as_slice());
        // No polynomial exceeds 4 in size, and the early ones are far smaller.
        while weight > 3e-15
            && let Some((mut factors, later)) = rest.split_at_checked(length_of(term))
        {
            // Power k goes to place k - 1 from the end, since there is no constant.
            let mut place = 2 * coefficients.len() - 3 * term;
            while let [factor, others @ ..] = factors
                && place / 2 < coefficients.len()
            {
                coefficients[place / 2][place % 2] += weight * *factor;
                (factors, place) = (others, place + 2);
            }
            (weight, term, rest) = (weight * per_m, term + 1, later);
        }
        expansion
    }

    #[cfg_attr(feature = "simd", inline(always))]
    fn saddle(&self, x: f64) -> Saddle {
        let radius = sqrt(x * x + 4.0 * self.m);
        let larger = 0.5 * (radius + x.abs());
        let (y, gap) = if x >= 0.0 { (larger, self.m / larger) } else { (self.m / larger, larger) };
        Saddle { y, gap, radius }
    }

    /// The logarithm of what multiplies `y^m exp(-gap² / 2)`. It is 0 at `x = 0`.
    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_amplitude(&self, x: f64, radius: f64) -> f64 {
        let per_radius = 1.0 / radius;
        let series = 1.0 + x * per_radius * polynomial(&self.coefficients, x * per_radius);
        0.5 * ln(series * series * per_radius * (2.0 * sqrt(self.m)))
    }

    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_relative(&self, from: &Saddle, step: Step) -> f64 {
        let to = self.saddle(step.to);
        let growth = step.offset * (from.y + to.y) / ((from.radius + to.radius) * from.y);
        let exponent =
            self.m * ln_growth(growth, to.y, from.y) + 0.5 * growth * to.gap * (from.gap + to.gap);
        exponent + self.ln_amplitude(step.to, to.radius)
    }

    /// `ln(H(x) / H(0)) + x² / 2`.
    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_without_bell(&self, x: f64) -> f64 {
        let Saddle { y, radius, .. } = self.saddle(x);
        self.m * ln(y / sqrt(self.m)) + 0.5 * x * y + self.ln_amplitude(x, radius)
    }
}

#[cfg_attr(feature = "simd", inline(always))]
fn ln_low_order(order: u64, step: Step) -> f64 {
    let distance = step.to.abs();
    // Each order is divided by a further factor of `scale`, so that none overflows.
    let scale = if distance > 1.0 { distance } else { 1.0 };
    let (slope, per_square, ln_scale) = (distance / scale, 1.0 / (scale * scale), ln(scale));

    // Below zero the recurrence is stable downwards, from the two lowest orders of the expansion.
    let ln_start = LOWEST[0].ln_without_bell(-distance) + LN_AT_ZERO[0];
    let ln_above = LOWEST[1].ln_without_bell(-distance) + LN_AT_ZERO[1];
    let (mut value, mut above) = (1.0, exp(ln_above - ln_start) * scale);
    // Both loops have a fixed length, so that they unroll.
    for (done, reciprocal) in RECIPROCALS.iter().enumerate() {
        let below = (above * per_square + slope * value) * reciprocal;
        (value, above) =
            if done as u64 + order < HIGH_ORDER { (below, value) } else { (value, above) };
    }
    // Upwards it gives the moments of a whole normal, which are `H(x) ± H(-x)`.
    let (mut moment, mut next) = (1.0, slope);
    for k in 1..HIGH_ORDER {
        let higher = slope * next + k as f64 * per_square * moment;
        (moment, next) = if k <= order { (next, higher) } else { (moment, next) };
    }
    let ln_unit = ln_start + HIGH_ORDER.wrapping_sub(order) as f64 * ln_scale;
    let (value, ln_unit) = if step.to < 0.0 {
        (value, ln_unit)
    } else {
        let ln_whole_unit = LN_SQRT_TAU + order as f64 * ln_scale;
        let mirrored = value * exp(ln_unit - 0.5 * distance * distance - ln_whole_unit);
        (if order.is_multiple_of(2) { moment - mirrored } else { moment + mirrored }, ln_whole_unit)
    };

    // Below zero H falls like a bell. That part is formed as a difference, to keep its digits.
    let negative_part = |x: f64| if x < 0.0 { x } else { 0.0 };
    let (before, after) = (negative_part(step.from), negative_part(step.to));
    let change = if before < 0.0 && after < 0.0 { step.offset } else { after - before };
    ln_unit + ln(value) - 0.5 * change * (before + after)
}

const LOWEST: &[Expansion; 2] =
    &[Expansion::new(HIGH_ORDER as f64 + 0.5), Expansion::new(HIGH_ORDER as f64 + 1.5)];

/// `ln H(20, 0)` and `ln H(21, 0)`, from `H(ν, 0) = 2^((ν - 1) / 2) Γ((ν + 1) / 2)`.
const LN_AT_ZERO: [f64; 2] = [20.525523434723244, 22.035884378674968];

/// 1/20, 1/19 and so on.
const RECIPROCALS: [f64; HIGH_ORDER as usize] = {
    let (mut table, mut index) = ([0.0; _], 0);
    while index < table.len() {
        table[index] = 1.0 / (table.len() - index) as f64;
        index += 1;
    }
    table
};
