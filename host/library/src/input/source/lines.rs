//! The lines of a text, each as soon as it is whole.

use std::io::{self, Read};

use memchr::memchr2;

use crate::input::Cause;

pub const LONGEST_LINE: usize = 1 << 24;
const CHUNK: usize = 1 << 16;

pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// Whether the input ended before the line did.
    pub is_cut_off: bool,
}

/// A line ends with LF, with CR, or with any number of CRs and an LF.
pub struct Lines {
    reader: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The part of the buffer that is read and not yet given out.
    start: usize,
    end: usize,
    /// How many bytes from `start` on are known to hold no line end.
    searched: usize,
    count: u64,
    /// The CRs since the last line. What follows them says whether they end lines of their own.
    returns: u64,
    has_ended: bool,
}

impl Lines {
    pub fn new(reader: impl Read + 'static) -> Self {
        let (reader, buffer) = (Box::new(reader), Vec::new());
        Self {
            reader,
            buffer,
            start: 0,
            end: 0,
            searched: 0,
            count: 0,
            returns: 0,
            has_ended: false,
        }
    }

    /// How many lines have gone by.
    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<Line<'_>>, Cause> {
        loop {
            if self.returns > 0 {
                self.finish_line_end();
            }
            let unsearched = &self.buffer[self.start + self.searched..self.end];
            let (length, is_cut_off) = match memchr2(b'\n', b'\r', unsearched) {
                Some(offset) => (self.searched + offset, false),
                None if !self.has_ended => {
                    self.fill()?;
                    continue;
                }
                None if self.start == self.end => return Ok(None),
                None => (self.end - self.start, true),
            };
            let line = self.start..self.start + length;
            self.returns = u64::from(!is_cut_off && self.buffer[line.end] == b'\r');
            (self.start, self.searched) = (line.end + usize::from(!is_cut_off), 0);
            self.count += 1;
            return Ok(Some(Line { number: self.count, bytes: &self.buffer[line], is_cut_off }));
        }
    }

    /// Passes the next line if it is `text`, and has arrived with its end.
    #[inline]
    pub fn skip(&mut self, text: &[u8]) -> bool {
        if self.returns > 0 {
            self.finish_line_end();
        }
        let ahead = &self.buffer[self.start..self.end];
        let Some(&end @ (b'\n' | b'\r')) = ahead.get(text.len()) else { return false };
        // A call of memcmp would take longer than the few bytes do.
        if text.iter().zip(ahead).any(|(ours, theirs)| ours != theirs) {
            return false;
        }
        (self.start, self.searched) = (self.start + text.len() + 1, 0);
        (self.count, self.returns) = (self.count + 1, u64::from(end == b'\r'));
        true
    }

    #[inline]
    fn finish_line_end(&mut self) {
        while self.returns > 0 && self.start < self.end {
            match self.buffer[self.start] {
                b'\r' => (self.returns, self.start) = (self.returns + 1, self.start + 1),
                b'\n' => (self.returns, self.start) = (0, self.start + 1),
                _ => self.count += std::mem::take(&mut self.returns) - 1,
            }
        }
    }

    #[cold]
    fn fill(&mut self) -> Result<(), Cause> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        self.searched = self.end;
        if self.end > LONGEST_LINE {
            return Err(Cause::TooLarge("16 MiB in a line"));
        }
        self.buffer.resize(self.buffer.len().max(self.end + CHUNK), 0);
        let read = read_some(&mut self.reader, &mut self.buffer[self.end..])?;
        (self.end, self.has_ended) = (self.end + read, read == 0);
        Ok(())
    }
}

/// One read, which a signal does not spoil.
pub fn read_some(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_their_numbers_do_not_depend_on_how_the_bytes_arrive() {
        let text = b"a\nb\r\nc\r\r\nd\r\re\n\nf";
        let expected = [(1, "a"), (2, "b"), (3, "c"), (4, "d"), (6, "e"), (7, ""), (8, "f")];
        for cut in 0..text.len() {
            let mut lines = Lines::new(text[..cut].chain(&text[cut..]));
            for (number, contents) in expected {
                let line = lines.next().unwrap().unwrap();
                assert_eq!((line.number, line.bytes), (number, contents.as_bytes()));
                assert_eq!(line.is_cut_off, contents == "f");
            }
            assert!(lines.next().unwrap().is_none());
        }
    }
}
