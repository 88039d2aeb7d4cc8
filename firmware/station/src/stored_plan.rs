//! A pass/fail plan from flash, as a rule that never keeps the station waiting.

use core::cell::Cell;

use deciban::sequential::{Chart, ChartedPlan, Counts, Edge, Edges, Plan, Rule, Verdict};
use deciban::{Error, Evidence};

/// An acceptance plan compares two points, which is quick. Any other plan may need an integral,
/// which can take a small board seconds.
pub struct StoredPlan<E> {
    charted: ChartedPlan<E>,
    /// The Bayes factor at some counts beyond the chart, worked out in advance.
    prepared: Cell<Option<(Counts, Option<Evidence>)>>,
}

impl<E: Edges> StoredPlan<E> {
    pub fn new(charted: ChartedPlan<E>) -> Self {
        Self { charted, prepared: Cell::new(None) }
    }

    pub fn plan(&self) -> &Plan {
        &self.charted.plan
    }

    /// Whether the decision at `counts` takes a slow Bayes factor that has not been prepared.
    pub fn is_slow_at(&self, counts: Counts) -> bool {
        let Chart { schedule, rows, .. } = self.charted.chart;
        let is_charted = counts.n <= schedule.max_n && counts.failures < rows;
        !is_charted && self.prepared.get().is_none_or(|(at, _)| at != counts)
    }

    pub fn prepare(&self, counts: Counts, evidence: Option<Evidence>) {
        self.prepared.set(Some((counts, evidence)));
    }
}

impl<E: Edges> Rule for StoredPlan<E> {
    type Edges = E;

    /// Only an acceptance plan is compared with its chart. For the others, which accept no lot, the
    /// host and the image's checksum vouch.
    fn check(&self) -> Result<(), Error> {
        if self.plan().is_acceptance() {
            return self.charted.check();
        }
        let Chart { schedule, unit, rows, .. } = self.charted.chart;
        self.plan().check()?;
        Chart::<&[Edge]> { schedule, unit, rows, edges: &[] }.check()
    }

    #[inline(always)]
    fn chart(&self) -> Chart<&E> {
        self.charted.chart()
    }

    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        match self.prepared.get() {
            Some((at, evidence)) if at == counts => {
                evidence.map_or(Some(Verdict::Fault), |found| self.plan().judge(found))
            }
            _ => self.plan().decide(counts),
        }
    }
}
