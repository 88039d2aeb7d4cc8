//! Areas under a beta density.

use super::beta::{BetaKernel, BetaView, Position, require_shape};
use super::gamma::ln_beta_by_stirling;
use crate::Interval;
use crate::error::{Error, require};
use crate::numeric::elementary::{exp, ln, ln_1m_exp, ln_1p, sqrt};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::{Peak, Sweep};

/// The continued fraction needs more terms only near the mean of shapes above about 10^4,
/// where quadrature is quicker.
const MAX_TERMS: u32 = 150;

/// An area is taken as a difference only if it is at least this share of the larger term,
/// which costs at most two digits.
const SMALLEST_DIFFERENCE: f64 = 0.01;

/// The logarithms of the probabilities on either side of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Tails {
    /// `ln P(X <= x)`.
    pub ln_lower: f64,
    /// `ln P(X > x)`.
    pub ln_upper: f64,
}

/// `ln I_x(a, b)` and `ln(1 - I_x(a, b))`, for shapes from 1e-100 to 2e19 and `x` in [0, 1].
///
/// The smaller tail is computed directly, by the continued fraction in the form of DiDonato and
/// Morris (1992), or by quadrature in log odds near the mean of large shapes and in the short
/// tail of tiny ones. An empty tail is minus infinity.
///
/// ```
/// let tails = deciban::special::ln_incomplete_beta(1e7, 1e7, 0.5)?;
/// assert!((tails.ln_lower.exp() - 0.5).abs() < 1e-14);
/// # Ok::<(), deciban::Error>(())
/// ```
pub fn ln_incomplete_beta(a: f64, b: f64, x: f64) -> Result<Tails, Error> {
    require_shape(a)?;
    require_shape(b)?;
    BetaKernel::from_shapes(a, b).tails(x)
}

impl BetaKernel {
    pub(crate) fn tails(&self, value: f64) -> Result<Tails, Error> {
        require(self.span().contains(value), "a rate", "between 0 and 1")?;
        let ln_share = |side: Interval| match side.overlap(self.span()) {
            Some(piece) => self.mass(&piece).map(|m| self.ln_normalised(m.anchor) + m.ln_scale),
            None => Ok(f64::NEG_INFINITY),
        };
        let below_mean = self.position(value).excess > 0.0;
        let mut sides = (Interval::up_to(value), Interval::starting_at(value));
        if !below_mean {
            sides = (sides.1, sides.0);
        }
        let mut ln_outer = ln_share(sides.0)?;
        let ln_inner = if ln_outer < -0.1 {
            ln_1m_exp(ln_outer)
        } else {
            // A lopsided density has nearly all its mass on one side of the mean.
            let ln_inner = ln_share(sides.1)?;
            ln_outer = ln_1m_exp(ln_inner);
            ln_inner
        };
        let (ln_lower, ln_upper) =
            if below_mean { (ln_outer, ln_inner) } else { (ln_inner, ln_outer) };
        Ok(Tails { ln_lower, ln_upper })
    }

    /// The integral of `K` over the log odds of `piece`, which lies within the span.
    #[inline(always)]
    pub(crate) fn mass(&self, piece: &Interval) -> Result<Mass, Error> {
        self.mass_from_tails(piece).map_or_else(|| self.mass_by_quadrature(piece), Ok)
    }

    #[inline(never)]
    fn mass_by_quadrature(&self, piece: &Interval) -> Result<Mass, Error> {
        let (view, sweep) = &mut self.sweep(piece);
        let ln_area = sweep.ln_area(&|nodes| view.replace_by_ln_ratios(nodes));
        Ok(Mass { anchor: view.from, ln_scale: ln_area.ok_or(Error::NoConvergence)? })
    }

    /// Kept out of line, so that its locals are not on the stack during the integral.
    #[inline(never)]
    fn sweep(&self, &piece: &Interval) -> (BetaView, Sweep) {
        let Peak { at, width } = self.peak(piece);
        let view = self.seen_from(at);
        let reach = Interval::new(view.log_odds_to(piece.lower), view.log_odds_to(piece.upper));
        (view, Sweep::new(reach, width))
    }

    /// A tail or the whole, less the tails beyond `piece`; `None` if that is slow or cancels.
    #[inline(never)]
    fn mass_from_tails(&self, &piece: &Interval) -> Option<Mass> {
        let cut = |end: f64| {
            let inside = self.interior().contains(end);
            if inside { self.outer_tail(end).map(Some) } else { Some(None) }
        };
        let (enclosing, surplus) = match (cut(piece.lower)?, cut(piece.upper)?) {
            (lower, Some((Side::Lower, upper))) => (upper, [lower, None]),
            (Some((Side::Upper, lower)), upper) => (lower, [None, upper]),
            (lower, upper) => {
                let anchor = self.peak(piece).at;
                (Mass { anchor, ln_scale: -self.ln_normalised(anchor) }, [lower, upper])
            }
        };
        let share_of =
            |&(_, tail): &(Side, Mass)| exp(tail.ln_over(enclosing, |step| self.ln_ratio(step)));
        let removed: f64 = surplus.iter().flatten().map(share_of).sum();
        (removed < 1.0 - SMALLEST_DIFFERENCE)
            .then(|| Mass { ln_scale: enclosing.ln_scale + ln_1p(-removed), ..enclosing })
    }

    /// The tail at `anchor` on the side where the continued fraction converges.
    fn outer_tail(&self, anchor: f64) -> Option<(Side, Mass)> {
        let (a, b) = self.shapes();
        let here = self.position(anchor);
        let (side, fraction) = if here.excess > here.x - here.y {
            (Side::Lower, continued_fraction(a, b, here)?)
        } else {
            let mirrored = Position { x: here.y, y: here.x, excess: -here.excess };
            (Side::Upper, continued_fraction(b, a, mirrored)?)
        };
        Some((side, Mass { anchor, ln_scale: -ln(fraction) }))
    }
}

/// The area beyond `z` under Student's `(1 + z² / df)^(-(df + 1) / 2)`, relative to the curve's
/// highest value there. `None` if that is slow or cancels.
pub(crate) fn student_tail(z: f64, df: f64) -> Option<f64> {
    let (a, squares) = (0.5 * df, df + z * z);
    let (x, y) = (df / squares, z * z / squares);
    let excess = a * y - 0.5 * x;
    let half = 0.5 * sqrt(df) * exp(ln_beta_by_stirling(0.5, a));
    let height = exp(-(a + 0.5) * ln_1p(z * z / df));
    let tail = if excess > x - y {
        let outer = 0.5 * z.abs() / continued_fraction(a, 0.5, Position { x, y, excess })?;
        if z > 0.0 { outer } else { 2.0 * half - outer * height }
    } else {
        let mirrored = Position { x: y, y: x, excess: -excess };
        let outer = half - 0.5 * z * height / continued_fraction(0.5, a, mirrored)?;
        (outer > SMALLEST_DIFFERENCE * half)
            .then_some(outer / if z > 0.0 { height } else { 1.0 })?
    };
    tail.is_normal().then_some(tail)
}

#[derive(Clone, Copy)]
enum Side {
    Lower,
    Upper,
}

/// `x^a y^b` over the lower incomplete beta integral, by Lentz's method.
///
/// Written in terms of `excess`, it keeps its digits where `x` rounds to 1.
fn continued_fraction(a: f64, b: f64, Position { x, y, excess }: Position) -> Option<f64> {
    let mut value = a * (excess + 1.0) / (a + 1.0);
    let (mut c, mut d) = (value, 0.0);
    for term in 0..MAX_TERMS {
        let (m, n) = (f64::from(term), f64::from(term + 1));
        let spread = a + (m + n);
        let shared = n * (b - n) * x / spread;
        let numerator = (a + m) * (a + b + m) * x * shared / spread;
        let denominator = n + shared + (a + n) * (excess + 1.0 + n * (1.0 + y)) / (spread + 2.0);
        d = 1.0 / (denominator + numerator * d);
        c = denominator + numerator / c;
        value *= c * d;
        if (c * d - 1.0).abs() <= 2.0 * f64::EPSILON {
            return Some(value);
        }
    }
    None
}
