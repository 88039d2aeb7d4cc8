//! Raw values, reduced to the statistics of a test as they stream by.

mod forms;
mod means;
mod median;
mod pairs;
mod variances;

pub use forms::{Assumption, Check, Form, Forms, LARGE_SAMPLE};
use libm::sqrt;
pub use means::{OneMean, PairedMeans};
pub use pairs::Pairs;
pub use variances::{PairedVariances, VarianceTest};

use crate::TStatistic;
use crate::error::{Error, require, require_finite};

/// Values that differ by no more than this many rounding errors count as constant.
const ROUNDINGS: f64 = 4.0;

/// Up to here, sums of squares stay finite.
const LARGEST: f64 = 1e140;

/// The running mean and spread of one variable.
///
/// Welford's update, on the distance from the first value, so a large offset costs no digits.
///
/// ```
/// let mut sample = deciban::Sample::new();
/// for volts in [3.31, 3.29, 3.33, 3.35, 3.32] {
///     sample.push(volts)?;
/// }
/// assert!((sample.t_against(3.3)?.t() - 2.0).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sample {
    count: u64,
    origin: f64,
    mean_from_origin: f64,
    squares: f64,
    /// The size of the largest number that went into a value, which sets its rounding.
    magnitude: f64,
}

impl Sample {
    /// No values yet.
    pub const fn new() -> Self {
        Self { count: 0, origin: 0.0, mean_from_origin: 0.0, squares: 0.0, magnitude: 0.0 }
    }

    /// A sample of which a paper gives the size, the mean, and the sd with divisor `n - 1`.
    pub fn from_summary(count: u64, mean: f64, sd: f64) -> Result<Self, Error> {
        require(count >= 2, "the size of a sample with an sd", "at least 2")?;
        require(mean.abs() <= LARGEST, "each mean", "a number between -1e140 and 1e140")?;
        require((0.0..=LARGEST).contains(&sd), "each sd", "a number from 0 to 1e140")?;
        let squares = sd * sd * (count - 1) as f64;
        Ok(Self { count, origin: mean, mean_from_origin: 0.0, squares, magnitude: sd })
    }

    /// The distances of `values` from their median. Comparing two of these is Levene's test of
    /// independent variances, in Brown and Forsythe's form.
    pub fn of_spread(values: &[f64]) -> Result<Self, Error> {
        values.iter().try_for_each(|&value| require_usable(value))?;
        let (below, above) = median::middle_values(values);
        let mut spread = Self::new();
        for value in values {
            let distance = 0.5 * ((value - below) + (value - above)).abs();
            spread.add(distance, value.abs(), spread.next_share());
        }
        Ok(spread)
    }

    /// Adds a value. One that is refused changes nothing.
    pub fn push(&mut self, value: f64) -> Result<(), Error> {
        require_usable(value)?;
        self.add(value, value.abs(), self.next_share());
        Ok(())
    }

    /// The number of values.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean, if there are any.
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then_some(self.origin + self.mean_from_origin)
    }

    /// Their standard deviation, with divisor `n - 1`, if there are two or more.
    pub fn sd(&self) -> Option<f64> {
        (self.count > 1).then(|| sqrt(self.squares / (self.count - 1) as f64))
    }

    /// The one-sample t test of the mean against `mu`.
    pub fn t_against(&self, mu: f64) -> Result<TStatistic, Error> {
        self.t_of("the values", mu)
    }

    /// The two-sample t test of this mean minus the other against `mu`, with equal variances.
    pub fn t_between(&self, other: &Self, mu: f64) -> Result<TStatistic, Error> {
        require_finite(mu, "mu")?;
        TStatistic::two_sample(0.0, self.count, other.count)?;
        let what = "the values of both groups";
        self.require_spread(what).or(other.require_spread(what))?;
        let (n1, n2) = (self.count as f64, other.count as f64);
        let variance = (self.squares + other.squares) / (n1 + n2 - 2.0) * (1.0 / n1 + 1.0 / n2);
        TStatistic::two_sample(
            self.mean_beyond(other, mu) / sqrt(variance),
            self.count,
            other.count,
        )
    }

    /// This mean minus the other, minus `mu`.
    fn mean_beyond(&self, other: &Self, mu: f64) -> f64 {
        (self.origin - other.origin - mu) + (self.mean_from_origin - other.mean_from_origin)
    }

    /// The one-sample t, with a name for the values in case they are refused.
    fn t_of(&self, what: &'static str, mu: f64) -> Result<TStatistic, Error> {
        require_finite(mu, "mu")?;
        TStatistic::one_sample(0.0, self.count)?;
        self.require_spread(what)?;
        let n = self.count as f64;
        let gap = (self.origin - mu) + self.mean_from_origin;
        TStatistic::one_sample(gap / sqrt(self.squares / (n * (n - 1.0))), self.count)
    }

    fn next_share(&self) -> f64 {
        1.0 / (self.count as f64 + 1.0)
    }

    /// Returns the value's distance from the mean before it was added.
    fn add(&mut self, value: f64, magnitude: f64, share: f64) -> f64 {
        if self.count == 0 {
            self.origin = value;
        }
        let distance = (value - self.origin) - self.mean_from_origin;
        self.count = self.count.saturating_add(1);
        self.mean_from_origin += distance * share;
        self.squares += distance * distance * (1.0 - share);
        self.magnitude = if magnitude > self.magnitude { magnitude } else { self.magnitude };
        distance
    }

    fn require_spread(&self, what: &'static str) -> Result<(), Error> {
        let squares_hold = self.magnitude == 0.0 || self.magnitude >= 1e-130;
        require(squares_hold, "the largest value", "at least 1e-130; change the unit")?;
        let rounding = ROUNDINGS * f64::EPSILON * self.magnitude;
        let varies = self.squares > self.count as f64 * rounding * rounding;
        if varies { Ok(()) } else { Err(Error::Constant(what)) }
    }
}

fn require_usable(value: f64) -> Result<(), Error> {
    require(value.abs() <= LARGEST, "each value", "a number between -1e140 and 1e140")
}
