//! A run as the host sees it, whether its entries come from a log, a board or a record.

mod bound;
mod claims;
mod drift;
mod particulars;
mod path;
mod record;
mod summary;
mod words;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
pub use bound::{LEVEL, lower_bound, upper_bound};
use deciban::sequential::{Counts, Outcome, SequentialTest, Verdict};
use deciban_station::{AnyState, Ending, Entry, Progress, Run, Tally};
pub use drift::{Drift, FALSE_ALARMS};
pub use particulars::{Failure, LogFindings, Particulars, Place, Rest, now};
pub use path::Path;
pub use record::{Event, FirstUnit, Record, Recorder, Source, Stretch, replay};
pub(crate) use summary::CONTRADICTING;
pub use summary::{RunSummary, Standing};
pub use words::{describe, reason};

use crate::kinds::{Amount, Test};
use crate::plan_file::PlanFile;

pub const PASS: Entry = Entry::Single(Outcome::Pass);

/// A report lists this many failed units. The record has them all.
const MOST_FAILURES_LISTED: usize = 1000;

/// About as many as a record has room for.
const MOST_STRETCHES: usize = 10_000_000;

/// The station's own tally, with the path that it took. Without a record, a pass costs nothing more.
pub struct Inspection {
    pub file: Arc<PlanFile>,
    pub particulars: Particulars,
    /// The test before its first entry.
    fresh: Arc<Test>,
    tally: Tally<Test>,
    path: Path,
    failed: Vec<Failure>,
    /// The state at each alarm, and the unit that raised it.
    alarms: Vec<(AnyState, Place)>,
    last_invalid: Place,
    log: Option<LogFindings>,
    board_run: Option<Run>,
    /// The units after which the run broke off and went on.
    resumed_after: Vec<Amount>,
    /// The last time that the run is known to have gone on.
    last_time: Option<String>,
    /// The size of the first batch, and of one that differs from it.
    sizes: [Option<u64>; 2],
    sink: Sink,
    /// The entries that the sink has been told about.
    noted: u64,
}

/// Where the stretches of a run go.
pub enum Sink {
    Nowhere,
    /// Passes are only counted, unless it `names_passes`.
    Memory {
        stretches: Vec<Stretch>,
        names_passes: bool,
    },
    Record(Box<Recorder>),
}

impl Inspection {
    /// A run without entries.
    pub fn new(file: PlanFile, particulars: Particulars) -> Result<Self> {
        let mut test = file.kind().test(usize::MAX, None)?;
        test.restore(test.state(), None)?;
        Self::under(test.into(), file.into(), particulars)
    }

    /// Another run without entries under the same plan, which is not worked out again.
    pub fn afresh(&self) -> Result<Self> {
        Self::under(self.fresh.clone(), self.file.clone(), self.particulars.clone())
    }

    fn under(fresh: Arc<Test>, file: Arc<PlanFile>, particulars: Particulars) -> Result<Self> {
        Ok(Self {
            tally: Tally::new(Test::clone(&fresh), file.max_invalid),
            file,
            fresh,
            particulars,
            path: Path::default(),
            failed: Vec::new(),
            alarms: Vec::new(),
            last_invalid: Place::default(),
            log: None,
            board_run: None,
            resumed_after: Vec::new(),
            last_time: None,
            sizes: [None; 2],
            sink: Sink::Nowhere,
            noted: 0,
        })
    }

    /// Sends all that happens from now on to `sink`, and returns the one before.
    pub fn redirect(&mut self, sink: Sink) -> Result<Sink> {
        self.save()?;
        Ok(std::mem::replace(&mut self.sink, sink))
    }

    /// Counts one entry, unless the run is over. The `place` of a pass is asked for only by a record.
    #[inline]
    pub fn take(&mut self, entry: Entry, place: impl FnOnce() -> Place) -> Result<()> {
        match entry == PASS && !self.names_passes() {
            true => Ok(self.tally.take(PASS)?),
            false => self.take_if(entry, place, |_| Ok(())),
        }
    }

    /// The same, but an entry that accepts is taken back unless the run `may_accept`.
    #[inline]
    pub fn take_if(
        &mut self,
        entry: Entry,
        place: impl FnOnce() -> Place,
        may_accept: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        let before = self.progress();
        if let Entry::Batch { passes, failures } = entry {
            let size = passes.saturating_add(failures);
            let first = *self.sizes[0].get_or_insert(size);
            self.sizes[1] = self.sizes[1].or((size != first).then_some(size));
        }
        match self.tally.take(entry) {
            Err(deciban::Error::SplitsBatch { .. }) => bail!(self.file.kind().misfit(self.sizes)),
            outcome => outcome?,
        }
        if self.has_accepted()
            && let Err(refusal) = may_accept(self)
        {
            self.tally.resume(before)?;
            return Err(refusal);
        }
        let is_shown = self.failures_in(entry) > 0 || entry == Entry::Invalid || self.has_ended();
        match self.names_passes() || is_shown {
            true => self.note_entry(before, entry, place()),
            false if entry == PASS => Ok(()),
            false => self.note_entry(before, entry, Place::default()),
        }
    }

    /// How many failures an entry has.
    #[inline]
    pub fn failures_in(&self, entry: Entry) -> u64 {
        match entry {
            Entry::Single(outcome) => u64::from(outcome == Outcome::Fail),
            Entry::Batch { failures, .. } => failures,
            Entry::Invalid => 0,
            Entry::Value(value) => u64::from(
                self.file.kind().limits().is_some_and(|limits| !limits.interval.contains(value)),
            ),
        }
    }

    pub fn take_passes(&mut self, passes: u64) -> Result<()> {
        for _ in 0..passes {
            if self.has_ended() {
                break;
            }
            self.tally.take(PASS)?;
        }
        Ok(())
    }

    /// Goes through a record, under the rules of its format.
    pub fn retrace(&mut self, record: &Record) -> Result<()> {
        self.heed_failures(record.format > 2)?;
        record.stretches.iter().try_for_each(|stretch| self.follow(stretch))
    }

    /// Puts the rest of a retraced run under today's rules.
    pub fn upgrade(&mut self, record: &Record) -> Result<()> {
        if record.format < record::FORMAT {
            self.note(Event::Format(record::FORMAT), Place::default())?;
        }
        self.heed_failures(true)
    }

    /// Up to format 2, a plan on measurements decided without its counted failures.
    fn heed_failures(&mut self, heeds: bool) -> Result<()> {
        let (mut test, progress) = (Test::clone(&self.fresh), self.progress());
        if let Test::Measured(monitor) = &mut test
            && !self.has_ended()
        {
            monitor.heed_failures(heeds);
            self.tally = Tally::new(test, self.file.max_invalid);
            self.tally.resume(progress)?;
        }
        Ok(())
    }

    fn follow(&mut self, stretch: &Stretch) -> Result<()> {
        self.take_passes(stretch.passes)?;
        match (stretch.then.entry(), &stretch.then) {
            (Some(entry), _) => self.take(entry, || stretch.place.clone())?,
            (_, Event::SkipTo(progress)) => self.skip_to(**progress)?,
            (_, Event::Format(_)) => self.heed_failures(true)?,
            (_, event) => self.learn(event),
        }
        self.last_time = stretch.time.clone().or(self.last_time.take());
        Ok(())
    }

    /// Crosses a stretch of which only the sum is known.
    pub fn skip_to(&mut self, to: Progress) -> Result<()> {
        // After a row that runs past a look, the counts alone need not show the verdict.
        let ending = to.ending.filter(|ending| matches!(ending, Ending::Decided(_)));
        let (from, to) = (self.progress(), Progress { ending, ..to });
        if from == (Progress { ending: from.ending, ..to }) {
            return Ok(());
        }
        let passes = |at: Counts| at.n.checked_sub(at.failures);
        let (before, after) = (from.counts.counts(), to.counts.counts());
        let goes_on = after.failures >= before.failures && passes(after) >= passes(before);
        ensure!(goes_on && !self.has_ended(), "the counts {to:?} cannot follow {from:?}");
        self.tally.resume(to)?;
        self.note_entries(from, Event::SkipTo(to.into()), Place::default())
    }

    /// Notes something that is no entry.
    pub fn note(&mut self, event: Event, place: Place) -> Result<()> {
        self.learn(&event);
        self.last_time = Some(now());
        self.emit(self.progress().entries, event, place, self.last_time.clone())
    }

    /// Makes the record hold every entry so far.
    pub fn save(&mut self) -> Result<()> {
        match self.sink {
            Sink::Nowhere => self.noted = self.progress().entries,
            _ if self.noted < self.progress().entries => {
                self.note(Event::Wait, Place::default())?
            }
            _ => {}
        }
        if let Sink::Record(recorder) = &mut self.sink { recorder.flush() } else { Ok(()) }
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.tally.ending().is_some()
    }

    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }

    /// The states that the run went through, from its start until `end`.
    pub fn path_until(&self, end: AnyState) -> Vec<AnyState> {
        self.path.until(self.fresh.state(), end)
    }

    /// The state at each alarm so far, and the unit that raised it.
    pub fn alarms(&self) -> &[(AnyState, Place)] {
        &self.alarms
    }

    /// The board's run that this one follows, as it stood at first.
    pub fn board_run(&self) -> Option<&Run> {
        self.board_run.as_ref()
    }

    /// Whether the plan has ended the run in favour of the lot.
    #[inline]
    pub fn has_accepted(&self) -> bool {
        matches!(self.tally.ending(), Some(Ending::Decided(Verdict::Accept | Verdict::H0)))
    }

    /// The run that a station would report if it had ended for `reason`, unless its plan has ended it.
    pub fn as_run(&self, reason: Option<Ending>) -> Result<Run> {
        let progress = Progress { ending: self.tally.ending().or(reason), ..self.progress() };
        let lot = self.particulars.lot.as_str().try_into().unwrap_or_default();
        let on_host = Run { attempt: 1, plan: self.file.hash()?, lot, ..Run::default() };
        Ok(Run { progress, ..self.board_run.clone().unwrap_or(on_host) })
    }

    /// Ends the record with `run`, to which the entries have to lead.
    pub fn conclude(mut self, run: Run) -> Result<RunSummary> {
        self.check(&run)?;
        self.note(Event::End(run.clone().into()), Place::default())?;
        if let Sink::Record(recorder) = &mut self.sink {
            recorder.sync()?;
        }
        RunSummary::new(self, &run, false)
    }

    /// The summary of a run that is stated to have ended as `run`.
    fn summarise(self, run: &Run) -> Result<RunSummary> {
        self.check(run)?;
        RunSummary::new(self, run, false)
    }

    /// The summary of a run that broke off. Its record stays open.
    pub fn summarise_unfinished(mut self) -> Result<RunSummary> {
        self.save()?;
        if !self.has_ended() && !self.particulars.is_live {
            // It tells of the whole file, and the run has not come that far.
            self.log = None;
        }
        let run = self.as_run(None)?;
        RunSummary::new(self, &run, true)
    }

    fn check(&self, run: &Run) -> Result<()> {
        let (found, stated) = (self.progress(), run.progress);
        let agrees = match stated.ending {
            // The station's own faults come wherever they like, and claim nothing about the lot.
            Some(Ending::Gap | Ending::Damaged | Ending::FlashFailed) => true,
            Some(Ending::InputEnded | Ending::Abandoned) => {
                found == Progress { ending: None, ..stated }
            }
            Some(Ending::Decided(_) | Ending::TooManyInvalid) | None => found == stated,
        };
        ensure!(
            agrees,
            "the run is said to stand at {stated:?}, but its entries lead to {found:?}"
        );
        Ok(())
    }

    fn learn(&mut self, event: &Event) {
        match event {
            Event::Board(run) => self.board_run = Some((**run).clone()),
            Event::Log(findings) => self.log = Some((**findings).clone()),
            Event::Resumed => self.resumed_after.push(Amount::of(self.progress().counts)),
            _ => {}
        }
    }

    #[inline]
    fn names_passes(&self) -> bool {
        matches!(self.sink, Sink::Record(_) | Sink::Memory { names_passes: true, .. })
    }

    #[inline(never)]
    fn note_entry(&mut self, before: Progress, entry: Entry, place: Place) -> Result<()> {
        let event = match entry {
            PASS if place.serial.is_none() && place.values.is_empty() && place.cells.is_empty() => {
                return Ok(());
            }
            PASS => Event::Pass,
            Entry::Single(_) => Event::Fail,
            Entry::Batch { passes, failures } => Event::Batch { passes, failures },
            Entry::Value(value) => Event::Value(value),
            Entry::Invalid => {
                self.last_invalid = place.outline();
                Event::Invalid
            }
        };
        let state = self.progress().counts;
        let failures = state.counts().failures - before.counts.counts().failures;
        if failures > 0 && self.failed.len() < MOST_FAILURES_LISTED {
            self.failed.push(Failure { n: Amount::of(state), failures, place: place.outline() });
        }
        self.note_entries(before, event, place)
    }

    fn note_entries(&mut self, before: Progress, event: Event, place: Place) -> Result<()> {
        let after = self.progress().counts;
        if after != before.counts && !matches!(event, Event::Pass) {
            self.path.mark(after);
        }
        if self.tally.ending() == Some(Ending::Decided(Verdict::Alarm)) {
            self.note_alarm(place.outline())?;
        }
        let is_timed = self.particulars.is_live && matches!(self.sink, Sink::Record(_));
        self.emit(before.entries, event, place, is_timed.then(now))
    }

    /// A run that is to keep going starts afresh.
    fn note_alarm(&mut self, place: Place) -> Result<()> {
        let progress = self.progress();
        self.alarms.push((progress.counts, place));
        if let (AnyState::Line(state), true) = (progress.counts, self.particulars.keep_going) {
            let counts = AnyState::Line(state.afresh());
            self.tally.resume(Progress { counts, ending: None, ..progress })?;
            self.path.mark(counts);
        }
        Ok(())
    }

    /// Gives the sink the passes up to entry number `from`, and the event that follows them.
    fn emit(&mut self, from: u64, then: Event, place: Place, time: Option<String>) -> Result<()> {
        let passes = from - std::mem::replace(&mut self.noted, self.tally.progress().entries);
        let stretch = Stretch { passes, then, place, time };
        match &mut self.sink {
            Sink::Nowhere => {}
            Sink::Memory { stretches, .. } => {
                ensure!(
                    stretches.len() < MOST_STRETCHES,
                    "the run passes the limit of 10 million recorded units"
                );
                stretches.push(stretch);
            }
            Sink::Record(recorder) => recorder.write(&stretch)?,
        }
        Ok(())
    }
}
