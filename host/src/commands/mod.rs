//! The command line.

mod batch;
mod binomial;
mod compare;
mod correlation;
mod counts;
mod illustrated;
mod measurements;
mod messages;
mod normal;
mod plan;
mod proportions;
mod reading;
mod run;
mod simulate;
mod ttest;
mod variances;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use serde::Serialize;

use self::illustrated::Illustrated;
use self::messages::{tell, with_flags};
use crate::analysis::Analysis;
use crate::inspection::RunSummary;

const BAD_INPUT: u8 = 2;

/// Bayes factors, and sequential tests that stop as soon as the evidence suffices.
#[derive(Parser)]
#[command(
    name = "deciban",
    version,
    after_help = "\
Examples:
  deciban binomial --successes 62 --trials 100
  deciban plan --aql 1% --rql 5% --output plan.toml
  deciban run plan.toml results.csv"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Binomial(Illustrated<binomial::Args, Analysis>),
    Normal(Illustrated<normal::Args, Analysis>),
    Ttest(Illustrated<ttest::Args, Analysis>),
    Correlation(Illustrated<correlation::Args, Analysis>),
    Variances(Illustrated<variances::Args, Analysis>),
    Proportions(Illustrated<proportions::Args, Analysis>),
    Compare(compare::Args),
    Batch(batch::Args),
    Simulate(Illustrated<simulate::Args, simulate::Output>),
    Plan(Illustrated<plan::Args, plan::Design>),
    Run(Illustrated<run::Args, RunSummary>),
    Start(Illustrated<run::start::Args, RunSummary>),
    Watch(Illustrated<run::watch::Args, RunSummary>),
    History(run::history::Args),
    Replay(Illustrated<run::replay::Args, RunSummary>),
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example:\n  deciban completions bash > deciban.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// A command's result, for programs as JSON and for people as text.
trait Report: Serialize {
    fn text(&self) -> String;

    fn exit_code(&self) -> u8 {
        0
    }
}

impl Report for Analysis {
    fn text(&self) -> String {
        self.to_string()
    }
}

pub fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let outcome = match command {
        Command::Binomial(args) => args.run(binomial::run, json),
        Command::Normal(args) => args.run(normal::run, json),
        Command::Ttest(args) => args.run(ttest::run, json),
        Command::Correlation(args) => args.run(correlation::run, json),
        Command::Variances(args) => args.run(variances::run, json),
        Command::Proportions(args) => args.run(proportions::run, json),
        Command::Compare(args) => print(compare::run(&args), json),
        Command::Batch(args) => batch::run(&args, json),
        Command::Simulate(args) => args.run(simulate::run, json),
        Command::Plan(args) => args.run(plan::run, json),
        Command::Run(args) if args.args.has_each() => run::print_each(&args.args, json),
        Command::Run(args) => args.run(|args| run::run(args, json), json),
        Command::Start(args) => args.run(run::start::run, json),
        Command::Watch(args) => args.run(run::watch::run, json),
        Command::History(args) => print(run::history::run(&args), json),
        Command::Replay(args) => args.run(run::replay::run, json),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "deciban", &mut script);
            io::stdout().write_all(&script).map(|()| 0).map_err(Into::into)
        }
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            tell(with_flags(&format!("error: {error:#}")));
        }
        BAD_INPUT
    }))
}

fn print(report: Result<impl Report>, json: bool) -> Result<u8> {
    let report = report?;
    let text = if json { serde_json::to_string(&report)? + "\n" } else { report.text() };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(report.exit_code()),
    }
}
