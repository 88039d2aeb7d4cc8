//! Reaching a board, real or emulated.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deciban_station::Run;

use super::{AUTO, Link, NewRun, Qemu};
use crate::inspection::{Inspection, describe};

#[derive(Clone, Debug)]
pub enum Connection {
    /// Boot this firmware image under QEMU.
    Qemu(PathBuf),
    /// Use the board on this serial port.
    Port(String),
}

impl Default for Connection {
    /// The only board on USB.
    fn default() -> Self {
        Self::Port(AUTO.into())
    }
}

pub struct Board {
    pub link: Link,
    pub emulator: Option<Qemu>,
}

impl Board {
    pub fn connect(connection: &Connection) -> Result<Self> {
        Ok(match connection {
            Connection::Qemu(image) => {
                let emulator = Qemu::boot(image)?;
                Self { link: emulator.link()?, emulator: Some(emulator) }
            }
            Connection::Port(device) => Self { link: Link::serial(device)?, emulator: None },
        })
    }

    /// Starts a run. If it takes the place of another, a sentence says so.
    pub fn start(
        &mut self,
        inspection: &Inspection,
        new_run: &NewRun,
    ) -> Result<(Run, Option<String>)> {
        let last = self.link.status()?.run;
        let run = self.link.start(&inspection.file, new_run)?;
        let fate = |last: &Run| if last.is_open() { "abandoned" } else { "moved to the history" };
        Ok((run, last.map(|last| format!("{} {}", fate(&last), describe(&last)))))
    }

    /// The board's current run, which must be under the plan with this hash.
    pub fn current_run(&mut self, plan: u32) -> Result<Run> {
        let run = self.link.status()?.run.context("the station has no run")?;
        ensure!(
            run.plan == plan,
            "this plan is {plan:08x}, but the station holds {}",
            describe(&run)
        );
        Ok(run)
    }
}
