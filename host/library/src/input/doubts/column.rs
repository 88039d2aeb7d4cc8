//! What the cells of one column have shown so far.

use crate::input::cell::{
    Shape, has_digit, is_among, is_digits, is_not_available, is_quantity, is_time, outline,
};
use crate::input::labels::Labels;

/// Past this many rows, only a column that could still be the serial numbers is followed.
pub const ROWS_FOLLOWED: u64 = 100_000;

/// A unit seldom has more rows than this, and a lot seldom fewer.
pub const LONGEST_SHORT_GROUP: u64 = 16;

/// A serial number has at least this many digits, in whatever order they come.
pub const DIGITS_OF_A_CODE: usize = 5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Empty,
    Time,
    /// A number with a fraction or a unit, alone or within text.
    Reading,
    Whole,
    /// Any other text with a digit in it.
    Code,
    Words,
}

#[derive(Default)]
pub struct Column {
    pub index: usize,
    pub heading: String,
    /// Whether its heading says that it has serial numbers.
    pub is_serial: bool,
    pub kind: Kind,
    /// The rows that it has followed, and whether the first of them was empty.
    pub rows: u64,
    pub starts_empty: bool,
    pub last: Vec<u8>,
    pub groups: Groups,
    /// How often it has changed to a higher value.
    pub rises: u64,
    /// The first value that stood on a second row, and that row's line.
    pub repeat: Option<(u64, String)>,
    pub values: Labels,
    /// For each value, the last row on which a stretch of it began.
    pub(super) began: Vec<u64>,
}

/// The stretches of rows in which something keeps its value.
#[derive(Default)]
pub struct Groups {
    pub count: u64,
    start: u64,
    /// How many began with the same value as the one before in some other column, and that column.
    pub restarts: u64,
    pub restarting: usize,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        let has_fraction = || outline(cell).contains("0.0") && !outline(cell).contains("0.0.0");
        match Shape::of(cell) {
            Shape::Empty => Self::Empty,
            _ if !has_digit(cell.as_bytes()) => Self::Words,
            _ if is_digits(cell) => Self::Whole,
            _ if is_time(cell) => Self::Time,
            shape if is_quantity(cell) && (shape != Shape::Code || has_fraction()) => Self::Reading,
            Shape::Words if has_fraction() => Self::Reading,
            _ => Self::Code,
        }
    }
}

impl Column {
    /// Takes in the cell of row number `row`. If it starts a new group, says so with the row on
    /// which its value last did.
    #[inline]
    pub fn add(&mut self, cell: &[u8], row: u64, line: u64) -> Option<Option<u64>> {
        if !self.is_label() && self.groups.count > 1
            || row > ROWS_FOLLOWED && !self.is_distinct() && !self.is_serial
        {
            return None;
        }
        self.starts_empty |= self.rows == 0 && cell.is_empty();
        self.rows += 1;
        // An empty cell under a name is more of the same, as under a merged cell.
        // Serial numbers differ at their end.
        if cell.last() == self.last.last() && cell == self.last
            || cell.is_empty() && self.is_named()
        {
            self.note_repeat(line);
            return None;
        }
        if self.kind == Kind::Empty
            || self.kind == Kind::Whole && !cell.iter().all(u8::is_ascii_digit)
        {
            let kind = Kind::of(&String::from_utf8_lossy(cell));
            self.kind =
                if self.kind == Kind::Whole && kind == Kind::Words { self.kind } else { kind };
        }
        self.rises += u64::from(
            self.rows > 1
                && row <= ROWS_FOLLOWED
                && (cell.len(), cell) > (self.last.len(), &self.last),
        );
        self.last.clear();
        self.last.extend_from_slice(cell);
        let (number, is_new) = self.values.number(cell);
        if !is_new {
            self.note_repeat(line);
        } else if row <= ROWS_FOLLOWED {
            self.began.push(row);
        }
        let began = self.began.get_mut(number).filter(|_| !is_new);
        Some(began.map(|began| std::mem::replace(began, row)))
    }

    #[inline]
    pub fn is_distinct(&self) -> bool {
        self.repeat.is_none() && !self.starts_empty
    }

    /// Whether it numbers or names its rows, as times and measurements do not.
    #[inline]
    pub fn is_named(&self) -> bool {
        !self.starts_empty && (self.is_serial || matches!(self.kind, Kind::Whole | Kind::Code))
    }

    pub fn varies(&self) -> bool {
        self.groups.count + u64::from(self.starts_empty) > 1
    }

    /// Whether it labels its rows, and seldom comes back to a label.
    pub fn moves_on(&self) -> bool {
        self.is_label() && 4 * self.values.count() as u64 >= 3 * self.groups.count
    }

    pub fn is_mostly_new(&self) -> bool {
        2 * self.values.count() as u64 > self.rows
    }

    /// Whether it has a few codes, each for one long stretch.
    pub fn could_name_lots(&self) -> bool {
        let count = self.groups.count;
        self.kind == Kind::Code
            && count > 1
            && count == self.values.count() as u64
            && self.rows > LONGEST_SHORT_GROUP * count
    }

    /// Whether its codes are too long for those of trays or sites.
    pub fn has_long_codes(&self) -> bool {
        self.kind == Kind::Code
            && self.last.iter().filter(|byte| byte.is_ascii_digit()).count() >= DIGITS_OF_A_CODE
    }

    /// Whether it has two values that mean yes and no, in no order.
    pub fn is_flag(&self) -> bool {
        let means_yes_or_no = |n| {
            is_among(
                &["0", "1", "y", "n", "yes", "no", "p", "f", "true", "false"],
                &String::from_utf8_lossy(self.values.get(n)),
            )
        };
        self.values.count() == 2 && self.is_irregular() && (0..2).all(means_yes_or_no)
    }

    pub fn is_irregular(&self) -> bool {
        self.groups.count > self.values.count() as u64
            && self.groups.count < self.rows
            && self.kind != Kind::Reading
    }

    pub fn never_falls(&self) -> bool {
        self.rises + 1 >= self.groups.count.min(ROWS_FOLLOWED)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.last).into()
    }

    #[inline]
    fn is_label(&self) -> bool {
        !matches!(self.kind, Kind::Time | Kind::Reading) || self.is_serial
    }

    fn note_repeat(&mut self, line: u64) {
        if self.repeat.is_none() && !is_not_available(&self.text()) {
            self.repeat = Some((line, self.text()));
        }
    }
}

impl Groups {
    /// Starts one at `row`. Each column that `returns` to a value there comes with its earlier row.
    #[inline]
    pub fn begin(&mut self, row: u64, returns: &[(usize, u64)]) {
        let start = std::mem::replace(&mut self.start, row);
        if let Some(&(column, _)) = returns.iter().find(|other| other.1 == start && row > start + 1)
        {
            (self.restarts, self.restarting) = (self.restarts + 1, column);
        }
        self.count += 1;
    }

    /// Whether some other column starts its sequence again with each.
    pub fn are_repeated(&self) -> bool {
        self.restarts > 0 && 2 * self.restarts + 1 >= self.count
    }

    pub fn are_many_and_short(&self, rows: u64) -> bool {
        self.count >= 4 && (3 * self.count / 2..=LONGEST_SHORT_GROUP * self.count).contains(&rows)
    }
}
