//! Results on two lines, with a four-phase handshake.

use deciban::sequential::Outcome;
use embedded_hal::digital::{InputPin, OutputPin};

use super::{Reading, Sensor};
use crate::Micros;

/// The debounce time. It is longer than the pauses within a relay's or a switch's bounce.
const DEBOUNCE: Micros = 5_000;

/// The most that the time between two polls adds to the debounce. During a longer pause, as for a
/// flash erase, the lines may have changed unseen.
const LONGEST_POLL: Micros = 1_000;

/// Lines that chatter, or a strobe that ignores the acknowledge, for this long are stuck.
const TIMEOUT: Micros = 10_000_000;

/// A tester that raises `pass` or `fail` and then `strobe`, waits for `acknowledge`, and drops
/// `strobe`. It may present the next unit when `acknowledge` has dropped too.
///
/// A broken wire cannot pass for a result: exactly one of the two lines must be high.
pub struct StrobePins<I, O> {
    /// Strobe, pass, fail.
    inputs: [I; 3],
    acknowledge: O,
    levels: [Option<bool>; 3],
    polled_at: Micros,
    still_for: Micros,
    /// How long the tester has kept the handshake waiting.
    stuck_for: Micros,
    counted: bool,
    /// The strobe has been low since the last reading.
    is_idle: bool,
}

impl<I: InputPin, O: OutputPin> StrobePins<I, O> {
    /// The inputs need pull-downs, and `acknowledge` must start low.
    pub fn new(strobe: I, pass: I, fail: I, acknowledge: O) -> Self {
        Self {
            inputs: [strobe, pass, fail],
            acknowledge,
            levels: [None; 3],
            polled_at: 0,
            still_for: 0,
            stuck_for: 0,
            counted: false,
            is_idle: false,
        }
    }
}

impl<I: InputPin, O: OutputPin> Sensor for StrobePins<I, O> {
    fn read(&mut self, now: Micros) -> Option<Reading> {
        let elapsed = now.wrapping_sub(core::mem::replace(&mut self.polled_at, now));
        let watched = elapsed.min(LONGEST_POLL);
        let mut levels = self.inputs.each_mut().map(|pin| pin.is_high().ok());
        if levels[0] == Some(false) {
            // The result lines mean nothing without the strobe.
            (levels, self.is_idle) = ([Some(false); 3], true);
        }
        let is_still = core::mem::replace(&mut self.levels, levels) == levels;
        self.still_for = if is_still { self.still_for.saturating_add(watched) } else { 0 };
        if self.still_for < DEBOUNCE || self.counted && levels[0] != Some(false) {
            self.stuck_for = self.stuck_for.saturating_add(watched);
            return (self.stuck_for >= TIMEOUT).then_some(Reading::Invalid);
        }
        (self.stuck_for, self.is_idle) = (0, levels[0] == Some(false));
        match levels {
            [Some(false), ..] => {
                self.counted = false;
                // If the pin is stuck, the tester waits, and no unit goes uncounted.
                self.acknowledge.set_low().ok();
                None
            }
            [Some(true), Some(true), Some(false)] => Some(Reading::Result(Outcome::Pass)),
            [Some(true), Some(false), Some(true)] => Some(Reading::Result(Outcome::Fail)),
            _ => Some(Reading::Invalid),
        }
    }

    fn acknowledge(&mut self) {
        (self.counted, self.stuck_for) = (true, 0);
        self.acknowledge.set_high().ok();
    }

    fn is_idle(&self) -> bool {
        self.is_idle
    }
}
