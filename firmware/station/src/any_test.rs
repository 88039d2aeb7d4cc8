//! The kinds of test that a station can run. The rest of the station does not tell them apart, and
//! the host counts through this same type.

use deciban::sequential::measurement::{
    CutoffTable, Cutoffs, MeasurementMonitor, MeasurementPlan, Sums,
};
use deciban::sequential::{
    Counts, Edges, FiniteLot, LineMonitor, LineState, Monitor, Outcome, Plan, Results, Rule,
    SequentialTest, Verdict,
};
use deciban::{Error, Evidence, Interval};

use crate::sensor::{Kind, Reading};
use crate::stored_plan::StoredPlan;
use crate::wire::Refusal;
use crate::{AnyState, Entry};

const WRONG_KIND: Error = Error::Invalid { what: "the state", must_be: "of this kind of test" };

/// A test of any kind. The chart of the rule `R`, or the table `T`, is in flash on a board, and in
/// memory on the host.
///
/// `limits` say what passes, if the board's sensor measures.
#[derive(Clone)]
#[allow(missing_docs, clippy::large_enum_variant)] // There is no heap, and only ever one test.
pub enum AnyTest<R, T = &'static [Cutoffs]> {
    /// A chart of (n, failures) decides.
    PassFail { monitor: Monitor<R>, sampling: Sampling, limits: Option<Interval> },
    /// A line is watched for a rise in its failure rate.
    Line { monitor: LineMonitor, limits: Option<Interval> },
    /// The values of measurements decide. The plan has its own limits.
    Measured(MeasurementMonitor<T>),
}

/// What the n of a chart counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Units that each fail with the same chance.
    Process,
    /// Units drawn from one lot. The chart is whole, and the plan has no thresholds.
    Lot(FiniteLot),
    /// Ticks of exposure. Each entry is a batch, whose passes are the ticks.
    #[allow(missing_docs)]
    Exposure { ticks_per_unit: u64 },
}

impl<E: Edges, T: CutoffTable> AnyTest<StoredPlan<E>, T> {
    /// Refuses a sensor whose readings this test cannot use.
    pub(crate) fn check_sensor(&self, sensor: Kind) -> Result<(), Refusal> {
        match (self, sensor, self.limits()) {
            (Self::PassFail { sampling: Sampling::Exposure { .. }, .. }, ..) => {
                Err(Refusal::NeedsExposure)
            }
            (Self::Measured(_), Kind::Measuring, _) => Ok(()),
            (Self::Measured(_), Kind::Judging, _) => Err(Refusal::NeedsMeasurements),
            (_, Kind::Measuring, None) => Err(Refusal::NeedsLimits),
            (_, Kind::Judging, Some(_)) => Err(Refusal::CannotMeasure),
            _ => Ok(()),
        }
    }

    /// What a reading counts as, if it counts.
    ///
    /// A unit that `was_waiting` at a reset or a start may have been counted already, or belong to
    /// the last lot. So it counts only if it cannot hasten `accept`.
    pub(crate) fn entry(&self, reading: Reading, was_waiting: bool) -> Option<Entry> {
        if let Self::Measured(monitor) = self {
            let value = match reading {
                Reading::Measurement(value) => Some(value),
                Reading::OutOfRange(range) => monitor.stand_in(range),
                _ => None,
            };
            let Some(value) = value else { return Some(Entry::Invalid) };
            return (!was_waiting || monitor.speaks_against(value))
                .then(|| Entry::from_value(value));
        }
        let entry = match (reading, self.limits()) {
            (Reading::Result(outcome), _) => Entry::Single(outcome),
            (Reading::Measurement(value), Some(limits)) => Entry::from_measurement(value, limits),
            (Reading::OutOfRange(range), Some(limits)) => Entry::from_range(range, limits),
            _ => Entry::Invalid,
        };
        (!was_waiting || entry != Entry::Single(Outcome::Pass)).then_some(entry)
    }

    /// The limits that turn a measurement into a pass or a failure.
    pub(crate) fn limits(&self) -> Option<Interval> {
        match *self {
            Self::PassFail { limits, .. } | Self::Line { limits, .. } => limits,
            Self::Measured(_) => None,
        }
    }

    /// All that the Bayes factor at `state` depends on.
    pub(crate) fn question(&self, state: AnyState) -> Question {
        match (self, state) {
            (Self::PassFail { sampling: Sampling::Lot(lot), .. }, _) => {
                Question::Lot(*lot, state.counts())
            }
            (Self::PassFail { monitor, .. }, _) => {
                Question::PassFail(*monitor.rule().plan(), state.counts())
            }
            (Self::Line { .. }, AnyState::Line(state)) => Question::Line(state),
            (Self::Measured(monitor), AnyState::Measured(sums)) => {
                Question::Measured(*monitor.plan(), sums)
            }
            _ => Question::Unanswerable,
        }
    }

    /// Counts a pass if that is all there is to do, as for most units, and says if it has.
    #[inline(always)]
    pub(crate) fn count_plain_pass(&mut self) -> bool {
        if let Self::PassFail { monitor, .. } = self { monitor.count_plain_pass() } else { false }
    }

    /// Whether any of its decisions can take a slow Bayes factor.
    #[inline]
    pub(crate) fn can_be_slow(&self) -> bool {
        matches!(self, Self::PassFail { monitor, .. } if !monitor.rule().plan().is_acceptance())
    }

    /// The state after `entry`, if the decision there takes a slow Bayes factor.
    pub(crate) fn slow_state_after(&self, entry: Entry) -> Option<AnyState> {
        let Self::PassFail { monitor, .. } = self else { return None };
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
    pub(crate) fn prepare(&self, state: AnyState, evidence: Option<Evidence>) {
        if let Self::PassFail { monitor, .. } = self {
            monitor.rule().prepare(state.counts(), evidence);
        }
    }
}

/// A Bayes factor that can be worked out without the test or its flash.
pub(crate) enum Question {
    PassFail(Plan, Counts),
    Lot(FiniteLot, Counts),
    Line(LineState),
    Measured(MeasurementPlan, Sums),
    /// The state is that of another kind of test.
    Unanswerable,
}

impl Question {
    pub(crate) fn answer(&self) -> Option<Evidence> {
        match self {
            Self::PassFail(plan, counts) => plan.evidence(*counts).ok(),
            Self::Lot(lot, counts) => lot.evidence(*counts).ok(),
            Self::Line(state) => state.evidence().ok(),
            Self::Measured(plan, sums) => plan.evidence_of(sums),
            Self::Unanswerable => None,
        }
    }
}

impl<R: Rule, T: CutoffTable> SequentialTest for AnyTest<R, T> {
    type Observation = Entry;
    type State = AnyState;

    #[inline]
    fn take(&mut self, entry: Entry) -> Result<Option<Verdict>, Error> {
        match (self, entry) {
            (
                Self::PassFail { monitor, sampling: Sampling::Exposure { .. }, .. },
                Entry::Batch { passes, failures },
            ) => monitor.expose(passes, failures),
            (Self::PassFail { monitor, .. }, _) => monitor.take(Results::try_from(entry)?),
            (Self::Line { monitor, .. }, _) => monitor.take(Results::try_from(entry)?),
            (Self::Measured(monitor), _) => measure(monitor, entry),
        }
    }

    #[inline]
    fn state(&self) -> AnyState {
        match *self {
            Self::PassFail {
                ref monitor, sampling: Sampling::Exposure { ticks_per_unit }, ..
            } => AnyState::Exposure { counts: monitor.state(), ticks_per_unit },
            Self::PassFail { ref monitor, .. } => AnyState::PassFail(monitor.state()),
            Self::Line { ref monitor, .. } => AnyState::Line(monitor.state()),
            Self::Measured(ref monitor) => AnyState::Measured(monitor.state()),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::PassFail { monitor, .. } => monitor.verdict(),
            Self::Line { monitor, .. } => monitor.verdict(),
            Self::Measured(monitor) => monitor.verdict(),
        }
    }

    fn must_save(&self, saved: &AnyState) -> bool {
        match (self, saved) {
            (
                Self::PassFail { monitor, .. },
                AnyState::PassFail(saved) | AnyState::Exposure { counts: saved, .. },
            ) => monitor.must_save(saved),
            (Self::Line { monitor, .. }, AnyState::Line(saved)) => monitor.must_save(saved),
            (Self::Measured(monitor), AnyState::Measured(saved)) => monitor.must_save(saved),
            _ => true,
        }
    }

    fn restore(
        &mut self,
        state: AnyState,
        verdict: Option<Verdict>,
    ) -> Result<Option<Verdict>, Error> {
        match (self, state) {
            (
                Self::PassFail { monitor, .. },
                AnyState::PassFail(state) | AnyState::Exposure { counts: state, .. },
            ) => monitor.restore(state, verdict),
            (Self::Line { monitor, .. }, AnyState::Line(state)) => monitor.restore(state, verdict),
            (Self::Measured(monitor), AnyState::Measured(state)) => monitor.restore(state, verdict),
            _ => Err(WRONG_KIND),
        }
    }
}

#[inline(never)] // Keeps the loop over passes short.
fn measure(
    monitor: &mut MeasurementMonitor<impl CutoffTable>,
    entry: Entry,
) -> Result<Option<Verdict>, Error> {
    monitor
        .take(entry.value().ok_or(Error::Invalid { what: "an entry", must_be: "a measurement" })?)
}
