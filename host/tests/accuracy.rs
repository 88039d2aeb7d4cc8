//! Measured errors against the reference tables, held to the limits that the manual states.

mod common;

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use common::{Folder, build, checkout, reference};
use deciban::special::{ln_beta, ln_gamma, ln_incomplete_beta};
use deciban::{Binomial, Correlation, Hypothesis, Tail};
use deciban_benchmarks::Case;
use deciban_host::analysis::Data;
use deciban_host::notation::hypothesis;

const TABLES: [&str; 6] = [
    "bayes_factors.csv",
    "hard.csv",
    "rate_priors.csv",
    "student_likelihood.csv",
    "other_priors.csv",
    "proportions.csv",
];

type Row = HashMap<String, String>;

/// The errors of each function, with the input that caused each.
#[derive(Default)]
struct Errors(BTreeMap<String, Vec<(f64, String)>>);

impl Errors {
    fn add(
        &mut self,
        function: &str,
        row: &Row,
        found: Result<f64, deciban::Error>,
        expected: f64,
        scale: f64,
    ) {
        let error = match found {
            Ok(found) if found == expected => 0.0,
            Ok(found) => ((found - expected) / scale).abs(),
            Err(_) => f64::INFINITY,
        };
        let error = if error.is_nan() { f64::INFINITY } else { error };
        let cells: BTreeMap<_, _> = row.iter().collect();
        self.0
            .entry(function.into())
            .or_default()
            .push((error, format!("{found:?} for {cells:?}")));
    }
}

fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

fn special_functions(errors: &mut Errors) {
    for row in reference("special.csv") {
        let (function, expected) = (row["function"].as_str(), number(&row, "expected"));
        let tails = || ln_incomplete_beta(number(&row, "a"), number(&row, "b"), number(&row, "x"));
        let (name, found, scale) = match function {
            "ln_gamma" => (function, ln_gamma(number(&row, "a")), expected),
            "ln_beta" => {
                (function, ln_beta(number(&row, "a"), number(&row, "b")), expected.abs().max(1.0))
            }
            "ln_beta_lower" => {
                ("ln_incomplete_beta", tails().map(|tails| tails.ln_lower), expected)
            }
            "ln_beta_upper" => {
                ("ln_incomplete_beta", tails().map(|tails| tails.ln_upper), expected)
            }
            other => panic!("{other} is not tested"),
        };
        errors.add(name, &row, found, expected, scale.abs().max(f64::MIN_POSITIVE));
    }
}

fn case(row: &Row) -> Case {
    let count = |name| row.get(name).map(|cell: &String| cell.parse::<u64>().unwrap());
    let df = row.get("df").map(|_| number(row, "df"));
    match row["test"].as_str() {
        "binomial" => Case::Binomial {
            successes: count("successes").unwrap(),
            trials: count("trials").unwrap(),
        },
        "proportions" => Case::Proportions(
            [["successes", "trials"], ["successes2", "trials2"]]
                .map(|group| group.map(|name| count(name).unwrap())),
        ),
        "normal" => Case::Normal { estimate: number(row, "estimate"), se: number(row, "se"), df },
        "ttest" => Case::T { t: number(row, "t"), n: count("n").unwrap(), n2: count("n2") },
        _ => Case::Correlation { r: number(row, "r"), n: count("n").unwrap() },
    }
}

fn data(row: &Row) -> Data {
    match case(row) {
        Case::Binomial { successes, trials } => {
            Binomial::new(successes, trials).map(Data::Binomial)
        }
        Case::Normal { estimate, se, df } => Data::estimate_with(estimate, se, df),
        Case::Proportions(counts) => Data::proportions(counts),
        Case::T { t, n, n2 } => Data::t_with(t, n, n2),
        Case::Correlation { r, n } => Correlation::new(r, n).map(Data::Correlation),
    }
    .unwrap()
}

fn hypotheses(row: &Row) -> [Hypothesis; 2] {
    ["h0", "h1"].map(|name| hypothesis(&row[name]).unwrap())
}

fn bayes_factors(errors: &mut Errors) {
    for row in TABLES.into_iter().flat_map(reference) {
        let ([h0, h1], expected) = (hypotheses(&row), number(&row, "expected_ln_bf10"));
        let found = data(&row).evidence(&h0, &h1).map(|evidence| evidence.ln_bf10());
        let name = if row.contains_key("df") { "normal --df" } else { &row["test"] };
        errors.add(name, &row, found, expected, expected.abs().max(1.0));
    }
}

/// Relative to the quantile, or to the posterior's interquartile range where that is larger.
fn quantiles(errors: &mut Errors) {
    for row in reference("quantiles.csv") {
        let (data, expected) = (data(&row), number(&row, "expected"));
        let posterior = data.posterior(&hypothesis(&row["h1"]).unwrap()).unwrap();
        let quartiles = posterior.summary(0.5).unwrap();
        let scale = expected.abs().max(quartiles.upper - quartiles.lower);
        errors.add(
            "quantile",
            &row,
            posterior.quantile(number(&row, "probability")),
            expected,
            scale,
        );
    }
}

fn classical(errors: &mut Errors) {
    for row in ["classical.csv", "fisher.csv"].into_iter().flat_map(reference) {
        let tail = match row["tail"].as_str() {
            "greater" => Tail::Greater,
            "less" => Tail::Less,
            _ => Tail::Both,
        };
        let [p_value, lower, upper] = ["p_value", "lower", "upper"].map(|name| number(&row, name));
        let prefix = if row["test"] == "proportions" { "Fisher " } else { "" };
        let [p_name, interval_name] =
            ["p_value", "confidence_interval"].map(|name| format!("{prefix}{name}"));
        errors.add(
            &p_name,
            &row,
            data(&row).likelihood().p_value(number(&row, "null"), tail),
            p_value,
            p_value,
        );
        let (found, scale) = (
            data(&row).likelihood().confidence_interval(number(&row, "level")),
            [lower, upper]
                .into_iter()
                .filter(|end| end.is_finite())
                .fold(0.0, |most, end| end.abs().max(most)),
        );
        errors.add(&interval_name, &row, found.map(|found| found.lower), lower, scale);
        errors.add(&interval_name, &row, found.map(|found| found.upper), upper, scale);
    }
}

#[test]
fn the_values_that_other_programs_publish() {
    for row in reference("published.csv") {
        let ([h0, h1], data) = (hypotheses(&row), data(&row));
        let error = data.evidence(&h0, &h1).unwrap().bf10() / number(&row, "published_bf10") - 1.0;
        assert!(error.abs() <= number(&row, "relative_tolerance"), "{error}: {row:?}");
        if row.contains_key("published_median") {
            let found = data.posterior(&h1).unwrap().summary(0.95).unwrap();
            for (found, name) in
                [(found.median, "median"), (found.lower, "lower"), (found.upper, "upper")]
            {
                // Published to three decimals.
                assert!(
                    (found - number(&row, &format!("published_{name}"))).abs() <= 5e-4,
                    "{name} {found}: {row:?}"
                );
            }
        }
    }
}

/// Every third row, which takes the tests and the everyday and extreme inputs in turn.
fn check_on_board(target: &str, machine: &str) {
    let rows: Vec<Row> =
        TABLES.into_iter().flat_map(|table| reference(table).into_iter().step_by(3)).collect();
    let record = |row: &Row| {
        let ([h0, h1], mut record) = (hypotheses(row), [0; 128]);
        postcard::to_slice(&(case(row), h0, h1), &mut record).unwrap();
        record
    };
    let folder = Folder::new();
    folder.write("cases", rows.iter().flat_map(record).collect::<Vec<u8>>());
    let output = Command::new("qemu-system-arm")
        .args(["-M", machine, "-display", "none", "-monitor", "none", "-serial", "none"])
        .args(["-semihosting-config", "enable=on,target=native", "-kernel"])
        .arg(build("deciban-benchmarks", "reference", target))
        .current_dir(folder.path("."))
        .output()
        .unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    assert_eq!(lines.lines().count(), rows.len(), "{}", String::from_utf8_lossy(&output.stderr));
    for (row, line) in rows.iter().zip(lines.lines()) {
        let (found, expected) =
            (f64::from_bits(line.parse().unwrap()), number(row, "expected_ln_bf10"));
        assert!((found - expected).abs() <= 1e-10 * expected.abs().max(1.0), "{found} for {row:?}");
        let [h0, h1] = hypotheses(row);
        assert_eq!(
            found,
            case(row).evidence(&h0, &h1).unwrap().ln_bf10(),
            "the host's vectors differ for {row:?}"
        );
    }
}

#[test]
fn on_an_emulated_cortex_m0() {
    check_on_board("thumbv6m-none-eabi", "microbit");
}

#[test]
fn on_an_emulated_cortex_m4f() {
    check_on_board("thumbv7em-none-eabihf", "mps2-an386");
}

/// The table in the manual has the columns function, cases, worst error and typical error.
#[test]
fn the_manual_tells_the_truth() {
    let mut errors = Errors::default();
    special_functions(&mut errors);
    bayes_factors(&mut errors);
    quantiles(&mut errors);
    classical(&mut errors);
    let manual = std::fs::read_to_string(checkout().join("docs/accuracy.md")).unwrap();
    let mut faults = Vec::new();
    for (function, mut errors) in errors.0 {
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (worst, median) = (errors[0].0, errors[errors.len() / 2].0);
        println!("| `{function}` | {} | {worst:.1e} | {median:.1e} |", errors.len());
        let line = manual
            .lines()
            .find(|line| line.starts_with(&format!("| `{function}` |")))
            .unwrap_or_default();
        let stated: Vec<f64> =
            line.split('|').filter_map(|cell| cell.trim().parse().ok()).collect();
        let is_true = matches!(stated[..], [cases, most, typical]
            if cases == errors.len() as f64 && worst <= most && most <= 1e-10 && median <= typical);
        if !is_true {
            faults.extend(
                errors
                    .iter()
                    .take(5)
                    .map(|(error, case)| format!("{function}: {error:.1e}: {case}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
