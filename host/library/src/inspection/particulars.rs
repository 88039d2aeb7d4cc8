//! What a report says about a run besides its counts.

use deciban::sequential::Counts;
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};

use crate::input::{Account, Excerpt};
use crate::kinds::Amount;

/// What is known when a run starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Particulars {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub lot: String,
    /// What passed, if units were measured. It is text, since JSON has no infinity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<String>,
    /// The other choices that turn rows into units. A run goes on only under the same.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reading: Vec<String>,
    /// The user's fields, such as part and operator.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<(String, String)>,
    /// Whether the units come from a pipe, a command or a sensor, and cannot be read again.
    pub is_live: bool,
    /// Whether a line is watched afresh after each alarm.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep_going: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<String>,
}

/// Which unit it is, and what it has shown besides its result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub serial: Option<String>,
    /// What it measured, if limits have made that a pass or a failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<f64>,
    /// Its row in a live input, against which the rows of a later input are held.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<String>,
}

/// A unit that failed, or a batch with failures.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    /// The units tested up to and with it, or the exposure.
    pub n: Amount,
    pub failures: u64,
    #[serde(flatten)]
    pub place: Place,
}

/// How a log was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogFindings {
    /// The heading or the number of the column that was used.
    pub column: String,
    /// The unit in which measurements were held against their limits.
    pub unit: Option<String>,
    pub lines: Account,
    /// `None` for a live input, which is not read past the stop.
    pub after_stop: Option<Rest>,
    /// The first line that speaks of a failure that is not counted.
    pub unmatched_failure: Option<u64>,
}

/// What a file holds after the plan has stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rest {
    pub rows: u64,
    #[serde(flatten)]
    pub counts: Counts,
    pub invalid: u64,
    /// The mean and the standard deviation of its values, under a plan on measurements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sd: Option<f64>,
}

impl Place {
    /// Whether the two could be one unit, as far as their serial numbers tell.
    pub fn could_be(&self, other: &Self) -> bool {
        let has = |place: &Self, serial: &str| {
            place.serial.iter().chain(&place.cells).any(|name| name.eq_ignore_ascii_case(serial))
        };
        let serials = self.serial.as_ref().zip(other.serial.as_ref());
        serials.is_none_or(|(ours, theirs)| has(self, theirs) || has(other, ours))
    }

    /// As a report shows it.
    pub(super) fn outline(&self) -> Self {
        Self { line: self.line, serial: self.serial.clone(), ..Self::default() }
    }
}

impl Failure {
    /// Its serial number and line, or failing both its place in the run.
    pub fn name(&self) -> String {
        let name = match &self.place {
            Place { serial: Some(serial), line: Some(line), .. } => {
                format!("{} (line {line})", Excerpt::of(serial))
            }
            Place { serial: Some(serial), .. } => Excerpt::of(serial).to_string(),
            Place { line: Some(line), .. } => format!("line {line}"),
            Place { .. } => format!("unit {}", self.n),
        };
        if self.failures > 1 { format!("{} in {name}", self.failures) } else { name }
    }
}

/// The local time to the second, with its offset, as in RFC 3339.
pub fn now() -> String {
    ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}
