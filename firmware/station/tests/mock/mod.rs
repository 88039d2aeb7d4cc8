//! A board in memory: flash that can lose power at any step, and a serial line.

#![allow(dead_code)] // Each test file uses a part.

mod flash;

use std::collections::VecDeque;
use std::convert::Infallible;

use deciban::Hypothesis;
use deciban::sequential::{Chart, ChartedPlan, Closing, Counts, Edge, Monitor, Plan, Schedule};
use deciban_station::store::{BLOCK, Setup, encode_image};
use deciban_station::wire::{Answer, Command, Records, Refusal, Start};
use deciban_station::{AnyState, AnyTest, Indicator, Run, Sampling, Source, Station};
use embedded_storage::nor_flash::NorFlash;
pub use flash::*;

/// The worked plan: it accepts from n = 55, 95, 135, ... and rejects 2 failures until 21.
pub const SETUP: Setup = Setup {
    hash: 0x1234_5678,
    plan: Plan {
        h0: Hypothesis::point(0.01),
        h1: Hypothesis::point(0.05),
        bf10: 10.968,
        bf01: 9.589,
        schedule: Schedule { min_n: 0, max_n: 396, batch: 1, closing: Closing::AcceptUpTo(9) },
    },
    max_invalid: 0,
    limits: None,
};

/// A run as a station holds it.
pub type AnyRun = Run<AnyState>;

/// The results of a pass/fail run.
pub fn counts(run: &AnyRun) -> Counts {
    run.progress.counts.pass_fail().unwrap()
}

/// Bits that depend only on the seed (xorshift64*).
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 ^= self.0 >> 12;
        self.0 ^= self.0 << 25;
        self.0 ^= self.0 >> 27;
        (self.0.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 32) as u32
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.word() as usize % end
    }
}

/// The checksum and bytes of an image without a chart, so that the plan itself decides.
pub fn image(setup: Setup) -> (u32, Vec<u8>) {
    let chart = Chart::<&[Edge]> { schedule: setup.plan.schedule, unit: 0, rows: 0, edges: &[] };
    charted_image(setup, chart)
}

/// The same with a chart.
pub fn charted_image(setup: Setup, chart: Chart<impl AsRef<[Edge]>>) -> (u32, Vec<u8>) {
    let Setup { hash, plan, max_invalid, limits } = setup;
    let monitor = Monitor::unstarted(ChartedPlan { plan, chart });
    let (test, mut bytes): (AnyTest<_>, _) =
        (AnyTest::PassFail { monitor, sampling: Sampling::Process, limits }, Vec::new());
    (encode_image(&test, hash, max_invalid, |part| bytes.extend(part)).unwrap(), bytes)
}

/// Loads an image and starts the next run on it.
pub fn start(
    station: &mut Station<'_, impl NorFlash, impl Indicator>,
    (image, bytes): &(u32, Vec<u8>),
    lot: &str,
    source: Source,
) -> Result<(), Refusal> {
    for (block, bytes) in (0..).zip(bytes.chunks(BLOCK)) {
        station.execute(&Command::Load { block, bytes })?;
    }
    let run = station.run().map_or(0, |run| run.number) + 1;
    let start = Start { run, lot: lot.try_into().unwrap(), image: *image, source, retest: true };
    station.execute(&Command::Start(start)).map(drop)
}

/// The past runs and the current one.
pub fn all_runs(station: &mut Station<'_, impl NorFlash, impl Indicator>) -> Vec<AnyRun> {
    let (mut runs, mut from) = (Vec::new(), 0);
    while let Ok(Answer::Record(Some((sequence, run)))) =
        station.execute(&Command::Recall { records: Records::History, from })
    {
        runs.push(run);
        from = sequence + 1;
    }
    runs.into_iter().chain(station.run().cloned()).collect()
}

/// The board's side of a serial line.
#[derive(Default)]
pub struct Line {
    pub to_board: VecDeque<u8>,
    pub to_host: Vec<u8>,
}

impl embedded_io::ErrorType for Line {
    type Error = Infallible;
}

impl embedded_io::ReadReady for Line {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(!self.to_board.is_empty())
    }
}

impl embedded_io::Read for Line {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Ok(std::io::Read::read(&mut self.to_board, buffer).unwrap())
    }
}

impl embedded_io::Write for Line {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.to_host.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        Ok(())
    }
}
