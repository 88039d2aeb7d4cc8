//! Each series and closed form against plain quadrature of the same likelihood.

use deciban::quadrature::Peak;
use deciban::{
    Binomial, Correlation, Estimate, Hypothesis, Interval, Likelihood, Step, TStatistic,
    TwoProportions, bayes_factor,
};

const INF: f64 = f64::INFINITY;
const SCORES: [f64; 9] = [-7.0, -2.2, -0.4, 0.0, 0.01, 1.3, 4.0, 9.4, 40.0];

/// Passes on only what any likelihood must have, so that no shortcut applies.
struct Plain<'a>(&'a dyn Likelihood);

impl Likelihood for Plain<'_> {
    fn range(&self) -> Interval {
        self.0.range()
    }

    fn peak(&self) -> Option<Peak> {
        self.0.peak()
    }

    fn ln_at(&self, step: Step) -> f64 {
        self.0.ln_at(step)
    }
}

fn check_parts_of(data: &dyn Likelihood, whole: Hypothesis) {
    let zero = Hypothesis::point(0.0);
    for (h0, h1) in [
        (zero, whole),
        (zero, whole.within(0.0, INF)),
        (zero, whole.within(-INF, 0.0)),
        (zero, whole.within(0.3, 0.9)),
        (whole.within(-0.1, 0.2), whole.outside(-0.1, 0.2)),
    ] {
        let [quick, plain] =
            [data, &Plain(data)].map(|data| bayes_factor(data, &h0, &h1).unwrap().ln_bf10());
        assert!((quick - plain).abs() < 1e-11 * plain.abs().max(1.0), "{h1}: {quick}, {plain}");
    }
}

#[test]
fn t_tests_and_correlations() {
    for (z, n) in SCORES.into_iter().flat_map(|z| [3, 12, 150, 40_000].map(|n| (z, n))) {
        for scale in [0.05, 0.707, 6.0] {
            check_parts_of(&TStatistic::one_sample(z, n).unwrap(), Hypothesis::cauchy(0.0, scale));
            let data = Correlation::new(z / (z * z + n as f64).sqrt(), n).unwrap();
            check_parts_of(&data, Hypothesis::beta(1.0 / scale, 1.0 / scale));
        }
    }
}

#[test]
fn normal_estimates() {
    for (z, se) in SCORES.into_iter().flat_map(|z| [0.01, 0.3, 1.0, 2000.0].map(|se| (z, se))) {
        let priors = [
            Hypothesis::cauchy(0.0, 1.0),
            Hypothesis::normal(0.5, 2.0),
            Hypothesis::uniform(-1.0, 3.0),
        ];
        for prior in priors {
            check_parts_of(&Estimate::normal(z * se, se).unwrap(), prior);
        }
    }
}

/// Without a word on its shape, a likelihood's peak is searched for and its panels are distrusted.
#[test]
fn informed_priors() {
    let priors = [
        Hypothesis::student(0.35, 0.102, 3.0),
        Hypothesis::student(-0.6, 0.4, 40.0),
        Hypothesis::cauchy(0.5, 0.3),
        Hypothesis::normal(0.3, 0.15),
    ];
    for (z, prior) in SCORES.into_iter().flat_map(|z| priors.map(|prior| (z, prior))) {
        for n in [2, 5, 20, 21, 22, 150, 40_000] {
            check_parts_of(&TStatistic::one_sample(z, n).unwrap(), prior);
        }
        check_parts_of(&Estimate::normal(0.2 * z, 0.2).unwrap(), prior);
        let successes = (50.0 + z) as u64;
        check_parts_of(&TwoProportions::new(successes, 120, 45, 110).unwrap(), prior);
    }
}

/// A prior with one end has a continued fraction for its mass, and one with two ends has none.
#[test]
fn tails_of_a_student_prior() {
    let (data, null) = (Estimate::normal(1.0, 3.0).unwrap(), Hypothesis::point(0.0));
    let weigh = |h1| bayes_factor(&data, &null, &h1).unwrap().ln_bf10();
    for (end, df) in SCORES.into_iter().flat_map(|z| [0.7, 3.0, 45.5, 1e9].map(|df| (z, df))) {
        let prior = Hypothesis::student(0.0, 1.3, df);
        for (open, closed) in [((end, INF), (end, 1e30)), ((-INF, end), (-1e30, end))] {
            let [quick, plain] =
                [open, closed].map(|(lower, upper)| weigh(prior.within(lower, upper)));
            assert!((quick - plain).abs() < 1e-12 * plain.abs().max(1.0), "{prior} from {end}");
        }
    }
}

/// The values are from mpmath, with the likelihood as two confluent hypergeometric functions.
#[test]
fn a_narrow_prior_far_out_in_the_tail_of_the_data() {
    let cases = [
        (
            TStatistic::two_sample(5.101331523459027, 28, 55),
            Hypothesis::cauchy(-0.4466558756317287, 0.12026371570909851),
            6.706034301845218,
        ),
        (
            TStatistic::two_sample(6.335636788173728, 8, 27),
            Hypothesis::cauchy(-0.7750830188784275, 0.18786204250433647),
            8.37927945891706,
        ),
        (
            TStatistic::one_sample(2170.0, 3),
            Hypothesis::student(-577.0, 1e-11, 3.0),
            -81.78109550055913,
        ),
    ];
    for (data, h1, expected) in cases {
        let found = bayes_factor(&data.unwrap(), &Hypothesis::point(0.0), &h1).unwrap().ln_bf10();
        assert!((found / expected - 1.0).abs() < 1e-13, "{h1}: {found}");
    }
}

/// Stored plans are checked against their thresholds, so not a bit may differ.
#[test]
fn two_rates_give_what_two_points_give() {
    let rates = [0.0, 1e-12, 0.01, 0.011, 0.05, 0.5, 1.0, 1.5];
    for (k, n) in [(0, 0), (0, 55), (3, 62), (9, 9), (4_000_000_000, 1 << 40)] {
        let data = Binomial::new(k, n).unwrap();
        for (h0, h1) in rates.into_iter().flat_map(|h0| rates.map(|h1| (h0, h1))) {
            let general = bayes_factor(&data, &Hypothesis::point(h0), &Hypothesis::point(h1));
            assert_eq!(data.between_rates(h0, h1), general, "{k} of {n}: {h0}, {h1}");
        }
    }
}
