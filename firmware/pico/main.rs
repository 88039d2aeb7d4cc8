//! The station on a Raspberry Pi Pico (RP2040, Cortex-M0+).

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod analog;
#[cfg(target_os = "none")]
mod board;
#[cfg(target_os = "none")]
mod flash;
#[cfg(target_os = "none")]
#[path = "../main_loop.rs"]
mod main_loop;
#[cfg(target_os = "none")]
mod meters;
#[cfg(target_os = "none")]
#[path = "../runtime.rs"]
mod runtime;
#[cfg(target_os = "none")]
#[path = "../ticker.rs"]
mod ticker;
#[cfg(target_os = "none")]
mod usb;

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with --target thumbv6m-none-eabi")
}
