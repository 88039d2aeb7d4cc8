//! What headings and row labels commonly mean.

use crate::input::Row;
use crate::input::cell::{PhysicalUnit, is_among, words_of};

/// Headings that settle which column holds the results.
const RESULTS: &[&str] = &["result", "outcome", "verdict"];

/// Words in the heading of a column that may hold the results.
#[rustfmt::skip]
const ABOUT_RESULTS: &[&str] = &[
    "result", "results", "outcome", "verdict", "status", "state", "judgement", "judgment", "judge",
    "decision", "disposition", "grade", "test", "check", "inspection", "qc", "pass", "passed",
    "fail", "failed", "ok", "ng", "pf", "ergebnis", "resultat", "resultado",
];

#[rustfmt::skip]
const SERIALS: &[&str] = &[
    "serial", "serialnumber", "serialno", "serialnr", "serialnum", "serialid", "sn", "ser", "id",
    "unit", "unitid", "unitno", "unitserial", "dut", "dutid", "dutsn", "dutserial", "uut", "uutid",
    "uutserial", "uutserialnumber", "barcode", "partid", "deviceid", "boardid", "seriennummer",
];

#[rustfmt::skip]
const COUNTERS: &[&str] = &[
    "", "no", "nr", "n", "i", "num", "number", "index", "row", "line", "step", "trial", "sample",
    "run", "subject", "item", "time", "t",
];

const LOTS: &[&str] = &["lot", "lotid", "lotno", "lotnr", "lotnumber", "lotcode", "lotname"];
const BATCHES: &[&str] =
    &["batch", "batchid", "batchno", "batchnumber", "batchcode", "charge", "workorder"];
const UNITS: &[&str] = &["unit", "units", "uom", "einheit"];

/// Labels of rows that are never a unit's.
#[rustfmt::skip]
const CERTAIN_LABELS: &[&str] = &[
    "subtotal", "grand total", "overall result", "final result", "usl", "lsl", "ucl", "lcl",
    "upper limit", "lower limit", "high limit", "low limit", "upper spec", "lower spec",
    "pass rate", "standard deviation", "std dev", "stdev", "stddev",
];

/// Labels of summaries that could also name a model, a person, a step or a class.
#[rustfmt::skip]
const POSSIBLE_LABELS: &[&str] = &[
    "total", "totals", "overall", "result", "verdict", "summary", "nominal", "tolerance", "yield",
    "all", "summe", "mittelwert", "sem", "cv", "rsd", "%rsd", "std. dev", "std. deviation",
    "sum", "count", "n", "mean", "average", "avg", "median", "sd", "std", "variance", "min",
    "minimum", "max", "maximum", "range", "target", "cp", "cpk", "passed", "failed", "passes",
    "failures",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Certain,
    Possible,
}

/// Only the letters and digits, so that `Serial No.` is `serialno`.
fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn is_results(heading: &str) -> bool {
    is_among(RESULTS, heading)
}

pub fn is_about_results(heading: &str) -> bool {
    words_of(heading).any(|word| is_among(ABOUT_RESULTS, word))
        || is_among(ABOUT_RESULTS, &key(heading))
}

pub fn is_serial(heading: &str) -> bool {
    is_among(SERIALS, &key(heading))
}

/// Whether the column says which row this is, and so holds no measurement.
pub fn is_identifier(heading: &str) -> bool {
    is_serial(heading) || is_lot(heading) || is_among(COUNTERS, &key(heading))
}

/// `Lot No.`, `wafer_lot` and `WaferLot` are; `Slot` is not.
pub fn is_lot(heading: &str) -> bool {
    let has_lot_last = words_of(heading)
        .last()
        .is_some_and(|word| word.eq_ignore_ascii_case("lot") || word.ends_with("Lot"));
    has_lot_last || is_among(LOTS, &key(heading))
}

/// A batch is a lot in some trades, and a part of one in others.
pub fn is_batch(heading: &str) -> bool {
    is_among(BATCHES, &key(heading))
}

pub fn is_units(heading: &str) -> bool {
    is_among(UNITS, &key(heading))
}

pub fn is_familiar(heading: &str) -> bool {
    !heading.is_empty() && (is_about_results(heading) || is_identifier(heading))
}

/// Whether each filled cell is a unit, or a dash for none.
pub fn is_units_row(row: &Row) -> bool {
    let is_unit = |cell: &str| {
        PhysicalUnit::known(cell).is_some()
            || cell.starts_with(['[', '(']) && cell.ends_with([']', ')'])
    };
    (row.cell_count() > 1 || row.cells().any(|cell| is_unit(&cell)))
        && row.cells().all(|cell| is_unit(&cell) || ["", "-"].contains(&&*cell))
}

/// What kind of label for a summary a cell is, if any.
pub fn label(cell: &str) -> Option<Label> {
    let cell = cell.trim_end_matches([':', '.']);
    let possible = || is_among(POSSIBLE_LABELS, cell).then_some(Label::Possible);
    is_among(CERTAIN_LABELS, cell).then_some(Label::Certain).or_else(possible)
}

/// The lot that a line such as `Lot: A17` or `# lot no. 7` names.
pub fn stated_lot(row: &Row) -> Option<String> {
    let line = row.cells().collect::<Vec<_>>().join(" ");
    let mut words = line.split([' ', ',', ';', ':', '=', '#']).filter(|word| !word.is_empty());
    words.find(|word| is_lot(word))?;
    let name = words.find(|word| !is_among(&["no", "nr", "id", "number"], &key(word)))?;
    name.contains(|c: char| c.is_ascii_digit()).then(|| name.into())
}

/// The unit with a prefix that a setting such as `Vertical Units,mV` names.
pub fn stated_unit(row: &Row) -> Option<PhysicalUnit> {
    let line = row.cells().collect::<Vec<_>>().join(" ");
    words_of(&line).skip_while(|word| !is_units(word)).find_map(PhysicalUnit::prefixed)
}
