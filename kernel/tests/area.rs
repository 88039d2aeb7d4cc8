//! `area` against integrals that are known in closed form.

mod integrals;

use std::f64::consts::{LN_2, PI, SQRT_2, TAU};

use deciban::quadrature::{Peak, area, area_by_slices, integrate};
use deciban::{Error, Interval};
use integrals::draws::Draws;
use integrals::families::TUNED_ON;
use integrals::held_out::HELD_OUT;
use integrals::{standard, textbook};

const INF: f64 = f64::INFINITY;

#[track_caller]
fn check(f: impl Fn(f64) -> f64, lower: f64, upper: f64, exact: f64) {
    let inside = |x| if lower < x && x < upper { f(x) } else { panic!("called at {x}") };
    let found = area(inside, Interval::new(lower, upper), 1e-10).unwrap();
    assert!((found.value / exact - 1.0).abs() < 1e-10, "{found:?} is not {exact}");
}

#[test]
fn known_integrals_at_every_tolerance() {
    for (name, problem) in standard::all().into_iter().chain(textbook::all()) {
        for tolerance in (3..=12).map(|digits| 0.1f64.powi(digits)) {
            let found = area(|x| problem.at(x), problem.range, tolerance);
            let is_right = found.is_ok_and(|found| problem.is_met_by(found.value, tolerance));
            assert!(is_right, "{name} to {tolerance}: {found:?}");
        }
    }
}

#[test]
fn the_standard_integrals_by_their_logarithms() {
    let signed = ["kahaner-4", "kahaner-13", "kahaner-18"];
    for (name, problem) in standard::all().into_iter().filter(|(name, _)| !signed.contains(name)) {
        let found =
            integrate(|x| problem.at(x).ln(), problem.range, Peak { at: 0.5, width: 1.0 }, 1e-10);
        let is_right = found.is_ok_and(|found| problem.is_met_by(found.ln_value.exp(), 1e-10));
        assert!(is_right, "{name}: {found:?}");
    }
}

/// GSL's `qags` and `qagi` take a geometric mean of 146.
#[test]
fn the_standard_integrals_take_few_calls() {
    let ln_calls = standard::all().map(|(_, problem)| {
        let mut calls = 0;
        let counted = |nodes: &mut [f64]| {
            calls += nodes.len() as u32;
            nodes.iter_mut().for_each(|x| *x = problem.at(*x));
        };
        assert_eq!(area_by_slices(counted, problem.range, 1e-10).unwrap().evaluations, calls);
        f64::from(calls).ln()
    });
    assert!((ln_calls.iter().sum::<f64>() / 31.0).exp() < 66.0);
}

/// No method that samples is always right. A faint kink is missed in about 3% of draws, and by GSL
/// in 13%. The manual has all the rates.
#[test]
fn random_families_are_seldom_wrong_or_refused() {
    let mut draws = Draws(11);
    for (name, draw) in TUNED_ON.into_iter().chain(HELD_OUT) {
        let is_missed = |_: &u32| {
            let problem = draw(&mut draws);
            let found = area(|x| problem.at(x), problem.range, 1e-8);
            !found.is_ok_and(|found| problem.is_met_by(found.value, 1e-8))
        };
        let missed = (0..300).filter(is_missed).count();
        let allowed = if name.starts_with("Faint kink") { 15 } else { 3 };
        assert!(missed <= allowed, "{name}: {missed} of 300");
    }
}

#[test]
fn singular_ends_away_from_zero_and_slow_tails() {
    check(|x| (1.0 - x).powf(-0.9), 0.0, 1.0, 10.0);
    check(|x| (x - 5.0).powf(-0.3), 5.0, 6.0, 1.0 / 0.7);
    check(|x| 1.0 / (1.0 - x * x).sqrt(), -1.0, 1.0, PI);
    check(|x| x.tan().sqrt(), 0.0, 0.5 * PI, PI / SQRT_2);
    // The sine's zero lies just beyond the `f64` that stands for π.
    for power in [-0.9, -0.7, -0.4] {
        let exact = PI.sqrt() * libm::tgamma(0.5 * power + 0.5) / libm::tgamma(0.5 * power + 1.0);
        check(|x| x.sin().powf(power), 0.0, PI, exact);
    }
    check(|x| x.tan().cbrt(), 0.0, 0.5 * PI, PI / 3f64.sqrt());
    check(|x| x.cos().ln(), 0.0, 0.5 * PI, -0.5 * PI * LN_2);
    check(|x| 1.0 / x.abs().sqrt(), -1.0, 4.0, 6.0);
    check(|x| (x * (1.0 - x)).powf(-0.8), 0.0, 1.0, libm::tgamma(0.2).powi(2) / libm::tgamma(0.4));
    check(|x| x.powf(-0.9) + 100.0 / (1.0 - x).sqrt(), 1e-20, 1.0, 209.9);
    for (a, b) in (1..100).map(|step| (0.5 + 0.07 * f64::from(step), 0.1 + 0.003 * f64::from(step)))
    {
        let exact = libm::tgamma(a) * libm::tgamma(b) / libm::tgamma(a + b);
        let found = area(|x| x.powf(a - 1.0) * (1.0 - x).powf(b - 1.0), Interval::UNIT, 1e-12);
        assert!((found.unwrap().value / exact - 1.0).abs() < 1e-12, "{a}, {b}");
    }
    check(|x| x.powf(-1.1), 1.0, INF, 10.0);
    check(|x| x.powf(-1.02), 1.0, INF, 50.0);
    check(|x| 1.0 / (x * x), 1e9, INF, 1e-9);
    check(|x| 1.0 / ((1.0 + x) * x.sqrt()), 0.0, INF, PI);
    check(|x| x.exp(), -INF, -3.0, (-3f64).exp());
}

#[test]
fn far_peaks_and_overflowing_tails() {
    let bell = |z: f64| (-0.5 * z * z).exp();
    check(|x| bell(x - 1000.0), -INF, INF, TAU.sqrt());
    check(bell, -1e6, 3e6, TAU.sqrt());
    check(bell, -1000.0, INF, TAU.sqrt());
    check(|x| bell((x - 0.37) / 1e-4), 0.0, 1.0, 1e-4 * TAU.sqrt());
    // The second bell leaves one faint sample in a panel that the first alone would settle.
    check(|x| bell(x / 0.448) + bell((x - 52.337) / 0.327), -INF, INF, 0.775 * TAU.sqrt());
    check(|x| x.powi(80) * (-x).exp(), 0.0, INF, libm::tgamma(81.0));
    check(|x| x.exp() / (1.0 + x.exp()).powi(2), -INF, INF, 1.0);
    check(|x| (3000.0 * x).sin().powi(2), 0.0, PI, 0.5 * PI);
}

/// Rounding `x` moves each sample by 1e-10 of the width, so twelve digits cannot be had.
#[test]
fn a_peak_that_rounding_blurs_is_right_or_soon_refused() {
    let mut draws = Draws(5);
    for _ in 0..50 {
        let (at, width, mut calls) = (draws.within(0.5, 0.9), 1e-6, 0);
        let peak = |x: f64| {
            calls += 1;
            width / ((x - at).powi(2) + width * width)
        };
        let exact = (at / width).atan() + ((1.0 - at) / width).atan();
        let found = area(peak, Interval::UNIT, 1e-12);
        assert!(!found.is_ok_and(|found| (found.value / exact - 1.0).abs() > 1e-12), "{at}");
        assert!(calls < 10_000, "{calls} calls at {at}");
    }
}

#[test]
fn nothing_hides_next_to_a_cut() {
    check(|x| (-x * x).exp(), -INF, 2e5, PI.sqrt());
    check(|x| (-x).exp(), 0.0, 1e50, 1.0);
    check(f64::recip, 1.0, 1e100, 1e100f64.ln());
    for threshold in (1..1000).map(|step| 0.01 * f64::from(step)) {
        check(|x| f64::from(x > threshold) * (-x).exp(), 0.0, INF, (-threshold).exp());
    }
    let loosely = |f: fn(f64) -> f64, end: f64, exact: f64| {
        let found = area(f, Interval::new(-end, end), 1e-3).unwrap();
        assert!((found.value / exact - 1.0).abs() < 1e-3, "{found:?} is not {exact}");
    };
    loosely(|x| 1.0 / (1.0 + x * x), 1e10, PI);
    loosely(|x| (-1e-20 * x * x).exp(), INF, 1e10 * PI.sqrt());
    assert!(area(|x| (-x * x).exp(), Interval::up_to(1e300), 1e-10).is_err());
}

#[test]
fn a_range_far_from_zero_is_right_or_refused_and_its_ends_are_not_called() {
    for (start, tolerance) in [(1e6, 1e-8), (1e9, 1e-6), (1e9, 1e-8), (1e12, 1e-2), (1e12, 1e-8)] {
        let bell = |x: f64| {
            assert!(start < x && x < start + 1.0, "called at {x}");
            (-400.0 * (x - start - 0.5).powi(2)).exp()
        };
        match area(bell, Interval::new(start, start + 1.0), tolerance) {
            Ok(found) => assert!((20.0 * found.value / PI.sqrt() - 1.0).abs() < tolerance),
            Err(_) => assert!(tolerance < 4.0 * f64::EPSILON * start, "{start} to {tolerance}"),
        }
    }
}

#[test]
fn a_hint_on_a_singular_end_loses_nothing() {
    let arcsine = |x: f64| -0.5 * (x * (1.0 - x)).ln();
    for (at, width) in [(1.0, 1e-15), (1.0, 1e-300), (0.0, 1e-30), (1.0 - 1e-15, 1e-16)] {
        let found = integrate(arcsine, Interval::UNIT, Peak { at, width }, 1e-10).unwrap();
        assert!((found.ln_value - PI.ln()).abs() < 1e-10, "{found:?} from {at}, {width}");
    }
}

#[test]
fn signs_that_cancel_give_zero_within_the_error() {
    for (f, upper) in [(f64::sin as fn(f64) -> f64, TAU), (|x| x - 1.0, 2.0), (|_| 0.0, INF)] {
        let found = area(f, Interval::new(0.0, upper), 1e-10).unwrap();
        assert!(found.value.abs() <= found.error && found.error < 1e-13, "{found:?}");
    }
}

#[test]
fn what_cannot_be_integrated_is_an_error() {
    let refuses = |f: fn(f64) -> f64, lower, upper| {
        for tolerance in [1e-3, 1e-10] {
            let found = area(f, Interval::new(lower, upper), tolerance);
            assert_eq!(found, Err(Error::NoConvergence), "from {lower} to {upper}");
        }
    };
    refuses(|x| 1.0 / x, 0.0, 1.0);
    refuses(|x| 1.0 / x, 1.0, INF);
    refuses(|x| 1.0 / (x - 0.3).powi(2), 0.0, 2.0);
    refuses(|x| 1.0 / x, -1.0, 1.0);
    refuses(|_| 1.0, -INF, INF);
    refuses(f64::sin, 0.0, INF);
    refuses(f64::sqrt, -1.0, 3.0);
    assert_eq!(area(f64::sin, Interval::new(1.0, 0.0), 1e-10), Err(Error::EmptyInterval));
    assert!(matches!(area(f64::sin, Interval::UNIT, 0.0), Err(Error::Invalid { .. })));
}
