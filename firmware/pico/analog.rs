//! The ADC, which measures units and watches the supply.

use deciban::Interval;
use deciban_station::sensor::Reading;
use rp2040_hal::Adc;
use rp2040_hal::adc::AdcPin;
use rp2040_hal::gpio::{DynPinId, FunctionSioInput, Pin, PullNone};

/// The reference is the 3.3 V supply.
const VOLTS_PER_COUNT: f64 = 3.3 / 4096.0;

/// Near either end of its range, in volts, the ADC cannot tell a value from one beyond. It reads
/// about 30 mV on a grounded input.
const LOWEST: f64 = 0.05;
const HIGHEST: f64 = 3.25;

/// A measurement is the mean of this many conversions of 2 µs.
const CONVERSIONS: u32 = 16;

/// The fourth input has a third of VSYS.
const SUPPLY: usize = 3;

/// 2.5 V on VSYS. The regulator holds the flash at 3.3 V until VSYS falls below 1.8 V.
const LOWEST_SUPPLY: u16 = (2.5 / 3.0 / VOLTS_PER_COUNT) as u16;

type Line = Pin<DynPinId, FunctionSioInput, PullNone>;

pub struct Analog {
    adc: Adc,
    inputs: [AdcPin<Line>; 4],
}

impl Analog {
    /// Takes GP26 to GP29.
    pub fn new(adc: Adc, pins: [Line; 4]) -> Self {
        Self { adc, inputs: pins.map(|pin| AdcPin::new(pin).ok().unwrap()) }
    }

    /// The voltage of an input.
    pub fn read(&mut self, input: usize) -> Reading {
        let counts = (0..CONVERSIONS).map(|_| self.convert(input).map(u32::from));
        let Some(sum) = counts.sum::<Option<u32>>() else { return Reading::Invalid };
        match f64::from(sum) * (VOLTS_PER_COUNT / f64::from(CONVERSIONS)) {
            ..LOWEST => Reading::OutOfRange(Interval::new(f64::NEG_INFINITY, LOWEST)),
            HIGHEST.. => Reading::OutOfRange(Interval::new(HIGHEST, f64::INFINITY)),
            volts => Reading::Measurement(volts),
        }
    }

    pub fn has_supply(&mut self) -> bool {
        self.convert(SUPPLY).is_some_and(|count| count >= LOWEST_SUPPLY)
    }

    fn convert(&mut self, input: usize) -> Option<u16> {
        self.adc.read(&mut self.inputs[input]).ok()
    }
}
