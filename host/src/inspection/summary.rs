//! What a run has shown, and what it has not.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::{Counts, Verdict};
use deciban_station::{CHECKPOINT_ENTRIES, Ending, Progress, Run};
use serde::Serialize;

use super::words::{reason, standing};
use super::{Drift, LEVEL, Path, upper_bound};
use crate::design::{Request, Risks};
use crate::format::{counted, exact, from_log, percent, round_up, significant, stated_rate};
use crate::notation::write_hypothesis;
use crate::plan_file::PlanFile;

#[derive(Serialize)]
pub struct RunSummary {
    pub verdict: Verdict,
    pub n: u64,
    pub failures: u64,
    pub ln_bf10: Option<f64>,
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
    /// The failure rate is below this, at [`LEVEL`].
    pub rate_upper: Option<f64>,
    pub drift: Option<Drift>,
    /// What the verdict means, in sentences.
    pub claims: Vec<String>,
    /// Why it may mean less.
    pub cautions: Vec<String>,
    /// The verdict pins that are high, if they can be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pins: Option<Vec<&'static str>>,
    #[serde(skip)]
    pub file: PlanFile,
    /// The counts at the start, after failures or batches, and at the end.
    #[serde(skip)]
    pub path: Vec<Counts>,
    #[serde(skip)]
    progress: Progress,
}

impl RunSummary {
    pub(super) fn new(
        file: PlanFile,
        limits: Option<Interval>,
        path: Path,
        run: &Run,
    ) -> Result<Self> {
        let Progress { counts, invalid, ending, .. } = run.progress;
        let (verdict, path) = (run.verdict().unwrap_or(Verdict::Undecided), path.until(counts));
        let is_telling = verdict != Verdict::Fault && counts.n > 0;
        let mut summary = Self {
            verdict,
            n: counts.n,
            failures: counts.failures,
            ln_bf10: file.plan.evidence(counts).ok().map(|evidence| evidence.ln_bf10()),
            stopped: ending.is_some_and(|ending| ending != Ending::InputEnded),
            reason: reason(ending).0,
            invalid,
            lot: run.lot.to_string(),
            attempt: run.attempt,
            plan: format!("{:08x}", run.plan),
            resets: run.resets,
            limits,
            rate_upper: is_telling.then(|| upper_bound(counts)).transpose()?,
            drift: if is_telling { Drift::find(&path)? } else { None },
            claims: Vec::new(),
            cautions: Vec::new(),
            pins: None,
            file,
            path,
            progress: run.progress,
        };
        summary.claims =
            [summary.claim(), summary.bound(), summary.criterion()].into_iter().flatten().collect();
        let cautions = [summary.unsteady(), summary.repeated(), summary.skipped(), summary.lost()];
        summary.cautions = cautions.into_iter().flatten().collect();
        Ok(summary)
    }

    /// The verdict and where it came, as one sentence.
    pub fn headline(&self) -> String {
        let evidence = self.ln_bf10.map_or("undefined".into(), |ln_bf10| from_log(ln_bf10, 4));
        format!("Verdict: {} (BF10 {evidence}).", standing(self.progress))
    }

    fn claim(&self) -> Option<String> {
        if self.verdict == Verdict::Fault {
            let cause = reason(self.progress.ending).1;
            return Some(format!("The test broke off, and says nothing about the lot: {cause}."));
        }
        let Some(promise) = &self.file.acceptance else {
            let [h0, h1] = [self.file.plan.h0, self.file.plan.h1].map(|h| write_hypothesis(&h));
            return Some(format!(
                "This weighs H0 {h0} against H1 {h1}. It neither accepts nor rejects a lot."
            ));
        };
        let (Request { aql, rql, .. }, Risks { alpha, beta, .. }) =
            (promise.requested, promise.exact);
        let ([aql, rql], [alpha, beta]) = ([aql, rql].map(stated_rate), [alpha, beta].map(at_most));
        Some(match self.verdict {
            Verdict::Accept => format!(
                "This plan accepts at most {beta} of lots whose failure rate is {rql} or more.\n\
                 Accepting does not show that this lot's rate is {aql} or less."
            ),
            Verdict::Reject => {
                format!(
                    "This plan rejects at most {alpha} of lots whose failure rate is {aql} or less."
                )
            }
            _ => "The lot is neither accepted nor rejected.".into(),
        })
    }

    fn bound(&self) -> Option<String> {
        let (bound, level) = (at_most(self.rate_upper?), stated_rate(LEVEL));
        Some(format!(
            "The failure rate is at most {bound} ({level} confidence, valid after stopping)."
        ))
    }

    fn criterion(&self) -> Option<String> {
        let Interval { lower, upper } = self.limits?;
        Some(format!("A unit passed if it measured from {} to {}.", exact(lower), exact(upper)))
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
