//! Plans whose table somebody else has laid down.

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::{Closing, Plan, Schedule, Verdict};

use super::acceptance::without_thresholds;
use super::boundaries::Row;
use super::{Boundaries, Looks, MAX_N, Requirement, TableRow};

/// A board cannot compute missing rows, so the whole table must fit.
pub(super) const MOST_ROWS: u64 = 1000;

/// One stage of a single, double or multiple sampling plan. All three numbers are cumulative.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub n: u64,
    /// Accept with up to this many failures; `None` if this stage cannot accept.
    pub accept: Option<u64>,
    /// Reject with this many or more; `None` if this stage cannot reject.
    pub reject: Option<u64>,
}

/// The plan that goes with `table`. Its hypotheses give the evidence, and decide nothing.
pub fn mandated(
    required: &Requirement,
    table: &[TableRow],
    looks: Looks,
) -> Result<(Plan, Boundaries)> {
    let entries = table.iter().flat_map(|row| [row.accept_from, row.reject_until]).flatten();
    let max_n = entries.max().context("the table has no sample sizes")?;
    ensure!(max_n <= MAX_N, "the table's sample sizes must be at most {MAX_N}");
    let most = table.len().checked_sub(2).context("the table needs at least two rows")? as u64;
    ensure!(most < max_n, "the table accepts {most} failures in {max_n} units");
    let plan = without_thresholds(required, looks.until(max_n, Closing::AcceptUpTo(most)));
    plan.check().with_context(|| format!("the table ends at n = {max_n}"))?;
    Ok((plan, Boundaries::from_table(plan.schedule, table)?))
}

/// The table with the same verdicts. It rejects as soon as a stage is bound to.
pub fn table_of_stages(stages: &[Stage]) -> Result<Vec<TableRow>> {
    let last = stages.last().context("there are no stages")?;
    let decides =
        |&reject: &u64| last.accept.is_some_and(|accept| reject.checked_sub(1) == Some(accept));
    let rows = last.reject.filter(decides).context(
        "the last stage must decide: its rejection number is one above its acceptance number",
    )?;
    ensure!(rows < MOST_ROWS, "rejection numbers must be below {MOST_ROWS}");
    ensure!(
        stages.is_sorted_by(|a, b| a.n < b.n && a.accept <= b.accept)
            && stages.iter().filter_map(|stage| stage.reject).is_sorted(),
        "the stages are cumulative: n must rise from each to the next, and no number may fall"
    );
    ensure!(
        stages
            .iter()
            .all(|stage| stage.reject.is_none_or(|reject| reject > stage.accept.unwrap_or(0))),
        "each rejection number must be above its acceptance number, and above 0"
    );
    let row = |failures| TableRow {
        failures,
        accept_from: stages.iter().find(|stage| stage.accept >= Some(failures)).map(|s| s.n),
        reject_until: stages
            .iter()
            .rfind(|stage| stage.reject.is_some_and(|reject| reject <= failures))
            .map(|s| s.n),
    };
    Ok((0..=rows).map(row).collect())
}

impl Boundaries {
    /// Refuses a table that leaves a run undecided, or gives it two verdicts.
    pub fn from_table(schedule: Schedule, table: &[TableRow]) -> Result<Self> {
        ensure!(table.len() as u64 <= MOST_ROWS, "a table may have at most {MOST_ROWS} rows");
        let max_n = schedule.max_n;
        let row = |(failures, entry): (u64, &TableRow)| {
            ensure!(
                entry.failures == failures,
                "the rows must count failures from 0 up, but {} stands where {failures} belongs",
                entry.failures
            );
            let is_last = failures + 1 == table.len() as u64;
            let reject_until = entry.reject_until.unwrap_or(if is_last { max_n } else { 0 });
            match entry.accept_from {
                None if is_last && reject_until == max_n => Ok(Row::all(Some(Verdict::Reject))),
                _ if is_last => bail!("the last row must reject at every n up to {max_n}"),
                Some(from) if reject_until < from && from <= max_n => {
                    let going_on = (reject_until + 1).max(failures);
                    let cuts = vec![(going_on, None), (from.max(going_on), Some(Verdict::Accept))];
                    Ok(Row { first: Some(Verdict::Reject), cuts })
                }
                _ => bail!(
                    "row {failures} needs an accept_from above its reject_until; only the last \
                     row has none, and it stands for all greater failure counts"
                ),
            }
        };
        Ok(Self {
            schedule,
            rows: (0..).zip(table).map(row).collect::<Result<_>>()?,
            lines: None,
            must_be_whole: true,
        })
    }
}
