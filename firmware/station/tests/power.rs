//! Power cuts at every step of the flash, and damage to every byte of it.

mod mock;

use std::cell::Cell;

use deciban::sequential::{Counts, Outcome, Verdict};
use deciban_station::sensor::{Kind, Reading, Sensor};
use deciban_station::store::{ERASED, Flash, PAGE, Setup};
use deciban_station::wire::{Command, Refusal, Stop, pack};
use deciban_station::{CHECKPOINT_ENTRIES, Ending, Entry, Indicator, Run, Source, Station};
use mock::{Chip, Random, SETUP, Tear, all_runs, image, start};

const PASS: Entry = Entry::Single(Outcome::Pass);
const FAIL: Entry = Entry::Single(Outcome::Fail);

/// A day's lots, each with its source and every how many entries a failure and an invalid
/// reading come. The third is abandoned.
const DAY: [(&str, Source, u64, u64); 5] = [
    ("A", Source::Sensor, 45, 25),
    ("B", Source::Host, 20, 1000),
    ("A", Source::Sensor, 1000, 1000),
    ("C", Source::Sensor, 1000, 2),
    ("A", Source::Host, 1000, 30),
];

fn entry(run: &Run, position: u64) -> Entry {
    let (.., failing, invalid) = DAY[run.number as usize - 1];
    match position + 1 {
        count if count % failing == 0 => FAIL,
        count if count % invalid == 0 => Entry::Invalid,
        _ => PASS,
    }
}

/// The verdict pins, as the world sees them: not at all once the power has gone.
struct Lamp<'a>(&'a Chip, &'a Cell<Option<Verdict>>);

impl Indicator for Lamp<'_> {
    fn show(&mut self, verdict: Option<Verdict>) {
        if self.0.has_power() {
            self.1.set(verdict);
        }
    }
}

/// One unit, which notes the verdict that was showing when it was acknowledged.
struct Unit<'a>(Entry, &'a Cell<Option<Verdict>>, Option<Option<Verdict>>);

impl Sensor for Unit<'_> {
    fn read(&mut self, _: u32) -> Option<Reading> {
        Some(if let Entry::Single(outcome) = self.0 {
            Reading::Result(outcome)
        } else {
            Reading::Invalid
        })
    }

    fn acknowledge(&mut self) {
        self.2 = Some(self.1.get());
    }
}

/// Does the next thing that the day calls for. Says if there was one.
fn work(station: &mut Station<&Chip, Lamp<'_>>, Lamp(chip, shown): Lamp<'_>) -> bool {
    let Some(run) = station.run().filter(|run| run.verdict().is_none()).cloned() else {
        let next = station.run().map_or(0, |run| run.number as usize);
        let Some(&(lot, source, ..)) = DAY.get(next) else { return false };
        // Each lot has a plan of its own, so that loading is cut too.
        _ = start(station, &image(Setup { max_invalid: 15 + next as u64, ..SETUP }), lot, source);
        return true;
    };
    let position = run.progress.entries;
    if run.number == 3 && position >= 10 {
        _ = station.execute(&Command::Stop { run: 3, position, why: Stop::Abandon });
    } else if run.source == Source::Host {
        let packed = &pack((position..position + 7).map(|at| entry(&run, at)));
        _ = station.execute(&Command::Readings { run: run.number, position, packed });
    } else {
        let mut unit = Unit(entry(&run, position), shown, None);
        station.sample(&mut unit, 0);
        let verdict = station.run().unwrap().verdict();
        assert!(unit.2 == Some(verdict) || !chip.has_power());
    }
    true
}

/// Works through the day with the cuts that `next_cut` gives, and checks each recovery.
fn day(chip: &Chip, mut next_cut: impl FnMut() -> Option<(u64, Tear)>) -> Vec<Run> {
    let (shown, mut promised) = (Cell::new(None), None::<Run>);
    loop {
        chip.cut.set(next_cut().map(|(after, tear)| (chip.steps.get() + after, tear)));
        let was_shown = shown.get();
        let mut station = Station::new(chip, Lamp(chip, &shown), Kind::Judging);
        if let Some(before) = promised.as_ref().filter(|_| chip.has_power()) {
            let after = station.run().unwrap();
            let (old, new) = (before.progress, after.progress);
            let is_kept = new.counts.failures >= old.counts.failures
                && new.invalid >= old.invalid
                && new.entries + CHECKPOINT_ENTRIES > old.entries
                && (old.ending.is_none() || new == old)
                && (was_shown.is_none() || shown.get() == was_shown);
            let is_next = after.number == before.number + 1 && old.ending.is_some();
            assert!(is_next || after.number == before.number && is_kept, "{before:?} {after:?}");
        }
        while chip.has_power() {
            promised = station.run().cloned();
            if !work(&mut station, Lamp(chip, &shown)) {
                let unmarked = |run| Run { resets: 0, first_record: 0, ..run };
                return all_runs(&mut station).into_iter().map(unmarked).collect();
            }
        }
    }
}

#[test]
fn a_cut_at_any_step_changes_no_run() {
    let chip = Chip::filled_with(ERASED);
    let expected = day(&chip, || None);
    let outline = |run: &Run| (run.attempt, run.progress.ending.unwrap(), run.progress.counts);
    let counts = |n, failures| Counts { n, failures };
    // From the plan's table: row 4 accepts from 215, and row 3 rejects until 62.
    assert_eq!(
        expected.iter().map(outline).collect::<Vec<_>>(),
        [
            (1, Ending::Decided(Verdict::Accept), counts(215, 4)),
            (1, Ending::Decided(Verdict::Reject), counts(60, 3)),
            (2, Ending::Abandoned, counts(10, 0)),
            (1, Ending::TooManyInvalid, counts(19, 0)),
            (3, Ending::Decided(Verdict::Accept), counts(55, 0)),
        ]
    );
    println!("{} steps, {} of them erases", chip.steps.get(), chip.erases.get());
    for step in 0..chip.steps.get() {
        for tear in [Tear::Nothing, Tear::SomeBits, Tear::FewBits, Tear::All] {
            let mut cut = Some((step, tear));
            assert_eq!(day(&Chip::filled_with(ERASED), || cut.take()), expected, "{step} {tear:?}");
        }
    }
}

#[test]
fn a_lasting_brown_out_changes_no_run() {
    let expected = day(&Chip::filled_with(ERASED), || None);
    for seed in 1..=30 {
        let mut random = Random(seed);
        let next_cut = || {
            // Mostly too short for one record, so that torn ones fill whole pages.
            let longest = if random.below(20) == 0 { 400 } else { 25 };
            Some((random.below(longest) as u64, [Tear::SomeBits, Tear::FewBits][random.below(2)]))
        };
        assert_eq!(day(&Chip::filled_with(ERASED), next_cut), expected, "seed {seed}");
    }
}

/// A station whose open run has had this many invalid readings, and so one more record.
fn with_records(chip: &Chip, readings: u64) -> Run {
    let mut station = Station::new(chip, (), Kind::Judging);
    start(&mut station, &image(Setup { max_invalid: 1 << 20, ..SETUP }), "A", Source::Host)
        .unwrap();
    for position in 0..readings {
        station.execute(&Command::Readings { run: 1, position, packed: &[0b11] }).unwrap();
    }
    station.run().unwrap().clone()
}

#[test]
fn damage_is_harmless_or_a_fault() {
    // The newest record is the first of all, the last of a page, and the first after a wrap.
    for readings in [0, 15, 32] {
        let chip = Chip::filled_with(ERASED);
        let expected = with_records(&chip, readings);
        let newest = (<&Chip>::PLAN_PAGES * PAGE + 128 * (readings as usize % 32)..).take(124);
        let vital: Vec<usize> = newest.chain(0..256).collect();
        for byte in 0..<&Chip>::BYTES {
            let flip = || chip.words.borrow_mut()[byte / 4] ^= 1 << (byte % 4 * 8 + byte % 7);
            flip();
            let found = Station::new(&chip, (), Kind::Judging).run().unwrap().clone();
            let is_fault = found.progress.ending == Some(Ending::Damaged);
            assert!(is_fault || found == expected && !vital.contains(&byte), "byte {byte}");
            flip();
        }
    }
}

#[test]
fn a_damaged_journal_stays_a_fault_until_its_run_is_abandoned() {
    for step in 0..40 {
        let chip = Chip::filled_with(ERASED);
        with_records(&chip, 8);
        chip.words.borrow_mut()[(<&Chip>::PLAN_PAGES + 1) * PAGE / 4 + 3] ^= 1;
        let abandon = Command::Stop { run: 1, position: 0, why: Stop::Abandon };
        let mut station = Station::new(&chip, (), Kind::Judging);
        assert_eq!(start(&mut station, &image(SETUP), "A", Source::Host), Err(Refusal::RunIsOpen));
        chip.cut.set(Some((chip.steps.get() + step, Tear::SomeBits)));
        _ = station.execute(&abandon);
        chip.cut.set(None);

        let mut station = Station::new(&chip, (), Kind::Judging);
        assert_eq!(station.run().unwrap().verdict(), Some(Verdict::Fault), "step {step}");
        station.execute(&abandon).unwrap();
        start(&mut station, &image(SETUP), "A", Source::Host).unwrap();
        let run = Station::new(&chip, (), Kind::Judging).run().unwrap().clone();
        assert_eq!((run.number, run.attempt, run.verdict()), (2, 2, None));
    }
}

#[test]
fn flash_that_takes_no_write_turns_an_accept_into_a_fault() {
    let (chip, shown) = (Chip::filled_with(ERASED), Cell::new(None));
    let mut station = Station::new(&chip, (), Kind::Judging);
    start(&mut station, &image(SETUP), "A", Source::Sensor).unwrap();
    chip.cut.set(Some((chip.steps.get(), Tear::Nothing)));
    let is_acknowledged = |_: &u64| {
        let mut unit = Unit(PASS, &shown, None);
        station.sample(&mut unit, 0);
        unit.2.is_some()
    };
    assert_eq!((0..99).filter(is_acknowledged).count(), 54);
    assert_eq!(station.run().unwrap().progress.ending, Some(Ending::FlashFailed));
}

#[test]
fn only_blank_flash_is_a_fresh_station() {
    let verdict =
        |word| Station::new(&Chip::filled_with(word), (), Kind::Judging).run().map(Run::verdict);
    assert_eq!([ERASED, 0, 0x5a5a_5a5a].map(verdict), [None, None, Some(Some(Verdict::Fault))]);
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
