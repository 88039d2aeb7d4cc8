//! Plans as source code for other people's firmware.

mod c;
pub(crate) mod measurement;
mod rust;

pub use c::Name;
use deciban::sequential::{Chart, Edge, FiniteLot, LinePlan, Plan};

/// The comment that opens every source, and marks it as one that may be replaced.
pub const NOTICE: &str = "Written by `deciban plan`. Make it again rather than editing it.";

/// The language of a source.
#[derive(Clone, Debug)]
pub enum Language {
    /// A module.
    Rust,
    /// A header, whose names start with this.
    C(Name),
}

/// What some kinds of plan need beside their chart.
pub enum Constant {
    /// The lot that units are drawn from.
    Lot(FiniteLot),
    /// The ticks in one unit of exposure.
    TicksPerUnit(u64),
}

impl Language {
    /// A chart, with its `plan` if that plan's thresholds give it.
    pub(crate) fn chart(
        &self,
        plan: Option<&Plan>,
        chart: &Chart<Vec<Edge>>,
        more: &[Constant],
    ) -> String {
        match self {
            Self::Rust => {
                more.iter().fold(rust::module(plan, chart), |text, next| text + &rust::beside(next))
            }
            Self::C(name) => more
                .iter()
                .fold(c::header(name, plan, chart), |text, next| text + &c::beside(name, next)),
        }
    }

    /// A plan that watches a line.
    pub(crate) fn line(&self, plan: &LinePlan) -> String {
        match self {
            Self::Rust => rust::line(plan),
            Self::C(name) => c::line(name, plan),
        }
    }
}
