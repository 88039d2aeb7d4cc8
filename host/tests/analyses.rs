//! The commands that give a Bayes factor.

mod common;

use common::{Folder, assert_digits};
use serde_json::{Value, json};

/// The extra hours of sleep under two drugs, from Student (1908).
const X: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
const Y: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];

fn sleep() -> String {
    "x,y\n".to_owned() + &X.iter().zip(Y).map(|(x, y)| format!("{x},{y}\n")).collect::<String>()
}

fn cautions(analysis: &Value) -> Vec<char> {
    let signs = [('a', "within what H1 predicts"), ('b', "interval excludes H0"), ('c', "flips")];
    let kind =
        |text: &Value| signs.iter().find(|sign| text.as_str().unwrap().contains(sign.1)).unwrap().0;
    analysis["cautions"].as_array().unwrap().iter().map(kind).collect()
}

#[test]
fn the_worked_rate() {
    let found = Folder::new().json("binomial --successes 62 --trials 100");
    let figures = [
        ("/bf10", "2.2135604245"),
        ("/p_h1", "0.68882"),
        ("/posterior/median", "0.61842"),
        ("/posterior/lower", "0.52183"),
        ("/posterior/upper", "0.70909"),
        ("/p_value", "0.020979"),
    ];
    for (figure, expected) in figures {
        assert_digits(found.pointer(figure).unwrap(), expected);
    }
    assert_eq!((&found["label"], cautions(&found)), (&json!("anecdotal"), vec![]));
}

#[test]
fn the_worked_estimates_and_their_cautions() {
    let cases = [
        ("1 --se 0.5 --h1 uniform(1,10)", "0.5144893595", vec!['a', 'b', 'c']),
        ("1 --se 0.5 --h1 uniform(1,2)", "4.4197196205", vec!['c']),
        ("1 --se 0.5 --h1 uniform(-50,50)", "0.0926080847", vec!['a', 'b']),
        ("1 --se 0.5 --h1 1", "7.3890560989", vec![]),
        ("0.24 --se 0.06 --h1 normal(0.8,0.1)", "0.0150861264", vec!['b', 'c']),
        ("0 --se 1 --h1 normal(0,3)", "0.3162277660", vec![]),
    ];
    for (options, bf10, expected) in cases {
        let found = Folder::new().json(&format!("normal --estimate {options}"));
        assert_digits(&found["bf10"], bf10);
        assert_eq!(cautions(&found), expected, "{options}");
    }
}

#[test]
fn a_flip_is_where_the_bayes_factor_is_one() {
    let folder = Folder::new();
    let scale = &folder.json("ttest --t 2.1 --n 50")["robustness"]["flips_at"][0];
    assert_digits(
        &folder.json(&format!("ttest --t 2.1 --n 50 --scale {scale}"))["bf10"],
        "1.00000",
    );
}

#[test]
fn a_flip_within_anecdotal_evidence_gets_no_caution() {
    let found = Folder::new().json("ttest --t 2.1 --n 50");
    assert!(found["robustness"]["flips_at"][0].is_number() && !cautions(&found).contains(&'c'));
}

#[test]
fn people_see_a_computed_scale_rounded_and_programs_see_it_whole() {
    let folder = Folder::new();
    assert_eq!(folder.json("ttest --t 2 --n 9")["h1"], "cauchy(0,0.7071067811865476)");
    for (line, shown) in [
        ("ttest --t 2 --n 9", "cauchy(0,0.707)\n"),
        ("ttest --t 2 --n 9 --scale 0.70711", "cauchy(0,0.70711)\n"),
        ("correlation --r 0.2 --n 9 --scale wide", "beta(1.73,1.73)\n"),
        ("simulate ttest --effect 0 --n 9 --replicates 9", "cauchy(0,0.707))"),
    ] {
        assert!(folder.run(line).stdout.contains(shown), "{line}");
    }
}

#[test]
fn the_smallest_effect_of_interest() {
    let at = |sesoi| {
        Folder::new().json(&format!("normal --estimate 1 --se 0.5 --h1 normal(0,2) --sesoi {sesoi}"))["sesoi"].clone()
    };
    assert_digits(&at(1.0)["likelihood_ratio"], "7.389056");
    assert_eq!(
        [0.01, 1.0, 2.0, -0.1].map(|sesoi| at(sesoi)["ruled_out"] == true),
        [false, false, true, true]
    );
}

#[test]
fn the_sleep_data_in_any_layout() {
    let folder = Folder::new();
    let layouts = [
        sleep().into_bytes(),
        format!(
            "Sleep study; 1908\n\n{}",
            sleep().replace(',', ";").replace('.', ",").to_uppercase()
        )
        .into(),
        sleep().replace(',', "    ").replace('\n', "\n\n  ").into(),
        format!("\u{feff}{}", sleep().replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
        (sleep().replace('-', "\u{2212}") + "NA,\n,\n").into(),
    ];
    let tests = [
        ("variances --paired", "0.672306258"),
        ("variances --independent", "0.433907833"),
        ("ttest --paired", "17.25888"),
    ];
    for layout in layouts {
        folder.write("sleep", layout);
        for (test, bf10) in tests {
            assert_digits(&folder.json(&format!("{test} sleep --x x --y y"))["bf10"], bf10);
            assert_digits(&folder.json(&format!("{test} sleep --x 1 --y 2"))["bf10"], bf10);
        }
    }
}

#[test]
fn groups_are_ordered_by_name_and_gaps_are_counted() {
    let folder = Folder::new();
    let long: String = X.iter().zip(Y).map(|(x, y)| format!("{y},B\n{x},a\n")).collect();
    folder.write("long", format!("extra,drug\n{long}NA,b\n3,\n")).write("wide", sleep());
    let (by_group, by_column) = (
        folder.json("ttest long --x extra --group drug --side less"),
        folder.json("ttest wide --x x --y y --side less"),
    );
    // R's t.test(extra ~ group, sleep, var.equal = TRUE) prints t = -1.8608 and p = 0.07919.
    assert_digits(&by_group["t"], "-1.8608");
    assert_digits(&by_group["p_value"], "0.03959");
    assert_eq!((&by_group["ln_bf10"], &by_group["missing"]), (&by_column["ln_bf10"], &json!(2)));
    assert!(
        folder
            .run("ttest long --x extra --group drug")
            .stdout
            .contains("2 rows had a missing value")
    );
}

#[test]
fn each_step_of_a_history_is_the_test_of_the_rows_so_far() {
    let folder = Folder::new();
    for (test, per_row) in [
        ("ttest --paired --side less", 1),
        ("correlation --h1 normal(0.5,0.2)", 1),
        ("variances --independent", 2),
    ] {
        let history = folder
            .write("data", sleep())
            .json(&format!("{test} data --x x --y y --sequential --bf10 3"))["sequential"]
            .clone();
        let steps = history["steps"].as_array().unwrap();
        assert!(steps.len() >= 8);
        for step in steps {
            let rows = step["n"].as_u64().unwrap() as usize / per_row;
            folder.write("part", sleep().split_inclusive('\n').take(rows + 1).collect::<String>());
            assert_eq!(
                folder.json(&format!("{test} part --x x --y y"))["ln_bf10"],
                step["ln_bf10"]
            );
        }
        let first = steps.iter().find(|step| step["bf10"].as_f64().unwrap() >= 3.0);
        assert_eq!(
            history["first_crossing"]["n"],
            first.map_or(Value::Null, |step| step["n"].clone())
        );
    }
}

#[test]
fn models_by_any_score() {
    let folder = Folder::new();
    let three = folder.json("compare --bf10 2,4 --prior 4,1,1 --names a,b,c");
    let posteriors: Vec<&Value> =
        three["models"].as_array().unwrap().iter().map(|model| &model["posterior"]).collect();
    posteriors
        .iter()
        .zip(["0.400000000", "0.200000000", "0.400000000"])
        .for_each(|(found, p)| assert_digits(found, p));
    assert_digits(&folder.json("compare --bic 104,100")["bf10"], "7.389056099");
    assert_digits(
        &folder.json("compare --ln-marginal -9000,-9002 --prior-odds 2")["posterior_odds"],
        "0.270670566",
    );
    // One more parameter costs a factor of sqrt(n), or of sqrt(2 pi n).
    assert_digits(
        &folder.json("compare --log-likelihood -50,-50 --k 1,2 --n 100")["bf01"],
        "10.00000000",
    );
    assert_digits(
        &folder.json("compare --log-likelihood -50,-50 --k 1,2 --n 100 --two-pi")["bf01"],
        "25.06628275",
    );
}

#[test]
fn a_factor_beyond_a_float_is_null_and_its_logarithm_stays() {
    let folder = Folder::new();
    let found = folder.json("binomial --successes 0 --trials 100000");
    assert_eq!(
        (&found["bf10"], &found["bf01"], &found["p_h1"]),
        (&Value::Null, &json!(0.0), &json!(1.0))
    );
    assert_digits(&found["ln_bf10"], "69303.205121");
    assert!(folder.run("binomial --successes 0 --trials 100000").stdout.contains("9.99e30097"));
}

#[test]
fn bad_input_names_its_cause() {
    let folder = Folder::new();
    folder
        .write("flat", "x,y,g\n1,2,a\n1,3,b\n1,4,c\n1,5,a\n")
        .write("one", "x,y\n1,2\n")
        .write("text", "x\n1\nabout 2\n");
    folder.write("thousands", "x\ty\n1,234\t1\n999\t2\n");
    let cases = [
        ("binomial --successes 101 --trials 100", "at most the number of trials"),
        ("binomial --successes -1 --trials 100", "not a whole number"),
        ("binomial --successes 1 --trials 9 --h0 NaN", "not a number"),
        ("binomial --successes 1 --trials 9 --h1 'beta(1,1) in [0.6,0.4]'", "interval is empty"),
        (
            "binomial --successes 1 --trials 9 --h1 uniform(2,3)",
            "H1 uniform(2,3): the hypothesis allows no value",
        ),
        ("binomial --successes 1 --trials 9 --h0 0 --h1 1", "impossible under both"),
        ("binomial --successes 1 --trials 9 --level 1", "level"),
        ("normal --estimate 1 --se 1", "--h1"),
        ("normal --estimate 1 --se 0 --h1 1", "standard error must be positive"),
        ("ttest --t inf --n 9", "not a finite number"),
        ("ttest --t 1 --n 1", "sample size"),
        ("ttest --t 1 --n 9 --h0 cauchy(0,1) --side less", "point H0"),
        ("ttest", "FILE"),
        ("ttest flat --x x", "constant"),
        ("ttest flat --x z", "no column \"z\""),
        ("ttest flat --x y --group g", "line 4, column 3: \"c\" is a third group"),
        ("ttest flat --x y --paired", "--y"),
        ("ttest one --x x", "n = 1"),
        ("ttest text --x x", "line 3, column 1"),
        ("ttest thousands --x x", "thousands separator"),
        ("correlation --r 1 --n 9", "below 1"),
        ("correlation flat --x x --y y", "constant"),
        ("variances flat --x x --y y", "--paired"),
        ("compare --bic 3", "two or more"),
    ];
    cases.into_iter().for_each(|(line, cause)| folder.refuses(line, cause));
}

#[test]
fn short_and_headerless_files_keep_their_numbers() {
    let folder = Folder::new();
    let t = |contents: &str, column: &str| {
        folder.write("data", contents).json(&format!("ttest data --x {column}"))["t"].clone()
    };
    let expected = t("1.2\n1.9\n2.7\n", "1");
    for separator in [";", "\t", "|", " "] {
        for header in ["", "dia_temp\n", "Lot 7, line 3\n\ndia_temp\n"] {
            for others in [["3,4", "3,1", "4,8"], ["170", "182", "165"]] {
                let rows =
                    ["1,2", "1,9", "2,7"].iter().zip(others).map(|(x, y)| format!("{x}_{y}\n"));
                let contents =
                    (header.to_owned() + &rows.collect::<String>()).replace('_', separator);
                assert_eq!(t(&contents, "1"), expected, "{contents}");
                assert_eq!(t(&contents.replace(',', "."), "1"), expected, "{contents}");
            }
        }
    }
    assert_eq!(
        t("id,x\na; b,1.2\nc; d,1.9\n# redone 3, 99\ne; f,2.7\nMin,1.2\nStd Dev,0.75\n", "x"),
        expected
    );
    assert_eq!(t("2019,2020\n1.2,5\n1.9,6\n2.7,7\n", "2019"), expected);
}
