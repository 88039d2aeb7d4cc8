//! How a run reads its sensor. The order of fields and variants is the flash format.

use serde::{Deserialize, Serialize};

use super::Kind;
use crate::Micros;
use crate::wire::Refusal;

/// The choices that a run makes about its sensor. The defaults are stored as zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Where readings come from. Without it, the board's pins, or its only sensor.
    pub input: Option<Input>,
    /// How long the strobe or trigger must be still. Without it, [`Self::DEBOUNCE`].
    pub debounce: Option<Micros>,
    /// The time between measurements. Without it, each needs a trigger.
    pub interval: Option<Micros>,
    /// What turns the sensor's value into the measurement.
    pub calibration: Option<Calibration>,
}

/// One of a board's sensors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Input {
    /// The pass and fail lines.
    Pins,
    /// The thermometer on the I2C bus, in °C.
    Tmp105,
    /// The first analog input, in volts.
    Adc0,
    Adc1,
    Adc2,
}

/// The measurement is `gain * value + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Calibration {
    pub gain: f64,
    pub offset: f64,
}

impl Settings {
    /// Longer than the pauses within a relay's or a switch's bounce.
    pub const DEBOUNCE: Micros = 5_000;

    /// The kind of readings that these settings give on a board with this kind of sensor.
    pub(crate) fn kind_on(&mut self, board: Kind) -> Result<Kind, Refusal> {
        if board == Kind::Selectable {
            self.input.get_or_insert(Input::Pins);
        }
        match (board, self.input) {
            (Kind::Judging | Kind::Selectable, None | Some(Input::Pins)) => {
                let is_plain = self.interval.is_none() && self.calibration.is_none();
                is_plain.then_some(Kind::Judging).ok_or(Refusal::NoSuchSensor)
            }
            (Kind::Measuring, None | Some(Input::Tmp105)) | (Kind::Selectable, _) => {
                Ok(Kind::Measuring)
            }
            _ => Err(Refusal::NoSuchSensor),
        }
    }
}
