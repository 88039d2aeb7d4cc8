//! Numbers with twice the digits of an `f64`, for the one subtraction that needs them.

/// The unevaluated sum `high + low` (Dekker 1971).
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    pub high: f64,
    pub low: f64,
}

impl Wide {
    pub fn from_f64(value: f64) -> Self {
        Self { high: value, low: 0.0 }
    }

    /// Exact, although an `f64` holds only 53 of the 64 bits.
    pub fn from_count(count: u64) -> Self {
        // Each half is written into the last places of a power of two, which is then taken away.
        let part =
            |half: u64, power: f64| Self::from_f64(f64::from_bits(power.to_bits() | half) - power);
        part(count >> 32, (1u128 << 84) as f64).plus(part(count & 0xffff_ffff, (1u64 << 52) as f64))
    }

    pub fn plus(self, other: Self) -> Self {
        let high = self.high + other.high;
        let part = high - self.high;
        let rounding = (self.high - (high - part)) + (other.high - part);
        Self { high, low: rounding + (self.low + other.low) }
    }

    /// Splits both factors into halves whose products are exact, since a Cortex-M has no
    /// double-precision fused multiply-add.
    pub fn times(self, factor: f64) -> Self {
        fn halves(value: f64) -> (f64, f64) {
            // Rounded to 26 bits.
            let upper = f64::from_bits(value.to_bits().wrapping_add(1 << 26) >> 27 << 27);
            (upper, value - upper)
        }
        let ((a1, a2), (b1, b2)) = (halves(self.high), halves(factor));
        let high = self.high * factor;
        let rounding = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2;
        Self { high, low: rounding + self.low * factor }
    }

    pub fn negated(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }

    pub fn minus(self, other: Self) -> f64 {
        (self.high - other.high) + (self.low - other.low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_every_bit_of_a_count() {
        let (big, near) = (Wide::from_count(u64::MAX), Wide::from_count(u64::MAX - 3));
        assert_eq!(big.minus(near), 3.0);
        assert_eq!(big.times(0.75).minus(near.times(0.75)), 2.25);
    }
}
