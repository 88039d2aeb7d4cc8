//! Loading a plan and starting a run.

use anyhow::{Context, Result, anyhow, bail};
use deciban::Interval;
use deciban_station::sensor::Settings;
use deciban_station::store::{BLOCK, add_settings, encode_image};
use deciban_station::wire::{Command, Refusal, Start, Stop};
use deciban_station::{Lot, Run, Source};

use super::Link;
use crate::inspection::describe;
use crate::plan_file::PlanFile;

/// A reset during a load can spoil the image, which the next load mends.
const LOADS: usize = 3;

/// A run to be started. The defaults end nothing and repeat nothing.
#[derive(Clone, Default)]
pub struct NewRun {
    pub lot: Lot,
    pub source: Source,
    /// What passes, if the board's sensor measures.
    pub limits: Option<Interval>,
    /// How the board reads its sensor.
    pub settings: Settings,
    /// Whether an unfinished run may be given up.
    pub abandon: bool,
    /// Whether a named lot may have been tested before.
    pub retest: bool,
}

impl Link {
    /// Starts a run under `file`, with as much of its chart as fits.
    pub fn start(&mut self, file: &PlanFile, order: &NewRun) -> Result<Run> {
        // A plan that does not fit is refused before any run is given up for it.
        let (test, mut bytes) = (file.kind().test(self.capacity()?, order.limits)?, Vec::new());
        let last = self.status()?.run;
        if let Some(open) = last.as_ref().filter(|run| run.is_open()) {
            self.make_way(open, order)?;
        }
        let image = encode_image(&test, file.hash()?, file.max_invalid, |part| bytes.extend(part))
            .and_then(|_| add_settings(&mut bytes, &order.settings));
        let start = Command::Start(Start {
            run: last.map_or(0, |run| run.number).wrapping_add(1),
            lot: order.lot.clone(),
            image: image.context("the plan's chart is too large")?,
            source: order.source,
            retest: order.retest || order.lot.is_empty(),
        });
        // Loading only when the station lacks the image spares its flash.
        let mut reply = self.exchange(&start)?;
        for _ in 0..LOADS {
            if reply.result != Err(Refusal::NoSuchImage) {
                break;
            }
            for (block, bytes) in (0..).zip(bytes.chunks(BLOCK)) {
                self.call(&Command::Load { block, bytes })?;
            }
            reply = self.exchange(&start)?;
        }
        reply.result.map_err(with_remedy)?;
        reply.status.run.context("the station has started no run")
    }

    /// Gives up a run, which the station keeps on record.
    pub fn abandon(&mut self, run: u32) -> Result<()> {
        self.call(&Command::Stop { run, position: 0, why: Stop::Abandon }).map(drop)
    }

    fn make_way(&mut self, open: &Run, order: &NewRun) -> Result<()> {
        if order.abandon {
            return self.abandon(open.number);
        }
        let way_on = match (open.progress.ending, open.source) {
            (Some(_), _) => "It cannot go on",
            (None, Source::Host) => "A run with `resume`, its plan and its log goes on with it",
            (None, Source::Sensor) => "`deciban watch` follows it",
        };
        bail!("the station holds {}. {way_on}; `abandon` gives it up, on record", describe(open))
    }
}

fn with_remedy(refusal: Refusal) -> anyhow::Error {
    let remedy = match refusal {
        Refusal::TestedBefore => {
            "the risks hold for one attempt; `retest` makes another, on record"
        }
        Refusal::NeedsLimits => "give them with `within`",
        Refusal::NoSuchImage => "its firmware may be too old for this kind of plan",
        Refusal::CannotMeasure => {
            "leave out `within`, or on a Pico choose a `sensor` that measures"
        }
        Refusal::NoSuchSensor => {
            "a micro:bit has only pins, and an MPS2 only tmp105. `gain`, `offset` and `interval` \
             need a `sensor` that measures"
        }
        _ => return refusal.into(),
    };
    anyhow!("{refusal}: {remedy}")
}
