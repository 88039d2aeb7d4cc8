//! Plans for failures in an exposure, against a Poisson process that knows nothing of ticks.

mod common;

use common::{Folder, assert_digits, seeded, uniform};
use deciban::sequential::{SequentialTest, Verdict};
use deciban_host::design::{Batch, Design, EventsDesign, PlanRequest};
use deciban_host::plan_file::PlanFile;
use deciban_station::Entry;
use proptest::prelude::*;

const MTBF: &str = "--mtbf 2000,1000 --alpha 10% --beta 10%";
const COLUMNS: &str = "--failures failures --exposure hours";

fn request(aql: f64, rql: f64) -> PlanRequest {
    PlanRequest { events: true, aql: Some(aql), rql: Some(rql), ..PlanRequest::default() }
}

fn events(design: &Design) -> &EventsDesign {
    let Design::Events(design) = design else { panic!("it is no plan for events") };
    design
}

/// The chances of 0, 1, 2, ... events, until they are negligible.
fn poisson(mean: f64) -> Vec<f64> {
    let mut ln_chance = -mean;
    let chance = |k: u32| {
        ln_chance += if k > 0 { (mean / f64::from(k)).ln() } else { 0.0 };
        ln_chance.exp()
    };
    (0..(mean + 12.0 * mean.sqrt()) as u32 + 30).map(chance).collect()
}

/// The chance of accepting and the mean exposure by the printed table, deciding at `times`.
///
/// If it `watches` between them, a failure that is bound to reject there does so at once.
fn follow(design: &EventsDesign, rate: f64, times: &[f64], watches: bool) -> [f64; 2] {
    let (mut alive, mut now, mut accepted, mut exposure) = (vec![1.0], 0.0, 0.0, 0.0);
    for &time in times {
        let step = poisson(rate * (time - now));
        let rejecting = design.table.iter().position(|row| row.reject_until >= Some(time)).unwrap();
        let mut next = vec![0.0; rejecting];
        for (failures, weight) in alive.iter().enumerate() {
            for (added, chance) in step.iter().enumerate() {
                // The exposure until a stop is the mean of the failures until then, over the rate.
                let counted = if watches { added.min(rejecting - failures) } else { added };
                exposure += weight * chance * counted as f64 / rate;
                if let Some(sum) = next.get_mut(failures + added) {
                    *sum += weight * chance;
                }
            }
        }
        for (weight, row) in next.iter_mut().zip(&design.table) {
            if row.accept_from.is_some_and(|from| time >= from) {
                accepted += std::mem::take(weight);
            }
        }
        (alive, now) = (next, time);
    }
    [accepted, exposure]
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_figures_are_those_of_a_poisson_process(
        ln_rate in -20.0..3.0f64, ratio in 1.7..8.0, alpha in 0.01..0.3, beta in 0.01..0.3, is_batched: bool,
    ) {
        let (aql, rql) = (ln_rate.exp() / ratio, ln_rate.exp());
        let batch = is_batched.then(|| Batch::Of((0.7 / rql).ceil() as u64));
        let design = PlanRequest { alpha: Some(alpha), beta: Some(beta), batch, ..request(aql, rql) }.design().unwrap();
        let design = events(&design);
        let mut times: Vec<f64> = match design.batch {
            Some(size) => (1..=(design.max_n / size).round() as u32).map(|k| f64::from(k) * size).collect(),
            None => design.table.iter().flat_map(|row| [row.accept_from, row.reject_until]).flatten().collect(),
        };
        times.sort_by(f64::total_cmp);
        times.dedup();
        let ([good, at_aql], [bad, at_rql]) = (follow(design, aql, &times, !is_batched), follow(design, rql, &times, !is_batched));
        let risks = design.risks;
        prop_assert!(risks.alpha <= alpha && risks.beta <= beta);
        for (found, expected) in [(risks.alpha, 1.0 - good), (risks.beta, bad), (risks.asn_aql, at_aql), (risks.asn_rql, at_rql)] {
            prop_assert!((found - expected).abs() < 2e-8 * expected + 1e-13, "{found} is not {expected}");
        }
    }
}

/// The share of wrong verdicts and the mean exposure, with rows that `next_row` makes. It is given
/// the exposure after which the test would accept.
fn simulate(
    design: &Design,
    wrong: Verdict,
    mut next_row: impl FnMut(f64) -> (f64, u64),
) -> [f64; 2] {
    const RUNS: u32 = 20_000;
    let mut test = PlanFile::new(design, 0).kind().test(usize::MAX, None).unwrap();
    let (design, start, mut sums) = (events(design), test.state(), [0.0; 2]);
    for _ in 0..RUNS {
        let mut now = 0.0;
        test.restore(start, None).unwrap();
        while test.verdict().is_none() {
            let end = design.table[test.state().counts().failures as usize].accept_from.unwrap();
            let (exposure, failures) = next_row(end - now);
            let passes = (exposure * design.clock.ticks_per_unit as f64).ceil() as u64;
            test.take(Entry::Batch { passes, failures }).unwrap();
            now += exposure;
        }
        sums = [sums[0] + f64::from(test.verdict() == Some(wrong)), sums[1] + now];
    }
    sums.map(|sum| sum / f64::from(RUNS))
}

#[test]
fn simulated_products_meet_the_stated_figures_and_coarse_rows_hold_the_risks() {
    let (aql, rql) = (0.37, 0.93);
    let (design, mut random) = (request(aql, rql).design().unwrap(), uniform(11));
    let risks = events(&design).risks;
    for (rate, wrong, risk, mean) in [
        (aql, Verdict::Reject, risks.alpha, risks.asn_aql),
        (rql, Verdict::Accept, risks.beta, risks.asn_rql),
    ] {
        let (mut wait, margin) = (|| -(1.0 - random()).ln() / rate, 4.0 * (risk / 20_000.0).sqrt());
        let until_failure =
            |left: f64| Some((wait(), 1)).filter(|row| row.0 < left).unwrap_or((left, 0));
        let [errors, exposure] = simulate(&design, wrong, until_failure);
        assert!(
            (errors - risk).abs() < margin && (exposure / mean - 1.0).abs() < 0.02,
            "{errors} {exposure}"
        );
        for size in [0.3, 1.0, 5.0, 30.0, 100.0] {
            let row = |_| {
                let times = std::iter::successors(Some(wait()), |time| Some(time + wait()));
                (size, times.take_while(|&time| time < size).count() as u64)
            };
            let [errors, _] = simulate(&design, wrong, row);
            assert!(errors < risk + margin, "{errors} in rows of {size}");
        }
    }
}

#[test]
fn hours_may_be_fractional_summed_or_shared() {
    let folder = Folder::new();
    let plan = folder.json(&format!("plan {MTBF} --output plan.toml"));
    for (field, digits) in [
        (&plan["table"][0]["accept_from"], "4397"),
        (&plan["asn_aql"], "11470"),
        (&plan["asn_rql"], "9167"),
        (&plan["fixed"]["n"], "20128"),
    ] {
        assert_digits(field, digits);
    }
    let run = |rows: &str, options: &str| {
        folder
            .write("log", format!("hours,failures\n{rows}"))
            .json(&format!("run plan.toml log {COLUMNS} {options}"))
    };
    let going_on = run("1500.25,1\n0,1\n1000.5,0\n", "");
    assert_eq!(
        (&going_on["verdict"], &going_on["n"], &going_on["failures"]),
        (&"undecided".into(), &2500.75.into(), &2.into())
    );
    let expected = 2.0 * 2f64.ln() - 2500.75 / 2000.0;
    assert!((going_on["ln_bf10"].as_f64().unwrap() - expected).abs() < 1e-9);
    assert_eq!(going_on["accept_at"], plan["table"][2]["accept_from"]);
    for (rows, options) in [
        ("1500.25,1\n1500.25,2\n2500.75,2\n", "--cumulative"),
        ("150.025,2\n100.05,0\n", "--on-test 10"),
    ] {
        assert_eq!(run(rows, options)["ln_bf10"], going_on["ln_bf10"]);
    }
    let left = going_on["to_accept"].as_f64().unwrap();
    assert_eq!(run(&format!("2500.75,2\n{left},0\n"), "")["verdict"], "accept");
    assert_eq!(run(&format!("2500.75,2\n{},0\n", left - 1e-3), "")["verdict"], "undecided");
    // Far past the longest test, it is the rate that counts.
    assert_eq!(
        [run("600000,300\n", ""), run("600000,600\n", "")].map(|run| run["verdict"].clone()),
        ["accept", "reject"]
    );
    assert!(run("5000,1\n", "")["cautions"][0].as_str().unwrap().contains("4396.87"));
    assert_eq!(run("5000,0\n100,30\n", "")["reason"], "contradicted");
}

/// Half the 90% points of chi-squared with 2 and 6 degrees of freedom are 2.302585 and 5.322320.
#[test]
fn a_demonstration_has_the_textbook_length() {
    assert_digits(&Folder::new().json("plan --mtbf 1000 --confidence 90%")["max_n"], "2302.585");
    let folder = Folder::new();
    assert_digits(
        &folder.json("plan --events --below 2 --confidence 90% --allow 2 --output plan.toml")["max_n"],
        "2.661160",
    );
    for (rows, code) in [("1,1\n1,1\n1,0\n", 0), ("1,1\n1,1\n1,1\n", 10), ("1,1\n1,1\n", 11)] {
        folder.write("log", format!("hours,failures\n{rows}"));
        assert_eq!(folder.run(&format!("run plan.toml log {COLUMNS}")).code, code, "{rows}");
    }
}

#[test]
fn what_does_not_go_with_exposure_is_refused() {
    let folder = Folder::with_plan(MTBF);
    folder.json("plan --aql 1% --rql 5% --output units.toml");
    folder.write("log", "hours,failures\n10,0\n").write("negative", "hours,failures\n10,0\n-1,0\n");
    for (line, cause) in [
        ("plan --mtbf 1000,2000", "a good product's and then a bad one's"),
        ("plan --mtbf 2000,0", "above 0"),
        ("plan --mtbf 2000,1000 --aql 1%", "--aql cannot be used with --mtbf"),
        ("plan --mtbf 2000,1000 --max-n 5000", "need a --max-n of"),
        ("plan --events --aql 2 --rql 1", "--aql must be from 0 to below --rql"),
        ("plan --aql 0.5 --rql 1", "Write the AQL with its % sign"),
        ("run plan.toml log --failures failures --trials hours", "--failures and --exposure"),
        ("run units.toml log --failures failures --exposure hours", "this one counts units"),
        ("run plan.toml negative --failures failures --exposure hours", "cannot be negative"),
    ] {
        folder.refuses(line, cause);
    }
}
