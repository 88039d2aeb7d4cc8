//! Counting the results of a log, for a test of their rate.

use anyhow::{Result, ensure};
use deciban::Binomial;
use deciban::sequential::Outcome;
use deciban_station::Entry;

use super::{Data, History, Origin};
use crate::format::counted;
use crate::input::{Cause, Excerpt, Log, Used};

/// Counts the results that are `success`, which the description calls `noun`.
pub fn count_log(
    mut log: Log,
    success: Outcome,
    noun: &str,
    mut history: Option<&mut History>,
) -> Result<(Data, Origin)> {
    let (mut successes, mut trials, mut used) = (0, 0u64, Used::default());
    while let Some(unit) = log.read()? {
        used.add(&unit);
        let (more_successes, more_trials) = match unit.entry {
            Entry::Single(outcome) => (u64::from(outcome == success), 1),
            Entry::Batch { passes, failures } => (failures, passes + failures),
            Entry::Invalid => continue,
        };
        let too_many = || log.error(&unit, Cause::TooLarge("2^64 trials"));
        trials = trials.checked_add(more_trials).ok_or_else(too_many)?;
        successes += more_successes;
        if let Some(history) = &mut history {
            history.record(trials, Binomial::new(successes, trials).map(Data::Binomial))?;
        }
    }
    ensure!(trials > 0, "{} has no valid results", log.table().name());
    let column = log.column_name();
    let gaps = match used.invalid {
        0 => String::new(),
        rows => format!("; {} had no result", counted(rows, "row")),
    };
    let description = format!(
        "{successes} of {trials}, counting {noun} in column {}{gaps}",
        Excerpt::of(&column)
    );
    let mut origin = Origin::new(description).with("missing", used.invalid).with("column", column);
    origin.lines = Some(log.account(used));
    let origin = origin.with("successes", successes).with("trials", trials);
    Ok((Data::Binomial(Binomial::new(successes, trials)?), origin))
}
