//! Number formats in Excel's binary files, which calamine does not give out.
//!
//! The records are those of Microsoft's specifications [MS-XLS] and [MS-XLSB].

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::format::{Format, PLAIN};

type Record<'a> = (usize, &'a [u8]);

const BOF: usize = 0x809;
const EOF: usize = 0xa;
const BOUND_SHEET: usize = 0x85;
const FORMAT: usize = 0x41e;
const XF: usize = 0xe0;
const FORMULA: usize = 0x6;
const LABEL_SST: usize = 0xfd;
const NUMBER: usize = 0x203;
const RK: usize = 0x27e;
const MUL_RK: usize = 0xbd;
const BRT_FMT: usize = 0x2c;
const BRT_XF: usize = 0x2f;
const BRT_BEGIN_CELL_XFS: usize = 0x269;

pub struct XlsFormats {
    stream: Vec<u8>,
    /// Where each sheet starts in the stream.
    sheets: Vec<usize>,
    by_style: Vec<Format>,
}

impl XlsFormats {
    pub fn read(file: &[u8]) -> std::io::Result<Self> {
        let (mut file, mut stream) = (cfb::CompoundFile::open(Cursor::new(file))?, Vec::new());
        file.open_stream("Workbook")
            .or_else(|_| file.open_stream("Book"))?
            .read_to_end(&mut stream)?;
        let is_excel_95 = word(&stream, 4) == 0x500;
        let all = |kind| {
            xls_records(&stream, 0).filter(move |record| record.0 == kind).map(|record| record.1)
        };
        let codes = all(FORMAT).map(|data| match data {
            [_, _, _, text @ ..] if is_excel_95 => (word(data, 0), latin1(text)),
            [_, _, _, _, 0, text @ ..] => (word(data, 0), latin1(text)),
            _ => (word(data, 0), utf16(data, 5)),
        });
        let by_style = formats(codes.collect(), all(XF));
        let sheets = all(BOUND_SHEET).map(|data| word(data, 0) | word(data, 2) << 16).collect();
        Ok(Self { stream, sheets, by_style })
    }

    /// The formats that are not plain, by row and column.
    pub fn of_sheet(&self, index: usize) -> HashMap<(u32, u32), &Format> {
        let cells = xls_records(&self.stream, self.sheets[index]).flat_map(|(kind, data)| {
            let count = match kind {
                FORMULA | LABEL_SST | NUMBER | RK => 1,
                MUL_RK => data.len().saturating_sub(6) / 6,
                _ => 0,
            };
            (0..count).filter_map(move |i| {
                let place = (word(data, 0) as u32, (word(data, 2) + i) as u32);
                Some((place, self.by_style.get(word(data, 4 + 6 * i))?))
            })
        });
        cells.filter(|(_, format)| **format != PLAIN).collect()
    }
}

/// The formats that cells have, from the `styles` of an xlsb file.
pub fn xlsb_formats(mut styles: &[u8]) -> Vec<Format> {
    let records = std::iter::from_fn(|| {
        // Both have seven bits to a byte, like the integers of postcard.
        let ((kind, length), rest): ((u32, u32), _) = postcard::take_from_bytes(styles).ok()?;
        let data;
        (data, styles) = rest.split_at_checked(length as usize)?;
        Some((kind as usize, data))
    });
    let records: Vec<Record> = records.collect();
    let codes = records.iter().filter(|record| record.0 == BRT_FMT);
    let of_cells = records.iter().skip_while(|record| record.0 != BRT_BEGIN_CELL_XFS);
    formats(
        codes.map(|(_, data)| (word(data, 0), utf16(data, 6))).collect(),
        of_cells.filter(|record| record.0 == BRT_XF).map(|record| record.1),
    )
}

fn formats<'a>(
    codes: HashMap<usize, String>,
    styles: impl Iterator<Item = &'a [u8]>,
) -> Vec<Format> {
    // Of the formats that a file need not spell out, only 9 and 10 change what a number means.
    let built_in = |id| if matches!(id, 9 | 10) { "0%" } else { "" };
    let ids = styles.map(|style| word(style, 2));
    ids.map(|id| Format::from_code(codes.get(&id).map_or(built_in(id), String::as_str))).collect()
}

/// The records of the part that begins at `start`, up to its end or to a chart within it.
fn xls_records(stream: &[u8], mut start: usize) -> impl Iterator<Item = Record<'_>> {
    let records = std::iter::from_fn(move || {
        let (kind, data) = (word(stream, start), start + 4);
        start = data + word(stream, start + 2);
        Some((kind, stream.get(data..start)?))
    });
    records.skip(1).take_while(|record| !matches!(record.0, BOF | EOF))
}

/// Two bytes, the lower first; 0 beyond the end.
fn word(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..at + 2).map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]).into())
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn utf16(bytes: &[u8], start: usize) -> String {
    (start..bytes.len())
        .step_by(2)
        .filter_map(|at| char::from_u32(word(bytes, at) as u32))
        .collect()
}
