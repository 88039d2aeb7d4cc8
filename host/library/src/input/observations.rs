//! Raw measurements from one or two columns.

use itertools::Itertools;

use super::cell::{PhysicalUnit, is_not_available, is_same_label};
use super::groups::{Matcher, Name, are_reversed};
use super::measurements::Measurements;
use super::{
    Account, Cause, Column, Excerpt, Holds, Input, Keep, Labels, ReadError, Result, Selection,
    Table, Used, Wanted,
};

/// Where the measurements are.
#[derive(Clone, Copy)]
pub enum Arrangement<'a> {
    One(&'a Column),
    /// Both values of a row belong together.
    Paired(&'a Column, &'a Column),
    /// Each column is a group, and they may differ in length.
    SideBySide(&'a Column, &'a Column),
    /// The second column says to which of two groups each value belongs.
    Grouped(&'a Column, &'a Column),
    /// The same, and the two values with the same `id` belong together.
    Matched {
        x: &'a Column,
        group: &'a Column,
        id: &'a Column,
    },
}

/// The values that one row adds to the first and to the second variable or group.
pub type Observation = [Option<f64>; 2];

/// A row's observation, whether it lacks nothing, and its line.
type Reading = (Observation, bool, u64);

pub struct Observations<'a> {
    table: Table,
    arrangement: Arrangement<'a>,
    columns: Vec<Measurements>,
    /// The groups' labels, in the order met.
    groups: Vec<String>,
    groups_are_reversed: bool,
    matcher: Matcher,
    /// Which row of each unit counts, until all have been read; and those rows, last first.
    keep: Option<Keep>,
    kept: Option<Vec<Reading>>,
    /// The line of the row last read, and that of its partner.
    line: u64,
    partner_line: Option<u64>,
    missing: u64,
    used: Used,
}

impl<'a> Observations<'a> {
    pub fn open(input: Input, arrangement: Arrangement<'a>, selection: &Selection) -> Result<Self> {
        let unit = selection.unit_column().map_err(|cause| cause.of(&input.name))?;
        let is_clear = match arrangement {
            Arrangement::Matched { id, .. } => unit == Some(id) && selection.keep.is_none(),
            _ => selection.keep.is_some(),
        };
        if unit.is_some() && !is_clear {
            return Err(Cause::CannotJoin.of(&input.name));
        }
        let (holds, values, labels) = match arrangement {
            Arrangement::One(x) => (Holds::Numbers, vec![x], vec![]),
            Arrangement::Paired(x, y) => (Holds::Numbers, vec![x, y], vec![]),
            Arrangement::SideBySide(x, y) => (Holds::Groups, vec![x, y], vec![]),
            Arrangement::Grouped(x, group) => (Holds::Numbers, vec![x], vec![group]),
            Arrangement::Matched { x, group, id } => (Holds::Numbers, vec![x], vec![group, id]),
        };
        let (count, values) = (values.len(), values.into_iter().cloned().collect());
        let wanted = Wanted::new(
            holds,
            values,
            labels.iter().copied().chain(selection.keep.and(unit)).cloned().collect(),
            selection,
        );
        let table = Table::open(input, wanted, selection)?;
        let columns = table.layout.labels[..labels.len()].iter().copied();
        if !columns.chain([table.value_column(0)]).all_unique() {
            return Err(Cause::SameColumn.of(table.name()));
        }
        let columns = (0..count).map(|index| Measurements::new(&table, index, None)).collect();
        Ok(Self {
            table,
            arrangement,
            columns,
            groups: Vec::new(),
            groups_are_reversed: false,
            matcher: Matcher::default(),
            keep: selection.keep,
            kept: None,
            line: 0,
            partner_line: None,
            missing: 0,
            used: Used::default(),
        })
    }

    /// The next row that has something to give.
    pub fn read(&mut self) -> Result<Option<Observation>> {
        if let Some(keep) = self.keep.take() {
            self.kept = Some(self.keep_one_of_each(keep)?);
        }
        while let Some((observation, is_whole, line)) = match &mut self.kept {
            Some(kept) => kept.pop(),
            None => self.read_row()?,
        } {
            self.line = line;
            self.missing += u64::from(!is_whole);
            if observation != [None; 2] {
                self.used.units += 1;
                return Ok(Some(observation));
            }
            self.used.invalid += 1;
        }
        if matches!(self.arrangement, Arrangement::Grouped(..) | Arrangement::Matched { .. })
            && self.groups.len() < 2
        {
            return Err(Cause::TooFewGroups(self.groups.len()).of(self.table.name()));
        }
        Ok(None)
    }

    /// The rows so far in which a value was missing.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// What those rows had, in words.
    pub fn gap(&self) -> &'static str {
        match self.arrangement {
            Arrangement::Matched { .. } => "a missing value or no partner",
            _ => "a missing value",
        }
    }

    /// The first and the last line of the observation last read.
    pub fn lines(&self) -> [u64; 2] {
        [self.partner_line.unwrap_or(self.line), self.line]
    }

    pub fn account(&self) -> Account {
        self.table.account(self.used)
    }

    /// Refuses two columns in different units, for a test that takes one from the other.
    pub fn require_one_unit(&self) -> Result<()> {
        let [x, y] = &self.columns[..] else { return Ok(()) };
        let Some((x, y)) = x.scale.unit().zip(y.scale.unit()) else { return Ok(()) };
        // Headings such as `dose (A)` and `dose (C)` name groups.
        let are_letters = x.text().len() == 1 && y.text().len() == 1;
        if x.exponent_to(y) == Some(0) || are_letters && x.exponent_to(y).is_none() {
            return Ok(());
        }
        let [x, y] = [x, y].map(|unit| PhysicalUnit::describe(Some(unit)));
        Err(Cause::Refused(format!("one column has {x}, and the other {y}")).of(self.table.name()))
    }

    /// Whether the second value of each observation is of the group that sorts first.
    pub fn is_reversed(&self) -> bool {
        self.groups_are_reversed && !matches!(self.arrangement, Arrangement::Matched { .. })
    }

    /// What the two variables are called, or the two groups in sorted order.
    pub fn names(&self) -> [Name; 2] {
        [0, 1].map(|index| {
            let column = self.table.value_column(index.min(self.columns.len() - 1));
            let group = self.groups.get(index ^ usize::from(self.groups_are_reversed));
            match (group, self.table.header()) {
                (Some(group), _) => Name::Group(group.clone()),
                (None, Some(header)) => Name::Heading(header.text(column).into()),
                (None, None) => Name::Column(column + 1),
            }
        })
    }

    /// A refusal of the row last read.
    pub fn error(&self, cause: impl ToString) -> ReadError {
        let error =
            self.table.error_at(self.table.value_column(0), Cause::Refused(cause.to_string()));
        ReadError { line: Some(self.line), ..error }
    }

    #[inline]
    fn read_row(&mut self) -> Result<Option<Reading>> {
        if !self.table.advance()? {
            return Ok(None);
        }
        let x = self.columns[0].read(&self.table)?;
        let y = self.columns.get_mut(1).map_or(Ok(None), |column| column.read(&self.table))?;
        let (observation, is_whole) = match self.arrangement {
            Arrangement::One(_) => ([x, None], x.is_some()),
            Arrangement::Paired(..) => ([y.and(x), x.and(y)], x.and(y).is_some()),
            Arrangement::SideBySide(..) if self.table.is_past_a_column() => {
                ([x, y], x.or(y).is_some())
            }
            Arrangement::SideBySide(..) => ([x, y], x.and(y).is_some()),
            Arrangement::Grouped(..) => {
                let group = self.group()?;
                ([0, 1].map(|index| x.filter(|_| group == Some(index))), x.and(group).is_some())
            }
            Arrangement::Matched { .. } => {
                self.pair(x)?.map_or(([None; 2], false), |pair| (pair.map(Some), true))
            }
        };
        self.used.parts += self.table.row().further_lines;
        Ok(Some((observation, is_whole, self.table.row().line)))
    }

    /// A unit is known by its name together with its group.
    fn keep_one_of_each(&mut self, keep: Keep) -> Result<Vec<Reading>> {
        let (mut units, mut kept) = (Labels::default(), Vec::new());
        let count = 1 + usize::from(matches!(self.arrangement, Arrangement::Grouped(..)));
        while let Some(reading) = self.read_row()? {
            let (row, columns) = (self.table.row(), &self.table.layout.labels[..count]);
            self.table.label(columns[count - 1])?;
            let (number, is_new) =
                units.number(&columns.iter().map(|&c| row.bytes(c)).collect_vec().join(&0));
            self.used.parts += u64::from(!is_new);
            match kept.get_mut(number) {
                Some(earlier) if keep == Keep::Last => *earlier = reading,
                Some(_) => {}
                None => kept.push(reading),
            }
        }
        kept.reverse();
        Ok(kept)
    }

    /// The pair that this row completes, with its groups in sorted order.
    fn pair(&mut self, value: Option<f64>) -> Result<Option<[f64; 2]>> {
        let Some(group) = self.group()? else { return Ok(None) };
        let (row, column) = (self.table.row(), self.table.layout.labels[1]);
        if is_not_available(&row.text(column)) {
            return Ok(None);
        }
        let partner =
            self.matcher.add(row.bytes(column), group, (value, row.line)).map_err(|line| {
                let [id, group] = [&*row.text(column), &self.groups[group]].map(Excerpt::of);
                let cause =
                    format!("{id} is in group {group} on line {line} too, so its pair is unclear");
                self.table.error_at(column, Cause::Refused(cause))
            })?;
        let (Some(value), Some((Some(other), line))) = (value, partner) else { return Ok(None) };
        // Until now the partner's row has counted as one that lacks a value.
        self.missing -= 1;
        self.used.invalid -= 1;
        self.used.parts += 1;
        self.partner_line = Some(line);
        Ok(Some(if group == usize::from(self.groups_are_reversed) {
            [value, other]
        } else {
            [other, value]
        }))
    }

    fn group(&mut self) -> Result<Option<usize>> {
        let column = self.table.layout.labels[0];
        let label = self.table.row().text(column);
        if let Some(index) = self.groups.iter().position(|group| is_same_label(group, &label)) {
            return Ok(Some(index));
        }
        // "None" is a common name for a control group, so few words stand for no group.
        if is_not_available(&label) || self.table.wanted.missing.has_number(&label, 0.0) {
            return Ok(None);
        }
        if let [first, second] = &self.groups[..] {
            let [first, second, third] = [first, second, &*label].map(Excerpt::of);
            return Err(self.table.error_at(column, Cause::ThirdGroup { first, second, third }));
        }
        self.groups_are_reversed =
            self.groups.first().is_some_and(|first| are_reversed(&self.table, first, &label));
        self.groups.push(label.into_owned());
        Ok(Some(self.groups.len() - 1))
    }
}
