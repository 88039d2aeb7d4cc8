//! A cell too many or too few would put a value under the wrong heading.

use crate::input::cell::is_quantity;
use crate::input::layout::Layout;
use crate::input::{Cause, Row, Wanted};

/// The shortest row under one header, and the one whose numbers reach furthest.
#[derive(Default)]
pub struct Widths {
    shortest: Option<Extent>,
    furthest: Option<Extent>,
}

#[derive(Clone, Copy)]
struct Extent {
    cells: usize,
    /// The cells up to its last number or value.
    numbers: usize,
    line: u64,
}

impl Widths {
    /// Rows may differ in length only by notes at their ends.
    pub fn check(
        &mut self,
        row: &Row,
        layout: &Layout,
        wanted: &Wanted,
    ) -> Result<(), (u64, Cause)> {
        let cells = row.cell_count();
        if let Some(header) = &layout.header {
            let (headings, other) = (header.cell_count(), header.line);
            if row.width() > headings {
                return Err((
                    row.line,
                    Cause::TooManyCells { cells: row.width(), headings, header: other },
                ));
            }
            if layout.is_aligned && cells < headings {
                return Err((row.line, Cause::TooFewCells { cells, others: headings, other }));
            }
        }
        if wanted.takes_short_rows() {
            return Ok(());
        }
        // Without a header, nothing shows that a further cell is only a note.
        let matters = |&column: &usize| is_quantity(&row.text(column)) || layout.is_aligned;
        let last = (0..row.width()).rfind(matters).max(layout.values.iter().copied().max());
        let this = Extent { cells, numbers: last.map_or(0, |last| last + 1), line: row.line };
        let short = self.shortest.filter(|other| other.cells <= cells).unwrap_or(this);
        let long =
            self.furthest.filter(|o| (o.numbers, o.cells) >= (this.numbers, cells)).unwrap_or(this);
        (self.shortest, self.furthest) = (Some(short), Some(long));
        if short.cells < long.cells && short.numbers.min(short.cells) < long.numbers {
            let (cells, others, other) = (short.cells, long.cells, long.line);
            return Err((short.line, Cause::TooFewCells { cells, others, other }));
        }
        Ok(())
    }
}
