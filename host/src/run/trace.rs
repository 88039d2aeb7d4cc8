//! A run's progress as plain lines.

use deciban::sequential::{Counts, Outcome};
use deciban_station::{Entry, Progress};

use deciban_host::format::{from_log, significant};
use deciban_host::plan_file::PlanFile;

const BAR: usize = 25;

/// Every tenth pass, the last entry, and all that is no pass.
pub fn is_notable(entry: Entry, progress: Progress) -> bool {
    entry != Entry::Single(Outcome::Pass)
        || progress.counts.n.is_multiple_of(10)
        || progress.ending.is_some()
}

/// The counts, with a bar for the share of the evidence.
pub fn line(file: &PlanFile, progress: Progress) -> String {
    let Progress { counts: counts @ Counts { n, failures }, invalid, .. } = progress;
    let evidence = file.plan.evidence(counts).ok();
    let share = evidence.and_then(|evidence| evidence.p_h1(1.0).ok()).unwrap_or(0.0);
    let bar = "#".repeat((BAR as f64 * share).round() as usize);
    let factor = evidence.map_or("undefined".into(), |evidence| from_log(evidence.ln_bf10(), 3));
    let invalid = if invalid > 0 { format!("  invalid {invalid}") } else { String::new() };
    let [low, high, name] = names(file);
    format!(
        "  n {n:>5}  failures {failures:>3}  {low} [{bar:.<BAR$}] {high}  {name} {factor}{invalid}"
    )
}

/// Where the plan stops.
pub fn stops(file: &PlanFile) -> String {
    let (plan, max_n) = (&file.plan, file.plan.schedule.max_n);
    if plan.bf10.is_infinite() && plan.bf01.is_infinite() {
        return format!("Stops as its table says, by n = {max_n}.");
    }
    let [low, high] = [1.0 / plan.bf01, plan.bf10].map(|factor| significant(factor, 3));
    format!("Stops at {} {low} or {high}, and by n = {max_n}.", names(file)[2])
}

/// The two hypotheses, and their Bayes factor.
fn names(file: &PlanFile) -> [&'static str; 3] {
    if file.acceptance.is_some() { ["AQL", "RQL", "RQL:AQL"] } else { ["H0", "H1", "BF10"] }
}
