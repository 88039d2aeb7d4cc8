//! `deciban proportions`.

use anyhow::Result;

use crate::analysis::{Analysis, AnalysisArgs, Data, Origin};
use crate::notation;

/// The Bayes factor for a difference between two rates, such as the failure rates of two builds
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Hypotheses are about the log odds ratio; `greater` means that the first group's rate is higher.
H0 defaults to 0 and H1 to normal(0,1).

Example:
  deciban proportions --successes 12 --trials 200 --successes2 3 --trials2 200"
)]
pub struct Args {
    /// How many trials of the first group had the outcome that is counted
    #[arg(long, value_name = "K", value_parser = notation::count)]
    successes: u64,
    /// How many trials the first group had
    #[arg(long, value_name = "N", value_parser = notation::count)]
    trials: u64,
    /// The successes of the second group
    #[arg(long, value_name = "K", value_parser = notation::count)]
    successes2: u64,
    /// The trials of the second group
    #[arg(long, value_name = "N", value_parser = notation::count)]
    trials2: u64,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    let counts = [[args.successes, args.trials], [args.successes2, args.trials2]];
    let groups = [("first".into(), counts[0]), ("second".into(), counts[1])];
    let origin = Origin::of_proportions("the first rate against the second".into(), groups);
    Analysis::new(Data::proportions(counts)?, origin, &args.analysis)
}
