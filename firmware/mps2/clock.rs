//! Microseconds, from the counter among the FPGA's own registers.

use deciban_station::Micros;

use crate::register::{CLOCK_HZ, Register};

const COUNTER: Register = Register::FPGA.plus(0x18);
const PRESCALE: Register = Register::FPGA.plus(0x1c);

#[derive(Clone, Copy)]
pub struct Clock(());

impl Clock {
    pub fn start() -> Self {
        PRESCALE.write(CLOCK_HZ / 1_000_000 - 1);
        Self(())
    }

    pub fn now(self) -> Micros {
        COUNTER.read()
    }

    pub fn wait(self, duration: Micros) {
        let start = self.now();
        while self.now().wrapping_sub(start) <= duration {}
    }
}
