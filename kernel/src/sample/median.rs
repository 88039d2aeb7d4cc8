//! The median of values that may be neither moved nor copied.

use crate::Interval;
use crate::numeric::root::halfway;

/// The two middle values, which are the same for an odd count.
pub(super) fn middle_values(values: &[f64]) -> (f64, f64) {
    let rank = values.len().saturating_sub(1) / 2;
    let below = ranked(values, rank);
    let split = Split::at(values, below);
    (below, if split.count > values.len() / 2 { below } else { split.next })
}

/// The value with `rank` others before it. Each pass at least halves the floats in question.
fn ranked(values: &[f64], rank: usize) -> f64 {
    let mut candidates = Interval::new(
        Split::at(values, f64::NEG_INFINITY).next,
        Split::at(values, f64::INFINITY).last,
    );
    while candidates.lower < candidates.upper {
        let split = Split::at(values, halfway(candidates).min(candidates.upper.next_down()));
        if split.count > rank {
            candidates.upper = split.last;
        } else {
            candidates.lower = split.next;
        }
    }
    candidates.lower
}

/// How many values are at most some limit, the greatest of those, and the least of the rest.
struct Split {
    count: usize,
    last: f64,
    next: f64,
}

impl Split {
    fn at(values: &[f64], limit: f64) -> Self {
        let mut split = Self { count: 0, last: f64::NEG_INFINITY, next: f64::INFINITY };
        for &value in values {
            let is_below = value <= limit;
            split.count += usize::from(is_below);
            split.last = split.last.max(if is_below { value } else { f64::NEG_INFINITY });
            split.next = split.next.min(if is_below { f64::INFINITY } else { value });
        }
        split
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_sorting(
            mut values in prop::collection::vec(prop_oneof![-1e3..1e3, (-3..3).prop_map(f64::from), Just(-0.0)], 1..40)
        ) {
            let found = middle_values(&values);
            values.sort_by(f64::total_cmp);
            prop_assert_eq!(found, (values[(values.len() - 1) / 2], values[values.len() / 2]));
        }
    }
}
