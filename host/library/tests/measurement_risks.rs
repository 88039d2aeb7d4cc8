//! The figures of plans on measurements, against methods that the design does not use.

use std::f64::consts::{FRAC_PI_2, SQRT_2, TAU};

use deciban::Interval;
use deciban::sequential::Verdict;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor};
use deciban_host::design::measurement::{Family, Look, MeasurementDesign};
use deciban_host::design::{Batch, Design, PlanRequest, Requirement};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, Normal};

type Monitor<'a> = MeasurementMonitor<&'a [Cutoffs]>;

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

fn look(design: &MeasurementDesign, n: u64) -> Look {
    let none = Look { n, accept_from: None, reject_below: None };
    design.table.binary_search_by_key(&n, |look| look.n).map_or(none, |row| design.table[row])
}

/// The chance of each verdict at a look, for a distance that falls evenly between `from` and `to`.
fn shares(look: Look, from: f64, to: f64) -> [f64; 2] {
    let below = |cutoff: f64| ((cutoff - from) / (to - from)).clamp(0.0, 1.0);
    [look.accept_from.map_or(0.0, |k| 1.0 - below(k)), look.reject_below.map_or(0.0, below)]
}

/// The look at n after this many failures, by the manual's rule.
fn look_after(design: &MeasurementDesign, n: u64, failures: usize) -> Look {
    let (Requirement { aql, rql, alpha, .. }, look) = (design.requested, look(design, n));
    let (failures, passes) = (failures as i32, n as i32 - failures as i32);
    let bf10 = (rql / aql).powi(failures) * ((1.0 - rql) / (1.0 - aql)).powi(passes);
    let rejecting = if n == design.max_n { 1.0 } else { (1.0 / alpha).max(100.0) };
    let rejects = bf10 >= rejecting && look.accept_from.or(look.reject_below).is_some();
    let reject_below = if rejects { Some(f64::INFINITY) } else { look.reject_below };
    Look { n, accept_from: look.accept_from.filter(|_| bf10 < 1.0), reject_below }
}

/// Chances of accepting and rejecting and the mean n, with a known sd and limits at ±`half`, by
/// convolution on an even grid of sums for each number of failures.
fn by_convolution(design: &MeasurementDesign, mean: f64, half: f64) -> [f64; 3] {
    const CELL: f64 = 0.05;
    const REACH: i32 = 130;
    let [passing, failing] = [1.0, -1.0].map(|side| {
        let cells = (-REACH..=REACH).map(|cell| f64::from(cell) * CELL);
        let share = |z: f64| (0.5 + side * (half - (mean + z).abs()) / CELL).clamp(0.0, 1.0);
        cells.map(|z| CELL * bell(z) * share(z)).collect::<Vec<_>>()
    });
    let (mut chances, mut lowest, mut found) = (vec![vec![1.0]], 0.0, [0.0; 3]);
    for n in 1..=design.max_n {
        found[2] += chances.iter().flatten().sum::<f64>();
        let mut next = vec![vec![0.0; chances[0].len() + passing.len()]; chances.len() + 1];
        for (failures, sums) in chances.iter().enumerate() {
            for (from, chance) in sums.iter().enumerate().filter(|cell| *cell.1 > 1e-13) {
                for (sums, step) in next[failures..].iter_mut().zip([&passing, &failing]) {
                    sums[from..].iter_mut().zip(step).for_each(|(to, step)| *to += chance * step);
                }
            }
        }
        lowest += mean - f64::from(REACH) * CELL;
        for (failures, sums) in next.iter_mut().enumerate() {
            let look = look_after(design, n, failures);
            for (cell, chance) in sums.iter_mut().enumerate().filter(|cell| *cell.1 > 0.0) {
                let room = n as f64 * half - (lowest + cell as f64 * CELL).abs();
                let [from, to] = [-0.5, 0.5].map(|side| (room + side * CELL) / n as f64);
                let [accepts, rejects] = shares(look, from, to);
                (found[0], found[1]) = (found[0] + *chance * accepts, found[1] + *chance * rejects);
                *chance *= 1.0 - accepts - rejects;
            }
        }
        next.pop_if(|sums| sums.iter().all(|&chance| chance <= 1e-13));
        if next.is_empty() {
            break;
        }
        chances = next;
    }
    found
}

/// The same with an unknown sd and one limit, from a million runs in floats without the monitor.
fn by_plain_runs(design: &MeasurementDesign, distance: f64) -> [f64; 3] {
    const RUNS: u32 = 1_000_000;
    let (mut random, lot) = (ChaCha8Rng::seed_from_u64(7), Normal::new(distance, 1.0).unwrap());
    let mut totals = [0.0; 3];
    for _ in 0..RUNS {
        let (mut sum, mut squares, mut failures) = (0.0, 0.0, 0);
        for n in 1.. {
            let (room, size) = (lot.sample(&mut random), n as f64);
            (sum, squares, failures) =
                (sum + room, squares + room * room, failures + usize::from(room < 0.0));
            let distance = sum / size / ((squares - sum * sum / size) / (size - 1.0)).sqrt();
            let Look { accept_from, reject_below, .. } = look_after(design, n, failures);
            let accepts = accept_from.is_some_and(|from| distance >= from);
            if accepts || reject_below.is_some_and(|below| distance < below) {
                totals[usize::from(!accepts)] += 1.0;
                totals[2] += size;
                break;
            }
        }
    }
    totals.map(|total| total / f64::from(RUNS))
}

/// The same for a lot with hardly a failure. Given the distance of n units, that of the first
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
            let [accepts, rejects] = shares(look(design, n), from, to);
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

/// The share that the kernel's monitor accepts, its standard error, and the mean n. `read` turns a
/// normal value into the one that is counted.
fn by_simulation(
    design: &MeasurementDesign,
    mean: f64,
    sd: f64,
    read: impl Fn(&Monitor, f64) -> f64,
) -> [f64; 3] {
    const RUNS: u32 = 100_000;
    let fresh = Monitor::new(design.plan, &design.cutoffs).unwrap();
    let (mut random, lot) = (ChaCha8Rng::seed_from_u64(2027), Normal::new(mean, sd).unwrap());
    let (mut accepts, mut mean_n) = (0.0, 0.0);
    for _ in 0..RUNS {
        let mut monitor = fresh.clone();
        while monitor.observe(read(&monitor, lot.sample(&mut random))).unwrap().is_none() {}
        accepts += f64::from(monitor.verdict() == Some(Verdict::Accept)) / f64::from(RUNS);
        mean_n += f64::from(monitor.sums().n) / f64::from(RUNS);
    }
    [accepts, (accepts * (1.0 - accepts) / f64::from(RUNS)).sqrt(), mean_n]
}

/// Holds a plan's figures to those of another method, whose variance is `noise` times a risk.
fn check_figures(design: &MeasurementDesign, [good, bad]: [[f64; 3]; 2], noise: f64) {
    let (stated, margin) = (design.risks, design.margin);
    println!("{stated:.6?} {margin:.6?}: good {good:.6?}, bad {bad:.6?}");
    for (found, risk, margin) in
        [(good[1], stated.alpha, margin.alpha), (bad[0], stated.beta, margin.beta)]
    {
        assert!((found - risk).abs() < margin.min(0.03 * risk).hypot(3.0 * (noise * risk).sqrt()));
    }
    for (found, mean_n) in [(good[2], stated.asn_aql), (bad[2], stated.asn_rql)] {
        assert!((found / mean_n - 1.0).abs() < 0.01);
    }
}

/// Simulates a good lot and a bad one, given as mean and sd, and holds them to the plan's claims.
fn check_claims(design: &MeasurementDesign, [good, bad]: [(f64, f64); 2]) {
    let claimed = design.margin.added_to(design.risks);
    let [good, bad] =
        [good, bad].map(|(mean, sd)| by_simulation(design, mean, sd, |_, value| value));
    println!("{claimed:.4?}: good {good:.4?}, bad {bad:.4?}");
    assert!(1.0 - good[0] < claimed.alpha + 3.0 * good[1] && bad[0] < claimed.beta + 3.0 * bad[1]);
    assert!(good[2] < 1.025 * claimed.asn_aql && bad[2] < 1.025 * claimed.asn_rql);
}

#[test]
fn the_usual_plans_are_short() {
    let known = design(USUAL, "-inf,3", Some(1.0), 1);
    assert!(known.risks.asn_aql <= 12.5 && known.risks.asn_rql <= 12.0 && known.fixed.n == 19);
    let unknown = design(USUAL, "3,inf", None, 1);
    assert!(
        unknown.risks.asn_aql <= 34.0 && unknown.risks.asn_rql <= 28.5 && unknown.fixed.n == 55
    );
}

#[test]
fn with_a_known_sd() {
    let cases = [
        (USUAL, 40.0, 1),
        ([0.004, 0.023, 0.025, 0.07], 2.9, 1),
        ([0.03, 0.09, 0.1, 0.01], 2.5, 4),
        ([0.0007, 0.2, 0.01, 0.02], 5.0, 1),
        ([0.02, 0.17, 1e-4, 0.05], 4.0, 1),
    ];
    for (asked, half, batch) in cases {
        let design = design(asked, &format!("-{half},{half}"), Some(1.0), batch);
        let mean = |rate| half - solve(half, |room| tail(room) + tail(2.0 * half - room) - rate);
        let means = [asked[0], asked[1]].map(mean);
        check_figures(&design, means.map(|mean| by_convolution(&design, mean, half)), 0.0);
        check_claims(&design, means.map(|mean| (-mean, 1.0)));
    }
}

#[test]
fn with_an_unknown_sd_and_one_limit() {
    let [plain, exact]: [fn(&MeasurementDesign, f64) -> _; 2] = [by_plain_runs, by_recursion_on_t];
    for (asked, batch, method, noise) in [
        (USUAL, 1, plain, 1e-6),
        ([0.02, 0.13, 0.04, 0.08], 1, plain, 1e-6),
        ([0.003, 0.11, 0.001, 0.01], 3, plain, 1e-6),
        ([1e-8, 3e-5, 0.04, 0.08], 1, exact, 0.0),
    ] {
        let design = design(asked, "7,inf", None, batch);
        let distances = [asked[0], asked[1]].map(|rate| solve(9.0, |z| tail(z) - rate));
        check_figures(&design, distances.map(|z| method(&design, z)), noise);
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
        for step in [0.1, 0.25, 0.5, 1.0, 2.0, 4.0] {
            let rounded = |_: &Monitor, value: f64| (value / step).round() * step;
            let [accepts, error, _] = by_simulation(&design, -distance, 1.0, rounded);
            println!("sigma {sigma:?}, step {step}: beta {accepts:.4}");
            assert!(accepts < USUAL[3] + 3.0 * error);
        }
    }
}

/// The sensor's range ends at the limit, so nothing is known of how far out a failure lies.
#[test]
fn beta_holds_with_stand_ins() {
    let distance = solve(9.0, |z| tail(z) - USUAL[1]);
    for sigma in [Some(1.0), None] {
        let design = design(USUAL, "-inf,0", sigma, 1);
        let read = |monitor: &Monitor, value| match value {
            0.0.. => monitor.stand_in(Interval::new(0.0, f64::INFINITY)).unwrap(),
            _ => value,
        };
        let [accepts, error, _] = by_simulation(&design, -distance, 1.0, read);
        println!("sigma {sigma:?}: beta {accepts:.4}");
        assert!(accepts < USUAL[3] + 3.0 * error);
    }
}

#[test]
fn a_skewed_lot_is_accepted_as_often_as_stated() {
    // A share p of Rayleigh values is above sqrt(-2 ln p).
    let design = design(USUAL, &format!("-inf,{}", (-2.0 * USUAL[1].ln()).sqrt()), None, 1);
    let rayleigh = |_: &Monitor, z: f64| (-2.0 * tail(z).ln()).sqrt();
    let [accepts, ..] = by_simulation(&design, 0.0, 1.0, rayleigh);
    assert!((accepts - design.departures.skewed.unwrap()).abs() < 0.015, "{accepts}");
}
