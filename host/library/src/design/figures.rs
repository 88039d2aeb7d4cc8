//! Finished plans with their exact figures. The serialised fields are the JSON of `deciban plan`.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::{FiniteLot, Plan, Schedule};
use serde::Serialize;

use super::acceptance::wald;
use super::curtailed::Candidate;
use super::{
    Boundaries, Characteristic, FixedPlan, Goal, Lattice, Looks, Operating, Requirement, Risks,
    TableRow,
};
use crate::analysis::Hypotheses;
use crate::notation::write_hypothesis;

/// Where an acceptance plan's table comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The narrowest thresholds that hold the risks.
    Calibrated,
    /// Thresholds that hold the risks whenever the plan decides.
    AnyBatch,
    /// Wald's textbook thresholds.
    Wald,
    /// A fixed number of units, with some failures allowed.
    Demonstration,
    /// Somebody else has laid it down.
    Mandated,
    /// A fixed plan that stops once its verdict is certain, where no thresholds do better.
    Curtailed,
}

/// A plan that accepts or rejects a lot at stated risks, beside the usual alternatives.
#[derive(Serialize)]
pub struct AcceptanceDesign {
    #[serde(skip)]
    pub plan: Plan,
    #[serde(skip)]
    pub boundaries: Boundaries,
    pub basis: Basis,
    pub requested: Requirement,
    /// For batches of any size, these are the figures when units come one by one.
    #[serde(flatten)]
    pub performance: Performance,
    pub min_n: u64,
    pub max_n: u64,
    pub batch: u64,
    pub table: Vec<TableRow>,
    pub fixed: FixedPlan,
    pub wald: Performance,
    /// The lot that units are drawn from, if its size is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lot: Option<FiniteLot>,
    /// Always there for a lot, and otherwise on request.
    #[serde(flatten)]
    pub characteristic: Option<Characteristic>,
}

/// A pair of thresholds, and what a plan does with them.
#[derive(Serialize)]
pub struct Performance {
    pub bf10: f64,
    pub bf01: f64,
    #[serde(flatten)]
    pub risks: Risks,
}

impl AcceptanceDesign {
    pub(super) fn of(
        goal: &dyn Goal,
        Candidate { basis, plan, boundaries }: Candidate,
        wants_oc: bool,
    ) -> Result<Self> {
        let (requested, lot) = (goal.required(), goal.lot());
        let Schedule { min_n, max_n, batch, .. } = plan.schedule;
        let performance = |plan: &Plan, boundaries: &Boundaries| {
            let risks = goal.risks(boundaries)?;
            anyhow::Ok(Performance { bf10: plan.bf10, bf01: plan.bf01, risks })
        };
        let textbook = wald(goal, None, Looks { min_n, batch })?;
        // The comparison may have more rows than a plan that is to be stored.
        let textbook_boundaries = match lot {
            Some(_) => goal.boundaries(&textbook)?,
            None => Boundaries::up_to(&textbook, u64::MAX)?,
        };
        let characteristic =
            (wants_oc || lot.is_some()).then(|| Characteristic::of(goal, &boundaries));
        let mut design = Self {
            plan,
            basis,
            requested,
            performance: performance(&plan, &boundaries)?,
            min_n,
            max_n,
            batch,
            table: boundaries.table(),
            fixed: goal.smallest_fixed(Looks::every(1))?,
            wald: performance(&textbook, &textbook_boundaries)?,
            lot,
            characteristic: characteristic.transpose()?,
            boundaries,
        };
        if basis == Basis::Demonstration {
            // At 1e-12 one more sample moves beta by less than the lattice's rounding.
            let FixedPlan { alpha, beta, .. } = goal.fixed(max_n, design.most_failures())?;
            design.performance.risks = Risks { alpha, beta, ..design.performance.risks };
        }
        Ok(design)
    }

    /// What the plan was designed for.
    pub fn goal(&self) -> Result<Box<dyn Goal>> {
        self.requested.drawn_from(self.lot.map(|lot| lot.size))
    }

    /// The risks that a verdict can claim: with batches of any size, only those requested.
    pub fn claimed_risks(&self) -> Risks {
        let (Requirement { alpha, beta, .. }, exact) = (self.requested, self.performance.risks);
        if self.basis == Basis::AnyBatch { Risks { alpha, beta, ..exact } } else { exact }
    }

    /// Whether both risks are within those requested. Wald's and mandated plans can miss them.
    pub fn holds_risks(&self) -> bool {
        let Risks { alpha, beta, .. } = self.claimed_risks();
        alpha <= self.requested.alpha && beta <= self.requested.beta
    }

    /// The most failures that do not reject at every n.
    pub fn most_failures(&self) -> u64 {
        self.table.len() as u64 - 2
    }
}

/// A plan that stops at a Bayes factor, without stated risks.
#[derive(Serialize)]
pub struct EvidenceDesign {
    #[serde(skip)]
    pub plan: Plan,
    #[serde(skip)]
    pub boundaries: Boundaries,
    pub h0: String,
    pub h1: String,
    pub bf10: f64,
    pub bf01: f64,
    pub min_n: u64,
    pub max_n: u64,
    pub batch: u64,
    pub under_h0: Operating,
    pub under_h1: Operating,
}

impl EvidenceDesign {
    pub(super) fn of(plan: Plan) -> Result<Self> {
        let Plan { h0, h1, bf10, bf01, schedule: Schedule { min_n, max_n, batch, .. } } = plan;
        Hypotheses { h0, h1 }.checked(Interval::UNIT)?;
        plan.check()?;
        let boundaries = Boundaries::of(&plan)?;
        let lattice = Lattice::new(&boundaries);
        let (under_h0, under_h1) = (lattice.under(&h0, &h1)?, lattice.under(&h1, &h0)?);
        let (h0, h1) = (write_hypothesis(&h0), write_hypothesis(&h1));
        Ok(Self { plan, boundaries, h0, h1, bf10, bf01, min_n, max_n, batch, under_h0, under_h1 })
    }
}
