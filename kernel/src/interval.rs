//! Closed intervals of the real line.

use core::fmt;

use crate::Error;

/// The values from `lower` to `upper`. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Interval {
    /// The lower end.
    pub lower: f64,
    /// The upper end.
    pub upper: f64,
}

impl Interval {
    /// Every real number.
    pub const REAL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    /// From 0 to 1.
    pub const UNIT: Self = Self::new(0.0, 1.0);

    /// The interval between two ends.
    pub const fn new(lower: f64, upper: f64) -> Self {
        Self { lower, upper }
    }

    /// Everything up to `upper`.
    pub const fn up_to(upper: f64) -> Self {
        Self::new(f64::NEG_INFINITY, upper)
    }

    /// Everything from `lower` on.
    pub const fn starting_at(lower: f64) -> Self {
        Self::new(lower, f64::INFINITY)
    }

    /// Whether `value` lies inside or on an end.
    pub fn contains(self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// The part shared with `other`, if it has any length.
    pub fn overlap(self, other: Self) -> Option<Self> {
        Self::new(self.lower.max(other.lower), self.upper.min(other.upper)).non_empty().ok()
    }

    /// The member nearest to `value`. Unlike `f64::clamp`, this cannot panic.
    pub(crate) fn nearest(self, value: f64) -> f64 {
        value.max(self.lower).min(self.upper)
    }

    pub(crate) fn length(self) -> f64 {
        self.upper - self.lower
    }

    pub(crate) fn non_empty(self) -> Result<Self, Error> {
        if self.lower < self.upper { Ok(self) } else { Err(Error::EmptyInterval) }
    }
}

/// Such as `[0,inf]`.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", Shortest(self.lower), Shortest(self.upper))
    }
}

/// Shows all the digits of a number, with an exponent if it is very large or small.
pub(crate) struct Shortest(pub f64);

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0 | 1e-4..1e15 => write!(f, "{}", self.0),
            _ => write!(f, "{:e}", self.0),
        }
    }
}
