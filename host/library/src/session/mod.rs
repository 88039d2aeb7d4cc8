//! Carrying out a run: units come from a file, a pipe, a command, the caller or a board's sensor,
//! and go to the plan, the record and the board.
//!
//! Every unit goes through `Session::count` and its guards, whichever way it has come. The host
//! always counts. A board gets the same entries, and has to agree with it.

mod arguments;
mod command;
mod fed;
mod file;
mod guards;
mod origin;
mod preparation;
mod request;
mod resuming;
mod sensor;
mod stream;

use std::collections::VecDeque;
use std::fmt;

use anyhow::{Error, Result, ensure};
pub use arguments::{LotArguments, RecordArguments, RunArguments, StartArguments, WatchArguments};
pub use command::{UnitCommand, run_command};
use deciban_station::{Ending, Entry};
pub use fed::{FedRun, Finding};
pub use file::{run_each, run_file};
pub use preparation::Preparation;
pub use request::{Note, RunRequest, lot_name};
pub use sensor::{start, watch};
pub use stream::run_stream;

use self::guards::Guards;
use self::origin::Origin;
use crate::device::Relay;
use crate::input::{Cause, Log, ReadError, Used};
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
    guards: Guards,
    /// What a live input is called. A file is guarded whole, once it has been read.
    live_input: Option<String>,
    /// The lines of its log that it has used.
    used: Used,
    /// Whether the user has said that the log's last unit is whole.
    is_complete: bool,
    relay: Option<Relay>,
    /// The entries of a resumed record, if the input has to give them again.
    to_repeat: VecDeque<Stretch>,
    /// Whether the board has ended the run by itself, with a fault.
    is_board_done: bool,
    /// Whether a later command could go on with the board's run.
    can_be_resumed: bool,
}

impl Session {
    /// A run on a file, with no board.
    fn new(inspection: Inspection, request: &RunRequest) -> Self {
        Self {
            inspection,
            guards: Guards::new(request),
            live_input: None,
            used: Used::default(),
            is_complete: request.complete,
            relay: None,
            to_repeat: VecDeque::new(),
            is_board_done: false,
            can_be_resumed: false,
        }
    }

    /// Counts one unit, and tells a `watcher` of it. False if it is only more of an earlier one.
    #[inline]
    fn count(
        &mut self,
        entry: Entry,
        origin: &impl Origin,
        watcher: Option<&mut (dyn Watcher + '_)>,
    ) -> Result<bool> {
        if !self.to_repeat.is_empty() {
            return self.check_repeat(entry, origin).map(|()| true);
        }
        match self.take(entry, origin) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(error) => return Err(self.refuse(entry, origin, error)),
        }
        if let Some(relay) = &mut self.relay {
            self.is_board_done = !relay.send(entry, self.inspection.progress())?;
        }
        if let Some(watcher) = watcher {
            self.save()?;
            watcher.unit(&self.inspection, entry)?;
        }
        Ok(true)
    }

    /// The same for the unit that `log` has just read.
    #[inline]
    fn count_row(&mut self, log: &Log, watcher: &mut dyn Watcher, is_watched: bool) -> Result<()> {
        let unit = log.unit();
        if let Some(doubt) = unit.doubt.filter(|_| !self.is_complete) {
            self.guards.unfinished = Some(log.error(Cause::Unfinished(doubt)));
        }
        match self.count(unit.entry, log, is_watched.then_some(&mut *watcher))? {
            true => self.used.add(unit),
            false => self.used.parts += unit.lines,
        }
        if unit.entry == Entry::Invalid && self.is_over() {
            watcher.note(
                &log.error(Cause::Refused("this invalid reading is one too many".into()))
                    .to_string(),
            );
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, entry: Entry, origin: &impl Origin) -> Result<bool> {
        let Self { inspection, guards, live_input, .. } = self;
        let placed = |error: Error| match error.is::<ReadError>() {
            true => error,
            false => origin.refusal(Cause::Refused(format!("{error:#}"))),
        };
        let Some(name) = live_input else {
            return inspection.take(entry, || origin.place()).map(|()| true).map_err(placed);
        };
        if !guards.is_new(entry, origin)? {
            return Ok(false);
        }
        let may_accept = |accepted: &Inspection| {
            if let Some(sentence) = accepted.contradiction() {
                return Err(Error::msg(sentence));
            }
            guards.check_accept(name, accepted.progress().counts.counts().failures)?;
            origin.doubt().map_or(Ok(()), |doubt| Err(doubt.into()))
        };
        inspection.take_if(entry, || origin.place(), may_accept).map_err(placed)?;
        guards.note_unit(entry, origin, inspection.failures_in(entry) > 0);
        Ok(true)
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

    /// Saves all so far, and lets the watcher show it or interrupt.
    fn wait(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        ensure!(!watcher.is_interrupted(), Interrupted);
        self.save()?;
        watcher.waiting(&self.inspection)
    }

    fn check_repeat(&mut self, entry: Entry, origin: &impl Origin) -> Result<()> {
        let Some(next) = self.to_repeat.front_mut() else { return Ok(()) };
        let expected = match next.passes.checked_sub(1) {
            Some(left) => {
                next.passes = left;
                Some(PASS)
            }
            None if !next.place.could_be(&origin.place()) => None,
            None => std::mem::replace(&mut next.then, Event::Wait).entry(),
        };
        ensure!(expected == Some(entry), OTHER_LOG);
        self.to_repeat.pop_front_if(|next| next.passes == 0 && next.then.entry().is_none());
        Ok(())
    }

    /// How `log` has been read. The whole of it has so many `failures`.
    fn findings(&self, log: &Log, after_stop: Option<Rest>, failures: u64) -> Event {
        Event::Log(Box::new(LogFindings {
            column: log.column_name(),
            unit: log.physical_unit(),
            lines: log.account(self.used),
            after_stop,
            unmatched_failure: self.guards.uncounted(failures).and_then(|mention| mention.line),
        }))
    }
}

const OTHER_LOG: &str =
    "this is not the log that led to the record; give the same log from its first row";

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the run was interrupted")
    }
}

impl std::error::Error for Interrupted {}
