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

/// The least value in `range` whose `excess` is not above zero, if that falls by about `step` from
/// each value to the next. The search starts from a value whose excess is known.
pub(super) fn least_near(
    range: RangeInclusive<u64>,
    (mut guess, mut gap): (u64, f64),
    step: f64,
    excess: impl Fn(u64) -> Result<f64>,
) -> Result<Option<u64>> {
    for _ in 0..3 {
        let moved = guess as f64 + gap.max(-1.0) / step;
        guess = (moved as u64).max(*range.start()).min(*range.end());
        if gap.abs() < 30.0 * step {
            break;
        }
        gap = excess(guess)?;
    }
    least(range, guess, |k| Ok(excess(k)? <= 0.0))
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
