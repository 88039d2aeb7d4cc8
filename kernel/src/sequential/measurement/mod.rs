//! Accepting or rejecting a lot by measurements that follow a normal distribution.
//!
//! The failure rate of such a lot is set by its *distance*: how many standard deviations its mean
//! lies inside the limit. The Bayes factor of the RQL's distance against the AQL's falls as the
//! sample's distance grows, so two [`Cutoffs`] for each n decide. `deciban plan --distribution
//! normal --rust` writes the plan and its table as constants.
//!
//! A lot need not be normal, so the units outside the limits have a [`Veto`] by their number alone.
//!
//! ```
//! use deciban::Interval;
//! use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan, ONE};
//! use deciban::sequential::Verdict;
//!
//! // Three units, whose mean has to lie two standard deviations below 10.
//! let limits = Interval::new(f64::NEG_INFINITY, 10.0);
//! let plan = MeasurementPlan { limits, sigma: None, good: 3.0, bad: 1.0, centring: 0 };
//! let last = Cutoffs { reject_below: 2 * ONE, accept_from: 2 * ONE, ..Cutoffs::NONE };
//!
//! let mut monitor = MeasurementMonitor::new(plan, [Cutoffs::NONE, Cutoffs::NONE, last])?;
//! for value in [7.1, 6.4, 7.6] {
//!     monitor.observe(value)?;
//! }
//! assert_eq!(monitor.verdict(), Some(Verdict::Accept));
//! # Ok::<(), deciban::Error>(())
//! ```

mod count;
mod integers;
mod monitor;
mod plan;
mod scaled;
mod sums;
mod table;

pub use count::Veto;
pub use monitor::{Doubt, MeasurementMonitor};
pub use plan::MeasurementPlan;
pub use sums::{LARGEST_VALUE, Sums};
pub use table::{CutoffTable, Cutoffs, FARTHEST, MAX_UNITS, ONE};
