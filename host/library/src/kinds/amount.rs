//! How far a run has come: a number of units, or an exposure.

use std::fmt;

use deciban::sequential::Counts;
use deciban_station::AnyState;
use serde::Serialize;

use crate::format::{counted, exact, tidy};

/// In JSON it is a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Amount {
    /// Units tested.
    Units(u64),
    /// Hours, boards, or whatever else the plan's rates are about.
    Exposure(f64),
}

impl Amount {
    /// How far a test in this state has come.
    pub fn of(state: AnyState) -> Self {
        Self::like(state, state.counts())
    }

    /// The same for other counts of the same test.
    pub fn like(state: AnyState, Counts { n, failures }: Counts) -> Self {
        match state {
            AnyState::Exposure { ticks_per_unit, .. } => {
                Self::Exposure(n.saturating_sub(failures) as f64 / ticks_per_unit as f64)
            }
            _ => Self::Units(n),
        }
    }

    /// What a table calls it.
    pub fn name(self) -> &'static str {
        if let Self::Units(_) = self { "n" } else { "exposure" }
    }

    /// "n = 55", or "an exposure of 4397.2".
    pub fn position(self) -> String {
        if let Self::Units(n) = self { format!("n = {n}") } else { self.quantity() }
    }

    /// "55 units", or "an exposure of 4397.2".
    pub fn quantity(self) -> String {
        if let Self::Units(n) = self {
            counted(n, "unit")
        } else {
            format!("an exposure of {self}")
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Units(n) => n.to_string(),
            Self::Exposure(exposure) => exact(tidy(exposure, 9)),
        })
    }
}
