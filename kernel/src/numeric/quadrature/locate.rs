//! Closing in on a jump, a kink, a singularity or a narrow peak, at two calls for each halving.

use super::integrand::Integrand;
use crate::Interval;

/// A window this many times narrower than at first is taken to close in on zero, if it holds it.
const SNAP_TO_ZERO: f64 = 1e-3;

/// Where an integrand bends most.
pub(super) struct Feature {
    pub at: f64,
    /// The spacing at which it looks smooth, about a third of a bell's sd. It is zero at a break.
    pub spacing: f64,
    pub is_peak: bool,
}

/// Halves `window` around the largest of three second differences, until they agree, or the area
/// in doubt is below `faint` times what it has been.
pub(super) fn locate(integrand: &mut Integrand<'_>, window: Interval, faint: f64) -> Feature {
    let mut xs = [window.lower, window.lower.midpoint(window.upper), window.upper];
    let (mut ys, mut area) = (integrand.at(xs), 0f64);
    let height = ys[0].abs().max(ys[2].abs());
    loop {
        let at_break = |at| Feature { at, spacing: 0.0, is_peak: false };
        let [left, right] = [0.5 * (xs[0] + xs[1]), 0.5 * (xs[1] + xs[2])];
        let spacing = xs[1] - left;
        if !ys[1].is_finite() {
            return at_break(xs[1]);
        }
        if xs[0] <= 0.0 && xs[2] >= 0.0 && spacing < SNAP_TO_ZERO * window.length() {
            return at_break(0.0);
        }
        if !(xs[0] < left && left < xs[1] && xs[1] < right && right < xs[2]) {
            return at_break(highest_float(integrand, xs[1]));
        }
        let [at_left, at_right] = integrand.at([left, right]);
        let points = [[xs[0], left, xs[1]], [left, xs[1], right], [xs[1], right, xs[2]]];
        let values =
            [[ys[0], at_left, ys[1]], [at_left, ys[1], at_right], [ys[1], at_right, ys[2]]];
        let bends = values.map(|[before, here, after]| (before - here) + (after - here));
        let [first, middle, last] = bends.map(f64::abs);
        let most = match () {
            () if !at_left.is_finite() => 0,
            () if !at_right.is_finite() => 2,
            () if middle >= first && middle >= last => 1,
            () if first >= last => 0,
            () => 2,
        };
        (xs, ys) = (points[most], values[most]);
        let bend = bends[most];
        if !bend.is_finite() {
            continue;
        }
        if bends.iter().all(|other| (other - bend).abs() <= 0.4 * bend.abs()) {
            return Feature { at: xs[1], spacing, is_peak: bend * ys[1] < 0.0 };
        }
        area = area.max((bend.abs() + ys[1].abs()) * spacing);
        // A function that keeps growing may be singular, and then only the exact place will do.
        if bend.abs() * spacing <= faint * area && ys[1].abs() < 4.0 * height {
            return at_break(xs[1]);
        }
    }
}

/// Among `x` and the floats next to it, the one at a singularity.
fn highest_float(integrand: &mut Integrand<'_>, x: f64) -> f64 {
    let xs = [x.next_down().next_down(), x.next_down(), x, x.next_up(), x.next_up().next_up()];
    let sizes = integrand.at(xs).map(|y| if y.is_finite() { y.abs() } else { f64::INFINITY });
    // A function may be defined as zero at its singularity, between two equally high neighbours.
    let [a, b, c, d, e] = sizes;
    let [below, here, above] = [a.min(c).max(b), b.min(d).max(c), c.min(e).max(d)];
    match () {
        () if here >= below && here >= above => x,
        () if below >= above => x.next_down(),
        () => x.next_up(),
    }
}
