//! All that a test has to remember of its measurements.

use super::MAX_UNITS;
use super::integers::{exponent_of, in_units, rank};
use crate::Interval;
use crate::error::{Error, require};
use crate::numeric::elementary::sqrt;
use crate::sequential::Counts;

/// A measurement has to be smaller than this. Instruments report an overload as 9.9e37.
pub const LARGEST_VALUE: f64 = 1e37;

/// The largest deviation has this many bits below its leading one, and so fits an `i32`.
pub(super) const FRACTION_BITS: i32 = 30;

/// Squares lose this many bits, so that a sum of [`MAX_UNITS`] of them fits.
pub(super) const SPARE_BITS: i32 = 12;

/// Sums of each value's deviation from the first, so that a large mean costs no digits.
///
/// Deviations are integers, in a unit that grows with the largest of them. Each is right to a
/// billionth of the largest, or of a known standard deviation if that is larger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sums {
    /// Units measured.
    pub n: u16,
    /// Those of them outside the limits.
    pub failures: u16,
    /// The first value.
    pub first: f64,
    /// The unit is 2 to the power of this less 30.
    pub scale: i8,
    /// The sum of the deviations.
    pub sum: i64,
    /// The sum of their squares, divided by 4096.
    pub squares: u64,
    /// The latest deviation.
    pub latest: i32,
    /// The smallest change from one value to the next, or 0 if there has been none. The
    /// instrument's resolution is no coarser than this.
    pub step: u32,
    /// Whether a value has been equal to the first, or to the one before it.
    pub has_repeat: bool,
}

impl Sums {
    /// Whether `value` is a number below [`LARGEST_VALUE`] in size.
    #[inline]
    pub fn can_take(value: f64) -> bool {
        rank(value.abs()) < rank(LARGEST_VALUE)
    }

    /// The units, and those outside the limits.
    pub const fn counts(&self) -> Counts {
        Counts { n: self.n as u64, failures: self.failures as u64 }
    }

    /// The mean, given one value or more.
    pub fn mean(&self) -> Option<f64> {
        (self.n > 0).then(|| self.first + self.unit() * self.sum as f64 / f64::from(self.n))
    }

    /// The standard deviation with n - 1 degrees of freedom, given two values or more.
    pub fn sd(&self) -> Option<f64> {
        let (n, sum) = (f64::from(self.n), self.sum as f64);
        let scatter = f64::from(1 << SPARE_BITS) * self.squares as f64 - sum * sum / n;
        (self.n > 1).then(|| self.unit() * sqrt(scatter.max(0.0) / (n - 1.0)))
    }

    /// Counts a value that the sums can take. `sigma` sets the finest unit that is needed.
    #[inline]
    pub(super) fn push(&mut self, value: f64, limits: &Interval, sigma: Option<f64>) {
        let is_outside = rank(value) < rank(limits.lower) || rank(value) > rank(limits.upper);
        self.failures += u16::from(is_outside);
        self.n += 1;
        if self.n == 1 {
            (self.first, self.scale) = (value, sigma.map_or(i8::MIN, |sd| exponent_of(sd) as i8));
            return;
        }
        let deviation = value - self.first;
        if exponent_of(deviation) > self.scale.into() {
            self.rescale(exponent_of(deviation) as i8);
        }
        let deviation = in_units(deviation, self.exponent());
        self.sum += i64::from(deviation);
        self.squares += u64::from(deviation.unsigned_abs()).pow(2) >> SPARE_BITS;
        let change = deviation.abs_diff(core::mem::replace(&mut self.latest, deviation));
        self.has_repeat |= change == 0 || deviation == 0;
        if change != 0 && (self.step == 0 || change < self.step) {
            self.step = change;
        }
    }

    /// Deviations below 1e-38 are too small for the unit to follow, and count as none.
    pub(super) fn is_constant(&self) -> bool {
        self.step == 0 || self.scale == i8::MIN
    }

    /// The unit is 2 to this power.
    pub(super) fn exponent(&self) -> i32 {
        i32::from(self.scale) - FRACTION_BITS
    }

    /// Refuses sums that no measurements give, and that could overflow.
    pub(super) fn check(&self) -> Result<(), Error> {
        let n = u64::from(self.n);
        let is_in_range = self.sum.unsigned_abs() <= n << (FRACTION_BITS + 1)
            && self.squares <= n << (2 * FRACTION_BITS + 2 - SPARE_BITS);
        let is_sound =
            n <= MAX_UNITS as u64 && self.failures <= self.n && Self::can_take(self.first);
        require(is_sound && is_in_range, "the sums", "those of measurements")
    }

    fn unit(&self) -> f64 {
        f64::from_bits(((1023 + self.exponent()) as u64) << 52)
    }

    fn rescale(&mut self, scale: i8) {
        let shift = u32::from(scale.abs_diff(core::mem::replace(&mut self.scale, scale)));
        self.sum = self.sum.unbounded_shr(shift);
        self.squares = self.squares.unbounded_shr(2 * shift);
        self.latest = self.latest.unbounded_shr(shift);
        self.step = self.step.unbounded_shr(shift).max(self.step.min(1));
    }
}
