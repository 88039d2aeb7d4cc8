//! The cost of one Bayes factor, over a grid of everyday inputs.

use core::hint::black_box;

use deciban::models::{Model, posterior_probabilities};
use deciban::{Correlation, Evidence, Hypothesis, Pairs, TStatistic, TwoProportions};
use deciban_benchmarks::Case;

use crate::counter::Counter;
use crate::{kronrod, stack};

const SIZES: [u64; 4] = [10, 30, 80, 200];
const SCORES: [f64; 4] = [0.1, 1.5, 3.0, 5.0];

/// The manual promises that every test fits in this many bytes.
const MOST_STACK: usize = 2048;

pub fn report_all(counter: &Counter) {
    let r = |z: f64, n: u64| z / libm::sqrt(n as f64 + z * z);
    let rate = |z: f64, n: u64| Case::Binomial {
        successes: (0.5 * (1.0 + r(z, n)) * n as f64) as u64,
        trials: n,
    };
    let normal = |estimate, n: u64| Case::Normal { estimate, se: 10.0 / n as f64, df: None };
    let t = |t, n| Case::T { t, n, n2: None };
    let correlation = |z, n| Case::Correlation { r: r(z, n), n };
    let (flat, cauchy, stretched) =
        (Hypothesis::beta(1.0, 1.0), TStatistic::DEFAULT_H1, Correlation::DEFAULT_H1);
    let compare = |name, case: &dyn Fn(f64, u64) -> Case, h0: Hypothesis, h1: Hypothesis| {
        report(counter, name, case, &|case| case.evidence(&h0, &h1).unwrap().ln_bf10())
    };
    let test = |name, case: &dyn Fn(f64, u64) -> Case, null, h1| {
        compare(name, case, Hypothesis::point(null), h1)
    };
    test("binomial", &rate, 0.5, flat);
    test("binomial-one-sided", &rate, 0.5, flat.within(0.5, 1.0));
    let rates = |z: f64, n: u64| {
        let successes = (n as f64 * (0.2 + 0.6 * r(z, n))) as u64;
        Case::Proportions([[successes, n], [n / 5, n]])
    };
    test("proportions", &rates, 0.0, TwoProportions::DEFAULT_H1);
    test("normal", &normal, 0.0, cauchy);
    test("ttest-one-sided", &t, 0.0, cauchy.within(0.0, f64::INFINITY));
    test("ttest-against", &t, 0.0, cauchy.within(f64::NEG_INFINITY, 0.0));
    let informed = Hypothesis::student(0.35, 0.102, 3.0);
    test("ttest-informed", &t, 0.0, informed);
    test("ttest-small-n", &|z, n| t(z, 2 + n / 12), 0.0, informed.within(0.0, f64::INFINITY));
    test("ttest-two-peaks", &t, 0.0, Hypothesis::student(-4.0, 0.01, 5.0));
    compare("ttest-interval-null", &t, cauchy.within(-0.1, 0.1), cauchy.outside(-0.1, 0.1));
    let student = |z, n: u64| Case::Normal { estimate: z, se: 1.0, df: Some(n as f64) };
    test("student-estimate", &student, 0.0, cauchy);
    test("correlation-beta", &correlation, 0.0, Hypothesis::beta(5.0, 2.0));
    let many = |z, n: u64| rate(z, 10_000 * n);
    compare("binomial-interval-null", &many, flat.within(0.499, 0.501), flat.outside(0.499, 0.501));
    test("binomial-normal-prior", &rate, 0.5, Hypothesis::normal(0.6, 0.1));
    test("binomial-two-peaks", &rate, 0.5, Hypothesis::student(0.05, 0.001, 5.0));
    let large = |z, n: u64| rates(z, 10_000 + n);
    test("proportions-large", &large, 0.0, TwoProportions::DEFAULT_H1);
    test("correlation-one-sided", &correlation, 0.0, stretched.within(0.0, 1.0));
    let ours = [test("ttest", &t, 0.0, cauchy), test("correlation", &correlation, 0.0, stretched)];
    let theirs = [
        report(counter, "baseline-ttest-kronrod", &|t, n| (t, n), &|&(t, n)| kronrod::ln_jzs(t, n)),
        report(
            counter,
            "baseline-correlation-kronrod",
            &|z, n| Correlation::new(r(z, n), n).unwrap(),
            &|data| kronrod::ln_correlation(data),
        ),
    ];
    assert!(
        ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() < 1e-9),
        "the baselines disagree"
    );

    let mut pairs = Pairs::new();
    pairs.push(0.3, 0.7).unwrap();
    report(counter, "add-a-pair", &|z, n| (z, n as f64), &|&(x, y)| {
        let mut more = pairs;
        more.push(x, y).map_or(f64::NAN, |()| black_box(more).x().count() as f64)
    });

    // The public functions that do least besides `ln` and `exp`.
    let evidence = |z, n| (Evidence::from_ln_bf10(z).unwrap(), n as f64 / 7.0);
    report(counter, "one-ln", &evidence, &|&(found, threshold)| found.reaches(threshold).into());
    let models = |z, n| [(z, 1.0), (0.0, n as f64)];
    report(counter, "two-models", &models, &|models| {
        let models = models.map(|(ln_marginal, prior_weight)| Model { ln_marginal, prior_weight });
        posterior_probabilities(&models).unwrap().sum()
    });
}

/// Returns the sum of the results, by which two methods can be compared.
fn report<T>(
    counter: &Counter,
    case: &str,
    input: &dyn Fn(f64, u64) -> T,
    evaluate: &dyn Fn(&T) -> f64,
) -> f64 {
    let (mut total, mut worst, mut deepest, mut sum) = (0, 0, 0, 0.0);
    for input in SIZES.iter().flat_map(|&n| SCORES.map(|z| input(z, n))) {
        let instructions = counter.count(|| evaluate(black_box(&input)));
        (total, worst) = (total + instructions, worst.max(instructions));
        deepest = deepest.max(stack::peak(&mut || sum += evaluate(black_box(&input))));
    }
    let (board, mean) = (env!("BOARD"), total / (SIZES.len() * SCORES.len()) as u32);
    semihosting::println!(
        r#"{{"board":"{board}","case":"{case}","mean":{mean},"worst":{worst},"stack":{deepest}}}"#
    );
    assert!(deepest <= MOST_STACK || case.starts_with("baseline"), "{case} takes too much stack");
    sum
}
