//! A hypothesis that has been checked against the range of its parameter.

use crate::error::{Error, require, require_finite, require_positive};
use crate::numeric::density::Density;
use crate::numeric::special::{BetaKernel, require_shape};
use crate::{Family, Hypothesis, Interval, Region};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Prior {
    Point(f64),
    Spread(Density, Support),
}

/// One interval, or two with a gap between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub first: Interval,
    pub second: Option<Interval>,
}

impl Hypothesis {
    /// The narrowest interval that holds every value this allows of a parameter in `range`.
    ///
    /// An invalid hypothesis gives the same error here as in any other use.
    pub fn extent(&self, range: Interval) -> Result<Interval, Error> {
        Ok(Prior::new(self, range)?.extent())
    }
}

impl Prior {
    pub fn new(hypothesis: &Hypothesis, range: Interval) -> Result<Self, Error> {
        let allowed = Support::from_region(hypothesis.region)?;
        let (density, natural_range) = match hypothesis.family {
            Family::Point(value) => {
                require_finite(value, "a point hypothesis")?;
                let possible = range.contains(value) && allowed.contains(value);
                return if possible { Ok(Self::Point(value)) } else { Err(Error::NoSupport) };
            }
            Family::Beta { a, b } => {
                require_shape(a)?;
                require_shape(b)?;
                let kernel = BetaKernel::from_shapes(a, b);
                let kernel =
                    if range == kernel.stretched().span() { kernel.stretched() } else { kernel };
                (Density::Beta(kernel), kernel.span())
            }
            Family::Uniform(interval) => (Density::Flat, interval.non_empty()?),
            Family::Normal { mean, sd } => {
                require_finite(mean, "the mean of a normal")?;
                require_positive(sd, "the standard deviation of a normal")?;
                (Density::Normal { mean, sd }, Interval::REAL)
            }
            Family::Student { location, scale, df } => {
                require_finite(location, "the location of a Cauchy or Student t")?;
                require_positive(scale, "the scale of a Cauchy or Student t")?;
                require_positive(df, "the degrees of freedom of a Student t")?;
                (Density::Student { location, scale, df }, Interval::REAL)
            }
        };
        let support = natural_range.overlap(range).and_then(|range| allowed.clip(range));
        let prior = Self::Spread(density, support.ok_or(Error::NoSupport)?);
        let proper = !matches!(density, Density::Flat) || prior.extent().length().is_finite();
        require(proper, "the width of a uniform", "finite")?;
        Ok(prior)
    }

    /// Flat for a point.
    pub fn density(&self) -> Density {
        if let Self::Spread(density, _) = self { *density } else { Density::Flat }
    }

    pub fn extent(&self) -> Interval {
        match *self {
            Self::Point(value) => Interval::new(value, value),
            Self::Spread(_, Support { first, second }) => {
                Interval::new(first.lower, second.unwrap_or(first).upper)
            }
        }
    }
}

impl Support {
    fn from_region(region: Region) -> Result<Self, Error> {
        Ok(match region {
            Region::Within(interval) => Self { first: interval.non_empty()?, second: None },
            Region::Outside(gap) => Self {
                first: Interval::up_to(gap.non_empty()?.lower),
                second: Some(Interval::starting_at(gap.upper)),
            },
        })
    }

    pub fn contains(self, value: f64) -> bool {
        self.first.contains(value) || self.second.is_some_and(|piece| piece.contains(value))
    }

    /// What is left within `range`, if anything.
    pub fn clip(self, range: Interval) -> Option<Self> {
        let second = self.second.and_then(|piece| piece.overlap(range));
        match self.first.overlap(range) {
            Some(first) => Some(Self { first, second }),
            None => second.map(|first| Self { first, second: None }),
        }
    }
}
