//! Talking to a station, under QEMU or on a serial port.

mod board;
mod cable;
mod feeder;
mod follower;
mod history;
mod link;
mod new_run;
mod pins;
mod qemu;
mod qmp;
mod relay;

pub use board::{Board, Connection};
pub use feeder::Feeder;
pub use follower::Follower;
pub use history::History;
pub use link::{Link, Port, Silence};
pub use new_run::NewRun;
pub use pins::Pins;
pub use qemu::Qemu;
pub use qmp::Qmp;
pub use relay::Relay;
