//! A log of test results: words, measurements, or counts per batch.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use deciban::Interval;
use deciban_station::Entry;

use super::Row;
use super::header::Column;
use super::numbers::{Numbers, looks_numeric};
use super::table::Table;
use super::tokens::{Tokens, is_invalid, is_truth, starts_with_trouble};
use crate::notation;

/// How to read a log of single results.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Reading the log")]
pub struct ResultArgs {
    /// The column of results: a header name, or a number from 1
    #[arg(long, value_name = "COL")]
    column: Option<Column>,
    /// What a pass looks like; may be repeated. Words such as pass and ok need no option
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true, requires = "fail")]
    pass: Vec<String>,
    /// What a failure looks like; may be repeated
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true, requires = "pass")]
    fail: Vec<String>,
    /// The column holds measurements, which pass within these limits or on them
    #[arg(long, value_name = "LOWER,UPPER", value_parser = notation::interval,
          allow_hyphen_values = true, conflicts_with_all = ["pass", "fail"])]
    pub within: Option<Interval>,
}

/// How to read any log.
#[derive(clap::Args, Debug)]
pub struct LogArgs {
    #[command(flatten)]
    pub results: ResultArgs,
    /// Each row is a batch, with its number of failures in this column
    #[arg(long, value_name = "COL", requires = "trials",
          conflicts_with_all = ["column", "pass", "fail", "within"])]
    pub failures: Option<Column>,
    /// The column with the size of each batch
    #[arg(long, value_name = "COL", requires = "failures")]
    pub trials: Option<Column>,
}

pub struct Log {
    table: Table,
    column: usize,
    kind: Kind,
}

enum Kind {
    Tokens(Tokens),
    Measurements(Numbers, Interval),
    Batches(Numbers, usize),
}

impl Log {
    pub fn open(path: &Path, args: &LogArgs) -> Result<Self> {
        let mut table = Table::open(path)?;
        let is_number = |text: &str| looks_numeric(text) || is_invalid(text) && !text.is_empty();
        let (column, kind) =
            match (args.failures.as_ref().zip(args.trials.as_ref()), args.results.within) {
                (Some((failures, trials)), _) => {
                    let [failures, trials] = table.select([failures, trials], is_number)?;
                    ensure!(failures != trials, "--failures and --trials name the same column");
                    (failures, Kind::Batches(Numbers::of(&table, &[failures, trials])?, trials))
                }
                (None, Some(limits)) => {
                    let column = choose_column(&table, &args.results, looks_numeric)?;
                    let [column] = table.select([&column], is_number)?;
                    (column, Kind::Measurements(Numbers::of(&table, &[column])?, limits))
                }
                (None, None) => {
                    let tokens = Tokens::new(&args.results.pass, &args.results.fail)?;
                    let column = choose_column(&table, &args.results, |text| {
                        tokens.outcome(text).is_some()
                    })?;
                    let is_result = |text: &str| {
                        is_number(text)
                            || is_truth(text)
                            || tokens.outcome(text).or(Tokens::words().outcome(text)).is_some()
                    };
                    let [column] = table.select([&column], is_result)?;
                    (column, Kind::Tokens(tokens))
                }
            };
        if let Some(row) =
            table.presumed.iter().find(|row| row.cells().any(|cell| starts_with_trouble(&cell)))
        {
            bail!(
                "{}, line {}: {} could be a heading or a result; correct it, or give the columns by name",
                table.name,
                row.line,
                row.quoted()
            );
        }
        ensure!(!table.head.is_empty(), "{} has a header but no results", table.name);
        Ok(Self { table, column, kind })
    }

    pub fn read(&mut self) -> Result<Option<Entry>> {
        if !self.table.advance()? {
            return Ok(None);
        }
        let row = self.table.row();
        let entry = match &self.kind {
            Kind::Tokens(tokens) => tokens.read(row.bytes(self.column)).map(Entry::Single),
            Kind::Measurements(numbers, limits) => {
                let value = numbers.number(&row.text(self.column));
                value.map(|value| Entry::from_measurement(value, *limits))
            }
            Kind::Batches(numbers, trials) => match numbers.count(&row.text(*trials)) {
                Ok(size) => numbers.count(&row.text(self.column)).and_then(|failures| {
                    ensure!(
                        failures <= size,
                        "{failures} failures are more than the {size} trials"
                    );
                    Ok(Entry::Batch { passes: size - failures, failures })
                }),
                Err(cause) => return self.invalid_or_refused(*trials, cause),
            },
        };
        entry.map(Some).or_else(|cause| self.invalid_or_refused(self.column, cause))
    }

    /// A cell without a result is an invalid reading only if it says so.
    #[cold]
    fn invalid_or_refused(&self, column: usize, cause: anyhow::Error) -> Result<Option<Entry>> {
        ensure!(is_invalid(&self.table.row().text(column)), self.table.error_at(column, cause));
        Ok(Some(Entry::Invalid))
    }

    /// An error about the entry last read.
    pub fn error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        self.table.error_at(self.column, cause)
    }
}

/// The column given, or the one headed as results, or the only one that is mostly results.
fn choose_column(
    table: &Table,
    args: &ResultArgs,
    is_result: impl Fn(&str) -> bool,
) -> Result<Column> {
    if let Some(column) = &args.column {
        return Ok(column.clone());
    }
    let is_heading = |cell: &Cow<'_, str>| {
        ["result", "outcome", "verdict"].iter().any(|name| name.eq_ignore_ascii_case(cell))
    };
    if let Some(name) =
        table.head.iter().flat_map(Row::cells).find(is_heading).filter(|_| args.within.is_none())
    {
        return Ok(Column::Name(name.into()));
    }
    let is_mostly_results = |&column: &usize| {
        2 * table.head.iter().filter(|row| is_result(&row.text(column))).count() >= table.head.len()
    };
    match (
        table.usual_width(),
        &(0..table.usual_width()).filter(is_mostly_results).collect::<Vec<_>>()[..],
    ) {
        (0 | 1, _) => Ok(Column::Number(1)),
        (_, [only]) => {
            eprintln!(
                "note: the results are taken from column {} of {}; --column names another",
                only + 1,
                table.name
            );
            Ok(Column::Number(only + 1))
        }
        (width, _) => bail!(
            "{} has {width} columns; say with --column which holds the results, and with --pass \
             and --fail what they look like unless they are words such as pass and fail",
            table.name
        ),
    }
}
