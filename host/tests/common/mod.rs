//! What the host's tests share.

#![allow(dead_code)] // Each test file uses a part.

pub mod generated;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use deciban::sequential::{SequentialTest, Verdict};
use deciban_host::plan_file::PlanFile;
use deciban_station::AnyTest;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub const ONE_IN_FIVE: &str = "--aql 1% --rql 5% --alpha 5% --beta 10%";

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The rows of a table in tests/reference, without their empty cells.
pub fn reference(name: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(checkout().join("tests/reference").join(name)).unwrap();
    let without_empty = |mut row: HashMap<String, String>| {
        row.retain(|_, cell| !cell.is_empty());
        row
    };
    reader.deserialize().map(|row| without_empty(row.unwrap())).collect()
}

pub static MICROBIT: LazyLock<PathBuf> =
    LazyLock::new(|| image("deciban-microbit", "thumbv6m-none-eabi"));
pub static MPS2: LazyLock<PathBuf> =
    LazyLock::new(|| image("deciban-mps2", "thumbv7em-none-eabihf"));

/// Builds a firmware image with the documented command.
fn image(name: &str, target: &str) -> PathBuf {
    build("deciban-firmware", name, target)
}

pub fn build(package: &str, name: &str, target: &str) -> PathBuf {
    let build = Command::new(env!("CARGO"))
        .args(["build", "-p", package, "--bin", name, "--profile", "firmware", "--target", target])
        .current_dir(checkout())
        .output()
        .unwrap();
    assert!(
        build.status.success(),
        "{}\ntests/run installs the targets",
        String::from_utf8_lossy(&build.stderr)
    );
    Path::new(env!("CARGO_TARGET_TMPDIR"))
        .parent()
        .unwrap()
        .join(target)
        .join("firmware")
        .join(name)
}

/// An empty folder in which to run the program.
pub struct Folder(TempDir);

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `plan.toml` designed from these options.
    pub fn with_plan(options: &str) -> Self {
        let folder = Self::new();
        folder.json(&format!("plan {options} --output plan.toml"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with arguments that are separated by spaces, or quoted with `'`.
    pub fn command(&self, line: &str) -> Command {
        let parts = line.split('\'').enumerate();
        let words =
            parts.flat_map(
                |(i, part)| if i % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
            );
        let mut command = Command::new(env!("CARGO_BIN_EXE_deciban"));
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Finished {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self, line: &str) -> Value {
        let Finished { stdout, stderr, .. } = self.run(&format!("{line} --json"));
        serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("deciban {line}: {stderr}"))
    }

    /// Checks that the command is refused with a message that contains `cause`.
    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let Finished { code, stdout, stderr } = self.run(line);
        assert!(code == 2 && stdout.is_empty(), "deciban {line} gave {code}: {stdout}{stderr}");
        assert!(stderr.contains(cause), "deciban {line} does not say {cause:?}: {stderr}");
    }
}

/// Checks that `value` rounds to `expected` at the digits with which that is written.
#[track_caller]
pub fn assert_digits(value: &Value, expected: &str) {
    let decimals = expected.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    assert_eq!(format!("{:.decimals$}", value.as_f64().unwrap()), expected);
}

/// The verdict, n and failures of a run.
pub fn stop(run: &Value) -> (&str, u64, u64) {
    (
        run["verdict"].as_str().unwrap(),
        run["n"].as_u64().unwrap(),
        run["failures"].as_u64().unwrap(),
    )
}

/// Numbers from 0 to 1 that depend only on `seed` (SplitMix64).
pub fn uniform(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// The volts of units from a mould whose third cavity gives `bad` ones, and the others about 3.3.
pub fn one_bad_cavity_in_six(bad: f64) -> Vec<f64> {
    let mut random = uniform(6);
    (1..=200).map(|n| if n % 6 == 3 { bad } else { 3.298 } + 0.003 * random()).collect()
}

/// A plan of format 3 for 1% against 5% within 3.2 and 3.4, from a run that ignored its failures.
pub fn early_plan() -> String {
    let head = sample("unheeded-record-2.jsonl").lines().next().map(serde_json::from_str::<Value>);
    head.unwrap().unwrap()["plan"].as_str().unwrap().into()
}

/// Where [`early_plan`] accepts `values` by their distance alone: the n, and the failures.
pub fn accepted_by_distance(values: &[f64]) -> Option<(u16, u16)> {
    let test = PlanFile::parse(&early_plan()).unwrap().kind().test(usize::MAX, None).unwrap();
    let AnyTest::Measured(mut monitor) = test else { panic!("another kind of plan") };
    monitor.restore(Default::default(), None).unwrap();
    monitor.heed_failures(false);
    let verdict = values.iter().find_map(|&value| monitor.observe(value).unwrap())?;
    (verdict == Verdict::Accept).then_some((monitor.sums().n, monitor.sums().failures))
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(checkout().join("host/tests/samples").join(name)).unwrap()
}

/// A log of `pass` and `fail` lines.
pub fn random_log(rate: f64, length: usize, seed: u64) -> String {
    let mut random = uniform(seed);
    (0..length).map(|_| if random() < rate { "fail\n" } else { "pass\n" }).collect()
}
