//! The numbers of one column. Their unit is never dropped, and never applied unasked.

use super::cell::{Missing, PhysicalUnit, split_unit, starts_with_trouble};
use super::layout::headings;
use super::{Cause, Excerpt, Numbers, Result, Table};

/// Reads one of a table's columns of values.
pub struct Measurements {
    /// Which of them.
    index: usize,
    pub scale: Scale,
    section: Option<u64>,
    unit_column: Option<UnitColumn>,
}

/// A column that gives each value its unit.
struct UnitColumn {
    column: usize,
    counted: Counted,
}

/// Which cells of such a column are units. Without a heading that says so, `A` may be a group.
enum Counted {
    All,
    MultiplesOf(PhysicalUnit),
    /// The column started with an empty cell.
    WithPrefix,
}

/// Turns cells into numbers that can be compared with each other.
#[derive(Default)]
pub struct Scale {
    pub numbers: Numbers,
    missing: Missing,
    /// The unit into which cells are converted. Without one, they count as written.
    target: Option<PhysicalUnit>,
    /// The unit of cells that have none of their own.
    in_heading: Option<PhysicalUnit>,
    /// The unit of the first value, and its line.
    first: Option<(Option<PhysicalUnit>, u64)>,
    /// The unit of the last cell as written, and the power of ten that it calls for.
    last: Option<(String, i32)>,
}

impl Measurements {
    pub fn new(table: &Table, index: usize, target: Option<PhysicalUnit>) -> Self {
        let scale = Scale::new(table.numbers(), table.wanted.missing.clone(), target);
        Self { index, scale, section: None, unit_column: None }
    }

    /// The value in the current row; `None` if the cell says that there is none.
    #[inline]
    pub fn read(&mut self, table: &Table) -> Result<Option<f64>> {
        let (row, column) = (table.row(), table.value_column(self.index));
        if let Some(number) = table.number(column) {
            return Ok(Some(number).filter(|number| !number.is_nan()));
        }
        if self.section != Some(table.section()) {
            self.look_for_units(table, column);
        }
        if self.unit_column().is_none_or(|units| row.bytes(units).is_empty())
            && let Some(value) = self.scale.plain(row.bytes(column))
        {
            return Ok(Some(value));
        }
        let beside = self.unit_column.as_ref().map(|units| (units, row.text(units.column)));
        let beside =
            beside.as_ref().filter(|(units, text)| units.counts(text)).map_or("", |b| &b.1);
        self.scale.value(&row.text(column), beside, row.line).map_err(|c| table.error_at(column, c))
    }

    pub fn unit_column(&self) -> Option<usize> {
        self.unit_column.as_ref().map(|units| units.column)
    }

    #[cold]
    fn look_for_units(&mut self, table: &Table, column: usize) {
        // A repeated header may come without the row of units.
        let in_settings = || table.stated_unit(self.scale.target.as_ref()?);
        self.scale.in_heading =
            table.unit_of(column).or_else(in_settings).or(self.scale.in_heading.take());
        self.scale.last = None;
        let (row, layout) = (table.row(), &table.layout);
        let is_headed = |other| table.header().is_some_and(|h| headings::is_units(&h.text(other)));
        let as_units = |other: usize| {
            let (text, is_next) = (row.text(other), other == column + 1);
            let first = PhysicalUnit::known(&text);
            let is_vouched_for = is_headed(other)
                && if is_next {
                    !text.contains(|c: char| c.is_ascii_digit())
                } else {
                    first.is_some() && text != "A"
                };
            let counted = if is_vouched_for { Counted::All } else { Counted::MultiplesOf(first?) };
            Some(UnitColumn { column: other, counted })
        };
        let others = std::iter::once(column + 1)
            .chain((0..row.cell_count()).filter(|&other| is_headed(other)));
        let is_free = |other: &usize| !layout.values.contains(other);
        let empty = Some(column + 1).filter(|next| {
            is_free(next) && *next < row.cell_count() && row.bytes(*next).is_empty()
        });
        let empty = empty.map(|column| UnitColumn { column, counted: Counted::WithPrefix });
        self.unit_column = others.filter(is_free).find_map(as_units).or(empty);
        // A row without a value may be without its unit too.
        let has_value = !self.scale.missing.has(&row.text(column));
        self.section = has_value.then(|| table.section());
    }
}

impl UnitColumn {
    fn counts(&self, text: &str) -> bool {
        match &self.counted {
            Counted::All => true,
            Counted::MultiplesOf(first) => {
                first.text() == text || PhysicalUnit::new(text).exponent_to(first).is_some()
            }
            Counted::WithPrefix => !text.is_empty() && PhysicalUnit::new(text).has_prefix(),
        }
    }
}

impl Scale {
    pub fn new(numbers: Numbers, missing: Missing, target: Option<PhysicalUnit>) -> Self {
        Self { numbers, missing, target, ..Self::default() }
    }

    /// The unit that the values have, if the input shows one.
    pub fn unit(&self) -> Option<&PhysicalUnit> {
        self.target.as_ref().or_else(|| self.first.as_ref()?.0.as_ref())
    }

    /// A short cut through [`Self::value`] for a bare number that follows another.
    #[inline]
    fn plain(&self, cell: &[u8]) -> Option<f64> {
        self.last.as_ref().filter(|(unit, exponent)| unit.is_empty() && *exponent == 0)?;
        let text = str::from_utf8(cell).ok()?;
        self.numbers.plain(text).filter(|&value| !self.missing.has_number(text, value))
    }

    /// The number in `cell`, whose unit may stand `beside` it.
    pub fn value(&mut self, cell: &str, beside: &str, line: u64) -> Result<Option<f64>, Cause> {
        let (digits, own) = split_unit(cell);
        self.numbers.learn(digits);
        let written = match self.numbers.number(digits) {
            Ok(value) if self.missing.has_number(digits, value) => return Ok(None),
            Ok(value) => value,
            Err(_) if self.missing.has(cell) || self.has_no_value_but_a_unit(cell) => {
                return Ok(None);
            }
            Err(Cause::NotNumber(_)) => return Err(Cause::NotNumber(Excerpt::of(cell))),
            Err(cause) => return Err(cause),
        };
        let unit = if own.is_empty() { beside } else { own };
        let exponent = match &self.last {
            Some((last, exponent)) if last == unit => *exponent,
            _ if self.is_warning(own) => {
                return Err(Cause::NotNumber(Excerpt::of(cell)));
            }
            _ => self.change_unit(unit, line)?,
        };
        if exponent == 0 {
            Ok(Some(written))
        } else {
            self.numbers.scaled(digits, exponent).map(Some)
        }
    }

    /// The same for a value that was never text.
    #[inline]
    pub fn bare_number(&mut self, value: f64, line: u64) -> Result<Option<f64>, Cause> {
        let is_like_the_last =
            self.last.as_ref().is_some_and(|last| last.0.is_empty() && last.1 == 0);
        match value {
            _ if !value.is_finite() => Ok(None),
            _ if is_like_the_last && self.missing.0.is_empty() => {
                Ok((!self.missing.has_number("", value)).then_some(value))
            }
            _ => self.value(&format!("{value:.17e}"), "", line),
        }
    }

    /// Whether what follows a number is no unit, as in `9.9 OL`. `nA` is one.
    fn is_warning(&self, suffix: &str) -> bool {
        let is_word = self.missing.has(suffix) || starts_with_trouble(suffix);
        !suffix.is_empty() && is_word && PhysicalUnit::known(suffix).is_none()
    }

    /// As in `OL V`.
    fn has_no_value_but_a_unit(&self, cell: &str) -> bool {
        cell.rsplit_once(' ').is_some_and(|(word, unit)| {
            self.missing.has(word.trim()) && PhysicalUnit::known(unit).is_some()
        })
    }

    #[cold]
    fn change_unit(&mut self, text: &str, line: u64) -> Result<i32, Cause> {
        let own = (!text.is_empty()).then(|| PhysicalUnit::new(text));
        let unit = own.or_else(|| self.in_heading.clone());
        let (first, first_line) = self.first.get_or_insert_with(|| (unit.clone(), line));
        let differs_from = |there: Option<&PhysicalUnit>, line, remedy| {
            let [here, there] = [unit.as_ref(), there].map(PhysicalUnit::describe);
            Cause::UnitsDiffer { here, there, line, remedy }
        };
        let exponent = match (&unit, &*first, &self.target) {
            (Some(_), None, _) | (None, Some(_), _) => {
                return Err(differs_from(first.as_ref(), *first_line, "give every value its unit"));
            }
            // A bare 0.05 could be in mA or in A.
            (_, _, Some(target)) => match &unit {
                Some(unit) => unit.exponent_to(target),
                None => (!target.has_prefix()).then_some(0),
            }
            .ok_or_else(|| {
                let [here, limits] = [unit.as_ref(), Some(target)].map(PhysicalUnit::describe);
                Cause::UnitOfLimits { here, limits }
            })?,
            (Some(unit), Some(first), None) => {
                let remedy =
                    "values count as written, unless `within` has a unit to convert them into";
                if unit.exponent_to(first) != Some(0) {
                    return Err(differs_from(Some(first), *first_line, remedy));
                }
                if let Some(heading) =
                    self.in_heading.as_ref().filter(|h| unit.exponent_to(h).is_some_and(|e| e != 0))
                {
                    let [here, heading] = [Some(unit), Some(heading)].map(PhysicalUnit::describe);
                    return Err(Cause::Refused(format!(
                        "this value has {here}, but its heading has {heading}; {remedy}"
                    )));
                }
                0
            }
            (None, None, None) => 0,
        };
        self.last = Some((text.into(), exponent));
        Ok(exponent)
    }
}
