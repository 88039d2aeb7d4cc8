//! Joining the rows of a unit, which fails if any of them does, or keeping one of them.

use std::collections::VecDeque;

use deciban_station::Entry;

use super::{FAIL, PASS, Unit};
use crate::input::labels::Labels;
use crate::input::{Cause, Excerpt, Keep};

/// In a file a unit's rows may lie anywhere. In a live input it ends where the next begins.
#[derive(Default)]
pub struct Joiner {
    is_live: bool,
    keep: Option<Keep>,
    /// Each unit's group, and then its name.
    keys: Labels,
    /// The units that have not been given out. The last of them is the last in `keys`.
    waiting: VecDeque<Unit>,
    /// The fewest rows of any unit that has passed before the last.
    fewest_rows: Option<u64>,
    /// The rows that came after their unit had been given out.
    pub late_rows: u64,
    pub has_ended: bool,
}

const GROUP_BYTES: usize = size_of::<usize>();

impl Joiner {
    pub fn new(is_live: bool, keep: Option<Keep>) -> Self {
        Self { is_live, keep, ..Self::default() }
    }

    pub fn afresh(&self) -> Self {
        Self::new(self.is_live, self.keep)
    }

    pub fn add(&mut self, name: &[u8], row: Unit) -> Result<(), Cause> {
        let (number, is_new) = self.keys.number(&[&row.group.to_be_bytes(), name].concat());
        if is_new {
            self.waiting.push_back(row);
            return Ok(());
        }
        let from_last = self.keys.count() - number;
        let unit = self.waiting.len().checked_sub(from_last).map(|index| &mut self.waiting[index]);
        match (unit, self.keep) {
            (Some(unit), Some(Keep::First)) => unit.lines += row.lines,
            (Some(unit), Some(Keep::Last)) => *unit = Unit { lines: unit.lines + row.lines, ..row },
            (Some(unit), None) => {
                (unit.entry, unit.doubt) = (joined(unit.entry, row.entry), row.doubt);
                unit.lines += row.lines;
                unit.values.extend(row.values);
                unit.mention = unit.mention.take().or(row.mention).filter(|_| unit.entry != FAIL);
            }
            (None, keep) if from_last == 1 || keep == Some(Keep::First) => {
                self.late_rows += row.lines
            }
            (None, _) => {
                return Err(Cause::UnitReturns(Excerpt::of(&String::from_utf8_lossy(name))));
            }
        }
        Ok(())
    }

    /// The next unit whose result is known.
    pub fn next(&mut self) -> Option<Unit> {
        let is_settled =
            self.keep.map_or(self.waiting.front()?.entry == FAIL, |k| k == Keep::First);
        let is_known = self.waiting.len() > 1 || is_settled;
        let mut unit = self.waiting.pop_front_if(|_| self.has_ended || self.is_live && is_known)?;
        if unit.entry == PASS && self.keep.is_none() {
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
    pub fn name(&self) -> Option<&[u8]> {
        let number = self.keys.count().checked_sub(self.waiting.len() + 1)?;
        Some(&self.keys.get(number)[GROUP_BYTES..])
    }

    /// The unit that more rows could still belong to, and its name.
    pub fn open_unit(&self) -> Option<(&Unit, &[u8])> {
        Some((self.waiting.back()?, &self.keys.get(self.keys.count() - 1)[GROUP_BYTES..]))
    }

    /// The lines of the units that have not been given out.
    pub fn waiting_lines(&self) -> u64 {
        self.waiting.iter().map(|unit| unit.lines).sum()
    }
}

fn joined(a: Entry, b: Entry) -> Entry {
    match (a, b) {
        (Entry::Batch { passes, failures }, Entry::Batch { passes: more, failures: further }) => {
            Entry::Batch {
                passes: passes.saturating_add(more),
                failures: failures.saturating_add(further),
            }
        }
        (FAIL | Entry::Invalid, PASS | Entry::Batch { .. }) | (FAIL, _) => a,
        _ => b,
    }
}
