//! What the host can ask of a station. A command that arrives twice has its effect once.

use deciban::sequential::Verdict;
use embedded_storage::nor_flash::NorFlash;

use super::Station;
use crate::wire::{Answer, Command, Records, Refusal, Start, Stop, unpack, unpack_values};
use crate::{AnyState, Ending, Entry, Indicator, Lot, Run, Source};

impl<F: NorFlash, I: Indicator> Station<'_, F, I> {
    /// Carries out one command from the host.
    pub fn execute(&mut self, command: &Command<'_>) -> Result<Answer<AnyState>, Refusal> {
        match *command {
            Command::Hello => return Ok(Answer::Capacity(self.store.capacity())),
            Command::Weigh => {
                return Ok(Answer::Evidence(self.weigh()?.map(|found| found.ln_bf10())));
            }
            Command::Recall { records, from } => return Ok(self.recall(records, from)),
            Command::Limits => {
                return Ok(Answer::Limits(
                    self.tally.as_ref().and_then(|tally| tally.test().limits()),
                ));
            }
            Command::Load { block, bytes } => {
                self.require_no_open_run()?;
                self.tally = None;
                self.store.write_block(block, bytes).ok_or(Refusal::Unreadable)?;
            }
            Command::Start(ref start) => self.start(start)?,
            Command::Readings { run, position, packed } => {
                self.take_from_host(run, position, &mut unpack(packed))?;
            }
            Command::Batch { run, position, passes, failures } => {
                let batch = Entry::Batch { passes, failures };
                self.take_from_host(run, position, &mut [batch].into_iter())?;
            }
            Command::Values { run, position, packed } => {
                self.take_from_host(run, position, &mut unpack_values(packed))?;
            }
            Command::Stop { run, position, why } => self.stop(run, position, why)?,
        }
        Ok(Answer::Done)
    }

    #[inline(never)] // As for `start`.
    fn recall(&self, records: Records, from: u32) -> Answer<AnyState> {
        let ring = if records == Records::Journal { &self.journal } else { &self.history };
        Answer::Record(ring.since(from).next())
    }

    #[inline(never)] // Keeps its copies of runs off the stack of the other commands.
    fn start(&mut self, start: &Start) -> Result<(), Refusal> {
        let Start { run: number, ref lot, image, source, retest } = *start;
        let is_repeat = |run: &Run<_>| {
            (run.number, &run.lot, run.image, run.source) == (number, lot, image, source)
        };
        if self.run().is_some_and(is_repeat) {
            return Ok(());
        }
        self.require_no_open_run()?;
        if number != self.run().map_or(0, |run| run.number).wrapping_add(1) {
            return Err(Refusal::WrongRun);
        }
        // The last verdict must not be taken for that of the next lot, even if this start is refused.
        self.indicator.show(None);
        // Opening a plan takes as much stack as a Bayes factor, and the two must not add up.
        if self.deferred.is_under_way {
            return Err(Refusal::Busy);
        }
        let attempts = self.attempts_on(lot);
        if attempts.is_some() && !retest {
            return Err(Refusal::TestedBefore);
        }
        let plan = self.open_plan(image, source)?;
        let progress = self.check_plan(None).ok_or(Refusal::BadPlan)?;
        if let Err(refusal) = self.archive() {
            self.tally = None;
            self.indicator.show(Some(Verdict::Fault));
            return Err(refusal);
        }
        self.has_been_idle = false;
        self.run = Some(Run {
            number,
            lot: lot.clone(),
            attempt: attempts.unwrap_or(0).saturating_add(1),
            plan,
            image,
            source,
            first_record: self.journal.next_sequence(),
            resets: 0,
            progress,
        });
        self.save().then_some(()).ok_or(Refusal::FlashFailed)
    }

    /// The last attempt has the highest number. What is left of a damaged run may have none.
    #[inline(never)] // Its copies of runs must be off the stack before the plan is opened.
    fn attempts_on(&self, lot: &Lot) -> Option<u32> {
        let earlier = self.run.clone().into_iter().chain(self.history.runs_on(lot));
        earlier.filter(|run| run.lot == *lot).map(|run| run.attempt).find(|&n| n > 0)
    }

    /// Copies the last run to the history, unless a start that lost power already has.
    fn archive(&mut self) -> Result<(), Refusal> {
        let Some(run) = &self.run else { return Ok(()) };
        let last = self.history.since(self.history.next_sequence().wrapping_sub(1)).next();
        let is_there = last.is_some_and(|(_, last)| last == *run);
        (is_there || self.history.append(run)).then_some(()).ok_or(Refusal::FlashFailed)
    }

    /// Skips the entries that were counted before, and takes none that come after a gap.
    fn take_from_host(
        &mut self,
        number: u32,
        position: u64,
        entries: &mut dyn Iterator<Item = Entry>,
    ) -> Result<(), Refusal> {
        let run = self.run().filter(|run| (run.number, run.source) == (number, Source::Host));
        let progress = run.ok_or(Refusal::WrongRun)?.progress;
        if progress.ending.is_some() {
            return Ok(());
        }
        let counted = progress.entries.checked_sub(position).ok_or(Refusal::Gap)?;
        let mut new = entries.skip(counted.try_into().unwrap_or(usize::MAX));
        let taken = new.try_for_each(|entry| self.count(entry));
        self.update_run();
        // One record serves for them all.
        if self.save_if_due() { taken } else { Err(Refusal::FlashFailed) }
    }

    fn stop(&mut self, number: u32, position: u64, why: Stop) -> Result<(), Refusal> {
        let run = self.run.as_mut().filter(|run| run.number == number).ok_or(Refusal::WrongRun)?;
        run.progress.ending = Some(match (why, run.progress.ending) {
            (Stop::Abandon, None | Some(Ending::Damaged)) => Ending::Abandoned,
            (_, Some(_)) => return Ok(()),
            (Stop::Gap, None) => Ending::Gap,
            (Stop::InputEnded, None) if position == run.progress.entries => Ending::InputEnded,
            (Stop::InputEnded, None) => return Err(Refusal::Gap),
        });
        self.save().then_some(()).ok_or(Refusal::FlashFailed)
    }

    fn require_no_open_run(&self) -> Result<(), Refusal> {
        if self.run().is_some_and(Run::is_open) { Err(Refusal::RunIsOpen) } else { Ok(()) }
    }
}
