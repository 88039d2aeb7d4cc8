//! `deciban ttest`.

use anyhow::{Result, ensure};

use super::measurements::FileArgs;
use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin, Question, Reported};
use crate::format::{exact, significant};
use crate::notation;

/// The Bayes factor for a mean or a difference of means
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    group = clap::ArgGroup::new("statistic").args(["t", "mean"]).requires("n").conflicts_with_all(["file", "group"]),
    after_help = "\
Hypotheses are about the standardised effect. H0 defaults to 0 and H1 to a Cauchy of scale
sqrt(2)/2, the JZS test. Unequal variances and skew are corrected for where they matter.

Examples:
  deciban ttest --t 2.3 --n 20
  deciban ttest --mean 5.2 --sd 1.1 --n 20 --mean2 4.4 --sd2 1.3 --n2 25
  deciban ttest sleep.csv --x before --y after --paired --side less
  deciban ttest long.csv --x volts --group stage --pair-by serial"
)]
pub struct Args {
    /// The t statistic
    #[arg(long, value_parser = notation::number, allow_hyphen_values = true)]
    t: Option<f64>,
    /// In place of t: the mean of the values, of the pairs' differences, or of the first group
    #[arg(long, alias = "mean1", value_name = "VALUE", value_parser = notation::number, allow_hyphen_values = true, requires = "sd")]
    mean: Option<f64>,
    /// Their standard deviation
    #[arg(long, alias = "sd1", value_parser = notation::number, requires = "mean", conflicts_with_all = ["t", "file"])]
    sd: Option<f64>,
    /// The number of values or pairs, or the size of the first group
    #[arg(long, alias = "n1", value_parser = notation::count, requires = "statistic", conflicts_with = "file")]
    n: Option<u64>,
    /// The mean of the second group
    #[arg(long, value_name = "VALUE", value_parser = notation::number, allow_hyphen_values = true,
          requires_all = ["mean", "sd2", "n2"], conflicts_with_all = ["t", "file", "paired"])]
    mean2: Option<f64>,
    /// Its standard deviation
    #[arg(long, value_name = "SD", value_parser = notation::number, requires = "mean2", conflicts_with_all = ["t", "file", "paired"])]
    sd2: Option<f64>,
    /// The size of the second group
    #[arg(long, value_name = "N", value_parser = notation::count, requires = "statistic", conflicts_with = "file")]
    n2: Option<u64>,
    #[command(flatten)]
    file: FileArgs,
    /// The rows of --x and --y are pairs
    #[arg(long, conflicts_with = "n2")]
    paired: bool,
    /// The mean, or difference of means, that counts as no effect
    #[arg(long, value_name = "VALUE", default_value = "0", value_parser = notation::number,
          allow_hyphen_values = true, conflicts_with = "t")]
    mu: f64,
    /// Give the result of JASP and R, uncorrected for unequal variances and skew
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    if let Some(first) = reported(args.n, args.mean, args.sd) {
        return from_means(first, args);
    }
    let Some((t, n)) = args.t.zip(args.n) else {
        let Args { paired, mu, classic, .. } = *args;
        return args.file.analyse(
            Question::Means { mu, paired },
            classic,
            &args.history,
            &args.analysis,
        );
    };
    Analysis::new(
        Data::t_with(t, n, args.n2)?,
        origin("", (t, exact(t)), n, args.n2),
        &args.analysis,
    )
}

fn reported(n: Option<u64>, mean: Option<f64>, sd: Option<f64>) -> Option<Reported> {
    Some(Reported { n: n?, mean: mean?, sd: sd? })
}

fn from_means(first: Reported, args: &Args) -> Result<Analysis> {
    let second = reported(args.n2, args.mean2, args.sd2);
    ensure!(second.is_some() == args.n2.is_some(), "a second group needs --mean2 and --sd2");
    let likelihoods = first.test(second, args.mu, args.classic)?;
    let (what, groups) = match second {
        Some(second) => ("first minus second", vec![first.group("first"), second.group("second")]),
        None => ("the mean", vec![first.group(if args.paired { "differences" } else { "values" })]),
    };
    let (what, t) =
        (format!("{what} against {}: ", exact(args.mu)), likelihoods.classic().statistic().1);
    let origin = origin(&what, (t, significant(t, 5)), first.n, args.n2);
    Analysis::new(likelihoods, Origin { groups, ..origin }, &args.analysis)
}

fn origin(what: &str, (t, shown): (f64, String), n: u64, n2: Option<u64>) -> Origin {
    let second = n2.map(|n2| format!(" and {n2}")).unwrap_or_default();
    let origin =
        Origin::new(format!("{what}t = {shown}, n = {n}{second}")).with("t", t).with("n", n);
    n2.into_iter().fold(origin, |origin, n2| origin.with("n2", n2))
}
