//! Sending entries so that each counts once, whatever befalls the line or the board.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};
use deciban_station::wire::{Command, READINGS_PER_FRAME, Refusal, Reply, Stop, pack, pack_values};
use deciban_station::{Entry, Run};

use super::Link;

/// Keeps each entry until it is in the station's journal, and sends from wherever the station
/// says that it stands.
pub struct Feeder {
    /// As it stood when last heard.
    run: Run,
    kept: VecDeque<Entry>,
    /// The position of the first kept entry.
    first: u64,
}

impl Feeder {
    /// Goes on with `run`, of whose entries `saved` are in the journal. Push all the later ones.
    pub fn new(run: &Run, saved: u64) -> Self {
        Self { run: run.clone(), kept: VecDeque::new(), first: saved }
    }

    /// Adds the next entry. It is sent once it fills a frame.
    pub fn push(&mut self, link: &mut Link, entry: Entry) -> Result<()> {
        self.kept.push_back(entry);
        let unsent = self.end().saturating_sub(self.run.progress.entries);
        let is_full = matches!(entry, Entry::Batch { .. }) || unsent >= READINGS_PER_FRAME as u64;
        if is_full { self.flush(link) } else { Ok(()) }
    }

    /// Sends what is waiting, and what the station has lost.
    pub fn flush(&mut self, link: &mut Link) -> Result<()> {
        while !self.has_ended() && self.run.progress.entries < self.end() {
            let (run, position) = (self.run.number, self.run.progress.entries);
            let Some(sent) = position.checked_sub(self.first) else {
                return self.send(link, &Command::Stop { run, position, why: Stop::Gap });
            };
            let unsent = self.kept.range(sent as usize..).copied();
            let (packed, values) = (&pack(unsent.clone()), &pack_values(unsent));
            let command = match self.kept.get(sent as usize) {
                Some(&Entry::Batch { passes, failures }) => {
                    Command::Batch { run, position, passes, failures }
                }
                Some(Entry::Value(_)) => Command::Values { run, position, packed: values },
                _ => Command::Readings { run, position, packed },
            };
            self.send(link, &command)?;
        }
        Ok(())
    }

    /// Sends the rest and ends the run, if its plan has not.
    pub fn finish(&mut self, link: &mut Link) -> Result<()> {
        self.flush(link)?;
        while !self.has_ended() {
            let (run, position) = (self.run.number, self.end());
            self.send(link, &Command::Stop { run, position, why: Stop::InputEnded })?;
            self.flush(link)?;
        }
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.run.progress.ending.is_some()
    }

    fn end(&self) -> u64 {
        self.first + self.kept.len() as u64
    }

    fn send(&mut self, link: &mut Link, command: &Command<'_>) -> Result<()> {
        let Reply { result, status } = link.exchange(command)?;
        let run = status.run.filter(|run| run.is_same(&self.run)).context(Refusal::WrongRun)?;
        self.run.progress = run.progress;
        ensure!(run.progress.entries <= self.end(), "the station has counted more than was sent");
        let saved = status.saved.saturating_sub(self.first).min(self.kept.len() as u64);
        self.kept.drain(..saved as usize);
        self.first += saved;
        match result {
            // The progress shows both: where to go on from, and the fault.
            Ok(_) | Err(Refusal::Gap | Refusal::FlashFailed) => Ok(()),
            Err(refusal) => Err(refusal.into()),
        }
    }
}
