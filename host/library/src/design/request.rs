//! Everything that can be asked of a plan, and the design that answers it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use deciban::Hypothesis;
use deciban::sequential::{Closing, Plan};
use serde::Serialize;

use super::GivenTable;
use super::acceptance::{any_batch, wald};
use super::{
    AcceptanceDesign, Basis, Boundaries, EvidenceDesign, Looks, MAX_N, Requirement, Stage,
    calibrate, demonstration, mandated, table_of_stages,
};
use crate::analysis::Side;
use crate::arguments::request;
use crate::input::Selection;
use crate::notation;

const DEFAULT_ALPHA: f64 = 0.05;
const DEFAULT_BETA: f64 = 0.10;
const DEFAULT_CONFIDENCE: f64 = 0.95;
const DEFAULT_THRESHOLD: f64 = 10.0;

/// An AQL without a unit is taken as a fraction only up to here.
const HIGHEST_BARE_AQL: f64 = 0.1;

const ACCEPTANCE: &str = "Acceptance plan";
const DEMONSTRATION: &str = "Reliability or bit-error-rate demonstration";
const MANDATED: &str = "Exact risks of a given table, at the AQL and the RQL";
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
        batch: Batch = text("N|any", parse_batch),

        /// The failure rate of a good lot, as 0.01, 1% or 100ppm
        aql: Option<f64> = text("RATE", parse_aql).under(ACCEPTANCE),
        /// The failure rate of a bad lot
        rql: Option<f64> = rate("RATE").under(ACCEPTANCE),
        /// The highest risk of rejecting a good lot [default: 5%]
        alpha: Option<f64> = rate("RISK").under(ACCEPTANCE),
        /// The highest risk of accepting a bad lot [default: 10%]
        beta: Option<f64> = rate("RISK").under(ACCEPTANCE),
        /// Use Wald's textbook thresholds, which can miss the stated risks
        wald: bool = flag().under(ACCEPTANCE),

        /// Show that the failure rate is below this
        below: Option<f64> = rate("RATE").under(DEMONSTRATION),
        /// Show that the share of units that pass is above this
        reliability: Option<f64> = rate("RATE").under(DEMONSTRATION),
        /// The confidence of the demonstration [default: 95%]
        confidence: Option<f64> = rate("LEVEL").under(DEMONSTRATION),
        /// The failures that the demonstration allows [default: 0]
        allow: Option<u64> = count("N").under(DEMONSTRATION),

        /// A file with the columns failures, accept_from and reject_until
        table: Option<GivenTable> = path::<GivenTable>("FILE").under(MANDATED),
        /// Cumulative sample size, acceptance number (# for none) and rejection number of each stage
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

impl Default for Batch {
    fn default() -> Self {
        Self::Of(1)
    }
}

/// A plan with its exact figures.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Design {
    Acceptance(AcceptanceDesign),
    Evidence(EvidenceDesign),
}

impl Design {
    pub fn plan(&self) -> &Plan {
        match self {
            Self::Acceptance(design) => &design.plan,
            Self::Evidence(design) => &design.plan,
        }
    }

    pub fn boundaries(&self) -> &Boundaries {
        match self {
            Self::Acceptance(design) => &design.boundaries,
            Self::Evidence(design) => &design.boundaries,
        }
    }
}

impl PlanRequest {
    /// Designs the plan. The minimum n is rounded up to whole batches, and the maximum n down.
    pub fn design(&self) -> Result<Design> {
        self.check_fields()?;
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
        // Each kind by the field that selects it, with the other fields that it takes.
        const KINDS: [(&str, &str); 7] = [
            ("h0", "h1 side bf10 bf01 max_n batch=any"),
            ("below", "confidence allow alpha"),
            ("reliability", "confidence allow alpha"),
            ("table", "aql rql alpha beta"),
            ("stages", "aql rql alpha beta"),
            ("wald", "aql rql alpha beta max_n"),
            ("aql", "rql alpha beta max_n batch=any"),
        ];
        macro_rules! given {
            ($($field:ident)*) => { [$((stringify!($field), self.$field.is_some())),*] };
        }
        let fields = given!(
            aql rql alpha beta table stages below reliability confidence allow
            h0 h1 side bf10 bf01 max_n
        );
        let switches = [("wald", self.wald), ("batch=any", self.batch == Batch::Any)];
        let given: Vec<_> = fields.iter().chain(&switches).filter(|f| f.1).map(|f| f.0).collect();
        let Some((kind, takes)) = KINDS.into_iter().find(|kind| given.contains(&kind.0)) else {
            bail!(
                "give `aql` and `rql` for an acceptance plan, `below` for a demonstration, \
                 or `h0` and `h1` for a plan that weighs evidence"
            );
        };
        let is_taken = |field: &str| field == kind || takes.split(' ').any(|other| other == field);
        match given.into_iter().find(|field| !is_taken(field)) {
            Some(field) => bail!("`{field}` cannot be used with `{kind}`"),
            None => Ok(()),
        }
    }

    fn schedule(&self) -> Result<(Looks, Option<u64>)> {
        let batch = if let Batch::Of(units) = self.batch { units } else { 1 };
        ensure!((1..=MAX_N).contains(&batch), "`batch` must be from 1 to {MAX_N}");
        let limit = self.max_n.unwrap_or(MAX_N);
        ensure!((batch..=MAX_N).contains(&limit), "`max_n` must be from {batch} to {MAX_N}");
        let highest = limit / batch * batch;
        ensure!(self.min_n <= highest, "`min_n` must be at most the maximum n, {highest}");
        ensure!(self.max_invalid <= MAX_N, "`max_invalid` must be at most {MAX_N}");
        let looks = Looks { min_n: self.min_n.next_multiple_of(batch), batch };
        Ok((looks, self.max_n.and(Some(highest))))
    }

    fn acceptance(&self, looks: Looks, max_n: Option<u64>) -> Result<AcceptanceDesign> {
        let alpha = self.alpha.unwrap_or(DEFAULT_ALPHA);
        let derived =
            |basis, stated, plan| AcceptanceDesign::of(basis, stated, plan, Boundaries::of(&plan)?);
        if let Some(limit) = self.below.or(self.reliability.map(complement)) {
            let beta = complement(self.confidence.unwrap_or(DEFAULT_CONFIDENCE));
            ensure!(0.0 < beta && beta <= 0.5, "`confidence` must be from 50% to below 100%");
            let allowed = self.allow.unwrap_or(0);
            let (stated, plan) = demonstration(limit, [alpha, beta], allowed, looks)?;
            return derived(Basis::Demonstration, stated, plan);
        }
        let (aql, rql) = self.aql.zip(self.rql).context("give both `aql` and `rql`")?;
        let stated = Requirement { aql, rql, alpha, beta: self.beta.unwrap_or(DEFAULT_BETA) };
        stated.check()?;
        let staged = self.stages.as_deref().map(table_of_stages).transpose()?;
        let table = self.table.as_ref().map(|table| table.rows(&self.selection)).transpose()?;
        if let Some(table) = &table.or(staged) {
            let (plan, boundaries) = mandated(&stated, table, looks)?;
            return AcceptanceDesign::of(Basis::Mandated, stated, plan, boundaries);
        }
        let (basis, plan) = match (self.batch, self.wald) {
            (Batch::Any, _) => (Basis::AnyBatch, any_batch(&stated, max_n, looks)?),
            (_, true) => (Basis::Wald, wald(&stated, max_n, looks)?),
            _ => {
                let max_n = max_n.map_or_else(|| stated.usual_max_n(looks), Ok)?;
                (Basis::Calibrated, calibrate(&stated, max_n, looks)?)
            }
        };
        derived(basis, stated, plan)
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
    let accept = (accept.trim() != "#").then(|| notation::count(accept)).transpose()?;
    Ok(Stage { n: notation::count(n)?, accept, reject: notation::count(reject)? })
}
