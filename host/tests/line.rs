//! Watching a line, against Page's definition and against the CUSUM's Markov chain.

mod common;

use common::{Folder, random_log, seeded, stop, uniform};
use deciban::sequential::{
    Counts, LineMonitor, LinePlan, LineState, Outcome, Results, SequentialTest, Verdict,
};
use deciban_host::design::{Design, LineWatch, PlanRequest, mean_run_length};
use proptest::prelude::*;
use serde_json::json;

const LINE: &str = "--aql 1% --rql 5% --false-alarm-every 10000";

fn design(aql: f64, rql: f64, units: u64) -> LineWatch {
    let request = PlanRequest {
        aql: Some(aql),
        rql: Some(rql),
        false_alarm_every: Some(units),
        ..Default::default()
    };
    let Design::Line(design) = request.design().unwrap() else { panic!("it watches no line") };
    design.watch
}

fn outcome(fails: bool) -> Outcome {
    if fails { Outcome::Fail } else { Outcome::Pass }
}

/// Solves L(s) = 1 + p L(s + up) + (1 - p) L(max(0, s - down)) by Gauss-Jordan elimination.
fn by_markov_chain(up: usize, down: usize, states: usize, rate: f64) -> f64 {
    let mut rows = vec![vec![0.0; states + 1]; states];
    for (level, row) in rows.iter_mut().enumerate() {
        (row[level], row[states]) = (1.0, 1.0);
        row[level.saturating_sub(down)] -= 1.0 - rate;
        if level + up < states {
            row[level + up] -= rate;
        }
    }
    while let [others @ .., last] = &mut rows[..]
        && !others.is_empty()
    {
        let pivot = others.len();
        for row in others {
            let factor = row[pivot] / last[pivot];
            row.iter_mut().zip(&*last).for_each(|(cell, above)| *cell -= factor * above);
        }
        rows.pop();
    }
    rows[0][states] / rows[0][0]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn run_lengths_are_those_of_the_markov_chain(up in 1..40usize, down in 1..5usize, failures in 0.5..5.0, share in 0.6..2.0f64) {
        let states = (failures * up as f64) as usize + 1;
        let rate = (share * down as f64 / (up + down) as f64).min(0.95);
        let plan = LinePlan { per_failure: up as i64, per_pass: down as i64, threshold: states as i64 };
        let (found, expected) = (mean_run_length(&plan, rate).unwrap(), by_markov_chain(up, down, states, rate));
        prop_assert!((found / expected - 1.0).abs() < 1e-9, "{found} is not {expected}");
    }

    #[test]
    fn the_level_is_the_best_bayes_factor_of_any_start(aql in 0.005..0.3f64, ratio in 1.2..3.0f64, seed: u64) {
        let (rql, mut random) = (aql * ratio, uniform(seed));
        let plan = LinePlan::from_rates(aql, rql, 50.0).unwrap();
        let (mut monitor, mut steps) = (LineMonitor::new(plan).unwrap(), Vec::new());
        while monitor.verdict().is_none() && steps.len() < 1000 {
            let fails = random() < aql.midpoint(rql);
            steps.push(if fails { rql / aql } else { (1.0 - rql) / (1.0 - aql) }.ln());
            // Each result goes to a monitor that has only the saved state.
            let saved = monitor.state();
            monitor = LineMonitor::unstarted(plan);
            monitor.restore(saved, None).unwrap();
            let verdict = monitor.observe(outcome(fails));
            let (mut sum, mut best) = (0.0, (0.0, 0));
            for (length, step) in (1..).zip(steps.iter().rev()) {
                sum += step;
                best = if sum > best.0 { (sum, length) } else { best };
            }
            prop_assert!((monitor.state().evidence().unwrap().ln_bf10() - best.0).abs() < 1e-11);
            prop_assert_eq!((plan.recent(monitor.state()).n, verdict.is_some()), (best.1, best.0 >= 50f64.ln()));
        }
    }

    #[test]
    fn the_threshold_is_the_lowest_that_serves(ln_aql in -18.0..-1.5f64, ratio in 1.8..4.0, ln_failures in 1.0..8.0f64) {
        let (aql, units) = (ln_aql.exp(), (ln_failures - ln_aql).exp() as u64);
        let watch = design(aql, aql * ratio, units);
        let lower = LinePlan { threshold: watch.cusum.threshold - LinePlan::ONE / 9000, ..watch.cusum };
        prop_assert!(watch.arl_aql >= units as f64 && mean_run_length(&lower, aql).unwrap() < units as f64);
    }
}

#[test]
fn simulated_lines_meet_the_stated_run_lengths() {
    const ALARMS: u32 = 10_000;
    for (aql, rql, units) in [(0.013, 0.047, 900), (0.22, 0.41, 300)] {
        let (watch, mut random) = (design(aql, rql, units), uniform(units));
        for (rate, expected) in [(aql, watch.arl_aql), (rql, watch.arl_rql)] {
            let mut monitor = LineMonitor::new(watch.cusum).unwrap();
            for _ in 0..ALARMS {
                while monitor.observe(outcome(random() < rate)).is_none() {}
                monitor.restart();
            }
            // A run length's standard deviation is below its mean.
            let found = monitor.state().counts.n as f64 / f64::from(ALARMS);
            assert!(
                (found / expected - 1.0).abs() < 4.0 / f64::from(ALARMS).sqrt(),
                "{found} is not {expected}"
            );
        }
    }
    assert!(design(0.01, 0.05, 10_000).arl_rql < 111.9);
}

#[test]
fn the_counts_carry_beyond_32_bits() {
    let mut monitor = LineMonitor::new(LinePlan::from_rates(0.01, 0.05, 20.0).unwrap()).unwrap();
    let (passes, failures) = (u64::from(u32::MAX), u64::from(u32::MAX));
    monitor
        .restore(
            LineState { counts: Counts { n: passes + failures, failures }, ..LineState::default() },
            None,
        )
        .unwrap();
    monitor.observe(Outcome::Pass);
    monitor.observe(Outcome::Fail);
    assert_eq!(monitor.state().counts, Counts { n: 1 << 33, failures: 1 << 32 });
    assert_eq!(monitor.take(Results::Batch { passes: 1 << 60, failures: 0 }), Ok(None));
    assert_eq!([(); 2].map(|()| monitor.observe(Outcome::Fail)), [None, Some(Verdict::Alarm)]);
}

/// Three failures in a row are 125 to 1, which is below the threshold, and four are 625 to 1.
#[test]
fn an_alarm_ends_the_run_unless_it_is_to_keep_going() {
    let folder = Folder::with_plan(LINE);
    folder.write("log", ("pass\n".repeat(300) + &"fail\n".repeat(4)).repeat(2) + "pass\n");
    assert_eq!(folder.run("run plan.toml log").code, 10);
    let run = folder.json("run plan.toml log");
    assert_eq!((stop(&run), &run["onset"]), (("alarm", 304, 4), &json!(301)));

    let run = folder.json("run plan.toml log --keep-going --record all.jsonl");
    let alarms =
        run["alarms"].as_array().unwrap().iter().map(|alarm| json!([alarm["onset"], alarm["n"]]));
    assert_eq!(
        (stop(&run), alarms.collect()),
        (("alarm", 609, 8), vec![json!([301, 304]), json!([605, 608])])
    );
    assert_eq!(folder.json("replay all.jsonl"), run);
    let steps = folder.run("run plan.toml log --keep-going --steps --json").stdout;
    assert!(steps.lines().nth(303).unwrap().contains(r#""verdict":"alarm""#));
    assert!(steps.lines().nth(304).unwrap().contains(r#""verdict":null"#));

    folder.write("quiet", random_log(0.005, 2000, 1));
    assert_eq!(folder.run("run plan.toml quiet --keep-going").code, 11);
}

#[test]
fn what_does_not_go_with_a_line_is_refused() {
    let folder = Folder::with_plan(LINE);
    folder.json("plan --aql 1% --rql 5% --output lot.toml");
    folder.write("log", "pass\n").write("counts", "bad,all\n0,50\n2,50\n");
    for (line, cause) in [
        (&*format!("plan {LINE} --batch 50"), "--batch cannot be used with --false-alarm-every"),
        ("plan --aql 0 --rql 5% --false-alarm-every 100", "any failure is an alarm"),
        ("plan --aql 1% --rql 1.01% --false-alarm-every 1e12", "further apart"),
        ("run lot.toml log --keep-going", "any other verdict is final"),
        ("run plan.toml counts --failures bad --trials all", "one by one"),
    ] {
        folder.refuses(line, cause);
    }
}
