//! Checking that neighbouring panels agree where they meet.
//!
//! Between a cut and the guard next to it, nothing is sampled. Half of a narrow peak on the cut
//! can hide there, or a jump. The panel on the other side then shows a different height.

use super::panel::Edge;
use super::{Panel, Survey};
use crate::Error;
use crate::numeric::quadrature::map::Curve;

/// The share of the allowed error that may hide at one seam.
const SHARE: f64 = 0.25;

impl Survey<'_, '_> {
    /// Improves one panel that hides something next to a cut. Says whether there was one.
    pub(super) fn mend_seam(&mut self, allowed: f64) -> Result<bool, Error> {
        for index in 0..self.panels.open.len() {
            let Some([lower, upper]) = self.mismatches(index) else { continue };
            let Some(&(panel, _)) = self.panels.open.get(index) else { break };
            let lower = self.hides(&panel, false, lower, SHARE * allowed);
            let upper = self.hides(&panel, true, upper, SHARE * allowed);
            if lower || upper {
                // An eighth power samples 36 orders of magnitude next to the end, and the next 144.
                if lower && panel.span.lower == 0.0 && matches!(panel.map.curve, Curve::Power(32..))
                {
                    return Err(Error::NoConvergence);
                }
                self.panels.take(index);
                return self.flatten_ends(&panel, lower, upper, 8).map(|()| true);
            }
        }
        Ok(false)
    }

    /// How far each of a panel's neighbours is off; `None` if no further than their slopes explain.
    #[inline(always)]
    fn mismatches(&self, index: usize) -> Option<[f64; 2]> {
        let [lower, upper] = &self.panels.open.get(index)?.0.edges;
        let mut found = None;
        for other in self.panels.open.iter().flat_map(|(panel, _)| &panel.edges) {
            for (side, edge) in [lower, upper].into_iter().enumerate() {
                if other.x == edge.x && (other.height - edge.height).abs() > other.step + edge.step
                {
                    found.get_or_insert([0.0; 2])[side % 2] = (other.height - edge.height).abs();
                }
            }
        }
        found
    }

    /// Probes so close to an end that the `mismatch` cannot matter beyond.
    fn hides(&mut self, panel: &Panel, is_upper: bool, mismatch: f64, allowed: f64) -> bool {
        let Edge { x, height, step } = panel.edges[usize::from(is_upper)];
        let to_guard = panel.map.at(panel.guard(is_upper)) - x;
        if !(mismatch * to_guard.abs() > allowed && x.is_finite()) {
            return false;
        }
        let distance = (allowed / mismatch).max(2.0 * f64::EPSILON * x.abs());
        distance < to_guard.abs() && {
            let [probe] = self.integrand.at([x + distance.copysign(to_guard)]);
            let change = (probe - height).abs();
            change > step && change * to_guard.abs() > allowed
        }
    }
}
