//! Integrating a likelihood times a prior density.

use super::prior::Support;
use crate::likelihood::{Likelihood, ln_ratio};
use crate::numeric::density::Density;
use crate::numeric::elementary::{exp, hypot, ln, sqrt};
use crate::numeric::lanes::{self, STAGE};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::{Peak, TOLERANCE, integrate_panels};
use crate::numeric::step::Steps;
use crate::{Error, Interval, Step};

/// Enough to cross the range of an `f64` by doubling, and to shrink back.
const MAX_CLIMBING_STEPS: usize = 5000;

/// Two peaks closer than this many widths of the wider one are integrated as one.
const MERGE_WIDTHS: f64 = 3.0;

/// A prior within this many widths of the data, and at least this share as wide, agrees with them.
const AGREEING_WIDTHS: f64 = 5.0;
const NARROWEST_PRIOR: f64 = 0.1;

/// At this many widths, a bell curve is down to 1e-14.
const FADING_WIDTHS: f64 = 8.0;

/// A likelihood times a prior density: the posterior, up to a constant factor.
///
/// Under a beta prior, distances are in log odds, which removes the singularities at its ends.
pub(crate) struct Product<'a> {
    pub likelihood: &'a dyn Likelihood,
    pub density: &'a Density,
}

impl Product<'_> {
    #[inline(never)]
    pub fn ln_ratio(&self, step: Step) -> f64 {
        ln_ratio(self.likelihood, step) + self.density.ln_ratio(step)
    }

    pub fn mass(&self, support: Support) -> Result<Mass, Error> {
        let first = self.mass_of_piece(support.first)?;
        let Some(second) = support.second else { return Ok(first) };
        Ok(first.plus(self.mass_of_piece(second)?, |step| self.ln_ratio(step)))
    }

    /// Where data and prior disagree, there may be a peak near each, or a single one between.
    fn mass_of_piece(&self, piece: Interval) -> Result<Mass, Error> {
        if let Some(closed_form) = self.likelihood.closed_form(self.density, piece) {
            return closed_form;
        }
        if let Some((peak, bulk)) = self.evident_peak(piece) {
            return self.mass_around(peak, Some(bulk), piece);
        }
        let (first, second) = self.climbed_peaks(piece)?;
        let Some((border, second)) = second else { return self.mass_around(first, None, piece) };
        let below = self.mass_around(first, None, Interval { upper: border, ..piece })?;
        let above = self.mass_around(second, None, Interval { lower: border, ..piece })?;
        Ok(below.plus(above, |step| self.ln_ratio(step)))
    }

    /// The product's peak where no search is needed, as data and prior agree and are alike in width.
    /// With it come the distances from there within which the area lies.
    #[inline(never)]
    fn evident_peak(&self, piece: Interval) -> Option<(Peak, Interval)> {
        if !self.likelihood.is_log_concave() || matches!(self.density, Density::Beta(_)) {
            return None;
        }
        let (data, prior) = (self.likelihood.peak()?, self.density.peak(Interval::REAL)?);
        let spread = hypot(data.width, prior.width);
        let (distance, share) = ((data.at - prior.at).abs() / spread, prior.width / spread);
        // Far out, a heavy tail pulls less than a normal one would.
        let softening = match *self.density {
            Density::Student { df, .. } => 1.0 + distance * distance / (df + 1.0),
            _ => 1.0,
        };
        let (pull, give) = (1.0 - share * share, share * share * softening);
        let weight = give / (give + pull);
        let (at, width) = (prior.at + (data.at - prior.at) * weight, data.width * sqrt(weight));
        let inside = piece.nearest(at);
        let is_near = distance < AGREEING_WIDTHS && (inside - at).abs() < AGREEING_WIDTHS * width;
        // Under a heavy-tailed prior, only the likelihood makes the product fade.
        let (top, fading) = match self.density {
            Density::Student { .. } => (0.5 * (data.at + at) - inside, FADING_WIDTHS * data.width),
            _ => (at - inside, (FADING_WIDTHS + 0.8) * width),
        };
        let bulk = Interval::new(top - fading, top + fading);
        (is_near && share > NARROWEST_PRIOR).then_some((Peak { at: inside, width }, bulk))
    }

    /// The lower peak and, if there is another, the border between them and that one.
    #[inline(never)]
    fn climbed_peaks(&self, piece: Interval) -> Result<(Peak, Option<(f64, Peak)>), Error> {
        let starts = match (*self.density, self.likelihood.peak()) {
            (Density::Normal { mean, sd }, Some(data)) if self.likelihood.is_log_concave() => {
                // Start where the peak would be if the likelihood were a normal curve too.
                let share = sd / hypot(sd, data.width);
                let at = piece.nearest(mean * (1.0 - share * share) + data.at * share * share);
                [Some(Peak { at, width: data.width * share }), None]
            }
            _ => [self.likelihood_peak(piece), self.density.peak(piece)],
        };
        let mut peaks = [None; 2];
        for (peak, start) in peaks.iter_mut().zip(starts) {
            *peak = start.map(|start| self.climb(start, piece)).transpose()?.flatten();
        }
        let (lower, upper) = match peaks {
            [Some(a), Some(b)] => {
                if a.at < b.at {
                    (a, b)
                } else {
                    (b, a)
                }
            }
            [Some(only), None] | [None, Some(only)] => return Ok((only, None)),
            [None, None] => return Err(Error::NoConvergence),
        };
        Ok(match self.valley(lower, upper) {
            Some(border) => (lower, Some((border, upper))),
            None => (if lower.width < upper.width { lower } else { upper }, None),
        })
    }

    /// A value between two peaks that is lower than both; `None` if they are best taken as one.
    fn valley(&self, lower: Peak, upper: Peak) -> Option<f64> {
        let distance = self.distance(lower.at, upper.at);
        if distance < MERGE_WIDTHS * lower.width.max(upper.width) {
            return None;
        }
        let rises = |from: Peak, t: f64| self.ln_value(from.at, t) > self.ln_value(from.at, 0.0);
        let (lesser, mut t) = match rises(lower, 0.5 * distance) {
            true => (lower, 0.5 * distance),
            false => (upper, -0.5 * distance),
        };
        while t.abs() > lesser.width && rises(lesser, t) {
            t *= 0.5;
        }
        Some(self.step(lesser.at, t).to).filter(|&border| lower.at < border && border < upper.at)
    }

    /// Where the likelihood and the prior have steep, opposite slopes, their rounding errors limit
    /// the tolerance. ln BF10 is then about the slope squared, so it keeps ten digits.
    #[inline(never)]
    fn prior_slope(&self, peak: Peak, reach: Interval) -> f64 {
        let change = |t| self.density.ln_ratio(self.step(peak.at, reach.nearest(t))).abs();
        change(-peak.width).min(change(peak.width))
    }

    fn mass_around(
        &self,
        peak: Peak,
        bulk: Option<Interval>,
        piece: Interval,
    ) -> Result<Mass, Error> {
        let (anchor, reach) = (peak.at, self.reach(peak.at, piece));
        let slope = if bulk.is_some() { 0.0 } else { self.prior_slope(peak, reach) };
        let ln_area = integrate_panels(
            &mut |nodes| self.ln_values(anchor, nodes),
            reach,
            Peak { at: 0.0, ..peak },
            bulk,
            TOLERANCE.max(30.0 * (f64::EPSILON * slope + self.likelihood.rounding())),
        )?;
        Ok(Mass { anchor, ln_scale: ln_area - self.ln_value(anchor, 0.0) })
    }

    /// Walks uphill to a peak and fits its width; `None` if all is zero around the start.
    fn climb(
        &self,
        Peak { mut at, mut width }: Peak,
        piece: Interval,
    ) -> Result<Option<Peak>, Error> {
        for _ in 0..MAX_CLIMBING_STEPS {
            let reach = self.reach(at, piece);
            let [left, right] = [-width, width].map(|t| reach.nearest(t));
            let mut values = [left, 0.0, right];
            self.ln_values(at, &mut values);
            let here = values[1];
            let rise = |t: f64, value: f64| if t == 0.0 { 0.0 } else { value - here };
            let (left_rise, right_rise) = (rise(left, values[0]), rise(right, values[2]));
            let uphill = if left_rise > right_rise { left } else { right };
            let next = self.anchors(piece).nearest(self.step(at, uphill).to);
            let fall = -left_rise.min(right_rise);
            if left_rise.max(right_rise) > 1.0 && next != at {
                (at, width) = (next, 2.0 * width);
            } else if fall > 2.5 {
                width = right.max(-left).min(width) * (0.8 / sqrt(fall)).max(0.2);
            } else {
                // On a normal curve, the drops to both sides add up to (width / sd)².
                let bend = -(left_rise + right_rise);
                let fitted = if right - left == 2.0 * width && bend > 0.25 {
                    width / sqrt(bend)
                } else {
                    width
                };
                return Ok((here != f64::NEG_INFINITY).then_some(Peak { at, width: fitted }));
            }
        }
        Err(Error::NoConvergence)
    }

    fn likelihood_peak(&self, piece: Interval) -> Option<Peak> {
        let peak = self.likelihood.peak()?;
        let at = self.anchors(piece).nearest(peak.at);
        let Density::Beta(_) = self.density else { return Some(Peak { at, ..peak }) };
        Some(Peak { at, width: (peak.width * exp(self.ln_stretch(at))).min(1.0) })
    }

    /// The logarithm of the derivative of the log odds at `value`; zero unless the prior is a beta.
    pub fn ln_stretch(&self, value: f64) -> f64 {
        let Density::Beta(kernel) = self.density else { return 0.0 };
        let span = kernel.span();
        ln(span.length()) - ln(value - span.lower) - ln(span.upper - value)
    }

    /// The logarithm of the product `t` away from `anchor`, up to a constant for each anchor.
    fn ln_value(&self, anchor: f64, t: f64) -> f64 {
        let mut value = [t];
        self.ln_values(anchor, &mut value);
        value[0]
    }

    /// Replaces distances by their [`Self::ln_value`].
    fn ln_values(&self, from: f64, values: &mut [f64]) {
        values.chunks_mut(STAGE).for_each(|stage| self.ln_staged_values(from, stage));
    }

    fn ln_staged_values(&self, from: f64, values: &mut [f64]) {
        let (mut to, mut offsets) = ([0.0; STAGE], [0.0; STAGE]);
        let (Some(to), Some(offsets)) =
            (to.get_mut(..values.len()), offsets.get_mut(..values.len()))
        else {
            return;
        };
        offsets.iter_mut().zip(&*values).for_each(|(offset, t)| *offset = *t);
        if let Density::Beta(kernel) = self.density {
            let view = kernel.seen_from(from);
            lanes::update(
                to,
                offsets,
                #[inline(always)]
                |_, t| {
                    let step = view.step_by_log_odds(t);
                    (step.to, step.offset)
                },
            );
            lanes::map(
                values,
                #[inline(always)]
                |t| view.ln_ratio_by_log_odds(t),
            );
        } else {
            to.iter_mut().zip(&*offsets).for_each(|(to, offset)| *to = from + offset);
            values.fill(0.0);
            self.density.add_ln_ratios(Steps { from, to, offsets }, values);
        }
        self.likelihood.add_ln_values(Steps { from, to, offsets }, values);
    }

    /// The values in `piece` from which distances can be measured.
    pub fn anchors(&self, piece: Interval) -> Interval {
        let Density::Beta(kernel) = self.density else { return piece };
        let interior = kernel.interior();
        Interval::new(interior.nearest(piece.lower), interior.nearest(piece.upper))
    }

    pub fn step(&self, from: f64, t: f64) -> Step {
        match self.density {
            Density::Beta(kernel) => kernel.seen_from(from).step_by_log_odds(t),
            _ => Step::by(from, t),
        }
    }

    fn distance(&self, from: f64, to: f64) -> f64 {
        match self.density {
            Density::Beta(kernel) => kernel.seen_from(from).log_odds_to(to),
            _ => to - from,
        }
    }

    fn reach(&self, from: f64, piece: Interval) -> Interval {
        Interval::new(self.distance(from, piece.lower), self.distance(from, piece.upper))
    }
}
