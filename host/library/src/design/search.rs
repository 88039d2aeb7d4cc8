//! Searching the integers.

use std::ops::RangeInclusive;

use anyhow::Result;

/// The least value in `range` for which `holds`, given that it then holds for all greater ones.
///
/// Takes time in the logarithm of the distance from `guess`.
pub fn least(
    range: RangeInclusive<u64>,
    guess: u64,
    mut holds: impl FnMut(u64) -> Result<bool>,
) -> Result<Option<u64>> {
    // The answer is in `low..=high`, where one past the range stands for none.
    let (mut low, mut high) = (*range.start(), *range.end() + 1);
    let (mut probe, mut stride) = (guess, 1u64);
    while low < high {
        probe = probe.clamp(low, high - 1);
        if holds(probe)? {
            high = probe;
            probe = probe.saturating_sub(stride).max(low.midpoint(high));
        } else {
            low = probe + 1;
            probe = probe.saturating_add(stride).min(low.midpoint(high));
        }
        stride = stride.saturating_mul(2);
    }
    Ok(range.contains(&low).then_some(low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_up_from_any_guess() {
        for answer in 0..40 {
            for guess in 0..40 {
                let found = least(5..=30, guess, |x| Ok(x >= answer)).unwrap();
                assert_eq!(found, (5..=30).find(|&x| x >= answer));
            }
        }
    }
}
