//! A plan as Rust.

use deciban::sequential::{Chart, Edge, FiniteLot, LinePlan, Plan, Schedule, Verdict};
use deciban::{Family, Hypothesis, Region};

use super::{Constant, NOTICE};

/// A Rust module with the constant `CHART`, and `PLAN` if a plan's thresholds give that chart.
pub fn module(plan: Option<&Plan>, chart: &Chart<Vec<Edge>>) -> String {
    let Schedule { min_n, max_n, batch, closing } = chart.schedule;
    let (unit, rows) = (chart.unit, chart.rows);
    let edges: String = chart.edges.iter().map(edge).collect();
    let plan = plan.map(constant).unwrap_or_default();
    format!(
        "// {NOTICE}

use deciban::sequential::{{Chart, Closing, Edge, Schedule, Verdict}};

const SCHEDULE: Schedule =
    Schedule {{ min_n: {min_n}, max_n: {max_n}, batch: {batch}, closing: Closing::{closing:?} }};
{plan}
/// The plan's decisions in integers, for `Monitor::constant(|| &CHART)`.
#[rustfmt::skip]
pub const CHART: Chart = Chart {{ schedule: SCHEDULE, unit: {unit}, rows: {rows}, edges: &[
{edges}] }};
"
    )
}

/// A further constant of such a module.
pub fn beside(constant: &Constant) -> String {
    match *constant {
        Constant::Lot(FiniteLot { size, good, bad }) => format!(
            "
/// The lot that the chart is for. `LOT.evidence(monitor.counts())` is its Bayes factor.
#[allow(dead_code)]
pub const LOT: deciban::sequential::FiniteLot =
    deciban::sequential::FiniteLot {{ size: {size}, good: {good}, bad: {bad} }};
"
        ),
        Constant::TicksPerUnit(ticks) => format!(
            "
/// The ticks in one unit of exposure, for `monitor.expose(ticks, failures)`.
#[allow(dead_code)]
pub const TICKS_PER_UNIT: u64 = {ticks};
"
        ),
    }
}

/// A Rust module with the constant `PLAN`, which watches a line.
pub fn line(&LinePlan { per_failure, per_pass, threshold }: &LinePlan) -> String {
    format!(
        "// {NOTICE}

/// When to raise an alarm, for `LineMonitor::new(PLAN)`.
pub const PLAN: deciban::sequential::LinePlan = deciban::sequential::LinePlan {{
    per_failure: {per_failure},
    per_pass: {per_pass},
    threshold: {threshold},
}};
"
    )
}

fn constant(plan: &Plan) -> String {
    let (h0, h1) = (hypothesis(&plan.h0), hypothesis(&plan.h1));
    let (bf10, bf01) = (float(plan.bf10), float(plan.bf01));
    format!(
        "
/// The test. `PLAN.evidence(monitor.counts())` is its Bayes factor.
///
/// Its thresholds suit only these hypotheses. To state other rates, use `Plan::from_risks`.
#[allow(dead_code, clippy::approx_constant)]
pub const PLAN: deciban::sequential::Plan = deciban::sequential::Plan {{
    h0: deciban::Hypothesis::{h0},
    h1: deciban::Hypothesis::{h1},
    bf10: {bf10},
    bf01: {bf01},
    schedule: SCHEDULE,
}};
"
    )
}

fn edge(&Edge { row, start, slope, before, beyond }: &Edge) -> String {
    let zone =
        |zone: Option<Verdict>| zone.map_or("None".into(), |v| format!("Some(Verdict::{v:?})"));
    let (before, beyond) = (zone(before), zone(beyond));
    format!(
        "    Edge {{ row: {row}, start: {start}, slope: {slope}, before: {before}, beyond: {beyond} }},\n"
    )
}

fn hypothesis(hypothesis: &Hypothesis) -> String {
    let call = |name: &str, arguments: &[f64]| {
        format!("{name}({})", arguments.iter().map(|&a| float(a)).collect::<Vec<_>>().join(", "))
    };
    let family = match hypothesis.family {
        Family::Point(value) => call("point", &[value]),
        Family::Beta { a, b } => call("beta", &[a, b]),
        Family::Uniform(ends) => call("uniform", &[ends.lower, ends.upper]),
        Family::Normal { mean, sd } => call("normal", &[mean, sd]),
        Family::Student { location, scale, df } => call("student", &[location, scale, df]),
    };
    match hypothesis.region {
        Region::Within(deciban::Interval::REAL) => family,
        Region::Within(ends) => family + &call(".within", &[ends.lower, ends.upper]),
        Region::Outside(ends) => family + &call(".outside", &[ends.lower, ends.upper]),
    }
}

pub(super) fn float(value: f64) -> String {
    format!("{value:?}").replace("inf", "f64::INFINITY")
}
