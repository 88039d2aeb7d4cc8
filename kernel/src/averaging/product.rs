//! Integrating a likelihood times a prior density.

use super::peaks::Peaks;
use super::prior::Support;
use crate::likelihood::{Likelihood, ln_ratio};
use crate::numeric::density::Density;
use crate::numeric::elementary::{ln, sqrt};
use crate::numeric::lanes::{STAGE, Stage, each, vectorised};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::{Peak, Sweep};
use crate::numeric::step::Steps;
use crate::{Error, Interval, Step};

/// The poles of a Student prior matter to the panels within this many widths of the data.
const NEAR_POLES: f64 = 4.0;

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

    pub fn mass(&self, support: &Support) -> Result<Mass, Error> {
        let mut total = Mass::ZERO;
        self.add_mass(support, &mut total).ok_or(Error::NoConvergence)?;
        Ok(total)
    }

    /// Adds the integral over `support` to `total`; `None` if it does not converge.
    #[inline(always)]
    pub fn add_mass(&self, support: &Support, total: &mut Mass) -> Option<()> {
        self.add_piece(&support.first, total)?;
        support.second.as_ref().map_or(Some(()), |second| self.add_piece(second, total))
    }

    /// This and its callers are on the stack during every integral. So they pass references, and
    /// leave the arithmetic to functions that are kept out of line.
    #[inline(never)]
    pub fn add_piece(&self, piece: &Interval, total: &mut Mass) -> Option<()> {
        if let Some(mass) = &self.likelihood.closed_form(self.density, piece) {
            return mass.as_ref().ok().map(|mass| self.add(mass, total));
        }
        let peaks = self.peaks(piece);
        let peaks = peaks.as_ref()?;
        (0..peaks.count()).try_for_each(|index| self.add_mass_around(peaks, index, piece, total))
    }

    #[inline(never)]
    fn add(&self, mass: &Mass, total: &mut Mass) {
        *total = total.plus(*mass, |step| self.ln_ratio(step));
    }

    /// Where the likelihood and the prior have steep, opposite slopes, their rounding errors limit
    /// the tolerance. ln BF10 is then about the slope squared, so it keeps ten digits.
    #[inline(never)]
    fn prior_slope(&self, peak: Peak, reach: Interval) -> f64 {
        let change = |t| self.density.ln_ratio(self.step(peak.at, reach.nearest(t))).abs();
        change(-peak.width).min(change(peak.width))
    }

    #[inline(never)]
    fn add_mass_around(
        &self,
        peaks: &Peaks,
        index: usize,
        piece: &Interval,
        total: &mut Mass,
    ) -> Option<()> {
        let (anchor, sweep) = &mut self.sweep(peaks, index, piece);
        let ln_scale = sweep.ln_area(&|nodes| self.ln_values(anchor, nodes))?;
        self.add(&Mass { anchor: *anchor, ln_scale }, total);
        Some(())
    }

    /// Where one of the peaks is, and the integral over the distances from there, ready to run.
    #[inline(never)]
    fn sweep(&self, peaks: &Peaks, index: usize, piece: &Interval) -> (f64, Sweep) {
        let (peak, bulk, piece) = match (*peaks, index) {
            (Peaks::Evident { peak, bulk }, _) => (peak, Some(bulk), *piece),
            (Peaks::One(peak), _) => (peak, None, *piece),
            (Peaks::Two { lower, border, .. }, 0) => {
                (lower, None, Interval { upper: border, ..*piece })
            }
            (Peaks::Two { border, upper, .. }, _) => {
                (upper, None, Interval { lower: border, ..*piece })
            }
        };
        let reach = self.reach(peak.at, piece);
        let slope = if bulk.is_some() { 0.0 } else { self.prior_slope(peak, reach) };
        let noise = 30.0 * (f64::EPSILON * slope + self.likelihood.rounding());
        let mut sweep = Sweep::new(reach, peak.width);
        (sweep.bulk, sweep.tolerance) = (bulk, sweep.tolerance.max(noise));
        sweep.ln_height = self.ln_value(peak.at, 0.0);
        sweep.is_analytic = bulk.is_some() && self.likelihood.is_analytic();
        if let (Some(_), &Density::Student { location, scale, df }) = (bulk, self.density)
            && self.likelihood.peak().is_some_and(|data| scale * sqrt(df) < NEAR_POLES * data.width)
        {
            sweep.avoid_poles(location - peak.at, scale * sqrt(df));
        }
        (peak.at, sweep)
    }

    /// The logarithm of the derivative of the log odds at `value`; zero unless the prior is a beta.
    pub fn ln_stretch(&self, value: f64) -> f64 {
        let Density::Beta(kernel) = self.density else { return 0.0 };
        let span = kernel.span();
        ln(span.length()) - ln(value - span.lower) - ln(span.upper - value)
    }

    /// The logarithm of the product `t` away from `anchor`, up to a constant for each anchor.
    pub(super) fn ln_value(&self, anchor: f64, t: f64) -> f64 {
        let (mut value, mut steps) = ([t], Steps::nowhere(anchor));
        self.weigh_by_prior(&mut value, &mut steps);
        value[0] + self.likelihood.ln_at(steps.at(0))
    }

    /// Replaces distances by their [`Self::ln_value`].
    fn ln_values(&self, anchor: &f64, values: &mut Stage) {
        vectorised::<STAGE>(
            #[inline(always)]
            || {
                let mut steps = Steps::nowhere(*anchor);
                self.weigh_by_prior(values, &mut steps);
                self.likelihood.add_ln_values(&steps, values);
            },
        );
    }

    /// Takes `steps` over the distances in `values`, and replaces those by the prior's logarithms.
    #[inline(always)]
    fn weigh_by_prior<const N: usize>(&self, values: &mut [f64; N], steps: &mut Steps<N>) {
        if let Density::Beta(kernel) = self.density {
            kernel.step_in_log_odds(values, steps);
        } else {
            (steps.to, steps.offsets) = (each!(N, |i| steps.from + values[i]), *values);
            *values = [0.0; N];
            self.density.add_ln_ratios(steps, values);
        }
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

    pub(super) fn distance(&self, from: f64, to: f64) -> f64 {
        match self.density {
            Density::Beta(kernel) => kernel.seen_from(from).log_odds_to(to),
            _ => to - from,
        }
    }

    pub(super) fn reach(&self, from: f64, piece: Interval) -> Interval {
        Interval::new(self.distance(from, piece.lower), self.distance(from, piece.upper))
    }
}
