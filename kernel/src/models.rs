//! Comparing any number of models by their marginal likelihoods, or roughly by their BIC.

use crate::error::{Error, require, require_finite, require_positive};
use crate::numeric::elementary::{exp, ln, ln_add_exp};
use crate::numeric::special::LN_SQRT_TAU;

/// One of the models under comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Model {
    /// The logarithm of the marginal likelihood, up to a constant shared by all the models.
    pub ln_marginal: f64,
    /// The prior probability, up to a factor shared by all the models.
    pub prior_weight: f64,
}

/// Which convention the BIC follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Penalty {
    /// `k ln n`.
    Usual,
    /// `k ln n + k ln 2π`, as in some texts.
    WithTwoPi,
}

/// `-2 ln L` plus the penalty for `parameters` fitted to `observations`.
///
/// The lowest is best, and `-BIC / 2` approximates the log marginal likelihood.
pub fn bic(
    ln_likelihood: f64,
    parameters: u64,
    observations: u64,
    penalty: Penalty,
) -> Result<f64, Error> {
    require(ln_likelihood.abs() < 1e300, "a log likelihood", "a finite number")?;
    require(observations > 0, "the number of observations", "at least 1")?;
    let extra = if penalty == Penalty::WithTwoPi { 2.0 * LN_SQRT_TAU } else { 0.0 };
    Ok(parameters as f64 * (ln(observations as f64) + extra) - 2.0 * ln_likelihood)
}

/// The posterior probability of each model, in order.
///
/// ```
/// use deciban::models::{Model, posterior_probabilities};
///
/// let models = [(-5000.0, 1.0), (-5000.0 + 6f64.ln(), 0.5)]
///     .map(|(ln_marginal, prior_weight)| Model { ln_marginal, prior_weight });
/// let last = posterior_probabilities(&models)?.last().unwrap();
/// assert!((last - 0.75).abs() < 1e-12);
/// # Ok::<(), deciban::Error>(())
/// ```
pub fn posterior_probabilities(models: &[Model]) -> Result<impl Iterator<Item = f64>, Error> {
    let mut best = f64::NEG_INFINITY;
    for model in models {
        require_finite(model.ln_marginal, "a log marginal likelihood")?;
        require_positive(model.prior_weight, "a prior weight")?;
        best = best.max(model.ln_marginal);
    }
    let ln_weights =
        models.iter().map(move |model| (model.ln_marginal - best) + ln(model.prior_weight));
    let ln_total = ln_weights.clone().fold(f64::NEG_INFINITY, ln_add_exp);
    Ok(ln_weights.map(move |ln_weight| exp(ln_weight - ln_total)))
}
