//! Failures in an exposure, such as hours on test or boards inspected.
//!
//! A Poisson process is the limit of a pass/fail stream with small steps. So exposure is counted
//! in ticks, each a pass, and an ordinary chart decides. `deciban plan` chooses ticks in which a
//! failure has a chance of at most 1e-10, which is the relative error of that limit.

use super::chart::Strip;
use super::{Closing, Counts, Monitor, Rule, Verdict};
use crate::Error;

impl<R: Rule> Monitor<R> {
    /// Counts `ticks` of exposure and the failures during them, and decides at their end.
    ///
    /// Unlike [`record`](Self::record) it does not ask when the failures came. If the exposure runs
    /// past the plan's maximum, the failures are scaled down to that maximum and rounded up.
    /// The exposure so far is `n - failures` of the [`counts`](Self::counts).
    pub fn expose(&mut self, ticks: u64, failures: u64) -> Result<Option<Verdict>, Error> {
        let (before, chart) = (self.counts(), self.rule().chart());
        let schedule = chart.schedule;
        if self.verdict().is_some() || !matches!(schedule.closing, Closing::AcceptUpTo(_)) {
            return self.record(ticks, failures);
        }
        let after = before.after(ticks, failures)?;
        if after.n <= schedule.max_n {
            let reaches_look = after.n - before.n >= schedule.until_look(before.n);
            return Ok(self.move_to(after, reaches_look));
        }
        let at_maximum = Counts { n: schedule.max_n, failures: scaled(after, schedule.max_n) };
        let verdict = if at_maximum.failures < chart.rows {
            chart.zone(&mut Strip::default(), at_maximum)
        } else {
            self.rule().decide_off_chart(at_maximum)
        };
        Ok(self.settle(after, verdict.or(Some(schedule.closing_verdict()))))
    }
}

/// `failures * length / n`, rounded up. By bisection, since a 128-bit division costs flash.
fn scaled(Counts { n, failures }: Counts, length: u64) -> u64 {
    let product = u128::from(failures) * u128::from(length);
    let (mut low, mut high) = (0, failures);
    while low < high {
        let middle = low + (high - low) / 2;
        if u128::from(middle) * u128::from(n) >= product { high = middle } else { low = middle + 1 }
    }
    low
}
