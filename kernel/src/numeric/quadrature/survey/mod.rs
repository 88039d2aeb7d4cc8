//! An integral of a function of which nothing is known: where its panels go.

mod improve;
mod judge;
mod panel;
mod seams;
mod wary;

use super::Area;
use super::adaptive::{Panels, ROUNDING, Sum};
use super::grid::{GRID_16, GRID_32, Grid};
use super::integrand::Integrand;
use super::map::Map;
use super::quick::{larger, rough_log2};
use crate::{Error, Interval};
use panel::{Panel, ordered};
use wary::Peaks;

/// A side of a feature is spread out if it is longer than this many widths.
const SPREAD_FROM: f64 = 2.5;

/// A spread takes this many samples, and that many more for each doubling of its length.
const SPREAD_SAMPLES: f64 = 20.0;
const SAMPLES_PER_DOUBLING: f64 = 2.4;

/// A bell has faded at this many of the widths that [`Survey::surround`] takes.
const BELL_WIDTHS: f64 = 4.2;

pub(super) struct Survey<'a, 'f> {
    integrand: &'a mut Integrand<'f>,
    panels: Panels<'a, Panel>,
    range: Interval,
    tolerance: f64,
    /// The area of the integrand's absolute value, as far as panels have resolved it.
    magnitude: f64,
    spikes: u8,
    peaks: Peaks,
}

impl<'a, 'f> Survey<'a, 'f> {
    #[inline(always)]
    pub fn new(
        integrand: &'a mut Integrand<'f>,
        panels: Panels<'a, Panel>,
        range: Interval,
        tolerance: f64,
    ) -> Self {
        Self {
            integrand,
            panels,
            range,
            tolerance,
            magnitude: 0.0,
            spikes: 0,
            peaks: Peaks::default(),
        }
    }

    /// Lays the first panels over a range of which nothing is known.
    pub fn cover(&mut self) -> Result<(), Error> {
        let range = self.range;
        // Near zero is the likeliest place for a peak, so an end far from it is not the origin.
        let near_end = [range.lower, range.upper].into_iter().find(|end| end.abs() < 10.0);
        let origin = near_end.unwrap_or(range.nearest(0.0));
        let scale = (1e-6 * origin.abs()).max(2.0);
        [range.lower, range.upper].into_iter().try_for_each(|end| self.stretch(origin, end, scale))
    }

    /// Lays panels from `at` to the ends of `range`, for a feature of these widths below and above.
    /// Beyond `breadth` from `at`, one panel takes all of an infinite side.
    pub fn surround(
        &mut self,
        range: Interval,
        at: f64,
        widths: [f64; 2],
        breadth: f64,
    ) -> Result<(), Error> {
        for (end, width) in [range.lower, range.upper].into_iter().zip(widths) {
            let reach = BELL_WIDTHS * width;
            let distance = if end.is_finite() { (end - at).abs() } else { breadth.max(reach) };
            let [foot, far] = [reach, distance].map(|length| at + length.copysign(end - at));
            let far = if end.is_finite() { end } else { far };
            if width == 0.0 || distance < width {
                self.lay(&Map::IDENTITY, ordered(at, far), GRID_16)?;
            } else if distance < SPREAD_FROM * width {
                self.lay(&Map::IDENTITY, ordered(at, far), GRID_32)?;
            } else if distance > 1.2 * reach && self.has_faded(at, foot) {
                self.lay(&Map::IDENTITY, ordered(at, foot), GRID_32)?;
                self.lay(&Map::IDENTITY, ordered(foot, far), GRID_16)?;
            } else {
                self.spread(at, far, width)?;
            }
            self.stretch(far, end, distance)?;
        }
        Ok(())
    }

    fn has_faded(&mut self, top: f64, foot: f64) -> bool {
        let [high, low] = self.integrand.at([top, foot]);
        low.abs() < self.faint() * high.abs()
    }

    /// Lays one panel from a feature of this width to `end`.
    fn spread(&mut self, from: f64, end: f64, width: f64) -> Result<(), Error> {
        let doublings = rough_log2((end - from).abs() / width);
        let grid = Grid::at_least(SPREAD_SAMPLES + SAMPLES_PER_DOUBLING * doublings);
        self.lay(&Map::spreading(from, end, width), Interval::UNIT, grid)
    }

    /// Improves the panels until their sum is accurate. Returns `None` if every sample was zero.
    pub fn finish(&mut self) -> Result<Option<Area>, Error> {
        loop {
            if self.integrand.doubt != 0.0 {
                self.panels.closed.error += core::mem::take(&mut self.integrand.doubt);
            }
            let (tolerance, noise) = (self.tolerance, ROUNDING * self.magnitude);
            let allowed = |area: f64| larger(tolerance * area.abs(), noise);
            match self.panels.worst(allowed)? {
                Some(index) => {
                    let (panel, sum) = self.panels.take(index).ok_or(Error::NoConvergence)?;
                    self.improve(&panel, sum)?;
                }
                None if self.peaks.may_hide_more() && self.look_closer()? => {}
                None if self.has_mismatch()
                    && self.mend_seam(allowed(self.panels.total().area))? => {}
                None => break,
            }
        }
        let Sum { area, error } = self.panels.total();
        let error = error.max(f64::EPSILON * self.magnitude);
        // Where the signs cancel, the result is either accurate or no different from zero.
        let is_zero = area.abs() <= ROUNDING * self.magnitude;
        if !(is_zero || error <= self.tolerance.max(2.0 * ROUNDING) * area.abs()) {
            return Err(Error::NoConvergence);
        }
        let found = Area { value: area, error, evaluations: self.integrand.evaluations };
        Ok((error > 0.0 || area != 0.0).then_some(found))
    }

    /// The share of a panel's height, or of its area, that is negligible.
    fn faint(&self) -> f64 {
        (0.1 * self.tolerance).clamp(f64::EPSILON, 1e-8)
    }

    /// Lays one panel from `from` to `to`. If that is infinite, half its samples lie within `scale`.
    fn stretch(&mut self, from: f64, to: f64, scale: f64) -> Result<(), Error> {
        if to.is_finite() {
            return self.lay(&Map::IDENTITY, ordered(from, to), GRID_32);
        }
        self.lay(&Map::beyond(from, scale.copysign(to), 1), Interval::UNIT, GRID_32)
    }
}
