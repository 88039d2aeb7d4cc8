//! What the user asks of a board's sensor.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use deciban_station::Micros;
use deciban_station::sensor::{Calibration, Input, Settings};

use crate::arguments::kinds::Choice;
use crate::arguments::request;

request! {
    /// How a board reads its sensor. The default reads its pins or its only sensor, once a strobe.
    pub struct Sensing {
        /// What a Pico reads [default: pins]
        sensor: Option<Input> = choice::<Input>(),
        /// Multiply the sensor's volts or °C by this [default: 1]
        gain: Option<f64> = number("FACTOR"),
        /// Then add this [default: 0]
        offset: Option<f64> = number("VALUE"),
        /// Measure this often, without a trigger. Each reading has to be of another unit
        interval: Option<f64> = number("SECONDS"),
        /// How long the strobe or trigger must be still; 0 for logic levels [default: 0.005]
        debounce: Option<f64> = number("SECONDS").excludes("interval"),
    }
}

impl Choice for Input {
    const NAMES: &[(&str, Self)] = &[
        ("pins", Self::Pins),
        ("adc0", Self::Adc0),
        ("adc1", Self::Adc1),
        ("adc2", Self::Adc2),
        ("tmp105", Self::Tmp105),
    ];
}

impl Sensing {
    /// The same for the board, if it makes sense.
    pub fn settings(&self) -> Result<Settings> {
        let (gain, offset) = (self.gain.unwrap_or(1.0), self.offset.unwrap_or(0.0));
        ensure!(gain.is_normal(), "`gain` must be a finite number other than 0");
        ensure!(offset.is_finite(), "`offset` must be finite");
        Ok(Settings {
            input: self.sensor,
            debounce: microseconds("debounce", self.debounce, 0.0..=1.0)?,
            // The board's clock wraps after 71 minutes.
            interval: microseconds("interval", self.interval, 0.001..=3600.0)?,
            calibration: self.gain.or(self.offset).map(|_| Calibration { gain, offset }),
        })
    }

    /// The choices that bear on the results, for the run's record.
    pub fn describe(&self) -> Option<String> {
        let name = Input::NAMES.iter().find(|sensor| Some(sensor.1) == self.sensor);
        let parts = [
            name.map(|sensor| sensor.0.to_owned()),
            self.gain.map(|gain| format!("gain {gain}")),
            self.offset.map(|offset| format!("offset {offset}")),
            self.interval.map(|seconds| format!("every {seconds} s")),
        ];
        parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
    }
}

fn microseconds(
    name: &str,
    seconds: Option<f64>,
    range: RangeInclusive<f64>,
) -> Result<Option<Micros>> {
    let (least, most) = (range.start(), range.end());
    let is_in_range = seconds.is_none_or(|seconds| range.contains(&seconds));
    ensure!(is_in_range, "`{name}` must be from {least} to {most} seconds");
    Ok(seconds.map(|seconds| (seconds * 1e6).round() as Micros))
}
