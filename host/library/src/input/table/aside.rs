//! A closer look at a row that may be no data: it is set aside, refused, or data after all.

use itertools::Itertools;

use super::{Table, Widths};
use crate::input::cell::{PhysicalUnit, Shape, mentions_error, tokens_of};
use crate::input::layout::header::positions;
use crate::input::layout::headings;
use crate::input::layout::likeness::SEPARATORS;
use crate::input::{Aside, Cause, Excerpt, Holds, Result, Row};

const MOST_HINTED_UNITS: usize = 64;

/// What the rows so far say about the next.
#[derive(Default)]
pub struct Surroundings {
    pub section: u64,
    /// The further rows of the last header.
    pub under_header: Vec<Row>,
    /// The heading of the first column of values, if it could pass for a value.
    pub heading: Vec<u8>,
    /// The first cell of the last row of data that had a closer look.
    pub last_name: Vec<u8>,
    /// The last unit of each quantity that a setting has named.
    pub units: Vec<PhysicalUnit>,
    /// The units that titles have without saying of what.
    pub hinted_units: Vec<PhysicalUnit>,
    pub has_had_data: bool,
    /// A line that may stand for a unit if rows follow it, and is a footer if none do.
    stray: Option<(u64, Excerpt)>,
    /// The labels that have turned out to be names.
    pub names: Vec<String>,
    /// What the row before was, unless it was data.
    pub last: Option<Aside>,
}

impl Table {
    /// Accounts for the current row if it is no data, and says what it is.
    #[inline(never)]
    pub(super) fn sort_out(&mut self) -> Result<Option<Aside>> {
        let kind = self.kind_of_aside()?;
        self.surroundings.last = kind;
        let Some(kind) = kind else { return self.admit().map(|()| None) };
        if matches!(kind, Aside::Title | Aside::Settings | Aside::Remark)
            && let Some(unit) = headings::stated_unit(&self.row.joined())
        {
            self.surroundings.units.retain(|earlier| earlier.exponent_to(&unit).is_none());
            self.surroundings.units.push(unit);
        }
        if matches!(kind, Aside::Title | Aside::Settings | Aside::Remark)
            && !self.surroundings.has_had_data
        {
            self.surroundings.hinted_units.extend(PhysicalUnit::hinted_in(&self.row.joined()));
            self.surroundings.hinted_units.truncate(MOST_HINTED_UNITS);
        }
        self.ordinary_cells = None;
        self.set_aside(kind);
        Ok(Some(kind))
    }

    fn kind_of_aside(&mut self) -> Result<Option<Aside>> {
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        if row.width() == 0 {
            return Ok(Some(Aside::Empty));
        }
        self.refuse_stray_quotes()?;
        let could_be_result = || self.error(Cause::CouldBeResult(row.excerpt()));
        let unless_result =
            |kind| if like.could_be_result(row) { Err(could_be_result()) } else { Ok(Some(kind)) };
        let prose =
            if row.width() == 1 || self.layout.is_aligned { Aside::Title } else { Aside::Settings };
        if row.line < self.layout.start {
            return unless_result(if row.is_remark() { Aside::Remark } else { prose });
        }
        if row.line == self.layout.start && self.header().is_some() || self.adopt_header() {
            self.start_section();
            return Ok(Some(Aside::Header));
        }
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        if row.is_remark() && !self.is_numbered_with_hash() {
            return match like.could_be_result(row) {
                true => Err(self.error(Cause::CouldBeResult(row.excerpt()))),
                false => Ok(Some(Aside::Remark)),
            };
        }
        if matches!(self.wanted.holds, Holds::Records) {
            return Ok(None);
        }
        let is_under_header = self.header().is_some() && !self.surroundings.has_had_data;
        if is_under_header && like.continues_header(row) {
            self.surroundings.under_header.push(row.clone());
            return Ok(Some(if headings::is_units_row(row) {
                Aside::UnitsRow
            } else {
                Aside::Header
            }));
        }
        if self.is_summary()? {
            return Ok(Some(Aside::Summary));
        }
        if !self.is_prose() {
            return Ok(None);
        }
        let line = self.row.joined();
        if tokens_of(&line).next().is_some_and(|first| Shape::of(first).is_numbered())
            || mentions_error(&line)
            || self.row.cells().skip(1).any(|cell| self.wanted.could_be_value(&cell))
        {
            self.surroundings.stray.get_or_insert((self.row.line, self.row.excerpt()));
        }
        Ok(Some(prose))
    }

    /// Takes the current row as data.
    fn admit(&mut self) -> Result<()> {
        if let Some((line, text)) = self.surroundings.stray.take() {
            return Err(Cause::CouldBeResult(text).at(&self.name, line));
        }
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        // With another separator, a failure would pass for a row whose result is missing.
        let is_lone = row.width() == 1 && like.typical.width() > 1 && !like.has_value(row);
        if is_lone && self.wanted.is_log() && row.text(0).contains(SEPARATORS) {
            return Err(self.error(Cause::CouldBeResult(row.excerpt())));
        }
        let fits = self.widths.check(row, &self.layout, &self.wanted);
        // A row with a separator too many at its end would let the next hide a cell there.
        let is_plain = fits.is_ok()
            && (row.width() == row.cell_count()
                || self.header().is_none_or(|h| row.cell_count() <= h.cell_count()));
        self.ordinary_cells = is_plain.then_some(row.cell_count());
        self.surroundings.has_had_data = true;
        self.surroundings.last_name.clear();
        self.surroundings.last_name.extend(row.bytes(0));
        fits.map_err(|(line, cause)| {
            self.given += 1 + row.further_lines;
            cause.at(&self.name, line)
        })
    }

    /// Whether the row is `# 3,FAIL` in a log, where the sign can only mean "number".
    fn is_numbered_with_hash(&self) -> bool {
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        let first = row.text(0);
        let is_usual = like.typical.is_remark() || !first.starts_with("# ");
        Shape::of(first.trim_start_matches(['#', ' '])).is_numbered()
            && !like.values.contains(&0)
            && (like.has_value(row) || like.typical.is_remark() && row.width() > 1)
            && (is_usual || self.wanted.is_log())
    }

    /// Takes the current row as the header from here on, if it has the headings in use.
    fn adopt_header(&mut self) -> bool {
        let layout = &mut self.layout;
        let Some(header) = &layout.header else { return false };
        let row = if layout.has_row_names { self.row.shifted_right() } else { self.row.clone() };
        let heading = header.text(layout.values[0]);
        if row.cells().eq(header.cells()) {
            // Above a column of results, `OK` can be the heading, and later a result.
            return row.width() > 1 || !self.wanted.is_value(&heading);
        }
        let moved = |columns: &[usize]| -> Option<Vec<usize>> {
            let place =
                |&old: &usize| positions(&row, &header.text(old)).into_iter().exactly_one().ok();
            columns.iter().map(place).collect()
        };
        let is_telling = !self.wanted.could_be_value(&heading) && !heading.is_empty();
        if !is_telling || row.cells().any(|cell| self.wanted.is_value(&cell)) {
            return false;
        }
        let Some((values, labels)) = moved(&layout.values).zip(moved(&layout.labels)) else {
            return false;
        };
        (layout.values, layout.labels, layout.header) = (values, labels, Some(row));
        true
    }

    fn start_section(&mut self) {
        let heading = self.header().map_or(&[][..], |header| header.bytes(self.value_column(0)));
        self.surroundings = Surroundings {
            section: self.surroundings.section + 1,
            heading: heading.into(),
            units: std::mem::take(&mut self.surroundings.units),
            hinted_units: std::mem::take(&mut self.surroundings.hinted_units),
            names: std::mem::take(&mut self.surroundings.names),
            ..Surroundings::default()
        };
        self.widths = Widths::default();
    }

    /// A quote that should have been an inch mark swallows the rows up to the next one.
    fn refuse_stray_quotes(&self) -> Result<()> {
        let row = &self.row;
        let is_row = |line: &str| {
            let mut cells = line.split(SEPARATORS);
            cells.clone().count() > 1 && cells.any(|cell| self.wanted.could_be_value(cell.trim()))
                || self.layout.is_aligned && line.split(' ').any(|cell| self.wanted.is_value(cell))
        };
        let holds_rows = |cell: &str| cell.contains('\n') && cell.lines().any(is_row);
        if row.further_lines > 0
            && (0..row.cell_count()).any(|c| holds_rows(&String::from_utf8_lossy(row.raw(c))))
        {
            return Err(self.error(Cause::StrayQuote(row.line + row.further_lines)));
        }
        Ok(())
    }

    /// Whether the row is a banner, or too short or too empty for the table, and unlike any result.
    fn is_prose(&self) -> bool {
        let (row, like) = (&self.row, self.layout.likeness(&self.wanted));
        let is_short = row.cell_count() < like.typical.width();
        let is_named_otherwise = Shape::of(&row.text(0)) == Shape::Words
            && Shape::of(&like.typical.text(0)) != Shape::Words;
        let is_lone = row.width() == 1 && like.typical.width() > 1;
        let is_banner = row.joined().len() > 4
            && row.bytes(0).get(..2).is_some_and(|start| start.iter().all(|b| b"-=*".contains(b)));
        (is_banner || is_lone && is_short || (is_lone || is_short) && is_named_otherwise)
            && !like.could_be_result(row)
    }
}
