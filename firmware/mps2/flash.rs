//! The MPS2 has no flash, so its PSRAM stands in. That outlasts a reset, but not a loss of power.

#![allow(unsafe_code)]

use core::ops::Range;
use core::sync::atomic::{Ordering, compiler_fence};

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

const START: usize = 0x2100_0000;

/// As much as the micro:bit has.
pub const STORE: Range<u32> = 0..160 * 1024;

pub struct Psram;

impl Psram {
    fn bytes(&mut self, offset: u32, length: usize) -> Result<&mut [u8], NorFlashErrorKind> {
        // A reset must find the changes made in the order in which they were asked for.
        compiler_fence(Ordering::SeqCst);
        // SAFETY: the linker does not know of this memory, and `main` makes the only `Psram`.
        let all = unsafe { core::slice::from_raw_parts_mut(START as *mut u8, self.capacity()) };
        let part = all.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..length));
        part.ok_or(NorFlashErrorKind::OutOfBounds)
    }
}

impl ErrorType for Psram {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Psram {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.bytes(offset, bytes.len()).map(|stored| bytes.copy_from_slice(stored))
    }

    fn capacity(&self) -> usize {
        STORE.end as usize
    }
}

impl NorFlash for Psram {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.bytes(offset, bytes.len()).map(|stored| stored.copy_from_slice(bytes))
    }

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.bytes(from, to.wrapping_sub(from) as usize).map(|stored| stored.fill(0xff))
    }
}
