//! Giving a board the same entries that the host counts.

use anyhow::{Context, Result, ensure};
use deciban_station::{Entry, Progress, Run, Source};

use super::{Board, Feeder, Pins};
use crate::inspection::describe;

pub struct Relay {
    board: Board,
    /// As it stood when the host came to it.
    pub run: Run,
    way_in: WayIn,
    /// How many of its entries were in the journal then.
    saved: u64,
    /// The entries so far, whether they had to be sent or not.
    entries: u64,
}

enum WayIn {
    Uart(Feeder),
    Pins(Pins),
}

/// What a board says at the end.
pub struct BoardResult {
    pub run: Run,
    pub ln_bf10: Option<f64>,
    /// The verdict pins that are high, if they can be seen.
    pub pins: Option<Vec<&'static str>>,
}

impl Relay {
    /// For the board's current `run`, to which all entries are then given from the first on.
    ///
    /// With `pins`, they are presented there, as a tester would.
    pub fn new(mut board: Board, run: Run, pins: Option<Pins>) -> Result<Self> {
        ensure!(
            pins.is_some() || run.source == Source::Host,
            "no log can go on with {}",
            describe(&run)
        );
        let saved = board.link.status()?.saved;
        let way_in = pins.map_or_else(|| WayIn::Uart(Feeder::new(&run, saved)), WayIn::Pins);
        Ok(Self { board, run, way_in, saved, entries: 0 })
    }

    /// Passes on the entry that has brought the host to `progress`. Says if the board wants more.
    pub fn send(&mut self, entry: Entry, progress: Progress) -> Result<bool> {
        let had = self.run.progress;
        self.entries = progress.entries;
        if progress.entries <= had.entries {
            let agrees = (progress.counts, progress.invalid) == (had.counts, had.invalid);
            ensure!(progress.entries < had.entries || agrees, self.other_log());
        }
        if progress.entries <= self.saved {
            return Ok(progress.entries < had.entries || had.ending.is_none());
        }
        match &mut self.way_in {
            WayIn::Pins(pins) => pins.present(entry).map(|()| true),
            WayIn::Uart(feeder) => {
                feeder.push(&mut self.board.link, entry).map(|()| !feeder.has_ended())
            }
        }
    }

    /// Sends what is waiting for a frame to fill. Says if the board wants more.
    pub fn flush(&mut self) -> Result<bool> {
        let WayIn::Uart(feeder) = &mut self.way_in else { return Ok(true) };
        if self.entries < self.run.progress.entries {
            return Ok(true);
        }
        feeder.flush(&mut self.board.link).map(|()| !feeder.has_ended())
    }

    /// Gives up the run, so that the board shows a fault. Returns the pins that are then high.
    pub fn abandon(mut self) -> Result<Option<Vec<&'static str>>> {
        self.flush()?;
        self.board.link.abandon(self.run.number)?;
        self.pins()
    }

    /// Tells the board that there are no more entries.
    pub fn finish(mut self) -> Result<BoardResult> {
        ensure!(self.entries >= self.run.progress.entries, self.other_log());
        if let WayIn::Uart(feeder) = &mut self.way_in {
            feeder.finish(&mut self.board.link)?;
        }
        let pins = self.pins()?;
        let (ln_bf10, status) = self.board.link.weigh()?;
        Ok(BoardResult { run: status.run.context("the station has lost its run")?, ln_bf10, pins })
    }

    fn pins(&mut self) -> Result<Option<Vec<&'static str>>> {
        let WayIn::Pins(pins) = &mut self.way_in else { return Ok(None) };
        pins.verdict().map(Some)
    }

    fn other_log(&self) -> String {
        format!("this is not the log that led to {}", describe(&self.run))
    }
}
