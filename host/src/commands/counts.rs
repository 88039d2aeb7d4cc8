//! What the commands that count successes share.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::reading::{ResultArgs, SelectionArgs};
use crate::analysis::{Analysis, AnalysisArgs, Counted, HistoryArgs, LogTest};
use crate::input::{Column, Criterion, Input, LogRequest};
use crate::notation;

#[derive(clap::Args)]
#[command(mut_group("ResultArgs", |group| group.requires("file").conflicts_with("successes")))]
pub struct CountArgs {
    /// A log of results, or - for standard input
    file: Option<PathBuf>,
    /// How many trials succeeded; with a FILE, the column of such counts
    #[arg(long, value_name = "K", required_unless_present = "file", requires = "trials")]
    successes: Option<String>,
    /// How many trials there were; with a FILE, the column of such counts
    #[arg(long, value_name = "N", required_unless_present = "file", requires = "successes")]
    trials: Option<String>,
    /// Which results of a log the rate is about
    #[arg(long, default_value = "passes", conflicts_with = "successes")]
    count: Counted,
    /// The columns of counts are running totals
    #[arg(long, requires = "file", requires = "successes")]
    cumulative: bool,
    /// Only the rows of this lot, in a log that names lots
    #[arg(long, value_name = "NAME", requires = "file")]
    lot: Option<String>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl CountArgs {
    /// The successes and trials, where there is no log.
    pub fn typed(&self) -> Result<[u64; 2]> {
        let count = |name: &str, text: &Option<String>| {
            notation::count(text.as_deref().unwrap_or_default()).context(format!("--{name}"))
        };
        Ok([count("successes", &self.successes)?, count("trials", &self.trials)?])
    }

    /// The analysis of the log, if there is one. With a `group`, it compares two rates.
    pub fn analyse_log(
        &self,
        group: Option<Column>,
        history: &HistoryArgs,
        args: &AnalysisArgs,
    ) -> Result<Option<Analysis>> {
        let Some(path) = &self.file else { return Ok(None) };
        let mut request =
            LogRequest { lot: self.lot.clone(), each: group, ..self.results.request() };
        // A log of batches has a column that is counted, which it calls failures.
        if let Some((successes, trials)) = self.successes.as_ref().zip(self.trials.as_ref()) {
            let (failures, trials) = (successes.parse()?, trials.parse()?);
            request.criterion = Criterion::Counts { failures, trials, cumulative: self.cumulative };
        }
        let test = LogTest { request, counted: self.count, selection: self.selection.get() };
        let mut sequential = history.start(&args.priors)?;
        let (data, origin) = test.read(Input::open(path)?, sequential.as_mut())?;
        Ok(Some(Analysis { sequential, ..Analysis::new(data, origin, args)? }))
    }
}
