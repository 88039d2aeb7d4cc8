//! The `deciban` program: flags in, text out. All the work is done by `deciban-host`.

mod commands;
mod drawing;
mod flags;
mod messages;
mod output;
mod plan;
mod progress;
mod run;
mod simulate;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::commands::Cli;
use self::messages::{tell, with_flags};

const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    ExitCode::from(Cli::parse().run().unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            tell(with_flags(&format!("error: {error:#}")));
        }
        BAD_INPUT
    }))
}
