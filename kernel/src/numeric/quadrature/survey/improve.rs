//! Replacing a panel by better ones.

use super::{Panel, Survey, ordered};
use crate::numeric::quadrature::adaptive::Sum;
use crate::numeric::quadrature::grid::{GRID_16, GRID_24, GRID_32, GRID_48, GRID_64, Grid};
use crate::numeric::quadrature::locate::{Feature, locate};
use crate::numeric::quadrature::map::{Curve, Map};
use crate::numeric::quadrature::quick::rough_log2;
use crate::numeric::quadrature::remedy::{Bulk, History, Remedy};
use crate::{Error, Interval};

/// The steepest map. It flattens `x^-0.96`, and halving does the rest.
const HIGHEST_POWER: u8 = 128;

/// What is left of an infinite panel is spread out if it is this many times as long as its rise
/// to the top.
const SKEWED: f64 = 4.0;

impl Survey<'_, '_> {
    pub(super) fn improve(&mut self, panel: &Panel, sum: Sum) -> Result<(), Error> {
        let (map, span, middle) = (&panel.map, panel.span, panel.middle());
        if !(span.lower < middle && middle < span.upper) {
            return Err(Error::NoConvergence);
        }
        match panel.remedy {
            Remedy::None => {
                self.panels.closed = self.panels.closed.plus(sum);
                Ok(())
            }
            Remedy::Enlarge { size } => {
                self.lay_after(History::Enlarged, map, span, Grid::at_least(size.into()))
            }
            Remedy::Divide { pieces } => self.divide(map, span, pieces, panel.grid),
            Remedy::Narrow => {
                let grid = Grid::at_least(0.5 * panel.grid.size() as f64);
                self.lay_after(History::Rough, map, Interval::new(span.lower, middle), grid)?;
                self.lay_after(History::Rough, map, Interval::new(middle, span.upper), grid)
            }
            Remedy::Flatten { lower, upper, power } => {
                self.flatten_ends(panel, lower, upper, power)
            }
            Remedy::Spread { is_lower, halvings } if map.curve == Curve::Line => {
                let (from, to) =
                    if is_lower { (span.lower, span.upper) } else { (span.upper, span.lower) };
                self.spread(from, to, span.length() / f64::from(1u16 << halvings.min(15)))
            }
            Remedy::Trim(bulk) => self.trim(panel, bulk),
            Remedy::Locate(index) if self.split_at_feature(panel, index)? => Ok(()),
            Remedy::Spread { .. } | Remedy::Locate(_) => self.divide(map, span, 2, GRID_32),
        }
    }

    /// The negligible parts are sampled once more, since a second peak may lie there.
    fn trim(&mut self, panel: &Panel, bulk: Bulk) -> Result<(), Error> {
        let Bulk { first, last, summits, top } = bulk;
        let (map, from, to) = (&panel.map, panel.place(first), panel.place(last));
        self.lay(map, Interval::new(panel.span.lower, from), GRID_16)?;
        self.lay(map, Interval::new(to, panel.span.upper), GRID_16)?;
        let grid = if summits == 0 { GRID_32 } else { GRID_64 };
        if map.curve != Curve::Tail(1) || from == 0.0 {
            return self.lay(map, Interval::new(from, to), grid);
        }
        // Between two finite places, a map to infinity only distorts.
        let (near, far) = (map.at(to), map.at(from));
        let (length, rise) = ((far - near).abs(), (map.at(panel.place(top)) - near).abs());
        if summits == 1 && top + 2 < last && length > SKEWED * rise {
            // A top at the very start says little about the width.
            let width = (0.5 * rise).max(0.05 * length.min(4.0 * map.scale.abs()));
            let grid = Grid::at_least(28.0 + 3.0 * rough_log2(length / rise));
            return self.lay(&Map::spreading(near, far, width), Interval::UNIT, grid);
        }
        match length < 40.0 * map.scale.abs() {
            true => self.lay(&Map::IDENTITY, ordered(near, far), grid),
            false => self.lay(map, Interval::new(from, to), grid),
        }
    }

    pub(super) fn flatten_ends(
        &mut self,
        panel: &Panel,
        lower: bool,
        upper: bool,
        power: u8,
    ) -> Result<(), Error> {
        let (map, span, middle) = (&panel.map, panel.span, panel.middle());
        let halfway = if map.is_tail() { middle } else { map.halfway_to(span.upper) };
        let is_finite = panel.edges[0].x.is_finite() && (span.lower > 0.0 || map.is_spread());
        match (map.curve, lower, upper) {
            (Curve::Line, true, false) => self.flatten(span.lower, span.upper, power),
            (Curve::Line, false, true) => self.flatten(span.upper, span.lower, power),
            (Curve::Line, ..) => {
                self.flatten(span.lower, middle, power)?;
                self.flatten(span.upper, middle, power)
            }
            (Curve::Power(power @ ..HIGHEST_POWER), true, false) if span.lower == 0.0 => {
                let power = power.saturating_mul(4).min(HIGHEST_POWER);
                self.lay(&map.steepened(span.upper, power), Interval::UNIT, GRID_32)
            }
            _ if map.is_delicate_at(span.lower) || map.is_delicate_at(halfway) => {
                self.divide(map, span, 2, GRID_32)
            }
            (Curve::Tail(old @ ..HIGHEST_POWER), true, false) if span.lower == 0.0 => {
                let power = old.saturating_mul(if old == 1 { power } else { 4 }).min(HIGHEST_POWER);
                let end = map.at(span.upper);
                let steeper = Map::beyond(end, end - map.origin + map.scale, power);
                self.lay(&steeper, Interval::UNIT, GRID_32)
            }
            (Curve::Spread { .. } | Curve::Power(_) | Curve::Tail(_), true, false) if is_finite => {
                self.flatten(map.at(span.lower), map.at(middle), power)?;
                self.lay(map, Interval::new(middle, span.upper), GRID_32)
            }
            (_, _, true) if halfway > span.lower => {
                let grid = if map.is_tail() { GRID_48 } else { GRID_32 };
                self.lay(map, Interval::new(span.lower, halfway), grid)?;
                self.flatten(map.at(span.upper), map.at(halfway), power)
            }
            _ => self.divide(map, span, 2, GRID_32),
        }
    }

    pub(super) fn divide(
        &mut self,
        map: &Map,
        mut span: Interval,
        pieces: u8,
        grid: &'static Grid,
    ) -> Result<(), Error> {
        for left in (2..=pieces).rev().map(f64::from) {
            let cut = span.lower + (span.upper / left - span.lower / left);
            self.lay(map, Interval::new(span.lower, cut), grid)?;
            span.lower = cut;
        }
        self.lay(map, span, grid)
    }

    /// Returns false if no feature lies near the sample.
    fn split_at_feature(&mut self, panel: &Panel, index: u8) -> Result<bool, Error> {
        let (map, mut extent) = (&panel.map, panel.extent());
        let window = panel.between(panel.place(index.saturating_sub(1)), panel.place(index + 1));
        // Under a steep map, most bends are the map's own.
        let is_steep =
            matches!(map.curve, Curve::Power(32..) | Curve::Tail(32..)) && panel.span.lower == 0.0;
        let is_delicate =
            map.is_delicate_at(panel.span.lower) || map.is_delicate_at(panel.place(index));
        if !window.length().is_finite() || is_steep || is_delicate {
            return Ok(false);
        }
        // The search keeps off the ends of the panel, where the integrand may be singular.
        let margin = 1e-3 * window.length();
        let inside = Interval::new(extent.lower + margin, extent.upper - margin);
        let Some(window) = window.overlap(inside) else { return Ok(false) };
        let feature @ Feature { at, width, .. } = locate(self.integrand, window, self.faint());
        if !(extent.lower < at && at < extent.upper) {
            return Ok(false);
        }
        self.peaks.note_feature(&feature, self.range);
        let breadth = map.scale.abs().max((at - map.origin).abs());
        // The map keeps the part next to its origin, which has a feature of its own.
        let cut = map.halfway_to(panel.place(index.saturating_sub(1)));
        if map.is_spread() && cut > panel.span.lower {
            self.lay(map, Interval::new(panel.span.lower, cut), panel.grid)?;
            extent = panel.between(cut, panel.span.upper);
        }
        self.surround(extent, at, [width; 2], breadth).map(|()| true)
    }

    /// Lays a panel for a singularity at `from`. A square takes roots, higher powers the rest.
    fn flatten(&mut self, from: f64, to: f64, power: u8) -> Result<(), Error> {
        let grid = if power == 2 { GRID_24 } else { GRID_32 };
        self.lay(&Map::flattening(from, to, power), Interval::UNIT, grid)
    }
}
