//! An I2C master on an SBCon, which is just two open-drain lines. It allows no clock stretching.

use deciban_station::Micros;
use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};

use crate::clock::Clock;
use crate::register::Register;

/// Reading it gives the levels of the lines.
const RELEASE: Register = Register::SHIELD_I2C.plus(0);
const PULL_LOW: Register = Register::SHIELD_I2C.plus(4);
const SCL: u32 = 1 << 0;
const SDA: u32 = 1 << 1;

/// Half a bit at 100 kHz.
const HOLD: Micros = 5;

pub struct Bus(pub Clock);

impl Bus {
    fn set(&self, line: u32, high: bool) {
        if high { RELEASE } else { PULL_LOW }.write(line);
        self.0.wait(HOLD);
    }

    /// Sends a bit and returns the level of the line, which a device may have pulled low.
    fn bit(&self, high: bool) -> bool {
        self.set(SDA, high);
        self.set(SCL, true);
        let level = RELEASE.read() & SDA != 0;
        self.set(SCL, false);
        level
    }

    fn byte(&self, sent: u8) -> u8 {
        (0..8).rev().fold(0, |seen, shift| seen << 1 | u8::from(self.bit(sent >> shift & 1 == 1)))
    }

    fn send(&self, byte: u8, source: NoAcknowledgeSource) -> Result<(), ErrorKind> {
        if self.byte(byte) != byte {
            return Err(ErrorKind::Bus);
        }
        if self.bit(true) { Err(ErrorKind::NoAcknowledge(source)) } else { Ok(()) }
    }

    /// Moves the data line while the clock is high: down is a start, and up a stop.
    fn condition(&self, to_high: bool) {
        self.set(SDA, !to_high);
        self.set(SCL, true);
        self.set(SDA, to_high);
    }

    fn transfer(&self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        let is_read = |operation: &Operation<'_>| matches!(operation, Operation::Read(_));
        for group in operations.chunk_by_mut(|a, b| is_read(a) == is_read(b)) {
            self.condition(false);
            self.set(SCL, false);
            self.send(address << 1 | u8::from(is_read(&group[0])), NoAcknowledgeSource::Address)?;
            let mut has_read = false;
            for operation in group {
                match operation {
                    Operation::Write(bytes) => {
                        bytes
                            .iter()
                            .try_for_each(|&byte| self.send(byte, NoAcknowledgeSource::Data))?;
                    }
                    Operation::Read(bytes) => {
                        for byte in bytes.iter_mut() {
                            // A byte is acknowledged only if another is wanted.
                            if core::mem::replace(&mut has_read, true) {
                                self.bit(false);
                            }
                            *byte = self.byte(0xff);
                        }
                    }
                }
            }
            if has_read {
                self.bit(true);
            }
        }
        Ok(())
    }
}

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl I2c for Bus {
    fn transaction(
        &mut self,
        address: u8,
        operations: &mut [Operation<'_>],
    ) -> Result<(), ErrorKind> {
        let outcome = self.transfer(address, operations);
        self.condition(true);
        outcome
    }
}
