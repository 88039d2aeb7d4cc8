//! Many tests from one table, a test to a row.

mod output;
mod row;
mod schema;

use std::io::Write;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use self::output::Writer;
use self::row::Evaluator;
use self::schema::Schema;
use crate::arguments::request;
use crate::input::{
    Account, Aside, Cause, Column, Holds, Input, ReadError, Row, Selection, Table, Used, Wanted,
};

/// Rows that one thread takes at a time, and how many such chunks are in memory for each thread.
const CHUNK_ROWS: usize = 512;
const CHUNKS_PER_THREAD: usize = 8;

request! {
    /// The column `test` names each row's test, and the others are named after its arguments.
    pub struct BatchRequest {
        /// Add the label, posterior probability, posterior median and interval, and p-value
        full: bool = flag(),
        selection: Selection = part().under("Choosing rows"),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    JsonLines,
}

pub struct BatchSummary {
    pub lines: Account,
    /// The rows that got an error in place of a result.
    pub bad_rows: u64,
}

impl BatchSummary {
    pub fn has_left_out_lines(&self) -> bool {
        self.lines.filtered > 0 || self.lines.set_aside.keys().any(|&kind| kind != Aside::Header)
    }
}

/// A row, and why it does not fit the header if it does not.
#[derive(Default)]
struct Pending {
    row: Row,
    misfit: Option<ReadError>,
}

impl BatchRequest {
    /// Writes the rows with their results to `output`, in order, and tells `progress` how many so far.
    pub fn run(
        &self,
        input: Input,
        format: Format,
        output: &mut dyn Write,
        mut progress: impl FnMut(u64),
    ) -> Result<BatchSummary> {
        let selection = &self.selection;
        let wanted =
            Wanted::new(Holds::Records, vec![Column::Name("test".into())], Vec::new(), selection);
        let mut table = Table::open(input, wanted, selection)?;
        let schema = Schema::of(&table, self.full)?;
        let writer = Writer::new(&schema, self.full, format == Format::JsonLines);
        output.write_all(&writer.header())?;

        let capacity = CHUNK_ROWS * CHUNKS_PER_THREAD * rayon::current_num_threads();
        let (mut current, mut next) = (Vec::new(), Vec::new());
        let (mut used, mut bad_rows) = (Used::default(), 0);
        let mut reading = fill(&mut table, &mut current, capacity, &schema);
        while !current.is_empty() {
            let mut results = Vec::new();
            let read = rayon::in_place_scope(|scope| {
                let chunks =
                    current.par_chunks(CHUNK_ROWS).map(|chunk| evaluate(chunk, &schema, &writer));
                scope.spawn(|_| chunks.collect_into_vec(&mut results));
                fill(&mut table, &mut next, if reading.is_ok() { capacity } else { 0 }, &schema)
            });
            for (bytes, errors) in results {
                output.write_all(&bytes)?;
                bad_rows += errors;
            }
            used.units += current.len() as u64;
            used.parts += current.iter().map(|pending| pending.row.further_lines()).sum::<u64>();
            progress(used.units);
            reading = reading.and(read);
            std::mem::swap(&mut current, &mut next);
        }
        output.flush()?;
        reading.map(|()| BatchSummary { lines: table.account(used), bad_rows })
    }
}

/// Reads up to `capacity` rows into the buffers of those in `rows`.
fn fill(
    table: &mut Table,
    rows: &mut Vec<Pending>,
    capacity: usize,
    schema: &Schema,
) -> Result<()> {
    let (mut filled, mut section) = (0, table.section());
    let outcome = loop {
        let misfit = match if filled < capacity { table.advance() } else { Ok(false) } {
            Ok(true) => None,
            Err(error) if error.cause.is_about_width() => Some(error),
            end => break end,
        };
        if table.section() != section {
            section = table.section();
            if table.header().is_some_and(|header| header.cells().ne(schema.header.cells())) {
                break Err(table.error(Cause::Refused(
                    "the header has changed; give each table a file".into(),
                )));
            }
        }
        rows.resize_with(rows.len().max(filled + 1), Pending::default);
        rows[filled].misfit = misfit;
        table.swap_row(&mut rows[filled].row);
        filled += 1;
    };
    rows.truncate(filled);
    Ok(outcome.map(drop)?)
}

/// The output for some rows, and how many of them were bad.
fn evaluate(chunk: &[Pending], schema: &Schema, writer: &Writer) -> (Vec<u8>, u64) {
    let (mut bytes, mut errors) = (Vec::with_capacity(128 * chunk.len()), 0);
    let mut evaluator = Evaluator::new(schema);
    for Pending { row, misfit } in chunk {
        let outcome = match misfit {
            Some(misfit) => Err(anyhow!("{misfit}")),
            None => evaluator.evaluate(row),
        };
        errors += u64::from(outcome.is_err());
        writer.write(&mut bytes, row, &outcome);
    }
    (bytes, errors)
}
