//! One row of cells.

use std::borrow::Cow;

use itertools::Itertools;

use super::Excerpt;

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which it starts, counted from 1.
    pub line: u64,
    /// How many more lines its quoted cells take.
    pub(super) further_lines: u64,
    /// Whether the input ends within its line.
    pub(super) is_cut_off: bool,
    /// How many of its cells were in quotes, if the first was.
    pub(super) quoted_cells: usize,
    /// The cells, each but the last followed by one byte that is no part of it.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Row {
    /// Makes this an empty row that starts on `line`.
    #[inline]
    pub(super) fn start(&mut self, line: u64, is_cut_off: bool) {
        (self.line, self.is_cut_off) = (line, is_cut_off);
        (self.further_lines, self.quoted_cells) = (0, 0);
        self.bytes.clear();
        self.ends.clear();
    }

    pub(super) fn push(&mut self, cell: &[u8]) {
        self.bytes.extend_from_slice(cell);
        self.ends.push(self.bytes.len());
        self.bytes.push(b',');
    }

    /// Fills an empty row from a line without quotes. Leaves it empty and says so if there are any.
    #[inline]
    pub(super) fn split(&mut self, line: &[u8], separator: u8) -> bool {
        for (index, &byte) in line.iter().enumerate() {
            if byte == separator {
                self.ends.push(index);
            } else if byte == b'"' {
                self.ends.clear();
                return false;
            }
        }
        self.ends.push(line.len());
        self.bytes.extend_from_slice(line);
        true
    }

    /// The same row with an empty cell in front.
    pub(super) fn shifted_right(&self) -> Self {
        Self {
            line: self.line,
            ..["".into()].into_iter().chain((0..self.cell_count()).map(|c| self.text(c))).collect()
        }
    }

    /// How many more lines than one it takes.
    pub fn further_lines(&self) -> u64 {
        self.further_lines
    }

    /// The cell as it was written; empty if the row is shorter.
    #[inline]
    pub fn raw(&self, column: usize) -> &[u8] {
        let Some(&end) = self.ends.get(column) else { return &[] };
        &self.bytes[column.checked_sub(1).map_or(0, |before| self.ends[before] + 1)..end]
    }

    /// The cell without the spaces around it.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.raw(column).trim_ascii()
    }

    #[inline]
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        let bytes = self.bytes(column);
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    /// The number of cells, empty ones included.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.ends.len()
    }

    /// The cells up to the last one that is filled.
    pub fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        (0..self.width()).map(|column| self.text(column))
    }

    /// The number of cells up to the last one that is filled.
    #[inline]
    pub fn width(&self) -> usize {
        let is_filled = |&column: &usize| !self.bytes(column).is_empty();
        (0..self.cell_count()).rfind(is_filled).map_or(0, |last| last + 1)
    }

    /// Whether it starts with `#`. `#N/A` is a value.
    #[inline]
    pub(super) fn is_remark(&self) -> bool {
        let first = self.bytes(0);
        first.first() == Some(&b'#')
            && !first.ends_with(b"!")
            && !first.eq_ignore_ascii_case(b"#n/a")
    }

    /// All the cells, with a byte between each two.
    #[inline]
    pub(super) fn all_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn joined(&self) -> String {
        self.cells().join(",")
    }

    pub(super) fn excerpt(&self) -> Excerpt {
        Excerpt::of(&self.cells().join(" "))
    }
}

impl<T: AsRef<str>> FromIterator<T> for Row {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut row = Self::default();
        cells.into_iter().for_each(|cell| row.push(cell.as_ref().as_bytes()));
        row
    }
}
