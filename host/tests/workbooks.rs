//! Workbooks are read as a spreadsheet program shows them. workbooks/make_workbooks.py writes the files.
//!
//! The plan accepts after 55 passes, and rejects at a second failure among the first 21 units.

mod common;

use std::fs;

use common::{Folder, ONE_IN_FIVE, checkout, stop};

const KINDS: [&str; 3] = ["xlsx", "xls", "ods"];
const ACCEPT: (&str, u64, u64) = ("accept", 55, 0);
const REJECT: (&str, u64, u64) = ("reject", 2, 2);

fn workbooks() -> Folder {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for file in fs::read_dir(checkout().join("host/tests/workbooks")).unwrap().flatten() {
        fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

impl Folder {
    #[track_caller]
    fn stops(&self, arguments: &str, expected: (&str, u64, u64)) {
        assert_eq!(
            stop(&self.json(&format!("run plan.toml {arguments}"))),
            expected,
            "{arguments}"
        );
    }

    #[track_caller]
    fn refuses_run(&self, arguments: &str, cause: &str) {
        self.refuses(&format!("run plan.toml {arguments}"), cause);
    }
}

#[test]
fn the_decimal_mark_bears_only_on_text() {
    let folder = workbooks();
    for mark in ["", "--decimal point", "--decimal comma"] {
        folder.stops(&format!("plain.xlsb --within 1.234,1.2341 {mark}"), ACCEPT);
        for kind in KINDS {
            let column = format!("cells.{kind} --sheet formats --column plain");
            folder.stops(&format!("{column} --within 1.234,1.2341 {mark}"), ACCEPT);
        }
    }
    let text = "cells.xlsx --sheet text --within 1,2";
    folder.stops(&format!("{text} --decimal comma"), ACCEPT);
    folder.stops(&format!("{text} --decimal point"), REJECT);
    folder.refuses_run(text, "--decimal");
}

#[test]
fn a_number_format_gives_a_unit_or_a_percentage_and_nothing_else() {
    let folder = workbooks();
    let cases = [
        ("rounded euro accounting scientific fraction", "1.234,1.2341"),
        ("quoted escaped general named", "0.0033V,0.00331V"),
        ("ohms", "4700ohm,4701ohm"),
        ("percent custom sign", "6.99%,7%"),
    ];
    for kind in KINDS {
        let sheet = format!("cells.{kind} --sheet formats");
        for (columns, limits) in cases {
            for column in columns.split(' ') {
                folder.stops(&format!("{sheet} --column {column} --within {limits}"), ACCEPT);
            }
        }
        folder.refuses_run(&format!("{sheet} --column front --within 0V,inf"), "mV 3.3");
        for name in ["thousands", "kilo", "ranges", "typed"] {
            let arguments = format!("cells.{kind} --sheet {name} --within 0,inf");
            folder.refuses_run(&arguments, "cell A2 has a number format");
        }
    }
    folder.refuses_run("percent.xlsb --within 0,5", "save it as xlsx");
    folder.refuses_run("unit.xlsb --within 0,5", "save it as xlsx");
}

#[test]
fn a_formula_without_a_saved_value_is_refused() {
    let folder = workbooks();
    let unsaved = |cell| format!("cell {cell} is a formula without a saved value");
    let sheet = |name| format!("cells.xlsx --sheet '{name}' --within 3.2,3.4");
    folder.refuses_run(&format!("{} --column volts", sheet("formulas")), &unsaved("C2"));
    folder.refuses_run("cells.xlsx --sheet 'far formula'", &unsaved("AB61"));
    folder.refuses_run(&sheet("some formulas"), &unsaved("A2"));
    for kind in KINDS {
        folder.refuses_run(&format!("uncalculated.{kind} --within 0,5"), &unsaved("A3"));
    }
    folder.stops("calculated.xlsx --within 0,9", ACCEPT);
    // LibreOffice has calculated these.
    for kind in ["xls", "ods"] {
        folder.stops(
            &format!("cells.{kind} --sheet formulas --column volts --within 6.6,6.7"),
            ACCEPT,
        );
    }
}

#[test]
fn a_merged_name_or_failure_belongs_to_each_row() {
    let folder = workbooks();
    for kind in KINDS {
        folder.stops(&format!("cells.{kind} --sheet lots --where lot=7"), ("reject", 3, 2));
        folder.stops(&format!("cells.{kind} --sheet lots --where lot=8"), ACCEPT);
        folder.stops(&format!("cells.{kind} --sheet 'merged fail'"), REJECT);
        let tall_header = format!("cells.{kind} --sheet 'tall header'");
        folder.stops(&tall_header, ACCEPT);
        folder.stops(&format!("{tall_header} --column leak --within 0.0033A,0.0034A"), ACCEPT);
    }
}

#[test]
fn a_merged_pass_or_measurement_counts_once() {
    let folder = workbooks();
    for kind in KINDS {
        let sheet = |name| format!("cells.{kind} --sheet {name}");
        for name in
            ["'merged pass'", "'merged pass' --unit sn", "'merged value' --column 2 --within 3,4"]
        {
            folder.refuses_run(&sheet(name), "cell B2 is merged");
        }
        folder.refuses_run(&sheet("steps"), "--unit");
        folder.stops(&sheet("steps --unit sn"), ACCEPT);
        // Each of the 60 units takes two rows, so 59 empty ones lie between them.
        let lines = &folder.json(&format!("run plan.toml {}", sheet("'tall rows'")))["lines"];
        assert_eq!([&lines["units"], &lines["invalid"], &lines["set_aside"]["empty"]], [55, 0, 59]);
    }
}

#[test]
fn charts_are_ignored_and_hidden_sheets_have_to_be_named() {
    let folder = workbooks();
    for kind in KINDS {
        folder.stops(&format!("hidden.{kind}"), REJECT);
        folder.stops(&format!("hidden.{kind} --sheet OLD"), ACCEPT);
        folder.refuses_run(&format!("cells.{kind}"), "--sheet");
    }
    folder.refuses_run("chart.xlsx", "--sheet");
    folder.stops("chart.xlsx --sheet log", REJECT);
    folder.refuses_run("chart.xlsx --sheet chart", "log");
}

#[test]
fn a_sheet_that_is_too_large_is_refused() {
    workbooks().refuses_run("vast.ods --within 0,5", "200 million cells");
}
