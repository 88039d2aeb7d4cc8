//! Exact error rates and sample sizes, by following probability over the (n, failures) lattice.
//!
//! Between two changes of the boundaries any number of batches is taken in one step, so the time
//! goes with the number of rows and not with n.

use std::collections::HashMap;

use anyhow::Result;
use deciban::Binomial;
use deciban::sequential::{Schedule, Verdict};
use serde::{Deserialize, Serialize};

use super::boundaries::{Boundaries, Zone};
use super::distribution::Distribution;
use super::zones::Zones;

/// A leap takes many batches in one step, while the zones do not change. It pays from this many on.
const SHORTEST_LEAP: u64 = 4;

/// What a plan does at some failure rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Operating {
    /// The probability of `accept` or `h0`.
    pub for_h0: f64,
    /// The probability of `reject` or `h1`.
    pub for_h1: f64,
    /// The probability of any other end.
    pub undecided: f64,
    /// The expected number of samples.
    pub mean_n: f64,
}

/// A plan's boundaries in the order in which a test meets them.
pub struct Lattice {
    schedule: Schedule,
    initial: Zones,
    /// After this many batches, this row enters this zone.
    changes: Vec<(u64, usize, Zone)>,
    rows: usize,
}

impl Lattice {
    pub fn new(boundaries: &Boundaries) -> Self {
        let Boundaries { schedule, rows, .. } = boundaries;
        let initial = Zones::new(rows.iter().map(|row| row.first));
        let mut changes = Vec::new();
        for (failures, row) in rows.iter().enumerate() {
            let looks = row.cuts.iter().filter(|cut| cut.0 <= schedule.max_n);
            changes.extend(looks.map(|&(n, zone)| (n.div_ceil(schedule.batch), failures, zone)));
        }
        changes.sort_by_key(|change| change.0);
        Self { schedule: *schedule, initial, changes, rows: rows.len() }
    }

    /// What the plan does at this failure rate.
    pub fn at(&self, rate: f64) -> Result<Operating> {
        let mut walk = Walk::new(self, rate)?;
        let mut changes = self.changes.iter().peekable();
        let Schedule { min_n, max_n, batch, .. } = self.schedule;
        // The batches before the minimum n stop no test.
        let (mut look, last_look) = ((min_n / batch).saturating_sub(1), max_n / batch);
        walk.alive = vec![failures_in(look * batch, rate, self.rows)?];
        walk.totals.mean_n = (look * batch) as f64;
        while look < last_look && !walk.alive.is_empty() {
            let next = changes.peek().map_or(last_look, |change| change.0).max(look + 1);
            walk.pass_unchanged_batches(next - look - 1)?;
            while let Some(&(_, row, zone)) = changes.next_if(|change| change.0 <= next) {
                walk.zones.set(row, zone);
            }
            walk.pass_batch();
            look = next;
        }
        walk.totals.credit(
            self.schedule.closing_verdict(),
            walk.alive.iter().map(Distribution::total).sum(),
        );
        Ok(walk.totals)
    }
}

impl Operating {
    fn credit(&mut self, verdict: Verdict, probability: f64) {
        *match verdict {
            Verdict::Accept | Verdict::H0 => &mut self.for_h0,
            Verdict::Reject | Verdict::H1 | Verdict::Alarm => &mut self.for_h1,
            Verdict::Undecided | Verdict::Fault => &mut self.undecided,
        } += probability;
    }
}

/// All counts beyond the last row share its verdict, so they can share one weight.
fn failures_in(trials: u64, rate: f64, rows: usize) -> Result<Distribution> {
    let mut failures = Distribution::binomial(trials, rate, rows)?;
    if let Ok(last_row) = Binomial::new(rows as u64 - 1, trials) {
        failures.add_at(rows, last_row.tails(rate)?.ln_upper.exp());
        failures.trim();
    }
    Ok(failures)
}

/// The tests at one failure rate, part of the way through.
struct Walk {
    rate: f64,
    batch: u64,
    rows: usize,
    zones: Zones,
    one_batch: Distribution,
    /// The tests that are still going on, with a part for each corridor between stops.
    alive: Vec<Distribution>,
    totals: Operating,
    leaps: HashMap<(u64, usize), Leap>,
}

/// What the batches of one leap add to the failure count.
struct Leap {
    total: Distribution,
    /// How many of the batches start at each count.
    visits: Distribution,
}

impl Walk {
    fn new(lattice: &Lattice, rate: f64) -> Result<Self> {
        let (batch, rows) = (lattice.schedule.batch, lattice.rows);
        Ok(Self {
            rate,
            batch,
            rows,
            zones: lattice.initial.clone(),
            one_batch: failures_in(batch, rate, rows)?,
            alive: Vec::new(),
            totals: Operating::default(),
            leaps: HashMap::new(),
        })
    }

    fn pass_batch(&mut self) {
        for before in std::mem::take(&mut self.alive) {
            let mut after = self.survivors(&before);
            while !after.range().is_empty() {
                let corridor = self.zones.run_at(after.range().start);
                let mut beyond = after.split_off(corridor.end);
                beyond.trim();
                after.trim();
                // A batch can carry tests from one corridor into the next.
                match self.alive.iter_mut().find(|part| corridor.contains(&part.range().start)) {
                    Some(part) => part.add(&after),
                    None => self.alive.push(after),
                }
                after = beyond;
            }
        }
    }

    /// Books one batch for the tests in `before`, and returns those that go on.
    fn survivors(&mut self, before: &Distribution) -> Distribution {
        self.totals.mean_n += self.batch as f64 * before.total();
        let stops = |counts| self.zones.runs(counts).filter_map(|(run, zone)| Some((run, zone?)));
        before
            .next_look(&self.one_batch, stops, |verdict, share| self.totals.credit(verdict, share))
    }

    /// Passes batches at whose ends the zones are as they are now.
    fn pass_unchanged_batches(&mut self, mut batches: u64) -> Result<()> {
        while batches > 0 && !self.alive.is_empty() {
            if batches >= SHORTEST_LEAP
                && self.alive.iter().all(|part| self.stays_in_corridor(part))
            {
                return self.leap(batches);
            }
            self.pass_batch();
            batches -= 1;
        }
        Ok(())
    }

    /// Whether `part` lies in one corridor, from which no batch can jump into another.
    fn stays_in_corridor(&self, part: &Distribution) -> bool {
        let (rows, reach) = (part.range(), self.one_batch.range().end - 1);
        let end = self.zones.run_at(rows.start).end;
        let mut runs = self.zones.runs(rows.start..end.saturating_add(reach));
        rows.end <= end
            && runs.next().is_some_and(|own| own.1.is_none())
            && runs.all(|run| run.1.is_some())
    }

    fn leap(&mut self, batches: u64) -> Result<()> {
        for start in std::mem::take(&mut self.alive) {
            let end = self.zones.run_at(start.range().start).end.min(self.rows);
            let key = (batches, end - start.range().start);
            if !self.leaps.contains_key(&key) {
                self.leaps.insert(key, self.build_leap(batches, key.1)?);
            }
            let Leap { total, visits } = &self.leaps[&key];
            let mut after = start.convolve(total, end);
            // This books the samples and the stops of every batch in the leap. The tests that go on
            // are already in `after`.
            self.survivors(&start.convolve(visits, end));
            after.trim();
            self.alive.extend(Some(after).filter(|after| !after.range().is_empty()));
        }
        Ok(())
    }

    /// Doubles the number of batches bit by bit. Totals come from the binomial formula each
    /// time, since powers of a rounded `1 - rate` would be far off after 10^12 samples.
    fn build_leap(&self, batches: u64, width: usize) -> Result<Leap> {
        let total = |batches: u64| Distribution::binomial(batches * self.batch, self.rate, width);
        let mut visits = Distribution::no_failures();
        for shift in (0..batches.ilog2()).rev() {
            let half = batches >> (shift + 1);
            visits.add(&visits.convolve(&total(half)?, width));
            if (batches >> shift) & 1 == 1 {
                visits.add(&total(2 * half)?);
            }
            visits.trim();
        }
        Ok(Leap { total: total(batches)?, visits })
    }
}
