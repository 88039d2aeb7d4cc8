//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::CommandFactory;

use super::Cli;

/// Prints a line. A standard error that has been closed must not end a run.
pub fn tell(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// The library names an argument as `max_n`. Here it is --max-n.
pub fn with_flags(message: &str) -> String {
    let cli = Cli::command();
    let mut commands = vec![&cli];
    let mut flags = Vec::new();
    while let Some(command) = commands.pop() {
        flags.extend(command.get_arguments().filter_map(clap::Arg::get_long));
        commands.extend(command.get_subcommands());
    }
    let spell = |text: String, flag| {
        text.replace(&format!("`{}`", str::replace(flag, '-', "_")), &format!("--{flag}"))
    };
    flags.into_iter().fold(message.into(), spell)
}
