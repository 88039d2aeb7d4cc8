//! The crate's own integrals: smooth functions with one peak, whose place and width are known.
//!
//! Knowing that, the panels can stop where a tail has faded, and halving is the only remedy
//! needed. That takes about half the evaluations and a fraction of the stack and flash.

use super::Peak;
use super::adaptive::{Panels, Sum};
use super::grid;
use super::panel::Fit;
use crate::error::{Error, require_positive};
use crate::interval::Interval;
use crate::numeric::elementary::{exp, exp_and_m1, ln, ln_1p, sqrt};
use crate::numeric::lanes::{self, PANEL};

const OPEN_PANELS: usize = 8;

/// The map `x = STRETCH * width * sinh(u)` is close to linear for this many widths.
const STRETCH: f64 = 3.0;

/// The first panel ends at `3 sinh(1.8) = 8.8` widths, where a bell curve is down to 1e-17.
const FIRST_PANEL: f64 = 1.8;

/// Each further panel is at most this many times the distance covered, and no longer than
/// `LONGEST_PANEL`.
const GROWTH: f64 = 6.0;
const LONGEST_PANEL: f64 = 30.0;

/// An infinite range is followed no further than this from the peak, nor past `e^700` widths.
const FARTHEST: f64 = 1e300;

const PLACES: &[f64] = grid::GRID_32.places;

/// `ln ∫ exp(ln_f(x)) dx` over `range`, where `ln_f` replaces nodes by their logarithms.
///
/// Panels spread from `peak` in the variable `asinh((x - at) / (3 width))`, which turns a
/// power-law tail into an exponential one. The first two cover `bulk`, if that is known.
pub(crate) fn integrate_panels(
    ln_f: &mut dyn FnMut(&mut [f64]),
    range: Interval,
    peak: Peak,
    bulk: Option<Interval>,
    tolerance: f64,
) -> Result<f64, Error> {
    require_positive(peak.width, "the width of the peak")?;
    let mut open = heapless::Vec::<_, OPEN_PANELS>::new();
    let mut sweep = Sweep {
        ln_f,
        centre: range.non_empty()?.nearest(peak.at),
        scale: (STRETCH * peak.width).min(range.length()),
        tolerance,
        ln_unit: f64::NEG_INFINITY,
        panels: Panels::new(&mut open),
    };
    sweep.run(range, bulk).ok_or(Error::NoConvergence)
}

/// An integral under way, over `u` with `x = centre + scale * sinh(u)`.
struct Sweep<'a> {
    ln_f: &'a mut dyn FnMut(&mut [f64]),
    centre: f64,
    scale: f64,
    tolerance: f64,
    /// The panels count in units of the highest value seen, so nothing overflows.
    ln_unit: f64,
    /// Each from its inner end to its outer end.
    panels: Panels<'a, [f64; 2]>,
}

impl Sweep<'_> {
    fn run(&mut self, range: Interval, bulk: Option<Interval>) -> Option<f64> {
        if range.length() <= self.scale {
            let [lower, upper] = [range.lower, range.upper].map(|end| self.distance_to(end));
            self.lay(-lower, upper)?;
            self.refine()?;
        } else {
            self.towards(range.upper, bulk.map(|bulk| bulk.upper))?;
            self.towards(range.lower, bulk.map(|bulk| bulk.lower))?;
        }
        Some(self.ln_unit + ln(self.panels.total().area) + ln(self.scale))
    }

    /// How far `end` is in `u`.
    fn distance_to(&self, end: f64) -> f64 {
        asinh(((end - self.centre).abs().min(FARTHEST) / self.scale).min(FARTHEST))
    }

    /// Adds the part between the centre and `end`.
    fn towards(&mut self, end: f64, faded: Option<f64>) -> Option<()> {
        let distance = end - self.centre;
        let cut_short = distance.abs() > FARTHEST || distance.abs() / self.scale > FARTHEST;
        let last = self.distance_to(end);
        let signed = |u: f64| u.copysign(distance);
        let (mut reached, mut length) = (0.0, faded.map_or(FIRST_PANEL, |x| self.distance_to(x)));
        while reached < last {
            let next = last.min(reached + length);
            let [previous, value] = self.lay(signed(reached), signed(next))?;
            let spacing = 0.5 * (next - reached) * (PLACES[PANEL - 1] - PLACES[PANEL - 2]);
            let (decay_length, ln_unit) = (spacing / ln(previous / value), self.ln_unit);
            self.refine()?;
            reached = next;
            let value =
                if ln_unit < self.ln_unit { value * exp(ln_unit - self.ln_unit) } else { value };
            let surplus = value * reached / self.negligible();
            if surplus <= 1.0 && (cut_short || reached == last || self.stays_low(signed(last))) {
                // In `u`, a power-law tail decays exponentially, so its remainder has a closed form.
                let extent = decay_length.max(0.0).min(reached).min(last - reached);
                self.panels.closed.area += value * extent;
                return Some(());
            }
            // The next panel ends where the tail, at its present decay, becomes negligible.
            let to_fade = decay_length * ln(20.0 * surplus);
            let longest = (GROWTH * reached).min(LONGEST_PANEL);
            length = if surplus > 1.0 && to_fade > 0.0 {
                to_fade.max(0.5).min(longest)
            } else {
                longest
            };
        }
        (!cut_short).then_some(())
    }

    #[inline(always)]
    fn refine(&mut self) -> Option<()> {
        loop {
            // A logarithm of 10^6 is not known to better than 10^-10, however fine the panels.
            let tolerance = self.tolerance + 4.0 * f64::EPSILON * self.ln_unit.abs().min(f64::MAX);
            let worst = self.panels.take_worst(|area| tolerance * area).ok()?;
            let Some([inner, outer]) = worst else { return Some(()) };
            let middle = 0.5 * (inner + outer);
            self.lay(middle, outer)?;
            self.lay(inner, middle)?;
        }
    }

    /// Adds a panel, and returns its last two samples.
    #[inline(never)]
    fn lay(&mut self, inner: f64, outer: f64) -> Option<[f64; 2]> {
        let (middle, half) = (0.5 * (inner + outer), 0.5 * (outer - inner));
        let mut values = [0.0; PANEL];
        self.sample(middle, half, PLACES, &mut values);
        self.panels.add([inner, outer], sum_of(&values).times(half.abs())).ok()?;
        Some([values[PANEL - 2], values[PANEL - 1]])
    }

    /// Whether the integrand is negligible just short of the range's end too.
    fn stays_low(&mut self, end: f64) -> bool {
        let mut value = [0.0];
        self.sample(0.0, end, &[1.0 - 1e-9], &mut value);
        value[0] * end.abs() <= self.negligible()
    }

    /// The area that a tail may have and be left out.
    fn negligible(&self) -> f64 {
        0.1 * self.tolerance * self.panels.total().area + f64::MIN_POSITIVE
    }

    /// The integrand over `u`, at `middle + half * place` for each place.
    fn sample(&mut self, middle: f64, half: f64, places: &[f64], values: &mut [f64]) {
        let Self { centre, scale, .. } = *self;
        lanes::combine(
            values,
            places,
            #[inline(always)]
            |_, place| centre + scale * sinh_cosh(middle + half * place).0,
        );
        (self.ln_f)(values);
        self.panels.evaluations = self.panels.evaluations.saturating_add(values.len() as u32);
        let highest =
            values.iter().fold(self.ln_unit, |top, &value| if value > top { value } else { top });
        if highest > self.ln_unit && highest.is_finite() {
            let shrink = exp(self.ln_unit - highest);
            self.ln_unit = highest;
            self.panels.closed = self.panels.closed.times(shrink);
            self.panels.open.iter_mut().for_each(|(_, sum)| *sum = sum.times(shrink));
        }
        // dx/du is computed again here, because storing it would take 256 more bytes of stack.
        let ln_unit = self.ln_unit.max(f64::MIN);
        lanes::combine(
            values,
            places,
            #[inline(always)]
            |ln_value, place| exp(ln_value - ln_unit) * sinh_cosh(middle + half * place).1,
        );
    }
}

/// Kept out of line, so that its locals are not on the stack while the integrand runs.
#[inline(never)]
fn sum_of(values: &[f64; PANEL]) -> Sum {
    let fit = Fit::new(grid::GRID_32, values);
    Sum { area: fit.area, error: fit.error_if_smooth() }
}

#[cfg_attr(feature = "simd", inline(always))]
fn sinh_cosh(u: f64) -> (f64, f64) {
    let (power, less_one) = exp_and_m1(u.abs());
    let inverse = 1.0 / power;
    let sinh = 0.5 * (less_one + less_one * inverse);
    (sinh.copysign(u), sinh + inverse)
}

fn asinh(x: f64) -> f64 {
    if x < 1e8 { ln_1p(x + x * x / (1.0 + sqrt(1.0 + x * x))) } else { ln(2.0 * x) }
}
