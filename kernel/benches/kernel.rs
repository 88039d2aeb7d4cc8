//! The kernel's functions on small and large inputs. Names end in the integrand evaluations.

#[allow(dead_code)]
#[path = "../tests/integrals/mod.rs"]
mod integrals;

use std::cell::Cell;
use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use deciban::quadrature::{Peak, TOLERANCE, area, integrate};
use deciban::special::{ln_beta, ln_gamma, ln_incomplete_beta};
use deciban::{
    Binomial, Correlation, Error, Estimate, Hypothesis, Interval, Likelihood, Pairs, Posterior,
    TStatistic, TwoProportions, bayes_factor,
};

fn special_functions(c: &mut Criterion) {
    for (size, a, b, x) in [("small", 3.5, 8.0, 0.25), ("large", 3e9, 7e9, 0.300_002)] {
        c.bench_function(&format!("ln_gamma/{size}"), |bench| {
            bench.iter(|| ln_gamma(black_box(a)))
        });
        c.bench_function(&format!("ln_beta/{size}"), |bench| {
            bench.iter(|| ln_beta(black_box(a), black_box(b)))
        });
        c.bench_function(&format!("ln_incomplete_beta/{size}"), |bench| {
            bench.iter(|| ln_incomplete_beta(black_box(a), black_box(b), black_box(x)))
        });
    }
}

fn integrator(c: &mut Criterion) {
    let mut case = |name: &str, ln_f: fn(f64) -> f64, range: Interval, width: f64| {
        let run = || integrate(ln_f, black_box(range), Peak { at: 0.0, width }, TOLERANCE).unwrap();
        c.bench_function(&format!("integrate/{name}/{}", run().evaluations), |bench| {
            bench.iter(run)
        });
    };
    case("smooth", |x| -0.5 * x * x, Interval::REAL, 1.0);
    case("peaked", |x| -0.5e12 * x * x, Interval::new(-0.3, 0.7), 1e-6);
    case("heavy-tailed", |x| -(x * x).ln_1p(), Interval::REAL, 1.0);
    for (name, problem) in integrals::standard::all() {
        let run = || area(|x| problem.at(x), black_box(problem.range), 1e-10).unwrap();
        c.bench_function(&format!("area/{name}/{}", run().evaluations), |bench| bench.iter(run));
    }
}

fn test(
    c: &mut Criterion,
    name: &str,
    data: Result<impl Likelihood, Error>,
    h0: Hypothesis,
    h1: Hypothesis,
) {
    let data = data.unwrap();
    let counting = counting::Counting { likelihood: &data, evaluations: Cell::new(0) };
    bayes_factor(&counting, &h0, &h1).unwrap();
    c.bench_function(&format!("{name}/{}", counting.evaluations.get()), |bench| {
        bench.iter(|| bayes_factor(black_box(&data), black_box(&h0), black_box(&h1)))
    });
}

fn tests(c: &mut Criterion) {
    let (zero, half, flat) =
        (Hypothesis::point(0.0), Hypothesis::point(0.5), Hypothesis::beta(1.0, 1.0));
    let (cauchy, stretched) = (TStatistic::DEFAULT_H1, Correlation::DEFAULT_H1);
    for (size, n) in [("small", 12u64), ("medium", 100), ("large", 10_000_000)] {
        let rate = Binomial::new(n / 2 + n.isqrt(), n);
        test(c, &format!("binomial/{size}"), rate, half, flat);
        // This has a closed form, which a wrapper that counts evaluations would bypass.
        c.bench_function(&format!("binomial one-sided/{size}"), |bench| {
            bench.iter(|| bayes_factor(&black_box(rate)?, &half, &flat.within(0.5, 1.0)))
        });
        test(c, &format!("binomial normal prior/{size}"), rate, half, Hypothesis::normal(0.6, 0.1));
        let rates = TwoProportions::new(n / 2 + n.isqrt(), n, n / 2, n);
        test(c, &format!("proportions/{size}"), rates, zero, TwoProportions::DEFAULT_H1);
        let t = TStatistic::one_sample(2.5, n);
        test(c, &format!("ttest/{size}"), t, zero, cauchy);
        test(c, &format!("ttest one-sided/{size}"), t, zero, cauchy.within(0.0, f64::INFINITY));
        test(c, &format!("ttest informed/{size}"), t, zero, Hypothesis::student(0.35, 0.102, 3.0));
        test(
            c,
            &format!("ttest interval null/{size}"),
            t,
            cauchy.within(-0.1, 0.1),
            cauchy.outside(-0.1, 0.1),
        );
        let r = Correlation::new(2.0 / (n as f64).sqrt(), n);
        test(c, &format!("correlation/{size}"), r, zero, stretched);
        test(c, &format!("correlation one-sided/{size}"), r, zero, stretched.within(0.0, 1.0));
        let se = (n as f64).sqrt().recip();
        test(c, &format!("normal/{size}"), Estimate::normal(2.0 * se, se), zero, cauchy);
        test(
            c,
            &format!("student/{size}"),
            Estimate::student(2.0 * se, se, n as f64),
            zero,
            cauchy,
        );
        c.bench_function(&format!("posterior summary/{size}"), |bench| {
            bench.iter(|| Posterior::new(&black_box(t)?, &cauchy)?.summary(0.95))
        });
    }
}

fn moments(c: &mut Criterion) {
    let mut pairs = Pairs::new();
    c.bench_function("push a pair", |bench| {
        bench.iter(|| black_box(&mut pairs).push(black_box(1.5), black_box(2.5)))
    });
}

mod counting {
    use std::cell::Cell;

    use deciban::quadrature::Peak;
    use deciban::{Interval, Likelihood, Step};

    pub struct Counting<'a, L> {
        pub likelihood: &'a L,
        pub evaluations: Cell<u32>,
    }

    impl<L: Likelihood> Likelihood for Counting<'_, L> {
        fn range(&self) -> Interval {
            self.likelihood.range()
        }

        fn peak(&self) -> Option<Peak> {
            self.likelihood.peak()
        }

        fn rounding(&self) -> f64 {
            self.likelihood.rounding()
        }

        fn is_log_concave(&self) -> bool {
            self.likelihood.is_log_concave()
        }

        fn ln_at(&self, step: Step) -> f64 {
            self.evaluations.update(|count| count + 1);
            self.likelihood.ln_at(step)
        }

        fn shortcut(&self, null: f64, alternative: deciban::Family, kept: Interval) -> Option<f64> {
            self.likelihood.shortcut(null, alternative, kept)
        }
    }
}

criterion_group!(benches, special_functions, integrator, tests, moments);
criterion_main!(benches);
