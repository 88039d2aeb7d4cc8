//! Bayes factors that are worked out while the station goes on answering.
//!
//! One can take a Cortex-M0 seconds. A board that calls [`Station::defer_weighing`] takes each as a
//! [`Weighing`], which borrows nothing, and serves the station from a timer interrupt meanwhile.

use core::cell::Cell;

use deciban::Evidence;
use embedded_storage::nor_flash::NorFlash;

use super::Station;
use crate::any_test::Question;
use crate::wire::Refusal;
use crate::{AnyState, Entry, Indicator};

/// A Bayes factor that the station is waiting for.
pub struct Weighing {
    image: u32,
    state: AnyState,
    question: Question,
}

/// The result of a [`Weighing`].
#[derive(Clone, Copy)]
pub struct Weighed {
    image: u32,
    state: AnyState,
    evidence: Option<Evidence>,
}

impl Weighing {
    /// Does the work.
    pub fn finish(&self) -> Weighed {
        Weighed { image: self.image, state: self.state, evidence: self.question.answer() }
    }
}

#[derive(Default)]
pub(super) struct Deferred {
    is_on: bool,
    is_wanted: Cell<bool>,
    /// Whether a [`Weighing`] is out, and so has its part of the stack.
    pub is_under_way: bool,
    /// The state that the next entry leads to, if its decision is waiting for the Bayes factor.
    ahead: Option<AnyState>,
    last: Option<Weighed>,
}

impl<F: NorFlash, I: Indicator> Station<'_, F, I> {
    /// From now on, the station leaves slow Bayes factors to the caller of [`Self::weighing`].
    pub fn defer_weighing(&mut self) {
        self.deferred.is_on = true;
    }

    /// Whether [`Self::weighing`] has work. This is quick enough to ask all the time.
    #[inline(always)]
    pub fn wants_weighing(&self) -> bool {
        self.deferred.is_wanted.get()
    }

    /// The work that is waiting. Give its result to [`Self::weighed`].
    #[inline(never)] // Keeps its copies of the plan off the stack while the work is done.
    pub fn weighing(&mut self) -> Option<Weighing> {
        let (is_wanted, ahead) = (self.deferred.is_wanted.take(), self.deferred.ahead.take());
        let (run, tally) = self.run.as_ref().zip(self.tally.as_ref()).filter(|_| is_wanted)?;
        let state = ahead.unwrap_or(run.progress.counts);
        self.deferred.is_under_way = true;
        Some(Weighing { image: run.image, state, question: tally.test().question(state) })
    }

    /// Takes the result of a [`Weighing`].
    pub fn weighed(&mut self, weighed: Weighed) {
        // Whoever has asked meanwhile asks again, if this is not the answer.
        (self.deferred.last, self.deferred.ahead) = (Some(weighed), None);
        self.deferred.is_wanted.set(false);
        self.deferred.is_under_way = false;
    }

    /// The Bayes factor now, or [`Refusal::Busy`] until it has been worked out.
    pub(crate) fn weigh(&self) -> Result<Option<Evidence>, Refusal> {
        match self.run.as_ref().filter(|_| self.deferred.is_on && self.tally.is_some()) {
            Some(run) => self.evidence_at(run.progress.counts),
            None => Ok(self.evidence()),
        }
    }

    /// The last Bayes factor of this plan, which may be some entries old.
    pub(crate) fn recent_evidence(&self) -> Option<Evidence> {
        self.last_weighed()?.evidence
    }

    /// Refuses an entry whose decision would keep the station waiting, until that is prepared.
    #[inline(never)]
    pub(super) fn prepare_for(&mut self, entry: Entry) -> Result<(), Refusal> {
        let tally = self.tally.as_ref().filter(|tally| tally.ending().is_none());
        let Some(test) = tally.map(|tally| tally.test()).filter(|_| self.deferred.is_on) else {
            return Ok(());
        };
        let Some(state) = test.slow_state_after(entry) else { return Ok(()) };
        let prepared = self.evidence_at(state).map(|evidence| test.prepare(state, evidence));
        self.deferred.ahead = prepared.is_err().then_some(state);
        prepared
    }

    fn evidence_at(&self, state: AnyState) -> Result<Option<Evidence>, Refusal> {
        let known = self.last_weighed().filter(|last| last.state == state);
        if known.is_none() {
            self.deferred.is_wanted.set(true);
        }
        known.map(|last| last.evidence).ok_or(Refusal::Busy)
    }

    fn last_weighed(&self) -> Option<&Weighed> {
        let image = self.run.as_ref()?.image;
        self.deferred.last.as_ref().filter(|last| last.image == image)
    }
}
