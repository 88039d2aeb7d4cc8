//! A run on disk, as JSON Lines: its plan, its entries, its end, and a checksum.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use crc::Digest;
use deciban::Interval;
use deciban::sequential::Outcome;
use deciban_station::{Entry, Progress, Run};
use serde::{Deserialize, Serialize};

use super::{Inspection, RunSummary};
use crate::format::exact;
use crate::input::open_text;
use crate::notation;
use crate::plan_file::{CRC, PlanFile};

const FORMAT: u64 = 1;

/// About ten million failures or batches.
const MAX_BYTES: u64 = 1 << 29;

#[derive(Serialize, Deserialize)]
struct Head {
    deciban_record: u64,
    /// The text of the plan file. A later format may do without it.
    #[serde(default)]
    plan: String,
    /// As `--within` takes them, since JSON has no infinity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    limits: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    passes: u64,
    then: Event,
}

/// What follows some number of passes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Event {
    Fail,
    Invalid,
    Batch { passes: u64, failures: u64 },
    SkipTo(Progress),
    End(Run),
}

/// Writes a record. One that is not finished is removed.
pub(super) struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    digest: Digest<'static, u32>,
    /// The entries that the file accounts for.
    written: u64,
    is_finished: bool,
}

impl Recorder {
    pub fn create(path: &Path, plan: &PlanFile, limits: Option<Interval>) -> Result<Self> {
        let file = File::create_new(path).with_context(|| {
            format!("cannot create {}; a record is never overwritten", path.display())
        })?;
        let (path, file, digest) = (path.into(), BufWriter::new(file), CRC.digest());
        let mut recorder = Self { path, file, digest, written: 0, is_finished: false };
        let limits = limits.map(|ends| format!("{},{}", exact(ends.lower), exact(ends.upper)));
        recorder.line(&Head { deciban_record: FORMAT, plan: plan.to_toml()?, limits })?;
        Ok(recorder)
    }

    /// Writes the passes that led to `before`, and the step from there to `after`.
    pub fn write(&mut self, before: Progress, step: Event, after: Progress) -> Result<()> {
        let passes = before.entries - std::mem::replace(&mut self.written, after.entries);
        self.line(&Line { passes, then: step })
    }

    pub fn finish(mut self, last: Progress, run: &Run) -> Result<()> {
        self.write(last, Event::End(run.clone()), last)?;
        let saved = writeln!(self.file, "{}", seal(self.digest.clone()))
            .and_then(|()| self.file.flush())
            .and_then(|()| self.file.get_ref().sync_all());
        self.is_finished = saved.is_ok();
        saved.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn line(&mut self, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value)?;
        self.digest.update(line.as_bytes());
        writeln!(self.file, "{line}")
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if !self.is_finished {
            // If this fails, the missing checksum still marks the record as incomplete.
            fs::remove_file(&self.path).ok();
        }
    }
}

fn seal(digest: Digest<'_, u32>) -> String {
    format!(r#"{{"checksum":"{:08x}"}}"#, digest.finalize())
}

/// Runs a record's entries under its plan, and checks that they lead to its end.
pub fn replay(path: &Path) -> Result<RunSummary> {
    let read = || {
        let mut text = String::new();
        open_text(path)?.take(MAX_BYTES).read_to_string(&mut text).context("it is not text")?;
        ensure!((text.len() as u64) < MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
        replay_text(&text)
    };
    read().with_context(|| format!("cannot replay the record {}", path.display()))
}

fn replay_text(text: &str) -> Result<RunSummary> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let last = lines.next_back();
    let mut digest = CRC.digest();
    lines.clone().for_each(|line| digest.update(line.as_bytes()));
    let Head { deciban_record: format, plan, limits } =
        serde_json::from_str(lines.next().unwrap_or(""))
            .context("it is damaged, or is no run record")?;
    ensure!(format == FORMAT, "it has format {format}, and this deciban reads format {FORMAT}");
    ensure!(
        last == Some(&seal(digest)),
        "it is incomplete, damaged or was edited: its checksum does not match"
    );
    let limits = limits.as_deref().map(notation::interval).transpose()?;
    let mut inspection = Inspection::new(PlanFile::parse(&plan)?, limits, None)?;
    while let Some(line) = lines.next() {
        let Line { passes, then } = serde_json::from_str(line)?;
        inspection.take_passes(passes)?;
        match then {
            Event::Fail => inspection.take(Entry::Single(Outcome::Fail))?,
            Event::Invalid => inspection.take(Entry::Invalid)?,
            Event::Batch { passes, failures } => {
                inspection.take(Entry::Batch { passes, failures })?
            }
            Event::SkipTo(progress) => inspection.skip_to(progress)?,
            Event::End(run) => {
                ensure!(lines.next().is_none(), "it goes on after its end");
                return inspection.conclude(run);
            }
        }
    }
    bail!("it has no end")
}
