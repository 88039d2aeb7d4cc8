//! Replacing a panel by better ones.

use super::{Panel, Survey};
use crate::numeric::quadrature::integrand::Map;
use crate::numeric::quadrature::locate::{Feature, locate};
use crate::numeric::quadrature::panel::{LARGE, MEDIUM, SMALL};
use crate::numeric::quadrature::remedy::Remedy;
use crate::{Error, Interval};

/// The panels on either side of a smooth feature are this many of its spacings long.
const FEATURE_SPACINGS: f64 = 16.0;

/// The steepest map. It flattens `x^-0.96`, and halving does the rest.
const HIGHEST_POWER: i16 = 128;

/// An integrand with several peaks, one of them narrow, may have more. A finite range is then
/// sampled 32 times in each such share of it, and to at least this tolerance.
const WARY_SHARE: f64 = 0.126;
const WARY_TOLERANCE: f64 = 1e-9;

impl Survey<'_, '_> {
    /// Divides one wide panel if the integrand may have more narrow peaks. Says whether to go on.
    pub(super) fn look_closer(&mut self, range: Interval) -> Result<bool, Error> {
        let open = || self.panels.open.iter().map(|(panel, _)| panel);
        let summits: usize = open().map(|panel| usize::from(panel.summits)).sum();
        if self.located_peaks == 0 || summits + usize::from(self.located_peaks) < 2 {
            return Ok(false);
        }
        let longest = WARY_SHARE * range.length();
        let is_sparse = |panel: &Panel| {
            let density = f64::from(panel.size) / if panel.map.power == 1 { 32.0 } else { 64.0 };
            panel.extent().length() > density * longest
        };
        let was_lax = self.tolerance > WARY_TOLERANCE && longest.is_finite();
        let sparse = open().position(is_sparse).and_then(|index| self.panels.take(index));
        if was_lax {
            self.tolerance = WARY_TOLERANCE;
        }
        let Some((panel, _)) = sparse else { return Ok(was_lax) };
        let mut rest = panel.extent();
        if panel.map.power != 1 {
            // The map keeps the part next to its origin.
            let (span, middle) = (panel.span, panel.middle());
            self.lay(panel.map, Interval::new(span.lower, middle), MEDIUM)?;
            rest = panel.between(middle, span.upper);
        }
        let pieces = (0.5 * rest.length() / longest) as u8;
        let size = if rest.length() < longest { MEDIUM } else { LARGE };
        self.divide(Map::IDENTITY, rest, pieces.saturating_add(1), size)?;
        Ok(true)
    }

    pub(super) fn improve(&mut self, panel: &Panel) -> Result<(), Error> {
        let Panel { map, span, .. } = *panel;
        let middle = panel.middle();
        if !(span.lower < middle && middle < span.upper) {
            return Err(Error::NoConvergence);
        }
        // Under a positive power, this is about half as far from the origin as the panel's end is.
        let halfway = match map.power {
            2.. => span.upper * (1.0 - 0.6 / f64::from(map.power)),
            _ => middle,
        };
        match panel.remedy {
            Remedy::Divide { pieces, size } => self.divide(map, span, pieces, size.into()),
            Remedy::Flatten { lower, upper, power } if map.power == 1 => match (lower, upper) {
                (true, false) => self.flatten(span.lower, span.upper, power),
                (false, true) => self.flatten(span.upper, span.lower, power),
                _ => {
                    self.flatten(span.lower, middle, power)?;
                    self.flatten(span.upper, middle, power)
                }
            },
            Remedy::Flatten { lower: true, upper: false, .. }
                if span.lower == 0.0 && map.power.abs() < HIGHEST_POWER =>
            {
                let power = map.power * if map.power == -1 { 2 } else { 4 };
                let end = map.at(span.upper);
                let steeper = match map.power {
                    0.. => Map::between(map.origin, end, power),
                    _ => Map::beyond(end, end - map.origin + map.scale, power),
                };
                self.lay(steeper, Interval::UNIT, MEDIUM)
            }
            Remedy::Flatten { upper: true, power, .. } if halfway > span.lower => {
                let size = if map.power < 0 { LARGE } else { MEDIUM };
                self.lay(map, Interval::new(span.lower, halfway), size)?;
                self.flatten(map.at(span.upper), map.at(halfway), power)
            }
            Remedy::Trim { first, last, has_summit } => {
                let (from, to) = (panel.place(first), panel.place(last));
                self.lay(map, Interval::new(span.lower, from), SMALL)?;
                self.lay(map, Interval::new(to, span.upper), SMALL)?;
                // Between two finite places, a map to infinity only distorts.
                let kept = panel.between(from, to);
                let size = if has_summit { LARGE } else { MEDIUM };
                if map.power == -1 && kept.length() < 40.0 * map.scale.abs() {
                    self.lay(Map::IDENTITY, kept, size)
                } else {
                    self.lay(map, Interval::new(from, to), size)
                }
            }
            Remedy::Locate(index) if self.split_at_feature(panel, index)? => Ok(()),
            _ => self.divide(map, span, 2, MEDIUM),
        }
    }

    fn divide(
        &mut self,
        map: Map,
        mut span: Interval,
        pieces: u8,
        size: usize,
    ) -> Result<(), Error> {
        for left in (2..=pieces).rev().map(f64::from) {
            let cut = span.lower + (span.upper / left - span.lower / left);
            self.lay(map, Interval::new(span.lower, cut), size)?;
            span.lower = cut;
        }
        self.lay(map, span, size)
    }

    /// Returns false if no feature lies near the sample.
    fn split_at_feature(&mut self, panel: &Panel, index: u8) -> Result<bool, Error> {
        let (extent, here) = (panel.extent(), panel.map.at(panel.place(index)));
        let window = panel.between(panel.place(index.saturating_sub(1)), panel.place(index + 1));
        // So close to a map's origin, only its power law can undo the rounding of `x`.
        let is_rounded = (here - panel.map.origin).abs() < 1e-4 * panel.map.origin.abs();
        if !window.length().is_finite() || (is_rounded && panel.span.lower == 0.0) {
            return Ok(false);
        }
        // Only the ends of the range are never called.
        let margin = 1e-3 * window.length();
        let inside = Interval::new(extent.lower + margin, extent.upper - margin);
        let Some(window) = window.overlap(inside) else { return Ok(false) };
        let Feature { at, spacing, is_peak } = locate(self.integrand, window, self.faint());
        if !(extent.lower < at && at < extent.upper) {
            return Ok(false);
        }
        let reach = FEATURE_SPACINGS * spacing;
        let is_narrow = is_peak && 4.0 * reach < extent.length();
        self.located_peaks = self.located_peaks.saturating_add(u8::from(is_narrow));
        let breadth = panel.map.scale.abs().max((at - panel.map.origin).abs());
        self.surround(extent, at, [reach; 2], breadth).map(|()| true)
    }

    /// Lays a panel for a singularity at `from`. A square takes roots, an eighth power the rest.
    fn flatten(&mut self, from: f64, to: f64, power: i8) -> Result<(), Error> {
        self.lay(Map::between(from, to, power.into()), Interval::UNIT, MEDIUM)
    }
}
