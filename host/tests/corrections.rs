//! The tests of raw data whose variances differ, that are skewed or that have heavy tails.

mod common;

use common::{Folder, assert_digits, uniform};
use deciban::PairedVariances;
use serde_json::Value;

fn normal(seed: u64) -> impl FnMut() -> f64 {
    let mut random = uniform(seed);
    move || (-2.0 * random().ln()).sqrt() * (std::f64::consts::TAU * random()).cos()
}

/// The chance that BF10 reaches 10, by default and with `--classic`.
fn chances_for_h1(study: &str) -> [f64; 2] {
    ["", "--classic"].map(|form| {
        let found = Folder::new().json(&format!("simulate {study} {form}"));
        let at = &found["conditions"][0];
        at[if at["truth"] == "h0" { "misleading" } else { "compelling" }].as_f64().unwrap()
    })
}

#[test]
fn a_true_h0_rarely_gives_strong_evidence_against_itself() {
    let (mean, variances) = ("ttest --effect 0", "variances --sd1 1 --sd2 1 --r 0.3");
    let looks = "--n 100 --sequential --distribution";
    for (study, at_most, classic_at_least) in [
        (format!("{mean} --n 10 --n2 100 --sd1 4 --sd2 1"), 0.02, 0.23),
        (format!("{mean} {looks} exponential"), 0.07, 0.10),
        (format!("{mean} {looks} lognormal"), 0.13, 0.20),
        (format!("{variances} {looks} t5"), 0.05, 0.22),
        (format!("{variances} {looks} lognormal"), 0.05, 0.80),
        (format!("{variances} --n 20 --distribution lognormal"), 0.01, 0.27),
    ] {
        let [default, classic] = chances_for_h1(&study);
        assert!(default <= at_most && classic >= classic_at_least, "{study}: {default}, {classic}");
    }
}

#[test]
fn a_hundred_normal_values_lose_little_power() {
    for study in [
        "ttest --effect 0.33",
        "ttest --effect 0.45 --two-sample",
        "variances --sd1 15 --sd2 11 --r 0.3",
    ] {
        // So many degrees of freedom make normal data that are drawn value by value.
        let [default, classic] = chances_for_h1(&format!("{study} --n 100 --distribution t1e9"));
        assert!(classic > 0.5 && classic - default < 0.02, "{study}: {default}, {classic}");
    }
}

#[test]
fn every_way_in_reports_the_same_form() {
    let (folder, mut normal) = (Folder::new(), normal(3));
    let rows: String = (0..100)
        .map(|row| {
            let few = if row < 10 { (2.0 + 4.0 * normal()).to_string() } else { "NA".into() };
            format!("{},{},{few},{}\n", 3.0 * normal().exp(), normal().exp(), normal())
        })
        .collect();
    folder.write("data", format!("x,y,few,many\n{rows}"));
    for (test, x, y, paired, mu, field, why) in [
        ("variances", "x", "y", true, None, "tails", "heavier tails"),
        ("ttest", "y", "", false, Some(3), "skew", "skewed"),
        ("ttest", "x", "y", true, Some(7), "skew", "skewed"),
        ("ttest", "few", "many", false, None, "spreads", "variances differ"),
    ] {
        let mu = mu.map(|mu| mu.to_string()).unwrap_or_default();
        let mut line = format!("{test} data --x {x} --sequential");
        for (option, value) in [("y", y), ("mu", &mu)].into_iter().filter(|at| !at.1.is_empty()) {
            line += &format!(" --{option} {value}");
        }
        line += if paired { " --paired" } else { "" };
        for (flag, form) in [("", "corrected"), ("--classic", "classic")] {
            let found = folder.json(&format!("{line} {flag}"));
            assert_eq!([&found["form"], &found[field]["used"]], [form; 2], "{line}");
            let cells = format!("{test},data,{x},{y},{paired},{mu},{}", !flag.is_empty());
            folder.write("rows", format!("test,file,x,y,paired,mu,classic\n{cells}\n"));
            let last_step = found["sequential"]["steps"].as_array().unwrap().last().unwrap();
            for other in [&found[field][form], last_step, &folder.json("batch rows")] {
                assert_eq!(other["ln_bf10"], found["ln_bf10"], "{line} {flag}");
            }
            assert!(found["cautions"].to_string().contains(why), "{line}");
            let text = folder.run(&format!("{line} {flag}")).stdout;
            assert!(text.contains("\n  Classic ") && text.contains("\n  Corrected "), "{text}");
        }
        let classic = folder.json(&format!("{line} --classic"));
        let from_statistic = match (&classic["t"], &classic["n2"]) {
            (Value::Null, _) => format!("correlation --r {}", classic["r"]),
            (t, Value::Null) => format!("ttest --t {t}"),
            (t, n2) => format!("ttest --t {t} --n2 {n2}"),
        };
        let expected = folder.json(&format!("{from_statistic} --n {}", classic["n"]));
        assert_eq!(classic["ln_bf10"], expected["ln_bf10"]);
    }
}

#[test]
fn a_papers_means_give_students_and_welchs_t() {
    let folder = Folder::new();
    let line = "ttest --mean 2 --sd 4 --n 10 --mean2 0 --sd2 1 --n2 100";
    // Pooled, the variance is 243 / 108. Apart, the means have variances of 1.6 and 0.01.
    let found = folder.json(line);
    assert_digits(&found["t"], "4.020151261");
    assert_digits(&found["spreads"]["corrected"]["t"], "1.576220812");
    assert_digits(&found["estimate"], "0.685994341");
    assert_eq!(found["spreads"]["corrected"]["df"], 9);
    assert_eq!(found["ln_bf10"], found["spreads"]["corrected"]["ln_bf10"]);
    folder.write("rows", "test,mean,sd,n,mean2,sd2,n2\nttest,2,4,10,0,1,100\n");
    assert_eq!(folder.json("batch rows")["ln_bf10"], found["ln_bf10"]);
    let one = folder.json("ttest --mean -3 --sd 2 --n 16 --mu -4");
    assert_eq!(one["ln_bf10"], folder.json("ttest --t 2 --n 16")["ln_bf10"]);
    for (line, cause) in [
        ("--mean 1 --n 9", "--sd"),
        ("--mean 1 --sd -1 --n 9", "each sd"),
        ("--mean 1 --sd 0 --n 9", "constant"),
        ("--mean 1 --sd 1 --n 1", "at least 2"),
        ("--mean 1 --sd 1 --n 9 --n2 9", "--mean2"),
        ("--mean 1 --sd 1 --n 9 --mean2 2 --sd2 1", "--n2"),
        ("--mean 1 --sd 1 --n 9 --mean2 2 --sd2 1 --n2 9 --paired", "--paired"),
        ("--mean 1 --sd 1 --n 9 --t 2", "--t"),
        ("--t 1 --sd 1 --n 9", "--sd"),
    ] {
        folder.refuses(&format!("ttest {line}"), cause);
    }
}

#[test]
fn few_normal_samples_show_heavy_tails_whatever_their_variances() {
    let mut normal = normal(4);
    for n in [10, 20, 50, 100, 400] {
        for (ratio, expected) in [(1.0, 100..250), (1.5, 100..400), (5.0, 100..500)] {
            let is_heavy = |_: &u32| {
                let mut pairs = PairedVariances::new();
                (0..n).for_each(|_| pairs.push(ratio * normal(), normal()).unwrap());
                pairs.test().unwrap().has_heavy_tails()
            };
            let alarms = (0..10_000).filter(is_heavy).count();
            assert!(expected.contains(&alarms), "{alarms} of 10000 at n = {n}, sd ratio {ratio}");
        }
    }
}
