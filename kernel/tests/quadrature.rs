//! The integrator against integrals that are known in closed form.

use std::f64::consts::PI;

use deciban::quadrature::{Peak, TOLERANCE, integrate};
use deciban::{Error, Interval};

#[track_caller]
fn check(ln_f: impl Fn(f64) -> f64, range: Interval, (at, width): (f64, f64), ln_exact: f64) {
    let found = integrate(ln_f, range, Peak { at, width }, TOLERANCE).unwrap();
    let error = (found.ln_value - ln_exact).abs();
    assert!(error < 1e-11 + 1e-15 * ln_exact.abs(), "{found:?} is not {ln_exact}");
    assert!(found.relative_error < 1e-10);
}

#[test]
fn bells_of_any_height_and_width_even_with_a_poor_hint() {
    for sd in [1e-200f64, 1e-9, 1.0, 1e150] {
        for (height, at, width) in
            [(0.0, 0.0, 1.0), (4500.0, 2.0, 1.0), (-4500.0, -1.0, 1e-6), (0.0, 0.0, 30.0)]
        {
            let ln_exact = height + sd.ln() + 0.5 * (2.0 * PI).ln();
            check(
                |x| height - 0.5 * (x / sd).powi(2),
                Interval::REAL,
                (at * sd, width * sd),
                ln_exact,
            );
        }
    }
}

#[test]
fn no_hint_is_too_bad() {
    for at in [0.0, 0.7, -1000.0, 3e9, -1e100] {
        for width in [1e-200, 1e-9, 1.0, 2000.0, 1e12, 1e200] {
            check(|x| -0.5 * x * x, Interval::REAL, (at, width), 0.5 * (2.0 * PI).ln());
            check(|x| -(x * x).ln_1p(), Interval::REAL, (at, width), PI.ln());
            check(|x| -1e6 * x, Interval::starting_at(0.0), (at, width), -1e6f64.ln());
            check(|x| 3.0 * x.ln() - x, Interval::starting_at(0.0), (at, width), 6f64.ln());
            check(|x| -0.5 * x.ln(), Interval::UNIT, (at, width), 2f64.ln());
        }
    }
}

#[test]
fn slopes_heavy_tails_and_kinks() {
    check(|x| -3.0 * x, Interval::starting_at(2.0), (0.0, 0.3), -6.0 - 3f64.ln());
    check(|x| -1.25 * x.ln(), Interval::starting_at(1.0), (1.0, 1.0), 4f64.ln());
    check(|x| -(x - 0.3).abs(), Interval::REAL, (0.0, 1.0), 2f64.ln());
    check(|x| 0.5 * x.ln(), Interval::UNIT, (1.0, 1.0), (2.0f64 / 3.0).ln());
    check(|x| (x * x).ln_1p(), Interval::new(-1.0, 2.0), (0.0, 1.0), 6f64.ln());
}

#[test]
fn what_cannot_be_integrated_is_an_error() {
    let attempt = |ln_f: fn(f64) -> f64, range| {
        integrate(ln_f, range, Peak { at: 1.0, width: 1.0 }, TOLERANCE)
    };
    assert_eq!(attempt(|x| -x.ln(), Interval::starting_at(1.0)), Err(Error::NoConvergence));
    assert_eq!(attempt(|x| -x.ln(), Interval::UNIT), Err(Error::NoConvergence));
    assert_eq!(attempt(|_| f64::NAN, Interval::UNIT), Err(Error::NoConvergence));
    assert_eq!(attempt(|x| (1e9 * x).sin(), Interval::UNIT), Err(Error::NoConvergence));
    assert_eq!(attempt(|_| 0.0, Interval::new(1.0, 1.0)), Err(Error::EmptyInterval));
}
