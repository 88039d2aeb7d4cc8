//! Families of integrals with random parameters. Every value is a closed form.

use std::f64::consts::{PI, SQRT_2, TAU};

use libm::{erf, lgamma, tgamma};

use super::{Problem, problem};

const INF: f64 = f64::INFINITY;

/// SplitMix64, so that a seed gives the same problems in every release.
pub struct Draws(pub u64);

impl Draws {
    pub fn within(&mut self, lower: f64, upper: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        lower + (upper - lower) * ((mixed ^ (mixed >> 31)) as f64 / u64::MAX as f64)
    }

    pub fn magnitude(&mut self, lower: f64, upper: f64) -> f64 {
        self.within(lower.ln(), upper.ln()).exp()
    }

    /// A place in [0, 1] and a size.
    fn pair(&mut self, lower: f64, upper: f64) -> (f64, f64) {
        (self.within(0.0, 1.0), self.magnitude(lower, upper))
    }
}

pub type Family = (&'static str, fn(&mut Draws) -> Problem);

/// Genz's six in one dimension, four of Lyness and Kaganove's kind, the beta integral, and
/// likelihoods times priors.
pub const TUNED_ON: [Family; 14] = [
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
];

/// Families that had no part in choosing the integrator's rules and constants.
pub const HELD_OUT: [Family; 10] = [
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
