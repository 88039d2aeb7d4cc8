//! A plan's chart as C data, which `deciban plan --c` writes.

use deciban::Error;
use deciban::sequential::{Chart, Closing, Counts, Edge, Edges, Rule, Schedule, Verdict};

/// `DECIBAN_CONTINUE`, or why a test stopped.
pub type DecibanVerdict = u8;
/// No verdict yet: go on testing.
pub const DECIBAN_CONTINUE: DecibanVerdict = 0;
/// An acceptance plan accepts the lot.
pub const DECIBAN_ACCEPT: DecibanVerdict = 1;
/// An acceptance plan rejects the lot.
pub const DECIBAN_REJECT: DecibanVerdict = 2;
/// A plan without stated risks has enough evidence for H0.
pub const DECIBAN_H0: DecibanVerdict = 3;
/// A plan without stated risks has enough evidence for H1.
pub const DECIBAN_H1: DecibanVerdict = 4;
/// A plan without a closing verdict reached its maximum n.
pub const DECIBAN_UNDECIDED: DecibanVerdict = 5;
/// The test could not be carried through. This says nothing about the lot.
pub const DECIBAN_FAULT: DecibanVerdict = 6;
/// The failure rate of a line that is being watched has risen.
pub const DECIBAN_ALARM: DecibanVerdict = 7;

pub(crate) fn to_code(verdict: Option<Verdict>) -> DecibanVerdict {
    match verdict {
        None => DECIBAN_CONTINUE,
        Some(Verdict::Accept) => DECIBAN_ACCEPT,
        Some(Verdict::Reject) => DECIBAN_REJECT,
        Some(Verdict::H0) => DECIBAN_H0,
        Some(Verdict::H1) => DECIBAN_H1,
        Some(Verdict::Undecided) => DECIBAN_UNDECIDED,
        Some(Verdict::Fault) => DECIBAN_FAULT,
        Some(Verdict::Alarm) => DECIBAN_ALARM,
    }
}

pub(crate) fn from_code(code: DecibanVerdict) -> Option<Verdict> {
    match code {
        DECIBAN_CONTINUE => None,
        DECIBAN_ACCEPT => Some(Verdict::Accept),
        DECIBAN_REJECT => Some(Verdict::Reject),
        DECIBAN_H0 => Some(Verdict::H0),
        DECIBAN_H1 => Some(Verdict::H1),
        DECIBAN_UNDECIDED => Some(Verdict::Undecided),
        DECIBAN_ALARM => Some(Verdict::Alarm),
        _ => Some(Verdict::Fault),
    }
}

/// A straight border between two zones of a chart.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanEdge {
    pub row: u32,
    pub before: DecibanVerdict,
    pub beyond: DecibanVerdict,
    pub start: i64,
    pub slope: i64,
}

/// An array of edges.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DecibanEdges {
    first: *const DecibanEdge,
    count: usize,
}

/// As `accept_up_to`: a plan without stated risks.
pub const DECIBAN_WEIGHS_EVIDENCE: i64 = -1;
/// As `accept_up_to`: an acceptance plan that takes counts of any size.
pub const DECIBAN_THRESHOLDS_ONLY: i64 = -2;

/// The decisions of a plan. `deciban plan --c` writes one.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanChart {
    pub min_n: u64,
    pub max_n: u64,
    pub batch: u64,
    /// The most failures accepted at `max_n`, `DECIBAN_WEIGHS_EVIDENCE` or `DECIBAN_THRESHOLDS_ONLY`.
    pub accept_up_to: i64,
    pub unit: i64,
    pub rows: u64,
    pub edges: DecibanEdges,
}

impl Edges for DecibanEdges {
    fn count(&self) -> usize {
        self.count
    }

    fn edge(&self, index: usize) -> Option<Edge> {
        if self.first.is_null() || index >= self.count {
            return None;
        }
        // SAFETY: only C can make this type, and promises `count` edges when it starts a monitor.
        let &DecibanEdge { row, before, beyond, start, slope } = unsafe { &*self.first.add(index) };
        Some(Edge { row, start, slope, before: from_code(before), beyond: from_code(beyond) })
    }
}

impl DecibanChart {
    fn with<E>(&self, edges: E) -> Chart<E> {
        let Self { min_n, max_n, batch, unit, rows, .. } = *self;
        let closing = match self.accept_up_to {
            DECIBAN_THRESHOLDS_ONLY => Closing::ThresholdsOnly,
            most => most.try_into().map_or(Closing::Undecided, Closing::AcceptUpTo),
        };
        Chart { schedule: Schedule { min_n, max_n, batch, closing }, unit, rows, edges }
    }
}

/// A chart with a copy of its unit, which is all of it that most passes need.
#[derive(Clone, Copy)]
pub(crate) struct HeldChart {
    unit: i64,
    chart: &'static DecibanChart,
}

impl From<&'static DecibanChart> for HeldChart {
    fn from(chart: &'static DecibanChart) -> Self {
        Self { unit: chart.unit, chart }
    }
}

impl Rule for HeldChart {
    type Edges = DecibanEdges;

    fn check(&self) -> Result<(), Error> {
        self.chart.with(self.chart.edges).check()
    }

    #[inline]
    fn chart(&self) -> Chart<&DecibanEdges> {
        Chart { unit: self.unit, ..self.chart.with(&self.chart.edges) }
    }

    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        self.chart.with(self.chart.edges).decide_off_chart(counts)
    }
}
