//! One sheet as rows of text, with merged cells given to the rows that they cover.

use std::io::{BufRead, BufReader, Read, Seek};

use anyhow::{Context, bail};
use calamine::Dimensions;
use itertools::Itertools;
use tempfile::SpooledTempFile;

use super::chosen_sheet;
use super::grid::{CELL_END, ROW_END, cell_name};
use crate::input::cell::is_failure_word;
use crate::input::{Cause, Row};

pub struct Sheet {
    rows: BufReader<SpooledTempFile>,
    /// Every row is given this many cells, since a sheet does not show where its rows end.
    width: usize,
    /// Those that span rows, from the top down.
    merges: Vec<Dimensions>,
    /// The merges that reach below the row last read, with their text.
    open_merges: Vec<(Dimensions, Vec<u8>)>,
    /// The columns of results or values, and the one that names units.
    values: Vec<usize>,
    unit: Option<usize>,
    last_unit: Vec<u8>,
    header_line: u64,
    pub rows_read: u64,
}

impl Sheet {
    /// The sheet of this name, or the only visible one with anything in it.
    pub fn open(file: impl Read, name: Option<&str>) -> Result<Self, Cause> {
        let open = || {
            let mut grid = chosen_sheet(file, name)?;
            if let Some(fault) = grid.fault {
                bail!(fault);
            }
            grid.end_rows(1)?;
            let mut rows = BufReader::new(grid.file.context(Cause::Empty)?.into_inner()?);
            rows.rewind()?;
            let tall = grid.merges.into_iter().filter(|merge| merge.end.0 > merge.start.0);
            let (width, merges) = (grid.width, tall.sorted_by_key(|merge| merge.start).collect());
            let (open_merges, values, unit, last_unit, header_line) = Default::default();
            let rows_read = 0;
            Ok(Self {
                rows,
                width,
                merges,
                open_merges,
                values,
                unit,
                last_unit,
                header_line,
                rows_read,
            })
        };
        open().map_err(|error: anyhow::Error| Cause::Refused(error.to_string()))
    }

    /// The first rows, which are still to be read afterwards.
    pub fn head(&mut self, rows: usize) -> Result<Vec<Row>, Cause> {
        let (mut head, mut row) = (Vec::new(), Row::default());
        while head.len() < rows && self.read(&mut row)? {
            head.extend((row.width() > 0).then(|| row.clone()));
        }
        self.rows.rewind()?;
        (self.open_merges, self.rows_read) = Default::default();
        Ok(head)
    }

    /// From now on, only a failure may be merged over several units in the columns of `values`.
    pub fn guard_merges(&mut self, header: Option<&Row>, values: &[usize], unit: Option<usize>) {
        self.header_line = header.map_or(0, |header| header.line);
        (self.values, self.unit) = (values.into(), unit);
    }

    /// Gives the next row that has a filled cell.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Cause> {
        let mut text = Vec::new();
        let index = loop {
            let index = self.rows_read as u32;
            // A merged heading ends with the header.
            if self.rows_read == self.header_line {
                self.open_merges.clear();
            }
            self.open_merges.retain(|(merge, _)| merge.end.0 >= index);
            // A row that is only the lower part of merged cells is empty, unless one is a failure.
            let has_failure = self.open_merges.iter().any(|(_, text)| is_failure(text));
            if self.rows.read_until(ROW_END, &mut text)? == 0 && !has_failure {
                return Ok(false);
            }
            self.rows_read += 1;
            text.pop();
            if has_failure || !text.is_empty() {
                break index;
            }
        };
        let mut cells = text.split(|byte| *byte == CELL_END).collect_vec();
        cells.resize(self.width, b"");
        let below = &self.merges[self.merges.partition_point(|merge| merge.start.0 < index)..];
        let starting = below.iter().take_while(|merge| merge.start.0 == index);
        let starting = starting
            .filter_map(|merge| Some((*merge, cells.get(merge.start.1 as usize)?.to_vec())))
            .collect_vec();
        for (merge, text) in &self.open_merges {
            // A value can lie hidden under a merged cell, and then counts only if it is a failure.
            let cell = &mut cells[merge.start.1 as usize];
            *cell = if is_failure(cell) { cell } else { text };
        }
        row.start(self.rows_read, false);
        cells.iter().for_each(|cell| row.push(cell));
        self.refuse_shared_values(row)?;
        self.open_merges.extend(starting);
        Ok(true)
    }

    fn refuse_shared_values(&mut self, row: &Row) -> Result<(), Cause> {
        let unit = self.unit.map_or(&[][..], |column| row.bytes(column));
        let is_same_unit = !unit.is_empty() && unit == self.last_unit;
        self.last_unit = unit.into();
        let shared = self.open_merges.iter().find(|(merge, text)| {
            self.values.contains(&(merge.start.1 as usize)) && !text.is_empty() && !is_failure(text)
        });
        match shared {
            Some((merge, _)) if !is_same_unit && row.line > self.header_line => {
                Err(Cause::Refused(format!(
                    "cell {} is merged over several rows, but can count only once; \
                     unmerge it, or join the rows with `unit`",
                    cell_name(merge.start)
                )))
            }
            _ => Ok(()),
        }
    }
}

fn is_failure(cell: &[u8]) -> bool {
    is_failure_word(String::from_utf8_lossy(cell).trim())
}
