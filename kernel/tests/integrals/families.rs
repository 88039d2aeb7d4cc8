//! Families of integrals with random parameters, on which the integrator's rules were chosen.
//! Every value is a closed form.

use std::f64::consts::{PI, SQRT_2, TAU};

use libm::{erf, lgamma, tgamma};

use super::draws::Family;
use super::standard::three_peaks;
use super::{Problem, problem};

const INF: f64 = f64::INFINITY;

/// Genz's six in one dimension, four of Lyness and Kaganove's kind, likelihoods times priors, and
/// others that are meant to be hard.
pub const TUNED_ON: [Family; 29] = [
    ("Genz: oscillatory", |draws| {
        let (w, c) = draws.pair(1.0, 200.0);
        let exact = ((TAU * w + c).sin() - (TAU * w).sin()) / c;
        problem!(|x, w, c| (TAU * w + c * x).cos(), 0.0, 1.0, exact)
    }),
    ("Genz: product peak", |draws| {
        let (w, c) = draws.pair(1.0, 300.0);
        problem!(|x, w, c| lorentz(x - w, 1.0 / c), 0.0, 1.0, lorentz_area(w, 1.0 / c))
    }),
    ("Genz: corner peak", |draws| {
        let c = draws.magnitude(0.5, 1000.0);
        problem!(|x, c| (1.0 + c * x).powi(-2), 0.0, 1.0, 1.0 / (1.0 + c))
    }),
    ("Genz: Gaussian", |draws| {
        let (w, sd) = draws.pair(0.003, 1.0);
        problem!(|x, w, sd| bell(x - w, sd), 0.0, 1.0, bell_area(w, sd))
    }),
    ("Genz: kink", |draws| {
        let (w, c) = draws.pair(0.5, 50.0);
        let exact = -((-c * w).exp_m1() + (-c * (1.0 - w)).exp_m1()) / c;
        problem!(|x, w, c| (-c * (x - w).abs()).exp(), 0.0, 1.0, exact)
    }),
    ("Genz: jump", |draws| {
        let (w, c) = draws.pair(0.1, 10.0);
        problem!(|x, w, c| if x < w { (c * x).exp() } else { 0.0 }, 0.0, 1.0, (c * w).exp_m1() / c)
    }),
    ("Lyness-Kaganove: inner singularity", |draws| {
        let (w, a) = (draws.within(0.0, 1.0), draws.within(-0.5, 0.0));
        problem!(|x, w, a| (x - w).abs().powf(a), 0.0, 1.0, power_area(w, a))
    }),
    ("Lyness-Kaganove: narrow peak", |draws| {
        let (w, s) = draws.pair(1e-6, 1e-3);
        problem!(|x, w, s| lorentz(x - w, s), 0.0, 1.0, lorentz_area(w, s))
    }),
    ("Lyness-Kaganove: four peaks", |draws| {
        let ([a, b, c, d], s) =
            ([(); 4].map(|()| draws.within(0.0, 1.0)), draws.pair(1e-5, 1e-2).1);
        let exact = [a, b, c, d].iter().map(|&w| lorentz_area(w, s)).sum();
        problem!(
            |x, a, b, c, d, s| [a, b, c, d].iter().map(|w| lorentz(x - w, s)).sum(),
            0.0,
            1.0,
            exact
        )
    }),
    ("Lyness-Kaganove: chirp", |draws| {
        let (w, c) = draws.pair(60.0, 100.0);
        let c = c / w.max(1.0 - w).powi(2);
        let exact = (c * (1.0 - w).powi(2)).sin() - (c * w * w).sin();
        problem!(|x, w, c| 2.0 * c * (x - w) * (c * (x - w).powi(2)).cos(), 0.0, 1.0, exact)
    }),
    ("Two singular ends", |draws| {
        let (a, b) = (draws.within(0.1, 2.0), draws.within(0.1, 2.0));
        problem!(|x, a, b| x.powf(a - 1.0) * (1.0 - x).powf(b - 1.0), 0.0, 1.0, beta(a, b))
    }),
    ("Binomial times beta", |draws| {
        let (rate, n) = draws.pair(3.0, 500.0);
        let (k, shape) = ((rate * n).floor(), draws.magnitude(0.5, 5.0));
        let (a, b) = (k + shape, n.ceil() - k + shape);
        problem!(|x, a, b| x.powf(a - 1.0) * (1.0 - x).powf(b - 1.0), 0.0, 1.0, beta(a, b))
    }),
    ("Poisson times gamma", |draws| {
        let (a, rate) = (draws.magnitude(0.5, 60.0), draws.magnitude(0.1, 50.0));
        let exact = tgamma(a) / rate.powf(a);
        problem!(|x, a, rate| ((a - 1.0) * x.ln() - rate * x).exp(), 0.0, INF, exact)
    }),
    ("Normal times normal", |draws| {
        let (mean, se) = (draws.within(-5.0, 5.0), draws.magnitude(0.01, 3.0));
        let sd = draws.magnitude(0.5, 10.0);
        let exact = TAU.sqrt() * se * sd / se.hypot(sd) * bell(mean, se.hypot(sd));
        problem!(|x, mean, se, sd| bell(x - mean, se) * bell(x, sd), -INF, INF, exact)
    }),
    ("Singular end of a shifted range", |draws| {
        let (start, a, length) =
            (draws.within(-5.0, 5.0), draws.within(-0.9, 1.5), draws.pair(0.1, 10.0).1);
        let end = start + length;
        let exact = (end - start).powf(a + 2.0) / ((a + 1.0) * (a + 2.0));
        problem!(|x, start, end, a| (end - x).powf(a) * (x - start), start, end, exact)
    }),
    ("Power times logarithm", |draws| {
        let a = draws.within(-0.8, 4.0);
        problem!(|x, a| x.powf(a) * x.ln(), 0.0, 1.0, -(1.0 + a).powi(-2))
    }),
    ("Inner logarithm", |draws| {
        let w = draws.within(0.0, 1.0);
        let exact = w * w.ln() + (1.0 - w) * (1.0 - w).ln() - 1.0;
        problem!(|x, w| (x - w).abs().ln(), 0.0, 1.0, exact)
    }),
    ("Damped wave", |draws| {
        let (a, c) = (draws.magnitude(0.3, 3.0), draws.magnitude(0.3, 10.0));
        problem!(|x, a, c| (-a * x).exp() * (c * x).cos(), 0.0, INF, a / (a * a + c * c))
    }),
    ("Student's t", |draws| {
        let (w, s, df) =
            (draws.within(-5.0, 5.0), draws.pair(0.1, 10.0).1, draws.pair(0.5, 30.0).1);
        let (power, exact) = (-0.5 * (df + 1.0), s * beta(0.5, 0.5 * df));
        problem!(|x, w, s, power| (1.0 + ((x - w) / s).powi(2)).powf(power), -INF, INF, exact)
    }),
    ("Lognormal", |draws| {
        let (mean, sd) = (draws.within(-3.0, 5.0), draws.magnitude(0.1, 2.0));
        problem!(|x, mean, sd| bell(x.ln() - mean, sd) / x, 0.0, INF, TAU.sqrt() * sd)
    }),
    ("Two bells", |draws| {
        let [(a, s), (b, t)] = [(); 2].map(|()| draws.pair(0.003, 0.1));
        let exact = bell_area(a, s) + bell_area(b, t);
        problem!(|x, a, s, b, t| bell(x - a, s) + bell(x - b, t), 0.0, 1.0, exact)
    }),
    ("Smooth step", |draws| {
        let (w, c) = draws.pair(3.0, 3000.0);
        let ramp = |z: f64| z.max(0.0) + (-z.abs()).exp().ln_1p();
        let exact = (ramp(c * (1.0 - w)) - ramp(-c * w)) / c;
        problem!(|x, w, c| 1.0 / (1.0 + (c * (w - x)).exp()), 0.0, 1.0, exact)
    }),
    ("Weak inner singularity", |draws| {
        let (w, a) = draws.pair(0.3, 6.0);
        problem!(|x, w, a| (x - w).abs().powf(a), 0.0, 1.0, power_area(w, a))
    }),
    ("Faint kink under a wave", |draws| {
        let ((w, size), c) = (draws.pair(1e-8, 1.0), draws.magnitude(1.0, 30.0));
        let exact = 2.0 + c.sin() / c + size * power_area(w, 1.0);
        problem!(|x, w, size, c| 2.0 + (c * x).cos() + size * (x - w).abs(), 0.0, 1.0, exact)
    }),
    ("Faint power at an end", |draws| {
        let (a, size) = (draws.within(-0.5, 4.0), draws.magnitude(1e-7, 1.0));
        let exact = 3f64.exp_m1() / 3.0 + size / (a + 1.0);
        problem!(|x, a, size| (3.0 * x).exp() + size * x.powf(a), 0.0, 1.0, exact)
    }),
    ("Singularity just beyond an end", |draws| {
        let (gap, a) = (draws.magnitude(1e-9, 1.0), draws.within(-0.9, 2.5));
        let exact = ((1.0 + gap).powf(a + 1.0) - gap.powf(a + 1.0)) / (a + 1.0);
        problem!(|x, gap, a| (x + gap).powf(a), 0.0, 1.0, exact)
    }),
    ("Periodic peaks", |draws| {
        let (a, periods) = (1.0 + draws.magnitude(0.02, 3.0), draws.within(1.0, 12.0).floor());
        let exact = 1.0 / (a * a - 1.0).sqrt();
        problem!(|x, a, periods| 1.0 / (a + (TAU * periods * x).sin()), 0.0, 1.0, exact)
    }),
    ("Kahaner's three peaks, moved", |draws| {
        let (a, b, c) = (draws.within(0.1, 0.3), draws.within(0.35, 0.5), draws.within(0.55, 0.95));
        let narrow = 4.0 / 300.0 + 16.0 / 15_000.0;
        let exact = 0.1 * ((10.0 * a).tanh() + (10.0 * (1.0 - a)).tanh()) + narrow;
        problem!(|x, a, b, c| three_peaks(x, [a, b, c]), 0.0, 1.0, exact)
    }),
    ("Staircase", |draws| {
        let k = draws.magnitude(1.5, 12.0);
        let steps = k.floor();
        let exact = 1.0 + steps - steps * (steps + 1.0) / (2.0 * k);
        problem!(|x, k| (k * x).floor() + 1.0, 0.0, 1.0, exact)
    }),
];

fn bell(distance: f64, sd: f64) -> f64 {
    (-0.5 * (distance / sd).powi(2)).exp()
}

fn lorentz(distance: f64, width: f64) -> f64 {
    width / (distance * distance + width * width)
}

fn beta(a: f64, b: f64) -> f64 {
    (lgamma(a) + lgamma(b) - lgamma(a + b)).exp()
}

// The areas over [0, 1] of a bell, a Lorentzian and a power of the distance, centred at `at`.

fn bell_area(at: f64, sd: f64) -> f64 {
    sd * (0.5 * PI).sqrt() * (erf(at / (SQRT_2 * sd)) + erf((1.0 - at) / (SQRT_2 * sd)))
}

fn lorentz_area(at: f64, width: f64) -> f64 {
    (at / width).atan() + ((1.0 - at) / width).atan()
}

fn power_area(at: f64, power: f64) -> f64 {
    (at.powf(power + 1.0) + (1.0 - at).powf(power + 1.0)) / (power + 1.0)
}
