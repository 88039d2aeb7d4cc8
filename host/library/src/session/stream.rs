//! A run on a pipe. The verdict comes with the line that decides it, and nothing is read beyond.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result, bail};
use deciban_station::Entry;

use super::{
    Interrupted, Preparation, RunRequest, Session, Watcher, check_finished, check_live_row,
    findings, one_too_many, place_of,
};
use crate::input::{Cause, Excerpt, Input, Log, Used};
use crate::inspection::{Event, FirstUnit, Place, RunSummary, Stretch};
use crate::plan_file::PlanFile;

/// How long a wait may go without a look at the watcher.
pub(super) const PATIENCE: Duration = Duration::from_millis(50);

/// How long a signal may take to be noticed.
const SIGNAL_DELAY: Duration = Duration::from_millis(10);

/// What the reader of the pipe and the loop over its units both work on.
struct Shared<W> {
    session: Option<Session>,
    watcher: W,
    /// Why the reader gave up waiting.
    error: Option<Error>,
}

/// Reads the stream called `name`, as it comes.
pub fn run_stream<W: Watcher + 'static>(
    plan: PlanFile,
    name: String,
    bytes: impl Read + Send + 'static,
    request: &RunRequest,
    mut watcher: W,
) -> Result<RunSummary> {
    let preparation = Preparation::new(plan, request, true)?;
    let request = preparation.request.clone();
    watcher.begin()?;
    let shared = Rc::new(RefCell::new(Shared { session: None, watcher, error: None }));
    let bytes = Box::new(Waiting {
        chunks: chunks_of(bytes),
        chunk: Cursor::default(),
        shared: shared.clone(),
    });
    let first_cause = |error: Error| shared.borrow_mut().error.take().unwrap_or(error);
    let mut log = Log::open(
        Input { name, bytes, is_live: true, frame: None },
        &request.log,
        &request.selection,
    )
    .map_err(|error| first_cause(error.into()))?;
    let recorded = preparation.record.iter().flat_map(|record| &record.stretches);
    let earlier = recorded.filter(|_| preparation.goes_on_with_new_units());
    let first_of = |stretch: &Stretch| {
        if let Event::First(first) = &stretch.then { Some(first.clone()) } else { None }
    };
    let earlier: Vec<_> = earlier.filter_map(first_of).collect();
    let session = preparation.start(&mut shared.borrow_mut().watcher)?;
    shared.borrow_mut().session = Some(session);
    let mut used = Used::default();
    let counting =
        count(&mut log, &mut used, &shared, request.complete, &earlier).map_err(first_cause);
    let Some(mut session) = shared.borrow_mut().session.take() else { bail!("the run has gone") };
    if counting.as_ref().err().is_none_or(Error::is::<Interrupted>) {
        session.inspection.note(findings(&log, used, None), Place::default())?;
    }
    match counting {
        Ok(()) => session.finish(),
        Err(error) => session.break_off(error),
    }
}

fn count<W: Watcher>(
    log: &mut Log,
    used: &mut Used,
    shared: &RefCell<Shared<W>>,
    is_complete: bool,
    earlier: &[FirstUnit],
) -> Result<()> {
    let is_watched = shared.borrow().watcher.wants_each_unit();
    let mut is_over = shared.borrow().session.as_ref().is_none_or(Session::is_over);
    while !is_over && log.advance()? {
        let unit = log.unit();
        let Shared { session: Some(session), watcher, .. } = &mut *shared.borrow_mut() else {
            break;
        };
        if used.units == 0 && unit.entry != Entry::Invalid {
            let first = FirstUnit {
                serial: log.serial(),
                lot: log.lot().map(String::from),
                unit: log.physical_unit(),
            };
            if let Some(cause) = earlier.iter().find_map(|earlier| misfit(earlier, &first)) {
                bail!(log.error(unit, Cause::Refused(cause)));
            }
            session.inspection.note(Event::First(first), Place::default())?;
        }
        check_finished(log, unit, &session.inspection, is_complete)?;
        let observed = check_live_row(&session.inspection, unit.entry).and_then(|()| {
            session.observe_watched(
                unit.entry,
                || place_of(log, unit),
                is_watched.then_some(&mut *watcher),
            )
        });
        observed.map_err(|cause| log.error(unit, Cause::Refused(format!("{cause:#}"))))?;
        used.add(unit);
        is_over = session.is_over();
        if is_over && unit.entry == Entry::Invalid {
            watcher.note(&one_too_many(log, unit));
        }
    }
    Ok(())
}

/// Why an input that starts with `first` cannot go on from an `earlier` one.
fn misfit(earlier: &FirstUnit, first: &FirstUnit) -> Option<String> {
    // A log that is sent again from its top would count its units twice.
    if let Some(serial) = first.serial.as_ref().filter(|_| first.serial == earlier.serial) {
        let serial = Excerpt::of(serial);
        return Some(format!(
            "{serial} is in the record already; send only new units, or give the log as a file"
        ));
    }
    [("lot", &earlier.lot, &first.lot), ("unit", &earlier.unit, &first.unit)].into_iter().find_map(
        |(what, then, now)| {
            let (then, now) = then.as_ref().zip(now.as_ref()).filter(|(then, now)| then != now)?;
            Some(format!(
                "the run began with the {what} {}, and this is {}",
                Excerpt::of(then),
                Excerpt::of(now)
            ))
        },
    )
}

/// A reader that saves the run before it waits, so that no unit depends on the next one coming.
struct Waiting<W> {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    shared: Rc<RefCell<Shared<W>>>,
}

impl<W: Watcher> Read for Waiting<W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let Shared { session, watcher, error } = &mut *self.shared.borrow_mut();
            *error = match session {
                Some(session) => session.wait(watcher).err(),
                None => watcher.is_interrupted().then(|| Interrupted.into()),
            };
            if error.is_some() {
                return Err(io::Error::other(Interrupted));
            }
            match self.chunks.recv_timeout(PATIENCE) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                // Ctrl-C also ends the program that fills the pipe, and that is no end of the log.
                Err(RecvTimeoutError::Disconnected) => {
                    thread::sleep(SIGNAL_DELAY);
                    if !watcher.is_interrupted() {
                        return Ok(0);
                    }
                }
            }
        }
        self.chunk.read(buffer)
    }
}

/// A read cannot be given a time limit, so it gets a thread.
fn chunks_of(mut bytes: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = sync_channel(2);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            let chunk = match bytes.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            if sender.send(chunk).is_err() {
                return;
            }
        }
    });
    receiver
}
