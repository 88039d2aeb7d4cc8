//! The text of a plan that watches a line.

use crate::design::{LineDesign, LineWatch, RunLength};
use crate::format::{columns, mean_n, percent, row, significant, stated_rate};

pub fn text(design: &LineDesign) -> String {
    format!("{}\n\n{}", heading(design), columns(&rows(design), 0))
}

pub fn heading(design: &LineDesign) -> String {
    let LineWatch { aql, rql, arl_aql, arl_rql, .. } = design.watch;
    let ([aql, rql], [quiet, quick]) =
        ([aql, rql].map(stated_rate), [arl_aql, arl_rql].map(mean_n));
    format!(
        "CUSUM for a line whose failure rate may rise from {aql} (the AQL) to {rql} (the RQL).\n\
         It raises an alarm once some stretch of units up to now is {} to 1 for the RQL.\n\
         On average, a false alarm takes {quiet} units, and a true one {quick}.",
        significant(design.bf10, 4)
    )
}

pub fn rows(design: &LineDesign) -> Vec<Vec<String>> {
    let line = |at: &RunLength| row![percent(at.rate), mean_n(at.arl)];
    let names = row!["failure rate", "mean units to an alarm"];
    [names].into_iter().chain(design.run_lengths.iter().map(line)).collect()
}
