//! `deciban history`.

use anyhow::Result;
use deciban_host::device::{History, Link};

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

pub fn run(args: &Args) -> Result<History> {
    History::of(&mut Link::serial(&args.port)?)
}
