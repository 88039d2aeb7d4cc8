//! Designing plans, and working out exactly what they do.

mod acceptance;
mod average;
mod boundaries;
mod compile;
mod demonstration;
mod distribution;
mod figures;
mod fixed;
mod given_table;
mod lattice;
mod looks;
mod mandated;
mod request;
mod scan;
mod search;
mod zones;

pub use acceptance::{Risks, calibrate};
pub use boundaries::{Boundaries, MAX_ROWS, Row, TableRow};
pub use compile::compile;
pub use demonstration::Demonstration;
use demonstration::demonstration;
pub use distribution::Distribution;
pub use figures::{AcceptanceDesign, Basis, EvidenceDesign, Performance};
pub use fixed::{FixedPlan, Requirement};
pub use given_table::GivenTable;
pub use lattice::{Lattice, Operating};
pub use looks::Looks;
pub use mandated::{Stage, mandated, table_of_stages};
pub use request::{Batch, Design, PlanRequest, complement};
pub use search::least;

/// Up to here an `f64` tells one sample from the next with room to spare.
pub const MAX_N: u64 = 4_000_000_000_000_000;
