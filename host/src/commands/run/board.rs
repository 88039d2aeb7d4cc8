//! The options that name a board and a lot.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deciban_station::{LOT_BYTES, Lot, Run};

use crate::device::{Link, Order, Qemu};
use crate::inspection::{Inspection, describe};

#[derive(clap::Args)]
#[group(id = "board", multiple = false)]
#[command(next_help_heading = "Board")]
pub struct BoardArgs {
    /// Boot this firmware image under QEMU
    #[arg(long, value_name = "ELF")]
    qemu: Option<PathBuf>,
    /// Use the board on this serial port
    #[arg(long, value_name = "DEVICE")]
    port: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Lot")]
pub struct LotArgs {
    /// The name of the lot, by which a board counts attempts
    #[arg(long, value_name = "NAME", value_parser = lot)]
    pub lot: Option<Lot>,
    /// Test a lot that the board has tested before
    #[arg(long, requires = "board")]
    retest: bool,
    /// Give up the board's unfinished run, which stays on its record
    #[arg(long, requires = "board")]
    abandon: bool,
    /// Save the run for `deciban replay`
    #[arg(long, value_name = "FILE.jsonl")]
    pub record: Option<PathBuf>,
}

pub struct Board {
    pub link: Link,
    pub emulator: Option<Qemu>,
}

impl BoardArgs {
    /// The board that the options name, if any.
    pub fn connect(&self) -> Result<Option<Board>> {
        let emulator = self.qemu.as_deref().map(Qemu::boot).transpose()?;
        let link = match (&emulator, &self.port) {
            (Some(emulator), _) => emulator.link()?,
            (None, Some(device)) => Link::serial(device)?,
            (None, None) => return Ok(None),
        };
        Ok(Some(Board { link, emulator }))
    }
}

impl LotArgs {
    pub fn order(&self) -> Order {
        let (lot, retest, abandon) =
            (self.lot.clone().unwrap_or_default(), self.retest, self.abandon);
        Order { lot, retest, abandon, ..Order::default() }
    }
}

/// Starts a run, and says which one it takes the place of.
pub fn start(link: &mut Link, inspection: &Inspection, order: &Order) -> Result<Run> {
    let last = link.status()?.run;
    let run = link.start(&inspection.file, &inspection.boundaries, order)?;
    if let Some(last) = last {
        let fate = if last.is_open() { "abandoned" } else { "moved to the history" };
        eprintln!("note: {fate} {}", describe(&last));
    }
    Ok(run)
}

/// The board's current run, which must be under the plan of `inspection`.
pub fn current(link: &mut Link, inspection: &Inspection) -> Result<Run> {
    let run = link.status()?.run.context("the station has no run; `deciban start` begins one")?;
    let hash = inspection.file.hash()?;
    ensure!(run.plan == hash, "this plan is {hash:08x}, but the station holds {}", describe(&run));
    Ok(run)
}

/// Spaces at the ends are dropped, or they would make a retest look like a new lot.
fn lot(text: &str) -> Result<Lot> {
    let name = text.trim();
    ensure!(!name.is_empty(), "the name is empty");
    name.try_into().ok().with_context(|| format!("a name may take {LOT_BYTES} bytes of UTF-8"))
}
