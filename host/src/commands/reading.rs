//! The options of every command that reads a file.

use regex::bytes::Regex;

use crate::input::{Column, Criterion, Filter, Limits, LogRequest, Mark, Selection, UnitKey};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Choosing rows")]
pub struct SelectionArgs {
    /// Only rows with one of these values; may be repeated
    #[arg(long = "where", value_name = "COL=A,B")]
    filters: Vec<Filter>,
    /// Only lines that match; the groups of the pattern are the columns
    #[arg(long = "match", value_name = "REGEX", allow_hyphen_values = true)]
    pattern: Option<Regex>,
    /// One more code for a missing value; may be repeated
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Rows with the same value here are one unit, which fails if any of them does. With `line`,
    /// every line is a trial of its own
    #[arg(long, value_name = "COL")]
    unit: Option<UnitKey>,
    /// The decimal mark, where a number such as 1.250 could have either
    #[arg(long, value_name = "point|comma")]
    decimal: Option<Mark>,
}

impl SelectionArgs {
    pub fn get(&self) -> Selection {
        Selection {
            filters: self.filters.clone(),
            pattern: self.pattern.clone(),
            missing: self.missing.clone(),
            sheet: self.sheet.clone(),
            unit: self.unit.clone(),
            decimal: self.decimal,
        }
    }
}

/// How to read a log of single results.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading the log")]
pub struct ResultArgs {
    /// The column of results: a header name, or a number from 1
    #[arg(long, value_name = "COL")]
    column: Option<Column>,
    /// What a pass looks like; may be repeated. Words such as pass and ok need no option
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    pass: Vec<String>,
    /// What a failure looks like; may be repeated. Without --pass it adds to the usual words
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    fail: Vec<String>,
    /// The column holds measurements, which pass within these limits or on them. Limits with a
    /// unit, as in 3.2V,3.4V, convert the cells
    #[arg(long, value_name = "LOWER,UPPER", allow_hyphen_values = true,
          conflicts_with_all = ["pass", "fail"])]
    within: Option<Limits>,
}

impl ResultArgs {
    pub fn request(&self) -> LogRequest {
        let words = || Criterion::Words { pass: self.pass.clone(), fail: self.fail.clone() };
        let criterion = self.within.clone().map_or_else(words, Criterion::Within);
        LogRequest { column: self.column.clone(), criterion, ..LogRequest::default() }
    }
}
