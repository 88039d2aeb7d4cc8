//! `deciban history`.

use anyhow::Result;
use deciban_station::Run;
use deciban_station::wire::Records;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::commands::Report;
use crate::device::Link;
use crate::inspection::{describe, reason};

/// List the runs that a board has on record, abandoned ones included
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  deciban history --port /dev/ttyACM0")]
pub struct Args {
    /// The board's serial port
    #[arg(long, value_name = "DEVICE")]
    port: String,
}

#[derive(Serialize)]
pub struct History {
    #[serde(serialize_with = "flat")]
    runs: Vec<Run>,
}

pub fn run(args: &Args) -> Result<History> {
    let mut link = Link::serial(&args.port)?;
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
    Ok(History { runs })
}

/// With the names that `deciban run` uses.
fn flat<S: Serializer>(runs: &[Run], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(runs.iter().map(|run| {
        json!({
            "run": run.number,
            "lot": run.lot,
            "attempt": run.attempt,
            "plan": format!("{:08x}", run.plan),
            "verdict": run.verdict(),
            "reason": reason(run.progress.ending).0,
            "n": run.progress.counts.n,
            "failures": run.progress.counts.failures,
            "invalid": run.progress.invalid,
            "resets": run.resets,
        })
    }))
}

impl Report for History {
    fn text(&self) -> String {
        if self.runs.is_empty() {
            return "The station has no runs.\n".into();
        }
        self.runs.iter().map(|run| describe(run) + "\n").collect()
    }
}
