//! The nRF51's flash, for whose controller the HAL has no driver.
//!
//! The processor stands still during a write or an erase. If the UART overruns meanwhile, the
//! frame fails its checksum and the host sends it again.

#![allow(unsafe_code)]

use core::ops::Range;

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use nrf51_hal::pac::NVMC;
use nrf51_hal::pac::nvmc::config::WEN_A as Mode;

/// Offsets count from this address. store.x keeps the code below it.
const START: usize = 96 * 1024;

/// All the flash above `START`.
pub const STORE: Range<u32> = 0..160 * 1024;

pub struct Flash(pub NVMC);

impl Flash {
    /// Makes one change in this mode, and locks the flash again.
    fn change(&self, mode: Mode, change: impl FnOnce()) {
        let wait = || while self.0.ready.read().ready().is_busy() {};
        self.0.config.write(|w| w.wen().variant(mode));
        wait();
        change();
        wait();
        self.0.config.write(|w| w.wen().ren());
        wait();
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        for (address, byte) in (START + offset as usize..).zip(bytes) {
            // SAFETY: the address is flash that the linker leaves free.
            *byte = unsafe { (address as *const u8).read_volatile() };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        STORE.end as usize
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len())?;
        for (address, &word) in (START + offset as usize..).step_by(4).zip(bytes.as_chunks().0) {
            // SAFETY: the address is an aligned word of flash that the linker leaves free.
            self.change(Mode::WEN, || unsafe {
                (address as *mut u32).write_volatile(u32::from_le_bytes(word));
            });
        }
        Ok(())
    }

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to)?;
        for offset in (from..to).step_by(Self::ERASE_SIZE) {
            // SAFETY: the page holds no code or constants.
            self.change(Mode::EEN, || {
                self.0.erasepage().write(|w| unsafe { w.bits(START as u32 + offset) });
            });
        }
        Ok(())
    }
}
