//! Which character separates a text's cells.
//!
//! General sniffers split `74,9;20,5` at the commas, which turns measurements into others without
//! a sign. So a comma separates only where it cannot be a decimal mark.

use itertools::Itertools;

use super::delimited::NO_SEPARATOR;
use super::rows_of;
use crate::input::layout::Wanted;
use crate::input::{Cause, Column, Mark, Row, looks_numeric};

/// The lines of a text's head as one character would split them.
struct Split {
    separator: u8,
    rows: Vec<Row>,
    /// The usual number of cells, if the rows are a table.
    cells: Option<usize>,
    /// How many rows have that number.
    regular: usize,
}

/// The separator of the text that starts with `head`. A refusal comes with its line.
pub fn find(head: &[u8], wanted: &Wanted, decimal: Option<Mark>) -> Result<u8, (u64, Cause)> {
    let [tab, semicolon, bar, comma, space] = b"\t;|, ".map(|byte| Split::new(head, byte));
    let is_table = |split: &&Split| split.cells.is_some();
    let rivals = || [&tab, &semicolon, &bar].into_iter().filter(is_table);
    let despite_commas = rivals().chain([&space]).filter(is_table).find(|s| s.explains(&comma));
    let most_regular =
        || rivals().chain([&comma]).filter(is_table).rev().max_by_key(|split| split.regular);
    let Some(split) = despite_commas.or_else(most_regular).or(Some(&space).filter(is_table)) else {
        return Ok(NO_SEPARATOR);
    };
    let is_one_column = b", ".contains(&split.separator)
        && is_one_column(&rows_of(head, NO_SEPARATOR), split.separator, wanted, decimal)?;
    Ok(if is_one_column { NO_SEPARATOR } else { split.separator })
}

/// Whether the commas or spaces lie within values, as in `5,9`, `3.3 mV` or `not ok`.
fn is_one_column(
    lines: &[Row],
    separator: u8,
    wanted: &Wanted,
    decimal: Option<Mark>,
) -> Result<bool, (u64, Cause)> {
    let is_value = |line: &&Row| wanted.could_be_value(&line.text(0));
    // `Fail: 0` below a table is no first value.
    let is_first = |line: &Row| is_value(&line) && !line.text(0).contains(':');
    let (above, body) = lines.split_at(lines.iter().position(is_first).unwrap_or(0));
    let mut values = body.iter().filter(is_value);
    if !wanted.may_be_one_column() || 2 * values.clone().count() < body.len().max(1) {
        return Ok(false);
    }
    if let Some(Column::Name(name)) = wanted.values.first() {
        return Ok(above.iter().any(|line| line.text(0).to_lowercase() == name.to_lowercase()));
    }
    let is_split = |line: &Row| line.bytes(0).contains(&separator);
    let has_letters = |line: &Row| !looks_numeric(&line.text(0)) || line.text(0).ends_with('%');
    let heading = above.last().filter(|heading| heading.line + 1 == body[0].line);
    Ok(match (separator, heading.map(is_split), decimal) {
        (b',', _, Some(mark)) => mark == Mark::Comma,
        (b',', Some(true), _) => false,
        (_, Some(false), _) => true,
        _ if values.any(|line| !is_split(line) || has_letters(line)) => true,
        (b',', ..) => return Err((body[0].line, Cause::ColumnsOrDecimals)),
        _ => false,
    })
}

impl Split {
    fn new(head: &[u8], separator: u8) -> Self {
        let rows = if head.contains(&separator) { rows_of(head, separator) } else { Vec::new() };
        let counts = rows.iter().map(Row::cell_count).counts();
        let unsplit = counts.get(&1).copied().unwrap_or(0);
        let split = counts.into_iter().filter(|(cells, _)| *cells > 1);
        let (regular, cells) = split.map(|(cells, rows)| (rows, cells)).max().unwrap_or_default();
        // Titles can outnumber the rows of a short table, which then comes last.
        let comes_last = rows.last().is_some_and(|row| row.cell_count() > 1);
        let is_table = regular > 0 && (regular >= unsplit || comes_last);
        Self { separator, rows, cells: is_table.then_some(cells), regular }
    }

    /// Whether, in the lines that commas would split regularly, each comma is within a number.
    fn explains(&self, comma: &Self) -> bool {
        let commas = |row: &Row| row.cells().map(|cell| cell.matches(',').count()).sum::<usize>();
        let mut in_question = self.rows.iter().filter(|row| Some(commas(row) + 1) == comma.cells);
        let is_sound = |row: &Row| {
            row.cells().all(|cell| !cell.contains(',') || looks_numeric(&cell))
                || self.separator != b' ' && Some(row.cell_count()) != self.cells
        };
        in_question.clone().any(|row| row.cell_count() > 1) && in_question.all(is_sound)
    }
}
