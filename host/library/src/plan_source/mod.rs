//! Plans as source code for other people's firmware.

mod c;
mod rust;

use anyhow::Result;
pub use c::Name;
use deciban::sequential::{Chart, Edge, Plan};

use crate::design::compile;
use crate::plan_file::PlanFile;

/// The comment that opens every source, and marks it as one that may be replaced.
pub const NOTICE: &str = "Written by `deciban plan`. Make it again rather than editing it.";

/// A plan, ready to be written in either language.
pub struct Source {
    /// `None` for a mandated table, which no thresholds can repeat.
    plan: Option<Plan>,
    chart: Chart<Vec<Edge>>,
}

impl Source {
    pub fn of(file: &PlanFile) -> Result<Self> {
        let plan = file.mandated_table().is_none().then_some(file.plan);
        Ok(Self { plan, chart: compile(&file.boundaries()?, usize::MAX)? })
    }

    pub fn rust(&self) -> String {
        rust::module(self.plan.as_ref(), &self.chart)
    }

    pub fn c(&self, name: &Name) -> String {
        c::header(name, self.plan.as_ref(), &self.chart)
    }
}
