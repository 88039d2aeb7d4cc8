//! `deciban variances`.

use anyhow::Result;

use super::measurements::{FileArgs, Test};
use crate::analysis::{Analysis, AnalysisArgs, HistoryArgs};
use crate::input::Column;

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
    /// The rows of --x and --y are pairs
    #[arg(long)]
    paired: bool,
    /// The two groups are different units
    #[arg(long)]
    independent: bool,
    /// Do not correct the paired test for heavy tails
    #[arg(long)]
    classic: bool,
    /// A column that splits --x in two groups, in place of --y
    #[arg(long, value_name = "COL")]
    group: Option<Column>,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
    #[command(flatten)]
    history: HistoryArgs,
}

pub fn run(args: &Args) -> Result<Analysis> {
    let test = if args.classic && args.paired && args.group.is_none() {
        Test::ClassicPairedVariances
    } else {
        Test::Variances { paired: args.paired, group: args.group.as_ref() }
    };
    args.file.analyse(test, &args.history, &args.analysis)
}
