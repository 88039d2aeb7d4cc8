//! A TMP105 thermometer on an I2C bus.

use deciban::Interval;
use embedded_hal::i2c::I2c;

use super::{Reading, Sensor, Settings};
use crate::Micros;

const TEMPERATURE: u8 = 0;
const CONFIGURATION: u8 = 1;

/// Continuous conversion in steps of 1/16 °C. The default of 1/2 °C would round a reading just
/// above a limit down onto it.
const TWELVE_BITS: u8 = 0x60;

/// Longer than a conversion, which takes about 220 ms, so that none is counted twice.
const PERIOD: Micros = 400_000;

/// The ends of the data sheet's table of codes, in °C. Anything hotter has the highest code too.
const LOWEST: f64 = -55.0;
const HIGHEST: f64 = 127.9375;

/// Gives the temperature in °C, at most once in each period. Put it in a
/// [`Triggered`](super::Triggered), so that each reading is of another unit.
pub struct Tmp105<B> {
    bus: B,
    address: u8,
    read_at: Option<Micros>,
}

impl<B: I2c> Tmp105<B> {
    /// The sensor at this 7-bit address.
    pub fn new(bus: B, address: u8) -> Self {
        Self { bus, address, read_at: None }
    }

    /// A data line stuck low and a sensor that has just lost power both say 0 °C without a bus
    /// error. Neither can show the configuration afterwards.
    fn measure(&mut self) -> Option<f64> {
        let (mut temperature, mut configuration) = ([0; 2], [0]);
        self.bus.write_read(self.address, &[TEMPERATURE], &mut temperature).ok()?;
        self.bus.write_read(self.address, &[CONFIGURATION], &mut configuration).ok()?;
        (configuration == [TWELVE_BITS]).then(|| f64::from(i16::from_be_bytes(temperature)) / 256.0)
    }

    fn set_resolution(&mut self) {
        // The next reading shows whether this has worked.
        self.bus.write(self.address, &[CONFIGURATION, TWELVE_BITS]).ok();
    }
}

impl<B: I2c> Sensor for Tmp105<B> {
    fn configure(&mut self, _: &Settings, now: Micros) {
        self.set_resolution();
        self.read_at = Some(now);
    }

    fn read(&mut self, now: Micros) -> Option<Reading> {
        if self.read_at.is_some_and(|then| now.wrapping_sub(then) < PERIOD) {
            return None;
        }
        let reading = self.read_at.replace(now).map(|_| match self.measure() {
            None => Reading::Invalid,
            Some(..LOWEST) => Reading::OutOfRange(Interval::new(f64::NEG_INFINITY, LOWEST)),
            Some(HIGHEST..) => Reading::OutOfRange(Interval::new(HIGHEST, f64::INFINITY)),
            Some(celsius) => Reading::Measurement(celsius),
        });
        if matches!(reading, None | Some(Reading::Invalid)) {
            self.set_resolution();
        }
        reading
    }
}
