//! What is claimed about a parameter before the data are seen.

use core::fmt;

use crate::Interval;
use crate::interval::Shortest;

/// A point, or a density restricted to a region and renormalised.
///
/// Hypotheses are plain data that can be `const`. They are checked where they are used, when the
/// parameter's range is known; a density is clipped to that range.
///
/// ```
/// use deciban::Hypothesis;
///
/// const NEGLIGIBLE: Hypothesis = Hypothesis::cauchy(0.0, 0.707).within(-0.1, 0.1);
/// const RELEVANT: Hypothesis = Hypothesis::cauchy(0.0, 0.707).outside(-0.1, 0.1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hypothesis {
    /// How belief is spread.
    pub family: Family,
    /// Where it is allowed.
    pub region: Region,
}

/// How a [`Hypothesis`] spreads its belief. The fields are those of its constructors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs)]
pub enum Family {
    Point(f64),
    Beta { a: f64, b: f64 },
    Uniform(Interval),
    Normal { mean: f64, sd: f64 },
    Student { location: f64, scale: f64, df: f64 },
}

/// The values that a [`Hypothesis`] allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Region {
    /// Those in the interval.
    Within(Interval),
    /// All others.
    Outside(Interval),
}

impl Hypothesis {
    const fn unrestricted(family: Family) -> Self {
        Self { family, region: Region::Within(Interval::REAL) }
    }

    /// The parameter is exactly `value`.
    pub const fn point(value: f64) -> Self {
        Self::unrestricted(Family::Point(value))
    }

    /// A beta density over [0, 1], or stretched over [-1, 1] where that is the parameter's range.
    pub const fn beta(a: f64, b: f64) -> Self {
        Self::unrestricted(Family::Beta { a, b })
    }

    /// Every value from `lower` to `upper` is equally likely.
    pub const fn uniform(lower: f64, upper: f64) -> Self {
        Self::unrestricted(Family::Uniform(Interval::new(lower, upper)))
    }

    /// A normal density with standard deviation `sd`.
    pub const fn normal(mean: f64, sd: f64) -> Self {
        Self::unrestricted(Family::Normal { mean, sd })
    }

    /// A Cauchy density, which is Student's with one degree of freedom.
    pub const fn cauchy(location: f64, scale: f64) -> Self {
        Self::student(location, scale, 1.0)
    }

    /// Student's t density with `df` degrees of freedom.
    pub const fn student(location: f64, scale: f64, df: f64) -> Self {
        Self::unrestricted(Family::Student { location, scale, df })
    }

    /// The same family, restricted to an interval in place of any earlier restriction.
    pub const fn within(self, lower: f64, upper: f64) -> Self {
        Self { region: Region::Within(Interval::new(lower, upper)), ..self }
    }

    /// The same family, kept out of an interval in place of any earlier restriction.
    pub const fn outside(self, lower: f64, upper: f64) -> Self {
        Self { region: Region::Outside(Interval::new(lower, upper)), ..self }
    }

    /// The value, if the hypothesis is a point.
    pub const fn as_point(&self) -> Option<f64> {
        if let Family::Point(value) = self.family { Some(value) } else { None }
    }
}

/// As the command line takes it, such as `cauchy(0,0.707) in [0,inf]`.
impl fmt::Display for Hypothesis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, first, second, third) = match self.family {
            Family::Point(value) => return write!(f, "{}{}", Shortest(value), self.region),
            Family::Beta { a, b } => ("beta", a, b, None),
            Family::Uniform(Interval { lower, upper }) => ("uniform", lower, upper, None),
            Family::Normal { mean, sd } => ("normal", mean, sd, None),
            Family::Student { location, scale, df: 1.0 } => ("cauchy", location, scale, None),
            Family::Student { location, scale, df } => ("student", location, scale, Some(df)),
        };
        write!(f, "{name}({},{}", Shortest(first), Shortest(second))?;
        third.map_or(Ok(()), |df| write!(f, ",{}", Shortest(df)))?;
        write!(f, "){}", self.region)
    }
}

/// What follows the family in a [`Hypothesis`]: nothing, or a space and the restriction.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Within(Interval::REAL) => Ok(()),
            Self::Within(interval) => write!(f, " in {interval}"),
            Self::Outside(interval) => write!(f, " outside {interval}"),
        }
    }
}
