//! Telling a heading or a setting from a result, by holding it against a typical row of data.

use itertools::Itertools;

use super::{Holds, Wanted, headings};
use crate::input::cell::{
    PhysicalUnit, is_result_word, mentions_error, mentions_failure, starts_with_trouble,
};
use crate::input::{Row, looks_numeric};

/// The characters besides a space that split cells.
pub const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// What a cell looks like.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Empty,
    /// A number, a date or a time.
    Figures,
    /// Letters and digits without a space, such as SN17.
    Code,
    Words,
}

impl Shape {
    pub fn of(cell: &str) -> Self {
        let is_figure = |c: char| !c.is_alphabetic() || "eETZ".contains(c);
        match has_digit(cell.as_bytes()) {
            _ if cell.is_empty() => Self::Empty,
            true if !cell.starts_with(char::is_alphabetic) && cell.chars().all(is_figure) => {
                Self::Figures
            }
            true if !cell.contains([' ', '"', '=']) => Self::Code,
            _ => Self::Words,
        }
    }
}

#[inline]
pub fn has_digit(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit)
}

/// A line that starts with `#`. `#N/A` is a value.
#[inline]
pub fn is_remark(row: &Row) -> bool {
    let first = row.bytes(0);
    first.first() == Some(&b'#') && !first.ends_with(b"!") && !first.eq_ignore_ascii_case(b"#n/a")
}

/// Whether two cells have digits, and differ in nothing else.
fn are_numbered_alike(a: &str, b: &str) -> bool {
    fn outline(cell: &str) -> impl Iterator<Item = char> {
        let plain = |c: char| if c.is_ascii_digit() { '0' } else { c.to_ascii_lowercase() };
        cell.trim_start_matches(['#', ' '])
            .chars()
            .map(plain)
            .dedup_by(|a, b| (*a, *b) == ('0', '0'))
    }
    has_digit(a.as_bytes()) && outline(a).eq(outline(b))
}

/// A typical row of data, and which of its columns hold values.
pub struct Likeness<'a> {
    pub wanted: &'a Wanted,
    pub typical: &'a Row,
    pub values: &'a [usize],
}

impl Likeness<'_> {
    /// The row with the commonest first cell and length among those that have a value.
    pub fn typical_of<'r>(rows: &'r [Row], wanted: &Wanted, values: &[usize]) -> Option<&'r Row> {
        let with_value: Vec<&Row> =
            rows.iter().filter(|row| has_value(row, wanted, values)).collect();
        let kind = |row: &Row| (Shape::of(&row.text(0)), row.cell_count());
        let counts = with_value.iter().map(|row| kind(row)).counts();
        let is_unlabelled = |row: &Row| headings::label(&row.text(0)).is_none();
        with_value.into_iter().max_by_key(|row| (is_unlabelled(row), counts[&kind(row)]))
    }

    pub fn has_value(&self, row: &Row) -> bool {
        has_value(row, self.wanted, self.values)
    }

    /// The shape of the cell that names a row, unless rows start with a value.
    pub fn name_shape(&self) -> Option<Shape> {
        (!self.values.contains(&0)).then(|| Shape::of(&self.typical.text(0)))
    }

    /// Whether the row is numbered as the data are.
    pub fn is_numbered_alike(&self, row: &Row) -> bool {
        row.cells().zip(self.typical.cells()).enumerate().any(|(column, (ours, typical))| {
            (column == 0 || Shape::of(&typical) == Shape::Code)
                && are_numbered_alike(&ours, &typical)
        })
    }

    /// Whether a row that stands outside the table, or does not fit it, could be a result.
    pub fn could_be_result(&self, row: &Row) -> bool {
        let (wanted, first) = (self.wanted, row.text(0));
        if is_remark(row) {
            return self.could_be_result_in_remark(row);
        }
        if row.width() > 1 && self.name_shape().is_some() && headings::label(&first).is_some() {
            return false;
        }
        if row.width() == 1 && self.typical.width() > 1 {
            return self.could_be_row_in_one_cell(&first);
        }
        let is_as_wide = row.width() == self.typical.width();
        let mut others = row.cells().skip(1);
        let is_telling = |cell: &str| match wanted.has_words() {
            true => wanted.is_value(cell) || is_result_word(cell) || starts_with_trouble(cell),
            false => wanted.could_be_value(cell),
        };
        // A wider row, such as one of a table of channels, has its numbers elsewhere.
        let is_other_table =
            !wanted.has_words() && row.width() > self.typical.width() + 1 && !self.has_value(row);
        let has_value = !is_other_table && others.clone().any(|cell| is_telling(&cell));
        let is_named_like_data = match (Shape::of(&first), self.name_shape()) {
            (Shape::Figures, _) | (Shape::Code, Some(Shape::Code)) => has_value,
            // `X0,0` is a setting above rows that are numbered.
            (Shape::Code, Some(Shape::Figures)) if !wanted.has_words() => false,
            (Shape::Code | Shape::Empty, _) => has_value && is_as_wide,
            (Shape::Words, Some(Shape::Words)) if is_as_wide || wanted.is_log() => {
                others.any(|cell| wanted.is_value(&cell))
            }
            (Shape::Words, _) => others.any(|cell| {
                is_result_word(&cell)
                    && wanted.has_words()
                    && (is_as_wide || mentions_failure(&cell))
            }),
        };
        let starts_with_value = wanted.could_be_value(&first)
            || wanted.is_log() && is_as_wide && starts_with_trouble(&first);
        is_named_like_data
            || self.could_be_complaint(row)
            || self.name_shape().is_none() && starts_with_value
            || self.is_numbered_alike(row)
                && (has_value || is_as_wide && self.has_digits_as_data_do(row))
    }

    /// Whether a line of a log of one column could be an instrument's answer in place of a reading.
    fn could_be_complaint(&self, row: &Row) -> bool {
        let line = row.text(0);
        let has_error_code = line.split_once(',').is_some_and(|(code, _)| looks_numeric(code));
        self.wanted.is_log()
            && self.typical.width() == 1
            && (has_error_code || mentions_error(&line))
    }

    /// Whether the row has digits in each column beside the values where the data have them.
    fn has_digits_as_data_do(&self, row: &Row) -> bool {
        let others = (0..self.typical.width()).filter(|column| !self.values.contains(column));
        others
            .filter(|&column| has_digit(self.typical.bytes(column)))
            .all(|column| has_digit(row.bytes(column)))
    }

    /// A row that was cut short, or written with another separator.
    fn could_be_row_in_one_cell(&self, line: &str) -> bool {
        let pieces: Vec<&str> =
            line.split(|c| c == ' ' || SEPARATORS.contains(&c)).filter(|p| !p.is_empty()).collect();
        let starts_like_data = pieces.first().is_some_and(|first| {
            are_numbered_alike(first, &self.typical.text(0))
                && ([1, self.typical.width()].contains(&pieces.len())
                    || pieces[1..].iter().any(|piece| self.wanted.could_be_value(piece)))
        });
        let is_split_as_data_are =
            self.typical.width() > 2 && line.split(SEPARATORS).count() == self.typical.width();
        starts_like_data
            || is_split_as_data_are && self.wanted.is_log()
            || are_numbered_alike(line, &self.typical.text(0))
            || self.wanted.could_be_value(line)
            || line.contains('\0')
    }

    /// `# 3,FAIL` and `# FAIL` could be; `# station 3` and `# stop on fail` could not.
    fn could_be_result_in_remark(&self, row: &Row) -> bool {
        let (wanted, first) = (self.wanted, row.text(0));
        let rest = first.trim_start_matches(['#', ' ']);
        let is_like_data = self.has_value(row) || row.width() > 1 && self.is_numbered_alike(row);
        let fits = row.width() == self.typical.width() && is_like_data;
        let mut words = rest.split(' ').map(Into::into).chain(row.cells().skip(1));
        let is_all_data = words.clone().any(|word| wanted.is_value(&word))
            && words.all(|word| {
                word.is_empty() || has_digit(word.as_bytes()) || wanted.is_value(&word)
            });
        let fields =
            rest.split(SEPARATORS).map(Into::into).chain(row.cells().skip(1)).collect_vec();
        let is_numbered_row = matches!(Shape::of(&fields[0]), Shape::Figures | Shape::Code)
            && fields.len() > 1
            && (fields.len() + 1 >= self.typical.width()
                || fields.iter().any(|f| wanted.is_value(f)));
        wanted.is_log() && (fits || is_all_data || is_numbered_row) || fits && !rest.contains(' ')
    }

    /// Whether a row could be the header, where no name confirms it.
    pub fn could_be_header(&self, row: &Row) -> bool {
        let names_results =
            self.wanted.has_words() && row.cells().any(|c| headings::is_results(&c));
        let is_wide_enough = match self.typical.width() {
            1 => {
                row.width() == 1
                    && row.text(0).starts_with(|c: char| c.is_alphabetic() || "[(%".contains(c))
            }
            width => row.width() + 1 >= width && (row.width() > 1 || row.quoted_cells > 0),
        };
        let has_numbers = row.cells().any(|cell| looks_numeric(&cell));
        is_wide_enough
            && !is_remark(row)
            && !self.could_be_complaint(row)
            && !self.looks_like_data(row)
            && (names_results || !has_numbers)
    }

    /// Whether a row right under the header is more of it: units, descriptions or a rule.
    pub fn continues_header(&self, row: &Row) -> bool {
        let is_rule = row.cells().any(|cell| cell.len() > 2)
            && row.cells().all(|cell| cell.chars().all(|c| "-=_+|: ".contains(c)));
        // In a log, a lone unknown word could be a result.
        let is_description = |&column: &usize| {
            let cell = row.text(column);
            cell.is_empty()
                || cell.contains(['"', '(', '['])
                || row.cells().any(|cell| headings::is_familiar(&cell))
                || PhysicalUnit::known(&cell).is_some()
                || cell == "-"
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

    pub fn has_result(&self, row: &Row) -> bool {
        self.values.iter().any(|&column| self.wanted.is_value(&row.text(column)))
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
        self.has_result(row) || self.is_numbered_alike(row) || filled.any(is_doubtful)
    }
}

fn has_value(row: &Row, wanted: &Wanted, values: &[usize]) -> bool {
    values.iter().any(|&column| wanted.could_be_value(&row.text(column)))
}
