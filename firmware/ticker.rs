//! The interrupt that polls the station during slow work, on boards that have a SysTick.

#![allow(unsafe_code)]

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m::peripheral::{SCB, SYST};

fn timer() -> SYST {
    // SAFETY: nothing else uses SysTick.
    unsafe { cortex_m::Peripherals::steal() }.SYST
}

/// Raises the interrupt after one tick.
pub fn start() {
    let mut timer = timer();
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(crate::board::CYCLES_PER_TICK);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

pub fn stop() {
    timer().disable_counter();
    SCB::clear_pendst();
}

#[cortex_m_rt::exception]
fn SysTick() {
    crate::main_loop::on_tick();
}
