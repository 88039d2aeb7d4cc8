//! A sequential test under way.

use super::any_order::AnyOrder;
use super::corridor::Corridor;
use super::{Chart, Closing, Constant, Counts, Outcome, Results, Rule, SequentialTest, Verdict};
use crate::error::{Error, require};

/// A rule and the counts so far. The first verdict is final: later results are not counted.
///
/// For the Bayes factor at any time, pass [`counts`](Self::counts) to
/// [`Plan::evidence`](super::Plan::evidence).
#[derive(Clone, Debug)]
#[repr(C)] // A Cortex-M0 loads in one instruction only from the start of a struct.
pub struct Monitor<R> {
    corridor: Corridor,
    rule: R,
}

impl<F: Fn() -> &'static Chart> Monitor<Constant<F>> {
    /// Starts a test on a chart that the compiler knows, as in `Monitor::constant(|| &CHART)`.
    ///
    /// The code is then cut down to what that chart needs. An unsound chart is a [`Verdict::Fault`].
    #[inline(always)]
    pub fn constant(chart: F) -> Self {
        let mut monitor = Self::unstarted(Constant(chart));
        if monitor.rule.check().is_ok() {
            monitor.move_to(Counts::default(), false);
        }
        monitor
    }
}

impl<R: Rule> Monitor<R> {
    /// Starts a test with no results.
    pub fn new(rule: R) -> Result<Self, Error> {
        rule.check()?;
        let mut monitor = Self::unstarted(rule);
        monitor.move_to(Counts::default(), false);
        Ok(monitor)
    }

    /// A monitor for a `static`. Its verdict is [`Verdict::Fault`] until [`restart`](Self::restart).
    pub const fn unstarted(rule: R) -> Self {
        Self { corridor: Corridor::unstarted(), rule }
    }

    /// Forgets the counts and the verdict, for the next lot. An unsound rule stays a fault.
    pub fn restart(&mut self) {
        _ = self.resume(Counts::default());
    }

    /// Takes up a test that had reached `counts` and no verdict, as after a loss of power.
    ///
    /// It decides as if it had just got there. Counts do not always show an earlier verdict, so
    /// save that too, and give both to [`SequentialTest::restore`].
    pub fn resume(&mut self, counts: Counts) -> Result<Option<Verdict>, Error> {
        self.restore(counts, None)
    }

    /// Counts one result. Returns the verdict once there is one.
    #[inline]
    pub fn observe(&mut self, outcome: Outcome) -> Option<Verdict> {
        match outcome {
            Outcome::Fail => self.observe_failure(),
            Outcome::Pass if self.count_plain_pass() => None,
            Outcome::Pass => self.observe_last_pass(),
        }
    }

    /// Counts a pass if that leads to no verdict and needs no look at the chart, and says if it has.
    #[doc(hidden)]
    #[inline(always)]
    pub fn count_plain_pass(&mut self) -> bool {
        self.corridor.admits_pass(self.rule.chart().unit)
    }

    /// Counts results whose order is unknown, in a time that does not grow with the passes.
    ///
    /// A plan that closes with [`Closing::AcceptUpTo`] holds its risks only if it misses no look.
    /// It takes counts that run past one if every order of them gives the same decision, and
    /// otherwise refuses them and changes nothing. Any other plan decides once, after all of them.
    /// Either way all the results are counted, even those that may have followed the verdict.
    pub fn record(&mut self, passes: u64, failures: u64) -> Result<Option<Verdict>, Error> {
        if self.corridor.has_stopped() {
            return Ok(self.verdict());
        }
        let (before, schedule) = (self.counts(), self.rule.chart().schedule);
        let after = before.after(passes, failures)?;
        let (added, room) = (after.n - before.n, schedule.until_look(before.n));
        match schedule.closing {
            Closing::AcceptUpTo(most_accepted) if added > room => {
                let orders =
                    AnyOrder { rule: &self.rule, from: before, passes, failures, most_accepted };
                let verdict = orders.common_decision().ok_or(Error::SplitsBatch { room })?;
                Ok(self.settle(after, verdict))
            }
            _ => Ok(self.move_to(after, added >= room)),
        }
    }

    /// The verdict, once the test has stopped.
    pub fn verdict(&self) -> Option<Verdict> {
        self.corridor.verdict()
    }

    /// The results counted.
    pub fn counts(&self) -> Counts {
        self.corridor.counts()
    }

    /// The rule in use.
    pub fn rule(&self) -> &R {
        &self.rule
    }

    // These two stay out of line, so that a plain pass has no registers to save.
    #[inline(never)]
    fn observe_failure(&mut self) -> Option<Verdict> {
        self.advance(Outcome::Fail)
    }

    #[inline(never)]
    fn observe_last_pass(&mut self) -> Option<Verdict> {
        self.advance(Outcome::Pass)
    }

    #[inline(always)]
    fn advance(&mut self, outcome: Outcome) -> Option<Verdict> {
        if self.corridor.has_stopped() {
            return self.verdict();
        }
        let (unit, may_cross) = (self.rule.chart().unit, self.rule.edges_may_cross());
        let Some(verdict) = self.corridor.advance(outcome, unit, may_cross).err()? else {
            return self.look_up();
        };
        self.corridor.stop(verdict);
        Some(verdict)
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self) -> Option<Verdict> {
        let (counts, schedule) = (self.counts(), self.rule.chart().schedule);
        self.move_to(counts, schedule.looks_at(counts.n))
    }

    /// Moves to counts whose decision is already known.
    pub(super) fn settle(&mut self, counts: Counts, verdict: Option<Verdict>) -> Option<Verdict> {
        self.move_to(counts, false);
        self.corridor.stop(verdict?);
        verdict
    }

    pub(super) fn move_to(&mut self, counts: Counts, decide: bool) -> Option<Verdict> {
        let chart = self.rule.chart();
        let schedule = chart.schedule;
        let charted = self.corridor.locate(&chart, counts);
        if charted != Some(None) || schedule.batch > 1 || counts.n < schedule.min_n {
            // Until the next look the counts may cross edges freely, or lie where a test stops.
            self.corridor.open(counts, schedule.until_look(counts.n));
        }
        if !decide {
            return None;
        }
        let verdict = (charted.unwrap_or_else(|| self.rule.decide_off_chart(counts)))
            .or_else(|| schedule.closes_at(counts.n))?;
        self.corridor.stop(verdict);
        Some(verdict)
    }
}

impl<R: Rule> SequentialTest for Monitor<R> {
    type Observation = Results;
    type State = Counts;

    #[inline]
    fn take(&mut self, results: Results) -> Result<Option<Verdict>, Error> {
        match results {
            Results::Single(outcome) => Ok(self.observe(outcome)),
            Results::Batch { passes, failures } => self.record(passes, failures),
        }
    }

    #[inline]
    fn state(&self) -> Counts {
        self.counts()
    }

    #[inline]
    fn verdict(&self) -> Option<Verdict> {
        self.corridor.verdict()
    }

    #[inline]
    fn must_save(&self, saved: &Counts) -> bool {
        self.counts().failures != saved.failures
    }

    fn restore(
        &mut self,
        counts: Counts,
        verdict: Option<Verdict>,
    ) -> Result<Option<Verdict>, Error> {
        require(counts.failures <= counts.n, "the number of failures", "at most n")?;
        // Only a monitor that shows a fault can hold a rule that has not passed its check.
        if self.verdict() == Some(Verdict::Fault) {
            self.rule.check()?;
        }
        self.corridor.rewind();
        let schedule = self.rule.chart().schedule;
        // Such a test stopped at or before the maximum n, with a verdict that the counts hide.
        let is_overdue =
            counts.n > schedule.max_n && matches!(schedule.closing, Closing::AcceptUpTo(_));
        Ok(match verdict.or(is_overdue.then_some(Verdict::Fault)) {
            None => self.move_to(counts, schedule.looks_at(counts.n)),
            known => self.settle(counts, known),
        })
    }
}
