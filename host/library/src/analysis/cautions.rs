//! The ways in which a Bayes factor can mislead, since it scores the average of all that H1 predicts.

use anyhow::Result;
use deciban::{Evidence, Favoured, Hypothesis, Region, Strength};

use super::{Analysis, Correction, DecidingValue, Hypotheses};
use crate::format::{from_log, significant, stated_rate};

/// A caution needs the estimate to fit this much better than H0, as it does one standard error away.
const BETTER_FIT: f64 = 1.5;

/// H1 counts as predicting a value if its density there is this share of the density at its median.
const PREDICTED_DENSITY: f64 = 0.05;

pub fn find(analysis: &Analysis) -> Result<Vec<String>> {
    let mut cautions = Vec::from_iter(analysis.deciding_value.as_ref().map(DecidingValue::caution));
    cautions.extend(analysis.correction.as_ref().and_then(Correction::caution));
    if analysis.reading.evidence.favours() == Some(Favoured::H0) {
        cautions.extend(estimate_is_predicted(analysis)?);
        cautions.extend(interval_excludes_null(analysis)?);
    }
    cautions.extend(scale_decides(analysis));
    Ok(cautions)
}

fn estimate_is_predicted(analysis: &Analysis) -> Result<Option<String>> {
    let Analysis { data, estimate, hypotheses: Hypotheses { h0, h1 }, .. } = analysis;
    let prior = data.prior(h1)?;
    let relative_density = prior.ln_density(*estimate)? - prior.ln_density(prior.quantile(0.5)?)?;
    let at_estimate = data.evidence(h0, &Hypothesis::point(*estimate))?;
    Ok((relative_density >= PREDICTED_DENSITY.ln() && at_estimate.reaches(BETTER_FIT)).then(|| {
        format!(
            "The Bayes factor favours H0 although the estimate, {}, lies within what H1 predicts \
             and fits the data {} times as well as H0. H1 loses on the other values that it allows.",
            significant(*estimate, 3),
            from_log(at_estimate.ln_bf10(), 3)
        )
    }))
}

fn interval_excludes_null(analysis: &Analysis) -> Result<Option<String>> {
    let (interval, h0) = (analysis.confidence_interval, analysis.hypotheses.h0);
    let extent = h0.extent(analysis.data.range())?;
    let is_in_gap = matches!(h0.region, Region::Outside(gap) if gap.lower < interval.lower && interval.upper < gap.upper);
    Ok((interval.upper < extent.lower || extent.upper < interval.lower || is_in_gap).then(|| {
        format!(
            "The Bayes factor favours H0 although the {} confidence interval excludes H0. The data \
             fit H0 badly and H1 worse, so neither may be right.",
            stated_rate(analysis.level)
        )
    }))
}

fn scale_decides(analysis: &Analysis) -> Option<String> {
    let robustness = &analysis.robustness;
    let (narrowest, widest) = (robustness.scales.first()?, robustness.scales.last()?);
    let flips: Vec<String> =
        robustness.flips_at.iter().map(|&scale| significant(scale, 3)).collect();
    let concludes = |ln_bf10| {
        Evidence::from_ln_bf10(ln_bf10).is_ok_and(|at| at.strength() > Strength::Anecdotal)
    };
    (!flips.is_empty() && robustness.scales.iter().any(|at| concludes(at.ln_bf10))).then(|| {
        format!(
            "The conclusion depends on the prior's scale. Over the plausible range from {} to {}, \
             BF10 goes from {} to {}, and the favoured hypothesis flips at {}.",
            significant(narrowest.scale, 3),
            significant(widest.scale, 3),
            from_log(narrowest.ln_bf10, 3),
            from_log(widest.ln_bf10, 3),
            flips.join(" and ")
        )
    })
}
