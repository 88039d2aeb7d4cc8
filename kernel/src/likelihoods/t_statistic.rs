//! A t statistic with its sample sizes.

use super::MAX_SAMPLE;
use super::centred_cauchy::{self, Part};
use crate::error::{Error, require};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::elementary::{exp, sqrt};
use crate::numeric::lanes::{Stage, each, vectorised};
use crate::numeric::quadrature::Peak;
use crate::numeric::special::{Cylinder, ln_beta_by_stirling};
use crate::numeric::step::Steps;
use crate::posterior::Posterior;
use crate::{Family, Hypothesis, Interval, Step};

/// The noncentral t likelihood. The parameter is the standardised effect, Cohen's d.
///
/// With `μ = d sqrt(size)` and `c = t / sqrt(df + t²)`, it is
/// `exp(-(1 - c²) μ² / 2) ∫ y^df exp(-(y - c μ)² / 2) dy`. Under a Cauchy prior centred on zero,
/// the JZS test, or under half of one, its average is a series of exponential integrals.
///
/// ```
/// use deciban::{Hypothesis, TStatistic, bayes_factor};
///
/// let data = TStatistic::one_sample(3.5, 20)?;
/// let evidence = bayes_factor(&data, &Hypothesis::point(0.0), &Hypothesis::cauchy(0.0, 0.707))?;
/// assert!((evidence.bf10() - 17.185).abs() < 1e-3);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TStatistic {
    t: f64,
    df: u64,
    /// The effective sample size.
    size: f64,
    /// The power of `y`, which is `df` except in the confidence distribution.
    order: u64,
}

impl TStatistic {
    /// The usual alternative: R's "medium" scale, `sqrt(2) / 2`.
    pub const DEFAULT_H1: Hypothesis = Hypothesis::cauchy(0.0, core::f64::consts::FRAC_1_SQRT_2);

    /// The t of one sample of `n` values, or of `n` pairs.
    pub fn one_sample(t: f64, n: u64) -> Result<Self, Error> {
        require((2..=MAX_SAMPLE).contains(&n), "the sample size of a t test", "from 2 to 1e15")?;
        Self::new(t, n - 1, n as f64)
    }

    /// The t of two independent samples with equal variances.
    pub fn two_sample(t: f64, n1: u64, n2: u64) -> Result<Self, Error> {
        let total = n1.saturating_add(n2);
        let enough = n1.min(n2) >= 1 && (3..=MAX_SAMPLE).contains(&total);
        require(
            enough,
            "the sample sizes of a t test",
            "at least 1 each, and from 3 to 1e15 together",
        )?;
        Self::new(t, total - 2, n1 as f64 * n2 as f64 / total as f64)
    }

    pub(crate) fn new(t: f64, df: u64, size: f64) -> Result<Self, Error> {
        require(t.abs() <= 1e100, "t", "a number between -1e100 and 1e100")?;
        Ok(Self { t, df, size, order: df })
    }

    /// The same estimate from a sample that is worth less, so that t is `factor` times as large.
    pub(crate) fn weakened(self, factor: f64) -> Self {
        Self { t: self.t * factor, size: self.size * factor * factor, ..self }
    }

    /// The statistic.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// Its degrees of freedom.
    pub fn df(&self) -> u64 {
        self.df
    }

    /// As a function of the effect, the slope of `P(T > t)` is the likelihood one order lower.
    /// So tails and quantiles of that give exact p-values and confidence limits.
    fn confidence_density(&self) -> Self {
        Self { order: self.df.saturating_sub(1), ..*self }
    }

    fn add_ln_densities<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        let df = self.df as f64;
        let size_over_spread = self.size / (df + self.t * self.t);
        let curvature = 0.5 * df * size_over_spread;
        let cylinder = Cylinder { order: self.order, x_per_unit: self.t * sqrt(size_over_spread) };
        vectorised::<N>(
            #[inline(always)]
            || {
                let Steps { from, to, offsets } = steps;
                *sums = each!(N, |i| sums[i] - curvature * offsets[i] * (from + to[i]));
                cylinder.add_ln_values(steps, sums);
            },
        );
    }
}

impl Likelihood for TStatistic {
    fn range(&self) -> Interval {
        Interval::REAL
    }

    fn peak(&self) -> Option<Peak> {
        let variance = (1.0 + self.t * self.t / (2.0 * self.df as f64)) / self.size;
        Some(Peak { at: self.estimate(), width: sqrt(variance) })
    }

    fn ln_at(&self, step: Step) -> f64 {
        step.through(|steps, sum| self.add_ln_densities(steps, sum))
    }

    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        self.add_ln_densities(steps, sums);
    }

    fn is_log_concave(&self) -> bool {
        true
    }

    /// With a far greater t, the likelihood has a cliff at zero.
    fn is_analytic(&self) -> bool {
        self.t.abs() < 1.5 * self.df as f64
    }

    fn shortcut(&self, null: f64, alternative: Family, kept: Interval) -> Option<f64> {
        let (0.0, Family::Student { location: 0.0, scale: scale @ 1e-100..1e100, df: 1.0 }) =
            (null, alternative)
        else {
            return None;
        };
        let (df, t_squared) = (self.df as f64, self.t * self.t);
        let (a, c_squared) = (0.5 * (df + 1.0), t_squared / (df + t_squared));
        centred_cauchy::ln_bf10(
            Part::of(kept, 0.0, Interval::REAL)?,
            0.5 * self.size * scale * scale,
            |k| c_squared * (a + k) / (k + 1.0),
            || 2.0 * self.t / sqrt(df + t_squared) * exp(-ln_beta_by_stirling(0.5, a)),
        )
    }
}

/// Student's test, and the exact interval for the standardised effect.
impl Classical for TStatistic {
    fn estimate(&self) -> f64 {
        self.t / sqrt(self.size)
    }

    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        Posterior::flat(&self.confidence_density())?.p_value(null, tail)
    }

    fn confidence_interval(&self, level: f64) -> Result<Interval, Error> {
        Posterior::flat(&self.confidence_density())?.central_interval(level)
    }
}
