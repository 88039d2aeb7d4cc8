//! From entries to a verdict: the logic that host and board share.

use deciban::Error;
use deciban::sequential::SequentialTest;

use crate::{Ending, Entry, Progress};

/// A sequential test with a budget of invalid readings. The first ending is final.
pub struct Tally<T> {
    test: T,
    max_invalid: u64,
    entries: u64,
    invalid: u64,
    ending: Option<Ending>,
}

impl<T: SequentialTest<Observation: TryFrom<Entry>>> Tally<T> {
    /// Wraps a test that has not begun. One invalid reading more than `max_invalid` is a fault.
    pub fn new(test: T, max_invalid: u64) -> Self {
        Self { test, max_invalid, entries: 0, invalid: 0, ending: None }
    }

    /// Takes up a run that had come this far.
    pub fn resume(&mut self, progress: Progress<T::State>) -> Result<(), Error> {
        let verdict = progress.ending.map(Ending::verdict);
        let decided = self.test.restore(progress.counts, verdict)?.map(Ending::Decided);
        (self.entries, self.invalid) = (progress.entries, progress.invalid);
        self.ending = progress.ending.or(self.over_budget()).or(decided);
        Ok(())
    }

    /// Counts one entry, unless the run is over. An entry that the test refuses changes nothing.
    #[inline]
    pub fn take(&mut self, entry: Entry) -> Result<(), Error> {
        const WRONG_KIND: Error =
            Error::Invalid { what: "an entry", must_be: "of the plan's kind" };
        if self.ending.is_some() {
            return Ok(());
        }
        self.ending = if matches!(entry, Entry::Invalid) {
            self.invalid += 1;
            self.over_budget()
        } else {
            self.test.take(entry.try_into().or(Err(WRONG_KIND))?)?.map(Ending::Decided)
        };
        self.entries += 1;
        Ok(())
    }

    /// Counts one entry if `count` has the test take it without a verdict, and says if it has.
    #[inline(always)]
    pub(crate) fn take_by(&mut self, count: impl FnOnce(&mut T) -> bool) -> bool {
        let is_taken = self.ending.is_none() && count(&mut self.test);
        if is_taken {
            self.entries += 1;
        }
        is_taken
    }

    /// Why the run is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// How many entries it has counted.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The sum of the entries so far.
    pub fn progress(&self) -> Progress<T::State> {
        let Self { entries, invalid, ending, .. } = *self;
        Progress { entries, counts: self.test.state(), invalid, ending }
    }

    /// Whether falling back to `saved` could favour the lot or lose the ending.
    pub fn must_save(&self, saved: &Progress<T::State>) -> bool {
        self.invalid != saved.invalid
            || self.ending != saved.ending
            || self.test.must_save(&saved.counts)
    }

    /// The test in use.
    pub fn test(&self) -> &T {
        &self.test
    }

    fn over_budget(&self) -> Option<Ending> {
        (self.invalid > self.max_invalid).then_some(Ending::TooManyInvalid)
    }
}
