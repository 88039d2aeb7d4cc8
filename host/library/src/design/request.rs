//! Everything that can be asked of a plan, and the design that answers it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use deciban::Hypothesis;
use deciban::sequential::{Closing, Plan};
use serde::Serialize;

use super::GivenTable;
use super::acceptance::{any_batch, wald};
use super::curtailed::{Candidate, never_worse};
use super::measurement::{Family, MeasurementDesign, Sigma};
use super::{
    AcceptanceDesign, Basis, EventsDesign, EvidenceDesign, LineDesign, Looks, MAX_N, Requirement,
    Stage, demonstration, mandated, table_of_stages,
};
use crate::analysis::Side;
use crate::arguments::request;
use crate::input::{Limits, Selection};
use crate::notation;

const DEFAULT_ALPHA: f64 = 0.05;
const DEFAULT_BETA: f64 = 0.10;
const DEFAULT_CONFIDENCE: f64 = 0.95;
const DEFAULT_THRESHOLD: f64 = 10.0;

/// An AQL without a unit is taken as a fraction only up to here.
const HIGHEST_BARE_AQL: f64 = 0.1;

const ACCEPTANCE: &str = "Acceptance plan";
const MEASUREMENTS: &str = "Acceptance plan on measurements";
const DEMONSTRATION: &str = "Reliability or bit-error-rate demonstration";
const MANDATED: &str = "Exact risks of a given table, at the AQL and the RQL";
const EVENTS: &str = "Failures in an exposure, such as hours or boards";
const LINE: &str = "Watching a line for a rise from the AQL to the RQL";
const EVIDENCE: &str = "Plan that weighs evidence";

request! {
    /// A request for a plan. Which fields are given says what kind of plan is meant.
    ///
    /// Rates and risks are fractions.
    pub struct PlanRequest {
        /// The most units to test [default with stated risks: three times the fixed-size plan's]
        max_n: Option<u64> = count("N"),
        /// Give no verdict before this many units
        min_n: u64 = count("N"),
        /// Invalid readings that a run may skip; one more is a fault [default: 0]
        max_invalid: u64 = count("N"),
        /// Decide only after each this many units. With any, the risks hold for counts of any size
        batch: Option<Batch> = text("N|any", parse_batch),

        /// The failure rate of a good lot, as 0.01, 1% or 100ppm
        aql: Option<f64> = number("RATE").checked_unless("events", parse_aql).under(ACCEPTANCE),
        /// The failure rate of a bad lot
        rql: Option<f64> = number("RATE").checked_unless("events", notation::rate).under(ACCEPTANCE),
        /// The highest risk of rejecting a good lot [default: 5%]
        alpha: Option<f64> = rate("RISK").under(ACCEPTANCE),
        /// The highest risk of accepting a bad lot [default: 10%]
        beta: Option<f64> = rate("RISK").under(ACCEPTANCE),
        /// Use Wald's textbook thresholds, which can miss the stated risks
        wald: bool = flag().under(ACCEPTANCE),
        /// The units in the lot. Knowing it shortens the test, also a demonstration
        lot_size: Option<u64> = count("N").under(ACCEPTANCE),
        /// Add the operating characteristic as a table, with AOQ and AOQL; a lot always has it
        oc: bool = flag().under(ACCEPTANCE),

        /// Weigh the measurements themselves, which you declare to follow this distribution
        distribution: Option<Family> = choice::<Family>().under(MEASUREMENTS),
        /// The specification limits, as 73.95,74.05 or 3.2V,inf
        within: Option<Limits> = parsed::<Limits>("LOWER,UPPER").under(MEASUREMENTS),
        /// The standard deviation, if it is known [default: estimated from the run]
        sigma: Option<Sigma> = parsed::<Sigma>("SD").under(MEASUREMENTS),

        /// The mean time between failures of a good and a bad product; or one, to demonstrate it
        mtbf: Vec<f64> = text("GOOD,BAD", notation::extended).list().under(EVENTS),
        /// Take `aql`, `rql` and `below` as failures per unit of exposure
        events: bool = flag().under(EVENTS),
        /// Also give the test's length by the clock, with this many units running at once
        on_test: Option<u64> = count("N").under(EVENTS),

        /// The mean number of units between false alarms
        false_alarm_every: Option<u64> = count("N").under(LINE),

        /// Show that the failure rate is below this
        below: Option<f64> = number("RATE").checked_unless("events", notation::rate).under(DEMONSTRATION),
        /// Show that the share of units that pass is above this
        reliability: Option<f64> = rate("RATE").under(DEMONSTRATION),
        /// The confidence of the demonstration [default: 95%]
        confidence: Option<f64> = rate("LEVEL").under(DEMONSTRATION),
        /// The failures that the demonstration allows [default: 0]
        allow: Option<u64> = count("N").under(DEMONSTRATION),

        /// A file with the columns failures, accept_from and reject_until
        table: Option<GivenTable> = path::<GivenTable>("FILE").under(MANDATED),
        /// Cumulative sample size, acceptance number and rejection number of each stage; # for none
        stages: Option<Vec<Stage>> = text("N:AC:RE,...", parse_stages).under(MANDATED),

        /// The null hypothesis about the failure rate
        h0: Option<Hypothesis> = hypothesis().under(EVIDENCE),
        /// The alternative [default: beta(1,1)]
        h1: Option<Hypothesis> = hypothesis().under(EVIDENCE),
        /// Restrict H1 to one side of a point H0
        side: Option<Side> = choice::<Side>().under(EVIDENCE),
        /// Stop for H1 at this Bayes factor; inf never does [default: 10]
        bf10: Option<f64> = factor().under(EVIDENCE),
        /// Stop for H0 at this Bayes factor in its favour; inf never does [default: 10]
        bf01: Option<f64> = factor().under(EVIDENCE),

        selection: Selection = part().under("Choosing the table's rows").needs("table"),
    }
}

/// How many units there are from one decision to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batch {
    /// Always this many.
    Of(u64),
    /// Any number: the risks hold whenever the plan decides.
    Any,
}

/// A plan with its exact figures.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Design {
    Acceptance(AcceptanceDesign),
    Evidence(EvidenceDesign),
    /// For failures in an exposure.
    Events(EventsDesign),
    /// For watching a line.
    Line(LineDesign),
    /// On normal measurements.
    Measurement(MeasurementDesign),
}

impl Design {
    /// The plan, if it is one that accepts or rejects a lot by counting its failures.
    pub fn acceptance(&self) -> Option<&AcceptanceDesign> {
        if let Self::Acceptance(design) = self { Some(design) } else { None }
    }
}

impl PlanRequest {
    /// Designs the plan. The minimum n is rounded up to whole batches, and the maximum n down.
    pub fn design(&self) -> Result<Design> {
        self.check_fields()?;
        ensure!(self.max_invalid <= MAX_N, "`max_invalid` must be at most {MAX_N}");
        if self.distribution.is_some() {
            return MeasurementDesign::new(self).map(Design::Measurement);
        }
        if self.events || !self.mtbf.is_empty() {
            return EventsDesign::new(self).map(Design::Events);
        }
        if let Some(units) = self.false_alarm_every {
            let Requirement { aql, rql, .. } = self.requirement()?;
            return LineDesign::new(aql, rql, units).map(Design::Line);
        }
        let (looks, max_n) = self.schedule()?;
        let Some(h0) = self.h0 else {
            return self.acceptance(looks, max_n).map(Design::Acceptance);
        };
        let h1 = self.h1.unwrap_or(Hypothesis::beta(1.0, 1.0));
        let h1 = self.side.map_or(Ok(h1), |side| side.restrict(&h0, h1))?;
        let [bf10, bf01] = [self.bf10, self.bf01].map(|given| given.unwrap_or(DEFAULT_THRESHOLD));
        let max_n = max_n.context("a plan without stated risks needs `max_n`")?;
        let schedule = looks.until(max_n, Closing::Undecided);
        EvidenceDesign::of(Plan { h0, h1, bf10, bf01, schedule }).map(Design::Evidence)
    }

    /// Refuses a field that the kind of plan would ignore.
    fn check_fields(&self) -> Result<()> {
        ensure!(
            self.distribution.is_some() || self.within.is_none() && self.sigma.is_none(),
            "a plan on measurements holds its risks only if they are normal, so declare that with \
             `distribution=normal`. A pass/fail plan takes no limits; give them to its run"
        );
        // Each kind by the fields that select it, with the other fields that it takes.
        const KINDS: [(&str, &str); 13] = [
            ("distribution", "aql rql alpha beta within sigma max_n min_n batch"),
            ("h0", "h1 side bf10 bf01 max_n min_n batch batch=any"),
            ("false_alarm_every", "aql rql"),
            ("mtbf=GOOD,BAD", "events alpha beta on_test max_n min_n batch batch=any"),
            ("mtbf=LIMIT", "events confidence allow alpha on_test min_n batch"),
            ("below events", "confidence allow alpha on_test min_n batch"),
            ("events", "aql rql alpha beta on_test max_n min_n batch batch=any"),
            ("below", "confidence allow alpha lot_size oc min_n batch"),
            ("reliability", "confidence allow alpha lot_size oc min_n batch"),
            ("table", "aql rql alpha beta lot_size oc min_n batch"),
            ("stages", "aql rql alpha beta lot_size oc min_n batch"),
            ("wald", "aql rql alpha beta oc max_n min_n batch"),
            ("aql", "rql alpha beta lot_size oc max_n min_n batch batch=any"),
        ];
        macro_rules! given {
            ($($field:ident)*) => { [$((stringify!($field), self.$field.is_some())),*] };
        }
        let fields = given!(
            aql rql alpha beta table stages lot_size on_test false_alarm_every
            below reliability confidence allow h0 h1 side bf10 bf01 max_n distribution within sigma
        );
        let switches = [
            ("wald", self.wald),
            ("oc", self.oc),
            ("events", self.events),
            ("mtbf=LIMIT", self.mtbf.len() == 1),
            ("mtbf=GOOD,BAD", self.mtbf.len() > 1),
            ("min_n", self.min_n > 0),
            ("batch", matches!(self.batch, Some(Batch::Of(units)) if units != 1)),
            ("batch=any", self.batch == Some(Batch::Any)),
        ];
        let given: Vec<_> = fields.iter().chain(&switches).filter(|f| f.1).map(|f| f.0).collect();
        let is_selected =
            |kind: &(&str, &str)| kind.0.split(' ').all(|field| given.contains(&field));
        let Some((kind, takes)) = KINDS.into_iter().find(is_selected) else {
            bail!(
                "give `aql` and `rql` for an acceptance plan, `below` for a demonstration, \
                 `mtbf` for hours on test, \
                 or `h0` and `h1` for a plan that weighs evidence"
            );
        };
        let is_taken =
            |field: &str| kind.split(' ').chain(takes.split(' ')).any(|other| other == field);
        let kind = kind.split(' ').next().unwrap_or(kind);
        match given.into_iter().find(|field| !is_taken(field)) {
            Some(field) => bail!("`{field}` cannot be used with `{kind}`"),
            None => Ok(()),
        }
    }

    pub(super) fn schedule(&self) -> Result<(Looks, Option<u64>)> {
        let batch = if let Some(Batch::Of(units)) = self.batch { units } else { 1 };
        ensure!((1..=MAX_N).contains(&batch), "`batch` must be from 1 to {MAX_N}");
        let limit = self.max_n.unwrap_or(MAX_N);
        ensure!((batch..=MAX_N).contains(&limit), "`max_n` must be from {batch} to {MAX_N}");
        let highest = limit / batch * batch;
        ensure!(self.min_n <= highest, "`min_n` must be at most the maximum n, {highest}");
        let looks = Looks { min_n: self.min_n.next_multiple_of(batch), batch };
        Ok((looks, self.max_n.and(Some(highest))))
    }

    /// The stated rates and risks.
    pub(super) fn requirement(&self) -> Result<Requirement> {
        let (aql, rql) = self.aql.zip(self.rql).context("give both `aql` and `rql`")?;
        let (alpha, beta) =
            (self.alpha.unwrap_or(DEFAULT_ALPHA), self.beta.unwrap_or(DEFAULT_BETA));
        let stated = Requirement { aql, rql, alpha, beta };
        stated.check().map(|()| stated)
    }

    pub(super) fn acceptance(&self, looks: Looks, max_n: Option<u64>) -> Result<AcceptanceDesign> {
        let first_look = looks.batch.max(looks.min_n);
        ensure!(
            self.lot_size.is_none_or(|size| size == 0 || first_look <= size),
            "`batch` and `min_n` put the first decision at {first_look} units, beyond `lot_size`"
        );
        let (stated, shown) = match self.below.or(self.reliability.map(complement)) {
            Some(limit) => {
                self.demonstration(limit, looks).map(|(stated, plan)| (stated, Some(plan)))?
            }
            None => (self.requirement()?, None),
        };
        let goal = &*stated.drawn_from(self.lot_size)?;
        let derived = |basis, plan| {
            anyhow::Ok(Candidate { basis, plan, boundaries: goal.boundaries(&plan)? })
        };
        let staged = self.stages.as_deref().map(table_of_stages).transpose()?;
        let table = self.table.as_ref().map(|table| table.rows(&self.selection)).transpose()?;
        let chosen = if let Some(plan) = shown {
            derived(Basis::Demonstration, plan)?
        } else if let Some(table) = &table.or(staged) {
            let (plan, boundaries) = mandated(&stated, table, looks)?;
            let last = plan.schedule.max_n;
            ensure!(
                self.lot_size.is_none_or(|size| last <= size),
                "the table runs to {last} units, beyond `lot_size`"
            );
            Candidate { basis: Basis::Mandated, plan, boundaries }
        } else if self.batch == Some(Batch::Any) {
            ensure!(self.lot_size.is_none(), "`batch=any` cannot be used with `lot_size`");
            derived(Basis::AnyBatch, any_batch(&stated, max_n, looks)?)?
        } else if self.wald {
            derived(Basis::Wald, wald(goal, max_n, looks)?)?
        } else {
            let max_n = max_n.map_or_else(|| goal.usual_max_n(looks), Ok)?;
            never_worse(goal, max_n.min(goal.most_n() / looks.batch * looks.batch), looks)?
        };
        AcceptanceDesign::of(goal, chosen, self.oc)
    }

    fn demonstration(&self, limit: f64, looks: Looks) -> Result<(Requirement, Plan)> {
        let beta = complement(self.confidence.unwrap_or(DEFAULT_CONFIDENCE));
        ensure!(0.0 < beta && beta <= 0.5, "`confidence` must be from 50% to below 100%");
        let risks = [self.alpha.unwrap_or(DEFAULT_ALPHA), beta];
        demonstration(limit, risks, self.allow.unwrap_or(0), looks, self.lot_size)
    }
}

/// One less a rate that was typed in decimals, rounded so that 1 - 0.9 is exactly 0.1.
pub fn complement(rate: f64) -> f64 {
    ((1.0 - rate) * 1e15).round() / 1e15
}

fn parse_aql(text: &str) -> Result<f64> {
    let bare = text.trim().parse::<f64>().ok();
    ensure!(
        !bare.is_some_and(|number| number > HIGHEST_BARE_AQL && number.is_finite()),
        "sampling tables write an AQL of {text}% as {text}, so a bare number above \
         {HIGHEST_BARE_AQL} could be a percentage or a fraction. Write the AQL with its % sign"
    );
    notation::rate(text)
}

fn parse_batch(text: &str) -> Result<Batch> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(Batch::Any);
    }
    notation::count(text).map(Batch::Of).map_err(|cause| anyhow!("{cause}, nor any"))
}

fn parse_stages(text: &str) -> Result<Vec<Stage>> {
    text.split(',').map(parse_stage).collect()
}

fn parse_stage(text: &str) -> Result<Stage> {
    let [n, accept, reject] = text.split(':').collect::<Vec<_>>()[..] else {
        bail!("a stage is three numbers, as in 50:0:3");
    };
    let number = |text: &str| (text.trim() != "#").then(|| notation::count(text)).transpose();
    Ok(Stage { n: notation::count(n)?, accept: number(accept)?, reject: number(reject)? })
}
