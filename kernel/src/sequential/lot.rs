//! Units drawn without replacement from a lot of known size.

use super::Counts;
use crate::error::{Error, require};
use crate::{Binomial, Evidence};

/// Two hypotheses about the number of defective units in one lot.
///
/// A [`Monitor`](super::Monitor) tests the lot by the [`Chart`](super::Chart) that
/// `deciban plan --lot-size` writes. This type gives the Bayes factor behind that chart.
///
/// ```
/// use deciban::sequential::{Counts, FiniteLot};
///
/// let lot = FiniteLot::from_rates(500, 0.01, 0.05)?;
/// assert_eq!((lot.good, lot.bad), (5, 25));
/// assert!((lot.evidence(Counts { n: 1, failures: 1 })?.bf10() - 5.0).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FiniteLot {
    /// The units in the lot.
    pub size: u64,
    /// The most defectives in a good lot.
    pub good: u64,
    /// The fewest defectives in a bad lot.
    pub bad: u64,
}

impl FiniteLot {
    /// The largest lot. Up to here, rounding cannot move a count of defectives by a whole unit.
    pub const MOST_UNITS: u64 = 1_000_000_000_000;

    /// A good lot has at most `aql * size` defectives, and a bad one at least `rql * size`.
    pub fn from_rates(size: u64, aql: f64, rql: f64) -> Result<Self, Error> {
        // 7% of 100 is 7.000000000000001 in binary, and must not be rounded up to 8.
        const SLACK: f64 = 4.0 * f64::EPSILON;
        require(0.0 <= aql && aql < rql, "the AQL and the RQL", "two rates, the AQL the lower")?;
        let good = (aql * size as f64 * (1.0 + SLACK)) as u64;
        let bad = libm::ceil(rql * size as f64 * (1.0 - SLACK)) as u64;
        let lot = Self { size, good, bad };
        lot.check().map(|()| lot)
    }

    /// Refuses numbers that describe no lot.
    pub fn check(&self) -> Result<(), Error> {
        require((1..=Self::MOST_UNITS).contains(&self.size), "the lot size", "from 1 to 1e12")?;
        let are_in_order = self.good < self.bad && self.bad <= self.size;
        require(are_in_order, "a bad lot's defectives", "more than a good one's, within the lot")
    }

    /// The ratio of the two hypergeometric likelihoods, the bad lot's over the good one's.
    ///
    /// More failures than a good lot has give infinity. Otherwise, more passes than a bad lot has
    /// give zero.
    pub fn evidence(&self, Counts { n, failures }: Counts) -> Result<Evidence, Error> {
        self.check()?;
        require(failures <= n && n <= self.size, "the units tested", "within the lot")?;
        let passes = n - failures;
        // C(D, f) C(N - D, n - f) is a product of two binomial probabilities, apart from powers of
        // the rate that cancel in the ratio. This rate keeps their logarithms small.
        let rate = (n as f64 + 0.5) / (self.size as f64 + 1.0);
        let ln_ways = |defectives: u64| -> Result<f64, Error> {
            Ok(Binomial::new(failures, defectives)?.ln_probability(rate)?
                + Binomial::new(passes, self.size - defectives)?.ln_probability(rate)?)
        };
        Evidence::from_ln_bf10(if failures > self.good {
            f64::INFINITY
        } else if passes > self.size - self.bad {
            f64::NEG_INFINITY
        } else if n == 0 {
            0.0
        } else {
            ln_ways(self.bad)? - ln_ways(self.good)?
        })
    }
}
