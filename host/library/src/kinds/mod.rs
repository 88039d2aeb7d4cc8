//! The kinds of plan. Files, runs, records, boards and reports reach each of them through [`Kind`].

mod amount;
mod events;
mod line;
mod measurement;
mod pass_fail;

use std::sync::Arc;

use anyhow::{Result, bail};
use deciban::sequential::measurement::Cutoffs;
use deciban::sequential::{ChartedPlan, Counts, Edge};
use deciban::{Evidence, Interval};
use deciban_station::{AnyState, AnyTest, Progress};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::amount::Amount;
pub use self::events::EventsPlan;
pub use self::measurement::MeasuredPlan;
pub use self::pass_fail::{Acceptance, PassFailPlan};
use crate::design::{Design, LineWatch};
use crate::input::{Criterion, Limits};
use crate::inspection::{Drift, Rest, RunSummary};
use crate::plan_source::Language;
use crate::plot::{Figure, Point};

/// A test of any kind, with its table in memory.
pub type Test = AnyTest<ChartedPlan<Vec<Edge>>, Arc<[Cutoffs]>>;

/// A plan of any kind, as its file holds it. A new kind is a new last variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnyPlan {
    /// On passes and failures, from a process or from one lot.
    PassFail(PassFailPlan),
    /// On failures in an exposure.
    Events(EventsPlan),
    /// For watching a line.
    Line(LineWatch),
    /// On normal measurements.
    Measurement(MeasuredPlan),
}

impl AnyPlan {
    /// What has to be kept of a design.
    pub fn of(design: &Design) -> Self {
        match design {
            Design::Acceptance(design) => Self::PassFail(design.into()),
            Design::Evidence(design) => Self::PassFail(design.into()),
            Design::Events(design) => Self::Events(design.into()),
            Design::Line(design) => Self::Line(design.watch),
            Design::Measurement(design) => Self::Measurement(design.into()),
        }
    }

    /// All that the rest of the program needs of it.
    pub fn kind(&self) -> &dyn Kind {
        match self {
            Self::PassFail(plan) => plan,
            Self::Events(plan) => plan,
            Self::Line(plan) => plan,
            Self::Measurement(plan) => plan,
        }
    }
}

/// What differs from one kind of plan to the next.
#[allow(unused_variables)]
pub trait Kind {
    /// Refuses a plan from a file whose numbers do not belong together.
    fn check(&self) -> Result<()>;

    /// The test, not yet started, for a board with room for `edges` and a sensor with `limits`.
    fn test(&self, edges: usize, limits: Option<Interval>) -> Result<Test>;

    /// The plan as constants for other people's firmware.
    fn source(&self, language: &Language) -> Result<String>;

    /// How a log is to be read, given what the user has said about it.
    fn criterion(&self, given: &Criterion) -> Result<Criterion> {
        if let Criterion::Exposure(_) = given {
            bail!("`exposure` needs a plan from `mtbf` or `events`, and this one counts units");
        }
        Ok(given.clone())
    }

    /// The specification limits, if they are part of the plan.
    fn limits(&self) -> Option<&Limits> {
        None
    }

    /// The Bayes factor in this state.
    fn evidence(&self, state: AnyState) -> Option<Evidence>;

    /// How much further a run that goes on has to get without a failure, to be accepted.
    fn to_accept(&self, state: AnyState) -> Option<Amount> {
        None
    }

    /// The log Bayes factor for the RQL in all of a file, which can overturn an `accept`.
    fn weigh_whole(&self, whole: Counts) -> Option<f64> {
        None
    }

    /// A sentence on anything else in all of a file that overturns an `accept`.
    fn contradiction(&self, at_stop: &Progress, rest: &Rest) -> Option<String> {
        None
    }

    /// The chance that a lot at the RQL is accepted, if the plan states one.
    fn beta(&self) -> Option<f64> {
        None
    }

    /// Why a row of counts was refused. `sizes` are the first row's, and one that differs from it.
    fn misfit(&self, sizes: [Option<u64>; 2]) -> String {
        "this plan has to see the units one by one, and a row of counts hides their order".into()
    }

    /// What a run has shown. The summary is complete but for these findings.
    fn findings(&self, run: &RunSummary) -> Result<Findings>;

    /// The two hypotheses, and their Bayes factor.
    fn names(&self) -> [&'static str; 3] {
        ["AQL", "RQL", "RQL:AQL"]
    }

    /// What the plan is for, as the end of a sentence.
    fn purpose(&self) -> String;

    /// A sentence on where it stops.
    fn stops(&self) -> String;

    /// Its particulars for a run's report, each a name and a value.
    fn rows(&self) -> Vec<Vec<String>>;

    /// The run between the plan's boundaries.
    fn chart(&self, run: &RunSummary, notes: Vec<String>) -> Result<Figure>;

    /// The run's Bayes factor as it grew, unless the chart shows just that.
    fn history(&self, run: &RunSummary, notes: Vec<String>) -> Option<Figure> {
        None
    }

    /// The chart in a form for a terminal, of a run that went through `states`.
    fn sketch(&self, states: &[AnyState]) -> Sketch;
}

/// What a kind of plan adds to the summary of a run. The fields are those of [`RunSummary`].
#[derive(Default)]
#[allow(missing_docs)]
pub struct Findings {
    pub rate: Option<f64>,
    pub rate_lower: Option<f64>,
    pub rate_upper: Option<f64>,
    pub drift: Option<Drift>,
    pub details: Map<String, Value>,
    pub claims: Vec<String>,
    pub cautions: Vec<String>,
}

/// A run and its plan's boundaries as bare points.
pub struct Sketch {
    /// The names of x and y.
    pub axes: [&'static str; 2],
    /// No run goes beyond this x.
    pub longest: f64,
    /// The run.
    pub path: Vec<Point>,
    /// The points at which it would stop for H0 and for H1, each with the verdict's name.
    pub stops: [(&'static str, Vec<Point>); 2],
}
