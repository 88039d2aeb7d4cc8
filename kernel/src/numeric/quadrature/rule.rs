//! The Gauss-Legendre rule of any order.

use crate::Interval;

/// The `N`-point rule, which is exact for polynomials below degree `2 N`.
///
/// It has no error estimate: use it where the integrand is known to be smooth enough. As a
/// `const`, its nodes and weights are computed at compile time.
///
/// ```
/// use deciban::Interval;
/// use deciban::quadrature::GaussLegendre;
///
/// const RULE: GaussLegendre<3> = GaussLegendre::new();
/// assert!((RULE.area(|x| x.powi(5), Interval::UNIT) - 1.0 / 6.0).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GaussLegendre<const N: usize> {
    /// The nodes on [-1, 1], in rising order.
    pub nodes: [f64; N],
    /// The weight of each node. They add up to 2.
    pub weights: [f64; N],
}

impl<const N: usize> GaussLegendre<N> {
    /// Computes the rule, in time that grows as `N²`.
    pub const fn new() -> Self {
        let mut rule = Self { nodes: [0.0; N], weights: [0.0; N] };
        let mut index = 0;
        while 2 * index < N {
            let (node, weight) = node_and_weight(N, index);
            (rule.nodes[index], rule.weights[index]) = (-node, weight);
            (rule.nodes[N - 1 - index], rule.weights[N - 1 - index]) = (node, weight);
            index += 1;
        }
        rule
    }

    /// Each node with its weight, moved to the finite `range`.
    pub fn points(&self, range: Interval) -> impl Iterator<Item = (f64, f64)> {
        let (middle, half) = (range.lower.midpoint(range.upper), 0.5 * range.length());
        let moved = move |(node, weight)| (middle + half * node, half * weight);
        self.nodes.iter().zip(&self.weights).map(moved)
    }

    /// The rule's value for `∫ f(x) dx` over the finite `range`.
    pub fn area(&self, mut f: impl FnMut(f64) -> f64, range: Interval) -> f64 {
        self.points(range).map(|(x, weight)| weight * f(x)).sum()
    }
}

impl<const N: usize> Default for GaussLegendre<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// The node of the rule of `order` that has `index` nodes above it, and its weight.
pub(super) const fn node_and_weight(order: usize, index: usize) -> (f64, f64) {
    // The node is close to the cosine of this angle (Tricomi 1950). `cos` is not `const`.
    let angle = core::f64::consts::PI * (index as f64 + 0.75) / (order as f64 + 0.5);
    let (mut x, mut k) = (1.0, 20.0);
    while k > 0.0 {
        (x, k) = (1.0 - x * angle * angle / (k * (k - 1.0)), k - 2.0);
    }
    // Newton's method doubles the two digits of that guess at each step.
    let mut step = 0;
    while step < 5 {
        let (value, slope) = legendre(order, x);
        (x, step) = (x - value / slope, step + 1);
    }
    let slope = legendre(order, x).1;
    (x, 2.0 / ((1.0 - x) * (1.0 + x) * slope * slope))
}

/// The Legendre polynomial of `degree` at `x`, and its slope.
pub(super) const fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut below, mut value, mut slope) = (0.0, 1.0, 0.0);
    let mut k = 0.0;
    while k < degree as f64 {
        slope = x * slope + (k + 1.0) * value;
        (below, value) = (value, ((2.0 * k + 1.0) * x * value - k * below) / (k + 1.0));
        k += 1.0;
    }
    (value, slope)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integrates_every_monomial_below_twice_its_order() {
        fn check<const N: usize>() {
            let rule = GaussLegendre::<N>::new();
            assert!(rule.nodes.is_sorted());
            for power in 0..2 * N as i32 {
                let exact = if power % 2 == 0 { 2.0 / f64::from(power + 1) } else { 0.0 };
                let found = rule.area(|x| x.powi(power), Interval::new(-1.0, 1.0));
                assert!((found - exact).abs() < 2e-15, "{N} nodes, x^{power}: {found}");
            }
        }
        [check::<1>, check::<2>, check::<7>, check::<30>, check::<201>].iter().for_each(|f| f());
    }
}
