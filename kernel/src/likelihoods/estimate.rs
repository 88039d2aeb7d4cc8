//! An estimate with its standard error.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::centred_cauchy::{self, Part};
use crate::Posterior;
use crate::error::{Error, require_finite, require_positive};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::density::Density;
use crate::numeric::elementary::{hypot, ln};
use crate::numeric::lanes::Stage;
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::special::{far_voigt, ln_normal_area};
use crate::numeric::step::Steps;
use crate::{Family, Interval, Step};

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

    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        self.shape().add_ln_ratios(steps, sums);
    }

    fn is_log_concave(&self) -> bool {
        self.df.is_none()
    }

    fn is_analytic(&self) -> bool {
        self.df.is_none()
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn shortcut(&self, null: f64, alternative: Family, kept: Interval) -> Option<f64> {
        let (Family::Student { location, scale, df: 1.0 }, None) = (alternative, self.df) else {
            return None;
        };
        let part = Part::of(kept, location, Interval::REAL)?;
        let [x, y] =
            [self.value - location, scale].map(|d| d / self.standard_error * FRAC_1_SQRT_2);
        if null != location || !(1e-100..1e100).contains(&y) {
            return None;
        }
        match far_voigt(x, y) {
            Some(mean) if part == Part::Whole => Some(ln(mean) + x * x),
            _ => centred_cauchy::ln_bf10(part, y * y, |k| x * x / (k + 1.0), || FRAC_2_SQRT_PI * x),
        }
    }

    fn closed_form(&self, density: &Density, &piece: &Interval) -> Option<Result<Mass, Error>> {
        match (*density, self.df) {
            (Density::Flat, ..) => self.shape().mass(piece).map(Ok),
            (Density::Normal { mean, sd }, None) => {
                let se = self.standard_error;
                let spread = hypot(sd, se);
                // The posterior mean, from the prior mean or the estimate, whichever is nearer.
                let (near, far, share) = if sd < se {
                    (mean, self.value, sd / spread)
                } else {
                    (self.value, mean, se / spread)
                };
                let shift = (far - near) * share * share;
                let width = sd.max(se) * share;
                let standard = |value: f64| ((value - near) - shift) / width;
                let (lower, upper) = (standard(piece.lower), standard(piece.upper));
                let ln_area = ln_normal_area(lower, upper, piece.length() / width)?;
                // The area is relative to the highest point, which an `f64` may only come near.
                let (anchor, rounded_by) = match piece.nearest(near + shift) {
                    _ if lower > 0.0 => (piece.lower, 0.0),
                    _ if upper < 0.0 => (piece.upper, 0.0),
                    inside => (inside, standard(inside)),
                };
                let ln_scale = ln(width) + ln_area + 0.5 * rounded_by * rounded_by;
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
