//! `deciban run`, and the other commands about runs.

mod console;
pub mod history;
mod live;
mod trace;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use deciban::sequential::Verdict;
use deciban_host::input::Input;
use deciban_host::inspection::{self, RunSummary};
use deciban_host::plan_file::PlanFile;
use deciban_host::session::{self, RunArguments, StartArguments, UnitCommand, WatchArguments};

use self::console::Console;
use crate::flags::Flags;
use crate::output::{print, print_text};

const UNDECIDED: u8 = 11;

/// Test a lot under a plan, from a log, a pipe or a command, on the host or through a board
#[derive(clap::Args)]
#[command(after_help = "\
Exit code: 0 accept or h0, 10 reject, h1 or alarm, 11 undecided, 12 fault, 2 bad input.

Examples:
  deciban run plan.toml results.csv --column result --lot A17 --record A17.jsonl
  deciban run plan.toml results.txt --pass 0 --fail 1 --port /dev/ttyACM0
  deciban run plan.toml --within 3.2V,3.4V --timeout 5 -- echo 3.3")]
pub struct Args {
    /// A plan from `deciban plan --output`
    plan: PathBuf,
    /// The log, or - for standard input
    #[arg(required_unless_present = "command", conflicts_with = "timeout")]
    file: Option<PathBuf>,
    /// Run this for each unit. Exit code 0 passes; with --within, the output is the measurement
    #[arg(last = true, conflicts_with_all = ["file", "column", "failures", "where", "unit", "sheet", "each"])]
    command: Vec<OsString>,
    /// Print a line for each unit as soon as it is counted
    #[arg(long, conflicts_with = "each")]
    steps: bool,
    /// Show the evidence on standard error as it grows
    #[arg(long, conflicts_with = "each")]
    trace: bool,
    #[command(flatten)]
    arguments: Flags<RunArguments>,
}

/// Start a lot on a board that reads its own sensor, and watch it
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`, so 11 if there is no verdict yet. Without --port or
--qemu, the board is the only one on USB.

Examples:
  deciban start plan.toml --lot A17
  deciban start plan.toml --sensor adc0 --gain 2 --within 4.75,5.25 --port /dev/ttyACM0
  deciban start plan.toml --lot oven --within 20,30 --qemu deciban-mps2 --temperature 25")]
pub struct StartArgs {
    /// A plan from `deciban plan --output`
    plan: PathBuf,
    #[command(flatten)]
    arguments: Flags<StartArguments>,
}

/// Follow the run on a board until its verdict
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`. Leaving does not stop the board.

Example:
  deciban watch plan.toml --port /dev/ttyACM0 --record A17.jsonl")]
pub struct WatchArgs {
    /// The plan that the run was started with
    plan: PathBuf,
    #[command(flatten)]
    arguments: Flags<WatchArguments>,
}

/// Check a saved run, and reach its verdict again
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`.

Example:
  deciban replay A17.jsonl")]
pub struct ReplayArgs {
    /// A file from --record, or - for standard input
    record: PathBuf,
}

impl Args {
    pub fn has_each(&self) -> bool {
        self.arguments.0.each.is_some()
    }
}

pub fn run(args: &Args, json: bool) -> Result<RunSummary> {
    let (plan, request) = (PlanFile::load(&args.plan)?, args.arguments.0.request());
    let is_typing = args.file.as_deref() == Some(Path::new("-")) && io::stdin().is_terminal();
    let mut console = Console::new(args.steps, json, args.trace, is_typing);
    match &args.file {
        None => {
            let command =
                UnitCommand { words: args.command.clone(), timeout: args.arguments.0.timeout };
            session::run_command(plan, &command, &request, &mut console)
        }
        Some(path) if Input::is_stream(path) => {
            let name = Input::name_of(path);
            let bytes = Input::bytes_of(path).with_context(|| format!("cannot read {name}"))?;
            session::run_stream(plan, name, bytes, &request, console)
        }
        Some(path) => session::run_file(plan, Input::open(path)?, &request, &mut console),
    }
}

/// Prints a run for each value of --each, and returns the highest exit code.
pub fn print_each(args: &Args, json: bool) -> Result<u8> {
    let (plan, request) = (PlanFile::load(&args.plan)?, args.arguments.0.request());
    let input = Input::open(args.file.as_deref().context("FILE is missing")?)?;
    let runs = session::run_each(plan, input, &request, &mut Console::default())?;
    for run in &runs {
        print(run, json)?;
        print_text(if json { "" } else { "\n" })?;
    }
    Ok(runs.iter().map(exit_code).max().unwrap_or(UNDECIDED))
}

pub fn start(args: &StartArgs) -> Result<RunSummary> {
    session::start(PlanFile::load(&args.plan)?, &args.arguments.0, &mut Console::default())
}

pub fn watch(args: &WatchArgs) -> Result<RunSummary> {
    session::watch(PlanFile::load(&args.plan)?, &args.arguments.0, &mut Console::default())
}

pub fn replay(args: &ReplayArgs) -> Result<RunSummary> {
    inspection::replay(&args.record)
}

pub fn exit_code(run: &RunSummary) -> u8 {
    match run.verdict {
        Verdict::Accept | Verdict::H0 => 0,
        Verdict::Reject | Verdict::H1 | Verdict::Alarm => 10,
        Verdict::Undecided => UNDECIDED,
        Verdict::Fault => 12,
    }
}
