//! A cell too many or too few would put a value under the wrong heading.

use crate::input::cell::is_quantity;
use crate::input::layout::Layout;
use crate::input::{Cause, Row, Wanted};

/// What the rows under one header have shown. Each count of cells comes with its line.
#[derive(Default)]
pub struct Widths {
    shortest: Option<(usize, u64)>,
    /// The cells up to the last number that any row has.
    filled: (usize, u64),
}

impl Widths {
    /// A row may lack cells at its end only where no row has a number, as in a column of notes.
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
        let filled = (0..row.width()).rfind(matters).map_or(0, |last| last + 1);
        self.filled = self.filled.max((filled, row.line));
        let (cells, line) =
            self.shortest.map_or((cells, row.line), |seen| seen.min((cells, row.line)));
        self.shortest = Some((cells, line));
        let (others, other) = self.filled;
        if cells < others {
            Err((line, Cause::TooFewCells { cells, others, other }))
        } else {
            Ok(())
        }
    }
}
