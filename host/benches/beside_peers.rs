//! deciban's side of `benchmarks/peers`: times the file of inputs that `DECIBAN_INPUTS` names.
//!
//! Prints a line for each piece of work: its name, microseconds per call, and a figure to check.

use std::f64::consts::PI;
use std::hint::black_box;
use std::time::Instant;

use deciban::quadrature::{Peak, integrate};
use deciban::{
    Binomial, Correlation, Hypothesis, Interval, Likelihood, TStatistic, TwoProportions,
    bayes_factor,
};

/// A t, its n, an r, and a number of successes.
type Input = (f64, u64, f64, u64);

fn microseconds<T>(calls: usize, work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    1e6 * (0..30).map(once).fold(f64::INFINITY, f64::min) / calls as f64
}

/// The mean time and the mean result, then the time of the slowest input.
fn report(name: &str, inputs: &[Input], work: impl Fn(Input) -> f64) {
    let all = || inputs.iter().map(|&input| work(black_box(input))).sum::<f64>();
    println!("{name} {} {}", microseconds(inputs.len(), all), all() / inputs.len() as f64);
    let slowest = inputs.iter().map(|&input| microseconds(1, || work(black_box(input))));
    println!("{name}-slowest {} 0", slowest.fold(0.0, f64::max));
}

fn ln_bf10(data: Result<impl Likelihood, deciban::Error>, h0: Hypothesis, h1: Hypothesis) -> f64 {
    bayes_factor(&data.unwrap(), &black_box(h0), &black_box(h1)).unwrap().ln_bf10()
}

/// At the loosest tolerance that really achieves 1e-12, with the number of evaluations.
fn report_integral(
    name: &str,
    ln_f: impl Fn(f64) -> f64 + Copy,
    range: Interval,
    peak: Peak,
    exact: f64,
) {
    let run = |tolerance| integrate(ln_f, black_box(range), peak, tolerance).unwrap();
    let achieves = |tolerance: &f64| (run(*tolerance).ln_value - exact.ln()).abs() < 1e-12;
    let tolerance = (3..15).map(|digits| 0.1f64.powi(digits)).find(achieves).unwrap();
    let time = microseconds(100, || (0..100).for_each(|_| _ = black_box(run(tolerance))));
    println!("{name} {time} {}", run(tolerance).evaluations);
}

fn main() {
    let Some(path) = std::env::var_os("DECIBAN_INPUTS") else { return };
    let mut file =
        csv::ReaderBuilder::new().has_headers(false).delimiter(b' ').from_path(path).unwrap();
    let inputs: Vec<Input> = file.deserialize().map(Result::unwrap).collect();
    let (zero, cauchy, stretched) =
        (Hypothesis::point(0.0), TStatistic::DEFAULT_H1, Correlation::DEFAULT_H1);
    let t_test = |name, h0, h1| {
        report(name, &inputs, |(t, n, ..)| ln_bf10(TStatistic::one_sample(t, n), h0, h1))
    };
    t_test("ttest", zero, cauchy);
    t_test("one-sided", zero, cauchy.within(0.0, f64::INFINITY));
    t_test("informed", zero, Hypothesis::student(0.35, 0.102, 3.0));
    t_test("interval-null", cauchy.within(-0.1, 0.1), cauchy.outside(-0.1, 0.1));
    let r_test =
        |name, h1| report(name, &inputs, |(_, n, r, _)| ln_bf10(Correlation::new(r, n), zero, h1));
    r_test("correlation", stretched);
    r_test("correlation-one-sided", stretched.within(0.0, 1.0));
    report("binomial", &inputs, |(_, n, _, k)| {
        ln_bf10(Binomial::new(k, n), Hypothesis::point(0.5), Hypothesis::beta(1.0, 1.0))
    });
    report("proportions", &inputs, |(_, n, _, k)| {
        let data = TwoProportions::new(n + 3 * k, 5 * n, 5 * n / 2, 5 * n);
        ln_bf10(data, zero, TwoProportions::DEFAULT_H1)
    });
    report("log-gammas", &inputs, |(_, n, _, k)| {
        let (k, n) = (k as f64, n as f64);
        libm::lgamma(k + 1.0) + libm::lgamma(n - k + 1.0) - libm::lgamma(n + 2.0) + n * 2f64.ln()
    });

    let (unit, bell) = (Peak { at: 0.0, width: 1.0 }, (2.0 * PI).sqrt());
    report_integral("smooth", |x| -0.5 * x * x, Interval::REAL, unit, bell);
    report_integral(
        "peaked",
        |x| -0.5e6 * (x - 0.3) * (x - 0.3),
        Interval::UNIT,
        Peak { at: 0.3, width: 1e-3 },
        1e-3 * bell,
    );
    let student = PI.sqrt() * libm::tgamma(1.25) / libm::tgamma(1.75);
    report_integral(
        "heavy-tailed",
        |x| -1.75 * (x * x).ln_1p(),
        Interval::REAL,
        Peak { at: 0.0, width: 0.5 },
        student,
    );
}
