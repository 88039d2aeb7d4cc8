//! The families of density, for priors and for the errors of estimates.

use core::f64::consts::PI;

use libm::atan2;

use crate::numeric::elementary::{hypot, ln, ln_growth, sqrt};
use crate::numeric::lanes::{each, vectorised};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::special::{BetaKernel, ln_beta_by_stirling, ln_normal_area, student_tail};
use crate::numeric::step::Steps;
use crate::{Interval, Step};

/// A density up to a constant factor. A beta density is over the log odds.
#[derive(Clone, Copy, Debug)]
pub enum Density {
    Flat,
    Beta(BetaKernel),
    Normal { mean: f64, sd: f64 },
    Student { location: f64, scale: f64, df: f64 },
}

impl Density {
    /// The logarithm of the density at `step.to` over that at `step.from`.
    pub(crate) fn ln_ratio(&self, step: Step) -> f64 {
        step.through(|steps, sum| self.add_ln_ratios(steps, sum))
    }

    /// Adds [`Self::ln_ratio`] of each step to `sums`.
    pub(crate) fn add_ln_ratios<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        match self {
            Self::Flat => {}
            Self::Beta(kernel) => kernel.add_ln_ratios(steps, sums),
            &Self::Normal { mean, sd } => add_normal_ln_ratios(mean, sd, steps, sums),
            &Self::Student { location, scale, df } => {
                add_student_ln_ratios([location, scale, df], steps, sums);
            }
        }
    }

    /// The peak within `piece`, if there is one. A beta's width is in log odds.
    pub(crate) fn peak(&self, piece: Interval) -> Option<Peak> {
        let (centre, width) = match *self {
            Self::Flat => return None,
            Self::Beta(kernel) => return Some(kernel.peak(piece)),
            Self::Normal { mean, sd } => (mean, sd),
            Self::Student { location, scale, df } => (location, scale * sqrt(df / (df + 1.0))),
        };
        Some(Peak { at: piece.nearest(centre), width })
    }

    /// The integral over `piece`, where that needs no quadrature.
    pub(crate) fn mass(&self, piece: Interval) -> Option<Mass> {
        let Some(Peak { at: anchor, .. }) = self.peak(piece) else {
            return Some(Mass { anchor: piece.lower, ln_scale: ln(piece.length()) });
        };
        let ln_scale = match *self {
            Self::Normal { mean, sd } => {
                let [lower, upper] = [piece.lower, piece.upper].map(|x| (x - mean) / sd);
                ln(sd) + ln_normal_area(lower, upper, piece.length() / sd)?
            }
            Self::Student { location, scale, df: 1.0 } => {
                let [lower, upper, at] =
                    [piece.lower, piece.upper, anchor].map(|x| (x - location) / scale);
                // atan(upper) - atan(lower), written as one arctangent so that it cannot cancel.
                let angle = match (lower.is_finite(), upper.is_finite()) {
                    (true, true) => atan2(piece.length() / scale, 1.0 + lower * upper),
                    (true, false) => atan2(1.0, lower),
                    (false, true) => atan2(1.0, -upper),
                    (false, false) => PI,
                };
                let area = angle * (1.0 + at * at) * scale;
                (angle.is_normal() && area.is_normal() && at.is_finite()).then(|| ln(area))?
            }
            Self::Student { location, scale, df } => {
                let ln_area = match (piece.lower.is_finite(), piece.upper.is_finite()) {
                    (false, false) => 0.5 * ln(df) + ln_beta_by_stirling(0.5, 0.5 * df),
                    (true, false) => ln(student_tail((piece.lower - location) / scale, df)?),
                    (false, true) => ln(student_tail((location - piece.upper) / scale, df)?),
                    (true, true) => return None,
                };
                ln(scale) + ln_area
            }
            Self::Flat | Self::Beta(_) => return None,
        };
        Some(Mass { anchor, ln_scale })
    }
}

#[inline(never)]
fn add_normal_ln_ratios<const N: usize>(mean: f64, sd: f64, steps: &Steps<N>, sums: &mut [f64; N]) {
    vectorised::<N>(
        #[inline(always)]
        || {
            let both = each!(N, |i| (steps.from - mean) + steps.at(i).past(mean));
            *sums = each!(N, |i| sums[i] - 0.5 * (steps.offsets[i] / sd) * (both[i] / sd));
        },
    );
}

/// The density is a power of `radius² = knee² + (value - location)²`.
#[inline(never)]
fn add_student_ln_ratios<const N: usize>(
    [location, scale, df]: [f64; 3],
    steps: &Steps<N>,
    sums: &mut [f64; N],
) {
    // In these units neither square overflows at the start.
    let (knee, before) = (scale * sqrt(df), steps.from - location);
    let per_unit = 1.0 / knee.max(before.abs());
    let (knee, before) = (knee * per_unit, before * per_unit);
    let squares = knee * knee + before * before;
    let (radius, per_squares) = (sqrt(squares), 1.0 / squares);
    vectorised::<N>(
        #[inline(always)]
        || {
            let after = each!(N, |i| steps.at(i).past(location) * per_unit);
            let radii = each!(N, |i| hypot(knee, after[i]));
            let changes =
                each!(N, |i| steps.offsets[i] * per_unit * (before + after[i]) * per_squares);
            // A small change is that of the square, whose logarithm is twice as large.
            let powers = each!(N, |i| (df + 1.0) * if changes[i].abs() < 0.5 { 0.5 } else { 1.0 });
            *sums = each!(N, |i| sums[i] - powers[i] * ln_growth(changes[i], radii[i], radius));
        },
    );
}
