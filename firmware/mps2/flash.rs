//! The MPS2 has no flash, so its PSRAM stands in. That outlasts a reset, but not a loss of power.

#![allow(unsafe_code)]

use deciban_station::store::{ERASED, Flash, PAGE};

const PSRAM: usize = 0x2100_0000;

#[derive(Clone, Copy)]
pub struct Store;

impl Store {
    fn word(address: usize) -> *mut u32 {
        assert!(address < Self::BYTES && address.is_multiple_of(4));
        (PSRAM + address) as *mut u32
    }

    fn set(address: usize, word: u32) {
        // SAFETY: the word is aligned memory of which the linker does not know.
        unsafe { Self::word(address).write_volatile(word) }
    }
}

impl Flash for Store {
    fn read(self, address: usize) -> u32 {
        // SAFETY: as for `set`.
        unsafe { Self::word(address).read_volatile() }
    }

    fn write(self, address: usize, word: u32) {
        Self::set(address, self.read(address) & word);
    }

    fn erase(self, address: usize) {
        (address..address + PAGE).step_by(4).for_each(|address| Self::set(address, ERASED));
    }
}
