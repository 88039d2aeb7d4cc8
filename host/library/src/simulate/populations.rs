//! The true values of each test's simulation. Each is a list, and together they make a grid.

use anyhow::{Result, ensure};
use itertools::iproduct;

use super::request::{MAX_CONDITIONS, MAX_N, MAX_TRIALS};
use super::{OnProgress, Scenario, Shape, Simulation, StudyRequest, Test};
use crate::arguments::request;

/// A request for the simulation of some test.
pub trait Population {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation>;
}

request! {
    pub struct BinomialStudy {
        /// True rates of success
        rate: Vec<f64> = rate("RATE").list().required(),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct ProportionsStudy {
        /// True rates of the first group
        rate: Vec<f64> = rate("RATE").list().alias("rate1").required(),
        /// True rates of the second
        rate2: Vec<f64> = rate("RATE").list().required(),
        /// The size of the second group [default: that of the first]
        n2: Vec<u64> = count("N").list().alias("trials2").excludes("sequential"),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct NormalStudy {
        /// True effects, in raw units
        effect: Vec<f64> = number("EFFECT").list().required(),
        /// The sd of one value, which at n = 1 is the standard error
        sd: Vec<f64> = number("SD").list().alias("se").required(),
        shapes: Shapes = part(),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct TTestStudy {
        /// True standardised effects (Cohen's d)
        effect: Vec<f64> = number("EFFECT").list().alias("d").required(),
        /// Compare two groups of n each
        two_sample: bool = flag(),
        /// Compare with a second group of this size
        n2: Vec<u64> = count("N").list().excludes("sequential"),
        /// True sds of the first of two groups. The effect is in units of the root mean square of both
        sd1: Vec<f64> = number("SD").list().needs("sd2"),
        /// True sds of the second
        sd2: Vec<f64> = number("SD").list().needs("sd1"),
        /// Do not correct for unequal variances or skew
        classic: bool = flag(),
        shapes: Shapes = part(),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct CorrelationStudy {
        /// True correlations
        r: Vec<f64> = number("R").list().alias("rho").required(),
        shapes: Shapes = part(),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct VariancesStudy {
        /// True sds of the first variable
        sd1: Vec<f64> = number("SD").list().required(),
        /// True sds of the second
        sd2: Vec<f64> = number("SD").list().required(),
        /// True correlations between the two [default: 0]
        r: Vec<f64> = number("R").list(),
        /// The values come in pairs, as they do by default
        paired: bool = flag(),
        /// The values come from two groups of n each
        independent: bool = flag().excludes("paired r classic"),
        /// Do not correct the paired test for heavy tails
        classic: bool = flag(),
        shapes: Shapes = part(),
        study: StudyRequest = part().under("Study"),
    }
}

request! {
    pub struct Shapes {
        /// The shapes of the data: normal (the default), exponential or lognormal (both skewed), or t
        /// with its degrees of freedom, as in t5
        distribution: Vec<Shape> = name::<Shape>("SHAPE").list(),
    }
}

impl Shapes {
    fn of(
        &self,
        tests: impl Iterator<Item = Test> + Clone,
        is_classic: bool,
    ) -> impl Iterator<Item = Scenario> {
        iproduct!(or_default(&self.distribution, &[Shape::Normal]), tests)
            .map(move |(&shape, test)| Scenario { test, shape, is_classic })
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

fn or_default<'a, T>(settings: &'a [T], default: &'a [T]) -> &'a [T] {
    if settings.is_empty() { default } else { settings }
}

fn second_sizes(sizes: &[u64], most: u64) -> Result<Vec<Option<u64>>> {
    ensure!(sizes.iter().all(|n2| (1..=most).contains(n2)), "`n2` must be from 1 to {most}");
    Ok(each_or_none(sizes.to_vec()))
}

impl Population for BinomialStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        self.study
            .run(self.rate.iter().map(|&rate| of_counts(Test::Binomial { rate })), on_progress)
    }
}

impl Population for ProportionsStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        let grid = iproduct!(&self.rate, &self.rate2, second_sizes(&self.n2, MAX_TRIALS)?);
        self.study.run(
            grid.map(|(&rate, &rate2, n2)| of_counts(Test::Proportions { rate, rate2, n2 })),
            on_progress,
        )
    }
}

impl Population for NormalStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        let test = |(&effect, &sd)| Test::Normal { effect, sd };
        self.study
            .run(self.shapes.of(iproduct!(&self.effect, &self.sd).map(test), false), on_progress)
    }
}

impl Population for TTestStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        let sds = iproduct!(&self.sd1, &self.sd2).map(|(&sd1, &sd2)| [sd1, sd2]);
        let sds = each_or_none(sds.take(MAX_CONDITIONS + 1).collect());
        let has_two_groups = self.two_sample || !self.n2.is_empty() || !self.sd1.is_empty();
        let test = |(&effect, &sds, n2)| match has_two_groups {
            true => Test::TwoMeans { effect, sds, n2 },
            false => Test::OneMean { effect },
        };
        let grid = iproduct!(&self.effect, &sds, second_sizes(&self.n2, MAX_N)?);
        self.study.run(self.shapes.of(grid.map(test), self.classic), on_progress)
    }
}

impl Population for CorrelationStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        self.study.run(
            self.shapes.of(self.r.iter().map(|&r| Test::Correlation { r }), false),
            on_progress,
        )
    }
}

impl Population for VariancesStudy {
    fn simulate(&self, on_progress: OnProgress<'_>) -> Result<Simulation> {
        let test = |(&sd1, &sd2, &r)| match self.independent {
            true => Test::TwoVariances { sd1, sd2 },
            false => Test::PairedVariances { sd1, sd2, r },
        };
        self.study.run(
            self.shapes.of(
                iproduct!(&self.sd1, &self.sd2, or_default(&self.r, &[0.0])).map(test),
                self.classic,
            ),
            on_progress,
        )
    }
}
