//! `deciban binomial`.

use anyhow::Result;
use deciban::Binomial;

use super::counts::CountArgs;
use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin};

/// The Bayes factor for a rate, from successes in trials or from a pass/fail log
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
H0 defaults to 0.5 and H1 to beta(1,1).

Examples:
  deciban binomial --successes 62 --trials 100
  deciban binomial results.csv --count failures --h0 1% --side greater --sequential"
)]
pub struct Args {
    #[command(flatten)]
    counts: CountArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    if let Some(analysis) = args.counts.analyse_log(None, &args.history, &args.analysis)? {
        return Ok(analysis);
    }
    let [successes, trials] = args.counts.typed()?;
    let origin = Origin::new(format!("{successes} of {trials}"));
    let origin = origin.with("successes", successes).with("trials", trials);
    Analysis::new(Data::Binomial(Binomial::new(successes, trials)?), origin, &args.analysis)
}
