//! The area of one panel and its likely error, from one set of samples.

use super::grid::{Grid, Mirrored, WATCHED};
use super::quick::larger;

/// A guard that is off by less than this share of the mean height may be rounding noise.
const GUARD_NOISE: f64 = 2e-6;

/// Coefficients that shrink by less than this from pair to pair may come from a kink.
pub(super) const SLOW_DECAY: f64 = 0.55;

/// A faint kink can hide beneath the coefficients of a smooth function, so however fast they fall,
/// the error counts as at least this share of the last pair.
pub(super) const LEAST_ERROR_SHARE: f64 = 1e-4;

/// A polynomial fitted to a panel's samples.
///
/// Its highest Legendre coefficients are null rules (Berntsen and Espelid 1991): their size and
/// their decay estimate the error at no further evaluation.
pub(super) struct Fit {
    pub area: f64,
    /// The area of the integrand's absolute value.
    pub magnitude: f64,
    /// The highest coefficients, as pairs of an even and an odd degree.
    pub coefficients: [[f64; 2]; WATCHED],
    /// The largest ratio of one pair to the pair before, up to 1.
    decay: f64,
    /// The size of the last pair.
    pub unresolved: f64,
    /// The error as a share of that, if the decay goes on.
    error_share: f64,
    /// The area that may hide next to a guard which the polynomial misses.
    pub hidden: f64,
    /// Whether the coefficients fall too slowly for the integrand to count as smooth.
    pub is_rough: bool,
    /// Whether they fall so fast that `LEAST_ERROR_SHARE` holds, and the guards confirm it.
    is_swift: bool,
}

impl Fit {
    /// What the integrand's `values` at the places of `grid` say about its integral over [-1, 1].
    #[inline(always)]
    pub fn new(grid: &Grid, values: &[f64]) -> Self {
        Self::from_sums(grid, &sums(grid, values))
    }

    /// The same, from values that have been added up as they came.
    #[inline(always)]
    pub fn from_sums(grid: &Grid, sums: &Sums) -> Self {
        let [[area, magnitude], misfit, coefficients @ ..] = *sums;
        let [first, second, third, last] = coefficients.map(size);
        let is_long = grid.stride > 2;
        // The coefficients of a wave stay level and then plunge, so a large panel skips the first step.
        let early = if is_long { 0.0 } else { second / first };
        let slowest = larger(larger(early, third / second), last / third);
        let decay = if slowest < 1.0 { slowest } else { 1.0 };
        // The last pair may be small by chance, so it counts as no less than the decay predicts.
        let unresolved = larger(last, decay * larger(third, decay * second));
        let (misfit, gap) = (size(misfit), grid.places.get(1).map_or(0.0, |node| 1.0 + node));
        // Near the top, the beats of a kink can pass for a plunge, but they never go this deep.
        let is_shallow = is_long && last > 0.02 * first;
        // The guards show whether the decay goes on.
        let is_doubted =
            misfit > 4.0 * unresolved * if is_long { 1.0 } else { decay } || decay > SLOW_DECAY;
        let trusted = if is_doubted || is_shallow { 1.0 } else { decay * (1.0 / SLOW_DECAY) };
        // `trusted` to the power of the strides, or a little below: 6, 10 or 14.
        let fourth = (trusted * trusted) * (trusted * trusted);
        let error_share = match grid.strides_to_error() {
            ..10 => trusted * trusted * fourth,
            10..14 => trusted * trusted * (fourth * fourth),
            _ => trusted * trusted * fourth * (fourth * fourth),
        };
        let is_hiding = misfit > 4.0 * unresolved + GUARD_NOISE * magnitude;
        let hidden = if is_hiding { misfit * gap } else { 0.0 };
        let is_rough = is_hiding || decay > SLOW_DECAY;
        // The misfit is about the size of the next pair. Over two strides, beats even out.
        let swift = grid.swift_fall();
        let is_swift = third < swift * first
            && last < swift * second
            && misfit < swift * third
            && misfit < 0.7 * decay * last
            && !is_long
            && !is_rough;
        Self {
            area,
            magnitude,
            coefficients,
            decay,
            unresolved,
            error_share,
            hidden,
            is_rough,
            is_swift,
        }
    }

    /// Whether the polynomial has the integrand's shape, so that `magnitude` can be relied on.
    pub fn is_nearly_resolved(&self) -> bool {
        self.unresolved < 1e-3 * self.magnitude
    }

    /// The factor by which the coefficients fall from the first watched pair to the last.
    pub fn fall(&self) -> f64 {
        let [first, .., last] = self.coefficients;
        size(last) / size(first)
    }

    /// The likely error of a medium panel of a function that is known to be smooth.
    pub fn error_if_smooth(&self) -> f64 {
        let trusted = if self.is_rough { 1.0 } else { 1.7 * self.decay };
        let cube = trusted * trusted * trusted;
        self.unresolved * cube * cube * cube + self.hidden
    }

    /// The likely error, which is at least `least_share` of the last pair.
    pub fn error(&self, least_share: f64) -> f64 {
        let [.., last] = self.coefficients;
        let (size, error_share) = if self.is_swift {
            (size(last), LEAST_ERROR_SHARE)
        } else {
            (self.unresolved, self.error_share)
        };
        2.0 * size * larger(error_share, least_share) + self.hidden
    }
}

/// Coefficients are taken in pairs, because symmetry can make every other one vanish.
#[inline(always)]
pub(super) fn size([even, odd]: [f64; 2]) -> f64 {
    even.abs() + odd.abs()
}

/// The values times each kind of factor in [`Mirrored`].
pub(super) type Sums = [[f64; 2]; WATCHED + 2];

/// Kept out of line, where the compiler does each pair in one vector.
#[inline(never)]
fn sums(grid: &Grid, values: &[f64]) -> Sums {
    let mut sums = Sums::default();
    let mirrored = values.iter().zip(values.iter().rev());
    for (factors, (&left, &right)) in grid.factors.iter().zip(mirrored) {
        add_mirrored(&mut sums, factors, [left, right]);
    }
    sums
}

/// Adds a value and its mirror image.
#[inline(always)]
pub(super) fn add_mirrored(sums: &mut Sums, factors: &Mirrored, [left, right]: [f64; 2]) {
    let add = |sum: &mut [f64; 2], factors: &[f64; 2], parts: [f64; 2]| {
        *sum = [sum[0] + factors[0] * parts[0], sum[1] + factors[1] * parts[1]];
    };
    let (parts, [areas, misfit, rest @ ..]) = ([right + left, right - left], sums);
    add(areas, &factors.weight, [parts[0], right.abs() + left.abs()]);
    add(misfit, &factors.misfit, parts);
    rest.iter_mut().zip(&factors.coefficients).for_each(|(sum, f)| add(sum, f, parts));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::quadrature::grid::GRIDS;

    #[test]
    fn no_pole_kink_or_jump_passes_for_accurate() {
        fn check(grid: &Grid, f: impl Fn(f64) -> f64, exact: f64) {
            let values = std::vec::Vec::from_iter(grid.places.iter().map(|&x| f(x)));
            let fit = Fit::new(grid, &values);
            let (error, estimate) = ((fit.area - exact).abs(), fit.error(0.0));
            let plainly_unresolved = estimate > 1e-3 * fit.area;
            assert!(plainly_unresolved || error < estimate + 1e-14, "{error} > {estimate}");
        }
        for grid in GRIDS {
            for c in (1..1000).map(|i| f64::from(i) / 1000.0) {
                check(grid, |x| 1.0 / (x * x + c * c), 2.0 * (1.0 / c).atan() / c);
                check(grid, |x| (x - c).abs(), 1.0 + c * c);
                check(grid, |x| f64::from(x < c), 1.0 + c);
            }
        }
    }
}
