//! What a run has shown, and what it has not.

use std::sync::Arc;

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::{Counts, Verdict};
use deciban_station::{AnyState, Ending, Progress, Run};
use serde::Serialize;
use serde_json::Map;

use super::words::reason;
use super::{Drift, Failure, Inspection, LogFindings, Place, Rest};
use crate::input::Limits;
use crate::kinds::{Amount, Findings};
use crate::plan_file::PlanFile;

/// An accept does not stand if the whole file has this Bayes factor for the RQL.
pub(crate) const CONTRADICTING: f64 = 1000.0;

#[derive(Serialize)]
pub struct RunSummary {
    pub verdict: Verdict,
    /// The units tested, or the exposure.
    #[serde(rename = "n")]
    pub amount: Amount,
    /// The same as the test counts it, which for an exposure is in ticks.
    #[serde(skip)]
    pub n: u64,
    pub failures: u64,
    pub ln_bf10: Option<f64>,
    /// The passes in a row that would accept, if any would; or the exposure.
    pub to_accept: Option<Amount>,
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
    /// The fields that only the plan's kind has.
    #[serde(flatten)]
    pub details: Map<String, serde_json::Value>,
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
    /// The test's state at the end.
    #[serde(skip)]
    pub state: AnyState,
    /// Its state at the start, after entries that are no passes, and at the end.
    #[serde(skip)]
    pub path: Vec<AnyState>,
    /// Its state at each alarm, and the unit that raised it.
    #[serde(skip)]
    pub alarms: Vec<(AnyState, Place)>,
    #[serde(skip)]
    pub(super) course: Course,
}

/// What only the sentences need.
pub(super) struct Course {
    pub progress: Progress,
    pub limits: Option<Limits>,
    pub last_invalid: Place,
    pub resumed_after: Vec<Amount>,
    /// What follows the stop, as the test counts it.
    pub rest: Option<Rest>,
}

/// Where a run stands after a unit.
#[derive(Serialize)]
pub struct Standing {
    pub n: Amount,
    pub failures: u64,
    pub invalid: u64,
    pub ln_bf10: Option<f64>,
    pub verdict: Option<Verdict>,
    pub to_accept: Option<Amount>,
}

impl Inspection {
    pub fn standing(&self) -> Standing {
        let Progress { counts, invalid, ending, .. } = self.progress();
        // A line that keeps going has already started afresh.
        let alarm = self.alarms.last().filter(|alarm| alarm.0.counts() == counts.counts());
        let verdict = ending.map(Ending::verdict).or(alarm.map(|_| Verdict::Alarm));
        let ln_bf10 = self.ln_bf10(alarm.map_or(counts, |alarm| alarm.0));
        let to_accept = self.to_accept(counts, verdict);
        Standing {
            n: Amount::of(counts),
            failures: counts.counts().failures,
            invalid,
            ln_bf10,
            verdict,
            to_accept,
        }
    }

    /// Whether the plan has accepted, but the whole of its input overturns that.
    pub fn is_contradicted(&self) -> bool {
        let is_accepted = self.progress().ending == Some(Ending::Decided(Verdict::Accept));
        let whole = self.log.as_ref().and_then(|log| log.after_stop?.with(self.progress().counts));
        let ln_bf10 = || whole.and_then(|whole| self.file.kind().weigh_whole(whole));
        is_accepted
            && (ln_bf10().is_some_and(|ln_bf10| ln_bf10 >= CONTRADICTING.ln())
                || self.contradiction().is_some())
    }

    /// What overturns an accept apart from the counts, such as more units than the lot has.
    pub fn contradiction(&self) -> Option<String> {
        let rest = self.log.as_ref().and_then(|log| log.after_stop).unwrap_or_default();
        self.file.kind().contradiction(&self.progress(), &rest)
    }

    fn ln_bf10(&self, state: AnyState) -> Option<f64> {
        self.file.kind().evidence(state).map(|evidence| evidence.ln_bf10())
    }

    fn to_accept(&self, state: AnyState, verdict: Option<Verdict>) -> Option<Amount> {
        match verdict {
            Some(verdict) => {
                (verdict == Verdict::Accept).then(|| Amount::like(state, Counts::default()))
            }
            None => self.file.kind().to_accept(state),
        }
    }
}

impl Rest {
    /// The units of the whole file, invalid readings included.
    pub(crate) fn units_with(self, at_stop: &Progress) -> u64 {
        let parts = [at_stop.counts.counts().n, at_stop.invalid, self.counts.n, self.invalid];
        parts.into_iter().fold(0, u64::saturating_add)
    }

    /// The counts of the whole file, given the state at the stop.
    fn with(self, at_stop: AnyState) -> Option<Counts> {
        let Counts { n, failures } = at_stop.counts();
        Some(Counts {
            n: n.checked_add(self.counts.n)?,
            failures: failures.checked_add(self.counts.failures)?,
        })
    }
}

impl RunSummary {
    /// All the units that the input is known to have.
    pub(crate) fn units(&self) -> u64 {
        self.course.rest.unwrap_or_default().units_with(&self.course.progress)
    }

    /// The counts of all that the input is known to have.
    pub(super) fn whole(&self) -> Option<Counts> {
        self.course.rest.unwrap_or_default().with(self.state)
    }

    pub(super) fn new(inspection: Inspection, run: &Run, broke_off: bool) -> Result<Self> {
        let Progress { counts: state, invalid, ending, .. } = run.progress;
        let (verdict, reason) = match ending {
            _ if inspection.is_contradicted() => (Some(Verdict::Fault), "contradicted"),
            Some(Ending::Decided(Verdict::Fault)) if matches!(state, AnyState::Measured(_)) => {
                (run.verdict(), "doubted")
            }
            None if broke_off => (None, "interrupted"),
            Some(Ending::InputEnded) => (None, reason(ending).0),
            _ => (run.verdict(), reason(ending).0),
        };
        let so_far = if inspection.alarms.is_empty() { Verdict::Undecided } else { Verdict::Alarm };
        let (counts, particulars) = (state.counts(), &inspection.particulars);
        let rest = inspection.log.as_ref().and_then(|log| log.after_stop);
        let limits = particulars.limits.as_deref().map(str::parse::<Limits>).transpose()?;
        let mut summary = Self {
            verdict: verdict.unwrap_or(so_far),
            amount: Amount::of(state),
            n: counts.n,
            failures: counts.failures,
            ln_bf10: inspection.ln_bf10(state),
            to_accept: inspection.to_accept(state, verdict),
            state,
            path: inspection.path_until(state),
            stopped: verdict.is_some(),
            reason,
            invalid,
            lot: if run.lot.is_empty() { particulars.lot.clone() } else { run.lot.to_string() },
            attempt: run.attempt,
            plan: format!("{:08x}", run.plan),
            resets: run.resets,
            limits: limits.as_ref().map(|limits| limits.interval),
            rate: None,
            rate_lower: None,
            rate_upper: None,
            drift: None,
            details: Map::new(),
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
            alarms: inspection.alarms,
            course: Course {
                progress: run.progress,
                limits,
                rest,
                last_invalid: inspection.last_invalid,
                resumed_after: inspection.resumed_after,
            },
        };
        if let Some(rest) = summary.log.as_mut().and_then(|log| log.after_stop.as_mut())
            && let Amount::Exposure(exposure) = Amount::like(state, rest.counts)
        {
            rest.counts.n = exposure.round() as u64;
        }
        let Findings { rate, rate_lower, rate_upper, drift, details, claims, cautions } =
            summary.file.kind().findings(&summary)?;
        let (claims, cautions) = (summary.all_claims(claims), summary.all_cautions(cautions));
        Ok(Self { rate, rate_lower, rate_upper, drift, details, claims, cautions, ..summary })
    }
}
