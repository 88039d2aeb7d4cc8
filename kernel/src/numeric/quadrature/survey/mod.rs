//! An integral of a function of which nothing is known: laying panels, and judging them.

mod improve;

use super::Area;
use super::adaptive::{Panels, ROUNDING, Sum};
use super::integrand::{Integrand, Map};
use super::panel::{Fit, LARGE, MEDIUM, SMALL, Sampling, larger};
use super::remedy::{self, Remedy};
use crate::numeric::elementary::sqrt;
use crate::{Error, Interval};

/// A faint kink can hide beneath the coefficients of a smooth function, so their decay is trusted
/// for no more than this factor.
pub(super) const LEAST_GAIN: f64 = 1e-4;

/// Coefficients that stop falling below this share of the height are the integrand's rounding.
const NOISE: f64 = 5e-13;

/// Rounding noise looks like spikes too, so only this many are followed up.
const MOST_SPIKES: u8 = 24;

#[derive(Clone, Copy)]
pub(super) struct Panel {
    map: Map,
    /// In the map's variable `u`.
    span: Interval,
    size: u8,
    summits: u8,
    remedy: Remedy,
}

impl Panel {
    /// The `u` of a sample. The ends stand in for the guards.
    fn place(&self, index: u8) -> f64 {
        let places: &[f64] = match usize::from(self.size) {
            SMALL => Sampling::<SMALL>::PLACES,
            MEDIUM => Sampling::<MEDIUM>::PLACES,
            _ => Sampling::<LARGE>::PLACES,
        };
        match places.get(usize::from(index)..) {
            _ if index == 0 => self.span.lower,
            Some([place, _, ..]) => self.middle() + 0.5 * self.span.length() * place,
            _ => self.span.upper,
        }
    }

    fn middle(&self) -> f64 {
        self.span.lower.midpoint(self.span.upper)
    }

    /// The values of `x` between two of `u`.
    fn between(&self, from: f64, to: f64) -> Interval {
        ordered(self.map.at(from), self.map.at(to))
    }

    fn extent(&self) -> Interval {
        self.between(self.span.lower, self.span.upper)
    }
}

fn ordered(a: f64, b: f64) -> Interval {
    if a < b { Interval::new(a, b) } else { Interval::new(b, a) }
}

pub(super) struct Survey<'a, 'f> {
    integrand: &'a mut Integrand<'f>,
    panels: Panels<'a, Panel>,
    tolerance: f64,
    /// The area of the integrand's absolute value, as far as panels have resolved it.
    magnitude: f64,
    spikes: u8,
    located_peaks: u8,
}

impl<'a, 'f> Survey<'a, 'f> {
    #[inline(always)]
    pub fn new(
        integrand: &'a mut Integrand<'f>,
        panels: Panels<'a, Panel>,
        tolerance: f64,
    ) -> Self {
        Self { integrand, panels, tolerance, magnitude: 0.0, spikes: 0, located_peaks: 0 }
    }

    /// Lays the first panels over an infinite `range`.
    pub fn cover(&mut self, range: Interval) -> Result<(), Error> {
        // Near zero is the likeliest place for a peak, so an end far from it is not the origin.
        let near_end = [range.lower, range.upper].into_iter().find(|end| end.abs() < 10.0);
        let origin = near_end.unwrap_or(range.nearest(0.0));
        let scale = (1e-6 * origin.abs()).max(2.0);
        [range.lower, range.upper].into_iter().try_for_each(|end| self.stretch(origin, end, scale))
    }

    /// Lays a panel on each side of `at` that is `reach` long, then others to the ends of `range`.
    /// Beyond `breadth` from `at`, one panel takes all of an infinite side.
    pub fn surround(
        &mut self,
        range: Interval,
        at: f64,
        reach: [f64; 2],
        breadth: f64,
    ) -> Result<(), Error> {
        for (end, reach) in [range.lower, range.upper].into_iter().zip(reach) {
            let distance = if end.is_finite() { (end - at).abs() } else { breadth.max(reach) };
            let offset = distance.copysign(end - at);
            let far = if end.is_finite() { end } else { at + offset };
            if reach == 0.0 || distance < 2.0 * reach {
                self.lay(
                    Map::IDENTITY,
                    ordered(at, far),
                    if reach > 0.0 { MEDIUM } else { SMALL },
                )?;
            } else {
                // An eighth power spreads the samples about evenly over the orders of magnitude.
                let map = Map::between(at, far, 8);
                let start = sqrt(sqrt(sqrt(reach / distance)));
                self.lay(Map::IDENTITY, ordered(at, map.at(start)), MEDIUM)?;
                self.lay(
                    map,
                    Interval::new(start, 1.0),
                    if start < 0.55 { LARGE } else { MEDIUM },
                )?;
            }
            self.stretch(far, end, distance)?;
        }
        Ok(())
    }

    /// Improves the panels until their sum is accurate. Returns `None` if every sample was zero.
    pub fn finish(&mut self, range: Interval) -> Result<Option<Area>, Error> {
        loop {
            self.panels.closed.error += core::mem::take(&mut self.integrand.doubt);
            let (tolerance, noise) = (self.tolerance, ROUNDING * self.magnitude);
            match self.panels.take_worst(|area| larger(tolerance * area.abs(), noise))? {
                Some(panel) => self.improve(&panel)?,
                None if self.panels.open.len() > 3 && self.look_closer(range)? => {}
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
            return self.lay(Map::IDENTITY, ordered(from, to), MEDIUM);
        }
        self.lay(Map::beyond(from, scale.copysign(to), -1), Interval::UNIT, MEDIUM)
    }

    #[inline]
    fn lay(&mut self, map: Map, span: Interval, size: usize) -> Result<(), Error> {
        match (span.lower < span.upper, size) {
            (false, _) => Ok(()),
            (true, SMALL) => self.measure::<SMALL>(map, span),
            (true, MEDIUM) => self.measure::<MEDIUM>(map, span),
            (true, _) => self.measure::<LARGE>(map, span),
        }
    }

    #[inline(never)]
    fn measure<const N: usize>(&mut self, map: Map, span: Interval) -> Result<(), Error> {
        let values = self.integrand.sample::<N>(map, span);
        self.record(map, span, &values, &Sampling::<N>::fit(&values))
    }

    /// Adds a panel that has been sampled.
    #[inline(always)]
    pub fn record<const N: usize>(
        &mut self,
        map: Map,
        span: Interval,
        values: &[f64; N],
        fit: &Fit,
    ) -> Result<(), Error> {
        let half = 0.5 * span.upper - 0.5 * span.lower;
        let mut sum = Sum { area: fit.area, error: fit.error(LEAST_GAIN) }.times(half);
        let goal = self.tolerance * larger(fit.magnitude, 0.25 * self.magnitude / half);
        let mut remedy = Remedy::plain(N);
        if sum.error > 0.25 * goal * half {
            remedy =
                Remedy::choose(values, fit, goal, self.faint(), map.power < 0 && span.lower == 0.0);
        }
        if fit.unresolved < 1e-3 * fit.magnitude {
            self.magnitude = larger(self.magnitude, fit.magnitude * half);
        } else if self.spikes < MOST_SPIKES
            && let Some(index) = remedy::spike(values)
        {
            // However faint it looks, this panel comes first.
            if sum.error < goal * half {
                (remedy, self.spikes) = (Remedy::Locate(index), self.spikes + 1);
            }
            sum.error = f64::INFINITY;
        }
        if N == LARGE && fit.is_rough && fit.error(1.0) < NOISE * fit.magnitude {
            // Further panels would only measure the noise again. In the area, most of it cancels.
            self.panels.closed = self.panels.closed.plus(Sum { error: 0.1 * sum.error, ..sum });
            return Ok(());
        }
        let summits = if map.power == 2 { 0 } else { remedy::summits(values) };
        self.panels.evaluations = self.integrand.evaluations;
        self.panels.add(Panel { map, span, size: N as u8, summits, remedy }, sum)
    }
}
