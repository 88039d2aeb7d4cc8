// Written by `deciban plan`. Make it again rather than editing it.

use deciban::sequential::{Chart, Closing, Edge, Schedule, Verdict};

const SCHEDULE: Schedule =
    Schedule { min_n: 0, max_n: 603840356073, batch: 1, closing: Closing::AcceptUpTo(43) };

/// The test. `PLAN.evidence(monitor.counts())` is its Bayes factor.
///
/// Its thresholds suit only these hypotheses. To state other rates, use `Plan::from_risks`.
#[allow(dead_code, clippy::approx_constant)]
pub const PLAN: deciban::sequential::Plan = deciban::sequential::Plan {
    h0: deciban::Hypothesis::point(5e-11),
    h1: deciban::Hypothesis::point(1e-10),
    bf10: 7.150843487301992,
    bf01: 9.010856066167666,
    schedule: SCHEDULE,
};

/// The plan's decisions in integers, for `Monitor::constant(|| &CHART)`.
#[rustfmt::skip]
pub const CHART: Chart = Chart { schedule: SCHEDULE, unit: 65536, rows: 18446744073709551615, edges: &[
    Edge { row: 0, start: -2578488124833796, slope: 908521872500844, before: Some(Verdict::Reject), beyond: None },
    Edge { row: 0, start: 2881526274244569, slope: 908521872500737, before: None, beyond: Some(Verdict::Accept) },
    Edge { row: 44, start: 0, slope: 0, before: Some(Verdict::Reject), beyond: Some(Verdict::Reject) },
] };

/// The ticks in one unit of exposure, for `monitor.expose(ticks, failures)`.
#[allow(dead_code)]
pub const TICKS_PER_UNIT: u64 = 10000000;
