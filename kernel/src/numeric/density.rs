//! The families of density, for priors and for the errors of estimates.

use core::f64::consts::{LN_2, PI};

use libm::atan2;

use crate::numeric::elementary::{hypot, ln, ln_growth, sqrt};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::special::{BetaKernel, ln_beta_by_stirling, ln_normal_area};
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
    pub(crate) fn add_ln_ratios(&self, steps: Steps<'_>, sums: &mut [f64]) {
        match *self {
            Self::Flat => {}
            Self::Beta(kernel) => {
                let view = kernel.seen_from(steps.from);
                steps.add_to(
                    sums,
                    #[inline(always)]
                    |step| view.ln_ratio(step),
                );
            }
            Self::Normal { mean, sd } => steps.add_to(
                sums,
                #[inline(always)]
                |step| -0.5 * (step.offset / sd) * (((step.from - mean) + step.past(mean)) / sd),
            ),
            Self::Student { location, scale, df } => {
                // The density is a power of knee² + distance², scaled so that neither square overflows.
                let (knee, before) = (scale * sqrt(df), steps.from - location);
                let per_unit = 1.0 / knee.max(before.abs());
                let (knee, before) = (knee * per_unit, before * per_unit);
                let squares = knee * knee + before * before;
                let (radius, per_squares) = (sqrt(squares), 1.0 / squares);
                steps.add_to(
                    sums,
                    #[inline(always)]
                    |step| {
                        let after = step.past(location) * per_unit;
                        let change = step.offset * per_unit * (before + after) * per_squares;
                        let (is_near, radius_after) = (change.abs() < 0.5, hypot(knee, after));
                        -(df + 1.0)
                            * if is_near { 0.5 } else { 1.0 }
                            * ln_growth(change, radius_after, radius)
                    },
                );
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

    /// The integral over `piece`, where that is elementary.
    pub(crate) fn mass(&self, piece: Interval) -> Option<Mass> {
        let Some(Peak { at: anchor, .. }) = self.peak(piece) else {
            return Some(Mass { anchor: piece.lower, ln_scale: ln(piece.length()) });
        };
        // The whole of a symmetric density, or the half on one side of its centre.
        let ln_share = |centre: f64| match [piece.lower, piece.upper]
            .map(|end| (end == centre, end.is_infinite()))
        {
            [(_, true), (_, true)] => Some(0.0),
            [(true, _), (_, true)] | [(_, true), (true, _)] => Some(-LN_2),
            _ => None,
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
                ln_share(location)? + ln(scale) + 0.5 * ln(df) + ln_beta_by_stirling(0.5, 0.5 * df)
            }
            Self::Flat | Self::Beta(_) => return None,
        };
        Some(Mass { anchor, ln_scale })
    }
}
