//! A plan on measurements as Rust and as C.

use deciban::Interval;
use deciban::sequential::measurement::{Cutoffs, MeasurementPlan};

use super::rust::float;
use super::{NOTICE, Name};
use crate::input::Limits;

/// A Rust module with the constants `PLAN` and `TABLE`.
pub fn rust(plan: &MeasurementPlan, table: &[Cutoffs], limits: &Limits) -> String {
    let MeasurementPlan { sigma, good, bad, centring, .. } = *plan;
    let [lower, upper] = [plan.limits.lower, plan.limits.upper].map(float);
    let row = |&Cutoffs { reject_below, accept_from, least_spread, most_spread }: &Cutoffs| {
        format!(
            "    Cutoffs {{ reject_below: {reject_below}, accept_from: {accept_from}, \
             least_spread: {least_spread}, most_spread: {most_spread} }},\n"
        )
    };
    let (rows, unit): (String, _) = (table.iter().map(row).collect(), unit(limits));
    format!(
        "// {NOTICE}

use deciban::sequential::measurement::{{Cutoffs, MeasurementPlan}};

/// The test, for `MeasurementMonitor::new(PLAN, TABLE)`. Values have to be normal{unit}.
#[allow(clippy::approx_constant)]
pub const PLAN: MeasurementPlan = MeasurementPlan {{
    limits: deciban::Interval::new({lower}, {upper}),
    sigma: {sigma:?},
    good: {good:?},
    bad: {bad:?},
    centring: {centring},
}};

/// Its decisions for n = 1, 2 and so on.
#[rustfmt::skip]
pub const TABLE: &[Cutoffs] = &[
{rows}];
"
    )
}

/// A C header with `NAME_MEASUREMENTS`.
pub fn c(name: &Name, plan: &MeasurementPlan, table: &[Cutoffs], limits: &Limits) -> String {
    let MeasurementPlan { limits: Interval { lower, upper }, good, bad, centring, .. } = *plan;
    // C has no literal for infinity.
    let [lower, upper] = [lower, upper].map(|end| end.clamp(f64::MIN, f64::MAX));
    let row = |&Cutoffs { reject_below, accept_from, least_spread, most_spread }: &Cutoffs| {
        format!("    {{{reject_below}, {accept_from}, {least_spread}, {most_spread}}},\n")
    };
    let (rows, unit): (String, _) = (table.iter().map(row).collect(), unit(limits));
    let (name, sigma, count) = (&name.0, plan.sigma.unwrap_or(0.0), table.len());
    format!(
        "/* {NOTICE} */

#pragma once
#include \"deciban.h\"

static const DecibanCutoffs {name}_CUTOFFS[] = {{
{rows}}};

/* The test, for deciban_start_measuring(). Values have to be normal{unit}. */
static const DecibanMeasurementPlan {name}_MEASUREMENTS = {{
    .lower = {lower:?}, .upper = {upper:?}, .sigma = {sigma:?},
    .good = {good:?}, .bad = {bad:?}, .centring = {centring},
    .table = {{{name}_CUTOFFS, {count}}},
}};
"
    )
}

/// A clause for a comment, which no unit can end early.
fn unit(limits: &Limits) -> String {
    let is_plain = |c: char| !c.is_control() && c != '*' && c != '\\';
    let unit = limits.unit.as_ref().map(|unit| unit.text().replace(|c| !is_plain(c), " "));
    unit.map(|unit| format!(", and in {unit}")).unwrap_or_default()
}
