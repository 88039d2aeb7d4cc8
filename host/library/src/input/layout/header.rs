//! Finding the header, and the wanted columns in it.

use std::collections::HashSet;

use itertools::Itertools;

use super::likeness::Likeness;
use super::{Holds, Wanted, headings};
use crate::input::cell::Shape;
use crate::input::{Cause, Column, Excerpt, Row};

/// The cells of `row` that are `name`: exactly if any is, or else in another letter case.
pub fn positions(row: &Row, name: &str) -> Vec<usize> {
    let exactly: Vec<usize> = row.cells().positions(|cell| cell == name).collect();
    if !exactly.is_empty() {
        return exactly;
    }
    // NumPy and gnuplot write the header as a remark.
    let fold = |text: &str| text.strip_prefix("# ").unwrap_or(text).trim().to_lowercase();
    let name = fold(name);
    row.cells().positions(|cell| fold(&cell) == name).collect()
}

/// The index of `column` in a table that is `width` wide.
pub fn index(column: &Column, header: Option<&Row>, width: usize) -> Result<usize, Cause> {
    let name = match *column {
        Column::Number(number @ 1..) if number <= width => return Ok(number - 1),
        Column::Number(number) => return Err(Cause::NoSuchNumber { number, width }),
        Column::Name(ref name) => name,
    };
    match header.map(|header| positions(header, name)).unwrap_or_default()[..] {
        [index] => Ok(index),
        [] => {
            let headings = Excerpt::list(header.iter().flat_map(|header| header.cells()));
            Err(Cause::NoSuchName { name: Excerpt::of(name), headings })
        }
        _ => Err(Cause::SeveralNamed(Excerpt::of(name))),
    }
}

/// The first row that has all the `names` and data under it.
///
/// Failing that, the row that has most of them, for the message.
pub fn with_names(rows: &[Row], names: &[&str], wanted: &Wanted) -> usize {
    let matches = |row: &Row| names.iter().filter(|name| !positions(row, name).is_empty()).count();
    let matches: Vec<usize> = rows.iter().map(matches).collect();
    let candidates: Vec<usize> = matches.iter().positions(|&count| count == names.len()).collect();
    let is_named = |row: &Row| Shape::of(&row.text(0)) == Shape::Words;
    let last_section = &rows[candidates.last().map_or(0, |last| last + 1)..];
    let are_data_named =
        2 * last_section.iter().filter(|row| is_named(row)).count() >= last_section.len();
    let heads_data = |(&start, end): (&usize, usize)| {
        let header = &rows[start];
        let value =
            wanted.values.first().and_then(|c| index(c, Some(header), header.cell_count()).ok());
        let has_value = |row: &Row| match value {
            _ if matches!(wanted.holds, Holds::Records) => true,
            // One further to the right, if the rows have names.
            Some(column) if row.width() > header.cell_count() => {
                wanted.could_be_value(&row.text(column + 1))
            }
            Some(column) => wanted.could_be_value(&row.text(column)),
            None => row.cells().any(|cell| wanted.is_value(&cell)),
        };
        // A setting such as `Channel,CH1` has the name too, and other settings under it.
        let is_setting = |row: &Row| is_named(row) && !are_data_named;
        rows[start + 1..end].iter().any(|row| has_value(row) && !is_setting(row)).then_some(start)
    };
    let ends = candidates.iter().copied().skip(1).chain([rows.len()]);
    let likeliest = || {
        let first_widest = |&row: &usize| (matches[row], !rows[row].is_remark(), rows[row].width());
        (0..rows.len()).rev().max_by_key(first_widest).unwrap_or(0)
    };
    candidates.iter().zip(ends).find_map(heads_data).unwrap_or_else(likeliest)
}

/// The header if there is one, and else the first row of data.
pub enum Start {
    Header(usize),
    Data(usize),
}

/// Where the table starts if no column is given by name. A refusal comes with its line.
pub fn without_names(rows: &[Row], like: &Likeness<'_>) -> Result<Start, (u64, Cause)> {
    let first_value = rows.iter().position(|row| like.has_value(row) && !like.could_be_header(row));
    let is_result = |row: &Row| like.has_value(row) && like.could_be_result(row);
    let first_result = rows.iter().position(|row| is_result(row) && !like.could_be_header(row));
    let first_data = first_result.max(first_value).unwrap_or(rows.len());
    let above = &rows[..first_data];
    // Rows of limits can stand between the header and the data, but settings cannot.
    let is_setting = |row: &Row| {
        let is_limit = headings::is_summary(&row.text(0)) || row.width() == like.typical.width();
        like.has_value(row) && !like.could_be_header(row) && !is_limit
    };
    let after_settings = above.iter().rposition(is_setting).map_or(0, |last| last + 1);
    let best_of = |range: std::ops::Range<usize>| {
        let is_adjacent =
            |index: usize| above[index..].iter().tuple_windows().all(|(a, b)| b.line == a.line + 1);
        range.filter(|&index| like.could_be_header(&rows[index])).rev().max_by_key(|&index| {
            let row = &rows[index];
            let is_prose = row.width() == 1 && row.text(0).contains([' ', '=', ':', ',']);
            let familiar =
                row.cells().filter(|cell| !is_prose && headings::is_familiar(cell)).count();
            let is_units_row = row.width() > 1 && headings::is_units_row(row);
            let is_wide_enough = row.width() >= like.typical.width();
            let fits = row.width() == like.typical.width();
            // As the list of a logger's channels has.
            let has_own_rows =
                above[index + 1..].iter().any(|row| Shape::of(&row.text(0)) == Shape::Figures);
            (
                !is_units_row,
                is_wide_enough,
                !has_own_rows,
                is_adjacent(index),
                familiar,
                fits,
                !is_prose,
            )
        })
    };
    let first_setting = first_value.unwrap_or(first_data);
    let Some(best) = best_of(after_settings..first_data).or_else(|| best_of(0..first_setting))
    else {
        let is_title = |row: &Row| {
            let is_prose = row.width() == 1 && row.text(0).contains([' ', '=', ':']);
            row.is_remark() || is_prose || row.width() < like.typical.width()
        };
        return Ok(Start::Data(
            rows[..first_setting].iter().take_while(|row| is_title(row)).count(),
        ));
    };
    let header = &rows[best];
    // Above words, any other word could be a result of its own.
    let is_evident = !like.wanted.has_words()
        || like.has_word_over_digits(header, |_| true)
        || header.cells().any(|cell| headings::is_familiar(&cell));
    if !is_evident && first_data < rows.len() {
        return Err((header.line, Cause::HeadingOrResult(header.excerpt())));
    }
    // The commonest rows may be those of a later section, whose header has gained or lost columns.
    let headings: HashSet<_> = header.cells().filter(|cell| !cell.is_empty()).collect();
    let is_earlier_header = |row: &Row| {
        let shared = row.cells().filter(|cell| headings.contains(cell)).count();
        shared >= headings.len().min(2)
    };
    Ok(Start::Header(rows.iter().position(is_earlier_header).unwrap_or(best)))
}

/// Whether the rows start with names that have no heading, as R writes them.
pub fn has_row_names(header: &Row, data: &[Row]) -> bool {
    let is_one_longer = |row: &Row| row.width() == header.cell_count() + 1;
    // R quotes the names and no other number.
    let is_quoted_by_r = |row: &Row| {
        let texts = row.cells().skip(1).filter(|cell| cell.contains(char::is_alphabetic)).count();
        (1..=1 + texts).contains(&row.quoted_cells)
    };
    let is_numbered = || {
        data.len() > 2
            && !headings::is_familiar(&header.text(0))
            && (1u64..).zip(data).all(|(number, row)| row.text(0) == number.to_string())
    };
    !data.is_empty()
        && data.iter().all(is_one_longer)
        && (header.quoted_cells > 0 && data.iter().all(is_quoted_by_r) || is_numbered())
}
