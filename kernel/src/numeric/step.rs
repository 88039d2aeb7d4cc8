//! A move between two values of a parameter.

use crate::numeric::lanes::STAGE;

/// A move between two values of a parameter, with its length kept apart from its end.
///
/// After 10^18 trials the likelihood is 10^-9 wide, and rounding a position inside it to `f64`
/// changes the seventh digit of the result. A short move is exact in `offset`, a long one in `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The exact starting point.
    pub from: f64,
    /// The destination, rounded.
    pub to: f64,
    /// `to - from`, rounded separately.
    pub offset: f64,
}

impl Step {
    /// The move from one exact value to another.
    pub fn between(from: f64, to: f64) -> Self {
        Self { from, to, offset: to - from }
    }

    /// The move by an exact offset.
    #[inline(always)]
    pub fn by(from: f64, offset: f64) -> Self {
        Self { from, to: from + offset, offset }
    }

    /// The destination minus `landmark`, computed from whichever of `to` and `offset` is more precise.
    #[inline(always)]
    pub fn past(self, landmark: f64) -> f64 {
        if self.offset.abs() < 0.5 * self.to.abs() {
            (self.from - landmark) + self.offset
        } else {
            self.to - landmark
        }
    }

    /// Evaluates, for this one step, a formula that takes many steps at a time.
    #[inline(always)]
    pub(crate) fn through(self, add_to: impl FnOnce(&Steps<1>, &mut [f64; 1])) -> f64 {
        let mut sum = [0.0];
        add_to(&Steps { from: self.from, to: [self.to], offsets: [self.offset] }, &mut sum);
        sum[0]
    }
}

/// Steps from one value, one in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Steps<const N: usize = STAGE> {
    pub(crate) from: f64,
    pub(crate) to: [f64; N],
    pub(crate) offsets: [f64; N],
}

impl<const N: usize> Steps<N> {
    /// Steps of no length.
    #[inline(always)]
    pub(crate) fn nowhere(from: f64) -> Self {
        Self { from, to: [from; N], offsets: [0.0; N] }
    }

    #[inline(always)]
    pub(crate) fn at(&self, lane: usize) -> Step {
        Step { from: self.from, to: self.to[lane], offset: self.offsets[lane] }
    }
}
