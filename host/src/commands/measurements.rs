//! What the commands that read measurements share.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::reading::SelectionArgs;
use crate::analysis::{Analysis, AnalysisArgs, FileTest, HistoryArgs, Question};
use crate::input::{Column, Input};

#[derive(clap::Args)]
#[group(id = "measurements")]
#[command(next_help_heading = "Raw data")]
pub struct FileArgs {
    /// A table of measurements, or - for standard input
    #[arg(requires = "x")]
    file: Option<PathBuf>,
    /// The column of the first variable: a header name, or a number from 1
    #[arg(long, value_name = "COL", requires = "file")]
    x: Option<Column>,
    /// The column of the second
    #[arg(long, value_name = "COL", requires = "file")]
    y: Option<Column>,
    /// In place of --y, a column that splits --x in two groups: first and second, in sorted order
    #[arg(long, value_name = "COL", requires = "file")]
    group: Option<Column>,
    /// The column, such as a serial number, that pairs the values of the two groups
    #[arg(long, visible_alias = "id", value_name = "COL", requires = "group")]
    pair_by: Option<Column>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl FileArgs {
    pub fn analyse(
        &self,
        question: Question,
        is_classic: bool,
        history: &HistoryArgs,
        args: &AnalysisArgs,
    ) -> Result<Analysis> {
        let (path, x) = (self.file.as_ref().zip(self.x.clone()))
            .context("give a FILE of measurements, or the test's statistic and sample size")?;
        let [y, group, pair_by] = [&self.y, &self.group, &self.pair_by].map(Clone::clone);
        let selection = self.selection.get();
        let test = FileTest { question, x, y, group, pair_by, is_classic, selection };
        let mut sequential = history.start(&args.priors)?;
        let (likelihoods, origin) = test.read(Input::open(path)?, sequential.as_mut())?;
        Ok(Analysis { sequential, ..Analysis::new(likelihoods, origin, args)? })
    }
}
