//! The nRF51's watchdog. Its reset releases every pin, so a hung board shows no verdict.

#![allow(unsafe_code)]

use nrf51_hal::pac::WDT;

/// Two seconds of the 32,768 Hz clock, which the watchdog starts by itself.
const TIMEOUT: u32 = 2 * 32_768;

pub struct Watchdog(WDT);

impl Watchdog {
    pub fn start(registers: WDT) -> Self {
        // SAFETY: any timeout is valid, and a one triggers a task.
        registers.crv.write(|w| unsafe { w.bits(TIMEOUT) });
        registers.tasks_start.write(|w| unsafe { w.bits(1) });
        Self(registers)
    }

    #[inline(always)]
    pub fn feed(&self) {
        self.0.rr[0].write(|w| w.rr().reload());
    }
}
