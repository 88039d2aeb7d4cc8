//! Finding where a likelihood times a prior density is highest.

use super::Product;
use crate::numeric::density::Density;
use crate::numeric::elementary::{exp, hypot, sqrt};
use crate::numeric::quadrature::Peak;
use crate::{Error, Interval, Step};

/// Enough to cross the range of an `f64` by doubling, and to shrink back.
const MAX_CLIMBING_STEPS: usize = 5000;

/// Two peaks closer than this many widths of the wider one are integrated as one.
const MERGE_WIDTHS: f64 = 3.0;

/// A narrow peak counts for nothing if the logarithm is this much higher at a wider one.
const OVERSHADOWED: f64 = 50.0;

/// A prior within this many widths of the data, and at least this share as wide, agrees with them.
const AGREEING_WIDTHS: f64 = 8.0;
const NARROWEST_PRIOR: f64 = 0.1;

/// A piece that ends further from the peak than this many widths holds only a steep tail.
const NEAR_WIDTHS: f64 = 5.0;

/// At this many widths, a bell curve is down to 1e-15.
const FADING_WIDTHS: f64 = 8.3;

/// Where data and prior disagree, there may be a peak near each, or a single one between.
#[derive(Clone, Copy)]
pub(super) enum Peaks {
    /// Found without a search. The area lies within the distances in `bulk`.
    Evident {
        peak: Peak,
        bulk: Interval,
    },
    One(Peak),
    Two {
        lower: Peak,
        border: f64,
        upper: Peak,
    },
}

impl Peaks {
    pub fn count(&self) -> usize {
        if matches!(self, Self::Two { .. }) { 2 } else { 1 }
    }
}

impl Product<'_> {
    /// `None` if the search does not end, or finds only zeros.
    #[inline(never)]
    pub(super) fn peaks(&self, piece: &Interval) -> Option<Peaks> {
        if let Some(evident) = self.evident_peak(*piece) {
            return Some(evident);
        }
        let mut peaks = self.starts(*piece);
        for peak in &mut peaks {
            if let Some(start) = *peak {
                *peak = self.climb(start, piece).ok()?;
            }
        }
        match &peaks {
            [Some(a), Some(b)] if a.at < b.at => Some(self.part_or_merge(a, b)),
            [Some(a), Some(b)] => Some(self.part_or_merge(b, a)),
            [only, None] | [None, only] => only.map(Peaks::One),
        }
    }

    /// The product's peak where no search is needed, as data and prior agree and are alike in width.
    #[inline(never)]
    fn evident_peak(&self, piece: Interval) -> Option<Peaks> {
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
        let is_near = distance < AGREEING_WIDTHS && (inside - at).abs() < NEAR_WIDTHS * width;
        // Under a heavy-tailed prior, only the likelihood makes the product fade.
        let (top, fading) = match self.density {
            Density::Student { .. } => (0.5 * (data.at + at) - inside, FADING_WIDTHS * data.width),
            _ => (at - inside, (FADING_WIDTHS + 0.5) * width),
        };
        let (peak, bulk) = (Peak { at: inside, width }, Interval::new(top - fading, top + fading));
        (is_near && share > NARROWEST_PRIOR).then_some(Peaks::Evident { peak, bulk })
    }

    /// Where the climbs begin.
    #[inline(never)]
    fn starts(&self, piece: Interval) -> [Option<Peak>; 2] {
        match (*self.density, self.likelihood.peak()) {
            (Density::Normal { mean, sd }, Some(data)) if self.likelihood.is_log_concave() => {
                // Start where the peak would be if the likelihood were a normal curve too.
                let share = sd / hypot(sd, data.width);
                let at = piece.nearest(mean * (1.0 - share * share) + data.at * share * share);
                [Some(Peak { at, width: data.width * share }), None]
            }
            _ => [self.likelihood_peak(piece), self.density.peak(piece)],
        }
    }

    #[inline(never)]
    fn part_or_merge(&self, &lower: &Peak, &upper: &Peak) -> Peaks {
        let (narrow, wide) =
            if lower.width < upper.width { (lower, upper) } else { (upper, lower) };
        if self.ln_ratio(Step::between(narrow.at, wide.at)) > OVERSHADOWED {
            return Peaks::One(wide);
        }
        let two = |border| Peaks::Two { lower, border, upper };
        self.valley(lower, upper).map_or(Peaks::One(narrow), two)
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

    /// Walks uphill to a peak and fits its width; `None` if all is zero around the start.
    #[inline(never)]
    fn climb(
        &self,
        Peak { mut at, mut width }: Peak,
        &piece: &Interval,
    ) -> Result<Option<Peak>, Error> {
        for _ in 0..MAX_CLIMBING_STEPS {
            let reach = self.reach(at, piece);
            let [left, right] = [-width, width].map(|t| reach.nearest(t));
            let here = self.ln_value(at, 0.0);
            let rise = |t: f64| if t == 0.0 { 0.0 } else { self.ln_value(at, t) - here };
            let (left_rise, right_rise) = (rise(left), rise(right));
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
}
