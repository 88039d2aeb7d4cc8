//! The crate's own integrals: smooth functions with one peak, whose place and width are known.
//!
//! Panels go outwards from the peak and stop where a tail has faded. Most of the area comes first,
//! so each panel can be judged at once, and halved if need be. None has to be kept for later.

mod samples;
mod stretch;

use samples::{BATCH, PLACES, Samples};
use stretch::Stretch;

use super::TOLERANCE;
use super::adaptive::{MAX_EVALUATIONS, Sum};
use crate::interval::Interval;
use crate::numeric::elementary::{exp, exp_and_m1, ln, ln_1p, sqrt};
use crate::numeric::lanes::{PANEL, STAGE, Stage, each, vectorised};

/// All panels together may have this many times the error allowed to one.
const SUMMED_ERRORS: f64 = 32.0;

const MAX_PANELS: u16 = (MAX_EVALUATIONS as usize / PANEL) as u16;

/// The map `x = STRETCH * width * sinh(u)` is close to linear for this many widths.
const STRETCH: f64 = 3.0;

/// The first panel ends at `3 sinh(1.8) = 8.8` widths, where a bell curve is down to 1e-17.
const FIRST_PANEL: f64 = 1.8;

/// Each further panel is at most this many times the distance covered, and no longer than
/// `LONGEST_PANEL`.
const GROWTH: f64 = 6.0;
const LONGEST_PANEL: f64 = 30.0;
const SHORTEST_PANEL: f64 = 0.5;

/// An infinite range is followed no further than this from the peak, nor past `e^700` widths.
const FARTHEST: f64 = 1e300;

/// A logarithm this far above the supposed height becomes the height, so that nothing overflows.
const HEADROOM: f64 = 8.0;

/// The area expected once any sample is above zero. Fainter flanks may be cut off by underflow.
const FAINT: f64 = 1e-250;

/// Replaces nodes by the logarithm of the integrand there.
type LnIntegrand<'a> = &'a dyn Fn(&mut Stage);

/// The integral of a function whose peak is at zero.
///
/// It is taken over `u` with `x = origin + scale sinh(u)`, which turns a power-law tail into an
/// exponential one. All that outlasts a panel is kept here, and the steps between panels are kept
/// out of line, so that little else is on the stack while the integrand runs.
pub(crate) struct Sweep {
    range: Interval,
    origin: f64,
    scale: f64,
    /// Where the area lies, if that is known. The first two panels then cover it.
    pub bulk: Option<Interval>,
    /// The logarithm of the integrand at zero. The area is relative to it.
    pub ln_height: f64,
    /// The error allowed to each panel, as a share of the area so far.
    pub tolerance: f64,
    /// Whether the integrand is known to have no kink, and no pole close to the axis of `u`.
    pub is_analytic: bool,
    /// Areas count in this unit, which rises if the integrand goes far above its height.
    ln_unit: f64,
    /// By how much it has just done so.
    ln_rise: f64,
    total: Sum,
    /// The least total that the panels which had to be halved suggest.
    expected_area: f64,
    panels: u16,
    /// The `u` from which the panels spread, and the `u` of the end that they now go towards.
    start: f64,
    end: f64,
    /// Whether the range goes on beyond that end.
    is_cut_short: bool,
    stretch: Stretch,
}

impl Sweep {
    pub fn new(range: Interval, width: f64) -> Self {
        Self {
            range,
            origin: 0.0,
            scale: (STRETCH * width).min(range.length()),
            bulk: None,
            ln_height: 0.0,
            tolerance: TOLERANCE,
            is_analytic: false,
            ln_unit: 0.0,
            ln_rise: 0.0,
            total: Sum::default(),
            expected_area: 0.0,
            panels: 0,
            start: 0.0,
            end: 0.0,
            is_cut_short: false,
            stretch: Stretch::new(0.0, 0.0),
        }
    }

    /// Moves poles at `real ± i imaginary` to `u = ±i π / 2`, where panels hardly feel them.
    pub fn avoid_poles(&mut self, real: f64, imaginary: f64) {
        // The ends of a much shorter range would lose their digits in `u`.
        if self.range.length() > 0.5 * imaginary {
            (self.origin, self.scale) = (real, imaginary);
            self.start = self.u_at(0.0);
        }
    }

    /// `ln ∫ exp(ln_f(x) - ln_height) dx`; `None` if it cannot be had to the tolerance.
    #[inline(never)]
    pub fn ln_area(&mut self, ln_f: LnIntegrand<'_>) -> Option<f64> {
        let (mut samples, mut values) = (Samples::default(), [0.0; BATCH]);
        for is_upper in [true, false] {
            self.set_out(is_upper)?;
            while !self.stretch.is_covered() {
                samples.clear();
                for places in PLACES.as_chunks::<BATCH>().0 {
                    let stages = values.as_chunks_mut().0.iter_mut().zip(places.as_chunks().0);
                    stages.for_each(|(values, places)| self.sample(ln_f, Some(places), values));
                    samples.add(&values);
                }
                self.judge(&samples)?;
                if self.stretch.is_covered() {
                    let is_low = self.is_low(samples.last(), &self.stretch.outer);
                    let has_faded = is_low && self.stays_low(ln_f);
                    self.go_on(&samples, has_faded)?;
                }
            }
        }
        self.ln_total()
    }

    /// The result, if the errors of all panels together are small enough.
    #[inline(never)]
    fn ln_total(&self) -> Option<f64> {
        let Sum { area, error } = self.total;
        // The integrand is one unit high somewhere. With hardly any area, the panels missed that.
        (area > f64::EPSILON && error < SUMMED_ERRORS * self.allowed(area))
            .then(|| self.ln_unit + ln(area) + ln(self.scale))
    }

    /// Chooses the first stretch towards one end of the range.
    #[inline(never)]
    fn set_out(&mut self, is_upper: bool) -> Option<()> {
        if self.range.length() <= self.scale {
            // One panel will do for both sides.
            self.start = self.u_at(self.range.lower);
        }
        let end_of = |interval: Interval| if is_upper { interval.upper } else { interval.lower };
        let end = end_of(self.range);
        self.is_cut_short = end.abs() > FARTHEST || end.abs() / self.scale > FARTHEST;
        self.end = self.u_at(end);
        let length = self.bulk.map_or(FIRST_PANEL, |bulk| self.u_at(end_of(bulk)) - self.start);
        self.stretch = Stretch::towards(self.start, self.end, length.abs().max(SHORTEST_PANEL));
        (self.scale > 0.0 && self.scale.is_finite()).then_some(())
    }

    fn u_at(&self, x: f64) -> f64 {
        let distance = x - self.origin;
        asinh((distance.abs().min(FARTHEST) / self.scale).min(FARTHEST)).copysign(distance)
    }

    /// Adds the panel just sampled if it is accurate enough, and else has it sampled again.
    #[inline(never)]
    fn judge(&mut self, samples: &Samples) -> Option<()> {
        self.panels += 1;
        if self.ln_rise > 0.0 {
            // A value of one unit has been seen, so some area is still to come.
            (self.total, self.expected_area) = (self.total.times(exp(-self.ln_rise)), FAINT);
            (self.ln_unit, self.ln_rise) = (self.ln_unit + self.ln_rise, 0.0);
            return (self.panels < MAX_PANELS).then_some(());
        }
        let sum = samples.sum(self.is_analytic).times(self.stretch.panel().1.abs());
        let total = self.total.plus(sum);
        let expected = total.area.max(self.expected_area);
        // With no area at all, the nodes have missed the peak.
        if sum.error > self.allowed(expected) || expected == 0.0 {
            let least = (total.area - sum.error).max(sum.error.min(FAINT));
            self.expected_area = self.expected_area.max(least);
            self.stretch.halve()?;
        } else {
            self.total = total;
            self.stretch.advance();
        }
        (total.area.is_finite() && self.panels < MAX_PANELS).then_some(())
    }

    /// The error allowed to one panel.
    fn allowed(&self, area: f64) -> f64 {
        // A logarithm of 10^6 is not known to better than 10^-10, however fine the panels.
        (self.tolerance + 4.0 * f64::EPSILON * (self.ln_height + self.ln_unit).abs()) * area
    }

    /// Whether a tail that has this height at `u` is negligible.
    #[inline(never)]
    fn is_low(&self, value: &f64, u: &f64) -> bool {
        self.surplus(*value, *u) <= 1.0
    }

    /// Whether the integrand does not rise again towards the end of the range.
    #[inline(always)]
    fn stays_low(&mut self, ln_f: LnIntegrand<'_>) -> bool {
        self.bulk.is_some() || self.is_cut_short || self.stretch.outer == self.end || {
            let mut values = [0.0; STAGE];
            self.sample(ln_f, None, &mut values);
            self.ln_rise = 0.0;
            self.is_low(&values[0], &self.end)
        }
    }

    /// How many times too large a tail is to be left out, if it has this height at `u`.
    fn surplus(&self, value: f64, u: f64) -> f64 {
        let negligible = 0.1 * self.tolerance * self.total.area + f64::MIN_POSITIVE;
        value * (u - self.start).abs() / negligible
    }

    /// After the last panel of a stretch, chooses the next stretch or ends this side.
    #[inline(never)]
    fn go_on(&mut self, samples: &Samples, has_faded: bool) -> Option<()> {
        let (value, outer) = (*samples.last(), self.stretch.outer);
        let decay_length = self.stretch.panel().1.abs() * samples.decay_length();
        let reached = (outer - self.start).abs();
        if has_faded {
            // In `u`, a power-law tail decays exponentially, so its remainder has a closed form.
            let extent = decay_length.max(0.0).min(reached).min((self.end - outer).abs());
            self.total.area += value * extent;
            return Some(());
        }
        // The next stretch ends where the tail, at its present decay, becomes negligible.
        let surplus = self.surplus(value, outer);
        let to_fade = decay_length * ln(20.0 * surplus);
        let longest = (GROWTH * reached).min(LONGEST_PANEL);
        let is_fading = surplus > 1.0 && to_fade > 0.0;
        let length = if is_fading { to_fade.max(SHORTEST_PANEL).min(longest) } else { longest };
        self.stretch = Stretch::towards(outer, self.end, length);
        (outer != self.end || !self.is_cut_short).then_some(())
    }

    /// The integrand over `u`, at these places in the next panel, or else just short of the end.
    #[inline(never)]
    fn sample(&mut self, ln_f: LnIntegrand<'_>, places: Option<&Stage>, values: &mut Stage) {
        vectorised::<STAGE>(
            #[inline(always)]
            || {
                let mut slopes = [0.0; STAGE];
                self.place_nodes(places, values, &mut slopes);
                ln_f(values);
                self.exponentiate(values, &slopes);
            },
        );
    }

    /// Sets each node's `x`, and `dx/du` in units of the scale.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn place_nodes(&self, places: Option<&Stage>, nodes: &mut Stage, slopes: &mut Stage) {
        let ((middle, half), places) = match places {
            Some(places) => (self.stretch.panel(), places),
            None => ((self.end, self.start - self.end), &[1e-9; STAGE]),
        };
        for i in 0..STAGE {
            let (sinh, cosh) = sinh_cosh(middle + half * places[i]);
            (nodes[i], slopes[i]) = (self.origin + self.scale * sinh, cosh);
        }
    }

    /// Turns logarithms into values in the present unit, and notes any that is far above it.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn exponentiate(&mut self, values: &mut Stage, slopes: &Stage) {
        let rises = each!(STAGE, |i| values[i] - self.ln_height - self.ln_unit);
        *values = each!(STAGE, |i| exp(rises[i]) * slopes[i]);
        if rises.iter().fold(false, |any, &rise| any | (rise > HEADROOM)) {
            self.ln_rise = rises.into_iter().fold(self.ln_rise, f64::max);
        }
    }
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
