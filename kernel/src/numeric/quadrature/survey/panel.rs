//! Where a panel lies, and what to do if it is not accurate enough.

use crate::Interval;
use crate::numeric::quadrature::grid::{GUARD, Grid};
use crate::numeric::quadrature::map::{Curve, Map};
use crate::numeric::quadrature::remedy::Remedy;

#[derive(Clone, Copy)]
pub struct Panel {
    pub map: Map,
    /// In the map's variable `u`.
    pub span: Interval,
    pub grid: &'static Grid,
    pub remedy: Remedy,
    /// At the lower and at the upper end of `span`.
    pub edges: [Edge; 2],
}

/// What the samples say about one end of a panel.
#[derive(Clone, Copy)]
pub struct Edge {
    pub x: f64,
    /// The integrand at the guard.
    pub height: f64,
    /// How far that is from the next sample.
    pub step: f64,
}

impl Panel {
    #[inline(always)]
    pub fn new(
        map: &Map,
        span: Interval,
        grid: &'static Grid,
        heights: &[f64],
        remedy: Remedy,
    ) -> Self {
        let [first, second] = heights.first_chunk().copied().unwrap_or_default();
        let [before, last] = heights.last_chunk().copied().unwrap_or_default();
        let edge =
            |u, height: f64, next: f64| Edge { x: map.at(u), height, step: (next - height).abs() };
        let edges = [edge(span.lower, first, second), edge(span.upper, last, before)];
        Self { map: *map, span, grid, remedy, edges }
    }

    /// The error that rounding `x` causes, which the coefficients hardly show. It matters where a
    /// panel or its peak is narrow and far from zero. Under a power, a law undoes it.
    #[inline(always)]
    pub fn blur(&self, heights: &[f64]) -> f64 {
        let x = self.edges[0].x.abs();
        let width = match self.map.curve {
            Curve::Line => self.span.length(),
            Curve::Spread { .. } => self.map.scale.abs(),
            Curve::Power(_) | Curve::Tail(_) => return 0.0,
        };
        if x < 100.0 * width {
            return 0.0;
        }
        let variation: f64 = heights.array_windows().map(|[a, b]| (b - a).abs()).sum();
        0.1 * f64::EPSILON * x * variation
    }

    /// The `u` of a sample. The ends stand in for the guards.
    pub fn place(&self, index: u8) -> f64 {
        match self.grid.places.get(usize::from(index)..) {
            _ if index == 0 => self.span.lower,
            Some([place, _, ..]) => self.middle() + 0.5 * self.span.length() * place,
            _ => self.span.upper,
        }
    }

    /// The `u` of a guard.
    pub fn guard(&self, is_upper: bool) -> f64 {
        self.middle() + 0.5 * self.span.length() * if is_upper { GUARD } else { -GUARD }
    }

    pub fn middle(&self) -> f64 {
        0.5 * self.span.lower + 0.5 * self.span.upper
    }

    /// The values of `x` between two of `u`.
    pub fn between(&self, from: f64, to: f64) -> Interval {
        ordered(self.map.at(from), self.map.at(to))
    }

    pub fn extent(&self) -> Interval {
        ordered(self.edges[0].x, self.edges[1].x)
    }
}

pub(super) fn ordered(a: f64, b: f64) -> Interval {
    if a < b { Interval::new(a, b) } else { Interval::new(b, a) }
}
