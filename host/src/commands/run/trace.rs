//! A run's progress as plain lines.

use deciban::sequential::{Counts, Outcome, Plan};
use deciban_station::{Entry, Progress};

use crate::format::{from_log, significant};

const BAR: usize = 25;

/// Every tenth pass, the last entry, and all that is no pass.
pub fn is_notable(entry: Entry, progress: Progress) -> bool {
    entry != Entry::Single(Outcome::Pass)
        || progress.counts.n.is_multiple_of(10)
        || progress.ending.is_some()
}

/// The counts, with a bar for the share of the evidence.
pub fn line(plan: &Plan, progress: Progress) -> String {
    let Progress { counts: counts @ Counts { n, failures }, invalid, .. } = progress;
    let evidence = plan.evidence(counts).ok();
    let share = evidence.and_then(|evidence| evidence.p_h1(1.0).ok()).unwrap_or(0.0);
    let bar = "#".repeat((BAR as f64 * share).round() as usize);
    let bf10 = evidence.map_or("undefined".into(), |evidence| from_log(evidence.ln_bf10(), 3));
    let invalid = if invalid > 0 { format!("  invalid {invalid}") } else { String::new() };
    format!("  n {n:>5}  failures {failures:>3}  H0 [{bar:.<BAR$}] H1  BF10 {bf10}{invalid}")
}

/// Where the plan stops.
pub fn stops(plan: &Plan) -> String {
    let max_n = plan.schedule.max_n;
    if plan.bf10.is_infinite() && plan.bf01.is_infinite() {
        return format!("Stops as its table says, by n = {max_n}.");
    }
    let [low, high] = [1.0 / plan.bf01, plan.bf10].map(|factor| significant(factor, 3));
    format!("Stops at BF10 {low} or {high}, and by n = {max_n}.")
}
