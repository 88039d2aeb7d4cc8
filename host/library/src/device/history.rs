//! The runs that a board has on record.

use std::fmt;

use anyhow::Result;
use deciban_station::Run;
use deciban_station::wire::Records;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::Link;
use crate::inspection::{describe, reason};
use crate::kinds::Amount;

#[derive(Serialize)]
pub struct History {
    #[serde(serialize_with = "flat")]
    pub runs: Vec<Run>,
}

impl History {
    pub fn of(link: &mut Link) -> Result<Self> {
        let (mut runs, mut from) = (Vec::new(), 0);
        let current = loop {
            match link.recall(Records::History, from)? {
                (Some((sequence, run)), _) if (from..u32::MAX).contains(&sequence) => {
                    runs.push(run);
                    from = sequence + 1;
                }
                (_, status) => break status.run,
            }
        };
        runs.extend(current);
        runs.dedup();
        Ok(Self { runs })
    }
}

/// With the names that a run's summary uses.
fn flat<S: Serializer>(runs: &[Run], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(runs.iter().map(|run| {
        json!({
            "run": run.number,
            "lot": run.lot,
            "attempt": run.attempt,
            "plan": format!("{:08x}", run.plan),
            "verdict": run.verdict(),
            "reason": reason(run.progress.ending).0,
            "n": Amount::of(run.progress.counts),
            "failures": run.progress.counts.counts().failures,
            "invalid": run.progress.invalid,
            "resets": run.resets,
        })
    }))
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.runs.is_empty() {
            return writeln!(f, "The station has no runs.");
        }
        self.runs.iter().try_for_each(|run| writeln!(f, "{}", describe(run)))
    }
}
