//! A run on a pipe. The verdict comes with the line that decides it, and nothing is read beyond.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use anyhow::{Error, Result, bail};
use deciban_station::Entry;

use super::origin::{Fingerprint, Origin};
use super::{Interrupted, Preparation, RunRequest, Session, Watcher};
use crate::input::{Cause, Excerpt, Input, Log, PhysicalUnit, ReadError};
use crate::inspection::{Event, FirstUnit, Place, RunSummary};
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
    let mut input = Input { name: name.clone(), bytes, is_live: true, frame: None };
    let fingerprint = Fingerprint::of(&mut input, request.record.is_some());
    let unread = fingerprint.so_far();
    let mut log = Log::open(input, &request.log, &request.selection)
        .map_err(|error| first_cause(error.into()))?;
    let earlier = preparation.recall_into(&mut log);
    let mut session = preparation.start(Some(name), &mut shared.borrow_mut().watcher)?;
    session.note(unread, Place::default())?;
    shared.borrow_mut().session = Some(session);
    let counting = count(&mut log, &shared, &earlier).map_err(first_cause);
    let Some(mut session) = shared.borrow_mut().session.take() else { bail!("the run has gone") };
    if !session.is_over() {
        session.note_mentions(log.take_last_mentions())?;
        let refusal = counting.as_ref().err().and_then(Error::downcast_ref::<ReadError>);
        let unread = refusal.and_then(|refusal| log.unread(refusal));
        unread.into_iter().chain(log.unfinished()).try_for_each(|line| session.hold(line))?;
    }
    session.note(fingerprint.so_far(), Place::default())?;
    if counting.as_ref().err().is_none_or(Error::is::<Interrupted>) {
        let failures = session.inspection.progress().counts.counts().failures;
        session.note(session.findings(&log, None, failures), Place::default())?;
    }
    match counting {
        Ok(()) => session.finish(),
        Err(error) => session.break_off(error),
    }
}

fn count<W: Watcher>(
    log: &mut Log,
    shared: &RefCell<Shared<W>>,
    earlier: &[FirstUnit],
) -> Result<()> {
    let is_watched = shared.borrow().watcher.wants_each_unit();
    let mut is_over = shared.borrow().session.as_ref().is_none_or(Session::is_over);
    let mut is_first = true;
    while !is_over && log.advance()? {
        let Shared { session: Some(session), watcher, .. } = &mut *shared.borrow_mut() else {
            break;
        };
        if is_first && log.unit().entry != Entry::Invalid {
            let (lot, unit) = (log.lot().map(String::from), log.physical_unit());
            let column = log.table().header().map(|_| log.column_name().to_lowercase());
            let first = FirstUnit {
                serial: log.place().serial.filter(|_| log.has_serials()),
                lot,
                unit,
                column,
                written_unit: log.written_unit().map(|unit| unit.text().into()),
            };
            if let Some(cause) = earlier.iter().find_map(|earlier| misfit(earlier, &first)) {
                bail!(log.error(cause));
            }
            session.note(Event::First(first.into()), Place::default())?;
            is_first = false;
        }
        if log.has_mentions() {
            session.note_mentions(log.take_mentions())?;
        }
        session.count_row(log, watcher, is_watched)?;
        is_over = session.is_over();
    }
    Ok(())
}

/// Why an input that starts with `first` cannot go on from an `earlier` one.
fn misfit(earlier: &FirstUnit, first: &FirstUnit) -> Option<Cause> {
    // Without the header that it was in, a prefix would be lost.
    let prefixed =
        earlier.written_unit.clone().filter(|unit| PhysicalUnit::prefixed(unit).is_some());
    let bare = first.written_unit.is_none().then(|| "a bare number".into());
    let pairs = [
        ("unit", &prefixed, &bare),
        ("lot", &earlier.lot, &first.lot),
        ("unit", &earlier.unit, &first.unit),
        ("column", &earlier.column, &first.column),
    ];
    pairs.into_iter().find_map(|(what, then, now)| {
        let (then, now) = then.as_ref().zip(now.as_ref()).filter(|(then, now)| then != now)?;
        Some(Cause::OtherInput { what, then: Excerpt::of(then), now: Excerpt::of(now) })
    })
}

impl Preparation {
    /// Tells a `log` of new units what the rows of earlier inputs had, and gives their first units.
    fn recall_into(&self, log: &mut Log) -> Vec<FirstUnit> {
        let recorded = self.record.iter().filter(|_| self.goes_on_with_new_units());
        let mut firsts = Vec::new();
        for stretch in recorded.flat_map(|record| &record.stretches) {
            let Place { line, cells, .. } = &stretch.place;
            match (&stretch.then, stretch.then.entry()) {
                (Event::First(first), _) => firsts.push((**first).clone()),
                (_, Some(entry)) if !cells.is_empty() => {
                    log.recall(cells, line.unwrap_or(0), self.inspection.failures_in(entry) > 0);
                }
                _ => {}
            }
        }
        log.go_on(firsts.iter().any(|first| first.serial.is_some()));
        firsts
    }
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
