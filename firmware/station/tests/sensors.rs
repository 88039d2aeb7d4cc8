//! Sensors with bouncing contacts, broken wires and bad buses.

mod mock;

use std::cell::Cell;
use std::convert::Infallible;

use deciban::Interval;
use deciban::sequential::Verdict;
use deciban_station::sensor::{
    Calibration, Input, Kind, Reading, Sensor, Settings, StrobePins, Tmp105, Triggered,
};
use deciban_station::store::{Setup, add_settings};
use deciban_station::wire::{Command, Refusal, Stop};
use deciban_station::{Micros, Source, Station};
use embedded_hal::{digital, i2c};
use mock::{Chip, ERASED, Random, SETUP, counts, image, start};

const MILLISECOND: Micros = 1000;

fn image_with(setup: Setup, settings: Settings) -> (u32, Vec<u8>) {
    let mut bytes = image(setup).1;
    (add_settings(&mut bytes, &settings).unwrap(), bytes)
}

struct Rig<'a, S> {
    station: Station<'a, &'a Chip, ()>,
    sensor: S,
    now: Micros,
}

impl<'a, S: Sensor> Rig<'a, S> {
    /// Boots, and starts a run unless there is one.
    fn new(chip: &'a Chip, sensor: S, limits: Option<Interval>) -> Self {
        Self::with(chip, sensor, limits, Settings::default())
    }

    fn with(chip: &'a Chip, sensor: S, limits: Option<Interval>, settings: Settings) -> Self {
        let mut station = chip.boot((), limits.map_or(Kind::Judging, |_| Kind::Measuring));
        if station.run().is_none() {
            let setup = Setup { max_invalid: 2, limits, ..SETUP };
            start(&mut station, &image_with(setup, settings), "", Source::Sensor).unwrap();
        }
        // The clock wraps during the test.
        Self { station, sensor, now: Micros::MAX - 50 * MILLISECOND }
    }

    fn wait(&mut self, duration: Micros) {
        for _ in 0..duration / 100 {
            self.now = self.now.wrapping_add(100);
            self.station.sample(&mut self.sensor, self.now);
        }
    }

    /// Valid results, failures, invalid readings.
    fn counted(&self) -> [u64; 3] {
        let run = self.station.run().unwrap();
        [counts(run).n, counts(run).failures, run.progress.invalid]
    }
}

struct Wire<'a>(&'a Cell<bool>);

impl digital::ErrorType for Wire<'_> {
    type Error = Infallible;
}

impl digital::InputPin for Wire<'_> {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(self.0.get())
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(!self.0.get())
    }
}

impl digital::OutputPin for Wire<'_> {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0.set(false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0.set(true);
        Ok(())
    }
}

/// Strobe, pass, fail, acknowledge.
#[derive(Default)]
struct Tester([Cell<bool>; 4]);

type PinRig<'a> = Rig<'a, StrobePins<Wire<'a>, Wire<'a>>>;

impl Tester {
    fn rig<'a>(&'a self, chip: &'a Chip) -> PinRig<'a> {
        let [strobe, pass, fail, acknowledge] = self.0.each_ref().map(Wire);
        Rig::new(chip, StrobePins::new(strobe, pass, fail, acknowledge), None)
    }

    fn drive(&self, levels: [bool; 3]) {
        self.0.iter().zip(levels).for_each(|(wire, level)| wire.set(level));
    }

    fn present(&self, rig: &mut PinRig<'_>, pass: bool, fail: bool) {
        for strobe in [true, false] {
            self.drive([strobe, pass, fail]);
            rig.wait(6 * MILLISECOND);
            assert_eq!(self.0[3].get(), strobe);
        }
    }
}

#[test]
fn a_bouncing_strobe_is_one_sample() {
    let (chip, tester, mut random) = (Chip::filled_with(ERASED), Tester::default(), Random(1));
    let mut rig = tester.rig(&chip);
    for unit in 1..=50 {
        for strobe in [true, false] {
            for bounce in 0..2 * random.below(10) {
                tester.drive([strobe == (bounce % 2 == 0), true, false]);
                rig.wait(100 + 100 * random.below(38) as Micros);
                // A flash erase may stop the processor in the middle of a bounce.
                rig.now = rig.now.wrapping_add(random.below(2) as Micros * 22 * MILLISECOND);
                rig.station.sample(&mut rig.sensor, rig.now);
            }
            tester.drive([strobe, true, false]);
            rig.wait(6 * MILLISECOND);
        }
        assert_eq!(rig.counted(), [unit, 0, 0]);
    }
}

#[test]
fn cut_shorted_and_stuck_lines_use_up_the_budget() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let mut rig = tester.rig(&chip);
    tester.present(&mut rig, false, false);
    tester.present(&mut rig, true, true);
    tester.drive([true, true, false]);
    rig.wait(9900 * MILLISECOND);
    assert_eq!((rig.counted(), rig.station.run().unwrap().verdict()), ([1, 0, 2], None));
    rig.wait(200 * MILLISECOND);
    assert_eq!(
        (rig.counted(), rig.station.run().unwrap().verdict()),
        ([1, 0, 3], Some(Verdict::Fault))
    );
}

#[test]
fn a_reset_loses_only_recent_passes_and_counts_none_twice() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let mut rig = tester.rig(&chip);
    tester.present(&mut rig, false, true);
    tester.present(&mut rig, true, false);
    rig.wait(5100 * MILLISECOND);
    tester.present(&mut rig, true, false);
    tester.drive([true, true, false]);
    assert_eq!(rig.counted(), [3, 1, 0]);

    let mut rig = tester.rig(&chip);
    tester.present(&mut rig, true, false);
    assert_eq!((rig.counted(), rig.station.run().unwrap().resets), ([2, 1, 0], 1));
    tester.present(&mut rig, true, false);
    assert_eq!(rig.counted(), [3, 1, 0]);
}

#[derive(Clone, Copy)]
enum State {
    /// The temperature register and the configuration.
    Working([u8; 2], u8),
    Absent,
    DataStuckLow,
}

struct Thermometer<'a>(&'a Cell<State>);

impl i2c::ErrorType for Thermometer<'_> {
    type Error = i2c::ErrorKind;
}

impl i2c::I2c for Thermometer<'_> {
    fn transaction(
        &mut self,
        _: u8,
        operations: &mut [i2c::Operation<'_>],
    ) -> Result<(), Self::Error> {
        use i2c::Operation::{Read, Write};
        match (self.0.get(), operations) {
            (State::Absent, _) => return Err(i2c::ErrorKind::Other),
            (State::Working(value, _), [Write([1, new])]) => {
                self.0.set(State::Working(value, *new))
            }
            (State::Working(value, _), [Write([0]), Read(bytes)]) => bytes.copy_from_slice(&value),
            (State::Working(_, setting), [Write([1]), Read(bytes)]) => bytes.fill(setting),
            (State::DataStuckLow, [_, Read(bytes)]) => bytes.fill(0),
            _ => {}
        }
        Ok(())
    }
}

#[test]
fn a_thermometer_passes_on_its_limits_and_never_when_broken() {
    let (chip, state) = (Chip::filled_with(ERASED), Cell::new(State::Working([0, 0], 0)));
    let limits = Some(Interval::new(-10.5, 25.0));
    let mut rig = Rig::new(&chip, Tmp105::new(Thermometer(&state), 0x48), limits);
    rig.wait(MILLISECOND);
    assert!(matches!(state.get(), State::Working(_, 0x60)));
    for (next, expected) in [
        (State::Working([0x19, 0x00], 0x60), [1, 0, 0]), // 25
        (State::Working([0xf5, 0x80], 0x60), [2, 0, 0]), // -10.5
        (State::Working([0x19, 0x10], 0x60), [3, 1, 0]), // 25.0625
        (State::Working([0x00, 0x00], 0x00), [3, 1, 1]), // just powered up
        (State::Absent, [3, 1, 2]),
        (State::DataStuckLow, [3, 1, 3]),
    ] {
        state.set(next);
        rig.wait(400 * MILLISECOND);
        assert_eq!(rig.counted(), expected);
    }
    assert_eq!(rig.station.run().unwrap().verdict(), Some(Verdict::Fault));
}

#[test]
fn a_thermometer_at_the_end_of_its_range_does_not_pass_a_higher_limit() {
    for (upper, expected) in [(100.0, [1, 1, 0]), (150.0, [0, 0, 1])] {
        let (chip, state) = (Chip::filled_with(ERASED), Cell::new(State::Working([0x7f, 0xf0], 0)));
        let limits = Some(Interval::new(0.0, upper));
        let mut rig = Rig::new(&chip, Tmp105::new(Thermometer(&state), 0x48), limits);
        rig.wait(401 * MILLISECOND);
        assert_eq!(rig.counted(), expected);
    }
}

#[test]
fn a_pass_left_over_from_the_last_lot_is_not_counted() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let mut rig = tester.rig(&chip);
    (0..2).for_each(|_| tester.present(&mut rig, false, true));
    tester.drive([true, true, false]);
    rig.wait(20 * MILLISECOND);
    start(&mut rig.station, &image(SETUP), "next", Source::Sensor).unwrap();
    tester.present(&mut rig, true, false);
    assert_eq!(rig.counted(), [0, 0, 0]);
    tester.present(&mut rig, true, false);
    assert_eq!(rig.counted(), [1, 0, 0]);
}

#[test]
fn the_debounce_is_that_of_the_run_even_after_a_reset() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    for failures in [1, 2] {
        let [strobe, pass, fail, acknowledge] = tester.0.each_ref().map(Wire);
        let settings = Settings { debounce: Some(300), ..Settings::default() };
        let mut rig =
            Rig::with(&chip, StrobePins::new(strobe, pass, fail, acknowledge), None, settings);
        for (width, counted) in [(300, failures - 1), (400, failures)] {
            for strobe in [false, true] {
                tester.drive([strobe, false, true]);
                rig.wait(width);
            }
            assert_eq!(rig.counted(), [counted, counted, 0]);
        }
    }
}

/// A sensor that always has a reading.
struct Meter<'a>(&'a Cell<Reading>);

impl Sensor for Meter<'_> {
    fn read(&mut self, _: Micros) -> Option<Reading> {
        Some(self.0.get())
    }
}

fn measuring<'a>(
    chip: &'a Chip,
    tester: &'a Tester,
    reading: &'a Cell<Reading>,
    settings: Settings,
) -> Rig<'a, impl Sensor> {
    let pins = StrobePins::trigger(Wire(&tester.0[0]), Wire(&tester.0[3]));
    let limits = Some(Interval::new(f64::NEG_INFINITY, 4.0));
    Rig::with(chip, Triggered::new(pins, Meter(reading)), limits, settings)
}

#[test]
fn each_trigger_counts_one_calibrated_reading() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let reading = Cell::new(Reading::Measurement(3.0));
    let calibration = Some(Calibration { gain: -2.0, offset: 10.0 });
    let mut rig =
        measuring(&chip, &tester, &reading, Settings { calibration, ..Settings::default() });
    rig.wait(2000 * MILLISECOND);
    let beyond = |lower, upper| Reading::OutOfRange(Interval::new(lower, upper));
    for (next, expected) in [
        (Reading::Measurement(3.0), [1, 0, 0]),
        (beyond(3.25, f64::INFINITY), [2, 0, 0]),
        (beyond(2.0, f64::INFINITY), [2, 0, 1]),
        (Reading::Measurement(2.9), [3, 1, 1]),
        (beyond(f64::NEG_INFINITY, 0.05), [4, 2, 1]),
    ] {
        reading.set(next);
        for trigger in [true, false] {
            tester.drive([trigger, false, false]);
            rig.wait(500 * MILLISECOND);
            assert_eq!((rig.counted(), tester.0[3].get()), (expected, trigger));
        }
    }
}

#[test]
fn a_range_that_ends_on_a_limit_fails_beyond_it() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let reading = Cell::new(Reading::OutOfRange(Interval::new(4.0, f64::INFINITY)));
    let mut rig = measuring(&chip, &tester, &reading, Settings::default());
    tester.drive([true, false, false]);
    rig.wait(6 * MILLISECOND);
    assert_eq!(rig.counted(), [1, 1, 0]);
}

#[test]
fn an_interval_takes_the_place_of_the_trigger() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let reading = Cell::new(Reading::Measurement(3.0));
    let settings = Settings { interval: Some(100 * MILLISECOND), ..Settings::default() };
    let mut rig = measuring(&chip, &tester, &reading, settings);
    rig.wait(1050 * MILLISECOND);
    assert_eq!((rig.counted(), tester.0[3].get()), ([10, 0, 0], false));
}

#[test]
fn a_sensor_that_the_board_lacks_is_refused() {
    let limits = Some(Interval::new(0.0, 1.0));
    for (board, input, limits, refusal) in [
        (Kind::Judging, Input::Adc0, limits, Refusal::NoSuchSensor),
        (Kind::Measuring, Input::Adc0, limits, Refusal::NoSuchSensor),
        (Kind::Measuring, Input::Pins, None, Refusal::NoSuchSensor),
        (Kind::Selectable, Input::Pins, limits, Refusal::CannotMeasure),
        (Kind::Selectable, Input::Tmp105, None, Refusal::NeedsLimits),
    ] {
        let chip = Chip::filled_with(ERASED);
        let settings = Settings { input: Some(input), ..Settings::default() };
        let image = image_with(Setup { limits, ..SETUP }, settings);
        assert_eq!(start(&mut chip.boot((), board), &image, "", Source::Sensor), Err(refusal));
    }
}

#[test]
fn quick_passes_are_journaled_with_the_64th() {
    let (chip, tester) = (Chip::filled_with(ERASED), Tester::default());
    let mut rig = tester.rig(&chip);
    rig.station.execute(&Command::Stop { run: 1, position: 0, why: Stop::Abandon }).unwrap();
    // Before its first look a plan takes passes by the shortest way.
    let mut setup = SETUP;
    setup.plan.schedule.min_n = 200;
    start(&mut rig.station, &image(setup), "", Source::Sensor).unwrap();
    rig.wait(6 * MILLISECOND);
    for unit in 1..=130 {
        tester.present(&mut rig, true, false);
        assert_eq!((rig.counted()[0], rig.station.status().saved), (unit, unit / 64 * 64));
    }
}
