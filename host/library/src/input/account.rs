//! What became of each line of an input.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::format::counted;

/// How many line numbers are kept of each kind of line that is set aside.
const MOST_LISTED: usize = 8;

/// The counts add up to `total`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub total: u64,
    #[serde(flatten)]
    pub used: Used,
    /// Left out as the user asked.
    pub filtered: u64,
    pub set_aside: BTreeMap<Aside, u64>,
    /// The first few line numbers of each kind.
    pub set_aside_at: BTreeMap<Aside, Vec<u64>>,
}

/// The lines that were chosen as data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Used {
    /// Each is a unit, a batch or an observation.
    pub units: u64,
    /// Invalid readings and missing values.
    pub invalid: u64,
    /// The further lines of units that have several.
    pub parts: u64,
    pub after_stop: u64,
}

/// A kind of line that is no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aside {
    Title,
    Settings,
    Header,
    UnitsRow,
    Remark,
    Summary,
    Empty,
    /// A last line that breaks off, and cannot be read as it is.
    Unfinished,
}

impl Used {
    pub fn sum(&self) -> u64 {
        self.units + self.invalid + self.parts + self.after_stop
    }
}

impl Account {
    pub(super) fn set_aside(&mut self, kind: Aside, line: u64) {
        *self.set_aside.entry(kind).or_default() += 1;
        if kind != Aside::Empty {
            let lines = self.set_aside_at.entry(kind).or_default();
            lines.extend((lines.len() < MOST_LISTED).then_some(line));
        }
    }

    /// All of it in a sentence, in which a line of data is a `noun`.
    pub fn sentence(&self, noun: &str) -> String {
        let Used { units, invalid, parts, after_stop } = self.used;
        let others = [
            (invalid, "invalid or missing"),
            (parts, "more of the same units"),
            (self.filtered, "filtered out"),
            (after_stop, "after the stop"),
        ];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        let mut text = format!("{}: {}", counted(self.total, "line"), counted(units, noun));
        text.extend(others.map(|(count, fate)| format!(", {count} {fate}")));
        if !self.set_aside.is_empty() {
            let mut kinds = self.set_aside.iter().map(|(&kind, &count)| self.place(kind, count));
            text += &format!("; set aside: {}", kinds.join(", "));
        }
        text + "."
    }

    fn place(&self, kind: Aside, count: u64) -> String {
        let noun = match kind {
            Aside::Title => "title",
            Aside::Settings => "setting",
            Aside::Header => "header row",
            Aside::UnitsRow => "units row",
            Aside::Remark => "remark",
            Aside::Summary => "summary row",
            Aside::Empty => "empty line",
            Aside::Unfinished => "unfinished line",
        };
        let counted = counted(count, noun);
        match self.set_aside_at.get(&kind).map(Vec::as_slice) {
            None => counted,
            Some([line]) => format!("{counted} (line {line})"),
            Some(lines) => {
                let more = if count > lines.len() as u64 { ", ..." } else { "" };
                format!("{counted} (lines {}{more})", lines.iter().join(", "))
            }
        }
    }
}
