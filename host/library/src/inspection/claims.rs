//! A run's summary in sentences.

use deciban::Interval;
use deciban::sequential::Verdict;
use deciban_station::{AnyState, CHECKPOINT_ENTRIES, Ending};
use itertools::Itertools;

use super::words::{reason, standing};
use super::{Failure, Rest, RunSummary};
use crate::format::{at_most, counted, exact, from_log};
use crate::input::{Aside, Excerpt};
use crate::kinds::Amount;

/// How many failed units a sentence names.
const MOST_NAMED: usize = 10;

impl RunSummary {
    /// The verdict and where it came, as one sentence.
    pub fn headline(&self) -> String {
        let counts =
            format!("at {} with {}", self.amount.position(), counted(self.failures, "failure"));
        let standing = match self.reason {
            "contradicted" => {
                return format!(
                    "Verdict: fault. The plan stopped {counts}, but the rest of the file contradicts it."
                );
            }
            _ if self.verdict == Verdict::Alarm && !self.stopped => {
                let alarms = counted(self.alarms.len() as u64, "alarm");
                return format!("Verdict: {alarms}. The run ended {counts}.");
            }
            "interrupted" => format!("undecided when the run broke off {counts}"),
            _ => standing(self.course.progress),
        };
        match self.ln_bf10 {
            Some(ln_bf10) => format!("Verdict: {standing} ({}).", self.evidence(ln_bf10)),
            None => format!("Verdict: {standing}."),
        }
    }

    /// What was read, and which units failed.
    pub fn facts(&self) -> Vec<String> {
        let mut names = self.failed.iter().take(MOST_NAMED).map(Failure::name).join(", ");
        names.extend((self.failed.len() > MOST_NAMED).then_some(", ..."));
        let failed = (!self.failed.is_empty()).then(|| format!("Failed: {names}."));
        let read = self.log.as_ref().map(|log| {
            format!(
                "Read column {} of {}",
                Excerpt::of(&log.column),
                log.lines.sentence("counted row")
            )
        });
        [failed, read, self.rest()].into_iter().flatten().collect()
    }

    pub fn rest(&self) -> Option<String> {
        let rest = self.course.rest.filter(|rest| rest.rows > 0)?;
        let Rest { rows, counts, invalid, .. } = rest;
        let invalid = if invalid > 0 {
            format!(", and {}", counted(invalid, "invalid reading"))
        } else {
            String::new()
        };
        Some(format!(
            "After the stop the file has {}, with {} in {}{invalid}.",
            counted(rows, "more row"),
            counted(counts.failures, "failure"),
            Amount::like(self.state, counts).quantity()
        ))
    }

    /// The claims of the plan's kind, and those of any run.
    pub(super) fn all_claims(&self, of_kind: Vec<String>) -> Vec<String> {
        let fault = (self.verdict == Verdict::Fault).then(|| self.cause_of_fault()).flatten();
        fault.into_iter().chain(of_kind).chain(self.criterion()).collect()
    }

    pub(super) fn all_cautions(&self, of_kind: Vec<String>) -> Vec<String> {
        let about_input = [self.unmatched(), self.unfinished(), self.resumed()];
        let about_risks = [self.repeated(), self.skipped(), self.lost()];
        of_kind.into_iter().chain(about_risks.into_iter().chain(about_input).flatten()).collect()
    }

    fn evidence(&self, ln_bf10: f64) -> String {
        match (self.file.kind().names()[2], ln_bf10 > 0.0) {
            ("BF10", _) => format!("BF10 {}", from_log(ln_bf10, 4)),
            (_, false) if ln_bf10.is_infinite() => "impossible at the RQL".into(),
            (_, true) if ln_bf10.is_infinite() => "impossible at the AQL".into(),
            (_, true) => format!("{} to 1 for the RQL", from_log(ln_bf10, 4)),
            (_, false) => format!("{} to 1 for the AQL", from_log(-ln_bf10, 4)),
        }
    }

    fn cause_of_fault(&self) -> Option<String> {
        let progress = self.course.progress;
        if self.reason == "contradicted" {
            let (kind, whole) = (self.file.kind(), self.whole()?);
            let by_counts = format!(
                "The whole file has {} in {}, which is {}.",
                counted(whole.failures, "failure"),
                Amount::like(self.state, whole).quantity(),
                self.evidence(kind.weigh_whole(whole)?)
            );
            return Some(format!(
                "{} The lot is not accepted. Look for a change during the test, or for the rows \
                 of another lot.",
                kind.contradiction(&progress, &self.course.rest.unwrap_or_default())
                    .unwrap_or(by_counts)
            ));
        }
        if self.reason == "doubted" {
            return None;
        }
        let line = self
            .course
            .last_invalid
            .line
            .filter(|_| progress.ending == Some(Ending::TooManyInvalid));
        let place = line.map(|line| format!(", the last on line {line}")).unwrap_or_default();
        Some(format!(
            "The test broke off, and says nothing about the lot: {}{place}.",
            reason(progress.ending).1
        ))
    }

    fn criterion(&self) -> Option<String> {
        let limits = self.course.limits.as_ref()?;
        let Interval { lower, upper } = limits.interval;
        let in_log = || self.log.as_ref()?.unit.as_deref();
        let unit = limits.unit.as_ref().map(|unit| unit.text()).or_else(in_log);
        let unit = unit.map(|unit| format!(" {unit}")).unwrap_or_default();
        Some(format!(
            "A unit passed if it measured from {} to {}{unit}.",
            exact(lower),
            exact(upper)
        ))
    }

    fn unmatched(&self) -> Option<String> {
        let line = self.log.as_ref()?.unmatched_failure?;
        Some(format!("Line {line} could be a failure that is not counted."))
    }

    fn unfinished(&self) -> Option<String> {
        let line = self.log.as_ref()?.lines.set_aside_at.get(&Aside::Unfinished)?.first()?;
        Some(format!(
            "The log breaks off within line {line}, which cannot be read and is not counted."
        ))
    }

    fn resumed(&self) -> Option<String> {
        let after = Some(&self.course.resumed_after).filter(|after| !after.is_empty())?;
        Some(format!(
            "The run was taken up again after {} = {}. Its account of lines is that of its last input.",
            self.amount.name(),
            after.iter().join(", ")
        ))
    }

    fn repeated(&self) -> Option<String> {
        let attempt = (self.attempt > 1).then_some(self.attempt)?;
        let subject =
            if self.lot.is_empty() { "unnamed lots, which may be one" } else { "this lot" };
        let risk = self.file.kind().beta().map(|beta| {
            let passing = -(f64::from(attempt) * (-beta).ln_1p()).exp_m1();
            format!(": the best of {attempt} accepts up to {} of bad lots", at_most(passing))
        });
        Some(format!(
            "This is the station's attempt {attempt} on {subject}. The error rates hold for one{}.",
            risk.unwrap_or_default()
        ))
    }

    fn skipped(&self) -> Option<String> {
        (self.invalid > 0 && self.verdict != Verdict::Fault).then(|| {
            format!(
                "Left out: {}. The risks hold only if bad units are no likelier to give one.",
                counted(self.invalid, "invalid reading")
            )
        })
    }

    fn lost(&self) -> Option<String> {
        (self.resets > 0).then(|| {
            if let AnyState::Measured(_) = self.state {
                let resets = counted(self.resets.into(), "reset");
                return format!("The station went through {resets}. No counted value was lost.");
            }
            format!(
                "The station went through {}. No failure was lost, but up to {} passes may have been.",
                counted(self.resets.into(), "reset"),
                u64::from(self.resets) * CHECKPOINT_ENTRIES
            )
        })
    }
}
