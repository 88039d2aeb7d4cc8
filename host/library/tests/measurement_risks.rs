//! The figures of plans on measurements, against methods that the design does not use.

use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

use deciban::sequential::Verdict;
use deciban::sequential::measurement::MeasurementMonitor;
use deciban_host::design::measurement::{Family, Look, MeasurementDesign};
use deciban_host::design::{Batch, Design, PlanRequest};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, Normal};

const USUAL: [f64; 4] = [0.01, 0.05, 0.05, 0.10];

fn design(
    [aql, rql, alpha, beta]: [f64; 4],
    within: &str,
    sigma: Option<f64>,
    batch: u64,
) -> MeasurementDesign {
    let request = PlanRequest {
        aql: Some(aql),
        rql: Some(rql),
        alpha: Some(alpha),
        beta: Some(beta),
        distribution: Some(Family::Normal),
        within: within.parse().ok(),
        sigma: sigma.map(|sigma| sigma.to_string().parse().unwrap()),
        batch: Some(Batch::Of(batch)),
        ..PlanRequest::default()
    };
    let Design::Measurement(design) = request.design().unwrap() else { panic!("another kind") };
    let claimed = design.margin.added_to(design.risks);
    assert!(claimed.alpha <= alpha && claimed.beta <= beta, "{claimed:?}");
    design
}

fn tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

fn bell(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

/// The root of a function that falls from 0 to `end`.
fn solve(end: f64, f: impl Fn(f64) -> f64) -> f64 {
    (1..60).fold(0.0, |x, bit| Some(x + end / 2f64.powi(bit)).filter(|&x| f(x) > 0.0).unwrap_or(x))
}

/// The chance of each verdict at n, for a distance that falls evenly between `from` and `to`.
fn shares(design: &MeasurementDesign, n: u64, from: f64, to: f64) -> [f64; 2] {
    let none = Look { n, accept_from: None, reject_below: None };
    let look = design.table.iter().find(|look| look.n == n).unwrap_or(&none);
    let below = |cutoff: f64| ((cutoff - from) / (to - from)).clamp(0.0, 1.0);
    [look.accept_from.map_or(0.0, |k| 1.0 - below(k)), look.reject_below.map_or(0.0, below)]
}

/// Chances of accepting and rejecting and the mean n, with a known sd and limits at ±`half`, by
/// convolution on an even grid of sums.
fn by_convolution(design: &MeasurementDesign, mean: f64, half: f64) -> [f64; 3] {
    const CELL: f64 = 0.02;
    let step: Vec<_> = (-350..=350).map(|cell| CELL * bell(f64::from(cell) * CELL)).collect();
    let (mut chances, mut lowest, mut found) = (vec![1.0], 0.0, [0.0; 3]);
    for n in 1..=design.max_n {
        found[2] += chances.iter().sum::<f64>();
        let mut next = vec![0.0; chances.len() + step.len()];
        for (from, chance) in chances.iter().enumerate().filter(|cell| *cell.1 > 1e-14) {
            next[from..].iter_mut().zip(&step).for_each(|(to, step)| *to += chance * step);
        }
        lowest += mean - 350.0 * CELL;
        for (cell, chance) in next.iter_mut().enumerate() {
            let room = n as f64 * half - (lowest + cell as f64 * CELL).abs();
            let [from, to] = [-0.5, 0.5].map(|side| (room + side * CELL) / n as f64);
            let [accepts, rejects] = shares(design, n, from, to);
            (found[0], found[1]) = (found[0] + *chance * accepts, found[1] + *chance * rejects);
            *chance *= 1.0 - accepts - rejects;
        }
        chances = next;
    }
    found
}

/// The same with an unknown sd and one limit. Given the distance of n units, that of the first
/// n - 1 depends on one angle, whose density is a power of its cosine whatever the lot is.
fn by_recursion_on_t(design: &MeasurementDesign, distance: f64) -> [f64; 3] {
    const CELLS: usize = 1200;
    let edge = |cell: f64| {
        let x = (2.0 * cell / CELLS as f64 - 1.0) * (1.0 - 1e-9);
        2.0 * x / (1.0 - x.abs())
    };
    let cell_of =
        |d: f64| (((d / (2.0 + d.abs()) + 1.0) * CELLS as f64 / 2.0) as usize).min(CELLS - 1);
    // The chance that a run with its distance in each cell has not stopped.
    let (mut going_on, mut found) = (vec![1.0; CELLS], [0.0, 0.0, 2.0]);
    for n in 2..=design.max_n {
        let size = n as f64;
        let reach = FRAC_PI_2.min(6.0 / size.sqrt());
        let angles: Vec<_> =
            (-150..150).map(|i| (reach * (f64::from(i) + 0.5) / 150.0).sin_cos()).collect();
        let weights: Vec<_> = angles.iter().map(|angle| angle.1.powf(size - 3.0)).collect();
        let ratios = (1..400).map(|i| f64::from(i) / 400.0 * (1.0 + 6.0 / size.sqrt()));
        let sds: Vec<_> = ratios
            .map(|s| (s, s.powf(size - 2.0) * ((1.0 - s * s) * (size - 1.0) / 2.0).exp()))
            .collect();
        let total: f64 = sds.iter().map(|sd| sd.1).sum();
        let above = |d: f64| {
            sds.iter()
                .map(|(s, weight)| weight * tail(size.sqrt() * (d * s - distance)))
                .sum::<f64>()
                / total
        };
        let mut higher = 1.0;
        let next = (0..CELLS).map(|cell| {
            let [from, d, to] = [0.0, 0.5, 1.0].map(|part| edge(cell as f64 + part));
            let [accepts, rejects] = shares(design, n, from, to);
            let before = |&(sin, cos): &(f64, f64)| {
                going_on
                    [cell_of(((size - 2.0) / (size - 1.0)).sqrt() * (d - sin / size.sqrt()) / cos)]
            };
            let mean = angles
                .iter()
                .zip(&weights)
                .map(|(angle, weight)| weight * before(angle))
                .sum::<f64>();
            let arrives = if n == 2 { 1.0 } else { mean / weights.iter().sum::<f64>() };
            let beyond = if arrives > 0.0 || higher > 1e-12 { above(to) } else { 0.0 };
            let chance = arrives * (std::mem::replace(&mut higher, beyond) - beyond);
            let parts = [accepts, rejects, 1.0 - accepts - rejects];
            found = [0, 1, 2].map(|part| found[part] + chance * parts[part]);
            arrives * parts[2]
        });
        going_on = next.collect();
    }
    found
}

/// The share that the kernel's monitor accepts, its standard error, and the mean n.
fn by_simulation(design: &MeasurementDesign, mean: f64, sd: f64, step: f64) -> [f64; 3] {
    const RUNS: u32 = 100_000;
    let fresh = MeasurementMonitor::new(design.plan, &design.cutoffs).unwrap();
    let (mut random, lot) = (ChaCha8Rng::seed_from_u64(2027), Normal::new(mean, sd).unwrap());
    let (mut accepts, mut mean_n) = (0.0, 0.0);
    for _ in 0..RUNS {
        let mut monitor = fresh.clone();
        while monitor.observe((lot.sample(&mut random) / step).round() * step).unwrap().is_none() {}
        accepts += f64::from(monitor.verdict() == Some(Verdict::Accept)) / f64::from(RUNS);
        mean_n += f64::from(monitor.sums().n) / f64::from(RUNS);
    }
    [accepts, (accepts * (1.0 - accepts) / f64::from(RUNS)).sqrt(), mean_n]
}

/// Simulates a good lot and a bad one, given as mean and sd, and holds them to the plan's claims.
fn check_claims(design: &MeasurementDesign, [good, bad]: [(f64, f64); 2]) {
    let claimed = design.margin.added_to(design.risks);
    let [good, bad] = [good, bad].map(|(mean, sd)| by_simulation(design, mean, sd, 1e-9));
    println!("{claimed:.4?}: good {good:.4?}, bad {bad:.4?}");
    assert!(1.0 - good[0] < claimed.alpha + 3.0 * good[1] && bad[0] < claimed.beta + 3.0 * bad[1]);
    assert!(good[2] < 1.025 * claimed.asn_aql && bad[2] < 1.025 * claimed.asn_rql);
}

#[test]
fn the_usual_plans_are_short() {
    let known = design(USUAL, "-inf,3", Some(1.0), 1);
    assert!(known.risks.asn_aql <= 9.5 && known.risks.asn_rql <= 11.0 && known.fixed.n == 19);
    let unknown = design(USUAL, "3,inf", None, 1);
    assert!(
        unknown.risks.asn_aql <= 31.5 && unknown.risks.asn_rql <= 27.5 && unknown.fixed.n == 55
    );
}

#[test]
fn with_a_known_sd() {
    let cases = [
        (USUAL, 40.0, 1),
        ([0.004, 0.023, 0.025, 0.07], 2.9, 1),
        ([0.03, 0.09, 0.1, 0.01], 2.5, 4),
        ([0.0007, 0.2, 0.01, 0.02], 5.0, 1),
    ];
    for (asked, half, batch) in cases {
        let design = design(asked, &format!("-{half},{half}"), Some(1.0), batch);
        let mean = |rate| half - solve(half, |room| tail(room) + tail(2.0 * half - room) - rate);
        let means = [asked[0], asked[1]].map(mean);
        let ([good, bad], stated) =
            (means.map(|mean| by_convolution(&design, mean, half)), design.risks);
        let pairs = [
            (good[1], stated.alpha),
            (bad[0], stated.beta),
            (good[2], stated.asn_aql),
            (bad[2], stated.asn_rql),
        ];
        assert!(
            pairs.iter().all(|(found, stated)| (found / stated - 1.0).abs() < 5e-4),
            "{pairs:?}"
        );
        check_claims(&design, means.map(|mean| (-mean, 1.0)));
    }
}

#[test]
fn with_an_unknown_sd_and_one_limit() {
    for (asked, batch) in [([0.02, 0.13, 0.04, 0.08], 1), ([0.003, 0.11, 0.001, 0.01], 3)] {
        let design = design(asked, "7,inf", None, batch);
        let distances = [asked[0], asked[1]].map(|rate| solve(9.0, |z| tail(z) - rate));
        let ([good, bad], stated) =
            (distances.map(|z| by_recursion_on_t(&design, z)), design.risks);
        println!("{stated:.5?} {:.5?}: good {good:.5?}, bad {bad:.5?}", design.margin);
        assert!((good[1] - stated.alpha).abs() < design.margin.alpha);
        assert!((bad[0] - stated.beta).abs() < design.margin.beta);
        assert!(
            (good[2] / stated.asn_aql - 1.0).abs() < 0.01
                && (bad[2] / stated.asn_rql - 1.0).abs() < 0.01
        );
        check_claims(&design, distances.map(|z| (7.0 + 0.3 * z, 0.3)));
    }
}

#[test]
fn with_two_limits_at_splits_that_the_design_has_not_tried() {
    for (asked, batch) in [([0.007, 0.06, 0.05, 0.1], 1), ([0.04, 0.22, 0.1, 0.03], 1), (USUAL, 60)]
    {
        let design = design(asked, "0,1", None, batch);
        for share in [1e-4, 0.006, 0.05, 0.17, 0.38, 0.5] {
            let lot = |rate: f64| {
                let [near, far] =
                    [1.0 - share, share].map(|part| solve(9.0, |z| tail(z) - part * rate));
                (near / (near + far), 1.0 / (near + far))
            };
            check_claims(&design, [lot(asked[0]), lot(asked[1])]);
        }
    }
}

#[test]
fn beta_holds_for_rounded_readings() {
    let distance = solve(9.0, |z| tail(z) - USUAL[1]);
    for sigma in [Some(1.0), None] {
        let design = design(USUAL, "-inf,0", sigma, 1);
        for step in [0.1, 0.5, 1.0, 2.0, 4.0] {
            let [accepts, error, _] = by_simulation(&design, -distance, 1.0, step);
            println!("sigma {sigma:?}, step {step}: beta {accepts:.4}");
            assert!(accepts < USUAL[3] + 3.0 * error);
        }
    }
}
