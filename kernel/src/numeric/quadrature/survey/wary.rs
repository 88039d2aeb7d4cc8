//! Searching for further peaks where the integrand has shown several.

use super::{Panel, Survey};
use crate::numeric::quadrature::grid::{GRID_64, Grid};
use crate::numeric::quadrature::locate::Feature;
use crate::numeric::quadrature::map::{Curve, Map};
use crate::numeric::quadrature::remedy::{Remedy, shape};
use crate::{Error, Interval};

/// A peak is narrow if its width is below this share of the range. Its like could go unseen.
const NARROW_SHARE: f64 = 0.02;

/// An integrand with several peaks, one of them narrow, may have more. A finite range is then
/// sampled this many times, and to at least this tolerance.
const WARY_SAMPLES: f64 = 250.0;
const WARY_TOLERANCE: f64 = 1e-9;

/// What has been seen of the integrand's peaks.
#[derive(Clone, Copy, Default)]
pub(super) struct Peaks {
    has_narrow: bool,
    has_other: bool,
}

impl Peaks {
    pub fn may_hide_more(self) -> bool {
        self.has_narrow && self.has_other
    }

    pub fn note_feature(&mut self, feature: &Feature, range: Interval) {
        let is_narrow = feature.width > 0.0 && feature.width < NARROW_SHARE * range.length();
        self.has_other |= feature.is_peak && (self.has_narrow || !is_narrow);
        self.has_narrow |= is_narrow;
    }

    #[inline(always)]
    pub fn note_samples(&mut self, panel: &Panel, heights: &[f64]) {
        if !self.has_other && (self.has_narrow || matches!(panel.remedy, Remedy::Locate(_))) {
            // Next to the origin of a spread lies the peak that has been counted.
            let is_spread = panel.map.is_spread() && panel.span.lower == 0.0;
            let beyond = heights.get(if is_spread { heights.len() / 4 } else { 0 }..);
            self.has_other = beyond.map_or(0, shape::summits) + u8::from(self.has_narrow) > 1;
        }
    }
}

impl Survey<'_, '_> {
    /// Divides one panel whose samples are too far apart. Says whether to go on.
    pub(super) fn look_closer(&mut self) -> Result<bool, Error> {
        let range = self.range;
        if range.length().is_infinite() {
            return Ok(false);
        }
        let samples_for = |span: Interval| WARY_SAMPLES * span.length() / range.length();
        let is_sparse = |(panel, _): &(Panel, _)| {
            let unevenness = if panel.map.curve == Curve::Line { 1.0 } else { 2.0 };
            unevenness * samples_for(panel.extent()) > panel.grid.size() as f64
        };
        let was_lax = self.tolerance > WARY_TOLERANCE;
        self.tolerance = self.tolerance.min(WARY_TOLERANCE);
        let sparse = self.panels.open.iter().position(is_sparse);
        let Some((panel, _)) = sparse.and_then(|index| self.panels.take(index)) else {
            return Ok(was_lax);
        };
        let (span, mut rest) = (panel.span, panel.extent());
        if panel.map.curve != Curve::Line {
            // The map keeps the part next to its origin.
            let mut cut = span.upper;
            while 2.0 * samples_for(panel.between(span.lower, cut)) > panel.grid.size() as f64 {
                cut = span.lower + 0.9 * (cut - span.lower);
            }
            self.lay(&panel.map, Interval::new(span.lower, cut), panel.grid)?;
            rest = panel.between(cut, span.upper);
        }
        let pieces = ((samples_for(rest) / GRID_64.size() as f64) as u8).saturating_add(1);
        let grid = Grid::at_least(samples_for(rest) / f64::from(pieces));
        self.divide(&Map::IDENTITY, rest, pieces, grid).map(|()| true)
    }
}
