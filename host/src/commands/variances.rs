//! `deciban variances`.

use anyhow::Result;

use super::measurements::FileArgs;
use crate::analysis::{Analysis, AnalysisArgs, HistoryArgs, Question};

/// The Bayes factor for a difference between two variances
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("design").args(["paired", "independent"]).required(true), after_help = "\
--paired is the correlation test of x+y and x-y (Morgan-Pitman). --independent is the t test of
the distances from each group's median (Levene). In both, `greater` means that x varies more.
Paired data with heavy tails count as fewer pairs, since the classic test is misled by them.

Example:
  deciban variances sleep.csv --x before --y after --paired")]
pub struct Args {
    #[command(flatten)]
    file: FileArgs,
    /// The values are pairs: the rows of --x and --y, or those matched by --pair-by
    #[arg(long)]
    paired: bool,
    /// The two groups are different units
    #[arg(long)]
    independent: bool,
    /// Do not correct the paired test for heavy tails
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    let question = Question::Variances { paired: args.paired };
    args.file.analyse(question, args.classic, &args.history, &args.analysis)
}
