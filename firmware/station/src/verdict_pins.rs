//! The verdict as levels for other machines.

use core::convert::Infallible;

use deciban::sequential::Verdict;
use embedded_hal::digital::OutputPin;

/// Where a station shows its verdict. `()` shows nothing.
pub trait Indicator {
    /// Shows `verdict`, or that there is none.
    fn show(&mut self, verdict: Option<Verdict>);
}

impl Indicator for () {
    fn show(&mut self, _: Option<Verdict>) {}
}

/// Active-high outputs, so that a dead board or a cut wire accepts nothing.
pub struct VerdictPins<O> {
    /// High for `accept`.
    pub accept: O,
    /// High for `reject`, and for the `alarm` of a line.
    pub reject: O,
    /// High for `fault`.
    pub fault: O,
    /// High for every verdict; alone, the plan was one that neither accepts nor rejects.
    pub done: O,
}

impl<O: OutputPin<Error = Infallible>> Indicator for VerdictPins<O> {
    /// `done` is high only while the others are valid.
    fn show(&mut self, verdict: Option<Verdict>) {
        let set = |pin: &mut O, high: bool| {
            let Ok(()) = pin.set_state(high.into());
        };
        if verdict.is_none() {
            set(&mut self.done, false);
        }
        set(&mut self.accept, verdict == Some(Verdict::Accept));
        set(&mut self.reject, matches!(verdict, Some(Verdict::Reject | Verdict::Alarm)));
        set(&mut self.fault, verdict == Some(Verdict::Fault));
        set(&mut self.done, verdict.is_some());
    }
}
