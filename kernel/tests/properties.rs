//! What must hold of every Bayes factor, whatever the data.

use deciban::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Data {
    Binomial(Binomial),
    Estimate(Estimate),
    T(TStatistic),
    Correlation(Correlation),
}

macro_rules! with {
    ($data:expr, $name:ident => $body:expr) => {
        match $data {
            Data::Binomial($name) => $body,
            Data::Estimate($name) => $body,
            Data::T($name) => $body,
            Data::Correlation($name) => $body,
        }
    };
}

/// A likelihood without its series and closed forms, which leaves only quadrature.
struct Plain<'a>(&'a dyn Likelihood);

impl Likelihood for Plain<'_> {
    fn range(&self) -> Interval {
        self.0.range()
    }
    fn peak(&self) -> Option<quadrature::Peak> {
        self.0.peak()
    }
    fn ln_at(&self, step: Step) -> f64 {
        self.0.ln_at(step)
    }
    fn rounding(&self) -> f64 {
        self.0.rounding()
    }
}

fn ln_bf10(data: Data, h0: Hypothesis, h1: Hypothesis) -> f64 {
    with!(data, data => bayes_factor(&data, &h0, &h1)).unwrap().ln_bf10()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, size: f64) {
    assert!((found - expected).abs() <= 2e-11 * size.abs().max(1.0), "{found} is not {expected}");
}

fn magnitude(least: f64, most: f64) -> impl Strategy<Value = f64> + Clone {
    (least.ln()..most.ln()).prop_map(f64::exp)
}

fn signed(least: f64, most: f64) -> impl Strategy<Value = f64> + Clone {
    (magnitude(least, most), any::<bool>()).prop_map(|(size, flip)| if flip { -size } else { size })
}

fn data() -> impl Strategy<Value = Data> {
    let n = || magnitude(3.0, 1e8).prop_map(|n| n as u64);
    prop_oneof![
        (0.0..1.0, n()).prop_map(|(rate, n)| Data::Binomial(
            Binomial::new((rate * n as f64) as u64, n).unwrap()
        )),
        (signed(1e-3, 1e3), magnitude(1e-5, 1e2))
            .prop_map(|(x, se)| Data::Estimate(Estimate::normal(x, se).unwrap())),
        (signed(1e-3, 1e3), magnitude(1e-5, 1e2), magnitude(0.5, 1e5))
            .prop_map(|(x, se, df)| Data::Estimate(Estimate::student(x, se, df).unwrap())),
        (signed(0.01, 1e3), n()).prop_map(|(t, n)| Data::T(TStatistic::one_sample(t, n).unwrap())),
        (signed(0.01, 10.0), 2..60u64)
            .prop_map(|(t, n)| Data::T(TStatistic::one_sample(t, n).unwrap())),
        (signed(1e-4, 8.0), n())
            .prop_map(|(z, n)| Data::Correlation(Correlation::new(z.tanh(), n).unwrap())),
        (-0.99..0.99, 3..60u64)
            .prop_map(|(r, n)| Data::Correlation(Correlation::new(r, n).unwrap())),
    ]
}

/// A density with some weight on both sides of any value between 0 and 1.
fn density() -> impl Strategy<Value = Hypothesis> {
    let (centre, scale, shape) =
        (prop_oneof![Just(0.0), -1.0..2.0], magnitude(1e-4, 30.0), magnitude(0.02, 1e3));
    prop_oneof![
        (shape.clone(), shape.clone()).prop_map(|(a, b)| Hypothesis::beta(a, b)),
        shape.prop_map(|a| Hypothesis::beta(a, a)),
        (-3.0..0.0, 1.0..4.0).prop_map(|(lower, upper)| Hypothesis::uniform(lower, upper)),
        (centre.clone(), magnitude(1e-2, 30.0)).prop_map(|(mean, sd)| Hypothesis::normal(mean, sd)),
        (centre.clone(), scale.clone())
            .prop_map(|(location, scale)| Hypothesis::cauchy(location, scale)),
        (centre, scale, magnitude(0.3, 300.0))
            .prop_map(|(location, scale, df)| Hypothesis::student(location, scale, df)),
    ]
}

/// Data, a null value and an alternative of a kind that has a series or a formula.
fn commonest_test() -> impl Strategy<Value = (Data, f64, Hypothesis)> {
    let (n, shape) = (|| magnitude(3.0, 3000.0).prop_map(|n| n as u64), || magnitude(0.3, 30.0));
    prop_oneof![
        (signed(0.01, 4.0), n(), magnitude(0.05, 3.0)).prop_map(|(t, n, scale)| {
            (Data::T(TStatistic::one_sample(t, n).unwrap()), 0.0, Hypothesis::cauchy(0.0, scale))
        }),
        (-0.9..0.9, n(), shape()).prop_map(|(r, n, a)| {
            (Data::Correlation(Correlation::new(r, n).unwrap()), 0.0, Hypothesis::beta(a, a))
        }),
        (0.0..1.0, n(), 0.01..0.99, shape(), shape()).prop_map(|(rate, n, null, a, b)| {
            let data = Binomial::new((rate * n as f64) as u64, n).unwrap();
            (Data::Binomial(data), null, Hypothesis::beta(a, b))
        }),
    ]
}

fn wild() -> impl Strategy<Value = f64> + Clone {
    let edges = vec![
        0.0,
        -0.0,
        0.5,
        1.0,
        -1.0,
        5e-324,
        f64::MAX,
        f64::MIN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    prop_oneof![2 => prop::sample::select(edges), 2 => signed(1e-320, 1e308), 3 => magnitude(1e-20, 1e20), 5 => 0.0..1.0]
}

fn wild_hypothesis() -> impl Strategy<Value = Hypothesis> {
    (0..5, 0..4, [wild(), wild(), wild(), wild(), wild()]).prop_map(
        |(family, region, [a, b, c, lower, upper])| {
            let families = [
                Hypothesis::point(a),
                Hypothesis::beta(a, b),
                Hypothesis::uniform(a, b),
                Hypothesis::normal(a, b),
                Hypothesis::student(a, b, c),
            ];
            let whole = families[family as usize];
            [whole, whole, whole.within(lower, upper), whole.outside(lower, upper)][region as usize]
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, max_global_rejects: 300, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// A series serves only a point H0, so the swapped test takes quadrature or a closed form.
    #[test]
    fn swapping_the_hypotheses_inverts_the_result((data, null, h1) in commonest_test()) {
        let forwards = ln_bf10(data, Hypothesis::point(null), h1);
        assert_close(-ln_bf10(data, h1, Hypothesis::point(null)), forwards, forwards);
    }

    #[test]
    fn each_series_and_formula_agrees_with_quadrature((data, null, h1) in commonest_test()) {
        let direct = with!(data, data => data.shortcut(null, h1.family, Interval::REAL));
        // A series declines where it would be slow. Too many such cases fail the test.
        prop_assume!(direct.is_some());
        let integrated = with!(data, data => bayes_factor(&Plain(&data), &Hypothesis::point(null), &h1));
        let integrated = integrated.unwrap().ln_bf10();
        assert_close(direct.unwrap(), integrated, integrated);
    }

    #[test]
    fn the_two_sides_average_to_the_whole(data in data(), whole in density(), cut in 0.01..0.99) {
        let prior = Posterior::before_data(&whole, with!(data, data => data.range())).unwrap();
        let [lower, upper] = [Interval::up_to(cut), Interval::starting_at(cut)].map(|side| {
            [prior.ln_probability(side).unwrap(), ln_bf10(data, whole, whole.within(side.lower, side.upper))]
        });
        let share = |[ln_weight, ln_factor]: [f64; 2]| (ln_weight + ln_factor).exp();
        let larger = if share(lower) > share(upper) { lower } else { upper };
        assert_close(share(lower) + share(upper), 1.0, larger[0]);
    }

    #[test]
    fn quantiles_cut_off_their_probability(data in data(), h1 in density(), probability in 0.001..0.999) {
        with!(data, data => {
            let posterior = Posterior::new(&data, &h1).unwrap();
            let found = posterior.quantile(probability).unwrap();
            let below = |value: f64| posterior.ln_probability(Interval::up_to(value)).unwrap().exp();
            let (before, after) = (found.next_down().next_down(), found.next_up().next_up());
            prop_assert!(below(before) < probability + 1e-7 && probability - 1e-7 < below(after));
        });
    }

    #[test]
    fn the_unit_of_an_estimate_changes_nothing(z in signed(0.01, 100.0), width in magnitude(0.01, 100.0), power in -280..280) {
        let in_unit = |unit: f64| {
            let h1 = Hypothesis::student(unit, width * unit, 3.0).outside(-unit, 2.0 * unit);
            ln_bf10(Data::Estimate(Estimate::normal(z * unit, unit).unwrap()), Hypothesis::point(0.0), h1)
        };
        assert_close(in_unit(10f64.powi(power)), in_unit(1.0), in_unit(1.0));
    }

    #[test]
    fn any_input_gives_a_number_or_an_error(
        [x, y, z] in [wild(), wild(), wild()], (k, n, shifts) in (any::<u64>(), any::<u64>(), [0..64, 0..64]),
        h0 in wild_hypothesis(), h1 in wild_hypothesis(),
    ) {
        let (k, n) = (k >> shifts[0], n >> shifts[1]);
        let attempts = [
            Binomial::new(k, n).map(Data::Binomial),
            Estimate::normal(x, y).map(Data::Estimate),
            Estimate::student(x, y, z).map(Data::Estimate),
            TStatistic::one_sample(x, n).map(Data::T),
            TStatistic::two_sample(x, k, n).map(Data::T),
            Correlation::new(x, n).map(Data::Correlation),
        ];
        for data in attempts.into_iter().flatten() {
            let results = with!(data, data => [
                bayes_factor(&data, &h0, &h1).map(Evidence::ln_bf10),
                Posterior::new(&data, &h1).and_then(|posterior| posterior.quantile(0.3)),
                data.p_value(y, Tail::Both),
                data.confidence_interval(z).map(|interval| interval.upper - interval.lower.max(f64::MIN)),
            ]);
            prop_assert!(!results.iter().flatten().any(|value| value.is_nan()), "{:?}: {:?}", data, results);
        }
    }
}

/// A jump between neighbours shows in their fourth difference, which is tiny for a smooth curve.
#[test]
fn nothing_jumps_where_a_method_switches() {
    let sweep = |from: f64, to: f64, curve: &dyn Fn(f64) -> f64| {
        let values: Vec<f64> =
            (0..=4000).map(|i| curve(from + (to - from) * f64::from(i) / 4000.0)).collect();
        for (i, v) in values.windows(5).enumerate() {
            let bend = v[0] - 4.0 * v[1] + 6.0 * v[2] - 4.0 * v[3] + v[4];
            assert!(bend.abs() < 3e-10, "{bend} at step {i} from {from}");
        }
    };
    let zero = Hypothesis::point(0.0);
    for n in [2, 5, 20, 21, 22, 300] {
        let t_test = |t, h1| ln_bf10(Data::T(TStatistic::one_sample(t, n).unwrap()), zero, h1);
        sweep(-2.0, 2.0, &|t| t_test(t, Hypothesis::point(0.5)));
        sweep(2.0, 10.0, &|t| t_test(t, TStatistic::DEFAULT_H1));
        sweep(10.0, 40.0, &|t| t_test(t, TStatistic::DEFAULT_H1));
        sweep(-3.0, 2.0, &|ln_scale| t_test(2.0, Hypothesis::cauchy(0.0, ln_scale.exp())));
    }
    for n in [3, 4, 23, 24, 300] {
        let r_test = |z: f64, h1| {
            ln_bf10(Data::Correlation(Correlation::new(z.tanh(), n).unwrap()), zero, h1)
        };
        sweep(-1.0, 1.0, &|z| r_test(z, Hypothesis::point(0.5)));
        sweep(0.0, 3.0, &|z| r_test(z, Correlation::DEFAULT_H1));
    }
    let (null, sides) = (Hypothesis::point(0.3), Hypothesis::beta(1.0, 1.0));
    for (k, n) in [(3, 10), (30_000, 100_000)] {
        let spread = 0.3 / (n as f64).sqrt();
        let data = Data::Binomial(Binomial::new(k, n).unwrap());
        sweep(-2.0, 4.0, &|z| ln_bf10(data, null, sides.within(0.0, 0.3 + z * spread)));
    }
}
