//! What is true of the population that a simulated study samples.

use std::f64::consts::FRAC_2_PI;

use anyhow::{Result, ensure};
use deciban::{Binomial, Correlation, Error, Favoured, Hypothesis, Interval, Region};
use serde_json::{Map, Value};

use super::Shape;
use crate::analysis::{Data, Hypotheses};

/// Simulated measurements keep at least seven digits of their noise up to this effect or ratio.
const MAX_EFFECT: f64 = 1e8;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub test: Test,
    pub shape: Shape,
    /// Whether failed assumptions are left uncorrected.
    pub is_classic: bool,
}

/// A test with the true values of its parameters.
#[derive(Clone, Copy)]
pub enum Test {
    Binomial {
        rate: f64,
    },
    /// The second group is as large as the first unless it has a size of its own.
    Proportions {
        rate: f64,
        rate2: f64,
        n2: Option<u64>,
    },
    Normal {
        effect: f64,
        sd: f64,
    },
    OneMean {
        effect: f64,
    },
    /// The effect is in units of the root mean square of the sds, which are equal unless given.
    TwoMeans {
        effect: f64,
        sds: Option<[f64; 2]>,
        n2: Option<u64>,
    },
    Correlation {
        r: f64,
    },
    PairedVariances {
        sd1: f64,
        sd2: f64,
        r: f64,
    },
    TwoVariances {
        sd1: f64,
        sd2: f64,
    },
}

impl Scenario {
    /// The true values under the names of their options.
    pub fn parameters(&self) -> Map<String, Value> {
        let numbers = match self.test {
            Test::Binomial { rate } => vec![("rate", rate)],
            Test::Normal { effect, sd } => vec![("effect", effect), ("sd", sd)],
            Test::Proportions { rate, rate2, .. } => vec![("rate", rate), ("rate2", rate2)],
            Test::TwoMeans { effect, sds: Some([sd1, sd2]), .. } => {
                vec![("effect", effect), ("sd1", sd1), ("sd2", sd2)]
            }
            Test::OneMean { effect } | Test::TwoMeans { effect, .. } => vec![("effect", effect)],
            Test::Correlation { r } => vec![("r", r)],
            Test::PairedVariances { sd1, sd2, r } => vec![("sd1", sd1), ("sd2", sd2), ("r", r)],
            Test::TwoVariances { sd1, sd2 } => vec![("sd1", sd1), ("sd2", sd2)],
        };
        let mut parameters: Map<_, _> =
            numbers.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        if let Test::TwoMeans { n2: Some(n2), .. } | Test::Proportions { n2: Some(n2), .. } =
            self.test
        {
            parameters.insert("n2".into(), n2.into());
        }
        if !matches!(self.test, Test::Binomial { .. } | Test::Proportions { .. }) {
            parameters.insert("distribution".into(), self.shape.to_string().into());
        }
        parameters
    }

    pub fn name(&self) -> String {
        format!("{}{}", if self.is_classic { "classic " } else { "" }, self.test.name())
    }

    /// Whether sums over all outcomes take the place of random draws.
    pub fn is_exact(&self) -> bool {
        matches!(self.test, Test::Binomial { .. })
    }

    /// The hypothesis that allows the true value or lies nearer to it. A tie goes to H0.
    pub fn truth(&self, hypotheses: &Hypotheses, range: Interval) -> Result<Favoured> {
        let value = self.test.true_value();
        let distance = |hypothesis: &Hypothesis| {
            let extent = hypothesis.extent(range)?;
            let into_gap = match hypothesis.region {
                Region::Outside(gap) => (value - gap.lower).min(gap.upper - value),
                Region::Within(_) => 0.0,
            };
            anyhow::Ok((extent.lower - value).max(value - extent.upper).max(into_gap).max(0.0))
        };
        let is_h0 = distance(&hypotheses.h0)? <= distance(&hypotheses.h1)?;
        Ok(if is_h0 { Favoured::H0 } else { Favoured::H1 })
    }
}

impl Test {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Binomial { .. } => "binomial test",
            Self::Normal { .. } => "test of a mean with known sd",
            Self::OneMean { .. } => "one-sample or paired t test",
            Self::TwoMeans { .. } => "two-sample t test",
            Self::Correlation { .. } => "correlation test",
            Self::Proportions { .. } => "test of two proportions",
            Self::PairedVariances { .. } => "paired variance test",
            Self::TwoVariances { .. } => "independent variance test",
        }
    }

    pub fn check(&self) -> Result<()> {
        if let Self::Correlation { r } | Self::PairedVariances { r, .. } = *self {
            ensure!(r.abs() < 1.0, "`r` must be above -1 and below 1");
        }
        if let Self::Normal { sd, .. } = *self {
            ensure!(sd > 0.0, "`sd` must be positive");
        }
        if let Self::OneMean { effect } | Self::TwoMeans { effect, .. } = *self {
            ensure!(effect.abs() <= MAX_EFFECT, "`effect` must be within {MAX_EFFECT:e} of 0");
        }
        if let Self::PairedVariances { sd1, sd2, .. }
        | Self::TwoVariances { sd1, sd2 }
        | Self::TwoMeans { sds: Some([sd1, sd2]), .. } = *self
        {
            ensure!(
                sd1.min(sd2) > 0.0 && sd1.max(sd2) / sd1.min(sd2) <= MAX_EFFECT,
                "`sd1` and `sd2` must be positive, and within a factor of {MAX_EFFECT:e}"
            );
        }
        Ok(())
    }

    /// The fewest observations that give a Bayes factor.
    pub fn least_n(&self) -> u64 {
        match self {
            Self::Binomial { .. } | Self::Proportions { .. } | Self::Normal { .. } => 1,
            Self::OneMean { .. } | Self::TwoMeans { .. } => 2,
            _ => 3,
        }
    }

    /// The likelihood of `n` observations with this statistic: a count, an estimate, t or r.
    /// Two proportions take it as the count of the first group, and have none in the second.
    pub fn data(&self, statistic: f64, n: u64) -> Result<Data, Error> {
        match *self {
            Self::Binomial { .. } => Binomial::new(statistic as u64, n).map(Data::Binomial),
            Self::Proportions { n2, .. } => {
                Data::proportions([[statistic as u64, n], [0, n2.unwrap_or(n)]])
            }
            Self::Normal { sd, .. } => Data::estimate_with(statistic, sd / (n as f64).sqrt(), None),
            Self::OneMean { .. } => Data::t_with(statistic, n, None),
            Self::TwoMeans { n2, .. } => Data::t_with(statistic, n, n2.or(Some(n))),
            Self::TwoVariances { .. } => Data::t_with(statistic, n, Some(n)),
            Self::Correlation { .. } | Self::PairedVariances { .. } => {
                Correlation::new(statistic, n).map(Data::Correlation)
            }
        }
    }

    /// The value of the parameter that the hypotheses are about.
    pub fn true_value(&self) -> f64 {
        match *self {
            Self::Binomial { rate: value }
            | Self::Normal { effect: value, .. }
            | Self::OneMean { effect: value }
            | Self::TwoMeans { effect: value, .. }
            | Self::Correlation { r: value } => value,
            Self::Proportions { rate, rate2, .. } if rate == rate2 => 0.0,
            Self::Proportions { rate, rate2, .. } => {
                (rate / rate2).ln() + (-rate2).ln_1p() - (-rate).ln_1p()
            }
            Self::PairedVariances { sd1, sd2, r } => {
                let gap = sd1 / sd2 - sd2 / sd1;
                gap / gap.hypot(2.0 * (1.0 - r * r).sqrt())
            }
            // The distance of a normal value from its median has mean sqrt(2 / pi) sd.
            Self::TwoVariances { sd1, sd2 } => {
                (sd1 - sd2) / sd1.hypot(sd2) * (2.0 * FRAC_2_PI / (1.0 - FRAC_2_PI)).sqrt()
            }
        }
    }
}
