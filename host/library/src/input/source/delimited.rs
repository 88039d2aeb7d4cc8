//! Lines of text as rows of cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use itertools::Itertools;

use super::lines::{LONGEST_LINE, Lines};
use crate::input::{Cause, Row};

/// The separator of a single column: no line has it.
pub const NO_SEPARATOR: u8 = b'\n';

/// A quoted cell of more lines than this is taken for a quote that never closes.
const MOST_QUOTED_LINES: u64 = 1000;

pub struct Delimited {
    pub lines: Lines,
    separator: u8,
    /// How many columns a table has that is aligned with spaces.
    aligned_columns: usize,
    quoted: Box<Quoted>,
}

/// The parser for rows with quotes, and what it has of the current one.
struct Quoted {
    parser: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    quotes: usize,
}

impl Delimited {
    /// For a text that starts with `head`.
    pub fn new(lines: Lines, separator: u8, head: &[u8]) -> Self {
        let aligned_columns = if separator == b' ' { aligned_columns(head) } else { 0 };
        let delimiter = if separator == NO_SEPARATOR { b'\x1f' } else { separator };
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        let quoted = Box::new(Quoted { parser, bytes: Vec::new(), ends: Vec::new(), quotes: 0 });
        Self { lines, separator, aligned_columns, quoted }
    }

    #[inline]
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Cause> {
        let Some(line) = self.lines.next()? else { return Ok(false) };
        row.start(line.number, line.is_cut_off);
        if self.separator == b' ' && !line.bytes.contains(&b'"') {
            words(line.bytes).for_each(|cell| row.push(cell));
            let columns = self.aligned_columns;
            if row.cell_count() > columns && phrases(line.bytes).count() == columns {
                row.start(line.number, line.is_cut_off);
                phrases(line.bytes).for_each(|cell| row.push(cell));
            }
        } else if !row.split(line.bytes, self.separator) {
            let opens_with_quote = line.bytes.trim_ascii_start().starts_with(b"\"");
            let is_whole = self.quoted.feed(line.bytes);
            self.finish_quoted(row, is_whole, opens_with_quote)?;
        }
        Ok(true)
    }

    fn finish_quoted(
        &mut self,
        row: &mut Row,
        mut is_whole: bool,
        opens_with_quote: bool,
    ) -> Result<(), Cause> {
        while !is_whole {
            let has_room =
                row.further_lines < MOST_QUOTED_LINES && self.quoted.bytes.len() < LONGEST_LINE;
            let line = self.lines.next()?.filter(|_| has_room).ok_or(Cause::OpenQuote)?;
            (row.further_lines, row.is_cut_off) = (row.further_lines + 1, line.is_cut_off);
            is_whole = self.quoted.feed(line.bytes);
        }
        let Quoted { bytes, ends, quotes, .. } = &mut *self.quoted;
        let mut start = 0;
        for end in ends.drain(..) {
            let cell = &bytes[std::mem::replace(&mut start, end)..end];
            if self.separator != b' ' || !cell.trim_ascii().is_empty() {
                row.push(cell);
            }
        }
        bytes.clear();
        row.quoted_cells = std::mem::take(quotes) / 2 * usize::from(opens_with_quote);
        Ok(())
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty())
}

/// The cells of a line in which one space lies within a cell, and more lie between two.
fn phrases(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.chunk_by(|a, b| [*a, *b] != *b"  ").map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty())
}

/// The number of cells that most lines can have, if some cells have a space in them.
fn aligned_columns(head: &[u8]) -> usize {
    let widths = |line| [words(line).count(), phrases(line).count()].into_iter().dedup();
    let counts = head.split(|&byte| byte == b'\n').flat_map(widths).filter(|&n| n > 1).counts();
    counts.into_iter().max_by_key(|&(cells, lines)| (lines, cells)).map_or(0, |(cells, _)| cells)
}

impl Quoted {
    /// Says whether this line ends the row.
    fn feed(&mut self, line: &[u8]) -> bool {
        self.quotes += memchr::memchr_iter(b'"', line).count();
        let mut outcome = ReadRecordResult::InputEmpty;
        for part in [line, b"\n"].into_iter().filter(|part| !part.is_empty()) {
            // No input gives more bytes or more cells than its length.
            let (had_bytes, had_ends) = (self.bytes.len(), self.ends.len());
            self.bytes.resize(had_bytes + part.len() + 1, 0);
            self.ends.resize(had_ends + part.len() + 1, 0);
            let (bytes, ends);
            (outcome, _, bytes, ends) = self.parser.read_record(
                part,
                &mut self.bytes[had_bytes..],
                &mut self.ends[had_ends..],
            );
            self.bytes.truncate(had_bytes + bytes);
            self.ends.truncate(had_ends + ends);
        }
        outcome == ReadRecordResult::Record
    }
}
