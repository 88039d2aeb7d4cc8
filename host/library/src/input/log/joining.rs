//! Joining the rows of a unit, which fails if any of them does.

use std::collections::VecDeque;

use deciban_station::Entry;

use super::labels::Labels;
use super::{FAIL, PASS, Unit};
use crate::input::{Cause, Excerpt};

/// In a file a unit's rows may lie anywhere. In a live input it ends where the next begins.
#[derive(Default)]
pub struct Joiner {
    is_live: bool,
    /// Each unit's group, and then its name.
    keys: Labels,
    /// The units that have not been given out. The last of them is the last in `keys`.
    waiting: VecDeque<Unit>,
    /// The fewest rows of any unit that has passed before the last.
    fewest_rows: Option<u64>,
    /// The rows that came after their unit had failed and been given out.
    pub late_rows: u64,
    pub has_ended: bool,
}

const GROUP_BYTES: usize = size_of::<usize>();

impl Joiner {
    pub fn new(is_live: bool) -> Self {
        Self { is_live, ..Self::default() }
    }

    pub fn add(&mut self, name: &[u8], row: Unit) -> Result<(), Cause> {
        let (number, is_new) = self.keys.number(&[&row.group.to_be_bytes(), name].concat());
        if is_new {
            self.waiting.push_back(row);
            return Ok(());
        }
        let from_last = self.keys.count() - number;
        match self.waiting.len().checked_sub(from_last).map(|index| &mut self.waiting[index]) {
            Some(unit) => {
                unit.entry = worse(unit.entry, row.entry);
                unit.lines += row.lines;
                unit.doubt = row.doubt;
            }
            None if from_last == 1 => self.late_rows += row.lines,
            None => return Err(Cause::UnitReturns(Excerpt::of(&String::from_utf8_lossy(name)))),
        }
        Ok(())
    }

    /// The next unit whose result is known.
    pub fn next(&mut self) -> Option<Unit> {
        let is_known = self.waiting.len() > 1 || self.waiting.front()?.entry == FAIL;
        let mut unit = self.waiting.pop_front_if(|_| self.has_ended || self.is_live && is_known)?;
        if unit.entry == PASS {
            if self.waiting.is_empty() && self.fewest_rows.is_some_and(|fewest| unit.lines < fewest)
            {
                unit.doubt = Some("it has fewer rows than any other that passed");
            }
            self.fewest_rows =
                Some(self.fewest_rows.map_or(unit.lines, |fewest| fewest.min(unit.lines)));
        }
        Some(unit)
    }

    /// The name of the unit last given out.
    pub fn name(&self) -> &[u8] {
        &self.keys.get(self.keys.count() - self.waiting.len() - 1)[GROUP_BYTES..]
    }

    /// The lines of the units that have not been given out.
    pub fn waiting_lines(&self) -> u64 {
        self.waiting.iter().map(|unit| unit.lines).sum()
    }
}

fn worse(a: Entry, b: Entry) -> Entry {
    if a == FAIL || b == PASS { a } else { b }
}
