//! Where a panel is sampled, and the tables that go with each size of panel.
//!
//! A grid of `N` places has the nodes of the Gauss-Legendre rule of order `N - 2`, and a guard
//! just inside each end. The guards add nothing to the area. They show whether a jump or a steep
//! slope hides between an end and the nearest node.

use super::rule::{legendre, node_and_weight};
use crate::Interval;
use crate::numeric::lanes::{PANEL, each};

/// Where the guards are on [-1, 1]. Any nearer to the ends, and integrands such as
/// `(1 - cos x) / x²` would have lost too many digits there.
pub(super) const GUARD: f64 = 1.0 - 1.0 / 16_384.0;

/// How many pairs of the highest Legendre coefficients the error estimate reads.
pub(super) const WATCHED: usize = 4;

pub(super) const MOST_SAMPLES: usize = 64;

pub(super) const GRID_16: &Grid = &Tables::<16, 8>::GRID;
pub(super) const GRID_24: &Grid = &Tables::<24, 12>::GRID;
pub(super) const GRID_32: &Grid = &Tables::<PANEL, { PANEL / 2 }>::GRID;
pub(super) const GRID_48: &Grid = &Tables::<48, 24>::GRID;
pub(super) const GRID_64: &Grid = &Tables::<MOST_SAMPLES, { MOST_SAMPLES / 2 }>::GRID;

/// Places are worked on in blocks of this many, which divides every size.
pub(super) const BLOCK: usize = 8;

pub(super) const GRIDS: [&Grid; 5] = [GRID_16, GRID_24, GRID_32, GRID_48, GRID_64];

pub(super) struct Grid {
    /// On [-1, 1], in rising order.
    pub places: &'static [f64],
    /// From the guards inwards.
    pub factors: &'static [Mirrored],
    /// The degrees from one watched pair to the next. A large panel looks over a longer stretch,
    /// which evens out the beats in its coefficients.
    pub stride: usize,
}

/// The factors of a sample and its mirror image. Each pair of factors is for their sum and for
/// their difference, which give the even and the odd part of the integrand.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Mirrored {
    /// The weight, once for the area and once for the magnitude.
    pub weight: [f64; 2],
    /// For the polynomial through the nodes, less the integrand, at the guards.
    pub misfit: [f64; 2],
    pub coefficients: [[f64; 2]; WATCHED],
}

impl Grid {
    pub const fn size(&self) -> usize {
        self.places.len()
    }

    /// The error of a rule is of the size of the coefficient at twice its order. That is at least
    /// this many strides beyond the last pair.
    pub const fn strides_to_error(&self) -> usize {
        (self.size() - 4) >> (self.stride / 2)
    }

    /// A fall over two strides which, kept up over that many, comes to less than 1e-4.
    pub const fn swift_fall(&self) -> f64 {
        match self.size() {
            ..24 => 0.07,
            24..32 => 0.14,
            _ => 0.21,
        }
    }

    /// Fills `places` with this grid's, moved to `span`.
    #[inline(always)]
    pub fn lay_over(&self, span: Interval, places: &mut [f64]) {
        let (middle, half) =
            (0.5 * span.lower + 0.5 * span.upper, 0.5 * span.upper - 0.5 * span.lower);
        for (moved, block) in
            places.as_chunks_mut::<BLOCK>().0.iter_mut().zip(self.places.as_chunks::<BLOCK>().0)
        {
            *moved = each!(BLOCK, |index| middle + half * block[index]);
        }
    }

    /// The smallest grid with this many samples, or else the largest.
    #[inline]
    pub fn at_least(samples: f64) -> &'static Self {
        GRIDS.into_iter().find(|grid| grid.size() as f64 >= samples).unwrap_or(GRID_64)
    }
}

/// Computes a grid at compile time.
struct Tables<const N: usize, const HALF: usize>;

impl<const N: usize, const HALF: usize> Tables<N, HALF> {
    const GRID: Grid =
        Grid { places: &Self::PLACES, factors: &Self::FACTORS, stride: Self::STRIDE };
    const ORDER: usize = N - 2;
    const STRIDE: usize = if N <= PANEL { 2 } else { 4 };

    const PLACES: [f64; N] = {
        let (mut places, mut index) = ([0.0; N], 0);
        while index < HALF {
            let place = if index == 0 { GUARD } else { node_and_weight(Self::ORDER, index - 1).0 };
            (places[index], places[N - 1 - index]) = (-place, place);
            index += 1;
        }
        places
    };

    const FACTORS: [Mirrored; HALF] = {
        let blank = Mirrored { weight: [0.0; 2], misfit: [0.0; 2], coefficients: [[0.0; 2]; _] };
        let (mut table, mut index) = ([blank; HALF], 1);
        table[0].misfit = [-0.5; 2];
        while index < HALF {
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
    };
}
