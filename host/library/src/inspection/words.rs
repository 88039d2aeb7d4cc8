//! The state of a run in a few words.

use deciban::sequential::Verdict;
use deciban_station::{Ending, Progress, Run};

use crate::format::counted;
use crate::kinds::Amount;

/// A station's run in a few words.
pub fn describe(run: &Run) -> String {
    let lot = if run.lot.is_empty() { "unnamed lot".into() } else { format!("lot {:?}", run.lot) };
    let Run { number, attempt, plan, progress, .. } = *run;
    let cause = (run.verdict() == Some(Verdict::Fault)).then(|| reason(progress.ending).1);
    let cause = cause.map(|cause| format!(", as {cause}")).unwrap_or_default();
    format!(
        "run {number} ({lot}, attempt {attempt}, plan {plan:08x}): {}{cause}",
        standing(progress)
    )
}

pub(super) fn standing(Progress { counts, ending, .. }: Progress) -> String {
    let state = match ending {
        None => "none yet",
        Some(Ending::InputEnded) => "undecided when the input ended",
        Some(Ending::Decided(Verdict::H0)) => "evidence for H0",
        Some(Ending::Decided(Verdict::H1)) => "evidence for H1",
        Some(ending) => ending.verdict().name(),
    };
    format!(
        "{state} at {} with {}",
        Amount::of(counts).position(),
        counted(counts.counts().failures, "failure")
    )
}

/// A name for programs, and a clause for people.
pub fn reason(ending: Option<Ending>) -> (&'static str, &'static str) {
    match ending {
        None => ("running", "it is still going on"),
        Some(Ending::Decided(Verdict::Fault)) => ("decided", "the plan cannot judge by these data"),
        Some(Ending::Decided(_)) => ("decided", "the plan stopped it"),
        Some(Ending::InputEnded) => ("input_ended", "the input ended"),
        Some(Ending::TooManyInvalid) => {
            ("too_many_invalid", "more readings were invalid than the plan's budget allows")
        }
        Some(Ending::Abandoned) => ("abandoned", "it was abandoned"),
        Some(Ending::Gap) => ("gap", "results were lost on their way to the station"),
        Some(Ending::Damaged) => ("damaged", "the station's journal or plan is damaged"),
        Some(Ending::FlashFailed) => ("flash_failed", "the station's flash took no record"),
    }
}
