//! The Pico's flash chip, through the routines in the RP2040's ROM.
//!
//! The code runs from the same chip, which cannot be read during a write or an erase. So that part
//! runs from RAM, with interrupts off. The second core stays asleep in the ROM.

#![allow(unsafe_code)]

use core::cell::RefCell;
use core::ops::Range;
use core::ptr;

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use rp2040_hal::rom_data;

use crate::analog::Analog;

/// Sets up fast reading. The ROM runs it at boot, and this driver after each change.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

/// Where the flash appears in memory.
const MAPPED: u32 = 0x1000_0000;

/// Offsets count from here. memory.x keeps the code below it.
const START: u32 = 1536 * 1024;

pub const STORE: Range<u32> = 0..512 * 1024;

/// The ROM writes whole pages. Bytes of 0xff leave the flash as it is.
const PAGE: usize = 256;
const SECTOR: usize = 4096;
const ERASE_SECTOR: u8 = 0x20;

#[repr(align(4))]
struct Page([u8; PAGE]);

pub struct Flash<'a> {
    analog: &'a RefCell<Analog>,
    boot2: Page,
}

/// All that `change_from_ram` calls, looked up while the flash can still be read.
#[repr(C)]
struct Routines {
    connect: unsafe extern "C" fn(),
    stop_reading: unsafe extern "C" fn(),
    erase: unsafe extern "C" fn(u32, usize, u32, u8),
    program: unsafe extern "C" fn(u32, *const u8, usize),
    flush_cache: unsafe extern "C" fn(),
    resume_reading: unsafe extern "C" fn(),
}

impl<'a> Flash<'a> {
    pub fn new(analog: &'a RefCell<Analog>) -> Self {
        Self { analog, boot2: Page(BOOT2) }
    }

    /// Writes the page at `offset`, or without one erases the sector there.
    fn change(&mut self, offset: u32, page: Option<&Page>) {
        // If the supply does not come back, the power goes or the watchdog resets the board.
        while !self.analog.borrow_mut().has_supply() {}
        let thumb_code = self.boot2.0.as_ptr().wrapping_add(1);
        let routines = Routines {
            connect: rom_data::connect_internal_flash::ptr(),
            stop_reading: rom_data::flash_exit_xip::ptr(),
            erase: rom_data::flash_range_erase::ptr(),
            program: rom_data::flash_range_program::ptr(),
            flush_cache: rom_data::flash_flush_cache::ptr(),
            // SAFETY: the boot loader runs from any address, and returns to its caller.
            resume_reading: unsafe {
                core::mem::transmute::<*const u8, unsafe extern "C" fn()>(thumb_code)
            },
        };
        let bytes = page.map_or(ptr::null(), |page| page.0.as_ptr());
        // SAFETY: interrupts are off, the arguments are on the stack, and the store holds no code.
        cortex_m::interrupt::free(|_| unsafe { change_from_ram(&routines, START + offset, bytes) });
    }
}

/// It must call nothing but `routines`, and use no constant in flash. A test checks the linked code.
#[inline(never)]
#[unsafe(no_mangle)]
#[unsafe(link_section = ".data.change_from_ram")]
unsafe extern "C" fn change_from_ram(routines: &Routines, address: u32, bytes: *const u8) {
    // SAFETY: this is the order that the RP2040's data sheet prescribes.
    unsafe {
        (routines.connect)();
        (routines.stop_reading)();
        if bytes as usize == 0 {
            (routines.erase)(address, SECTOR, SECTOR as u32, ERASE_SECTOR);
        } else {
            (routines.program)(address, bytes, PAGE);
        }
        (routines.flush_cache)();
        (routines.resume_reading)();
    }
}

impl ErrorType for Flash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len())?;
        let source = (MAPPED + START + offset) as *const u8;
        // SAFETY: the range is flash that the linker leaves free.
        unsafe { source.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    fn capacity(&self) -> usize {
        STORE.end as usize
    }
}

impl NorFlash for Flash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = SECTOR;

    fn write(&mut self, mut offset: u32, mut bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len())?;
        while !bytes.is_empty() {
            let (within, mut page) = (offset as usize % PAGE, Page([0xff; PAGE]));
            let (part, rest) = bytes.split_at(bytes.len().min(PAGE - within));
            page.0[within..][..part.len()].copy_from_slice(part);
            self.change(offset - within as u32, Some(&page));
            (offset, bytes) = (offset + part.len() as u32, rest);
        }
        Ok(())
    }

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to)?;
        (from..to).step_by(SECTOR).for_each(|offset| self.change(offset, None));
        Ok(())
    }
}
