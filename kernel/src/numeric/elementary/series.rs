//! Power series cut down for soft float: as few terms as will do, and the small ones in integers.

/// How many terms of a Taylor series are economised. The later ones must be negligible.
pub(super) const TAYLOR_TERMS: usize = 14;

/// A polynomial with positive coefficients, for `z` from 0 to some small reach.
///
/// From `z³` on, the terms are so small that 32 bits of each are enough. A step of Horner's rule
/// in such integers takes a Cortex-M0 a tenth of the instructions of one in `f64`.
pub(super) struct Series<const TAIL: usize> {
    /// The coefficients of 1, `z` and `z²`.
    head: [f64; 3],
    /// The others in fixed point, highest power first.
    tail: [u32; TAIL],
    /// Added to `z`, this leaves it in the lowest 32 bits in fixed point.
    rounder: f64,
    /// How many binary places that has.
    places: u32,
    /// Takes the tail's last product to units in the last place of `head[2]`.
    last_shift: u32,
}

impl<const TAIL: usize> Series<TAIL> {
    /// The polynomial that replaces a Taylor series up to `reach`. Its coefficients must fall.
    pub const fn economised(taylor: [f64; TAYLOR_TERMS], reach: f64) -> Self {
        let terms = economise(taylor, 3 + TAIL, reach);
        let (z_unit, tail_unit) = (unit_for(reach), unit_for(terms[3]));
        let (mut tail, mut k) = ([0; TAIL], 0);
        while k < TAIL {
            // Rounded up, since the products are rounded down.
            tail[k] = (terms[2 + TAIL - k] / tail_unit) as u32 + 1;
            k += 1;
        }
        let most = terms[3] + terms[4] * reach / (1.0 - reach);
        assert!(unit_for(most) == tail_unit, "the tail would overflow");
        let keeps_exponent = unit_for(terms[2] + reach * most) == unit_for(terms[2]);
        assert!(keeps_exponent, "the tail would carry into the exponent of the head");
        let last_place = terms[2].next_up() - terms[2];
        Self {
            head: [terms[0], terms[1], terms[2]],
            tail,
            rounder: z_unit / f64::EPSILON,
            places: ((1.0 / z_unit) as u64).ilog2(),
            last_shift: ((last_place / (z_unit * tail_unit)) as u64).ilog2(),
        }
    }

    /// Beyond the reach the result means nothing, but vector lanes may ask for it.
    #[inline(always)]
    pub fn at(&self, z: f64) -> f64 {
        let fixed = u64::from((z + self.rounder).to_bits() as u32);
        let mut product = 0;
        for coefficient in &self.tail {
            product = fixed * u64::from(coefficient.wrapping_add((product >> self.places) as u32));
        }
        let [first, second, third] = self.head;
        first + z * (second + z * f64::from_bits(third.to_bits() + (product >> self.last_shift)))
    }
}

/// Lanczos's economisation: removes each power from `kept` on by subtracting a multiple of
/// Chebyshev's polynomial of that degree on [0, `reach`], which changes the sum least.
const fn economise(mut terms: [f64; TAYLOR_TERMS], kept: usize, reach: f64) -> [f64; TAYLOR_TERMS] {
    let mut degree = TAYLOR_TERMS - 1;
    while degree >= kept {
        let (mut term, mut k) = (terms[degree], degree);
        while k > 0 {
            // The ratio of that polynomial's coefficients of z^(k - 1) and z^k.
            let (above, below) = (k * (2 * k - 1), 2 * (degree + k - 1) * (degree - k + 1));
            term *= -reach * above as f64 / below as f64;
            k -= 1;
            terms[k] -= term;
        }
        degree -= 1;
    }
    terms
}

/// The smallest power of two in whose units `x` fits 32 bits.
const fn unit_for(x: f64) -> f64 {
    f64::from_bits(((x.to_bits() >> 52) - 31) << 52)
}
