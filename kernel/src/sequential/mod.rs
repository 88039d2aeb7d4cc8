//! Stopping a stream of results as soon as the evidence suffices.
//!
//! A [`Plan`] says when to stop, and a [`Monitor`] applies it to pass/fail results as they come.
//!
//! ```
//! use deciban::sequential::{Monitor, Outcome, Plan, Verdict};
//!
//! // AQL 1% and RQL 5%, with alpha 5% and beta 10%.
//! const PLAN: Plan = Plan::from_risks(0.01, 0.05, 0.05, 0.10);
//!
//! let mut monitor = Monitor::new(PLAN)?;
//! while monitor.observe(Outcome::Pass).is_none() {}
//! assert_eq!((monitor.verdict(), monitor.counts().n), (Some(Verdict::Accept), 56));
//! # Ok::<(), deciban::Error>(())
//! ```
//!
//! On a bare plan the monitor evaluates the Bayes factor after each result. On the plan's
//! [`Chart`], which `deciban plan --rust` writes as a `const`, it reaches the same verdicts with
//! a few integer instructions and no floating point.
//!
//! The same monitor tests a [`FiniteLot`], and failures in an [exposure](Monitor::expose).
//! A [`LineMonitor`] watches a line that has no end.
//!
//! Code that only feeds a test and saves its state should take any [`SequentialTest`].

mod any_order;
mod chart;
mod corridor;
mod events;
mod line;
mod lot;
pub mod measurement;
mod monitor;
mod plan;
mod rule;
mod test;
mod verdict;

pub use chart::{Chart, Edge, Edges};
pub use line::{LineMonitor, LinePlan, LineState};
pub use lot::FiniteLot;
pub use monitor::Monitor;
pub use plan::{Closing, Plan, Schedule};
pub use rule::{ChartedPlan, Constant, Rule};
pub use test::SequentialTest;
pub use verdict::{Counts, Outcome, Results, Verdict};
