//! Sampling a panel, and judging how accurate it is.

use super::{Panel, Survey};
use crate::numeric::quadrature::adaptive::{MAX_EVALUATIONS, Sum};
use crate::numeric::quadrature::grid::{GRID_16, GRID_64, Grid, MOST_SAMPLES};
use crate::numeric::quadrature::integrand::Samples;
use crate::numeric::quadrature::map::{Curve, Map};
use crate::numeric::quadrature::panel::{Fit, LEAST_ERROR_SHARE};
use crate::numeric::quadrature::quick::larger;
use crate::numeric::quadrature::remedy::{History, Remedy, Symptoms, shape};
use crate::{Error, Interval};

/// Takes the place of `LEAST_ERROR_SHARE` where a rough place is known to be near.
const LEAST_ERROR_SHARE_IF_ROUGH: f64 = 0.03;

/// Coefficients that stop falling below this share of the height are the integrand's rounding.
const NOISE: f64 = 5e-13;

/// The coefficients show the rounding of `x` this many times more strongly than the area does.
const NOISE_PER_BLUR: f64 = 40.0;

/// Rounding noise looks like spikes too, so only this many are followed up.
const MOST_SPIKES: u8 = 24;

impl Survey<'_, '_> {
    /// Goes on from one small panel over all of a finite range.
    #[inline(always)]
    pub fn begin(&mut self, values: &[f64], fit: &Fit) -> Result<(), Error> {
        let (map, span, grid, history) = (Map::IDENTITY, self.range, GRID_16, History::None);
        let (goal, samples) = (self.tolerance * fit.magnitude, Samples { heights: values, values });
        if !(fit.error(LEAST_ERROR_SHARE) > larger(goal, NOISE * fit.magnitude)
            && fit.area.is_finite())
        {
            return self.judge(history, &map, span, grid, &samples, fit);
        }
        let symptoms = Symptoms { grid, values, fit, history, is_infinite: false };
        let panel = Panel::new(&map, span, grid, values, symptoms.remedy(goal, self.faint()));
        self.peaks.note_samples(&panel, values);
        self.improve(&panel, Sum::default())
    }

    #[inline(always)]
    pub(super) fn lay(
        &mut self,
        map: &Map,
        span: Interval,
        grid: &'static Grid,
    ) -> Result<(), Error> {
        self.lay_after(History::None, map, span, grid)
    }

    /// Samples and adds a panel, unless `span` is empty.
    #[inline(never)]
    pub(super) fn lay_after(
        &mut self,
        history: History,
        map: &Map,
        span: Interval,
        grid: &'static Grid,
    ) -> Result<(), Error> {
        if span.lower >= span.upper {
            return Ok(());
        }
        let mut room = [[0.0; MOST_SAMPLES]; 2];
        let samples = self.integrand.sample(map, span, grid, &mut room);
        self.judge(history, map, span, grid, &samples, &Fit::new(grid, samples.values))
    }

    #[inline(always)]
    fn judge(
        &mut self,
        history: History,
        map: &Map,
        span: Interval,
        grid: &'static Grid,
        samples: &Samples<'_>,
        fit: &Fit,
    ) -> Result<(), Error> {
        let half = 0.5 * span.upper - 0.5 * span.lower;
        let error = fit.error(if history == History::Rough {
            LEAST_ERROR_SHARE_IF_ROUGH
        } else {
            LEAST_ERROR_SHARE
        });
        let goal = self.tolerance * larger(fit.magnitude, 0.25 * self.magnitude / half);
        let mut sum = Sum { area: fit.area, error }.times(half);
        let mut panel = Panel::new(map, span, grid, samples.heights, Remedy::plain(grid));
        let blur = panel.blur(samples.heights);
        if fit.is_nearly_resolved() {
            self.magnitude = larger(self.magnitude, fit.magnitude * half);
        }
        let noise = larger(NOISE * fit.magnitude, NOISE_PER_BLUR * blur / half);
        if fit.is_rough && fit.error(1.0) < noise && fit.is_nearly_resolved() {
            panel.remedy = Remedy::enlarge(GRID_64);
            if grid.size() == GRID_64.size() {
                // Further panels would only measure the noise again. In the area, most of it cancels.
                (panel.remedy, sum.error) = (Remedy::None, 0.1 * sum.error);
            }
        } else if error > 0.25 * goal {
            let is_infinite = map.is_tail() && span.lower == 0.0;
            let symptoms = Symptoms { grid, values: samples.values, fit, history, is_infinite };
            panel.remedy = symptoms.remedy(goal, self.faint());
        }
        sum.error += blur;
        if span.lower == 0.0
            && matches!(map.curve, Curve::Power(_) | Curve::Tail(_))
            && !is_falling(grid, samples.values)
        {
            sum.error = f64::INFINITY;
        }
        if self.spikes < MOST_SPIKES
            && let Some(index) = spike(map, samples, fit)
        {
            // However faint it looks, this panel comes first.
            if error < goal {
                (panel.remedy, self.spikes) = (Remedy::Locate(index), self.spikes + 1);
            }
            sum.error = f64::INFINITY;
        }
        self.peaks.note_samples(&panel, samples.heights);
        if self.integrand.evaluations > MAX_EVALUATIONS {
            return Err(Error::NoConvergence);
        }
        self.panels.add(panel, sum)
    }
}

/// Whether less area lies in each order of magnitude towards `u = 0`. If not, nothing bounds it.
fn is_falling(grid: &Grid, values: &[f64]) -> bool {
    let outermost = grid.places.first_chunk().zip(values.first_chunk());
    outermost.is_none_or(|([p, q], [a, b])| a.abs() * (1.0 + p) <= b.abs() * (1.0 + q))
}

/// A sample that may be the trace of a peak between the nodes.
#[inline(always)]
fn spike(map: &Map, samples: &Samples<'_>, fit: &Fit) -> Option<u8> {
    if !fit.is_nearly_resolved() {
        return shape::spike(samples.values);
    }
    let has_faded = |end: Option<&f64>| end.is_some_and(|end| end.abs() < 1e-6 * fit.magnitude);
    let has_tail = has_faded(samples.values.first()) || has_faded(samples.values.last());
    (has_tail && !matches!(map.curve, Curve::Power(_)))
        .then(|| shape::lone_spike(samples.values))?
}
