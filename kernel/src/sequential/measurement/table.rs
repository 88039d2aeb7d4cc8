//! What a plan on measurements decides at each n.

use crate::error::{Error, require};

/// One standard deviation, in the units of a table.
pub const ONE: i32 = 4096;

/// No cutoff lies further from zero than this. The monitor tells distances apart up to 16.
pub const FARTHEST: i32 = 12 * ONE;

/// The longest table. It keeps the monitor's products within 64 bits.
pub const MAX_UNITS: usize = 4000;

/// The decisions at one n, in multiples of 1 / [`ONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cutoffs {
    /// A distance below this rejects.
    pub reject_below: i32,
    /// A distance of this or more accepts, unless there is a [`Veto`](super::Veto) or a
    /// [`Doubt`](super::Doubt).
    pub accept_from: i32,
    /// The lowest ratio of the sample's standard deviation to a known one that may accept.
    ///
    /// One value has no spread. So at n = 1 this may be minus the log of the Bayes factor from
    /// which the counted failures reject, for a plan whose alpha is too small for 100.
    pub least_spread: i32,
    /// The highest such ratio.
    pub most_spread: i32,
}

impl Cutoffs {
    /// Those of an n at which the plan does not decide.
    pub const NONE: Self = Self {
        reject_below: i32::MIN,
        accept_from: i32::MAX,
        least_spread: 0,
        most_spread: i32::MAX,
    };
}

/// The fields in their order, as files and images hold them.
impl From<[i32; 4]> for Cutoffs {
    fn from([reject_below, accept_from, least_spread, most_spread]: [i32; 4]) -> Self {
        Self { reject_below, accept_from, least_spread, most_spread }
    }
}

impl From<Cutoffs> for [i32; 4] {
    fn from(row: Cutoffs) -> Self {
        [row.reject_below, row.accept_from, row.least_spread, row.most_spread]
    }
}

/// The cutoffs for n = 1, 2 and so on, wherever they are kept.
pub trait CutoffTable {
    /// The maximum n.
    fn max_n(&self) -> usize;

    /// The cutoffs after `n` units, if they can be read.
    fn at(&self, n: usize) -> Option<Cutoffs>;
}

impl<T: AsRef<[Cutoffs]>> CutoffTable for T {
    fn max_n(&self) -> usize {
        self.as_ref().len()
    }

    #[inline]
    fn at(&self, n: usize) -> Option<Cutoffs> {
        self.as_ref().get(n.wrapping_sub(1)).copied()
    }
}

/// Refuses a table whose cutoffs cross, or that does not end in a decision.
pub(super) fn check(table: &impl CutoffTable) -> Result<(), Error> {
    let max_n = table.max_n();
    require((2..=MAX_UNITS).contains(&max_n), "the maximum n", "from 2 to 4000")?;
    let is_sound = |n| {
        table.at(n).is_some_and(|row| {
            row.reject_below == row.accept_from || n < max_n && row.reject_below < row.accept_from
        })
    };
    require((1..max_n + 1).all(is_sound), "the cutoffs", "in order, and equal at the maximum n")
}
