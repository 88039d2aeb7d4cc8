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
        ("--successes 1 --trials 2 --successes2 1 --trials2 2 --scale wide", "no named scales"),
    ] {
        Folder::new().refuses(&format!("proportions {line}"), cause);
    }
}
