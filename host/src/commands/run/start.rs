//! `deciban start`.

use std::path::PathBuf;

use anyhow::Result;
use deciban::Interval;

use super::board::{BoardArgs, LotArgs};
use super::console::Console;
use crate::input::Criterion;
use crate::inspection::RunSummary;
use crate::notation;
use crate::plan_file::PlanFile;
use crate::session::{self, SensorRequest};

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
    let mut request = args.lot.request(&args.board);
    if let Some(limits) = args.within {
        request.log.criterion = Criterion::Within(limits.into());
    }
    let sensor = SensorRequest { detach: args.detach, temperature: args.temperature };
    session::start(PlanFile::load(&args.plan)?, &request, sensor, &mut Console::default())
}
