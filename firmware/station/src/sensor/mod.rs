//! Where a board gets results by itself.

mod settings;
mod strobe;
mod tmp105;
mod triggered;

use deciban::Interval;
use deciban::sequential::Outcome;
pub use settings::{Calibration, Input, Settings};
pub use strobe::StrobePins;
pub use tmp105::Tmp105;
pub use triggered::Triggered;

use crate::Micros;

/// What a sensor says about one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A pass or a failure.
    Result(Outcome),
    /// A value, which the station compares with the run's limits.
    Measurement(f64),
    /// A value beyond the sensor's range, which is only known to lie between these two ends.
    OutOfRange(Interval),
    /// A broken wire, a bus error, a timeout: anything but a result.
    Invalid,
}

/// Which valid readings a sensor gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// [`Reading::Result`].
    Judging,
    /// [`Reading::Measurement`].
    Measuring,
    /// Either, since the board has every [`Input`] and each run chooses one.
    Selectable,
}

/// A source of readings that never blocks.
///
/// ```
/// use deciban_station::Micros;
/// use deciban_station::sensor::{Reading, Sensor};
///
/// /// A scale whose driver has a new weight now and then.
/// struct Scale<D>(D);
///
/// impl<D: FnMut() -> Result<Option<f64>, ()>> Sensor for Scale<D> {
///     fn read(&mut self, _now: Micros) -> Option<Reading> {
///         (self.0)().map_or(Some(Reading::Invalid), |grams| grams.map(Reading::Measurement))
///     }
/// }
///
/// assert_eq!(Scale(|| Err(())).read(0), Some(Reading::Invalid));
/// ```
pub trait Sensor {
    /// Takes the settings of a run, before its first reading and after each reset.
    fn configure(&mut self, _settings: &Settings, _now: Micros) {}

    /// A new reading, if there is one. A sensor with a handshake repeats it until acknowledged.
    fn read(&mut self, now: Micros) -> Option<Reading>;

    /// The reading has been counted, and journaled unless it is a pass.
    fn acknowledge(&mut self) {}

    /// Whether no unit is waiting from earlier. Only a sensor with a handshake can have one.
    fn is_idle(&self) -> bool {
        true
    }
}
