//! The lines that match a pattern, as rows of its groups.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::lines::Lines;
use crate::input::cell::mentions_failure;
use crate::input::{Cause, Row};

/// Consoles colour failures, which would hide just those from a pattern.
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("the pattern is sound"));

pub struct Pattern {
    pub lines: Lines,
    pattern: Regex,
    pub unmatched: u64,
    /// The first line that does not match and yet speaks of a failure.
    pub unmatched_failure: Option<u64>,
}

impl Pattern {
    pub fn new(lines: Lines, pattern: Regex) -> Self {
        Self { lines, pattern, unmatched: 0, unmatched_failure: None }
    }

    /// The names of the groups.
    pub fn header(&self) -> Row {
        let mut header = Row::default();
        let names = self.pattern.capture_names().skip(first_group(&self.pattern));
        names.for_each(|name| header.push(name.unwrap_or_default().as_bytes()));
        header
    }

    pub fn read(&mut self, row: &mut Row) -> Result<bool, Cause> {
        while let Some(line) = self.lines.next()? {
            row.start(line.number, line.is_cut_off);
            let text = COLOUR.replace_all(line.bytes, &b""[..]);
            let mut matches =
                self.pattern.captures_iter(&text).filter(|found| !found[0].is_empty());
            let Some(groups) = matches.next() else {
                self.unmatched += 1;
                if self.unmatched_failure.is_none()
                    && mentions_failure(&String::from_utf8_lossy(&text))
                {
                    self.unmatched_failure = Some(line.number);
                }
                continue;
            };
            if matches.next().is_some() {
                return Err(Cause::MatchesTwice);
            }
            let cells = groups.iter().skip(first_group(&self.pattern));
            cells.for_each(|cell| row.push(cell.map_or(b"", |cell| cell.as_bytes())));
            return Ok(true);
        }
        Ok(false)
    }
}

/// The whole match is the only cell of a pattern without groups.
fn first_group(pattern: &Regex) -> usize {
    usize::from(pattern.captures_len() > 1)
}
