//! The posterior probabilities of two or more models.

use std::fmt;

use anyhow::{Result, bail, ensure};
use deciban::Evidence;
use deciban::models::{Model, Penalty, bic, posterior_probabilities};
use serde::Serialize;

use crate::analysis::Interpretation;
use crate::arguments::request;
use crate::format::{columns, from_log, row, significant};

request! {
    /// Models by one kind of score. Each list has a value for each model.
    pub struct CompareRequest {
        /// Natural logarithms of the marginal likelihoods
        ln_marginal: Vec<f64> = number("LIST").list().alias("log_marginal").excludes("bic n bf10"),
        /// BIC values, of which the lowest is best
        bic: Vec<f64> = number("LIST").list().excludes("n bf10"),
        /// Maximised log likelihoods, from which to work out the BIC
        log_likelihood: Vec<f64> = number("LIST").list().needs("k n").excludes("bf10"),
        /// The numbers of free parameters
        k: Vec<u64> = count("LIST").list().needs("log_likelihood"),
        /// The number of observations, the same for all models
        n: Option<u64> = count("N").needs("log_likelihood"),
        /// Add k ln(2 pi) to each BIC, as some texts do
        two_pi: bool = flag().needs("log_likelihood"),
        /// Bayes factors of further models against a first one
        bf10: Vec<f64> = number("LIST").list(),
        /// Prior probabilities, or weights in proportion to them [default: equal]
        prior: Vec<f64> = number("LIST").list(),
        /// For two models: how many times as probable the second was as the first
        prior_odds: Option<f64> = number("ODDS").excludes("prior"),
        /// What to call the models
        names: Vec<String> = name::<String>("LIST").list(),
    }
}

#[derive(Serialize)]
pub struct Comparison {
    /// The second model against the first, if there are two.
    #[serde(flatten)]
    pub pair: Option<Interpretation>,
    pub best: String,
    pub models: Vec<RankedModel>,
}

#[derive(Serialize)]
pub struct RankedModel {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bic: Option<f64>,
    pub ln_marginal: f64,
    /// Against the model with the highest marginal likelihood.
    pub ln_bf: f64,
    pub prior: f64,
    pub posterior: f64,
}

impl CompareRequest {
    fn bics(&self) -> Result<Vec<f64>> {
        let Some(n) = self.n else { return Ok(self.bic.clone()) };
        ensure!(
            self.k.len() == self.log_likelihood.len(),
            "`k` needs a value for each log likelihood"
        );
        let penalty = if self.two_pi { Penalty::WithTwoPi } else { Penalty::Usual };
        self.log_likelihood
            .iter()
            .zip(&self.k)
            .map(|(&fit, &k)| Ok(bic(fit, k, n, penalty)?))
            .collect()
    }

    fn ln_marginals(&self, bics: &[f64]) -> Result<Vec<f64>> {
        ensure!(self.bf10.iter().all(|&factor| factor > 0.0), "a Bayes factor must be positive");
        Ok(match (bics, &self.bf10[..]) {
            ([], []) => self.ln_marginal.clone(),
            ([], factors) => [1.0].iter().chain(factors).map(|factor| factor.ln()).collect(),
            (bics, _) => bics.iter().map(|bic| -0.5 * bic).collect(),
        })
    }

    fn prior_weights(&self, models: usize) -> Result<Vec<f64>> {
        Ok(match (self.prior_odds, self.prior.len()) {
            (Some(odds), _) if models == 2 => vec![1.0, odds],
            (Some(_), _) => bail!("`prior_odds` is for two models; give `prior` for more"),
            (None, 0) => vec![1.0; models],
            (None, given) if given == models => self.prior.clone(),
            (None, given) => bail!("`prior` has {given} values for {models} models"),
        })
    }

    pub fn compare(&self) -> Result<Comparison> {
        let bics = self.bics()?;
        let ln_marginals = self.ln_marginals(&bics)?;
        let count = ln_marginals.len();
        ensure!(
            count >= 2,
            "a comparison needs two or more models, by `bic`, `ln_marginal`, `log_likelihood` or `bf10`"
        );
        ensure!(
            [0, count].contains(&self.names.len()),
            "`names` has {} names for {count} models",
            self.names.len()
        );
        let weights = self.prior_weights(count)?;
        let probabilities = |ln_marginals: &[f64]| {
            let model = |(&ln_marginal, &prior_weight)| Model { ln_marginal, prior_weight };
            let models: Vec<Model> = ln_marginals.iter().zip(&weights).map(model).collect();
            anyhow::Ok(posterior_probabilities(&models)?.collect::<Vec<f64>>())
        };
        let (priors, posteriors) =
            (probabilities(&vec![0.0; count])?, probabilities(&ln_marginals)?);
        let highest = ln_marginals.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let standing = |index: usize| RankedModel {
            name: self.names.get(index).cloned().unwrap_or_else(|| format!("H{index}")),
            bic: bics.get(index).copied(),
            ln_marginal: ln_marginals[index],
            ln_bf: ln_marginals[index] - highest,
            prior: priors[index],
            posterior: posteriors[index],
        };
        let models: Vec<RankedModel> = (0..count).map(standing).collect();
        let best = models.iter().rev().max_by(|a, b| a.posterior.total_cmp(&b.posterior));
        let pair = || {
            Interpretation::new(
                Evidence::from_ln_bf10(ln_marginals[1] - ln_marginals[0])?,
                weights[1] / weights[0],
            )
        };
        Ok(Comparison {
            pair: (count == 2).then(pair).transpose()?,
            best: best.map(|model| model.name.clone()).unwrap_or_default(),
            models,
        })
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ranked: Vec<&RankedModel> = self.models.iter().collect();
        ranked.sort_by(|a, b| b.ln_bf.total_cmp(&a.ln_bf));
        let lead = Evidence::from_ln_bf10(-ranked[1].ln_bf)
            .ok()
            .and_then(|lead| Interpretation::new(lead, 1.0).ok());
        let headline =
            lead.map(|lead| lead.sentence(&ranked[1].name, &ranked[0].name)).unwrap_or_default();
        let score = if ranked[0].bic.is_some() { "BIC" } else { "ln marginal" };
        let mut rows = vec![row!["model", score, "BF against best", "prior", "posterior"]];
        rows.extend(self.models.iter().map(|model| {
            let score = format!("{:.4}", model.bic.unwrap_or(model.ln_marginal));
            row![
                model.name,
                score,
                from_log(model.ln_bf, 5),
                significant(model.prior, 5),
                significant(model.posterior, 5)
            ]
        }));
        let note = ranked[0].bic.map_or("", |_| "\nBayes factors from the BIC are approximate.\n");
        write!(f, "{headline}\n\n{}{note}", columns(&rows, 1))
    }
}
