//! What a run is made of.

use deciban::sequential::measurement::Sums;
use deciban::sequential::{Outcome, Results};
use deciban::{Error, Interval};

/// One reading of a sensor, or one row of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// The result of one unit.
    Single(Outcome),
    /// A reading that is neither a pass nor a failure.
    Invalid,
    /// Results whose order is unknown.
    #[allow(missing_docs)]
    Batch { passes: u64, failures: u64 },
    /// The measurement of one unit, for a test that weighs the value itself.
    Value(f64),
}

impl Entry {
    /// A measurement that a test can weigh, or else an invalid reading.
    pub fn from_value(value: f64) -> Self {
        if Sums::can_take(value) { Self::Value(value) } else { Self::Invalid }
    }

    /// The measurement, if it is one.
    pub fn value(self) -> Option<f64> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// A measurement passes within its limits or on them.
    pub fn from_measurement(value: f64, limits: Interval) -> Self {
        match (value.is_finite(), limits.contains(value)) {
            (false, _) => Self::Invalid,
            (true, true) => Self::Single(Outcome::Pass),
            (true, false) => Self::Single(Outcome::Fail),
        }
    }

    /// A value somewhere inside `range` counts if every value there has the same result.
    pub(crate) fn from_range(range: Interval, limits: Interval) -> Self {
        if limits.lower <= range.lower && range.upper <= limits.upper {
            Self::Single(Outcome::Pass)
        } else if range.upper <= limits.lower || limits.upper <= range.lower {
            Self::Single(Outcome::Fail)
        } else {
            Self::Invalid
        }
    }
}

impl TryFrom<Entry> for Results {
    type Error = Error;

    #[inline]
    fn try_from(entry: Entry) -> Result<Self, Error> {
        match entry {
            Entry::Single(outcome) => Ok(Self::Single(outcome)),
            Entry::Batch { passes, failures } => Ok(Self::Batch { passes, failures }),
            Entry::Invalid | Entry::Value(_) => {
                Err(Error::Invalid { what: "a result", must_be: "a pass or a failure" })
            }
        }
    }
}
