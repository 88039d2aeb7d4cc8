//! The pins of the MPS2's expansion port, on the AHB GPIO of Arm's Cortex-M System Design Kit.

use core::convert::Infallible;

use embedded_hal::digital::{ErrorType, InputPin, OutputPin};

use crate::register::Register;

const LEVELS: Register = Register::GPIO0.plus(0x00);
const OUTPUTS: Register = Register::GPIO0.plus(0x04);
const ENABLE_OUTPUT: Register = Register::GPIO0.plus(0x10);
const SET_ALTERNATE_FUNCTION: usize = 0x18;

/// EXP2 and EXP3.
const TRIGGER: u32 = 1 << 2;
const ACKNOWLEDGE: u32 = 1 << 3;

/// Gives the I2C controller of shield 1 its two pins, and makes the acknowledge an output.
pub fn connect() {
    Register::GPIO1.plus(SET_ALTERNATE_FUNCTION).write(1 << 15);
    Register::GPIO2.plus(SET_ALTERNATE_FUNCTION).write(1 << 9);
    OUTPUTS.write(0);
    ENABLE_OUTPUT.write(ACKNOWLEDGE);
}

pub struct Trigger;

impl ErrorType for Trigger {
    type Error = Infallible;
}

impl InputPin for Trigger {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(LEVELS.read() & TRIGGER != 0)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        self.is_high().map(|high| !high)
    }
}

/// The only output of its port.
pub struct Acknowledge;

impl ErrorType for Acknowledge {
    type Error = Infallible;
}

impl OutputPin for Acknowledge {
    fn set_low(&mut self) -> Result<(), Infallible> {
        OUTPUTS.write(0);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        OUTPUTS.write(ACKNOWLEDGE);
        Ok(())
    }
}
