//! What headings and row labels commonly mean.
//!
//! These hints spare the user a question, or bring one sooner. What keeps an accept safe is in
//! `doubts`, which goes by the values.

use crate::input::Row;
use crate::input::cell::{PhysicalUnit, is_among, is_result_word, words_of};

const NUMBERING: &[&str] = &["no", "nr", "num", "number", "id", "code", "name"];
const RESULTS: &[&str] = &["result", "results", "outcome", "verdict", "judgement", "overall"];

#[rustfmt::skip]
const ABOUT_RESULTS: &[&str] = &[
    "status", "state", "judgment", "judge", "decision", "disposition", "grade", "test", "check",
    "inspection", "qc", "pf", "ergebnis", "resultat", "resultado",
];

#[rustfmt::skip]
const SUMMARIES: &[&str] = &[
    "total", "totals", "subtotal", "grand", "overall", "result", "summary", "yield", "passed",
    "failed", "sum", "count", "n", "mean", "average", "avg", "median", "sd", "std", "stdev",
    "stddev", "deviation", "variance", "sem", "cv", "min", "minimum", "max", "maximum", "range",
    "cp", "cpk", "nominal", "target", "tolerance", "limit", "usl", "lsl", "summe", "mittelwert",
];

/// Whether the heading ends in one of the nouns, as `Lot No.` and `WaferLot` do and `Slot` does not.
pub fn is_about(heading: &str, nouns: &[&str]) -> bool {
    let mut spaced = String::new();
    for letter in heading.chars().filter(|&letter| letter != '/') {
        spaced
            .extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    let last = words_of(&spaced).filter(|word| !is_numbering(word)).last().unwrap_or_default();
    let last = last.to_lowercase();
    let mut endings = nouns.iter().filter_map(|noun| last.strip_prefix(noun));
    endings.any(|ending| ending.is_empty() || is_numbering(ending))
}

pub fn is_numbering(word: &str) -> bool {
    is_among(NUMBERING, word.trim_end_matches('.'))
}

pub fn is_results(heading: &str) -> bool {
    is_about(heading, RESULTS)
}

pub fn is_serial(heading: &str) -> bool {
    is_about(heading, &["serial", "sn", "dut", "uut", "barcode"])
}

pub fn is_lot(heading: &str) -> bool {
    is_about(heading, &["lot"])
}

pub fn is_units(heading: &str) -> bool {
    is_among(&["unit", "units", "uom", "einheit"], heading)
}

/// Whether the text is evidently a heading, and no result.
pub fn is_familiar(heading: &str) -> bool {
    words_of(heading).any(|word| is_among(ABOUT_RESULTS, word) || is_result_word(word))
        || is_among(ABOUT_RESULTS, &heading.replace('/', ""))
        || [is_results, is_serial, is_lot, is_numbering].iter().any(|is_it| is_it(heading))
}

/// Whether a row's label is a usual one for totals, statistics or limits.
pub fn is_summary(label: &str) -> bool {
    label.ends_with(':')
        || words_of(label).count() <= 2 && words_of(label).any(|word| is_among(SUMMARIES, word))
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

/// The unit with a prefix that a setting such as `Vertical Units,mV` names.
pub fn stated_unit(line: &str) -> Option<PhysicalUnit> {
    words_of(line).skip_while(|word| !is_units(word)).find_map(PhysicalUnit::prefixed)
}
