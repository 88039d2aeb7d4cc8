//! The Gauss-Legendre rule and its error estimate. The tables are computed at compile time.

use crate::numeric::elementary::sqrt;
use crate::numeric::lanes::PANEL as ORDER;

const PAIRS: usize = ORDER / 2;

/// How many of the highest Legendre coefficients the error estimate reads.
const WATCHED: usize = 8;

/// A node in (0, 1) that stands for its mirror image too.
#[derive(Clone, Copy)]
struct Pair {
    node: f64,
    weight: f64,
    /// The node's part in the Legendre coefficients of degree `ORDER - WATCHED` and up.
    projections: [f64; WATCHED],
}

const RULE: [Pair; PAIRS] = {
    let mut rule = [Pair { node: 0.0, weight: 0.0, projections: [0.0; WATCHED] }; PAIRS];
    let mut i = 0;
    let mut x = 1.0;
    while i < PAIRS {
        // With the roots found so far divided out, Newton's method descends to the next one.
        let mut iteration = 0;
        while iteration < 50 {
            let (mut repulsion, mut j) = (0.0, 0);
            while j < i {
                repulsion += 1.0 / (x - rule[j].node);
                j += 1;
            }
            let (value, slope) = legendre(ORDER, x);
            x -= value / (slope - value * repulsion);
            iteration += 1;
        }
        let slope = legendre(ORDER, x).1;
        let weight = 2.0 / ((1.0 - x) * (1.0 + x) * slope * slope);
        rule[i].node = x;
        rule[i].weight = weight;
        let mut k = 0;
        while k < WATCHED {
            let degree = ORDER - WATCHED + k;
            rule[i].projections[k] = (degree as f64 + 0.5) * weight * legendre(degree, x).0;
            k += 1;
        }
        x -= 1e-3;
        i += 1;
    }
    rule
};

/// The nodes on [-1, 1]: the positive ones, then their mirror images.
pub(super) const NODES: [f64; ORDER] = {
    let mut nodes = [0.0; ORDER];
    let mut i = 0;
    while i < PAIRS {
        (nodes[i], nodes[PAIRS + i]) = (RULE[i].node, -RULE[i].node);
        i += 1;
    }
    nodes
};

/// The Legendre polynomial of `degree` at `x`, and its slope.
const fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut below, mut value, mut slope) = (0.0, 1.0, 0.0);
    let mut k = 0.0;
    while k < degree as f64 {
        slope = x * slope + (k + 1.0) * value;
        (below, value) = (value, ((2.0 * k + 1.0) * x * value - k * below) / (k + 1.0));
        k += 1.0;
    }
    (value, slope)
}

/// The integral over [-1, 1] of a function with these values at `NODES`, and its likely error.
///
/// The error is of the size of the function's Legendre coefficient of degree `2 ORDER`. The
/// values give the coefficients below `ORDER`, whose decay is extrapolated (the null rules of
/// Berntsen and Espelid, 1991), so the estimate costs no further evaluation.
pub(super) fn apply(values: &[f64; ORDER]) -> (f64, f64) {
    let (right, left) = values.split_at(PAIRS);
    let mut integral = 0.0;
    let mut coefficients = [0.0; WATCHED];
    for ((pair, right), left) in RULE.iter().zip(right).zip(left) {
        let by_parity = [right + left, right - left];
        integral += pair.weight * by_parity[0];
        for (k, coefficient) in coefficients.iter_mut().enumerate() {
            *coefficient += pair.projections[k] * by_parity[k % 2];
        }
    }
    // Coefficients are taken in pairs, because symmetry can make every other coefficient vanish.
    let [a, b, c, d, e, f, g, h] = coefficients;
    let size = |even: f64, odd: f64| sqrt(even * even + odd * odd);
    let (first, second, third, last) = (size(a, b), size(c, d), size(e, f), size(g, h));
    let decay = (second / first).max(third / second).max(last / third).min(1.0);
    // The error is the coefficient of degree 2 ORDER, sixteen steps of `decay` further on. To be
    // safe fewer steps are applied, and none if the decay is as slow as that of a kink.
    let trusted = (2.0 * decay).min(1.0);
    let cube = trusted * trusted * trusted;
    (integral, last.max(first * decay * decay * decay) * cube * cube * cube)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrates_every_monomial_below_twice_its_order() {
        for power in 0..2 * ORDER as i32 {
            let exact = if power % 2 == 0 { 2.0 / f64::from(power + 1) } else { 0.0 };
            let (integral, _) = apply(&NODES.map(|x| x.powi(power)));
            assert!((integral - exact).abs() < 1e-15, "x^{power}: {integral}");
        }
    }

    #[test]
    fn no_pole_or_kink_passes_for_accurate() {
        fn check(f: impl Fn(f64) -> f64, exact: f64) {
            let (integral, estimate) = apply(&NODES.map(f));
            let plainly_unresolved = estimate > 1e-3 * integral;
            let error = (integral - exact).abs();
            assert!(plainly_unresolved || error < estimate + 1e-14, "{error} > {estimate}");
        }
        for i in 1..200 {
            let c = f64::from(i) / 204.0;
            check(|x| 1.0 / (x * x + c * c), 2.0 * (1.0 / c).atan() / c);
            check(|x| (x - c).abs(), 1.0 + c * c);
        }
    }
}
