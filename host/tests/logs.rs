//! `deciban run` on logs as people save them.

mod common;

use std::io::Write;
use std::process::Stdio;

use common::{Folder, ONE_IN_FIVE, stop};

/// Failures third and eleventh, which the 1%/5% plan rejects; then more, which must not count.
fn log(header: &str, row: impl Fn(usize, bool) -> String) -> String {
    header.to_owned() + &(1..=30).map(|n| row(n, n == 3 || n == 11)).collect::<String>()
}

fn word(fails: bool) -> &'static str {
    if fails { "fail" } else { "pass" }
}

#[test]
fn every_layout_gives_the_same_verdict() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let plain = log("id,result\n", |n, fails| format!("{n},{}\n", word(fails)));
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let measured = |fails| if fails { "74,0301" } else { "74,03" };
    let cases: Vec<(&str, Vec<u8>)> = vec![
        ("", log("", |_, fails| format!("{}\n", word(fails))).into()),
        (
            "",
            log("Line 3, night shift\n\nResult\n", |_, fails| {
                format!("{}\r", if fails { "NG" } else { "Ok" })
            })
            .replace('\n', "\r")
            .into(),
        ),
        ("", plain.clone().into()),
        ("--column RESULT", format!("\u{feff}{plain}").into()),
        ("--column result", utf16),
        (
            "--column 2",
            format!(
                "Final test of lot 7\n\n{}",
                plain.replace(',', ";").replace('\n', "\r\n;\r\n")
            )
            .into(),
        ),
        ("--column result", plain.replace(',', "\t").to_uppercase().into()),
        (
            "--column result",
            log("id   result\n", |n, fails| format!("{n:>3}   {} \n", word(fails))).into(),
        ),
        ("--column result", [b"ger\xe4t", &plain.as_bytes()[2..]].concat()),
        (
            "--column 1 --pass -1 --fail 1",
            log("", |n, fails| {
                format!("{} \"19/07/2008 11:{n:02}:00\"\r\r\n", if fails { 1 } else { -1 })
            })
            .into(),
        ),
        (
            "--pass 1 --fail 0",
            log("ok\u{3f}\n", |_, fails| format!("{}.0\n", u8::from(!fails))).into(),
        ),
        (
            "--column mm --within 73.97,74.03",
            log("id;mm\n", |n, fails| format!("{n};{}\n", measured(fails))).into(),
        ),
        (
            "--column mm --within 73.97,74.03",
            log("mm\n", |_, fails| format!("{}\n", measured(fails))).into(),
        ),
        (
            "--failures d --trials size",
            log("d size\n", |_, fails| format!("{} 1\n", u8::from(fails))).into(),
        ),
    ];
    for (options, contents) in cases {
        let run = folder.write("log", &contents).json(&format!("run plan.toml log {options}"));
        assert_eq!(stop(&run), ("reject", 11, 2), "{}", String::from_utf8_lossy(&contents));
        let by_hand = 2.0 * 5f64.ln() + 9.0 * (95.0f64 / 99.0).ln();
        assert!((run["ln_bf10"].as_f64().unwrap() - by_hand).abs() < 1e-13);
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_place() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let cases = [
        ("", "1\n0\n", "line 1, column 1: \"1\" could be a pass or a failure"),
        ("", "true\n", "--pass and --fail"),
        ("", "result\r\npass\r\n\r\nmaybe\r\n", "line 4, column 1: \"maybe\" is neither"),
        ("", "result\nmaybe\npass\n", "line 2, column 1"),
        ("--column 2", "1,pas\n2,pass\n3,pass\n", "line 1, column 2"),
        ("--pass y --fail n", "FAIL\ny\n", "line 1"),
        ("--pass 1 --fail 1.0", "1\n", "both a pass and a failure"),
        ("--column state", "id,result\n1,pass\n", "no column \"state\""),
        ("--column 3", "id,result\n1,pass\n", "no column 3"),
        ("", "a,b\npass,pass\nfail,pass\n", "--column"),
        ("--column result", "result,note\npass,\"open\nfail,\nfail,\n", "never closes"),
        ("--column b --within 0,9", "a,b\n1,2\n1,2\n1,5,2\n", "line 4: 3 cells"),
        ("--column 1 --within 0,74", "74,5\n73,2\n", "decimal commas"),
        ("--failures 1 --trials 2", "3,1\n", "more than the 1 trials"),
        ("--failures 1 --trials 2", "2,50\n", "--batch 50"),
        ("--failures 1 --trials 2", "0,1\n2,27\n", "vary in size (1, 27)"),
        ("--column 2", "fail\n2,pass\n3,pass\n", "line 1"),
        ("--within 73,75", ">73.5\n74\n74\n", "line 1"),
        ("--column result", "id,result,note\n1,pass,\"\n2,fail,x\n3,pass,\"\n4,pass,x\n", "stray"),
        ("", "id,link,result\n1,OK,1\n2,OK,0\n", "column 3"),
        ("", "", "is empty"),
        ("--column result", "id,result\n", "no results"),
    ];
    for (options, contents, cause) in cases {
        folder.write("log", contents).refuses(&format!("run plan.toml log {options}"), cause);
    }
    folder.refuses("run plan.toml absent", "cannot read absent");
}

#[test]
fn a_failure_with_details_counts_even_on_the_first_line() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let cases = [
        ("", "FAIL (open)\nFAIL (short)\npass\npass\npass\n", ("reject", 2, 2)),
        ("--column 2", "A1,FAILED-OPEN\nA2,pass\n", ("undecided", 2, 1)),
        ("--column 2", "A1 FAIL: open\nA2 PASS\nA3 PASS\n", ("undecided", 3, 1)),
        ("--fail scrap", "Scrap (dent)\nNG\npass\n", ("reject", 2, 2)),
    ];
    for (options, contents, expected) in cases {
        let run = folder.write("log", contents).json(&format!("run plan.toml log {options}"));
        assert_eq!(stop(&run), expected, "{contents}");
    }
}

#[test]
fn the_exit_code_is_the_verdict() {
    let (accepting, weighing) =
        (Folder::with_plan(ONE_IN_FIVE), Folder::with_plan("--h0 0.5 --bf01 5 --max-n 60"));
    let cases = [
        (&accepting, "pass\n".repeat(99), 0, ("accept", 55, 0)),
        (&accepting, "pass\n".repeat(54), 11, ("undecided", 54, 0)),
        (&accepting, "fail\n".repeat(9), 10, ("reject", 2, 2)),
        // 2^7 / 8 is the first such factor to reach 10.
        (&weighing, "fail\n".repeat(9), 10, ("h1", 7, 7)),
        // BF01 = (n + 1) C(n, k) / 2^n is 4.97 at 18 in 37, and 5.01 at 19 in 38.
        (&weighing, "pass\nfail\n".repeat(40), 0, ("h0", 38, 19)),
        (&weighing, "pass\nfail\npass\nfail\npass\n".repeat(40), 11, ("undecided", 60, 24)),
    ];
    for (folder, contents, code, expected) in cases {
        assert_eq!(stop(&folder.write("log", contents).json("run plan.toml log")), expected);
        assert_eq!(folder.run("run plan.toml log").code, code);
    }
}

#[test]
fn invalid_readings_never_pass_and_past_the_budget_are_a_fault() {
    let (strict, lenient) = (
        Folder::with_plan(ONE_IN_FIVE),
        Folder::with_plan(&format!("{ONE_IN_FIVE} --max-invalid 2")),
    );
    let ways = [
        ("--column x", "pass"),
        ("--column x --within 0,2", "1.5"),
        ("--failures x --trials n", "0"),
    ];
    for (options, good) in ways {
        for word in ["ERROR", "Skip", "timeout", "NaN", ""] {
            let rows = |bad: usize| {
                format!("x,n\n{good},1\n")
                    + &format!("{word},1\n").repeat(bad)
                    + &format!("{good},1\n").repeat(54)
            };
            let line = format!("run plan.toml log {options}");
            for (folder, bad, expected) in [
                (&strict, 1, ("fault", 1, 0)),
                (&lenient, 2, ("accept", 55, 0)),
                (&lenient, 3, ("fault", 1, 0)),
            ] {
                let run = folder.write("log", rows(bad)).json(&line);
                assert_eq!(
                    (stop(&run), run["invalid"].as_u64()),
                    (expected, Some(bad as u64)),
                    "{word}"
                );
            }
        }
    }
    let first = strict.write("log", "ERROR\npass\n").run("run plan.toml log");
    assert!(first.code == 12 && first.stderr.contains("line 1, column 1"), "{}", first.stderr);
}

#[test]
fn a_batch_is_decided_only_at_its_end() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --batch 50"));
    folder
        .write("singles", "fail\n".repeat(9) + &"pass\n".repeat(99))
        .write("counts", "d,n\n9,25\n0,25\n0,25\n");
    assert_eq!(stop(&folder.json("run plan.toml singles")), ("reject", 50, 9));
    assert_eq!(
        stop(&folder.json("run plan.toml counts --failures d --trials n")),
        ("reject", 50, 9)
    );
}

#[test]
fn a_live_pipe_gets_its_verdict_before_it_closes() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let mut child = folder
        .command("run plan.toml -")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all("pass\n".repeat(55).as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_log_has_a_bayes_factor_after_each_result() {
    let folder = Folder::new();
    folder.write("log", "pass\n".repeat(8) + "ERROR\nfail\n").write("counts", "k;n\n1;4\n0;5\n");
    let found = folder.json("binomial log --sequential");
    let factors = found["sequential"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["bf10"].as_f64().unwrap());
    // 2^n k! (n - k)! / (n + 1)!
    let by_hand = (1..=8).map(|n| 2f64.powi(n) / f64::from(n + 1)).chain([512.0 / 90.0]);
    assert_eq!(
        factors.zip(by_hand).filter(|(found, exact)| (found / exact - 1.0).abs() < 1e-13).count(),
        9
    );
    assert!(found["sequential"]["first_crossing"]["n"] == 7 && found["missing"] == 1);
    let expected = &folder.json("binomial --successes 1 --trials 9 --h0 1%")["ln_bf10"];
    for options in ["log --count failures", "counts --successes k --trials n"] {
        assert_eq!(&folder.json(&format!("binomial {options} --h0 1%"))["ln_bf10"], expected);
    }
    folder.refuses("binomial --successes 1 --trials 9 --column 2", "cannot be used with");
}
