//! A run on a board that reads its own sensor, which the host only follows.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use deciban_station::{Run, Source};

use super::{Note, Preparation, RunRequest, StartArguments, WatchArguments, Watcher};
use crate::device::{Board, Follower, Link, NewRun, Qemu, Silence};
use crate::input::{Criterion, PhysicalUnit};
use crate::inspection::{Inspection, RunSummary};
use crate::plan_file::PlanFile;

const REFRESH: Duration = Duration::from_millis(100);

/// A silence of this length is shown, and then waited out.
const PATIENCE: Duration = Duration::from_secs(2);

/// Seconds between readings on an emulated board, which has no trigger.
const EMULATED_INTERVAL: f64 = 0.4;

/// Starts a run on the request's board, and follows it.
pub fn start(
    plan: PlanFile,
    arguments: &StartArguments,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    let (mut request, mut sensing) = (arguments.request(), arguments.sensing.clone());
    sensing.settings()?;
    let unit = plan.kind().limits().and_then(|limits| limits.unit.as_ref());
    ensure!(
        sensing.gain.is_some() || !unit.is_some_and(PhysicalUnit::has_prefix),
        "the plan's unit has a prefix, and a sensor's has none; convert its values with `gain`"
    );
    request.board.get_or_insert_default();
    request.notes.extend(sensing.describe().map(|text| Note("sensor".into(), text)));
    let preparation = Preparation::new(plan, &request, true)?;
    let mut board = connect(&request)?;
    if let Some((emulator, celsius)) = board.emulator.as_mut().zip(arguments.temperature) {
        emulator.monitor.set_temperature(celsius)?;
    }
    ensure!(
        !board.emulator.as_ref().is_some_and(Qemu::has_pins),
        "nothing is wired to the emulated micro:bit; deciban run `pins` presents a log on its pins"
    );
    if board.emulator.is_some() && sensing.interval.is_none() {
        sensing.interval = Some(EMULATED_INTERVAL);
        watcher.note(&format!(
            "the emulated board has no trigger, so it takes a reading every {EMULATED_INTERVAL} s"
        ));
    }
    let new_run = NewRun { settings: sensing.settings()?, ..preparation.new_run(Source::Sensor)? };
    let (run, replaced) = board.start(&preparation.inspection, &new_run)?;
    replaced.inspect(|text| watcher.note(text));
    let inspection = preparation.open_record(Some(&run))?;
    if arguments.detach && run.verdict().is_none() {
        return leave(inspection, run);
    }
    follow(&mut board.link, inspection, run, watcher)
}

/// Follows the current run of the request's board.
pub fn watch(
    plan: PlanFile,
    arguments: &WatchArguments,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    let mut request = arguments.request();
    let mut board = connect(&request)?;
    let run = board.current_run(plan.hash()?)?;
    if let Some(limits) = board.link.limits()? {
        request.log.criterion = Criterion::Within(limits.into());
    }
    let mut preparation = Preparation::with_board(plan, &request, true, Some((board, run)))?;
    let (mut board, run) = preparation.resumed_board.take().context("the board has gone")?;
    if preparation.record.is_none() {
        // The board has no clock.
        preparation.inspection.particulars.started = None;
    }
    let inspection = preparation.open_record(Some(&run))?;
    follow(&mut board.link, inspection, run, watcher)
}

fn connect(request: &RunRequest) -> Result<Board> {
    Board::connect(request.board.as_ref().context("name a board with `port` or `qemu`")?)
}

fn follow(
    link: &mut Link,
    mut inspection: Inspection,
    mut run: Run,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    watcher.begin()?;
    let mut follower = Follower::new(&run);
    link.patience = PATIENCE;
    while !watcher.is_interrupted() {
        let heard = follower.catch_up(link, &mut inspection);
        inspection.save()?;
        let is_silent = match heard {
            Err(error) if error.is::<Silence>() => true,
            heard => heard.map(|heard| run = heard).map(|()| false)?,
        };
        watcher.watching(&inspection, &run, is_silent)?;
        if run.verdict().is_some() && !is_silent {
            return inspection.conclude(run);
        }
        thread::sleep(REFRESH);
    }
    leave(inspection, run)
}

/// Only what is journaled is sure to count.
fn leave(inspection: Inspection, run: Run) -> Result<RunSummary> {
    let progress = inspection.progress();
    inspection.conclude(Run { progress, ..run })
}
