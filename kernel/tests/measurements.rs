//! Tests on measurements: their integer arithmetic, their doubts and their Bayes factors.

use deciban::Interval;
use deciban::sequential::measurement::{
    Cutoffs, Doubt, MAX_UNITS, MeasurementMonitor, MeasurementPlan, ONE, Sums, Veto,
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

/// The log Bayes factor of the count alone.
fn by_count(plan: &MeasurementPlan, n: usize, failures: usize) -> f64 {
    let tail = |z: f64| libm::erfc(z / std::f64::consts::SQRT_2) / 2.0;
    let far = |z| {
        plan.sigma.map_or(0.0, |sigma| tail((plan.limits.upper - plan.limits.lower) / sigma - z))
    };
    let [aql, rql] = [plan.good, plan.bad].map(|z| tail(z) + far(z));
    failures as f64 * (rql / aql).ln() + (n - failures) as f64 * ((1.0 - rql) / (1.0 - aql)).ln()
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
        let outside = values.iter().filter(|&&value| !limits.contains(value)).count();
        // A veto shows only where the distance would not reject. Limits that no lot at the AQL
        // fits between give the count no rates, and then every failure vetoes.
        let is_too_narrow = sigma.is_some_and(|sigma| (limits.upper - lower) / sigma < plan.good + plan.bad);
        let expected = match doubt {
            _ if outside > 0 && (is_too_narrow || by_count(&plan, values.len(), outside) > 0.0) => {
                (Verdict::Reject, Some(Veto::Rejects))
            }
            Some(_) => (Verdict::Fault, None),
            None => (Verdict::Accept, None),
        };
        prop_assert_eq!((lenient.verdict(), lenient.veto()), (Some(expected.0), expected.1));
        let (sums, error) = (strict.sums(), 2e-8 * sigma.unwrap_or(0.0).max(sd));
        prop_assert!((sums.mean().unwrap() - mean).abs() < error + 1e-15 * mean.abs());
        prop_assert!((sums.sd().unwrap() - sd).abs() < error || is_doubted);
        prop_assert_eq!(usize::from(sums.failures), outside);
    }

    /// The distance is never low enough to reject, and is high enough to accept from `first` on.
    #[test]
    fn the_count_decides_as_its_bayes_factor_does(
        draws in prop::collection::vec(0.0..1.0, 120),
        rate in 0.0..0.3,
        (bad, apart) in (0.0..5.0, 0.1..1.5),
        (first, batch) in (3..60usize, 1..7usize),
        width in prop::option::of(13.0..14.0),
        asked in prop_oneof![Just(0), -9 * ONE..ONE],
    ) {
        let limits = Interval::new(width.map_or(f64::NEG_INFINITY, |width: f64| 10.0 - width), 10.0);
        let sigma = width.and(Some(1.0));
        let plan = MeasurementPlan { limits, sigma, good: bad + apart, bad, centring: 0 };
        let row = |n: usize| match n % batch {
            0 if n == 120 => Cutoffs { reject_below: -ONE * 20, accept_from: -ONE * 20, ..Cutoffs::NONE },
            0 if n >= first => Cutoffs { reject_below: -ONE * 21, accept_from: -ONE * 20, ..Cutoffs::NONE },
            _ => Cutoffs { least_spread: asked, ..Cutoffs::NONE },
        };
        let values = draws.iter().map(|&draw: &f64| if draw < rate { 10.1 + draw } else { 8.0 + draw });
        let expected = (first..=120).filter(|n| n % batch == 0).find_map(|n| {
            let ln_bf10 = by_count(&plan, n, draws[..n].iter().filter(|&&draw| draw < rate).count());
            let rejects = ln_bf10 >= 100f64.ln().max(-f64::from(asked) / f64::from(ONE)) || n == 120;
            let verdict = if ln_bf10 <= 0.0 { Some(Verdict::Accept) } else { rejects.then_some(Verdict::Reject) };
            Some((verdict?, n))
        });
        let monitor = run(plan, (1..=120).map(row).collect(), values);
        prop_assert_eq!(monitor.verdict().zip(Some(monitor.sums().n.into())), expected);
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
fn a_pass_that_may_be_a_repeat_does_not_wear_down_a_veto() {
    let unheld = run(BELOW_TEN, table(9, 90, ONE), [7.1, 6.0, 7.7, 6.4, 6.9, 9.9]);
    let held = run(BELOW_TEN, table(6, 90, ONE), [7.1, 6.0, 7.7, 6.4, 6.9, 10.1]);
    assert_eq!((held.verdict(), held.veto()), (None, Some(Veto::HoldsBack)));
    assert!(unheld.speaks_against(9.9) && !held.speaks_against(9.9) && held.speaks_against(10.1));
}

#[test]
fn a_stand_in_lies_beyond_the_limit_that_is_nearer_to_the_mean() {
    let plan = MeasurementPlan { limits: Interval::new(2.0, 10.0), ..BELOW_TEN };
    let [low, high] =
        [[2.5, 3.0, 3.5], [8.5, 9.0, 9.5]].map(|seen| run(plan, table(9, 9, ONE), seen));
    let above = |end| Interval::new(end, f64::INFINITY);
    for (range, excess) in [(above(10.0), 0.5), (above(11.0), 1.5), (Interval::up_to(1.75), 0.75)] {
        assert!((high.stand_in(range).unwrap() - (10.0 + excess)).abs() < 1e-6);
        assert!((low.stand_in(range).unwrap() - (2.0 - excess)).abs() < 1e-6);
    }
    assert_eq!([above(9.9), Interval::up_to(2.1)].map(|range| high.stand_in(range)), [None; 2]);
    assert!(run(plan, table(9, 9, ONE), []).stand_in(above(10.0)).unwrap() > 10.0);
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
