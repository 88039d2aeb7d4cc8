//! The t tests of raw data, with their corrections for skew and for unequal variances.

use libm::{floor, sqrt};

use super::forms::CLEAR_DEPARTURE;
use super::{Assumption, Check, Forms, Pairs, Sample, require_usable};
use crate::numeric::elementary::{exp, ln};
use crate::{Error, TStatistic};

/// A [`Sample`], with the third moment that tells whether its t test can be trusted.
///
/// ```
/// use deciban::{Hypothesis, OneMean, TStatistic};
///
/// let mut lifetimes = OneMean::new();
/// for hours in [310.0, 95.0, 1240.0, 180.0, 42.0, 505.0] {
///     lifetimes.push(hours)?;
/// }
/// let forms = lifetimes.test(1000.0)?;
/// let (_, evidence) = forms.choose(&Hypothesis::point(0.0), &TStatistic::DEFAULT_H1)?;
/// assert!(evidence.bf10() < 3.0);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OneMean {
    sample: Sample,
    cubes: Cubes,
}

/// [`Pairs`], with the third moment of their differences.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PairedMeans {
    pairs: Pairs,
    cubes: Cubes,
}

/// The running sum of cubed distances from the mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Cubes {
    /// The largest distance so far. Cubes in any fixed unit could overflow.
    unit: f64,
    sum: f64,
}

impl OneMean {
    /// No values yet.
    pub const fn new() -> Self {
        Self { sample: Sample::new(), cubes: Cubes::NONE }
    }

    /// Adds a value. One that is refused changes nothing.
    pub fn push(&mut self, value: f64) -> Result<(), Error> {
        require_usable(value)?;
        let before = self.sample;
        self.cubes.add(self.sample.add(value, value.abs(), before.next_share()), &before);
        Ok(())
    }

    /// The count, mean and sd.
    pub fn sample(&self) -> &Sample {
        &self.sample
    }

    /// The test of the mean so far against `mu`.
    pub fn test(&self, mu: f64) -> Result<Forms<TStatistic>, Error> {
        Ok(self.cubes.correct(self.sample.t_against(mu)?, &self.sample))
    }
}

impl PairedMeans {
    /// No pairs yet.
    pub const fn new() -> Self {
        Self { pairs: Pairs::new(), cubes: Cubes::NONE }
    }

    /// Adds a pair. One that is refused changes nothing.
    pub fn push(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let before = self.pairs.differences();
        let [_, distance] = self.pairs.add(x, y)?;
        self.cubes.add(distance, &before);
        Ok(())
    }

    /// The pairs, for their other tests.
    pub fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// The test of the mean of `x - y` so far against `mu`.
    pub fn test(&self, mu: f64) -> Result<Forms<TStatistic>, Error> {
        Ok(self.cubes.correct(self.pairs.t_against(mu)?, &self.pairs.differences()))
    }
}

impl Cubes {
    const NONE: Self = Self { unit: 0.0, sum: 0.0 };

    /// Adds a value that lies `distance` from the mean of the values `before` it.
    fn add(&mut self, distance: f64, before: &Sample) {
        if distance == 0.0 {
            return;
        }
        if distance.abs() > self.unit {
            let shrink = self.unit / distance.abs();
            (self.unit, self.sum) = (distance.abs(), self.sum * shrink * shrink * shrink);
        }
        let (n, shift) = (before.count as f64, distance / self.unit * before.next_share());
        let squares = before.squares / self.unit / self.unit;
        self.sum += shift * ((n * n - 1.0) * n * shift * shift - 3.0 * squares);
    }

    /// Hall's (1992) transformation, `t + a t² / 3 + a² t³ / 27 + a / 6` for `a = skewness / sqrt(n)`.
    ///
    /// The sample size shrinks with `t²`, so that the estimate stays and its interval widens.
    fn correct(&self, classic: TStatistic, sample: &Sample) -> Forms<TStatistic> {
        let (n, t) = (sample.count as f64, classic.t());
        let squares = sample.squares / self.unit / self.unit;
        let a = self.sum / (squares * sqrt(squares));
        let transformed = t + a * t * t / 3.0 * (1.0 + a * t / 9.0) + a / 6.0;
        // Below 1, t is no evidence against zero, and the transformation may change its sign.
        let factor = if t.abs() > 1.0 { (transformed / t).min(1.0) } else { 1.0 };
        let skewness = a * sqrt(n);
        let standard_error = sqrt(6.0 * (n - 2.0) / ((n + 1.0) * (n + 3.0)));
        let check = Check {
            assumption: Assumption::Symmetry,
            measure: skewness,
            limit: CLEAR_DEPARTURE * standard_error,
            departure: if sample.count > 2 { skewness.abs() / standard_error } else { 0.0 },
            n: sample.count,
        };
        Forms { classic, corrected: classic.weakened(factor), check }
    }
}

impl Sample {
    /// The test of this mean minus the other against `mu`, as Student's and as Welch's.
    ///
    /// Welch's effect is in units of the root mean square of the two sds, and its degrees of
    /// freedom are rounded down. It needs two values in each group.
    pub fn compare_means(&self, other: &Self, mu: f64) -> Result<Forms<TStatistic>, Error> {
        let classic = self.t_between(other, mu)?;
        let (assumption, n) = (Assumption::EqualVariances, self.count.min(other.count));
        if n < 2 {
            let check = Check { assumption, measure: 1.0, limit: f64::INFINITY, departure: 0.0, n };
            return Ok(Forms { classic, corrected: classic, check });
        }
        let (n1, n2) = (self.count as f64, other.count as f64);
        let (v1, v2) = (self.squares / (n1 - 1.0), other.squares / (n2 - 1.0));
        let variance = v1 / n1 + v2 / n2;
        let (share1, share2) = (v1 / n1 / variance, v2 / n2 / variance);
        let df = 1.0 / (share1 * share1 / (n1 - 1.0) + share2 * share2 / (n2 - 1.0));
        let corrected = TStatistic::new(
            self.mean_beyond(other, mu) / sqrt(variance),
            floor(df * (1.0 + 8.0 * f64::EPSILON)) as u64,
            0.5 * (v1 + v2) / variance,
        )?;
        let measure = sqrt(v1.max(v2)) / sqrt(v1.min(v2));
        let standard_error = sqrt(0.5 / (n1 - 1.0) + 0.5 / (n2 - 1.0));
        let (limit, departure) =
            (exp(CLEAR_DEPARTURE * standard_error), ln(measure) / standard_error);
        Ok(Forms { classic, corrected, check: Check { assumption, measure, limit, departure, n } })
    }
}
