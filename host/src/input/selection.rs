//! What the user says about an input: which of its rows count, and how they are written.

use std::convert::Infallible;
use std::str::FromStr;

use regex::bytes::Regex;

use super::Mark;
use super::cell::is_same_label;

/// The default takes every row, and refuses an input that needs more to be said.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A row has to pass each of these.
    pub filters: Vec<Filter>,
    /// Only lines that match count, and the groups of the pattern are their cells.
    pub pattern: Option<Regex>,
    /// Further codes for a missing value.
    pub missing: Vec<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    pub unit: Option<UnitKey>,
    /// The decimal mark, for an input that does not show it.
    pub decimal: Option<Mark>,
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
