//! `deciban run`, and the other commands about runs.

mod board;
pub mod history;
mod live;
mod mirror;
pub mod replay;
pub mod start;
mod trace;
pub mod watch;

use std::path::PathBuf;

use anyhow::Result;
use deciban::sequential::{Outcome, Verdict};
use deciban_station::{Entry, Run, Source};

use self::board::{BoardArgs, LotArgs};
use self::mirror::Mirror;
use super::Report;
use super::reading::{ResultArgs, SelectionArgs};
use crate::device::Order;
use crate::format::paragraph;
use crate::input::{Cause, Column, Criterion, Input, Log};
use crate::inspection::{Inspection, RunSummary};
use crate::plan_file::PlanFile;

/// Replay a log of results under a plan, on the host or through a board
#[derive(clap::Args)]
#[command(after_help = "\
Exit code: 0 accept or h0, 10 reject or h1, 11 undecided, 12 fault, 2 bad input.

Examples:
  deciban run plan.toml results.csv --column result --lot A17 --record A17.jsonl
  deciban run plan.toml results.txt --pass 0 --fail 1 --port /dev/ttyACM0")]
pub struct Args {
    /// A plan from `deciban plan --output`
    plan: PathBuf,
    /// The log, or - for standard input
    file: PathBuf,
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
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    lot: LotArgs,
    #[command(flatten)]
    board: BoardArgs,
    /// Present the results on the emulated micro:bit's pins instead of its UART
    #[arg(long, requires = "qemu", conflicts_with_all = ["failures", "port"])]
    pins: bool,
    /// Go on with the board's run, given the same log from its first row
    #[arg(long, requires = "port", conflicts_with_all = ["lot", "retest", "abandon", "qemu"])]
    resume: bool,
}

/// The host always counts. A board gets the same entries, and has to agree with it.
pub fn run(args: &Args) -> Result<RunSummary> {
    let file = PlanFile::load(&args.plan)?;
    let mut request = args.results.request();
    request.lot = args.lot.lot.as_ref().map(|lot| lot.to_string());
    if let Some((failures, trials)) = args.failures.clone().zip(args.trials.clone()) {
        request.criterion = Criterion::Counts { failures, trials, cumulative: args.cumulative };
    }
    let input = Input { is_live: !args.file.is_file(), ..Input::open(&args.file)? };
    let mut log = Log::open(input, &request, &args.selection.get())?;
    let limits = request.criterion.limits().map(|limits| limits.interval);
    let mut inspection = Inspection::new(file, limits, args.lot.record.as_deref())?;
    let source = if args.pins { Source::Sensor } else { Source::Host };
    let mut mirror = match args.board.connect()? {
        Some(board) if args.resume => Some(Mirror::resume(board, &inspection)?),
        Some(board) => {
            Some(Mirror::start(board, &inspection, Order { source, ..args.lot.order() })?)
        }
        None => None,
    };
    let is_live = !args.file.is_file();
    while !inspection.has_ended() {
        let entry = match count_next(&mut log, &mut inspection) {
            Ok(Some(entry)) => entry,
            Ok(None) => break,
            Err(error) => return mirror.map_or(Ok(()), Mirror::abandon).and(Err(error)),
        };
        if let Some(mirror) = &mut mirror
            && !mirror.send(entry, inspection.progress())?
        {
            break;
        }
        // A pipe cannot be read again, so its failures must not die with this process.
        if let Some(mirror) =
            mirror.as_mut().filter(|_| is_live && entry != Entry::Single(Outcome::Pass))
        {
            mirror.flush()?;
        }
        if args.trace && trace::is_notable(entry, inspection.progress()) {
            eprintln!("{}", trace::line(&inspection.file.plan, inspection.progress()));
        }
    }
    if let Some(mirror) = mirror {
        return mirror.conclude(inspection);
    }
    let run = Run { lot: args.lot.order().lot, ..inspection.as_run()? };
    inspection.conclude(run)
}

#[inline]
fn count_next(log: &mut Log, inspection: &mut Inspection) -> Result<Option<Entry>> {
    let Some(unit) = log.read()? else { return Ok(None) };
    let entry = unit.entry;
    inspection
        .take(entry)
        .map_err(|cause| log.error(&unit, Cause::Refused(format!("{cause:#}"))))?;
    if entry == Entry::Invalid && inspection.has_ended() {
        eprintln!(
            "note: {}",
            log.error(&unit, Cause::Refused("this invalid reading is one too many".into()))
        );
    }
    Ok(Some(entry))
}

impl Report for RunSummary {
    fn text(&self) -> String {
        let name = (!self.lot.is_empty())
            .then(|| format!("Lot {:?}, attempt {}, plan {}.", self.lot, self.attempt, self.plan));
        let pins = self.pins.as_ref().map(|pins| format!("Pins high: {}", pins.join(", ")));
        let cautions = self.cautions.iter().map(|caution| format!("Caution: {caution}"));
        let lines = [self.headline()].into_iter().chain(name).chain(self.claims.clone());
        lines.chain(cautions).chain(pins).map(|line| paragraph(&line)).collect()
    }

    fn exit_code(&self) -> u8 {
        match self.verdict {
            Verdict::Accept | Verdict::H0 => 0,
            Verdict::Reject | Verdict::H1 => 10,
            Verdict::Undecided => 11,
            Verdict::Fault => 12,
        }
    }
}
