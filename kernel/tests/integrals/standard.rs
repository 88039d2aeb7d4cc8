//! The test integrals of Kahaner (1971) and of Bailey, and two bells far apart.

use std::f64::consts::{LN_2, PI};

use super::{Problem, problem};

const INF: f64 = f64::INFINITY;

#[rustfmt::skip]
pub fn all() -> [(&'static str, Problem); 31] {
    [
        ("kahaner-1", problem!(|x| x.exp(), 0.0, 1.0, 1.718281828459045)),
        ("kahaner-2", problem!(|x| f64::from(x > 0.3), 0.0, 1.0, 0.7)),
        ("kahaner-3", problem!(|x| x.sqrt(), 0.0, 1.0, 0.6666666666666666)),
        ("kahaner-4", problem!(|x| 0.92 * x.cosh() - x.cos(), -1.0, 1.0, 0.47942822668880175)),
        ("kahaner-5", problem!(|x| 1.0 / (x.powi(4) + x * x + 0.9), -1.0, 1.0, 1.5822329637296728)),
        ("kahaner-6", problem!(|x| x * x.sqrt(), 0.0, 1.0, 0.4)),
        ("kahaner-7", problem!(|x| 1.0 / x.sqrt(), 0.0, 1.0, 2.0)),
        ("kahaner-8", problem!(|x| 1.0 / (1.0 + x.powi(4)), 0.0, 1.0, 0.866972987339911)),
        ("kahaner-9", problem!(|x| 2.0 / (2.0 + (10.0 * PI * x).sin()), 0.0, 1.0, 1.1547005383792515)),
        ("kahaner-10", problem!(|x| 1.0 / (1.0 + x), 0.0, 1.0, LN_2)),
        ("kahaner-11", problem!(|x| 1.0 / (1.0 + x.exp()), 0.0, 1.0, 0.3798854930417225)),
        ("kahaner-12", problem!(|x| x / x.exp_m1(), 0.0, 1.0, 0.7775046341122482)),
        ("kahaner-13", problem!(|x| (100.0 * PI * x).sin() / (PI * x), 0.1, 1.0, 0.009098637539166843)),
        ("kahaner-14", problem!(|x| 50f64.sqrt() * (-50.0 * PI * x * x).exp(), 0.0, 10.0, 0.5)),
        ("kahaner-15", problem!(|x| 25.0 * (-25.0 * x).exp(), 0.0, 10.0, 1.0)),
        ("kahaner-16", problem!(|x| 50.0 / (PI * (2500.0 * x * x + 1.0)), 0.0, 10.0, 0.4993633810764567)),
        ("kahaner-17", problem!(|x| 50.0 * sinc(50.0 * PI * x).powi(2), 0.01, 1.0, 0.11213930374163741)),
        ("kahaner-18", problem!(|x| phase(x).cos(), 0.0, PI, 0.8386763426944297)),
        ("kahaner-19", problem!(|x| -x.ln(), 0.0, 1.0, 1.0)),
        ("kahaner-20", problem!(|x| 1.0 / (x * x + 1.005), -1.0, 1.0, 1.5643964440690499)),
        ("kahaner-21", problem!(|x| three_peaks(x, [0.2, 0.4, 0.6]), 0.0, 1.0, 0.2108027355005493)),
        ("bailey-1", problem!(|x| x * x.ln_1p(), 0.0, 1.0, 0.25)),
        ("bailey-2", problem!(|x| x * x * x.atan(), 0.0, 1.0, 0.210657251225807)),
        ("bailey-5", problem!(|x| -x.sqrt() * x.ln(), 0.0, 1.0, 0.4444444444444444)),
        ("bailey-6", problem!(|x| (1.0 - x * x).sqrt(), 0.0, 1.0, PI / 4.0)),
        ("bailey-7", problem!(|x| x.sqrt() / ((1.0 - x) * (1.0 + x)).sqrt(), 0.0, 1.0, 1.1981402347355923)),
        ("bailey-8", problem!(|x| x.ln().powi(2), 0.0, 1.0, 2.0)),
        ("bailey-11", problem!(|x| 1.0 / (1.0 + x * x), 0.0, INF, PI / 2.0)),
        ("bailey-12", problem!(|x| (-x).exp() / x.sqrt(), 0.0, INF, 1.772453850905516)),
        ("bailey-13", problem!(|x| bell(x), 0.0, INF, 1.2533141373155003)),
        ("two-bells", problem!(|x| bell(x) + bell(x - 30.0), -INF, INF, 5.013256549262001)),
    ]
}

fn bell(x: f64) -> f64 {
    (-0.5 * x * x).exp()
}

fn sinc(x: f64) -> f64 {
    x.sin() / x
}

fn phase(x: f64) -> f64 {
    x.cos() + 3.0 * x.sin() + 2.0 * (2.0 * x).cos() + 3.0 * (2.0 * x).sin() + 3.0 * (3.0 * x).cos()
}

pub fn three_peaks(x: f64, [a, b, c]: [f64; 3]) -> f64 {
    let peak = |steepness: f64, at: f64, power| 1.0 / (steepness * (x - at)).cosh().powi(power);
    peak(10.0, a, 2) + peak(100.0, b, 4) + peak(1000.0, c, 6)
}
