//! The chart decides exactly as the plain evaluation of the Bayes factor does, or as a mandated
//! table says.

mod common;

use std::sync::Mutex;

use common::{checkout, seeded, uniform};
use deciban::Hypothesis;
use deciban::sequential::{
    Chart, ChartedPlan, Closing, Counts, Monitor, Outcome, Plan, Rule, Schedule, SequentialTest,
    Verdict,
};
use deciban_host::design::{
    Boundaries, Goal, Looks, Requirement, TableRow, calibrate, compile, mandated,
};
use deciban_host::plan_file::PlanFile;
use proptest::prelude::*;

fn hypothesis() -> impl Strategy<Value = Hypothesis> {
    let shape = || (-1.5..4.0f64).prop_map(f64::exp);
    let density = prop_oneof![
        3 => (shape(), shape()).prop_map(|(a, b)| Hypothesis::beta(a, b)),
        2 => Just(Hypothesis::beta(1.0, 1.0)),
        1 => (0.0..1.0, 0.01..0.3).prop_map(|(mean, sd)| Hypothesis::normal(mean, sd)),
        1 => (0.0..1.0, 0.01..0.3).prop_map(|(location, scale)| Hypothesis::cauchy(location, scale)),
    ];
    let restricted =
        (density, 0.02..0.9, 0.01..0.09, 0..5).prop_map(|(density, cut, width, kind)| match kind {
            0 => density.within(0.0, cut),
            1 => density.within(cut, 1.0),
            2 => density.outside(cut, cut + width),
            _ => density,
        });
    let point = prop_oneof![8 => 0.005..0.995, 3 => Just(0.5), 1 => Just(0.0), 1 => Just(1.0)];
    prop_oneof![point.prop_map(Hypothesis::point), restricted]
}

fn plan(longest: u64) -> impl Strategy<Value = Plan> {
    // Whole thresholds meet Bayes factors that equal them exactly.
    let threshold =
        || prop_oneof![4 => 1.1..300.0, 2 => (2..20).prop_map(f64::from), 1 => Just(f64::INFINITY)];
    let batch = prop_oneof![3 => Just(1), 1 => 2..20u64];
    let unseen = prop_oneof![3 => Just(0), 1 => 1..60u64];
    let parts = (hypothesis(), hypothesis(), threshold(), threshold(), 1..longest, batch, unseen);
    let plans = parts.prop_map(|(h0, h1, bf10, bf01, length, batch, unseen)| {
        let (min_n, max_n) =
            (unseen.min(length).next_multiple_of(batch), length.next_multiple_of(batch));
        let schedule = Schedule { min_n, max_n, batch, closing: Closing::Undecided };
        Plan { h0, h1, bf10, bf01, schedule }
    });
    plans.prop_filter("the hypotheses must differ", |plan| plan.check().is_ok())
}

/// The definition of a test, with no monitor.
fn plain(plan: &Plan, counts: Counts) -> Option<Verdict> {
    let Schedule { min_n, max_n, batch, .. } = plan.schedule;
    let closing = (counts.n >= max_n).then(|| plan.schedule.closing_verdict());
    (counts.n >= min_n && counts.n.is_multiple_of(batch))
        .then(|| plan.decide(counts).or(closing))
        .flatten()
}

const ONE_IN_FIVE: Requirement = Requirement { aql: 0.01, rql: 0.05, alpha: 0.05, beta: 0.1 };

/// A table whose rows reject until, and then go on for, these numbers of units.
fn table_of(rows: &[(u64, u64)], batch: u64) -> Vec<TableRow> {
    let row = |(failures, &(until, gap)): (u64, &(u64, u64))| TableRow {
        failures,
        accept_from: Some(until + gap),
        reject_until: Some(until),
    };
    let longest = rows.iter().map(|(until, gap)| until + gap).fold(rows.len() as u64, u64::max);
    let reject_until = Some(longest.next_multiple_of(batch));
    let last = TableRow { failures: rows.len() as u64, accept_from: None, reject_until };
    (0..).zip(rows).map(row).chain([last]).collect()
}

fn check_stream(plan: &Plan, rule: impl Rule, rate: f64, seed: u64) {
    check_monitor(|counts| plain(plan, counts), Monitor::new(rule).unwrap(), rate, seed);
}

fn check_monitor(
    expected: impl Fn(Counts) -> Option<Verdict>,
    mut monitor: Monitor<impl Rule>,
    rate: f64,
    seed: u64,
) {
    let mut counts = Counts::default();
    let mut random = uniform(seed);
    let verdict = loop {
        let fails = random() < rate;
        counts = Counts { n: counts.n + 1, failures: counts.failures + u64::from(fails) };
        let verdict = monitor.observe(if fails { Outcome::Fail } else { Outcome::Pass });
        assert_eq!((verdict, monitor.counts()), (expected(counts), counts));
        if verdict.is_some() {
            break verdict;
        }
        if random() < 0.02 {
            monitor.restart();
            assert_eq!(monitor.resume(counts), Ok(None));
        }
    };
    for outcome in [Outcome::Pass, Outcome::Fail].repeat(20) {
        assert_eq!((monitor.observe(outcome), monitor.counts()), (verdict, counts), "the latch");
    }
    assert_eq!((monitor.record(5, 5), monitor.counts()), (Ok(verdict), counts), "the latch");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn in_every_cell(plan in plan(120)) {
        let plan = Plan { schedule: Schedule { batch: 1, ..plan.schedule }, ..plan };
        let chart = compile(&Boundaries::of(&plan).unwrap(), usize::MAX).unwrap();
        let mut monitor = Monitor::new(&chart).unwrap();
        for n in 1..=plan.schedule.max_n {
            for failures in 0..chart.rows.min(n + 1) {
                monitor.restart();
                let verdict = monitor.record(n - failures, failures).unwrap();
                prop_assert_eq!(verdict, plain(&plan, Counts { n, failures }), "{} in {}", failures, n);
            }
        }
    }

    #[test]
    fn along_streams(plan in plan(1500), capacity in 0..40usize, seed: u64) {
        let boundaries = Boundaries::of(&plan).unwrap();
        let whole = compile(&boundaries, usize::MAX).unwrap();
        let partial = ChartedPlan { plan, chart: compile(&boundaries, capacity).unwrap() };
        let mut random = uniform(seed);
        let near_null = plan.h0.as_point().unwrap_or(0.5);
        for stream in 0..6 {
            let rate = if stream < 3 { near_null + 0.1 * (random() - 0.5) } else { random() };
            check_stream(&plan, &whole, rate, seed ^ stream);
            check_stream(&plan, &partial, rate, seed ^ stream);
        }
        check_stream(&plan, plan, random(), seed);
    }

    #[test]
    fn for_acceptance_plans(
        aql in 0.002..0.4, ratio in 1.5..2.4, alpha in 0.005..0.3, beta in 0.005..0.3,
        batch in prop_oneof![3 => Just(1), 1 => 2..60u64], seed: u64,
    ) {
        let request = Requirement { aql, rql: aql * ratio, alpha, beta };
        let looks = Looks { min_n: (seed % 50).saturating_sub(30) * batch, batch };
        let max_n = request.smallest_fixed(looks).unwrap().n * (1 + seed % 3);
        let plan = calibrate(&request, max_n, looks).unwrap();
        let chart = compile(&Boundaries::of(&plan).unwrap(), usize::MAX).unwrap();
        prop_assert!(chart.edges.len() <= 3, "{} edges", chart.edges.len());
        for stream in 0..20 {
            check_stream(&plan, &chart, aql * (1.0 + (ratio - 1.0) * stream as f64 / 20.0), seed ^ stream);
        }
        let unbounded = Plan::from_risks(request.aql, request.rql, alpha, beta);
        let plan = Plan { schedule: looks.until(max_n, Closing::ThresholdsOnly), ..unbounded };
        let chart = compile(&Boundaries::of(&plan).unwrap(), usize::MAX).unwrap();
        for stream in 0..10 {
            check_stream(&plan, &chart, aql * (1.0 + (ratio - 1.0) * stream as f64 / 10.0), seed ^ stream);
        }
    }

    #[test]
    fn for_mandated_tables(
        steps in prop::collection::vec((-3..9i64, 1..40u64), 1..40),
        batch in prop_oneof![3 => Just(1), 1 => 2..12u64], unseen in 0..2u64, capacity in 0..60usize, seed: u64,
    ) {
        let climb = |until: &mut u64, &(rise, gap): &(i64, u64)| {
            Some((std::mem::replace(until, until.saturating_add_signed(rise)), gap))
        };
        let table = table_of(&steps.iter().scan(seed % 8 / 7, climb).collect::<Vec<_>>(), batch);
        let (plan, boundaries) = mandated(&ONE_IN_FIVE, &table, Looks { min_n: unseen * batch, batch }).unwrap();
        let as_written = |Counts { n, failures }| {
            let row = table[(failures as usize).min(table.len() - 1)];
            let rejects = (row.reject_until >= Some(n)).then_some(Verdict::Reject);
            let accepts = row.accept_from.filter(|&from| n >= from).map(|_| Verdict::Accept);
            rejects.or(accepts).filter(|_| n.is_multiple_of(batch))
        };
        let chart = compile(&boundaries, usize::MAX).unwrap();
        for stream in 0..20 {
            let rate = stream as f64 / 40.0;
            check_monitor(as_written, Monitor::new(&chart).unwrap(), rate, seed ^ stream);
            let charted = ChartedPlan { plan, chart: chart.clone() };
            check_monitor(as_written, Monitor::new(charted).unwrap(), rate, seed ^ stream);
        }
        let fitted = compile(&boundaries, capacity).ok();
        prop_assert_eq!(fitted.as_ref(), (chart.edges.len() <= capacity).then_some(&chart));
    }
}

#[test]
fn a_plan_takes_only_its_own_chart() {
    let load = |name| {
        PlanFile::load(&checkout().join("host/tests/samples").join(name))
            .unwrap()
            .pass_fail()
            .unwrap()
            .plan
    };
    let chart_of = |plan: &Plan| compile(&Boundaries::of(plan).unwrap(), usize::MAX).unwrap();
    for plan in ["acceptance-1.toml", "any-batch-2.toml", "evidence-1.toml"].map(load) {
        let rate = plan.h0.as_point().unwrap();
        for edited in [
            Plan { h0: Hypothesis::point(0.9 * rate), ..plan },
            Plan { h1: Hypothesis::point(1.5 * rate), ..plan },
            Plan { bf10: 2.0 * plan.bf10, ..plan },
            Plan { bf01: 0.5 * plan.bf01.min(10.0), ..plan },
        ] {
            assert!(Monitor::new(ChartedPlan { plan: edited, chart: chart_of(&edited) }).is_ok());
            assert!(
                Monitor::new(ChartedPlan { plan: edited, chart: chart_of(&plan) }).is_err(),
                "{edited:?}"
            );
        }
    }
    let table = table_of(&[(0, 9), (2, 30), (3, 31), (20, 40)], 1);
    let (plan, boundaries) = mandated(&ONE_IN_FIVE, &table, Looks::every(1)).unwrap();
    let mut chart = Chart { rows: 2, ..compile(&boundaries, usize::MAX).unwrap() };
    chart.edges.retain(|edge| edge.row < 2);
    assert!(chart.check().is_ok() && Monitor::new(ChartedPlan { plan, chart }).is_err());
}

#[test]
fn a_static_monitor_is_a_fault_until_it_starts_on_a_sound_plan() {
    static MONITOR: Mutex<Monitor<Plan>> =
        Mutex::new(Monitor::unstarted(Plan::from_risks(0.01, 0.05, 0.05, 0.1)));
    let mut monitor = MONITOR.lock().unwrap();
    assert_eq!(monitor.observe(Outcome::Pass), Some(Verdict::Fault));
    assert_eq!(monitor.record(99, 0), Ok(Some(Verdict::Fault)));
    monitor.restart();
    assert_eq!(
        (monitor.record(55, 0), monitor.observe(Outcome::Pass)),
        (Ok(None), Some(Verdict::Accept))
    );
    for [aql, rql, alpha, beta] in [
        [0.05, 0.01, 0.05, 0.1],
        [1.0, 5.0, 0.05, 0.1],
        [0.01, 0.05, 5.0, 10.0],
        [0.01, 0.05, 0.05, -0.1],
        [0.01, f64::NAN, 0.05, 0.1],
    ] {
        let mut unsound = Monitor::unstarted(Plan::from_risks(aql, rql, alpha, beta));
        unsound.restart();
        assert_eq!(unsound.record(999, 0), Ok(Some(Verdict::Fault)));
    }
}

/// The first 50 units reject in any order, though the counts at the row's end would accept.
#[test]
fn a_verdict_that_the_counts_hide_is_restored_or_a_fault() {
    let table = table_of(&[(0, 50), (50, 50)], 50);
    let (_, boundaries) = mandated(&ONE_IN_FIVE, &table, Looks::every(50)).unwrap();
    let mut monitor = Monitor::new(compile(&boundaries, usize::MAX).unwrap()).unwrap();
    monitor.observe(Outcome::Fail);
    assert_eq!(monitor.record(199, 0), Ok(Some(Verdict::Reject)));
    let counts = monitor.state();
    assert_eq!(monitor.restore(counts, Some(Verdict::Reject)), Ok(Some(Verdict::Reject)));
    assert_eq!(monitor.resume(counts), Ok(Some(Verdict::Fault)));
}

#[test]
fn for_a_constant_chart() {
    let plan = PlanFile::load(&checkout().join("host/tests/samples/acceptance-1.toml"))
        .unwrap()
        .pass_fail()
        .unwrap()
        .plan;
    let Chart { schedule, unit, rows, edges } =
        compile(&Boundaries::of(&plan).unwrap(), usize::MAX).unwrap();
    let chart: &Chart = Box::leak(Box::new(Chart { schedule, unit, rows, edges: &*edges.leak() }));
    (0..200).for_each(|seed| {
        check_monitor(|counts| plain(&plan, counts), Monitor::constant(|| chart), 0.025, seed)
    });
    let unsound: &Chart = Box::leak(Box::new(Chart { unit: -1, ..*chart }));
    assert_eq!(Monitor::constant(|| unsound).observe(Outcome::Pass), Some(Verdict::Fault));
}

/// Rows of 10^12 samples cannot be walked, so this looks at both sides of every border.
#[test]
fn at_one_in_a_trillion() {
    let schedule =
        Schedule { min_n: 0, max_n: 50_000_000_000_000, batch: 1, closing: Closing::Undecided };
    for h1 in
        [Hypothesis::point(3e-12), Hypothesis::beta(1.0, 1e11), Hypothesis::uniform(1e-12, 1e-11)]
    {
        let plan = Plan { h0: Hypothesis::point(1e-12), h1, bf10: 20.0, bf01: 5.0, schedule };
        let chart = compile(&Boundaries::of(&plan).unwrap(), usize::MAX).unwrap();
        let mut borders = 0;
        for failures in 0..chart.rows {
            let row = chart
                .edges
                .iter()
                .map(|edge| edge.row)
                .filter(|&row| u64::from(row) <= failures)
                .max();
            for edge in chart.edges.iter().filter(|edge| Some(edge.row) == row) {
                let cut = (edge.start + edge.slope * (failures as i64 - i64::from(edge.row)))
                    / chart.unit;
                for n in (cut - 2..cut + 3)
                    .map(|n| n as u64)
                    .filter(|n| (failures + 1..schedule.max_n).contains(n))
                {
                    let verdict =
                        Monitor::new(&chart).unwrap().record(n - failures, failures).unwrap();
                    assert_eq!(verdict, plain(&plan, Counts { n, failures }));
                    borders += 1;
                }
            }
        }
        assert!(borders > 500);
    }
}
