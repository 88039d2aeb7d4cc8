//! One measurement for each unit.

use deciban::Interval;
use embedded_hal::digital::{InputPin, OutputPin};

use super::strobe::Strobe;
use super::{Calibration, Input, Reading, Sensor, Settings, StrobePins};
use crate::Micros;

/// Reads a measuring sensor once for each strobe, since two readings of one unit are not two units.
///
/// A run's [`Settings`] may ask for an interval instead, or for the pass and fail lines.
pub struct Triggered<I, O, S> {
    pins: StrobePins<I, O>,
    meter: S,
    settings: Settings,
    /// The reading of the unit that is waiting for its acknowledge.
    held: Option<Reading>,
    measured_at: Micros,
}

impl<I: InputPin, O: OutputPin, S: Sensor> Triggered<I, O, S> {
    /// The strobe of `pins` is the trigger.
    pub fn new(pins: StrobePins<I, O>, meter: S) -> Self {
        Self { pins, meter, settings: Settings::default(), held: None, measured_at: 0 }
    }

    fn measure(&mut self, now: Micros) -> Option<Reading> {
        let reading = self.meter.read(now)?;
        self.measured_at = now;
        Some(match (reading, self.settings.calibration) {
            (Reading::Measurement(value), Some(Calibration { gain, offset })) => {
                Reading::Measurement(gain * value + offset)
            }
            (Reading::OutOfRange(range), Some(Calibration { gain, offset })) => {
                let [a, b] = [range.lower, range.upper].map(|end| gain * end + offset);
                Reading::OutOfRange(Interval::new(a.min(b), a.max(b)))
            }
            _ => reading,
        })
    }
}

impl<I: InputPin, O: OutputPin, S: Sensor> Sensor for Triggered<I, O, S> {
    fn configure(&mut self, settings: &Settings, now: Micros) {
        (self.settings, self.held, self.measured_at) = (*settings, None, now);
        self.pins.configure(settings, now);
        self.meter.configure(settings, now);
    }

    fn read(&mut self, now: Micros) -> Option<Reading> {
        if self.settings.input == Some(Input::Pins) {
            return self.pins.read(now);
        }
        // Polled under an interval too, so that the next run knows whether a unit is left over.
        let trigger = self.pins.poll(false, now);
        if let Some(interval) = self.settings.interval {
            let is_due = now.wrapping_sub(self.measured_at) >= interval;
            self.held = self.held.or_else(|| is_due.then(|| self.measure(now))?);
            return self.held;
        }
        self.held = match trigger {
            Strobe::Waiting => None,
            Strobe::Unit(_) => self.held.or_else(|| self.measure(now)),
            Strobe::Stuck => Some(Reading::Invalid),
        };
        self.held
    }

    fn acknowledge(&mut self) {
        self.held = None;
        self.meter.acknowledge();
        if self.settings.interval.is_none() {
            self.pins.acknowledge();
        }
    }

    fn is_idle(&self) -> bool {
        self.settings.interval.is_some() || self.pins.is_idle()
    }
}
