//! A run's summary in sentences.

use deciban::Interval;
use deciban::sequential::{Counts, Verdict};
use deciban_station::{CHECKPOINT_ENTRIES, Ending};
use itertools::Itertools;

use super::words::{reason, standing};
use super::{Drift, Failure, LEVEL, Rest, RunSummary};
use crate::format::{
    counted, exact, from_log, percent, round_down, round_up, significant, stated_rate,
};
use crate::input::{Aside, Excerpt};
use crate::notation::write_hypothesis;

/// How many failed units a sentence names.
const MOST_NAMED: usize = 10;

impl RunSummary {
    /// The verdict and where it came, as one sentence.
    pub fn headline(&self) -> String {
        let counts = format!("at n = {} with {}", self.n, counted(self.failures, "failure"));
        let standing = match self.reason {
            "contradicted" => {
                return format!(
                    "Verdict: fault. The plan stopped {counts}, but the rest of the file contradicts it."
                );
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
        let rest = self.log.as_ref()?.after_stop.filter(|rest| rest.rows > 0)?;
        let Rest { rows, counts: Counts { n, failures }, invalid } = rest;
        let invalid = if invalid > 0 {
            format!(", and {}", counted(invalid, "invalid reading"))
        } else {
            String::new()
        };
        Some(format!(
            "After the stop the file has {}, with {} in {}{invalid}.",
            counted(rows, "more row"),
            counted(failures, "failure"),
            counted(n, "unit")
        ))
    }

    pub(super) fn find_claims(&self) -> Vec<String> {
        [self.claim(), self.observed(), self.criterion()].into_iter().flatten().collect()
    }

    pub(super) fn find_cautions(&self) -> Vec<String> {
        let about_input = [self.unmatched(), self.unfinished(), self.resumed()];
        let about_risks = [self.unsteady(), self.repeated(), self.skipped(), self.lost()];
        about_risks.into_iter().chain(about_input).flatten().collect()
    }

    fn evidence(&self, ln_bf10: f64) -> String {
        match (&self.file.acceptance, ln_bf10 > 0.0) {
            (None, _) => format!("BF10 {}", from_log(ln_bf10, 4)),
            (_, true) if ln_bf10.is_infinite() => "impossible at the AQL".into(),
            (_, true) => format!("{} to 1 for the RQL", from_log(ln_bf10, 4)),
            (_, false) => format!("{} to 1 for the AQL", from_log(-ln_bf10, 4)),
        }
    }

    fn claim(&self) -> Option<String> {
        if self.verdict == Verdict::Fault {
            return self.cause_of_fault();
        }
        let Some(promise) = &self.file.acceptance else {
            let [h0, h1] = [self.file.plan.h0, self.file.plan.h1].map(|h| write_hypothesis(&h));
            return Some(format!(
                "This weighs H0 {h0} against H1 {h1}. It neither accepts nor rejects a lot."
            ));
        };
        let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
        let [alpha, beta] = promise.exact.figures();
        let shown = self.file.demonstration().map(|shown| {
            let [reliability, confidence] =
                [shown.reliability(), shown.confidence].map(stated_rate);
            let reliability = if shown.limit < 1e-6 {
                String::new()
            } else {
                format!(" (a reliability above {reliability})")
            };
            format!("a failure rate below {rql}{reliability} at {confidence} confidence")
        });
        Some(match (self.verdict, shown) {
            (Verdict::Accept, Some(shown)) => format!("This demonstrates {shown}."),
            (Verdict::Reject, Some(shown)) => format!(
                "This fails to demonstrate {shown}.\n\
                 The test fails at most {alpha} of products whose failure rate is {aql} or less."
            ),
            (Verdict::Accept, None) => format!(
                "This plan accepts at most {beta} of lots whose failure rate is {rql} (the RQL) or more.\n\
                 Accepting does not show that this lot's rate is {aql} (the AQL) or less."
            ),
            (Verdict::Reject, None) => {
                format!(
                    "This plan rejects at most {alpha} of lots whose failure rate is {aql} (the AQL) or less."
                )
            }
            _ => match self.to_accept {
                Some(passes) => format!(
                    "The lot is neither accepted nor rejected; {passes} more passes in a row would accept it."
                ),
                None => "The lot is neither accepted nor rejected.".into(),
            },
        })
    }

    fn cause_of_fault(&self) -> Option<String> {
        let progress = self.course.progress;
        if self.reason == "contradicted" {
            let whole = self.log.as_ref()?.whole(progress.counts)?;
            return Some(format!(
                "The whole file has {} in {}, which is {}. The lot is not accepted. Look for a \
                 change during the test, or for the rows of another lot.",
                counted(whole.failures, "failure"),
                counted(whole.n, "unit"),
                self.evidence(self.file.plan.evidence(whole).ok()?.ln_bf10())
            ));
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

    /// The observed rate, and the bound that bears on the verdict.
    fn observed(&self) -> Option<String> {
        let (lower, upper) = self.rate_lower.zip(self.rate_upper)?;
        let observed = format!("The observed failure rate is {}.", percent(self.rate?));
        let bound = match self.verdict {
            // The demonstration has its own bound, which is narrower.
            Verdict::Accept if self.file.demonstration().is_some() => return Some(observed),
            Verdict::Reject => format!("at least {}", percent(round_down(lower))),
            _ if round_up(upper) >= 1.0 => format!("at least {}", percent(round_down(lower))),
            _ => format!("at most {}", at_most(upper)),
        };
        let level = stated_rate(LEVEL);
        Some(format!(
            "{observed} The true rate is {bound} ({level} confidence, valid after stopping)."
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
        Some(format!(
            "Line {line} speaks of a failure, but does not match the pattern and is not counted."
        ))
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
            "The run was taken up again after n = {}. Its account of lines is that of its last input.",
            after.iter().join(", ")
        ))
    }

    fn unsteady(&self) -> Option<String> {
        let Drift { from, to, failures, p_value } = self.drift?;
        let units = to - from + 1;
        let inside = percent(failures as f64 / units as f64);
        let outside = percent((self.failures - failures) as f64 / (self.n - units) as f64);
        Some(format!(
            "The failure rate is not constant: {inside} in units {from} to {to}, and {outside} in \
             the rest (p = {}). The risks and the bound assume a constant rate. Look for the \
             cause, and draw units at random from the whole lot.",
            significant(p_value, 2)
        ))
    }

    fn repeated(&self) -> Option<String> {
        let attempt = (self.attempt > 1).then_some(self.attempt)?;
        let subject =
            if self.lot.is_empty() { "unnamed lots, which may be one" } else { "this lot" };
        let risk = self.file.acceptance.as_ref().map(|promise| {
            let passing = -(f64::from(attempt) * (-promise.exact.beta).ln_1p()).exp_m1();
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
            format!(
                "The station went through {}. No failure was lost, but up to {} passes may have been.",
                counted(self.resets.into(), "reset"),
                u64::from(self.resets) * CHECKPOINT_ENTRIES
            )
        })
    }
}

fn at_most(probability: f64) -> String {
    percent(round_up(probability))
}
