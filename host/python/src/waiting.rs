//! Long work, during which other Python threads run and Ctrl-C is heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Result, bail, ensure};
use deciban_host::session::{Interrupted, Watcher};
use pyo3::prelude::*;

use crate::errors::spell;

const LISTEN_EVERY: Duration = Duration::from_millis(50);

/// As much as the main thread of a program has.
const STACK_BYTES: usize = 8 << 20;

/// Is set once nobody waits for the work any more.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn check(&self) -> Result<()> {
        ensure!(!self.0.load(Ordering::Relaxed), Interrupted);
        Ok(())
    }

    /// A reader or a writer that fails from the stop on.
    pub fn guard<T>(&self, stream: T) -> Guarded<T> {
        Guarded(stream, self.clone())
    }
}

pub struct Guarded<T>(pub T, Stop);

impl<T: io::Write> io::Write for Guarded<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Does `work` on another thread. Ctrl-C raises at once, and leaves the work to notice its stop.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (stop, (sender, receiver)) = (Stop::default(), mpsc::channel());
    let told = stop.clone();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work(&told)).ok())?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(LISTEN_EVERY) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Disconnected) => bail!("the work has ended in a panic"),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?,
            }
        }
    })
}

/// Gives `work` threads of its own, since rayon's shared ones are gone in a forked process.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().build()?.install(work)
}

/// Follows a run, which has to leave its record and its board in order before Ctrl-C raises.
pub struct Listener {
    last_listened: Instant,
    raised: Arc<std::sync::Mutex<Option<PyErr>>>,
}

impl Watcher for Listener {
    fn is_interrupted(&mut self) -> bool {
        let Ok(mut raised) = self.raised.lock() else { return true };
        if raised.is_none() && self.last_listened.elapsed() >= LISTEN_EVERY {
            self.last_listened = Instant::now();
            *raised = Python::attach(|py| py.check_signals()).err();
        }
        raised.is_some()
    }

    fn note(&mut self, text: &str) {
        Python::attach(|py| tell(py, text).map_err(|error| error.write_unraisable(py, None)).ok());
    }
}

/// Does `work` on this thread, and then raises what its listener has heard.
pub fn listening<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Listener) -> Result<T> + Send,
) -> Result<T> {
    let raised = Arc::default();
    let listener = Listener { last_listened: Instant::now(), raised: Arc::clone(&raised) };
    let outcome = py.detach(|| work(listener));
    let exception = raised.lock().ok().and_then(|mut raised| raised.take());
    exception.map_or(outcome, |exception| Err(exception.into()))
}

/// Logs what the command line would print on standard error.
pub fn tell(py: Python<'_>, text: &str) -> PyResult<()> {
    let logger = py.import("logging")?.call_method1("getLogger", ("deciban",))?;
    logger.call_method1("warning", (spell(text),)).map(drop)
}
