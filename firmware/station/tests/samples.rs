//! Stores as released firmware left them in the middle of a run. Every later release opens them.
//!
//! In each, lots L1 to L140 have been tested under AQL 1% and RQL 5%, and both rings have wrapped.
//! Every 45th unit of an odd lot fails, and every 20th of an even one. L141, in which every 42nd
//! fails, has reached its third failure.

mod mock;

use deciban::sequential::{Counts, Outcome, Verdict};
use deciban_station::sensor::Kind;
use deciban_station::store::{RangeError, Store};
use deciban_station::wire::{Answer, Command, Records, Refusal, Start, pack};
use deciban_station::{Entry, Run, Source, Station};
use embedded_storage::nor_flash::NorFlash;
use mock::{AnyRun, Chip, ERASED, SETUP, all_runs, counts, image, start};

/// Sends the units of the current run one by one, up to position `end` or its verdict.
fn feed(station: &mut Station<'_, impl NorFlash, ()>, failing: u64, end: u64) {
    let Run { number: run, progress, .. } = *station.run().unwrap();
    for position in progress.entries..end {
        let outcome = if (position + 1) % failing == 0 { Outcome::Fail } else { Outcome::Pass };
        let packed = &pack([Entry::Single(outcome)].into_iter());
        station.execute(&Command::Readings { run, position, packed }).unwrap();
    }
}

fn outline(run: &AnyRun) -> (u32, String, Option<Verdict>, Counts) {
    (run.number, run.lot.to_string(), run.verdict(), counts(run))
}

/// The plan's table accepts 3 failures from n = 175 and 7 from 335, and rejects 3 until 62.
fn expected(number: u32, is_finished: bool) -> (u32, String, Option<Verdict>, Counts) {
    let (verdict, n, failures) = match number {
        141 if is_finished => (Some(Verdict::Accept), 335, 7),
        141 => (None, 126, 3),
        _ if number % 2 == 1 => (Some(Verdict::Accept), 175, 3),
        _ => (Some(Verdict::Reject), 60, 3),
    };
    (number, format!("L{number}"), verdict, Counts { n, failures })
}

/// `oldest` is the first run that the history still has, and `records` what the journal has.
fn opens_and_goes_on<const E: usize, const W: usize>(bytes: &[u8], oldest: u32, records: usize) {
    let chip = Chip::<E, W>::holding(bytes.to_vec());
    let mut station = chip.boot((), Kind::Judging);
    let found: Vec<_> = all_runs(&mut station).iter().map(outline).collect();
    assert_eq!(found, (oldest..=141).map(|number| expected(number, false)).collect::<Vec<_>>());
    let mut recall =
        |from| match station.execute(&Command::Recall { records: Records::Journal, from }) {
            Ok(Answer::Record(record)) => record.map(|(sequence, _)| sequence),
            other => panic!("{other:?}"),
        };
    assert_eq!(std::iter::successors(recall(0), |last| recall(last + 1)).count(), records);
    assert_eq!(chip.steps.get(), 0, "opening changes nothing");

    feed(&mut station, 42, 400);
    let mut station = chip.boot((), Kind::Judging);
    assert_eq!(outline(station.run().unwrap()), expected(141, true));
    let (image, source) = (station.run().unwrap().image, Source::Host);
    let again = |retest| {
        Command::Start(Start { run: 142, lot: "L140".try_into().unwrap(), image, source, retest })
    };
    assert_eq!(station.execute(&again(false)), Err(Refusal::TestedBefore));
    station.execute(&again(true)).unwrap();
    assert_eq!(chip.boot((), Kind::Judging).run().unwrap().attempt, 2);
}

/// Saved from the 0.1.0 image under QEMU.
#[test]
fn a_microbit_of_format_1_opens_and_goes_on() {
    opens_and_goes_on::<1024, 4>(include_bytes!("samples/microbit-1.bin"), 25, 626);
}

#[test]
fn other_flashes_of_format_1_open_and_go_on() {
    opens_and_goes_on::<2048, 8>(include_bytes!("samples/erase-2048-write-8-1.bin"), 106, 94);
    opens_and_goes_on::<4096, 256>(include_bytes!("samples/erase-4096-write-256-1.bin"), 129, 18);
}

#[test]
fn a_range_that_cannot_hold_a_store_is_refused() {
    let chip = Chip::<4096, 256>::holding(vec![ERASED; 0x10000]);
    let refusal = |range| Store::new(&chip, range).err();
    assert_eq!(refusal(0x1000..0x9000), None);
    assert_eq!(refusal(0x1000..0x8000), Some(RangeError::TooSmall { needs: 32 * 1024 }));
    assert_eq!(refusal(0x0400..0x9000), Some(RangeError::NotAligned));
    assert_eq!(refusal(0x8000..0x11000), Some(RangeError::OutOfBounds));
}

#[test]
fn a_store_stays_within_its_range() {
    let chip =
        Chip::<2048, 8>::holding([[0x5a; 0x4000], [ERASED; 0x4000], [0x5a; 0x4000]].concat());
    let store = Store::new(&chip, 0x4000..0x8000).unwrap();
    let mut station = Station::new(&store, (), Kind::Judging);
    for _ in 0..100 {
        start(&mut station, &image(SETUP), "", Source::Host).unwrap();
        feed(&mut station, 20, 60);
    }
    let beyond = Command::Load { block: 16, bytes: &[0; 128] };
    assert_eq!(station.execute(&beyond), Err(Refusal::Unreadable));
    let bytes = chip.bytes.borrow();
    assert!(bytes[..0x4000].iter().chain(&bytes[0x8000..]).all(|&byte| byte == 0x5a));
}
