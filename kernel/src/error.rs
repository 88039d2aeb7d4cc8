//! Why a computation was refused.

use core::fmt;

/// Bad input, or a result that could not be had to full accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// An argument is outside its domain.
    Invalid {
        /// The argument at fault.
        what: &'static str,
        /// What it has to be.
        must_be: &'static str,
    },
    /// An interval's lower end is not below its upper end.
    EmptyInterval,
    /// A hypothesis allows no value that the parameter can take.
    NoSupport,
    /// Both hypotheses give the data probability zero.
    ImpossibleData,
    /// The values, or their differences or sums, do not vary beyond rounding.
    Constant(&'static str),
    /// An integral or a root could not be found to the accuracy promised.
    NoConvergence,
    /// Counts run past the end of a batch, where an acceptance plan has to decide.
    SplitsBatch {
        /// Results still missing from the current batch.
        room: u64,
    },
}

/// Refuses an argument unless `holds`. Write the condition so that NaN fails it.
pub(crate) fn require(holds: bool, what: &'static str, must_be: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid { what, must_be }) }
}

pub(crate) fn require_finite(value: f64, what: &'static str) -> Result<(), Error> {
    require(value.is_finite(), what, "a finite number")
}

pub(crate) fn require_positive(value: f64, what: &'static str) -> Result<(), Error> {
    require(value > 0.0 && value.is_finite(), what, "positive and finite")
}

pub(crate) fn require_proper_fraction(value: f64, what: &'static str) -> Result<(), Error> {
    require(value > 0.0 && value < 1.0, what, "above 0 and below 1")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { what, must_be } => write!(f, "{what} must be {must_be}"),
            Self::EmptyInterval => {
                f.write_str("the interval is empty: its lower end must be below its upper end")
            }
            Self::NoSupport => {
                f.write_str("the hypothesis allows no value within the parameter's range")
            }
            Self::ImpossibleData => f.write_str("the data are impossible under both hypotheses"),
            Self::Constant(what) => {
                write!(f, "{what} are constant, so there is no spread to judge by")
            }
            Self::NoConvergence => f.write_str("the input is too extreme for an accurate result"),
            Self::SplitsBatch { room } => {
                write!(f, "the counts run past the end of a batch that has room for {room} more")
            }
        }
    }
}

impl core::error::Error for Error {}
