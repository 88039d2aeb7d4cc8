//! `deciban start`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use deciban::Interval;
use deciban_station::{Run, Source};

use super::board::{self, BoardArgs, LotArgs};
use super::watch;
use crate::device::{Order, Qemu};
use crate::inspection::{Inspection, RunSummary};
use crate::notation;
use crate::plan_file::PlanFile;

/// Start a lot on a board that reads its own sensor, and watch it
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`, so 11 if there is no verdict yet.

Examples:
  deciban start plan.toml --lot A17 --port /dev/ttyACM0
  deciban start plan.toml --lot oven --within 20,30 --qemu deciban-mps2 --temperature 25")]
pub struct Args {
    /// A plan from `deciban plan --output`
    plan: PathBuf,
    /// The sensor measures, and passes within these limits or on them
    #[arg(long, value_name = "LOWER,UPPER", value_parser = notation::interval,
          allow_hyphen_values = true)]
    within: Option<Interval>,
    /// Leave once the run has started; `deciban watch` comes back to it
    #[arg(long, conflicts_with_all = ["qemu", "record"])]
    detach: bool,
    #[command(flatten)]
    lot: LotArgs,
    #[command(flatten)]
    board: BoardArgs,
    /// What the emulated MPS2's thermometer measures [default: 0]
    #[arg(long, value_name = "CELSIUS", value_parser = notation::number,
          allow_hyphen_values = true, conflicts_with = "port")]
    temperature: Option<f64>,
}

pub fn run(args: &Args) -> Result<RunSummary> {
    let inspection =
        Inspection::new(PlanFile::load(&args.plan)?, args.within, args.lot.record.as_deref())?;
    let mut board = args.board.connect()?.context("name a board with --port or --qemu")?;
    if let Some((emulator, celsius)) = board.emulator.as_mut().zip(args.temperature) {
        emulator.monitor.set_temperature(celsius)?;
    }
    let has_no_tester = board.emulator.as_ref().is_some_and(Qemu::has_pins);
    ensure!(
        !has_no_tester,
        "nothing is wired to the emulated micro:bit; `deciban run --pins` presents a log on its pins"
    );
    let order = Order { source: Source::Sensor, limits: args.within, ..args.lot.order() };
    let run = board::start(&mut board.link, &inspection, &order)?;
    if args.detach && run.verdict().is_none() {
        let progress = inspection.progress();
        return inspection.conclude(Run { progress, ..run });
    }
    watch::follow(&mut board.link, inspection, run)
}
