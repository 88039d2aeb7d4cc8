//! A move between two values of a parameter.

use crate::numeric::lanes::{self, STAGE};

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
    pub(crate) fn through(self, add_to: impl FnOnce(Steps<'_>, &mut [f64])) -> f64 {
        let mut sum = [0.0];
        add_to(Steps { from: self.from, to: &[self.to], offsets: &[self.offset] }, &mut sum);
        sum[0]
    }
}

/// Up to `STAGE` steps from one value.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a> {
    pub(crate) from: f64,
    pub(crate) to: &'a [f64],
    pub(crate) offsets: &'a [f64],
}

impl Steps<'_> {
    pub(crate) fn each(self) -> impl Iterator<Item = Step> {
        self.to.iter().zip(self.offsets).map(move |(&to, &offset)| Step {
            from: self.from,
            to,
            offset,
        })
    }

    /// Adds `formula` of each step to its sum, in vector lanes if the formula allows.
    #[inline(always)]
    pub(crate) fn add_to(self, sums: &mut [f64], formula: impl Fn(Step) -> f64) {
        let (from, mut values) = (self.from, [0.0; STAGE]);
        let Some(values) = values.get_mut(..sums.len()) else { return };
        values.iter_mut().zip(self.to).for_each(|(copy, to)| *copy = *to);
        lanes::combine(
            values,
            self.offsets,
            #[inline(always)]
            |to, offset| formula(Step { from, to, offset }),
        );
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += *value);
    }
}
