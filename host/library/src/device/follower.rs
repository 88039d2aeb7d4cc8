//! Following a run that a board feeds by itself.

use anyhow::{Context, Result, ensure};
use deciban::sequential::Outcome;
use deciban_station::wire::{Records, Refusal};
use deciban_station::{AnyState, Entry, Progress, Run, Source};

use super::Link;
use crate::inspection::{Inspection, Place};

/// Reads the station's journal, which has a record for each failure and each invalid reading.
/// So the order of the results is known even if the host was away.
pub struct Follower {
    run: Run,
    next_record: u32,
}

impl Follower {
    pub fn new(run: &Run) -> Self {
        Self { run: run.clone(), next_record: run.first_record }
    }

    /// Takes `inspection` through the new records, and returns the run as it stands.
    ///
    /// The run may be ahead by passes that are not yet journaled, and that a reset would lose.
    pub fn catch_up(&mut self, link: &mut Link, inspection: &mut Inspection) -> Result<Run> {
        loop {
            let (record, status) = link.recall(Records::Journal, self.next_record)?;
            let run = status.run.filter(|run| run.is_same(&self.run)).context(Refusal::WrongRun)?;
            let Some((sequence, Run { progress, .. })) = record else { return Ok(run) };
            ensure!(sequence >= self.next_record, "the station's journal runs backwards");
            if progress.entries <= inspection.progress().entries {
                // A record that is being taken up again has these already.
            } else if sequence == self.next_record && run.source == Source::Sensor {
                step(inspection, progress)?;
            } else {
                inspection.skip_to(progress)?;
            }
            self.next_record = sequence.saturating_add(1);
        }
    }
}

/// Between two records of a sensor's run come passes, and then at most one other reading.
fn step(inspection: &mut Inspection, to: Progress) -> Result<()> {
    let from = inspection.progress();
    if let AnyState::Measured(_) = to.counts {
        // The journal has the sums after each value, and not the value.
        return inspection.skip_to(to);
    }
    let failure = (to.counts.counts().failures > from.counts.counts().failures)
        .then_some(Entry::Single(Outcome::Fail));
    let last = failure.or((to.invalid > from.invalid).then_some(Entry::Invalid));
    inspection.take_passes(to.entries.saturating_sub(from.entries + u64::from(last.is_some())))?;
    last.map_or(Ok(()), |entry| inspection.take(entry, Place::default))
}
