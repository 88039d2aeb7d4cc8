//! Rows of totals, statistics, limits and signatures, which look much like data.

use super::Table;
use crate::input::cell::{
    PhysicalUnit, Shape, has_digit, is_digits, is_quantity, is_result_word, looks_numeric,
    tokens_of,
};
use crate::input::layout::headings::is_summary;
use crate::input::{Aside, Cause, Excerpt, Result, Row};

impl Table {
    /// Whether the row has a label where the data have their names, and stands above or below them.
    /// Among them it is refused, unless its label turns out to be a name.
    pub(super) fn is_summary(&mut self) -> Result<bool> {
        // A total has a figure. Alone on its line, `range error` may be an instrument's answer.
        if self.wanted.is_log() && self.row.width() == 1 && !has_digit(self.row.all_bytes()) {
            return Ok(false);
        }
        let Some(label) = self.label_of(&self.row) else { return self.is_unlabelled_summary() };
        let (is_usual, is_parted) =
            (is_summary(&label), self.surroundings.last == Some(Aside::Empty));
        let like = self.layout.likeness(&self.wanted);
        let (is_keyed, has_value) = (like.is_keyed(), like.has_value(&self.row));
        let is_sparse = (1..like.typical.width()).any(|column| {
            has_digit(like.typical.bytes(column)) && self.row.bytes(column).is_empty()
        });
        // Under words it can hide no failure, since any word of one is looked into.
        let is_evident = label.ends_with(':') || self.wanted.has_words() || label.contains("total");
        if is_usual && (is_keyed && is_evident || self.row.width() == 1) {
            return Ok(true);
        }
        let next = self.peek()?.filter(|row| self.layout.likeness(&self.wanted).has_value(row));
        let next_label = next.as_ref().and_then(|row| self.label_of(row));
        let is_data_next = next.is_some() && next_label.is_none();
        let follows_summary = self.surroundings.last == Some(Aside::Summary);
        let is_repeated = next_label.as_ref() == Some(&label);
        let is_in_block = follows_summary || next_label.is_some();
        let could_be_name = !is_keyed && !is_in_block && ["max", "min"].contains(&&*label);
        if !is_keyed && is_repeated || could_be_name && is_data_next {
            self.surroundings.names.push(label);
            return Ok(false);
        }
        let is_in_place = match (self.surroundings.has_had_data, is_data_next) {
            _ if is_repeated || could_be_name => false,
            (false, _) => is_usual && is_keyed || has_value && (is_sparse || is_in_block),
            (true, true) => is_usual && (is_sparse || self.wanted.has_words()),
            (true, false) => {
                is_usual
                    || follows_summary
                    || next_label.is_some_and(|next| is_parted || is_summary(&next))
                    || is_parted && !has_value
            }
        };
        match is_in_place {
            true => Ok(true),
            false => Err(self.error(Cause::SummaryOrUnit(Excerpt::of(&label)))),
        }
    }

    /// Whether a row without a usual label is a signature or a small table of totals below the data.
    /// A bare value above them could be a limit.
    fn is_unlabelled_summary(&mut self) -> Result<bool> {
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        if !like.is_keyed() || !self.wanted.is_log() || self.counts_every_line {
            return Ok(false);
        }
        if !self.surroundings.has_had_data {
            let is_bare =
                (0..row.width()).all(|c| like.values.contains(&c) || row.bytes(c).is_empty());
            return match is_bare && !self.wanted.has_words() && like.has_result(row) {
                true => Err(self.error(Cause::SummaryOrUnit(row.excerpt()))),
                false => Ok(false),
            };
        }
        let has_labels = !has_digit(row.all_bytes())
            && row.cells().filter(|cell| is_result_word(cell)).count() > 1;
        let is_worded =
            Shape::of(&row.text(0)) == Shape::Words && (has_labels || !like.has_value(row));
        let has_figures = self.wanted.has_words()
            && !like.has_result(row)
            && row.cells().all(|cell| is_digits(&cell));
        let is_below = match self.surroundings.last {
            Some(Aside::Empty) => is_worded,
            Some(Aside::Summary | Aside::Settings) => is_worded || has_figures,
            _ => false,
        };
        Ok(is_below
            && self
                .peek()?
                .is_none_or(|next| !self.layout.likeness(&self.wanted).has_result(&next)))
    }

    /// The label of a row that is not named as the data are.
    fn label_of(&self, row: &Row) -> Option<String> {
        let (like, wanted) = (self.layout.likeness(&self.wanted), &self.wanted);
        let column = row.cells().position(|cell| !cell.is_empty())?;
        let (first, last) = (row.text(column), row.text(row.width() - 1));
        // As in `Total tested: 120`.
        let label =
            first.split_inclusive(':').next().filter(|_| row.width() == 1).unwrap_or(&first);
        let is_value = self.layout.values.contains(&column) && wanted.could_be_value(&first);
        let is_group = self.layout.labels.contains(&column) && !like.is_keyed();
        let is_label = match is_summary(label) {
            _ if is_value || is_group || Shape::of(label) != Shape::Words => false,
            true if self.layout.values.contains(&column) && label.ends_with(':') => {
                tokens_of(&first).last().is_some_and(looks_numeric)
                    && is_summary(label.trim_end_matches(':'))
            }
            true => !has_digit(label.as_bytes()),
            // With a result in words, any name will do for a unit.
            false => {
                column == 0
                    && like.is_keyed()
                    && row.width() > 1
                    && !has_digit(label.as_bytes())
                    && !(wanted.has_words() && like.has_result(row))
            }
        };
        // Beside a result, `total` is the name of a step.
        let ends_in_total = last.to_lowercase().starts_with("total")
            && is_summary(&last)
            && !(wanted.has_words() && like.has_result(row));
        let label = if is_label { label } else { ends_in_total.then_some(&*last)? }.to_lowercase();
        // A unit's row has codes and notes, which a summary has not.
        let is_of_unit = |cell: &str| match Shape::of(cell) {
            Shape::Code => !is_quantity(cell),
            Shape::Words if wanted.is_log() && row.width() > 2 => {
                !is_summary(cell)
                    && !wanted.could_be_value(cell)
                    && PhysicalUnit::known(cell).is_none()
            }
            _ => false,
        };
        let is_unit = !label.ends_with(':') && row.cells().skip(column + 1).any(|c| is_of_unit(&c));
        let is_name = is_unit || self.counts_every_line || self.surroundings.names.contains(&label);
        (!is_name).then_some(label)
    }

    /// The next row that is not empty.
    fn peek(&mut self) -> Result<Option<Row>> {
        let mut row = Row::default();
        while self.source.read(&mut row).map_err(|cause| self.source_error(&row, cause))? {
            if row.width() > 0 {
                self.ahead = Some(row);
                break;
            }
            self.account.set_aside(Aside::Empty, row.line);
        }
        Ok(self.ahead.clone())
    }
}
