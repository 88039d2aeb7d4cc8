//! The samples of one panel, added up as they come, so that a board need not store them.

use crate::numeric::elementary::ln;
use crate::numeric::lanes::{PANEL, STAGE};
use crate::numeric::quadrature::adaptive::Sum;
use crate::numeric::quadrature::grid::GRID_32;
use crate::numeric::quadrature::panel::{Fit, Sums, add_mirrored, size};

/// How many samples are added at a time: whole stages, and whole pairs.
pub(super) const BATCH: usize = STAGE.next_multiple_of(2);

/// The places on [-1, 1], from the ends inwards. Each is followed by its mirror image.
pub(super) const PLACES: &[f64; PANEL] = &{
    let (mut places, mut pair) = ([0.0; _], 0);
    while 2 * pair < PANEL {
        (places[2 * pair], places[2 * pair + 1]) = (GRID_32.places[pair], -GRID_32.places[pair]);
        pair += 1;
    }
    places
};

#[derive(Default)]
pub(super) struct Samples {
    sums: Sums,
    /// The two that are nearest to the outer end, from there inwards.
    outermost: [f64; 2],
    pairs: usize,
}

impl Samples {
    pub fn clear(&mut self) {
        (self.sums, self.pairs) = (Sums::default(), 0);
    }

    /// Adds the values at the next [`PLACES`].
    #[inline(never)]
    pub fn add(&mut self, values: &[f64; BATCH]) {
        let pairs = values.as_chunks::<2>().0;
        for (kept, [_, value]) in self.outermost.iter_mut().skip(self.pairs).zip(pairs) {
            *kept = *value;
        }
        for (factors, &pair) in GRID_32.factors.iter().skip(self.pairs).zip(pairs) {
            add_mirrored(&mut self.sums, factors, pair);
        }
        self.pairs += pairs.len();
    }

    /// The value at the outer end.
    pub fn last(&self) -> &f64 {
        &self.outermost[0]
    }

    /// The distance over which the values fall by a factor of e there.
    pub fn decay_length(&self) -> f64 {
        (PLACES[1] - PLACES[3]) / ln(self.outermost[1] / self.outermost[0])
    }

    /// The area over [-1, 1].
    #[inline(never)]
    pub fn sum(&self, is_analytic: bool) -> Sum {
        let fit = Fit::from_sums(GRID_32, &self.sums);
        let error = if is_analytic { error_if_analytic(&fit) } else { fit.error_if_smooth() };
        Sum { area: fit.area, error }
    }
}

/// The coefficients of an analytic function fall at a steady rate, apart from beats, which the sums
/// of neighbours even out. The error is 15 steps further down. To be safe, this takes 12 steps, and
/// each is taken to fall by a third less.
fn error_if_analytic(fit: &Fit) -> f64 {
    let [first, second, third, last] = &fit.coefficients;
    let two_steps =
        (1.5 * 1.5 * (size(*third) + size(*last)) / (size(*first) + size(*second))).min(1.0);
    let six_steps = two_steps * two_steps * two_steps;
    fit.unresolved * six_steps * six_steps + fit.hidden
}
