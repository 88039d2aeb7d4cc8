//! A run as the host sees it, whether its entries come from a log, a board or a record.

mod bound;
mod drift;
mod path;
mod record;
mod summary;
mod words;

use anyhow::{Result, bail, ensure};
pub use bound::{LEVEL, upper_bound};
use deciban::Interval;
use deciban::sequential::{ChartedPlan, Edge, Monitor, Outcome};
use deciban_station::{Ending, Entry, Progress, Run, Tally};
pub use drift::{Drift, FALSE_ALARMS};
pub use path::Path;
pub use record::replay;
use record::{Event, Recorder};
pub use summary::RunSummary;
pub use words::{describe, reason};

use crate::design::{Boundaries, compile};
use crate::format::looks;
use crate::plan_file::PlanFile;

const PASS: Entry = Entry::Single(Outcome::Pass);

/// The station's own tally, with the path that it took. A pass costs nothing beyond the tally.
pub struct Inspection {
    pub file: PlanFile,
    pub boundaries: Boundaries,
    limits: Option<Interval>,
    tally: Tally<Monitor<ChartedPlan<Vec<Edge>>>>,
    path: Path,
    recorder: Option<Recorder>,
    /// The size of the first batch, and of one that differs from it.
    sizes: [Option<u64>; 2],
}

impl Inspection {
    /// A run without entries, which is saved as it goes if `record` names a file.
    ///
    /// `limits` are those by which measurements became results, for the record.
    pub fn new(
        file: PlanFile,
        limits: Option<Interval>,
        record: Option<&std::path::Path>,
    ) -> Result<Self> {
        let boundaries = file.boundaries_for_run()?;
        let rule = ChartedPlan { plan: file.plan, chart: compile(&boundaries, usize::MAX)? };
        let tally = Tally::new(Monitor::new(rule)?, file.max_invalid);
        let recorder = record.map(|path| Recorder::create(path, &file, limits)).transpose()?;
        Ok(Self {
            file,
            boundaries,
            limits,
            tally,
            path: Path::default(),
            recorder,
            sizes: [None; 2],
        })
    }

    /// Counts one entry, unless the run is over.
    #[inline]
    pub fn take(&mut self, entry: Entry) -> Result<()> {
        if entry == PASS { Ok(self.tally.take(PASS)?) } else { self.take_notable(entry) }
    }

    pub fn take_passes(&mut self, passes: u64) -> Result<()> {
        for _ in 0..passes {
            if self.has_ended() {
                break;
            }
            self.take(PASS)?;
        }
        Ok(())
    }

    /// Crosses a stretch of which only the sum is known.
    pub fn skip_to(&mut self, to: Progress) -> Result<()> {
        let (from, to) = (self.progress(), Progress { ending: None, ..to });
        if to == (Progress { ending: None, ..from }) {
            return Ok(());
        }
        let passes = |at: Progress| at.counts.n.checked_sub(at.counts.failures);
        let goes_on = to.counts.failures >= from.counts.failures && passes(to) >= passes(from);
        ensure!(goes_on && !self.has_ended(), "the counts {to:?} cannot follow {from:?}");
        self.tally.resume(to)?;
        self.note(from, Event::SkipTo(to))
    }

    pub fn has_ended(&self) -> bool {
        self.tally.ending().is_some()
    }

    pub fn progress(&self) -> Progress {
        self.tally.progress()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The run that a station would report if these entries were all.
    pub fn as_run(&self) -> Result<Run> {
        let ending = self.tally.ending().or(Some(Ending::InputEnded));
        let progress = Progress { ending, ..self.progress() };
        Ok(Run { attempt: 1, plan: self.file.hash()?, progress, ..Run::default() })
    }

    /// Checks that the entries lead to `run`, as its station or its record states it.
    pub fn conclude(mut self, run: Run) -> Result<RunSummary> {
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
        if let Some(recorder) = self.recorder.take() {
            recorder.finish(found, &run)?;
        }
        RunSummary::new(self.file, self.limits, self.path, &run)
    }

    #[inline(never)]
    fn take_notable(&mut self, entry: Entry) -> Result<()> {
        let before = self.progress();
        if before.ending.is_some() {
            return Ok(());
        }
        let step = match entry {
            Entry::Batch { passes, failures } => {
                let size = passes.saturating_add(failures);
                let first = *self.sizes[0].get_or_insert(size);
                self.sizes[1] = self.sizes[1].or((size != first).then_some(size));
                Event::Batch { passes, failures }
            }
            Entry::Invalid => Event::Invalid,
            Entry::Single(_) => Event::Fail,
        };
        match self.tally.take(entry) {
            Err(deciban::Error::SplitsBatch { .. }) => bail!(self.misfit()),
            outcome => outcome?,
        }
        self.note(before, step)
    }

    fn note(&mut self, before: Progress, step: Event) -> Result<()> {
        let after = self.progress();
        if after.counts != before.counts {
            self.path.mark(after.counts);
        }
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.write(before, step, after))
    }

    fn misfit(&self) -> String {
        let remedy = match self.sizes {
            [Some(first), Some(other)] => format!(
                "the log's batches vary in size ({first}, {other}), so log single results, or \
                 design the plan with a --batch at whose every multiple a row ends"
            ),
            [size, _] => {
                format!("design the plan with --batch {}", size.unwrap_or(1))
            }
        };
        format!(
            "this row does not fit the plan, whose risks hold only if it decides {}; {remedy}",
            looks(&self.file.plan.schedule)
        )
    }
}
