//! A run that outlasts resets. Whatever matters goes to the journal first, then to the verdict
//! pins, and only then is it acknowledged.

mod commands;
mod weighing;

use deciban::Evidence;
use deciban::sequential::{Outcome, SequentialTest};
use embedded_storage::nor_flash::NorFlash;
use weighing::Deferred;
pub use weighing::{Weighed, Weighing};

use crate::log::info;
use crate::sensor::{Kind, Reading, Sensor, Settings};
use crate::store::{Found, Header, Image, Ring, Store, StoredTest};
use crate::wire::{Refusal, Status};
use crate::{AnyState, Ending, Entry, Indicator, Micros, Progress, Run, Source, Tally};

/// Entries that the test can afford to lose, such as passes, are journaled once there are this many,
/// or once the oldest has waited this long. Lower values lose fewer in a reset, but wear the flash.
pub const CHECKPOINT_ENTRIES: u64 = 64;
const CHECKPOINT_TIME: Micros = 5_000_000;

/// The logic of a test station, the same on every board.
pub struct Station<'a, F, I> {
    store: &'a Store<F>,
    indicator: I,
    sensor: Kind,
    journal: Ring<'a, F>,
    history: Ring<'a, F>,
    run: Option<Run<AnyState>>,
    /// The run's test. A run that has ended may have lost its plan, and so have none.
    tally: Option<Tally<StoredTest<'a, F>>>,
    /// The progress in the journal's newest record.
    saved: Progress<AnyState>,
    /// The last time at which the journal was up to date.
    saved_at: Micros,
    /// Whether the sensor has been without a unit since the reset and since the run began.
    has_been_idle: bool,
    /// Whether there are entries that the journal lacks.
    is_unsaved: bool,
    settings: Settings,
    /// Whether the sensor has been given the settings.
    is_configured: bool,
    deferred: Deferred,
}

impl<'a, F: NorFlash, I: Indicator> Station<'a, F, I> {
    /// Takes up the run that `store` holds, if any, on a board with this kind of sensor.
    #[inline(never)] // Keeps its temporaries off the stack of `main`, which never returns.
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
            tally: None,
            saved,
            saved_at: 0,
            has_been_idle: false,
            is_unsaved: false,
            settings: Settings::default(),
            is_configured: true,
            deferred: Deferred::default(),
        };
        station.resume();
        station.show();
        station
    }

    /// Takes a reading if the sensor has one and the run wants it. Call this all the time.
    #[inline]
    pub fn sample(&mut self, sensor: &mut impl Sensor, now: Micros) {
        if !self.is_unsaved {
            self.saved_at = now;
        } else if now.wrapping_sub(self.saved_at) >= CHECKPOINT_TIME {
            self.saved_at = now;
            self.save();
        }
        if !self.is_configured {
            self.is_configured = true;
            sensor.configure(&self.settings, now);
        }
        self.has_been_idle |= sensor.is_idle();
        if let Some(reading) = sensor.read(now) {
            self.take_from_sensor(sensor, reading);
        }
    }

    #[inline(never)] // Keeps the loop short while there is no reading.
    fn take_from_sensor(&mut self, sensor: &mut impl Sensor, reading: Reading) {
        let (Some(Run { source: Source::Sensor, progress, .. }), Some(tally)) =
            (&self.run, &mut self.tally)
        else {
            return;
        };
        if progress.ending.is_some() {
            return;
        }
        let is_plain_pass = matches!(reading, Reading::Result(Outcome::Pass))
            && self.has_been_idle
            && tally.entries() + 1 - self.saved.entries < CHECKPOINT_ENTRIES
            && tally.take_by(|test| test.count_plain_pass());
        if is_plain_pass || self.take_reading(reading) {
            sensor.acknowledge();
            // The tester need not wait for this.
            self.update_run();
        }
    }

    /// Says if the reading may be acknowledged.
    #[inline(never)]
    fn take_reading(&mut self, reading: Reading) -> bool {
        let Some(tally) = &self.tally else { return false };
        let entry = tally.test().entry(reading, !self.has_been_idle);
        entry.is_none_or(|entry| self.count(entry).is_ok()) && self.save_if_due()
    }

    /// The current run, or the last one until a new one starts.
    pub fn run(&self) -> Option<&Run<AnyState>> {
        self.run.as_ref()
    }

    /// The Bayes factor now. This takes floating point, which deciding by the chart does not.
    pub fn evidence(&self) -> Option<Evidence> {
        let test = self.tally.as_ref()?.test();
        test.question(test.state()).answer()
    }

    /// The state, as every reply carries it.
    pub fn status(&self) -> Status<AnyState> {
        Status { run: self.run.clone(), saved: self.saved_entries() }
    }

    /// How many of the run's entries are in the journal.
    pub(crate) fn saved_entries(&self) -> u64 {
        self.saved.entries
    }

    /// Takes the plan from flash, and returns its hash. [`Self::check_plan`] has to follow.
    ///
    /// The check works out Bayes factors, so the copies of the plan made here must be off the stack.
    #[inline(never)]
    fn open_plan(&mut self, image: u32, source: Source) -> Result<u32, Refusal> {
        let lack = || if self.store.is_checking() { Refusal::Busy } else { Refusal::NoSuchImage };
        let header = self.store.read_header(image);
        self.install(header.as_ref().ok_or_else(lack)?, source)
    }

    #[inline(never)] // Keeps a copy of each kind of test off the stack while the header is read.
    fn install(&mut self, header: &Header, source: Source) -> Result<u32, Refusal> {
        let Image { hash, tally } = self.store.open_image(header).ok_or(Refusal::NoSuchImage)?;
        if source == Source::Sensor {
            let mut settings = self.store.settings().ok_or(Refusal::BadPlan)?;
            tally.test().check_sensor(settings.kind_on(self.sensor)?)?;
            (self.settings, self.is_configured) = (settings, false);
        }
        self.tally = Some(tally);
        Ok(hash)
    }

    /// Checks the plan and takes its test to `progress`, or to its beginning. Drops an unsound plan.
    fn check_plan(&mut self, progress: Option<Progress<AnyState>>) -> Option<Progress<AnyState>> {
        let tally = self.tally.as_mut()?;
        let progress = progress.unwrap_or_else(|| tally.progress());
        if tally.resume(progress).is_err() {
            self.tally = None;
        }
        self.tally.as_ref().map(Tally::progress)
    }

    fn resume(&mut self) {
        let Some(Run { image, source, progress, .. }) = self.run else { return };
        let mut tries = core::iter::repeat_with(|| self.open_plan(image, source));
        if let Some(Ok(_)) = tries.find(|opened| *opened != Err(Refusal::Busy)) {
            self.check_plan(Some(progress));
        }
        let Some(run) = &mut self.run else { return };
        match (run.progress.ending, &self.tally, run.source) {
            (None, None, _) => run.progress.ending = Some(Ending::Damaged),
            (None, Some(_), Source::Sensor) => {
                run.resets = run.resets.saturating_add(1);
                self.save();
            }
            _ => {}
        }
    }

    /// Counts one entry of a run that goes on. [`Self::update_run`] has to follow.
    #[inline(always)]
    fn count(&mut self, entry: Entry) -> Result<(), Refusal> {
        if self.tally.as_ref().is_some_and(|tally| tally.test().can_be_slow()) {
            self.prepare_for(entry)?;
        }
        let tally = self.tally.as_mut().ok_or(Refusal::WrongRun)?;
        tally.take(entry).map_err(|_| Refusal::SplitsBatch)
    }

    /// Journals the entries counted, if they need it. Says if they may be acknowledged.
    #[inline(always)]
    fn save_if_due(&mut self) -> bool {
        let Some(tally) = &self.tally else { return true };
        if tally.entries() - self.saved.entries < CHECKPOINT_ENTRIES
            && !tally.must_save(&self.saved)
        {
            return true;
        }
        self.update_run();
        self.save()
    }

    #[inline(never)]
    fn update_run(&mut self) {
        if let (Some(run), Some(tally)) = (&mut self.run, &self.tally) {
            run.progress = tally.progress();
            self.is_unsaved = run.progress.entries != self.saved.entries;
        }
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
        (self.saved, self.is_unsaved) = (run.progress, false);
        self.show();
        is_safe
    }

    fn show(&mut self) {
        let Some(Run { number, progress, .. }) = self.run else { return self.indicator.show(None) };
        self.indicator.show(progress.ending.map(Ending::verdict));
        info!("run {} at {}: {}", number, progress.counts, progress.ending);
    }
}

/// Damage is a fault, never an older state or a fresh station.
fn surviving_run(journal: Found, history: Found) -> Option<Run<AnyState>> {
    let is_lost = journal.is_damaged || journal.run.is_none() && history.run.is_some();
    if !is_lost {
        return journal.run;
    }
    let number = history.run.map_or(0, |past| past.number).wrapping_add(1);
    let mut run = journal.run.unwrap_or(Run { number, ..Run::default() });
    run.progress.ending = Some(Ending::Damaged);
    Some(run)
}
