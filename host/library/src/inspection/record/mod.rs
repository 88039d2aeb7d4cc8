//! A run on disk, as JSON Lines: a head with its plan, and then its steps.
//!
//! Each line ends with the checksum of all so far. So a record is sound after every line, and a
//! run that breaks off can be replayed and can go on.

mod read;
mod write;

use deciban::sequential::Outcome;
use deciban_station::{Entry, Progress, Run};
pub use read::{Record, replay};
use serde::{Deserialize, Serialize};
pub use write::Recorder;

use super::{LogFindings, Particulars, Place};
use crate::input::Mention;

pub(super) const FORMAT: u64 = 3;

/// About ten million named units.
const MAX_BYTES: u64 = 1 << 30;

/// Starts the last field of a line. Eight hex digits and `"}` follow.
const CHECKSUM_KEY: &str = r#","checksum":""#;

#[derive(Serialize, Deserialize)]
struct Head {
    deciban_record: u64,
    /// The text of the plan file. A later format may do without it.
    #[serde(default)]
    plan: String,
    #[serde(flatten)]
    particulars: Particulars,
}

/// Some single passes, and what follows them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub passes: u64,
    pub then: Event,
    #[serde(flatten)]
    pub place: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Event {
    /// A pass that has a serial number or a value.
    Pass,
    Fail,
    Invalid,
    Batch {
        passes: u64,
        failures: u64,
    },
    /// A measurement, in the unit of the plan's limits.
    Value(f64),
    /// A board's journal no longer had the order of the results up to here.
    SkipTo(Box<Progress>),
    /// Nothing yet: the host was waiting for the next unit.
    Wait,
    /// The first unit of a live input, against which that of a later input is held.
    First(Box<FirstUnit>),
    /// The board's run that the record belongs to.
    Board(Box<Run>),
    Log(Box<LogFindings>),
    /// The input could not be read on, for this reason.
    Refused(String),
    /// It had this line, which could be a failure.
    Held(String),
    Mention(Box<Mention>),
    /// The held line or the mention with this text has been counted, or explained.
    Settled(String),
    Source(Box<Source>),
    Resumed,
    /// A record of an earlier format goes on in this one.
    Format(u64),
    /// The options for the log, after some were added.
    Reading(Vec<String>),
    End(Box<Run>),
}

/// What the log says about a unit besides its result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstUnit {
    pub serial: Option<String>,
    pub lot: Option<String>,
    /// That of its measurement.
    pub unit: Option<String>,
    /// The same as the log has it, before any conversion.
    pub written_unit: Option<String>,
    /// The heading of its result.
    pub column: Option<String>,
}

/// A file, a pipe or a command, and what has been read of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub bytes: Option<u64>,
    pub sha256: Option<String>,
}

impl Event {
    /// The entry that it adds to the counts, if any.
    pub fn entry(&self) -> Option<Entry> {
        match *self {
            Self::Pass => Some(super::PASS),
            Self::Fail => Some(Entry::Single(Outcome::Fail)),
            Self::Invalid => Some(Entry::Invalid),
            Self::Batch { passes, failures } => Some(Entry::Batch { passes, failures }),
            Self::Value(value) => Some(Entry::from_value(value)),
            _ => None,
        }
    }
}
