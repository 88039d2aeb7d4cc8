//! A sequential test in memory that C owns.

use core::mem::MaybeUninit;

use deciban::sequential::{Counts, Monitor, Outcome, SequentialTest};

use crate::chart::HeldChart;
use crate::*;

type Started = Monitor<HeldChart>;

/// Marks a monitor whose `state` holds a test. Zeroed memory does not.
const STARTED: u32 = 0xdec1_ba40;

/// A test under way. Its fields are private.
///
/// Start it, or zero it, before any other call. Zeroed, its verdict is `DECIBAN_FAULT`.
#[repr(C)]
pub struct DecibanMonitor {
    state: [MaybeUninit<u64>; 10],
    mark: u32,
    is_started: u32,
}

const _: () = assert!(
    size_of::<Started>() <= size_of::<[u64; 10]>() && align_of::<Started>() <= align_of::<u64>()
);

impl DecibanMonitor {
    fn started(&self) -> Option<&Started> {
        // SAFETY: the mark is set only after a monitor has been written there.
        (self.mark == STARTED).then(|| unsafe { &*self.state.as_ptr().cast() })
    }

    fn started_mut(&mut self) -> Option<&mut Started> {
        // SAFETY: as above.
        (self.mark == STARTED).then(|| unsafe { &mut *self.state.as_mut_ptr().cast() })
    }
}

/// Starts a test with no results, whatever the monitor held before.
///
/// # Safety
///
/// The chart and its edges must stay in place and unchanged while the monitor is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deciban_start(
    monitor: Option<&mut MaybeUninit<DecibanMonitor>>,
    chart: Option<&'static DecibanChart>,
) -> DecibanStatus {
    place(monitor, chart, Monitor::new)
}

/// Takes up a test that had reached these counts and this verdict, as after a loss of power.
///
/// Save all three after every failure and after the verdict. Passes that were not saved can only
/// delay `DECIBAN_ACCEPT`. If the call is refused, the monitor's verdict is `DECIBAN_FAULT`.
///
/// # Safety
///
/// As for `deciban_start`, which need not be called first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deciban_resume(
    monitor: Option<&mut MaybeUninit<DecibanMonitor>>,
    chart: Option<&'static DecibanChart>,
    n: u64,
    failures: u64,
    verdict: DecibanVerdict,
) -> DecibanStatus {
    place(monitor, chart, |chart| {
        let mut resumed = Monitor::new(chart)?;
        resumed.restore(Counts { n, failures }, from_code(verdict))?;
        Ok(resumed)
    })
}

/// Puts the test that `start` makes of the chart into `monitor`, or marks that as not started.
fn place(
    monitor: Option<&mut MaybeUninit<DecibanMonitor>>,
    chart: Option<&'static DecibanChart>,
    start: impl FnOnce(HeldChart) -> Result<Started, deciban::Error>,
) -> DecibanStatus {
    let Some(monitor) = monitor else { return DECIBAN_INVALID };
    let monitor = monitor.write(DecibanMonitor {
        state: [MaybeUninit::uninit(); 10],
        mark: 0,
        is_started: 0,
    });
    let Some(chart) = chart else { return DECIBAN_INVALID };
    status(start(chart.into()).map(|started| {
        // SAFETY: `state` is large and aligned enough, as asserted above.
        unsafe { monitor.state.as_mut_ptr().cast::<Started>().write(started) };
        (monitor.mark, monitor.is_started) = (STARTED, 1);
    }))
}

/// Counts one result and returns the verdict. The first verdict is final.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_observe(
    monitor: Option<&mut DecibanMonitor>,
    failed: bool,
) -> DecibanVerdict {
    match monitor {
        // One comparison finds a pass for a started monitor, which is nearly every call.
        Some(monitor) if u32::from(failed) < monitor.is_started => {
            // SAFETY: a monitor that was started or zeroed has this flag only with a test in it.
            let started: &mut Started = unsafe { &mut *monitor.state.as_mut_ptr().cast() };
            if started.count_plain_pass() {
                DECIBAN_CONTINUE
            } else {
                observe(Some(monitor), false)
            }
        }
        monitor => observe(monitor, failed),
    }
}

/// Out of line and with C's convention, so that its caller has nothing left to do.
#[inline(never)]
extern "C" fn observe(monitor: Option<&mut DecibanMonitor>, failed: bool) -> DecibanVerdict {
    let Some(monitor) = monitor.and_then(DecibanMonitor::started_mut) else { return DECIBAN_FAULT };
    to_code(monitor.observe(if failed { Outcome::Fail } else { Outcome::Pass }))
}

/// Counts results whose order is unknown. Read the verdict with `deciban_verdict`.
///
/// If the order could change the decision, it counts nothing and returns `DECIBAN_SPLITS_BATCH`.
/// That never happens with a plan from `--batch any`.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_record(
    monitor: Option<&mut DecibanMonitor>,
    passes: u64,
    failures: u64,
) -> DecibanStatus {
    let Some(monitor) = monitor.and_then(DecibanMonitor::started_mut) else {
        return DECIBAN_INVALID;
    };
    status(monitor.record(passes, failures))
}

/// Counts `ticks` of exposure and the failures during them, under a plan for events, and decides at
/// their end. The plan's header says how many ticks make one unit of exposure.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_expose(
    monitor: Option<&mut DecibanMonitor>,
    ticks: u64,
    failures: u64,
) -> DecibanVerdict {
    let decided =
        monitor.and_then(DecibanMonitor::started_mut).map(|test| test.expose(ticks, failures));
    decided.and_then(Result::ok).map_or(DECIBAN_FAULT, to_code)
}

/// The verdict so far.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_verdict(monitor: Option<&DecibanMonitor>) -> DecibanVerdict {
    monitor
        .and_then(DecibanMonitor::started)
        .map_or(DECIBAN_FAULT, |monitor| to_code(monitor.verdict()))
}

/// The number of results counted.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_n(monitor: Option<&DecibanMonitor>) -> u64 {
    counts(monitor).n
}

/// The number of failures among them.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_failures(monitor: Option<&DecibanMonitor>) -> u64 {
    counts(monitor).failures
}

fn counts(monitor: Option<&DecibanMonitor>) -> Counts {
    monitor.and_then(DecibanMonitor::started).map(Monitor::counts).unwrap_or_default()
}
