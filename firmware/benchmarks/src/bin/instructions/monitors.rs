//! The cost of deciding after each sample.

use core::hint::black_box;

use deciban::sequential::{Chart, LineMonitor, Monitor, Outcome, Rule, Verdict};

use crate::baselines::{IntegerWald, LogGammas, RunningProduct};
use crate::counter::Counter;
use crate::stream::{Cost, Lot, Test, measure};

/// `firmware/bench` designs these plans with `deciban plan --rust`.
macro_rules! plans {
    ($($name:ident),*) => {$(
        mod $name {
            include!(concat!(env!("DECIBAN_PLANS"), "/", stringify!($name), ".rs"));
        }
    )*};
}
pub(crate) use plans;
plans!(acceptance, acceptance_close, two_sided, two_sided_long, one_sided, line, lot);

impl<R: Rule + Clone> Test for Monitor<R> {
    fn update(&mut self, outcome: Outcome) -> Option<Verdict> {
        self.observe(outcome)
    }
}

impl Test for LineMonitor {
    fn update(&mut self, outcome: Outcome) -> Option<Verdict> {
        self.observe(outcome)
    }
}

pub fn report_all(counter: &Counter) {
    const LOTS: [f64; 5] = [0.002, 0.01, 0.025, 0.05, 0.2];
    const COINS: [f64; 5] = [0.1, 0.45, 0.5, 0.52, 0.7];
    let charted = |case, chart: &'static Chart, rates: &[f64]| {
        report(counter, case, || Monitor::new(black_box(chart)).unwrap(), rates);
    };
    charted("acceptance", &acceptance::CHART, &LOTS);
    report(counter, "acceptance-constant", || Monitor::constant(|| &acceptance::CHART), &LOTS);
    charted("acceptance-close-rates", &acceptance_close::CHART, &[0.01, 0.011, 0.012, 0.03]);
    charted("finite-lot", &lot::CHART, &LOTS);
    report(counter, "line", || LineMonitor::new(black_box(line::PLAN)).unwrap(), &LOTS);
    charted("beta-two-sided", &two_sided::CHART, &COINS);
    report(counter, "beta-two-sided-constant", || Monitor::constant(|| &two_sided::CHART), &COINS);
    charted("beta-two-sided-long", &two_sided_long::CHART, &COINS);
    charted("beta-one-sided", &one_sided::CHART, &[0.01, 0.04, 0.05, 0.06, 0.2]);
    report(
        counter,
        "beta-two-sided-without-chart",
        || Monitor::new(&two_sided::PLAN).unwrap(),
        &COINS,
    );
    report(
        counter,
        "baseline-log-gammas",
        || LogGammas::new(black_box(0.5), black_box(10.0)),
        &COINS,
    );
    report(
        counter,
        "baseline-running-product",
        || RunningProduct::new(black_box(0.5), black_box(10.0)),
        &COINS,
    );
    let thresholds = acceptance::PLAN;
    let wald = || IntegerWald::new(black_box(0.01), 0.05, thresholds.bf10, thresholds.bf01);
    report(counter, "baseline-integer-wald", wald, &LOTS);
}

pub fn report<L: Lot, T: Test<L::Sample>>(
    counter: &Counter,
    case: &str,
    set_up: impl Fn() -> T,
    lots: &[L],
) {
    let Cost { mean, worst, worst_mean, verdicts, stack } = measure(counter, &set_up(), lots);
    semihosting::println!(
        r#"{{"board":"{}","case":"{}","mean":{:.1},"worst":{},"setup":{},"worst_stream_mean":{:.1},"verdicts":{},"ram":{},"stack":{}}}"#,
        env!("BOARD"),
        case,
        mean,
        worst,
        counter.count(set_up),
        worst_mean,
        verdicts,
        size_of::<T>(),
        stack
    );
}
