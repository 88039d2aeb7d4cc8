//! Plans on measurements through the command line: files, pipes, commands, records and boards.

mod common;

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};

use common::{
    Folder, MICROBIT, MPS2, accepted_by_distance, assert_digits, checkout, early_plan,
    one_bad_cavity_in_six, sample, stop, uniform,
};
use deciban::sequential::{SequentialTest, Verdict};
use deciban_host::plan_file::PlanFile;
use deciban_station::Entry;
use serde_json::{Value, json};

const NORMAL: &str = "--aql 1% --rql 5% --distribution normal";

fn known() -> String {
    format!("{NORMAL} --within 3.2V,3.4V --sigma 10mV")
}

/// By the method of Box and Muller.
fn lot(mean: f64, sd: f64, length: usize, seed: u64) -> Vec<f64> {
    let mut random = uniform(seed);
    let mut noise = || (-2.0 * random().ln()).sqrt() * (std::f64::consts::TAU * random()).cos();
    (0..length).map(|_| mean + sd * noise()).collect()
}

fn log(values: &[f64]) -> String {
    values.iter().map(|value| format!("{value:.6}\n")).collect()
}

fn piped(folder: &Folder, options: &str) -> Value {
    let mut command = folder.command(&format!("run plan.toml - --json {options}"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(folder.read("log").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Checks the text of a run on the log, however its lines are broken.
#[track_caller]
fn assert_says(folder: &Folder, words: &str) {
    let text = folder.run("run plan.toml log").stdout.replace('\n', " ");
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_run_stops_where_the_printed_table_says() {
    let folder = Folder::new();
    let plan = folder.json(&format!("plan {NORMAL} --within -inf,10 --output plan.toml"));
    let mut verdicts = Vec::new();
    for seed in 0..12 {
        let values = lot(8.0, 1.0, 165, seed);
        let by_hand = plan["table"].as_array().unwrap().iter().find_map(|look| {
            let seen = &values[..look["n"].as_u64()? as usize];
            let n = seen.len() as f64;
            let mean = seen.iter().sum::<f64>() / n;
            let sd = (seen.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0)).sqrt();
            let distance = (10.0 - mean) / sd;
            let outside = seen.iter().filter(|&&x| x > 10.0).count() as u64;
            let count = 5f64.powi(outside as i32) * (0.95f64 / 0.99).powf(n - outside as f64);
            let accepts =
                look["accept_from"].as_f64().is_some_and(|from| distance >= from) && count < 1.0;
            let rejects = look["reject_below"].as_f64().is_some_and(|below| distance < below)
                || count >= if look["n"] == plan["max_n"] { 1.0 } else { 100.0 };
            (accepts || rejects).then_some((
                if accepts { "accept" } else { "reject" },
                n as u64,
                outside,
            ))
        });
        let run = folder.write("log", log(&values)).json("run plan.toml log");
        assert_eq!(Some(stop(&run)), by_hand);
        assert_eq!(Some(stop(&piped(&folder, ""))), by_hand);
        verdicts.push(run["verdict"].clone());
    }
    assert!(verdicts.contains(&json!("accept")) && verdicts.contains(&json!("reject")));
}

#[test]
fn a_pipe_is_rejected_by_its_failures_alone() {
    let (folder, values) = (Folder::new(), one_bad_cavity_in_six(3.4045));
    assert_eq!(accepted_by_distance(&values), Some((116, 19)));
    folder.write("plan.toml", early_plan()).write("log", log(&values));
    assert_eq!(stop(&piped(&folder, "")), ("reject", 21, 4));
    for (options, n, failures) in [("", 21, 4), ("--batch 10", 30, 5), ("--alpha 0.05%", 33, 6)] {
        folder.json(&format!("plan {NORMAL} --within 3.2,3.4 {options} --output plan.toml"));
        let run = piped(&folder, "");
        assert_eq!((stop(&run), &run["veto"]), (("reject", n, failures), &json!("rejects")));
        let bf10 = 5f64.powi(failures as i32) * (0.95f64 / 0.99).powi((n - failures) as i32);
        assert!((run["ln_bf10_failures"].as_f64().unwrap() - bf10.ln()).abs() < 1e-9);
        assert_says(&folder, &format!("The count alone, {failures} failures in {n} units, is"));
    }
}

/// Three failures in 25 units are 50 to 1 for the RQL, and the distance is 2.5.
#[test]
fn a_short_file_from_a_mould_with_one_bad_cavity_is_not_accepted() {
    let folder = Folder::with_plan(&format!("{NORMAL} --within 3.2,3.4"));
    folder.write("log", fs::read(checkout().join("host/tests/cases/one-bad-cavity.csv")).unwrap());
    assert_eq!(stop(&folder.json("run plan.toml log")), ("undecided", 25, 3));
    assert_says(&folder, "is 50.45 to 1 for the RQL. That holds back the accept");
}

/// One failure favours the RQL until 40 units have passed, and two do until 79 have.
#[test]
fn a_failure_holds_back_accept_until_passes_outweigh_it() {
    let folder = Folder::with_plan(&format!("{NORMAL} --within -inf,3.4 --max-n 121"));
    for (failures, length, expected, veto) in [
        (&[5][..], 40, ("undecided", 40, 1), json!("holds_back")),
        (&[5], 200, ("accept", 41, 1), Value::Null),
        (&[5, 39], 200, ("accept", 81, 2), Value::Null),
        (&[5, 39, 79, 119], 200, ("reject", 121, 4), json!("rejects")),
    ] {
        let mut values = lot(3.3, 0.01, length, 1);
        failures.iter().for_each(|&index| values[index] = 3.401);
        let run = piped(folder.write("log", log(&values)), "");
        assert_eq!((stop(&run), &run["veto"]), (expected, &veto));
    }
}

#[test]
fn units_are_converted_into_that_of_the_limits() {
    let folder = Folder::with_plan(&known());
    let run = folder
        .write("log", "3310 mV\n3.29 V\n3305 mV\n3.315 V\n3297 mV\n")
        .json("run plan.toml log");
    assert_eq!(stop(&run), ("accept", 5, 0));
    assert_digits(&run["mean"], "3.303400");
    assert_digits(&run["distance"], "9.6600");
    // 5 (2.32635 - 1.64485) (1.98560 - 9.66)
    assert_digits(&run["ln_bf10"], "-26.15");
    assert_eq!(run, folder.json("run plan.toml log --within 3200mV,3400mV"));
    folder.refuses("run plan.toml log --within 3.1V,3.4V", "its own limits");
    folder.refuses("run plan.toml log --pass 1 --fail 0", "neither words nor counts");
    folder
        .write("log", "a,3.3\na,3.31\n")
        .refuses("run plan.toml log --column 2 --unit 1", "cannot join");
    folder.write("log", "3.3 A\n").refuses("run plan.toml log", "line 1");
}

#[test]
fn doubtful_values_are_a_fault() {
    let (known, unknown) =
        (Folder::with_plan(&known()), Folder::with_plan(&format!("{NORMAL} --within 3.2,inf")));
    let coarse: Vec<_> =
        lot(3.305, 0.003, 200, 1).iter().map(|x| (x * 100.0).round() / 100.0).collect();
    let cases = [
        (&known, vec![3.3; 200], "constant"),
        (&unknown, vec![3.3; 200], "constant"),
        (&known, coarse.clone(), "coarse"),
        (&unknown, coarse, "coarse"),
        (&known, (0..200).map(|i| 3.3 + 0.05 * f64::from(i).sin()).collect(), "wide_spread"),
        (&known, lot(3.3, 0.0005, 200, 3), "narrow_spread"),
    ];
    for (folder, values, doubt) in cases {
        let run = piped(folder.write("log", log(&values)), "");
        assert_eq!([&run["verdict"], &run["reason"], &run["doubt"]], ["fault", "doubted", doubt]);
        let text = folder.run("run plan.toml log");
        assert!(text.code == 12 && text.stdout.contains("cannot accept"), "{}", text.stdout);
    }
}

#[test]
fn the_rest_of_a_file_can_overturn_an_accept() {
    let folder = Folder::with_plan(&known());
    let outliers = [lot(3.3, 0.001, 80, 7), vec![3.401; 12], lot(3.3, 0.001, 80, 8)].concat();
    for (rest, verdict) in [
        (lot(3.3, 0.011, 300, 4), "accept"),
        (lot(3.3, 0.02, 300, 5), "fault"),
        (lot(3.39, 0.004, 900, 6), "fault"),
        (outliers, "fault"),
    ] {
        folder.write("log", log(&[lot(3.3, 0.01, 8, 9), rest].concat()));
        let run = folder.json("run plan.toml log --record run.jsonl");
        assert_eq!((stop(&run), &run), ((verdict, 5, 0), &folder.json("replay run.jsonl")));
        fs::remove_file(folder.path("run.jsonl")).unwrap();
    }
}

#[test]
fn a_record_goes_on_and_a_command_gives_values() {
    let (folder, values) = (Folder::with_plan(&known()), lot(3.38, 0.01, 60, 11));
    let whole = piped(folder.write("log", log(&values)), "");
    assert_eq!(
        stop(&piped(folder.write("log", log(&values[..3])), "--record run.jsonl")).0,
        "undecided"
    );
    let resumed = piped(folder.write("log", log(&values[3..])), "--record run.jsonl --resume");
    assert_eq!((stop(&resumed), &resumed["sd"]), (stop(&whole), &whole["sd"]));
    if cfg!(unix) {
        folder
            .write("log", log(&values))
            .write("next", "echo >> count; sed -n $(($(wc -l < count)))p log");
        let output = folder.run("run plan.toml --json -- sh next").stdout;
        assert_eq!(stop(&serde_json::from_str(&output).unwrap()), stop(&whole));
        folder.write("broken", "echo 3.3; exit 1");
        assert_eq!(folder.run("run plan.toml -- sh broken").code, 12);
    }
}

#[test]
fn both_boards_agree_with_the_host() {
    for plan in [known(), format!("{NORMAL} --within 3.36,3.4 --batch 2")] {
        let folder = Folder::with_plan(&format!("{plan} --max-invalid 1"));
        for (seed, mean) in [(1, 3.377), (2, 3.38), (3, 3.386)] {
            folder.write("log", format!("3.38\nNaN\n{}", log(&lot(mean, 0.009, 200, seed))));
            let on_host = folder.json("run plan.toml log");
            assert_eq!((&on_host["reason"], &on_host["invalid"]), (&json!("decided"), &json!(1)));
            for image in [&*MICROBIT, &*MPS2] {
                assert_eq!(
                    folder.json(&format!("run plan.toml log --qemu '{}'", image.display())),
                    on_host
                );
            }
        }
        let pins = format!("run plan.toml log --pins --qemu '{}'", MICROBIT.display());
        folder.refuses(&pins, "gives pass or fail");
    }
}

#[test]
fn a_board_weighs_its_own_thermometer() {
    let folder = Folder::with_plan(&format!("{NORMAL} --within 20,30 --sigma 0.5"));
    for (celsius, expected) in [(25, ("fault", 20, 0)), (32, ("reject", 1, 1))] {
        let options = format!("--temperature {celsius} --record ./{celsius}.jsonl");
        let run = folder.json(&format!("start plan.toml {options} --qemu '{}'", MPS2.display()));
        assert_eq!(
            (stop(&run), &run),
            (expected, &folder.json(&format!("replay ./{celsius}.jsonl")))
        );
    }
}

#[test]
#[cfg(unix)]
fn the_c_source_decides_as_the_host_does() {
    const PROGRAM: &str = r#"
        #include <stdio.h>
        #include "plan.h"
        int main(void) {
            DecibanMeasurementMonitor monitor;
            int verdict = DECIBAN_CONTINUE, n = 0;
            if (deciban_start_measuring(&monitor, &PLAN_MEASUREMENTS) != DECIBAN_OK) return 1;
            for (double value; !verdict && scanf("%lf", &value) == 1; n++)
                verdict = deciban_measure(&monitor, value);
            printf("%s %d", verdict == DECIBAN_ACCEPT ? "accept" : verdict == DECIBAN_REJECT ? "reject" : "other", n);
        }"#;
    let built = Command::new(env!("CARGO"))
        .args(["build", "-q", "-p", "deciban-c"])
        .current_dir(checkout())
        .status();
    assert!(built.unwrap().success());
    let library = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("../debug/libdeciban_c.a");
    for plan in [known(), format!("{NORMAL} --within -inf,3.4")] {
        let folder = Folder::with_plan(&format!("{plan} --c plan.h"));
        let mut compiler = Command::new("cc");
        compiler
            .args(["-Wall", "-Wextra", "-Werror", "main.c", "-I"])
            .arg(checkout().join("firmware/c/include"));
        compiler.arg(&library).args(["-lm", "-lpthread", "-ldl"]);
        assert!(
            compiler
                .current_dir(folder.write("main.c", PROGRAM).path("."))
                .status()
                .unwrap()
                .success()
        );
        for mean in [3.375, 3.386] {
            let run = folder.write("log", log(&lot(mean, 0.01, 200, 5))).json("run plan.toml log");
            let output = Command::new(folder.path("a.out"))
                .stdin(File::open(folder.path("log")).unwrap())
                .output();
            assert_eq!(
                String::from_utf8(output.unwrap().stdout).unwrap(),
                format!("{} {}", stop(&run).0, run["n"])
            );
        }
    }
}

#[test]
fn the_report_says_what_outliers_do() {
    let folder = Folder::new();
    let plan = folder.json(&format!("plan {} --report plan.html", known()));
    // The plan accepts at n = 5 unless one of those five is an outlier.
    assert!((plan["departures"]["outliers"].as_f64().unwrap() - 0.95f64.powi(5)).abs() < 0.015);
    assert_digits(&plan["pass_fail"]["asn_aql"], "81.4");
    let page = folder.read("plan.html");
    assert!(
        page.contains("gross outliers")
            && page.contains("t(5)")
            && page.contains("skewed")
            && page.matches("<svg").count() == 2
    );
}

#[test]
fn the_stored_samples_still_run() {
    let folder = Folder::new();
    for name in ["measurement-3.toml", "measurement-4.toml", "measurement-record-2.jsonl"] {
        folder.write(name, sample(name));
    }
    folder.write("log", "3.31\n3.29\n3.305\n3.315\n3.297\n");
    assert_eq!(stop(&folder.json("run measurement-3.toml log")), ("accept", 5, 0));
    assert_eq!(stop(&folder.json("run measurement-4.toml log")), ("accept", 5, 0));
    assert_digits(&folder.json("replay measurement-record-2.jsonl")["mean"], "3.303400");
}

/// The sample's table ends at n = 24, and was designed when failures did not count.
#[test]
fn a_stored_plan_heeds_failures_and_states_the_alpha_that_this_gives() {
    let folder = Folder::new();
    let mut values = lot(3.37, 0.009, 60, 1);
    values[2] = 3.401;
    folder.write("plan.toml", sample("measurement-3.toml")).write("log", log(&values));
    let run = piped(&folder, "");
    assert_eq!((stop(&run), &run["veto"]), (("reject", 24, 1), &json!("rejects")));
    assert_says(&folder, "Design it again");
    assert_says(&folder, "At the maximum n that rejects");

    const RUNS: u64 = 100_000;
    let test = PlanFile::parse(&folder.read("plan.toml")).unwrap().kind().test(99, None).unwrap();
    let rejects = |&seed: &u64| {
        let mut test = test.clone();
        test.restore(test.state(), None).unwrap();
        let mut values = lot(3.4 - 0.023_263, 0.01, 24, seed << 8).into_iter();
        values.find_map(|value| test.take(Entry::Value(value)).unwrap()) != Some(Verdict::Accept)
    };
    let alpha = (0..RUNS).filter(rejects).count() as f64 / RUNS as f64;
    let text = folder.run("run plan.toml log").stdout;
    let stated = text.split_once("rejects at most ").unwrap().1.split_once('%').unwrap().0;
    let excess = stated.parse::<f64>().unwrap() / 100.0 - alpha;
    assert!(alpha > 0.08 && (0.0..0.01).contains(&excess), "{alpha} {text}");
}

#[test]
fn a_request_that_cannot_be_met_names_its_cause() {
    let folder = Folder::new();
    folder.refuses("plan --aql 1% --rql 5% --within 1,2", "--distribution normal");
    folder.refuses("plan --aql 0 --rql 5% --distribution normal --within 1,2", "--aql from");
    folder
        .refuses("plan --aql 1% --rql 1.01% --distribution normal --within 1,2", "more than 4000");
    for (options, cause) in [
        ("", "needs --within"),
        ("--within -inf,inf", "limits"),
        ("--within 1,2 --sigma 0", "above 0"),
        ("--within 1,2 --sigma 0.2", "even a centred lot has 1.24%"),
        ("--within 1mV,2mV --sigma 0.1", "units that match"),
        ("--within 1,2 --sigma 1mV", "units that match"),
        ("--within 1,inf --max-n 40", "with --max-n 81"),
        ("--within 1,2 --batch any", "cannot be used"),
        ("--within 1,2 --lot-size 500", "cannot be used"),
        ("--within 1,2 --max-invalid 10001", "up to 10000"),
    ] {
        folder.refuses(&format!("plan {NORMAL} {options}"), cause);
    }
}
