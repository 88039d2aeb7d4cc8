//! The area of one panel and its likely error, from one set of samples.
//!
//! A panel has `N` samples: the nodes of the Gauss-Legendre rule of order `N - 2`, and a guard
//! just inside each end. The guards add nothing to the area. They show whether a jump or a steep
//! slope hides between an end and the nearest node.

use super::rule::{legendre, node_and_weight};
use crate::numeric::lanes::PANEL;

/// The sizes of panel, in samples.
pub(super) const SMALL: usize = 16;
pub(super) const MEDIUM: usize = PANEL;
pub(super) const LARGE: usize = 64;

/// Where the guards are on [-1, 1]. Any nearer to the ends, and integrands such as
/// `(1 - cos x) / x²` would have lost too many digits there.
const GUARD: f64 = 1.0 - 1.0 / 16_384.0;

/// A guard that is off by less than this share of the mean height may be rounding noise.
const GUARD_NOISE: f64 = 2e-6;

/// How many pairs of the highest Legendre coefficients the error estimate reads.
const WATCHED: usize = 4;

/// The factors of a sample and its mirror image. Each pair of factors is for their sum and for
/// their difference, which give the even and the odd part of the integrand.
#[derive(Clone, Copy)]
struct Mirrored {
    /// The weight, once for the area and once for the magnitude.
    weight: [f64; 2],
    /// For the polynomial through the nodes, less the integrand, at the guards.
    misfit: [f64; 2],
    coefficients: [[f64; 2]; WATCHED],
}

/// The tables for panels of `N` samples, computed at compile time.
pub(super) struct Sampling<const N: usize>;

impl<const N: usize> Sampling<N> {
    const ORDER: usize = N - 2;

    /// Coefficients that shrink by less than this from pair to pair may come from a kink.
    const SLOW_DECAY: f64 = if N < LARGE { 0.55 } else { 0.6 };

    /// The degrees from one watched pair to the next. A large panel looks over a longer stretch,
    /// which evens out the beats in its coefficients.
    const STRIDE: usize = if N < LARGE { 2 } else { 4 };

    /// The places of the samples on [-1, 1], in rising order.
    pub const PLACES: &'static [f64; N] = &{
        let (mut places, mut index) = ([0.0; N], 0);
        while index < N / 2 {
            let place = if index == 0 { GUARD } else { node_and_weight(Self::ORDER, index - 1).0 };
            (places[index], places[N - 1 - index]) = (-place, place);
            index += 1;
        }
        places
    };

    /// From the guards inwards.
    const FACTORS: &'static [Mirrored] = match N {
        SMALL => &Self::factors::<{ SMALL / 2 }>(),
        MEDIUM => &Self::factors::<{ MEDIUM / 2 }>(),
        _ => &Self::factors::<{ LARGE / 2 }>(),
    };

    const fn factors<const HALF: usize>() -> [Mirrored; HALF] {
        let blank = Mirrored { weight: [0.0; 2], misfit: [0.0; 2], coefficients: [[0.0; 2]; _] };
        let (mut table, mut index) = ([blank; HALF], 1);
        table[0].misfit = [-0.5; 2];
        while index < HALF && index < N / 2 {
            let (node, weight) = node_and_weight(Self::ORDER, index - 1);
            table[index].weight = [weight; 2];
            let mut degree = 0;
            while degree < Self::ORDER {
                let share = (degree as f64 + 0.5) * weight * legendre(degree, node).0;
                table[index].misfit[degree % 2] += share * legendre(degree, GUARD).0;
                let lowest = Self::ORDER - 2 - (WATCHED - 1) * Self::STRIDE;
                if degree >= lowest && (degree - lowest) % Self::STRIDE < 2 {
                    table[index].coefficients[(degree - lowest) / Self::STRIDE][degree % 2] = share;
                }
                degree += 1;
            }
            index += 1;
        }
        table
    }

    /// Kept out of line, where the compiler does each pair in one vector.
    #[inline(never)]
    fn sums(values: &[f64; N]) -> [[f64; 2]; WATCHED + 2] {
        let mut sums = [[0.0; 2]; WATCHED + 2];
        let add = |sum: &mut [f64; 2], factors: &[f64; 2], parts: [f64; 2]| {
            *sum = [sum[0] + factors[0] * parts[0], sum[1] + factors[1] * parts[1]];
        };
        let mirrored = values.iter().zip(values.iter().rev());
        for (factors, (left, right)) in Self::FACTORS.iter().zip(mirrored) {
            let (parts, [areas, misfit, rest @ ..]) = ([right + left, right - left], &mut sums);
            add(areas, &factors.weight, [parts[0], right.abs() + left.abs()]);
            add(misfit, &factors.misfit, parts);
            rest.iter_mut().zip(&factors.coefficients).for_each(|(sum, f)| add(sum, f, parts));
        }
        sums
    }

    /// What the integrand's `values` at [`Self::PLACES`] say about its integral over [-1, 1].
    #[inline(always)]
    pub fn fit(values: &[f64; N]) -> Fit {
        let [[area, magnitude], misfit, coefficients @ ..] = Self::sums(values);
        // Coefficients are taken in pairs, because symmetry can make every other one vanish.
        let size = |[even, odd]: [f64; 2]| even.abs() + odd.abs();
        let [first, second, third, last] = coefficients.map(size);
        // The coefficients of a wave stay level and then plunge, so a large panel skips the first step.
        let early = if N < LARGE { second / first } else { 0.0 };
        let slowest = larger(larger(early, third / second), last / third);
        let decay = if slowest < 1.0 { slowest } else { 1.0 };
        let unresolved = larger(last, decay * larger(third, decay * second));
        let (misfit, gap) = (size(misfit), 1.0 - Self::PLACES[N - 2]);
        // The error is of the size of the coefficient of degree 2 ORDER. To be safe, fewer steps of
        // decay are applied than lead there, and none if the guards show that it does not go on.
        // Near the top, the beats of a kink can pass for a plunge, but they never go this deep.
        let is_shallow = N == LARGE && last > 0.01 * first;
        let is_doubted = misfit > 4.0 * unresolved * if N < LARGE { decay } else { 1.0 }
            || decay > Self::SLOW_DECAY;
        let trusted = if is_doubted || is_shallow { 1.0 } else { decay * (1.0 / Self::SLOW_DECAY) };
        let cube = trusted * trusted * trusted;
        let gain = cube * cube * if N == SMALL { 1.0 } else { trusted * trusted };
        let is_hiding = misfit > 4.0 * unresolved + GUARD_NOISE * magnitude;
        let hidden = if is_hiding { misfit * gap } else { 0.0 };
        let is_rough = is_hiding || decay > Self::SLOW_DECAY;
        Fit { area, magnitude, coefficients, decay, unresolved, gain, hidden, is_rough }
    }
}

/// Unlike `f64::max`, this is one instruction.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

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
    /// How much smaller than that the error is, if the decay goes on.
    gain: f64,
    /// The area that may hide next to a guard which the polynomial misses.
    pub hidden: f64,
    /// Whether the coefficients fall too slowly for the integrand to count as smooth.
    pub is_rough: bool,
}

impl Fit {
    /// The factor by which the coefficients fall from the first watched pair to the last.
    pub fn fall(&self) -> f64 {
        let [first, .., last] = self.coefficients;
        (last[0].abs() + last[1].abs()) / (first[0].abs() + first[1].abs())
    }

    /// The likely error of a medium panel of a function that is known to be smooth.
    pub fn error_if_smooth(&self) -> f64 {
        let trusted = if self.is_rough { 1.0 } else { 1.7 * self.decay };
        let cube = trusted * trusted * trusted;
        self.unresolved * cube * cube * cube + self.hidden
    }

    /// The likely error, trusting the decay to bring no smaller a factor than `least_gain`.
    pub fn error(&self, least_gain: f64) -> f64 {
        2.0 * self.unresolved * larger(self.gain, least_gain) + self.hidden
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pole_kink_or_jump_passes_for_accurate() {
        fn check<const N: usize>(f: impl Fn(f64) -> f64, exact: f64) {
            let fit = Sampling::<N>::fit(&Sampling::<N>::PLACES.map(f));
            let (error, estimate) = ((fit.area - exact).abs(), fit.error(0.0));
            let plainly_unresolved = estimate > 1e-3 * fit.area;
            assert!(plainly_unresolved || error < estimate + 1e-14, "{error} > {estimate}");
        }
        fn sweep<const N: usize>() {
            for c in (1..1000).map(|i| f64::from(i) / 1000.0) {
                check::<N>(|x| 1.0 / (x * x + c * c), 2.0 * (1.0 / c).atan() / c);
                check::<N>(|x| (x - c).abs(), 1.0 + c * c);
                check::<N>(|x| f64::from(x < c), 1.0 + c);
            }
        }
        sweep::<SMALL>();
        sweep::<MEDIUM>();
        sweep::<LARGE>();
    }
}
