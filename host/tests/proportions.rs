//! `deciban proportions`.

mod common;

use common::{Folder, assert_digits};
use serde_json::{Value, json};

const WORKED: &str = "proportions --successes 12 --trials 200 --successes2 3 --trials2 200";

#[test]
fn the_worked_counts() {
    let folder = Folder::new();
    let found = folder.json(WORKED);
    assert_digits(&found["bf10"], "4.9063813249");
    assert_digits(&folder.json(&format!("{WORKED} --side greater"))["bf10"], "9.6615136612");
    assert_eq!(
        found["groups"][1],
        json!({"name": "second", "n": 200, "successes": 3, "rate": 0.015})
    );
}

/// The worked counts as a log, with the group that sorts second met first.
fn log(rows: usize) -> String {
    let line = |row: usize| {
        let (build, failures) = [("old", 3), ("new", 12)][row % 2];
        format!("{row},{build},{}\n", if row / 2 * 37 % 200 < failures { "FAIL" } else { "PASS" })
    };
    "serial,build,result\n".to_owned() + &(0..rows).map(line).collect::<String>()
}

#[test]
fn logs_and_batches_give_the_result_of_their_counts() {
    let folder = Folder::new();
    folder.write("log", log(400));
    folder.write("days", "build,bad,tested\nold,2,120\nnew,7,90\nnew,5,110\nold,1,80\n");
    folder.write(
        "counts",
        "test,successes,trials,successes2,trials2,side\nproportions,12,200,3,200,greater\n",
    );
    folder.write(
        "logs",
        "test,file,column,group,count,side\nproportions,log,result,build,failures,greater\n",
    );
    for line in [
        "proportions log --column result --group build --count failures --side greater",
        "proportions log --group build --side less",
        "proportions days --successes bad --trials tested --group build --side greater",
        "batch counts",
        "batch logs",
    ] {
        assert_digits(&folder.json(line)["bf10"], "9.6615136612");
    }
    let found = folder.json("proportions log --group build --count failures");
    assert_eq!(found["groups"][0], json!({"name": "new", "n": 200, "successes": 12, "rate": 0.06}));
    assert_eq!([&found["lines"]["total"], &found["lines"]["units"]], [401, 400]);
}

#[test]
fn each_step_of_a_history_is_the_test_of_the_rows_so_far() {
    let (folder, test) = (Folder::new(), "--group build --count failures --side greater");
    let found = folder.write("log", log(400)).json(&format!("proportions log {test} --sequential"));
    for rows in [2, 57, 230, 400] {
        let step = &found["sequential"]["steps"][rows - 1];
        let part = folder.write("part", log(rows)).json(&format!("proportions part {test}"));
        assert_eq!([&step["n"], &step["ln_bf10"]], [&json!(rows), &part["ln_bf10"]]);
    }
}

#[test]
fn a_log_needs_two_groups_with_results() {
    let folder = Folder::new();
    folder.write("one", log(1)).write("three", log(4) + "4,next,PASS\n");
    folder.write("empty", log(1) + "1,new,NA\n");
    for (line, cause) in [
        ("one --group build", "two"),
        ("three --group build", "line 6, column 2: \"next\" is a third group"),
        ("empty --group build", "group \"new\" has no valid results"),
        ("three", "--group"),
    ] {
        folder.refuses(&format!("proportions {line} --column result"), cause);
    }
}

#[test]
fn the_lady_tasting_tea() {
    // Of the 70 ways to pick four cups, 1 has all four right and 16 have three.
    let line = "proportions --successes 3 --trials 4 --successes2 1 --trials2 4 --side greater";
    assert!((Folder::new().json(line)["p_value"].as_f64().unwrap() - 17.0 / 70.0).abs() < 1e-15);
}

#[test]
fn empty_cells_give_every_figure_and_plot() {
    let folder = Folder::new();
    for [k1, n1, k2, n2] in [[0, 50, 9, 50], [7, 7, 0, 9], [0, 9, 0, 9], [0, 0, 2, 9]] {
        for h1 in ["normal(0,1)", "cauchy(0,1)", "2"] {
            let counts = format!("--successes {k1} --trials {n1} --successes2 {k2} --trials2 {n2}");
            let found = folder.json(&format!("proportions {counts} --h1 {h1} --report r.html"));
            let interval = &found["confidence_interval"];
            assert!([&interval["lower"], &interval["upper"]].contains(&&Value::Null));
            assert_eq!(found["bf10"] == 1.0, n1 == 0 || k1 + k2 == 0, "{found}");
            assert!(!["left out", "NaN"].iter().any(|fault| folder.read("r.html").contains(fault)));
        }
    }
}

#[test]
fn a_simulation_agrees_with_the_sum_over_all_counts() {
    let folder = Folder::new();
    let chance = |k: i32, n: i32, rate: f64| {
        let ways: f64 = (0..k).map(|i| f64::from(n - i) / f64::from(i + 1)).product();
        ways * rate.powi(k) * (1.0 - rate).powi(n - k)
    };
    let mut exact = 0.0;
    for (k1, k2) in itertools::iproduct!(0..=12, 0..=20) {
        let data = deciban::TwoProportions::new(k1 as u64, 12, k2 as u64, 20).unwrap();
        let (h0, h1) = (deciban::Hypothesis::point(0.0), deciban::TwoProportions::DEFAULT_H1);
        if deciban::bayes_factor(&data, &h0, &h1).unwrap().reaches(10.0) {
            exact += chance(k1, 12, 0.7) * chance(k2, 20, 0.2);
        }
    }
    let found = folder.json("simulate proportions --rate 0.7 --rate2 0.2 --n 12 --n2 20");
    let figure = |name: &str| found["conditions"][0][name].as_f64().unwrap();
    assert!((figure("compelling") - exact).abs() < 4.0 * figure("compelling_se"), "{exact}");

    let rare = "--rate 2e-10,0 --rate2 0 --n 1e12 --sequential --min-n 1e10 --batch 1e10";
    let found = folder.json(&format!("simulate proportions {rare} --replicates 50"));
    let [differ, alike] = [0, 1].map(|index| &found["conditions"][index]);
    assert!(differ["compelling"] == 1.0 && differ["mean_n"].as_f64().unwrap() < 1e11, "{differ}");
    assert!(alike["truth"] == "h0" && alike["mean_n"] == 1e12, "{alike}");
}

#[test]
fn bad_counts_name_their_cause() {
    for (line, cause) in [
        ("--successes 3 --trials 2 --successes2 1 --trials2 2", "at most its number of trials"),
        ("--successes 1 --trials 2 --successes2 1 --trials2 2e15", "at most 1e15"),
        ("--successes 1 --trials 2 --successes2 1", "--trials2"),
        ("--successes 1 --trials 2 --successes2 1 --trials2 2 --sequential", "--sequential"),
        ("--successes 1 --trials 2 --successes2 1 --trials2 2 --scale wide", "no named scales"),
    ] {
        Folder::new().refuses(&format!("proportions {line}"), cause);
    }
}
