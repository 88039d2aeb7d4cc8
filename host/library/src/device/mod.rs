//! Talking to a station, under QEMU or on a serial port.

mod board;
mod cable;
mod discovery;
mod feeder;
mod follower;
mod history;
mod link;
mod new_run;
mod pins;
mod qemu;
mod qmp;
mod relay;
mod sensing;

pub use board::{Board, Connection};
pub use discovery::AUTO;
pub use feeder::Feeder;
pub use follower::Follower;
pub use history::History;
pub use link::{Link, Port, Silence};
pub use new_run::NewRun;
pub use pins::Pins;
pub use qemu::Qemu;
pub use qmp::Qmp;
pub use relay::Relay;
pub use sensing::Sensing;
