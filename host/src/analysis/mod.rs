//! A Bayes factor with all that helps to read it.

mod cautions;
mod correction;
mod data;
mod deciding;
mod from_file;
mod from_log;
mod history;
mod origin;
mod priors;
mod raw;
mod robustness;
mod text;

use anyhow::Result;
pub use correction::Correction;
pub use data::{Data, Likelihoods};
use deciban::{Evidence, Favoured, Hypothesis, Interval, Region, Summary, Tail};
pub use deciding::DecidingValue;
pub use from_file::{FileTest, Question};
pub use from_log::{Counted, LogTest};
pub use history::{History, HistoryArgs};
pub use origin::{Group, Origin, Reported, SpreadRatio};
pub use priors::{Hypotheses, PriorArgs, Scale, Side, show_hypothesis};
pub use raw::{Accumulator, RawTest};
pub use robustness::Robustness;
use serde::Serialize;

use crate::notation::{self, write_hypothesis};

#[derive(clap::Args, Clone, Copy)]
pub struct AnalysisArgs {
    #[command(flatten)]
    pub priors: PriorArgs,
    /// How many times as probable H1 was as H0 before the data
    #[arg(long, value_name = "ODDS", default_value = "1", value_parser = notation::number)]
    pub prior_odds: f64,
    /// The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
    #[arg(long, value_name = "VALUE", value_parser = notation::number, allow_hyphen_values = true)]
    pub sesoi: Option<f64>,
    /// The level of the intervals
    #[arg(long, default_value = "95%", value_parser = notation::rate, help_heading = "Output")]
    pub level: f64,
}

/// The Bayes factor in each of its customary forms.
#[derive(Clone, Copy, Serialize)]
pub struct Interpretation {
    #[serde(skip)]
    pub evidence: Evidence,
    pub ln_bf10: f64,
    pub bf10: f64,
    pub bf01: f64,
    pub label: &'static str,
    pub favours: Option<&'static str>,
    pub prior_odds: f64,
    pub posterior_odds: f64,
    pub p_h1: f64,
}

impl Interpretation {
    pub fn new(evidence: Evidence, prior_odds: f64) -> Result<Self> {
        Ok(Self {
            evidence,
            ln_bf10: evidence.ln_bf10(),
            bf10: evidence.bf10(),
            bf01: evidence.bf01(),
            label: evidence.strength().label(),
            favours: evidence.favours().map(key_of),
            prior_odds,
            posterior_odds: (evidence.ln_bf10() + prior_odds.ln()).exp(),
            p_h1: evidence.p_h1(prior_odds)?,
        })
    }
}

pub fn key_of(side: Favoured) -> &'static str {
    if side == Favoured::H1 { "h1" } else { "h0" }
}

#[derive(Serialize)]
pub struct SmallestEffect {
    pub value: f64,
    pub likelihood_ratio: f64,
    pub ln_likelihood_ratio: f64,
    /// Whether the confidence interval excludes every effect this large or larger.
    pub ruled_out: bool,
}

#[derive(Serialize)]
pub struct Analysis {
    #[serde(skip)]
    pub data: Data,
    #[serde(skip)]
    pub hypotheses: Hypotheses,
    #[serde(flatten)]
    pub reading: Interpretation,
    pub h0: String,
    pub h1: String,
    #[serde(flatten)]
    pub origin: Origin,
    pub estimate: f64,
    pub level: f64,
    pub posterior: Summary,
    pub p_value: Option<f64>,
    pub confidence_interval: Interval,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sesoi: Option<SmallestEffect>,
    #[serde(flatten)]
    pub correction: Option<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deciding_value: Option<DecidingValue>,
    pub robustness: Robustness,
    pub cautions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequential: Option<History>,
}

impl Analysis {
    pub fn new(
        likelihoods: impl Into<Likelihoods>,
        origin: Origin,
        args: &AnalysisArgs,
    ) -> Result<Self> {
        let likelihoods = likelihoods.into();
        let hypotheses = args.priors.resolve(likelihoods.classic())?;
        let Hypotheses { h0, h1 } = hypotheses;
        let (&data, evidence) = likelihoods.weigh(&hypotheses)?;
        let confidence_interval = data.likelihood().confidence_interval(args.level)?;
        let smallest_effect = |value| smallest_effect(&data, &h0, confidence_interval, value);
        let mut analysis = Self {
            data,
            hypotheses,
            reading: Interpretation::new(evidence, args.prior_odds)?,
            h0: write_hypothesis(&h0),
            h1: write_hypothesis(&h1),
            deciding_value: DecidingValue::find(&likelihoods, &origin.omissions, &hypotheses),
            origin,
            estimate: data.likelihood().estimate(),
            level: args.level,
            posterior: data.posterior(&h1)?.summary(args.level)?,
            p_value: hypotheses.p_value(&data)?,
            confidence_interval,
            sesoi: args.sesoi.map(smallest_effect).transpose()?,
            correction: Correction::new(&likelihoods, &hypotheses)?,
            robustness: Robustness::new(&data, &hypotheses, &args.priors),
            cautions: Vec::new(),
            sequential: None,
        };
        analysis.cautions = cautions::find(&analysis)?;
        Ok(analysis)
    }
}

impl Hypotheses {
    /// The side of a point H0 to which H1 has been restricted, if any.
    pub fn tail(&self) -> Tail {
        match (self.h0.as_point(), self.h1.region) {
            (Some(null), Region::Within(allowed)) if allowed.lower == null => Tail::Greater,
            (Some(null), Region::Within(allowed)) if allowed.upper == null => Tail::Less,
            _ => Tail::Both,
        }
    }

    /// The classical p-value, if H0 is a point that the test can take.
    pub fn p_value(&self, data: &Data) -> Result<Option<f64>> {
        let is_testable = |null: &f64| !matches!(data, Data::Correlation(_)) || null.abs() < 1.0;
        Ok(self
            .h0
            .as_point()
            .filter(is_testable)
            .map(|null| data.likelihood().p_value(null, self.tail()))
            .transpose()?)
    }
}

fn smallest_effect(
    data: &Data,
    h0: &Hypothesis,
    interval: Interval,
    value: f64,
) -> Result<SmallestEffect> {
    anyhow::ensure!(data.range().contains(value), "--sesoi is not a possible {}", data.parameter());
    let evidence = data.evidence(h0, &Hypothesis::point(value))?;
    let is_above_null = value >= data.prior(h0)?.quantile(0.5)?;
    Ok(SmallestEffect {
        value,
        likelihood_ratio: evidence.bf10(),
        ln_likelihood_ratio: evidence.ln_bf10(),
        ruled_out: if is_above_null { interval.upper < value } else { interval.lower > value },
    })
}
