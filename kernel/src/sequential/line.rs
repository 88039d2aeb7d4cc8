//! Watching a line without end for a rise in its failure rate: Page's (1954) CUSUM.

use libm::{log, log1p, round};

use super::{Counts, Outcome, Results, SequentialTest, Verdict};
use crate::Evidence;
use crate::error::{Error, require};

/// When to raise an alarm. The numbers are natural logarithms, in units of 1 / [`Self::ONE`].
///
/// The level is the largest log Bayes factor of the RQL against the AQL over all the units at which
/// a change could have begun. `deciban plan --false-alarm-every` chooses the threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LinePlan {
    /// What a failure adds to the level.
    pub per_failure: i64,
    /// What a pass takes from it. The level never falls below zero.
    pub per_pass: i64,
    /// The level that raises the alarm.
    pub threshold: i64,
}

/// All that a [`LineMonitor`] has to remember.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LineState {
    /// All the results so far.
    pub counts: Counts,
    /// The cumulative sum, in the units of its [`LinePlan`].
    pub level: i64,
    /// The passes since the level was last zero.
    pub recent_passes: u64,
}

/// A line that is being watched. The alarm is final until [`restart`](Self::restart).
///
/// ```
/// use deciban::sequential::{LineMonitor, LinePlan, Outcome, Verdict};
///
/// let mut line = LineMonitor::new(LinePlan::from_rates(0.01, 0.05, 100.0)?)?;
/// let results = [Outcome::Pass, Outcome::Fail, Outcome::Fail, Outcome::Fail];
/// assert_eq!(results.map(|result| line.observe(result)), [None, None, None, Some(Verdict::Alarm)]);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Debug)]
#[repr(C)] // A Cortex-M0 loads a byte in one instruction only from the start of a struct.
pub struct LineMonitor {
    verdict: Option<Verdict>,
    passes: Counter,
    failures: Counter,
    level: i64,
    /// `passes` when the level was last zero.
    passes_at_zero: Counter,
    plan: LinePlan,
}

/// A 64-bit count whose upper half is touched only on a carry.
#[derive(Clone, Copy, Debug)]
struct Counter {
    low: u32,
    high: u32,
}

impl LinePlan {
    /// A logarithm of 1, in the plan's fixed-point numbers.
    pub const ONE: i64 = 1 << 50;

    /// No number may be higher, so that the sum of two fits an `i64`.
    const LIMIT: i64 = 1 << 61;

    /// The plan that raises an alarm once some stretch up to now is `bf10` times likelier at the
    /// failure rate `rql` than at `aql`. False alarms are at least `bf10` units apart on average.
    pub fn from_rates(aql: f64, rql: f64, bf10: f64) -> Result<Self, Error> {
        let are_in_order = 0.0 < aql && aql < rql && rql < 1.0;
        require(are_in_order, "the AQL and the RQL", "above 0 and below 1, the AQL the lower")?;
        let logarithms = [log(rql / aql), log1p((rql - aql) / (1.0 - rql)), log(bf10)];
        let [per_failure, per_pass, threshold] =
            logarithms.map(|logarithm| round(logarithm * Self::ONE as f64) as i64);
        let plan = Self { per_failure, per_pass, threshold };
        plan.check().map(|()| plan)
    }

    /// Refuses a plan that could not run.
    pub fn check(&self) -> Result<(), Error> {
        let numbers = [self.per_failure, self.per_pass, self.threshold];
        let fit = numbers.iter().all(|number| (1..Self::LIMIT).contains(number));
        require(fit, "the steps and the threshold of a CUSUM", "positive and below 2^61")
    }

    /// The results since the level was last zero. If the rate has risen, it most likely did so at
    /// the first of them.
    pub fn recent(&self, state: LineState) -> Counts {
        let lost = i128::from(self.per_pass) * i128::from(state.recent_passes);
        let failures = (lost + i128::from(state.level)).checked_div(self.per_failure.into());
        let failures = failures.unwrap_or(0) as u64;
        Counts { n: state.recent_passes.saturating_add(failures), failures }
    }
}

impl LineState {
    /// The Bayes factor of the stretch that speaks most for the RQL. It is never below 1.
    pub fn evidence(&self) -> Result<Evidence, Error> {
        Evidence::from_ln_bf10(self.level as f64 / LinePlan::ONE as f64)
    }

    /// The same counts with the level at zero, as after an alarm has been dealt with.
    pub fn afresh(self) -> Self {
        Self { counts: self.counts, ..Self::default() }
    }
}

impl LineMonitor {
    /// Starts watching, with no results.
    pub fn new(plan: LinePlan) -> Result<Self, Error> {
        let mut monitor = Self::unstarted(plan);
        monitor.restore(LineState::default(), None).map(|_| monitor)
    }

    /// A monitor for a `static`. Its verdict is [`Verdict::Fault`] until [`restart`](Self::restart).
    pub const fn unstarted(plan: LinePlan) -> Self {
        let (verdict, zero) = (Some(Verdict::Fault), Counter::new(0));
        Self { verdict, passes: zero, failures: zero, level: 0, passes_at_zero: zero, plan }
    }

    /// Clears the alarm and the level, and keeps the counts. An unsound plan stays a fault.
    pub fn restart(&mut self) {
        _ = self.restore(self.state().afresh(), None);
    }

    /// Counts one result. Returns [`Verdict::Alarm`] once the level has reached the threshold.
    #[inline]
    pub fn observe(&mut self, outcome: Outcome) -> Option<Verdict> {
        if self.verdict.is_some() {
            return self.verdict;
        }
        match outcome {
            Outcome::Pass => {
                self.passes.add_one();
                self.fall_to(self.level.wrapping_sub(self.plan.per_pass));
            }
            Outcome::Fail => {
                self.failures.add_one();
                self.level = self.level.wrapping_add(self.plan.per_failure);
                if self.level >= self.plan.threshold {
                    self.verdict = Some(Verdict::Alarm);
                    return self.verdict;
                }
            }
        }
        None
    }

    /// The plan in use.
    pub fn plan(&self) -> &LinePlan {
        &self.plan
    }

    #[inline(always)]
    fn fall_to(&mut self, level: i64) {
        if level > 0 {
            self.level = level;
        } else {
            (self.level, self.passes_at_zero) = (0, self.passes);
        }
    }
}

impl SequentialTest for LineMonitor {
    type Observation = Results;
    type State = LineState;

    /// The level depends on the order of the results, so a batch must be passes only, or one unit.
    #[inline]
    fn take(&mut self, results: Results) -> Result<Option<Verdict>, Error> {
        match results {
            Results::Single(outcome) => Ok(self.observe(outcome)),
            _ if self.verdict.is_some() => Ok(self.verdict),
            Results::Batch { passes: 0, failures: 1 } => Ok(self.observe(Outcome::Fail)),
            Results::Batch { passes, failures: 0 } => {
                let Counts { n, failures } = self.state().counts.after(passes, 0)?;
                self.passes = Counter::new(n - failures);
                let level =
                    i128::from(self.level) - i128::from(self.plan.per_pass) * i128::from(passes);
                self.fall_to(level.max(0) as i64);
                Ok(None)
            }
            Results::Batch { .. } => Err(Error::SplitsBatch { room: 1 }),
        }
    }

    fn state(&self) -> LineState {
        let (passes, failures) = (self.passes.get(), self.failures.get());
        LineState {
            counts: Counts { n: passes.wrapping_add(failures), failures },
            level: self.level,
            recent_passes: passes.wrapping_sub(self.passes_at_zero.get()),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Losing a pass only hastens an alarm, while losing a failure would delay it.
    fn must_save(&self, saved: &LineState) -> bool {
        self.failures.get() != saved.counts.failures
    }

    fn restore(
        &mut self,
        LineState { counts, level, recent_passes }: LineState,
        verdict: Option<Verdict>,
    ) -> Result<Option<Verdict>, Error> {
        self.plan.check()?;
        let passes = counts.n.wrapping_sub(counts.failures);
        let is_possible = counts.failures <= counts.n
            && recent_passes <= passes
            && (0..self.plan.threshold + self.plan.per_failure).contains(&level);
        require(is_possible, "the state", "one that this CUSUM can reach")?;
        (self.passes, self.failures) = (Counter::new(passes), Counter::new(counts.failures));
        (self.level, self.passes_at_zero) = (level, Counter::new(passes - recent_passes));
        self.verdict = verdict.or((level >= self.plan.threshold).then_some(Verdict::Alarm));
        Ok(self.verdict)
    }
}

impl Counter {
    const fn new(count: u64) -> Self {
        Self { low: count as u32, high: (count >> 32) as u32 }
    }

    fn get(self) -> u64 {
        u64::from(self.high) << 32 | u64::from(self.low)
    }

    #[inline(always)]
    fn add_one(&mut self) {
        self.low = self.low.wrapping_add(1);
        if self.low == 0 {
            self.high = self.high.wrapping_add(1);
        }
    }
}
