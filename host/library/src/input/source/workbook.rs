//! One sheet of a workbook, as rows of text.

use std::io::{Cursor, Read};
use std::rc::Rc;

use calamine::{Data, DataType, Reader, Sheets, open_workbook_auto_from_rs};

use crate::input::{Cause, Excerpt, Row};
use crate::notation;

const MOST_BYTES: u64 = 256 << 20;

/// A filled cell: its row and column, counted from 0, and its text.
type Cell = ((u32, u32), Box<str>);

#[derive(Clone)]
pub struct Sheet {
    cells: Rc<[Cell]>,
    next: usize,
    /// Every row is given this many cells, since a sheet does not show where its rows end.
    width: usize,
    pub rows_read: u64,
}

/// Whether a file that starts with these bytes is a zip archive or an Excel 97 file.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
}

impl Sheet {
    /// The sheet of this name, or the only one with anything in it.
    pub fn open(file: impl Read, name: Option<&str>) -> Result<Self, Cause> {
        let mut bytes = Vec::new();
        if file.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES {
            return Err(Cause::TooLarge("256 MiB for a workbook"));
        }
        let mut workbook = open_workbook_auto_from_rs(Cursor::new(&bytes[..]))?;
        let names = workbook.sheet_names();
        let which_sheet = || Cause::WhichSheet(Excerpt::list(&names));
        let is_meant =
            |other: &&String| name.is_none_or(|n| n.to_lowercase() == other.to_lowercase());
        let mut chosen = None;
        for name in names.iter().filter(is_meant) {
            let cells = filled_cells(&mut workbook, name)?;
            if !cells.is_empty() && chosen.replace(cells).is_some() {
                return Err(which_sheet());
            }
        }
        let is_known = names.iter().any(|name| is_meant(&name));
        let cells = chosen.ok_or_else(|| if is_known { Cause::Empty } else { which_sheet() })?;
        let width = cells.iter().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
        Ok(Self { cells: cells.into(), next: 0, width, rows_read: 0 })
    }

    /// The first rows, which are still to be read afterwards.
    pub fn head(&self, rows: usize) -> Vec<Row> {
        let (mut sheet, mut row) = (self.clone(), Row::default());
        let all = std::iter::from_fn(|| sheet.read(&mut row).then(|| row.clone()));
        all.filter(|row| row.width() > 0).take(rows).collect()
    }

    /// Gives the next row that has a filled cell.
    pub fn read(&mut self, row: &mut Row) -> bool {
        let Some(&((index, _), _)) = self.cells.get(self.next) else { return false };
        self.rows_read = u64::from(index) + 1;
        row.start(self.rows_read, false);
        for ((_, column), text) in self.cells[self.next..].iter().take_while(|c| c.0.0 == index) {
            (row.cell_count()..*column as usize).for_each(|_| row.push(b""));
            row.push(text.as_bytes());
            self.next += 1;
        }
        (row.cell_count()..self.width).for_each(|_| row.push(b""));
        true
    }
}

fn filled_cells(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
) -> Result<Vec<Cell>, calamine::Error> {
    let mut cells = Vec::new();
    let mut keep = |place, value: &Data, is_percent| {
        cells.extend((*value != Data::Empty).then(|| (place, text_of(value, is_percent).into())))
    };
    if let Sheets::Xlsx(workbook) = workbook {
        // As a stream, because one far cell would make a whole range take all memory.
        let mut reader = workbook.worksheet_cells_reader(name)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let is_percent = format.is_some_and(|format| shows_percent(&format.format_code));
            keep(cell.get_position(), &cell.get_value().clone().into(), is_percent);
        }
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            keep((top + row as u32, left + column as u32), value, false);
        }
    }
    cells.sort_by_key(|cell: &Cell| cell.0);
    Ok(cells)
}

/// A sign in quotes or after a backslash is only text, and leaves the number as it is.
fn shows_percent(format: &str) -> bool {
    format.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'))
}

/// A date or a percentage must not pass for the number that it is stored as.
fn text_of(value: &Data, is_percent: bool) -> String {
    if let Some(percent) =
        is_percent.then(|| notation::scaled(&value.as_f64()?.to_string(), 2)).flatten()
    {
        return format!("{percent}%");
    }
    let Data::DateTime(time) = value else { return value.to_string() };
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}
