//! `deciban binomial`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use deciban::Binomial;
use deciban::sequential::Outcome;
use deciban_station::Entry;

use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin};
use crate::format::counted;
use crate::input::{Log, LogArgs, ResultArgs};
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
    #[command(flatten)]
    results: ResultArgs,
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
    analyse(successes, trials, Origin::new(format!("{successes} of {trials}")), args)
}

fn from_log(path: &Path, args: &Args) -> Result<Analysis> {
    let column = |name: &Option<String>| name.as_deref().map(str::parse).transpose();
    // A log of batches has a column that is counted, which it calls failures.
    let layout = LogArgs {
        results: args.results.clone(),
        failures: column(&args.successes)?,
        trials: column(&args.trials)?,
    };
    let (success, noun) = match (&args.successes, args.count) {
        (Some(_), _) => (Outcome::Fail, "successes"),
        (None, Counted::Failures) => (Outcome::Fail, "failures"),
        (None, Counted::Passes) => (Outcome::Pass, "passes"),
    };
    let mut log = Log::open(path, &layout)?;
    let mut sequential = args.history.start(&args.analysis.priors)?;
    let (mut successes, mut trials, mut missing) = (0, 0u64, 0);
    while let Some(entry) = log.read()? {
        let (more_successes, more_trials) = match entry {
            Entry::Single(outcome) => (u64::from(outcome == success), 1),
            Entry::Batch { passes, failures } => (failures, passes + failures),
            Entry::Invalid => {
                missing += 1;
                continue;
            }
        };
        trials = trials
            .checked_add(more_trials)
            .ok_or_else(|| log.error("the trials add up to more than 2^64"))?;
        successes += more_successes;
        if let Some(history) = &mut sequential {
            history.record(trials, Binomial::new(successes, trials).map(Data::Binomial))?;
        }
    }
    ensure!(trials > 0, "{} has no valid results", path.display());
    let gaps = if missing > 0 {
        format!("; {} had no result", counted(missing, "row"))
    } else {
        String::new()
    };
    let origin =
        Origin::new(format!("{successes} {noun} of {trials}{gaps}")).with("missing", missing);
    Ok(Analysis { sequential, ..analyse(successes, trials, origin, args)? })
}

fn analyse(successes: u64, trials: u64, origin: Origin, args: &Args) -> Result<Analysis> {
    let data = Data::Binomial(Binomial::new(successes, trials)?);
    Analysis::new(data, origin.with("successes", successes).with("trials", trials), &args.analysis)
}
