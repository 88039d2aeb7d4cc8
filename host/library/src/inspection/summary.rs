//! What a run has shown, and what it has not.

use std::sync::Arc;

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::{Counts, Verdict};
use deciban_station::{Ending, Progress, Run};
use serde::Serialize;
use serde_json::Map;

use super::words::reason;
use super::{Drift, Failure, Inspection, LogFindings, Place, lower_bound, upper_bound};
use crate::input::Limits;
use crate::plan_file::PlanFile;

/// An accept does not stand if the whole file has this Bayes factor for the RQL.
pub(super) const CONTRADICTING: f64 = 1000.0;

#[derive(Serialize)]
pub struct RunSummary {
    pub verdict: Verdict,
    pub n: u64,
    pub failures: u64,
    pub ln_bf10: Option<f64>,
    /// The passes in a row that would accept, if any would.
    pub to_accept: Option<u64>,
    /// Whether the plan or a fault stopped the test, rather than the end of the input.
    pub stopped: bool,
    pub reason: &'static str,
    pub invalid: u64,
    pub lot: String,
    pub attempt: u32,
    /// The plan's hash.
    pub plan: String,
    pub resets: u32,
    /// What passed, if units were measured.
    pub limits: Option<Interval>,
    /// The share of the units that failed.
    pub rate: Option<f64>,
    /// The failure rate is above the one and below the other, each at [`LEVEL`](super::LEVEL).
    pub rate_lower: Option<f64>,
    pub rate_upper: Option<f64>,
    pub drift: Option<Drift>,
    pub failed: Vec<Failure>,
    #[serde(flatten)]
    pub log: Option<LogFindings>,
    pub notes: Map<String, serde_json::Value>,
    /// What the verdict means, in sentences.
    pub claims: Vec<String>,
    /// Why it may mean less.
    pub cautions: Vec<String>,
    /// The verdict pins that are high, if they can be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pins: Option<Vec<&'static str>>,
    /// When the run started and ended, if that is known. The same input gives the same JSON.
    #[serde(skip)]
    pub times: [Option<String>; 2],
    #[serde(skip)]
    pub file: Arc<PlanFile>,
    /// The counts at the start, after failures or batches, and at the end.
    #[serde(skip)]
    pub path: Vec<Counts>,
    #[serde(skip)]
    pub(super) course: Course,
}

/// What only the sentences need.
pub(super) struct Course {
    pub progress: Progress,
    pub limits: Option<Limits>,
    pub last_invalid: Place,
    pub resumed_after: Vec<u64>,
}

/// Where a run stands after a unit.
#[derive(Serialize)]
pub struct Standing {
    pub n: u64,
    pub failures: u64,
    pub invalid: u64,
    pub ln_bf10: Option<f64>,
    pub verdict: Option<Verdict>,
    pub to_accept: Option<u64>,
}

impl Inspection {
    pub fn standing(&self) -> Standing {
        let Progress { counts, invalid, ending, .. } = self.progress();
        let (verdict, ln_bf10) = (ending.map(Ending::verdict), self.ln_bf10(counts));
        let to_accept = self.to_accept(counts, verdict);
        Standing { n: counts.n, failures: counts.failures, invalid, ln_bf10, verdict, to_accept }
    }

    /// Whether the plan has accepted, but the whole of its file speaks strongly for the RQL.
    pub fn is_contradicted(&self) -> bool {
        let is_accepted = self.progress().ending == Some(Ending::Decided(Verdict::Accept));
        let whole = self.log.as_ref().and_then(|log| log.whole(self.progress().counts));
        let ln_bf10 = whole.filter(|_| is_accepted).and_then(|whole| self.ln_bf10(whole));
        ln_bf10.is_some_and(|ln_bf10| ln_bf10 >= CONTRADICTING.ln())
    }

    fn ln_bf10(&self, counts: Counts) -> Option<f64> {
        self.file.plan.evidence(counts).ok().map(|evidence| evidence.ln_bf10())
    }

    fn to_accept(&self, Counts { n, failures }: Counts, verdict: Option<Verdict>) -> Option<u64> {
        if let Some(verdict) = verdict {
            return (verdict == Verdict::Accept).then_some(0);
        }
        let row = self.file.acceptance.as_ref()?.table.get(usize::try_from(failures).ok()?)?;
        let schedule = self.file.plan.schedule;
        let next_look = (n + 1).next_multiple_of(schedule.batch).max(schedule.min_n);
        let is_rejected_first = row.reject_until.is_some_and(|until| next_look <= until);
        row.accept_from.filter(|_| !is_rejected_first).map(|from| from.max(next_look) - n)
    }
}

impl LogFindings {
    /// The counts of the whole file, given those at the stop.
    pub(super) fn whole(&self, at_stop: Counts) -> Option<Counts> {
        let rest = self.after_stop?.counts;
        Some(Counts {
            n: at_stop.n.checked_add(rest.n)?,
            failures: at_stop.failures.checked_add(rest.failures)?,
        })
    }
}

impl RunSummary {
    pub(super) fn new(inspection: Inspection, run: &Run, broke_off: bool) -> Result<Self> {
        let Progress { counts, invalid, ending, .. } = run.progress;
        let (verdict, reason) = match ending {
            _ if inspection.is_contradicted() => (Some(Verdict::Fault), "contradicted"),
            None if broke_off => (None, "interrupted"),
            Some(Ending::InputEnded) => (None, reason(ending).0),
            _ => (run.verdict(), reason(ending).0),
        };
        let is_telling = verdict != Some(Verdict::Fault) && counts.n > 0;
        let (path, particulars) = (inspection.path.until(counts), &inspection.particulars);
        let limits = particulars.limits.as_deref().map(str::parse::<Limits>).transpose()?;
        let mut summary = Self {
            verdict: verdict.unwrap_or(Verdict::Undecided),
            n: counts.n,
            failures: counts.failures,
            ln_bf10: inspection.ln_bf10(counts),
            to_accept: inspection.to_accept(counts, verdict),
            stopped: verdict.is_some(),
            reason,
            invalid,
            lot: if run.lot.is_empty() { particulars.lot.clone() } else { run.lot.to_string() },
            attempt: run.attempt,
            plan: format!("{:08x}", run.plan),
            resets: run.resets,
            limits: limits.as_ref().map(|limits| limits.interval),
            rate: (counts.n > 0).then(|| counts.failures as f64 / counts.n as f64),
            rate_lower: is_telling.then(|| lower_bound(counts)).transpose()?,
            rate_upper: is_telling.then(|| upper_bound(counts)).transpose()?,
            drift: if is_telling { Drift::find(&path)? } else { None },
            notes: particulars
                .notes
                .iter()
                .map(|(key, value)| (key.clone(), value.as_str().into()))
                .collect(),
            claims: Vec::new(),
            cautions: Vec::new(),
            pins: None,
            times: [particulars.started.clone(), inspection.last_time],
            failed: inspection.failed,
            log: inspection.log,
            file: inspection.file,
            path,
            course: Course {
                progress: run.progress,
                limits,
                last_invalid: inspection.last_invalid,
                resumed_after: inspection.resumed_after,
            },
        };
        (summary.claims, summary.cautions) = (summary.find_claims(), summary.find_cautions());
        Ok(summary)
    }
}
