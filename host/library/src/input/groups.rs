//! The two groups that a column of labels makes, and pairs of their values by an ID.

use std::fmt;

use serde::{Serialize, Serializer};

use super::labels::Labels;
use super::{Excerpt, Table};

/// What a variable or a group is called. It prints as in a sentence.
#[derive(Clone, Debug)]
pub enum Name {
    Group(String),
    Heading(String),
    /// A column without a heading, counted from 1.
    Column(usize),
    /// A word of our own, such as "first".
    Word(&'static str),
}

/// A value with its line.
pub(super) type Placed = (Option<f64>, u64);

/// The value of each ID in each group.
#[derive(Default)]
pub(super) struct Matcher {
    ids: Labels,
    values: Vec<[Option<Placed>; 2]>,
}

impl Matcher {
    /// Gives the ID's value in the other group, if it has had one. Fails with the earlier line if
    /// the ID has had a value in this group.
    pub fn add(&mut self, id: &[u8], group: usize, value: Placed) -> Result<Option<Placed>, u64> {
        let (number, is_new) = self.ids.number(id);
        self.values.extend(is_new.then_some([None; 2]));
        let pair = &mut self.values[number];
        pair[group].replace(value).map_or(Ok(pair[1 - group]), |(_, line)| Err(line))
    }
}

/// Whether the `second` label sorts first, as R and JASP would order them.
pub fn are_reversed(table: &Table, first: &str, second: &str) -> bool {
    let numbers = table.numbers();
    match (numbers.number(first), numbers.number(second)) {
        (Ok(first), Ok(second)) => second < first,
        _ => second.to_lowercase() < first.to_lowercase(),
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Group(label) => write!(f, "group {}", Excerpt::of(label)),
            Self::Heading(heading) => Excerpt::of(heading).fmt(f),
            Self::Column(number) => write!(f, "column {number}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// A label or a heading as it was written.
impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Group(text) | Self::Heading(text) => serializer.serialize_str(text),
            other => serializer.collect_str(other),
        }
    }
}
