//! The cells of a sheet as text, in a temporary file once they are many.
//!
//! A sheet shows its width only at its end, so its rows have to wait.

use std::io::{BufWriter, Write};

use anyhow::{Result, ensure};
use calamine::{Data, Dimensions};
use tempfile::SpooledTempFile;

use super::format::{Format, PLAIN};
use crate::input::Cause;
use crate::input::cell::looks_numeric;

// UTF-8 has neither of these bytes.
pub const ROW_END: u8 = 0xff;
pub const CELL_END: u8 = 0xfe;

const BYTES_IN_MEMORY: usize = 4 << 20;

const UNSAVED: &str = "is a formula without a saved value; \
    calculate the workbook in a spreadsheet program and save it as xlsx";
const UNCLEAR: &str =
    "has a number format that leaves its scale or its unit unclear; give it a plain format";

#[derive(Default)]
pub struct Grid {
    pub name: String,
    /// Whether the user has named this sheet, or has named none and this one is visible.
    pub is_meant: bool,
    pub merges: Vec<Dimensions>,
    pub width: usize,
    /// What is wrong with the first cell whose value is not known.
    pub fault: Option<String>,
    pub file: Option<BufWriter<SpooledTempFile>>,
    /// The row being filled, counted from 0, with its text and its number of cells.
    pub row: u32,
    text: Vec<u8>,
    cells: usize,
    rows_written: u32,
    filled_rows: u64,
    bytes_written: u64,
}

impl Grid {
    pub fn new(name: &str, is_visible: bool, meant: Option<&str>) -> Self {
        let is_meant =
            meant.map_or(is_visible, |meant| meant.to_lowercase() == name.to_lowercase());
        Self { name: name.into(), is_meant, ..Self::default() }
    }

    /// `value` is `None` for a formula without a saved value.
    pub fn set(&mut self, place: (u32, u32), value: Option<&Data>, format: &Format) -> Result<()> {
        let (row, column) = (place.0, place.1 as usize);
        if matches!(value, Some(Data::Empty)) {
            return Ok(());
        } else if row > self.row {
            self.end_rows(1)?;
            self.row = row;
        }
        let is_in_order = row == self.row && column >= self.cells;
        ensure!(is_in_order, "its cells are out of order; save it from a spreadsheet program");
        ensure!(column < 1 << 14, Cause::TooLarge("16,384 columns in a sheet"));
        ensure!(self.text.len() < 16 << 20, Cause::TooLarge("16 MiB in a row"));
        self.text.extend(std::iter::repeat_n(CELL_END, column - self.cells));
        (self.cells, self.width) = (column + 1, self.width.max(column + 1));
        let mut refuse = |cause| {
            self.fault.get_or_insert_with(|| format!("cell {} {cause}", cell_name(place)));
        };
        let is_bare_number = |text: &str| looks_numeric(text) && !text.contains('%');
        match value {
            None => refuse(UNSAVED),
            Some(Data::Float(_) | Data::Int(_)) if format.is_unclear => refuse(UNCLEAR),
            Some(Data::String(text)) if *format != PLAIN && is_bare_number(text) => refuse(UNCLEAR),
            Some(Data::Float(number)) => format.write(*number, &mut self.text),
            Some(Data::Int(number)) => format.write(*number as f64, &mut self.text),
            // A date must not pass for the number that it is stored as.
            Some(Data::DateTime(time)) => {
                let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                write!(self.text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")?;
            }
            Some(other) => write!(self.text, "{other}")?,
        }
        self.text.push(CELL_END);
        Ok(())
    }

    /// Ends the row being filled, which stands for `count` equal rows.
    pub fn end_rows(&mut self, count: u32) -> Result<()> {
        let (top, end) = (self.row, self.row.saturating_add(count));
        if self.cells > 0 {
            self.text.push(ROW_END);
            self.bytes_written += u64::from(count) * self.text.len() as u64;
            self.filled_rows += u64::from(count);
            let cells = self.filled_rows * self.width as u64;
            ensure!(cells <= 200_000_000, Cause::TooLarge("200 million cells in a sheet"));
            ensure!(end <= 1 << 24, Cause::TooLarge("16,777,216 rows in a sheet"));
            ensure!(self.bytes_written <= 2 << 30, Cause::TooLarge("2 GiB of text in a sheet"));
            let new_file = || BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
            let file = self.file.get_or_insert_with(new_file);
            (self.rows_written..top).try_for_each(|_| file.write_all(&[ROW_END]))?;
            (top..end).try_for_each(|_| file.write_all(&self.text))?;
            self.rows_written = end;
        }
        self.text.clear();
        (self.row, self.cells) = (end, 0);
        Ok(())
    }
}

/// A1 for row 0 and column 0, and AA1 for column 26.
pub fn cell_name((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
    places.fold((u64::from(row) + 1).to_string(), |name, place| {
        format!("{}{name}", char::from(b'A' + (place % 26) as u8))
    })
}
