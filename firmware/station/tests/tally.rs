//! A tally counts and saves through any sequential test, not only a pass/fail one.

use deciban::Error;
use deciban::sequential::{Outcome, SequentialTest, Verdict};
use deciban_station::{Ending, Entry, Progress, Tally};

/// Accepts after three passes in a row. It takes no batches.
#[derive(Default)]
struct Streak(u8);

#[derive(Clone, Copy)]
struct Passed(bool);

impl TryFrom<Entry> for Passed {
    type Error = ();

    fn try_from(entry: Entry) -> Result<Self, ()> {
        let Entry::Single(outcome) = entry else { return Err(()) };
        Ok(Self(outcome == Outcome::Pass))
    }
}

impl SequentialTest for Streak {
    type Observation = Passed;
    type State = u8;

    fn take(&mut self, Passed(passed): Passed) -> Result<Option<Verdict>, Error> {
        self.restore(if passed { self.0 + 1 } else { 0 }, None)
    }

    fn state(&self) -> u8 {
        self.0
    }

    fn verdict(&self) -> Option<Verdict> {
        (self.0 >= 3).then_some(Verdict::Accept)
    }

    fn must_save(&self, saved: &u8) -> bool {
        self.0 < *saved
    }

    fn restore(&mut self, state: u8, verdict: Option<Verdict>) -> Result<Option<Verdict>, Error> {
        self.0 = state;
        Ok(verdict.or(self.verdict()))
    }
}

#[test]
fn the_test_says_what_is_counted_and_what_must_be_saved() {
    let [pass, fail] = [Outcome::Pass, Outcome::Fail].map(Entry::Single);
    let mut saved = Progress::default();
    for (entry, streak, must_save) in [
        (fail, 0, false),
        (pass, 1, false),
        (Entry::Invalid, 1, true),
        (fail, 0, true),
        (pass, 1, false),
        (pass, 2, false),
        (pass, 3, true),
        (fail, 3, false),
    ] {
        let mut tally = Tally::new(Streak::default(), 1);
        tally.resume(saved).unwrap();
        tally.take(entry).unwrap();
        assert_eq!((tally.progress().counts, tally.must_save(&saved)), (streak, must_save));
        saved = tally.progress();
    }
    let ending = Some(Ending::Decided(Verdict::Accept));
    assert_eq!(saved, Progress { entries: 7, counts: 3, invalid: 1, ending });
}

#[test]
fn an_entry_of_another_kind_changes_nothing() {
    let mut tally = Tally::new(Streak::default(), 0);
    assert!(tally.take(Entry::Batch { passes: 3, failures: 0 }).is_err());
    assert_eq!(tally.progress(), Progress::default());
}
