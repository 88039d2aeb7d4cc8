//! The station on a BBC micro:bit v1 (nRF51822, Cortex-M0).

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(board = "microbit")]
mod board;
#[cfg(board = "microbit")]
mod flash;
#[cfg(board = "microbit")]
mod matrix;
#[cfg(board = "microbit")]
#[path = "../runtime.rs"]
mod runtime;
#[cfg(board = "microbit")]
mod serial;

#[cfg(all(target_os = "none", not(board = "microbit")))]
compile_error!("deciban-microbit needs --target thumbv6m-none-eabi");

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with --target thumbv6m-none-eabi")
}
