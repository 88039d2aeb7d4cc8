//! One row of a batch as a test.

use anyhow::{Context, Result, bail, ensure};
use deciban::{Evidence, Summary};
use itertools::Itertools;

use super::schema::{Bound, Schema};
use crate::analysis::{Interpretation, Test, Weighed};
use crate::arguments::{About, Form, Value, check, kinds};
use crate::input::{Excerpt, Row};

/// The first of these that a row has is where its data are.
const SOURCES: [&str; 4] = ["t", "r", "successes", "file"];

pub struct RowResult {
    pub evidence: Evidence,
    pub details: Option<Box<Details>>,
}

pub struct Details {
    pub reading: Interpretation,
    pub posterior: Summary,
    pub p_value: Option<f64>,
}

pub struct Evaluator<'a> {
    schema: &'a Schema,
    testers: Vec<(&'static str, Box<dyn RowTest<'a> + 'a>)>,
}

pub trait RowTest<'a> {
    fn test(&mut self, row: &'a Row) -> Result<RowResult>;
}

/// Keeps its request from row to row, since most rows fill the same columns and repeat some.
pub struct Tester<'a, T> {
    bound: &'a Bound<T>,
    schema: &'a Schema,
    request: T,
    /// The row that the request stands for, with a bit for each bound column that it fills.
    last: Option<(&'a Row, u64)>,
    /// The bound columns that count for such a row.
    active: Vec<(usize, usize)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        Self {
            schema,
            testers: schema.tests.iter().map(|test| (test.name(), test.tester(schema))).collect(),
        }
    }

    pub fn evaluate(&mut self, row: &'a Row) -> Result<RowResult> {
        let name = row.bytes(self.schema.test_column);
        let Some(index) =
            self.testers.iter().position(|(test, _)| name.eq_ignore_ascii_case(test.as_bytes()))
        else {
            let tests = self.testers.iter().map(|(name, _)| name).join(", ");
            bail!(
                "line {}: the tests are {tests}, not {}",
                row.line,
                Excerpt::of(&row.text(self.schema.test_column))
            );
        };
        self.testers[index].1.test(row).with_context(|| format!("line {}", row.line))
    }
}

impl<'a, T: Test> Tester<'a, T> {
    pub fn new(bound: &'a Bound<T>, schema: &'a Schema) -> Self {
        Self { bound, schema, request: T::default(), last: None, active: Vec::new() }
    }

    fn about(&self, argument: usize) -> &'a About {
        &self.bound.arguments[argument].about
    }

    fn is_filled(&self, row: &Row, (column, argument): (usize, usize)) -> bool {
        match row.bytes(column) {
            // R writes NA for an empty cell.
            b"" | b"NA" => false,
            _ => {
                self.about(argument).form != Form::Flag
                    || kinds::is_on(&row.text(column)).unwrap_or(true)
            }
        }
    }

    /// A table of studies may describe each with more than its test uses, such as a mean beside t.
    #[cold]
    fn choose_columns(&mut self, row: &Row) -> Result<()> {
        let filled = self.bound.columns.iter().copied().filter(|&bound| self.is_filled(row, bound));
        let mut filled: Vec<_> = filled.collect();
        let has =
            |name: &&str| filled.iter().any(|&(_, argument)| self.about(argument).name == *name);
        let source = SOURCES.into_iter().find(has).unwrap_or_default();
        filled.retain(|&(_, argument)| {
            let About { name, needs, excludes, .. } = self.about(argument);
            let is_of_file = *name == "file" || needs.contains(&"file");
            *name == source || !excludes.contains(&source) && (source == "file" || !is_of_file)
        });
        let names: Vec<_> = filled.iter().map(|&(_, argument)| self.about(argument).name).collect();
        check(self.bound.arguments.iter().map(|argument| &argument.about), &names)?;
        (self.active, self.request) = (filled, T::default());
        Ok(())
    }

    fn fill(&mut self, row: &'a Row) -> Result<()> {
        let filled = (self.bound.columns.iter())
            .fold(0, |bits, &bound| bits << 1 | u64::from(self.is_filled(row, bound)));
        let adds_up = self.active.iter().any(|&(_, argument)| self.about(argument).repeats);
        let last = self.last.take().filter(|last| last.1 == filled && !adds_up).map(|last| last.0);
        if last.is_none() {
            self.choose_columns(row)?;
        }
        for &(column, argument) in &self.active {
            if last.is_none_or(|last| last.bytes(column) != row.bytes(column)) {
                let (text, about) = (row.text(column), self.about(argument));
                ensure!(
                    about.form != Form::Input || text != "-",
                    "a row cannot read standard input"
                );
                let value = Value::Cell(&text, &self.schema.numbers);
                let set = self.bound.arguments[argument].set(&mut self.request, value);
                set.with_context(|| format!("column {}", about.name))?;
            }
        }
        self.last = Some((row, filled));
        Ok(())
    }
}

impl<'a, T: Test> RowTest<'a> for Tester<'a, T> {
    fn test(&mut self, row: &'a Row) -> Result<RowResult> {
        self.fill(row)?;
        let Weighed { evidence, data, hypotheses } = self.request.weigh()?;
        let details = || {
            let options = self.request.options();
            anyhow::Ok(Box::new(Details {
                reading: Interpretation::new(evidence, options.prior_odds())?,
                posterior: data.posterior(&hypotheses.h1)?.summary(options.level())?,
                p_value: hypotheses.p_value(&data)?,
            }))
        };
        Ok(RowResult { evidence, details: self.schema.is_full.then(details).transpose()? })
    }
}
