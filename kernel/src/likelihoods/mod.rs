//! The likelihoods that come with the crate, each with its classical test.

mod binomial;
mod centred_cauchy;
mod correlation;
mod estimate;
mod exact_test;
mod t_statistic;
mod two_proportions;

pub use binomial::Binomial;
pub use correlation::Correlation;
pub use estimate::Estimate;
pub use t_statistic::TStatistic;
pub use two_proportions::TwoProportions;

/// Up to here an `f64` holds a sample size, and that size plus a half, exactly.
const MAX_SAMPLE: u64 = 1_000_000_000_000_000;
