//! The peripheral registers of the AN386 image, for which there is no HAL crate.

#![allow(unsafe_code)]

pub const CLOCK_HZ: u32 = 25_000_000;

/// A register in the 4 KiB block of one of the peripherals named here.
#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    pub const UART0: Self = Self(0x4000_4000);
    pub const WATCHDOG: Self = Self(0x4000_8000);
    pub const GPIO0: Self = Self(0x4001_0000);
    pub const GPIO1: Self = Self(0x4001_1000);
    pub const GPIO2: Self = Self(0x4001_2000);
    pub const FPGA: Self = Self(0x4002_8000);
    pub const SHIELD_I2C: Self = Self(0x4002_a000);

    pub const fn plus(self, offset: usize) -> Self {
        assert!(offset.is_multiple_of(4) && self.0 % 0x1000 + offset < 0x1000);
        Self(self.0 + offset)
    }

    pub fn read(self) -> u32 {
        // SAFETY: the address is an aligned register of a peripheral that cannot touch memory.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    pub fn write(self, value: u32) {
        // SAFETY: as for `read`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}
