//! Bayes factors that are right to ten digits, on anything from a Cortex-M0 to a workstation.
//!
//! `BF10 = m(H1) / m(H0)`, where `m(H)` is a [`Likelihood`] averaged over a [`Hypothesis`].
//! Any hypothesis goes with any likelihood, on either side of the ratio.
//!
//! ```
//! use deciban::{Binomial, Hypothesis, Posterior, bayes_factor};
//!
//! let data = Binomial::new(62, 100)?;
//! let (h0, h1) = (Hypothesis::point(0.5), Hypothesis::beta(1.0, 1.0));
//! assert!((bayes_factor(&data, &h0, &h1)?.bf10() - 2.2135604245).abs() < 1e-10);
//! assert!((Posterior::new(&data, &h1)?.quantile(0.5)? - 0.61842).abs() < 1e-5);
//! # Ok::<(), deciban::Error>(())
//! ```
//!
//! | Data | Likelihood | From raw values, without storing them |
//! |---|---|---|
//! | Successes in trials | [`Binomial`] | |
//! | The same in two groups | [`TwoProportions`] | |
//! | An estimate and its standard error | [`Estimate`] | |
//! | Means | [`TStatistic`] | [`OneMean`], [`PairedMeans`], two of [`Sample`] |
//! | A correlation; paired variances | [`Correlation`] | [`Pairs`]; [`PairedVariances`] |
//!
//! Raw values can show that a test's assumption fails, so they give two [`Forms`] of it.
//! [`sequential`] stops a stream of pass/fail results as soon as the evidence suffices.
//!
//! The crate neither allocates nor panics: a result is right, or it is an [`Error`].
//! The features `serde` and `defmt` add those crates' traits to the plain data types. `simd`
//! needs `std`, and makes integrals several times faster on x86-64 without changing a bit.

#![cfg_attr(not(any(test, feature = "simd")), no_std)]
#![forbid(unsafe_code)]

mod averaging;
mod bayes_factor;
mod error;
mod evidence;
mod hypothesis;
mod interval;
mod likelihood;
mod likelihoods;
pub mod models;
mod numeric;
mod posterior;
mod sample;
pub mod sequential;

pub use bayes_factor::bayes_factor;
pub use error::Error;
pub use evidence::{Evidence, Favoured, Strength};
pub use hypothesis::{Family, Hypothesis, Region};
pub use interval::Interval;
pub use likelihood::{Classical, Likelihood, Tail};
pub use likelihoods::{Binomial, Correlation, Estimate, TStatistic, TwoProportions};
pub use numeric::step::Step;
pub use numeric::{quadrature, special};
pub use posterior::{Posterior, Summary};
pub use sample::{
    Assumption, Check, Form, Forms, LARGE_SAMPLE, OneMean, PairedMeans, PairedVariances, Pairs,
    Sample, VarianceTest,
};
