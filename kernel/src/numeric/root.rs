//! Solving an increasing function for zero.

use crate::{Error, Interval};

/// Every caller's function is a log probability, good to about this much.
const RESIDUAL: f64 = 1e-13;

/// After this many secant steps, every other step is a bisection.
const SECANT_STEPS: usize = 12;

/// 45 growing steps cross the range of an `f64`, and 64 bisections then find any float.
const MAX_STEPS: usize = SECANT_STEPS + 45 + 2 * 66;

/// Finds where the increasing `f` crosses zero in `bracket`, starting `stride` around `guess`.
///
/// Secant steps, kept from leaping to where `f` cannot be computed, and backed by bisection of
/// the floats' bit patterns, which reaches a root of 10^-300 in 64 steps.
pub(crate) fn solve(
    f: &dyn Fn(f64) -> Result<f64, Error>,
    mut bracket: Interval,
    guess: f64,
    stride: f64,
) -> Result<f64, Error> {
    let mut x = guess;
    let mut previous = (f64::NAN, f64::NAN);
    let (mut stride, mut growth) =
        (stride.max(f64::EPSILON * guess.abs()).max(f64::MIN_POSITIVE), 2.0);
    for step in 0..MAX_STEPS {
        let is_inside = bracket.lower < x && x < bracket.upper;
        let is_due = step >= SECANT_STEPS && step % 2 == 0 && bracket.length().is_finite();
        if !is_inside || is_due {
            x = halfway(bracket);
            if x == bracket.lower || x == bracket.upper {
                return Ok(x);
            }
        }
        let y = f(x)?;
        if y.abs() < RESIDUAL {
            return Ok(x);
        }
        *(if y < 0.0 { &mut bracket.lower } else { &mut bracket.upper }) = x;
        let secant = y.abs() * ((x - previous.0) / (y - previous.1));
        previous = (x, y);
        let is_stalling = step >= SECANT_STEPS && bracket.length().is_infinite();
        if secant > 0.0 && secant < stride && !is_stalling {
            x -= secant.max(f64::EPSILON * x.abs()).copysign(y);
        } else {
            x -= stride.copysign(y);
            (stride, growth) = (stride * growth, 2.0 * growth);
        }
    }
    Err(Error::NoConvergence)
}

/// The float with as many floats below it in `bracket` as above.
pub(crate) fn halfway(bracket: Interval) -> f64 {
    // With the magnitude bits of negative floats inverted, floats sort as integers do.
    // Inverting them again restores the float.
    let flip = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let rank = |x: f64| flip(x.to_bits() as i64);
    f64::from_bits(flip(rank(bracket.lower).midpoint(rank(bracket.upper))) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reaches_roots_of_any_magnitude_from_a_poor_guess() {
        for root in [1e-300, 1e-5, 7.0, 1e250] {
            let found = solve(&|x| Ok((x / root).ln()), Interval::starting_at(0.0), 1.0, 0.1);
            assert!((found.unwrap() / root - 1.0).abs() < 1e-12, "{root}");
        }
    }

    #[test]
    fn stops_at_a_jump() {
        let found = solve(&|x| Ok(if x < -3.0 { -1.0 } else { 1.0 }), Interval::REAL, 0.0, 1.0);
        assert!((found.unwrap() + 3.0).abs() < 1e-15);
    }
}
