//! Counts of any size, against every order of their units and against Ville's inequality.

mod common;

use std::collections::{BTreeMap, HashSet};

use common::{Folder, MICROBIT, seeded, stop, uniform};
use deciban::Error;
use deciban::sequential::{ChartedPlan, Counts, Monitor, Outcome, Plan, Rule, Verdict};
use deciban_host::design::{Batch, Design, GivenTable, PlanRequest, Stage, TableRow, compile};
use proptest::prelude::*;

type Decisions = HashSet<Option<Verdict>>;

/// The decisions of all orders of `passes` and `failures` after `from`, read off the printed table.
fn of_all_orders(design: &Design, from: Counts, passes: u64, failures: u64) -> Decisions {
    let Design::Acceptance(design) = design else { unreachable!() };
    let mut found = Decisions::new();
    let mut going_on = HashSet::from([0]);
    for taken in 1..=passes + failures {
        let n = from.n + taken;
        going_on = going_on.iter().flat_map(|&failed| [failed, failed + 1]).collect();
        going_on.retain(|&failed| failed <= failures && taken - failed <= passes);
        if n < design.min_n || !n.is_multiple_of(design.batch) {
            continue;
        }
        going_on.retain(|failed| {
            let row = design.table[((from.failures + failed) as usize).min(design.table.len() - 1)];
            let rejects = (row.reject_until >= Some(n)).then_some(Verdict::Reject);
            let accepts = row.accept_from.filter(|&from| n >= from).map(|_| Verdict::Accept);
            rejects.or(accepts).inspect(|&verdict| _ = found.insert(Some(verdict))).is_none()
        });
    }
    found.extend((!going_on.is_empty()).then_some(None));
    found
}

/// Feeds rows of all sizes, and returns how many that ran past a look were taken and refused.
fn check_rows(design: &Design, rule: impl Rule, is_monotone: bool, seed: u64) -> [u32; 2] {
    let (mut monitor, mut random) = (Monitor::new(rule).unwrap(), uniform(seed));
    let (schedule, mut seen) = (design.acceptance().unwrap().plan.schedule, [0; 2]);
    for _ in 0..150 {
        let mut size = |most: f64| (most * random().powi(3)) as u64;
        let (passes, failures) = (size(1.5 * schedule.max_n as f64), size(14.0));
        let before = monitor.counts();
        let expected = of_all_orders(design, before, passes, failures);
        let after =
            Counts { n: before.n + passes + failures, failures: before.failures + failures };
        match monitor.record(passes, failures) {
            Ok(verdict) => {
                assert_eq!(Decisions::from([verdict]), expected, "{before} to {after}");
                assert_eq!((monitor.verdict(), monitor.counts()), (verdict, after));
                seen[0] += u32::from(passes + failures > schedule.batch.max(schedule.min_n));
            }
            Err(error) => {
                assert!(matches!(error, Error::SplitsBatch { .. }) && monitor.counts() == before);
                assert!(expected.len() > 1 || !is_monotone, "{before} to {after}: {expected:?}");
                seen[1] += 1;
            }
        }
        if monitor.verdict().is_none() {
            let expected = of_all_orders(design, monitor.counts(), 1, 0);
            assert_eq!(Decisions::from([monitor.observe(Outcome::Pass)]), expected);
        }
        if monitor.verdict().is_some() {
            monitor.restart();
        }
    }
    seen
}

fn check_forms(request: &PlanRequest, is_monotone: bool, seed: u64) -> [u32; 2] {
    let design = request.design().unwrap();
    let (plan, chart) = (
        design.acceptance().unwrap().plan,
        compile(&design.acceptance().unwrap().boundaries, usize::MAX).unwrap(),
    );
    if request.table.is_none() && request.stages.is_none() {
        check_rows(&design, plan, is_monotone, seed);
    }
    check_rows(&design, &chart, is_monotone, seed + 1);
    check_rows(&design, ChartedPlan { plan, chart }, is_monotone, seed + 2)
}

fn stated(aql: f64, rql: f64) -> PlanRequest {
    PlanRequest { aql: Some(aql), rql: Some(rql), ..PlanRequest::default() }
}

/// A batch size, and a minimum n in batches.
fn looks() -> impl Strategy<Value = (u64, u64)> {
    (prop_oneof![Just(1), 2..12u64], prop_oneof![2 => Just(0), 1 => 1..4u64])
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn under_thresholds(
        aql in prop_oneof![1 => Just(0.0), 6 => 0.01..0.15], gap in 0.08..0.3,
        (batch, unseen) in looks(), seed: u32,
    ) {
        let request = PlanRequest { batch: Some(Batch::Of(batch)), min_n: 5 * unseen * batch, ..stated(aql, aql + gap) };
        check_forms(&request, true, seed.into());
    }

    #[test]
    fn under_a_sampling_plan_in_stages(
        steps in prop::collection::vec((3..9u64, 0..2u64, 0..3u64), 1..5),
        (batch, unseen) in looks(), seed: u32,
    ) {
        let (mut stages, mut last) = (Vec::new(), Stage { n: 0, accept: None, reject: Some(2) });
        for (batches, more_accepted, more_tolerated) in steps {
            let accept = if more_accepted == 0 { last.accept } else { Some(last.accept.map_or(0, |a| a + 1)) };
            let reject = (last.reject.unwrap() + more_tolerated).max(accept.unwrap_or(0) + 1);
            last = Stage { n: last.n + batches * batch, accept, reject: Some(reject) };
            stages.push(last);
        }
        stages.push(Stage { n: last.n + 3 * batch, accept: Some(last.reject.unwrap() - 1), ..last });
        let (batch, min_n) = (Some(Batch::Of(batch)), unseen * batch);
        check_forms(&PlanRequest { stages: Some(stages), batch, min_n, ..stated(0.05, 0.3) }, true, seed.into());
    }

    /// Here more failures may fare better than fewer, so a row may be refused though all orders agree.
    #[test]
    fn under_any_table(
        rows in prop::collection::vec((0..25u64, 1..25u64), 1..7), (batch, unseen) in looks(), seed: u32,
    ) {
        let row = |(failures, &(until, gap)): (u64, &(u64, u64))| {
            TableRow { failures, accept_from: Some(until + gap), reject_until: Some(until) }
        };
        let mut table: Vec<_> = (0..).zip(&rows).map(row).collect();
        let reject_until = Some(50u64.next_multiple_of(batch));
        table.push(TableRow { failures: rows.len() as u64, accept_from: None, reject_until });
        let (batch, min_n) = (Some(Batch::Of(batch)), unseen * batch);
        let request = PlanRequest { table: Some(GivenTable::Rows(table)), batch, min_n, ..stated(0.05, 0.3) };
        let design = request.design().unwrap();
        check_rows(&design, compile(&design.acceptance().unwrap().boundaries, usize::MAX).unwrap(), false, seed.into());
    }

    /// On the chart as on the plan, also far past the maximum n and right at the thresholds.
    #[test]
    fn any_batch_decides_by_its_thresholds(
        ln_rql in -28.0..-0.5f64, share in prop_oneof![1 => Just(0.0), 9 => 0.01..0.6],
        alpha in 0.001..0.3, beta in 0.001..0.3, seed: u64,
    ) {
        let (aql, rql) = (share * ln_rql.exp(), ln_rql.exp());
        let request = PlanRequest { alpha: Some(alpha), beta: Some(beta), batch: Some(Batch::Any), ..stated(aql, rql) };
        let design = request.design().unwrap();
        let (plan, chart) = (design.acceptance().unwrap().plan, compile(&design.acceptance().unwrap().boundaries, usize::MAX).unwrap());
        let (per_failure, per_pass) = ((rql / aql).ln(), (-aql).ln_1p() - (-rql).ln_1p());
        let mut random = uniform(seed);
        for _ in 0..200 {
            let failures = (1e5 * random().powi(5)) as u64;
            let gain = if failures == 0 { 0.0 } else { failures as f64 * per_failure };
            let passes = ((gain.min(1e3 + 5.0 * failures as f64) + 16.0 * (random() - 0.5)) / per_pass) as u64;
            let ln_bf10 = gain - passes as f64 * per_pass;
            let expected = match ln_bf10 {
                _ if ln_bf10 >= -alpha.ln() => Some(Verdict::Reject),
                _ if ln_bf10 <= beta.ln() => Some(Verdict::Accept),
                _ => (passes + failures >= plan.schedule.max_n).then_some(Verdict::Undecided),
            };
            prop_assert_eq!(Monitor::new(plan).unwrap().record(passes, failures), Ok(expected));
            prop_assert_eq!(Monitor::new(&chart).unwrap().record(passes, failures), Ok(expected));
        }
    }
}

#[test]
fn the_rows_drawn_are_both_taken_and_refused() {
    let [taken, refused] = check_forms(&stated(0.01, 0.05), true, 1);
    assert!(taken > 20 && refused > 20, "{taken} and {refused}");
}

/// The chances of accept and reject when rows of these sizes repeat, summed over binomial terms.
fn chances(rule: impl Rule, sizes: &[u64], rate: f64) -> [f64; 2] {
    let mut monitor = Monitor::new(rule).unwrap();
    let (mut going_on, mut found, mut n) = (BTreeMap::from([(0, 1.0)]), [0.0; 2], 0);
    for &size in sizes.iter().cycle() {
        for (failures, reached) in std::mem::take(&mut going_on) {
            let mut ln_chance = size as f64 * (-rate).ln_1p();
            for more in 0..=size {
                let chance = reached * ln_chance.exp();
                ln_chance += ((size - more) as f64 / (more + 1) as f64 * rate / (1.0 - rate)).ln();
                assert_eq!(monitor.resume(Counts { n, failures }), Ok(None));
                match monitor.record(size - more, more).unwrap() {
                    Some(Verdict::Accept) => found[0] += chance,
                    Some(Verdict::Reject) => found[1] += chance,
                    None => *going_on.entry(failures + more).or_default() += chance,
                    other => assert_eq!(other, Some(Verdict::Undecided)),
                }
            }
        }
        n += size;
        if going_on.values().sum::<f64>() < 1e-14 {
            break;
        }
    }
    found
}

#[test]
fn any_batch_holds_its_risks_for_every_pattern_of_rows() {
    let patterns: [&[u64]; 7] = [&[1], &[7], &[56], &[1, 90, 13], &[150], &[60, 9000], &[20_000]];
    for (aql, rql, alpha, beta, max_n) in [
        (0.01, 0.05, 0.05, 0.1, None),
        (0.1, 0.2, 0.25, 0.01, None),
        (0.01, 0.05, 0.05, 0.1, Some(70)),
    ] {
        let request = PlanRequest { alpha: Some(alpha), beta: Some(beta), ..stated(aql, rql) };
        let Design::Acceptance(design) =
            PlanRequest { batch: Some(Batch::Any), max_n, ..request }.design().unwrap()
        else {
            unreachable!()
        };
        let chart = compile(&design.boundaries, usize::MAX).unwrap();
        for sizes in patterns {
            let [good, bad] = [aql, rql].map(|rate| chances(&chart, sizes, rate));
            assert!(good[1] <= alpha && bad[0] <= beta, "{sizes:?}: {good:?} and {bad:?}");
            assert!(max_n.is_some() || good[0] + good[1] > 1.0 - 1e-6, "{sizes:?}: {good:?}");
            if sizes == [1] {
                let exact = design.performance.risks;
                assert!((good[1] - exact.alpha).abs() + (bad[0] - exact.beta).abs() < 1e-12);
            }
        }
        let in_code = Plan::from_risks(aql, rql, alpha, beta);
        assert!(
            chances(in_code, &[25], aql)[1] <= alpha && chances(in_code, &[25], rql)[0] <= beta
        );
    }
}

#[test]
fn the_log_of_a_bit_error_tester_runs_on_host_and_board() {
    let clean = "1031250000000,0\n1031249999871,0\n1031249999742,0\n1031249999613,0\n";
    for (options, rows, expected) in [
        ("--below 1e-12", clean, ("accept", 3_093_749_999_613, 0)),
        ("--below 1e-12", "1000000000000,0\n999,1\n", ("reject", 1_000_000_000_999, 1)),
        ("--aql 1e-9 --rql 5e-9 --batch any", "1e9,2\n3e9,2\n", ("accept", 4_000_000_000, 4)),
        ("--aql 1% --rql 5% --batch any", "30,1\n1e9,2e7\n", ("accept", 1_000_000_030, 20_000_001)),
        ("--aql 1% --rql 5% --batch any", "1e9,3e7\n", ("reject", 1_000_000_000, 30_000_000)),
    ] {
        let folder = Folder::with_plan(options);
        folder.write("log", format!("bits,errors\n{rows}"));
        for board in [String::new(), format!("--qemu {}", MICROBIT.display())] {
            let run =
                folder.json(&format!("run plan.toml log --failures errors --trials bits {board}"));
            assert_eq!(stop(&run), expected, "{options} {board}");
        }
    }
}
