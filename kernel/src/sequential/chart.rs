//! A plan's decisions as straight lines in integers.

use super::{Closing, Counts, Rule, Schedule, Verdict};
use crate::error::{Error, require};

/// The decisions of a [`Plan`](super::Plan), drawn on the lattice of (failures, n).
///
/// Each failure count is a row, which edges cut into zones of n. The edges that start in the same
/// row form a strip, which lasts until the next one starts. An acceptance plan is one strip of two
/// edges, however long its table; curved boundaries take a number of strips that grows with the
/// square root of the maximum n.
///
/// `deciban plan --rust` writes a chart that agrees with [`Plan::decide`](super::Plan::decide)
/// in every cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Chart<E = &'static [Edge]> {
    /// The plan's schedule.
    pub schedule: Schedule,
    /// One sample in the edges' fixed-point numbers.
    pub unit: i64,
    /// The chart covers failure counts below this.
    pub rows: u64,
    /// Sorted by row, then by n.
    pub edges: E,
}

/// A straight border between two zones. `n` is beyond it if
/// `n * unit >= start + slope * (failures - row)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edge {
    /// The failure count at which its strip starts.
    pub row: u32,
    /// Its position in that row.
    pub start: i64,
    /// How far it moves with each further failure.
    pub slope: i64,
    /// The verdict short of the edge; `None` to go on testing.
    pub before: Option<Verdict>,
    /// The verdict from the edge on.
    pub beyond: Option<Verdict>,
}

impl Edge {
    /// No position may be further from zero, so that differences of two fit an `i64`.
    pub const LIMIT: i64 = 1 << 61;

    /// The most edges that a chart may have.
    pub const MOST: usize = u16::MAX as usize;

    /// Its position `rows_on` rows into its strip. Single results always enter a strip at its first
    /// row, so that case skips the 64-bit multiplication, which is slow on a Cortex-M0.
    #[inline(always)]
    pub(super) fn position(&self, rows_on: u64) -> i64 {
        #[cold]
        #[inline(never)]
        fn rise(slope: i64, rows: u64) -> i64 {
            slope.wrapping_mul(rows as i64)
        }
        if rows_on == 0 { self.start } else { self.start.wrapping_add(rise(self.slope, rows_on)) }
    }
}

/// A list of edges: a slice, or memory that has to be decoded, such as a plan stored in flash.
pub trait Edges {
    /// How many there are.
    fn count(&self) -> usize;

    /// The edge at `index`, if there is one.
    fn edge(&self, index: usize) -> Option<Edge>;
}

impl<T: AsRef<[Edge]>> Edges for T {
    #[inline(always)]
    fn count(&self) -> usize {
        self.as_ref().len()
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> Option<Edge> {
        self.as_ref().get(index).copied()
    }
}

/// The edges that apply to one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strip {
    pub first: u16,
    pub end: u16,
}

impl Strip {
    /// Moves on to the strip that holds `failures`, and returns the edge after it.
    #[inline(always)]
    pub fn reach(&mut self, edges: &impl Edges, failures: u64) -> Option<Edge> {
        let mut row = None;
        loop {
            let next = edges.edge(self.end.into())?;
            if u64::from(next.row) > failures {
                return Some(next);
            }
            if row.replace(next.row) != Some(next.row) {
                self.first = self.end;
            }
            self.end = self.end.checked_add(1)?;
        }
    }

    pub fn edges<E: Edges>(self, all: &E) -> impl Iterator<Item = Edge> {
        (self.first..self.end).filter_map(|index| all.edge(index.into()))
    }
}

impl<E: Edges> Chart<&E> {
    /// The zone that holds `counts`, with the edges running on past the end of the chart.
    ///
    /// The search starts at `strip`, which must not be past the row of `counts`.
    #[inline(never)]
    pub(super) fn zone(&self, strip: &mut Strip, counts: Counts) -> Option<Verdict> {
        strip.reach(self.edges, counts.failures);
        let here = i128::from(counts.n) * i128::from(self.unit);
        let mut zone = Some(Verdict::Fault);
        for edge in strip.edges(self.edges) {
            let rows_on = counts.failures.wrapping_sub(edge.row.into());
            if here < i128::from(edge.start) + i128::from(edge.slope) * i128::from(rows_on) {
                return edge.before;
            }
            zone = edge.beyond;
        }
        zone
    }
}

impl<E: Edges> Rule for Chart<E> {
    type Edges = E;

    fn check(&self) -> Result<(), Error> {
        self.schedule.check()?;
        let fits = (self.schedule.max_n.checked_mul(self.unit.unsigned_abs()))
            .is_some_and(|longest| self.unit > 0 && longest < Edge::LIMIT as u64);
        let last_row = (0..self.edges.count()).try_fold(0, |row, index| {
            self.edges.edge(index).map(|edge| edge.row).filter(|&next| next >= row)
        });
        let in_order = last_row.is_some_and(|row| u64::from(row) < self.rows)
            && self.edges.count() <= Edge::MOST;
        require(self.rows == 0 || fits && in_order, "the chart", "as `deciban plan` wrote it")
    }

    #[inline]
    fn chart(&self) -> Chart<&E> {
        let Self { schedule, unit, rows, .. } = *self;
        Chart { schedule, unit, rows, edges: &self.edges }
    }

    /// Single results and whole batches reach a verdict before they leave a complete chart.
    /// Where thresholds alone decide, the edges are their straight lines and hold at any counts.
    #[inline]
    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        // Out of line, so that single results do not pay for its stack.
        #[cold]
        #[inline(never)]
        fn extend(chart: &Chart<impl Edges>, n: u64, failures: u64) -> Option<Verdict> {
            chart.chart().zone(&mut Strip::default(), Counts { n, failures })
        }
        match self.schedule.closing {
            Closing::ThresholdsOnly => extend(self, counts.n, counts.failures),
            _ => Some(Verdict::Fault),
        }
    }
}
