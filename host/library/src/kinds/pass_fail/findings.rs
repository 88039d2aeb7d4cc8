//! What a run on passes and failures has shown.

use anyhow::Result;
use deciban::sequential::Verdict;

use super::PassFailPlan;
use crate::format::{at_most, counted, percent, round_down, round_up, significant, stated_rate};
use crate::inspection::{Drift, LEVEL, RunSummary, lower_bound, upper_bound};
use crate::kinds::Findings;
use crate::notation::write_hypothesis;

pub fn of(plan: &PassFailPlan, run: &RunSummary) -> Result<Findings> {
    let counts = run.state.counts();
    let rate = (counts.n > 0).then(|| counts.failures as f64 / counts.n as f64);
    let mut found = Findings { rate, ..Findings::default() };
    if run.verdict == Verdict::Fault {
        return Ok(found);
    }
    found.claims.extend(claim(plan, run));
    let Some(rate) = rate else { return Ok(found) };
    let observed = format!("The observed failure rate is {}.", percent(rate));
    found.drift = Drift::find(&Vec::from_iter(run.path.iter().map(|state| state.counts())))?;
    found.cautions.extend(found.drift.map(|drift| unsteady(drift, run)));
    if let Some(lot) = plan.lot {
        // The bounds below hold for independent units, and those of one lot are not.
        let (good, bad) = (counted(lot.good, "defective"), lot.bad);
        let ends =
            format!("A lot of {} is good with up to {good}, and bad with {bad} or more.", lot.size);
        found.claims.push(format!("{observed} {ends}"));
        found.cautions.extend(outgrown(lot.size, run.units()));
        return Ok(found);
    }
    let (lower, upper) = (lower_bound(counts)?, upper_bound(counts)?);
    (found.rate_lower, found.rate_upper) = (Some(lower), Some(upper));
    let bound = match run.verdict == Verdict::Reject || round_up(upper) >= 1.0 {
        true => format!("at least {}", percent(round_down(lower))),
        false => format!("at most {}", at_most(upper)),
    };
    // A demonstration has its own bound, which is narrower.
    found.claims.push(match run.verdict == Verdict::Accept && plan.demonstration().is_some() {
        true => observed,
        false => format!(
            "{observed} The true rate is {bound} ({} confidence, valid after stopping).",
            stated_rate(LEVEL)
        ),
    });
    Ok(found)
}

fn claim(plan: &PassFailPlan, run: &RunSummary) -> Option<String> {
    let Some(promise) = &plan.acceptance else {
        let [h0, h1] = [plan.plan.h0, plan.plan.h1].map(|h| write_hypothesis(&h));
        return Some(format!(
            "This weighs H0 {h0} against H1 {h1}. It neither accepts nor rejects a lot."
        ));
    };
    let [aql, rql] = [promise.requested.aql, promise.requested.rql].map(stated_rate);
    let [alpha, beta] = promise.exact.figures();
    let in_lot = plan.lot.map(|lot| format!(" in this lot of {}", lot.size)).unwrap_or_default();
    let shown = plan.demonstration().map(|shown| {
        let [reliability, confidence] = [shown.reliability(), shown.confidence].map(stated_rate);
        let reliability = if shown.limit < 1e-6 {
            String::new()
        } else {
            format!(" (a reliability above {reliability})")
        };
        format!("a failure rate below {rql}{reliability}{in_lot} at {confidence} confidence")
    });
    Some(match (run.verdict, shown) {
        (Verdict::Accept, Some(shown)) => format!("This demonstrates {shown}."),
        (Verdict::Reject, Some(shown)) => format!(
            "This fails to demonstrate {shown}.\n\
                 The test fails at most {alpha} of products whose failure rate is {aql} or less."
        ),
        (Verdict::Accept, None) => format!(
            "This plan accepts at most {beta} of lots whose failure rate is {rql} (the RQL) or more.\n\
                 Accepting does not show that this lot's rate is {aql} (the AQL) or less."
        ),
        (Verdict::Reject, None) => {
            format!(
                "This plan rejects at most {alpha} of lots whose failure rate is {aql} (the AQL) or less."
            )
        }
        _ => match run.to_accept {
            Some(passes) => format!(
                "The lot is neither accepted nor rejected; {passes} more passes in a row would accept it."
            ),
            None => "The lot is neither accepted nor rejected.".into(),
        },
    })
}

fn unsteady(drift: Drift, run: &RunSummary) -> String {
    let Drift { from, to, failures, p_value } = drift;
    let units = to - from + 1;
    let inside = percent(failures as f64 / units as f64);
    let outside = percent((run.failures - failures) as f64 / (run.n - units) as f64);
    format!(
        "The failure rate is not constant: {inside} in units {from} to {to}, and {outside} in \
             the rest (p = {}). The risks and the bound assume a constant rate. Look for the \
             cause, and draw units at random from the whole lot.",
        significant(p_value, 2)
    )
}

pub fn outgrown(lot_size: u64, units: u64) -> Option<String> {
    (units > lot_size).then(|| {
        format!(
            "The log has {units} units, and the plan is for a lot of {lot_size}. \
             Its risks do not hold for a larger lot."
        )
    })
}
