//! Running one formula over all the nodes of a panel at once.
//!
//! Integrands are written once, for one number, from arithmetic and the functions in
//! `elementary`. With the `simd` feature the loop over a panel is compiled for each
//! width of vector, and the widest is chosen at run time. Every width gives the same bits.

/// The nodes of a panel: enough to integrate half a normal curve to full precision.
pub(crate) const PANEL: usize = 32;

/// How many nodes are evaluated together. Without vectors, more would only cost stack.
pub(crate) const STAGE: usize = if cfg!(feature = "simd") { PANEL } else { 1 };

/// Replaces each pair of elements of `first` and `second` by `formula` of it.
///
/// To run in vectors, `formula` and all that it calls must be `#[inline(always)]`, and free of
/// loops of unknown length.
#[inline(always)]
pub(crate) fn update(
    first: &mut [f64],
    second: &mut [f64],
    formula: impl Fn(f64, f64) -> (f64, f64),
) {
    #[cfg(feature = "simd")]
    if let (Ok(first), Ok(second)) = ((&mut *first).try_into(), (&mut *second).try_into()) {
        return update_panel(first, second, &formula);
    }
    for (first, second) in first.iter_mut().zip(second) {
        (*first, *second) = formula(*first, *second);
    }
}

/// Replaces each of `values` by `formula` of it and of its counterpart in `others`.
#[inline(always)]
pub(crate) fn combine(values: &mut [f64], others: &[f64], formula: impl Fn(f64, f64) -> f64) {
    for (stage, others) in values.chunks_mut(STAGE).zip(others.chunks(STAGE)) {
        let mut copies = [0.0; STAGE];
        copies.iter_mut().zip(others).for_each(|(copy, other)| *copy = *other);
        update(
            stage,
            &mut copies,
            #[inline(always)]
            |value, other| (formula(value, other), other),
        );
    }
}

/// Replaces each of `values` by `formula` of it.
#[inline(always)]
pub(crate) fn map(values: &mut [f64], formula: impl Fn(f64) -> f64) {
    for stage in values.chunks_mut(STAGE) {
        update(
            stage,
            &mut [0.0; STAGE],
            #[inline(always)]
            |value, unused| (formula(value), unused),
        );
    }
}

/// Adds a series to each of `sums`, until its terms are below `negligible` times the sum.
///
/// Before the first term stands 1. Each term is the one before it times the lane's factor and
/// `ratio` of its index, which counts up from the lane's start.
#[inline(always)]
pub(crate) fn sum_series(
    sums: &mut [f64],
    factors: &[f64],
    starts: &[f64],
    negligible: f64,
    ratio: impl Fn(f64) -> f64,
) {
    match sums.len() {
        #[cfg(feature = "simd")]
        2..=4 => sum_in_vectors::<4, _>(sums, factors, starts, negligible, &ratio),
        #[cfg(feature = "simd")]
        PANEL => sum_in_vectors::<PANEL, _>(sums, factors, starts, negligible, &ratio),
        _ => {
            for ((sum, &factor), &start) in sums.iter_mut().zip(factors).zip(starts) {
                let sum = core::array::from_mut(sum);
                sum_side_by_side(sum, &[factor], &[start], negligible, &ratio);
            }
        }
    }
}

#[inline(always)]
fn sum_side_by_side<const LANES: usize>(
    sums: &mut [f64; LANES],
    factors: &[f64; LANES],
    starts: &[f64; LANES],
    negligible: f64,
    ratio: &impl Fn(f64) -> f64,
) {
    let (mut terms, mut taken, mut goes_on) = ([1.0; LANES], 0.0, true);
    while goes_on {
        goes_on = false;
        for lane in 0..LANES {
            let term = terms[lane] * (factors[lane] * ratio(starts[lane] + taken));
            let matters = term > negligible * sums[lane];
            // A lane that has ended stays at zero, clear of subnormal numbers, which are slow.
            terms[lane] = if matters { term } else { 0.0 };
            sums[lane] += terms[lane];
            goes_on |= matters;
        }
        taken += 1.0;
    }
}

#[cfg(feature = "simd")]
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn sum_in_vectors<const LANES: usize, F: Fn(f64) -> f64>(
    sums: &mut [f64],
    factors: &[f64],
    starts: &[f64],
    negligible: f64,
    ratio: &F,
) {
    let padded = |values: &[f64]| -> [f64; LANES] {
        core::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0))
    };
    let mut totals = padded(sums);
    sum_side_by_side(&mut totals, &padded(factors), &padded(starts), negligible, ratio);
    sums.iter_mut().zip(totals).for_each(|(sum, total)| *sum = total);
}

#[cfg(feature = "simd")]
#[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn update_panel<F: Fn(f64, f64) -> (f64, f64)>(
    first: &mut [f64; PANEL],
    second: &mut [f64; PANEL],
    formula: &F,
) {
    for index in 0..PANEL {
        (first[index], second[index]) = formula(first[index], second[index]);
    }
}
