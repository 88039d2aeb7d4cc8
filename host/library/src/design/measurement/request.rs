//! What a plan on measurements takes from a request for any plan.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::measurement::{MAX_UNITS, MeasurementPlan};
use serde::Serialize;

use crate::arguments::kinds::Choice;
use crate::design::{Looks, PlanRequest, Requirement};
use crate::input::{Limits, PhysicalUnit, split_unit};
use crate::notation;

/// Nothing is known to be normal further out than this.
const LOWEST_AQL: f64 = 1e-9;
pub(super) const SMALLEST_RISK: f64 = 1e-6;

/// With more, a run could outgrow its place in a station's journal.
const MOST_INVALID: u64 = 10_000;

/// The distribution that measurements are declared to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    /// The normal distribution.
    Normal,
}

impl Choice for Family {
    const NAMES: &[(&str, Self)] = &[("normal", Self::Normal)];
}

/// A known standard deviation as it was written, which may be with a unit.
#[derive(Clone, Debug)]
pub struct Sigma(String);

/// A request that has been checked.
#[derive(Clone)]
pub(super) struct Asked {
    pub stated: Requirement,
    pub limits: Limits,
    /// In the unit of the limits.
    pub sigma: Option<f64>,
    pub looks: Looks,
    /// A whole number of batches.
    pub max_n: Option<u64>,
}

impl FromStr for Sigma {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(notation::number(split_unit(text.trim()).0)? > 0.0, "it must be above 0");
        Ok(Self(text.trim().into()))
    }
}

impl Sigma {
    /// It is converted as a cell of a log would be.
    fn in_unit_of(&self, limits: &Limits) -> Result<f64> {
        let (digits, own) = split_unit(&self.0);
        let power = match (own, &limits.unit) {
            ("", unit) => unit.as_ref().is_none_or(|unit| !unit.has_prefix()).then_some(0),
            (own, unit) => unit.as_ref().and_then(|unit| PhysicalUnit::new(own).exponent_to(unit)),
        };
        let power = power.context("give `sigma` and `within` units that match")?;
        notation::scaled(digits, power).context("`sigma` is out of range")
    }
}

impl Asked {
    pub fn of(request: &PlanRequest) -> Result<Self> {
        let Some(limits) = request.within.clone() else {
            bail!("a plan on measurements needs `within`; either limit may be inf or -inf");
        };
        let (stated, (looks, max_n)) = (request.requirement()?, request.schedule()?);
        let sigma = request.sigma.as_ref().map(|sigma| sigma.in_unit_of(&limits)).transpose()?;
        MeasurementPlan { limits: limits.interval, sigma, good: 1.0, bad: 0.0, centring: 0 }
            .check()?;
        let longest = max_n.unwrap_or(0).max(looks.min_n).max(looks.batch);
        check_rates(stated)?;
        limit(
            stated.alpha.min(stated.beta) >= SMALLEST_RISK,
            format!("an `alpha` and a `beta` from {SMALLEST_RISK:e}"),
        )?;
        limit(
            longest <= MAX_UNITS as u64,
            format!("a `max_n`, `min_n` and `batch` up to {MAX_UNITS}"),
        )?;
        limit(
            request.max_invalid <= MOST_INVALID,
            format!("a `max_invalid` up to {MOST_INVALID}"),
        )?;
        Ok(Self { stated, limits, sigma, looks, max_n })
    }
}

pub(super) fn check_rates(stated: Requirement) -> Result<()> {
    limit(
        stated.aql >= LOWEST_AQL && stated.rql <= 0.5,
        format!("an `aql` from {LOWEST_AQL:e} and an `rql` up to 50%"),
    )
}

fn limit(holds: bool, range: String) -> Result<()> {
    ensure!(holds, "a plan on measurements takes {range}");
    Ok(())
}
