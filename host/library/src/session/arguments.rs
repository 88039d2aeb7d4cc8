//! The arguments of the commands that carry out a run.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use deciban::Interval;

use super::{Note, RunRequest, lot_name};
use crate::arguments::{Form, request};
use crate::device::{Connection, Sensing};
use crate::input::{Column, Criterion, Exposure, LogRequest, ResultOptions, Selection};
use crate::notation;

request! {
    /// What is kept of a run.
    pub struct RecordArguments {
        /// A field for the record and the report, such as part, supplier or operator; may be repeated
        note: Vec<Note> = name::<Note>("KEY=VALUE"),
        /// Save the run as it goes, so that it can be replayed
        record: Option<PathBuf> = path::<PathBuf>("FILE.jsonl"),
    }
}

request! {
    /// Which lot is tested, and on which board.
    pub struct LotArguments {
        /// The name of the lot, by which a board counts attempts. Of a log that names lots, only
        /// its rows count
        lot: Option<String> = text("NAME", |name| Ok(lot_name(name)?.to_string())).in_form(Form::Name),
        kept: RecordArguments = part(),
        /// Boot this firmware image under an emulator
        qemu: Option<PathBuf> = path::<PathBuf>("ELF").under("Board").excludes("port"),
        /// Use the board on this serial port; auto finds the only one on USB
        port: Option<String> = name::<String>("DEVICE").under("Board"),
        /// Test a lot that the board has tested before
        retest: bool = flag().under("Board").excludes("resume"),
        /// Give up the board's unfinished run, which stays on its record
        abandon: bool = flag().under("Board").excludes("resume"),
    }
}

request! {
    /// A run whose units the host reads.
    pub struct RunArguments {
        results: ResultOptions = part().under(READING).excludes("failures"),
        /// Each row is a batch, with its number of failures in this column
        failures: Option<Column> = name::<Column>("COL").under(READING).needs("trials|exposure"),
        /// The column with the size of each batch
        trials: Option<Column> = name::<Column>("COL").under(READING).needs("failures"),
        /// The column with each row's hours, cycles or boards, under a plan for events
        exposure: Option<Column> = name::<Column>("COL").under(READING).needs("failures").excludes("trials"),
        /// That column is clock time, during which this many units were running
        on_test: Option<u64> = count("N").under(READING).needs("exposure"),
        /// Both columns are running totals
        cumulative: bool = flag().under(READING).needs("failures"),
        /// Only this one of the two columns is a running total
        running_total: Option<Column> = name::<Column>("COL").under(READING).needs("failures").excludes("cumulative"),
        /// The log is no longer growing, so its last unit is whole even without a line end
        complete: bool = flag().under(READING),
        selection: Selection = part().under("Choosing rows"),
        /// Make a run for each value of this column
        each: Option<Column> = name::<Column>("COL").under("Choosing rows").excludes("qemu port record resume"),
        /// Watch a line afresh after each alarm, and list them all
        keep_going: bool = flag(),
        /// End an execution of the command after this long, as an invalid reading
        timeout: Option<Duration> = text("SECONDS", seconds),
        /// Go on with the run in `record` or on `port`. A file is given again from its first row; a
        /// pipe after a recorded pipe gives only new units
        resume: bool = flag().under("Lot"),
        lot: LotArguments = part().under("Lot"),
        /// Present the results on the emulated board's pins instead of its serial line
        pins: bool = flag().under("Board").needs("qemu").excludes("failures"),
    }
}

request! {
    /// A run on a board that reads its own sensor.
    pub struct StartArguments {
        /// The sensor measures, and passes within these limits or on them
        within: Option<Interval> = text("LOWER,UPPER", notation::interval),
        sensing: Sensing = part().under("Sensor"),
        /// Leave once the run has started; it can be watched again later
        detach: bool = flag().excludes("qemu record"),
        lot: LotArguments = part().under("Lot"),
        /// What the emulated MPS2's thermometer measures [default: 0]
        temperature: Option<f64> = number("CELSIUS").under("Board").excludes("port").needs("qemu"),
    }
}

request! {
    /// Following the run that a board has.
    pub struct WatchArguments {
        /// The board's serial port [default: the only board on USB]
        port: Option<String> = name::<String>("DEVICE"),
        kept: RecordArguments = part(),
        /// Go on with the unfinished record of this run
        resume: bool = flag().needs("record"),
    }
}

const READING: &str = "Reading the log";

impl RecordArguments {
    fn request(&self) -> RunRequest {
        RunRequest {
            notes: self.note.clone(),
            record: self.record.clone(),
            ..RunRequest::default()
        }
    }
}

impl LotArguments {
    fn request(&self, log: LogRequest) -> RunRequest {
        let (qemu, port) = (self.qemu.clone(), self.port.clone());
        RunRequest {
            log: LogRequest { lot: self.lot.clone(), ..log },
            board: qemu.map(Connection::Qemu).or(port.map(Connection::Port)),
            retest: self.retest,
            abandon: self.abandon,
            ..self.kept.request()
        }
    }
}

impl RunArguments {
    pub fn request(&self) -> RunRequest {
        let Self { complete, keep_going, resume, pins, cumulative, .. } = *self;
        let mut log = LogRequest {
            each: self.each.clone(),
            running_total: self.running_total.clone(),
            ..self.results.request()
        };
        if let Some((failures, trials)) = self.failures.clone().zip(self.trials.clone()) {
            log.criterion = Criterion::Counts { failures, trials, cumulative };
        }
        if let Some((failures, exposure)) = self.failures.clone().zip(self.exposure.clone()) {
            let on_test = self.on_test.unwrap_or(1);
            log.criterion = Criterion::Exposure(Exposure {
                cumulative,
                on_test,
                ..Exposure::new(failures, exposure)
            });
        }
        let selection = self.selection.clone();
        RunRequest { selection, complete, keep_going, resume, pins, ..self.lot.request(log) }
    }
}

impl StartArguments {
    pub fn request(&self) -> RunRequest {
        let criterion =
            self.within.map(|limits| Criterion::Within(limits.into())).unwrap_or_default();
        self.lot.request(LogRequest { criterion, ..LogRequest::default() })
    }
}

impl WatchArguments {
    pub fn request(&self) -> RunRequest {
        let board = Some(self.port.clone().map(Connection::Port).unwrap_or_default());
        RunRequest { board, resume: self.resume, ..self.kept.request() }
    }
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = notation::number(text)?;
    ensure!(seconds > 0.0, "it must be above 0");
    Ok(Duration::try_from_secs_f64(seconds)?)
}
