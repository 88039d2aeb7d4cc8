//! The station on a BBC micro:bit v1 (nRF51822, Cortex-M0).

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod board;
#[cfg(target_os = "none")]
mod flash;
#[cfg(target_os = "none")]
#[path = "../main_loop.rs"]
mod main_loop;
#[cfg(target_os = "none")]
mod matrix;
#[cfg(target_os = "none")]
#[path = "../runtime.rs"]
mod runtime;
#[cfg(target_os = "none")]
mod serial;
#[cfg(target_os = "none")]
mod ticker;
#[cfg(target_os = "none")]
mod watchdog;

// A Cortex-M0 has no atomic instructions, and would crash on code for a processor that has.
#[cfg(all(target_os = "none", target_has_atomic = "32"))]
compile_error!("deciban-microbit needs --target thumbv6m-none-eabi");

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with --target thumbv6m-none-eabi")
}
