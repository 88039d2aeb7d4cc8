//! Tests on measurements: their integer arithmetic, their doubts and their Bayes factors.

use deciban::Interval;
use deciban::sequential::measurement::{
    Cutoffs, Doubt, MAX_UNITS, MeasurementMonitor, MeasurementPlan, ONE, Sums,
};
use deciban::sequential::{SequentialTest, Verdict};
use proptest::prelude::*;

const BELOW_TEN: MeasurementPlan = MeasurementPlan {
    limits: Interval::up_to(10.0),
    sigma: None,
    good: 2.3,
    bad: 1.6,
    centring: 0,
};

type Monitor = MeasurementMonitor<Vec<Cutoffs>>;

/// Accepts from `cutoff` on, at each n from `first` to `last`, and rejects only at the last.
fn table(first: usize, last: usize, cutoff: i32) -> Vec<Cutoffs> {
    let row = |n| Cutoffs {
        reject_below: if n == last { cutoff } else { i32::MIN },
        accept_from: if n >= first { cutoff } else { i32::MAX },
        least_spread: ONE / 2,
        most_spread: 3 * ONE / 2,
    };
    (1..=last).map(row).collect()
}

fn run(
    plan: MeasurementPlan,
    table: Vec<Cutoffs>,
    values: impl IntoIterator<Item = f64>,
) -> Monitor {
    let mut monitor = Monitor::new(plan, table).unwrap();
    values.into_iter().for_each(|value| _ = monitor.observe(value).unwrap());
    monitor
}

fn two_passes(values: &[f64]) -> (f64, f64) {
    let n = values.len() as f64;
    let offset = values.iter().map(|value| value - values[0]).sum::<f64>() / n;
    let squares: f64 = values.iter().map(|value| (value - values[0] - offset).powi(2)).sum();
    (values[0] + offset, (squares / (n - 1.0)).sqrt())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(13),
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_decide_as_floats_do(
        noise in prop_oneof![
            9 => prop::collection::vec(-1.7..1.7, 2..40),
            1 => prop::collection::vec(-1.7..1.7, MAX_UNITS),
        ],
        power in -25..25,
        offset in -1e6..1e6,
        room in (-3.0..9.0, 0.01..5.0),
        shape in 0..4,
    ) {
        let (unit, (near, gap)): (_, (f64, f64)) = (10f64.powi(power), room);
        let values: Vec<_> = noise.iter().map(|noise: &f64| (offset + noise) * unit).collect();
        let lower = if shape == 0 { f64::NEG_INFINITY } else { (offset - near.abs() - gap) * unit };
        let limits = Interval::new(lower, (offset + near) * unit);
        let (sigma, centring) = ((shape == 1).then_some(unit), if shape > 1 { 1100 } else { 0 });
        let plan = MeasurementPlan { limits, sigma, centring, ..BELOW_TEN };
        let (mean, sd) = two_passes(&values);
        let distance = plan.distance(mean, sd);
        prop_assume!(distance.abs() < 12.0);

        let verdict = |side: f64| {
            let cutoff = distance * f64::from(ONE) + side * (3.0 + distance.abs());
            let table = table(values.len(), values.len(), cutoff.round() as i32);
            run(plan, table, values.iter().copied())
        };
        let (lenient, strict) = (verdict(-1.0), verdict(1.0));
        prop_assert_eq!(strict.verdict(), Some(Verdict::Reject));
        let is_doubted = sigma.is_some_and(|sigma| (sd / sigma - 1.0).abs() > 0.499);
        let doubt = lenient.doubt().filter(|_| is_doubted);
        let expected = if doubt.is_some() { Verdict::Fault } else { Verdict::Accept };
        prop_assert_eq!(lenient.verdict(), Some(expected));
        let (sums, error) = (strict.sums(), 2e-8 * sigma.unwrap_or(0.0).max(sd));
        prop_assert!((sums.mean().unwrap() - mean).abs() < error + 1e-15 * mean.abs());
        prop_assert!((sums.sd().unwrap() - sd).abs() < error || is_doubted);
        let outside = values.iter().filter(|&&value| !limits.contains(value)).count();
        prop_assert_eq!(usize::from(sums.failures), outside);
    }

    #[test]
    fn any_floats_give_one_verdict_with_or_without_resets(
        values in prop::collection::vec(prop_oneof![any::<f64>(), 5.0..11.0], 30),
        sigma in prop::option::of(1e-3..10.0),
    ) {
        let fresh = Monitor::new(MeasurementPlan { sigma, ..BELOW_TEN }, table(5, 12, ONE)).unwrap();
        let (mut steady, mut saved) = (fresh.clone(), (Sums::default(), None));
        for value in values {
            let mut reborn = fresh.clone();
            reborn.restore(saved.0, saved.1).unwrap();
            prop_assert_eq!(reborn.take(value), steady.take(value));
            if reborn.must_save(&saved.0) {
                saved = (reborn.state(), reborn.verdict());
            }
            prop_assert_eq!(saved, (steady.state(), steady.verdict()));
        }
    }
}

#[test]
fn doubtful_values_never_accept() {
    let known = MeasurementPlan { sigma: Some(0.1), ..BELOW_TEN };
    let cases: [(_, &[f64], _, _); 9] = [
        (BELOW_TEN, &[3.0], Doubt::Constant, 20),
        (known, &[3.0], Doubt::Constant, 20),
        (BELOW_TEN, &[1e-50, 2e-50, 4e-50], Doubt::Constant, 20),
        (BELOW_TEN, &[3.0, 3.1], Doubt::Coarse, 40),
        (BELOW_TEN, &[3.0, 3.1, 3.1, 3.2, 3.1], Doubt::Coarse, 40),
        (known, &[3.0, 3.1, 3.1, 3.2, 2.9], Doubt::Coarse, 40),
        (known, &[3.0, 3.22, 2.78, 3.15, 2.85], Doubt::WideSpread, 40),
        (known, &[3.0, 3.5, 2.6, 3.4, 2.7], Doubt::WideSpread, 20),
        (known, &[3.0, 3.01, 2.99, 3.02, 3.0], Doubt::NarrowSpread, 20),
    ];
    for (plan, values, doubt, n) in cases {
        let monitor = run(plan, table(5, 40, 2 * ONE), values.iter().copied().cycle().take(50));
        let found = (monitor.verdict(), monitor.doubt(), monitor.sums().n);
        assert_eq!(found, (Some(Verdict::Fault), Some(doubt), n), "{values:?}");
    }
}

#[test]
fn a_doubt_passes_and_does_not_hold_back_reject() {
    let monitor = run(BELOW_TEN, table(5, 40, 2 * ONE), [3.0, 3.0, 3.0, 3.0, 3.0, 3.4, 3.39]);
    assert_eq!((monitor.verdict(), monitor.sums().n), (Some(Verdict::Accept), 7));
    let monitor = run(BELOW_TEN, table(5, 5, 2 * ONE), [10.1; 5]);
    assert_eq!((monitor.verdict(), monitor.sums().failures), (Some(Verdict::Reject), 5));
}

#[test]
fn refuses_what_makes_no_sense() {
    let mut monitor = run(BELOW_TEN, table(5, 9, ONE), [1.0]);
    for value in [f64::NAN, f64::NEG_INFINITY, -9.9e37] {
        assert!(monitor.observe(value).is_err() && monitor.sums().n == 1);
    }
    let sums = *monitor.sums();
    for sums in
        [Sums { n: 10, ..sums }, Sums { sum: i64::MIN, ..sums }, Sums { first: f64::NAN, ..sums }]
    {
        assert!(monitor.restore(sums, None).is_err());
    }
    assert!(Monitor::new(BELOW_TEN, table(5, 9, ONE)[..8].to_vec()).is_err());
    for plan in [
        MeasurementPlan { limits: Interval::REAL, ..BELOW_TEN },
        MeasurementPlan { sigma: Some(0.0), ..BELOW_TEN },
        MeasurementPlan { bad: 3.0, ..BELOW_TEN },
    ] {
        assert!(Monitor::new(plan, table(5, 9, ONE)).is_err());
    }
}

/// The expected values are ratios of SciPy's densities: `nct`, and products of `norm`.
#[test]
fn bayes_factors_are_ratios_of_densities() {
    let ln_bf10 =
        |plan: MeasurementPlan, n, distance| plan.evidence(n, distance).unwrap().ln_bf10();
    let cases = [
        (2, -0.7, 3.211_875_823_350_088_6),
        (9, 4.2, -1.846_052_913_487_974_8),
        (30, 1.9, 0.290_624_701_579_701_2),
        (400, 2.05, -9.600_078_632_885_062),
    ];
    for (n, distance, expected) in cases {
        assert!((ln_bf10(BELOW_TEN, n, distance) - expected).abs() < 1e-10, "{n}");
    }
    for (lower, expected) in [(-3.0, -0.887_411_873_798_977_3), (f64::NEG_INFINITY, -0.672)] {
        let limits = Interval::new(lower, 3.0);
        let plan = MeasurementPlan { limits, sigma: Some(1.0), good: 2.7, bad: 2.0, centring: 0 };
        let monitor = run(plan, table(9, 9, ONE), [0.31, -0.52, 1.4, 0.2, 0.9]);
        assert!((monitor.evidence().unwrap().ln_bf10() - expected).abs() < 1e-8, "{lower}");
    }
}
