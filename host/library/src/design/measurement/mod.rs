//! Designing plans on measurements that follow a normal distribution.

mod calibration;
mod choice;
mod count;
mod departures;
mod fixed;
mod lots;
mod problem;
mod request;
mod simulation;

use anyhow::{Context, Result};
pub use count::raised_count_threshold;
use deciban::sequential::measurement::{Cutoffs, MAX_UNITS, MeasurementPlan};
pub use departures::{Departures, WIDENING};
pub use fixed::FixedSample;
pub use lots::tail;
pub use problem::{in_sds, spread_tails};
pub use request::{Family, Sigma};
use serde::{Deserialize, Serialize};

use self::calibration::Candidate;
use self::choice::Choice;
use self::lots::{Lot, below_zero, distance_at};
use self::problem::Problem;
use self::request::Asked;
use self::simulation::Trial;
use super::{Goal, Looks, PlanRequest, Requirement, Risks, curtailed::never_worse};
use crate::input::Limits;

/// Runs for each point of a simulated curve, which is then good to about one percentage point.
const CURVE_RUNS: u32 = 2_500;

/// A plan on measurements with its figures. The serialised fields are the JSON of `deciban plan`.
#[derive(Serialize)]
pub struct MeasurementDesign {
    #[serde(skip)]
    pub plan: MeasurementPlan,
    #[serde(skip)]
    pub cutoffs: Vec<Cutoffs>,
    #[serde(skip)]
    pub limits: Limits,
    #[serde(skip)]
    problem: Problem,
    pub distribution: Family,
    pub within: String,
    pub sigma: Option<f64>,
    pub requested: Requirement,
    /// The thresholds, unless the plan is one of a fixed size.
    pub bf10: Option<f64>,
    pub bf01: Option<f64>,
    /// Each at the split between two limits that makes it highest.
    #[serde(flatten)]
    pub risks: Risks,
    pub margin: Margin,
    pub simulated: bool,
    pub min_n: u64,
    pub max_n: u64,
    pub batch: u64,
    pub table: Vec<Look>,
    /// The textbook plan of a fixed size, which does not count failures.
    pub fixed: FixedSample,
    /// The pass/fail plan for the same request, whose risks hold for any distribution.
    pub pass_fail: Option<Risks>,
    pub departures: Departures,
}

/// How much higher than the figures the risks may be: by three standard errors of their simulation,
/// through rounded readings, and through doubts about a known standard deviation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Margin {
    pub alpha: f64,
    pub beta: f64,
}

/// The distances that decide at one n, in standard deviations.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Look {
    pub n: u64,
    pub accept_from: Option<f64>,
    pub reject_below: Option<f64>,
}

/// What a plan does with some kind of lot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Behaviour {
    pub accepts: f64,
    pub mean_n: f64,
}

impl Margin {
    /// What raises `risks` to these `claims`.
    fn up_to([alpha, beta]: [f64; 2], risks: Risks) -> Self {
        Self { alpha: alpha - risks.alpha, beta: beta - risks.beta }
    }

    /// The risks that a verdict can claim.
    pub fn added_to(self, risks: Risks) -> Risks {
        Risks { alpha: risks.alpha + self.alpha, beta: risks.beta + self.beta, ..risks }
    }
}

impl Look {
    /// The rows of `table` that can decide.
    pub fn all(table: &[Cutoffs]) -> Vec<Self> {
        let cutoff = |entry: i32, none| (entry != none).then(|| in_sds(entry));
        let looks = (1..).zip(table).map(|(n, row)| Self {
            n,
            accept_from: cutoff(row.accept_from, Cutoffs::NONE.accept_from),
            reject_below: cutoff(row.reject_below, Cutoffs::NONE.reject_below),
        });
        looks.filter(|look| look.accept_from.or(look.reject_below).is_some()).collect()
    }
}

impl Asked {
    fn design(&self) -> Result<MeasurementDesign> {
        let (Self { stated, sigma, looks, .. }, limits) = (self.clone(), self.limits.interval);
        let problem = Problem::new(stated, limits, sigma)?;
        let textbook = problem.smallest_fixed(Looks::every(1), |risks| risks)?;
        let fixed = textbook.with_context(too_long)?;
        let Candidate { ln_thresholds, table, risks, margin } =
            Choice::new(&problem, looks)?.best(self.max_n, fixed.n)?;
        let [bf10, bf01] = ln_thresholds.map(|ln| ln.is_finite().then(|| ln.exp()));
        Ok(MeasurementDesign {
            plan: MeasurementPlan { limits, sigma, ..problem.plan },
            limits: self.limits.clone(),
            distribution: Family::Normal,
            within: self.limits.to_string(),
            sigma,
            requested: stated,
            bf10,
            bf01,
            risks,
            margin,
            simulated: true,
            min_n: looks.min_n,
            max_n: table.len() as u64,
            batch: looks.batch,
            table: Look::all(&table),
            fixed,
            pass_fail: pass_fail(stated, looks).ok(),
            departures: problem.departures(&table)?,
            cutoffs: table,
            problem,
        })
    }
}

impl MeasurementDesign {
    pub(super) fn new(request: &PlanRequest) -> Result<Self> {
        Asked::of(request)?.design()
    }

    /// Whether the risks depend on how a lot's failures are split between the limits.
    pub fn has_splits(&self) -> bool {
        self.problem.pairs.len() > 1
    }

    /// What the plan does with a normal lot of this failure rate, if there can be one, and how
    /// often the fixed plan accepts it. A centred lot is asked for only if [`Self::has_splits`].
    pub fn at(&self, rate: f64, is_centred: bool) -> Result<Option<(Behaviour, f64)>> {
        let Problem { plan, pairs, .. } = &self.problem;
        let centred = is_centred.then(|| below_zero(2.0 * distance_at(rate / 2.0)));
        let limits = centred.unwrap_or(pairs[0].limits);
        let lot = Lot::at(rate, 1.0, limits);
        if plan.sigma.is_some() && 2.0 * tail(-limits.lower / 2.0) > rate {
            return Ok(None);
        }
        let trial = Trial { plan: *plan, table: &self.cutoffs, runs: CURVE_RUNS };
        let found = trial.behaviour(limits, |random| lot.draw(random))?;
        Ok(Some((found, self.problem.fixed_chances(self.fixed.n, self.fixed.k, lot, limits)[0])))
    }
}

/// The most that the alpha of a table can be, whatever it was designed for.
pub fn alpha_of(stated: Requirement, plan: &MeasurementPlan, table: &[Cutoffs]) -> Result<f64> {
    request::check_rates(stated)?;
    let problem = Problem::new(stated, plan.limits, plan.sigma)?;
    let (risks, margin) = problem.figures(table, problem.runs(table.len() as u64 / 3), 1)?;
    Ok(margin.added_to(risks).alpha)
}

fn pass_fail(stated: Requirement, looks: Looks) -> Result<Risks> {
    stated.risks(&never_worse(&stated, stated.usual_max_n(looks)?, looks)?.boundaries)
}

fn too_long() -> String {
    format!(
        "telling these rates apart takes more than {MAX_UNITS} measurements; move the AQL and the \
         RQL further apart, or raise the risks"
    )
}
