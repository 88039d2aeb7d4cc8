//! `deciban history`.

use anyhow::Result;
use deciban_host::device::{AUTO, History, Link};

/// List the runs that a board has on record, abandoned ones included
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  deciban history --port /dev/ttyACM0")]
pub struct Args {
    /// The board's serial port; auto finds the only one on USB
    #[arg(long, value_name = "DEVICE", default_value = AUTO)]
    port: String,
}

pub fn run(args: &Args) -> Result<History> {
    History::of(&mut Link::serial(&args.port)?)
}
