//! The Pico's UF2 file under the rp2040js emulator, driven as a user would drive a board.

#![cfg(unix)]

mod common;

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use common::{
    Folder, ONE_IN_FIVE, accepted_by_distance, checkout, early_plan, one_bad_cavity_in_six,
    random_log, stop,
};
use serde_json::Value;

/// It accepts two passes and rejects one failure.
const SHORT: &str = "--reliability 50% --confidence 70%";

static UF2: LazyLock<PathBuf> =
    LazyLock::new(|| output(Command::new(checkout().join("firmware/images")).arg("pico")).into());

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

struct Bench {
    emulator: Child,
    answers: Lines<BufReader<ChildStdout>>,
    port: String,
    folder: Folder,
}

impl Bench {
    fn new(plan: &str) -> Self {
        let (folder, mut command) = (Folder::with_plan(plan), Command::new("python3"));
        command.arg(checkout().join("firmware/pico/emulator/start.py")).arg(&*UF2);
        let mut emulator = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(emulator.stdout.take().unwrap()).lines();
        let port = answers.next().expect("tests/run installs the emulator").unwrap();
        Self { emulator, answers, port, folder }
    }

    /// Gives the bench commands that are separated by commas, and returns the last answer.
    fn tell(&mut self, commands: &str) -> String {
        let answer = |command| {
            writeln!(self.emulator.stdin.as_mut().unwrap(), "{command}").unwrap();
            self.answers.next().expect("the emulator has stopped").unwrap()
        };
        commands.split(',').map(answer).fold(String::new(), |_, answer| answer)
    }

    fn count(&mut self, what: &str) -> u64 {
        serde_json::from_str::<Value>(&self.tell("count")).unwrap()[what].as_u64().unwrap()
    }

    fn deciban(&self, line: &str) -> Value {
        self.folder.json(&format!("{line} --port {}", self.port))
    }

    fn start(&self, options: &str) -> Value {
        self.deciban(&format!("start plan.toml --detach --abandon {options}"))
    }

    fn current_run(&self) -> Value {
        self.deciban("history")["runs"].as_array().unwrap().last().unwrap().clone()
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        self.emulator.kill().unwrap();
        self.emulator.wait().unwrap();
    }
}

#[test]
fn logs_over_usb_give_the_results_of_the_host() {
    let mut bench = Bench::new(ONE_IN_FIVE);
    let plans = [
        ("--aql 1% --rql 5% --stages 50:0:3,100:3:4", 0.03),
        ("--aql 1% --rql 5% --batch any", 0.08),
        ("--h0 'beta(2,8) in [0.1,0.2]' --h1 cauchy(0.3,0.1) --max-n 100", 0.25),
    ];
    for (seed, (options, rate)) in (1..).zip(plans) {
        bench.folder = Folder::with_plan(options);
        let on_host =
            bench.folder.write("log", random_log(rate, 999, seed)).json("run plan.toml log");
        let on_board = bench.deciban("run plan.toml log");
        assert_eq!(stop(&on_board), stop(&on_host), "{options}");
        assert_eq!(on_board["ln_bf10"].as_f64().unwrap(), on_host["ln_bf10"], "{options}");
    }
}

#[test]
fn lots_lines_and_events_run_through_a_reset() {
    let mut bench = Bench::new("--aql 1% --rql 5% --lot-size 500");
    let mut agrees_on_pins = |plan, units: &str| {
        bench.folder = Folder::with_plan(plan);
        bench.start("--debounce 0");
        let pins = bench.tell(&units.replacen("fail", "fail,reset", 1));
        let on_host =
            bench.folder.write("log", units.replace(',', "\n") + "\n").json("run plan.toml log");
        assert_eq!(
            (pins.as_str(), stop(&bench.deciban("watch plan.toml"))),
            ("reject done", stop(&on_host))
        );
    };
    agrees_on_pins("--aql 1% --rql 5% --lot-size 500", "pass,fail,pass,fail,fail,fail");
    agrees_on_pins("--aql 1% --rql 5% --false-alarm-every 10000", "pass,fail,pass,fail,fail,fail");

    bench.folder = Folder::with_plan("--mtbf 2000,1000");
    let line = "run plan.toml log --failures bad --exposure hours";
    bench.folder.write("log", "hours,bad\n700.5,1\n".to_owned() + &"900,0\n".repeat(20));
    let (on_host, on_board) = (bench.folder.json(line), bench.deciban(line));
    assert_eq!(
        (&on_board["ln_bf10"], bench.tell("reset")),
        (&on_host["ln_bf10"], "accept done".into())
    );
}

#[test]
fn the_pins_give_both_verdicts_and_hold_them_through_a_reset_and_a_hang() {
    let mut bench = Bench::new(ONE_IN_FIVE);
    bench.start("--debounce 0");
    let mut counts = [(); 54].map(|()| {
        assert_eq!(bench.tell("pass"), "");
        bench.count("instructions")
    });
    counts.sort();
    println!("{counts:?} instructions for a pass");
    assert_eq!([bench.tell("pass"), bench.tell("reset")], ["accept done"; 2]);
    assert_eq!(stop(&bench.deciban("watch plan.toml")), ("accept", 55, 0));

    bench.start("");
    assert_eq!(bench.tell("pass,fail"), "");
    assert_eq!(bench.tell("hang"), "reset");
    assert_eq!(bench.tell("wait 0.05,fail"), "reject done");
    assert_eq!(stop(&bench.deciban("watch plan.toml")), ("reject", 3, 2));
}

/// A record is two writes, its body and its commit mark, and every 32nd also erases a sector.
#[test]
fn power_cuts_lose_no_failure() {
    let mut bench = Bench::new("--aql 1% --rql 5% --stages 500:59:60");
    bench.start("--debounce 0");
    bench.tell(&format!("cut erase{}", ",fail".repeat(33)));
    println!("{} instructions for a failure", bench.count("instructions"));
    assert_eq!(bench.count("resets"), 1);
    for round in 0..6 {
        bench.tell(&format!("cut {},fail,fail", round % 2));
    }
    // A failure whose commit mark was torn is on record, and counts again after the cut.
    let run = bench.current_run();
    assert_eq!((bench.count("resets"), run["failures"].as_u64()), (7, Some(33 + 12 + 3)));
    assert_eq!(bench.tell(&["fail"; 11].join(",")), "");
    assert_eq!([bench.tell("fail"), bench.tell("reset")], ["reject done"; 2]);
}

#[test]
fn nothing_is_written_or_acknowledged_on_a_low_supply() {
    let mut bench = Bench::new(SHORT);
    bench.start("--debounce 0");
    let before = bench.count("changes");
    assert_eq!(bench.tell("supply 2.3,strobe high,wait 0.005"), "");
    assert_eq!(bench.count("changes"), before);
    assert_eq!(bench.tell("supply 5,wait 0.005"), "fault done");
}

#[test]
fn the_adc_counts_one_calibrated_reading_for_each_trigger() {
    let mut bench = Bench::new(SHORT);
    let options = "--sensor adc1 --gain -4 --offset 11 --within 4.9,5.1 --debounce 0";
    let run = bench.start(options);
    assert!(run.to_string().contains("adc1, gain -4, offset 11"), "{run}");
    assert_eq!(bench.tell("volts 1 1.5,wait 0.01"), "");
    assert_eq!(bench.current_run()["n"], 0);
    // The settings outlast a reset.
    assert_eq!(bench.tell("reset,trigger,wait 0.01"), "");
    assert_eq!(bench.tell("volts 1 1.52,trigger"), "accept done");
    for volts in [1.53, 1.47, 0.0, 3.3] {
        bench.start(options);
        assert_eq!(bench.tell(&format!("volts 1 {volts},trigger")), "reject done", "{volts}");
    }
    bench.start("--sensor adc1 --within 3,3.5 --debounce 0");
    assert_eq!(bench.tell("trigger"), "fault done", "the limit is beyond the ADC's range");
    bench.tell("volts 2 1");
    let run = bench.deciban("start plan.toml --sensor adc2 --within 0.9,1.1 --interval 0.002");
    assert_eq!(stop(&run), ("accept", 2, 0));
}

#[test]
fn a_plan_on_measurements_weighs_the_adc_through_a_reset() {
    let mut bench = Bench::new("--aql 1% --rql 5% --distribution normal --within 2,4 --sigma 0.1");
    bench.start("--sensor adc0 --gain 2 --debounce 0");
    // Whole counts of the ADC, so that the host can be given the very same values.
    let volts = [1800, 1900, 1850, 1790, 1930, 1870].map(|count| f64::from(count) * 3.3 / 4096.0);
    let units = volts.map(|volts| format!("volts 0 {volts},trigger")).join(",");
    assert_eq!(bench.tell(&units.replacen("trigger", "trigger,reset", 1)), "accept done");
    bench.folder.write("log", volts.map(|volts| format!("{}\n", 2.0 * volts)).concat());
    let (on_host, on_board) =
        (bench.folder.json("run plan.toml log"), bench.deciban("watch plan.toml"));
    let outcome = |run: &Value| (run["n"].as_u64().unwrap(), run["ln_bf10"].as_f64().unwrap());
    let [host, board] = [&on_host, &on_board].map(outcome);
    assert!(host.0 == board.0 && (host.1 - board.1).abs() < 1e-6, "{on_host} {on_board}");
}

/// Four failures in 21 units are the first to be 100 to 1 for the RQL.
#[test]
fn a_stored_plan_on_measurements_heeds_its_failures_through_a_reset() {
    let (mut bench, values) = (Bench::new(SHORT), one_bad_cavity_in_six(3.407));
    assert_eq!(accepted_by_distance(&values), Some((174, 29)));
    bench.folder.write("plan.toml", early_plan());
    bench.start("--sensor adc0 --gain 2 --debounce 0");
    let units: Vec<_> =
        values.iter().map(|volts| format!("volts 0 {},trigger", volts / 2.0)).collect();
    assert_eq!(bench.tell(&format!("{},reset", units[..17].join(","))), "");
    assert_eq!(bench.tell(&units[17..21].join(",")), "reject done");
    let run = bench.deciban("watch plan.toml");
    assert_eq!((stop(&run), run["veto"].as_str()), (("reject", 21, 4), Some("rejects")));
}

/// With this calibration the ADC's range is from -2 to 10.8, and its highest voltage the lowest value.
#[test]
fn a_plan_on_measurements_counts_a_failure_beyond_the_range_of_the_adc() {
    let mut bench = Bench::new(SHORT);
    for (within, volts, expected) in
        [("4,6", 3.3, [1, 0]), ("4,6", 0.0, [1, 0]), ("-3,6", 3.3, [0, 1]), ("4,inf", 0.0, [0, 1])]
    {
        let plan = format!("--aql 1% --rql 5% --distribution normal --within {within} --sigma 0.1");
        bench.folder = Folder::with_plan(&plan);
        bench.start("--sensor adc0 --gain -4 --offset 11 --debounce 0");
        bench.tell(&format!("volts 0 {volts},trigger"));
        let run = bench.deciban("watch plan.toml");
        assert_eq!([&run["failures"], &run["invalid"]], expected, "{within} at {volts} V");
    }
}

#[test]
fn the_thermometer_is_read_over_i2c() {
    let mut bench = Bench::new("--reliability 20% --confidence 70%");
    bench.tell("celsius -10.5");
    bench.start("--sensor tmp105 --within -10.5,-10.45 --debounce 0");
    assert_eq!(bench.tell("trigger"), "accept done");
    bench.start("--sensor tmp105 --within 100,150 --debounce 0");
    assert_eq!(bench.tell("celsius 200,trigger"), "fault done", "it reads no more than 128");
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let bench = Bench::new(SHORT);
    for (options, cause) in [
        ("--within 1,2", "--sensor"),
        ("--sensor adc0", "--within"),
        ("--gain 2", "need a --sensor that measures"),
        ("--sensor adc3", "adc2"),
        ("--sensor adc0 --within 1,2 --gain 0", "--gain must be"),
        ("--debounce 5", "--debounce must be from 0 to 1 seconds"),
        ("--sensor adc0 --within 1,2 --interval 0", "--interval must be"),
    ] {
        bench.folder.refuses(&format!("start plan.toml {options} --port {}", bench.port), cause);
    }
    bench.folder.refuses(&format!("start plan.toml --qemu '{}'", UF2.display()), "docs/pico.md");
}

/// The chip cannot read its flash during a write, so that code must lie in RAM and leave it only
/// through the pointers that it is given.
#[test]
fn the_code_that_changes_the_flash_needs_nothing_from_it() {
    let image = UF2.with_file_name("thumbv6m-none-eabi/firmware/deciban-pico");
    let mut objdump = Command::new("arm-none-eabi-objdump");
    let listing =
        output(objdump.args(["--no-show-raw-insn", "--disassemble=change_from_ram"]).arg(image));
    let code: Vec<_> = listing.lines().filter_map(|line| line.split_once(":\t")).collect();
    assert_eq!(code.iter().filter(|line| line.1.starts_with("blx\tr")).count(), 6, "{listing}");
    for (address, instruction) in code {
        assert!(address.starts_with("200"), "{listing}");
        // A call by address or a constant is the only way to an address in flash.
        let leaves = instruction.contains('<') && !instruction.contains("<change_from_ram+");
        let has_constant = instruction.contains("[pc") || instruction.starts_with(".word");
        assert!(!leaves && !has_constant, "{instruction}");
    }
}
