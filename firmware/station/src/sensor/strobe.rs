//! Results on two lines, with a four-phase handshake.

use deciban::sequential::Outcome;
use embedded_hal::digital::{InputPin, OutputPin};

use super::{Reading, Sensor, Settings};
use crate::Micros;

/// The most that the time between two polls adds to the debounce. During a longer pause, as for a
/// flash erase, the lines may have changed unseen.
const LONGEST_POLL: Micros = 1_000;

/// Lines that chatter, or a strobe that ignores the acknowledge, for this long are stuck.
const TIMEOUT: Micros = 10_000_000;

/// The lines as bits. A pin that cannot be read sets `BROKEN`.
const STROBE: u8 = 1;
const PASS: u8 = 2;
const FAIL: u8 = 4;
const BROKEN: u8 = 8;

/// A tester that raises `pass` or `fail` and then `strobe`, waits for `acknowledge`, and drops
/// `strobe`. It may present the next unit when `acknowledge` has dropped too.
///
/// A broken wire cannot pass for a result: exactly one of the two lines must be high.
pub struct StrobePins<I, O> {
    levels: u8,
    counted: bool,
    /// The strobe has been low since the last reading.
    is_idle: bool,
    debounce: Micros,
    polled_at: Micros,
    still_for: Micros,
    /// How long the tester has kept the handshake waiting.
    stuck_for: Micros,
    strobe: I,
    /// Pass and fail.
    results: Option<[I; 2]>,
    acknowledge: O,
}

/// Where the handshake stands.
pub(super) enum Strobe {
    Waiting,
    /// A unit waits for its acknowledge, with these lines high.
    Unit(u8),
    Stuck,
}

impl<I: InputPin, O: OutputPin> StrobePins<I, O> {
    /// The inputs need pull-downs, and `acknowledge` must start low.
    pub fn new(strobe: I, pass: I, fail: I, acknowledge: O) -> Self {
        Self { results: Some([pass, fail]), ..Self::trigger(strobe, acknowledge) }
    }

    /// The handshake alone, for a [`Triggered`](super::Triggered) sensor.
    pub fn trigger(strobe: I, acknowledge: O) -> Self {
        Self {
            levels: BROKEN,
            counted: false,
            is_idle: false,
            debounce: Settings::DEBOUNCE,
            polled_at: 0,
            still_for: 0,
            stuck_for: 0,
            strobe,
            results: None,
            acknowledge,
        }
    }

    #[inline(always)]
    pub(super) fn poll(&mut self, with_results: bool, now: Micros) -> Strobe {
        let watched = now.wrapping_sub(self.polled_at).min(LONGEST_POLL);
        self.polled_at = now;
        let mut levels = level(&mut self.strobe, STROBE);
        if levels == 0 {
            self.is_idle = true;
        } else if with_results && let Some([pass, fail]) = &mut self.results {
            // Read after the strobe, without which they mean nothing.
            levels |= level(pass, PASS) | level(fail, FAIL);
        }
        self.still_for = if self.levels == levels { self.still_for + watched } else { 0 };
        self.levels = levels;
        if self.still_for < self.debounce || self.counted && levels != 0 {
            self.still_for = self.still_for.min(self.debounce);
            self.stuck_for = (self.stuck_for + watched).min(TIMEOUT);
            return if self.stuck_for == TIMEOUT { Strobe::Stuck } else { Strobe::Waiting };
        }
        (self.still_for, self.stuck_for, self.is_idle) = (self.debounce, 0, levels == 0);
        if levels != 0 {
            return if levels & BROKEN == 0 { Strobe::Unit(levels) } else { Strobe::Stuck };
        }
        if self.counted {
            // If the pin is stuck, the tester waits, and no unit goes uncounted.
            self.counted = self.acknowledge.set_low().is_err();
        }
        Strobe::Waiting
    }
}

#[inline(always)]
fn level(pin: &mut impl InputPin, bit: u8) -> u8 {
    match pin.is_high() {
        Ok(true) => bit,
        Ok(false) => 0,
        Err(_) => BROKEN,
    }
}

impl<I: InputPin, O: OutputPin> Sensor for StrobePins<I, O> {
    fn configure(&mut self, settings: &Settings, _: Micros) {
        self.debounce = settings.debounce.unwrap_or(Settings::DEBOUNCE).min(TIMEOUT);
    }

    #[inline]
    fn read(&mut self, now: Micros) -> Option<Reading> {
        match self.poll(true, now) {
            Strobe::Waiting => None,
            Strobe::Unit(lines) if lines == STROBE | PASS => Some(Reading::Result(Outcome::Pass)),
            Strobe::Unit(lines) if lines == STROBE | FAIL => Some(Reading::Result(Outcome::Fail)),
            _ => Some(Reading::Invalid),
        }
    }

    fn acknowledge(&mut self) {
        self.acknowledge.set_high().ok();
        (self.counted, self.stuck_for) = (true, 0);
    }

    fn is_idle(&self) -> bool {
        self.is_idle
    }
}
