//! No design takes more units than the fixed plan with the same looks, curtailed.

mod common;

use common::{Folder, ONE_IN_FIVE, seeded};
use deciban_host::design::{Batch, Goal, Looks, PlanRequest};
use deciban_host::plan_file::PlanFile;
use proptest::prelude::*;

/// The mean n of a plan that stops at the first look where its verdict at (n, c) is certain.
fn curtailed_mean(n: u64, c: u64, looks: Looks, chance: impl Fn(u64, u64) -> f64) -> f64 {
    let (mut alive, mut mean) = (vec![0.0; c as usize + 2], 0.0);
    alive[0] = 1.0;
    for tested in 1..=n {
        mean += alive.iter().sum::<f64>();
        for found in (0..=c as usize).rev() {
            let failing = alive[found] * chance(tested - 1, found as u64);
            alive[found] -= failing;
            alive[found + 1] += failing;
        }
        if tested >= looks.min_n && tested % looks.batch == 0 {
            let is_certain = |found: u64| found > c || found + (n - tested) <= c;
            (0..=c + 1)
                .filter(|&found| is_certain(found))
                .for_each(|found| alive[found as usize] = 0.0);
        }
    }
    mean
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_design_loses_to_a_simple_plan(
        aql in 0.002..0.15, ratio in 2.0..6.0, alpha in 0.01..0.3, beta in 0.01..0.45,
        batch in prop::sample::select(vec![1u64, 1, 5, 20, 50, 100, 250]), unseen in prop_oneof![Just(0), 0..150u64],
        lots in prop_oneof![3 => Just(None), 1 => (1..4u64).prop_map(Some)],
    ) {
        let (lot_size, looks) = (lots.map(|lots| 500 * lots), Looks { min_n: unseen.next_multiple_of(batch), batch });
        let design = PlanRequest {
            aql: Some(aql), rql: Some(aql * ratio), alpha: Some(alpha), beta: Some(beta),
            batch: Some(Batch::Of(batch)), min_n: unseen, lot_size, ..PlanRequest::default()
        }.design().unwrap();
        PlanFile::parse(&PlanFile::new(&design, 0).to_toml().unwrap()).unwrap();
        let design = design.acceptance().unwrap();
        let (goal, risks) = (design.goal().unwrap(), design.performance.risks);
        let fixed = Goal::smallest_fixed(&*goal, looks).unwrap();
        prop_assert!(risks.alpha <= alpha && risks.beta <= beta);
        for (rate, mean) in goal.rates().into_iter().zip([risks.asn_aql, risks.asn_rql]) {
            let chance = |tested, found| match lot_size {
                Some(size) => ((rate * size as f64).round() - found as f64).max(0.0) / (size - tested) as f64,
                None => rate,
            };
            let simple = curtailed_mean(fixed.n, fixed.c, looks, chance);
            prop_assert!(mean <= simple * (1.0 + 1e-8), "{mean} is above {simple}");
        }
    }
}

#[test]
fn one_batch_is_taken_where_it_is_enough() {
    let plan = Folder::new().json("plan --aql 1.1% --rql 5.68% --beta 40% --batch 100");
    assert_eq!(plan["max_n"], 100);
}

#[test]
fn a_stage_may_be_unable_to_reject() {
    let plan = Folder::new().json(&format!("plan {ONE_IN_FIVE} --stages 2:0:#,3:1:2,5:2:3"));
    // Rejecting takes 2 failures in 3, or else 3 in 5, which one failure in 3 has already ruled out.
    // A run without a failure in its first 2 units is accepted there.
    let p = 0.01f64;
    let alpha = 3.0 * p * p * (1.0 - p) + p.powi(3);
    assert!((plan["alpha"].as_f64().unwrap() / alpha - 1.0).abs() < 1e-12, "{plan}");
    Folder::new().refuses(
        &format!("plan {ONE_IN_FIVE} --stages 50:0:3,100:3:#"),
        "the last stage must decide",
    );
}
