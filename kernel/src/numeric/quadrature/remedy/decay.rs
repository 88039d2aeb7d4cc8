//! How fast a panel's coefficients fall, and how many samples it therefore needs.

use super::History;
use crate::numeric::quadrature::grid::{GRIDS, Grid, WATCHED};
use crate::numeric::quadrature::panel::{Fit, LEAST_ERROR_SHARE, SLOW_DECAY};
use crate::numeric::quadrature::quick::rough_log2;

/// A larger grid is tried if it promises an error this many times below the goal.
const MARGIN: f64 = 12.0;

/// The coefficients have levelled off if the last ones fall at less than this share of the mean
/// rate. The second share is for a panel that more samples have already failed to settle.
const LEVEL_SHARE: f64 = 0.3;
const LEVEL_SHARE_AGAIN: f64 = 0.8;

/// Rates are in bits for each degree.
pub(super) struct Decay {
    /// Over the highest degrees.
    rate: f64,
    /// Over all degrees.
    pub mean_rate: f64,
    /// Whether they fall like a power of the degree, as at a kink. More samples then gain little.
    pub is_level: bool,
}

impl Decay {
    #[inline(always)]
    pub fn new(grid: &Grid, fit: &Fit, history: History) -> Self {
        let rate = -rough_log2(fit.fall()) / ((WATCHED - 1) * grid.stride) as f64;
        let mean_rate =
            (rough_log2(fit.magnitude) - rough_log2(fit.unresolved)) / grid.size() as f64;
        let is_suspect = fit.is_nearly_resolved()
            && match history {
                History::None => false,
                History::Enlarged => rate < LEVEL_SHARE_AGAIN * mean_rate,
                History::Rough => fit.is_rough,
            };
        let is_level = is_suspect || fit.hidden > 0.0 || rate < LEVEL_SHARE * mean_rate;
        Self { rate, mean_rate, is_level }
    }

    /// The smallest grid that reaches `goal` if the decay goes on.
    #[inline(always)]
    pub fn enough(&self, grid: &Grid, fit: &Fit, goal: f64) -> Option<&'static Grid> {
        let excess = rough_log2(MARGIN * fit.unresolved) - rough_log2(goal);
        let suffices = |next: &&Grid| {
            let trusted = self.rate * next.stride as f64 + rough_log2(SLOW_DECAY);
            let gain = (trusted * next.strides_to_error() as f64)
                .max(0.0)
                .min(-rough_log2(LEAST_ERROR_SHARE));
            next.size() > grid.size()
                && self.rate * (next.size() - grid.size()) as f64 + gain > excess
        };
        GRIDS.into_iter().find(suffices).filter(|_| !self.is_level)
    }
}
