//! `deciban proportions`.

use anyhow::{Context, Result};

use super::counts::CountArgs;
use crate::analysis::{Analysis, AnalysisArgs, Data, HistoryArgs, Origin};
use crate::input::{Column, Name};
use crate::notation;

/// The Bayes factor for a difference between two rates, such as the failure rates of two builds
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Hypotheses are about the log odds ratio; `greater` means that the first group's rate is higher.
H0 defaults to 0 and H1 to normal(0,1).

Examples:
  deciban proportions --successes 12 --trials 200 --successes2 3 --trials2 200
  deciban proportions builds.csv --column result --group build --count failures"
)]
pub struct Args {
    #[command(flatten)]
    counts: CountArgs,
    /// The successes of the second group
    #[arg(help_heading = None, long, value_name = "K", value_parser = notation::count, required_unless_present = "file", conflicts_with_all = ["file", "sequential"])]
    successes2: Option<u64>,
    /// The trials of the second group
    #[arg(help_heading = None, long, value_name = "N", value_parser = notation::count, required_unless_present = "file", conflicts_with = "file")]
    trials2: Option<u64>,
    /// The column that splits a FILE in two groups: first and second, in sorted order
    #[arg(help_heading = None, long, value_name = "COL", requires = "file", conflicts_with = "successes2")]
    group: Option<Column>,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    let Some(second) = args.successes2.zip(args.trials2) else {
        let group =
            args.group.clone().context("say with --group which column has the two groups")?;
        let analysis = args.counts.analyse_log(Some(group), &args.history, &args.analysis)?;
        return analysis.context("give a FILE, or the counts of both groups");
    };
    let counts = [args.counts.typed()?, second.into()];
    let groups = [(Name::Word("first"), counts[0]), (Name::Word("second"), counts[1])];
    let origin = Origin::of_proportions("the first rate against the second".into(), groups);
    Analysis::new(Data::proportions(counts)?, origin, &args.analysis)
}
