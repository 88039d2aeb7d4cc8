//! Which column of a batch stands for which option.

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use crate::input::{Excerpt, Numbers, Row, Table};

/// The options that a column can stand for.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[clap(rename_all = "snake_case")]
pub enum Field {
    Test,
    Successes,
    Trials,
    Successes2,
    Trials2,
    Mean,
    Sd,
    Mean2,
    Sd2,
    Estimate,
    Se,
    Df,
    T,
    R,
    N,
    N2,
    H0,
    H1,
    Side,
    Scale,
    PriorOdds,
    Level,
    File,
    X,
    Y,
    Group,
    PairBy,
    Column,
    Pass,
    Fail,
    Count,
    Paired,
    Independent,
    Classic,
    Mu,
}

/// Where each option is in a file.
pub struct Schema {
    pub header: Row,
    pub columns: [Option<usize>; Field::Mu as usize + 1],
    pub numbers: Numbers,
}

impl Schema {
    pub fn of(table: &Table) -> Result<Self> {
        let header = table.header().cloned().unwrap_or_default();
        let mut columns = [None; _];
        for (column, name) in header.cells().enumerate() {
            if let Ok(field) =
                Field::from_str(&name.trim_start_matches('-').replace(['-', ' '], "_"), true)
            {
                let earlier = columns[field as usize].replace(column);
                ensure!(earlier.is_none(), "{} has several columns named {name:?}", table.name());
            } else if let Some(field) = Field::nearly(&name) {
                // As an unknown column it would pass through, and the test would go without it.
                bail!(
                    "{}, line {}, column {}: {} is not quite the option {}; rename it",
                    table.name(),
                    header.line,
                    column + 1,
                    Excerpt::of(&name),
                    field.name()
                );
            }
        }
        Ok(Self { header, columns, numbers: table.numbers() })
    }
}

impl Field {
    /// The option from which `name` differs only in punctuation or a plural.
    fn nearly(name: &str) -> Option<Self> {
        let bare = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = bare(name);
        let is_meant = |field: &Self| {
            let own = bare(&field.name());
            own == name || own.len() > 3 && own.trim_end_matches('s') == name.trim_end_matches('s')
        };
        Self::value_variants().iter().copied().find(is_meant)
    }

    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}
