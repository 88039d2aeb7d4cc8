//! Finding the top of a function and its width on either side, from any hint.

use super::Peak;
use super::integrand::inside;
use crate::numeric::elementary::sqrt;
use crate::{Error, Interval};

/// Enough to cross the range of an `f64` by doubling, and to shrink back.
const MAX_STEPS: usize = 10_000;

/// A probe goes at most this share of the way to an end of the range, which may be singular.
const TOWARDS_END: f64 = 0.875;

/// A change of the logarithm that calls for another step. Over a step towards an end, no
/// integrable singularity rises by more than `ln 8`.
const STEEP: f64 = 2.5;

/// The logarithm of a bell falls by this much before the rest is negligible.
const FULL_FALL: f64 = 32.0;

/// The top of a function, and how far below and above it most of the area lies.
pub(super) struct Summit {
    pub at: f64,
    pub ln_height: f64,
    pub reach: [f64; 2],
}

pub(super) fn climb(
    ln_f: &mut dyn FnMut(f64) -> f64,
    range: Interval,
    hint: Peak,
) -> Result<Summit, Error> {
    let mut at = range.nearest(hint.at);
    let margin = (hint.width.min(range.length()) / 8.0).max(f64::EPSILON * at.abs());
    if at == range.lower || at == range.upper {
        at = inside(if at == range.lower { at + margin } else { at - margin }, range);
    }
    let (mut here, mut widths) = (ln_f(at), [hint.width; 2]);
    let (mut reach, mut has_shrunk) = ([None; 2], [false; 2]);
    for _ in 0..MAX_STEPS {
        let side = match reach {
            [Some(below), Some(above)] => {
                // A cut within a few floats of a singular end would lose the area between the two.
                let is_next_to = |end: &f64| (at - end).abs() < 1e-10 * at.abs();
                let (at, reach) = match [range.lower, range.upper].into_iter().find(is_next_to) {
                    Some(end) => {
                        (end, [below, above].map(|reach: f64| reach.max(1e-6 * end.abs())))
                    }
                    None => (at, [below, above]),
                };
                return Ok(Summit { at, ln_height: here, reach });
            }
            // The narrower side goes first, since the other may leap over the top.
            [None, None] => usize::from(widths[1] < widths[0]),
            [below, _] => usize::from(below.is_some()),
        };
        let to_end = if side == 0 { range.lower } else { range.upper } - at;
        let room = (TOWARDS_END * to_end.abs()).min(1e300);
        let width = widths[side].min(room);
        let probe = inside(at + width.copysign(to_end), range);
        let there = ln_f(probe);
        // Where both are zero or either is undefined, the search goes on as over flat ground.
        let fall = if (here - there).is_nan() { 0.0 } else { here - there };
        if fall < -STEEP {
            (at, here, widths, reach, has_shrunk) =
                (probe, there, [width; 2], [None; 2], [false; 2]);
            widths[1 - side] *= 1.5;
            widths[side] *= 1.4;
        } else if fall > STEEP && width > f64::EPSILON * at.abs() + f64::MIN_POSITIVE {
            (widths[side], has_shrunk[side]) = (0.25 * width, true);
        } else if fall < 0.1 && width < room && !has_shrunk[side] {
            widths[side] = 4.0 * width;
        } else {
            reach[side] = Some(width * sqrt(FULL_FALL / fall.clamp(0.25, STEEP)));
        }
    }
    Err(Error::NoConvergence)
}
