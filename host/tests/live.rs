//! Runs on pipes and commands, which answer at once and lose nothing when they are cut off.

#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use common::{Folder, MICROBIT, ONE_IN_FIVE, checkout, stop};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

/// `deciban run` with `--steps`, on a pipe that stays open.
struct Driven(Child, Lines<BufReader<ChildStdout>>);

impl Driven {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("run plan.toml - --steps --json {options}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, answers)
    }

    fn send(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, line: &str) -> Value {
        self.send(line);
        serde_json::from_str(&self.1.next().unwrap().unwrap()).unwrap()
    }

    fn exit_code(mut self) -> Option<i32> {
        let _open = self.0.stdin.take();
        self.0.wait().unwrap().code()
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let cases = [
        ("", None, ["pass", "FAIL", "NG"]),
        ("--pass 1 --fail 0", None, ["1", "0", "0"]),
        ("", Some("Bench 3\nserial,result"), ["SN1,pass", "SN2,fail", "SN3,fail"]),
        ("--within 3V,4V --column u", Some("n;u\n;V"), ["1;3,5", "2;3,5 mV", "3;9"]),
        ("--match 'radio: (\\w+)'", Some("boot"), ["radio: ok", "radio: \x1b[31mNG", "radio: NG"]),
        ("--unit 1", None, ["A,pass\nA,pass\nB,pass", "B,fail", "B,pass\nC,fail"]),
    ];
    for (options, heading, [pass, fail, last]) in cases {
        let mut run = Driven::start(&folder, options);
        heading.inspect(|heading| run.send(heading));
        let outline =
            |step: Value| json!([step["n"], step["failures"], step["verdict"], step["to_accept"]]);
        assert_eq!(outline(run.ask(pass)), json!([1, 0, null, 54]), "{options}");
        assert_eq!(outline(run.ask(fail)), json!([2, 1, null, 93]));
        assert_eq!(outline(run.ask(last)), json!([3, 2, "reject", null]));
        assert!(run.1.next().is_none());
        assert_eq!(run.exit_code(), Some(10));
    }
}

#[test]
fn no_passes_accept_a_batch_that_is_bound_to_reject() {
    let folder = Folder::with_plan("--aql 1% --rql 5% --stages 50:0:3,100:3:4 --batch 50");
    let mut run = Driven::start(&folder, "");
    let to_accept =
        ["pass", "fail", "fail", "fail"].map(|line| run.ask(line)["to_accept"].as_u64());
    assert_eq!(to_accept, [Some(49), Some(98), Some(97), None]);
}

#[test]
fn a_script_drives_a_meter_to_both_verdicts_without_a_reading_too_many() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let programs = Path::new(env!("CARGO_BIN_EXE_deciban")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    for board in [vec![], vec!["--qemu", MICROBIT.to_str().unwrap()]] {
        for (every, verdict, n, code) in [("50", "accept", 95, 0), ("7", "reject", 14, 10)] {
            let mut script = Command::new("python3");
            script.arg(checkout().join("examples/drive_meter.py")).arg(folder.path("plan.toml"));
            let output = script.arg(every).args(&board).env("PATH", &path).output().unwrap();
            let [said, meter] =
                [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
            assert_eq!(
                (said, output.status.code()),
                (format!("{verdict} at n = {n}\n"), Some(code))
            );
            assert_eq!(meter, format!("the meter took {n} readings\n"));
        }
    }
}

#[test]
fn a_run_that_is_cut_off_replays_and_goes_on() {
    for (signal, code) in [
        (Some(Signal::INT), Some(11)),
        (Some(Signal::TERM), Some(11)),
        (Some(Signal::KILL), None),
        (None, Some(2)),
    ] {
        let folder = Folder::with_plan(ONE_IN_FIVE);
        let options = "--within 0,5 --record saved";
        let mut run = Driven::start(&folder, &format!("{options} --lot A17 --note part=X9"));
        (1..=30).for_each(|n| drop(run.ask(&format!("SN{n},{}", if n == 4 { 6 } else { 3 }))));
        match signal {
            Some(signal) => kill_process(Pid::from_child(&run.0), signal).unwrap(),
            None => run.send("SN31,smoke"),
        }
        assert_eq!(run.exit_code(), code);
        let replayed = folder.json("replay saved");
        assert_eq!(
            (stop(&replayed), &replayed["reason"]),
            (("undecided", 30, 1), &json!("interrupted"))
        );

        folder.write("log", "SN1,3\n");
        folder.refuses(&format!("run plan.toml log {options}"), "--resume");
        folder.refuses(
            "run plan.toml log --record saved --resume --within 0,9",
            "began with the limits 0,5",
        );
        folder.refuses(&format!("run plan.toml log {options} --resume --lot A18"), "lot \"A17\"");
        folder.refuses(&format!("run plan.toml log {options} --resume --missing 6"), "missing 6");
        folder.refuses(&format!("run plan.toml log {options} --resume"), "not the log");
        let mut again = Driven::start(&folder, &format!("{options} --resume"));
        again.send("SN1,3");
        assert_eq!(again.exit_code(), Some(2));

        let mut run = Driven::start(&folder, &format!("{options} --resume"));
        let last = (31..=95).map(|n| run.ask(&format!("SN{n},3"))).last().unwrap();
        assert_eq!(run.exit_code(), Some(0));
        assert_eq!((stop(&last), &last), (("accept", 95, 1), &folder.json("replay saved")));
        let kept = json!([last["lot"], last["notes"]["part"], last["failed"][0]["serial"]]);
        assert_eq!(kept, json!(["A17", "X9", "SN4"]));
        folder.refuses(&format!("run plan.toml log {options} --resume"), "its run is over");
    }
}

#[test]
fn a_pipe_goes_on_only_with_its_lot_and_its_unit() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for (options, row, code) in [
        ("", "A16,3.3 V", 11),
        ("--resume", "A17,3.3 V", 2),
        ("--resume", "A16,3.3 mV", 2),
        ("--resume", "A16,3.3 V", 11),
    ] {
        let mut run = Driven::start(&folder, &format!("--within 3,4 --record saved {options}"));
        run.send(&format!("lot,level\n{row}"));
        assert_eq!(run.0.wait().unwrap().code(), Some(code), "{row}");
    }
    assert_eq!(stop(&folder.json("replay saved")), ("undecided", 2, 0));
}

#[test]
fn a_quiet_pipe_has_its_units_in_the_record() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let mut child =
        folder.command("run plan.toml - --record saved").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(("pass\n".repeat(9) + "# tea\n").as_bytes()).unwrap();
    let is_saved = (0..2000).any(|_| folder.run("replay saved").stdout.contains("n = 9 "));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_saved);
}

#[test]
fn each_execution_of_a_command_is_a_unit() {
    let cases = [
        ("", "true", ("accept", 55, 0), 55),
        ("", "test $((n % 5)) != 0", ("reject", 10, 2), 10),
        ("--within 3.2V,3.4V", "echo $((3398 + n)) mV", ("reject", 4, 2), 4),
        ("--within 0,9", "echo 1; test $n != 3", ("fault", 2, 0), 3),
        ("--within 0,9 --match u=(\\S+)", "echo hello; echo u=9.91E37", ("fault", 0, 0), 1),
        ("--fail burnt", "echo burnt", ("reject", 2, 2), 2),
        ("--timeout 2", "test $n = 1 || sleep 600", ("fault", 1, 0), 2),
    ];
    for (options, script, expected, executions) in cases {
        let folder = Folder::with_plan(ONE_IN_FIVE);
        folder.write("unit", format!("echo >> calls; n=$(wc -l < calls); {script}"));
        let run = folder.run(&format!("run plan.toml --json {options} -- sh unit"));
        let run = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
        assert_eq!((stop(&run), folder.read("calls").len()), (expected, executions), "{script}");
    }
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.refuses("run plan.toml -- ./absent", "cannot start");
    folder.refuses("run plan.toml -- sh -c ./absent", "could not run");
    folder.refuses("run plan.toml -- echo FAIL", "--fail");
    folder.refuses("run plan.toml --within 0,9 -- printf '1\\n99\\n'", "--match");
}

#[test]
fn a_command_that_ctrl_c_ends_is_no_failure() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.write("unit", "echo >> calls; test $(wc -l < calls) != 4 || kill -INT $PPID $$");
    assert_eq!(folder.run("run plan.toml --record saved -- sh unit").code, 11);
    assert_eq!(stop(&folder.json("replay saved")), ("undecided", 3, 0));
    assert_eq!(folder.run("run plan.toml --record saved --resume -- sh unit").code, 0);
    assert_eq!(folder.read("calls").len(), 56);
}

#[test]
fn a_closed_standard_error_costs_no_verdict() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    for (log, code) in [("fail\nfail\n", 10), ("pass\nmaybe\n", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.write("log", log).command("run plan.toml log --trace");
        assert_eq!(command.stderr(writer).output().unwrap().status.code(), Some(code));
    }
}
