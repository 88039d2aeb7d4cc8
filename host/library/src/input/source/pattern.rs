//! The lines that match a pattern, as rows of its groups.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::lines::Lines;
use crate::input::cell::{
    PhysicalUnit, Shape, are_numbered_alike, looks_numeric, mentions_error, tokens_of,
};
use crate::input::{Cause, Excerpt, Row};

/// Consoles colour failures, which would hide just those from a pattern.
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("the pattern is sound"));

pub struct Pattern {
    pub lines: Lines,
    pattern: Regex,
    /// The line last read, where the match is in it, and where each cell is.
    line: Vec<u8>,
    found: Option<Range<usize>>,
    cells: Vec<Range<usize>>,
    /// The last line that matched, and the part of its match that leads up to the first cell.
    matched: Vec<u8>,
    lead: Range<usize>,
}

impl Pattern {
    pub fn new(lines: Lines, pattern: Regex) -> Self {
        Self {
            lines,
            pattern,
            line: Vec::new(),
            found: None,
            cells: Vec::new(),
            matched: Vec::new(),
            lead: 0..0,
        }
    }

    /// The names of the groups.
    pub fn header(&self) -> Row {
        let names = self.pattern.capture_names().skip(self.first_group());
        names.map(Option::unwrap_or_default).collect()
    }

    /// A line that does not match is a row of one cell.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Cause> {
        let Some(line) = self.lines.next()? else { return Ok(false) };
        row.start(line.number, line.is_cut_off);
        let before = std::mem::replace(&mut self.line, Self::without_colour(line.bytes));
        if let Some((found, cell)) = self.found.as_ref().zip(self.cells.first()) {
            (self.matched, self.lead) = (before, found.start..cell.start.max(found.start));
        }
        let mut matches = self.pattern.captures_iter(&self.line).filter(|m| !m[0].is_empty());
        let groups = matches.next();
        if matches.next().is_some() {
            return Err(Cause::MatchesTwice);
        }
        self.found = groups.as_ref().map(|groups| groups.get_match().range());
        let cells = groups.iter().flat_map(|groups| groups.iter().skip(self.first_group()));
        self.cells = cells.map(|cell| cell.map_or(0..0, |cell| cell.range())).collect();
        self.cells.extend(self.found.is_none().then_some(0..self.line.len()));
        self.cells.iter().for_each(|cell| row.push(&self.line[cell.clone()]));
        Ok(true)
    }

    pub fn without_colour(line: &[u8]) -> Vec<u8> {
        COLOUR.replace_all(line, &b""[..]).into_owned()
    }

    pub fn line(&self) -> String {
        String::from_utf8_lossy(&self.line).into()
    }

    pub fn is_match(&self) -> bool {
        self.found.is_some()
    }

    /// Whether a line that does not match is like those that do: it leads up to a result as they do,
    /// or has an error and a code like theirs.
    pub fn could_be_missed(&self) -> bool {
        let [line, matched, lead] =
            [&self.line[..], &self.matched, &self.matched[self.lead.clone()]]
                .map(String::from_utf8_lossy);
        let is_code_alike = |ours: &str| {
            Shape::of(ours) == Shape::Code
                && tokens_of(&matched).any(|theirs| are_numbered_alike(ours, theirs))
        };
        lead.contains(char::is_alphabetic)
            && line.contains(&*lead)
            && tokens_of(&line).count().abs_diff(tokens_of(&matched).count()) <= 1
            || mentions_error(&line) && tokens_of(&line).any(is_code_alike)
    }

    /// The line with one cell in place of the match.
    pub fn around(&self, column: usize) -> String {
        let Range { start, end } = self.found.clone().unwrap_or_default();
        let cell = &self.line[self.cells[column].clone()];
        String::from_utf8_lossy(&[&self.line[..start], cell, &self.line[end..]].concat()).into()
    }

    /// The unit that follows a number and is in no group. Refuses a part of a number.
    pub fn unit_after(&self, column: usize) -> Result<String, Cause> {
        let Range { start, end } = self.cells[column];
        let [before, cell, after] =
            [&self.line[..start], &self.line[start..end], &self.line[end..]]
                .map(String::from_utf8_lossy);
        let is_cut = match (before.as_bytes(), after.as_bytes()) {
            _ if !looks_numeric(&cell) => return Ok(String::new()),
            (_, [b'0'..=b'9', ..] | [b'.' | b'e' | b'E', b'0'..=b'9', ..]) => true,
            (_, [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..]) => true,
            (_, [b',', b'0'..=b'9', ..]) => {
                !cell.contains('.') && self.found.as_ref().is_some_and(|found| found.end == end)
            }
            ([.., b'0'..=b'9' | b'<' | b'>'] | [.., b'0'..=b'9', b'.'], _) => true,
            ([.., before, b'-'], _) => !before.is_ascii_alphabetic(),
            (before, _) => before == b"-",
        };
        if is_cut {
            return Err(Cause::CutsNumber(Excerpt::of(&cell)));
        }
        let is_captured = self.cells.get(column + 1).is_some_and(|next| {
            next.start >= end && self.line[end..next.start].trim_ascii().is_empty()
        });
        let mut words =
            after.trim_start().split(|c: char| c.is_whitespace() || ",;)].".contains(c));
        // In `3.3 in slot 2` there are no inches.
        let unit = words.next().filter(|&word| word != "in" && PhysicalUnit::resembles(word));
        Ok(unit.filter(|_| !is_captured).unwrap_or_default().into())
    }

    /// The whole match is the only cell of a pattern without groups.
    fn first_group(&self) -> usize {
        usize::from(self.pattern.captures_len() > 1)
    }
}
