//! The flags that ask for a plan.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use deciban::Hypothesis;

use crate::analysis::Side;
use crate::commands::reading::SelectionArgs;
use crate::design::{Batch, PlanRequest, Stage};
use crate::input::{Input, read_decisions};
use crate::notation;

const ACCEPTANCE: &str = "Acceptance plan";
const DEMONSTRATION: &str = "Reliability or bit-error-rate demonstration";
const MANDATED: &str = "Exact risks of a given table, at --aql and --rql";
const EVIDENCE: &str = "Plan that weighs evidence";

/// An AQL without a unit is taken as a fraction only up to here.
const HIGHEST_BARE_AQL: f64 = 0.1;

#[derive(clap::Args)]
pub struct Flags {
    /// The most units to test [default with stated risks: three times the fixed-size plan's]
    #[arg(long, value_name = "N", value_parser = notation::count)]
    max_n: Option<u64>,
    /// Give no verdict before this many units
    #[arg(long, value_name = "N", default_value = "0", value_parser = notation::count)]
    min_n: u64,
    /// Invalid readings that a run may skip; one more is a fault
    #[arg(long, value_name = "N", default_value = "0", value_parser = notation::count)]
    max_invalid: u64,
    /// Decide only after each this many units; `any` holds the risks for counts of any size
    #[arg(long, value_name = "N|any", default_value = "1", value_parser = batch)]
    batch: Batch,

    /// The failure rate of a good lot, as 0.01, 1% or 100ppm
    #[arg(long, value_name = "RATE", value_parser = aql, help_heading = ACCEPTANCE)]
    aql: Option<f64>,
    /// The failure rate of a bad lot
    #[arg(long, value_name = "RATE", value_parser = notation::rate, help_heading = ACCEPTANCE)]
    rql: Option<f64>,
    /// The highest risk of rejecting a good lot [default: 5%]
    #[arg(long, value_name = "RISK", value_parser = notation::rate, help_heading = ACCEPTANCE)]
    alpha: Option<f64>,
    /// The highest risk of accepting a bad lot [default: 10%]
    #[arg(long, value_name = "RISK", value_parser = notation::rate, help_heading = ACCEPTANCE)]
    beta: Option<f64>,
    /// Use Wald's textbook thresholds, which can miss the stated risks
    #[arg(long, help_heading = ACCEPTANCE)]
    wald: bool,

    /// Show that the failure rate is below this
    #[arg(long, value_name = "RATE", value_parser = notation::rate, help_heading = DEMONSTRATION)]
    below: Option<f64>,
    /// Show that the share of units that pass is above this
    #[arg(long, value_name = "RATE", value_parser = notation::rate, help_heading = DEMONSTRATION)]
    reliability: Option<f64>,
    /// The confidence of the demonstration [default: 95%]
    #[arg(long, value_name = "LEVEL", value_parser = notation::rate, help_heading = DEMONSTRATION)]
    confidence: Option<f64>,
    /// The failures that the demonstration allows [default: 0]
    #[arg(long, value_name = "N", value_parser = notation::count, help_heading = DEMONSTRATION)]
    allow: Option<u64>,

    /// A file with the columns failures, accept_from and reject_until
    #[arg(long, value_name = "FILE", help_heading = MANDATED)]
    pub table: Option<PathBuf>,
    /// Cumulative sample size, acceptance number (# for none) and rejection number of each stage
    #[arg(long, value_name = "N:AC:RE", value_parser = stage, value_delimiter = ',',
          help_heading = MANDATED)]
    stages: Option<Vec<Stage>>,

    /// The null hypothesis about the failure rate
    #[arg(long, value_name = "HYPOTHESIS", value_parser = notation::hypothesis, help_heading = EVIDENCE)]
    h0: Option<Hypothesis>,
    /// The alternative [default: beta(1,1)]
    #[arg(long, value_name = "HYPOTHESIS", value_parser = notation::hypothesis, help_heading = EVIDENCE)]
    h1: Option<Hypothesis>,
    /// Restrict H1 to one side of a point H0
    #[arg(long, help_heading = EVIDENCE)]
    side: Option<Side>,
    /// Stop for H1 at this Bayes factor; inf never does [default: 10]
    #[arg(long, value_name = "FACTOR", value_parser = notation::extended, help_heading = EVIDENCE)]
    bf10: Option<f64>,
    /// Stop for H0 at this Bayes factor in its favour; inf never does [default: 10]
    #[arg(long, value_name = "FACTOR", value_parser = notation::extended, help_heading = EVIDENCE)]
    bf01: Option<f64>,

    #[command(flatten)]
    selection: SelectionArgs,
}

impl Flags {
    pub fn request(&self) -> Result<PlanRequest> {
        let read = |path| read_decisions(Input::open(path)?, &self.selection.get());
        macro_rules! request {
            ($($same:ident)*) => {
                PlanRequest {
                    table: self.table.as_deref().map(read).transpose()?,
                    stages: self.stages.clone(),
                    $($same: self.$same),*
                }
            };
        }
        Ok(request!(
            aql rql alpha beta wald below reliability confidence allow h0 h1 side bf10 bf01
            max_n min_n batch max_invalid
        ))
    }
}

/// Respells each field that the library names, such as `max_n`, as its flag.
pub fn name_flags(error: anyhow::Error) -> anyhow::Error {
    let respell = |(index, part): (usize, &str)| match index % 2 {
        0 => part.into(),
        _ if part.contains(' ') => format!("`{part}`"),
        _ => format!("--{}", part.replace('_', "-").replace('=', " ")),
    };
    anyhow!(format!("{error:#}").split('`').enumerate().map(respell).collect::<String>())
}

fn aql(text: &str) -> Result<f64> {
    let bare = text.trim().parse::<f64>().ok();
    ensure!(
        !bare.is_some_and(|number| number > HIGHEST_BARE_AQL && number.is_finite()),
        "sampling tables write an AQL of {text}% as {text}, so a bare number above \
         {HIGHEST_BARE_AQL} could be a percentage or a fraction. Write the AQL with its % sign"
    );
    notation::rate(text)
}

fn batch(text: &str) -> Result<Batch> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(Batch::Any);
    }
    notation::count(text).map(Batch::Of).map_err(|cause| anyhow!("{cause}, nor `any`"))
}

fn stage(text: &str) -> Result<Stage> {
    let [n, accept, reject] = text.split(':').collect::<Vec<_>>()[..] else {
        bail!("a stage is three numbers, as in 50:0:3");
    };
    let accept = (accept.trim() != "#").then(|| notation::count(accept)).transpose()?;
    Ok(Stage { n: notation::count(n)?, accept, reject: notation::count(reject)? })
}
