//! Calibrating a sequential acceptance plan to stated risks.

use anyhow::{Result, bail, ensure};
use deciban::Hypothesis;
use deciban::sequential::{Closing, Counts, Plan, Schedule};
use serde::{Deserialize, Serialize};

use super::fixed::SMALLEST_RISK;
use super::search::{least, least_near};
use super::{Goal, Looks, MAX_N, MAX_ROWS, Requirement};
use crate::format::at_most;

/// The closing rule may follow the Bayes factor if that alone uses at most this much of a risk.
const CLOSING_SHARE: f64 = 0.25;

/// Log thresholds are searched in steps of this much per row: the longer the table, the less one
/// of its entries matters, and the more each try costs.
const STEP_PER_ROW: f64 = 1e-8;

/// No log threshold needs to be higher: `exp(-60)` is far below the smallest risk.
const HIGHEST: f64 = 60.0;

/// At this many times the fixed plan's n, a test that only thresholds stop has all but always ended.
const FAR_MAX_N: u64 = 20;

/// What an acceptance plan really does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Risks {
    pub alpha: f64,
    pub beta: f64,
    pub asn_aql: f64,
    pub asn_rql: f64,
}

impl Risks {
    /// Alpha and beta as every plan, run and report shows them: rounded up.
    pub fn figures(&self) -> [String; 2] {
        [self.alpha, self.beta].map(at_most)
    }
}

/// The plan with the narrowest thresholds that holds both risks, in whole batches up to `max_n`.
pub fn calibrate(goal: &dyn Goal, max_n: u64, looks: Looks) -> Result<Plan> {
    let (required, fixed) = (goal.required(), goal.smallest_fixed(looks)?);
    let natural = even_odds_limit(goal, max_n)?;
    ensure!(
        natural < MAX_ROWS,
        "the table would have {natural} rows, and the limit is {MAX_ROWS}; \
         move the AQL and the RQL further apart, or lower `max_n` or `min_n`"
    );
    let is_cheap =
        required.shares(&goal.fixed(max_n, natural)?).iter().all(|&s| s <= CLOSING_SHARE);
    let balanced = most_balanced(goal, max_n)?;
    let first_choice = if is_cheap { natural } else { balanced };
    let mut endings = vec![(max_n, first_choice)];
    if max_n >= fixed.n {
        // The fixed plan always serves. It is needed because not every greater n has one.
        endings.extend([
            (max_n, balanced + 1),
            (max_n, balanced.saturating_sub(1)),
            (fixed.n, fixed.c),
        ]);
    }
    for (max_n, most) in endings {
        if let Some(plan) = calibrate_to(goal, max_n, most, looks)? {
            return Ok(plan);
        }
    }
    let possible = goal.fixed(max_n, balanced)?;
    bail!(
        "no plan holds these risks within {max_n} samples. They can be held with `max_n` {} or \
         more{}",
        fixed.n,
        offer(max_n, [possible.alpha, possible.beta], SMALLEST_RISK)
    )
}

/// The end of a refusal: the risks that `n` samples can hold, if a request can ask for them.
pub(super) fn offer(n: u64, risks: [f64; 2], smallest: f64) -> String {
    if risks.iter().any(|&risk| risk > 0.5) {
        return String::new();
    }
    let [alpha, beta] = risks.map(|risk| at_most(risk.max(smallest)));
    format!("; {n} samples can hold alpha {alpha} and beta {beta}")
}

/// The same for a plan that accepts up to `most` failures at `max_n`, if one holds both risks.
pub(super) fn calibrate_to(
    goal: &dyn Goal,
    max_n: u64,
    most: u64,
    looks: Looks,
) -> Result<Option<Plan>> {
    let schedule = looks.until(max_n, Closing::AcceptUpTo(most));
    let found = narrowest(goal, schedule, STEP_PER_ROW * (most + 1) as f64)?;
    found.map(|plan| round_thresholds(goal, plan)).transpose()
}

/// The plan with Wald's textbook thresholds, which hold the risks only roughly.
pub(super) fn wald(goal: &dyn Goal, max_n: Option<u64>, looks: Looks) -> Result<Plan> {
    let max_n = max_n.map_or_else(|| goal.times_fixed(FAR_MAX_N, looks), Ok)?;
    let Requirement { alpha, beta, .. } = goal.required();
    let closing = Closing::AcceptUpTo(even_odds_limit(goal, max_n)?);
    let thresholds = [(1.0 - beta) / alpha, (1.0 - alpha) / beta];
    Ok(plan(&goal.required(), thresholds, looks.until(max_n, closing)))
}

/// The plan whose risks hold whenever it looks.
pub(super) fn any_batch(required: &Requirement, max_n: Option<u64>, looks: Looks) -> Result<Plan> {
    let Requirement { aql, rql, alpha, beta } = *required;
    let unbounded = Plan::from_risks(aql, rql, alpha, beta);
    // A fixed plan can be far shorter than the run of passes that reaches the threshold.
    let passes_to_accept = beta.ln() / ((-rql).ln_1p() - (-aql).ln_1p());
    let far = required.times_fixed(FAR_MAX_N, looks)?;
    let far = far.max((FAR_MAX_N as f64 * passes_to_accept) as u64);
    let far = far.min((0.9 * MAX_ROWS as f64 / rql) as u64).clamp(looks.min_n, MAX_N);
    let schedule = looks.until(max_n.unwrap_or(far), Closing::ThresholdsOnly);
    Ok(Plan { schedule, ..unbounded })
}

/// A plan that no threshold stops: only its schedule does, or a table given with it.
pub(super) fn without_thresholds(required: &Requirement, schedule: Schedule) -> Plan {
    plan(required, [f64::INFINITY; 2], schedule)
}

fn plan(required: &Requirement, [bf10, bf01]: [f64; 2], schedule: Schedule) -> Plan {
    let (h0, h1) = (Hypothesis::point(required.aql), Hypothesis::point(required.rql));
    Plan { h0, h1, bf10, bf01, schedule }
}

/// The most failures in `n` that still favour the AQL.
fn even_odds_limit(goal: &dyn Goal, n: u64) -> Result<u64> {
    let favours_rql = |failures| Ok(goal.ln_bf10(Counts { n, failures })? > 0.0);
    Ok(least(1..=n, (goal.required().aql * n as f64) as u64, favours_rql)?.unwrap_or(n) - 1)
}

/// The acceptance number at `n` that uses the smallest share of either risk.
fn most_balanced(goal: &dyn Goal, n: u64) -> Result<u64> {
    let shares = |c| goal.fixed(n, c).map(|plan| goal.required().shares(&plan));
    let tipped = |c| shares(c).map(|[alpha, beta]| alpha <= beta);
    let c = least(0..=n, (goal.required().aql * n as f64) as u64, tipped)?.unwrap_or(n);
    Ok(if c > 0 && shares(c - 1)?[0] < shares(c)?[1] { c - 1 } else { c })
}

/// Widening one threshold lowers its own risk and raises the other's. So widening each in turn,
/// just enough, climbs to the narrowest pair that holds both, or shows that there is none.
fn narrowest(goal: &dyn Goal, schedule: Schedule, step: f64) -> Result<Option<Plan>> {
    let required = &goal.required();
    let with = |steps: [u64; 2]| plan(required, steps.map(|k| (k as f64 * step).exp()), schedule);
    let highest = (HIGHEST / step) as u64;
    let mut steps = [1, 1];
    let mut settled_sides = 0;
    for side in [0, 1].into_iter().cycle() {
        // The logarithm of this side's risk over its limit, which falls about as fast as the
        // log threshold rises.
        let excess = |k: u64| -> Result<f64> {
            let mut trial = steps;
            trial[side] = k;
            let risk = goal.risk(&goal.boundaries(&with(trial))?, side)?;
            Ok((risk / [required.alpha, required.beta][side]).ln())
        };
        let gap = excess(steps[side])?;
        settled_sides = if gap <= 0.0 { settled_sides + 1 } else { 1 };
        if settled_sides == 2 {
            break;
        }
        if gap <= 0.0 {
            continue;
        }
        match least_near(steps[side] + 1..=highest, (steps[side], gap), step, excess)? {
            Some(k) => steps[side] = k,
            None => return Ok(None),
        }
    }
    Ok(Some(with(steps)))
}

/// A range of thresholds gives the same table. This moves each to just short of the weakest
/// evidence on which the plan really stops, which is the most that its verdicts can claim.
fn round_thresholds(goal: &dyn Goal, plan: Plan) -> Result<Plan> {
    let table = goal.boundaries(&plan)?.table();
    let weakest = |stop: fn(&super::TableRow) -> Option<u64>, direction: f64, threshold: f64| {
        let stops =
            table.iter().filter_map(|row| Some(Counts { n: stop(row)?, failures: row.failures }));
        let strengths = stops.filter_map(|counts| goal.ln_bf10(counts).ok());
        let factors = strengths.map(|ln_bf10| (direction * ln_bf10).exp());
        let weakest = factors.filter(|&factor| factor >= threshold).fold(f64::INFINITY, f64::min);
        let digits = 10f64.powf(5.0 - weakest.log10().floor());
        let rounded_down = (weakest * (1.0 - 1e-9) * digits).floor() / digits;
        if weakest.is_finite() { rounded_down.max(threshold) } else { weakest }
    };
    let bf10 = weakest(|row| row.reject_until, 1.0, plan.bf10);
    let rounded = Plan { bf10, bf01: weakest(|row| row.accept_from, -1.0, plan.bf01), ..plan };
    Ok(if goal.boundaries(&rounded)?.table() == table { rounded } else { plan })
}
