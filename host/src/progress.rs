//! Progress on a terminal, once the work has taken a while.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const QUIET: Duration = Duration::from_secs(1);
const PARTS: u64 = 1000;

/// It is cleared when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn of_rows() -> Result<Self> {
        Self::new(ProgressBar::no_length(), "{human_pos} rows in {elapsed}")
    }

    pub fn of_share() -> Result<Self> {
        Self::new(ProgressBar::new(PARTS), "{wide_bar} {percent}%, {eta} left")
    }

    pub fn set(&self, position: u64) {
        if self.0.elapsed() > QUIET {
            self.0.set_position(position);
        }
    }

    pub fn set_share(&self, share: f64) {
        self.set((share * PARTS as f64) as u64);
    }

    fn new(bar: ProgressBar, template: &str) -> Result<Self> {
        Ok(Self(
            bar.with_style(ProgressStyle::with_template(template)?)
                .with_finish(ProgressFinish::AndClear),
        ))
    }
}

/// Does `work` of unknown length. Once it has taken a second, a terminal shows its `name` and time.
pub fn showing<T>(name: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let spinner =
        Progress::new(ProgressBar::new_spinner().with_message(name), "{spinner} {msg}, {elapsed}")?;
    let (is_working, end) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while end.recv_timeout(QUIET) == Err(RecvTimeoutError::Timeout) {
                spinner.0.tick();
            }
        });
        let _is_working = is_working;
        work()
    })
}
