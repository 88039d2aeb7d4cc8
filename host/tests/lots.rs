//! Plans for a lot of known size, against a walk unit by unit and against shuffled lots.

mod common;

use std::io::Write;

use common::{Folder, ONE_IN_FIVE, assert_digits, seeded, stop, uniform};
use deciban::sequential::{Counts, FiniteLot, Outcome, SequentialTest, Verdict};
use deciban_host::design::{AcceptanceDesign, Batch, GivenTable, PlanRequest, TableRow};
use deciban_host::plan_file::PlanFile;
use deciban_station::Entry;
use proptest::prelude::*;

/// The chance of accepting and of rejecting, the mean n, the AOQ and the ATI, from the printed table.
fn walk(design: &AcceptanceDesign, defectives: u64) -> [f64; 5] {
    let (size, mut alive, mut sums) = (design.lot.unwrap().size, vec![1.0], [0.0; 5]);
    for n in 1..=design.max_n {
        let mut next = vec![0.0; alive.len() + 1];
        for (found, weight) in alive.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            let chance = (defectives - found as u64) as f64 / (size - n + 1) as f64;
            next[found] += weight * (1.0 - chance);
            next[found + 1] += weight * chance;
        }
        let looks = n >= design.min_n && n % design.batch == 0;
        for (found, weight) in
            next.iter_mut().enumerate().filter(|(_, weight)| looks && **weight > 0.0)
        {
            let row = design.table[found.min(design.table.len() - 1)];
            let left = (defectives - found as u64) as f64 / size as f64;
            let adds = match row {
                _ if row.reject_until >= Some(n) => [0.0, 1.0, n as f64, 0.0, size as f64],
                TableRow { accept_from: Some(from), .. } if n >= from => {
                    [1.0, 0.0, n as f64, left, n as f64]
                }
                _ => continue,
            };
            sums = std::array::from_fn(|i| sums[i] + *weight * adds[i]);
            *weight = 0.0;
        }
        alive = next;
    }
    assert!(alive.iter().all(|&weight| weight == 0.0), "the plan leaves runs undecided");
    sums
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-10 * expected + 1e-25, "{found} is not {expected}");
}

fn check_figures(design: &AcceptanceDesign) {
    let (lot, risks) = (design.lot.unwrap(), design.performance.risks);
    assert!(design.max_n <= lot.size);
    let (good, bad) = (walk(design, lot.good), walk(design, lot.bad));
    for (found, expected) in [
        (risks.alpha, good[1]),
        (risks.beta, bad[0]),
        (risks.asn_aql, good[2]),
        (risks.asn_rql, bad[2]),
    ] {
        assert_close(found, expected);
    }
    for row in &design.characteristic.as_ref().unwrap().oc {
        let [accept, _, mean_n, aoq, ati] = walk(design, row.defectives.unwrap());
        for (found, expected) in
            [(row.p_accept, accept), (row.asn, mean_n), (row.aoq, aoq), (row.ati.unwrap(), ati)]
        {
            assert_close(found, expected);
        }
    }
}

fn request(size: u64, aql: f64, rql: f64) -> PlanRequest {
    PlanRequest { lot_size: Some(size), aql: Some(aql), rql: Some(rql), ..PlanRequest::default() }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_risks_hold_for_every_number_of_defectives(
        size in 1..300u64, aql in 0.0..0.1, gap in 0.03..0.3, alpha in 0.001..0.2, beta in 0.001..0.3,
        batches in prop_oneof![2 => Just(0), 1 => 2..20u64], unseen in 0..3u64,
    ) {
        let batch = size.checked_div(batches).unwrap_or(1).max(1);
        let size = size.next_multiple_of(batch);
        let (alpha, beta, min_n) = (Some(alpha), Some(beta), (unseen * batch).min(size));
        let request = PlanRequest { alpha, beta, batch: Some(Batch::Of(batch)), min_n, ..request(size, aql, aql + gap) };
        let design = request.design().unwrap();
        let file = PlanFile::new(&design, 0);
        prop_assert_eq!(PlanFile::parse(&file.to_toml().unwrap()).unwrap(), file);
        let design = design.acceptance().unwrap();
        check_figures(design);
        let mut aoql = 0f64;
        for defectives in 0..=size {
            let ([accept, reject, _, aoq, _], rate) = (walk(design, defectives), defectives as f64 / size as f64);
            prop_assert!(rate > aql || Some(reject) <= alpha);
            prop_assert!(rate < aql + gap || Some(accept) <= beta);
            aoql = aoql.max(aoq);
        }
        assert_close(design.characteristic.as_ref().unwrap().aoql, aoql);
    }

    #[test]
    fn any_table_gets_its_exact_figures(rows in prop::collection::vec((0..25u64, 1..25u64), 1..7), size in 50..200u64) {
        let row = |(failures, &(until, gap)): (u64, &(u64, u64))| {
            TableRow { failures, accept_from: Some(until + gap), reject_until: Some(until) }
        };
        let mut table: Vec<_> = (0..).zip(&rows).map(row).collect();
        table.push(TableRow { failures: rows.len() as u64, accept_from: None, reject_until: Some(50) });
        let design = PlanRequest { table: Some(GivenTable::Rows(table)), ..request(size, 0.05, 0.3) }.design();
        check_figures(design.unwrap().acceptance().unwrap());
    }

    #[test]
    fn the_bayes_factor_is_the_product_of_the_draws(ln_size in 5.0..27.0f64, n in 1..100u64, share in 0.0..1.0) {
        let lot = FiniteLot::from_rates(ln_size.exp() as u64, 0.1, 0.25).unwrap();
        let failures = ((share * n as f64) as u64).min(lot.good);
        let ln_ratio = |bad: u64, good: u64, draws| (0..draws).map(|k| ((bad - k) as f64 / (good - k) as f64).ln()).sum::<f64>();
        let expected = ln_ratio(lot.bad, lot.good, failures) + ln_ratio(lot.size - lot.bad, lot.size - lot.good, n - failures);
        let found = lot.evidence(Counts { n, failures }).unwrap().ln_bf10();
        prop_assert!((found - expected).abs() < 1e-10, "{found} is not {expected}");
    }
}

#[test]
fn shuffled_lots_meet_the_stated_figures() {
    const RUNS: u32 = 20_000;
    for (size, aql, rql) in [(730, 0.013, 0.061), (90, 0.04, 0.17)] {
        let design = request(size, aql, rql).design().unwrap();
        let (mut test, mut random) =
            (PlanFile::new(&design, 0).kind().test(usize::MAX, None).unwrap(), uniform(size));
        let (design, start) = (design.acceptance().unwrap(), test.state());
        let (lot, risks) = (design.lot.unwrap(), design.performance.risks);
        for (defectives, wrong, risk, mean_n) in [
            (lot.good, Verdict::Reject, risks.alpha, risks.asn_aql),
            (lot.bad, Verdict::Accept, risks.beta, risks.asn_rql),
        ] {
            let (mut errors, mut units) = (0.0, 0.0);
            for _ in 0..RUNS {
                test.restore(start, None).unwrap();
                while test.verdict().is_none() {
                    let Counts { n, failures } = test.state().counts();
                    let fails = random() * ((size - n) as f64) < (defectives - failures) as f64;
                    test.take(Entry::Single(if fails { Outcome::Fail } else { Outcome::Pass }))
                        .unwrap();
                }
                errors += f64::from(test.verdict() == Some(wrong)) / f64::from(RUNS);
                units += test.state().counts().n as f64 / f64::from(RUNS);
            }
            assert!(
                (errors - risk).abs() < 4.0 * (risk / f64::from(RUNS)).sqrt(),
                "{errors} is not {risk}"
            );
            assert!((units / mean_n - 1.0).abs() < 0.02, "{units} is not {mean_n}");
        }
    }
}

#[test]
fn a_lot_takes_fewer_units() {
    for (size, most, fixed) in [(500, [70.5, 48.1], 123), (200, [59.9, 37.9], 89)] {
        let plan = Folder::new().json(&format!("plan {ONE_IN_FIVE} --lot-size {size}"));
        assert!(
            plan["asn_aql"].as_f64() < Some(most[0]) && plan["asn_rql"].as_f64() < Some(most[1])
        );
        assert_eq!(plan["fixed"]["n"], fixed);
    }
    let seven_percent = FiniteLot::from_rates(100, 0.029, 0.07).unwrap();
    assert_eq!((seven_percent.good, seven_percent.bad), (2, 7));
    assert_eq!(
        FiniteLot::from_rates(100, 0.29, 0.301),
        Ok(FiniteLot { size: 100, good: 29, bad: 31 })
    );
}

/// Five defectives in 100 all escape 45 draws with C(55, 5) / C(100, 5) = 4.62%, and 44 with 5.07%.
#[test]
fn a_demonstration_counts_on_the_lot() {
    let folder = Folder::new();
    let plan = folder.json("plan --below 5% --lot-size 100 --output plan.toml");
    assert_eq!(plan["max_n"], 45);
    assert_digits(&plan["beta"], "0.0462");
    let text = folder.write("log", "pass\n".repeat(45)).run("run plan.toml log").stdout;
    assert!(
        text.contains("demonstrates a failure rate below 5%") && text.contains("lot of 100"),
        "{text}"
    );
    assert_eq!(folder.json("plan --below 0.1% --lot-size 20")["max_n"], 19);
    folder.refuses("plan --below 5% --lot-size 20 --allow 1", "no plan within a lot of 20");
}

#[test]
fn the_rest_of_the_log_is_held_against_the_lot() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --lot-size 500"));
    let run = |passes, failures| {
        folder
            .write("log", "pass\n".repeat(passes) + &"fail\n".repeat(failures))
            .json("run plan.toml log")
    };
    assert_eq!(stop(&run(400, 6)), ("accept", 52, 0));
    assert_eq!(run(475, 25)["reason"], "contradicted");
}

#[test]
fn a_log_longer_than_the_lot_is_not_accepted() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --lot-size 100 --max-invalid 1"));
    let run = |log: String, options| {
        folder.write("log", log).run(&format!("run plan.toml log {options}"))
    };
    let passes = |count| "pass\n".repeat(count);
    assert_eq!(run(passes(100), "").code, 0);
    for log in [passes(101), passes(100) + "NA\n", "NA\n".to_owned() + &passes(100)] {
        let finished = run(log, "");
        assert_eq!(finished.code, 12);
        assert!(finished.stdout.contains("has 101 units, and the plan is for a lot of 100"));
    }
    assert_eq!(run(passes(300), "--record saved").code, 12);
    assert_eq!(folder.json("replay saved")["reason"], "contradicted");
    let two_lots = "lot,result\n".to_owned() + &"A,pass\n".repeat(100) + &"B,pass\n".repeat(101);
    assert_eq!(run(two_lots.clone(), "--where lot=A").code, 0);
    assert_eq!(run(two_lots, "--each lot").code, 12);

    let rejected = run("fail\n".repeat(101), "");
    assert_eq!(rejected.code, 10);
    assert!(rejected.stdout.contains("Caution: The log has 101 units"), "{}", rejected.stdout);
}

#[test]
fn a_live_row_that_overfills_the_lot_is_refused() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --lot-size 100"));
    for (rows, code) in [("0,100", 0), ("0,101", 2), ("0,20\n0,81", 2), ("101,101", 10)] {
        let mut command = folder.command("run plan.toml - --failures f --trials n");
        let (reader, mut writer) = std::io::pipe().unwrap();
        writeln!(writer, "f,n\n{rows}").unwrap();
        drop(writer);
        let output = command.stdin(reader).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{rows}");
        let is_explained = String::from_utf8_lossy(&output.stderr).contains("for a lot of 100");
        assert!(is_explained || code != 2, "{rows}");
    }
}

#[test]
fn what_a_lot_has_no_room_for_is_refused() {
    for (options, cause) in [
        ("--lot-size 0", "--lot-size must be from 1"),
        ("--lot-size 50 --min-n 60", "beyond --lot-size"),
        ("--lot-size 80 --stages 50:0:3,100:3:4", "beyond --lot-size"),
        ("--lot-size 100 --batch 51", "no plan within a lot of 100"),
        ("--lot-size 500 --batch any", "--batch any cannot be used with --lot-size"),
    ] {
        Folder::new().refuses(&format!("plan {ONE_IN_FIVE} {options}"), cause);
    }
    Folder::new().refuses("plan --aql 1% --rql 1.1% --lot-size 1e7", "leave out --lot-size");
    assert_eq!(
        Folder::new().json(&format!("plan {ONE_IN_FIVE} --lot-size 60 --max-n 900"))["max_n"],
        60
    );
}

/// Without a failure allowed, the AOQ is p (1 - p)^n, whose peak is at p = 1 / (n + 1).
#[test]
fn a_process_has_its_characteristic_on_request() {
    let plan = Folder::new().json("plan --below 5% --oc");
    assert_eq!(plan["max_n"], 59);
    assert_digits(&plan["aoql_at"], "0.01667");
    assert_close(plan["aoql"].as_f64().unwrap(), (59f64 / 60.0).powi(59) / 60.0);
}
