//! A run that outlasts resets. Whatever matters goes to the journal first, then to the verdict
//! pins, and only then is it acknowledged.

mod commands;

use deciban::sequential::{ChartedPlan, Outcome};
use deciban::{Evidence, Interval};
use embedded_storage::nor_flash::NorFlash;

use crate::log::info;
use crate::sensor::{Kind, Reading, Sensor};
use crate::store::{Found, Ring, Setup, Store, StoredEdges};
use crate::wire::{Refusal, Status};
use crate::{Ending, Entry, Indicator, Micros, Progress, Run, Source, Tally};

/// Passes alone are journaled once there are this many, or once the oldest has waited this long.
/// Both trade the flash's life against the passes that a reset can lose.
pub const CHECKPOINT_ENTRIES: u64 = 64;
const CHECKPOINT_TIME: Micros = 5_000_000;

/// The logic of a test station, the same on every board.
pub struct Station<'a, F, I> {
    store: &'a Store<F>,
    indicator: I,
    sensor: Kind,
    journal: Ring<'a, F>,
    history: Ring<'a, F>,
    run: Option<Run>,
    /// The run's plan. An ended run may be without it.
    loaded: Option<Loaded<'a, F>>,
    /// How far the journal has come.
    saved: Progress,
    /// The last time at which the journal was up to date.
    saved_at: Micros,
    /// Whether the sensor has been without a unit since the reset and since the run began.
    has_been_idle: bool,
}

struct Loaded<'a, F> {
    tally: Tally<ChartedPlan<StoredEdges<'a, F>>>,
    limits: Option<Interval>,
}

impl<'a, F: NorFlash, I: Indicator> Station<'a, F, I> {
    /// Takes up the run that `store` holds, if any, on a board with this kind of sensor.
    #[inline(never)] // Or its temporaries would stay on the stack of `main` for good.
    pub fn new(store: &'a Store<F>, indicator: I, sensor: Kind) -> Self {
        let (journal, current) = store.journal();
        let (history, past) = store.history();
        let run = surviving_run(current, past);
        let saved = run.as_ref().map(|run| run.progress).unwrap_or_default();
        let mut station = Self {
            store,
            indicator,
            sensor,
            journal,
            history,
            run,
            loaded: None,
            saved,
            saved_at: 0,
            has_been_idle: false,
        };
        station.resume();
        station.show();
        station
    }

    /// Takes a reading if the sensor has one and the run wants it. Call this all the time.
    pub fn sample(&mut self, sensor: &mut impl Sensor, now: Micros) {
        if self.run.as_ref().is_none_or(|run| run.progress.entries == self.saved.entries) {
            self.saved_at = now;
        } else if now.wrapping_sub(self.saved_at) >= CHECKPOINT_TIME {
            self.saved_at = now;
            self.save();
        }
        self.has_been_idle |= sensor.is_idle();
        let Some(reading) = sensor.read(now) else { return };
        let is_wanted = |run: &&Run| run.source == Source::Sensor && run.verdict().is_none();
        let Some(loaded) = self.run.as_ref().filter(is_wanted).and(self.loaded.as_ref()) else {
            return;
        };
        let entry = match (reading, loaded.limits) {
            (Reading::Result(outcome), _) => Entry::Single(outcome),
            (Reading::Measurement(value), Some(limits)) => Entry::from_measurement(value, limits),
            _ => Entry::Invalid,
        };
        // A unit that was already waiting may have been counted, or belong to the last lot. A
        // failure too many or a pass lost can only delay `accept`.
        let entry = Some(entry)
            .filter(|&entry| self.has_been_idle || entry != Entry::Single(Outcome::Pass));
        if self.take(entry.into_iter()).is_ok() {
            sensor.acknowledge();
        }
    }

    /// The current run, or the last one until a new one starts.
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref()
    }

    /// The Bayes factor now. This takes floating point, which deciding by the chart does not.
    pub fn evidence(&self) -> Option<Evidence> {
        self.loaded.as_ref()?.tally.rule().plan.evidence(self.run()?.progress.counts).ok()
    }

    /// The state, as every reply carries it.
    pub fn status(&self) -> Status {
        Status { run: self.run.clone(), saved: self.saved.entries }
    }

    fn resume(&mut self) {
        let Some(run) = &mut self.run else { return };
        self.loaded = Loaded::open(self.store, run.image, run.progress).ok().map(|found| found.1);
        match (run.progress.ending, &self.loaded, run.source) {
            (None, None, _) => run.progress.ending = Some(Ending::Damaged),
            (None, Some(_), Source::Sensor) => {
                run.resets = run.resets.saturating_add(1);
                self.save();
            }
            _ => {}
        }
    }

    /// Counts entries of a run that goes on, with one record for them all if they need one.
    fn take(&mut self, mut entries: impl Iterator<Item = Entry>) -> Result<(), Refusal> {
        let (run, loaded) = self.run.as_mut().zip(self.loaded.as_mut()).ok_or(Refusal::WrongRun)?;
        entries.try_for_each(|entry| loaded.tally.take(entry)).map_err(|_| Refusal::SplitsBatch)?;
        run.progress = loaded.tally.progress();
        let cannot_be_lost =
            |so_far: Progress| (so_far.counts.failures, so_far.invalid, so_far.ending);
        let is_due = cannot_be_lost(run.progress) != cannot_be_lost(self.saved)
            || run.progress.entries - self.saved.entries >= CHECKPOINT_ENTRIES;
        if !is_due || self.save() { Ok(()) } else { Err(Refusal::FlashFailed) }
    }

    /// Journals the run and shows its verdict. A run that cannot be journaled is a fault.
    fn save(&mut self) -> bool {
        let Some(run) = &mut self.run else { return true };
        let is_safe = self.journal.append(run);
        if !is_safe {
            run.progress.ending = Some(Ending::FlashFailed);
            // The next slot may be sound, and then the fault outlasts a reset.
            _ = self.journal.append(run);
        }
        self.saved = run.progress;
        self.show();
        is_safe
    }

    fn show(&mut self) {
        let Some(Run { number, progress, .. }) = self.run else { return self.indicator.show(None) };
        self.indicator.show(progress.ending.map(Ending::verdict));
        info!("run {} at {}: {}", number, progress.counts, progress.ending);
    }
}

impl<'a, F: NorFlash> Loaded<'a, F> {
    fn open(store: &'a Store<F>, image: u32, progress: Progress) -> Result<(u32, Self), Refusal> {
        let (Setup { hash, max_invalid, limits, .. }, rule) =
            store.open_image(image).ok_or(Refusal::NoSuchImage)?;
        let mut tally = Tally::new(rule, max_invalid).map_err(|_| Refusal::BadPlan)?;
        tally.resume(progress).map_err(|_| Refusal::BadPlan)?;
        Ok((hash, Self { tally, limits }))
    }
}

/// Damage is a fault, never an older state or a fresh station.
fn surviving_run(journal: Found, history: Found) -> Option<Run> {
    let is_lost = journal.is_damaged || journal.run.is_none() && history.run.is_some();
    if !is_lost {
        return journal.run;
    }
    let number = history.run.map_or(0, |past| past.number).wrapping_add(1);
    let mut run = journal.run.unwrap_or(Run { number, ..Run::default() });
    run.progress.ending = Some(Ending::Damaged);
    Some(run)
}
