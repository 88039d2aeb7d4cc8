//! Designing plans on measurements that follow a normal distribution.

mod calibration;
mod departures;
mod fixed;
mod lots;
mod problem;
mod recursion;
mod request;
mod simulation;

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::measurement::{Cutoffs, MAX_UNITS, MeasurementPlan};
pub use departures::{Departures, WIDENING};
pub use fixed::FixedSample;
pub use lots::tail;
pub use problem::{in_sds, spread_tails};
pub use request::{Family, Sigma};
use serde::{Deserialize, Serialize};

use self::calibration::Candidate;
use self::lots::{Lot, below_zero, distance_at};
use self::problem::{FEWEST_TO_ACCEPT, Problem};
use self::request::Asked;
use self::simulation::Trial;
use super::{Goal, Looks, PlanRequest, Requirement, Risks, curtailed::never_worse};
use crate::format::{percent, round_up};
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
    pub fixed: FixedSample,
    /// The pass/fail plan for the same request, whose risks hold for any distribution.
    pub pass_fail: Option<Risks>,
    pub departures: Departures,
}

/// How much higher than the figures the risks may be: by three standard errors of a simulation,
/// or, with a known standard deviation, through doubts about it and through rounded readings.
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
    pub rejects: f64,
    pub mean_n: f64,
}

impl Margin {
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
        let textbook = problem.smallest_fixed(Looks::every(1), [stated.alpha, stated.beta])?;
        let fixed = textbook.with_context(too_long)?;
        let Candidate { ln_thresholds, table, risks, margin } =
            self.best_table(&problem, fixed.n)?;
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
            simulated: sigma.is_none() && bf10.is_some(),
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

    /// The calibrated table, unless a fixed plan with the same looks is as short.
    fn best_table(&self, problem: &Problem, textbook_n: u64) -> Result<Candidate> {
        let (Looks { min_n, batch }, budget) = (self.looks, problem.budget());
        let first = min_n.max(FEWEST_TO_ACCEPT).next_multiple_of(batch);
        let fixed = problem.smallest_fixed(Looks { min_n: first, batch }, budget)?;
        let fixed = fixed.with_context(too_long)?;
        let usual = (3 * textbook_n).next_multiple_of(batch).max(fixed.n + batch);
        let max_n = self.max_n.unwrap_or(usual.min(MAX_UNITS as u64 / batch * batch));
        ensure!(max_n >= first, "a plan on measurements needs a `max_n` of {first} or more");
        let closing = problem.balanced(max_n, budget)?;
        if max_n < fixed.n {
            bail!(
                "no plan holds these risks within {max_n} units. They can be held with `max_n` {} \
                 or more; {max_n} units can hold alpha {} and beta {}",
                fixed.n,
                percent(round_up(closing.alpha * self.stated.alpha / budget[0])),
                percent(round_up(closing.beta * self.stated.beta / budget[1]))
            );
        }
        if fixed.n > first {
            let frame = problem.frame(self.looks, max_n, closing.cutoff())?;
            let is_shorter =
                |found: &Candidate| found.risks.asn_aql.max(found.risks.asn_rql) < fixed.n as f64;
            if let Some(found) = problem.calibrate(&frame, fixed.n)?.filter(is_shorter) {
                return Ok(found);
            }
        }
        let FixedSample { n, alpha, beta, .. } = fixed;
        Ok(Candidate {
            ln_thresholds: [f64::INFINITY; 2],
            table: problem.frame(Looks::every(n), n, fixed.cutoff())?.blank,
            risks: Risks { alpha, beta, asn_aql: n as f64, asn_rql: n as f64 },
            margin: problem.set_aside(),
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
        let found = match plan.sigma {
            Some(_) if 2.0 * tail(-limits.lower / 2.0) > rate => return Ok(None),
            Some(_) => recursion::behaviour(&self.cutoffs, -lot.mean, -limits.lower),
            None => Trial { plan: *plan, table: &self.cutoffs, runs: CURVE_RUNS }
                .behaviour(limits, |random| lot.draw(random))?,
        };
        Ok(Some((found, self.problem.fixed_chances(self.fixed.n, self.fixed.k, lot, limits)[0])))
    }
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
