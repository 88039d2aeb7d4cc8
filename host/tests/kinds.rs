//! Lots, events and lines through all that a plan goes through: files, records, boards and source.

mod common;

use std::fs::{self, File};
use std::process::Command;

use common::{Folder, MICROBIT, checkout, uniform};
use deciban::sequential::Outcome;
use deciban_host::device::{Feeder, NewRun, Qemu};
use deciban_host::plan_file::PlanFile;
use deciban_station::{Entry, Source};
use serde_json::Value;

/// The name of a committed sample, and the options that make that plan.
const KINDS: [(&str, &str); 3] = [
    ("lot", "--aql 1% --rql 5% --lot-size 500"),
    ("events", "--mtbf 2000,1000 --alpha 10% --beta 10%"),
    ("line", "--aql 1% --rql 5% --false-alarm-every 10000"),
];

/// A folder with a plan and a log of rows (size, failures), and how to run it.
fn prepare(kind: &str, options: &str, rate: f64) -> (Folder, Vec<(u64, u64)>, &'static str) {
    let (folder, mut random) =
        (Folder::with_plan(&format!("{options} --c plan.h --rust plan.rs")), uniform(3));
    let (size, chance) = if kind == "events" { (250, 5.0 * rate) } else { (1, rate) };
    let rows: Vec<_> = (0..400).map(|_| (size, u64::from(random() < chance))).collect();
    let row = |&(size, failures): &(u64, u64)| format!("{size},{failures}\n");
    folder.write("log", "size,bad\n".to_owned() + &rows.iter().map(row).collect::<String>());
    let reading = if kind == "events" {
        "--failures bad --exposure size"
    } else {
        "--column bad --pass 0 --fail 1"
    };
    (folder, rows, reading)
}

fn outcome(run: &Value) -> [&Value; 4] {
    ["verdict", "n", "failures", "ln_bf10"].map(|field| &run[field])
}

#[test]
fn the_samples_still_open_and_are_what_is_written() {
    for (kind, options) in KINDS {
        let sample =
            fs::read_to_string(checkout().join(format!("host/tests/samples/{kind}-3.toml")))
                .unwrap();
        assert_eq!(PlanFile::parse(&sample).unwrap().to_toml().unwrap(), sample);
        assert!(PlanFile::parse(&sample.replace("max_invalid = 0", "max_invalid = 1")).is_err());
        let text = Folder::with_plan(options).read("plan.toml");
        assert_eq!(PlanFile::parse(&text).unwrap().to_toml().unwrap(), text);
    }
}

#[test]
fn host_board_and_record_agree_and_all_can_be_drawn() {
    let mut verdicts = Vec::new();
    for ((kind, options), rate) in KINDS.into_iter().flat_map(|kind| [(kind, 0.005), (kind, 0.08)])
    {
        let (folder, _, reading) = prepare(kind, options, rate);
        let on_host =
            folder.json(&format!("run plan.toml log {reading} --report run.html --plot run.svg"));
        let on_board = folder.json(&format!(
            "run plan.toml log {reading} --qemu {} --record run.jsonl",
            MICROBIT.display()
        ));
        assert_eq!(outcome(&on_board), outcome(&on_host));
        assert_eq!(outcome(&folder.json("replay run.jsonl")), outcome(&on_host));
        folder.json(&format!("plan {options} --report plan.html --plot plan.svg"));
        for page in ["run.html", "plan.html"].map(|name| folder.read(name)) {
            assert!(page.contains("<svg") && !page.contains("left out") && !page.contains("NaN"));
        }
        verdicts.push(on_host["verdict"].clone());
    }
    assert_eq!(verdicts, ["accept", "reject", "accept", "reject", "undecided", "alarm"]);
}

#[test]
fn a_reset_after_every_frame_changes_nothing() {
    for (kind, options) in KINDS {
        let (folder, rows, reading) = prepare(kind, options, 0.035);
        let on_host = folder.json(&format!("run plan.toml log {reading}"));
        let (file, mut board) =
            (PlanFile::load(&folder.path("plan.toml")).unwrap(), Qemu::boot(&MICROBIT).unwrap());
        let mut link = board.link().unwrap();
        let mut feeder = Feeder::new(&link.start(&file, &NewRun::default()).unwrap(), 0);
        for frame in rows.chunks(11) {
            for &(size, failures) in frame {
                let entry = match kind {
                    "events" => Entry::Batch { passes: size * 10_000_000, failures },
                    _ => Entry::Single(if failures > 0 { Outcome::Fail } else { Outcome::Pass }),
                };
                feeder.push(&mut link, entry).unwrap();
            }
            feeder.flush(&mut link).unwrap();
            if !feeder.has_ended() {
                board.monitor.reset().unwrap();
            }
        }
        feeder.finish(&mut link).unwrap();
        board.monitor.reset().unwrap();
        let (ln_bf10, status) = link.weigh().unwrap();
        assert_eq!(on_host["verdict"], status.run.unwrap().verdict().unwrap().name());
        assert_eq!(on_host["ln_bf10"], ln_bf10.unwrap());
    }
}

#[test]
fn a_line_on_the_pins_keeps_its_level_through_resets_and_raises_reject() {
    let file = PlanFile::load(&Folder::with_plan(KINDS[2].1).path("plan.toml")).unwrap();
    let mut board = Qemu::boot(&MICROBIT).unwrap();
    board
        .link()
        .unwrap()
        .start(&file, &NewRun { source: Source::Sensor, ..NewRun::default() })
        .unwrap();
    for _ in 0..4 {
        let mut pins = board.pins().unwrap();
        assert!(pins.verdict().unwrap().is_empty());
        pins.present(Entry::Single(Outcome::Fail)).unwrap();
        drop(pins);
        board.monitor.reset().unwrap();
        board.link().unwrap();
    }
    assert_eq!(board.pins().unwrap().verdict().unwrap(), ["reject", "done"]);
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn the_c_headers_reach_the_verdicts_of_the_host() {
    let c = checkout().join("firmware/c");
    let archive = output_of(&mut Command::new(c.join("build")));
    for ((kind, options), rate) in KINDS.into_iter().flat_map(|kind| [(kind, 0.005), (kind, 0.08)])
    {
        let (folder, _, reading) = prepare(kind, options, rate);
        let on_host = folder.json(&format!("run plan.toml log {reading}"));
        output_of(
            Command::new("cc")
                .current_dir(folder.path("."))
                .args([
                    "-std=c11",
                    "-Wall",
                    "-Wextra",
                    "-Werror",
                    &format!("-D{}", kind.to_uppercase()),
                    "-I.",
                    "-I",
                ])
                .args([c.join("include"), c.join("example/kinds.c")])
                .args([archive.trim(), "-lm"]),
        );
        let printed = output_of(
            Command::new(folder.path("a.out")).stdin(File::open(folder.path("log")).unwrap()),
        );
        let (verdict, size) =
            (on_host["verdict"].as_str().unwrap(), on_host["n"].as_f64().unwrap());
        assert_eq!(printed, format!("{verdict} {size} {}\n", on_host["failures"]));
    }
}

/// The committed modules are compiled into this test, and have to be what is written today.
#[test]
fn the_rust_modules_reach_the_verdicts_of_the_host() {
    use deciban::sequential::{LineMonitor, Monitor, Verdict};
    macro_rules! samples {
        ($($kind:ident)*) => {$(
            mod $kind {
                include!(concat!("samples/", stringify!($kind), ".rs"));
            }
        )*};
    }
    samples!(lot events line);

    for (kind, options) in KINDS {
        let (folder, rows, reading) = prepare(kind, options, 0.08);
        let sample = checkout().join(format!("host/tests/samples/{kind}.rs"));
        assert_eq!(folder.read("plan.rs"), fs::read_to_string(sample).unwrap());
        let (mut lot, mut events) =
            (Monitor::constant(|| &lot::CHART), Monitor::constant(|| &events::CHART));
        let mut line = LineMonitor::new(line::PLAN).unwrap();
        let mut take = |size: u64, failures| -> Option<Verdict> {
            let result = if failures > 0 { Outcome::Fail } else { Outcome::Pass };
            match kind {
                "lot" => lot.observe(result),
                "events" => events.expose(size * events::TICKS_PER_UNIT, failures).unwrap(),
                _ => line.observe(result),
            }
        };
        let stop = (1..)
            .zip(&rows)
            .find_map(|(row, &(size, failures))| Some((take(size, failures)?, row * size)));
        let (on_host, (verdict, n)) =
            (folder.json(&format!("run plan.toml log {reading}")), stop.unwrap());
        assert_eq!(
            (on_host["verdict"].as_str(), on_host["n"].as_f64()),
            (Some(verdict.name()), Some(n as f64))
        );
    }
}
