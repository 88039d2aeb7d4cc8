//! A verdict is about one lot, and counts each unit once. Lots and serial numbers show if it would not.

use super::LogRequest;
use super::labels::Labels;
use crate::input::cell::{PhysicalUnit, is_not_available, is_same_label};
use crate::input::layout::headings;
use crate::input::layout::likeness::Shape;
use crate::input::{Cause, Excerpt, Holds, Result, Selection, Table};

/// Without a header, a code that stays for this many rows and then changes could be a lot's.
const ROWS_OF_A_LOT: u64 = 10;

pub struct Identity {
    /// The lot that the user has asked for.
    wanted_lot: Option<String>,
    checks_serials: bool,
    section: Option<u64>,
    lot_column: Option<usize>,
    serial_column: Option<usize>,
    /// In a log without a header, the columns of codes that have not yet changed, with their code.
    steady_codes: Vec<(usize, Vec<u8>)>,
    rows: u64,
    groups: Vec<Group>,
    /// A lot that was left out, for the message if all are.
    pub other_lot: Option<String>,
}

#[derive(Default)]
struct Group {
    lot: Option<String>,
    serials: Labels,
}

impl Identity {
    pub fn new(request: &LogRequest, selection: &Selection) -> Self {
        Self {
            wanted_lot: request.lot.clone(),
            checks_serials: selection.unit.is_none(),
            section: None,
            lot_column: None,
            serial_column: None,
            steady_codes: Vec::new(),
            rows: 0,
            groups: Vec::new(),
            other_lot: None,
        }
    }

    /// Says whether the current row is of the wanted lot, and refuses one that cannot count.
    #[inline]
    pub fn admits(&mut self, table: &Table, group: usize) -> Result<bool> {
        if self.section != Some(table.section()) {
            self.look_for_columns(table);
        }
        if (self.lot_column.is_some() || table.stated_lot().is_some())
            && !self.admits_lot(table, group)?
        {
            return Ok(false);
        }
        if !self.steady_codes.is_empty() {
            self.refuse_unnamed_groups(table)?;
        }
        let Some(column) = self.serial_column.filter(|_| self.checks_serials) else {
            return Ok(true);
        };
        let serial = table.row().bytes(column);
        if serial.is_empty() {
            let has_serials = self.group(group).serials.count() > 0;
            return if has_serials {
                Err(table.error_at(column, Cause::NoSerial))
            } else {
                Ok(true)
            };
        }
        if self.group(group).serials.number(serial).1 || is_not_available(&table.row().text(column))
        {
            return Ok(true);
        }
        Err(table.error_at(column, Cause::SerialRepeats(Excerpt::of(&table.row().text(column)))))
    }

    /// The one lot that the rows so far are of, if the log names it.
    pub fn lot(&self, table: &Table) -> Option<&str> {
        self.groups.first().filter(|_| !self.is_pooled(table))?.lot.as_deref()
    }

    /// Filtering on the column of lots says which of them belong together.
    fn is_pooled(&self, table: &Table) -> bool {
        self.lot_column.is_some_and(|column| table.layout.labels.contains(&column))
    }

    pub fn serial_column(&self) -> Option<usize> {
        self.serial_column
    }

    #[inline]
    fn group(&mut self, group: usize) -> &mut Group {
        if group >= self.groups.len() {
            self.groups.resize_with(group + 1, Group::default);
        }
        &mut self.groups[group]
    }

    fn refuse_unnamed_groups(&mut self, table: &Table) -> Result<()> {
        let (row, is_long) = (table.row(), self.rows >= ROWS_OF_A_LOT);
        self.rows += 1;
        let mut changed =
            self.steady_codes.extract_if(.., |(column, code)| row.bytes(*column) != code);
        let Some((column, code)) = changed.find(|_| is_long) else { return Ok(()) };
        let [first, second] =
            [String::from_utf8_lossy(&code), row.text(column)].map(|code| Excerpt::of(&code));
        Err(table.error_at(column, Cause::UnnamedGroups { first, second }))
    }

    fn admits_lot(&mut self, table: &Table, group: usize) -> Result<bool> {
        let lot = match self.lot_column {
            Some(column) => table.row().text(column),
            None => table.stated_lot().unwrap_or_default().into(),
        };
        let error = |cause| match self.lot_column {
            Some(column) => table.error_at(column, cause),
            None => table.error(cause),
        };
        let known = self.groups.get(group).and_then(|group| group.lot.as_deref());
        if known.is_some_and(|known| is_same_label(known, &lot)) {
            return Ok(true);
        }
        if lot.is_empty() {
            // As under a merged cell. It can only be the one lot so far, unless lots are being chosen.
            return if self.other_lot.is_none() { Ok(true) } else { Err(error(Cause::NoLabel)) };
        }
        if self.wanted_lot.as_ref().is_some_and(|wanted| !is_same_label(wanted, &lot)) {
            self.other_lot.get_or_insert_with(|| lot.into());
            return Ok(false);
        }
        match known {
            Some(_) if self.is_pooled(table) => {}
            Some(first) => {
                return Err(error(Cause::SeveralLots {
                    first: Excerpt::of(first),
                    second: Excerpt::of(&lot),
                }));
            }
            None => self.group(group).lot = Some(lot.into()),
        }
        Ok(true)
    }

    #[cold]
    fn look_for_columns(&mut self, table: &Table) {
        self.section = Some(table.section());
        let (row, are_batches) = (table.row(), matches!(table.wanted.holds, Holds::Counts));
        let heading = |column| table.header().map(|header| header.text(column)).unwrap_or_default();
        let width = table.header().unwrap_or(row).width();
        let others = || (0..width).filter(|column| !table.layout.values.contains(column));
        if table.header().is_none() && self.checks_serials && table.layout.labels.is_empty() {
            let codes = others().filter(|&column| Shape::of(&row.text(column)) == Shape::Code);
            self.steady_codes = codes.map(|column| (column, row.bytes(column).into())).collect();
        }
        // Batches that are numbered from 1 are parts of a lot.
        let is_named_batch = |&column: &usize| {
            !are_batches
                && headings::is_batch(&heading(column))
                && row.text(column).parse::<u8>().is_err()
        };
        self.lot_column = others()
            .find(|&c| headings::is_lot(&heading(c)))
            .or_else(|| others().find(is_named_batch));
        let is_serial = |&column: &usize| match table.header() {
            Some(_) if headings::is_units(&heading(column)) => {
                headings::is_serial(&heading(column))
                    && PhysicalUnit::known(&row.text(column)).is_none()
                    && !row.bytes(column).is_empty()
            }
            Some(_) => headings::is_serial(&heading(column)),
            None => matches!(row.bytes(column), [b'S' | b's', b'N' | b'n', b'-' | b'0'..=b'9', ..]),
        };
        // Without a header, a row that starts with a code or with `#` starts with its serial number.
        let is_code = Shape::of(&row.text(0)) == Shape::Code || row.bytes(0).starts_with(b"#");
        let is_free =
            !are_batches && table.layout.labels.is_empty() && !table.layout.values.contains(&0);
        let unnamed = (table.header().is_none() && is_code && is_free).then_some(0);
        // `serial` says more than `id` or `unit`.
        let says_serial = |&column: &usize| {
            heading(column).to_lowercase().contains("ser")
                || heading(column).eq_ignore_ascii_case("sn")
        };
        let serials = others().filter(is_serial).filter(|_| !are_batches);
        self.serial_column =
            serials.clone().find(says_serial).or_else(|| serials.clone().next()).or(unnamed);
    }
}
