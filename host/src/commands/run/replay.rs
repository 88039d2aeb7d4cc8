//! `deciban replay`.

use std::path::PathBuf;

use anyhow::Result;

use crate::inspection::{RunSummary, replay};

/// Check a saved run, and reach its verdict again
#[derive(clap::Args)]
#[command(after_help = "\
The exit code is that of `deciban run`.

Example:
  deciban replay A17.jsonl")]
pub struct Args {
    /// A file from --record, or - for standard input
    record: PathBuf,
}

pub fn run(args: &Args) -> Result<RunSummary> {
    replay(&args.record)
}
