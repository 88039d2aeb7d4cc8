//! What the user says about an input: which of its rows count, and how they are written.

use std::convert::Infallible;
use std::str::FromStr;

use regex::bytes::Regex;

use super::cell::is_same_label;
use super::{Criterion, Limits, LogRequest, Mark};
use crate::arguments::request;

request! {
    /// The default takes every row, and refuses an input that needs more to be said.
    #[derive(Debug)]
    pub struct Selection {
        /// Only rows with one of these values; may be repeated
        filters: Vec<Filter> = name::<Filter>("COL=A,B").called("where"),
        /// Only lines that match; the groups of the pattern are the columns
        pattern: Option<Regex> = parsed::<Regex>("REGEX").called("match"),
        /// One more code for a missing value; may be repeated
        missing: Vec<String> = parsed::<String>("TOKEN"),
        /// The sheet of a workbook
        sheet: Option<String> = name::<String>("NAME"),
        /// Rows with the same value here are one unit, which fails if any of them does. With the
        /// word line, every line is a trial of its own
        unit: Option<UnitKey> = name::<UnitKey>("COL"),
        /// The decimal mark, where a number such as 1.250 could have either
        decimal: Option<Mark> = name::<Mark>("point|comma"),
    }
}

request! {
    /// How to read a log of single results.
    pub struct ResultOptions {
        /// The column of results: a header name, or a number from 1
        column: Option<Column> = name::<Column>("COL"),
        /// What a pass looks like; may be repeated. Words such as pass and ok need no option
        pass: Vec<String> = parsed::<String>("TOKEN"),
        /// What a failure looks like; may be repeated. Without `pass` it adds to the usual words
        fail: Vec<String> = parsed::<String>("TOKEN"),
        /// The column holds measurements, which pass within these limits or on them. Limits with a
        /// unit, as in 3.2V,3.4V, convert the cells
        within: Option<Limits> = parsed::<Limits>("LOWER,UPPER").excludes("pass fail"),
    }
}

impl ResultOptions {
    pub fn request(&self) -> LogRequest {
        let words = || Criterion::Words { pass: self.pass.clone(), fail: self.fail.clone() };
        let criterion = self.within.clone().map_or_else(words, Criterion::Within);
        LogRequest { column: self.column.clone(), criterion, ..LogRequest::default() }
    }
}

/// A header name in any letter case, or a number from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Name(String),
    Number(usize),
}

/// Lets through the rows that have one of `values` in `column`.
#[derive(Clone, Debug)]
pub struct Filter {
    pub column: Column,
    pub values: Vec<String>,
}

/// What makes a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnitKey {
    /// Every line is a trial of its own, whatever its serial number or label.
    Line,
    /// The rows with the same value here are one unit, which fails if any of them does.
    Column(Column),
}

impl Filter {
    pub(super) fn admits(&self, cell: &str) -> bool {
        self.values.iter().any(|value| is_same_label(value, cell))
    }
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.parse().map_or_else(|_| Self::Name(text.trim().into()), Self::Number))
    }
}

impl FromStr for Filter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, values) = text.split_once('=').ok_or("write it as COLUMN=VALUE,VALUE")?;
        let Ok(column) = column.parse();
        Ok(Self { column, values: values.split(',').map(|value| value.trim().into()).collect() })
    }
}

impl FromStr for UnitKey {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        if text == "line" { Ok(Self::Line) } else { text.parse().map(Self::Column) }
    }
}
