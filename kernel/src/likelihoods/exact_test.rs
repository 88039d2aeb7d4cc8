//! The p-value of a count, from its exact distribution.

use crate::Error;
use crate::likelihood::Tail;
use crate::numeric::elementary::exp;

/// Outcomes this close in log probability count as equally extreme, as in R's `binom.test` and
/// `fisher.test`.
const SAME_PROBABILITY: f64 = 1e-7;

/// A distribution of counts that has one peak.
pub(super) trait CountDistribution {
    /// The least and the greatest possible count.
    fn ends(&self) -> [u64; 2];

    /// Whether the counts that are more probable than this one, if any, lie above it.
    fn is_low(&self, count: u64) -> bool;

    fn ln_probability(&self, count: u64) -> Result<f64, Error>;

    fn ln_at_most(&self, count: u64) -> Result<f64, Error>;

    fn ln_at_least(&self, count: u64) -> Result<f64, Error>;
}

/// Two-sided, this sums every count that is no more probable than the one `observed`.
pub(super) fn p_value(
    counts: &dyn CountDistribution,
    observed: u64,
    tail: Tail,
) -> Result<f64, Error> {
    let at_most = |count| counts.ln_at_most(count).map(exp);
    let at_least = |count| counts.ln_at_least(count).map(exp);
    let [least, greatest] = counts.ends();
    let p = match tail {
        Tail::Less => at_most(observed)?,
        Tail::Greater => at_least(observed)?,
        Tail::Both if counts.is_low(observed) => {
            at_most(observed)? + opposite(counts, observed, greatest)?.map_or(Ok(0.0), at_least)?
        }
        Tail::Both => {
            at_least(observed)? + opposite(counts, observed, least)?.map_or(Ok(0.0), at_most)?
        }
    };
    Ok(p.min(1.0))
}

/// Going from the observed count to `end`, the first other one that is no more probable.
fn opposite(counts: &dyn CountDistribution, observed: u64, end: u64) -> Result<Option<u64>, Error> {
    let limit = counts.ln_probability(observed)? + SAME_PROBABILITY;
    let is_extreme = |count| Ok(counts.ln_probability(count)? <= limit);
    if end == observed || !is_extreme(end)? {
        return Ok(None);
    }
    let (mut usual, mut extreme) = (observed, end);
    while usual.abs_diff(extreme) > 1 {
        let middle = usual.midpoint(extreme);
        *(if is_extreme(middle)? { &mut extreme } else { &mut usual }) = middle;
    }
    Ok(Some(extreme))
}
