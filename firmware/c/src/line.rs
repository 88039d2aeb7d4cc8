//! Watching a line. Its whole state is a plain struct, which C can save as it is.

use deciban::sequential::{Counts, LineMonitor, LinePlan, LineState, Outcome, SequentialTest};

use crate::*;

/// When to raise an alarm. `deciban plan --false-alarm-every N --c` writes one.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanLinePlan {
    pub per_failure: i64,
    pub per_pass: i64,
    pub threshold: i64,
}

/// A line that is being watched. Zero it to start, and save it after every failure.
///
/// To go on after an alarm, zero `level` and `recent_passes`.
#[repr(C)]
pub struct DecibanLine {
    /// The results counted.
    pub n: u64,
    /// The failures among them.
    pub failures: u64,
    /// The cumulative sum. The alarm stands while it is at or above the plan's threshold.
    pub level: i64,
    /// The passes since the level was last zero.
    pub recent_passes: u64,
}

/// Counts one result, unless the alarm stands. Returns `DECIBAN_CONTINUE` or `DECIBAN_ALARM`, or
/// `DECIBAN_FAULT` for an unsound plan or state.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_watch(
    line: Option<&mut DecibanLine>,
    plan: Option<&DecibanLinePlan>,
    failed: bool,
) -> DecibanVerdict {
    let Some((line, plan)) = line.zip(plan) else { return DECIBAN_FAULT };
    let DecibanLinePlan { per_failure, per_pass, threshold } = *plan;
    let DecibanLine { n, failures, level, recent_passes } = *line;
    let mut monitor = LineMonitor::unstarted(LinePlan { per_failure, per_pass, threshold });
    let saved = LineState { counts: Counts { n, failures }, level, recent_passes };
    if monitor.restore(saved, None).is_err() {
        return DECIBAN_FAULT;
    }
    let verdict = monitor.observe(if failed { Outcome::Fail } else { Outcome::Pass });
    let LineState { counts: Counts { n, failures }, level, recent_passes } = monitor.state();
    *line = DecibanLine { n, failures, level, recent_passes };
    to_code(verdict)
}
