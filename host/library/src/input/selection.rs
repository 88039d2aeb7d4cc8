//! What the user says about an input: which of its rows count, and how they are written.

use std::convert::Infallible;
use std::str::FromStr;

use regex::bytes::Regex;

use super::cell::is_same_label;
use super::{Cause, Criterion, Limits, LogRequest, Mark};
use crate::arguments::kinds::Choice;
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
        /// With `unit`: only this row of each unit counts, as its first does for first-pass yield
        keep: Option<Keep> = choice::<Keep>().needs("unit"),
        /// Text that speaks of a failure or looks like a lot's name, and is neither; may be repeated
        ignore: Vec<String> = parsed::<String>("TEXT"),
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

/// Which row of a unit that was tested again counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    First,
    Last,
}

impl Choice for Keep {
    const NAMES: &[(&str, Self)] = &[("first", Self::First), ("last", Self::Last)];
}

impl Selection {
    /// The same for a result that has been picked out of its line.
    pub(crate) fn without_pattern(&self) -> Self {
        Self { pattern: None, ..self.clone() }
    }

    pub(super) fn unit_column(&self) -> Result<Option<&Column>, Cause> {
        match &self.unit {
            Some(UnitKey::Column(column)) => Ok(Some(column)),
            _ if self.keep.is_some() => {
                Err(Cause::Refused("`keep` needs `unit` with a column".into()))
            }
            _ => Ok(None),
        }
    }
}

impl Filter {
    pub(super) fn admits(&self, cell: &str) -> bool {
        self.values.iter().any(|value| is_same_label(value, cell))
    }
}

impl FromStr for Column {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let name = quoted.filter(|name| super::cell::is_digits(name)).unwrap_or(text.trim());
        Ok(text.parse().map_or_else(|_| Self::Name(name.into()), Self::Number))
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
