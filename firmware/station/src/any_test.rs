//! The kinds of test that a station can run. The rest of the station does not tell them apart.

use deciban::sequential::{Counts, Monitor, Outcome, Plan, Results, SequentialTest, Verdict};
use deciban::{Error, Evidence, Interval};
use embedded_storage::nor_flash::NorFlash;

use crate::sensor::{Kind, Reading};
use crate::store::StoredEdges;
use crate::stored_plan::StoredPlan;
use crate::wire::Refusal;
use crate::{AnyState, Entry};

const WRONG_KIND: Error = Error::Invalid { what: "the state", must_be: "of this kind of test" };

/// A test whose plan lies in flash.
pub enum AnyTest<'a, F> {
    PassFail {
        monitor: Monitor<StoredPlan<StoredEdges<'a, F>>>,
        /// What passes, if the sensor measures.
        limits: Option<Interval>,
    },
}

impl<F: NorFlash> AnyTest<'_, F> {
    /// Refuses a sensor whose readings this test cannot use.
    pub fn check_sensor(&self, sensor: Kind) -> Result<(), Refusal> {
        match (sensor, self.limits()) {
            (Kind::Measuring, None) => Err(Refusal::NeedsLimits),
            (Kind::Judging, Some(_)) => Err(Refusal::CannotMeasure),
            _ => Ok(()),
        }
    }

    /// What a reading counts as, if it counts.
    ///
    /// A unit that `was_waiting` at a reset or a start may have been counted already, or belong to
    /// the last lot. So it counts only if it cannot hasten `accept`.
    pub fn entry(&self, reading: Reading, was_waiting: bool) -> Option<Entry> {
        let Self::PassFail { limits, .. } = *self;
        let entry = match (reading, limits) {
            (Reading::Result(outcome), _) => Entry::Single(outcome),
            (Reading::Measurement(value), Some(limits)) => Entry::from_measurement(value, limits),
            (Reading::OutOfRange(range), Some(limits)) => Entry::from_range(range, limits),
            _ => Entry::Invalid,
        };
        (!was_waiting || entry != Entry::Single(Outcome::Pass)).then_some(entry)
    }

    /// The specification limits of a measurement.
    pub fn limits(&self) -> Option<Interval> {
        let Self::PassFail { limits, .. } = *self;
        limits
    }

    /// All that the Bayes factor at `state` depends on.
    pub fn question(&self, state: AnyState) -> Question {
        let (Self::PassFail { monitor, .. }, AnyState::PassFail(counts)) = (self, state);
        Question::PassFail(*monitor.rule().plan(), counts)
    }

    /// Whether any of its decisions can take a slow Bayes factor.
    #[inline]
    pub fn can_be_slow(&self) -> bool {
        matches!(self, Self::PassFail { monitor, .. } if !monitor.rule().plan().is_acceptance())
    }

    /// The state after `entry`, if the decision there takes a slow Bayes factor.
    pub fn slow_state_after(&self, entry: Entry) -> Option<AnyState> {
        let Self::PassFail { monitor, .. } = self;
        let (passes, failures) = match Results::try_from(entry).ok()? {
            Results::Single(Outcome::Pass) => (1, 0),
            Results::Single(Outcome::Fail) => (0, 1),
            Results::Batch { passes, failures } => (passes, failures),
        };
        let before = monitor.counts();
        let n = before.n.checked_add(passes)?.checked_add(failures)?;
        let after = Counts { n, failures: before.failures + failures };
        monitor.rule().is_slow_at(after).then_some(AnyState::PassFail(after))
    }

    /// Spares the decision at `state` its Bayes factor.
    pub fn prepare(&self, state: AnyState, evidence: Option<Evidence>) {
        let (Self::PassFail { monitor, .. }, AnyState::PassFail(counts)) = (self, state);
        monitor.rule().prepare(counts, evidence);
    }
}

/// A Bayes factor that can be worked out without the test or its flash.
pub enum Question {
    PassFail(Plan, Counts),
}

impl Question {
    pub fn answer(&self) -> Option<Evidence> {
        match self {
            Self::PassFail(plan, counts) => plan.evidence(*counts).ok(),
        }
    }
}

impl<F: NorFlash> SequentialTest for AnyTest<'_, F> {
    type Observation = Entry;
    type State = AnyState;

    fn take(&mut self, entry: Entry) -> Result<Option<Verdict>, Error> {
        let Self::PassFail { monitor, .. } = self;
        monitor.take(Results::try_from(entry)?)
    }

    fn state(&self) -> AnyState {
        let Self::PassFail { monitor, .. } = self;
        AnyState::PassFail(monitor.state())
    }

    fn verdict(&self) -> Option<Verdict> {
        let Self::PassFail { monitor, .. } = self;
        monitor.verdict()
    }

    fn must_save(&self, saved: &AnyState) -> bool {
        let Self::PassFail { monitor, .. } = self;
        saved.pass_fail().is_none_or(|saved| monitor.must_save(&saved))
    }

    fn restore(
        &mut self,
        state: AnyState,
        verdict: Option<Verdict>,
    ) -> Result<Option<Verdict>, Error> {
        let Self::PassFail { monitor, .. } = self;
        monitor.restore(state.pass_fail().ok_or(WRONG_KIND)?, verdict)
    }
}
