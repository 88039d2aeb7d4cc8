//! Successes in the trials of two groups.

use super::MAX_SAMPLE;
use super::exact_test::{self, CountDistribution};
use crate::error::{Error, require, require_finite, require_proper_fraction};
use crate::likelihood::{Classical, Likelihood, Tail};
use crate::numeric::elementary::{ln, ln_quotient, sqrt};
use crate::numeric::lanes::Stage;
use crate::numeric::quadrature::Peak;
use crate::numeric::root::solve;
use crate::numeric::special::Fourfold;
use crate::numeric::step::Steps;
use crate::{Hypothesis, Interval, Step};

/// Two rates compared. The parameter is the log odds ratio of the first group over the second.
///
/// The likelihood is that of the first count, given both numbers of trials and the sum of the
/// successes: Fisher's noncentral hypergeometric distribution. So the rate that the groups share
/// needs no prior, and counting failures in place of successes only changes the sign.
///
/// ```
/// use deciban::{Hypothesis, TwoProportions, bayes_factor};
///
/// let data = TwoProportions::new(12, 200, 3, 200)?;
/// let evidence = bayes_factor(&data, &Hypothesis::point(0.0), &TwoProportions::DEFAULT_H1)?;
/// assert!((evidence.bf10() - 4.9063813249).abs() < 1e-10);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TwoProportions {
    /// Successes and failures of the first group, then of the second.
    cells: [u64; 4],
}

impl TwoProportions {
    /// The usual alternative: two times in three, the odds are within a factor of e.
    pub const DEFAULT_H1: Hypothesis = Hypothesis::normal(0.0, 1.0);

    /// The counts of both groups. An empty group, or outcomes that are all alike, are no evidence.
    pub fn new(successes: u64, trials: u64, successes2: u64, trials2: u64) -> Result<Self, Error> {
        let fits = successes <= trials && successes2 <= trials2;
        require(fits, "each number of successes", "at most its number of trials")?;
        require(trials.max(trials2) <= MAX_SAMPLE, "each number of trials", "at most 1e15")?;
        Ok(Self { cells: [successes, trials - successes, successes2, trials2 - successes2] })
    }

    #[inline(never)]
    fn table(&self) -> Fourfold {
        Fourfold(self.cells.map(|cell| cell as f64))
    }

    /// The log odds ratio with `extra` added to each cell.
    fn log_odds_ratio(&self, extra: f64) -> f64 {
        let [a, b, c, d] = self.table().0.map(|cell| cell + extra);
        ln_quotient(a * d, b * c)
    }
}

impl Likelihood for TwoProportions {
    fn range(&self) -> Interval {
        Interval::REAL
    }

    fn peak(&self) -> Option<Peak> {
        let width = sqrt(self.table().0.iter().map(|cell| 1.0 / (cell + 0.5)).sum());
        (self.table().shifts().length() > 0.0).then(|| Peak { at: self.log_odds_ratio(0.5), width })
    }

    fn ln_at(&self, step: Step) -> f64 {
        step.through(|steps, sum| self.table().add_ln_probabilities(steps, sum))
    }

    fn add_ln_values(&self, steps: &Steps, sums: &mut Stage) {
        self.table().add_ln_probabilities(steps, sums);
    }

    fn is_log_concave(&self) -> bool {
        true
    }

    /// With an empty cell, the likelihood is a step whose poles are close by.
    fn is_analytic(&self) -> bool {
        !self.cells.contains(&0)
    }

    fn rounding(&self) -> f64 {
        0.0
    }
}

/// Fisher's exact test and its interval, as in R's `fisher.test`.
impl Classical for TwoProportions {
    /// The sample's log odds ratio. If a cell is empty, a half is added to each.
    fn estimate(&self) -> f64 {
        self.log_odds_ratio(if self.cells.contains(&0) { 0.5 } else { 0.0 })
    }

    fn p_value(&self, null: f64, tail: Tail) -> Result<f64, Error> {
        require_finite(null, "the null value")?;
        let counts = FirstCount { observed: self.table(), log_odds_ratio: null };
        exact_test::p_value(&counts, self.cells[0], tail)
    }

    /// An empty cell leaves the interval without an end on its side.
    fn confidence_interval(&self, level: f64) -> Result<Interval, Error> {
        require_proper_fraction(level, "the level")?;
        let ln_tail = ln(0.5 * (1.0 - level));
        let Some(Peak { at, width }) = self.peak() else { return Ok(Interval::REAL) };
        let lower_limit = |table: Fourfold, estimate: f64| {
            if table.shifts().lower == 0.0 {
                return Ok(f64::NEG_INFINITY);
            }
            let excess = |value| Ok(table.ln_upper_tail(value)? - ln_tail);
            solve(&excess, Interval::REAL, estimate - width, width)
        };
        let table = self.table();
        Ok(Interval::new(lower_limit(table, at)?, -lower_limit(table.mirrored(), -at)?))
    }
}

/// The first group's successes, over all tables with the margins of the one observed.
struct FirstCount {
    observed: Fourfold,
    log_odds_ratio: f64,
}

impl FirstCount {
    fn table(&self, count: u64) -> Fourfold {
        self.observed.shifted(count as f64 - self.observed.0[0])
    }
}

impl CountDistribution for FirstCount {
    fn ends(&self) -> [u64; 2] {
        let Interval { lower, upper } = self.observed.shifts();
        [lower, upper].map(|shift| (self.observed.0[0] + shift) as u64)
    }

    fn is_low(&self, count: u64) -> bool {
        self.table(count).mode(self.log_odds_ratio) > 0.0
    }

    fn ln_probability(&self, count: u64) -> Result<f64, Error> {
        Ok(self.table(count).ln_probability(self.log_odds_ratio))
    }

    fn ln_at_most(&self, count: u64) -> Result<f64, Error> {
        self.table(count).mirrored().ln_upper_tail(-self.log_odds_ratio)
    }

    fn ln_at_least(&self, count: u64) -> Result<f64, Error> {
        self.table(count).ln_upper_tail(self.log_odds_ratio)
    }
}
