//! The Pico's measuring sensors, of which each run chooses one.

use core::cell::RefCell;

use deciban_station::Micros;
use deciban_station::sensor::{Input, Reading, Sensor, Settings, Tmp105};
use embedded_hal::i2c::I2c;

use crate::analog::Analog;

pub struct Meters<'a, B> {
    analog: &'a RefCell<Analog>,
    thermometer: Tmp105<B>,
    chosen: Option<Input>,
}

impl<'a, B> Meters<'a, B> {
    pub fn new(analog: &'a RefCell<Analog>, thermometer: Tmp105<B>) -> Self {
        Self { analog, thermometer, chosen: None }
    }
}

impl<B: I2c> Sensor for Meters<'_, B> {
    fn configure(&mut self, settings: &Settings, now: Micros) {
        self.chosen = settings.input;
        if self.chosen == Some(Input::Tmp105) {
            self.thermometer.configure(settings, now);
        }
    }

    fn read(&mut self, now: Micros) -> Option<Reading> {
        let input = match self.chosen? {
            Input::Pins => return None,
            Input::Tmp105 => return self.thermometer.read(now),
            Input::Adc0 => 0,
            Input::Adc1 => 1,
            Input::Adc2 => 2,
        };
        Some(self.analog.borrow_mut().read(input))
    }
}
