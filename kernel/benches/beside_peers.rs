//! deciban's side of `benchmarks/peers`: times the file of inputs that `DECIBAN_INPUTS` names.
//!
//! Beside criterion's report, prints a line `result NAME MEAN` by which the programs are compared.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use deciban::{
    Binomial, Correlation, Error, Hypothesis, Likelihood, TStatistic, TwoProportions, bayes_factor,
};

/// A t, its n, an r, and a number of successes.
type Input = (f64, u64, f64, u64);

fn inputs() -> Vec<Input> {
    let Some(path) = std::env::var_os("DECIBAN_INPUTS") else { return vec![(2.0, 50, 0.27, 32)] };
    let parse = |line: &str| {
        let cells: Vec<f64> = line.split(' ').map(|cell| cell.parse().unwrap()).collect();
        (cells[0], cells[1] as u64, cells[2], cells[3] as u64)
    };
    std::fs::read_to_string(path).unwrap().lines().map(parse).collect()
}

fn ln_bf10(data: Result<impl Likelihood, Error>, h0: Hypothesis, h1: Hypothesis) -> f64 {
    bayes_factor(&data.unwrap(), &black_box(h0), &black_box(h1)).unwrap().ln_bf10()
}

/// One iteration takes all the inputs.
fn time(c: &mut Criterion, name: &str, work: impl Fn(Input) -> f64) {
    let inputs = inputs();
    let all = || inputs.iter().map(|&input| work(black_box(input))).sum::<f64>();
    println!("result {name} {}", all() / inputs.len() as f64);
    c.bench_function(name, |bench| bench.iter(all));
}

fn analyses(c: &mut Criterion) {
    let (zero, cauchy, stretched) =
        (Hypothesis::point(0.0), TStatistic::DEFAULT_H1, Correlation::DEFAULT_H1);
    for (name, h0, h1) in [
        ("ttest", zero, cauchy),
        ("one-sided", zero, cauchy.within(0.0, f64::INFINITY)),
        ("one-sided-against", zero, cauchy.within(f64::NEG_INFINITY, 0.0)),
        ("informed", zero, Hypothesis::student(0.35, 0.102, 3.0)),
        ("interval-null", cauchy.within(-0.1, 0.1), cauchy.outside(-0.1, 0.1)),
    ] {
        time(c, name, |(t, n, ..)| ln_bf10(TStatistic::one_sample(t, n), h0, h1));
    }
    for (name, h1) in
        [("correlation", stretched), ("correlation-one-sided", stretched.within(0.0, 1.0))]
    {
        time(c, name, |(_, n, r, _)| ln_bf10(Correlation::new(r, n), zero, h1));
    }
    time(c, "binomial", |(_, n, _, k)| {
        ln_bf10(Binomial::new(k, n), Hypothesis::point(0.5), Hypothesis::beta(1.0, 1.0))
    });
    time(c, "proportions", |(_, n, _, k)| {
        let data = TwoProportions::new(n + 3 * k, 5 * n, 5 * n / 2, 5 * n);
        ln_bf10(data, zero, TwoProportions::DEFAULT_H1)
    });
    time(c, "log-gammas", |(_, n, _, k)| {
        let (k, n) = (k as f64, n as f64);
        libm::lgamma(k + 1.0) + libm::lgamma(n - k + 1.0) - libm::lgamma(n + 2.0) + n * 2f64.ln()
    });
}

criterion_group!(benches, analyses);
criterion_main!(benches);
