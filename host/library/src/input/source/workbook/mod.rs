//! Workbooks: their kind, their limits of size, and the choice of a sheet.

mod biff;
mod excel;
mod format;
mod grid;
mod ods;
mod sheet;

use std::io::{Cursor, Read};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use self::grid::Grid;
pub use self::sheet::Sheet;
use crate::input::{Cause, Excerpt};

const EXCEL_97: &[u8] = b"\xd0\xcf\x11\xe0";

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// Whether a file that starts with these bytes is a zip archive or an Excel 97 file.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(EXCEL_97)
}

/// The sheet of this name, or the only visible one with anything in it.
fn chosen_sheet(file: impl Read, name: Option<&str>) -> Result<Grid> {
    let grids = all_sheets(file, name)?;
    let names = grids.iter().map(|grid| grid.name.clone()).collect_vec();
    let is_choice_left = grids.iter().all(|grid| !grid.is_meant)
        || name.is_none() && grids.iter().any(|grid| !grid.is_meant);
    match grids.into_iter().filter(|grid| grid.width > 0).at_most_one() {
        Ok(Some(grid)) => Ok(grid),
        Ok(None) if !is_choice_left => bail!(Cause::Empty),
        _ => bail!(Cause::WhichSheet(Excerpt::list(&names))),
    }
}

/// Only the sheets that `name` can mean are filled.
fn all_sheets(file: impl Read, name: Option<&str>) -> Result<Vec<Grid>> {
    let mut bytes = Vec::new();
    let size = file.take(1 << 30).read_to_end(&mut bytes)?;
    ensure!(size < 1 << 30, Cause::TooLarge("1 GiB for a workbook"));
    if bytes.starts_with(EXCEL_97) {
        ensure!(size <= 256 << 20, Cause::TooLarge("256 MiB for an xls file"));
        return excel::read_xls(&bytes, name);
    }
    let mut archive = Archive::new(Cursor::new(&bytes))?;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index)?;
        // Only sheets are streamed. The shared text of all cells has to fit in memory.
        let is_text = part.name_raw().to_ascii_lowercase().starts_with(b"xl/sharedstrings");
        ensure!(part.size() <= 8 << 30, Cause::TooLarge("8 GiB for an unpacked sheet"));
        ensure!(part.size() <= 256 << 20 || !is_text, Cause::TooLarge("256 MiB of distinct text"));
    }
    if archive.index_for_name("content.xml").is_some() {
        ods::read(archive, name)
    } else if archive.index_for_name("xl/workbook.bin").is_some() {
        excel::read_xlsb(&bytes, &part(archive, "xl/styles.bin")?, name)
    } else {
        excel::read_xlsx(&bytes, &part(archive, "xl/workbook.xml")?, name)
    }
}

/// Empty if the archive has no such part.
fn part(mut archive: Archive, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(index) = archive.index_for_name(name) {
        archive.by_index(index)?.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
