//! Numbers in cells, with either decimal mark.

use std::str::FromStr;

use super::unit::split_unit;
use crate::arguments::Numerals;
use crate::input::{Cause, Excerpt, Row};
use crate::notation;

/// Whether the text is a number in some notation.
pub fn looks_numeric(text: &str) -> bool {
    let could_start = |first: char| first.is_ascii_digit() || "+-\u{2212}.,".contains(first);
    text.trim_start().starts_with(could_start)
        && notation::scaled(&with_decimal_point(text), 0).is_some_and(f64::is_finite)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `mark` splits a whole number into thousands, as in 1,234 or 12'345'678.
fn is_grouped(whole: &str, mark: char) -> bool {
    let Some((front, back)) = whole.trim_start_matches(['-', '+', '\u{2212}']).split_once(mark)
    else {
        return false;
    };
    let is_full_group = |group: &str| group.len() == 3 && is_digits(group);
    front.len() <= 3
        && !front.starts_with('0')
        && is_digits(front)
        && back.split(mark).all(is_full_group)
}

/// Whether the only `mark` in a number could be either a decimal mark or a separator.
fn is_ambiguous(text: &str, mark: char) -> bool {
    is_grouped(text, mark) && text.matches(mark).count() == 1
}

/// Without thousands separators. A mark that could be either is taken as decimal.
fn with_decimal_point(text: &str) -> String {
    let groups_with = |&mark: &char| {
        let whole = text
            .rsplit_once(|other| other != mark && ".,".contains(other))
            .map_or(text, |parts| parts.0);
        is_grouped(whole, mark) && !(".,".contains(mark) && is_ambiguous(text, mark))
    };
    let separator = [',', '.', ' ', '\u{a0}', '\u{202f}', '\''].into_iter().find(groups_with);
    text.replace(|mark| Some(mark) == separator, "").replace(',', ".")
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl FromStr for Mark {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("the decimal mark is point or comma"),
        }
    }
}

/// How one input writes its numbers. It matters only for those like `1,250` and `1.250`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    /// The decimal mark, if the user has stated it.
    pub(in crate::input) decimal: Option<Mark>,
    /// Whether some number has shown a point, or a comma, to be a decimal mark.
    has_point: bool,
    has_comma: bool,
    separator: u8,
    /// The size of number that is to be expected, from limits and from whole numbers.
    expected_size: f64,
}

impl Numbers {
    /// Judges by the first rows of data, of which `columns` will be read.
    pub(in crate::input) fn of<'a>(
        rows: impl Iterator<Item = &'a Row>,
        columns: &[usize],
        separator: u8,
    ) -> Self {
        let mut numbers = Self { separator, ..Self::default() };
        for row in rows {
            row.cells().for_each(|cell| numbers.learn_mark(&cell));
            columns.iter().for_each(|&column| numbers.learn(&row.text(column)));
        }
        numbers
    }

    /// Takes in what one more value shows.
    #[inline]
    pub(in crate::input) fn learn(&mut self, value: &str) {
        if self.has_point || self.has_comma {
            return;
        }
        let digits = split_unit(value).0;
        if !is_digits(digits) {
            self.learn_mark(value);
        } else if digits.len() == 3 && self.separator != b',' {
            self.expected_size = self.expected_size.max(digits.parse().unwrap_or(0.0));
        }
    }

    /// Where cells are split by semicolons or tabs, a limit of 1000 makes 1.250 doubtful.
    pub(in crate::input) fn expect_size(&mut self, limit: f64) {
        if b";\t".contains(&self.separator) && limit >= 100.0 {
            self.expected_size = self.expected_size.max(limit);
        }
    }

    fn learn_mark(&mut self, cell: &str) {
        let (digits, _) = split_unit(cell);
        let Some(mark) = digits.chars().rfind(|mark| ".,".contains(*mark)) else { return };
        if digits.matches(mark).count() == 1 && !is_ambiguous(digits, mark) && looks_numeric(digits)
        {
            *(if mark == '.' { &mut self.has_point } else { &mut self.has_comma }) = true;
        }
    }

    /// The decimal mark that was stated, or the only one that was seen.
    fn mark(self) -> Option<Mark> {
        self.decimal.or(match (self.has_point, self.has_comma) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            _ => None,
        })
    }

    /// The number, if it is written plainly and can teach nothing more about the input.
    #[inline]
    pub(in crate::input) fn plain(&self, text: &str) -> Option<f64> {
        let is_settled = self.has_point && !self.has_comma && self.decimal != Some(Mark::Comma);
        let teaches_nothing = || match text.trim_start_matches('-').as_bytes() {
            [b'1'..=b'9', more @ .., b'.', _, b'0'..=b'9', _] => {
                more.len() < 3 && self.trusts_point()
            }
            _ => false,
        };
        text.parse()
            .ok()
            .filter(|value: &f64| (is_settled || teaches_nothing()) && value.is_finite())
    }

    /// Whether nothing suggests that 1.250 could be 1250.
    #[inline]
    fn trusts_point(&self) -> bool {
        self.mark().map_or(!self.has_comma && self.expected_size == 0.0, |mark| mark == Mark::Point)
    }

    /// A finite number, which may end in `%` or `ppm`.
    #[inline]
    pub fn number(self, text: &str) -> Result<f64, Cause> {
        let may_be_grouped = text.len() > 4 && text.as_bytes()[text.len() - 4] == b'.';
        match text.parse::<f64>() {
            Ok(value) if value.is_finite() && (!may_be_grouped || self.trusts_point()) => Ok(value),
            _ => self.scaled(text, 0),
        }
    }

    /// The number times 10 to the `exponent`, as near as if it had been written so.
    pub(in crate::input) fn scaled(self, text: &str, exponent: i32) -> Result<f64, Cause> {
        let plain = match ['.', ','].into_iter().find(|&mark| is_ambiguous(text, mark)) {
            Some(mark) if !self.is_decimal(text, mark)? => text.replace(mark, ""),
            _ => with_decimal_point(text),
        };
        let value = notation::scaled(&plain, exponent).filter(|value| value.is_finite());
        value.ok_or_else(|| Cause::NotNumber(Excerpt::of(text)))
    }

    /// Whether the `mark` in `text`, which could be either, is decimal or splits thousands.
    fn is_decimal(self, text: &str, mark: char) -> Result<bool, Cause> {
        let this = if mark == '.' { Mark::Point } else { Mark::Comma };
        let as_decimal: f64 = text.replace(',', ".").parse().unwrap_or(0.0);
        // 1.250 is nearer to 950 as thousands: the two readings part at the root of 1000.
        let fits_as_thousands = self.expected_size > 1000f64.sqrt() * as_decimal.abs();
        let is_usual = if mark == '.' { !self.has_comma } else { self.separator == b';' };
        match (self.decimal, self.mark()) {
            (Some(stated), _) => Ok(stated == this),
            (_, Some(seen)) if seen == this => Ok(true),
            (_, None) if is_usual && !fits_as_thousands => Ok(true),
            _ => Err(Cause::DecimalOrThousands(Excerpt::of(text))),
        }
    }

    pub fn count(self, text: &str) -> Result<u64, Cause> {
        if let Ok(count) = text.parse() {
            return Ok(count);
        }
        let is_european = self.mark().map_or(self.separator == b';', |mark| mark == Mark::Comma);
        let thousands = if is_european { '.' } else { ',' };
        // A count has no fraction, so only 1,000 could be 1.
        let is_clear = self.decimal.is_some() || !text.ends_with("000");
        let count = if is_ambiguous(text, thousands) && is_clear {
            notation::count(&text.replace(thousands, ""))
        } else if self.decimal.is_none() && (is_ambiguous(text, ',') || is_ambiguous(text, '.')) {
            return Err(Cause::DecimalOrThousands(Excerpt::of(text)));
        } else {
            notation::count(&with_decimal_point(text)).or_else(|_| notation::count(text))
        };
        count.map_err(|_| Cause::NotCount(Excerpt::of(text)))
    }
}

impl Numerals for Numbers {
    fn to_number(&self, text: &str) -> anyhow::Result<f64> {
        Ok(self.number(text)?)
    }

    fn to_count(&self, text: &str) -> anyhow::Result<u64> {
        Ok(self.count(text)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_dropped_only_where_they_cannot_be_decimal_marks() {
        let numbers = Numbers::default();
        for text in
            ["-1585.25", "-1585,25", "-1,585.25", "-1.585,25", "-1\u{a0}585,25", "-1'585.25"]
        {
            assert_eq!(numbers.number(text).unwrap(), -1585.25, "{text}");
        }
        assert_eq!(numbers.count("1.234.567").unwrap(), 1_234_567);
        assert_eq!(
            ["1,200", "1.200", "1,000"].map(|text| numbers.count(text).ok()),
            [Some(1200), None, None]
        );
        assert!(
            ["1,585", "1,58,5", "15,85.25", "1 5"].iter().all(|text| numbers.number(text).is_err())
        );
    }
}
