//! A cross-section of a plan's boundaries.

use std::ops::Range;

use super::boundaries::Zone;

/// The zone of each failure count at one n, as the few counts at which a zone starts.
#[derive(Clone)]
pub struct Zones(Vec<(usize, Zone)>);

impl Zones {
    /// The zones of successive rows. The last goes on for ever.
    pub fn new(rows: impl Iterator<Item = Zone>) -> Self {
        let mut starts: Vec<_> = rows.enumerate().collect();
        starts.dedup_by_key(|start| start.1);
        Self(starts)
    }

    pub fn set(&mut self, row: usize, zone: Zone) {
        let (first, after) = (self.run_of(row), self.run_of(row + 1));
        let above = self.0[after].1;
        let keep = if self.0[first].0 < row { first + 1 } else { first };
        self.0.drain(keep..after + 1);
        self.0.insert(keep, (row + 1, above));
        self.0.insert(keep, (row, zone));
        self.0.dedup_by_key(|start| start.1);
    }

    /// The whole runs of one zone that overlap `rows`.
    pub fn runs(&self, rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Zone)> {
        let runs = (self.run_of(rows.start)..self.0.len())
            .map(|index| (self.rows_of(index), self.0[index].1));
        runs.take_while(move |(run, _)| run.start < rows.end)
    }

    /// The run of one zone that holds `row`.
    pub fn run_at(&self, row: usize) -> Range<usize> {
        self.rows_of(self.run_of(row))
    }

    fn rows_of(&self, run: usize) -> Range<usize> {
        self.0[run].0..self.0.get(run + 1).map_or(usize::MAX, |next| next.0)
    }

    fn run_of(&self, row: usize) -> usize {
        self.0.partition_point(|start| start.0 <= row) - 1
    }
}
