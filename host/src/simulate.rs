//! `deciban simulate`.

use anyhow::Result;
use deciban_host::simulate::{
    BinomialStudy, CorrelationStudy, NormalStudy, Population, ProportionsStudy, Simulation,
    TTestStudy, VariancesStudy,
};

use crate::drawing::Drawn;
use crate::flags::Flags;
use crate::output::{print, print_text};
use crate::progress::Progress;

/// What evidence a study will give, over a grid of sample sizes and true effects
#[derive(clap::Args)]
#[command(after_help = "\
A parameter given as a comma-separated list makes a grid.

Example:
  deciban simulate ttest --effect 0,0.5 --n 20:200:20 --chance 80%")]
pub struct Args {
    #[command(subcommand)]
    test: Command,
    /// Print the conditions as CSV
    #[arg(long, global = true, conflicts_with = "json", help_heading = "Output")]
    csv: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Successes in n trials, by exact sums
    #[command(after_help = "\
Example:
  deciban simulate binomial --rate 0.5,0.6 --n 100,400,1000 --sequential")]
    Binomial(Flags<BinomialStudy>),
    /// The successes of two groups
    #[command(after_help = "\
Example:
  deciban simulate proportions --rate 2%,6% --rate2 2% --n 200:1000:200 --replicates 1000")]
    Proportions(Flags<ProportionsStudy>),
    /// The mean of n values whose sd is known; n is 1 by default
    #[command(after_help = "\
Example:
  deciban simulate normal --effect 0,1 --sd 4 --n 25,100 --h1 'normal(0,2)'")]
    Normal(Flags<NormalStudy>),
    /// A mean, the mean difference of pairs, or the difference of two means
    #[command(after_help = "\
Examples:
  deciban simulate ttest --two-sample --effect 0,0.5 --n 20:200:20 --chance 80%
  deciban simulate ttest --effect 0 --n 10 --n2 100 --sd1 4 --sd2 1 --classic")]
    Ttest(Flags<TTestStudy>),
    /// Pearson's correlation
    #[command(after_help = "\
Example:
  deciban simulate correlation --r 0,0.3 --n 50:300:50")]
    Correlation(Flags<CorrelationStudy>),
    /// Two variances, of pairs or of independent groups
    #[command(after_help = "\
Pairs are corrected for heavy tails as `deciban variances` corrects them.

Examples:
  deciban simulate variances --n 100 --sd1 15 --sd2 10 --r 0.3 --replicates 1000 --seed 1
  deciban simulate variances --n 100 --sd1 1 --sd2 1 --distribution lognormal,t5 --classic")]
    Variances(Flags<VariancesStudy>),
}

pub fn run(drawn: &Drawn<Args, Simulation>, json: bool) -> Result<()> {
    let simulate = |args: &Args| {
        let population: &dyn Population = match &args.test {
            Command::Binomial(Flags(study)) => study,
            Command::Proportions(Flags(study)) => study,
            Command::Normal(Flags(study)) => study,
            Command::Ttest(Flags(study)) => study,
            Command::Correlation(Flags(study)) => study,
            Command::Variances(Flags(study)) => study,
        };
        let progress = Progress::of_share()?;
        population.simulate(&|share| {
            progress.set_share(share);
            Ok(())
        })
    };
    let show = |result: &Simulation| {
        if drawn.args.csv { print_text(&result.csv()?) } else { print(result, json) }
    };
    drawn.run_and_show(simulate, show).map(drop)
}
