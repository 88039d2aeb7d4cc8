//! The station on an Arm MPS2 with the AN386 image (Cortex-M4F).

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(board = "mps2")]
mod board;
#[cfg(board = "mps2")]
mod clock;
#[cfg(board = "mps2")]
mod flash;
#[cfg(board = "mps2")]
mod i2c;
#[cfg(board = "mps2")]
mod register;
#[cfg(board = "mps2")]
#[path = "../runtime.rs"]
mod runtime;
#[cfg(board = "mps2")]
mod serial;

#[cfg(all(target_os = "none", not(board = "mps2")))]
compile_error!("deciban-mps2 needs --target thumbv7em-none-eabihf");

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with --target thumbv7em-none-eabihf")
}
