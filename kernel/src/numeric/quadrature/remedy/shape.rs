//! Plain questions about a panel's samples.

use crate::numeric::quadrature::grid::{GRID_16, Grid, MOST_SAMPLES};

/// A sample this many times above others on both sides may be the flank of a far higher peak.
const SPIKE: f64 = 1e3;

/// The samples just outside all that are above `least`.
pub fn significant(values: &[f64], least: f64) -> (usize, usize) {
    let matters = |value: &f64| value.abs() > least;
    let first = values.iter().position(matters).unwrap_or(0);
    let last = values.iter().rposition(matters).unwrap_or(values.len());
    (first.saturating_sub(1), (last + 1).min(values.len().saturating_sub(1)))
}

/// The sample that lies farthest from the line through its neighbours, if it stands alone in that.
pub fn lone_bend(grid: &Grid, values: &[f64]) -> Option<u8> {
    let mut bends = [0.0; MOST_SAMPLES];
    let threes = values.array_windows().zip(grid.places.array_windows());
    for (bend, ([before, here, after], [left, middle, right])) in
        bends.iter_mut().skip(1).zip(threes)
    {
        *bend = (here - before - (middle - left) / (right - left) * (after - before)).abs();
    }
    alone(bends.get(..grid.size())?, if grid.size() == GRID_16.size() { 0.75 } else { 0.6 })
}

/// The same by fourth differences, which show a kink in a curve. The nodes are evenly spaced in
/// their angle, so the differences need no weights.
pub fn lone_kink(values: &[f64]) -> Option<u8> {
    let mut kinks = [0.0; MOST_SAMPLES];
    let nodes = values.get(1..values.len().checked_sub(1)?)?;
    for (kink, [a, b, c, d, e]) in kinks.iter_mut().skip(3).zip(nodes.array_windows()) {
        *kink = ((a + e) - 4.0 * (b + d) + 6.0 * c).abs();
    }
    alone(kinks.get(..values.len())?, 0.5)
}

/// The index of the largest size, if it and those within two places hold this share of all.
fn alone(sizes: &[f64], share: f64) -> Option<u8> {
    let index = highest(sizes).max(1);
    let near: f64 = sizes.iter().take(index + 3).skip(index.saturating_sub(2)).sum();
    (near > share * sizes.iter().sum::<f64>()).then_some(index as u8)
}

/// The index of the largest in size.
pub fn highest(values: &[f64]) -> usize {
    let sizes = values.iter().map(|value| value.abs()).enumerate();
    sizes.fold((0, 0.0), |top, next| if next.1 > top.1 { next } else { top }).0
}

/// A sample that stands far above one before it and one after it.
pub fn spike(values: &[f64]) -> Option<u8> {
    let (mut valley, mut summit) = (f64::INFINITY, (0, 0.0));
    for (index, value) in values.iter().map(|value| value.abs()).enumerate() {
        if summit.1 > SPIKE * value {
            return Some(summit.0 as u8);
        }
        if value > SPIKE * valley && value > summit.1 {
            summit = (index, value);
        }
        valley = if value < valley { value } else { valley };
    }
    None
}

/// A sample far above those two places before and after it, which no resolved peak has.
pub fn lone_spike(values: &[f64]) -> Option<u8> {
    let stands_out =
        |[before, _, here, _, after]: &[f64; 5]| here.abs() > SPIKE * (before.abs() + after.abs());
    // Counting runs in vectors, and there is seldom any.
    if values.array_windows().map(|five| u64::from(stands_out(five))).sum::<u64>() == 0 {
        return None;
    }
    let first = values.array_windows().position(stands_out)? + 2;
    Some((first + highest(values.get(first..first + 2)?)) as u8)
}

/// How many samples stand above both neighbours, leaving out those close to the ends.
pub fn summits(values: &[f64]) -> u8 {
    let is_summit = |&[before, here, after]: &[f64; 3]| {
        let height = here.abs() * (1.0 - 1e-9);
        (height > before.abs()) & (height > after.abs())
    };
    let margin = (values.len() / 8).saturating_sub(1);
    let inner = values.get(margin..values.len() - margin).unwrap_or_default();
    inner.array_windows().map(|three| u64::from(is_summit(three))).sum::<u64>() as u8
}
