//! Demonstrations, mandated tables and the minimum n, against sums of binomial terms.

mod common;

use common::{Folder, ONE_IN_FIVE, stop};
use deciban_host::design::Demonstration;
use deciban_host::plan_file::PlanFile;
use serde_json::Value;

fn exactly(failures: u64, n: u64, rate: f64) -> f64 {
    let ways: f64 = (0..failures).map(|i| (n - i) as f64 / (i + 1) as f64 * rate).product();
    ways * ((n - failures) as f64 * (-rate).ln_1p()).exp()
}

fn at_most(failures: u64, n: u64, rate: f64) -> f64 {
    (0..=failures).map(|count| exactly(count, n, rate)).sum()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() / expected - 1.0).abs() < 1e-10, "{found} is not {expected}");
}

#[test]
fn a_demonstration_is_the_shortest_that_gives_the_confidence() {
    let folder = Folder::new();
    assert_eq!(folder.json("plan --below 0.1%")["max_n"], 2995);
    assert_eq!(folder.json("plan --reliability 90% --confidence 90%")["max_n"], 22);
    for (rate, allowed) in [(0.05, 1), (1e-9, 0), (1e-9, 3), (1e-12, 0), (1e-12, 10)] {
        let plan = folder.json(&format!("plan --below {rate} --confidence 99% --allow {allowed}"));
        let (n, aql) =
            (plan["max_n"].as_u64().unwrap(), plan["requested"]["aql"].as_f64().unwrap());
        assert!(at_most(allowed, n, rate) <= 0.01 && at_most(allowed, n - 1, rate) > 0.01);
        assert_near(&plan["beta"], at_most(allowed, n, rate));
        assert!(at_most(allowed, n, aql) >= 0.95 && at_most(allowed, n, 1.011 * aql) < 0.95);
    }
    assert!(folder.json("plan --below 1e-12 --allow 2000")["beta"].as_f64().unwrap() <= 0.05);
    folder.refuses("plan --below 1e-16", "more than 4e15 samples");
    folder.refuses("plan --below 1% --confidence 100%", "--confidence");
    folder.refuses(&format!("plan {ONE_IN_FIVE} --confidence 99%"), "cannot be used with");
}

#[test]
fn a_plan_file_knows_what_it_demonstrates() {
    for (options, expected) in [
        ("--reliability 90% --confidence 90%", Some((0.1, 0.9))),
        ("--below 1e-12", Some((1e-12, 0.95))),
        ("--below 2% --allow 3 --batch 25 --alpha 20% --confidence 99.9%", Some((0.02, 0.999))),
        ("--below 2% --min-n 1000", Some((0.02, 0.95))),
        (ONE_IN_FIVE, None),
        ("--aql 1% --rql 5% --max-n 132 --batch 132", None),
        ("--aql 0 --rql 0.1% --beta 5%", None),
        ("--aql 1% --rql 10% --stages 22:0:1", None),
        ("--h0 0.5 --max-n 20", None),
    ] {
        let file = PlanFile::load(&Folder::with_plan(options).path("plan.toml")).unwrap();
        let expected = expected.map(|(limit, confidence)| Demonstration { limit, confidence });
        assert_eq!(file.pass_fail().unwrap().demonstration(), expected, "{options}");
    }
}

#[test]
fn a_double_sampling_plan_has_its_textbook_risks_and_runs() {
    let folder = Folder::new();
    let accepts = |rate| {
        let second = |first: u64| exactly(first, 50, rate) * at_most(3 - first, 50, rate);
        exactly(0, 50, rate) + second(1) + second(2)
    };
    folder.write(
        "table",
        "failures;accept_from;reject_until\n0;50;-\n1;100;\n2;100;\n3;100;50\n4;;\n",
    );
    for given in ["--stages 50:0:3,100:3:4", "--table table"] {
        let plan = folder.json(&format!("plan --aql 1% --rql 5% {given} --batch 50"));
        assert_near(&plan["alpha"], 1.0 - accepts(0.01));
        assert_near(&plan["beta"], accepts(0.05));
        assert_near(&plan["asn_aql"], 50.0 + 50.0 * (exactly(1, 50, 0.01) + exactly(2, 50, 0.01)));

        let plan = folder.json(&format!("plan --aql 1% --rql 5% {given} --output plan.toml"));
        assert_near(&plan["beta"], accepts(0.05));
        for (failures, expected) in
            [(0, ("accept", 50, 0)), (2, ("accept", 100, 2)), (3, ("reject", 3, 3))]
        {
            folder.write("log", "fail\n".repeat(failures) + &"pass\n".repeat(200));
            assert_eq!(stop(&folder.json("run plan.toml log")), expected);
        }
    }
}

#[test]
fn a_table_must_decide_every_run_once() {
    let folder = Folder::new();
    for (rows, cause) in [
        ("0,50,\n2,,\n", "2 stands where 1 belongs"),
        ("0,50,\n1,,20\n2,,\n", "row 1 needs an accept_from"),
        ("0,50,50\n1,,\n", "row 0 needs an accept_from above"),
        ("0,50,\n1,90,\n", "the last row must reject"),
        ("0,fifty,\n1,,\n", "line 2, column 2"),
    ] {
        folder.write("table", format!("failures,accept_from,reject_until\n{rows}"));
        folder.refuses("plan --aql 1% --rql 5% --table table", cause);
    }
    folder.refuses("plan --aql 1% --rql 5% --stages 50:0:3,100:2:4", "last stage must decide");
    folder.refuses("plan --aql 1% --rql 5% --stages 50:0:3,50:3:4", "cumulative");
}

#[test]
fn no_verdict_comes_before_the_minimum_n() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --min-n 100"));
    for (word, expected) in [("pass\n", ("accept", 100, 0)), ("fail\n", ("reject", 100, 100))] {
        assert_eq!(
            stop(&folder.write("log", word.repeat(200)).json("run plan.toml log")),
            expected
        );
    }
    assert_eq!(folder.json(&format!("plan {ONE_IN_FIVE} --min-n 1000"))["asn_aql"], 1000.0);
    folder.refuses(&format!("plan {ONE_IN_FIVE} --min-n 500 --max-n 400"), "--min-n");
}
