//! One attempt on one lot. The order of fields and variants is the wire and flash format.

use deciban::sequential::Verdict;
use serde::{Deserialize, Serialize};

use crate::AnyState;

/// The longest name of a lot, in UTF-8.
pub const LOT_BYTES: usize = 32;

/// The name of a lot; empty if it has none.
pub type Lot = heapless::String<LOT_BYTES>;

/// All that a station knows about a run, and keeps through a loss of power.
///
/// `S` is the state of its test. A station can run any kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run<S = AnyState> {
    /// Counts the station's runs from 1.
    pub number: u32,
    /// What is being tested.
    pub lot: Lot,
    /// Counts the station's runs on this lot from 1.
    pub attempt: u32,
    /// The hash of the plan file.
    pub plan: u32,
    /// The checksum of the plan's image in flash.
    pub image: u32,
    /// Where its entries come from.
    pub source: Source,
    /// The sequence number of its first record in the journal.
    pub first_record: u32,
    /// Resets while it read the sensor. Each may have lost only entries that favour the lot.
    pub resets: u32,
    /// How far it has come.
    pub progress: Progress<S>,
}

/// Where a run's entries come from. It is never both, so no unit can be counted twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The host sends them.
    #[default]
    Host,
    /// The board reads its sensor.
    Sensor,
}

/// The sum of a run's entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress<S = AnyState> {
    /// Results, invalid readings and batches, one each: the position of the next entry.
    pub entries: u64,
    /// What the test has counted of the valid ones: its state.
    pub counts: S,
    /// Readings that the test could not use.
    pub invalid: u64,
    /// Why the run is over, if it is.
    pub ending: Option<Ending>,
}

/// Why a run is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The plan stopped it.
    Decided(Verdict),
    /// The host had no more entries.
    InputEnded,
    /// More readings were invalid than the plan allows.
    TooManyInvalid,
    /// It was given up on purpose.
    Abandoned,
    /// Entries were lost, and the host could not send them again.
    Gap,
    /// The journal or the plan in flash cannot be trusted.
    Damaged,
    /// The flash did not take a record.
    FlashFailed,
}

impl Ending {
    /// Only the plan can accept or reject.
    pub const fn verdict(self) -> Verdict {
        match self {
            Self::Decided(verdict) => verdict,
            Self::InputEnded => Verdict::Undecided,
            _ => Verdict::Fault,
        }
    }
}

impl<S: Copy + PartialEq> Run<S> {
    /// Whether `other` is this run at another time. Two boards can be at the same number.
    pub fn is_same(&self, other: &Self) -> bool {
        *self == Self { resets: self.resets, progress: self.progress, ..other.clone() }
    }

    /// The verdict, once the run is over.
    pub fn verdict(&self) -> Option<Verdict> {
        self.progress.ending.map(Ending::verdict)
    }

    /// Whether it has to be ended on purpose before another plan or run may take its place.
    pub fn is_open(&self) -> bool {
        matches!(self.progress.ending, None | Some(Ending::Damaged))
    }
}
