//! Which column of a log holds its results, when the user has not said. The choice stands only as
//! long as no later row puts it in doubt.

use itertools::Itertools;

use super::{Layout, Wanted, headings};
use crate::input::Row;
use crate::input::cell::is_digits;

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

pub fn choose(data: &[Row], layout: &Layout, width: usize, wanted: &Wanted) -> Option<usize> {
    if width <= 1 {
        return Some(0);
    }
    let columns = (0..width).filter(|column| !layout.labels.contains(column));
    let has = |column, test: &dyn Fn(&str) -> bool| data.iter().any(|row| test(&row.text(column)));
    if !wanted.has_words() {
        let could_be_measured = |&column: &usize| {
            let heading = layout.heading(column);
            has(column, &|cell| wanted.could_be_value(cell))
                && !(headings::is_serial(&heading) || headings::is_lot(&heading))
        };
        let mut columns = columns.filter(could_be_measured).collect_vec();
        if columns.len() > 1 {
            columns.retain(|&column| !is_counter(data, column));
        }
        return columns.into_iter().exactly_one().ok();
    }
    let with_results = || columns.clone().filter(|&c| has(c, &|cell| wanted.is_value(cell)));
    let is_headed = |&column: &usize| headings::is_results(&layout.heading(column));
    // A live log can start with an invalid reading.
    let is_invalid = |&column: &usize| data.len() == 1 && has(column, &|c| wanted.missing.has(c));
    let usual = candidates(data, wanted);
    (with_results().find(is_headed))
        .or_else(|| columns.clone().find(is_headed))
        .or_else(|| with_results().rfind(|column| usual.contains(column)))
        .or_else(|| columns.clone().filter(is_invalid).exactly_one().ok())
}

/// Whether the column numbers the rows, or is a first column of times.
fn is_counter(data: &[Row], column: usize) -> bool {
    let cells = data.iter().map(|row| row.text(column));
    let numbers =
        cells.filter_map(|cell| Some((cell.replace(',', ".").parse::<f64>().ok()?, cell)));
    let (numbers, cells): (Vec<_>, Vec<_>) = numbers.unzip();
    let is_whole = cells.iter().all(|cell| is_digits(cell));
    match numbers[..] {
        [] => false,
        [only] => column == 0 && (is_whole || only == 0.0),
        [first, .., last] if is_whole => numbers.is_sorted() && first < last,
        _ => column == 0 && numbers.is_sorted_by(|a, b| a < b),
    }
}
