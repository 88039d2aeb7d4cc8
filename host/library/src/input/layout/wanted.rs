//! What a reader is looking for, which is how data are told from all that surrounds them.

use crate::input::cell::{Missing, Words, is_quantity, is_result_word, is_truth};
use crate::input::{Column, Selection};

#[derive(Clone)]
pub struct Wanted {
    pub(in crate::input) holds: Holds,
    /// The columns of values. A log may leave its one column to be found.
    pub(in crate::input) values: Vec<Column>,
    /// The columns that say to which group or unit a row belongs, and then those of the filters.
    pub(in crate::input) labels: Vec<Column>,
    pub(in crate::input) missing: Missing,
}

/// What the columns of values hold.
#[derive(Clone)]
pub enum Holds {
    /// A log's words for pass and fail.
    Results(Words),
    /// A log's measurements.
    Measurements,
    /// A log's failures and trials.
    Counts,
    /// The data of an analysis.
    Numbers,
    /// The same in columns that may differ in length.
    Groups,
    /// Anything: every row under the header is data.
    Records,
}

impl Wanted {
    pub fn new(
        holds: Holds,
        values: Vec<Column>,
        labels: Vec<Column>,
        selection: &Selection,
    ) -> Self {
        let filtered = selection.filters.iter().map(|filter| filter.column.clone());
        let labels = labels.into_iter().chain(filtered).collect();
        Self { holds, values, labels, missing: Missing(selection.missing.clone()) }
    }

    pub(in crate::input) fn is_value(&self, text: &str) -> bool {
        match &self.holds {
            Holds::Results(words) => words.outcome(text).is_some(),
            _ => is_quantity(text),
        }
    }

    /// Whether the text is a value, an invalid reading, or a result in other words than the user's.
    pub(in crate::input) fn could_be_value(&self, text: &str) -> bool {
        let is_other_result = || is_result_word(text) || is_truth(text) || is_quantity(text);
        self.is_value(text)
            || !text.is_empty() && self.missing.has(text)
            || self.has_words() && is_other_result()
    }

    /// Whether a verdict can rest on the input.
    pub(in crate::input) fn is_log(&self) -> bool {
        matches!(self.holds, Holds::Results(_) | Holds::Measurements | Holds::Counts)
    }

    pub(in crate::input) fn has_words(&self) -> bool {
        matches!(self.holds, Holds::Results(_))
    }

    /// Whether a row may stop early, since no other cell could slip into the place of a value.
    pub(in crate::input) fn takes_short_rows(&self) -> bool {
        match &self.holds {
            Holds::Results(words) => !words.has_numbers(),
            holds => matches!(holds, Holds::Groups | Holds::Records),
        }
    }

    pub(in crate::input) fn may_be_one_column(&self) -> bool {
        self.labels.is_empty()
            && matches!(self.values[..], [] | [Column::Name(_) | Column::Number(1)])
    }

    pub(in crate::input) fn columns(&self) -> impl Iterator<Item = &Column> + Clone {
        self.values.iter().chain(&self.labels)
    }
}
