//! What goes into a sequential test, and what comes out.

use core::fmt;

use crate::Error;

/// The result of testing one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[allow(missing_docs)]
pub enum Outcome {
    Pass,
    Fail,
}

/// What a pass/fail test takes in at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Results {
    /// The result of one unit.
    Single(Outcome),
    /// Results whose order is unknown.
    #[allow(missing_docs)]
    Batch { passes: u64, failures: u64 },
}

impl From<Outcome> for Results {
    fn from(outcome: Outcome) -> Self {
        Self::Single(outcome)
    }
}

/// The results so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// Units tested.
    pub n: u64,
    /// Those of them that failed.
    pub failures: u64,
}

/// Why a test stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Verdict {
    /// An acceptance plan accepts the lot.
    Accept,
    /// An acceptance plan rejects the lot.
    Reject,
    /// A plan without stated risks has enough evidence for H0.
    H0,
    /// A plan without stated risks has enough evidence for H1.
    H1,
    /// A plan without a closing verdict reached its maximum n.
    Undecided,
    /// The test could not be carried through. This says nothing about the lot.
    Fault,
    /// The failure rate of a line that is being watched has risen.
    Alarm,
}

impl Counts {
    /// These counts with more results.
    #[inline]
    pub(super) fn after(self, passes: u64, failures: u64) -> Result<Self, Error> {
        let n = (self.n.checked_add(passes).and_then(|n| n.checked_add(failures)))
            .ok_or(Error::Invalid { what: "the number of results", must_be: "below 2^64" })?;
        Ok(Self { n, failures: self.failures + failures })
    }
}

impl Verdict {
    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Reject => "reject",
            Self::H0 => "h0",
            Self::H1 => "h1",
            Self::Undecided => "undecided",
            Self::Fault => "fault",
            Self::Alarm => "alarm",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Pass { "pass" } else { "fail" })
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} failed", self.failures, self.n)
    }
}
