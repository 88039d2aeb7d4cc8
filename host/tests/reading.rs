//! Choosing rows, joining them into units, and the account of every line.

mod common;

use common::{Folder, MICROBIT, ONE_IN_FIVE, stop};
use serde_json::{Value, json};

fn rows(count: usize, row: impl Fn(usize) -> String) -> String {
    (1..=count).map(|n| row(n) + "\n").collect()
}

#[test]
fn every_line_is_in_the_text_the_json_the_record_and_the_report() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --max-invalid 1"));
    let log = "Final test\nRange,10\nserial,rig,level\n,,V\nS1,a,9\nS1,a,1\nS2,b,9\n\n# cleaned\nS3,a,OL\n\
               <S4>,a,9\nS5,a,9\nS6,a,1\nMean,,5\n";
    let line = "run plan.toml log --within 0,5 --where rig=A --unit serial --note 'part=<b>X'";
    let text =
        folder.write("log", log).run(&format!("{line} --record saved --report page.html")).stdout;
    let run = folder.json(line);
    let lines = &run["lines"];
    let fates = ["total", "units", "invalid", "parts", "filtered", "after_stop"]
        .map(|fate| lines[fate].clone());
    assert_eq!(fates, [14, 2, 1, 1, 1, 2]);
    let kinds = ["title", "settings", "header", "units_row", "remark", "summary", "empty"];
    assert_eq!(lines["set_aside"], kinds.into_iter().map(|kind| (kind, 1)).collect::<Value>());
    assert_eq!(run["after_stop"], json!({"rows": 2, "n": 2, "failures": 1, "invalid": 0}));
    assert_eq!(json!([run["column"], run["unit"], run["rate"]]), json!(["level", "V", 1.0]));
    assert_eq!(run, folder.json("replay saved"));
    let (text, page) = (text.replace('\n', " "), folder.read("page.html"));
    for part in [
        "14 lines",
        "1 filtered out",
        "1 units row (line 4)",
        "2 more rows, with 1 failure",
        "level",
    ] {
        assert!(text.contains(part) && page.contains(part), "{part}: {text}");
    }
    assert!(text.contains("Failed: \"S1\" (line 5), \"<S4>\" (line 11)."), "{text}");
    for part in ["Started", "Ended", "Signature", "Observed failure rate", "S4", "4.98%", "9.85%"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(["<b>", "<S4>", "H0", "H1"].iter().all(|part| !page.contains(part)), "{page}");
}

#[test]
fn a_file_that_contradicts_its_accept_is_a_fault_everywhere() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    // (95/99)^55 5^k is 323 for k = 5, and 1617 for k = 6.
    let log = |failures| "pass\n".repeat(55) + &"fail\n".repeat(failures);
    assert_eq!(stop(&folder.write("log", log(5)).json("run plan.toml log")), ("accept", 55, 0));
    let line = format!("run plan.toml log --record saved --pins --qemu '{}'", MICROBIT.display());
    let run = folder.write("log", log(6)).json(&line);
    assert_eq!(
        json!([stop(&run), run["reason"], run["pins"]]),
        json!([["fault", 55, 0], "contradicted", ["fault", "done"]])
    );
    let record = folder.read("saved");
    for lines in 1..=record.lines().count() {
        let start: String = record.split_inclusive('\n').take(lines).collect();
        assert!([11, 12].contains(&folder.write("start", start).run("replay start").code));
    }
    let redirected = std::fs::File::open(folder.path("log")).unwrap();
    assert_eq!(
        folder.command("run plan.toml -").stdin(redirected).output().unwrap().status.code(),
        Some(12)
    );
    folder.write("log", log(0) + "maybe\n").refuses("run plan.toml log --qemu absent", "line 56");
}

#[test]
fn lots_are_told_apart_by_column_and_by_title() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let word = |lot: usize| if lot == 1 { "pass" } else { "fail" };
    let by_column = "Lot No.,sn,result\n".to_owned()
        + &rows(120, |n| format!("A{},{},{}", n % 2, n.div_ceil(2), word(n % 2)));
    let section =
        |lot| format!("Lot: A{lot}\nsn,result\n") + &rows(60, |n| format!("{n},{}", word(lot)));
    for log in [section(1) + &section(0), by_column] {
        folder.write("log", log).refuses("run plan.toml log", "lot \"A0\" follows lot \"A1\"");
        folder.refuses("binomial log", "follows lot");
        folder.refuses("run plan.toml log --lot A2", "no rows of lot \"A2\"");
        assert_eq!(stop(&folder.json("run plan.toml log --lot a0")), ("reject", 2, 2));
        assert_eq!(stop(&folder.json("run plan.toml log --lot A1")), ("accept", 55, 0));
    }
    let each = folder.run("run plan.toml log --each 1 --json");
    let runs = each.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let outline = runs.map(|run| json!([run["lot"], stop(&run), run["lines"]["filtered"]]));
    assert_eq!(
        outline.collect::<Value>(),
        json!([["A1", ["accept", 55, 0], 60], ["A0", ["reject", 2, 2], 60]])
    );
    assert_eq!(each.code, 10);
    folder.refuses("run plan.toml log --where 1=A0,A1", "serial number \"1\" has come before");
    folder.refuses("run plan.toml log --where 1=B", "leaves none");
}

#[test]
fn a_unit_fails_if_any_of_its_rows_does_wherever_they_are() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let step = |name: &str, bad: usize| {
        rows(60, |n| format!("S{n},{name},{}", if n == bad { "fail" } else { "pass" }))
    };
    folder.write(
        "log",
        "serial,step,result\n".to_owned() + &step("a", 9) + &step("b", 3) + &step("c", 9),
    );
    assert_eq!(stop(&folder.json("run plan.toml log --unit serial")), ("reject", 9, 2));
    assert_eq!(folder.json("binomial log --unit serial --count failures")["successes"], 2);
    assert_eq!(stop(&folder.json("run plan.toml log --where step=b")), ("undecided", 60, 1));
}

#[test]
fn accepting_never_rests_on_a_unit_that_may_be_unfinished() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let steps = "sn,result\n".to_owned() + &rows(109, |n| format!("{},pass", n.div_ceil(2)));
    let cases = [
        ("--within 0,5", "4\n".repeat(54) + "4"),
        ("--pass 1 --fail 12", "1\n".repeat(54) + "1"),
        ("--failures 2 --trials 1", "n,bad\n60,0".into()),
        ("--unit sn", steps),
    ];
    for (options, log) in cases {
        folder
            .write("log", log)
            .refuses(&format!("run plan.toml log {options}"), "may be unfinished");
        assert_eq!(folder.run(&format!("run plan.toml log {options} --complete")).code, 0);
    }
    // No more letters could make this word a failure.
    assert_eq!(folder.write("log", "pass\n".repeat(54) + "pass").run("run plan.toml log").code, 0);
    let run = folder.write("log", "pass\n".repeat(54) + "pa").json("run plan.toml log");
    assert_eq!(
        (stop(&run), &run["lines"]["set_aside"]["unfinished"]),
        (("undecided", 54, 0), &json!(1))
    );
}

#[test]
fn units_are_converted_only_when_asked_and_exactly() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let failures = [
        ("--within 0.1mA,0.3mA", "100 uA\n0.0003 A\n300001 nA\n", 1),
        ("--within 3.2V,3.4V", "level (mV)\n3400\n3.3\n", 1),
        ("--within 3.2V,3.4V", "value,unit\n3.3,V\n3.3,mV\n3200,mV\n", 1),
        ("--within 0,0.01%", "100 ppm\n101ppm\n0.01 %\n", 1),
        ("--within 2MOhm,inf", "2000 k\u{3a9}\n1.9e6 Ohm\n", 1),
        ("--within 0,1000 --decimal comma", "id;ms\n1;950\n2;1.250\n", 1),
    ];
    for (options, log, expected) in failures {
        let run = folder.write("log", log).json(&format!("run plan.toml log {options}"));
        assert_eq!(run["failures"], expected, "{log}");
    }
    let refused = [
        ("run plan.toml log --within 0,0.1mA", "0.05\n", "no unit"),
        ("run plan.toml log --within 0,5V", "1 V\n1 A\n", "line 2"),
        ("run plan.toml log --within 0,5", "1 V\n1\n", "line 2"),
        ("run plan.toml log --within 0,5", "u (V)\n1 mV\n", "heading"),
        ("run plan.toml log --within 0,1000", "id;ms\n1;1.250\n2;1.300\n", "--decimal"),
        ("ttest log --x 1", "3 V\n4 mV\n5 V\n", "line 2"),
        ("ttest log --x 1 --y 2 --paired", "a,b\nV,mV\n1,2\n3,5\n", "one column has"),
    ];
    refused
        .into_iter()
        .for_each(|(line, log, cause)| folder.write("log", log).refuses(line, cause));
}

#[test]
fn a_failure_cannot_hide_as_a_summary_a_heading_or_a_unit() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let cases = [
        ("", "step,result", "leak,PASS", "total,FAIL"),
        ("", "step,serial,result", "leak,#,PASS", "tolerance,#,FAIL"),
        ("--within 4,6", "model,mm", "Anna,5", "Total,9"),
        ("--within 4,6", "state,no,mm", "hot,#,5", "nominal,#,9"),
        ("", "serial,result", "C#,PASS", "A,Burnt"),
        ("--within 4,6 --column v", "who,v,w", "Al,5,5", "Bo,smoke,smoke"),
        ("--within 3,4 --column v", "no,v,note", "#,3.3,", "#,3.3,mV"),
    ];
    for (options, header, good, bad) in cases {
        for failing in [[1, 2], [3, 7], [3, 4]] {
            let row = |n: usize| {
                if failing.contains(&n) { bad } else { good }.replace('#', &n.to_string())
            };
            let run = folder
                .write("log", format!("{header}\n{}", rows(70, row)))
                .run(&format!("run plan.toml log {options}"));
            assert!([2, 10].contains(&run.code), "{bad} at {failing:?}: {}", run.stdout);
        }
    }
}

#[test]
fn no_look_alike_of_a_heading_a_total_or_a_lot_leads_to_an_accept() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let (volts, numbered) = ("3.3\n".repeat(60), rows(60, |n| format!("{n},3.3")));
    let (lots, passes) =
        ("A16,PASS\n".repeat(60) + "A17,FAIL\n", rows(60, |n| format!("{n},PASS")));
    let cases = [
        ("", "Operator,Kim,Shift,B\n\nlot,result\n", &*lots),
        ("--lot A17", "WaferLot,result\n", &lots),
        ("--lot A17", "Part: X  Lot: A16\nsn,result\n", &passes),
        ("--within 3,4", "volts\nshorted\nshorted\n", &volts),
        ("--within 3,4", "-113,\"Undefined header\"\n", &volts),
        ("--within 3,4", "VI_ERROR_TMO (-1073807339): Timeout expired\n", &volts),
        ("--within 3,4 --column v", "sn,v\nSN-A,no contact\n", &numbered),
        ("--within 3,4 --column v", "sn,v\nSN001 no contact\n", &numbered),
        ("--within 3V,4V --column v", "Units,mV\nsn,v\n", &numbered),
        ("--within 3V,4V --column 2", "sn,Rail..mV.\n", &numbered),
        ("--failures 2 --trials 3", "day,bad,n\n", "1,0,10\n2,0,20\n3,0,10\n,0,40\n"),
        ("", &format!("sn,result\n{passes}"), "61;FAIL\n"),
        ("", "sn,step,result\n", &rows(30, |n| format!("{n},a,PASS\n,b,PASS"))),
    ];
    for (options, top, rest) in cases {
        let run =
            folder.write("log", [top, rest].concat()).run(&format!("run plan.toml log {options}"));
        assert!([2, 10, 11].contains(&run.code), "{top}: {}", run.stdout);
    }
    folder.write("log", "sn,x\n1,4\n2,6\n3,9\nStreuung,2\n").refuses("ttest log --x x", "line 5");
}

#[test]
fn a_percentage_in_a_workbook_is_read_as_it_is_shown() {
    let (folder, sheet) =
        (Folder::with_plan(ONE_IN_FIVE), common::checkout().join("host/tests/cases/percent.xlsx"));
    let run =
        folder.json(&format!("run plan.toml '{}' --column 2 --within 0%,5%", sheet.display()));
    assert_eq!(stop(&run), ("reject", 3, 2));
}

#[test]
fn settings_of_many_kinds_are_set_aside() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let cases = [
        (
            "--column 3",
            "Owner:,x\nChannel,Name,Function,Range\n101,,DC,Auto\nScan,Time,101 (VDC),Alarm",
            "#,10:#,?,0",
        ),
        ("", "Range=10\nNPLC: 1\nVoltage", "?"),
        (
            "--column 2",
            "Writer_Version\t2\nX0\t0.0E+0\nDelta_X\t0.001\nX_Value\tRail\tComment",
            "0.#\t?",
        ),
        ("--column CH1", "Channel,CH1\nRecord Length,70\n\nTIME,CH1", "#e-6,?"),
        (
            "--column 3",
            "Channel,Name,Mode,Range,Gain,Offset\n101,Rail,DC,Auto,1,0\nScan,Time,VDC,Alarm",
            "#,10:#,?,0",
        ),
        ("--column v", "| sn | v |\n|---|---|", "| # | ? |"),
    ];
    for (options, top, row) in cases {
        let row = |n: usize| {
            row.replace('#', &n.to_string()).replace('?', if n % 4 == 3 { "3.9" } else { "3.3" })
        };
        let run = folder
            .write("log", format!("{top}\n{}", rows(70, row)))
            .json(&format!("run plan.toml log --within 3.2,3.4 {options}"));
        assert_eq!(stop(&run), ("reject", 7, 2), "{top}");
    }
}

#[test]
fn running_totals_are_counted_once() {
    let folder = Folder::with_plan("--below 1e-12");
    let line = "run plan.toml log --failures errors --trials bits";
    folder.write("log", "bits,errors\n1e12,0\n2e12,0\n").refuses(line, "--cumulative");
    assert_eq!(
        stop(&folder.json(&format!("{line} --cumulative"))),
        ("undecided", 2_000_000_000_000, 0)
    );
    assert_eq!(stop(&folder.json(&format!("{line} --unit line"))).0, "accept");
    folder
        .write("log", "bits,errors\n2e12,0\n1e12,0\n")
        .refuses(&format!("{line} --cumulative"), "line 3");
}

#[test]
fn refusals_name_the_format_and_quote_little() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.write("log", "[\n {\"result\": \"pass\"}\n]\n").refuses("run plan.toml log", "JSON");
    folder.write("log", "burnt\npass\n").refuses("run plan.toml log", "heading or a result");
    folder
        .write("log", "sn,link,befund\n1,OK,gut\n2,OK,schlecht\n")
        .refuses("run plan.toml log", "--column");
    let message = folder
        .write("log", format!("pass\n\x1b[2J{}\n", "x".repeat(99_999)))
        .run("run plan.toml log")
        .stderr;
    assert!(message.len() < 250 && message.contains("\\u{1b}[2J"), "{message}");
}

#[test]
fn a_pattern_that_misses_a_failure_says_so() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let run =
        folder.write("log", "t1: PASS\nt2 FAILED\n").json("run plan.toml log --match ': (\\w+)'");
    assert!(run["cautions"][0].as_str().unwrap().starts_with("Line 2"), "{run}");
    let named = "run plan.toml log --match '(?<serial>t\\d):? (?<result>\\w+)'";
    assert_eq!(folder.json(named)["failed"][0]["serial"], "t2");
}

#[test]
fn a_verdict_says_what_it_has_shown() {
    let text = |plan: &str, log: String| {
        Folder::with_plan(plan).write("log", log).run("run plan.toml log").stdout.replace('\n', " ")
    };
    let shown = text("--reliability 90% --confidence 90%", "pass\n".repeat(22));
    assert!(
        shown.contains(
            "demonstrates a failure rate below 10% (a reliability above 90%) at 90% confidence"
        ),
        "{shown}"
    );
    assert!(!shown.contains("at most"), "{shown}");
    // (1 + p + p^2) / (3 p^2) = 20 at p = (1 + sqrt(237)) / 118 = 0.13894.
    let rejected = text(ONE_IN_FIVE, "fail\nfail\n".into());
    assert!(
        rejected.contains("at least 13.89%") && !rejected.contains("at most 100"),
        "{rejected}"
    );
}

#[test]
fn a_refused_file_leaves_a_record_that_its_corrected_run_replaces() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder
        .write("log", "pass\n".repeat(60) + "maybe\n")
        .refuses("run plan.toml log --record saved", "neither");
    assert_eq!(stop(&folder.json("replay saved")), ("undecided", 54, 0));
    assert_eq!(
        folder
            .write("log", "fail\n".to_owned() + &"pass\n".repeat(9))
            .run("run plan.toml log --record saved")
            .code,
        11
    );
    folder.write("log", "fail\n".to_owned() + &"pass\n".repeat(99));
    assert_eq!(stop(&folder.json("run plan.toml log --record saved --resume")), ("accept", 95, 1));
}
