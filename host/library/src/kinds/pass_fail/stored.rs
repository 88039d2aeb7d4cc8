//! A plan on passes and failures, and the form in which a file holds it.

use std::sync::OnceLock;

use anyhow::{Error, Result};
use deciban::sequential::{Closing, FiniteLot, Plan, Schedule};
use serde::{Deserialize, Serialize};

use crate::design::{
    AcceptanceDesign, Basis, Boundaries, Demonstration, EvidenceDesign, Requirement, Risks,
    TableRow,
};
use crate::notation::{hypothesis, write_hypothesis};

/// Charting more rows of an evidence plan would take longer than most logs take without them.
const CHARTED_ROWS: u64 = 20_000;

/// A plan, and the promise that it was designed to keep.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct PassFailPlan {
    /// In a lot, its thresholds apply to the lot's Bayes factor, and not to its own.
    pub plan: Plan,
    /// `None` for a plan that weighs evidence.
    pub acceptance: Option<Acceptance>,
    /// The lot that units are drawn from, if its size is known.
    pub lot: Option<FiniteLot>,
    charted: OnceLock<Boundaries>,
}

/// What an acceptance plan promises, and the table that keeps the promise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The most failures that do not reject at every n up to the maximum.
    pub accept_up_to: u64,
    /// Whether the table decides by itself, rather than following from the thresholds.
    pub mandated: bool,
    /// What was asked for.
    pub requested: Requirement,
    /// The risks that a verdict can claim. With `any_batch`, alpha and beta are upper bounds.
    pub exact: Risks,
    /// From zero failures up.
    pub table: Vec<TableRow>,
    /// Whether the thresholds alone decide. When false it is left out, also of the checksum.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_batch: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    h0: String,
    h1: String,
    bf10: f64,
    bf01: f64,
    min_n: u64,
    max_n: u64,
    batch: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lot: Option<FiniteLot>,
    acceptance: Option<Acceptance>,
}

impl PassFailPlan {
    /// The table, if it decides in place of the thresholds.
    pub fn mandated_table(&self) -> Option<&[TableRow]> {
        self.acceptance.as_ref().filter(|promise| promise.mandated).map(|promise| &*promise.table)
    }

    /// What the plan demonstrates, if it was designed as a demonstration.
    pub fn demonstration(&self) -> Option<Demonstration> {
        let promise = self.acceptance.as_ref().filter(|promise| !promise.mandated)?;
        Demonstration::recognise(&promise.requested, &self.plan, self.lot.map(|lot| lot.size))
    }

    /// All the plan's decisions.
    pub fn boundaries(&self) -> Result<Boundaries> {
        match (&self.acceptance, self.mandated_table()) {
            (_, Some(table)) => Boundaries::from_table(self.plan.schedule, table),
            (Some(promise), _) => {
                promise.requested.drawn_from(self.lot.map(|lot| lot.size))?.boundaries(&self.plan)
            }
            (None, _) => Boundaries::of(&self.plan),
        }
    }

    /// The decisions that are worth working out before a run. That is done once.
    pub(in crate::kinds) fn charted(&self) -> Result<&Boundaries> {
        if let Some(known) = self.charted.get() {
            return Ok(known);
        }
        let found = match self.acceptance {
            Some(_) => self.boundaries()?,
            None => Boundaries::up_to(&self.plan, CHARTED_ROWS)?,
        };
        Ok(self.charted.get_or_init(|| found))
    }

    /// The format of its file, if that is one of the two that hold only this kind of plan.
    pub(crate) fn early_format(&self) -> Option<i64> {
        let is_any_batch = self.plan.schedule.closing == Closing::ThresholdsOnly;
        self.lot.is_none().then_some(if is_any_batch { 2 } else { 1 })
    }

    /// What the checksum covers in those formats.
    pub(crate) fn early_values(&self, max_invalid: u64) -> impl Serialize {
        let Stored { h0, h1, bf10, bf01, min_n, max_n, batch, acceptance, .. } =
            self.clone().into();
        (h0, h1, bf10, bf01, min_n, max_n, batch, max_invalid, acceptance)
    }
}

impl PartialEq for PassFailPlan {
    fn eq(&self, other: &Self) -> bool {
        (self.plan, &self.acceptance, self.lot) == (other.plan, &other.acceptance, other.lot)
    }
}

impl From<&AcceptanceDesign> for PassFailPlan {
    fn from(design: &AcceptanceDesign) -> Self {
        let acceptance = Some(Acceptance {
            accept_up_to: match design.plan.schedule.closing {
                Closing::AcceptUpTo(most) => most,
                _ => design.most_failures(),
            },
            mandated: matches!(design.basis, Basis::Mandated | Basis::Curtailed),
            requested: design.requested,
            exact: design.claimed_risks(),
            table: design.table.clone(),
            any_batch: design.basis == Basis::AnyBatch,
        });
        Self { plan: design.plan, acceptance, lot: design.lot, charted: OnceLock::new() }
    }
}

impl From<&EvidenceDesign> for PassFailPlan {
    fn from(design: &EvidenceDesign) -> Self {
        Self { plan: design.plan, acceptance: None, lot: None, charted: OnceLock::new() }
    }
}

impl From<PassFailPlan> for Stored {
    fn from(PassFailPlan { plan, acceptance, lot, .. }: PassFailPlan) -> Self {
        let Plan { h0, h1, bf10, bf01, schedule: Schedule { min_n, max_n, batch, .. } } = plan;
        let (h0, h1) = (write_hypothesis(&h0), write_hypothesis(&h1));
        Self { h0, h1, bf10, bf01, min_n, max_n, batch, lot, acceptance }
    }
}

impl TryFrom<Stored> for PassFailPlan {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        let Stored { h0, h1, bf10, bf01, min_n, max_n, batch, lot, acceptance } = stored;
        let closing = match &acceptance {
            None => Closing::Undecided,
            Some(promise) if promise.any_batch => Closing::ThresholdsOnly,
            Some(promise) => Closing::AcceptUpTo(promise.accept_up_to),
        };
        let schedule = Schedule { min_n, max_n, batch, closing };
        let plan = Plan { h0: hypothesis(&h0)?, h1: hypothesis(&h1)?, bf10, bf01, schedule };
        Ok(Self { plan, acceptance, lot, charted: OnceLock::new() })
    }
}
