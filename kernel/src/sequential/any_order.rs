//! Deciding on counts that hide the order of their units and run past a look.
//!
//! Each order is a path through a parallelogram of the (n, failures) lattice. Its sides are the
//! order with the failures first, which is the likeliest to reject, and that with the passes
//! first. One of these two names a look at which every order should have stopped, and a sweep over
//! the failure counts confirms it. Passes are never visited one by one, because with a given
//! number of failures an acceptance plan rejects, then goes on, then accepts as n grows.
//!
//! A verdict found here is that of every order. If all orders agree it is also found, unless a
//! mandated table treats more failures better than fewer at the same n.

use super::chart::Strip;
use super::{Counts, Rule, Schedule, Verdict};

/// Results that follow the counts `from` in an unknown order, and reach at least one look.
pub(super) struct AnyOrder<'a, R> {
    pub rule: &'a R,
    pub from: Counts,
    pub passes: u64,
    pub failures: u64,
    /// One failure more than this rejects at any n.
    pub most_accepted: u64,
}

/// A look by which an order has stopped with this verdict, or its last look if it goes on.
struct Stop {
    n: u64,
    verdict: Option<Verdict>,
}

impl<R: Rule> AnyOrder<'_, R> {
    /// The decision of every order, if they all have the same.
    pub fn common_decision(&self) -> Option<Option<Verdict>> {
        let rejects = |stop: &Stop| stop.verdict == Some(Verdict::Reject);
        let mut stop = self.follow(0);
        if rejects(&stop) {
            stop = Some(self.follow(self.passes)).filter(rejects)?;
        }
        self.holds_for_all(&stop).then_some(stop.verdict)
    }

    /// Follows the order in which all the failures come after `leading_passes`.
    fn follow(&self, leading_passes: u64) -> Stop {
        let (schedule, mut strip) = (self.schedule(), Strip::default());
        let failures_start = self.from.n + leading_passes;
        let last = schedule.last_look(self.from.n + self.passes + self.failures);
        let mut n = schedule.next_look(self.from.n);
        loop {
            let failed = n.saturating_sub(failures_start).min(self.failures);
            let verdict = self.decide(&mut strip, n, self.from.failures + failed);
            if verdict.is_some() || n >= last {
                return Stop { n, verdict };
            }
            let passes_end = if failed == self.failures { last } else { failures_start.max(n) };
            n = schedule.last_look(passes_end).max(schedule.next_look(n));
        }
    }

    /// Whether no order meets another verdict up to `stop`, and all that get there have its own.
    fn holds_for_all(&self, stop: &Stop) -> bool {
        let (schedule, mut strip) = (self.schedule(), Strip::default());
        let tolerated = self.most_accepted.saturating_sub(self.from.failures);
        (0..=self.failures.min(tolerated).min(stop.n - self.from.n)).all(|failed| {
            let first = schedule.next_look(self.from.n + failed.saturating_sub(1));
            let last = schedule.last_look((self.from.n + failed + self.passes).min(stop.n));
            let agrees = |n: u64| {
                let verdict = self.decide(&mut strip, n, self.from.failures + failed);
                verdict == stop.verdict || verdict.is_none() && n < stop.n
            };
            first > last || [first, last].into_iter().all(agrees)
        })
    }

    #[inline(never)]
    fn decide(&self, strip: &mut Strip, n: u64, failures: u64) -> Option<Verdict> {
        let (chart, counts) = (self.rule.chart(), Counts { n, failures });
        let verdict = if failures < chart.rows {
            chart.zone(strip, counts)
        } else {
            self.rule.decide_off_chart(counts)
        };
        verdict.or_else(|| chart.schedule.closes_at(n))
    }

    fn schedule(&self) -> Schedule {
        self.rule.chart().schedule
    }
}
