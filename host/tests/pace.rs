//! The micro:bit image at its real speed. Under `-icount shift=6` an instruction takes 64 ns, about
//! one cycle at 16 MHz. Times are read from the count of instructions, not from the host's clock.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use common::{Folder, MICROBIT, ONE_IN_FIVE, checkout};
use deciban::sequential::{Outcome, Verdict};
use deciban_host::device::{Feeder, Link, NewRun, Pins, Qemu};
use deciban_host::plan_file::PlanFile;
use deciban_station::sensor::Settings;
use deciban_station::wire::{Command, Refusal, Start, Stop};
use deciban_station::{Entry, Run, Source};

const PACED: [&str; 2] = ["-icount", "shift=6,align=on"];

/// 50 ms.
const ANSWER_WITHIN: u64 = 50_000_000 / 64;

/// Each of its Bayes factors takes tens of millions of instructions.
const HEAVY: &str = "--h0 'normal(0.01,0.003)' --h1 'student(0.05,0.02,3)' --max-n 200";

const PASS: Entry = Entry::Single(Outcome::Pass);
const FAIL: Entry = Entry::Single(Outcome::Fail);

fn start(link: &mut Link, plan: &str, new_run: &NewRun) -> Run {
    let file = PlanFile::load(&Folder::with_plan(plan).path("plan.toml")).unwrap();
    link.start(&file, new_run).unwrap()
}

/// The board runs on while this test waits for a processor, which can only add to a time. So the
/// shortest counts.
#[track_caller]
fn assert_quick(what: &str, board: &mut Qemu, times: usize, mut action: impl FnMut()) {
    let mut time = || {
        let before = board.monitor.instructions().unwrap();
        action();
        board.monitor.instructions().unwrap() - before
    };
    let mut times: Vec<_> = (0..times).map(|_| time()).collect();
    times.sort();
    println!("{what}: {times:?} instructions");
    assert!((1..ANSWER_WITHIN).contains(&times[0]), "{what}: {times:?}");
}

#[test]
fn requests_and_strobes_are_answered_while_a_bayes_factor_is_worked_out() {
    let mut board = Qemu::boot_with(&MICROBIT, &PACED).unwrap();
    let (mut link, mut pins) = (board.link().unwrap(), board.pins().unwrap());
    let run = start(&mut link, HEAVY, &NewRun { source: Source::Sensor, ..NewRun::default() });
    pins.present(PASS).unwrap();
    assert_quick("a request", &mut board, 9, || {
        assert_eq!(link.ask(&Command::Weigh).unwrap().result, Err(Refusal::Busy));
    });
    assert_quick("a request and a handshake", &mut board, 9, || {
        assert_eq!(link.ask(&Command::Weigh).unwrap().result, Err(Refusal::Busy));
        pins.present(PASS).unwrap();
    });

    let (ln_bf10, status) = link.weigh().unwrap();
    let plan = PlanFile::load(&Folder::with_plan(HEAVY).path("plan.toml")).unwrap();
    let counts = deciban::sequential::Counts { n: 10, failures: 0 };
    assert_eq!(status.run.unwrap().progress.counts.counts(), counts);
    assert_eq!(ln_bf10, Some(plan.pass_fail().unwrap().plan.evidence(counts).unwrap().ln_bf10()));

    let mut number = run.number;
    assert_quick("a stop and a start", &mut board, 9, || {
        link.call(&Command::Stop { run: number, position: 0, why: Stop::Abandon }).unwrap();
        number += 1;
        let (lot, image, source) = (run.lot.clone(), run.image, run.source);
        link.call(&Command::Start(Start { run: number, lot, image, source, retest: true }))
            .unwrap();
    });
}

#[test]
fn a_start_is_quick_with_a_full_history_and_a_long_chart() {
    let sample = checkout().join("firmware/station/tests/samples/microbit-1.bin");
    let loader = format!("loader,file={},addr=0x18000,force-raw=on", sample.display());
    let mut board = Qemu::boot_with(&MICROBIT, &[PACED[0], PACED[1], "-device", &loader]).unwrap();
    let mut link = board.link().unwrap();
    let long = "--h0 0.5 --bf10 1e4 --bf01 1e4 --max-n 12000";
    let run = start(&mut link, long, &NewRun { abandon: true, ..NewRun::default() });
    link.abandon(run.number).unwrap();
    let Run { number, image, source, .. } = run;
    let lot = "new".try_into().unwrap();
    let again =
        Command::Start(Start { run: number + 1, lot, image: !image, source, retest: false });
    let mut refusals = Vec::new();
    assert_quick("a start", &mut board, 9, || refusals.push(link.ask(&again).unwrap().result));
    assert!(refusals.contains(&Err(Refusal::Busy)), "{refusals:?}");
    assert!(refusals.contains(&Err(Refusal::NoSuchImage)), "{refusals:?}");
}

#[test]
fn a_batch_beyond_the_chart_is_decided_between_answers() {
    let mut board = Qemu::boot_with(&MICROBIT, &PACED).unwrap();
    let mut link = board.link().unwrap();
    let run = start(&mut link, HEAVY, &NewRun::default());
    let (passes, failures) = (270, 30);
    let batch = Command::Batch { run: run.number, position: 0, passes, failures };
    assert_quick("a batch", &mut board, 9, || {
        assert_eq!(link.ask(&batch).unwrap().result, Err(Refusal::Busy));
    });
    Feeder::new(&run, 0).push(&mut link, Entry::Batch { passes, failures }).unwrap();
    let run = link.status().unwrap().run.unwrap();
    assert_eq!((run.verdict(), run.progress.counts.counts().n), (Some(Verdict::H1), 300));
}

/// QEMU's debugger port, for single steps.
struct Debugger(BufReader<TcpStream>);

impl Debugger {
    fn send(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    fn await_stop(&mut self) {
        self.0.skip_until(b'#').unwrap();
        self.0.read_exact(&mut [0; 2]).unwrap();
    }

    fn step(&mut self) {
        self.send(b"+$s#73");
        self.await_stop();
    }

    /// The instructions from a change of the strobe to that of the acknowledge.
    fn count(&mut self, pins: &mut Pins, entry: Entry, strobe: bool) -> usize {
        pins.drive(entry, strobe).unwrap();
        let is_answered = |_: &usize| {
            self.step();
            pins.is_acknowledged().unwrap() == strobe
        };
        (1..100_000).find(is_answered).unwrap()
    }
}

/// The strobe rises at points all over the main loop, so the counts include the wait for the poll.
#[test]
fn a_pass_is_acknowledged_within_400_instructions() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let chardev = format!("socket,id=debugger,host=127.0.0.1,port={port},nodelay=on");
    let options = ["-icount", "shift=6", "-chardev", &chardev, "-gdb", "chardev:debugger"];
    let board = Qemu::boot_with(&MICROBIT, &options).unwrap();
    let channel = listener.accept().unwrap().0;
    channel.set_nodelay(true).unwrap();
    channel.set_read_timeout(Some(std::time::Duration::from_secs(20))).unwrap();
    let mut debugger = Debugger(BufReader::new(channel));
    let (mut link, mut pins) = (board.link().unwrap(), board.pins().unwrap());
    let settings = Settings { debounce: Some(0), ..Settings::default() };
    start(
        &mut link,
        ONE_IN_FIVE,
        &NewRun { source: Source::Sensor, settings, ..NewRun::default() },
    );
    pins.present(PASS).unwrap();
    link.weigh().unwrap();
    debugger.send(b"\x03");
    debugger.await_stop();

    let mut unit = |entry, delay| {
        (0..delay).for_each(|_| debugger.step());
        [true, false].map(|strobe| debugger.count(&mut pins, entry, strobe))
    };
    let mut passes: Vec<_> = (0..21).map(|index| unit(PASS, 7 * index)).collect();
    passes.sort();
    let failure = unit(FAIL, 0);
    println!("to raise and to drop the acknowledge: a failure {failure:?}, passes {passes:?}");
    // The slowest may have met the LEDs' turn.
    assert!(passes[18][0] < 400, "{passes:?}");
    assert!(failure[0] < 21_000, "{failure:?}");
}
