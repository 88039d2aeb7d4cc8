//! From entries to a verdict: the logic that host and board share.

use deciban::sequential::{Monitor, Outcome, Rule};
use deciban::{Error, Interval};

use crate::{Ending, Progress};

/// One reading of a sensor, or one row of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The result of one unit.
    Single(Outcome),
    /// A reading that is neither a pass nor a failure.
    Invalid,
    /// Results whose order is unknown.
    #[allow(missing_docs)]
    Batch { passes: u64, failures: u64 },
}

impl Entry {
    /// A measurement passes within its limits or on them.
    pub fn from_measurement(value: f64, limits: Interval) -> Self {
        match (value.is_finite(), limits.contains(value)) {
            (false, _) => Self::Invalid,
            (true, true) => Self::Single(Outcome::Pass),
            (true, false) => Self::Single(Outcome::Fail),
        }
    }
}

/// A monitor with a budget of invalid readings. The first ending is final.
pub struct Tally<R> {
    monitor: Monitor<R>,
    max_invalid: u64,
    entries: u64,
    invalid: u64,
    ending: Option<Ending>,
}

impl<R: Rule> Tally<R> {
    /// A tally without entries, in which one invalid reading more than `max_invalid` is a fault.
    pub fn new(rule: R, max_invalid: u64) -> Result<Self, Error> {
        Ok(Self { monitor: Monitor::new(rule)?, max_invalid, entries: 0, invalid: 0, ending: None })
    }

    /// Takes up a run that had come this far.
    pub fn resume(&mut self, progress: Progress) -> Result<(), Error> {
        let decided = self.monitor.resume(progress.counts)?.map(Ending::Decided);
        (self.entries, self.invalid) = (progress.entries, progress.invalid);
        self.ending = progress.ending.or(self.over_budget()).or(decided);
        Ok(())
    }

    /// Counts one entry, unless the run is over. A batch that does not fit the plan is refused.
    #[inline]
    pub fn take(&mut self, entry: Entry) -> Result<(), Error> {
        if self.ending.is_some() {
            return Ok(());
        }
        self.ending = match entry {
            Entry::Single(outcome) => self.monitor.observe(outcome).map(Ending::Decided),
            Entry::Batch { passes, failures } => {
                self.monitor.record(passes, failures)?.map(Ending::Decided)
            }
            Entry::Invalid => {
                self.invalid += 1;
                self.over_budget()
            }
        };
        self.entries += 1;
        Ok(())
    }

    /// Why the run is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The sum of the entries so far.
    pub fn progress(&self) -> Progress {
        let Self { entries, invalid, ending, .. } = *self;
        Progress { entries, counts: self.monitor.counts(), invalid, ending }
    }

    /// The rule in use.
    pub fn rule(&self) -> &R {
        self.monitor.rule()
    }

    fn over_budget(&self) -> Option<Ending> {
        (self.invalid > self.max_invalid).then_some(Ending::TooManyInvalid)
    }
}
