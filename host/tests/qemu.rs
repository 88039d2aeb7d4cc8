//! The real firmware images under QEMU.

mod common;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use common::{Folder, MICROBIT, MPS2, ONE_IN_FIVE, random_log, stop};
use deciban::sequential::{Outcome, Verdict};
use deciban_host::device::{Feeder, Link, NewRun, Qemu};
use deciban_host::plan_file::PlanFile;
use deciban_station::{Entry, Source};
use serde_json::json;

#[test]
fn both_boards_agree_with_the_host_bit_for_bit() {
    let cases = [
        (ONE_IN_FIVE, 0.005),
        (ONE_IN_FIVE, 0.08),
        ("--aql 1% --rql 5% --stages 50:0:3,100:3:4", 0.03),
        ("--aql 1% --rql 5% --min-n 300", 0.01),
        ("--aql 1% --rql 1.2% --batch 7", 0.011),
        ("--h0 0.5 --bf10 1e4 --bf01 1e4 --max-n 4000", 0.5),
        ("--h0 5% --side greater --bf10 100 --bf01 300 --max-n 3000", 0.055),
        ("--h0 'beta(2,8) in [0.1,0.2]' --h1 cauchy(0.3,0.1) --max-n 300", 0.25),
    ];
    for (seed, (options, rate)) in (1..).zip(cases) {
        let folder = Folder::with_plan(options);
        let on_host = folder.write("log", random_log(rate, 30_000, seed)).json("run plan.toml log");
        for image in [&*MICROBIT, &*MPS2] {
            assert_eq!(
                folder.json(&format!("run plan.toml log --qemu '{}'", image.display())),
                on_host,
                "{options}"
            );
        }
    }
}

#[test]
fn counts_reach_the_board() {
    let folder = Folder::with_plan("--aql 1e-9 --rql 5e-9 --batch 1e8");
    folder.write("log", "bits;errors\n".to_owned() + &"100000000;0\n".repeat(50));
    let line = "run plan.toml log --failures errors --trials bits";
    let on_board = folder.json(&format!("{line} --qemu '{}'", MICROBIT.display()));
    assert_eq!((stop(&on_board).0, &on_board), ("accept", &folder.json(line)));
}

#[test]
fn the_pins_carry_results_in_and_the_verdict_out() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let line = format!("run plan.toml log --qemu '{}' --pins", MICROBIT.display());
    let cases = [
        ("pass\n".repeat(60), ("accept", 55, 0), json!(["accept", "done"])),
        ("pass\nfail\n".repeat(60), ("reject", 4, 2), json!(["reject", "done"])),
        ("pass\nfail\n".to_owned(), ("undecided", 2, 1), json!([])),
    ];
    for (log, expected, pins) in cases {
        let run = folder.write("log", log).json(&line);
        assert_eq!((stop(&run), &run["pins"]), (expected, &pins));
    }
}

#[test]
fn the_leds_show_the_evidence_and_a_dead_line_is_a_fault() {
    let file = PlanFile::load(&Folder::with_plan(ONE_IN_FIVE).path("plan.toml")).unwrap();
    let board = Qemu::boot(&MICROBIT).unwrap();
    let (mut link, mut pins) = (board.link().unwrap(), board.pins().unwrap());
    let order = NewRun { source: Source::Sensor, ..NewRun::default() };
    link.start(&file, &order).unwrap();
    pins.present(Entry::Single(Outcome::Fail)).unwrap();
    // BF10 is 5, and 5/6 of 25 is 21. Rows are pins 13 to 15; columns, active low, 4 to 12.
    let mut lit = [0; 3];
    let shows_21 = (0..200_000).any(|_| {
        let levels = pins.outputs().unwrap();
        if let Some(row) = (0..3).find(|row| levels >> (13 + row) & 1 == 1) {
            let wired = if row == 1 { 0x7f } else { 0x1ff };
            lit[row] = (!(levels >> 4) & wired).count_ones();
        }
        lit.iter().sum::<u32>() == 21
    });
    assert!(shows_21, "{lit:?}");

    pins.present(Entry::Invalid).unwrap();
    let run = link.status().unwrap().run.unwrap();
    assert_eq!((run.verdict(), run.progress.counts.counts().n), (Some(Verdict::Fault), 1));
    assert_eq!(pins.verdict().unwrap(), ["fault", "done"]);
}

#[test]
fn the_thermometer_is_judged_against_inclusive_limits() {
    let folder = Folder::with_plan("--reliability 50% --confidence 70%");
    let start = |options: &str| format!("start plan.toml {options} --qemu '{}'", MPS2.display());
    for (celsius, expected) in
        [(25.0, ("accept", 2, 0)), (-10.5, ("accept", 2, 0)), (25.125, ("reject", 1, 1))]
    {
        let record = format!("{celsius}.jsonl");
        let run = folder.json(&start(&format!(
            "--within -10.5,25 --temperature {celsius} --record ./{record}"
        )));
        assert_eq!((stop(&run), &run), (expected, &folder.json(&format!("replay ./{record}"))));
    }
    folder.refuses(&start(""), "--within");
}

/// An emulated board behind a serial port, which lasts from one command to the next.
struct Plugged(Child, String);

impl Plugged {
    fn new(machine: &str, image: &Path) -> Self {
        let mut emulator = Command::new("qemu-system-arm")
            .args([
                "-M", machine, "-display", "none", "-monitor", "none", "-serial", "pty", "-kernel",
            ])
            .arg(image)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let announcement =
            BufReader::new(emulator.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = announcement.split(' ').find(|word| word.starts_with("/dev/")).unwrap();
        Self(emulator, port.into())
    }
}

impl Drop for Plugged {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn a_serial_port_serves_one_run_after_another_and_keeps_them_on_record() {
    let board = Plugged::new("microbit", &MICROBIT);
    let on_board = |line: &str| format!("{line} --port {}", board.1);
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder
        .write("log", "ok\n".repeat(99))
        .json("plan --aql 1% --rql 10% --wald --output other.toml");
    assert_eq!(stop(&folder.json(&on_board("run plan.toml log"))), ("accept", 55, 0));
    let second = folder.json(&on_board("run other.toml log"));
    assert_eq!((stop(&second), &second["attempt"]), (("accept", 24, 0), &json!(2)));

    assert_eq!(folder.run(&on_board("start plan.toml --lot A --detach")).code, 11);
    folder.refuses(&on_board("run plan.toml log"), "--abandon");
    folder.refuses(&on_board("watch other.toml"), "but the station holds run 3");
    folder.refuses(&on_board("run plan.toml log --lot A --abandon"), "--retest");
    let retest = folder.run(&on_board("run plan.toml log --lot A --retest"));
    assert!(
        retest.stdout.replace('\n', " ").contains("the best of 2 accepts up to 18.72%"),
        "{}",
        retest.stdout
    );

    let history = folder.json(&on_board("history"));
    let outline = |run: &serde_json::Value| json!([run["lot"], run["attempt"], run["reason"]]);
    assert_eq!(
        history["runs"].as_array().unwrap().iter().map(outline).collect::<serde_json::Value>(),
        json!([["", 1, "decided"], ["", 2, "decided"], ["A", 1, "abandoned"], ["A", 2, "decided"]])
    );
}

#[test]
fn a_host_that_died_goes_on_with_the_same_log_only() {
    let (board, folder) = (Plugged::new("microbit", &MICROBIT), Folder::with_plan(ONE_IN_FIVE));
    let file = PlanFile::load(&folder.path("plan.toml")).unwrap();
    let mut link = Link::serial(&board.1).unwrap();
    let mut feeder = Feeder::new(&link.start(&file, &NewRun::default()).unwrap(), 0);
    feeder.push(&mut link, Entry::Single(Outcome::Fail)).unwrap();
    feeder.flush(&mut link).unwrap();
    drop(link);
    let resume = format!("run plan.toml log --resume --port {}", board.1);
    folder.write("log", "pass\n".repeat(99)).refuses(&resume, "not the log");
    folder.write("log", "fail\n".to_owned() + &"pass\n".repeat(99));
    assert_eq!(stop(&folder.json(&resume)), ("accept", 95, 1));
}

#[test]
fn a_run_on_a_board_goes_on_only_with_its_limits_and_its_lot() {
    let (board, folder) = (Plugged::new("microbit", &MICROBIT), Folder::with_plan(ONE_IN_FIVE));
    let on_board = |line: &str| format!("run plan.toml {line} --port {}", board.1);
    let mut command = folder.command(&on_board("- --within 0,5V --lot A17 --steps --record saved"));
    let mut host = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    std::io::Write::write_all(host.stdin.as_mut().unwrap(), b"9\n").unwrap();
    assert!(BufReader::new(host.stdout.take().unwrap()).lines().next().is_some());
    host.kill().unwrap();
    host.wait().unwrap();
    folder.write("log", "9\n6\n".to_owned() + &"1\n".repeat(99));
    folder.refuses(&on_board("log --resume --within 0,7V"), "began with the limits 0,5");
    folder.refuses(&on_board("log --resume --within 0,5V --lot B"), "lot \"A17\"");
    let run = folder.json(&on_board("log --resume --within 0,5V --lot A17 --record saved"));
    assert_eq!((stop(&run), &run), (("reject", 2, 2), &folder.json("replay saved")));
}

#[test]
fn a_missing_thermometer_is_a_fault() {
    let (board, folder) = (Plugged::new("mps2-an386", &MPS2), Folder::with_plan(ONE_IN_FIVE));
    let run =
        folder.json(&format!("start plan.toml --within -50,50 --interval 0.4 --port {}", board.1));
    assert_eq!((stop(&run), &run["invalid"]), (("fault", 0, 0), &json!(1)));
}

#[test]
fn other_files_are_not_booted() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.write("log", "pass\n").write("other", b"\x7fELF and so on");
    folder.refuses("run plan.toml log --qemu log", "not an ELF file");
    folder.refuses("run plan.toml log --qemu other", "neither deciban-microbit nor deciban-mps2");
    folder.refuses("run plan.toml log --port absent", "cannot open the serial port");
}

#[test]
fn only_the_acceptance_of_this_lot_raises_the_accept_pin() {
    let weighing = Folder::with_plan("--h0 0.5 --bf01 3 --max-n 60");
    let line = format!("run plan.toml log --qemu '{}' --pins", MICROBIT.display());
    let run = weighing.write("log", "pass\nfail\n".repeat(30)).json(&line);
    assert_eq!((stop(&run).0, &run["pins"]), ("h0", &json!(["done"])));
    weighing.refuses(&format!("start plan.toml --qemu '{}'", MICROBIT.display()), "run --pins");

    let file = PlanFile::load(&Folder::with_plan(ONE_IN_FIVE).path("plan.toml")).unwrap();
    let board = Qemu::boot(&MICROBIT).unwrap();
    let (mut link, mut pins) = (board.link().unwrap(), board.pins().unwrap());
    let order =
        NewRun { lot: "A".try_into().unwrap(), source: Source::Sensor, ..NewRun::default() };
    link.start(&file, &order).unwrap();
    (0..55).for_each(|_| pins.present(Entry::Single(Outcome::Pass)).unwrap());
    assert_eq!(pins.verdict().unwrap(), ["accept", "done"]);
    assert!(link.start(&file, &order).is_err());
    assert!(pins.verdict().unwrap().is_empty());
}

#[test]
fn a_failure_from_a_pipe_outlives_the_host() {
    let (board, folder) = (Plugged::new("microbit", &MICROBIT), Folder::with_plan(ONE_IN_FIVE));
    let mut command = folder.command(&format!("run plan.toml - --trace --port {}", board.1));
    let mut host = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let log = "pass\n".repeat(30) + "fail\n";
    std::io::Write::write_all(host.stdin.as_mut().unwrap(), log.as_bytes()).unwrap();
    let mut trace = BufReader::new(host.stderr.take().unwrap()).lines();
    assert!(trace.any(|line| line.unwrap().contains(" 31 ")));
    host.kill().unwrap();
    host.wait().unwrap();
    let resume = format!("run plan.toml other --resume --port {}", board.1);
    folder.write("other", "pass\n".repeat(99)).refuses(&resume, "n = 31 with 1 failure");
}

#[test]
fn the_limits_stay_with_the_result() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let run = folder
        .write("log", "5.5\n".repeat(60))
        .json("run plan.toml log --within 0,987 --record saved");
    assert_eq!((&run["limits"]["upper"], &folder.json("replay saved")), (&json!(987.0), &run));
    let board = Plugged::new("mps2-an386", &MPS2);
    folder.json(&format!("start plan.toml --within 20,30 --interval 0.4 --port {}", board.1));
    assert_eq!(
        folder.json(&format!("watch plan.toml --port {}", board.1))["limits"]["lower"],
        20.0
    );
}
