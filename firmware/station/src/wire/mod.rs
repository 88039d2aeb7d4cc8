//! The serial protocol: the host asks, the station answers. The manual specifies every byte.

mod frame;
mod message;
mod readings;
mod server;
mod values;

pub use frame::{FrameReader, MAX_FRAME, encode};
pub use message::{
    Answer, Command, Header, PROTOCOL, Records, Refusal, Reply, Start, Status, Stop,
};
pub(crate) use readings::unpack;
pub use readings::{READINGS_PER_FRAME, pack};
pub use server::Server;
pub use values::{pack_values, unpack_values};

/// What an image's identity starts with. The name of its QEMU machine follows, then a semicolon.
pub const IDENTITY_PREFIX: &str = "deciban station on ";

/// The vendor and product of a Pico's USB serial port. Raspberry Pi's SDK gives it to any program.
pub const USB_ID: (u16, u16) = (0x2e8a, 0x000a);

/// What tells a station from other programs with [`USB_ID`]. Every operating system reports it.
pub const USB_SERIAL_NUMBER: &str = "DECIBAN";
