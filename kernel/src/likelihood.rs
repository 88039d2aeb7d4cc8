//! What data say about a parameter.

use crate::numeric::density::Density;
use crate::numeric::lanes::{STAGE, Stage, each};
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::step::Steps;
use crate::{Error, Family, Interval, Step};

/// The probability of some data as a smooth function of one parameter, with a single peak.
///
/// Implement it to use a model of your own with every hypothesis:
///
/// ```
/// use deciban::quadrature::Peak;
/// use deciban::{Hypothesis, Interval, Likelihood, Step, bayes_factor};
///
/// /// A count of events, whose parameter is the number expected.
/// struct Poisson(f64);
///
/// impl Likelihood for Poisson {
///     fn range(&self) -> Interval {
///         Interval::starting_at(0.0)
///     }
///     fn peak(&self) -> Option<Peak> {
///         Some(Peak { at: self.0, width: (self.0 + 1.0).sqrt() })
///     }
///     fn ln_at(&self, step: Step) -> f64 {
///         self.0 * step.to.ln() - step.to
///     }
/// }
///
/// let (h0, h1) = (Hypothesis::point(1.0), Hypothesis::uniform(0.0, 100.0));
/// let by_hand = 0.01 * 720.0 * 1f64.exp();
/// assert!((bayes_factor(&Poisson(6.0), &h0, &h1)?.bf10() / by_hand - 1.0).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
pub trait Likelihood {
    /// The values that the parameter can take.
    fn range(&self) -> Interval;

    /// The best-fitting value and its standard error; `None` if the likelihood is flat.
    fn peak(&self) -> Option<Peak>;

    /// `ln L(step.to)`, plus any constant that depends on `step.from` alone.
    ///
    /// A simple likelihood reads only `step.to`. One whose logarithm can be huge keeps its
    /// digits by returning the ratio to `step.from`.
    fn ln_at(&self, step: Step) -> f64;

    /// The rounding noise in [`ln_at`](Self::ln_at) near the peak, which integrals do not chase.
    ///
    /// The default is what rounding the parameter to an `f64` causes.
    fn rounding(&self) -> f64 {
        self.peak().map_or(0.0, |peak| f64::EPSILON * peak.at.abs() / peak.width)
    }

    /// Whether the logarithm is concave. Under a normal prior there is then one peak to find.
    fn is_log_concave(&self) -> bool {
        false
    }

    /// Whether it has no kink, cliff or nearby pole, so that fewer nodes can be trusted.
    #[doc(hidden)]
    fn is_analytic(&self) -> bool {
        false
    }

    /// Adds [`ln_at`](Self::ln_at) of each step to its sum.
    #[doc(hidden)]
    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        *sums = each!(STAGE, |i| sums[i] + self.ln_at(steps.at(i)));
    }

    /// `ln BF10` of a density within `kept` against the point `null`, where one formula gives it.
    #[doc(hidden)]
    fn shortcut(&self, _null: f64, _alternative: Family, _kept: Interval) -> Option<f64> {
        None
    }

    /// The integral of likelihood times density over `piece`, where it needs no quadrature.
    #[doc(hidden)]
    fn closed_form(&self, _density: &Density, _piece: &Interval) -> Option<Result<Mass, Error>> {
        None
    }
}

/// The classical analysis of the same data, for comparison.
pub trait Classical: Likelihood {
    /// The usual estimate of the parameter.
    fn estimate(&self) -> f64;

    /// The probability, were the parameter `null`, of data at least this far out in `tail`.
    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error>;

    /// The two-sided confidence interval at `level`.
    fn confidence_interval(&self, level: f64) -> Result<Interval, Error>;
}

/// Which departures from the null value a classical test counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Tail {
    /// Those in either direction.
    Both,
    /// Those towards greater values.
    Greater,
    /// Those towards smaller values.
    Less,
}

/// `ln(L(step.to) / L(step.from))`.
pub(crate) fn ln_ratio(likelihood: &dyn Likelihood, step: Step) -> f64 {
    likelihood.ln_at(step) - likelihood.ln_at(Step::by(step.from, 0.0))
}

/// The likelihood of no data, whose integral over a prior is that prior's normalising constant.
pub(crate) struct Flat;

impl Likelihood for Flat {
    fn range(&self) -> Interval {
        Interval::REAL
    }

    fn peak(&self) -> Option<Peak> {
        None
    }

    fn ln_at(&self, _: Step) -> f64 {
        0.0
    }

    fn closed_form(&self, density: &Density, piece: &Interval) -> Option<Result<Mass, Error>> {
        match density {
            Density::Beta(kernel) => Some(kernel.mass(piece)),
            _ => density.mass(*piece).map(Ok),
        }
    }
}
