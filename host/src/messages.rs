//! Messages for people, with the names that the command line has.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use clap::CommandFactory;

use crate::commands::Cli;

/// The arguments of all commands.
static ARGUMENTS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let cli = Cli::command();
    let (mut commands, mut names) = (vec![&cli], HashSet::new());
    while let Some(command) = commands.pop() {
        names.extend(command.get_arguments().map(|argument| argument.get_id().to_string()));
        commands.extend(command.get_subcommands());
    }
    names
});

/// Prints a line on standard error. If that has been closed, it must not end a run.
pub fn tell(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

/// The library names an argument as `max_n`. Here it is --max-n.
pub fn with_flags(message: &str) -> String {
    spell_out(message, |name| ARGUMENTS.contains(name))
}

pub fn spell_out(mut text: &str, is_argument: impl Fn(&str) -> bool) -> String {
    let mut spelled = String::new();
    while let Some((before, after)) = text.split_once('`') {
        spelled += before;
        let named = after
            .split_once('`')
            .filter(|(name, _)| is_argument(name.split('=').next().unwrap_or(name)));
        let (flag, rest) = match named {
            Some(("file", rest)) => ("FILE".into(), rest),
            Some((name, rest)) => (format!("--{}", name.replace('_', "-").replace('=', " ")), rest),
            None => ("`".into(), after),
        };
        spelled += &flag;
        text = rest;
    }
    spelled + text
}
