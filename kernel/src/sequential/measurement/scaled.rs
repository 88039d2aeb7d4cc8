//! A sample's distance and spread in integers.
//!
//! Lengths are n times too large, which saves dividing the sum by n. Against plain `f64`, a
//! distance of d is off by at most (3 + d) / [`ONE`].

use super::integers::{in_units, quotient, root};
use super::sums::SPARE_BITS;
use super::{MeasurementPlan, ONE, Sums};

/// A sample in 4096 of the units of its [`Sums`]. Each field is n times what its name says.
pub(super) struct Scaled {
    /// How far the mean lies inside the nearer limit, and inside the other.
    room: [i64; 2],
    sd: u32,
    step: u32,
    /// The known standard deviation, or else the sample's.
    unit: Length,
    is_known: bool,
}

/// `digits << shift`, with `digits` below 2^16.
#[derive(Clone, Copy)]
struct Length {
    digits: u32,
    shift: u32,
}

impl Scaled {
    /// `first_room` is how far the first value lies inside the lower limit and the upper one.
    #[inline(always)]
    pub fn new(sums: &Sums, first_room: &[f64; 2], sigma: Option<f64>) -> Self {
        let (n, exponent) = (u32::from(sums.n), sums.exponent() + SPARE_BITS);
        let sum = sums.sum >> SPARE_BITS;
        let lower = i64::from(n) * i64::from(in_units(first_room[0], exponent)) + sum;
        let upper = i64::from(n) * i64::from(in_units(first_room[1], exponent)) - sum;

        // (n s)² is the scatter times n / (n - 1), which at most doubles its leading 31 bits.
        let scatter =
            (u64::from(n) * (sums.squares >> SPARE_BITS)).saturating_sub((sum * sum) as u64);
        let shift = bits((scatter >> 30) as u32) / 2;
        let leading = (scatter >> (2 * shift)) as u32;
        let share = quotient(leading >> 15, n.max(2) - 1) << 15;
        let sd = Length { digits: root(leading + share), shift };

        let known = |sigma| Length::of(n.wrapping_mul(in_units(sigma, exponent) as u32));
        Self {
            room: [lower.min(upper), lower.max(upper)],
            sd: sd.whole(),
            step: n * (sums.step >> SPARE_BITS),
            unit: sigma.map_or(sd, known),
            is_known: sigma.is_some(),
        }
    }

    /// [`MeasurementPlan::distance`], in the units of a table.
    #[inline(always)]
    pub fn distance(&self, plan: &MeasurementPlan) -> i32 {
        let near = self.unit.ratio(self.room[0]);
        let centring = u32::from(plan.centring);
        if centring == 0 {
            return near;
        }
        let gap = self.unit.ratio(self.room[1] - self.room[0]) as u32;
        // 1 - gap / 8c and its powers, in multiples of 2^-15.
        let left = quotient((8 * centring).saturating_sub(gap) << 12, centring);
        let squared = (left * left) >> 15;
        near - ((((squared * squared) >> 15) * centring) >> 15) as i32
    }

    /// The sample's standard deviation over the known one, in the units of a table.
    #[inline(always)]
    pub fn spread(&self) -> Option<i32> {
        self.is_known.then(|| self.unit.ratio(self.sd.into()))
    }

    /// Whether the smallest step is above the sample's standard deviation, or half the known one.
    ///
    /// Rounding widens an estimated spread, which leans against accepting, but not a known one.
    #[inline(always)]
    pub fn is_coarse(&self) -> bool {
        // The 64th keeps a step of exactly one half from hanging on its rounding.
        let half = || self.unit.whole() / 2 + self.unit.whole() / 64;
        self.step > if self.is_known { half() } else { self.sd }
    }
}

impl Length {
    fn of(whole: u32) -> Self {
        let shift = bits(whole >> 16);
        Self { digits: whole >> shift, shift }
    }

    fn whole(self) -> u32 {
        self.digits << self.shift
    }

    /// `length / self` in the units of a table, rounded down and kept within 16.
    fn ratio(self, length: i64) -> i32 {
        let size = (length.unsigned_abs() >> self.shift).min((u32::MAX / ONE as u32).into());
        let ratio = quotient(size as u32 * ONE as u32, self.digits) as i32;
        if length < 0 { !ratio } else { ratio }
    }
}

fn bits(value: u32) -> u32 {
    u32::BITS - value.leading_zeros()
}
