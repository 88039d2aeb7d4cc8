//! The definition of a sequential test.

use super::{Counts, Verdict};
use crate::error::{Error, require};
use crate::{Binomial, Evidence, Favoured, Hypothesis, Interval, Region, bayes_factor};

/// Two hypotheses about the *failure* rate, and when to stop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plan {
    /// In an acceptance plan, the acceptable failure rate.
    pub h0: Hypothesis,
    /// In an acceptance plan, the rejectable failure rate.
    pub h1: Hypothesis,
    /// Stop for H1 when BF10 reaches this. Above 1; infinity never stops.
    pub bf10: f64,
    /// Stop for H0 when BF01 reaches this. Above 1; infinity never stops.
    pub bf01: f64,
    /// When to look, and when to give up.
    pub schedule: Schedule,
}

/// When a test looks at its counts, and how it ends if no threshold is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Schedule {
    /// No verdict of any kind comes before this many units: a multiple of `batch`, or 0.
    pub min_n: u64,
    /// The most units tested: a multiple of `batch`.
    pub max_n: u64,
    /// The test decides only after each this many units.
    pub batch: u64,
    /// The verdict at `max_n`.
    pub closing: Closing,
}

/// How a test ends at its maximum n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Closing {
    /// Without a decision. The plan's other verdicts are [`Verdict::H0`] and [`Verdict::H1`].
    Undecided,
    /// By accepting up to this many failures; one more rejects at any n.
    ///
    /// This makes the plan an acceptance plan, which says [`Verdict::Accept`] or
    /// [`Verdict::Reject`]. Take its numbers from `deciban plan`: thresholds that were not
    /// calibrated to stated risks can pass most bad lots, and so can rates that were edited.
    /// To state rates in code, use [`Plan::from_risks`].
    AcceptUpTo(u64),
    /// Without a decision, in an acceptance plan that only its thresholds stop.
    ///
    /// Its risks are at most `1 / bf10` and `1 / bf01` whenever it looks (Ville's inequality), so
    /// it takes counts of any size and decides at their end, even past the maximum n.
    ThresholdsOnly,
}

impl Plan {
    /// The plan that rejects lots at the failure rate `aql` with at most `alpha`, and accepts lots
    /// at `rql` with at most `beta`. All four are fractions: 1% is 0.01.
    ///
    /// The risks hold for any rates, and for counts of any size. Starting a monitor refuses numbers
    /// that make no sense. The plan has no maximum n, and takes a few more units than one that
    /// `deciban plan` has calibrated.
    pub const fn from_risks(aql: f64, rql: f64, alpha: f64, beta: f64) -> Self {
        let closing = Closing::ThresholdsOnly;
        Self {
            h0: Hypothesis::point(aql),
            h1: Hypothesis::point(rql),
            bf10: 1.0 / alpha,
            bf01: 1.0 / beta,
            schedule: Schedule { min_n: 0, max_n: u64::MAX, batch: 1, closing },
        }
    }

    /// Whether the plan accepts and rejects lots, rather than reporting evidence.
    pub const fn is_acceptance(&self) -> bool {
        !matches!(self.schedule.closing, Closing::Undecided)
    }

    /// Refuses a plan that could not run.
    pub fn check(&self) -> Result<(), Error> {
        self.h0.extent(Interval::UNIT)?;
        self.h1.extent(Interval::UNIT)?;
        require(self.h0 != self.h1, "the two hypotheses", "different")?;
        require(self.bf10 > 1.0 && self.bf01 > 1.0, "each threshold", "above 1")?;
        let rates = self.h0.as_point().zip(self.h1.as_point());
        let are_in_order = !self.is_acceptance() || rates.is_some_and(|(aql, rql)| aql < rql);
        require(are_in_order, "the AQL and the RQL", "two failure rates, the AQL the lower")?;
        self.schedule.check()
    }

    /// The Bayes factor at these counts.
    ///
    /// For a `const` plan of two rates, this links only [`Binomial::between_rates`].
    #[inline(always)]
    pub fn evidence(&self, counts: Counts) -> Result<Evidence, Error> {
        let data = Binomial::new(counts.failures, counts.n)?;
        let is_whole =
            |hypothesis: &Hypothesis| hypothesis.region == Region::Within(Interval::REAL);
        match (self.h0.as_point(), self.h1.as_point()) {
            (Some(h0), Some(h1)) if is_whole(&self.h0) && is_whole(&self.h1) => {
                data.between_rates(h0, h1)
            }
            _ => bayes_factor(&data, &self.h0, &self.h1),
        }
    }

    /// The verdict that these counts call for, leaving aside when the [`Schedule`] looks.
    ///
    /// This plain evaluation defines the test; a [`Chart`](super::Chart) only repeats it faster.
    pub fn decide(&self, counts: Counts) -> Option<Verdict> {
        match self.schedule.closing {
            Closing::AcceptUpTo(most) if counts.failures > most => Some(Verdict::Reject),
            _ => self.evidence(counts).map_or(Some(Verdict::Fault), |found| self.judge(found)),
        }
    }

    /// The verdict of the threshold that `evidence` reaches, if any.
    pub fn judge(&self, evidence: Evidence) -> Option<Verdict> {
        Some(match (evidence.beyond(self.bf10, self.bf01)?, self.is_acceptance()) {
            (Favoured::H0, true) => Verdict::Accept,
            (Favoured::H1, true) => Verdict::Reject,
            (Favoured::H0, false) => Verdict::H0,
            (Favoured::H1, false) => Verdict::H1,
        })
    }
}

impl Evidence {
    /// The hypothesis whose threshold this reaches: `bf10` for H1, or `bf01` for H0.
    pub fn beyond(self, bf10: f64, bf01: f64) -> Option<Favoured> {
        if self.ln_bf10() > 0.0 {
            self.reaches(bf10).then_some(Favoured::H1)
        } else {
            self.swapped().reaches(bf01).then_some(Favoured::H0)
        }
    }
}

impl Schedule {
    pub(super) fn check(&self) -> Result<(), Error> {
        require(self.batch > 0, "the batch size", "at least 1")?;
        let whole_batches = self.max_n > 0 && self.ends_batch(self.max_n);
        require(whole_batches, "the maximum n", "a positive multiple of the batch size")?;
        let fits = self.min_n <= self.max_n && self.ends_batch(self.min_n);
        require(fits, "the minimum n", "a multiple of the batch size, up to the maximum n")
    }

    /// Whether the test looks at its counts after `n` results.
    pub(super) fn looks_at(&self, n: u64) -> bool {
        n > 0 && n >= self.min_n && self.ends_batch(n)
    }

    /// How many results after the first `n` bring the next look.
    pub(super) fn until_look(&self, n: u64) -> u64 {
        if n < self.min_n { self.min_n - n } else { self.batch.wrapping_sub(self.within_batch(n)) }
    }

    /// The first look after `n`, which is below the maximum n.
    pub(super) fn next_look(&self, n: u64) -> u64 {
        n.wrapping_add(self.until_look(n))
    }

    /// The last look up to `n`, if `n` has reached the first.
    pub(super) fn last_look(&self, n: u64) -> u64 {
        n.wrapping_sub(self.within_batch(n)).min(self.max_n)
    }

    /// The closing verdict, once `n` has reached the maximum.
    pub(super) fn closes_at(&self, n: u64) -> Option<Verdict> {
        (n >= self.max_n).then(|| self.closing_verdict())
    }

    fn ends_batch(&self, n: u64) -> bool {
        self.within_batch(n) == 0
    }

    fn within_batch(&self, n: u64) -> u64 {
        // A 64-bit division takes a Cortex-M0 hundreds of instructions.
        if self.batch <= 1 { 0 } else { n % self.batch }
    }

    /// The verdict at the maximum n for counts that have reached no other.
    pub const fn closing_verdict(&self) -> Verdict {
        match self.closing {
            Closing::Undecided | Closing::ThresholdsOnly => Verdict::Undecided,
            Closing::AcceptUpTo(_) => Verdict::Accept,
        }
    }
}
