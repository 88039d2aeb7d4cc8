//! The upper 160 KiB of the nRF51's flash, for whose controller the HAL has no driver.
//!
//! The processor stands still during a write or an erase. If the UART overruns meanwhile, the
//! frame fails its checksum and the host sends it again.

#![allow(unsafe_code)]

use deciban_station::store::Flash;
use nrf51_hal::pac::{NVMC, nvmc};

/// store.x keeps the code below this.
const START: usize = 96 * 1024;

#[derive(Clone, Copy)]
pub struct Store(());

impl Store {
    pub fn new(_controller: NVMC) -> Self {
        Self(())
    }

    fn word(address: usize) -> *mut u32 {
        assert!(address < Self::BYTES && address.is_multiple_of(4));
        (START + address) as *mut u32
    }

    fn unlocked(self, mode: nvmc::config::WEN_A, change: impl FnOnce(&nvmc::RegisterBlock)) {
        // SAFETY: `new` took the controller, and no interrupt handler has a `Store`.
        let controller = unsafe { &*NVMC::ptr() };
        let wait = || while controller.ready.read().ready().is_busy() {};
        controller.config.write(|w| w.wen().variant(mode));
        wait();
        change(controller);
        wait();
        controller.config.write(|w| w.wen().ren());
        wait();
    }
}

impl Flash for Store {
    fn read(self, address: usize) -> u32 {
        // SAFETY: the word is aligned flash, which the linker leaves free.
        unsafe { Self::word(address).read_volatile() }
    }

    fn write(self, address: usize, word: u32) {
        // SAFETY: as for `read`.
        self.unlocked(nvmc::config::WEN_A::WEN, |_| unsafe {
            Self::word(address).write_volatile(word)
        });
    }

    fn erase(self, address: usize) {
        self.unlocked(nvmc::config::WEN_A::EEN, |controller| {
            // SAFETY: the page holds no code or constants.
            controller.erasepage().write(|w| unsafe { w.bits(Self::word(address) as u32) });
        });
    }
}
