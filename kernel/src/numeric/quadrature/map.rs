//! Changes of variable that make an integrand smooth.

use core::f64::consts::LN_2;

use super::quick::rough_log2;
use crate::Interval;
use crate::numeric::lanes::each;

/// A power law stands in for the integrand beyond this ratio to a map's scale, either way.
pub(super) const REACH: f64 = 1e100;

/// A change of variable from `u` to `x = origin + scale * curve(u)`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Map {
    pub origin: f64,
    pub scale: f64,
    pub curve: Curve,
    /// The `x` at the far end from the origin. Computing it would round, and next to a
    /// singularity that matters.
    end: f64,
}

/// Each power is a power of two.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Curve {
    Line,
    /// `u^power` flattens a singularity at the origin.
    Power(u8),
    /// `u^-power - 1` brings infinity to `u = 0`.
    Tail(u8),
    /// `sinh(27 asinh(top u))`, a polynomial, is straight across a peak at the origin. Further out it
    /// spreads the samples evenly over the orders of magnitude (Johnston and Elliott 2005).
    Spread {
        top: f32,
    },
}

impl Map {
    pub const IDENTITY: Self = Self { origin: 0.0, scale: 1.0, curve: Curve::Line, end: 1.0 };

    /// From a singularity at `origin`, where `u = 0`, to `end`.
    pub fn flattening(origin: f64, end: f64, power: u8) -> Self {
        Self { origin, scale: end - origin, curve: Curve::Power(power), end }
    }

    /// From infinity at `u = 0` to `origin`.
    pub fn beyond(origin: f64, scale: f64, power: u8) -> Self {
        Self { origin, scale, curve: Curve::Tail(power), end: origin }
    }

    /// From a peak of this width at `origin`, where `u = 0`, to `end`, several widths away.
    pub fn spreading(origin: f64, end: f64, width: f64) -> Self {
        // `top` is about the sinh of this angle. The scale makes up for the difference.
        let doublings = 1.0 + rough_log2((end - origin).abs()) - rough_log2(width);
        let angle = doublings.clamp(1.0, 100.0) * (LN_2 / 27.0);
        let top = (angle + angle * angle * angle * 0.17) as f32;
        let scale = (end - origin) / sinh([top.into()]).0[0];
        Self { origin, scale, curve: Curve::Spread { top }, end }
    }

    #[inline]
    pub fn at(&self, u: f64) -> f64 {
        match self.curve {
            Curve::Line => u,
            _ if u == 1.0 => self.end,
            Curve::Power(_) | Curve::Spread { .. } if u == 0.0 => self.origin,
            _ => self.place(self.raise([u]).0[0]),
        }
    }

    /// The part of a flattening map below `u`, under a higher power. It keeps the unrounded distance.
    pub fn steepened(&self, u: f64, power: u8) -> Self {
        let scale = self.scale * self.raise([u]).0[0];
        Self { origin: self.origin, scale, curve: Curve::Power(power), end: self.at(u) }
    }

    /// Whether `u` lies so close to a singular origin that no cut can be made there. Rounding its `x`
    /// would move a noticeable area, which only the map's law can undo.
    pub fn is_delicate_at(&self, u: f64) -> bool {
        matches!(self.curve, Curve::Power(_))
            && u > 0.0
            && (self.at(u) - self.origin).abs() < 1e-4 * self.origin.abs()
    }

    /// A `u` whose `x` is about half as far from the origin as that of this one.
    pub fn halfway_to(&self, u: f64) -> f64 {
        match self.curve {
            Curve::Power(power) => u * (1.0 - 0.6 / f64::from(power)),
            Curve::Spread { top } => (u - LN_2 / 27.0 / f64::from(top)).max(0.5 * u),
            Curve::Line | Curve::Tail(_) => 0.5 * u,
        }
    }

    /// The curve at each `u`, without a tail's `- 1`, and the size of its slope there.
    #[inline(always)]
    pub fn raise<const N: usize>(&self, us: [f64; N]) -> ([f64; N], [f64; N]) {
        match self.curve {
            Curve::Line => (us, [1.0; N]),
            Curve::Power(power) => squarings(us, [power.into(); N], power),
            Curve::Tail(power) => {
                let inverses = each!(N, |index| 1.0 / us[index]);
                let slopes = each!(N, |index| f64::from(power) * inverses[index] * inverses[index]);
                squarings(inverses, slopes, power)
            }
            Curve::Spread { top } => {
                let (raised, slopes) = sinh(each!(N, |index| f64::from(top) * us[index]));
                (raised, each!(N, |index| f64::from(top) * slopes[index]))
            }
        }
    }

    /// The `x` for a result of [`Self::raise`].
    #[inline(always)]
    pub fn place(&self, raised: f64) -> f64 {
        self.origin + self.scale * (raised - if self.is_tail() { 1.0 } else { 0.0 })
    }

    pub fn is_spread(&self) -> bool {
        matches!(self.curve, Curve::Spread { .. })
    }

    pub fn is_tail(&self) -> bool {
        matches!(self.curve, Curve::Tail(_))
    }

    /// The results of [`Self::raise`] at which the integrand can be called.
    pub fn callable(&self) -> Interval {
        let next = if self.scale > 0.0 { self.origin.next_up() } else { self.origin.next_down() };
        let nearest = (next - self.origin).abs().max(f64::MIN_POSITIVE) / self.scale.abs();
        let reach = (1.0 / REACH / self.scale.abs().max(1.0)).max(f64::MIN_POSITIVE);
        Interval::new(nearest.max(reach), REACH.min(1e300 / self.scale.abs()))
    }
}

/// Raises `values` to `power`, and multiplies `slopes` by one power less.
#[inline(always)]
fn squarings<const N: usize>(
    mut values: [f64; N],
    mut slopes: [f64; N],
    power: u8,
) -> ([f64; N], [f64; N]) {
    for _ in 0..power.trailing_zeros() {
        slopes = each!(N, |index| slopes[index] * values[index]);
        values = each!(N, |index| values[index] * values[index]);
    }
    (values, slopes)
}

/// `sinh(27 asinh(u))` and its slope, from `sinh 3t = 3 sinh t + 4 sinh³ t`.
#[inline(always)]
fn sinh<const N: usize>(mut values: [f64; N]) -> ([f64; N], [f64; N]) {
    let mut slopes = [27.0; N];
    for _ in 0..3 {
        let squares = each!(N, |index| 4.0 * values[index] * values[index]);
        slopes = each!(N, |index| slopes[index] * (1.0 + squares[index]));
        values = each!(N, |index| values[index] * (3.0 + squares[index]));
    }
    (values, slopes)
}
