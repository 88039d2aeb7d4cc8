//! Reading from a panel's samples what is wrong with it.

use super::panel::{Fit, LARGE, MEDIUM, SMALL, Sampling};

/// A sample this many times above others on both sides may be the flank of a far higher peak.
const SPIKE: f64 = 1e3;

/// How best to improve a panel. Indices count its samples.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    /// Cut it into this many equal pieces of this size. A single piece is a larger panel.
    Divide { pieces: u8, size: u8 },
    /// Flatten a singularity at its lower end, its upper end or both, by a map of this power.
    Flatten { lower: bool, upper: bool, power: i8 },
    /// Cut off the negligible parts below one sample and above another.
    Trim { first: u8, last: u8, has_summit: bool },
    /// Search around this sample for a jump, a kink, a singularity or a narrow peak.
    Locate(u8),
}

impl Remedy {
    /// For a panel of `size` that shows nothing in particular.
    pub const fn plain(size: usize) -> Self {
        match size {
            LARGE => Self::Divide { pieces: 2, size: LARGE as u8 },
            MEDIUM => Self::Divide { pieces: 1, size: LARGE as u8 },
            _ => Self::Divide { pieces: 1, size: MEDIUM as u8 },
        }
    }

    /// `goal` is the error that would do, and `faint` the share of the height that is negligible.
    #[inline(never)]
    pub fn choose<const N: usize>(
        values: &[f64; N],
        fit: &Fit,
        goal: f64,
        faint: f64,
        is_infinite: bool,
    ) -> Self {
        let flatten = singular_ends(values, fit);
        if let Some((flatten, true)) = flatten {
            return flatten;
        }
        let (first, last) = significant(values, faint * fit.magnitude);
        let places = Sampling::<N>::PLACES;
        let kept = places.get(last).zip(places.get(first)).map_or(2.0, |(to, from)| to - from);
        if kept < if is_infinite { 1.8 } else { 1.4 }
            && (last > first + 4 || first == 0 || last == N - 1)
        {
            return Self::Trim {
                first: first as u8,
                last: last as u8,
                has_summit: summits(values) > 0,
            };
        }
        if let Some((flatten, _)) = flatten
            && !(is_infinite && matches!(flatten, Self::Flatten { upper: true, .. }))
        {
            return flatten;
        }
        // The next size of panel sees this much smaller coefficients.
        let further = (0..N.div_ceil(7)).fold(fit.unresolved, |size, _| size * fit.fall());
        if N < LARGE && fit.hidden == 0.0 && fit.fall() < 0.1 && further < 1e4 * goal {
            return Self::plain(if further < 10.0 * goal { N } else { MEDIUM });
        }
        let (roughest, is_alone) = roughest(values);
        if is_alone && fit.is_rough {
            return Self::Locate(roughest as u8);
        }
        let is_wavy = usize::from(summits(values)) >= N / 8 && fit.unresolved > 0.1 * fit.magnitude;
        if is_wavy && N == SMALL { Self::plain(MEDIUM) } else { Self::plain(N) }
    }
}

/// At a singular end, the Legendre coefficients fall slowly and all pull the same way. Also says
/// whether the samples there confirm it; if not, the end may only be steep.
fn singular_ends<const N: usize>(values: &[f64; N], fit: &Fit) -> Option<(Remedy, bool)> {
    let [even, odd] = fit.coefficients[0];
    let slack = 0.02 * (even.abs() + odd.abs());
    let is_steady = |is_odd: bool, first: f64| {
        fit.coefficients.is_sorted_by(|before, after| {
            let signed = |pair: &[f64; 2]| first.signum() * if is_odd { pair[1] } else { pair[0] };
            let (before, after) = (signed(before), signed(after));
            first.abs() < slack || (after > 0.15 * before && after < before)
        })
    };
    if !(is_steady(false, even) && is_steady(true, odd)) {
        return None;
    }
    let (below, above) = ((even - odd).abs(), (even + odd).abs());
    let (lower, upper) = (below > 0.4 * above, above > 0.4 * below);
    // The ratio of the first two steps from the end tells which power of the distance it follows.
    let outermost = if below > above { [0, 1, 2] } else { [N - 1, N - 2, N - 3] };
    let found = steps([values[outermost[0]], values[outermost[1]], values[outermost[2]]]);
    let [line, square_root, inverse_root] = const {
        let places = Sampling::<N>::PLACES;
        let [a, b, c] = [root(1.0 + places[0]), root(1.0 + places[1]), root(1.0 + places[2])];
        [steps([a * a, b * b, c * c]), steps([a, b, c]), steps([1.0 / a, 1.0 / b, 1.0 / c])]
    };
    let is_like = |law: f64| (found - law).abs() < 0.07 * law;
    let is_root = is_like(square_root) || is_like(inverse_root);
    let is_singular = found > 1.5 * line && values[N / 2] != 0.0;
    let power = if is_singular && !is_root && (N > SMALL || fit.fall() > 0.03) { 8 } else { 2 };
    // A strong singularity at one end drowns the coefficients of a weak one at the other.
    let other = steps(if below > above {
        [values[N - 1], values[N - 2], values[N - 3]]
    } else {
        [values[0], values[1], values[2]]
    });
    let is_both = power == 8 && N == SMALL && other > 1.5 * line;
    let (lower, upper) = (lower || is_both, upper || is_both);
    Some((Remedy::Flatten { lower, upper, power }, is_root || (power == 8 && fit.is_rough)))
}

const fn steps([a, b, c]: [f64; 3]) -> f64 {
    (b - a) / (c - b)
}

/// The square root of `x` in (0, 1], by Heron's method, since `sqrt` is not `const`.
const fn root(x: f64) -> f64 {
    let (mut root, mut step) = (1.0, 0);
    while step < 30 {
        (root, step) = (0.5 * (root + x / root), step + 1);
    }
    root
}

/// The samples just outside all that are above `least`.
fn significant<const N: usize>(values: &[f64; N], least: f64) -> (usize, usize) {
    let matters = |value: &f64| value.abs() > least;
    let first = values.iter().position(matters).unwrap_or(0);
    let last = values.iter().rposition(matters).unwrap_or(N);
    (first.saturating_sub(1), (last + 1).min(N - 1))
}

/// The sample that lies farthest from the line through its neighbours, and whether the samples
/// around it hold most of all such distances.
fn roughest<const N: usize>(values: &[f64; N]) -> (usize, bool) {
    let shares = &const {
        let (places, mut shares, mut i) = (Sampling::<N>::PLACES, [0.0; N], 1);
        while i < N - 1 {
            (shares[i], i) = ((places[i] - places[i - 1]) / (places[i + 1] - places[i - 1]), i + 1);
        }
        shares
    };
    let mut bends = [0.0; N];
    for i in 1..N - 1 {
        let share = shares[i];
        bends[i] = (values[i] - values[i - 1] - share * (values[i + 1] - values[i - 1])).abs();
    }
    let index = highest(&bends).clamp(1, N - 2);
    let near: f64 = bends.iter().take(index + 3).skip(index.saturating_sub(2)).sum();
    (index, near > if N == SMALL { 0.75 } else { 0.6 } * bends.iter().sum::<f64>())
}

/// A sample that stands far above one before it and one after it.
pub(super) fn spike<const N: usize>(values: &[f64; N]) -> Option<u8> {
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

/// How many samples stand above both neighbours, leaving out those close to the ends.
pub(super) fn summits<const N: usize>(values: &[f64; N]) -> u8 {
    let is_summit = |&[before, here, after]: &[f64; 3]| {
        let height = here.abs() * (1.0 - 1e-9);
        (height > before.abs()) & (height > after.abs())
    };
    let inner = values.get(N / 8 - 1..=N - N / 8).unwrap_or_default();
    inner.array_windows().map(|three| u8::from(is_summit(three))).sum()
}

fn highest<const N: usize>(values: &[f64; N]) -> usize {
    let sizes = values.iter().map(|value| value.abs()).enumerate();
    sizes.fold((0, 0.0), |top, next| if next.1 > top.1 { next } else { top }).0.min(N - 1)
}
