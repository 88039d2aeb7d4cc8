//! The function `x^a (1 - x)^b`: the binomial likelihood, the beta prior, and their product.

use super::gamma::{LN_SQRT_TAU, beta_remainder};
use super::wide::Wide;
use crate::error::{Error, require};
use crate::numeric::elementary::{
    exp_and_m1, ln_1p_minus, ln_growth, ln_growth_less_change_if, ln_quotient, sqrt,
};
use crate::numeric::lanes::{each, vectorised};
use crate::numeric::quadrature::Peak;
use crate::numeric::step::Steps;
use crate::{Interval, Step};

/// Below this relative change in `x` and `1 - x`, the linear terms of their logarithms cancel
/// each other and are taken out.
const NEAR: f64 = 0.25;

/// Up to this sum of shapes, rounding moves the mean by less than 1e-13 of the spread.
const PLAIN_UNTIL: f64 = 1e5;

/// Beyond these limits the mean of a beta density is too close to an end for an `f64`.
pub(crate) fn require_shape(shape: f64) -> Result<(), Error> {
    require((1e-100..=2e19).contains(&shape), "each shape of a beta", "between 1e-100 and 2e19")
}

/// `K = x^a y^b`, where `x` runs from 0 to 1 over the span from `start` to 1, and `y = 1 - x`.
///
/// `K` is the beta(a, b) density per unit of log odds, up to the factor `B(a, b)`.
#[derive(Clone, Copy, Debug)]
pub struct BetaKernel {
    a: Wide,
    b: Wide,
    start: f64,
}

/// A position in the span, with each quantity to full relative precision.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub x: f64,
    pub y: f64,
    /// `a y - b x`: how far the mean lies above `x`, times `a + b`.
    pub excess: f64,
}

impl BetaKernel {
    pub(crate) fn from_shapes(a: f64, b: f64) -> Self {
        Self { a: Wide::from_f64(a), b: Wide::from_f64(b), start: 0.0 }
    }

    #[inline]
    pub(crate) fn from_counts(a: u64, b: u64) -> Self {
        Self { a: Wide::from_count(a), b: Wide::from_count(b), start: 0.0 }
    }

    /// The same shape over the span from -1 to 1.
    pub(crate) fn stretched(self) -> Self {
        Self { start: -1.0, ..self }
    }

    #[inline]
    pub(crate) fn times(&self, other: &Self) -> Self {
        Self { a: self.a.plus(other.a), b: self.b.plus(other.b), start: self.start }
    }

    pub(crate) fn shapes(&self) -> (f64, f64) {
        (self.a.high, self.b.high)
    }

    pub(crate) fn span(&self) -> Interval {
        Interval::new(self.start, 1.0)
    }

    /// The span without its ends, where `K` is zero.
    pub(crate) fn interior(&self) -> Interval {
        Interval::new(self.start.next_up(), 1f64.next_down())
    }

    /// Where `K` is highest within `piece`, and how wide it is there in log odds.
    pub(crate) fn peak(&self, piece: Interval) -> Peak {
        let (a, b) = self.shapes();
        let at = self.interior().nearest(piece.nearest((a + b * self.start) / (a + b)));
        let Position { x, y, excess } = self.position(at);
        // The width is at most 1: even a wide beta changes its slope within one unit of log odds.
        Peak { at, width: 1.0 / sqrt(((a + b) * x * y + excess * excess).max(1.0)) }
    }

    /// Each span has its own function, so that a program that only has rates links only theirs.
    #[inline(always)]
    pub(super) fn position(&self, value: f64) -> Position {
        if self.start == 0.0 { self.in_unit_span(value) } else { self.in_stretched_span(value) }
    }

    fn in_unit_span(&self, value: f64) -> Position {
        self.locate(value, false)
    }

    fn in_stretched_span(&self, value: f64) -> Position {
        self.locate(value, true)
    }

    #[inline(always)]
    fn locate(&self, value: f64, is_stretched: bool) -> Position {
        let (start, per_length) = if is_stretched { (-1.0, 0.5) } else { (0.0, 1.0) };
        let ((a, b), x, y) =
            (self.shapes(), (value - start) * per_length, (1.0 - value) * per_length);
        let excess = if a + b < PLAIN_UNTIL {
            a * y - b * x
        } else {
            let weighted_mean = if is_stretched { self.a.plus(self.b.negated()) } else { self.a };
            weighted_mean.minus(self.a.plus(self.b).times(value)) * per_length
        };
        Position { x, y, excess }
    }

    /// `ln(K(value) / B(a, b))`, in Loader's deviance form, where no large terms cancel.
    pub(crate) fn ln_normalised(&self, value: f64) -> f64 {
        self.ln_normalised_over(value, 1.0)
    }

    /// The same, minus `ln(divisor)`, without computing a second logarithm.
    #[inline]
    pub(crate) fn ln_normalised_over(&self, value: f64, divisor: f64) -> f64 {
        let (a, b) = self.shapes();
        let Position { x, y, excess } = self.position(value);
        let deviance = |shape: f64, share: f64, gain: f64| {
            if gain.abs() < NEAR * shape {
                shape * ln_1p_minus(gain / shape)
            } else {
                shape * ln_quotient(share, shape / (a + b)) - gain
            }
        };
        let at_mean =
            ln_quotient(sqrt(a * b / (a + b)), divisor) - LN_SQRT_TAU - beta_remainder(a, b);
        at_mean + deviance(a, x, -excess) + deviance(b, y, excess)
    }

    /// `ln(K(to) / K(from))`.
    pub(crate) fn ln_ratio(&self, step: Step) -> f64 {
        self.seen_from(step.from).ln_ratio(step)
    }

    /// Adds the same for each step to its sum.
    #[inline(never)]
    pub(crate) fn add_ln_ratios<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        self.seen_from(steps.from).add_ln_ratios(steps, sums);
    }

    /// Takes `steps` over the log odds in `values`, and replaces those by the same ratios.
    #[inline(never)]
    pub(crate) fn step_in_log_odds<const N: usize>(
        &self,
        values: &mut [f64; N],
        steps: &mut Steps<N>,
    ) {
        let view = self.seen_from(steps.from);
        vectorised::<N>(
            #[inline(always)]
            || {
                for (i, &t) in values.iter().enumerate() {
                    Step { to: steps.to[i], offset: steps.offsets[i], .. } =
                        view.step_by_log_odds(t);
                }
            },
        );
        view.replace_by_ln_ratios(values);
    }

    /// What all steps from one value have in common.
    #[inline]
    pub(crate) fn seen_from(&self, from: f64) -> BetaView {
        let (a, b) = self.shapes();
        BetaView { a, b, start: self.start, from, here: self.position(from) }
    }
}

/// A [`BetaKernel`] relative to its value at `from`.
#[derive(Clone, Copy)]
pub(crate) struct BetaView {
    a: f64,
    b: f64,
    start: f64,
    pub(super) from: f64,
    here: Position,
}

impl BetaView {
    /// `ln(K(to) / K(from))`.
    #[cfg_attr(feature = "simd", inline(always))]
    pub fn ln_ratio(&self, step: Step) -> f64 {
        if step.offset == 0.0 {
            return 0.0;
        }
        let is_near = step.offset.abs() < NEAR * (self.from - self.start)
            && step.offset.abs() < NEAR * (1.0 - self.from);
        let (ln_x_power, u) = self.ln_power(step, self.start, self.a, is_near);
        let (ln_y_power, v) = self.ln_power(step, 1.0, self.b, is_near);
        ln_x_power + ln_y_power + if is_near { self.here.excess * (u - v) } else { 0.0 }
    }

    /// Adds the same for each step to its sum.
    #[inline(always)]
    pub fn add_ln_ratios<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        vectorised::<N>(
            #[inline(always)]
            || *sums = each!(N, |i| self.ln_ratio(steps.at(i)) + sums[i]),
        );
    }

    /// Replaces distances in log odds by the same, also where `to` would round to an end.
    pub fn replace_by_ln_ratios<const N: usize>(&self, values: &mut [f64; N]) {
        vectorised::<N>(
            #[inline(always)]
            || *values = each!(N, |i| self.ln_ratio_by_log_odds(values[i])),
        );
    }

    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_ratio_by_log_odds(&self, t: f64) -> f64 {
        // Mirrored so that the exponential cannot overflow: `share` shrinks, `rest` grows.
        let Position { x, y, excess } = self.here;
        let (share, rest, shrinking, growing) =
            if t < 0.0 { (x, y, self.a, self.b) } else { (y, x, self.b, self.a) };
        let (factor, change) = exp_and_m1(-t.abs());
        let total = rest + share * factor;
        if t.abs() < NEAR {
            let gain = -change / total;
            let linear = excess * gain.copysign(t);
            return shrinking * ln_1p_minus(-rest * gain)
                + growing * ln_1p_minus(share * gain)
                + linear;
        }
        let ln_total = ln_growth(share * change, total, 1.0);
        // Where `share` is nearly all, it shrinks by far less than `factor`.
        let ln_shrunk = if share * factor > rest {
            -ln_growth(-rest * change / factor, total, factor)
        } else {
            -t.abs() - ln_total
        };
        shrinking * ln_shrunk - growing * ln_total
    }

    /// How far `to` is in log odds.
    pub fn log_odds_to(&self, to: f64) -> f64 {
        let step = Step::between(self.from, to);
        self.ln_power(step, self.start, 1.0, false).0 - self.ln_power(step, 1.0, 1.0, false).0
    }

    /// The step that goes `t` in log odds.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    pub fn step_by_log_odds(&self, t: f64) -> Step {
        let (end, other_end) = if t < 0.0 { (self.start, 1.0) } else { (1.0, self.start) };
        let (from, ahead, behind) = (self.from, end - self.from, self.from - other_end);
        let (factor, change) = exp_and_m1(-t.abs());
        let stretch = 1.0 / (behind + ahead * factor);
        let offset = -ahead * change * (behind * stretch);
        let left_over = ahead * factor * (ahead + behind) * stretch;
        let to = if offset.abs() < left_over.abs() { from + offset } else { end - left_over };
        Step { from, to, offset }
    }

    /// The logarithm of the factor by which a `power` of the distance from `end` changes, less its
    /// linear term if the step `is_near`; and the relative change of that distance.
    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_power(&self, step: Step, end: f64, power: f64, is_near: bool) -> (f64, f64) {
        let distance = self.from - end;
        let (change, after) = (step.offset / distance, step.past(end).abs());
        let ln_factor = ln_growth_less_change_if(is_near, change, after, distance.abs());
        // 0^0 is 1 here, so that zero failures are possible at a rate of zero.
        (if power == 0.0 { 0.0 } else { power * ln_factor }, change)
    }
}
