//! A test station that stops sampling as soon as the evidence suffices.
//!
//! A [`Tally`] takes entries through any of the kernel's sequential tests; the host replays logs
//! through the same code. A [`Station`] feeds one from [`wire`] messages or a [`sensor`], keeps each
//! [`Run`] in its [`store`], and drives the [`VerdictPins`]. Nothing here names a chip: time and I/O
//! arrive as arguments.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod any_state;
mod any_test;
mod entry;
mod gauge;
mod log;
mod run;
pub mod sensor;
mod station;
pub mod store;
mod stored_plan;
mod tally;
mod verdict_pins;
pub mod wire;

pub use any_state::AnyState;
pub use any_test::{AnyTest, Sampling};
use crc::{CRC_32_ISO_HDLC, Crc};
pub use entry::Entry;
pub use gauge::Gauge;
pub use run::{Ending, LOT_BYTES, Lot, Progress, Run, Source};
pub use station::{CHECKPOINT_ENTRIES, Station, Weighed, Weighing};
pub use tally::Tally;
pub use verdict_pins::{Indicator, VerdictPins};

/// A reading of a microsecond clock that wraps around.
pub type Micros = u32;

/// The CRC of zlib and Ethernet.
static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
