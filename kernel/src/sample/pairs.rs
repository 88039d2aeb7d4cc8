//! Two variables measured on the same units.

use libm::sqrt;

use super::{Sample, require_usable};
use crate::error::{Error, require};
use crate::{Correlation, TStatistic};

/// Closer to 1 than this, a correlation is rounding noise around a perfect one.
const PERFECT: f64 = 1.0 - 1e-14;

/// The running moments of pairs `(x, y)`, enough for their t, correlation and variance tests.
///
/// Sums and differences have moments of their own, since deriving those from the moments of
/// `x` and `y` cancels when the two move together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pairs {
    plain: Joint,
    /// The sum and the difference, each measured from the first pair.
    rotated: Joint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Joint {
    first: Sample,
    second: Sample,
    products: f64,
}

impl Pairs {
    /// No pairs yet.
    pub const fn new() -> Self {
        let empty = Joint { first: Sample::new(), second: Sample::new(), products: 0.0 };
        Self { plain: empty, rotated: empty }
    }

    /// Adds a pair. One that is refused changes nothing.
    #[inline]
    pub fn push(&mut self, x: f64, y: f64) -> Result<(), Error> {
        self.add(x, y).map(drop)
    }

    /// Returns the distances of the sum and the difference from their means before this pair.
    #[inline]
    pub(super) fn add(&mut self, x: f64, y: f64) -> Result<[f64; 2], Error> {
        require_usable(x)?;
        require_usable(y)?;
        let share = self.x().next_share();
        self.plain.add([x, y], [x.abs(), y.abs()], share);
        let (dx, dy) = (x - self.x().origin, y - self.y().origin);
        Ok(self.rotated.add([dx + dy, dx - dy], [x.abs() + y.abs(); 2], share))
    }

    /// The sums of `u²`, `u v` and `v²`, for the centred sum `u` and difference `v`.
    pub(super) fn rotated_scatter(&self) -> [f64; 3] {
        [self.rotated.first.squares, self.rotated.products, self.rotated.second.squares]
    }

    /// The first variable alone.
    pub fn x(&self) -> &Sample {
        &self.plain.first
    }

    /// The second variable alone.
    pub fn y(&self) -> &Sample {
        &self.plain.second
    }

    /// The differences `x - y`.
    pub fn differences(&self) -> Sample {
        let from_first_pair = self.rotated.second;
        Sample { origin: self.x().origin - self.y().origin, ..from_first_pair }
    }

    /// The paired t test of `x - y` against `mu`.
    pub fn t_against(&self, mu: f64) -> Result<TStatistic, Error> {
        self.differences().t_of("the differences", mu)
    }

    /// The correlation of `x` and `y`.
    pub fn correlation(&self) -> Result<Correlation, Error> {
        self.plain.correlation(["the values of x", "the values of y"])
    }

    /// The correlation of `x + y` and `x - y`, which is positive if `x` varies more than `y` and
    /// zero if they vary equally (Morgan 1939, Pitman 1939). It presumes normal data;
    /// [`PairedVariances`](super::PairedVariances) does not.
    pub fn variance_correlation(&self) -> Result<Correlation, Error> {
        self.correlation()?;
        self.rotated.correlation(["the sums", "the differences"])
    }
}

impl Joint {
    #[inline]
    fn add(&mut self, values: [f64; 2], magnitudes: [f64; 2], share: f64) -> [f64; 2] {
        let first = self.first.add(values[0], magnitudes[0], share);
        let second = self.second.add(values[1], magnitudes[1], share);
        self.products += first * second * (1.0 - share);
        [first, second]
    }

    fn correlation(&self, names: [&'static str; 2]) -> Result<Correlation, Error> {
        Correlation::new(0.0, self.first.count)?;
        self.first.require_spread(names[0])?;
        self.second.require_spread(names[1])?;
        let r = self.products / (sqrt(self.first.squares) * sqrt(self.second.squares));
        require(
            r.abs() < PERFECT,
            "the pairs",
            "off a straight line, since a perfect correlation has no Bayes factor",
        )?;
        Correlation::new(r, self.first.count)
    }
}
