//! The kinds of test that a station can run. The rest of the station does not tell them apart.

use deciban::sequential::{ChartedPlan, Monitor, Outcome, Results, SequentialTest, Verdict};
use deciban::{Error, Evidence, Interval};
use embedded_storage::nor_flash::NorFlash;

use crate::sensor::{Kind, Reading};
use crate::store::StoredEdges;
use crate::wire::Refusal;
use crate::{AnyState, Entry};

const WRONG_KIND: Error = Error::Invalid { what: "the state", must_be: "of this kind of test" };

/// A test whose plan lies in flash.
pub enum AnyTest<'a, F> {
    PassFail {
        monitor: Monitor<ChartedPlan<StoredEdges<'a, F>>>,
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
            _ => Entry::Invalid,
        };
        (!was_waiting || entry != Entry::Single(Outcome::Pass)).then_some(entry)
    }

    /// The specification limits of a measurement.
    pub fn limits(&self) -> Option<Interval> {
        let Self::PassFail { limits, .. } = *self;
        limits
    }

    /// The Bayes factor now.
    pub fn evidence(&self) -> Option<Evidence> {
        let Self::PassFail { monitor, .. } = self;
        monitor.rule().plan.evidence(monitor.state()).ok()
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
