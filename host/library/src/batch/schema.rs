//! Which column of a batch stands for which argument of which test.

use anyhow::{Result, bail, ensure};

use super::row::{RowTest, Tester};
use crate::analysis::{
    BinomialRequest, CorrelationRequest, NormalRequest, ProportionsRequest, TTestRequest, Test,
    VariancesRequest,
};
use crate::arguments::{About, Argument};
use crate::input::{Excerpt, Numbers, Row, Table};

/// What a batch does not report. Columns of these names only pass through.
const UNUSED: [&str; 4] = ["sequential", "bf10", "bf01", "sesoi"];
const ONLY_IF_FULL: [&str; 2] = ["prior_odds", "level"];

pub struct Schema {
    pub header: Row,
    pub test_column: usize,
    pub numbers: Numbers,
    pub is_full: bool,
    pub tests: Vec<Box<dyn Columns>>,
}

/// The arguments of one test, and the columns that the batch has for them.
pub struct Bound<T> {
    pub arguments: Vec<Argument<T>>,
    /// Each is a column and the index of its argument.
    pub columns: Vec<(usize, usize)>,
}

/// A [`Bound`] of any test.
pub trait Columns: Sync {
    fn name(&self) -> &'static str;
    fn abouts(&self) -> Vec<&About>;
    fn tester<'a>(&'a self, schema: &'a Schema) -> Box<dyn RowTest<'a> + 'a>;
}

impl<T: Test> Columns for Bound<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn abouts(&self) -> Vec<&About> {
        self.arguments.iter().map(|argument| &argument.about).collect()
    }

    fn tester<'a>(&'a self, schema: &'a Schema) -> Box<dyn RowTest<'a> + 'a> {
        Box::new(Tester::new(self, schema))
    }
}

impl Schema {
    pub fn of(table: &Table, is_full: bool) -> Result<Self> {
        let header = table.header().cloned().unwrap_or_default();
        let spelled =
            |name: &str| name.trim_start_matches('-').replace(['-', ' '], "_").to_lowercase();
        let names: Vec<String> = header.cells().map(|name| spelled(&name)).collect();
        let binds = [
            bind::<BinomialRequest>,
            bind::<ProportionsRequest>,
            bind::<NormalRequest>,
            bind::<TTestRequest>,
            bind::<CorrelationRequest>,
            bind::<VariancesRequest>,
        ];
        let tests: Vec<_> = binds.into_iter().map(|bind| bind(&names, is_full)).collect();
        let known: Vec<&About> = tests.iter().flat_map(|test| test.abouts()).collect();
        for (column, name) in names.iter().enumerate() {
            let place = || format!("{}, line {}, column {}", table.name(), header.line, column + 1);
            let written = || Excerpt::of(&header.text(column));
            if known.iter().any(|about| about.name == name) {
                ensure!(
                    !names[..column].contains(name),
                    "{}: several columns are named {}",
                    place(),
                    written()
                );
            } else if let Some(meant) = known.iter().find(|about| is_nearly(name, about)) {
                // As an unknown column it would pass through, and the test would go without it.
                bail!(
                    "{}: {} is not quite the option {}; rename it",
                    place(),
                    written(),
                    meant.name
                );
            }
        }
        Ok(Self {
            header,
            test_column: table.value_column(0),
            numbers: table.numbers(),
            is_full,
            tests,
        })
    }
}

fn bind<T: Test>(names: &[String], is_full: bool) -> Box<dyn Columns> {
    let mut arguments = T::arguments();
    arguments.retain(|Argument { about: About { name, .. }, .. }| {
        !UNUSED.contains(name) && (is_full || !ONLY_IF_FULL.contains(name))
    });
    let place = |(index, argument): (usize, &Argument<T>)| {
        Some((names.iter().position(|name| name == argument.about.name)?, index))
    };
    let columns = arguments.iter().enumerate().filter_map(place).collect();
    Box::new(Bound { arguments, columns })
}

/// Whether `name` differs from the argument's only in punctuation, or from `side` or `scale` by an s.
fn is_nearly(name: &str, about: &About) -> bool {
    let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    bare(name) == bare(about.name)
        || ["side", "scale"].contains(&about.name) && name.strip_suffix('s') == Some(about.name)
}
