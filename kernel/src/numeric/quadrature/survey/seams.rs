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
    #[cold]
    pub(super) fn mend_seam(&mut self, allowed: f64) -> Result<bool, Error> {
        for index in 0..self.panels.open.len() {
            let Some(&(panel, _)) = self.panels.open.get(index) else { break };
            let [lower, upper] = self.mismatches(&panel);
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

    /// How far each of a panel's neighbours is off.
    fn mismatches(&self, panel: &Panel) -> [f64; 2] {
        let others = || self.panels.open.iter().flat_map(|(other, _)| &other.edges);
        panel
            .edges
            .each_ref()
            .map(|edge| others().find_map(|other| edge.mismatch(other)).unwrap_or(0.0))
    }

    /// Most integrals have none, which this finds out in fewer steps.
    #[inline(always)]
    pub(super) fn has_mismatch(&self) -> bool {
        let mut rest = self.panels.open.as_slice();
        while let [(Panel { edges: [a, b], .. }, _), later @ ..] = rest {
            let is_off = |edge: &Edge| a.mismatch(edge).or(b.mismatch(edge)).is_some();
            if later.iter().any(|(Panel { edges: [c, d], .. }, _)| is_off(c) || is_off(d)) {
                return true;
            }
            rest = later;
        }
        false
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

impl Edge {
    /// The difference in height, if both are at one place and their slopes do not explain it.
    #[inline(always)]
    fn mismatch(&self, other: &Self) -> Option<f64> {
        (self.x == other.x)
            .then(|| (self.height - other.height).abs())
            .filter(|gap| *gap > self.step + other.step)
    }
}
