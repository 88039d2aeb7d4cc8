//! A plan as C.

use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use deciban::sequential::{Chart, Closing, Edge, LinePlan, Plan, Schedule, Verdict};
use deciban::{Family, Hypothesis, Interval, Region};

use super::{Constant, NOTICE};

/// What the names of a plan's constants start with: an identifier of C.
#[derive(Clone, Debug)]
pub struct Name(pub(super) String);

impl Default for Name {
    fn default() -> Self {
        Self("PLAN".into())
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.chars().all(|next| next.is_ascii_alphanumeric() || next == '_'),
            "a name in C is a letter, followed by letters, digits and underscores"
        );
        Ok(Self(text.into()))
    }
}

/// A header with `NAME_CHART`, and the hypotheses if a plan's thresholds give that chart.
pub fn header(Name(name): &Name, plan: Option<&Plan>, chart: &Chart<Vec<Edge>>) -> String {
    let Schedule { min_n, max_n, batch, closing } = chart.schedule;
    let accept_up_to = match closing {
        Closing::AcceptUpTo(most) => most.to_string(),
        Closing::Undecided => "DECIBAN_WEIGHS_EVIDENCE".into(),
        Closing::ThresholdsOnly => "DECIBAN_THRESHOLDS_ONLY".into(),
    };
    let (unit, rows, count) = (chart.unit, chart.rows, chart.edges.len());
    let edges: String = chart.edges.iter().map(edge).collect();
    let hypotheses = plan.map(|plan| {
        hypothesis(&format!("{name}_H0"), &plan.h0) + &hypothesis(&format!("{name}_H1"), &plan.h1)
    });
    let hypotheses = hypotheses
        .map(|text| format!("\n/* About the failure rate, for deciban_binomial(). */\n{text}"));
    format!(
        "/* {NOTICE} */

#pragma once
#include \"deciban.h\"

static const DecibanEdge {name}_EDGES[] = {{
{edges}}};

/* The plan's decisions in integers, for deciban_start(). */
static const DecibanChart {name}_CHART = {{
    .min_n = {min_n}, .max_n = {max_n}, .batch = {batch}, .accept_up_to = {accept_up_to},
    .unit = {unit}, .rows = {rows}u, .edges = {{{name}_EDGES, {count}}},
}};
{}",
        hypotheses.unwrap_or_default()
    )
}

/// A further constant of such a header.
pub fn beside(Name(name): &Name, constant: &Constant) -> String {
    let (comment, suffix, value) = match *constant {
        Constant::Lot(lot) => {
            ("The chart holds its risks for lots of this size.", "LOT_SIZE", lot.size)
        }
        Constant::TicksPerUnit(ticks) => {
            ("The ticks in one unit of exposure, for deciban_expose().", "TICKS_PER_UNIT", ticks)
        }
    };
    format!("\n/* {comment} */\n#define {name}_{suffix} UINT64_C({value})\n")
}

/// A header with `NAME_LINE`, which watches a line.
pub fn line(
    Name(name): &Name,
    &LinePlan { per_failure, per_pass, threshold }: &LinePlan,
) -> String {
    format!(
        "/* {NOTICE} */

#pragma once
#include \"deciban.h\"

/* When to raise an alarm, for deciban_watch(). */
static const DecibanLinePlan {name}_LINE = {{
    .per_failure = {per_failure}, .per_pass = {per_pass}, .threshold = {threshold},
}};
"
    )
}

fn edge(&Edge { row, start, slope, before, beyond }: &Edge) -> String {
    let zone = |zone: Option<Verdict>| zone.map_or("continue", Verdict::name).to_uppercase();
    format!(
        "    {{{row}, DECIBAN_{}, DECIBAN_{}, {start}, {slope}}},\n",
        zone(before),
        zone(beyond)
    )
}

fn hypothesis(name: &str, hypothesis: &Hypothesis) -> String {
    // C has no literal for infinity, and a rate lies between 0 and 1.
    let finite = |end: f64| end.clamp(f64::MIN, f64::MAX);
    let (family, [first, second, third]) = match hypothesis.family {
        Family::Point(value) => ("POINT", [value, 0.0, 0.0]),
        Family::Beta { a, b } => ("BETA", [a, b, 0.0]),
        Family::Uniform(ends) => ("UNIFORM", [finite(ends.lower), finite(ends.upper), 0.0]),
        Family::Normal { mean, sd } => ("NORMAL", [mean, sd, 0.0]),
        Family::Student { location, scale, df } => ("STUDENT", [location, scale, df]),
    };
    let (region, Interval { lower, upper }) = match hypothesis.region {
        Region::Within(Interval::REAL) => ("ANYWHERE", Interval::UNIT),
        Region::Within(ends) => ("WITHIN", ends),
        Region::Outside(ends) => ("OUTSIDE", ends),
    };
    format!(
        "static const DecibanHypothesis {name} = {{DECIBAN_{family}, {{{first:?}, {second:?}, {third:?}}}, DECIBAN_{region}, {:?}, {:?}}};\n",
        finite(lower),
        finite(upper)
    )
}
