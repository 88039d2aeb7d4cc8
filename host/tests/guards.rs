//! What stands between a run and a wrong accept, and the advice that gets past it rightly.

#![cfg(unix)]

mod common;

use std::io::Write;
use std::process::Stdio;

use common::{Folder, ONE_IN_FIVE, checkout, stop};
use serde_json::{Value, json};

fn rows(range: std::ops::RangeInclusive<usize>, row: impl Fn(usize) -> String) -> String {
    range.map(|n| row(n) + "\n").collect()
}

fn passes(range: std::ops::RangeInclusive<usize>) -> String {
    rows(range, |n| format!("U{n},pass"))
}

/// The result of a recorded run on a pipe, or else its refusal.
fn piped(folder: &Folder, options: &str, text: &str) -> Result<Value, String> {
    let mut command = folder.command(&format!("run plan.toml - --json --record saved {options}"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refused run does not read on.
    child.stdin.take().unwrap().write_all(text.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_refused(outcome: Result<Value, String>, cause: &str) {
    assert!(outcome.as_ref().is_err_and(|message| message.contains(cause)), "{outcome:?}");
}

#[test]
fn the_line_that_stopped_a_pipe_is_not_dropped() {
    let cases = [
        ("--fail Scrap", "", Ok(("accept", 95, 1))),
        ("--fail Scrap", "U31,Scrap\n", Ok(("accept", 95, 1))),
        ("", "U31,fail\n", Ok(("accept", 95, 1))),
        ("--ignore Scrap", "", Ok(("accept", 55, 0))),
        ("--missing Scrap", "", Ok(("fault", 30, 0))),
        ("", "", Err("\"Scrap\" on line 32 was refused")),
        ("--pass fail", "", Err("cannot go on with")),
    ];
    for (options, first, expected) in cases {
        let folder = Folder::with_plan(ONE_IN_FIVE);
        assert_refused(
            piped(&folder, "", &format!("serial,result\n{}U31,Scrap\n", passes(1..=30))),
            "--fail",
        );
        let run = piped(
            &folder,
            &format!("--resume {options}"),
            &format!("serial,result\n{first}{}", passes(32..=120)),
        );
        match expected {
            Ok(expected) => {
                assert_eq!([stop(&run.unwrap()), stop(&folder.json("replay saved"))], [expected; 2])
            }
            Err(cause) => assert_refused(run, cause),
        }
    }
}

#[test]
fn a_run_that_goes_on_remembers_its_units_and_its_doubts() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    piped(&folder, "", &format!("sn,result\n{}# the ninth has failed since\n", passes(1..=30)))
        .unwrap();
    assert_refused(
        piped(&folder, "--resume", "sn,result\nU31,pass\nu17,pass\n"),
        "\"u17\" is in the run",
    );
    let rest = |from| format!("sn,result\n{}", passes(from..=60));
    assert_refused(piped(&folder, "--resume", &rest(32)), "the ninth has failed");
    assert_eq!(stop(&folder.json("replay saved")), ("undecided", 54, 0));
    assert_eq!(
        stop(&piped(&folder, "--resume --ignore ninth", &rest(55)).unwrap()),
        ("accept", 55, 0)
    );
}

#[test]
fn a_run_that_goes_on_remembers_what_its_header_and_its_columns_said() {
    let cases = [
        ("--within 1V,inf --column 2", "sn,u (mV)\nU1,3300\n", "U2,500\n", "\"mV\""),
        ("", "sn,result\nU1,pass\nU2,pass\n", "U1,pass\n", "in the run already"),
        (
            "--lot east",
            "qq,ww,result\nU1,east,pass\n",
            "qq,ww,result\nU2,west,pass\n",
            "no rows of lot",
        ),
    ];
    for (options, first, second, cause) in cases {
        let folder = Folder::with_plan(ONE_IN_FIVE);
        piped(&folder, options, first).unwrap();
        assert_refused(piped(&folder, &format!("{options} --resume"), second), cause);
    }
}

/// In each log `#` is a unit's number, and `?` its good or its bad text. Every third unit is bad.
#[test]
fn no_shape_of_log_hides_a_third_of_its_units() {
    let cases = [
        ("", "SN,Result,FCT", "K#,PASS,?", ["P", "F"]),
        ("", "SN,Result,Passed", "K#,PASS,?", ["True", "False"]),
        ("", "SN,Result,RF", "K#,PASS,?", ["PASS", "ABORT"]),
        ("", "SN,Result,RF", "K#,PASS,?", ["ok", "ng"]),
        ("", "SN,Result,Visual", "K#,PASS,?", ["", "ng"]),
        ("", "SN,Result,Visual", "K#,PASS,?", ["-", "Ng"]),
        ("", "Result", "?", ["pass", "passed?"]),
        ("", "Result", "?", ["pass", "over limit"]),
        ("--within 3,4", "Vout", "?", ["3.3", "range exceeded"]),
        ("--within 3,4", "Vout", "?", ["3.3", "below min"]),
        ("", "Site,Result", "?", ["1,pass", "range error"]),
        ("", "Board,Time,Result", "KX2600411,08:#,PASS", ["", ""]),
        ("--within 3,4", "SN,Vout,Judge", "K#,3.3,?", ["P", "F"]),
        ("--within 3,4", "SN,Set,Read", "K#,3.3,[?]", ["3.31", "4.55"]),
        ("--within 3,4 --match u=([\\d.]+)", "boot", "K# u=?", ["3.3", "-3.3"]),
        ("--match (PASS|FAIL)", "boot", "K# ?", ["PASS", "timeout"]),
        ("--within 3V,4V --column 2", "N,Value,Function", "#,3.3,?", ["DCV", "DC mV"]),
        ("--within 1V,inf --column 2", "SN,VoutmV", "K#,?", ["3300", "500"]),
        ("--within 1V,inf --column 2", "# all in mV\nSN,Vout", "K#,?", ["3300", "500"]),
        ("--where 2=FCT", "SN,Station,Result", "K#,?", ["FCT,PASS", "N/A,FAIL"]),
        ("--lot A17", "Job,Result", "?", ["WO-A16,PASS", "WO-A17,FAIL"]),
        ("--lot 17", "Reel,Result", "?", ["016,PASS", "017,FAIL"]),
    ];
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for (options, top, row, texts) in cases {
        let row = |n: usize| {
            row.replace('#', &n.to_string()).replace('?', texts[usize::from(n.is_multiple_of(3))])
        };
        let run = folder
            .write("log", format!("{top}\n{}", rows(1..=120, row)))
            .run(&format!("run plan.toml log {options}"));
        let is_asked = run.code == 2 && run.stderr.contains("--");
        assert!(is_asked || run.code == 10, "{top} {options}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn what_stands_around_a_good_lot_needs_no_option() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for (above, below) in [
        ("Operator: Wei Ng\n", ""),
        ("", "Pass: 60 (100.0%)\nFail: 0 (0.0%)\n"),
        ("", "\nTested,Passed,Failed\n60,60,0\n"),
        ("", "\nFailed units: 0/60\nRejects: -\n"),
        ("", "\nQA sign-off,2027-01-04,Approved\n"),
    ] {
        let log = format!(
            "{above}SN,Site,Result\n{}{below}",
            rows(1..=60, |n| format!("K{n},{},PASS", n % 4))
        );
        assert_eq!(
            stop(&folder.write("log", &log).json("run plan.toml log")),
            ("accept", 55, 0),
            "{below}"
        );
        if below.contains("60,0") {
            folder
                .write("log", log.replace("60,60,0", "69,60,9"))
                .refuses("run plan.toml log", "--ignore");
        }
    }
}

#[test]
fn a_meter_that_did_not_start_at_zero_is_doubted() {
    let folder = Folder::with_plan("--mtbf 2000,1000 --alpha 10% --beta 10%");
    let command = "run plan.toml log --failures 2 --exposure 1 --running-total 1";
    folder.write("log", "meter,failures\n12168,1\n12336,0\n").refuses(command, "before the log");
    // No failure in 2000 ln 9 hours accepts.
    let run = folder.write("log", "meter,failures\n1500,0\n3000,0\n4500,0\n").json(command);
    assert_eq!((&run["verdict"], run["n"].as_f64()), (&json!("accept"), Some(4500.0)));
}

#[test]
fn only_its_own_correction_settles_a_held_line() {
    let cycles = |n| "U1,pass\n".repeat(n);
    let folder = Folder::with_plan(ONE_IN_FIVE);
    assert_refused(
        piped(&folder, "--unit line", &format!("sn,result\n{}U1,Scrap\n", cycles(9))),
        "--fail",
    );
    assert_refused(piped(&folder, "--unit line --resume", &cycles(60)), "\"Scrap\"");

    let folder = Folder::with_plan(ONE_IN_FIVE);
    assert_refused(piped(&folder, "", "qq,result\nU1,pass\nU2,Scrap\n"), "--fail");
    let run = piped(&folder, "--resume", &format!("qq,result\n{}", passes(2..=60)));
    assert_eq!(stop(&run.unwrap()), ("accept", 55, 0));

    let folder = Folder::with_plan(ONE_IN_FIVE);
    let command = "run plan.toml --fail burnt --record saved";
    folder.refuses(&format!("{command} -- printf pass\\nburnt"), "several lines");
    folder.refuses(&format!("{command} --resume -- echo pass"), "pass / burnt");
}

#[test]
fn a_failed_unit_whose_rows_span_a_break_counts_once() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    piped(&folder, "--unit 1", "U1,pass\nU1,fail\n").unwrap();
    let run = piped(&folder, "--unit 1 --resume", "U1,pass\nU2,pass\n").unwrap();
    assert_eq!(stop(&run), ("undecided", 2, 1));
}

#[test]
fn a_record_of_format_2_goes_on() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --max-invalid 1"));
    let sample =
        std::fs::read_to_string(checkout().join("host/tests/samples/record-2.jsonl")).unwrap();
    let until_failure =
        sample.split_inclusive('\n').position(|line| line.contains("\"SN3\"")).unwrap();
    folder.write("saved", sample.split_inclusive('\n').take(until_failure + 1).collect::<String>());
    folder
        .write("log", rows(1..=95, |n| format!("SN{n},{}", if n == 3 { "fail" } else { "pass" })));
    let run = folder.json("run plan.toml log --record saved --resume");
    assert_eq!((stop(&run), &run), (("accept", 95, 1), &folder.json("replay saved")));
}

#[test]
fn a_record_from_before_failures_counted_replays_and_goes_on_under_the_count() {
    let folder = Folder::new();
    let sample = common::sample("unheeded-record-2.jsonl");
    let run = folder.write("saved", &sample).json("replay saved");
    assert_eq!(stop(&run), ("accept", 116, 19));
    assert!(run.to_string().contains("do not rely on its accept"));

    let head: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
    folder.write("plan.toml", head["plan"].as_str().unwrap());
    folder.write("saved", sample.split_inclusive('\n').take(60).collect::<String>());
    assert_eq!(folder.json("replay saved")["verdict"], "undecided");
    let run = piped(&folder, "--resume", "3.3\n").unwrap();
    assert_eq!([&run["verdict"], &folder.json("replay saved")["verdict"]], ["reject"; 2]);
}

#[test]
fn a_record_names_each_unit_and_its_source() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.write("log.csv", "Board SN,Vout\nB1,3.3 V\nB2,3500 mV\nB3,3.25 V\n");
    folder.json("run plan.toml log.csv --within 3.2V,3.4V --record saved");
    let lines: Vec<Value> =
        folder.read("saved").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let units = lines.iter().filter(|line| line["serial"].is_string());
    let units: Value =
        units.map(|line| json!([line["serial"], line["then"], line["values"]])).collect();
    assert_eq!(
        units,
        json!([["B1", "pass", [3.3]], ["B2", "fail", [3.5]], ["B3", "pass", [3.25]]])
    );
    // From sha256sum.
    let sha256 = "947d8e82fea32979c868f5c0fde318618e7e0502d9473ad1ec3d85770ef9382e";
    assert_eq!(
        lines[1]["then"]["source"],
        json!({"name": "log.csv", "bytes": 44, "sha256": sha256})
    );
    folder.write("log.csv", "Board SN,Vout\nC1,3.3 V\nC2,3500 mV\nC3,3.25 V\nC4,3.3 V\n");
    folder
        .refuses("run plan.toml log.csv --within 3.2V,3.4V --record saved --resume", "not the log");
}

#[test]
fn a_command_that_passes_may_not_print_a_failure() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.refuses("run plan.toml -- echo Result: FAIL", "--match");
    folder.refuses("run plan.toml -- sh -c 'echo FAIL >&2'", "--match");
    folder
        .refuses("run plan.toml --within 3,4 --match u=(\\S+) -- echo u=3.3 leak FAILED", "FAILED");
    for (command, expected) in [
        ("--match 'Result: (\\w+)' -- echo Result: FAIL", ("reject", 2, 2)),
        ("-- echo 12 passed, 0 failed", ("accept", 55, 0)),
        ("--ignore failover -- echo failover works", ("accept", 55, 0)),
    ] {
        let run = folder.run(&format!("run plan.toml --json {command}"));
        assert_eq!(stop(&serde_json::from_str(&run.stdout).unwrap()), expected, "{command}");
    }
}

#[test]
fn a_pipe_cannot_overfill_a_lot_with_invalid_readings() {
    for (invalid, is_accepted) in [(5, true), (80, false)] {
        let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --lot-size 100 --max-invalid 80"));
        let run = piped(
            &folder,
            "",
            &("pass\n".to_owned() + &"error\n".repeat(invalid) + &"pass\n".repeat(99)),
        );
        match is_accepted {
            true => assert_eq!(run.unwrap()["verdict"], "accept"),
            false => assert_refused(run, "for a lot of 100"),
        }
    }
}

#[test]
fn each_advice_leads_to_the_right_result() {
    let word = |fails| if fails { "fail" } else { "pass" };
    let steps =
        rows(0..=599, |n| format!("K{},step {},{}", n / 20 + 70, n % 20, word(n % 200 == 199)));
    let retests = rows(1..=80, |n| format!("{},{}", 7000 + n - n / 10, word(n % 10 == 9)));
    let cases = [
        (format!("qq,ww,ee\n{steps}"), "--unit qq", ("reject", 20, 2)),
        (format!("qq,ww\n{retests}"), "--unit qq --keep first", ("reject", 18, 2)),
        (format!("qq,ww\n{retests}"), "--unit qq --keep last", ("accept", 55, 0)),
        (format!("qq,ww\n{}", "K17,pass\n".repeat(60)), "--unit line", ("accept", 55, 0)),
        (
            format!("sn,result\n{}# failsafe on\n", passes(1..=60)),
            "--ignore failsafe",
            ("accept", 55, 0),
        ),
    ];
    for (log, options, expected) in cases {
        let folder = Folder::with_plan(ONE_IN_FIVE);
        let refused = folder.write("log", &log).run("run plan.toml log");
        let option = options.split(' ').next().unwrap();
        assert!(
            refused.code == 10 || refused.code == 2 && refused.stderr.contains(option),
            "{log}"
        );
        assert_eq!(stop(&folder.json(&format!("run plan.toml log {options}"))), expected, "{log}");
    }
}

#[test]
fn a_bound_beyond_a_limit_fails() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let run = folder.write("log", ">99.9\n74\n<0.01\n").json("run plan.toml log --within 73,75");
    assert_eq!(stop(&run), ("reject", 3, 2));
}

#[test]
fn a_test_of_means_keeps_one_row_of_each_unit() {
    let folder = Folder::new();
    folder.write("log", "sn,u\nA1,9\nA2,2\nA1,1\nA3,4\nA3,3\n");
    // Of 9, 2, 4 and of 1, 2, 3: t = 5 / sqrt(13 / 3), and 2 sqrt(3).
    for (keep, t) in [("first", "2.401922"), ("last", "3.464102")] {
        common::assert_digits(
            &folder.json(&format!("ttest log --x u --unit sn --keep {keep}"))["t"],
            t,
        );
    }
}
