//! The options that state each test's true values.

use anyhow::{Result, ensure};
use itertools::iproduct;

use super::{MAX_CONDITIONS, MAX_N, MAX_TRIALS, Output, StudyArgs};
use crate::notation;
use crate::simulate::{Scenario, Shape, Test};

#[derive(clap::Subcommand)]
pub enum Command {
    Binomial(Binomial),
    Proportions(Proportions),
    Normal(Normal),
    Ttest(Ttest),
    Correlation(Correlation),
    Variances(Variances),
}

/// Successes in n trials, by exact sums
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  deciban simulate binomial --rate 0.5,0.6 --n 100,400,1000 --sequential")]
pub struct Binomial {
    /// True rates of success
    #[arg(long, required = true, value_delimiter = ',', value_parser = notation::rate)]
    rate: Vec<f64>,
    #[command(flatten)]
    study: StudyArgs,
}

/// The successes of two groups
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  deciban simulate proportions --rate 2%,6% --rate2 2% --n 200:1000:200 --replicates 1000")]
pub struct Proportions {
    /// True rates of the first group
    #[arg(long, alias = "rate1", required = true, value_delimiter = ',', value_parser = notation::rate)]
    rate: Vec<f64>,
    /// True rates of the second
    #[arg(long, value_name = "RATE", required = true, value_delimiter = ',', value_parser = notation::rate)]
    rate2: Vec<f64>,
    /// The size of the second group [default: that of the first]
    #[arg(long, alias = "trials2", value_name = "N", value_delimiter = ',', value_parser = notation::count, conflicts_with = "sequential")]
    n2: Vec<u64>,
    #[command(flatten)]
    study: StudyArgs,
}

/// The mean of n values whose sd is known
#[derive(clap::Args)]
#[command(mut_arg("n", |n| n.required(false).default_value("1")), after_help = "\
Example:
  deciban simulate normal --effect 0,1 --sd 4 --n 25,100 --h1 'normal(0,2)'")]
pub struct Normal {
    /// True effects, in raw units
    #[arg(long, required = true, value_delimiter = ',', value_parser = notation::number, allow_hyphen_values = true)]
    effect: Vec<f64>,
    /// The sd of one value, which at n = 1 is the standard error
    #[arg(long, visible_alias = "se", required = true, value_delimiter = ',', value_parser = notation::number)]
    sd: Vec<f64>,
    #[command(flatten)]
    shapes: Shapes,
    #[command(flatten)]
    study: StudyArgs,
}

/// A mean, the mean difference of pairs, or the difference of two means
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  deciban simulate ttest --two-sample --effect 0,0.5 --n 20:200:20 --chance 80%
  deciban simulate ttest --effect 0 --n 10 --n2 100 --sd1 4 --sd2 1 --classic")]
pub struct Ttest {
    /// True standardised effects (Cohen's d)
    #[arg(long, alias = "d", required = true, value_delimiter = ',', value_parser = notation::number, allow_hyphen_values = true)]
    effect: Vec<f64>,
    /// Compare two groups of n each
    #[arg(long)]
    two_sample: bool,
    /// Compare with a second group of this size
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = notation::count, conflicts_with = "sequential")]
    n2: Vec<u64>,
    /// True sds of the first of two groups. The effect is in units of the root mean square of both
    #[arg(long, value_name = "SD", value_delimiter = ',', value_parser = notation::number, requires = "sd2")]
    sd1: Vec<f64>,
    /// True sds of the second
    #[arg(long, value_name = "SD", value_delimiter = ',', value_parser = notation::number, requires = "sd1")]
    sd2: Vec<f64>,
    /// Do not correct for unequal variances or skew
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    shapes: Shapes,
    #[command(flatten)]
    study: StudyArgs,
}

/// Pearson's correlation
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  deciban simulate correlation --r 0,0.3 --n 50:300:50")]
pub struct Correlation {
    /// True correlations
    #[arg(long, alias = "rho", required = true, value_delimiter = ',', value_parser = notation::number, allow_hyphen_values = true)]
    r: Vec<f64>,
    #[command(flatten)]
    shapes: Shapes,
    #[command(flatten)]
    study: StudyArgs,
}

/// Two variances, of pairs or of independent groups
#[derive(clap::Args)]
#[command(after_help = "\
Pairs are corrected for heavy tails as `deciban variances` corrects them.

Examples:
  deciban simulate variances --n 100 --sd1 15 --sd2 10 --r 0.3 --replicates 1000 --seed 1
  deciban simulate variances --n 100 --sd1 1 --sd2 1 --distribution lognormal,t5 --classic")]
pub struct Variances {
    /// True sds of the first variable
    #[arg(long, value_name = "SD", required = true, value_delimiter = ',', value_parser = notation::number)]
    sd1: Vec<f64>,
    /// True sds of the second
    #[arg(long, value_name = "SD", required = true, value_delimiter = ',', value_parser = notation::number)]
    sd2: Vec<f64>,
    /// True correlations between the two
    #[arg(long, default_value = "0", value_delimiter = ',', value_parser = notation::number, allow_hyphen_values = true)]
    r: Vec<f64>,
    /// The values come in pairs, as they do by default
    #[arg(long)]
    paired: bool,
    /// The values come from two groups of n each
    #[arg(long, conflicts_with_all = ["paired", "r", "classic"])]
    independent: bool,
    /// Do not correct the paired test for heavy tails
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    shapes: Shapes,
    #[command(flatten)]
    study: StudyArgs,
}

#[derive(clap::Args)]
struct Shapes {
    /// The shapes of the data: normal, exponential or lognormal (both skewed), or t with its degrees of freedom, as in t5
    #[arg(long, value_name = "SHAPE", default_value = "normal", value_delimiter = ',')]
    distribution: Vec<Shape>,
}

impl Shapes {
    fn of(
        &self,
        tests: impl Iterator<Item = Test> + Clone,
        is_classic: bool,
    ) -> impl Iterator<Item = Scenario> {
        iproduct!(&self.distribution, tests).map(move |(&shape, test)| Scenario {
            test,
            shape,
            is_classic,
        })
    }
}

/// The scenario of a test of counts, which have no shape and no correction.
fn of_counts(test: Test) -> Scenario {
    Scenario { test, shape: Shape::Normal, is_classic: false }
}

/// Each setting of an option, or `None` once if it is absent.
fn each_or_none<T>(settings: Vec<T>) -> Vec<Option<T>> {
    if settings.is_empty() { vec![None] } else { settings.into_iter().map(Some).collect() }
}

fn second_sizes(sizes: &[u64], most: u64) -> Result<Vec<Option<u64>>> {
    ensure!(sizes.iter().all(|n2| (1..=most).contains(n2)), "--n2 must be from 1 to {most}");
    Ok(each_or_none(sizes.to_vec()))
}

impl Command {
    pub fn run(&self) -> Result<Output> {
        match self {
            Self::Binomial(args) => args.run(),
            Self::Proportions(args) => args.run(),
            Self::Normal(args) => args.run(),
            Self::Ttest(args) => args.run(),
            Self::Correlation(args) => args.run(),
            Self::Variances(args) => args.run(),
        }
    }
}

impl Binomial {
    fn run(&self) -> Result<Output> {
        self.study.run(self.rate.iter().map(|&rate| of_counts(Test::Binomial { rate })))
    }
}

impl Proportions {
    fn run(&self) -> Result<Output> {
        let grid = iproduct!(&self.rate, &self.rate2, second_sizes(&self.n2, MAX_TRIALS)?);
        self.study
            .run(grid.map(|(&rate, &rate2, n2)| of_counts(Test::Proportions { rate, rate2, n2 })))
    }
}

impl Normal {
    fn run(&self) -> Result<Output> {
        let test = |(&effect, &sd)| Test::Normal { effect, sd };
        self.study.run(self.shapes.of(iproduct!(&self.effect, &self.sd).map(test), false))
    }
}

impl Ttest {
    fn run(&self) -> Result<Output> {
        let sds = iproduct!(&self.sd1, &self.sd2).map(|(&sd1, &sd2)| [sd1, sd2]);
        let sds = each_or_none(sds.take(MAX_CONDITIONS + 1).collect());
        let has_two_groups = self.two_sample || !self.n2.is_empty() || !self.sd1.is_empty();
        let test = |(&effect, &sds, n2)| match has_two_groups {
            true => Test::TwoMeans { effect, sds, n2 },
            false => Test::OneMean { effect },
        };
        let grid = iproduct!(&self.effect, &sds, second_sizes(&self.n2, MAX_N)?);
        self.study.run(self.shapes.of(grid.map(test), self.classic))
    }
}

impl Correlation {
    fn run(&self) -> Result<Output> {
        self.study.run(self.shapes.of(self.r.iter().map(|&r| Test::Correlation { r }), false))
    }
}

impl Variances {
    fn run(&self) -> Result<Output> {
        let test = |(&sd1, &sd2, &r)| match self.independent {
            true => Test::TwoVariances { sd1, sd2 },
            false => Test::PairedVariances { sd1, sd2, r },
        };
        self.study
            .run(self.shapes.of(iproduct!(&self.sd1, &self.sd2, &self.r).map(test), self.classic))
    }
}
