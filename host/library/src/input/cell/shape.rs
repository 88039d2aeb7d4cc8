//! What a cell looks like, whatever it is headed.

use itertools::Itertools;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Shape {
    #[default]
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

    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Figures | Self::Code)
    }
}

#[inline]
pub fn has_digit(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit)
}

/// The cell in lower case, with a 0 for each run of digits.
pub fn outline(cell: &str) -> String {
    let plain = |c: char| if c.is_ascii_digit() { '0' } else { c.to_ascii_lowercase() };
    let letters = cell.trim_start_matches(['#', ' ']).chars().map(plain);
    letters.dedup_by(|a, b| (*a, *b) == ('0', '0')).collect()
}

/// Whether two cells have digits, and differ in nothing else.
pub fn are_numbered_alike(a: &str, b: &str) -> bool {
    has_digit(a.as_bytes()) && outline(a) == outline(b)
}

/// Whether the cell has a date or a time of day.
pub fn is_time(cell: &str) -> bool {
    let outline = outline(cell);
    outline.contains("0:0") && outline.matches(':').count() < 4
        || ["0-0-0", "0/0/0", "0.0.0", "0t0"].contains(&&*outline)
}

/// The words, codes and numbers of a line of prose.
pub fn tokens_of(line: &str) -> impl Iterator<Item = &str> + Clone {
    let tokens = line.split(|c: char| c.is_whitespace() || ",;:=#|()[]\"".contains(c));
    tokens.map(|token| token.trim_matches(['.', '-', '*'])).filter(|token| !token.is_empty())
}
