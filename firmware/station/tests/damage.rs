//! Damage to every byte of the store, and wear.

mod mock;

use deciban::sequential::Verdict;
use deciban_station::sensor::Kind;
use deciban_station::store::Setup;
use deciban_station::wire::{Command, Refusal, Stop};
use deciban_station::{Ending, Run, Source};
use mock::{AnyRun, Chip, ERASED, SETUP, Tear, image, start};

/// A station whose open run has had this many invalid readings, and so one more record.
fn with_records<const E: usize, const W: usize>(chip: &Chip<E, W>, readings: u64) -> AnyRun {
    let mut station = chip.boot((), Kind::Judging);
    start(&mut station, &image(Setup { max_invalid: 1 << 20, ..SETUP }), "A", Source::Host)
        .unwrap();
    for position in 0..readings {
        station.execute(&Command::Readings { run: 1, position, packed: &[0b11] }).unwrap();
    }
    station.run().unwrap().clone()
}

/// Flips a bit in each byte of the smallest store, whose journal is its second to fifth page.
fn flip_each_byte<const E: usize, const W: usize>(slot: usize) {
    let per_page = E / slot;
    // The newest record is the first of all, the last of a page, and the first after a wrap.
    for readings in [0, 2 * per_page - 1, 4 * per_page] {
        let chip = Chip::<E, W>::holding(vec![ERASED; 8 * E]);
        let expected = with_records(&chip, readings as u64);
        let newest = E * (1 + readings / per_page % 4) + slot * (readings % per_page);
        let second_block = W.max(128);
        let vital = [0..128, second_block..second_block + 128, newest..newest + 124];
        for byte in 0..8 * E {
            let flip = || chip.bytes.borrow_mut()[byte] ^= 1 << (byte % 7);
            flip();
            let found = chip.boot((), Kind::Judging).run().unwrap().clone();
            let is_fault = found.progress.ending == Some(Ending::Damaged);
            let is_vital = vital.iter().any(|range| range.contains(&byte));
            assert!(is_fault || found == expected && !is_vital, "byte {byte}");
            flip();
        }
    }
}

#[test]
fn damage_is_harmless_or_a_fault() {
    flip_each_byte::<1024, 4>(128);
    flip_each_byte::<2048, 8>(136);
    flip_each_byte::<4096, 256>(512);
}

#[test]
fn a_damaged_journal_stays_a_fault_until_its_run_is_abandoned() {
    for step in 0..40 {
        let chip = Chip::filled_with(ERASED);
        with_records(&chip, 8);
        chip.bytes.borrow_mut()[Chip::JOURNAL + 1024 + 12] ^= 1;
        let abandon = Command::Stop { run: 1, position: 0, why: Stop::Abandon };
        let mut station = chip.boot((), Kind::Judging);
        assert_eq!(start(&mut station, &image(SETUP), "A", Source::Host), Err(Refusal::RunIsOpen));
        chip.cut.set(Some((chip.steps.get() + step, Tear::SomeBits)));
        _ = station.execute(&abandon);
        chip.cut.set(None);

        let mut station = chip.boot((), Kind::Judging);
        assert_eq!(station.run().unwrap().verdict(), Some(Verdict::Fault), "step {step}");
        station.execute(&abandon).unwrap();
        start(&mut station, &image(SETUP), "A", Source::Host).unwrap();
        let run = chip.boot((), Kind::Judging).run().unwrap().clone();
        assert_eq!((run.number, run.attempt, run.verdict()), (2, 2, None));
    }
}

#[test]
fn only_blank_flash_is_a_fresh_station() {
    let verdict = |byte| Chip::filled_with(byte).boot((), Kind::Judging).run().map(Run::verdict);
    assert_eq!([ERASED, 0, 0x5a].map(verdict), [None, None, Some(Some(Verdict::Fault))]);
}

#[test]
fn eight_records_cost_one_erase() {
    let erases = |readings| {
        let chip = Chip::filled_with(ERASED);
        with_records(&chip, readings);
        chip.erases.get()
    };
    assert_eq!(erases(800) - erases(0), 100);
}
