//! The cost of deciding after each measurement.

use core::hint::black_box;

use deciban::sequential::Verdict;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan};

use crate::counter::Counter;
use crate::monitors::{plans, report};
use crate::stream::{Lot, Test, uniform};

plans!(known_sd, unknown_sd, unknown_sd_two_limits);

/// A normal lot, by its mean and standard deviation, and the resolution of its readings.
#[derive(Clone, Copy)]
struct Normal(f64, f64, f64);

impl Lot for Normal {
    type Sample = f64;

    const SAMPLES: u32 = 400;

    fn draw(&self, random: &mut u32) -> f64 {
        let Self(mean, sd, step) = *self;
        let noise = (0..12).map(|_| uniform(random)).sum::<f64>() - 6.0;
        libm::round((mean + sd * noise) / step) * step
    }
}

impl Test<f64> for MeasurementMonitor<&'static [Cutoffs]> {
    fn update(&mut self, value: f64) -> Option<Verdict> {
        self.observe(value).unwrap()
    }
}

/// The plans' upper limit is 74.05, and their lower one 73.95.
pub fn report_all(counter: &Counter) {
    let case = |case, plan: MeasurementPlan, table: &'static [Cutoffs], lots: &[Normal]| {
        report(counter, case, || MeasurementMonitor::new(black_box(plan), table).unwrap(), lots);
    };
    let near_one = [74.0, 74.027, 74.03, 74.034].map(|mean| Normal(mean, 0.01, 0.001));
    let near_both = [
        Normal(74.0, 0.02, 1e-3),
        Normal(74.0, 0.025, 1e-6),
        Normal(74.005, 0.021, 1e-3),
        near_one[2],
    ];
    // The last spreads too much, so its updates weigh both a doubt and failures.
    let [a, b, c, d] = near_one;
    let known = [a, b, c, d, Normal(74.01, 0.02, 1e-6)];
    case("measurement-known-sd", known_sd::PLAN, known_sd::TABLE, &known);
    case("measurement", unknown_sd::PLAN, unknown_sd::TABLE, &near_one);
    case(
        "measurement-two-limits",
        unknown_sd_two_limits::PLAN,
        unknown_sd_two_limits::TABLE,
        &near_both,
    );
}
