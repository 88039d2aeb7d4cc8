//! Counts instructions under `qemu-system-arm -icount shift=0`, and prints them as JSON Lines.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod analyses;
#[cfg(target_os = "none")]
mod baselines;
#[cfg(target_os = "none")]
mod counter;
#[cfg(target_os = "none")]
mod kronrod;
#[cfg(target_os = "none")]
mod measurements;
#[cfg(target_os = "none")]
mod monitors;
#[cfg(target_os = "none")]
mod stack;
#[cfg(target_os = "none")]
mod stream;

deciban_benchmarks::hosted!({
    let counter = counter::Counter::calibrate(cortex_m::Peripherals::take().unwrap().SYST);
    monitors::report_all(&counter);
    measurements::report_all(&counter);
    analyses::report_all(&counter);
});
