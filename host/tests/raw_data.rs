//! What a result shows of the data behind it, and pairs from a long table.

mod common;

use common::{Folder, assert_digits, seeded, uniform};
use proptest::prelude::*;
use serde_json::{Value, json};

/// Thirty pairs of readings near 10 that vary alike.
fn readings(seed: u64) -> Vec<[f64; 2]> {
    let mut random = uniform(seed);
    let mut reading = || (1000.0 + 100.0 * (random() + random() + random())).round() / 100.0;
    (0..30).map(|_| [reading(), reading()]).collect()
}

fn table(rows: &[[f64; 2]]) -> String {
    "x,y\n".to_owned() + &rows.iter().map(|[x, y]| format!("{x},{y}\n")).collect::<String>()
}

#[test]
fn each_group_has_its_size_mean_and_sd() {
    let folder = Folder::new();
    folder
        .write("wide", "b,a\n0,4\n4,5\n8,6\n")
        .write("long", "v,g\n0,b\n4,a\n4,b\n5,a\n8,b\n6,a\n");
    let groups = json!([
        {"name": "a", "n": 3, "mean": 5.0, "sd": 1.0},
        {"name": "b", "n": 3, "mean": 4.0, "sd": 4.0},
    ]);
    for test in ["ttest", "variances --independent"] {
        for columns in ["wide --x a --y b", "long --x v --group g"] {
            let found = folder.json(&format!("{test} {columns}"));
            assert_eq!(found["groups"], groups, "{test} {columns}");
            let ratios = if test == "ttest" { json!([null, null]) } else { json!([0.0625, 0.25]) };
            assert_eq!(json!([found["variance_ratio"], found["sd_ratio"]]), ratios);
        }
    }
    assert_eq!(folder.json("ttest wide --x a")["groups"], json!([groups[0]]));
    let text = folder.run("variances long --x v --group g --independent").stdout;
    assert!(text.contains("group \"b\": n = 3, mean 4.0000, sd 4.0000"), "{text}");
    assert!(text.contains("0.062500 of the variances, 0.25000 of the sds"), "{text}");
}

#[test]
fn a_stray_code_is_named_wherever_it_stands() {
    let folder = Folder::new();
    for (test, stray, classic_only) in [
        ("variances --paired --y y --classic", [-999.0, 10.0], false),
        ("variances --paired --y y", [10.0, -999.0], true),
        ("correlation --y y", [-999.0, -999.0], false),
        ("ttest --mu 10", [-999.0, 10.0], false),
        ("ttest --y y --mu 3", [10.0, -999.0], false),
    ] {
        for index in [0, 17, 29] {
            let mut rows = readings(1);
            folder.write("clean", table(&rows));
            let line = format!("{test} --x x");
            assert_eq!(folder.json(&format!("{line} clean"))["deciding_value"], Value::Null);
            rows[index] = stray;
            folder.write("data", table(&rows));
            let found = folder.json(&format!("{line} data"));
            let named = &found["deciding_value"];
            assert_eq!(named["line"], index + 2, "{test}");
            assert_eq!(named["classic_only"], classic_only, "{test}");
            let caution = found["cautions"][0].as_str().unwrap();
            assert!(caution.contains("-999") && caution.contains(&format!("line {}", index + 2)));
            let form = if classic_only { "--classic" } else { "" };
            let without = folder.json(&format!("{line} data --missing -999 {form}"));
            let expected = format!("{:.9}", without["ln_bf10"].as_f64().unwrap());
            assert_digits(&named["ln_bf10_without"], &expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_long_table_in_any_order_gives_the_pairs_of_a_wide_one(
        seed: u64, order in Just(Vec::from_iter(0..60usize)).prop_shuffle(),
    ) {
        let (folder, rows) = (Folder::new(), readings(seed));
        let cell = |&cell: &usize| format!("SN{},{},{}\n", cell / 2, ["cold", "hot"][cell % 2], rows[cell / 2][cell % 2]);
        let long: String = order.iter().map(cell).collect();
        folder.write("wide", table(&rows));
        folder.write("long", format!("serial,stage,volts\n{long}SN77,hot,9.5\nSN78,hot,NA\nSN78,cold,9.5\n"));
        for (test, option) in [("ttest --paired --mu 0.1", "pair-by"), ("variances --paired", "id"), ("correlation", "unit")] {
            let found = folder.json(&format!("{test} long --x volts --group stage --{option} serial --side less"));
            let expected = folder.json(&format!("{test} wide --x x --y y --side less"));
            let gap = found["ln_bf10"].as_f64().unwrap() - expected["ln_bf10"].as_f64().unwrap();
            prop_assert!(gap.abs() < 1e-10, "{}", test);
            prop_assert_eq!(json!([found["n"], found["missing"], found["groups"][0]["name"]]), json!([30, 3, "cold"]));
            prop_assert_eq!(["total", "units", "parts", "invalid"].map(|kind| found["lines"][kind].clone()), [64, 30, 30, 3]);
        }
        folder.write("rows", "test,file,x,group,pair_by\nttest,long,volts,stage,serial\n");
        prop_assert_eq!(&folder.json("batch rows")["ln_bf10"], &folder.json("ttest long --x volts --group stage --id serial")["ln_bf10"]);
    }
}

#[test]
fn unclear_pairs_are_refused() {
    let folder = Folder::new();
    folder.write("long", "id,g,v,w\n1,a,5,1\n1,b,6,2\n2,a,7,3\n2,b,9,4\n1,b,8,5\n");
    for (line, cause) in [
        (
            "ttest long --x v --group g --id id",
            "line 6, column 1: \"1\" is in group \"b\" on line 3",
        ),
        ("ttest long --x v --group g --paired", "--pair-by"),
        ("ttest long --x v --group g --id g", "same column"),
        ("ttest long --x v --y w --id id", "--group"),
        ("variances long --x v --group g --id id --independent", "independent groups"),
    ] {
        folder.refuses(line, cause);
    }
}
