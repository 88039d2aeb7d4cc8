//! Plans on measurements, as files hold them and runs use them.

mod findings;

use anyhow::{Result, bail, ensure};
use deciban::sequential::Counts;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan, Sums};
use deciban::{Binomial, Evidence, Hypothesis, Interval, bayes_factor};
use deciban_station::{AnyState, Progress};
use serde::{Deserialize, Serialize};

use super::{Findings, Kind, Sketch, Test};
use crate::design::measurement::{Departures, Look, Margin, MeasurementDesign, alpha_of};
use crate::design::{Requirement, Risks};
use crate::format::{at_most, exact, row, significant, stated_rate};
use crate::input::{Criterion, Limits};
use crate::inspection::{Rest, RunSummary};
use crate::plan_source::{self, Language};
use crate::plot::{Figure, Point, evidence, measurement};

/// What has to be kept of a plan on measurements. The order of the fields is its checksum's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeasuredPlan {
    #[serde(with = "as_text")]
    within: Limits,
    sigma: Option<f64>,
    good: f64,
    bad: f64,
    centring: u16,
    bf10: Option<f64>,
    bf01: Option<f64>,
    requested: Requirement,
    risks: Risks,
    margin: Margin,
    departures: Departures,
    /// The [`Cutoffs`] for n = 1, 2 and so on.
    table: Vec<[i32; 4]>,
}

impl From<&MeasurementDesign> for MeasuredPlan {
    fn from(design: &MeasurementDesign) -> Self {
        let MeasurementPlan { sigma, good, bad, centring, .. } = design.plan;
        let MeasurementDesign { bf10, bf01, requested, risks, margin, departures, .. } = *design;
        let (within, table) =
            (design.limits.clone(), design.cutoffs.iter().map(|&row| row.into()).collect());
        Self {
            within,
            sigma,
            good,
            bad,
            centring,
            bf10,
            bf01,
            requested,
            risks,
            margin,
            departures,
            table,
        }
    }
}

impl MeasuredPlan {
    fn plan(&self) -> MeasurementPlan {
        let Self { sigma, good, bad, centring, .. } = *self;
        MeasurementPlan { limits: self.within.interval, sigma, good, bad, centring }
    }

    fn cutoffs(&self) -> Vec<Cutoffs> {
        self.table.iter().map(|&row| row.into()).collect()
    }

    /// Whether the figures are those of a design in which failures did not count, as in format 3.
    pub(crate) fn is_early(&self) -> bool {
        self.departures.skewed.is_none()
    }

    /// Counting failures only lowers beta, so that of an early plan still holds.
    fn claimed_beta(&self) -> f64 {
        self.margin.added_to(self.risks).beta
    }

    /// It raises alpha, so that of an early plan is simulated anew.
    fn claimed_alpha(&self) -> Result<f64> {
        if self.is_early() {
            return alpha_of(self.requested, &self.plan(), &self.cutoffs());
        }
        Ok(self.margin.added_to(self.risks).alpha)
    }

    /// The points (n, distance) of a run that went through `states`.
    fn distances(&self, states: &[AnyState]) -> Vec<Point> {
        let point = |sums: Sums| Some((f64::from(sums.n), self.plan().distance_of(&sums)?));
        states.iter().filter_map(|&state| point(sums(state)?)).collect()
    }
}

impl Kind for MeasuredPlan {
    fn check(&self) -> Result<()> {
        self.requested.check()?;
        Ok(MeasurementMonitor::new(self.plan(), self.cutoffs()).map(drop)?)
    }

    fn test(&self, edges: usize, _: Option<Interval>) -> Result<Test> {
        let (max_n, room) = (self.table.len(), edges.saturating_mul(2));
        ensure!(
            max_n <= room,
            "the plan's table runs to n = {max_n}, and the board has room for {room}; lower `max_n`"
        );
        Ok(Test::Measured(MeasurementMonitor::unstarted(self.plan(), self.cutoffs().into())))
    }

    fn source(&self, language: &Language) -> Result<String> {
        let (plan, table) = (self.plan(), self.cutoffs());
        Ok(match language {
            Language::Rust => plan_source::measurement::rust(&plan, &table, &self.within),
            Language::C(name) => plan_source::measurement::c(name, &plan, &table, &self.within),
        })
    }

    fn criterion(&self, given: &Criterion) -> Result<Criterion> {
        let within = &self.within;
        match given {
            Criterion::Words { pass, fail } if pass.is_empty() && fail.is_empty() => {}
            Criterion::Within(limits) | Criterion::Values(limits) => {
                ensure!(
                    limits == within,
                    "the plan has its own limits, {within}; leave out `within`"
                )
            }
            _ => bail!("this plan takes a measurement of each unit, and neither words nor counts"),
        }
        Ok(Criterion::Values(within.clone()))
    }

    fn limits(&self) -> Option<&Limits> {
        Some(&self.within)
    }

    fn evidence(&self, state: AnyState) -> Option<Evidence> {
        self.plan().evidence_of(&sums(state)?)
    }

    /// Units outside the limits speak against a lot whatever its distribution is.
    fn weigh_whole(&self, Counts { n, failures }: Counts) -> Option<f64> {
        let [h0, h1] = [self.requested.aql, self.requested.rql].map(Hypothesis::point);
        bayes_factor(&Binomial::new(failures, n).ok()?, &h0, &h1).ok().map(Evidence::ln_bf10)
    }

    fn contradiction(&self, at_stop: &Progress, rest: &Rest) -> Option<String> {
        findings::contradiction(self, &sums(at_stop.counts)?, rest)
    }

    fn beta(&self) -> Option<f64> {
        Some(self.claimed_beta())
    }

    fn findings(&self, run: &RunSummary) -> Result<Findings> {
        findings::of(self, run)
    }

    fn purpose(&self) -> String {
        let [aql, rql] = [self.requested.aql, self.requested.rql].map(stated_rate);
        format!("for AQL {aql} and RQL {rql}, on normal measurements")
    }

    fn stops(&self) -> String {
        format!("Stops as its table of distances says, by n = {}.", self.table.len())
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let [aql, rql] = [self.requested.aql, self.requested.rql].map(stated_rate);
        let alpha = at_most(self.claimed_alpha().unwrap_or(1.0));
        let (beta, unit) = (at_most(self.claimed_beta()), self.within.suffix());
        let sd =
            self.sigma.map_or("unknown".into(), |sigma| format!("known, {}{unit}", exact(sigma)));
        let thresholds = self.bf01.zip(self.bf10).map(|(bf01, bf10)| {
            let [good, bad] = [bf01, bf10].map(|odds| significant(odds, 4));
            row![
                "Thresholds",
                format!("{good} to 1 for the AQL accepts; {bad} to 1 for the RQL rejects")
            ]
        });
        let rows = [
            row!["Measurements", format!("normal, with limits {}", self.within)],
            row!["Standard deviation", sd],
            row!["AQL", format!("{aql}, rejected with a risk of at most {alpha} (alpha)")],
            row!["RQL", format!("{rql}, accepted with a risk of at most {beta} (beta)")],
            row!["Maximum n", self.table.len()],
        ];
        rows.into_iter().chain(thresholds).collect()
    }

    fn chart(&self, run: &RunSummary, notes: Vec<String>) -> Result<Figure> {
        Ok(measurement::chart(&self.plan(), &self.cutoffs(), &self.distances(&run.path), notes))
    }

    fn history(&self, run: &RunSummary, notes: Vec<String>) -> Option<Figure> {
        let step =
            |&state: &AnyState| Some((state.counts().n as f64, self.evidence(state)?.ln_bf10()));
        let steps: Vec<_> = run.path.iter().filter_map(step).collect();
        evidence::against_n(&steps, self.bf10.zip(self.bf01).map(Into::into), ["RQL", "AQL"], notes)
    }

    fn sketch(&self, states: &[AnyState]) -> Sketch {
        let looks = Look::all(&self.cutoffs());
        let border = |cutoff: fn(&Look) -> Option<f64>| {
            looks.iter().filter_map(|look| Some((look.n as f64, cutoff(look)?))).collect()
        };
        Sketch {
            axes: ["n", "distance"],
            longest: self.table.len() as f64,
            path: self.distances(states),
            stops: [
                ("accept", border(|look| look.accept_from)),
                ("reject", border(|look| look.reject_below)),
            ],
        }
    }
}

fn sums(state: AnyState) -> Option<Sums> {
    if let AnyState::Measured(sums) = state { Some(sums) } else { None }
}

/// Limits are stored as they are typed, with their unit.
mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::input::Limits;

    pub fn serialize<S: Serializer>(limits: &Limits, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&limits.to_string())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Limits, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
