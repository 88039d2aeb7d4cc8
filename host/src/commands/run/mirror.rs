//! Giving a board the same entries that the host counts.

use anyhow::{Context, Result, ensure};
use deciban_station::{Entry, Progress, Run, Source};

use super::board::{self, Board};
use crate::device::{Feeder, Order, Pins};
use crate::inspection::{Inspection, RunSummary, describe};

pub struct Mirror {
    board: Board,
    /// As it stood when the host came to it.
    run: Run,
    way_in: WayIn,
    /// How many of its entries were in the journal then.
    saved: u64,
    is_resumed: bool,
}

enum WayIn {
    Uart(Feeder),
    Pins(Pins),
}

impl Mirror {
    pub fn start(mut board: Board, inspection: &Inspection, order: Order) -> Result<Self> {
        let emulator = board.emulator.as_ref().filter(|_| order.source == Source::Sensor);
        let pins = emulator.map(|emulator| emulator.pins()).transpose()?;
        let run = board::start(&mut board.link, inspection, &order)?;
        let way_in = pins.map_or_else(|| WayIn::Uart(Feeder::new(&run, 0)), WayIn::Pins);
        Ok(Self { board, run, way_in, saved: 0, is_resumed: false })
    }

    /// Goes on with the board's run, whose log starts again from the top.
    pub fn resume(mut board: Board, inspection: &Inspection) -> Result<Self> {
        let run = board::current(&mut board.link, inspection)?;
        ensure!(run.source == Source::Host, "no log can go on with {}", describe(&run));
        let saved = board.link.status()?.saved;
        Ok(Self {
            board,
            way_in: WayIn::Uart(Feeder::new(&run, saved)),
            run,
            saved,
            is_resumed: true,
        })
    }

    /// Passes on the entry that has brought the host to `progress`. Says if the board wants more.
    pub fn send(&mut self, entry: Entry, progress: Progress) -> Result<bool> {
        let had = self.run.progress;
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

    /// Sends what is waiting for a frame to fill.
    pub fn flush(&mut self) -> Result<()> {
        let WayIn::Uart(feeder) = &mut self.way_in else { return Ok(()) };
        feeder.flush(&mut self.board.link)
    }

    /// Ends a run whose log has turned out unreadable, so that it does not block the board.
    pub fn abandon(mut self) -> Result<()> {
        if self.is_resumed {
            return Ok(());
        }
        self.flush()?;
        self.board.link.abandon(self.run.number)
    }

    /// The board's result, which has to agree with the host's.
    pub fn conclude(mut self, inspection: Inspection) -> Result<RunSummary> {
        ensure!(inspection.progress().entries >= self.run.progress.entries, self.other_log());
        let link = &mut self.board.link;
        let pins = match &mut self.way_in {
            WayIn::Uart(feeder) => feeder.finish(link).map(|()| None)?,
            WayIn::Pins(pins) => Some(pins.verdict()?),
        };
        let (ln_bf10, status) = link.weigh()?;
        let mut summary =
            inspection.conclude(status.run.context("the station has lost its run")?)?;
        (summary.ln_bf10, summary.pins) = (ln_bf10.or(summary.ln_bf10), pins);
        Ok(summary)
    }

    fn other_log(&self) -> String {
        format!("this is not the log that led to {}", describe(&self.run))
    }
}
