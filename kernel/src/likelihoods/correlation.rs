//! Pearson's r with its sample size.

use core::f64::consts::SQRT_2;

use libm::atan2;

use super::centred_cauchy::Part;
use super::{Estimate, MAX_SAMPLE};
use crate::error::{Error, require};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::elementary::{exp, exp_and_m1, ln, ln_growth, sqrt};
use crate::numeric::lanes::{Stage, each, vectorised};
use crate::numeric::quadrature::Peak;
use crate::numeric::special::{
    BetaKernel, BetaView, gauss_series, ln_beta_by_stirling, require_shape, sum_terms,
};
use crate::numeric::step::Steps;
use crate::posterior::Posterior;
use crate::{Family, Hypothesis, Interval, Step};

const RANGE: Interval = Interval::new(-1.0, 1.0);

/// From this sample size on, Hotelling's series needs at most 40 terms for any argument.
const SERIES_FROM: u64 = 24;

/// The exact density of r for bivariate normal data. The parameter is the correlation ρ.
///
/// It is `(1 - ρ²)^((n - 1) / 2) (1 - ρ r)^(3/2 - n) 2F1(1/2, 1/2; n - 1/2; (1 + ρ r) / 2)`
/// (Hotelling 1953). A beta prior is stretched over [-1, 1]; under a symmetric one the average
/// is another hypergeometric series.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Correlation {
    r: f64,
    n: u64,
    /// The power of `1 - ρ²`, which is `(n - 1) / 2` except in the sampling distribution of r.
    power: f64,
}

impl Correlation {
    /// The usual alternative: R's "medium" scale, 1/3.
    pub const DEFAULT_H1: Hypothesis = Hypothesis::beta(3.0, 3.0);

    /// A sample correlation `r` of `n` pairs.
    pub fn new(r: f64, n: u64) -> Result<Self, Error> {
        require(r.abs() < 1.0, "the correlation", "above -1 and below 1")?;
        require((3..=MAX_SAMPLE).contains(&n), "the number of pairs", "from 3 to 1e15")?;
        Ok(Self { r, n, power: 0.5 * (n - 1) as f64 })
    }

    /// The number of pairs.
    pub fn n(&self) -> u64 {
        self.n
    }

    fn add_ln_densities<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        self.ends_seen_from(steps.from).add_ln_ratios(steps, sums);
        self.add_ln_gap_factors(steps, sums);
    }

    /// The power of `1 - ρ²`.
    #[inline(never)]
    fn ends_seen_from(&self, rho: f64) -> BetaView {
        BetaKernel::from_shapes(self.power, self.power).stretched().seen_from(rho)
    }

    /// The two factors that depend on `1 - ρ r`.
    #[inline(never)]
    fn add_ln_gap_factors<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        let before = self.gap(Step::by(steps.from, 0.0));
        let (slope, power) = (-self.r / before, self.n as f64 - 1.5);
        vectorised::<N>(
            #[inline(always)]
            || {
                let gaps = each!(N, |i| self.gap(steps.at(i)));
                let growths = each!(N, |i| ln_growth(slope * steps.offsets[i], gaps[i], before));
                let factors = each!(N, |i| self.hypergeometric(gaps[i]));
                *sums = each!(N, |i| sums[i] - power * growths[i] + ln(factors[i]));
            },
        );
    }

    /// `1 - ρ r` at the end of `step`, also where both are close to 1.
    #[inline(always)]
    fn gap(&self, step: Step) -> f64 {
        let size = self.r.abs();
        (1.0 - size) + size * step.past(1f64.copysign(self.r)).abs()
    }

    /// The hypergeometric factor, where `gap` is `1 - ρ r`.
    fn hypergeometric(&self, gap: f64) -> f64 {
        let x = 1.0 - gap;
        if self.n >= SERIES_FROM || x <= 0.0 {
            return gauss_series(0.5, self.n as f64 - 0.5, 1.0 - 0.5 * gap).unwrap_or(f64::NAN);
        }
        // Fisher's integrals of (cosh w - x)^-k, times gap^(k - 1/2), by their recurrence in k.
        // `constant` is sqrt(2 / pi) Γ(k + 1/2) / Γ(k), which turns them into the series.
        let (root_gap, sum) = (sqrt(gap), 1.0 + x);
        let mut below = atan2(root_gap * sqrt(sum), -x) / sqrt(sum);
        let mut value = (root_gap + x * below) / sum;
        let mut constant = 0.75 * SQRT_2;
        for k in (2..self.n as u32 - 1).map(f64::from) {
            (below, value) =
                (value, ((2.0 * k - 1.0) * x * value + (k - 1.0) * gap * below) / (k * sum));
            constant *= (k + 0.5) / k;
        }
        value * constant
    }
}

impl Likelihood for Correlation {
    fn range(&self) -> Interval {
        RANGE
    }

    fn peak(&self) -> Option<Peak> {
        Some(Peak { at: self.r, width: (1.0 - self.r) * (1.0 + self.r) / sqrt(self.n as f64) })
    }

    fn ln_at(&self, step: Step) -> f64 {
        step.through(|steps, sum| self.add_ln_densities(steps, sum))
    }

    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        self.add_ln_densities(steps, sums);
    }

    fn rounding(&self) -> f64 {
        f64::EPSILON * self.r.abs() * sqrt(self.n as f64)
    }

    fn shortcut(&self, null: f64, alternative: Family, kept: Interval) -> Option<f64> {
        let Family::Beta { a, b } = alternative else { return None };
        if null != 0.0 || a != b || require_shape(a).is_err() {
            return None;
        }
        let part = Part::of(kept, 0.0, RANGE)?;
        // B(1/2, half + a) / B(1/2, a) 2F1(half, half; half + a + 1/2; r²), after Euler's transformation.
        let (half, r_squared) = (0.5 * (self.n - 1) as f64, self.r * self.r);
        let c = half + a + 0.5;
        let series = gauss_series(a + 0.5, c, r_squared)?;
        let ln_complement = ln_growth(-r_squared, (1.0 - self.r) * (1.0 + self.r), 1.0);
        let ln_euler = (a + 0.5 - half) * ln_complement;
        // The odd powers of ρ give the terms of the untransformed series at k = 1/2, 3/2 and so on.
        let factor = part.factor(|| {
            let rising = |k: f64| (half + k + 0.5) * (half + k + 0.5);
            let (odd, _) = sum_terms(|k| r_squared * rising(k) / ((c + k + 0.5) * (k + 1.5)))?;
            let ln_first = ln_beta_by_stirling(0.5, c) - 2.0 * ln_beta_by_stirling(0.5, half);
            Some(2.0 * self.r * odd / series * exp(ln_first - ln_euler))
        })?;
        let ln_betas = ln_beta_by_stirling(0.5, half + a) - ln_beta_by_stirling(0.5, a);
        Some(ln_betas + ln(series * factor) + ln_euler)
    }
}

/// The exact test, which against zero is the usual t test, and Fisher's z interval.
impl Classical for Correlation {
    fn estimate(&self) -> f64 {
        self.r
    }

    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        // The density of r is that of ρ with their roles exchanged, times (1 - r²)^(-3/2).
        let exchanged = Self { power: self.power - 1.0, ..Self::new(null, self.n)? };
        let mirrored = match tail {
            Tail::Greater => Tail::Less,
            Tail::Less => Tail::Greater,
            Tail::Both => Tail::Both,
        };
        Posterior::new(&exchanged, &Hypothesis::beta(0.5, 0.5))?.p_value(self.r, mirrored)
    }

    fn confidence_interval(&self, level: f64) -> Result<Interval, Error> {
        if self.n == 3 {
            return Ok(RANGE);
        }
        let twice_z = ln_growth(2.0 * self.r / (1.0 - self.r), 1.0 + self.r, 1.0 - self.r);
        let z = Estimate::normal(twice_z, 2.0 / sqrt((self.n - 3) as f64))?;
        let back = |twice_z: f64| exp_and_m1(twice_z).1 / (exp_and_m1(twice_z).0 + 1.0);
        let Interval { lower, upper } = z.confidence_interval(level)?;
        Ok(Interval::new(back(lower), back(upper)))
    }
}
