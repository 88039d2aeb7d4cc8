//! Families of integrals that are kept out of the search for the integrator's best constants.

use std::f64::consts::{PI, SQRT_2, TAU};

use libm::{erfc, tgamma};

use super::draws::Family;
use super::{Problem, problem};

const INF: f64 = f64::INFINITY;

pub const HELD_OUT: [Family; 12] = [
    ("Incomplete gamma", |draws| {
        let (a, end) = (draws.magnitude(0.3, 20.0), draws.magnitude(0.3, 100.0));
        let exact = end.powf(a) * (-end).exp() / a * series(|k| end / (a + k));
        problem!(|x, a| x.powf(a - 1.0) * (-x).exp(), 0.0, end, exact)
    }),
    ("Normal times Cauchy", |draws| {
        let sd = draws.magnitude(0.1, 30.0);
        let exact = PI * (0.5 / (sd * sd)).exp() * erfc(1.0 / (SQRT_2 * sd));
        problem!(|x, sd| (-0.5 * (x / sd).powi(2)).exp() / (1.0 + x * x), -INF, INF, exact)
    }),
    ("Weibull survival", |draws| {
        let (shape, life) = (draws.magnitude(0.5, 8.0), draws.magnitude(0.1, 1000.0));
        let exact = life * tgamma(1.0 + 1.0 / shape);
        problem!(|x, shape, life| (-(x / life).powf(shape)).exp(), 0.0, INF, exact)
    }),
    ("Gumbel density", |draws| {
        let (mode, s) = (draws.within(-10.0, 10.0), draws.magnitude(0.1, 10.0));
        problem!(|x, mode, s| ((mode - x) / s - ((mode - x) / s).exp()).exp(), -INF, INF, s)
    }),
    ("Inverse gamma", |draws| {
        let (a, b) = (draws.magnitude(0.5, 20.0), draws.magnitude(0.1, 20.0));
        problem!(|x, a, b| (-(a + 1.0) * x.ln() - b / x).exp(), 0.0, INF, tgamma(a) / b.powf(a))
    }),
    ("Von Mises", |draws| {
        let (mode, c) = (draws.within(0.0, TAU), draws.magnitude(0.1, 300.0));
        let exact = TAU * series(|k| (0.5 * c / k).powi(2));
        problem!(|x, mode, c| (c * (x - mode).cos()).exp(), 0.0, TAU, exact)
    }),
    ("Power of a sine", |draws| {
        let a = draws.magnitude(0.5, 30.0) - 1.0;
        let exact = PI.sqrt() * tgamma(0.5 * (a + 1.0)) / tgamma(0.5 * a + 1.0);
        problem!(|x, a| x.sin().powf(a), 0.0, PI, exact)
    }),
    ("Two real poles", |draws| {
        let (a, gap) = (draws.magnitude(1e-4, 3.0), draws.magnitude(0.1, 10.0));
        let exact = (gap / (a * (1.0 + a + gap))).ln_1p() / gap;
        problem!(|x, a, gap| 1.0 / ((x + a) * (x + a + gap)), 0.0, 1.0, exact)
    }),
    ("Normal between limits", |draws| {
        let (start, length) = (draws.within(-6.0, 6.0), draws.magnitude(1.0, 30.0));
        let exact = TAU.sqrt() * (tail(start) - tail(start + length));
        problem!(|x| (-0.5 * x * x).exp(), start, start + length, exact)
    }),
    ("Expected excess", |draws| {
        let limit = draws.within(-3.0, 3.0);
        let exact = (-0.5 * limit * limit).exp() - TAU.sqrt() * limit * tail(limit);
        problem!(|x, limit| (x - limit).max(0.0) * (-0.5 * x * x).exp(), -INF, INF, exact)
    }),
    ("Fourier coefficient", |draws| {
        let c = draws.magnitude(1.0, 100.0);
        problem!(|x, c| x * (c * x).sin(), 0.0, 1.0, (c.sin() - c * c.cos()) / (c * c))
    }),
    ("Complete elliptic", |draws| {
        let b = draws.magnitude(1e-3, 0.9);
        let (mean, _) = (0..12).fold((1.0, b), |(a, b), _| (0.5 * (a + b), f64::sqrt(a * b)));
        problem!(|x, b| 1.0 / x.cos().hypot(b * x.sin()), 0.0, 0.5 * PI, 0.5 * PI / mean)
    }),
];

/// The standard normal's probability above `z`.
fn tail(z: f64) -> f64 {
    0.5 * erfc(z / SQRT_2)
}

/// The sum of terms from 1 on, where term `k` is the one before times `ratio(k)`.
fn series(ratio: impl Fn(f64) -> f64) -> f64 {
    let next = |(sum, term): (f64, f64), k| (sum + term * ratio(k), term * ratio(k));
    (1..500).map(f64::from).fold((1.0, 1.0), next).0
}
