//! Each series and closed form against plain quadrature of the same likelihood.

use deciban::quadrature::Peak;
use deciban::{
    Binomial, Correlation, Estimate, Hypothesis, Interval, Likelihood, Step, TStatistic,
    bayes_factor,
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
