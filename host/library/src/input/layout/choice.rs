//! Which column of a log holds its results, when the user has not said.

use std::borrow::Cow;

use itertools::Itertools;

use super::likeness::Shape;
use super::{Layout, Wanted, headings};
use crate::input::Row;

/// The columns that have values about as often as any has. Without any values, all of them.
pub fn candidates(rows: &[Row], wanted: &Wanted) -> Vec<usize> {
    let mut counts = vec![0; rows.iter().map(Row::width).max().unwrap_or(0)];
    for row in rows {
        counts
            .iter_mut()
            .zip(row.cells())
            .for_each(|(n, cell)| *n += usize::from(wanted.is_value(&cell)));
    }
    let most = counts.iter().copied().max().unwrap_or(0);
    (0..counts.len()).filter(|&column| 2 * counts[column] >= most).collect()
}

/// The one column that can be meant, if there is just one.
pub fn choose(data: &[Row], layout: &Layout, width: usize, wanted: &Wanted) -> Option<usize> {
    let header = layout.header.as_ref();
    let heading = |column| header.map_or(Cow::Borrowed(""), |header| header.text(column));
    if width <= 1 {
        return Some(0);
    }
    let has_values = |&column: &usize| data.iter().any(|row| wanted.is_value(&row.text(column)));
    if !wanted.has_words() {
        let is_measured = |&column: &usize| {
            !layout.labels.contains(&column)
                && (header.is_none() || !headings::is_identifier(&heading(column)))
        };
        let could_be_read =
            |&column: &usize| data.iter().any(|row| wanted.could_be_value(&row.text(column)));
        return (0..width).filter(is_measured).filter(could_be_read).exactly_one().ok();
    }
    let is_about_results = |column| headings::is_about_results(&heading(column));
    if let Ok(named) = (0..width).filter(|&c| headings::is_results(&heading(c))).exactly_one() {
        let is_rival =
            |&other: &usize| other != named && is_about_results(other) && has_values(&other);
        return (!(0..width).any(|other| is_rival(&other))).then_some(named);
    }
    let could_be_read =
        |&column: &usize| data.iter().all(|row| wanted.missing.has(&row.text(column)));
    let with_values = (0..width).filter(has_values).exactly_one().ok();
    // A live log can start with an invalid reading.
    let only = with_values.or_else(|| {
        (0..width).filter(could_be_read).exactly_one().ok().filter(|_| data.len() == 1)
    })?;
    // Another column may hold the results in words or flags that are not known.
    let is_rival = |other: usize| {
        let cells = || data.iter().map(|row| row.text(other));
        let is_word =
            |cell: Cow<'_, str>| Shape::of(&cell) == Shape::Words || cell == "0" || cell == "1";
        let kinds = cells().unique().count();
        let is_open_to_doubt = match header {
            Some(_) if is_about_results(only) => is_about_results(other) && kinds <= 3,
            Some(_) => !headings::is_identifier(&heading(other)),
            None => (2..=3).contains(&kinds) && data.len() > kinds,
        };
        other != only && !layout.labels.contains(&other) && is_open_to_doubt && cells().all(is_word)
    };
    (!(0..width).any(is_rival)).then_some(only)
}
