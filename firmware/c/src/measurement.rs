//! A test on measurements in memory that C owns.

use core::mem::MaybeUninit;

use deciban::Interval;
use deciban::sequential::measurement::{CutoffTable, Cutoffs, MeasurementMonitor, MeasurementPlan};

use crate::*;

type Started = MeasurementMonitor<DecibanCutoffTable>;

/// Marks a monitor whose `state` holds a test on measurements. Zeroed memory does not.
const STARTED: u32 = 0xdec1_ba41;

/// The decisions at one n, in 4096ths of a standard deviation.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanCutoffs {
    pub reject_below: i32,
    pub accept_from: i32,
    pub least_spread: i32,
    pub most_spread: i32,
}

/// An array of the cutoffs for n = 1, 2 and so on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DecibanCutoffTable {
    first: *const DecibanCutoffs,
    count: usize,
}

/// A plan on measurements. `deciban plan --distribution normal --c` writes one.
#[repr(C)]
#[allow(missing_docs)]
pub struct DecibanMeasurementPlan {
    /// `-DBL_MAX` if there is no lower limit.
    pub lower: f64,
    /// `DBL_MAX` if there is no upper limit.
    pub upper: f64,
    /// 0 if the standard deviation is not known.
    pub sigma: f64,
    pub good: f64,
    pub bad: f64,
    pub centring: u16,
    pub table: DecibanCutoffTable,
}

/// A test on measurements under way. Its fields are private.
///
/// Start it, or zero it, before any other call. Zeroed, its verdict is `DECIBAN_FAULT`.
#[repr(C)]
pub struct DecibanMeasurementMonitor {
    state: [MaybeUninit<u64>; 18],
    mark: u32,
}

const _: () = assert!(
    size_of::<Started>() <= size_of::<[u64; 18]>() && align_of::<Started>() <= align_of::<u64>()
);

impl CutoffTable for DecibanCutoffTable {
    fn max_n(&self) -> usize {
        if self.first.is_null() { 0 } else { self.count }
    }

    fn at(&self, n: usize) -> Option<Cutoffs> {
        let index = n.checked_sub(1).filter(|&index| index < self.max_n())?;
        // SAFETY: only C can make this type, and promises `count` rows when it starts a monitor.
        let row = unsafe { &*self.first.add(index) };
        let &DecibanCutoffs { reject_below, accept_from, least_spread, most_spread } = row;
        Some(Cutoffs { reject_below, accept_from, least_spread, most_spread })
    }
}

/// Starts a test with no measurements, whatever the monitor held before.
///
/// # Safety
///
/// The plan's table must stay in place and unchanged while the monitor is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn deciban_start_measuring(
    monitor: Option<&mut MaybeUninit<DecibanMeasurementMonitor>>,
    plan: Option<&DecibanMeasurementPlan>,
) -> DecibanStatus {
    let Some(monitor) = monitor else { return DECIBAN_INVALID };
    let monitor =
        monitor.write(DecibanMeasurementMonitor { state: [MaybeUninit::uninit(); 18], mark: 0 });
    let Some(&DecibanMeasurementPlan { lower, upper, sigma, good, bad, centring, table }) = plan
    else {
        return DECIBAN_INVALID;
    };
    let (limits, sigma) = (Interval::new(lower, upper), (sigma != 0.0).then_some(sigma));
    let plan = MeasurementPlan { limits, sigma, good, bad, centring };
    status(MeasurementMonitor::new(plan, table).map(|started| {
        // SAFETY: `state` is large and aligned enough, as asserted above.
        unsafe { monitor.state.as_mut_ptr().cast::<Started>().write(started) };
        monitor.mark = STARTED;
    }))
}

/// Counts one measurement and returns the verdict. The first verdict is final.
///
/// A value that is no number, or is 1e37 or more in size, ends the test with `DECIBAN_FAULT`.
#[unsafe(no_mangle)]
pub extern "C" fn deciban_measure(
    monitor: Option<&mut DecibanMeasurementMonitor>,
    value: f64,
) -> DecibanVerdict {
    let Some(monitor) = monitor.filter(|monitor| monitor.mark == STARTED) else {
        return DECIBAN_FAULT;
    };
    // SAFETY: the mark is set only after a monitor has been written there.
    let started = unsafe { &mut *monitor.state.as_mut_ptr().cast::<Started>() };
    started.observe(value).map(to_code).unwrap_or_else(|_| {
        monitor.mark = 0;
        DECIBAN_FAULT
    })
}
