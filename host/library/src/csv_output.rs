//! CSV that is safe to open in a spreadsheet.

use crate::input::looks_numeric;

/// One line being appended to a buffer.
pub struct CsvLine<'a> {
    bytes: &'a mut Vec<u8>,
}

impl<'a> CsvLine<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes }
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe in front.
    pub fn text(&mut self, cell: &[u8]) {
        let is_formula = matches!(cell.trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@'))
            && !looks_numeric(&String::from_utf8_lossy(cell));
        // Semicolons and tabs too, at which some spreadsheets would start a new cell.
        let needs_quotes =
            cell.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'));
        self.bytes.extend(needs_quotes.then_some(b'"'));
        self.bytes.extend(is_formula.then_some(b'\''));
        for part in cell.split_inclusive(|&byte| byte == b'"') {
            self.bytes.extend_from_slice(part);
            self.bytes.extend(part.last().filter(|&&last| last == b'"'));
        }
        self.bytes.extend(needs_quotes.then_some(b'"'));
        self.bytes.push(b',');
    }

    /// With all its digits. NaN leaves the cell empty.
    pub fn number(&mut self, value: f64) {
        if !value.is_nan() {
            self.bytes.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
        }
        self.bytes.push(b',');
    }

    pub fn end(self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }
}
