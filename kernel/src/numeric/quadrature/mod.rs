//! Adaptive Gauss-Legendre quadrature in the log domain.

mod rule;

use heapless::Vec;

use crate::error::{Error, require_finite, require_positive};
use crate::interval::Interval;
use crate::numeric::elementary::{exp, exp_and_m1, ln, ln_1p, sqrt};
use crate::numeric::lanes;

/// The relative error that the crate asks of its own integrals.
pub const TOLERANCE: f64 = 1e-12;

/// The map `x = STRETCH * width * sinh(u)` is close to linear for this many widths.
const STRETCH: f64 = 3.0;

/// The first panel ends at `3 sinh(1.8) = 8.8` widths, where a bell curve is down to 1e-17.
const FIRST_PANEL: f64 = 1.8;

/// Each further panel is at most this many times the distance covered, and no longer than
/// `LONGEST_PANEL`, so that a sudden drop cannot lie unseen between a panel's end and
/// its last node.
const GROWTH: f64 = 6.0;
const LONGEST_PANEL: f64 = 30.0;

/// An infinite range is followed no further than this from the peak, nor past `e^700` widths.
const FARTHEST: f64 = 1e300;

/// The most halvings of a panel: enough to close in on a jump to a part in 10^12.
const STACK_DEPTH: usize = 40;

/// The budget that bounds the running time on any input.
const MAX_EVALUATIONS: u32 = 50_000;

/// Where a function is highest, and how far from there it changes noticeably.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Peak {
    /// The position of the maximum, to within a width or two.
    pub at: f64,
    /// The standard deviation of a bell, or the decay length of a slope. Too small is safe.
    pub width: f64,
}

/// The result of [`integrate`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Integral {
    /// The logarithm of the integral.
    pub ln_value: f64,
    /// An estimate of the integral's relative error, which is the absolute error of `ln_value`.
    pub relative_error: f64,
    /// How often the integrand was called.
    pub evaluations: u32,
}

/// `ln ∫ exp(ln_f(x)) dx` over `range`, to the relative `tolerance`.
///
/// The integrand must be bounded and have one peak, though it may rise again towards a finite
/// end. Panels of 32 nodes spread from `peak` in the variable `asinh((x - at) / (3 width))`,
/// which turns a power-law tail into an exponential one, and are bisected where their error
/// estimate is too large. NaN, a tail that does not end and a detail that cannot be resolved
/// give [`Error::NoConvergence`].
///
/// ```
/// use deciban::Interval;
/// use deciban::quadrature::{Peak, integrate};
///
/// let cauchy = |x: f64| -(x * x).ln_1p();
/// let area = integrate(cauchy, Interval::REAL, Peak { at: 0.0, width: 1.0 }, 1e-12)?;
/// assert!((area.ln_value.exp() - std::f64::consts::PI).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
pub fn integrate(
    mut ln_f: impl FnMut(f64) -> f64,
    range: Interval,
    peak: Peak,
    tolerance: f64,
) -> Result<Integral, Error> {
    integrate_panels(
        &mut |nodes| nodes.iter_mut().for_each(|x| *x = ln_f(*x)),
        range,
        peak,
        tolerance,
    )
}

/// The same for an integrand that replaces many nodes at a time by its logarithms.
pub(crate) fn integrate_panels(
    ln_f: &mut dyn FnMut(&mut [f64]),
    range: Interval,
    peak: Peak,
    tolerance: f64,
) -> Result<Integral, Error> {
    require_finite(peak.at, "the position of the peak")?;
    require_positive(peak.width, "the width of the peak")?;
    require_positive(tolerance, "the tolerance")?;
    let mut sweep = Sweep {
        ln_f,
        centre: range.non_empty()?.nearest(peak.at),
        scale: (STRETCH * peak.width).min(range.length()),
        tolerance,
        ln_unit: f64::NEG_INFINITY,
        total: 0.0,
        error: 0.0,
        edge: OuterEnd::default(),
        evaluations: 0,
    };
    for end in [range.upper, range.lower] {
        sweep.towards(end)?;
    }
    Ok(Integral {
        ln_value: sweep.ln_unit + ln(sweep.total) + ln(sweep.scale),
        relative_error: if sweep.total > 0.0 { sweep.error / sweep.total } else { 0.0 },
        evaluations: sweep.evaluations,
    })
}

/// An integral under way, over `u` with `x = centre + scale * sinh(u)`.
struct Sweep<'a> {
    ln_f: &'a mut dyn FnMut(&mut [f64]),
    centre: f64,
    scale: f64,
    tolerance: f64,
    /// `total` and `error` count in units of the highest value seen, so nothing overflows.
    ln_unit: f64,
    total: f64,
    error: f64,
    edge: OuterEnd,
    evaluations: u32,
}

/// The integrand at the outer end of the last panel.
#[derive(Clone, Copy, Default)]
struct OuterEnd {
    value: f64,
    /// The value at the node before, and how far before that is.
    previous: f64,
    spacing: f64,
}

impl Sweep<'_> {
    /// Adds the part between the centre and `end`.
    fn towards(&mut self, end: f64) -> Result<(), Error> {
        let distance = end - self.centre;
        let widths = distance.abs().min(FARTHEST) / self.scale;
        let cut_short = distance.abs() > FARTHEST || widths > FARTHEST;
        let last = asinh(widths.min(FARTHEST));
        let signed = |u: f64| u.copysign(distance);
        let (mut reached, mut length) = (0.0, FIRST_PANEL);
        while reached < last {
            let next = last.min(reached + length);
            self.add(signed(reached), signed(next))?;
            reached = next;
            let OuterEnd { value, previous, spacing } = self.edge;
            let (surplus, decay_length) =
                (value * reached / self.negligible(), spacing / ln(previous / value));
            if surplus <= 1.0 && (cut_short || reached == last || self.stays_low(signed(last))) {
                // In `u`, a power-law tail decays exponentially, so its remainder has a closed form.
                self.total += value * decay_length.max(0.0).min(reached).min(last - reached);
                return Ok(());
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
        if cut_short { Err(Error::NoConvergence) } else { Ok(()) }
    }

    /// Adds the part between `inner` and `outer`, inner half first: it is likely the larger, and
    /// the more of the total is known, the less accuracy the rest needs.
    fn add(&mut self, mut inner: f64, end: f64) -> Result<(), Error> {
        // The panels still to do, each as the number of halvings that made it.
        let mut pending = Vec::<u8, STACK_DEPTH>::new();
        let (whole, mut halvings) = (end - inner, 0);
        loop {
            let length = whole * f64::from_bits((1023 - u64::from(halvings)) << 52);
            let outer = if pending.is_empty() { end } else { inner + length };
            let (area, error) = self.panel(inner, outer)?;
            // A logarithm of 10^6 is not known to better than 10^-10, however fine the panels.
            let noise = 4.0 * f64::EPSILON * self.ln_unit.abs().min(f64::MAX);
            if error <= (self.tolerance + noise) * (self.total + area) {
                self.total += area;
                self.error += error;
                let Some(next) = pending.pop() else { return Ok(()) };
                (inner, halvings) = (outer, next);
            } else if usize::from(halvings) < STACK_DEPTH && pending.push(halvings + 1).is_ok() {
                halvings += 1;
            } else {
                return Err(Error::NoConvergence);
            }
        }
    }

    fn panel(&mut self, inner: f64, outer: f64) -> Result<(f64, f64), Error> {
        let (middle, half) = (0.5 * (inner + outer), 0.5 * (outer - inner));
        let mut values = [0.0; rule::NODES.len()];
        self.sample(middle, half, &rule::NODES, &mut values);
        let spacing = half.abs() * (rule::NODES[0] - rule::NODES[1]);
        self.edge = OuterEnd { value: values[0], previous: values[1], spacing };
        let (area, error) = rule::apply(&values);
        let is_sound = area.is_finite() && self.evaluations <= MAX_EVALUATIONS;
        if is_sound {
            Ok((area * half.abs(), error * half.abs()))
        } else {
            Err(Error::NoConvergence)
        }
    }

    /// Whether the integrand is negligible just short of the range's end too.
    fn stays_low(&mut self, end: f64) -> bool {
        let mut value = [0.0];
        self.sample(0.0, end, &[1.0 - 1e-9], &mut value);
        value[0] * end.abs() <= self.negligible()
    }

    /// The area that a tail may have and be left out.
    fn negligible(&self) -> f64 {
        0.1 * self.tolerance * self.total + f64::MIN_POSITIVE
    }

    /// The integrand over `u`, at `middle + half * node` for each node.
    fn sample(&mut self, middle: f64, half: f64, nodes: &[f64], values: &mut [f64]) {
        let Self { centre, scale, .. } = *self;
        lanes::combine(
            values,
            nodes,
            #[inline(always)]
            |_, node| centre + scale * sinh_cosh(middle + half * node).0,
        );
        (self.ln_f)(values);
        self.evaluations = self.evaluations.saturating_add(values.len() as u32);
        let highest =
            values.iter().fold(self.ln_unit, |top, &value| if value > top { value } else { top });
        if highest > self.ln_unit && highest.is_finite() {
            let shrink = exp(self.ln_unit - highest);
            (self.ln_unit, self.total, self.error) =
                (highest, self.total * shrink, self.error * shrink);
        }
        // dx/du is computed again here, because storing it would take 256 more bytes of stack.
        let ln_unit = self.ln_unit.max(f64::MIN);
        lanes::combine(
            values,
            nodes,
            #[inline(always)]
            |ln_value, node| exp(ln_value - ln_unit) * sinh_cosh(middle + half * node).1,
        );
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
