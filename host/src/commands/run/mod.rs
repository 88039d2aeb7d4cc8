//! `deciban run`, and the other commands about runs.

mod board;
mod console;
pub mod history;
mod live;
pub mod replay;
pub mod start;
mod trace;
pub mod watch;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use deciban::sequential::Verdict;

use self::board::{BoardArgs, LotArgs};
use self::console::Console;
use super::reading::{ResultArgs, SelectionArgs};
use super::{Report, print};
use crate::format::paragraph;
use crate::input::{Column, Criterion, Excerpt, Input, LogRequest};
use crate::inspection::RunSummary;
use crate::notation;
use crate::plan_file::PlanFile;
use crate::session::{RunRequest, UnitCommand, run_command, run_each, run_file, run_stream};

const UNDECIDED: u8 = 11;

/// Test a lot under a plan, from a log, a pipe or a command, on the host or through a board
#[derive(clap::Args)]
#[command(after_help = "\
Exit code: 0 accept or h0, 10 reject or h1, 11 undecided, 12 fault, 2 bad input.

Examples:
  deciban run plan.toml results.csv --column result --lot A17 --record A17.jsonl
  deciban run plan.toml results.txt --pass 0 --fail 1 --port /dev/ttyACM0
  deciban run plan.toml --within 3.2V,3.4V --timeout 5 -- echo 3.3")]
pub struct Args {
    /// A plan from `deciban plan --output`
    plan: PathBuf,
    /// The log, or - for standard input
    #[arg(required_unless_present = "command")]
    file: Option<PathBuf>,
    /// Run this for each unit. Exit code 0 passes; with --within, the output is the measurement
    #[arg(last = true, conflicts_with_all = ["file", "column", "failures", "filters", "unit", "sheet", "each"])]
    command: Vec<OsString>,
    /// End an execution of the command after this long, as an invalid reading
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "file")]
    timeout: Option<Duration>,
    /// Print a line for each unit as soon as it is counted
    #[arg(long)]
    steps: bool,
    /// Show the evidence on standard error as it grows
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    results: ResultArgs,
    /// Each row is a batch, with its number of failures in this column
    #[arg(long, value_name = "COL", requires = "trials",
          conflicts_with_all = ["column", "pass", "fail", "within"])]
    failures: Option<Column>,
    /// The column with the size of each batch
    #[arg(long, value_name = "COL", requires = "failures")]
    trials: Option<Column>,
    /// Both columns are running totals
    #[arg(long, requires = "failures")]
    cumulative: bool,
    /// The log is no longer growing, so its last unit is whole even without a line end
    #[arg(long)]
    complete: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Make a run for each value of this column
    #[arg(long, value_name = "COL",
          conflicts_with_all = ["steps", "trace", "board", "record", "resume", "plot", "report"])]
    each: Option<Column>,
    #[command(flatten)]
    lot: LotArgs,
    /// Go on with the run in --record or on --port. A file is given again from its first row; a
    /// pipe after a recorded pipe gives only new units
    #[arg(long, conflicts_with_all = ["retest", "abandon"])]
    resume: bool,
    #[command(flatten)]
    board: BoardArgs,
    /// Present the results on the emulated micro:bit's pins instead of its UART
    #[arg(long, requires = "qemu", conflicts_with_all = ["failures", "port"])]
    pins: bool,
}

impl Args {
    pub fn has_each(&self) -> bool {
        self.each.is_some()
    }

    fn request(&self) -> RunRequest {
        let Self { complete, resume, pins, cumulative, .. } = *self;
        let request = self.lot.request(&self.board);
        let mut log = LogRequest {
            lot: request.log.lot.clone(),
            each: self.each.clone(),
            ..self.results.request()
        };
        if let Some((failures, trials)) = self.failures.clone().zip(self.trials.clone()) {
            log.criterion = Criterion::Counts { failures, trials, cumulative };
        }
        RunRequest { log, selection: self.selection.get(), complete, resume, pins, ..request }
    }
}

pub fn run(args: &Args, json: bool) -> Result<RunSummary> {
    let (plan, request) = (PlanFile::load(&args.plan)?, args.request());
    let is_typing = args.file.as_deref() == Some(Path::new("-")) && io::stdin().is_terminal();
    let mut console = Console::new(args.steps, json, args.trace, is_typing);
    match &args.file {
        None => {
            let command = UnitCommand { words: args.command.clone(), timeout: args.timeout };
            run_command(plan, &command, &request, &mut console)
        }
        Some(path) if Input::is_stream(path) => {
            let name = Input::name_of(path);
            let bytes = Input::bytes_of(path).with_context(|| format!("cannot read {name}"))?;
            run_stream(plan, name, bytes, &request, console)
        }
        Some(path) => run_file(plan, Input::open(path)?, &request, &mut console),
    }
}

/// Prints a run for each value of --each, and returns the highest exit code.
pub fn print_each(args: &Args, json: bool) -> Result<u8> {
    let (plan, input) =
        (PlanFile::load(&args.plan)?, args.file.as_deref().context("FILE is missing")?);
    let runs = run_each(plan, Input::open(input)?, &args.request(), &mut Console::default())?;
    runs.iter().try_fold(0, |highest, run| Ok(print(Ok(Paragraph(run)), json)?.max(highest)))
}

/// One of several runs, with an empty line after its text.
#[derive(serde::Serialize)]
struct Paragraph<'a>(&'a RunSummary);

impl Report for Paragraph<'_> {
    fn text(&self) -> String {
        self.0.text() + "\n"
    }

    fn exit_code(&self) -> u8 {
        self.0.exit_code()
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = notation::number(text)?;
    ensure!(seconds > 0.0, "it must be above 0");
    Ok(Duration::try_from_secs_f64(seconds)?)
}

impl Report for RunSummary {
    fn text(&self) -> String {
        let name = (!self.lot.is_empty()).then(|| {
            format!("Lot {}, attempt {}, plan {}.", Excerpt::of(&self.lot), self.attempt, self.plan)
        });
        let notes =
            self.notes.iter().map(|(key, value)| format!("{}: {value}", key.escape_debug()));
        let pins = self.pins.as_ref().map(|pins| format!("Pins high: {}", pins.join(", ")));
        let cautions = self.cautions.iter().map(|caution| format!("Caution: {caution}"));
        let lines =
            [self.headline()].into_iter().chain(name).chain(notes).chain(self.claims.clone());
        lines.chain(self.facts()).chain(cautions).chain(pins).map(|line| paragraph(&line)).collect()
    }

    fn exit_code(&self) -> u8 {
        match self.verdict {
            Verdict::Accept | Verdict::H0 => 0,
            Verdict::Reject | Verdict::H1 => 10,
            Verdict::Undecided => UNDECIDED,
            Verdict::Fault => 12,
        }
    }
}
