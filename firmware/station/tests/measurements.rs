//! A test on measurements through power cuts, and its bytes.

mod mock;

use deciban::Interval;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan, ONE, Sums};
use deciban::sequential::{ChartedPlan, Verdict};
use deciban_station::sensor::{Kind, Reading, Sensor, Settings};
use deciban_station::store::{add_settings, encode_image};
use deciban_station::wire::{Command, Refusal, pack_values};
use deciban_station::{AnyState, AnyTest, Ending, Entry, Micros, Progress, Run, Source};
use mock::{Chip, ERASED, Tear, start};

/// A value above 6.5 speaks against the lot.
const PLAN: MeasurementPlan = MeasurementPlan {
    limits: Interval::up_to(8.0),
    sigma: Some(1.0),
    good: 2.0,
    bad: 1.0,
    centring: 0,
};

const VALUES: [f64; 6] = [7.2, 6.1, 4.4, 7.9, 5.6, 6.6];

/// Decides at n = 7, by a distance of 2.
fn monitor() -> MeasurementMonitor<[Cutoffs; 7]> {
    let mut table = [Cutoffs::NONE; 7];
    (table[6].reject_below, table[6].accept_from) = (2 * ONE, 2 * ONE);
    MeasurementMonitor::new(PLAN, table).unwrap()
}

fn image() -> (u32, Vec<u8>) {
    let (test, mut bytes) = (AnyTest::<ChartedPlan, _>::Measured(monitor()), Vec::new());
    (encode_image(&test, 9, 0, |part| bytes.extend(part)).unwrap(), bytes)
}

/// An instrument that offers each value until a board with power acknowledges it.
struct Handshake<'a> {
    chip: &'a Chip,
    values: &'a [f64],
    is_offering: bool,
}

impl Sensor for Handshake<'_> {
    fn read(&mut self, _: Micros) -> Option<Reading> {
        self.is_offering = true;
        self.values.first().copied().map(Reading::Measurement)
    }

    fn acknowledge(&mut self) {
        if self.chip.has_power() {
            (self.values, self.is_offering) = (&self.values[1..], false);
        }
    }

    fn is_idle(&self) -> bool {
        !self.is_offering
    }
}

#[test]
fn a_cut_at_any_step_drops_only_a_good_value_and_repeats_only_a_bad_one() {
    // The state if the value with this index is hit by the cut.
    let leaning = |hit: usize| {
        let mut monitor = monitor();
        for (index, value) in VALUES.into_iter().enumerate() {
            let times = if index != hit { 1 } else { 2 * usize::from(value > 6.5) };
            (0..times).for_each(|_| _ = monitor.observe(value).unwrap());
        }
        AnyState::Measured(*monitor.sums())
    };
    let allowed: Vec<_> = (0..=VALUES.len()).map(leaning).collect();
    for tear in [Tear::Nothing, Tear::SomeBits, Tear::All, Tear::Unreadable] {
        for step in 0.. {
            let chip = Chip::filled_with(ERASED);
            let mut sensor = Handshake { chip: &chip, values: &VALUES, is_offering: false };
            let mut station = chip.boot((), Kind::Measuring);
            start(&mut station, &image(), "", Source::Sensor).unwrap();
            chip.cut.set(Some((chip.steps.get() + step, tear)));
            VALUES.iter().for_each(|_| station.sample(&mut sensor, 0));
            let was_spared = chip.has_power();
            chip.cut.set(None);
            let mut station = chip.boot((), Kind::Measuring);
            VALUES.iter().for_each(|_| station.sample(&mut sensor, 0));
            let run = station.run().unwrap();
            assert!(allowed.contains(&run.progress.counts), "{tear:?} at {step}");
            if was_spared {
                assert!(step > 150);
                break;
            }
        }
    }
}

#[test]
fn a_good_unit_that_waits_through_resets_is_never_counted() {
    let chip = Chip::filled_with(ERASED);
    start(&mut chip.boot((), Kind::Measuring), &image(), "", Source::Sensor).unwrap();
    for (value, n) in [(5.0, 0), (5.1, 0), (6.4, 0), (6.6, 1), (4.9, 1)] {
        let mut station = chip.boot((), Kind::Measuring);
        station.sample(&mut Handshake { chip: &chip, values: &[value], is_offering: true }, 0);
        assert_eq!(station.run().unwrap().progress.counts.counts().n, n);
    }
}

/// The distance of these values is 2.7, and one failure in seven is 2.8 to 1 for the RQL.
#[test]
fn an_image_of_either_format_heeds_a_failure() {
    for format in [5, 6] {
        let (chip, mut bytes) = (Chip::filled_with(ERASED), image().1);
        bytes[0] = format;
        let image = (add_settings(&mut bytes, &Settings::default()).unwrap(), bytes);
        let mut station = chip.boot((), Kind::Measuring);
        start(&mut station, &image, "", Source::Sensor).unwrap();
        let values = &[4.1, 5.2, 8.1, 4.6, 5.5, 4.4, 5.0];
        let mut sensor = Handshake { chip: &chip, values, is_offering: false };
        values.iter().for_each(|_| station.sample(&mut sensor, 0));
        assert_eq!(station.run().unwrap().verdict(), Some(Verdict::Reject));
    }
}

#[test]
fn a_sensor_that_only_judges_is_refused() {
    let chip = Chip::filled_with(ERASED);
    let refused = start(&mut chip.boot((), Kind::Judging), &image(), "", Source::Sensor);
    assert_eq!(refused, Err(Refusal::NeedsMeasurements));
}

#[test]
fn the_longest_run_fits_a_slot() {
    let (n, most) = (4000, u32::MAX);
    let (sum, squares, latest) = (-4000 << 31, 4000 << 50, i32::MIN);
    let sums = Sums { n, failures: n, sum, squares, latest, step: most, ..Sums::default() };
    let ending = Some(Ending::Decided(Verdict::Fault));
    let progress =
        Progress { entries: 14_001, counts: AnyState::Measured(sums), invalid: 10_001, ending };
    let lot = "x".repeat(32).as_str().try_into().unwrap();
    let run = Run {
        number: most,
        lot,
        attempt: most,
        plan: most,
        image: most,
        source: Source::Sensor,
        first_record: most,
        resets: most,
        progress,
    };
    assert!(postcard::to_slice(&run, &mut [0; 115]).is_ok());
}

/// The bytes follow from the manual's formats by hand.
#[test]
fn the_image_the_command_and_the_state_keep_their_bytes() {
    let double = |high: [u8; 2]| [[0; 6].as_slice(), &high].concat();
    let (_, bytes) = image();
    let header = [
        &[6, 9][..],
        &double([0xf0, 0xff]),
        &double([0x20, 0x40]),
        &[1],
        &double([0xf0, 0x3f]),
        &double([0, 0x40]),
        &double([0xf0, 0x3f]),
        &[0, 0, 7],
    ];
    assert!(bytes.starts_with(&header.concat()));
    let last_row = [0, 0x20, 0, 0, 0, 0x20, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0x7f];
    assert_eq!(bytes[256 + 6 * 16..], [last_row, [0; 16]].concat());

    let packed = &pack_values([Entry::Value(2.0), Entry::Value(3.0), Entry::Invalid].into_iter());
    let command = Command::Values { run: 1, position: 0, packed };
    let expected = [&[9, 1, 0, 16][..], &double([0, 0x40]), &double([8, 0x40])].concat();
    assert_eq!(*postcard::to_slice(&command, &mut [0; 64]).unwrap(), expected);

    let chip = Chip::filled_with(ERASED);
    let mut station = chip.boot((), Kind::Judging);
    start(&mut station, &image(), "", Source::Host).unwrap();
    station.execute(&command).unwrap();
    // The deviation of 1 is 2^30 units, and its square over 4096 is 2^48.
    let (signed, squares) =
        ([0x80, 0x80, 0x80, 0x80, 8], [0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x40]);
    let expected = [
        &[0, 1, 3, 2, 0][..],
        &double([0, 0x40]),
        &[0],
        &signed,
        &squares,
        &signed,
        &[0x80, 0x80, 0x80, 0x80, 4, 0],
    ];
    let state = station.run().unwrap().progress.counts;
    assert_eq!(*postcard::to_slice(&state, &mut [0; 64]).unwrap(), expected.concat());
}
