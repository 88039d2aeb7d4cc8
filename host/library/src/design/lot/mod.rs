//! Plans for one lot of known size. Each unit tested leaves fewer unknown, so they end sooner.

mod walk;

use anyhow::{Result, ensure};
use deciban::sequential::{Closing, Counts, FiniteLot, Plan, Verdict};

pub(super) use self::walk::LotLattice;
use super::mandated::MOST_ROWS;
use super::{Boundaries, Distribution, Goal, Looks, Operating, Requirement};

/// With batches, the mean sample size is followed look by look.
const MOST_BATCHES: u64 = 200_000;

/// A requirement on a lot of known size.
#[derive(Clone, Copy, Debug)]
pub struct LotGoal {
    required: Requirement,
    lot: FiniteLot,
}

impl LotGoal {
    /// The AQL is rounded down to whole defectives, and the RQL up.
    pub fn new(required: Requirement, size: u64) -> Result<Self> {
        let sizes = 1..=FiniteLot::MOST_UNITS;
        ensure!(sizes.contains(&size), "`lot_size` must be from 1 to {:e}", *sizes.end() as f64);
        Ok(Self { required, lot: FiniteLot::from_rates(size, required.aql, required.rql)? })
    }

    pub(super) fn defectives(&self, rate: f64) -> u64 {
        (rate * self.lot.size as f64).round() as u64
    }
}

impl Goal for LotGoal {
    fn required(&self) -> Requirement {
        self.required
    }

    fn lot(&self) -> Option<FiniteLot> {
        Some(self.lot)
    }

    /// A board cannot work out missing rows of the table, which limits the failures to be counted.
    fn most_n(&self) -> u64 {
        self.lot.size.min((0.99 * MOST_ROWS as f64 / self.rates()[1]) as u64)
    }

    /// A plan that the limit on rows cuts this short would save little, and take minutes to find.
    fn usual_max_n(&self, looks: Looks) -> Result<u64> {
        let has_room = self.most_n() == self.lot.size
            || 2 * self.smallest_fixed(Looks::every(1))?.n <= self.most_n();
        ensure!(has_room, self.too_long());
        self.times_fixed(if self.lot.good == 0 { 1 } else { 3 }, looks)
    }

    fn rates(&self) -> [f64; 2] {
        [self.lot.good, self.lot.bad].map(|defectives| defectives as f64 / self.lot.size as f64)
    }

    fn ln_bf10(&self, counts: Counts) -> Result<f64> {
        Ok(self.lot.evidence(counts)?.ln_bf10())
    }

    fn boundaries(&self, plan: &Plan) -> Result<Boundaries> {
        let Closing::AcceptUpTo(most) = plan.schedule.closing else {
            anyhow::bail!("a plan for a lot has to end with a verdict");
        };
        let (max_n, batch) = (plan.schedule.max_n, plan.schedule.batch);
        ensure!(max_n <= self.lot.size, "the plan would outlast its lot of {}", self.lot.size);
        ensure!(most + 2 <= MOST_ROWS, self.too_long());
        ensure!(
            batch == 1 || max_n / batch <= MOST_BATCHES,
            "a plan for a lot can have {MOST_BATCHES} batches; raise `batch`, or leave it out"
        );
        let decide = |counts| {
            self.lot.evidence(counts).map_or(Some(Verdict::Fault), |found| plan.judge(found))
        };
        Boundaries::deciding(plan.schedule, most, decide)
    }

    fn operating(&self, boundaries: &Boundaries, rate: f64) -> Result<Operating> {
        Ok(LotLattice::new(boundaries, self.lot.size).at(self.defectives(rate)).operating)
    }

    fn risk(&self, boundaries: &Boundaries, side: usize) -> Result<f64> {
        let lattice = LotLattice::new(boundaries, self.lot.size);
        let found = lattice.without_mean_n([self.lot.good, self.lot.bad][side]).operating;
        Ok([found.for_h1, found.for_h0][side])
    }

    fn tails(&self, n: u64, c: u64, rate: f64) -> Result<[f64; 2]> {
        ensure!(n <= self.lot.size, "the plan would outlast its lot of {}", self.lot.size);
        let mut failures = Distribution::hypergeometric(n, self.defectives(rate), self.lot.size);
        let more = failures.split_off(c as usize + 1);
        Ok([failures.total(), more.total()])
    }

    fn too_long(&self) -> String {
        match self.lot.size {
            size if size == self.most_n() => format!(
                "no plan within a lot of {size} holds these risks; lower `batch` or `allow`"
            ),
            _ => format!(
                "a plan for a lot can count {MOST_ROWS} failures, and this one needs more; \
                 leave out `lot_size`, or move the AQL and the RQL further apart"
            ),
        }
    }
}
