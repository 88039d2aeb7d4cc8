//! Rows of totals, statistics and limits, which look much like data.

use super::Table;
use crate::input::cell::is_quantity;
use crate::input::layout::headings::{self, Label};
use crate::input::layout::likeness::{Shape, has_digit};
use crate::input::{Aside, Cause, Excerpt, Result, Row};

impl Table {
    /// Whether the row holds totals, statistics or limits. `Max` can also be a model or a person.
    pub(super) fn is_summary(&mut self) -> Result<bool> {
        let Some((kind, label)) = self.label_of(&self.row) else { return Ok(false) };
        if kind == Label::TotalOrLimit || self.surroundings.names.contains(&label) {
            return Ok(kind == Label::TotalOrLimit);
        }
        let next = self.peek()?;
        let next_label = next.as_ref().and_then(|row| self.label_of(row)).map(|(_, label)| label);
        let like = self.layout.likeness(&self.wanted);
        let next_data = next.as_ref().filter(|row| next_label.is_none() && like.has_value(row));
        let is_among_names = next_data.is_some_and(|row| Shape::of(&row.text(0)) == Shape::Words);
        let is_among_summaries = self.surroundings.follows_summary || next_label.is_some();
        let could_be_name =
            like.name_shape() == Some(Shape::Words) && ["max", "min", "std"].contains(&&*label);
        let is_first = !self.surroundings.statistics.contains(&label);
        if next_label.as_ref() == Some(&label)
            || is_among_names && !is_among_summaries && could_be_name
        {
            self.surroundings.names.push(label);
            Ok(false)
        } else if is_first && (is_among_summaries || next_data.is_none() && !could_be_name) {
            self.surroundings.statistics.push(label);
            Ok(true)
        } else {
            Err(self.error(Cause::SummaryOrUnit(Excerpt::of(&self.row.text(0)))))
        }
    }

    /// The label of a row that has nothing but figures and words beside it.
    fn label_of(&self, row: &Row) -> Option<(Label, String)> {
        let labelled = |column: usize| {
            let cell = row.text(column);
            let names_units =
                || self.header().is_some_and(|h| headings::is_serial(&h.text(column)));
            let is_data = self.layout.labels.contains(&column) && !names_units()
                || self.layout.values.contains(&column) && self.wanted.could_be_value(&cell);
            headings::label(&cell).filter(|_| !is_data).map(|kind| (kind, cell.to_lowercase()))
        };
        let first = row.cells().position(|cell| !cell.is_empty())?;
        // Beside a result, `total` is the name of a step.
        let has_result =
            || self.wanted.has_words() && self.layout.likeness(&self.wanted).has_result(row);
        let at_end = || {
            labelled(row.width() - 1)
                .filter(|(_, label)| label.starts_with("total") && !has_result())
        };
        let has_code = || row.cells().any(|cell| has_digit(cell.as_bytes()) && !is_quantity(&cell));
        labelled(first).or_else(at_end).filter(|_| !self.counts_every_line && !has_code())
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
