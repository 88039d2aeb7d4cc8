//! Results that come one at a time, as the output of a command does.

use std::io::Cursor;

use deciban_station::Entry;
use itertools::Itertools;
use regex::bytes::Regex;

use super::judge::{Criterion, judge_value, judge_word};
use crate::input::cell::{Limits, Missing, Words};
use crate::input::measurements::Scale;
use crate::input::source::{Lines, Pattern};
use crate::input::{Cause, Numbers, Row, Selection};

/// Judges each answer as a cell of a log would be judged.
pub struct Judge {
    kind: Kind,
    pattern: Option<Regex>,
    answers: u64,
}

enum Kind {
    Words(Words, Missing),
    Within(Box<Scale>, Option<deciban::Interval>),
}

impl Judge {
    pub fn new(criterion: &Criterion, selection: &Selection) -> Result<Self, Cause> {
        let missing = Missing(selection.missing.clone());
        let kind = match criterion {
            Criterion::Words { pass, fail } => Kind::Words(Words::new(pass, fail)?, missing),
            Criterion::Within(Limits { unit, .. }) | Criterion::Values(Limits { unit, .. }) => {
                let mut numbers = Numbers::default();
                numbers.decimal = selection.decimal;
                let limits = criterion.passes_within().map(|limits| limits.interval);
                Kind::Within(Box::new(Scale::new(numbers, missing, unit.clone())), limits)
            }
            Criterion::Counts { .. } | Criterion::Exposure(_) => {
                return Err(Cause::Refused("counts need a table".into()));
            }
        };
        Ok(Self { kind, pattern: selection.pattern.clone(), answers: 0 })
    }

    /// The one line of an answer, or the first group of the one line that matches the pattern.
    fn only_result(&self, answer: &str) -> Result<String, Cause> {
        let Some(pattern) = &self.pattern else {
            let lines = answer.lines().filter(|line| !line.trim().is_empty()).map(String::from);
            return lines
                .at_most_one()
                .map(Option::unwrap_or_default)
                .map_err(|_| Cause::SeveralLines);
        };
        let mut source = Pattern::new(Lines::new(Cursor::new(answer.to_owned())), pattern.clone());
        let (mut row, mut further) = (Row::default(), Row::default());
        let is_found = source.read(&mut row)?;
        if source.read(&mut further)? {
            return Err(Cause::SeveralLines);
        }
        // Further groups hold the unit.
        Ok(if is_found { row.cells().join(" ") } else { String::new() })
    }

    /// Judges a measurement that has come as a number, so that it has no unit of its own.
    #[inline]
    pub fn judge_number(&mut self, value: f64) -> Result<Entry, Cause> {
        let Kind::Within(scale, limits) = &mut self.kind else {
            return Err(Cause::Refused("a measurement needs the limits `within`".into()));
        };
        self.answers += 1;
        Ok(judge_value(scale.bare_number(value, self.answers)?, *limits))
    }

    pub fn judge(&mut self, answer: &str) -> Result<Entry, Cause> {
        self.answers += 1;
        let answer = &*self.only_result(answer)?;
        match &mut self.kind {
            Kind::Words(words, missing) => judge_word(words, missing, answer.trim()),
            Kind::Within(scale, limits) => {
                Ok(judge_value(scale.value(answer.trim(), "", self.answers)?, *limits))
            }
        }
    }
}
