//! Designing plans, and working out exactly what they do.

mod acceptance;
mod average;
mod boundaries;
mod characteristic;
mod compile;
mod curtailed;
mod demonstration;
mod distribution;
mod events;
mod figures;
mod fixed;
mod given_table;
mod goal;
mod lattice;
mod line;
mod looks;
mod lot;
mod mandated;
pub mod measurement;
mod request;
mod scan;
mod search;
mod zones;

pub use acceptance::{Risks, calibrate};
pub use boundaries::{Boundaries, MAX_ROWS, Row, TableRow};
pub use characteristic::{Characteristic, OcCurve, OcRow};
pub use compile::compile;
pub use demonstration::Demonstration;
use demonstration::demonstration;
pub use distribution::Distribution;
pub use events::{Clock, EventsDesign, ExposureRow, FixedExposure};
pub use figures::{AcceptanceDesign, Basis, EvidenceDesign, Performance};
pub use fixed::{FixedPlan, Requirement};
pub use given_table::GivenTable;
pub use goal::Goal;
pub use lattice::{Lattice, Operating};
pub use line::{LineDesign, LineWatch, RunLength, in_nats, mean_run_length};
pub use looks::Looks;
pub use lot::LotGoal;
pub use mandated::{Stage, mandated, table_of_stages};
pub use request::{Batch, Design, PlanRequest, complement};
pub use search::least;

/// Up to here an `f64` tells one sample from the next with room to spare.
pub const MAX_N: u64 = 4_000_000_000_000_000;
