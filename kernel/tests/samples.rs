//! Streaming moments against exact integer arithmetic.

use deciban::{Classical, Error, OneMean, PairedMeans, PairedVariances, Pairs, Sample};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `n` times the sum of products about the means.
fn scatter(x: &[i64], y: &[i64]) -> f64 {
    let products: i64 = x.iter().zip(y).map(|(x, y)| x * y).sum();
    (x.len() as i64 * products - x.iter().sum::<i64>() * y.iter().sum::<i64>()) as f64
}

fn correlation(x: &[i64], y: &[i64]) -> f64 {
    scatter(x, y) / (scatter(x, x) * scatter(y, y)).sqrt()
}

/// `var(uv) / (var(u) var(v))` in two passes, on values that centring leaves whole.
fn inflation(u: &[i64], v: &[i64]) -> f64 {
    let n = u.len() as i128;
    let centred = |values: &[i64]| -> Vec<i128> {
        let total = i128::from(values.iter().sum::<i64>());
        values.iter().map(|&value| n * i128::from(value) - total).collect()
    };
    let variance = |values: &[i128]| {
        (n * values.iter().map(|x| x * x).sum::<i128>() - values.iter().sum::<i128>().pow(2)) as f64
            / (n * n) as f64
    };
    let (u, v) = (centred(u), centred(v));
    let products: Vec<i128> = u.iter().zip(&v).map(|(u, v)| u * v).collect();
    variance(&products) / (variance(&u) * variance(&v))
}

/// The third moment over the cube of the sd, in two passes.
fn skewness(values: &[i64]) -> f64 {
    let (n, total) = (values.len() as i128, i128::from(values.iter().sum::<i64>()));
    let moment = |power| {
        values.iter().map(|&value| (n * i128::from(value) - total).pow(power)).sum::<i128>() as f64
    };
    (n as f64).sqrt() * moment(3) / moment(2).powf(1.5)
}

fn pairs(values: impl IntoIterator<Item = (f64, f64)>) -> Pairs {
    let mut pairs = Pairs::new();
    values.into_iter().for_each(|(x, y)| pairs.push(x, y).unwrap());
    pairs
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn neither_offset_nor_unit_costs_a_digit(
        values in prop::collection::vec((-999..999i64, -999..999i64), 4..200),
        offset in prop_oneof![Just(0.0), Just(1e15)], power in -400..400,
    ) {
        let (x, y): (Vec<i64>, Vec<i64>) = values.iter().copied().unzip();
        let (sums, differences): (Vec<i64>, Vec<i64>) = values.iter().map(|(x, y)| (x + y, x - y)).unzip();
        let stored = |value: i64| (value as f64 + offset) * 2f64.powi(power);
        let found = pairs(values.iter().map(|&(x, y)| (stored(x), stored(y))));
        let mut variances = PairedVariances::new();
        values.iter().for_each(|&(x, y)| variances.push(stored(x), stored(y)).unwrap());
        let (mut mean, mut means) = (OneMean::new(), PairedMeans::new());
        x.iter().for_each(|&x| mean.push(stored(x)).unwrap());
        values.iter().for_each(|&(x, y)| means.push(stored(x), stored(y)).unwrap());
        let (n, gap) = (x.len() as f64, differences.iter().sum::<i64>() as f64);
        let checks = [
            (mean.test(0.0).unwrap().check.measure, skewness(&x)),
            (means.test(0.0).unwrap().check.measure, skewness(&differences)),
            (found.correlation().unwrap().estimate(), correlation(&x, &y)),
            (found.variance_correlation().unwrap().estimate(), correlation(&sums, &differences)),
            (variances.test().unwrap().inflation, inflation(&sums, &differences)),
            (found.t_against(0.0).unwrap().t(), gap * ((n - 1.0) / scatter(&differences, &differences)).sqrt()),
            (found.x().t_between(found.y(), 0.0).unwrap().t(), gap * ((n - 1.0) / (scatter(&x, &x) + scatter(&y, &y))).sqrt()),
        ];
        for (found, exact) in checks {
            prop_assert!((found - exact).abs() < 1e-13 * exact.abs().max(1.0), "{} is not {}", found, exact);
        }
    }
}

#[test]
fn rounding_noise_is_not_spread() {
    let shifted = pairs((1..50).map(|i| (f64::from(i) * 0.7, f64::from(i) * 0.7 + 0.1)));
    assert_eq!(shifted.t_against(0.0), Err(Error::Constant("the differences")));
    assert!(shifted.correlation().is_err() && shifted.variance_correlation().is_err());
}

#[test]
fn a_refused_value_changes_nothing() {
    let mut sample = Sample::new();
    sample.push(1.0).unwrap();
    let before = sample;
    assert!([f64::NAN, f64::INFINITY, 1e200].into_iter().all(|value| sample.push(value).is_err()));
    assert_eq!(sample, before);
    assert!(sample.t_against(0.0).is_err());
}

#[test]
fn halls_transformation_weakens_t_and_keeps_the_estimate() {
    // The mean is 1 and the sd 2. The skewness is 2 / sqrt(3), so a = 1 / sqrt(3).
    let mut values = OneMean::new();
    [0.0, 4.0, 0.0, 0.0].into_iter().for_each(|value| values.push(value).unwrap());
    let forms = values.test(4.0).unwrap();
    let expected = -3.0 + 3f64.sqrt() - 1.0 / 3.0 + 1.0 / (6.0 * 3f64.sqrt());
    assert!((forms.classic.t() + 3.0).abs() < 1e-14);
    assert!((forms.corrected.t() - expected).abs() < 1e-14);
    assert!((forms.corrected.estimate() + 1.5).abs() < 1e-14);
    // On the side of the long tail the classic test is already cautious.
    let forms = values.test(-2.0).unwrap();
    assert_eq!(forms.corrected, forms.classic);
}
