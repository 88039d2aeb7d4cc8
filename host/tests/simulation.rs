//! `deciban simulate`, against worked values, other methods and other commands.

mod common;

use common::{Folder, uniform};
use serde_json::Value;

fn conditions(options: &str) -> Vec<Value> {
    Folder::new().json(&format!("simulate {options}"))["conditions"].as_array().unwrap().clone()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn deciles(condition: &Value) -> Vec<f64> {
    condition["ln_bf10_deciles"].as_array().unwrap().iter().map(number).collect()
}

/// Within four Monte Carlo errors of the difference.
#[track_caller]
fn assert_agree(first: &Value, second: &Value) {
    for figure in ["compelling", "misleading", "mean_n"] {
        let error = |at: &Value| number(&at[format!("{figure}_se")]);
        let gap = (number(&first[figure]) - number(&second[figure])).abs();
        assert!(gap <= 4.0 * error(first).hypot(error(second)), "{figure}: {first} and {second}");
    }
}

#[test]
fn the_worked_deciles() {
    // More replicates than are kept, so that the bounded quantiles are what is tested.
    let found = conditions("variances --n 100 --sd1 15 --sd2 10,15 --r 0.3 --replicates 400000");
    let unequal = [12.5, 44.6, 123.0, 313.0, 792.0, 2110.0, 6350.0, 24700.0, 183000.0];
    let equal = [0.232, 0.237, 0.247, 0.262, 0.285, 0.322, 0.382, 0.501, 0.83];
    for (condition, worked, tolerance) in [(&found[0], unequal, 0.05), (&found[1], equal, 0.015)] {
        for (found, worked) in deciles(condition).into_iter().zip(worked) {
            assert!((found - f64::ln(worked)).abs() < tolerance, "{} for {worked}", found.exp());
        }
    }
    assert_eq!([&found[0]["truth"], &found[1]["truth"]], ["h1", "h0"]);
}

#[test]
fn drawing_the_statistic_is_like_drawing_the_data() {
    // Student's t on so many degrees of freedom is normal, but is drawn value by value.
    for test in [
        "normal --effect 0,1 --sd 2 --h1 normal(0,2)",
        "ttest --effect 0,-0.7 --classic",
        "ttest --effect 0,0.9 --two-sample",
        "ttest --effect 0.9 --n2 5",
        "ttest --effect 0,0.9 --n2 30 --sd1 3 --sd2 1",
        "ttest --effect 0.9 --n2 1 --classic",
        "correlation --r 0,0.6",
        "variances --sd1 1,2 --sd2 1 --r -0.6 --classic",
    ] {
        let options = "--n 4,12 --bf10 1.5 --bf01 1.5 --replicates 20000";
        let both = conditions(&format!("{test} {options} --distribution normal,t1e9"));
        let (summarised, drawn) = both.split_at(both.len() / 2);
        summarised.iter().zip(drawn).for_each(|(first, second)| assert_agree(first, second));
    }
}

#[test]
fn a_point_alternative_has_the_chances_of_the_normal_table() {
    // ln BF10 is normal with mean 2 and sd 2, and the thresholds lie 1 sd above and 2 sd below.
    let (bf10, bf01) = (4f64.exp(), 2f64.exp());
    let found =
        &conditions(&format!("normal --effect 1 --se 0.5 --h1 1 --bf10 {bf10} --bf01 {bf01}"))[0];
    for (figure, chance) in [("compelling", 0.158_655f64), ("misleading", 0.022_750)] {
        let error = (chance * (1.0 - chance) / 10_000.0).sqrt();
        assert!((number(&found[figure]) - chance).abs() < 4.0 * error, "{found}");
        assert!((number(&found[format!("{figure}_se")]) / error - 1.0).abs() < 0.15, "{found}");
    }
}

#[test]
fn sequential_stopping_matches_a_random_walk() {
    // Between two points, each value adds x - 1/2 to ln BF10.
    let mut random = uniform(5);
    let mut normal = || (-2.0 * random().ln()).sqrt() * (std::f64::consts::TAU * random()).cos();
    let (mut ends, mut total_n) = ([0.0; 2], 0.0);
    for _ in 0..40_000 {
        let mut ln_bf10 = 0.0;
        for n in 1..=10 {
            ln_bf10 += 1.0 + normal() - 0.5;
            total_n += 1.0;
            if [3, 5, 7, 9, 10].contains(&n) && f64::abs(ln_bf10) >= 5f64.ln() {
                ends[usize::from(ln_bf10 < 0.0)] += 1.0;
                break;
            }
        }
    }
    let found = &conditions(
        "normal --effect 1 --sd 1 --h1 1 --n 10 --sequential --min-n 3 --batch 2 --bf10 5 --bf01 5 \
         --replicates 40000",
    )[0];
    let mut walked = found.clone();
    for (figure, sum) in [("compelling", ends[0]), ("misleading", ends[1]), ("mean_n", total_n)] {
        walked[figure] = (sum / 40_000.0).into();
    }
    assert_agree(found, &walked);
}

#[test]
fn the_binomial_is_an_exact_sum() {
    // Of 10 fair tosses, BF10 is 1024 / (11 C(10, k)): 93 twice in 1024, and then below 10.
    let found = &conditions("binomial --rate 0.5 --n 10")[0];
    assert!((number(&found["misleading"]) - 2.0 / 1024.0).abs() < 1e-15);
    assert_eq!(found["misleading_se"], 0.0);
    let ways = [252.0, 252.0, 210.0, 210.0, 210.0, 210.0, 120.0, 120.0, 45.0];
    for (found, ways) in deciles(found).into_iter().zip(ways) {
        assert!((found - f64::ln(1024.0 / 11.0 / ways)).abs() < 1e-12);
    }
    let certain = conditions("binomial --rate 0,1 --n 10");
    assert!(certain.iter().all(|found| found["compelling"] == 1.0));
}

#[test]
fn the_sequential_binomial_agrees_with_the_plan() {
    let rule = "--h0 0.3 --bf10 10 --bf01 6 --batch 2";
    let found =
        &conditions(&format!("binomial --rate 0.3 --n 300 --sequential --min-n 2 {rule}"))[0];
    let plan = &Folder::new().json(&format!("plan {rule} --max-n 300"))["under_h0"];
    for (ours, theirs) in [("compelling", "for_h0"), ("misleading", "for_h1"), ("mean_n", "mean_n")]
    {
        assert!((number(&found[ours]) / number(&plan[theirs]) - 1.0).abs() < 1e-10, "{ours}");
    }
}

#[test]
fn the_smallest_n_is_the_first_of_all_sizes() {
    let folder = Folder::new();
    for test in [
        "binomial --rate 0.75",
        "normal --effect 1 --sd 2 --h1 1 --replicates 2000",
        "ttest --effect 0.5 --sequential --min-n 5 --replicates 100",
    ] {
        let all = conditions(&format!("{test} --n 5:100:1"));
        let first = all.iter().find(|at| number(&at["compelling"]) >= 0.8).unwrap();
        let smallest = |sizes| {
            folder.json(&format!("simulate {test} --n {sizes} --chance 80%"))["smallest_n"][0]["n"]
                .clone()
        };
        assert_eq!([smallest("10,100"), smallest("10")], [first["n"].clone(), Value::Null]);
    }
}

#[test]
fn a_seed_fixes_the_output_whatever_the_threads() {
    let folder = Folder::new();
    for study in [
        "correlation --r 0.2 --n 30 --replicates 140001",
        "variances --independent --sd1 1,2 --sd2 1 --n 20 --distribution t5 --sequential --replicates 300",
    ] {
        let output =
            |options| folder.json(&format!("simulate {study} {options}"))["conditions"].clone();
        let alone = output("--threads 1");
        assert_eq!(alone, output("--threads 5"));
        assert_ne!(alone, output("--seed 2"));
    }
}

#[test]
fn heavy_tails_mislead_only_the_classic_variance_test() {
    let study = "variances --sd1 1 --sd2 1 --r 0,0.5 --distribution lognormal,t5 --replicates 4000";
    for found in conditions(&format!("{study} --n 100 --classic")) {
        let least = if found["distribution"] == "t5" { 0.05 } else { 0.35 };
        assert!(number(&found["misleading"]) > least, "{found}");
    }
    for found in conditions(&format!("{study} --n 50,100,400")) {
        assert!(number(&found["misleading"]) < 0.02, "{found}");
    }
}

#[test]
fn csv_has_the_numbers_of_json() {
    let study = "ttest --effect -0.5,0 --n 10,20 --replicates 100";
    let text = Folder::new().run(&format!("simulate {study} --csv")).stdout;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    for (row, condition) in rows.iter().zip(conditions(study)) {
        let found = ["effect", "n", "ln_bf10_q50"].map(|name| row[name].parse::<f64>().unwrap());
        assert_eq!(
            found,
            [number(&condition["effect"]), number(&condition["n"]), deciles(&condition)[4]]
        );
    }
}

#[test]
fn a_plot_overlays_one_true_value_on_a_shared_scale() {
    let folder = Folder::new();
    let study = "simulate variances --sd1 15 --sd2 11,13,15 --r 0.1,0.3,0.5,0.7,0.9 --n 20,200 \
                 --replicates 20 --plot plot.svg";
    for (option, panels) in [("", 3), ("--overlay sd2", 5), ("--overlay none", 15)] {
        folder.json(&format!("{study} {option}"));
        let plot = folder.read("plot.svg");
        let count = |text: &str| plot.lines().filter(|line| line.trim() == text).count();
        assert_eq!([count("BF10 (log scale)"), count("1000")], [panels; 2], "{option}");
    }
    folder.refuses(&format!("{study} --overlay sd1"), "here sd2 or r or none");
}

#[test]
fn bad_studies_are_refused_before_any_work() {
    let cases = [
        ("correlation --r 1 --n 9", "--r must be"),
        ("correlation --r 0 --n 2", "--n must be from 3"),
        ("correlation --r 0 --n 9:3:1", "FROM:TO:STEP"),
        ("correlation --r 0 --n 3:1e9:1", "conditions"),
        ("ttest --effect 0 --n 9 --replicates 0", "--replicates"),
        ("ttest --effect 0 --n 9 --distribution t2", "degrees of freedom"),
        ("ttest --effect 0 --n 9 --sequential --min-n 10", "--min-n"),
        ("ttest --effect 0 --n 9 --bf10 1", "above 1"),
        ("ttest --effect 0 --n 1e9 --distribution t5", "the limit is"),
        ("binomial --rate 0.5 --n 1e9 --sequential", "the limit is"),
        ("normal --effect 0 --sd 1", "--h1"),
        ("variances --sd1 0 --sd2 1 --n 9", "positive"),
    ];
    let folder = Folder::new();
    cases.into_iter().for_each(|(line, cause)| folder.refuses(&format!("simulate {line}"), cause));
}
