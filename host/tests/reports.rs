//! What a run's report claims, and the record that backs it.

mod common;

use common::{Folder, ONE_IN_FIVE, checkout, random_log, stop, uniform};
use deciban::sequential::{Counts, Monitor, Outcome};
use deciban_host::design::compile;
use deciban_host::inspection::{Drift, FALSE_ALARMS, LEVEL, Path, RunSummary, replay, upper_bound};
use deciban_host::plan_file::PlanFile;
use deciban_station::AnyState::{self, PassFail};

/// The worst stopping rule quits as soon as the bound is wrong. This follows all its paths.
#[test]
fn the_bound_holds_however_the_test_stops() {
    const LONGEST: u64 = 250;
    let row = |n| (0..=n).map(|failures| upper_bound(Counts { n, failures }).unwrap()).collect();
    let bounds: Vec<Vec<f64>> = (1..=LONGEST).map(row).collect();
    let missed = |rate: f64| {
        let (mut alive, mut missed) = (vec![1.0], 0.0);
        for bounds in &bounds {
            let from = |failures: usize| alive.get(failures).copied().unwrap_or(0.0);
            let next = |k: usize| from(k) * (1.0 - rate) + from(k.wrapping_sub(1)) * rate;
            alive = (0..bounds.len()).map(next).collect();
            let wrong = alive.iter_mut().zip(bounds).filter(|(_, bound)| **bound < rate);
            missed += wrong.map(|(probability, _)| std::mem::take(probability)).sum::<f64>();
        }
        missed
    };
    let worst = (1..100).map(|percent| missed(f64::from(percent) / 100.0)).fold(0.0, f64::max);
    println!("the bound is ever wrong with at most {worst}");
    assert!((0.03..=1.0 - LEVEL).contains(&worst), "{worst}");
}

/// Without failures, the Bayes factor is (1 - q^(n + 1)) / ((n + 1) p q^n), with q = 1 - p.
#[test]
fn the_bound_without_failures_has_its_closed_form() {
    for n in [55, 2995, 3_000_000_000_000] {
        let (rate, n) = (upper_bound(Counts { n, failures: 0 }).unwrap(), n as f64);
        let power = |exponent: f64| (exponent * (-rate).ln_1p()).exp();
        let factor = (1.0 - power(n + 1.0)) / ((n + 1.0) * rate * power(n));
        assert!((20.0..20.001).contains(&factor), "{n}: {factor}");
    }
}

#[test]
fn steady_runs_seldom_get_a_drift_warning() {
    for (options, rate, runs) in [
        (ONE_IN_FIVE, 0.025, 10_000),
        (ONE_IN_FIVE, 0.1, 10_000),
        ("--aql 1% --rql 2%", 0.014, 2000),
        ("--aql 1% --rql 5% --min-n 1500", 0.07, 1000),
        ("--aql 10% --rql 20% --batch 50 --min-n 1500", 0.18, 2000),
    ] {
        let file = PlanFile::load(&Folder::with_plan(options).path("plan.toml")).unwrap();
        let file = file.pass_fail().unwrap();
        let (batch, mut random) = (file.plan.schedule.batch, uniform(5));
        let mut monitor = Monitor::new(compile(&file.boundaries().unwrap(), 99).unwrap()).unwrap();
        let warns = |_: &u32| {
            let mut path = Path::default();
            monitor.restart();
            while monitor.verdict().is_none() {
                let fails = random() < rate;
                monitor.observe(if fails { Outcome::Fail } else { Outcome::Pass });
                if if batch == 1 { fails } else { monitor.counts().n.is_multiple_of(batch) } {
                    path.mark(PassFail(monitor.counts()));
                }
            }
            let marks = path.until(AnyState::default(), PassFail(monitor.counts()));
            Drift::find(&Vec::from_iter(marks.into_iter().map(AnyState::counts))).unwrap().is_some()
        };
        let share = (0..runs).filter(warns).count() as f64 / f64::from(runs);
        println!("{options} at {rate}: {share}");
        assert!(share <= FALSE_ALARMS, "{options}: {share}");
    }
}

#[test]
fn drift_and_bursts_are_found_where_they_are() {
    let folder = Folder::with_plan("--h0 5% --bf10 inf --bf01 inf --max-n 9000 --batch 100");
    let drifting = random_log(0.15, 400, 1) + &random_log(0.04, 1200, 2);
    let run = folder.write("log", drifting).json("run plan.toml log");
    assert!(run["drift"]["to"].as_u64().unwrap() < 700, "{run}");
    assert!(folder.run("run plan.toml log").stdout.contains("rate is not constant"));

    // Of 5 failures in 1,000, 4 fall on 4 given units with this chance. 6 + 5 + 3 stretches are tried.
    let burst = "pass\n".repeat(500) + &"fail\n".repeat(5) + &"pass\n".repeat(495);
    let drift = &folder.write("log", burst).json("run plan.toml log")["drift"];
    let chance: f64 = (0..4).map(|i| f64::from(5 - i) / f64::from(1000 - i)).product();
    assert_eq!([&drift["from"], &drift["to"], &drift["failures"]], [502, 505, 4]);
    assert!((drift["p_value"].as_f64().unwrap() / (14.0 * chance) - 1.0).abs() < 1e-9, "{drift}");
}

#[test]
fn a_long_path_is_thinned_evenly() {
    let mut path = Path::default();
    (1..=100_000).for_each(|k| path.mark(PassFail(Counts { n: 3 * k, failures: k })));
    let marks = path.until(AnyState::default(), PassFail(Counts { n: 300_001, failures: 100_000 }));
    let kept = marks[..marks.len() - 1].iter().map(|mark| mark.counts().failures);
    assert!(kept.eq((0..=100_000).step_by(64)));
}

#[test]
fn accepting_states_the_real_claim() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let text = folder.write("log", "pass\n".repeat(55)).run("run plan.toml log").stdout;
    assert!(
        text.contains("accepts at most 9.85% of lots whose failure rate is 5% (the RQL) or more"),
        "{text}"
    );
    assert!(text.contains("does not show that this lot's rate is 1% (the AQL) or less"), "{text}");
}

#[test]
fn a_record_replays_to_the_same_report() {
    let cases = [
        (ONE_IN_FIVE, "", random_log(0.02, 400, 3)),
        (ONE_IN_FIVE, "", "pass\nfail\n".into()),
        (ONE_IN_FIVE, "--lot '\"<Ünï>\\ 7'", "pass\nERROR\n".into()),
        ("--aql 1% --rql 5% --batch 50", "--failures 1 --trials 2", "1 50\n".repeat(9)),
    ];
    for (plan, options, log) in cases {
        let (folder, line) =
            (Folder::with_plan(plan), format!("run plan.toml log {options} --record saved"));
        let (first, again) = (folder.write("log", log).run(&line), folder.run("replay saved"));
        assert!(first.stdout.starts_with("Verdict"), "{}", first.stderr);
        assert_eq!((first.code, first.stdout), (again.code, again.stdout));
        folder.refuses(&line, "never overwritten");
    }
}

fn sample_record(format: u8) -> String {
    std::fs::read_to_string(checkout().join(format!("host/tests/samples/record-{format}.jsonl")))
        .unwrap()
}

#[test]
fn a_record_is_written_as_its_sample_is_apart_from_the_times() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --max-invalid 1"));
    let results =
        ["pass", "pass", "fail", "ERROR"].into_iter().chain(["pass"; 7]).chain(["fail", "pass"]);
    let rows = (1..).zip(results).map(|(n, result)| format!("SN{n},{result}\n"));
    folder.write("log", rows.fold("serial,result\n".to_owned(), |log, row| log + &row));
    folder.run("run plan.toml log --lot A7 --note part=X9 --record written");
    let timeless = |text: String| -> Vec<serde_json::Map<_, _>> {
        let mut lines: Vec<serde_json::Map<_, _>> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        lines.iter_mut().for_each(|line| {
            line.retain(|key, _| !["started", "time", "checksum"].contains(&key.as_str()))
        });
        lines
    };
    assert_eq!(timeless(folder.read("written")), timeless(sample_record(3)));
}

#[test]
fn records_of_every_format_replay_and_no_damage_changes_one_unnoticed() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for format in [1, 2, 3] {
        let text = sample_record(format);
        let original = folder.write("record", text.replace('\n', "\r\n")).json("replay record");
        assert_eq!((stop(&original), &original["lot"]), (("reject", 11, 2), &"A7".into()));
        for (at, _) in text.char_indices() {
            let (front, back) = (&text[..at], &text[at + 1..]);
            let replayed = |text: &str| replay(&folder.write("record", text).path("record")).ok();
            let is_same = |run: &RunSummary| serde_json::to_value(run).unwrap() == original;
            for damaged in [format!("{front}{back}"), format!("{front}7{back}")] {
                assert!(replayed(&damaged).is_none_or(|run| is_same(&run)), "{damaged}");
            }
            // Since format 2, the start of a record is that of a run which broke off, and says so.
            let says_so = |run: &RunSummary| format > 1 && run.reason == "interrupted";
            assert!(replayed(front).is_none_or(|run| is_same(&run) || says_so(&run)), "{front}");
        }
    }
    let text = sample_record(1);
    folder
        .write("record", text.replace("_record\":1", "_record\":4"))
        .refuses("replay record", "format 4");
    folder.refuses("replay plan.toml", "no run record");

    // A checksum that was made to fit does not make the entries lead to another verdict.
    let lines: Vec<_> =
        text.lines().map(|line| line.replace(":\"reject\"", ":\"accept\"")).collect();
    let lines = &lines[..lines.len() - 1];
    let checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(lines.concat().as_bytes());
    folder.write("record", format!("{}\n{{\"checksum\":\"{checksum:08x}\"}}", lines.join("\n")));
    folder.refuses("replay record", "its entries lead to");
}
