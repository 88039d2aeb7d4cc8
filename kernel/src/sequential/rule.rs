//! The forms in which a monitor can be given its plan.

use core::fmt;

use super::chart::Strip;
use super::{Chart, Closing, Counts, Edge, Edges, Plan, Verdict};
use crate::error::{Error, require};

/// What a [`Monitor`](super::Monitor) decides by: a [`Plan`], its [`Chart`], both as a
/// [`ChartedPlan`], or a reference to any of them.
pub trait Rule {
    /// Where the chart keeps its edges.
    type Edges: Edges;

    /// Refuses a rule that could not run.
    fn check(&self) -> Result<(), Error>;

    /// The decisions that are known in advance.
    fn chart(&self) -> Chart<&Self::Edges>;

    /// The decision for counts that the chart does not cover.
    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict>;

    /// False if the compiler can know that no two edges cross, which saves a check per failure.
    #[doc(hidden)]
    #[inline(always)]
    fn edges_may_cross(&self) -> bool {
        true
    }
}

impl Rule for Plan {
    type Edges = [Edge; 0];

    fn check(&self) -> Result<(), Error> {
        Plan::check(self)
    }

    fn chart(&self) -> Chart<&Self::Edges> {
        Chart { schedule: self.schedule, unit: 0, rows: 0, edges: &[] }
    }

    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        self.decide(counts)
    }
}

impl<R: Rule> Rule for &R {
    type Edges = R::Edges;

    fn check(&self) -> Result<(), Error> {
        R::check(self)
    }

    #[inline]
    fn chart(&self) -> Chart<&Self::Edges> {
        R::chart(self)
    }

    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        R::decide_off_chart(self, counts)
    }
}

/// The rule of [`Monitor::constant`](super::Monitor::constant).
#[derive(Clone, Copy)]
pub struct Constant<F>(pub(super) F);

impl<F: Fn() -> &'static Chart> fmt::Debug for Constant<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0().fmt(f)
    }
}

impl<F: Fn() -> &'static Chart> Rule for Constant<F> {
    type Edges = &'static [Edge];

    #[inline(always)]
    fn check(&self) -> Result<(), Error> {
        self.0().check()
    }

    #[inline(always)]
    fn chart(&self) -> Chart<&Self::Edges> {
        self.0().chart()
    }

    #[inline(always)]
    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        self.0().decide_off_chart(counts)
    }

    /// Only the chart of an acceptance plan has empty zones.
    #[inline(always)]
    fn edges_may_cross(&self) -> bool {
        self.0().schedule.closing != Closing::Undecided
    }
}

/// A plan with its chart, or as many rows of it as there is room for.
///
/// Starting a monitor compares the two on both sides of some edges, which tells the chart of
/// another plan, or a plan that was edited. A mandated table must be charted whole.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct ChartedPlan<E = &'static [Edge]> {
    /// Decides wherever the chart does not reach.
    pub plan: Plan,
    /// Decides the rest.
    pub chart: Chart<E>,
}

impl<E: Edges> Rule for ChartedPlan<E> {
    type Edges = E;

    fn check(&self) -> Result<(), Error> {
        self.plan.check()?;
        self.chart.check()?;
        let belongs = self.chart.schedule == self.plan.schedule && self.chart_agrees();
        require(belongs, "the chart", "that of the plan")
    }

    #[inline]
    fn chart(&self) -> Chart<&E> {
        self.chart.chart()
    }

    fn decide_off_chart(&self, counts: Counts) -> Option<Verdict> {
        self.plan.decide(counts)
    }
}

impl<E: Edges> ChartedPlan<E> {
    fn chart_agrees(&self) -> bool {
        let Self { plan, chart } = self;
        let last_row = match plan.schedule.closing {
            // The thresholds of a mandated table are infinite: only its chart knows the decisions.
            Closing::AcceptUpTo(most) if plan.bf10.is_infinite() && plan.bf01.is_infinite() => {
                return chart.rows > most;
            }
            Closing::AcceptUpTo(most) => most,
            Closing::ThresholdsOnly => chart.rows.saturating_sub(1),
            // One row only, since each Bayes factor can take a small board a second.
            Closing::Undecided => {
                let middle = chart.edges.edge(chart.edges.count() / 2);
                return middle.is_none_or(|edge| self.agrees_in_row(edge.row.into()));
            }
        };
        let rows = [0, last_row / 4, last_row / 2, last_row];
        rows.into_iter().all(|failures| failures >= chart.rows || self.agrees_in_row(failures))
    }

    /// Compares the decisions at the maximum n, and on both sides of each edge.
    #[inline(never)]
    fn agrees_in_row(&self, failures: u64) -> bool {
        let (chart, mut strip) = (self.chart.chart(), Strip::default());
        strip.reach(chart.edges, failures);
        self.agrees_at(strip, chart.schedule.max_n, failures)
            && strip.edges(chart.edges).all(|edge| {
                let position = edge.position(failures.wrapping_sub(edge.row.into())).max(1) as u64;
                let before = (position - 1).checked_div(chart.unit as u64).unwrap_or(0);
                self.agrees_at(strip, before, failures)
                    && self.agrees_at(strip, before + 1, failures)
            })
    }

    /// Counts that no test can reach agree.
    #[inline(never)]
    fn agrees_at(&self, mut strip: Strip, n: u64, failures: u64) -> bool {
        let counts = Counts { n, failures };
        !(failures..=self.plan.schedule.max_n).contains(&n)
            || self.chart.chart().zone(&mut strip, counts) == self.plan.decide(counts)
    }
}
