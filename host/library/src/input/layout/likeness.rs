//! Telling a heading or a setting from a result, by holding it against a typical row of data.

use itertools::Itertools;

use super::{Holds, Wanted, headings};
use crate::input::cell::{
    PhysicalUnit, Shape, are_numbered_alike, has_digit, is_digits, is_failure_word, mentions_error,
    starts_with_trouble,
};
use crate::input::{Row, looks_numeric};

/// The characters besides a space that split cells.
pub const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// A typical row of data, and which of its columns hold values.
pub struct Likeness<'a> {
    pub wanted: &'a Wanted,
    pub typical: &'a Row,
    pub values: &'a [usize],
}

impl Likeness<'_> {
    /// The row with the commonest first cell and length among those that have a value.
    pub fn typical_of<'r>(rows: &'r [Row], wanted: &Wanted, values: &[usize]) -> Option<&'r Row> {
        let has_value = |row: &&Row| Likeness { wanted, typical: row, values }.has_value(row);
        let with_value = rows.iter().filter(has_value).collect_vec();
        let kind = |row: &Row| (Shape::of(&row.text(0)), row.cell_count());
        let counts = with_value.iter().map(|row| kind(row)).counts();
        let is_unlabelled =
            |row: &Row| has_digit(row.bytes(0)) || !headings::is_summary(&row.text(0));
        with_value.into_iter().max_by_key(|row| (is_unlabelled(row), counts[&kind(row)]))
    }

    pub fn has_value(&self, row: &Row) -> bool {
        self.values.iter().any(|&column| self.wanted.could_be_value(&row.text(column)))
    }

    pub fn has_result(&self, row: &Row) -> bool {
        self.values.iter().any(|&column| self.wanted.is_value(&row.text(column)))
    }

    /// Whether the data start with a serial number, a counter or a time.
    pub fn is_keyed(&self) -> bool {
        !self.values.contains(&0) && has_digit(self.typical.bytes(0))
    }

    /// Whether the cells are numbered as the data are.
    pub fn is_numbered_alike(&self, cells: impl Iterator<Item = impl AsRef<str>>) -> bool {
        cells.zip(self.typical.cells()).enumerate().any(|(column, (ours, typical))| {
            (column == 0 || Shape::of(&typical) == Shape::Code)
                && are_numbered_alike(ours.as_ref(), &typical)
        })
    }

    /// Whether a row that stands outside the table, or does not fit it, could be a result. It may
    /// have been cut short, commented out, or written with another separator.
    pub fn could_be_result(&self, row: &Row) -> bool {
        let (wanted, width, line) = (self.wanted, self.typical.width(), row.joined());
        let (line, is_split) = (line.trim_start_matches(['#', ' ']), row.width() > 1);
        let is_gap = |c: char| SEPARATORS.contains(&c) || c == ' ' && !is_split;
        let pieces = line.split(is_gap).filter(|piece| is_split || !piece.is_empty());
        let cells = row.cells().collect_vec();
        let pieces: Vec<&str> = match is_split && !row.is_remark() {
            true => cells.iter().map(|cell| &**cell).collect(),
            false => pieces.map(str::trim).collect(),
        };
        let [first, others @ ..] = &pieces[..] else { return false };
        let is_trouble = |piece: &str| wanted.is_log() && starts_with_trouble(piece);
        let is_telling = |piece: &&str| {
            wanted.could_be_value(piece) || wanted.has_words() && is_split && is_trouble(piece)
        };
        // A wider row, such as one of a table of channels, has its numbers elsewhere.
        let is_other_table =
            !wanted.has_words() && pieces.len() > width + 1 && !self.has_value(row);
        let has_value = !is_other_table && others.iter().any(is_telling);
        let has_digits_as_data_do = pieces.len() == width
            && (0..width).filter(|column| !self.values.contains(column)).all(|column| {
                has_digit(pieces[column].as_bytes()) || !has_digit(self.typical.bytes(column))
            });
        let is_named = self.is_numbered_alike(pieces.iter());
        let has_entry = is_split && others.iter().any(|piece| wanted.is_value(piece));
        let is_joined_otherwise =
            !is_split && !row.is_remark() && pieces.len() >= width && line.contains(SEPARATORS);
        let is_like_data = match Shape::of(first) {
            _ if row.is_remark() && !wanted.is_log() => is_split && self.has_value(row) && is_named,
            _ if self.values.contains(&0) => {
                (is_split || pieces.len() == width) && (is_telling(first) || is_trouble(first))
                    || row.is_remark() && others.is_empty() && is_telling(first)
            }
            _ if is_named => {
                has_value || has_digits_as_data_do || others.is_empty() || is_joined_otherwise
            }
            Shape::Figures => is_split && has_value,
            _ if !self.is_keyed() => has_entry && (wanted.is_log() || pieces.len() == width),
            _ => wanted.has_words() && has_entry && pieces.len() == width,
        };
        let is_failure = wanted.is_log() && is_split && others.iter().any(|p| is_failure_word(p));
        let is_summary = !others.is_empty() && !is_named && headings::is_summary(first);
        let is_total = is_summary && width > 1 && looks_numeric(others[0]);
        (is_like_data || is_failure) && !is_summary
            || (wanted.is_log() || !row.is_remark()) && wanted.could_be_value(line) && !is_total
            || self.could_be_complaint(row)
            || line.contains('\0')
    }

    /// Whether a line of a log of one column could be an instrument's answer in place of a reading.
    fn could_be_complaint(&self, row: &Row) -> bool {
        let line = row.text(0);
        let has_error_code = line.split_once(',').is_some_and(|(code, _)| looks_numeric(code));
        self.wanted.is_log()
            && self.typical.width() == 1
            && !row.is_remark()
            && (has_error_code || mentions_error(&line))
    }

    /// Whether a row could be the header, where no name confirms it.
    pub fn could_be_header(&self, row: &Row) -> bool {
        let names_results =
            self.wanted.has_words() && row.cells().any(|c| headings::is_results(&c));
        let is_wide_enough = match self.typical.width() {
            1 if row.width() > 1 => row.width() <= self.typical.cell_count(),
            1 => row.text(0).starts_with(|c: char| c.is_alphabetic() || "[(%".contains(c)),
            width => row.width() + 1 >= width && (row.width() > 1 || row.quoted_cells > 0),
        };
        let has_numbers = row.cells().any(|cell| looks_numeric(&cell));
        let is_worded = !self.looks_like_data(row) && (names_results || !has_numbers);
        is_wide_enough
            && !row.is_remark()
            && !self.could_be_complaint(row)
            && (is_worded || self.numbers_the_columns(row))
    }

    /// Whether the row counts up, as `t,1,2` does, over columns of other numbers.
    fn numbers_the_columns(&self, row: &Row) -> bool {
        let first = usize::from(!is_digits(&row.text(0)));
        let numbers: Option<Vec<u32>> = row.cells().skip(first).map(|c| c.parse().ok()).collect();
        let counts_up =
            |n: Vec<u32>| n.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        row.width() > 2
            && numbers.is_some_and(counts_up)
            && has_digit(self.typical.bytes(0))
            && !are_numbered_alike(&row.text(0), &self.typical.text(0))
            && self.typical.cells().skip(first).all(|cell| !is_digits(&cell))
    }

    /// Whether a row right under the header is more of it: units, descriptions or a rule.
    pub fn continues_header(&self, row: &Row) -> bool {
        let is_rule = row.cells().any(|cell| cell.len() > 2)
            && row.cells().all(|cell| cell.chars().all(|c| "-=_+|: ".contains(c)));
        // In a log, a lone unknown word could be a result.
        let is_description = |&column: &usize| {
            let cell = row.text(column);
            ["", "-"].contains(&&*cell)
                || cell.contains(['"', '(', '['])
                || row.cells().any(|cell| headings::is_familiar(&cell) || headings::is_units(&cell))
                || PhysicalUnit::known(&cell).is_some()
        };
        is_rule
            || headings::is_units_row(row) && !self.has_result(row)
            || row.width() > 1
                && !self.looks_like_data(row)
                && !self.could_be_result(row)
                && (!self.wanted.is_log() || self.values.iter().all(is_description))
                && !row.cells().any(|cell| looks_numeric(&cell))
                && self.has_word_over_digits(row, |column| {
                    !self.values.contains(&column) || self.values.len() > 1
                })
    }

    /// Whether one of these columns has a word here and digits in the data.
    pub fn has_word_over_digits(&self, row: &Row, columns: impl Fn(usize) -> bool) -> bool {
        let is_word =
            |cell: &str| cell.contains(char::is_alphabetic) && !self.wanted.could_be_value(cell);
        let mut pairs = row.cells().zip(self.typical.cells()).enumerate();
        pairs.any(|(column, (ours, typical))| {
            columns(column) && is_word(&ours) && has_digit(typical.as_bytes())
        })
    }

    fn looks_like_data(&self, row: &Row) -> bool {
        // Above numbers in a table of several columns, `failed` or `errors` is a heading.
        let is_doubtful = |&column: &usize| {
            let (cell, is_over_number) =
                (row.text(column), looks_numeric(&self.typical.text(column)));
            match self.wanted.holds {
                Holds::Counts => false,
                Holds::Results(_) if is_over_number && row.width() > 1 => {
                    self.wanted.missing.has(&cell)
                }
                _ => {
                    self.wanted.could_be_value(&cell)
                        || self.wanted.is_log() && starts_with_trouble(&cell)
                }
            }
        };
        let mut filled =
            self.values.iter().filter(|&&column| !["", "-"].contains(&&*row.text(column)));
        self.has_result(row) || self.is_numbered_alike(row.cells()) || filled.any(is_doubtful)
    }
}
