//! An estimate with its standard error.

use crate::Posterior;
use crate::error::{Error, require_finite, require_positive};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::density::Density;
use crate::numeric::elementary::{hypot, ln};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::special::LN_SQRT_TAU;
use crate::numeric::step::Steps;
use crate::{Interval, Step};

/// An estimate whose error is normal or Student's t. The parameter is the effect in raw units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Estimate {
    value: f64,
    standard_error: f64,
    df: Option<f64>,
}

impl Estimate {
    /// An estimate whose standard error is known.
    pub fn normal(value: f64, standard_error: f64) -> Result<Self, Error> {
        require_finite(value, "the estimate")?;
        require_positive(standard_error, "the standard error")?;
        Ok(Self { value, standard_error, df: None })
    }

    /// An estimate whose standard error rests on `df` degrees of freedom.
    pub fn student(value: f64, standard_error: f64, df: f64) -> Result<Self, Error> {
        require_positive(df, "the degrees of freedom")?;
        Ok(Self { df: Some(df), ..Self::normal(value, standard_error)? })
    }

    fn shape(&self) -> Density {
        match self.df {
            None => Density::Normal { mean: self.value, sd: self.standard_error },
            Some(df) => Density::Student { location: self.value, scale: self.standard_error, df },
        }
    }
}

impl Likelihood for Estimate {
    fn range(&self) -> Interval {
        Interval::REAL
    }

    fn peak(&self) -> Option<Peak> {
        self.shape().peak(Interval::REAL)
    }

    fn ln_at(&self, step: Step) -> f64 {
        self.shape().ln_ratio(step)
    }

    fn add_ln_values(&self, steps: Steps<'_>, sums: &mut [f64]) {
        self.shape().add_ln_ratios(steps, sums);
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn closed_form(&self, density: &Density, piece: Interval) -> Option<Result<Mass, Error>> {
        match (*density, self.df, piece) {
            (Density::Flat, ..) => self.shape().mass(piece).map(Ok),
            (Density::Normal { mean, sd }, None, Interval::REAL) => {
                let se = self.standard_error;
                let spread = hypot(sd, se);
                // The posterior mean, from the prior mean or the estimate, whichever is nearer.
                let (near, far, share) = if sd < se {
                    (mean, self.value, sd / spread)
                } else {
                    (self.value, mean, se / spread)
                };
                let shift = (far - near) * share * share;
                let (anchor, width) = (near + shift, sd.max(se) * share);
                let rounded_by = ((anchor - near) - shift) / width;
                let ln_scale = ln(width) + LN_SQRT_TAU + 0.5 * rounded_by * rounded_by;
                Some(Ok(Mass { anchor, ln_scale }))
            }
            _ => None,
        }
    }
}

/// The z test, or the t test.
impl Classical for Estimate {
    fn estimate(&self) -> f64 {
        self.value
    }

    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        Posterior::flat(self)?.p_value(null, tail)
    }

    fn confidence_interval(&self, level: f64) -> Result<Interval, Error> {
        Posterior::flat(self)?.central_interval(level)
    }
}
