//! What host and station say to each other. The order of fields and variants is the format.

use deciban::Interval;
use serde::{Deserialize, Serialize};

use crate::{AnyState, Lot, Run, Source};

/// Raised by any change to these messages other than a new last variant.
pub const PROTOCOL: u8 = 2;

/// The start of every message in every version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The sender's [`PROTOCOL`].
    pub protocol: u8,
    /// Rises with each new request. A reply carries that of its request.
    pub sequence: u16,
}

/// What the host wants. It follows a [`Header`].
///
/// `run` is a run's number, and `position` the number of its entries that came before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Command<'a> {
    /// Asks for the room for a chart.
    Hello,
    /// Asks for the Bayes factor.
    Weigh,
    /// Asks for the oldest record whose sequence number is `from` or later.
    Recall { records: Records, from: u32 },
    /// Stores one block of a plan's image.
    Load { block: u16, bytes: &'a [u8] },
    /// Starts a run, and moves the last one to the history.
    Start(Start),
    /// Single readings in order, as [`pack`](super::pack) writes them.
    Readings { run: u32, position: u64, packed: &'a [u8] },
    /// A batch whose order is unknown.
    Batch { run: u32, position: u64, passes: u64, failures: u64 },
    /// Ends a run that its plan has not ended.
    Stop { run: u32, position: u64, why: Stop },
    /// Asks for the limits of the run's measurements.
    Limits,
    /// Measurements in order, as [`pack_values`](super::pack_values) writes them.
    Values { run: u32, position: u64, packed: &'a [u8] },
}

/// Which of its two lists of records a station is to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Records {
    /// The steps of the current run, and of those before it while there is room.
    Journal,
    /// How each past run ended.
    History,
}

/// A new run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    /// One more than the number of the station's last run.
    pub run: u32,
    /// What is to be tested.
    pub lot: Lot,
    /// The checksum of the plan's image.
    pub image: u32,
    /// Where entries will come from.
    pub source: Source,
    /// Whether the lot may have been tested before.
    pub retest: bool,
}

/// Why the host ends a run. It has no way to accept one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// There are no more entries. Only this needs the right position.
    InputEnded,
    /// The run is given up.
    Abandon,
    /// The station lacks entries that the host no longer has.
    Gap,
}

/// From the station. It follows a [`Header`]. `S` is the state of a test, as in [`Run`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply<S = AnyState> {
    /// What came of the command.
    pub result: Result<Answer<S>, Refusal>,
    /// The state after it.
    pub status: Status<S>,
}

/// What a command asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer<S = AnyState> {
    /// Nothing.
    Done,
    /// How many edges a chart may have.
    Capacity(u16),
    /// The natural logarithm of BF10, if there is a plan.
    Evidence(Option<f64>),
    /// A record with its sequence number, if there is one.
    Record(Option<(u32, Run<S>)>),
    /// What passes, if the run's sensor measures.
    Limits(Option<Interval>),
}

/// The state of a station.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status<S = AnyState> {
    /// The current run, or the last one until a new one starts.
    pub run: Option<Run<S>>,
    /// How many of its entries are in the journal. The host keeps the rest, to send them again.
    pub saved: u64,
}

/// Why a command was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)] // The messages below say it.
pub enum Refusal {
    Unreadable,
    RunIsOpen,
    WrongRun,
    TestedBefore,
    NoSuchImage,
    BadPlan,
    NeedsLimits,
    CannotMeasure,
    Gap,
    SplitsBatch,
    FlashFailed,
    Busy,
    NoSuchSensor,
    NeedsExposure,
    NeedsMeasurements,
}

impl core::fmt::Display for Refusal {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::Unreadable => "the station did not understand the request",
            Self::RunIsOpen => "the station is in the middle of a run",
            Self::WrongRun => "the station is in another run",
            Self::TestedBefore => "the station has tested this lot before",
            Self::NoSuchImage => "the plan is not in the station's flash",
            Self::BadPlan => "the station found the plan unsound",
            Self::NeedsLimits => "the station's sensor measures, so it needs limits",
            Self::CannotMeasure => "the station's sensor gives pass or fail, so it takes no limits",
            Self::Gap => "the station lacks entries that come before these",
            Self::SplitsBatch => "the counts do not fit the plan's batches",
            Self::FlashFailed => "the station's flash does not take records; it may be worn out",
            Self::Busy => "the station is still working on the request",
            Self::NoSuchSensor => "the station has no such sensor, or none with these settings",
            Self::NeedsMeasurements => {
                "the plan weighs measurements, and the sensor gives pass or fail"
            }
            Self::NeedsExposure => "the plan counts exposure, which no sensor gives",
        })
    }
}

impl core::error::Error for Refusal {}
