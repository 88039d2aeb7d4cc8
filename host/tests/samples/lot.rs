// Written by `deciban plan`. Make it again rather than editing it.

use deciban::sequential::{Chart, Closing, Edge, Schedule, Verdict};

const SCHEDULE: Schedule =
    Schedule { min_n: 0, max_n: 369, batch: 1, closing: Closing::AcceptUpTo(5) };

/// The plan's decisions in integers, for `Monitor::constant(|| &CHART)`.
#[rustfmt::skip]
pub const CHART: Chart = Chart { schedule: SCHEDULE, unit: 140737488355328, rows: 18446744073709551615, edges: &[
    Edge { row: 0, start: -3799912185593857, slope: 3940649673949185, before: Some(Verdict::Reject), beyond: None },
    Edge { row: 0, start: 7318349394477055, slope: 4785074604081153, before: None, beyond: Some(Verdict::Accept) },
    Edge { row: 3, start: 10555311626649600, slope: 6614661952700417, before: Some(Verdict::Reject), beyond: None },
    Edge { row: 3, start: 22236523160141824, slope: 5207287069147137, before: None, beyond: Some(Verdict::Accept) },
    Edge { row: 5, start: 24629060462182401, slope: 0, before: Some(Verdict::Reject), beyond: None },
    Edge { row: 5, start: 33495522228568065, slope: 0, before: None, beyond: Some(Verdict::Accept) },
    Edge { row: 6, start: 0, slope: 0, before: Some(Verdict::Reject), beyond: Some(Verdict::Reject) },
] };

/// The lot that the chart is for. `LOT.evidence(monitor.counts())` is its Bayes factor.
#[allow(dead_code)]
pub const LOT: deciban::sequential::FiniteLot =
    deciban::sequential::FiniteLot { size: 500, good: 5, bad: 25 };
