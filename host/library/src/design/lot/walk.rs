//! The lattice of (n, failures) with a hypergeometric step.
//!
//! Between two changes of the table, a test can stop only by reaching the first row that rejects.
//! Such a stretch is taken in one step, so the time goes with the rows and not with n.

use deciban::sequential::{Schedule, Verdict};

use crate::design::{Boundaries, Distribution, Operating, TableRow};

/// An acceptance plan's table, applied to a lot.
pub struct LotLattice {
    schedule: Schedule,
    size: u64,
    table: Vec<TableRow>,
    /// The first look, the last, and those at which some row enters another zone.
    changes: Vec<u64>,
    /// Whether more failures are never treated better than fewer, as a mandated table may do.
    is_monotone: bool,
}

/// What a plan does to lots with some number of defectives.
#[derive(Clone, Copy, Default)]
pub struct LotOutcome {
    pub operating: Operating,
    /// The mean of the units tested, counting 0 for a rejected lot.
    pub tested_if_accepted: f64,
    /// The mean of the defectives that were not found, counting 0 for a rejected lot.
    pub escaped: f64,
}

impl LotLattice {
    pub fn new(boundaries: &Boundaries, size: u64) -> Self {
        let (schedule, table) = (boundaries.schedule, boundaries.table());
        let Schedule { min_n, max_n, batch, .. } = schedule;
        let cuts = table.iter().flat_map(|row| [row.accept_from, row.reject_until.map(|n| n + 1)]);
        let looks = cuts.flatten().chain([1, max_n]).map(|n| n.next_multiple_of(batch).max(min_n));
        let mut changes: Vec<_> = looks.filter(|&n| n <= max_n).collect();
        changes.sort_unstable();
        changes.dedup();
        let is_monotone = table.is_sorted_by_key(|row| row.reject_until)
            && table.is_sorted_by_key(|row| row.accept_from.unwrap_or(u64::MAX));
        Self { schedule, size, table, changes, is_monotone }
    }

    pub fn at(&self, defectives: u64) -> LotOutcome {
        // The mean length of a stretch has a closed form only if every unit is a look.
        self.walk(defectives, self.is_monotone && self.schedule.batch == 1)
    }

    /// Quicker for a plan with batches. The mean sample size is then not to be used.
    pub fn without_mean_n(&self, defectives: u64) -> LotOutcome {
        self.walk(defectives, self.is_monotone)
    }

    fn walk(&self, defectives: u64, may_leap: bool) -> LotOutcome {
        let (alive, outcome) = (Distribution::no_failures(), LotOutcome::default());
        let (mut walk, batch) =
            (Walk { lattice: self, defectives, n: 0, alive, outcome }, self.schedule.batch);
        for &change in &self.changes {
            while walk.n > 0 && walk.n + batch < change && !walk.alive.range().is_empty() {
                if may_leap { walk.leap(change - batch) } else { walk.look(walk.n + batch) }
            }
            walk.look(change);
        }
        walk.outcome
    }

    fn zone(&self, n: u64, failures: usize) -> Option<Verdict> {
        let row = self.table[failures.min(self.table.len() - 1)];
        let accepts = row.accept_from.is_some_and(|from| n >= from);
        if row.reject_until >= Some(n) {
            Some(Verdict::Reject)
        } else {
            accepts.then_some(Verdict::Accept)
        }
    }
}

/// The tests of lots with the same number of defectives, after `n` units.
struct Walk<'a> {
    lattice: &'a LotLattice,
    defectives: u64,
    n: u64,
    /// The failures of the tests that are still going on.
    alive: Distribution,
    outcome: LotOutcome,
}

impl Walk<'_> {
    /// Goes to `n` without a look on the way, and looks there.
    fn look(&mut self, n: u64) {
        self.outcome.operating.mean_n += (n - self.n) as f64 * self.alive.total();
        self.draw(n);
    }

    /// Goes to `n` past looks at which the zones are as they are now.
    fn leap(&mut self, n: u64) {
        let (draws, rest) = (n - self.n, self.lattice.size - self.n);
        let rejecting = self.lattice.table.partition_point(|row| row.reject_until < Some(n));
        for (failures, weight) in self.alive.weights() {
            // The r-th of D defectives among N units comes at T. Then E[T; T <= m] is
            // r (N + 1) / (D + 1) times the chance of over r in m + 1 draws with one defective added.
            let (needed, left) = (rejecting - failures, self.defectives - failures as u64);
            let mut going_on = Distribution::hypergeometric(draws, left, rest);
            going_on.split_off(needed);
            let mut shifted = Distribution::hypergeometric(draws + 1, left + 1, rest + 1);
            let mean_wait = needed as f64 * (rest + 1) as f64 / (left + 1) as f64;
            let units =
                draws as f64 * going_on.total() + mean_wait * shifted.split_off(needed + 1).total();
            self.outcome.operating.mean_n += weight * units;
        }
        self.draw(n);
    }

    /// Draws units up to `n`, and books the tests that the table stops there.
    fn draw(&mut self, n: u64) {
        let (draws, rest) = (n - self.n, self.lattice.size - self.n);
        let mut after = Distribution::default();
        for (failures, weight) in self.alive.weights() {
            let step = Distribution::hypergeometric(draws, self.defectives - failures as u64, rest);
            after.add(&step.shifted(failures, weight));
        }
        (self.n, self.alive) = (n, Distribution::default());
        for (failures, weight) in after.weights() {
            match self.lattice.zone(n, failures) {
                None => self.alive.add_at(failures, weight),
                Some(Verdict::Accept) => {
                    self.outcome.operating.for_h0 += weight;
                    self.outcome.tested_if_accepted += weight * n as f64;
                    self.outcome.escaped += weight * (self.defectives - failures as u64) as f64;
                }
                Some(_) => self.outcome.operating.for_h1 += weight,
            }
        }
        self.alive.trim();
    }
}
