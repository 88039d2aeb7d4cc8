//! Making sure that a sequential plan is never worse than a simple one.
//!
//! The simple plan is the smallest fixed one with the same looks, curtailed: it stops as soon as
//! its verdict is certain. With few looks, thresholds and a far maximum n can cost more than that.

use anyhow::Result;
use deciban::sequential::{Closing, Plan};

use super::acceptance::{calibrate, calibrate_to, without_thresholds};
use super::mandated::MOST_ROWS;
use super::{Basis, Boundaries, FixedPlan, Goal, Looks, Risks, TableRow, mandated};

/// Shorter maxima to try, in quarters of the fixed plan's n.
const QUARTERS: [u64; 3] = [8, 6, 5];

/// Mean sample sizes that differ by less than this share are equal but for rounding.
const TIE: f64 = 1e-9;

/// A plan with all its decisions.
pub(super) struct Candidate {
    pub basis: Basis,
    pub plan: Plan,
    pub boundaries: Boundaries,
}

/// The calibrated plan, unless the simple one takes fewer units at the AQL or at the RQL. Then it
/// is the best plan with a lower maximum n that loses at neither, or else the simple plan itself.
pub(super) fn never_worse(goal: &dyn Goal, max_n: u64, looks: Looks) -> Result<Candidate> {
    let rate = |plan: Plan| {
        let boundaries = goal.boundaries(&plan)?;
        let means = means(goal.risks(&boundaries)?);
        anyhow::Ok((Candidate { basis: Basis::Calibrated, plan, boundaries }, means))
    };
    let (usual, usual_means) = rate(calibrate(goal, max_n, looks)?)?;
    let fixed = goal.smallest_fixed(looks)?;
    if fixed.n > max_n || goal.lot().is_none() && is_within(usual_means, at_least(goal, fixed)) {
        return Ok(usual);
    }
    let simple = curtailed(goal, fixed, looks)?;
    let to_beat = means(goal.risks(&simple.boundaries)?);
    if is_within(usual_means, to_beat) {
        return Ok(usual);
    }
    let mut maxima = Vec::from(QUARTERS.map(|k| (k * fixed.n / 4).next_multiple_of(looks.batch)));
    maxima.dedup();
    let shorter = maxima.into_iter().filter(|&n| n < max_n).map(|n| calibrate(goal, n, looks));
    let plans = shorter.chain(calibrate_to(goal, fixed.n, fixed.c, looks).transpose());
    let rated = plans.map(|plan| rate(plan?)).collect::<Result<Vec<_>>>()?;
    let best = (rated.into_iter().filter(|(_, means)| is_within(*means, to_beat)))
        .min_by(|(_, a), (_, b)| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
    Ok(best.map_or(simple, |(candidate, _)| candidate))
}

fn means(risks: Risks) -> [f64; 2] {
    [risks.asn_aql, risks.asn_rql]
}

fn is_within(means: [f64; 2], limits: [f64; 2]) -> bool {
    means.iter().zip(limits).all(|(&mean, limit)| mean <= limit * (1.0 + TIE))
}

/// Lower bounds on the simple plan's means, which spare most designs its lattice. Accepting takes
/// n - c passes. Rejecting takes c + 1 failures, and Wald's identity turns failures into units.
fn at_least(goal: &dyn Goal, FixedPlan { n, c, alpha, beta }: FixedPlan) -> [f64; 2] {
    [(1.0 - alpha) * (n - c) as f64, (1.0 - beta) * (c + 1) as f64 / goal.required().rql]
}

/// A table that would be too long to store stops early only to reject.
fn curtailed(
    goal: &dyn Goal,
    FixedPlan { n, c, .. }: FixedPlan,
    looks: Looks,
) -> Result<Candidate> {
    if c + 2 > MOST_ROWS {
        let plan = without_thresholds(&goal.required(), looks.until(n, Closing::AcceptUpTo(c)));
        return Ok(Candidate {
            basis: Basis::Calibrated,
            plan,
            boundaries: goal.boundaries(&plan)?,
        });
    }
    let row = |failures| TableRow {
        failures,
        accept_from: (failures <= c).then(|| n - c + failures),
        reject_until: (failures > c).then_some(n),
    };
    let (plan, boundaries) =
        mandated(&goal.required(), &Vec::from_iter((0..=c + 1).map(row)), looks)?;
    Ok(Candidate { basis: Basis::Curtailed, plan, boundaries })
}
