//! Cheaper forms of standard functions, for code that runs once for every panel.

/// Unlike `f64::max`, this is one instruction.
#[inline(always)]
pub(super) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The binary logarithm of a positive number to within 0.05, from its bits.
#[inline(always)]
pub(super) fn rough_log2(x: f64) -> f64 {
    x.to_bits() as i64 as f64 / (1u64 << 52) as f64 - 1022.957
}
