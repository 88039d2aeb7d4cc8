//! The station as the serial line sees it.

mod mock;

use crc::{CRC_32_ISO_HDLC, Crc};
use deciban::sequential::{Chart, Counts, Edge, Verdict};
use deciban_station::sensor::Kind;
use deciban_station::store::Setup;
use deciban_station::wire::*;
use deciban_station::{Ending, Progress, Run, Source, Station};
use mock::{Chip, ERASED, Line, Random, SETUP, all_runs, charted_image, counts, image, start};

const CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
const HEADER: Header = Header { protocol: PROTOCOL, sequence: 7 };
const EDGE: Edge =
    Edge { row: 10, start: -3, slope: 200, before: Some(Verdict::Reject), beyond: None };

fn serve(server: &mut Server, station: &mut Station<'_, &Chip, ()>, bytes: &[u8]) -> Vec<u8> {
    let mut line = Line { to_board: bytes.to_vec().into(), to_host: Vec::new() };
    while !line.to_board.is_empty() {
        server.serve(station, &mut line).unwrap();
    }
    line.to_host
}

fn readings(position: u64, packed: &[u8]) -> Command<'_> {
    Command::Readings { run: 1, position, packed }
}

/// The examples in the manual were encoded from its own description, without this crate.
#[track_caller]
fn assert_in_manual(name: &str, bytes: &[u8]) {
    let manual = include_str!("../../../docs/formats.md");
    let example =
        manual.split_once(&format!("```{name}\n")).unwrap().1.split("```").next().unwrap();
    let words = example.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace());
    let byte = |word: &str| {
        let (hex, times) = word.split_once('*').unwrap_or((word, "1"));
        vec![u8::from_str_radix(hex, 16).unwrap(); times.parse().unwrap()]
    };
    assert_eq!(words.flat_map(byte).collect::<Vec<_>>(), bytes, "{name}");
}

#[test]
fn the_bytes_are_those_of_the_manual() {
    let chart = Chart { schedule: SETUP.plan.schedule, unit: 256, rows: 11, edges: [EDGE] };
    assert_in_manual("image", &charted_image(SETUP, chart).1);

    let chip = Chip::filled_with(ERASED);
    let mut station = chip.boot((), Kind::Judging);
    start(&mut station, &image(SETUP), "A7", Source::Host).unwrap();
    let request = (HEADER, readings(0, &[0b0110_0101, 0b01]));
    let frame = encode(&request, &mut [0; MAX_FRAME]).unwrap().to_vec();
    assert_in_manual("request", &frame);
    assert_in_manual("reply", &serve(&mut Server::default(), &mut station, &frame));
    assert_in_manual("slot", &chip.bytes.borrow()[Chip::JOURNAL + 128..][..128]);

    let payloads =
        commands().map(|command| postcard::to_slice(&command, &mut [0; 99]).unwrap().to_vec());
    assert_in_manual("commands", &payloads.concat());
}

fn commands() -> [Command<'static>; 9] {
    let lot = "A7".try_into().unwrap();
    [
        Command::Hello,
        Command::Weigh,
        Command::Recall { records: Records::History, from: 300 },
        Command::Load { block: 2, bytes: &[1, 2, 3, 4] },
        Command::Start(Start { run: 2, lot, image: 9, source: Source::Sensor, retest: false }),
        readings(0, &[0b0110_0101, 0b01]),
        Command::Batch { run: 1, position: 3, passes: 48, failures: 2 },
        Command::Stop { run: 1, position: 4, why: Stop::Abandon },
        Command::Limits,
    ]
}

#[test]
fn the_longest_reply_fits_a_frame() {
    let (most, counts) = (u64::MAX, Counts { n: u64::MAX, failures: u64::MAX });
    let ending = Some(Ending::Decided(Verdict::Fault));
    let progress = Progress { entries: most, counts, invalid: most, ending };
    let [number, attempt, plan, image, first_record, resets] = [u32::MAX; 6];
    let (lot, source) = ("x".repeat(32).as_str().try_into().unwrap(), Source::Host);
    let run = Run { number, lot, attempt, plan, image, source, first_record, resets, progress };
    assert!(postcard::to_slice(&run, &mut [0; 115]).is_ok(), "nor a slot of the journal");
    let result = Ok(Answer::Record(Some((u32::MAX, run.clone()))));
    let reply = Reply { result, status: Status { run: Some(run), saved: most } };
    assert!(
        encode(&(Header { sequence: u16::MAX, ..HEADER }, reply), &mut [0; MAX_FRAME]).is_some()
    );
}

#[test]
fn each_entry_counts_once_and_none_after_a_gap() {
    let chip = Chip::filled_with(ERASED);
    let mut station = chip.boot((), Kind::Judging);
    assert_eq!(station.execute(&readings(0, &[1])), Err(Refusal::WrongRun));
    start(&mut station, &image(SETUP), "", Source::Host).unwrap();
    let mut ask = |command| {
        let refusal = station.execute(&command).err();
        let run = station.run().unwrap();
        (refusal, counts(run).n, counts(run).failures, run.verdict())
    };
    assert_eq!(ask(readings(0, &[0b0110_0101, 0b01])), (None, 5, 1, None));
    assert_eq!(ask(readings(0, &[0b0110_0101, 0b01])), (None, 5, 1, None), "a repeat");
    assert_eq!(ask(readings(2, &[0b0101_0110])), (None, 6, 1, None), "an overlap");
    assert_eq!(ask(readings(7, &[0x55; 99])), (Some(Refusal::Gap), 6, 1, None));
    assert_eq!(ask(Command::Load { block: 0, bytes: &[] }).0, Some(Refusal::RunIsOpen));
    let rejected = (None, 7, 2, Some(Verdict::Reject));
    assert_eq!(ask(readings(6, &[0b0101_0110])), rejected);
    assert_eq!(ask(readings(7, &[0x55; 99])), rejected);
    assert_eq!(ask(Command::Stop { run: 1, position: 7, why: Stop::Abandon }), rejected);
}

#[test]
fn a_lot_is_tested_again_only_on_purpose() {
    let chip = Chip::filled_with(ERASED);
    let mut station = chip.boot((), Kind::Judging);
    let unsound =
        Setup { plan: deciban::sequential::Plan { bf10: f64::NAN, ..SETUP.plan }, ..SETUP };
    assert_eq!(start(&mut station, &image(unsound), "A", Source::Host), Err(Refusal::BadPlan));
    for (run, lot) in [(1, "A"), (2, "B")] {
        start(&mut station, &image(SETUP), lot, Source::Host).unwrap();
        station.execute(&Command::Stop { run, position: 0, why: Stop::Abandon }).unwrap();
    }
    let again = |retest| {
        let (lot, image) = ("A".try_into().unwrap(), image(SETUP).0);
        Command::Start(Start { run: 3, lot, image, source: Source::Host, retest })
    };
    assert_eq!(station.execute(&again(false)), Err(Refusal::TestedBefore));
    for _repeat in 0..2 {
        station.execute(&again(true)).unwrap();
    }
    let runs: Vec<_> =
        all_runs(&mut station).iter().map(|run| (run.attempt, run.progress.ending)).collect();
    assert_eq!(runs, [(1, Some(Ending::Abandoned)), (1, Some(Ending::Abandoned)), (2, None)]);
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    for _ in 0..random.below(4) {
        let (at, byte) = (random.below(bytes.len()), random.word() as u8);
        match random.below(4) {
            0 => bytes[at] = byte,
            1 => bytes[at] ^= 1 << (byte % 8),
            2 => drop(bytes.splice(at..at, vec![byte | 0x80; usize::from(byte % 10)])),
            _ => bytes.truncate(at + 1),
        }
    }
}

/// Most frames get a sound checksum after their mutation, so that they reach the station.
#[test]
fn a_million_random_and_mutated_frames_change_no_verdict() {
    let (chip, mut random) = (Chip::filled_with(0), Random(2027));
    let (mut station, mut server) = (chip.boot((), Kind::Judging), Server::default());
    // The plan's own lines, since a station refuses the chart of another: n = 40.02 f - 58.07 and
    // n = 40.02 f + 54.81.
    let reject = Edge { row: 0, start: -14_866, slope: 10_246, ..EDGE };
    let accept = Edge { start: 14_032, before: None, beyond: Some(Verdict::Accept), ..reject };
    let edges = [reject, accept, EDGE];
    let chart = Chart { schedule: SETUP.plan.schedule, unit: 256, rows: 11, edges };
    let (mut answered, mut runs) = (0, 0);
    for frame in 0..1_000_000 {
        if frame % 50 == 0 {
            let run = station.run().map_or(0, |run| run.number);
            _ = station.execute(&Command::Stop { run, position: 0, why: Stop::Abandon });
            let (_, mut bytes) = charted_image(SETUP, chart);
            for _ in 0..random.below(6) {
                bytes[[0, 256, 288][random.below(3)] + random.below(64)] = random.word() as u8;
            }
            runs += u32::from(
                start(&mut station, &(CRC.checksum(&bytes), bytes), "", Source::Host).is_ok(),
            );
        }
        let before = station.run().cloned().unwrap_or_default();
        let (run, position) = (before.number, before.progress.entries);
        let noise: Vec<u8> = (0..=random.below(12)).map(|_| random.word() as u8 | 0x11).collect();
        let command = match random.below(12) {
            8 | 9 => Command::Readings { run, position, packed: &noise },
            10 => {
                Command::Batch { run, position, passes: u64::MAX >> random.below(64), failures: 1 }
            }
            index => commands()[index % 8].clone(),
        };
        let mut payload = postcard::to_slice(&(HEADER, command), &mut [0; 99]).unwrap().to_vec();
        mutate(&mut payload, &mut random);
        payload.extend(CRC.checksum(&payload).to_le_bytes());
        let mut bytes = vec![0; payload.len() + 3];
        cobs::encode(&payload, &mut bytes[1..]);
        match random.below(10) {
            0 => bytes = (0..random.below(300)).map(|_| random.word() as u8).collect(),
            1 => mutate(&mut bytes, &mut random),
            _ => {}
        }
        answered += u32::from(!serve(&mut server, &mut station, &bytes).is_empty());
        let after = station.run().cloned().unwrap_or_default();
        assert!(before.is_open() || after.number != run || after == before, "{before:?} {after:?}");
    }
    assert!(answered > 700_000 && runs > 5_000, "{answered} answers, {runs} runs");
}
