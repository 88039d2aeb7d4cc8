//! UART0 of the MPS2: the APB UART of Arm's Cortex-M System Design Kit.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};

use crate::register::Register;

const DATA: Register = Register::UART0.plus(0x00);
const STATE: Register = Register::UART0.plus(0x04);
const CONTROL: Register = Register::UART0.plus(0x08);
const BAUD_DIVIDER: Register = Register::UART0.plus(0x10);

/// In `STATE`, that buffer is full. In `CONTROL`, that direction is enabled.
const TRANSMIT: u32 = 1 << 0;
const RECEIVE: u32 = 1 << 1;

pub struct Serial(());

impl Serial {
    pub fn new() -> Self {
        BAUD_DIVIDER.write(crate::register::CLOCK_HZ / 115_200);
        CONTROL.write(TRANSMIT | RECEIVE);
        // Drops a stale byte, and tells QEMU at once that there is room for input.
        DATA.read();
        Self(())
    }
}

impl ErrorType for Serial {
    type Error = Infallible;
}

impl ReadReady for Serial {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(STATE.read() & RECEIVE != 0)
    }
}

impl Read for Serial {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let Some(slot) = buffer.first_mut() else { return Ok(0) };
        while !self.read_ready()? {}
        *slot = DATA.read() as u8;
        Ok(1)
    }
}

impl Write for Serial {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        let Some(&byte) = bytes.first() else { return Ok(0) };
        self.flush()?;
        DATA.write(byte.into());
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        while STATE.read() & TRANSMIT != 0 {}
        Ok(())
    }
}
