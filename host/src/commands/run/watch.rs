//! `deciban watch`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use deciban_station::Run;

use super::live::Screen;
use super::{board, trace};
use crate::device::{Follower, Link, Silence};
use crate::inspection::{Inspection, RunSummary, describe};
use crate::plan_file::PlanFile;

const REFRESH: Duration = Duration::from_millis(100);

/// A silence of this length is shown, and then waited out.
const PATIENCE: Duration = Duration::from_secs(2);
const SILENT: &str = "No answer. A board that has power goes on by itself.";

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
    /// Save the run for `deciban replay`
    #[arg(long, value_name = "FILE.jsonl")]
    record: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<RunSummary> {
    let file = PlanFile::load(&args.plan)?;
    let mut link = Link::serial(&args.port)?;
    let inspection = Inspection::new(file, link.limits()?, args.record.as_deref())?;
    let run = board::current(&mut link, &inspection)?;
    follow(&mut link, inspection, run)
}

/// Shows `run` on standard error until it ends or the user leaves.
pub(super) fn follow(
    link: &mut Link,
    mut inspection: Inspection,
    mut run: Run,
) -> Result<RunSummary> {
    let mut screen = io::stderr().is_terminal().then(Screen::open).transpose()?;
    if screen.is_none() {
        eprintln!("Watching {}\n{}", describe(&run), trace::stops(&inspection.file.plan));
    }
    let (mut follower, mut shown) = (Follower::new(&run), None);
    link.patience = PATIENCE;
    loop {
        let is_silent = match follower.catch_up(link, &mut inspection) {
            Err(error) if error.is::<Silence>() => true,
            heard => heard.map(|heard| run = heard).map(|()| false)?,
        };
        if let Some(screen) = &mut screen {
            screen.show(&inspection, &run, if is_silent { SILENT } else { "" })?;
        } else if shown.replace((run.progress, is_silent)) != Some((run.progress, is_silent)) {
            let line = trace::line(&inspection.file.plan, run.progress);
            eprintln!("{}", if is_silent { SILENT } else { &line });
        }
        if run.verdict().is_some() && !is_silent {
            return inspection.conclude(run);
        }
        match &screen {
            Some(screen) if screen.is_left_within(REFRESH)? => break,
            Some(_) => {}
            None => thread::sleep(REFRESH),
        }
    }
    // Only what is journaled is sure to count.
    let progress = inspection.progress();
    inspection.conclude(Run { progress, ..run })
}
