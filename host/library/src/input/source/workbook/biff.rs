//! Number formats in Excel's binary files, which calamine does not give out.
//!
//! The records are those of Microsoft's specifications MS-XLS and MS-XLSB.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use super::format::{Format, PLAIN};

/// Its type and its data.
type Record<'a> = (usize, &'a [u8]);

/// The formats that are not plain, by row and column, in the sheet at `index` of an xls file.
pub fn xls_formats(file: &[u8], index: usize) -> std::io::Result<HashMap<(u32, u32), Format>> {
    let (mut file, mut stream) = (cfb::CompoundFile::open(Cursor::new(file))?, Vec::new());
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut stream)?;
    let all = |kind| xls_records(&stream, 0).filter(move |r| r.0 == kind).map(|record| record.1);
    let (format, style, bound_sheet, is_excel_95) = (0x41e, 0xe0, 0x85, word(&stream, 4) == 0x500);
    let codes = all(format).map(|data| match data {
        [_, _, _, text @ ..] if is_excel_95 => (word(data, 0), latin1(text)),
        [_, _, _, _, 0, text @ ..] => (word(data, 0), latin1(text)),
        _ => (word(data, 0), utf16(data, 5)),
    });
    let by_style = formats(codes.collect(), all(style));
    let start = all(bound_sheet).nth(index).map(|data| word(data, 0) | word(data, 2) << 16);
    let mut by_place = HashMap::new();
    for (kind, data) in xls_records(&stream, start.ok_or(std::io::ErrorKind::InvalidData)?) {
        let cells = match kind {
            0x6 | 0xfd | 0x203 | 0x27e => 1, // Formula, LabelSst, Number, RK
            0xbd => data.len().saturating_sub(6) / 6, // MulRk
            _ => 0,
        };
        for i in 0..cells {
            let place = (word(data, 0) as u32, (word(data, 2) + i) as u32);
            let format = by_style.get(word(data, 4 + 6 * i)).filter(|format| **format != PLAIN);
            by_place.extend(format.map(|format| (place, format.clone())));
        }
    }
    Ok(by_place)
}

/// The formats that cells have, from the `styles` of an xlsb file.
pub fn xlsb_formats(mut styles: &[u8]) -> Vec<Format> {
    let records = std::iter::from_fn(|| {
        // Both have seven bits to a byte, like the integers of postcard.
        let ((kind, length), rest): ((usize, usize), _) = postcard::take_from_bytes(styles).ok()?;
        let data;
        (data, styles) = rest.split_at_checked(length)?;
        Some((kind, data))
    });
    let (records, format, style, cell_styles) = (records.collect::<Vec<_>>(), 0x2c, 0x2f, 0x269);
    let codes = records.iter().filter(|record| record.0 == format);
    let codes = codes.map(|(_, data)| (word(data, 0), utf16(data, 6))).collect();
    let of_cells = records.iter().skip_while(|record| record.0 != cell_styles);
    formats(codes, of_cells.filter(|record| record.0 == style).map(|record| record.1))
}

fn formats<'a>(codes: HashMap<usize, String>, all: impl Iterator<Item = &'a [u8]>) -> Vec<Format> {
    // Of the formats that a file need not spell out, only 9 and 10 change what a number means.
    let built_in = |id| if matches!(id, 9 | 10) { "0%" } else { "" };
    let ids = all.map(|style| word(style, 2));
    ids.map(|id| Format::from_code(codes.get(&id).map_or(built_in(id), String::as_str))).collect()
}

/// The records of the part that begins at `start`, up to its EOF or to the BOF of a chart in it.
fn xls_records(stream: &[u8], mut start: usize) -> impl Iterator<Item = Record<'_>> {
    let records = std::iter::from_fn(move || {
        let (kind, data) = (word(stream, start), start + 4);
        start = data + word(stream, start + 2);
        Some((kind, stream.get(data..start)?))
    });
    records.skip(1).take_while(|record| !matches!(record.0, 0xa | 0x809))
}

/// Two bytes, the lower first; 0 beyond the end.
fn word(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..at + 2).map_or(0, |pair| u16::from_le_bytes([pair[0], pair[1]]).into())
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn utf16(bytes: &[u8], start: usize) -> String {
    let text = bytes.get(start..).unwrap_or_default();
    text.chunks(2).filter_map(|pair| char::from_u32(word(pair, 0) as u32)).collect()
}
