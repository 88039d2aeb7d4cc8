//! Integrals as they appear in textbooks and tables, each with its closed form.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI, SQRT_2, TAU};

use libm::{erf, erfc, j0, j1, lgamma, tgamma};

use super::{Problem, problem};

const INF: f64 = f64::INFINITY;
const CATALAN: f64 = 0.915_965_594_177_219;
const EULER: f64 = 0.577_215_664_901_532_9;

/// Names each problem by its integrand.
macro_rules! named {
    (|$x:ident| $integrand:expr, $($rest:expr),*) => {
        (stringify!($integrand), problem!(|$x| $integrand, $($rest),*))
    };
}

#[rustfmt::skip]
pub fn all() -> [(&'static str, Problem); 64] {
    [
        named!(|x| x.exp() * x.cos(), 0.0, PI / 2.0, ((PI / 2.0).exp() - 1.0) / 2.0),
        named!(|x| (2.0 + x * x).sqrt().atan() / ((1.0 + x * x) * (2.0 + x * x).sqrt()), 0.0, 1.0, 5.0 * PI * PI / 96.0),
        named!(|x| x.cos().ln(), 0.0, PI / 2.0, -PI * LN_2 / 2.0),
        named!(|x| x.tan().sqrt(), 0.0, PI / 2.0, PI / SQRT_2),
        named!(|x| (-x).exp() * x.cos(), 0.0, INF, 0.5),
        named!(|x| 4.0 / (1.0 + x * x), 0.0, 1.0, PI),
        named!(|x| 1.0 / (1.0 + 25.0 * x * x), -1.0, 1.0, 0.4 * 5f64.atan()),
        named!(|x| x.sin(), 0.0, PI, 2.0),
        named!(|x| (-x * x).exp(), 0.0, 1.0, PI.sqrt() / 2.0 * erf(1.0)),
        named!(|x| (-x * x).exp(), -3.0, 3.0, PI.sqrt() * erf(3.0)),
        named!(|x| (-x * x).exp(), -INF, INF, PI.sqrt()),
        named!(|x| x.powi(20), -1.0, 1.0, 2.0 / 21.0),
        named!(|x| 1.0 / x, 1.0, 10.0, 10f64.ln()),
        named!(|x| 1.0 / x, 1.0, 1000.0, 1000f64.ln()),
        named!(|x| x.ln(), 1.0, 10.0, 10.0 * 10f64.ln() - 9.0),
        named!(|x| x.ln() / x.sqrt(), 0.0, 1.0, -4.0),
        named!(|x| x.ln() / (1.0 + 100.0 * x * x), 0.0, INF, -PI * 10f64.ln() / 20.0),
        named!(|x| x.ln() * (1.0 - x).ln(), 0.0, 1.0, 2.0 - PI * PI / 6.0),
        named!(|x| x.ln_1p() / (1.0 + x * x), 0.0, 1.0, PI * LN_2 / 8.0),
        named!(|x| x.ln() / (1.0 - x), 0.0, 1.0, -PI * PI / 6.0),
        named!(|x| x.atan() / x, 0.0, 1.0, CATALAN),
        named!(|x| x.powi(3) / x.exp_m1(), 0.0, INF, PI.powi(4) / 15.0),
        named!(|x| (-x).exp() * x.ln(), 0.0, INF, -EULER),
        named!(|x| 1.0 / x.cosh(), -INF, INF, PI),
        named!(|x| 1.0 / (1.0 + x.powi(4)), 0.0, INF, PI / (2.0 * SQRT_2)),
        named!(|x| 1.0 / ((1.0 + x) * x.sqrt()), 0.0, INF, PI),
        named!(|x| x * x * (-x).exp(), 0.0, INF, 2.0),
        named!(|x| x.powf(1.5) * (-x / 2.0).exp(), 0.0, INF, tgamma(2.5) * 2f64.powf(2.5)),
        named!(|x| (100.0 * x.sin()).cos(), 0.0, PI, PI * j0(100.0)),
        named!(|x| (x - 5.0 * x.sin()).cos(), 0.0, PI, PI * j1(5.0)),
        named!(|x| 1.0 / (2.0 + x.cos()), 0.0, TAU, TAU / 3f64.sqrt()),
        named!(|x| 1.0 / (1.1 + x.cos()), 0.0, TAU, TAU / 0.21f64.sqrt()),
        named!(|x| x * (30.0 * x).sin() * x.cos(), 0.0, TAU, -60.0 * PI / 899.0),
        named!(|x| (x - 1.0 / 3.0).abs(), 0.0, 1.0, 5.0 / 18.0),
        named!(|x| (x - 0.5).abs().sqrt(), 0.0, 1.0, SQRT_2 / 3.0),
        named!(|x| (x - PI / 4.0).abs().powf(-0.5), 0.0, 1.0, 2.0 * ((PI / 4.0).sqrt() + (1.0 - PI / 4.0).sqrt())),
        named!(|x| x.exp().floor(), 0.0, 3.0, 60.0 - lgamma(21.0)),
        named!(|x| 1.0 / (1.0 + (230.0 * x - 30.0).powi(2)), 0.0, 1.0, (200f64.atan() + 30f64.atan()) / 230.0),
        named!(|x| 4.0 * PI * PI * x * (20.0 * PI * x).sin() * (TAU * x).cos(), 0.0, 1.0, -20.0 * PI / 99.0),
        named!(|x| 1.0 / ((x - 0.3).powi(2) + 0.01) + 1.0 / ((x - 0.9).powi(2) + 0.04) - 6.0, 0.0, 1.0, 10.0 * (7f64.atan() + 3f64.atan()) + 5.0 * (0.5f64.atan() + 4.5f64.atan()) - 6.0),
        named!(|x| if x < 1.0 { x + 1.0 } else if x <= 3.0 { 3.0 - x } else { 2.0 }, 0.0, 5.0, 7.5),
        named!(|x| x.cbrt(), 0.0, 1.0, 0.75),
        named!(|x| x.powf(-0.75), 0.0, 1.0, 4.0),
        named!(|x| x.powf(-0.9), 0.0, 1.0, 10.0),
        named!(|x| 1.0 / (1.0 - x * x).sqrt(), -1.0, 1.0, PI),
        named!(|x| (1.0 - x * x).sqrt(), -1.0, 1.0, PI / 2.0),
        named!(|x| 1.0 / (x + 1e-3).sqrt(), 0.0, 1.0, 2.0 * (1.001f64.sqrt() - 1e-3f64.sqrt())),
        named!(|x| (x + 1e-4).ln(), 0.0, 1.0, 1.0001 * 1.0001f64.ln() - 1.0 - 1e-4 * 1e-4f64.ln()),
        named!(|x| x.sin().ln(), 0.0, PI, -PI * LN_2),
        named!(|x| (-x.ln()).sqrt(), 0.0, 1.0, PI.sqrt() / 2.0),
        named!(|x| x.powf(-x), 0.0, 1.0, 1.2912859970626636),
        named!(|x| x.powi(62) * (1.0 - x).powi(38), 0.0, 1.0, (lgamma(63.0) + lgamma(39.0) - lgamma(102.0)).exp()),
        named!(|x| (-x * x / 2.0).exp() / (1.0 + x * x), -INF, INF, PI * 0.5f64.exp() * erfc(FRAC_1_SQRT_2)),
        named!(|x| (-x * x).exp() * (3.0 * x).cos(), -INF, INF, PI.sqrt() * (-2.25f64).exp()),
        named!(|x| (-x - 1.0 / x).exp() / x.sqrt(), 0.0, INF, PI.sqrt() * (-2f64).exp()),
        named!(|x| 1.0 / (x * x), 1.0, INF, 1.0),
        named!(|x| x.powf(-1.5), 1.0, INF, 2.0),
        named!(|x| x.ln() / (x * x), 1.0, INF, 1.0),
        named!(|x| (20.0 * (x - 1.0)).exp() * (8.0 * x).sin(), 0.0, 1.0, (20.0 * 8f64.sin() - 8.0 * 8f64.cos() + 8.0 * (-20f64).exp()) / 464.0),
        named!(|x| x.exp(), 0.0, 10.0, 10f64.exp_m1()),
        named!(|x| (1.0 - 0.5 * x.sin().powi(2)).sqrt(), 0.0, PI / 2.0, 1.3506438810476755),
        named!(|x| x.sin() / x, 0.0, 10.0, 1.658347594218874),
        named!(|x| (50.0 * (x - 0.3)).tanh(), 0.0, 1.0, (35f64.cosh().ln() - 15f64.cosh().ln()) / 50.0),
        named!(|x| x / (x.exp() + 1.0), 0.0, INF, PI * PI / 12.0),
    ]
}
