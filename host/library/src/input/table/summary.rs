//! Rows of totals, statistics and limits, which look much like data.

use std::borrow::Cow;

use super::Table;
use crate::input::cell::{PhysicalUnit, is_quantity};
use crate::input::layout::headings::{self, Label};
use crate::input::layout::likeness::{Shape, has_digit};
use crate::input::{Aside, Cause, Excerpt, Result, Row};

impl Table {
    /// Whether the row holds totals, statistics or limits.
    ///
    /// Such rows stand above or below the data, each once. Anywhere else, `Max` can be a model or a
    /// person, and `total` a step of a test.
    pub(super) fn is_summary(&mut self) -> Result<bool> {
        let Some((kind, label)) = self.label_of(&self.row) else { return Ok(false) };
        let like = self.layout.likeness(&self.wanted);
        let are_rows_named = like.name_shape() == Some(Shape::Words);
        if self.surroundings.names.contains(&label) || are_rows_named && self.has_serial_number() {
            return Ok(false);
        }
        if kind == Label::Certain || !self.row.cells().any(|cell| self.wanted.could_be_value(&cell))
        {
            return Ok(true);
        }
        let next = self.peek()?;
        let next_label = next.as_ref().and_then(|row| self.label_of(row)).map(|(_, label)| label);
        let like = self.layout.likeness(&self.wanted);
        let is_data_next = next_label.is_none() && next.is_some_and(|row| like.has_value(&row));
        let is_among_summaries = self.surroundings.follows_summary || next_label.is_some();
        let is_usual_name = are_rows_named && ["max", "min", "std", "sd", "all"].contains(&&*label);
        if are_rows_named && next_label.as_ref() == Some(&label)
            || is_usual_name && is_data_next && !is_among_summaries
        {
            self.surroundings.names.push(label);
            return Ok(false);
        }
        let is_in_place = match is_data_next {
            true => is_among_summaries && !self.surroundings.has_had_data,
            false => is_among_summaries || !is_usual_name,
        };
        let place = (label, self.surroundings.has_had_data);
        if !is_in_place || self.surroundings.summaries.contains(&place) {
            return Err(self.error(Cause::SummaryOrUnit(Excerpt::of(&self.row.text(0)))));
        }
        self.surroundings.summaries.push(place);
        Ok(true)
    }

    /// Whether a column beyond the first numbers the row, as it would no summary.
    fn has_serial_number(&self) -> bool {
        let is_serial = |(heading, cell): (Cow<'_, str>, Cow<'_, str>)| {
            headings::is_serial(&heading) && cell.parse::<u64>().is_ok()
        };
        self.header()
            .is_some_and(|header| header.cells().zip(self.row.cells()).skip(1).any(is_serial))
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
        // A unit's row has notes, which a summary has not.
        let is_note = |cell: &str| {
            Shape::of(cell) == Shape::Words
                && headings::label(cell).is_none()
                && !self.wanted.could_be_value(cell)
                && PhysicalUnit::known(cell).is_none()
        };
        let has_notes = || self.wanted.is_log() && row.cells().any(|cell| is_note(&cell));
        labelled(first).or_else(at_end).filter(|(kind, _)| {
            !self.counts_every_line && !has_code() && (*kind == Label::Certain || !has_notes())
        })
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
