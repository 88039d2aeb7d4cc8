//! The APB watchdog of Arm's Cortex-M System Design Kit.

use crate::register::{CLOCK_HZ, Register};

const LOAD: Register = Register::WATCHDOG.plus(0x000);
const CONTROL: Register = Register::WATCHDOG.plus(0x008);
const CLEAR: Register = Register::WATCHDOG.plus(0x00c);
const LOCK: Register = Register::WATCHDOG.plus(0xc00);

const UNLOCK: u32 = 0x1acc_e551;

/// The first timeout raises the NMI, whose default handler waits for the second to reset the board.
const INTERRUPT_AND_RESET: u32 = 0b11;

pub struct Watchdog(());

impl Watchdog {
    pub fn start() -> Self {
        LOCK.write(UNLOCK);
        LOAD.write(2 * CLOCK_HZ);
        CONTROL.write(INTERRUPT_AND_RESET);
        Self(())
    }

    pub fn feed(&self) {
        CLEAR.write(1);
    }
}
