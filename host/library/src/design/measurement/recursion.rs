//! What a table does when the standard deviation is known, by following the density of the sum
//! from one look to the next (Armitage, McPherson and Rowe 1969).

use std::f64::consts::TAU;

use deciban::sequential::measurement::Cutoffs;

use super::Behaviour;
use super::lots::tail;
use super::problem::in_sds;

/// A normal density is left out beyond this many standard deviations, where its tail is 1e-17.
const REACH: f64 = 8.5;

/// The width of a panel of five Gauss-Legendre points, in standard deviations of a step. Halving
/// it moves the risks of usual plans by less than 1e-8.
const PANEL: f64 = 1.5;

/// Runs that go on are dropped once they are this rare.
const NEGLIGIBLE: f64 = 1e-14;

/// For a lot `distance` inside the upper limit, with the lower limit `width` below that.
///
/// Doubts about the spread are left out.
pub fn behaviour(table: &[Cutoffs], distance: f64, width: f64) -> Behaviour {
    let decides = |row: &Cutoffs| (row.reject_below, row.accept_from) != (i32::MIN, i32::MAX);
    let looks: Vec<_> = (1u32..).map(f64::from).zip(table).filter(|look| decides(look.1)).collect();
    // Values of the sum of the units' distances from the upper limit, in order, with their chances.
    let (mut going_on, mut before) = (vec![(0.0, 1.0)], 0.0);
    let mut found = Behaviour::default();
    for (index, &(n, row)) in looks.iter().enumerate() {
        let (drift, sd) = ((n - before) * distance, (n - before).sqrt());
        let sum_at = |cutoff| n * in_sds(cutoff).min(width / 2.0);
        let (low, high) = (sum_at(row.reject_below), sum_at(row.accept_from));
        let mirrored = |sum: f64| n * width - sum;
        for &(sum, chance) in &going_on {
            let above = |bound: f64| tail((bound - sum - drift) / sd);
            found.accepts += chance * (above(high) - above(mirrored(high)));
            found.rejects += chance * (tail((sum + drift - low) / sd) + above(mirrored(low)));
            found.mean_n += chance * (n - before);
        }
        let Some(&(next, _)) = looks.get(index + 1) else { break };
        let (Some(lowest), Some(highest)) = (going_on.first(), going_on.last()) else { break };
        let reachable = (lowest.0 + drift - REACH * sd, highest.0 + drift + REACH * sd);
        let panel = PANEL * sd.min((next - n).sqrt());
        let stretches = [(low, high), (mirrored(high), mirrored(low))].into_iter();
        going_on = stretches
            .flat_map(|(from, to)| points(from.max(reachable.0), to.min(reachable.1), panel))
            .map(|(sum, weight)| (sum, weight * density(&going_on, sum - drift, sd)))
            .filter(|point| point.1 > NEGLIGIBLE * NEGLIGIBLE.sqrt())
            .collect();
        before = n;
        if going_on.iter().map(|point| point.1).sum::<f64>() < NEGLIGIBLE {
            break;
        }
    }
    found
}

/// The density at `at` of the `sums` plus normal noise.
fn density(sums: &[(f64, f64)], at: f64, sd: f64) -> f64 {
    let [from, to] = [-REACH, REACH].map(|side| sums.partition_point(|sum| sum.0 < at + side * sd));
    let bell = |&(sum, chance): &(f64, f64)| chance * (-0.5 * ((at - sum) / sd).powi(2)).exp();
    sums[from..to].iter().map(bell).sum::<f64>() / (sd * TAU.sqrt())
}

/// Points in order with their weights, in panels no wider than `widest`.
fn points(from: f64, to: f64, widest: f64) -> impl Iterator<Item = (f64, f64)> {
    let node = |sign: f64| (5.0 + sign * 2.0 * (10.0f64 / 7.0).sqrt()).sqrt() / 3.0;
    let weight = |sign: f64| (322.0 - sign * 13.0 * 70f64.sqrt()) / 900.0;
    let [inner, outer] = [-1.0, 1.0].map(|sign| (node(sign), weight(sign)));
    let rule = [(-outer.0, outer.1), (-inner.0, inner.1), (0.0, 128.0 / 225.0), inner, outer];
    let panels = ((to - from) / widest).ceil().max(0.0);
    let half = (to - from) / panels / 2.0;
    (0..panels as u32).flat_map(move |panel| {
        let middle = from + half * f64::from(2 * panel + 1);
        rule.map(|(node, weight)| (middle + half * node, half * weight))
    })
}
