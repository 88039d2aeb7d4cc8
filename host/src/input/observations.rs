//! Raw measurements from one or two columns.

use super::cell::{PhysicalUnit, is_not_available, is_same_label};
use super::measurements::Measurements;
use super::{
    Account, Cause, Column, Excerpt, Holds, Input, ReadError, Result, Selection, Table, UnitKey,
    Used, Wanted,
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
}

/// The values that one row adds to the first and to the second variable or group.
pub type Observation = [Option<f64>; 2];

pub struct Observations<'a> {
    table: Table,
    arrangement: Arrangement<'a>,
    columns: Vec<Measurements>,
    /// The groups' labels, in the order met.
    groups: Vec<String>,
    missing: u64,
    used: Used,
}

impl<'a> Observations<'a> {
    pub fn open(input: Input, arrangement: Arrangement<'a>, selection: &Selection) -> Result<Self> {
        if let Some(UnitKey::Column(_)) = selection.unit {
            return Err(Cause::CannotJoin.of(&input.name));
        }
        let (holds, values, labels) = match arrangement {
            Arrangement::One(x) => (Holds::Numbers, vec![x], None),
            Arrangement::Paired(x, y) => (Holds::Numbers, vec![x, y], None),
            Arrangement::SideBySide(x, y) => (Holds::Groups, vec![x, y], None),
            Arrangement::Grouped(x, group) => (Holds::Numbers, vec![x], Some(group)),
        };
        let (count, values) = (values.len(), values.into_iter().cloned().collect());
        let wanted = Wanted::new(holds, values, labels.into_iter().cloned().collect(), selection);
        let table = Table::open(input, wanted, selection)?;
        if labels.is_some() && table.layout.labels[0] == table.value_column(0) {
            return Err(Cause::SameColumn.of(table.name()));
        }
        let columns = (0..count).map(|index| Measurements::new(&table, index, None)).collect();
        Ok(Self {
            table,
            arrangement,
            columns,
            groups: Vec::new(),
            missing: 0,
            used: Used::default(),
        })
    }

    /// The next row that has something to give.
    pub fn read(&mut self) -> Result<Option<Observation>> {
        while self.table.advance()? {
            let x = self.columns[0].read(&self.table)?;
            let y = self.columns.get_mut(1).map_or(Ok(None), |column| column.read(&self.table))?;
            let (observation, is_whole) = match self.arrangement {
                Arrangement::One(_) => ([x, None], x.is_some()),
                Arrangement::Paired(..) => ([y.and(x), x.and(y)], x.and(y).is_some()),
                Arrangement::SideBySide(..) => ([x, y], x.and(y).is_some()),
                Arrangement::Grouped(..) => {
                    let group = self.group()?;
                    ([0, 1].map(|index| x.filter(|_| group == Some(index))), x.and(group).is_some())
                }
            };
            self.missing += u64::from(!is_whole);
            self.used.parts += self.table.row().further_lines;
            if observation != [None; 2] {
                self.used.units += 1;
                return Ok(Some(observation));
            }
            self.used.invalid += 1;
        }
        if matches!(self.arrangement, Arrangement::Grouped(..)) && self.groups.len() < 2 {
            return Err(Cause::TooFewGroups(self.groups.len()).of(self.table.name()));
        }
        Ok(None)
    }

    /// The rows so far in which a value was missing.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// The line of the row last read.
    pub fn line(&self) -> u64 {
        self.table.row().line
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

    /// Whether the group met second sorts first, as R and JASP would order them.
    pub fn is_reversed(&self) -> bool {
        let [first, second] = &self.groups[..] else { return false };
        let numbers = self.table.numbers();
        match (numbers.number(first), numbers.number(second)) {
            (Ok(first), Ok(second)) => second < first,
            _ => second.to_lowercase() < first.to_lowercase(),
        }
    }

    /// What the two variables or groups are called, in the order in which they are read.
    pub fn names(&self) -> [String; 2] {
        [0, 1].map(|index| {
            let column = self.table.value_column(index.min(self.columns.len() - 1));
            match (self.groups.get(index), self.table.header()) {
                (Some(group), _) => format!("group {}", Excerpt::of(group)),
                (None, Some(header)) => Excerpt::of(&header.text(column)).to_string(),
                (None, None) => format!("column {}", column + 1),
            }
        })
    }

    /// A refusal of the row last read.
    pub fn error(&self, cause: impl ToString) -> ReadError {
        self.table.error_at(self.table.value_column(0), Cause::Refused(cause.to_string()))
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
        self.groups.push(label.into_owned());
        Ok(Some(self.groups.len() - 1))
    }
}
