//! The interrupt that polls the station during slow work. The nRF51 has no SysTick.

#![allow(unsafe_code)]

use deciban_station::Micros;
use nrf51_hal::pac::{Interrupt, NVIC, TIMER1, timer0};

/// A poll takes about a tenth of this.
const TICK: Micros = 200;

/// Below the UART's, which has to receive during a poll.
const PRIORITY: u8 = 0xc0;

fn timer() -> &'static timer0::RegisterBlock {
    // SAFETY: `prepare` has taken this timer from everyone else.
    unsafe { &*TIMER1::ptr() }
}

/// A prescaler of 4 makes the timer count microseconds.
pub fn prepare(timer: TIMER1) {
    timer.intenset.write(|w| w.compare0().set());
    // SAFETY: these are valid values, and no critical section relies on priorities or masks.
    unsafe {
        timer.prescaler.write(|w| w.bits(4));
        timer.cc[0].write(|w| w.bits(TICK));
        cortex_m::Peripherals::steal().NVIC.set_priority(Interrupt::TIMER1, PRIORITY);
        NVIC::unmask(Interrupt::TIMER1);
    }
}

/// Raises the interrupt after one tick.
pub fn start() {
    // SAFETY: a one triggers a task.
    timer().tasks_clear.write(|w| unsafe { w.bits(1) });
    timer().tasks_start.write(|w| unsafe { w.bits(1) });
}

pub fn stop() {
    // SAFETY: a one triggers a task.
    timer().tasks_stop.write(|w| unsafe { w.bits(1) });
    timer().events_compare[0].reset();
    NVIC::unpend(Interrupt::TIMER1);
}
