//! The real images under QEMU, reset and switched off in the middle of their work.

mod common;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use common::{Folder, MICROBIT, MPS2, ONE_IN_FIVE, checkout, uniform};
use deciban::sequential::{Outcome, Verdict};
use deciban_host::device::{Feeder, Link, NewRun, Qemu};
use deciban_host::inspection::Inspection;
use deciban_host::plan_file::PlanFile;
use deciban_station::wire::Records;
use deciban_station::{Entry, Run, Source};

const STORE: Range<usize> = 0x18000..0x40000;

/// The RAM above the first 1.5 KiB, beyond which QEMU would refuse to load the image's statics.
const STACK: Range<usize> = 0x2000_0600..0x2000_4000;

const ON_MEASUREMENTS: &str = "--aql 1% --rql 5% --distribution normal --within 0,inf";

fn start(link: &mut Link, plan: &str, source: Source) -> Run {
    let file = PlanFile::load(&Folder::with_plan(plan).path("plan.toml")).unwrap();
    link.start(&file, &NewRun { source, ..NewRun::default() }).unwrap()
}

fn boot_with(contents: &Path, address: usize) -> Qemu {
    let loader = format!("loader,file={},addr={address},force-raw=on", contents.display());
    Qemu::boot_with(&MICROBIT, &["-device", &loader]).unwrap()
}

/// Switches the micro:bit off wherever it is, and on again with nothing but its flash.
fn cut(board: &mut Qemu) {
    let folder = Folder::new();
    board.monitor.freeze(STORE, &folder.path("store")).unwrap();
    *board = boot_with(&folder.path("store"), STORE.start);
}

type Blow = fn(&mut Qemu);

struct Victim {
    board: Qemu,
    uart: TcpStream,
    /// What to do to the board soon after the next request, and how soon.
    blow: Option<(Blow, Duration)>,
}

#[derive(Clone)]
struct Line(Arc<Mutex<Victim>>);

impl Write for Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let victim = &mut *self.0.lock().unwrap();
        victim.uart.write_all(bytes)?;
        if let Some((blow, delay)) = victim.blow.take() {
            thread::sleep(delay);
            blow(&mut victim.board);
            victim.uart = victim.board.uart().unwrap();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Line {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.lock().unwrap().uart.read(buffer)
    }
}

/// Feeds a run in frames of 7, each with a blow, and returns the board's verdict and n.
fn survive(image: &Path, resets: usize, cuts: usize) -> (Option<Verdict>, u64) {
    let board = Qemu::boot(image).unwrap();
    let line =
        Line(Arc::new(Mutex::new(Victim { uart: board.uart().unwrap(), board, blow: None })));
    let (mut link, mut random) = (Link::over(line.clone()).unwrap(), uniform(4));
    let mut feeder = Feeder::new(&start(&mut link, ONE_IN_FIVE, Source::Host), 0);
    let reset: Blow = |board| board.monitor.reset().unwrap();
    // QEMU loads the saved flash again at each reset, so the cuts have to come last.
    let mut blows = [reset].repeat(resets).into_iter().chain([cut as Blow].repeat(cuts));
    for frame in 0..60 {
        for position in 7 * frame + 1..=7 * frame + 7 {
            let outcome = if position % 42 == 0 { Outcome::Fail } else { Outcome::Pass };
            feeder.push(&mut link, Entry::Single(outcome)).unwrap();
        }
        let delay = Duration::from_secs_f64(0.003 * random());
        line.0.lock().unwrap().blow = blows.next().map(|blow| (blow, delay));
        feeder.flush(&mut link).unwrap();
        let run = link.status().unwrap().run.unwrap();
        let n = (7 * frame + 7).min(335);
        // Passes since the last record may be gone for now: the next frame brings them again.
        assert_eq!(run.progress.counts.counts().failures, n / 42);
        assert!((n / 42 * 42..=n).contains(&run.progress.counts.counts().n));
    }
    let run = link.status().unwrap().run.unwrap();
    (run.verdict(), run.progress.counts.counts().n)
}

/// With a failure in every 42, the table accepts at 335 with 7. The last twelve cuts come after that.
#[test]
fn thirty_resets_and_thirty_cuts_change_nothing_on_the_microbit() {
    assert_eq!(survive(&MICROBIT, 30, 30), (Some(Verdict::Accept), 335));
}

#[test]
fn resets_change_nothing_on_the_mps2() {
    assert_eq!(survive(&MPS2, 10, 0), (Some(Verdict::Accept), 335));
}

#[test]
fn resets_and_cuts_lose_no_measurement() {
    let board = Qemu::boot(&MICROBIT).unwrap();
    let line =
        Line(Arc::new(Mutex::new(Victim { uart: board.uart().unwrap(), board, blow: None })));
    let (mut link, mut random) = (Link::over(line.clone()).unwrap(), uniform(4));
    let mut feeder = Feeder::new(&start(&mut link, ON_MEASUREMENTS, Source::Host), 0);
    let file = PlanFile::load(&Folder::with_plan(ON_MEASUREMENTS).path("plan.toml")).unwrap();
    let mut on_host = Inspection::new(file, Default::default()).unwrap();
    let reset: Blow = |board| board.monitor.reset().unwrap();
    let mut blows = [reset; 12].into_iter().chain([cut as Blow; 12]);
    while !on_host.has_ended() {
        // These lie between a good lot and a bad one, so that the run is long.
        for sign in [1.0, -1.0] {
            let entry = Entry::Value(2.1 + sign * (0.8 + 0.4 * random()));
            feeder.push(&mut link, entry).unwrap();
            on_host.take(entry, Default::default).unwrap();
        }
        let delay = Duration::from_secs_f64(0.003 * random());
        line.0.lock().unwrap().blow = blows.next().map(|blow| (blow, delay));
        feeder.flush(&mut link).unwrap();
        assert_eq!(link.status().unwrap().run.unwrap().progress, on_host.progress());
    }
    assert!(blows.next().is_none());
}

#[test]
fn a_run_on_the_pins_keeps_its_failures_and_its_verdict() {
    let mut board = Qemu::boot(&MICROBIT).unwrap();
    start(&mut board.link().unwrap(), ONE_IN_FIVE, Source::Sensor);
    for failures in [1, 2] {
        let mut pins = board.pins().unwrap();
        for outcome in [Outcome::Pass, Outcome::Fail] {
            pins.present(Entry::Single(outcome)).unwrap();
        }
        cut(&mut board);
        let run = board.link().unwrap().status().unwrap().run.unwrap();
        assert_eq!((run.progress.counts.counts().failures, run.resets), (failures, 1));
    }
    assert_eq!(board.pins().unwrap().verdict().unwrap(), ["reject", "done"]);
}

/// The 0.1.0 image left this flash after three failures of its 141st lot, one in every 42 units.
#[test]
fn a_run_of_format_1_goes_on_after_an_update() {
    let sample = checkout().join("firmware/station/tests/samples/microbit-1.bin");
    let mut board = boot_with(&sample, STORE.start);
    let mut link = board.link().unwrap();
    let run = link.status().unwrap().run.unwrap();
    assert_eq!(
        (run.lot.as_str(), run.verdict(), run.progress.counts.counts().n),
        ("L141", None, 126)
    );
    for number in 25..=140 {
        let (_, past) = link.recall(Records::History, number - 1).unwrap().0.unwrap();
        let verdict = if number % 2 == 1 { Verdict::Accept } else { Verdict::Reject };
        assert_eq!((past.number, past.verdict()), (number, Some(verdict)));
    }
    let mut feeder = Feeder::new(&run, 126);
    for position in 127..=400 {
        let outcome = if position % 42 == 0 { Outcome::Fail } else { Outcome::Pass };
        feeder.push(&mut link, Entry::Single(outcome)).unwrap();
    }
    feeder.flush(&mut link).unwrap();
    cut(&mut board);
    let run = board.link().unwrap().status().unwrap().run.unwrap();
    assert_eq!((run.verdict(), run.progress.counts.counts().n), (Some(Verdict::Accept), 335));
}

/// RAM is painted before the board starts; what stays painted was never needed.
#[test]
fn the_microbit_needs_at_most_8_kib_of_ram() {
    const PAINT: u8 = 0xa5;
    let folder = Folder::new();
    let mut board =
        boot_with(&folder.write("paint", vec![PAINT; STACK.len()]).path("paint"), STACK.start);
    let mut link = board.link().unwrap();
    let mut feeder = Feeder::new(&start(&mut link, ON_MEASUREMENTS, Source::Host), 0);
    [0.3, 0.4].into_iter().for_each(|value| feeder.push(&mut link, Entry::Value(value)).unwrap());
    feeder.finish(&mut link).unwrap();
    assert!(link.weigh().unwrap().0.is_some());
    for plan in [ONE_IN_FIVE, "--h0 'beta(2,8) in [0.1,0.2]' --h1 cauchy(0.3,0.1) --max-n 30"] {
        let mut feeder = Feeder::new(&start(&mut link, plan, Source::Host), 0);
        feeder.push(&mut link, Entry::Single(Outcome::Fail)).unwrap();
        feeder.finish(&mut link).unwrap();
        assert!(link.weigh().unwrap().0.is_some());
    }
    board.monitor.freeze(STACK, &folder.path("ram")).unwrap();
    let ram = std::fs::read(folder.path("ram")).unwrap();
    let used = STACK.len() - ram.split(|&byte| byte != PAINT).map(<[u8]>::len).max().unwrap();
    println!("{used} bytes of stack");
    assert!(STACK.start - 0x2000_0000 + used <= 8 * 1024, "{used} bytes");
}
