//! Host and station over a bad line, with a board that resets.

mod common;
#[path = "../../firmware/station/tests/mock/mod.rs"]
mod mock;

use std::cell::RefCell;
use std::io::{self, ErrorKind, Read, Write};
use std::rc::Rc;

use common::{Folder, uniform};
use deciban::sequential::{Counts, Outcome, Verdict};
use deciban_host::device::{Feeder, Follower, Link, NewRun};
use deciban_host::inspection::{Inspection, Particulars, Recorder, Sink, replay};
use deciban_host::plan_file::PlanFile;
use deciban_station::sensor::{Kind, Reading, Sensor};
use deciban_station::wire::Server;
use deciban_station::{Ending, Entry, Run, Source, Station};
use mock::{Chip, ERASED, Line};

struct Board {
    chip: &'static Chip,
    station: Station<'static, &'static Chip, ()>,
    server: Server,
    line: Line,
    random: Box<dyn FnMut() -> f64>,
    /// The chance of each of the three mishaps for a byte, and of a reset for a request.
    noise: f64,
    reset_rate: f64,
    mishaps: u32,
    resets: u32,
}

struct Bench(Rc<RefCell<Board>>);

/// The line to this thread's board. A port has to be `Send`, which a station is not.
struct Wire;

thread_local!(static WIRED: RefCell<Option<Rc<RefCell<Board>>>> = const { RefCell::new(None) });

fn wired() -> Rc<RefCell<Board>> {
    WIRED.with_borrow(Clone::clone).unwrap()
}

impl Board {
    fn reset(&mut self) {
        (self.station, self.server) = (self.chip.boot((), Kind::Judging), Server::default());
        self.resets += 1;
    }

    fn garble(&mut self, bytes: &[u8]) -> Vec<u8> {
        let fate = |&byte: &u8| {
            let draw = (self.random)() / self.noise;
            self.mishaps += u32::from(draw < 3.0);
            match draw {
                ..1.0 => vec![],
                ..2.0 => vec![byte; 2],
                ..3.0 => vec![byte ^ 1 << ((self.random)() * 8.0) as u8],
                _ => vec![byte],
            }
        };
        bytes.iter().flat_map(fate).collect()
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let board = wired();
        let board = &mut *board.borrow_mut();
        if (board.random)() < board.reset_rate {
            board.reset();
        }
        let copies = if board.noise > 0.0 && (board.random)() < 0.2 { 2 } else { 1 };
        board.line.to_board = board.garble(&bytes.repeat(copies)).into();
        while !board.line.to_board.is_empty() {
            let Ok(()) = board.server.serve(&mut board.station, &mut board.line);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let board = wired();
        let board = &mut *board.borrow_mut();
        let waiting = board.line.to_host.len().min(buffer.len() / 2);
        let sent: Vec<u8> = board.line.to_host.drain(..waiting).collect();
        match board.garble(&sent).as_slice().read(buffer)? {
            0 => Err(ErrorKind::TimedOut.into()),
            count => Ok(count),
        }
    }
}

fn started(
    plan: &str,
    source: Source,
    noise: f64,
    reset_rate: f64,
) -> (Bench, Link, Run, PlanFile) {
    let chip = &*Box::leak(Box::new(Chip::filled_with(ERASED)));
    let (station, random) = (chip.boot((), Kind::Judging), Box::new(uniform(7)));
    let (server, line) = Default::default();
    let board =
        Board { chip, station, server, line, random, noise, reset_rate, mishaps: 0, resets: 0 };
    let bench = Bench(Rc::new(RefCell::new(board)));
    WIRED.set(Some(bench.0.clone()));
    let mut link = Link::over(Wire).unwrap();
    let file = PlanFile::load(&Folder::with_plan(plan).path("plan.toml")).unwrap();
    let order = NewRun { source, ..NewRun::default() };
    let run = link.start(&file, &order).unwrap();
    (bench, link, run, file)
}

#[test]
fn a_hundred_thousand_samples_count_once_over_a_bad_line() {
    let mut random = uniform(1);
    let mut draw = || match random() {
        ..0.01 => Entry::Single(Outcome::Fail),
        ..0.011 => Entry::Invalid,
        _ => Entry::Single(Outcome::Pass),
    };
    let entries: Vec<Entry> = (0..100_000).map(|_| draw()).collect();
    let count = |wanted| entries.iter().filter(|&&entry| entry == wanted).count() as u64;
    let (failures, invalid) = (count(Entry::Single(Outcome::Fail)), count(Entry::Invalid));
    // Full frames, then frames so short that most are not journaled.
    for (noise, reset_rate, frame) in [(0.0, 0.0, 800), (0.003, 0.05, 800), (0.003, 0.05, 13)] {
        let plan = "--aql 1% --rql 2% --min-n 110000 --max-invalid 1000";
        let (bench, mut link, run, _) = started(plan, Source::Host, noise, reset_rate);
        let mut feeder = Feeder::new(&run, 0);
        for part in entries.chunks(frame) {
            part.iter().for_each(|&entry| feeder.push(&mut link, entry).unwrap());
            feeder.flush(&mut link).unwrap();
        }
        feeder.finish(&mut link).unwrap();
        let found = link.status().unwrap().run.unwrap().progress;
        assert_eq!(
            (found.counts.counts(), found.invalid),
            (Counts { n: 100_000 - invalid, failures }, invalid)
        );
        let Board { mishaps, resets, .. } = *bench.0.borrow();
        println!("frames of {frame}: {mishaps} bad bytes, {resets} resets");
        assert!(noise == 0.0 || mishaps > 1000 && resets > 20);
    }
}

#[test]
fn a_gap_that_cannot_be_mended_is_a_fault() {
    let (bench, mut link, run, _) = started("--aql 1% --rql 5%", Source::Host, 0.0, 0.0);
    let mut send = |feeder: &mut Feeder, passes| {
        (0..passes).for_each(|_| feeder.push(&mut link, Entry::Single(Outcome::Pass)).unwrap());
        feeder.flush(&mut link).unwrap();
        link.status().unwrap().run.unwrap()
    };
    // A second host, which never had the first 30 entries, meets a reset.
    let mut second = Feeder::new(&send(&mut Feeder::new(&run, 0), 30), 30);
    bench.0.borrow_mut().reset();
    let run = send(&mut second, 100);
    assert_eq!((run.progress.ending, run.verdict()), (Some(Ending::Gap), Some(Verdict::Fault)));
}

struct Unit(Reading);

impl Sensor for Unit {
    fn read(&mut self, _: u32) -> Option<Reading> {
        Some(self.0)
    }
}

#[test]
fn a_host_that_was_away_gets_a_record_that_replays() {
    // The mock's journal holds some 20 records, so the longer absence loses the order of some.
    for (away, keeps_order) in [(100, true), (1500, false)] {
        let plan = "--aql 1% --rql 5% --min-n 2000 --max-invalid 9";
        let (bench, mut link, mut run, file) = started(plan, Source::Sensor, 0.003, 0.0);
        let (folder, mut follower) = (Folder::new(), Follower::new(&run));
        let recorder = Recorder::create(&folder.path("record"), &file, &Particulars::default());
        let mut inspection = Inspection::new(file, Particulars::default()).unwrap();
        inspection.redirect(Sink::Record(recorder.unwrap().into())).unwrap();
        for position in 1..=2100 {
            let outcome = if position % 70 == 0 { Outcome::Fail } else { Outcome::Pass };
            let reading = if position == 99 { Reading::Invalid } else { Reading::Result(outcome) };
            bench.0.borrow_mut().station.sample(&mut Unit(reading), 0);
            if position % away == 0 || position == 2100 {
                run = follower.catch_up(&mut link, &mut inspection).unwrap();
            }
        }
        let live = inspection.conclude(run).unwrap();
        assert_eq!(
            (live.verdict, live.n, live.failures, live.invalid),
            (Verdict::Accept, 2000, 28, 1)
        );

        let expected = [0, 70].into_iter().chain((2..=28).map(|k| 70 * k - 1)).chain([2000]);
        assert_eq!(live.path.iter().map(|mark| mark.counts().n).eq(expected), keeps_order);
        let again = replay(&folder.path("record")).unwrap();
        assert_eq!(serde_json::to_value(again).unwrap(), serde_json::to_value(live).unwrap());
    }
}
