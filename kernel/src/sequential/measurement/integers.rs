//! Arithmetic for a processor that has neither an FPU nor a divider.
//!
//! A Cortex-M0 multiplies in one instruction. So it finds a quotient or a root bit by bit in
//! about 100 instructions, where the general routines take 175 and 300.

use crate::numeric::elementary::sqrt;

/// Other processors get the same numbers faster from their own instructions.
const BIT_BY_BIT: bool = cfg!(target_arch = "arm");

/// The power of two at or below the size of `value`.
#[inline]
pub(super) fn exponent_of(value: f64) -> i32 {
    (value.abs().to_bits() >> 52) as i32 - 1023
}

/// An integer that sorts as `value` does, and is the same for both zeros.
#[inline]
pub(super) fn rank(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value.is_sign_negative() { -size } else { size }
}

/// `value / 2^exponent`, from the value's leading 31 bits, rounded down and kept within an `i32`.
#[cfg_attr(not(target_arch = "arm"), inline)]
pub(super) fn in_units(value: f64, exponent: i32) -> i32 {
    const LEADING_BIT: u32 = 1 << 30;
    let digits = ((value.to_bits() >> 22) as u32 % LEADING_BIT + LEADING_BIT) as i32;
    let (digits, shift) = match (exponent_of(value), 30 + exponent - exponent_of(value)) {
        (-1023, _) => (0, 0),
        (_, ..0) => (i32::MAX, 0),
        (_, shift) => (digits, shift.min(31)),
    };
    (if value.is_sign_negative() { -digits } else { digits }) >> shift
}

/// `dividend / divisor`, or 65,535 if that is less. The divisor has to be below 2^16.
#[cfg_attr(target_arch = "arm", inline(never))]
#[cfg_attr(not(target_arch = "arm"), inline)]
pub(super) fn quotient(dividend: u32, divisor: u32) -> u32 {
    if BIT_BY_BIT {
        return largest(|guess| guess * divisor <= dividend);
    }
    dividend.checked_div(divisor).unwrap_or(u32::MAX).min(u16::MAX.into())
}

/// The square root, rounded down.
#[inline]
pub(super) fn root(square: u32) -> u32 {
    if BIT_BY_BIT { largest(|guess| guess * guess <= square) } else { sqrt(square.into()) as u32 }
}

/// The largest number of 16 bits that `fits`.
#[inline(always)]
fn largest(fits: impl Fn(u32) -> bool) -> u32 {
    let (mut found, mut bit) = (0, 1 << 15);
    while bit > 0 {
        if fits(found | bit) {
            found |= bit;
        }
        bit >>= 1;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bit_by_bit_gives_what_the_instructions_give() {
        for small in (0..=0xffffu32).step_by(5) {
            let (square, scattered) = (small * small, small.wrapping_mul(0x9e37_79b9));
            for large in [0, square.saturating_sub(1), square, scattered, u32::MAX] {
                assert_eq!(quotient(large, small), largest(|guess| guess * small <= large));
                assert_eq!(root(large), largest(|guess| guess * guess <= large));
            }
        }
    }
}
