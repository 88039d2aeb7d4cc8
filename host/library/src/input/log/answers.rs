//! Results that come one at a time, as the output of a command does.

use std::io::Cursor;

use deciban_station::Entry;
use itertools::Itertools;
use regex::bytes::Regex;

use super::judge::{Criterion, judge_word};
use crate::input::cell::{Missing, Words};
use crate::input::doubts::Mentions;
use crate::input::measurements::Scale;
use crate::input::source::{Lines, Pattern};
use crate::input::{Cause, Mention, Numbers, Row, Selection};

/// Judges each answer as a cell of a log would be judged.
pub struct Judge {
    kind: Kind,
    pattern: Option<Regex>,
    mentions: Mentions,
    answers: u64,
}

enum Kind {
    Words(Words, Missing),
    Measured(Box<Scale>),
}

/// An entry, and the measurement that limits have made it of.
pub type Answer = (Entry, Option<f64>);

impl Judge {
    pub fn new(criterion: &Criterion, selection: &Selection) -> Result<Self, Cause> {
        let missing = Missing(selection.missing.clone());
        let kind = match criterion {
            Criterion::Words { pass, fail } => Kind::Words(Words::new(pass, fail)?, missing),
            Criterion::Within(_) | Criterion::Values(_) => {
                let mut numbers = Numbers::default();
                numbers.decimal = selection.decimal;
                Kind::Measured(Box::new(Scale::new(numbers, missing, Some(criterion))))
            }
            Criterion::Counts { .. } | Criterion::Exposure(_) => {
                return Err(Cause::Refused("counts need a table".into()));
            }
        };
        let mentions = Mentions::new(criterion, selection, false);
        Ok(Self { kind, pattern: selection.pattern.clone(), mentions, answers: 0 })
    }

    /// Judges a measurement that has come as a number, so that it has no unit of its own.
    #[inline]
    pub fn judge_number(&mut self, value: f64) -> Result<Answer, Cause> {
        let Kind::Measured(scale) = &mut self.kind else {
            return Err(Cause::Refused("a measurement needs the limits `within`".into()));
        };
        self.answers += 1;
        scale.bare_number(value, self.answers).map(|value| scale.judge(value))
    }

    pub fn judge(&mut self, answer: &str) -> Result<Answer, Cause> {
        self.answers += 1;
        let answer = self.only_result(answer)?;
        match &mut self.kind {
            Kind::Words(words, missing) => Ok((judge_word(words, missing, answer.trim())?, None)),
            Kind::Measured(scale) => {
                scale.value(answer.trim(), "", self.answers).map(|value| scale.judge(value))
            }
        }
    }

    /// What the options now make of a word that was refused. A number may have lost its unit.
    pub fn read_anew(&mut self, text: &str) -> Option<Entry> {
        let is_words = matches!(self.kind, Kind::Words(..));
        self.judge(text)
            .ok()
            .map(|answer| answer.0)
            .filter(|&entry| is_words || entry == Entry::Invalid)
    }

    /// The first line of an answer that speaks of a failure.
    pub fn mention(&self, answer: &str) -> Option<Mention> {
        let is_result = |line: &str| matches!(&self.kind, Kind::Words(words, _) if words.outcome(line) == Some(deciban::sequential::Outcome::Pass));
        let lines = answer.lines().map(|line| Pattern::without_colour(line.trim().as_bytes()));
        let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
        lines.filter(|line| !is_result(line)).find_map(|line| self.mentions.in_prose(&line, None))
    }

    /// The one line of an answer, or the groups of the one line that matches the pattern.
    pub fn only_result(&self, answer: &str) -> Result<String, Cause> {
        let Some(pattern) = &self.pattern else {
            let lines = answer.lines().filter(|line| !line.trim().is_empty()).map(String::from);
            let line = lines.at_most_one().map_err(|_| Cause::SeveralLines)?;
            return Ok(line.unwrap_or_default());
        };
        let mut source = Pattern::new(Lines::new(Cursor::new(answer.to_owned())), pattern.clone());
        let (mut row, mut result) = (Row::default(), None);
        while source.read(&mut row)? {
            if source.is_match() {
                // Further groups hold the unit.
                let text = format!("{} {}", row.cells().join(" "), source.unit_after(0)?);
                result.replace(text).map_or(Ok(()), |_| Err(Cause::SeveralLines))?;
            }
        }
        Ok(result.unwrap_or_default())
    }
}
