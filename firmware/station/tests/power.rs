//! Power cuts at every step of the flash, for each size of page and of write.

mod mock;

use std::cell::Cell;

use deciban::sequential::{Counts, Outcome, Verdict};
use deciban_station::sensor::{Kind, Reading, Sensor};
use deciban_station::store::{Setup, Store};
use deciban_station::wire::{Command, Stop, pack};
use deciban_station::{CHECKPOINT_ENTRIES, Ending, Entry, Indicator, Run, Source, Station};
use embedded_storage::nor_flash::NorFlash;
use mock::{AnyRun, Chip, ERASED, Random, SETUP, Tear, all_runs, counts, image, start};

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

fn entry(lot: usize, position: u64) -> Entry {
    let (.., failing, invalid) = DAY[lot];
    match position + 1 {
        count if count % failing == 0 => FAIL,
        count if count % invalid == 0 => Entry::Invalid,
        _ => PASS,
    }
}

/// The verdict pins, as the world sees them: not at all once the power has gone.
#[derive(Clone, Copy)]
struct Lamp<'a>(&'a dyn Fn() -> bool, &'a Cell<Option<Verdict>>);

impl Indicator for Lamp<'_> {
    fn show(&mut self, verdict: Option<Verdict>) {
        if self.0() {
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
///
/// The day begins after `earlier` runs.
fn work(
    station: &mut Station<'_, impl NorFlash, Lamp<'_>>,
    Lamp(has_power, shown): Lamp<'_>,
    earlier: u32,
) -> bool {
    let next = (station.run().map_or(0, |run| run.number) - earlier) as usize;
    let Some(run) = station.run().filter(|run| run.verdict().is_none()).cloned() else {
        let Some(&(lot, source, ..)) = DAY.get(next) else { return false };
        // Each lot has a plan of its own, so that loading is cut too.
        _ = start(station, &image(Setup { max_invalid: 15 + next as u64, ..SETUP }), lot, source);
        return true;
    };
    let position = run.progress.entries;
    if next == 3 && position >= 10 {
        _ = station.execute(&Command::Stop { run: run.number, position, why: Stop::Abandon });
    } else if run.source == Source::Host {
        let packed = &pack((position..position + 7).map(|at| entry(next - 1, at)));
        _ = station.execute(&Command::Readings { run: run.number, position, packed });
    } else {
        let mut unit = Unit(entry(next - 1, position), shown, None);
        station.sample(&mut unit, 0);
        let verdict = station.run().unwrap().verdict();
        assert!(unit.2 == Some(verdict) || !has_power());
    }
    true
}

/// Works through the day with the cuts that `next_cut` gives, and checks each recovery.
fn day<const E: usize, const W: usize, const R: usize>(
    chip: &Chip<E, W, R>,
    mut next_cut: impl FnMut() -> Option<(u64, Tear)>,
) -> Vec<AnyRun> {
    let (shown, mut promised) = (Cell::new(None), None::<AnyRun>);
    let earlier = chip.boot((), Kind::Judging).run().map_or(0, |run| run.number);
    let lamp = Lamp(&|| chip.has_power(), &shown);
    loop {
        chip.cut.set(next_cut().map(|(after, tear)| (chip.steps.get() + after, tear)));
        let was_shown = shown.get();
        let mut station = chip.boot(lamp, Kind::Judging);
        if let Some(before) = promised.as_ref().filter(|_| chip.has_power()) {
            let after = station.run().unwrap();
            let (old, new) = (before.progress, after.progress);
            let is_kept = counts(after).failures >= counts(before).failures
                && new.invalid >= old.invalid
                && new.entries + CHECKPOINT_ENTRIES > old.entries
                && (old.ending.is_none() || new == old)
                && (was_shown.is_none() || shown.get() == was_shown);
            let is_next = after.number == before.number + 1 && old.ending.is_some();
            assert!(is_next || after.number == before.number && is_kept, "{before:?} {after:?}");
        }
        while chip.has_power() {
            promised = station.run().cloned();
            if !work(&mut station, lamp, earlier) {
                let unmarked = |run| Run { resets: 0, first_record: 0, ..run };
                let runs = all_runs(&mut station).into_iter().filter(|run| run.number > earlier);
                return runs.map(unmarked).collect();
            }
        }
    }
}

/// Checks the runs against the plan's table: row 4 accepts from 215, and row 3 rejects until 62.
fn check_day(runs: &[AnyRun]) {
    let outline = |run: &AnyRun| (run.attempt, run.progress.ending.unwrap(), counts(run));
    let at = |n, failures| Counts { n, failures };
    assert_eq!(
        runs.iter().map(outline).collect::<Vec<_>>(),
        [
            (1, Ending::Decided(Verdict::Accept), at(215, 4)),
            (1, Ending::Decided(Verdict::Reject), at(60, 3)),
            (2, Ending::Abandoned, at(10, 0)),
            (1, Ending::TooManyInvalid, at(19, 0)),
            (3, Ending::Decided(Verdict::Accept), at(55, 0)),
        ]
    );
}

/// Brings rings of these many slots to two short of their ends, so that both wrap in the day.
fn age(station: &mut Station<'_, impl NorFlash, ()>, journal: u32, history: u32) {
    let plan = image(Setup { max_invalid: u64::MAX, ..SETUP });
    for run in 1..history {
        start(station, &plan, "", Source::Host).unwrap();
        // Each run takes two records, and each invalid reading one.
        let readings = if run == 1 { 2 * (journal - history) } else { 0 };
        for position in 0..readings.into() {
            station.execute(&Command::Readings { run, position, packed: &[0b11] }).unwrap();
        }
        station.execute(&Command::Stop { run, position: 0, why: Stop::Abandon }).unwrap();
    }
}

/// Cuts the power at each step of a day, on a store whose rings have these many slots.
fn cut_each_step<const E: usize, const W: usize, const R: usize>(
    bytes: usize,
    [journal, history]: [u32; 2],
) {
    use Tear::*;
    let new = Chip::<E, W, R>::holding(vec![ERASED; bytes]);
    let used = new.clone();
    age(&mut used.boot((), Kind::Judging), journal, history);
    // New flash differs only until each ring has its first record, within the first half of the day.
    for (chip, share) in [(new, 2), (used, 1)] {
        let whole = chip.clone();
        let expected = day(&whole, || None);
        check_day(&expected);
        let steps = (whole.steps.get() - chip.steps.get()) / share;
        println!("erase {E}, write {W}: {steps} steps");
        for step in 0..steps {
            for tear in [Nothing, SomeBits, FewBits, All, Scrambled, Unreadable] {
                let mut cut = Some((step, tear));
                assert_eq!(day(&chip.clone(), || cut.take()), expected, "{step} {tear:?}");
            }
        }
    }
}

/// Cuts that mostly come too soon for one record, so that torn ones fill whole pages.
fn brown_out<const E: usize, const W: usize, const R: usize>() {
    // Torn records use up the history too, so this needs more than the smallest store.
    let new = Chip::<E, W, R>::holding(vec![ERASED; 8 * Store::<&Chip<E, W, R>>::MIN_BYTES]);
    let (expected, record) = (day(&new.clone(), || None), 128usize.div_ceil(W) + 1);
    check_day(&expected);
    for seed in 1..=10 {
        let mut random = Random(seed);
        let next_cut = || {
            let longest = if random.below(20) == 0 { 12 * record } else { record };
            Some((random.below(longest) as u64, [Tear::SomeBits, Tear::FewBits][random.below(2)]))
        };
        assert_eq!(day(&new.clone(), next_cut), expected, "seed {seed}");
    }
}

macro_rules! test_flashes {
    ($($name:ident: $erase:literal, $write:literal, $read:literal, $kib:literal, $slots:expr;)*) => {$(
        mod $name {
            #[test]
            fn a_cut_at_any_step_changes_no_run() {
                super::cut_each_step::<$erase, $write, $read>($kib * 1024, $slots);
            }

            #[test]
            fn a_lasting_brown_out_changes_no_run() {
                super::brown_out::<$erase, $write, $read>();
            }
        }
    )*};
}

// Erase, write and read size; the store in KiB; the slots of its journal and history, by the manual.
test_flashes! {
    erase_1k_write_4:    1024,   4,  1,  8, [32, 24];
    erase_1k_write_8:    1024,   8,  1,  8, [28, 21];
    erase_1k_write_256:  1024, 256,  1, 24, [24, 12];
    erase_2k_write_4:    2048,   4,  4, 16, [64, 48];
    erase_2k_write_8:    2048,   8,  1, 16, [60, 45];
    erase_2k_write_256:  2048, 256,  1, 32, [32, 16];
    erase_4k_write_4:    4096,   4,  1, 32, [128, 96];
    erase_4k_write_8:    4096,   8,  8, 32, [120, 90];
    erase_4k_write_256:  4096, 256,  1, 32, [32, 24];
    erase_256_write_64:   256,  64, 64, 16, [40, 20];
}

#[test]
fn flash_that_takes_no_write_turns_an_accept_into_a_fault() {
    let (chip, shown) = (Chip::filled_with(ERASED), Cell::new(None));
    let mut station = chip.boot((), Kind::Judging);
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
