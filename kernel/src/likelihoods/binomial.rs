//! Successes in a number of trials.

use super::exact_test::{self, CountDistribution};
use crate::error::{Error, require, require_proper_fraction};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::density::Density;
use crate::numeric::elementary::{ln, ln_1p, sqrt};
use crate::numeric::lanes::Stage;
use crate::numeric::mass::Mass;
use crate::numeric::quadrature::Peak;
use crate::numeric::root::solve;
use crate::numeric::special::{BetaKernel, BetaView, Tails, require_shape};
use crate::numeric::step::Steps;
use crate::{Evidence, Family, Interval, Step};

/// `k` successes in `n` independent trials. The parameter is the rate of success, in [0, 1].
///
/// Point, beta and uniform hypotheses have closed forms. Counts keep all their 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Binomial {
    successes: u64,
    trials: u64,
}

impl Binomial {
    /// The likelihood of `successes` in `trials`. No trials at all are no evidence.
    pub fn new(successes: u64, trials: u64) -> Result<Self, Error> {
        require(successes <= trials, "the number of successes", "at most the number of trials")?;
        Ok(Self { successes, trials })
    }

    /// The evidence for beta(`a`, `b`) against the rate `null`, which lies strictly between 0 and 1.
    ///
    /// This is [`bayes_factor`](crate::bayes_factor) for the commonest pair of hypotheses, in under a
    /// third of the flash. It declines a prior that rules the null out by a factor of `e^1000`
    /// unless the data do much the same.
    #[inline]
    pub fn against_beta(&self, null: f64, a: f64, b: f64) -> Result<Evidence, Error> {
        require_proper_fraction(null, "the null rate")?;
        require_shape(a)?;
        require_shape(b)?;
        // The ratio of prior to posterior density at the null (Dickey 1971).
        let prior = BetaKernel::from_shapes(a, b);
        let posterior = self.kernel().times(&prior);
        let (ln_before, factor) = if a == 1.0 && b == 1.0 {
            (0.0, null * (1.0 - null))
        } else {
            (prior.ln_normalised(null), 1.0)
        };
        let ln_bf10 = ln_before - posterior.ln_normalised_over(null, factor);
        let is_accurate = ln_bf10.is_finite() && ln_before.abs() < 1e3 * ln_bf10.abs().max(1.0);
        if is_accurate { Evidence::from_ln_bf10(ln_bf10) } else { Err(Error::NoConvergence) }
    }

    /// The evidence for the rate `h1` against the rate `h0`: their likelihood ratio.
    ///
    /// This is [`bayes_factor`](crate::bayes_factor) for two points, in a sixth of the flash.
    #[inline]
    pub fn between_rates(&self, h0: f64, h1: f64) -> Result<Evidence, Error> {
        // Comparing the bits spares a small program the flash of two routines of soft float.
        const ONE: u64 = 1f64.to_bits();
        let mut ruled_out = [false; 2];
        for (is_ruled_out, rate) in ruled_out.iter_mut().zip(&[h0, h1]) {
            *is_ruled_out = match rate.to_bits() {
                _ if *rate == 0.0 => self.successes > 0,
                ..ONE => false,
                ONE => self.misses() > 0,
                _ => return Err(Error::NoSupport),
            };
        }
        Evidence::from_ln_bf10(match ruled_out.into() {
            (true, true) => return Err(Error::ImpossibleData),
            (true, false) => f64::INFINITY,
            (false, true) => f64::NEG_INFINITY,
            (false, false) => self.kernel().seen_from(h0).ln_ratio(Step::between(h0, h1)),
        })
    }

    /// The logarithm of the probability of exactly this count at `rate`.
    pub fn ln_probability(&self, rate: f64) -> Result<f64, Error> {
        require(Interval::UNIT.contains(rate), "a rate", "between 0 and 1")?;
        let (k, misses) = (self.successes, self.misses());
        let power =
            |count: u64, ln_base: f64| if count == 0 { 0.0 } else { count as f64 * ln_base };
        if k == 0 || misses == 0 {
            return Ok(power(k, ln(rate)) + power(misses, ln_1p(-rate)));
        }
        // The binomial coefficient is n / (k (n - k) B(k, n - k)).
        Ok(self.kernel().ln_normalised(rate) + ln(1.0 / k as f64 + 1.0 / misses as f64))
    }

    /// The probabilities at `rate` of at most this count (lower) and of more (upper).
    pub fn tails(&self, rate: f64) -> Result<Tails, Error> {
        require(Interval::UNIT.contains(rate), "a rate", "between 0 and 1")?;
        if self.misses() == 0 {
            return Ok(Tails { ln_lower: 0.0, ln_upper: f64::NEG_INFINITY });
        }
        let beta = BetaKernel::from_counts(self.successes + 1, self.misses()).tails(rate)?;
        Ok(Tails { ln_lower: beta.ln_upper, ln_upper: beta.ln_lower })
    }

    fn misses(&self) -> u64 {
        self.trials - self.successes
    }

    fn with(&self, successes: u64) -> Self {
        Self { successes, ..*self }
    }

    #[inline(always)]
    fn kernel(&self) -> BetaKernel {
        BetaKernel::from_counts(self.successes, self.misses())
    }

    #[inline(never)]
    fn seen_from(&self, rate: f64) -> BetaView {
        self.kernel().seen_from(rate)
    }

    /// The likelihood times a beta or a uniform, which is beta(1, 1).
    #[inline(never)]
    fn posterior(&self, prior: &Density) -> Option<BetaKernel> {
        match prior {
            Density::Beta(prior) => Some(self.kernel().times(prior)),
            Density::Flat => Some(self.kernel().times(&BetaKernel::from_shapes(1.0, 1.0))),
            _ => None,
        }
    }

    fn ln_at_least(&self, rate: f64) -> Result<f64, Error> {
        let Some(fewer) = self.successes.checked_sub(1) else { return Ok(0.0) };
        Ok(self.with(fewer).tails(rate)?.ln_upper)
    }
}

impl Likelihood for Binomial {
    fn range(&self) -> Interval {
        Interval::UNIT
    }

    fn peak(&self) -> Option<Peak> {
        let (k, misses, n) = (self.successes as f64, self.misses() as f64, self.trials as f64);
        let width = sqrt((k + 1.0) * (misses + 1.0) / (n + 3.0)) / (n + 2.0);
        // Rounding must not put the peak on an end where the likelihood is zero.
        let highest = if self.misses() == 0 { 1.0 } else { 1f64.next_down() };
        (self.trials > 0).then(|| Peak { at: (k / n).min(highest), width })
    }

    fn ln_at(&self, step: Step) -> f64 {
        self.kernel().ln_ratio(step)
    }

    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        self.seen_from(steps.from).add_ln_ratios(steps, sums);
    }

    #[inline]
    fn shortcut(&self, null: f64, alternative: Family, kept: Interval) -> Option<f64> {
        let (Family::Beta { a, b }, Interval::REAL) = (alternative, kept) else { return None };
        self.against_beta(null, a, b).ok().map(Evidence::ln_bf10)
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn closed_form(&self, density: &Density, piece: &Interval) -> Option<Result<Mass, Error>> {
        let mut mass = self.posterior(density).as_ref()?.mass(piece);
        if let (Density::Flat, Ok(Mass { anchor, ln_scale })) = (density, &mut mass) {
            // Back from the log odds to the rate.
            *ln_scale += ln(*anchor * (1.0 - *anchor));
        }
        Some(mass)
    }
}

/// The exact test, which two-sided sums every count that is no more probable than the one
/// observed, and the Clopper-Pearson interval.
impl Classical for Binomial {
    /// One half if there are no trials.
    fn estimate(&self) -> f64 {
        if self.trials == 0 { 0.5 } else { self.successes as f64 / self.trials as f64 }
    }

    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        exact_test::p_value(&AtRate { data: *self, rate: null }, self.successes, tail)
    }

    fn confidence_interval(&self, level: f64) -> Result<Interval, Error> {
        require_proper_fraction(level, "the level")?;
        let ln_tail = ln(0.5 * (1.0 - level));
        let Some(Peak { at, width }) = self.peak() else { return Ok(Interval::UNIT) };
        let lower = |rate| Ok(self.ln_at_least(rate)? - ln_tail);
        let upper = |rate| Ok(ln_tail - self.tails(rate)?.ln_lower);
        Ok(Interval::new(
            if self.successes == 0 {
                0.0
            } else {
                solve(&lower, Interval::UNIT, at - width, width)?
            },
            if self.misses() == 0 {
                1.0
            } else {
                solve(&upper, Interval::UNIT, at + width, width)?
            },
        ))
    }
}

/// The successes in as many trials as `data` has.
struct AtRate {
    data: Binomial,
    rate: f64,
}

impl CountDistribution for AtRate {
    fn ends(&self) -> [u64; 2] {
        [0, self.data.trials]
    }

    fn is_low(&self, count: u64) -> bool {
        (count as f64) < self.rate * self.data.trials as f64
    }

    fn ln_probability(&self, count: u64) -> Result<f64, Error> {
        self.data.with(count).ln_probability(self.rate)
    }

    fn ln_at_most(&self, count: u64) -> Result<f64, Error> {
        Ok(self.data.with(count).tails(self.rate)?.ln_lower)
    }

    fn ln_at_least(&self, count: u64) -> Result<f64, Error> {
        self.data.with(count).ln_at_least(self.rate)
    }
}
