//! What the commands that read measurements share.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::reading::SelectionArgs;
use crate::analysis::{Accumulator, Analysis, AnalysisArgs, HistoryArgs, RawTest};
use crate::input::{Arrangement, Column, Input, Observations};

#[derive(clap::Args, Default)]
#[group(id = "measurements")]
#[command(next_help_heading = "Raw data")]
pub struct FileArgs {
    /// A table of measurements, or - for standard input
    #[arg(requires = "x")]
    pub file: Option<PathBuf>,
    /// The column of the first variable: a header name, or a number from 1
    #[arg(long, value_name = "COL", requires = "file")]
    pub x: Option<Column>,
    /// The column of the second
    #[arg(long, value_name = "COL", requires = "file")]
    pub y: Option<Column>,
    #[command(flatten)]
    pub selection: SelectionArgs,
}

/// Which test to make of a file's columns.
#[derive(Clone, Copy)]
pub enum Test<'a> {
    Means { paired: bool, group: Option<&'a Column>, mu: f64, classic: bool },
    Correlation,
    Variances { paired: bool, group: Option<&'a Column> },
    ClassicPairedVariances,
}

impl FileArgs {
    pub fn analyse(
        &self,
        test: Test<'_>,
        history: &HistoryArgs,
        args: &AnalysisArgs,
    ) -> Result<Analysis> {
        let mut sequential = history.start(&args.priors)?;
        let (accumulator, file) = self.open(test)?;
        let (data, origin) = accumulator.read(file, sequential.as_mut())?;
        Ok(Analysis { sequential, ..Analysis::new(data, origin, args)? })
    }

    fn path(&self) -> Result<&PathBuf> {
        self.file
            .as_ref()
            .context("give a FILE of measurements, or the test's statistic and sample size")
    }

    pub fn open<'a>(&'a self, test: Test<'a>) -> Result<(Accumulator, Observations<'a>)> {
        let path = self.path()?;
        let x = self.x.as_ref().context("--x is missing")?;
        let (paired, group) = match test {
            Test::Means { paired, group, .. } | Test::Variances { paired, group } => {
                (paired, group)
            }
            Test::Correlation | Test::ClassicPairedVariances => (true, None),
        };
        let arrangement = match (&self.y, group, paired) {
            (Some(y), None, true) => Arrangement::Paired(x, y),
            (Some(y), None, false) => Arrangement::SideBySide(x, y),
            (None, Some(group), false) => Arrangement::Grouped(x, group),
            (None, None, false) if matches!(test, Test::Means { .. }) => Arrangement::One(x),
            (None, None, _) => bail!("--y is missing"),
            (_, Some(_), _) => bail!("--group goes with --x alone, and its groups are independent"),
        };
        let raw_test = match (test, arrangement) {
            (Test::Means { mu, .. }, Arrangement::One(_)) => RawTest::OneMean { mu },
            (Test::Means { mu, .. }, Arrangement::Paired(..)) => RawTest::PairedMeans { mu },
            (Test::Means { mu, .. }, _) => RawTest::TwoMeans { mu },
            (Test::Correlation, _) => RawTest::Correlation,
            (_, Arrangement::Paired(..)) => RawTest::PairedVariances,
            _ => RawTest::TwoVariances,
        };
        let is_classic =
            matches!(test, Test::Means { classic: true, .. } | Test::ClassicPairedVariances);
        let accumulator = Accumulator::new(raw_test, is_classic);
        Ok((
            accumulator,
            Observations::open(Input::open(path)?, arrangement, &self.selection.get())?,
        ))
    }
}
