//! Reading a record, and reaching its verdict again.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use crc::Digest;
use deciban_station::{Ending, Run};

use super::{CHECKSUM_KEY, Event, FORMAT, Head, MAX_BYTES, Stretch};
use crate::input::open_text;
use crate::inspection::{Inspection, Particulars, RunSummary};
use crate::plan_file::{CRC, PlanFile};

const DAMAGED: &str = "it is damaged or was edited: its checksum does not match";

pub struct Record {
    pub format: u64,
    pub plan: PlanFile,
    pub particulars: Particulars,
    pub stretches: Vec<Stretch>,
    /// The length of the file up to the last whole line's end, and the checksum so far.
    pub(super) whole_bytes: u64,
    pub(super) digest: Digest<'static, u32>,
    /// Whether the file has been saved with a byte-order mark since, which moves all its bytes.
    is_recoded: bool,
}

/// Runs a record's entries under its plan, and checks that they lead to its end.
pub fn replay(path: &Path) -> Result<RunSummary> {
    let replay = || {
        let record = Record::load(path)?;
        let mut inspection = Inspection::new(record.plan.clone(), record.particulars.clone())?;
        inspection.retrace(&record)?;
        match record.end() {
            Some(run) => inspection.summarise(run),
            None => inspection.summarise_unfinished(),
        }
    };
    replay().with_context(|| format!("cannot replay the record {}", path.display()))
}

impl Record {
    pub fn load(path: &Path) -> Result<Self> {
        let mut text = String::new();
        open_text(path)?.take(MAX_BYTES).read_to_string(&mut text).context("it is not text")?;
        ensure!((text.len() as u64) < MAX_BYTES, "it is larger than {} MiB", MAX_BYTES >> 20);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next().unwrap_or_default();
        let head: Head =
            serde_json::from_str(first).context("it is damaged, or is no run record")?;
        let mut digest = CRC.digest();
        let format = head.deciban_record;
        match format {
            1 => {
                let last = lines.next_back();
                lines.clone().for_each(|line| digest.update(line.as_bytes()));
                let seal = format!(r#"{{"checksum":"{:08x}"}}"#, digest.clone().finalize());
                ensure!(last == Some(&seal), DAMAGED);
            }
            2..=FORMAT => {
                // The writer can be killed within a line, which nobody has then been told about.
                let is_torn = |line: &str| !text.ends_with('\n') && checked_fields(line).is_none();
                if lines.clone().next_back().is_some_and(|last| is_torn(last) && last != first) {
                    lines.next_back();
                }
                for line in lines.clone() {
                    let (fields, stated) = checked_fields(line).context(DAMAGED)?;
                    digest.update(fields.as_bytes());
                    ensure!(stated == format!("{:08x}", digest.clone().finalize()), DAMAGED);
                }
            }
            _ => bail!("it has format {format}, and this deciban reads up to format {FORMAT}"),
        }
        let last = lines.clone().next_back().unwrap_or(first);
        let whole_bytes = (last.as_ptr().addr() + last.len() - text.as_ptr().addr()) as u64;
        let stretches: Vec<Stretch> =
            lines.skip(1).map(serde_json::from_str).collect::<Result<_, _>>()?;
        let is_recoded = path.metadata().is_ok_and(|found| found.len() != text.len() as u64);
        let (plan, mut particulars) = (PlanFile::parse(&head.plan)?, head.particulars);
        for stretch in &stretches {
            if let Event::Reading(reading) = &stretch.then {
                particulars.reading.clone_from(reading);
            }
        }
        let record = Self { format, plan, particulars, stretches, whole_bytes, digest, is_recoded };
        ensure!(format > 1 || record.end().is_some(), "it has no end");
        Ok(record)
    }

    /// The run as it was reported at the end, unless it broke off.
    pub fn end(&self) -> Option<&Run> {
        match &self.stretches.last()?.then {
            Event::End(run) => Some(run),
            _ => None,
        }
    }

    /// Whether more units can be added: the run broke off, or its input ended before a verdict.
    pub fn can_go_on(&self) -> bool {
        let is_open = |run: &Run| matches!(run.progress.ending, None | Some(Ending::InputEnded));
        self.format > 1 && !self.is_recoded && self.end().is_none_or(is_open)
    }

    /// Whether it has no units, or only those of a file that was refused and is still there.
    pub(super) fn holds_nothing_of_its_own(&self) -> bool {
        let has = |is_it: fn(&Event) -> bool| self.stretches.iter().any(|s| is_it(&s.then));
        let has_units = self.stretches.iter().any(|stretch| stretch.passes > 0)
            || has(|event| event.entry().is_some() || matches!(event, Event::SkipTo(_)));
        let is_refused_file = !self.particulars.is_live
            && has(|event| matches!(event, Event::Refused(_)))
            && !has(|event| matches!(event, Event::Resumed));
        self.end().is_none() && (!has_units || is_refused_file)
    }
}

/// The part of a line that its checksum covers, and the checksum.
fn checked_fields(line: &str) -> Option<(&str, &str)> {
    let (fields, rest) = line.rsplit_once(CHECKSUM_KEY)?;
    Some((fields, rest.strip_suffix("\"}")?))
}
