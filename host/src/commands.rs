//! The commands, and what their help says beyond their flags.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use deciban_host::analysis::{
    Analysis, BinomialRequest, CorrelationRequest, NormalRequest, ProportionsRequest, TTestRequest,
    Test, VariancesRequest,
};
use deciban_host::batch::{BatchRequest, Format};
use deciban_host::compare::CompareRequest;
use deciban_host::design::Design;
use deciban_host::format::counted;
use deciban_host::input::Input;
use deciban_host::inspection::RunSummary;
use deciban_host::simulate::Simulation;

use crate::drawing::Drawn;
use crate::flags::Flags;
use crate::messages::tell;
use crate::output::{print, print_text};
use crate::progress::Progress;
use crate::{BAD_INPUT, plan, run, simulate};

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
pub struct Cli {
    #[command(subcommand)]
    command: Box<Command>,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
}

type Analyse<T> = Drawn<Flags<T>, Analysis>;

#[derive(Subcommand)]
enum Command {
    /// The Bayes factor for a rate, from successes in trials or from a pass/fail log
    #[command(after_help = "\
H0 defaults to 0.5 and H1 to beta(1,1).

Examples:
  deciban binomial --successes 62 --trials 100
  deciban binomial results.csv --count failures --h0 1% --side greater --sequential")]
    Binomial(Analyse<BinomialRequest>),
    /// The Bayes factor for a difference between two rates, such as the failure rates of two builds
    #[command(after_help = "\
Hypotheses are about the log odds ratio; `greater` means that the first group's rate is higher.
H0 defaults to 0 and H1 to normal(0,1).

Examples:
  deciban proportions --successes 12 --trials 200 --successes2 3 --trials2 200
  deciban proportions builds.csv --column result --group build --count failures")]
    Proportions(Analyse<ProportionsRequest>),
    /// The Bayes factor for an effect in raw units, from an estimate and its standard error
    #[command(after_help = "\
H0 defaults to 0. H1 has no default: say what your theory predicts.

Example:
  deciban normal --estimate 1 --se 0.5 --h1 'uniform(1,10)' --sesoi 1")]
    Normal(Analyse<NormalRequest>),
    /// The Bayes factor for a mean or a difference of means
    #[command(after_help = "\
Hypotheses are about the standardised effect. H0 defaults to 0 and H1 to a Cauchy of scale
sqrt(2)/2, the JZS test. Unequal variances and skew are corrected for where they matter.

Examples:
  deciban ttest --t 2.3 --n 20
  deciban ttest --mean 5.2 --sd 1.1 --n 20 --mean2 4.4 --sd2 1.3 --n2 25
  deciban ttest sleep.csv --x before --y after --paired --side less
  deciban ttest long.csv --x volts --group stage --pair-by serial")]
    Ttest(Analyse<TTestRequest>),
    /// The Bayes factor for Pearson's correlation
    #[command(after_help = "\
H0 defaults to 0 and H1 to beta(3,3) stretched over [-1,1], as in R. JASP's default is --scale 1.

Examples:
  deciban correlation --r 0.3 --n 100
  deciban correlation people.csv --x height --y weight --side greater")]
    Correlation(Analyse<CorrelationRequest>),
    /// The Bayes factor for a difference between two variances
    #[command(after_help = "\
--paired is the correlation test of x+y and x-y (Morgan-Pitman). --independent is the t test of
the distances from each group's median (Levene). In both, `greater` means that x varies more.
Paired data with heavy tails count as fewer pairs, since the classic test is misled by them.

Example:
  deciban variances sleep.csv --x before --y after --paired")]
    Variances(Analyse<VariancesRequest>),
    /// The posterior probabilities of two or more models
    #[command(after_help = "\
Each list has a value for each model, separated by commas. Of two models, the first is H0.

Examples:
  deciban compare --bic 212.4,208.1,209.9 --names linear,quadratic,cubic
  deciban compare --log-likelihood -104.2,-99.8 --k 2,3 --n 60
  deciban compare --bf10 6 --prior-odds 0.25")]
    Compare(Flags<CompareRequest>),
    /// Many tests from one table, a test to a row
    #[command(after_help = "\
The column `test` names the command. Other columns are named after its options, and an empty cell
is an absent option. All columns pass through. The output is CSV, or JSON Lines with --json.
A bad row gets an `error`, the others go on, and the exit code is 2.

Example:
  deciban batch studies.csv > results.csv")]
    Batch {
        /// The table, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        request: Flags<BatchRequest>,
    },
    Simulate(Drawn<simulate::Args, Simulation>),
    Plan(Drawn<plan::Args, Design>),
    Run(Drawn<run::Args, RunSummary>),
    Start(Drawn<run::StartArgs, RunSummary>),
    Watch(Drawn<run::WatchArgs, RunSummary>),
    History(run::history::Args),
    Replay(Drawn<run::ReplayArgs, RunSummary>),
    /// Print the script that completes commands in a shell
    #[command(after_help = "Example:\n  deciban completions bash > deciban.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Returns the exit code.
    pub fn run(self) -> Result<u8> {
        let (json, verdict) = (self.json, |run: RunSummary| run::exit_code(&run));
        match *self.command {
            Command::Binomial(args) => analyse(&args, json),
            Command::Proportions(args) => analyse(&args, json),
            Command::Normal(args) => analyse(&args, json),
            Command::Ttest(args) => analyse(&args, json),
            Command::Correlation(args) => analyse(&args, json),
            Command::Variances(args) => analyse(&args, json),
            Command::Compare(Flags(request)) => print(&request.compare()?, json).map(|()| 0),
            Command::Batch { file, request } => batch(Input::open(&file)?, &request.0, json),
            Command::Simulate(args) => simulate::run(&args, json).map(|()| 0),
            Command::Plan(args) => args.run(plan::run, json).map(|_| 0),
            Command::Run(args) if args.args.has_each() => {
                run::print_each(args.without_drawing()?, json)
            }
            Command::Run(args) => args.run(|args| run::run(args, json), json).map(verdict),
            Command::Start(args) => args.run(run::start, json).map(verdict),
            Command::Watch(args) => args.run(run::watch, json).map(verdict),
            Command::History(args) => print(&run::history::run(&args)?, json).map(|()| 0),
            Command::Replay(args) => args.run(run::replay, json).map(verdict),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "deciban", &mut script);
                print_text(&String::from_utf8_lossy(&script)).map(|()| 0)
            }
        }
    }
}

fn analyse<T: Test>(args: &Analyse<T>, json: bool) -> Result<u8> {
    args.run(|Flags(request)| request.analyse(), json).map(|_| 0)
}

fn batch(input: Input, request: &BatchRequest, json: bool) -> Result<u8> {
    let (format, progress) =
        (if json { Format::JsonLines } else { Format::Csv }, Progress::of_rows()?);
    let summary =
        request.run(input, format, &mut io::stdout().lock(), |rows| progress.set(rows))?;
    drop(progress);
    if summary.has_left_out_lines() {
        tell(format_args!("note: {}", summary.lines.sentence("test")));
    }
    if summary.bad_rows == 0 {
        return Ok(0);
    }
    let (bad_rows, rows) = (summary.bad_rows, counted(summary.lines.used.units, "row"));
    tell(format_args!("error: {bad_rows} of {rows} could not be tested; see their `error`"));
    Ok(BAD_INPUT)
}
