//! `deciban watch`.

use std::path::PathBuf;

use anyhow::Result;

use super::board::RecordArgs;
use super::console::Console;
use crate::device::Connection;
use crate::inspection::RunSummary;
use crate::plan_file::PlanFile;
use crate::session::{self, RunRequest};

/// Follow the run on a board until its verdict
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`. Leaving does not stop the board.

Example:
  deciban watch plan.toml --port /dev/ttyACM0 --record A17.jsonl")]
pub struct Args {
    /// The plan that the run was started with
    plan: PathBuf,
    /// The board's serial port
    #[arg(long, value_name = "DEVICE")]
    port: String,
    #[command(flatten)]
    record: RecordArgs,
    /// Go on with the unfinished record of this run
    #[arg(long, requires = "record")]
    resume: bool,
}

pub fn run(args: &Args) -> Result<RunSummary> {
    let board = Some(Connection::Port(args.port.clone()));
    let request = RunRequest { board, resume: args.resume, ..args.record.request() };
    session::watch(PlanFile::load(&args.plan)?, &request, &mut Console::default())
}
