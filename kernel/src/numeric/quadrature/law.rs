//! The power law that stands in for an integrand where an `f64` cannot follow it.

use super::map::Map;
use crate::numeric::elementary::{exp, ln};
use crate::numeric::lanes::each;

/// The ratio between the distances at which the law is measured.
const PROBE_RATIO: f64 = 16.0;

/// A tail that falls more slowly than this power is taken to be endless.
const SLOWEST_RATE: f64 = 1e-3;

/// From this rate on, too little area lies within a rounding of the end for its place to matter.
const HARMLESS_RATE: f64 = 0.9;

/// The power of the distance that `distance f` follows at a map's far end, where `u = 0`.
#[derive(Clone, Copy)]
pub(super) struct Law {
    pub exponent: f64,
    /// How far the singularity lies beyond the map's origin, over the map's scale. For example,
    /// the `f64` nearest to π is not quite the zero of the sine.
    pub offset: f64,
}

impl Law {
    /// From the far end inwards.
    pub fn probes(map: &Map) -> [f64; 4] {
        let (last, ratio) = match map.is_tail() {
            false => (map.callable().lower, PROBE_RATIO),
            true => (map.callable().upper, 1.0 / PROBE_RATIO),
        };
        [1.0, ratio, ratio * ratio, ratio * ratio * ratio].map(|step| map.place(last * step))
    }

    /// The law through the integrand's `heights` at the probes `xs`, and its likely error in the area.
    pub fn measure(map: &Map, xs: [f64; 4], heights: [f64; 4]) -> (Self, f64) {
        let distances = xs.map(|x| (x - map.origin).abs());
        let (mut offset, mut fit) = (0.0, Slope::through(distances, heights));
        if !map.is_tail() && map.origin != 0.0 && fit.drift > 1e-9 && fit.rate < HARMLESS_RATE {
            let beyond = offset_of_singularity(distances, heights);
            let moved = Slope::through(distances.map(|distance| distance + beyond), heights);
            if beyond.abs() < distances[0] && moved.drift < 1e-3 * fit.drift {
                (offset, fit) = (beyond / map.scale.abs(), moved);
            }
        }
        let Slope { rate, drift } = fit;
        let outer = (heights[0] * distances[0]).abs();
        let (rate, doubt) = match rate {
            _ if !rate.is_finite() => (1.0, outer / SLOWEST_RATE),
            ..=SLOWEST_RATE => (1.0, f64::INFINITY),
            _ => (rate, outer * (drift / (rate * rate)).min(1.0) / rate),
        };
        (Self { exponent: if map.is_tail() { -rate } else { rate }, offset }, doubt)
    }
}

/// How fast `distance f` grows away from the far end.
struct Slope {
    rate: f64,
    /// Its change over the next probes, which shows a logarithm beside the power.
    drift: f64,
}

impl Slope {
    fn through(distances: [f64; 4], heights: [f64; 4]) -> Self {
        let areas = each!(4, |index| heights[index] * distances[index]);
        let rate = ln(areas[1] / areas[0]) / ln(distances[1] / distances[0]).abs();
        let next = ln(areas[2] / areas[1]) / ln(distances[2] / distances[1]).abs();
        Self { rate, drift: (next - rate).abs() }
    }
}

/// The inner probes give the power, and with it the outer ones give the offset. Each round gains
/// two or three digits.
fn offset_of_singularity([a, b, c, d]: [f64; 4], heights: [f64; 4]) -> f64 {
    let outer_over_inner = ln(heights[1] / heights[0]) / ln(heights[3] / heights[2]);
    (0..5).fold(0.0, |offset, _| {
        let ratio = exp(outer_over_inner * ln((d + offset) / (c + offset)));
        (b - ratio * a) / (ratio - 1.0)
    })
}
