//! `deciban binomial`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use deciban::Binomial;
use deciban::sequential::Outcome;

use super::reading::{ResultArgs, SelectionArgs};
use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin, count_log};
use crate::input::{Criterion, Input, Log, LogRequest};
use crate::notation;

/// The Bayes factor for a rate, from successes in trials or from a pass/fail log
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    mut_group("ResultArgs", |group| group.requires("file").conflicts_with("successes")),
    after_help = "\
H0 defaults to 0.5 and H1 to beta(1,1).

Examples:
  deciban binomial --successes 62 --trials 100
  deciban binomial results.csv --count failures --h0 1% --side greater --sequential"
)]
pub struct Args {
    /// A log of results, or - for standard input
    file: Option<PathBuf>,
    /// How many trials succeeded; with a FILE, the column of such counts
    #[arg(long, value_name = "K", required_unless_present = "file", requires = "trials")]
    successes: Option<String>,
    /// How many trials there were; with a FILE, the column of such counts
    #[arg(long, value_name = "N", required_unless_present = "file", requires = "successes")]
    trials: Option<String>,
    /// Which results of a log the rate is about
    #[arg(long, default_value = "passes", conflicts_with = "successes")]
    count: Counted,
    /// The columns of counts are running totals
    #[arg(long, requires = "file", requires = "successes")]
    cumulative: bool,
    /// Only the rows of this lot, in a log that names lots
    #[arg(long, value_name = "NAME", requires = "file")]
    lot: Option<String>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Counted {
    Passes,
    Failures,
}

pub fn run(args: &Args) -> Result<Analysis> {
    if let Some(path) = &args.file {
        return from_log(path, args);
    }
    let count = |name: &str, text: &Option<String>| {
        notation::count(text.as_deref().unwrap_or_default()).context(format!("--{name}"))
    };
    let (successes, trials) =
        (count("successes", &args.successes)?, count("trials", &args.trials)?);
    let origin = Origin::new(format!("{successes} of {trials}"));
    let origin = origin.with("successes", successes).with("trials", trials);
    Analysis::new(Data::Binomial(Binomial::new(successes, trials)?), origin, &args.analysis)
}

fn from_log(path: &Path, args: &Args) -> Result<Analysis> {
    let mut request = LogRequest { lot: args.lot.clone(), ..args.results.request() };
    // A log of batches has a column that is counted, which it calls failures.
    let (success, noun) = match (args.successes.as_ref().zip(args.trials.as_ref()), args.count) {
        (Some((successes, trials)), _) => {
            let (failures, trials, cumulative) =
                (successes.parse()?, trials.parse()?, args.cumulative);
            request.criterion = Criterion::Counts { failures, trials, cumulative };
            (Outcome::Fail, "successes")
        }
        (None, Counted::Failures) => (Outcome::Fail, "failures"),
        (None, Counted::Passes) => (Outcome::Pass, "passes"),
    };
    let log = Log::open(Input::open(path)?, &request, &args.selection.get())?;
    let mut sequential = args.history.start(&args.analysis.priors)?;
    let (data, origin) = count_log(log, success, noun, sequential.as_mut())?;
    Ok(Analysis { sequential, ..Analysis::new(data, origin, &args.analysis)? })
}
