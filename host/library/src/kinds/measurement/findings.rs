//! What a run on measurements has shown, and what speaks against it.

use anyhow::Result;
use deciban::sequential::measurement::{Doubt, MeasurementMonitor, MeasurementPlan, Sums, Veto};
use deciban::sequential::{SequentialTest, Verdict};
use serde_json::json;

use super::{MeasuredPlan, sums};
use crate::design::measurement::{spread_tails, tail};
use crate::format::{at_most, counted, exact, from_log, significant, stated_rate, whole_percent};
use crate::inspection::{CONTRADICTING, Rest, RunSummary};
use crate::kinds::{Findings, Kind};

/// A whole file contradicts a known standard deviation if its own is outside these multiples of
/// it, and chance would give such a spread less often than [`BY_CHANCE`].
const TOLERATED: std::ops::RangeInclusive<f64> = 0.25..=1.25;
const BY_CHANCE: f64 = 1e-6;

pub fn of(plan: &MeasuredPlan, run: &RunSummary) -> Result<Findings> {
    // A damaged journal leaves a run without sums.
    let sums = sums(run.state).unwrap_or_default();
    let mut monitor = MeasurementMonitor::new(plan.plan(), plan.cutoffs())?;
    monitor.restore(sums, None)?;
    let (veto, distance) = (monitor.veto(), plan.plan().distance_of(&sums));
    let (doubt, by_count) = (monitor.doubt(), plan.weigh_whole(sums.counts()));
    let normal = sums.mean().zip(plan.sigma.or(sums.sd()).filter(|&sd| sd > 0.0));
    let limits = plan.within.interval;
    let if_normal = normal
        .map(|(mean, sd)| tail((mean - limits.lower) / sd) + tail((limits.upper - mean) / sd));

    let rate = (run.n > 0).then(|| run.failures as f64 / run.n as f64);
    let mut found = Findings { rate, ..Findings::default() };
    let numbers = [
        ("mean", sums.mean()),
        ("sd", sums.sd()),
        ("distance", distance),
        ("rate_if_normal", if_normal),
        ("ln_bf10_failures", by_count),
    ];
    found.details.extend(numbers.map(|(name, number)| (name.into(), json!(number))));
    found.details.insert("doubt".into(), json!(doubt));
    found.details.insert("veto".into(), json!(veto));

    found.claims.extend(claim(plan, run.verdict)?);
    if let Some((veto, ln_bf10)) = veto.zip(by_count) {
        found.claims.push(explain_veto(plan, veto, &sums, ln_bf10, run.verdict));
    }
    found.claims.extend(doubt.map(|doubt| explain(plan, doubt)));
    if let Some((mean, sd)) = sums.mean().zip(sums.sd()) {
        let place = distance.map(|distance| {
            let kind = if plan.sigma.is_some() { "known" } else { "sample" };
            format!(
                " Their distance inside the limits is {distance:.2} {kind} standard deviations."
            )
        });
        found.claims.push(format!(
            "The values have {}.{}",
            describe(plan, mean, sd),
            place.unwrap_or_default()
        ));
    }
    if run.verdict == Verdict::Accept {
        let known = if plan.sigma.is_some() { " with the stated standard deviation" } else { "" };
        found.cautions.push(format!(
            "The risks hold for normal values{known}, which so few cannot confirm. If a lot's \
             defects are gross outliers, this plan accepts about {} of lots at the RQL.",
            whole_percent(plan.departures.outliers)
        ));
    }
    if run.verdict == Verdict::Reject && plan.is_early() {
        found.cautions.push(format!(
            "This plan was designed for alpha {} without counting failures, and counting them \
             raises its alpha. Design it again with `deciban plan` to hold that risk.",
            stated_rate(plan.requested.alpha)
        ));
    }
    Ok(found)
}

/// Why the values of a whole file overturn an `accept`, if they do.
pub fn contradiction(plan: &MeasuredPlan, at_stop: &Sums, rest: &Rest) -> Option<String> {
    let (early, late) = (f64::from(at_stop.n), rest.counts.n as f64);
    let (n, shift) =
        (u64::from(at_stop.n).checked_add(rest.counts.n)?, rest.mean? - at_stop.mean()?);
    let mean = at_stop.mean()? + shift * late / (early + late);
    let squares = (early - 1.0) * at_stop.sd()?.powi(2)
        + (late - 1.0) * rest.sd.unwrap_or(0.0).powi(2)
        + shift * shift * early * late / (early + late);
    let sd = (squares / (early + late - 1.0)).sqrt();

    let is_off = |sigma: &f64| {
        let is_rare = spread_tails(n, sd / sigma)
            .is_ok_and(|tails| tails.ln_lower.min(tails.ln_upper) < BY_CHANCE.ln());
        is_rare && !TOLERATED.contains(&(sd / sigma))
    };
    let spread = plan
        .sigma
        .filter(is_off)
        .map(|sigma| format!("contradicts the plan's `sigma` of {}", exact(sigma)));
    let weigh =
        |plan: MeasurementPlan| Some(plan.evidence(n, plan.distance(mean, sd)).ok()?.ln_bf10());
    let by_either_sd = [plan.plan(), MeasurementPlan { sigma: None, ..plan.plan() }].into_iter();
    let against = by_either_sd.filter_map(weigh).find(|&ln_bf10| ln_bf10 >= CONTRADICTING.ln());
    let finding =
        spread.or(against.map(|ln_bf10| format!("is {} to 1 for the RQL", from_log(ln_bf10, 4))))?;
    Some(format!(
        "The whole file has {n} values with {}, which {finding}.",
        describe(plan, mean, sd)
    ))
}

fn claim(plan: &MeasuredPlan, verdict: Verdict) -> Result<Option<String>> {
    let [aql, rql] = [plan.requested.aql, plan.requested.rql].map(stated_rate);
    let beta = at_most(plan.claimed_beta());
    Ok(Some(match verdict {
        Verdict::Accept => format!(
            "This plan accepts at most {beta} of normal lots whose failure rate is {rql} (the RQL) \
             or more.\nAccepting does not show that this lot's rate is {aql} (the AQL) or less."
        ),
        Verdict::Reject => format!(
            "This plan rejects at most {} of normal lots whose failure rate is {aql} (the AQL) or less.",
            at_most(plan.claimed_alpha()?)
        ),
        Verdict::Fault => return Ok(None),
        _ => "The lot is neither accepted nor rejected.".into(),
    }))
}

fn explain_veto(
    plan: &MeasuredPlan,
    veto: Veto,
    sums: &Sums,
    ln_bf10: f64,
    verdict: Verdict,
) -> String {
    let effect = match (verdict, veto) {
        (Verdict::Accept, _) => {
            "This run did not heed that, so do not rely on its accept. If a board ran it, update \
             the firmware"
        }
        (_, Veto::HoldsBack) => "That holds back the accept which the distance would give",
        (Verdict::Reject, _) if usize::from(sums.n) == plan.table.len() => {
            "At the maximum n that rejects the lot, although the distance would not"
        }
        (Verdict::Reject, _) => "That rejects the lot, although the distance would not",
        _ => "That is enough to reject the lot",
    };
    format!(
        "The count alone, {} in {}, is {} to 1 for the RQL. {effect}.",
        counted(sums.failures.into(), "failure"),
        counted(sums.n.into(), "unit"),
        from_log(ln_bf10, 4)
    )
}

fn explain(plan: &MeasuredPlan, doubt: Doubt) -> String {
    let sigma = plan.sigma.map(exact).unwrap_or_default();
    let cause = match doubt {
        Doubt::Constant => "they are all the same. Check the instrument and its resolution".into(),
        Doubt::Coarse => "their steps are too coarse beside their spread. Measure with more \
                          digits, or use a pass/fail plan"
            .into(),
        Doubt::WideSpread | Doubt::NarrowSpread => format!(
            "they spread {} than the plan's `sigma` of {sigma} allows. Check it, or design the \
             plan without it",
            if doubt == Doubt::WideSpread { "more" } else { "less" }
        ),
    };
    format!("The values lie far enough inside the limits, but cannot accept the lot: {cause}.")
}

/// The mean gets as many decimals as show three digits of the standard deviation.
fn describe(plan: &MeasuredPlan, mean: f64, sd: f64) -> String {
    let further = (mean.abs().log10().floor() - sd.log10().floor()).clamp(0.0, 12.0) as usize;
    let mean = if sd > 0.0 { significant(mean, 3 + further) } else { exact(mean) };
    let unit = plan.within.suffix();
    format!("a mean of {mean}{unit} and a standard deviation of {}{unit}", significant(sd, 3))
}
