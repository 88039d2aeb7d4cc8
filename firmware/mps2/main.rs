//! The station on an Arm MPS2 with the AN386 image (Cortex-M4F).

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod board;
#[cfg(target_os = "none")]
mod clock;
#[cfg(target_os = "none")]
mod flash;
#[cfg(target_os = "none")]
mod i2c;
#[cfg(target_os = "none")]
#[path = "../main_loop.rs"]
mod main_loop;
#[cfg(target_os = "none")]
mod pins;
#[cfg(target_os = "none")]
mod register;
#[cfg(target_os = "none")]
#[path = "../runtime.rs"]
mod runtime;
#[cfg(target_os = "none")]
mod serial;
#[cfg(target_os = "none")]
#[path = "../ticker.rs"]
mod ticker;
#[cfg(target_os = "none")]
mod watchdog;

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with --target thumbv7em-none-eabihf")
}
