//! Two proportions against whole-number arithmetic, and their symmetries at any size.

use deciban::{Classical, Hypothesis, Posterior, Tail, TwoProportions, bayes_factor};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn ways(n: u64, k: u64) -> f64 {
    (0..u128::from(k)).fold(1, |ways, i| ways * (u128::from(n) - i) / (i + 1)) as f64
}

/// Cells of any size up to 5e14, often empty or small.
fn cell() -> impl Strategy<Value = u64> {
    prop_oneof![0..3u64, 0..2000u64, (0.0..33.8f64).prop_map(|ln| ln.exp() as u64)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_tables_follow_the_definition([a, b, c, d] in [0..50u64, 0..50, 0..50, 0..50], theta in -5.0..5.0f64) {
        let (n1, n2, total) = (a + b, c + d, a + c);
        let counts = total.saturating_sub(n2)..=n1.min(total);
        let probability = |count: u64, theta: f64| {
            let weight = |k: u64| ways(n1, k) * ways(n2, total - k) * (theta * k as f64).exp();
            weight(count) / counts.clone().map(weight).sum::<f64>()
        };
        let data = TwoProportions::new(a, n1, c, n2)?;
        let found = bayes_factor(&data, &Hypothesis::point(0.0), &Hypothesis::point(theta))?.bf10();
        prop_assert!((found * probability(a, 0.0) / probability(a, theta) - 1.0).abs() < 1e-11);
        let all = counts.clone().map(|k| probability(k, theta));
        let rarer: f64 = all.filter(|&p| p <= probability(a, theta) * (1.0 + 1e-7)).sum();
        prop_assert!((data.p_value(theta, Tail::Both)? / rarer - 1.0).abs() < 1e-11);
    }

    #[test]
    fn a_table_may_be_mirrored_or_transposed([a, b, c, d] in [cell(), cell(), cell(), cell()], has_heavy_tails: bool) {
        let h1 = if has_heavy_tails { Hypothesis::cauchy(0.0, 1.0) } else { TwoProportions::DEFAULT_H1 };
        let (above, below) = (h1.within(0.0, f64::INFINITY), h1.within(f64::NEG_INFINITY, 0.0));
        let table = |[a, b, c, d]: [u64; 4]| TwoProportions::new(a, a + b, c, c + d).unwrap();
        let weigh = |cells, h1| bayes_factor(&table(cells), &Hypothesis::point(0.0), &h1).map(|found| found.ln_bf10());
        let expected = weigh([a, b, c, d], above)?;
        for found in [weigh([b, a, d, c], below)?, weigh([c, d, a, b], below)?, weigh([a, c, b, d], above)?] {
            prop_assert!((found - expected).abs() < 1e-10 * expected.abs().max(1.0), "{} is not {}", found, expected);
        }
        let data = table([a, b, c, d]);
        let posterior = Posterior::new(&data, &h1)?.summary(0.95)?;
        prop_assert!(posterior.lower < posterior.median && posterior.median < posterior.upper);
        let interval = data.confidence_interval(0.95)?;
        for (limit, tail) in [(interval.lower, Tail::Greater), (interval.upper, Tail::Less)] {
            prop_assert!(limit.is_infinite() || (data.p_value(limit, tail)? - 0.025).abs() < 1e-7);
        }
    }
}
