//! `deciban correlation`.

use anyhow::Result;
use deciban::Correlation;

use super::measurements::FileArgs;
use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin, Question};
use crate::format::exact;
use crate::notation;

/// The Bayes factor for Pearson's correlation
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
H0 defaults to 0 and H1 to beta(3,3) stretched over [-1,1], as in R. JASP's default is --scale 1.

Examples:
  deciban correlation --r 0.3 --n 100
  deciban correlation people.csv --x height --y weight --side greater"
)]
pub struct Args {
    /// The sample correlation
    #[arg(long, value_parser = notation::number, allow_hyphen_values = true, requires = "n", conflicts_with = "file")]
    r: Option<f64>,
    /// The number of pairs
    #[arg(long, value_parser = notation::count, requires = "r", conflicts_with = "file")]
    n: Option<u64>,
    #[command(flatten)]
    file: FileArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    let Some((r, n)) = args.r.zip(args.n) else {
        return args.file.analyse(Question::Correlation, false, &args.history, &args.analysis);
    };
    let origin = Origin::new(format!("r = {}, n = {n}", exact(r))).with("r", r).with("n", n);
    Analysis::new(Data::Correlation(Correlation::new(r, n)?), origin, &args.analysis)
}
