//! The inside of the `deciban` program, as a library for its own tests and benchmarks.
//!
//! The command line is the supported interface. Rust programs use the `deciban` crate.

#![doc(hidden)]
#![allow(missing_docs)]

pub mod analysis;
mod commands;
mod csv_output;
pub mod design;
pub mod device;
mod excerpt;
pub mod files;
mod format;
pub mod input;
pub mod inspection;
pub mod notation;
pub mod plan_file;
mod plan_source;
mod plot;
mod report;
pub mod session;
mod simulate;

pub use commands::main;
