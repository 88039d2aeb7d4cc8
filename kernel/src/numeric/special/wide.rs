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
        const TWO_TO_32: f64 = 4_294_967_296.0;
        Self::exact_sum(f64::from((count >> 32) as u32) * TWO_TO_32, f64::from(count as u32))
    }

    fn exact_sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let b_part = high - a;
        Self { high, low: (a - (high - b_part)) + (b - b_part) }
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = Self::exact_sum(self.high, other.high);
        Self { high: sum.high, low: sum.low + (self.low + other.low) }
    }

    /// Splits both factors into halves whose products are exact, since a Cortex-M has no
    /// double-precision fused multiply-add.
    pub fn times(self, factor: f64) -> Self {
        fn halves(value: f64) -> (f64, f64) {
            const TWO_TO_27_PLUS_1: f64 = 134_217_729.0;
            let scaled = TWO_TO_27_PLUS_1 * value;
            let upper = scaled - (scaled - value);
            (upper, value - upper)
        }
        let ((a1, a2), (b1, b2)) = (halves(self.high), halves(factor));
        let high = self.high * factor;
        let rounding = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2;
        Self { high, low: rounding + self.low * factor }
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
