//! What the units outside the limits say by their number alone, whatever the distribution is.

use super::{CutoffTable, Cutoffs, MeasurementPlan, ONE, Sums};
use crate::numeric::elementary::{ln_1m_exp, ln_add_exp};
use crate::numeric::special::{LN_SQRT_TAU, ln_normal_area};

/// Weights count in 2^-26. So they reach 64, and 4,000 of them are right to 6e-5.
const NAT: i32 = 1 << 26;
const PER_NAT: f64 = NAT as f64;

/// A Bayes factor of 100.
const REJECTING: i64 = (2.0 * core::f64::consts::LN_10 * PER_NAT) as i64;

/// The share of a normal lot beyond this distance is too small for an `f64`.
const NO_TAIL: f64 = 40.0;

/// How the counted failures overrule the distance.
///
/// They do so by their binomial Bayes factor, for the plan's RQL against its AQL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Veto {
    /// The distance would accept, but the factor is above 1, so the test goes on.
    HoldsBack,
    /// The factor is 100 or more at an n where the table decides, or above 1 at the maximum n.
    /// A table can [ask for more](super::Cutoffs::least_spread) than 100.
    Rejects,
}

/// What a failure adds to the log of that Bayes factor, and what a pass takes off it.
///
/// Both are rounded against the lot, so a factor of exactly 100 rejects.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    failure: u32,
    pass: u32,
}

impl Weights {
    /// A plan's distances are those of normal lots at the AQL and the RQL, and so give both rates.
    pub fn of(plan: &MeasurementPlan) -> Self {
        let (good, bad) = (ln_rate(plan, plan.good), ln_rate(plan, plan.bad));
        Self {
            failure: (((bad - good) * PER_NAT) as u32).saturating_add(1),
            pass: ((ln_1m_exp(good) - ln_1m_exp(bad)) * PER_NAT) as u32,
        }
    }

    /// The most that the failures in `sums` can do, if they favour the RQL.
    #[inline]
    pub fn veto(self, sums: &Sums, table: &impl CutoffTable) -> Option<Veto> {
        if sums.failures == 0 {
            return None;
        }
        // By halves, since a Cortex-M0 has to call a routine for a product of 64 bits.
        let weigh = |units: u16, weight: u32| {
            let times = |half: u32| i64::from(u32::from(units) * half);
            (times(weight >> 16) << 16) + times(weight & 0xffff)
        };
        let weight = weigh(sums.failures, self.failure) - weigh(sums.n - sums.failures, self.pass);
        let suffices =
            |first: Cutoffs| weight >= -i64::from(first.least_spread) * i64::from(NAT / ONE);
        let rejects = weight >= REJECTING && table.at(1).is_none_or(suffices);
        (weight > 0).then_some(if rejects { Veto::Rejects } else { Veto::HoldsBack })
    }
}

/// With an unknown standard deviation, a distance stands for the failures at both limits.
fn ln_rate(plan: &MeasurementPlan, distance: f64) -> f64 {
    let width = plan.sigma.map_or(f64::INFINITY, |sigma| plan.limits.length() / sigma);
    ln_add_exp(ln_tail(distance), ln_tail(width - distance))
}

/// The log of the share of a normal lot that lies more than `distance` above its mean.
fn ln_tail(distance: f64) -> f64 {
    let distance = distance.min(NO_TAIL);
    let beyond = distance.max(0.0);
    ln_normal_area(distance, f64::INFINITY, f64::INFINITY)
        .map_or(f64::NEG_INFINITY, |area| area - 0.5 * beyond * beyond - LN_SQRT_TAU)
}
