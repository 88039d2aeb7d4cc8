//! Sources of rows with line numbers: delimited text, a pattern over text, a workbook, or columns
//! in memory.

mod delimited;
mod delimiter;
mod frame;
mod lines;
mod pattern;
mod workbook;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use self::delimited::Delimited;
use self::frame::FrameRows;
pub use self::frame::{Cells, Frame};
pub use self::lines::Lines;
use self::lines::{LONGEST_LINE, read_some};
pub use self::pattern::Pattern;
use self::workbook::{Sheet, is_workbook};
use super::layout::{Layout, Wanted, header};
use super::{Cause, Result, Row, Selection, UnitKey};

/// The layout is judged from this many lines, or from fewer if they are long.
const HEAD_LINES: usize = 1000;
const HEAD_BYTES: usize = 1 << 18;
const FEWEST_HEAD_LINES: usize = 12;

/// Bytes to be read, and what messages call them.
pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Read>,
    /// Whether the next line may depend on the answer to this one. Nothing is then read ahead.
    pub is_live: bool,
    /// Columns in memory, which are read in place of the bytes.
    pub frame: Option<Arc<Frame>>,
}

/// Where a request's data are. Unlike an [`Input`], it can be read more than once.
#[derive(Clone, Debug)]
pub enum DataSource {
    /// A file, or standard input for `-`.
    File(PathBuf),
    Memory(Arc<Frame>),
}

impl From<PathBuf> for DataSource {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl DataSource {
    pub fn open(&self) -> Result<Input> {
        match self {
            Self::File(path) => Input::open(path),
            Self::Memory(frame) => Ok(Input {
                frame: Some(frame.clone()),
                ..Input::from_reader("the data", io::empty())
            }),
        }
    }
}

impl Input {
    pub fn from_reader(name: &str, bytes: impl Read + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes), is_live: false, frame: None }
    }

    /// A file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = Self::name_of(path);
        let bytes = Self::bytes_of(path).map_err(|error| Cause::Io(error).of(&name))?;
        Ok(Self { name, bytes, is_live: false, frame: None })
    }

    /// Whether `path` is a pipe or a device. Standard input can be a regular file too.
    pub fn is_stream(path: &Path) -> bool {
        let of_stdin = || same_file::Handle::stdin()?.as_file().metadata();
        let found = if path == Path::new("-") { of_stdin() } else { path.metadata() };
        !found.is_ok_and(|found| found.is_file())
    }

    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
    }

    pub fn bytes_of(path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
    }
}

/// A file, or standard input for `-`, as UTF-8 without a byte-order mark.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Input::bytes_of(path).map(decoded)
}

fn decoded<R: Read>(bytes: R) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes)
}

pub enum Source {
    Delimited(Delimited),
    Pattern(Pattern),
    Sheet(Sheet),
    Frame(FrameRows),
}

impl Source {
    /// The source, at its first line, and the layout that its head shows.
    pub fn open(input: Input, wanted: &Wanted, selection: &Selection) -> Result<(Self, Layout)> {
        let Input { name, bytes, is_live, frame } = input;
        if let Some(frame) = frame {
            let (rows, layout) = FrameRows::open(&name, frame, wanted, selection, HEAD_LINES)?;
            return Ok((Self::Frame(rows), layout));
        }
        let whole = |cause: Cause| cause.of(&name);
        let mut bytes = BufReader::new(bytes);
        let start = bytes.fill_buf().map_err(|error| whole(error.into()))?;
        // The decoder waits for three bytes, and the first line of a live input may have two.
        let (is_workbook, is_plain) = (is_workbook(start), is_live && start.is_ascii());
        if if is_workbook { selection.pattern.is_some() } else { selection.sheet.is_some() } {
            return Err(whole(Cause::WrongKindOfFile));
        }
        if is_workbook {
            let mut sheet = Sheet::open(bytes, selection.sheet.as_deref()).map_err(whole)?;
            let mut layout = Layout::find(&name, &sheet.head(HEAD_LINES).map_err(whole)?, wanted)?;
            layout.numbers.decimal = selection.decimal;
            let (header, width) = (layout.header.as_ref(), layout.typical.cell_count());
            let unit = match &selection.unit {
                Some(UnitKey::Column(unit)) => header::index(unit, header, width).ok(),
                _ => None,
            };
            sheet.guard_merges(header, &layout.values, unit);
            return Ok((Self::Sheet(sheet), layout));
        }
        let text: Box<dyn Read> = if is_plain { Box::new(bytes) } else { Box::new(decoded(bytes)) };
        let Some(pattern) = &selection.pattern else {
            return Self::open_delimited(&name, text, is_live, wanted, selection);
        };
        let source = Pattern::new(Lines::new(text), pattern.clone());
        let mut layout = Layout::of_named(&name, source.header(), &[], wanted)?;
        layout.numbers.decimal = selection.decimal;
        Ok((Self::Pattern(source), layout))
    }

    fn open_delimited(
        name: &str,
        mut text: Box<dyn Read>,
        is_live: bool,
        wanted: &Wanted,
        selection: &Selection,
    ) -> Result<(Self, Layout)> {
        let mut head = Head::default();
        loop {
            let has_grown = head.read_on(&mut text).map_err(|cause| cause.of(name))?;
            if !(head.is_complete || is_live && has_grown) {
                continue;
            }
            let lines = &head.bytes[..head.whole];
            refuse_other_formats(lines).map_err(|cause| cause.of(name))?;
            let separator = delimiter::find(lines, wanted, selection.decimal)
                .map_err(|(line, cause)| cause.at(name, line))?;
            let rows = rows_of(lines, separator);
            let layout = Layout::find(name, &rows, wanted);
            if head.is_complete || Layout::can_be_judged(&layout, &rows, wanted) {
                let layout = layout?.of_text(&rows, separator, selection.decimal);
                // A terminal would be asked again after its end.
                let rest = text.take(if head.has_ended { 0 } else { u64::MAX });
                let all = Lines::new(Cursor::new(head.bytes.clone()).chain(rest));
                return Ok((Self::Delimited(Delimited::new(all, separator, lines)), layout));
            }
        }
    }

    /// Gives the next row. After a refusal, `row` still says on which line it started.
    #[inline]
    pub fn read(&mut self, row: &mut Row) -> Result<bool, Cause> {
        match self {
            Self::Delimited(text) => text.read(row),
            Self::Pattern(pattern) => pattern.read(row),
            Self::Sheet(sheet) => sheet.read(row),
            Self::Frame(rows) => Ok(rows.read(row)),
        }
    }

    /// How many lines have gone by.
    pub fn lines_read(&self) -> u64 {
        match self {
            Self::Delimited(Delimited { lines, .. }) | Self::Pattern(Pattern { lines, .. }) => {
                lines.count()
            }
            Self::Sheet(sheet) => sheet.rows_read,
            Self::Frame(rows) => rows.rows_read as u64,
        }
    }
}

/// The first lines of a text.
#[derive(Default)]
struct Head {
    bytes: Vec<u8>,
    /// How many of the bytes are whole lines.
    whole: usize,
    lines: usize,
    is_complete: bool,
    has_ended: bool,
}

impl Head {
    /// Reads once, and says whether that gave another whole line.
    fn read_on(&mut self, text: &mut impl Read) -> Result<bool, Cause> {
        let (mut chunk, before, had) = ([0; 1 << 16], self.whole, self.bytes.len());
        let read = read_some(text, &mut chunk)?;
        self.bytes.extend(&chunk[..read]);
        for end in memchr::memchr2_iter(b'\n', b'\r', &chunk[..read]).map(|end| had + end) {
            self.lines += usize::from(end > self.whole);
            self.whole = end + 1;
            self.is_complete = self.lines >= HEAD_LINES
                || self.lines >= FEWEST_HEAD_LINES && self.whole >= HEAD_BYTES;
            if self.is_complete {
                break;
            }
        }
        if read == 0 {
            (self.whole, self.is_complete, self.has_ended) = (had, true, true);
        } else if self.bytes.len() - self.whole > LONGEST_LINE {
            return Err(Cause::TooLarge("16 MiB in a line"));
        }
        Ok(self.whole > before)
    }
}

fn refuse_other_formats(head: &[u8]) -> Result<(), Cause> {
    let opening: Vec<u8> =
        head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(200).collect();
    // A heading can start with a tag too.
    let mut lines =
        head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let is_second_a_tag = lines.nth(1).is_none_or(|line| line.starts_with(b"<"));
    match opening[..] {
        _ if opening.contains(&0) => Err(Cause::NotText),
        [b'<', b'?' | b'!', ..] => Err(Cause::Markup("XML or HTML")),
        [b'<', b'a'..=b'z' | b'A'..=b'Z', ..] if is_second_a_tag => {
            Err(Cause::Markup("XML or HTML"))
        }
        [b'{', b'"', ..] | [b'[', b'{' | b'[' | b'"', ..] => Err(Cause::Markup("JSON")),
        _ => Ok(()),
    }
}

/// The rows of `head` that are not empty, up to any that cannot be read.
fn rows_of(head: &[u8], separator: u8) -> Vec<Row> {
    let mut text = Delimited::new(Lines::new(Cursor::new(head.to_vec())), separator, head);
    let mut row = Row::default();
    let rows = std::iter::from_fn(|| text.read(&mut row).ok()?.then(|| row.clone()));
    rows.filter(|row| row.width() > 0).collect()
}
