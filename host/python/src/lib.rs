//! The compiled half of the Python package: values in, results and exceptions out.
//!
//! The arguments of every function come from the requests of `deciban-host`. The Python half turns
//! arrays, tables and lists into the plain values and frames that are taken here.

mod analysis;
mod broadcast;
mod commands;
mod declaration;
mod errors;
mod outcome;
mod run;
mod values;
mod waiting;

#[pyo3::pymodule]
mod _deciban {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::analysis::{BayesTest, Weighing};
    #[pymodule_export]
    use crate::commands::{PlanHandle, batch, compare, history, load_plan, plan, replay, simulate};
    #[pymodule_export]
    use crate::declaration::declarations;
    #[pymodule_export]
    use crate::outcome::{Outcome, check_destination};
    #[pymodule_export]
    use crate::run::LiveRun;
    #[pymodule_export]
    use crate::values::Columns;

    #[pymodule_init]
    fn add_version(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
