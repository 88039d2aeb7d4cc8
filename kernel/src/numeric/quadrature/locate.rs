//! Closing in on a jump, a kink, a singularity or a narrow peak, by halving.

use super::integrand::Integrand;
use super::quick::larger;
use crate::Interval;
use crate::numeric::elementary::sqrt;

/// A window this many times narrower than at first is taken to close in on zero, if it holds it.
const SNAP_TO_ZERO: f64 = 1e-3;

/// Where an integrand bends most.
pub(super) struct Feature {
    pub at: f64,
    /// About the half-width of a Lorentz peak, or twice the sd of a bell. It is zero at a break.
    pub width: f64,
    pub is_peak: bool,
}

impl Feature {
    const fn break_at(at: f64) -> Self {
        Self { at, width: 0.0, is_peak: false }
    }

    /// A parabola through three bends gives the place of the highest, and how fast they fall.
    fn from_bends(middle: Point, spacing: f64, bends: [f64; 3]) -> Self {
        let [before, here, after] = bends.map(f64::abs);
        let fall = 2.0 * here - before - after;
        let shift = 0.5 * (after - before) / fall;
        let (shift, width) = match fall > 0.0 && shift.abs() < 2.0 {
            true => (shift, sqrt(10.0 * here / fall).min(12.0)),
            false => ((after - before).signum(), 5.0),
        };
        Self {
            at: middle.x + shift * spacing,
            width: width * spacing,
            is_peak: bends[1] * middle.y < 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

impl Point {
    #[inline(always)]
    fn between(integrand: &mut Integrand<'_>, from: Self, to: Self) -> Self {
        let x = 0.5 * (from.x + to.x);
        Self { x, y: integrand.at([x])[0] }
    }
}

/// Halves `window` around the largest of three second differences, until they agree, or the area
/// in doubt is below `faint` times what it has been.
#[inline(never)]
pub(super) fn locate(integrand: &mut Integrand<'_>, window: Interval, faint: f64) -> Feature {
    let xs = [window.lower, 0.5 * window.lower + 0.5 * window.upper, window.upper];
    let ys = integrand.at(xs);
    let point = |x, y| Point { x, y };
    let (mut low, mut middle, mut high) =
        (point(xs[0], ys[0]), point(xs[1], ys[1]), point(xs[2], ys[2]));
    let (height, mut area) = (larger(low.y.abs(), high.y.abs()), 0.0);
    loop {
        let spacing = 0.5 * (middle.x - low.x);
        if !middle.y.is_finite() {
            return Feature::break_at(middle.x);
        }
        if low.x <= 0.0 && high.x >= 0.0 && spacing < SNAP_TO_ZERO * window.length() {
            return Feature::break_at(0.0);
        }
        if !(has_room(low, middle) && has_room(middle, high)) {
            return Feature::break_at(highest_float(integrand, middle.x));
        }
        let (left, right) =
            (Point::between(integrand, low, middle), Point::between(integrand, middle, high));
        if let Some(pole) = [left, right].into_iter().find(|point| !point.y.is_finite()) {
            return Feature::break_at(pole.x);
        }
        let steps = [left.y - low.y, middle.y - left.y, right.y - middle.y, high.y - right.y];
        let bends = [steps[1] - steps[0], steps[2] - steps[1], steps[3] - steps[2]];
        let [first, second, third] = bends.map(f64::abs);
        let bend = larger(larger(first, second), third);
        let agree = |[a, b, c]: [f64; 3]| {
            larger(larger((a - b).abs(), (b - c).abs()), (a - c).abs()) <= 0.4 * bend
        };
        if agree(bends) && bend.is_finite() {
            return Feature::from_bends(middle, spacing, bends);
        }
        (low, middle, high) = match () {
            () if second >= bend => (left, middle, right),
            () if first >= bend => (low, left, middle),
            () => (middle, right, high),
        };
        area = larger(area, (bend + middle.y.abs()) * spacing);
        // A function that keeps growing may be singular, and then only the exact place will do.
        let is_bounded = middle.y.abs() < 4.0 * height || bend < 1e-4 * middle.y.abs();
        if bend * spacing <= faint * area && is_bounded && area.is_finite() {
            return Feature::break_at(middle.x);
        }
        if (high.y - low.y).abs() > 0.99 * steps.iter().map(|step| step.abs()).sum::<f64>() {
            (low, middle, high) = follow_jump(integrand, [low, middle, high], faint * area);
        }
    }
}

/// While nearly all of one and the same rise lies on one side of the middle, one call halves it.
#[inline(always)]
fn follow_jump(
    integrand: &mut Integrand<'_>,
    [mut low, mut middle, mut high]: [Point; 3],
    faint_area: f64,
) -> (Point, Point, Point) {
    let rise = (high.y - low.y).abs();
    while rise * (high.x - low.x) > faint_area && has_room(low, middle) && has_room(middle, high) {
        let (below, above) = ((middle.y - low.y).abs(), (high.y - middle.y).abs());
        if below < 0.01 * rise && above > 0.95 * rise {
            low = middle;
        } else if above < 0.01 * rise && below > 0.95 * rise {
            high = middle;
        } else {
            break;
        }
        middle = Point::between(integrand, low, high);
    }
    (low, middle, high)
}

/// Whether there is a float between two points.
fn has_room(from: Point, to: Point) -> bool {
    let middle = 0.5 * (from.x + to.x);
    from.x < middle && middle < to.x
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
