//! Carrying out a run: units come from a file, a pipe, a command, the caller or a board's sensor,
//! and go to the plan, the record and the board.
//!
//! The host always counts. A board gets the same entries, and has to agree with it.

mod arguments;
mod command;
mod fed;
mod file;
mod preparation;
mod request;
mod sensor;
mod stream;

use std::collections::VecDeque;
use std::fmt;

use anyhow::{Error, Result, bail, ensure};
pub use arguments::{LotArguments, RecordArguments, RunArguments, StartArguments, WatchArguments};
pub use command::{UnitCommand, run_command};
use deciban::sequential::Counts;
use deciban_station::{Ending, Entry};
pub use fed::{FedRun, Finding};
pub use file::{run_each, run_file};
pub use preparation::Preparation;
pub use request::{Note, RunRequest, lot_name};
pub use sensor::{start, watch};
pub use stream::run_stream;

use crate::device::Relay;
use crate::input::{Cause, Log, Unit};
use crate::inspection::{Event, Inspection, LogFindings, PASS, Place, Rest, RunSummary, Stretch};

/// Whoever is following a run. The unit type follows none.
#[allow(unused_variables)]
pub trait Watcher {
    /// The run is about to count its first unit, and can be interrupted from now on.
    fn begin(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether to be told of each unit. Each is then in the record and on the board first.
    fn wants_each_unit(&self) -> bool {
        false
    }

    fn unit(&mut self, inspection: &Inspection, entry: Entry) -> Result<()> {
        Ok(())
    }

    /// Called several times a second while the run waits for a unit.
    fn waiting(&mut self, inspection: &Inspection) -> Result<()> {
        Ok(())
    }

    /// The same while a board counts by itself. Its `run` can be ahead of its journal.
    fn watching(
        &mut self,
        inspection: &Inspection,
        run: &deciban_station::Run,
        is_silent: bool,
    ) -> Result<()> {
        Ok(())
    }

    fn is_interrupted(&mut self) -> bool {
        false
    }

    /// Something that the user should know at once.
    fn note(&mut self, text: &str) {}
}

impl Watcher for () {}

/// The error with which a wait ends when the user has interrupted the run.
#[derive(Debug)]
pub struct Interrupted;

/// A run under way.
pub struct Session {
    pub inspection: Inspection,
    relay: Option<Relay>,
    /// The entries of a resumed record, if the input has to give them again.
    to_repeat: VecDeque<Stretch>,
    /// Whether the board has ended the run by itself, with a fault.
    is_board_done: bool,
    /// Whether a later command could go on with the board's run.
    can_be_resumed: bool,
}

impl Session {
    /// Counts one entry. Its `place` is not asked for if it is a pass.
    #[inline]
    pub fn observe(&mut self, entry: Entry, place: impl FnOnce() -> Place) -> Result<()> {
        if !self.to_repeat.is_empty() {
            return self.check_repeat(entry);
        }
        self.inspection.take(entry, place)?;
        let Some(relay) = &mut self.relay else { return Ok(()) };
        self.is_board_done = !relay.send(entry, self.inspection.progress())?;
        Ok(())
    }

    /// Whether the run takes no more entries.
    #[inline]
    pub fn is_over(&self) -> bool {
        (self.inspection.has_ended() || self.is_board_done) && self.to_repeat.is_empty()
    }

    /// Puts every entry so far into the record, and then on the board.
    pub fn save(&mut self) -> Result<()> {
        self.inspection.save()?;
        if let Some(relay) = &mut self.relay {
            self.is_board_done |= !relay.flush()?;
        }
        Ok(())
    }

    /// Ends the run: the plan has stopped it, or there are no more entries.
    pub fn finish(mut self) -> Result<RunSummary> {
        ensure!(self.to_repeat.is_empty(), OTHER_LOG);
        self.inspection.save()?;
        let Some(relay) = self.relay else {
            let run = self.inspection.as_run(Some(Ending::InputEnded))?;
            return self.inspection.conclude(run);
        };
        let board = relay.finish()?;
        let mut summary = self.inspection.conclude(board.run)?;
        (summary.ln_bf10, summary.pins) = (board.ln_bf10.or(summary.ln_bf10), board.pins);
        Ok(summary)
    }

    /// Leaves a run that cannot go on now, with nothing lost. An interruption is no error.
    pub fn break_off(mut self, error: Error) -> Result<RunSummary> {
        let is_interrupted = error.is::<Interrupted>();
        if !is_interrupted {
            self.inspection.note(Event::Refused(format!("{error:#}")), Place::default())?;
        }
        self.inspection.save()?;
        if let Some(mut relay) = self.relay {
            // Either fails only if the board is gone, and the first error says more.
            match is_interrupted || self.can_be_resumed {
                true => relay.flush().map(drop).ok(),
                false => relay.abandon().map(drop).ok(),
            };
        }
        if is_interrupted { self.inspection.summarise_unfinished() } else { Err(error) }
    }

    /// Counts one entry, and tells the watcher if it wants to know.
    #[inline]
    fn observe_watched(
        &mut self,
        entry: Entry,
        place: impl FnOnce() -> Place,
        watcher: Option<&mut (dyn Watcher + '_)>,
    ) -> Result<()> {
        let is_new = self.to_repeat.is_empty();
        self.observe(entry, place)?;
        let Some(watcher) = watcher.filter(|_| is_new) else { return Ok(()) };
        self.save()?;
        watcher.unit(&self.inspection, entry)
    }

    /// Saves all so far, and lets the watcher show it or interrupt.
    fn wait(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        ensure!(!watcher.is_interrupted(), Interrupted);
        self.save()?;
        watcher.waiting(&self.inspection)
    }

    fn check_repeat(&mut self, entry: Entry) -> Result<()> {
        let Some(next) = self.to_repeat.front_mut() else { return Ok(()) };
        let expected = match next.passes.checked_sub(1) {
            Some(left) => {
                next.passes = left;
                Some(PASS)
            }
            None => std::mem::replace(&mut next.then, Event::Wait).entry(),
        };
        ensure!(expected == Some(entry), OTHER_LOG);
        self.to_repeat.pop_front_if(|next| next.passes == 0 && next.then.entry().is_none());
        Ok(())
    }
}

const OTHER_LOG: &str =
    "this is not the log that led to the record; give the same log from its first row";

fn place_of(log: &Log, unit: &Unit) -> Place {
    Place { line: Some(unit.line), serial: log.serial() }
}

/// Refuses a unit that may be unfinished, if the lot would be accepted on it.
#[inline]
fn check_finished(
    log: &Log,
    unit: &Unit,
    inspection: &Inspection,
    is_complete: bool,
) -> Result<()> {
    match unit.doubt {
        Some(doubt) if !is_complete && inspection.would_accept(unit.entry)? => {
            Err(log.error(unit, Cause::Unfinished(doubt)).into())
        }
        _ => Ok(()),
    }
}

/// Refuses a row of counts that would accept although it belies the plan, as one that overfills
/// the lot does. This is for live input: a file is checked whole, and ends in a fault.
#[inline]
fn check_live_row(inspection: &Inspection, entry: Entry) -> Result<()> {
    let Entry::Batch { passes, failures } = entry else { return Ok(()) };
    let counts = Counts { n: passes.saturating_add(failures), failures };
    let row = Rest { counts, ..Rest::default() };
    match inspection.file.kind().contradiction(&inspection.progress(), &row) {
        Some(cause) if !inspection.has_ended() && inspection.would_accept(entry)? => bail!(cause),
        _ => Ok(()),
    }
}

/// Says where the invalid reading is that has ended a run.
fn one_too_many(log: &Log, unit: &Unit) -> String {
    log.error(unit, Cause::Refused("this invalid reading is one too many".into())).to_string()
}

fn findings(log: &Log, used: crate::input::Used, after_stop: Option<Rest>) -> Event {
    Event::Log(Box::new(LogFindings {
        column: log.column_name(),
        unit: log.physical_unit(),
        lines: log.account(used),
        after_stop,
        unmatched_failure: log.table().unmatched_failure(),
    }))
}

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the run was interrupted")
    }
}

impl std::error::Error for Interrupted {}
