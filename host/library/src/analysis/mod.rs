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
mod request;
mod robustness;
mod text;

use anyhow::Result;
pub use correction::Correction;
pub use data::{Data, Likelihoods};
use deciban::{Evidence, Favoured, Hypothesis, Interval, Region, Summary, Tail};
pub use deciding::DecidingValue;
pub use from_file::{FileTest, Question};
pub use from_log::{Counted, LogTest};
pub use history::{History, HistoryOptions, Thresholds};
pub use origin::{Group, Origin, Reported, SpreadRatio};
pub use priors::{Hypotheses, Priors, Scale, Side, show_hypothesis};
pub use raw::{Accumulator, RawTest};
pub use request::*;
pub use robustness::Robustness;
use serde::Serialize;

use crate::arguments::request;
use crate::notation::write_hypothesis;

request! {
    /// What every test takes besides its data.
    pub struct Options {
        priors: Priors = part().under("Hypotheses"),
        /// How many times as probable H1 was as H0 before the data [default: 1]
        prior_odds: Option<f64> = number("ODDS").under("Hypotheses"),
        /// The smallest effect of interest: adds its likelihood ratio, and whether it is ruled out
        sesoi: Option<f64> = number("VALUE").under("Hypotheses"),
        /// The level of the intervals [default: 95%]
        level: Option<f64> = rate("LEVEL").under("Output"),
    }
}

impl Options {
    pub fn prior_odds(&self) -> f64 {
        self.prior_odds.unwrap_or(1.0)
    }

    pub fn level(&self) -> f64 {
        self.level.unwrap_or(0.95)
    }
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
        options: &Options,
    ) -> Result<Self> {
        let likelihoods = likelihoods.into();
        let hypotheses = options.priors.resolve(likelihoods.classic())?;
        let Hypotheses { h0, h1 } = hypotheses;
        let (&data, evidence) = likelihoods.weigh(&hypotheses)?;
        let confidence_interval = data.likelihood().confidence_interval(options.level())?;
        let smallest_effect = |value| smallest_effect(&data, &h0, confidence_interval, value);
        let mut analysis = Self {
            data,
            hypotheses,
            reading: Interpretation::new(evidence, options.prior_odds())?,
            h0: write_hypothesis(&h0),
            h1: write_hypothesis(&h1),
            deciding_value: DecidingValue::find(&likelihoods, &origin.omissions, &hypotheses),
            origin,
            estimate: data.likelihood().estimate(),
            level: options.level(),
            posterior: data.posterior(&h1)?.summary(options.level())?,
            p_value: hypotheses.p_value(&data)?,
            confidence_interval,
            sesoi: options.sesoi.map(smallest_effect).transpose()?,
            correction: Correction::new(&likelihoods, &hypotheses)?,
            robustness: Robustness::new(&data, &hypotheses, &options.priors),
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
    anyhow::ensure!(data.range().contains(value), "`sesoi` is not a possible {}", data.parameter());
    let evidence = data.evidence(h0, &Hypothesis::point(value))?;
    let is_above_null = value >= data.prior(h0)?.quantile(0.5)?;
    Ok(SmallestEffect {
        value,
        likelihood_ratio: evidence.bf10(),
        ln_likelihood_ratio: evidence.ln_bf10(),
        ruled_out: if is_above_null { interval.upper < value } else { interval.lower > value },
    })
}
