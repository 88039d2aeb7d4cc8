//! Running one formula over all the nodes of a panel at once.
//!
//! Integrands are written once, for `N` lanes, from arithmetic and the functions in `elementary`.
//! With the `simd` feature they are compiled for each width of vector, and the widest is chosen
//! at run time. Every width, and every `N`, gives the same bits.
//!
//! A long formula is written as several short passes over the lanes. The processor then works on
//! all vectors of a pass at once, where one long pass would keep it waiting for each result.
//! Without `simd` there is one lane, and what the vectors need inlined is kept out of line, so that
//! a board has the locals of only one pass on its stack.

/// The nodes of a panel: enough to integrate half a normal curve to full precision.
pub(crate) const PANEL: usize = 32;

/// How many nodes are evaluated together. Without vectors, more would only cost stack.
pub(crate) const STAGE: usize = if cfg!(feature = "simd") { PANEL } else { 1 };

/// One number for each of those nodes.
pub(crate) type Stage = [f64; STAGE];

/// One pass: the array of a formula's value in each lane.
///
/// This is `array::from_fn` without the closure, which the compiler may decline to inline.
macro_rules! each {
    ($lanes:expr, |$lane:ident| $formula:expr) => {{
        let mut values = [0.0; $lanes];
        for ($lane, value) in values.iter_mut().enumerate() {
            *value = $formula;
        }
        values
    }};
}
pub(crate) use each;

/// Runs passes over `N` lanes in the widest vectors that the processor has.
///
/// For that, `passes` and all that it calls must be `#[inline(always)]`, and each pass must be
/// free of loops of unknown length.
#[inline(always)]
pub(crate) fn vectorised<const N: usize>(passes: impl FnOnce()) {
    #[cfg(feature = "simd")]
    if N > 1 {
        return in_widest_vectors(passes);
    }
    passes();
}

#[cfg(feature = "simd")]
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn in_widest_vectors<F: FnOnce()>(passes: F) {
    passes();
}

/// The polynomial with these coefficients, highest power first, in each lane.
#[cfg_attr(feature = "simd", inline(always))]
pub(crate) fn polynomial<const N: usize>(coefficients: &[f64], x: &[f64; N]) -> [f64; N] {
    let mut values = [0.0; N];
    for coefficient in coefficients {
        values = each!(N, |i| values[i] * x[i] + coefficient);
    }
    values
}

/// Replaces each of `values` by `formula` of it.
#[inline(always)]
pub(crate) fn map(values: &mut [f64], formula: impl Fn(f64) -> f64) {
    vectorised::<STAGE>(
        #[inline(always)]
        || {
            for value in values {
                *value = formula(*value);
            }
        },
    );
}
