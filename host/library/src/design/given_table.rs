//! A decision table, as `deciban plan` prints it.

use std::path::PathBuf;

use anyhow::Result;

use super::{MAX_ROWS, TableRow};
use crate::input::{Column, Holds, Input, Selection, Table, Wanted};

/// A table that somebody else has laid down.
#[derive(Clone)]
pub enum GivenTable {
    File(PathBuf),
    Rows(Vec<TableRow>),
}

impl From<PathBuf> for GivenTable {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl GivenTable {
    pub(super) fn rows(&self, selection: &Selection) -> Result<Vec<TableRow>> {
        match self {
            Self::File(path) => read(Input::open(path)?, selection),
            Self::Rows(rows) => Ok(rows.clone()),
        }
    }
}

/// Reads the columns `failures`, `accept_from` and `reject_until`. A dash or NA is an empty cell.
fn read(input: Input, selection: &Selection) -> Result<Vec<TableRow>> {
    let names = ["failures", "accept_from", "reject_until"].map(|name| Column::Name(name.into()));
    let wanted = Wanted::new(Holds::Records, names.into(), Vec::new(), selection);
    let mut table = Table::open(input, wanted, selection)?;
    let mut rows = Vec::new();
    while rows.len() as u64 <= MAX_ROWS && table.advance()? {
        let cell = |index| table.row().text(table.value_column(index));
        let count = |index| {
            let count = table.numbers().count(&cell(index));
            count.map_err(|cause| table.error_at(table.value_column(index), cause))
        };
        let entry = |index| (!table.is_missing(&cell(index))).then(|| count(index)).transpose();
        rows.push(TableRow {
            failures: count(0)?,
            accept_from: entry(1)?,
            reject_until: entry(2)?,
        });
    }
    Ok(rows)
}
