//! The numbers of one column. Their unit is never dropped, and never applied unasked.

use std::cmp::Ordering;

use deciban::Interval;
use deciban_station::Entry;
use itertools::Itertools;

use super::cell::{
    Missing, PhysicalUnit, has_digit, is_quantity, split_bound, split_unit, starts_with_trouble,
};
use super::layout::headings;
use super::log::Answer;
use super::{Cause, Criterion, Excerpt, Numbers, Result, Table};

/// Meters send 1e20 or 1e30 for an overload. Such a value counts only if the limits come near it.
const OVERLOAD: f64 = 1e20;
const FAR_BEYOND_LIMITS: f64 = 1e6;

/// Reads one of a table's columns of values.
pub struct Measurements {
    /// Which of them.
    index: usize,
    pub scale: Scale,
    section: Option<u64>,
    /// The column that gives each value its unit.
    pub unit_column: Option<usize>,
}

/// Turns cells into numbers that can be compared with each other.
pub struct Scale {
    pub numbers: Numbers,
    missing: Missing,
    /// The unit into which cells are converted. Without one, they count as written.
    target: Option<PhysicalUnit>,
    limits: Option<Interval>,
    /// The same, if all that counts is whether a value is within them.
    passes_within: Option<Interval>,
    /// A value of this size is an instrument's code for an overload.
    overload: f64,
    /// The unit of cells that have none of their own.
    in_heading: Option<PhysicalUnit>,
    /// Another that could be theirs.
    hinted: Option<PhysicalUnit>,
    /// The unit of the first value, and its line.
    first: Option<(Option<PhysicalUnit>, u64)>,
    /// The unit of the last cell as written, and the power of ten that it calls for.
    last: Option<(String, i32)>,
}

impl Measurements {
    pub fn new(table: &Table, index: usize, criterion: Option<&Criterion>) -> Self {
        let scale = Scale::new(table.numbers(), table.wanted.missing.clone(), criterion);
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
        // A column that starts out empty can still have units that scale.
        let is_prefixed = |next: &usize| {
            row.bytes(*next).len() > 1
                && !has_digit(row.bytes(*next))
                && PhysicalUnit::prefixed(&row.text(*next)).is_some()
        };
        let units = self.unit_column.or(Some(column + 1).filter(is_prefixed));
        let refuse = |cause| table.error_at(column, cause);
        let after = table.pattern().map(|pattern| pattern.unit_after(column)).transpose();
        let after = after.map_err(refuse)?.filter(|unit| !unit.is_empty()).map(Into::into);
        let beside = after.or(units.map(|units| row.text(units))).unwrap_or_default();
        match self.scale.plain(row.bytes(column)).filter(|_| beside.is_empty()) {
            Some(value) => Ok(Some(value)),
            None => self.scale.value(&row.text(column), &beside, row.line).map_err(refuse),
        }
    }

    #[cold]
    fn look_for_units(&mut self, table: &Table, column: usize) {
        // A repeated header may come without the row of units.
        let in_settings = || table.stated_unit(self.scale.target.as_ref()?);
        self.scale.in_heading =
            table.unit_of(column).or_else(in_settings).or(self.scale.in_heading.take());
        self.scale.hinted =
            self.scale.target.as_ref().and_then(|target| table.hinted_unit(column, target));
        self.scale.last = None;
        let (row, layout) = (table.row(), &table.layout);
        let holds_units = |&other: &usize| {
            let cells = table.head().iter().map(|row| row.text(other));
            let cells = cells.filter(|cell| !self.scale.missing.has(cell)).collect_vec();
            let is_next = other == column + 1;
            // A lone letter is as often a group, a grade or a shift.
            let letters = || cells.iter().filter(|cell| cell.len() == 1);
            let are_groups =
                !letters().all_equal() || !is_next && letters().any(|cell| cell != "V");
            let units = cells.iter().filter(|cell| PhysicalUnit::resembles(cell) && **cell != "ng");
            let is_headed = is_next && headings::is_units(&layout.heading(other));
            let is_of_another = !is_next && other > 0 && is_quantity(&row.text(other - 1));
            is_headed && !has_digit(row.bytes(other))
                || 2 * units.count() > cells.len()
                    && !are_groups
                    && (!is_of_another || headings::is_units(&layout.heading(other)))
        };
        let is_free =
            |other: &usize| !layout.values.contains(other) && !layout.labels.contains(other);
        let others = std::iter::once(column + 1).chain(0..row.cell_count());
        self.unit_column = others.filter(is_free).find(holds_units);
        // A row without a value may be without its unit too.
        let has_value = !self.scale.missing.has(&row.text(column));
        self.section = has_value.then(|| table.section());
    }
}

impl Scale {
    pub fn new(mut numbers: Numbers, missing: Missing, criterion: Option<&Criterion>) -> Self {
        let limits = criterion.and_then(Criterion::limits);
        let passes_within = criterion.and_then(Criterion::passes_within).map(|l| l.interval);
        let ends = limits.iter().flat_map(|limits| [limits.interval.lower, limits.interval.upper]);
        let sizes = ends.filter(|end| end.is_finite()).map(f64::abs);
        sizes.clone().for_each(|size| numbers.expect_size(size));
        let overload = sizes.map(|size| OVERLOAD.max(size * FAR_BEYOND_LIMITS)).reduce(f64::max);
        let (target, overload) =
            (limits.and_then(|l| l.unit.clone()), overload.unwrap_or(f64::INFINITY));
        let (in_heading, first, last) = (None, None, None);
        let limits = limits.map(|limits| limits.interval);
        Self {
            numbers,
            missing,
            target,
            limits,
            passes_within,
            overload,
            in_heading,
            hinted: None,
            first,
            last,
        }
    }

    /// The unit that the values have, if the input shows one.
    pub fn unit(&self) -> Option<&PhysicalUnit> {
        self.target.as_ref().or_else(|| self.written_unit())
    }

    /// That of the first value, as the input has it.
    pub fn written_unit(&self) -> Option<&PhysicalUnit> {
        self.first.as_ref()?.0.as_ref()
    }

    #[inline]
    pub fn judge(&self, value: Option<f64>) -> Answer {
        match (value, self.passes_within) {
            (Some(value), Some(limits)) => (Entry::from_measurement(value, limits), Some(value)),
            (Some(value), None) => (Entry::from_value(value), None),
            (None, _) => (Entry::Invalid, None),
        }
    }

    /// A short cut through [`Self::value`] for a bare number that follows another.
    #[inline]
    fn plain(&self, cell: &[u8]) -> Option<f64> {
        self.last.as_ref().filter(|(unit, exponent)| unit.is_empty() && *exponent == 0)?;
        let text = str::from_utf8(cell).ok()?;
        self.numbers.plain(text).filter(|&value| !self.is_code(text, value))
    }

    /// The number in `cell`, whose unit may stand `beside` it.
    pub fn value(&mut self, cell: &str, beside: &str, line: u64) -> Result<Option<f64>, Cause> {
        if let Some(((side, bound), limits)) = split_bound(cell).zip(self.limits) {
            let Some(bound) = self.value(bound, beside, line)? else { return Ok(None) };
            // What is too small to be measured is not negative.
            return match side {
                Ordering::Less if bound <= limits.lower => Ok(Some(bound.next_down())),
                Ordering::Greater if bound >= limits.upper => Ok(Some(bound.next_up())),
                _ if self.passes_within.is_none() => Err(Cause::OpenBound(Excerpt::of(cell))),
                Ordering::Less
                    if limits.contains(bound)
                        && limits.contains(if bound > 0.0 { 0.0 } else { f64::MIN }) =>
                {
                    Ok(Some(bound))
                }
                Ordering::Greater if limits.contains(bound) && limits.upper.is_infinite() => {
                    Ok(Some(bound))
                }
                _ => Err(Cause::OpenBound(Excerpt::of(cell))),
            };
        }
        let (digits, own) = split_unit(cell);
        self.numbers.learn(digits);
        let written = match self.numbers.number(digits) {
            Ok(value) if self.is_code(digits, value) => return Ok(None),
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
                return Err(Cause::Warning(Excerpt::of(cell)));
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
                Ok((!self.is_code("", value)).then_some(value))
            }
            _ => self.value(&format!("{value:.17e}"), "", line),
        }
    }

    #[inline]
    fn is_code(&self, text: &str, value: f64) -> bool {
        value.abs() >= self.overload || self.missing.has_number(text, value)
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
        if let Some(hinted) = self.hinted.as_ref().filter(|_| unit.is_none()) {
            return Err(Cause::UnitAbove(Excerpt::of(hinted.text())));
        }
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
