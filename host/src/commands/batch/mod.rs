//! `deciban batch`.

mod cells;
mod output;
mod row;
mod schema;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use self::output::Writer;
use self::row::Evaluator;
use self::schema::Schema;
use super::reading::SelectionArgs;
use super::{BAD_INPUT, tell};
use crate::format::counted;
use crate::input::{Aside, Cause, Column, Holds, Input, ReadError, Row, Table, Used, Wanted};

/// Rows that one thread takes at a time, and how many such chunks are in memory for each thread.
const CHUNK_ROWS: usize = 512;
const CHUNKS_PER_THREAD: usize = 8;

/// Many tests from one table, a test to a row
#[derive(clap::Args)]
#[command(after_help = "\
The column `test` names the command. Other columns are named after its options, and an empty cell
is an absent option. All columns pass through. The output is CSV, or JSON Lines with --json.
A bad row gets an `error`, the others go on, and the exit code is 2.

Example:
  deciban batch studies.csv > results.csv")]
pub struct Args {
    /// The table, or - for standard input
    file: PathBuf,
    /// Add the label, posterior probability, posterior median and interval, and p-value
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// A row, and why it does not fit the header if it does not.
#[derive(Default)]
struct Pending {
    row: Row,
    misfit: Option<ReadError>,
}

pub fn run(args: &Args, json: bool) -> Result<u8> {
    let selection = args.selection.get();
    let wanted =
        Wanted::new(Holds::Records, vec![Column::Name("test".into())], Vec::new(), &selection);
    let mut table = Table::open(Input::open(&args.file)?, wanted, &selection)?;
    let schema = Schema::of(&table)?;
    let writer = Writer::new(&schema, args.full, json);
    let mut stdout = io::stdout().lock();
    stdout.write_all(&writer.header())?;

    let capacity = CHUNK_ROWS * CHUNKS_PER_THREAD * rayon::current_num_threads();
    let (mut current, mut next) = (Vec::new(), Vec::new());
    let (mut used, mut bad_rows) = (Used::default(), 0);
    let progress = progress()?;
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
            stdout.write_all(&bytes)?;
            bad_rows += errors;
        }
        used.units += current.len() as u64;
        used.parts += current.iter().map(|pending| pending.row.further_lines()).sum::<u64>();
        if progress.elapsed() > Duration::from_secs(1) {
            progress.set_position(used.units);
        }
        reading = reading.and(read);
        std::mem::swap(&mut current, &mut next);
    }
    progress.finish_and_clear();
    stdout.flush()?;
    reading?;
    let account = table.account(used);
    if account.filtered > 0 || account.set_aside.keys().any(|&kind| kind != Aside::Header) {
        tell(format_args!("note: {}", account.sentence("test")));
    }
    if bad_rows > 0 {
        let rows = counted(used.units, "row");
        tell(format_args!("error: {bad_rows} of {rows} could not be tested; see their `error`"));
    }
    Ok(if bad_rows > 0 { BAD_INPUT } else { 0 })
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
    let mut evaluator = Evaluator::new(schema, writer.is_full());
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

/// Drawn only on a terminal.
fn progress() -> Result<ProgressBar> {
    Ok(ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{human_pos} rows in {elapsed}")?))
}
