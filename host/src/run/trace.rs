//! A run's progress as plain lines.

use deciban::sequential::Outcome;
use deciban_station::{Entry, Progress};

use deciban_host::format::from_log;
use deciban_host::kinds::Amount;
use deciban_host::plan_file::PlanFile;

const BAR: usize = 25;

/// Every tenth pass, the last entry, and all that is no pass.
pub fn is_notable(entry: Entry, progress: Progress) -> bool {
    entry != Entry::Single(Outcome::Pass)
        || progress.counts.counts().n.is_multiple_of(10)
        || progress.ending.is_some()
}

/// The counts, with a bar for the share of the evidence.
pub fn line(file: &PlanFile, progress: Progress) -> String {
    let Progress { counts: state, invalid, .. } = progress;
    let (n, failures, evidence) =
        (Amount::of(state), state.counts().failures, file.kind().evidence(state));
    let share = evidence.and_then(|evidence| evidence.p_h1(1.0).ok()).unwrap_or(0.0);
    let bar = "#".repeat((BAR as f64 * share).round() as usize);
    let factor = evidence.map_or("undefined".into(), |evidence| from_log(evidence.ln_bf10(), 3));
    let invalid = if invalid > 0 { format!("  invalid {invalid}") } else { String::new() };
    let [low, high, name] = file.kind().names();
    format!(
        "  {} {n:>5}  failures {failures:>3}  {low} [{bar:.<BAR$}] {high}  {name} {factor}{invalid}",
        n.name()
    )
}
