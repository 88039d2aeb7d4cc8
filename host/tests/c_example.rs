//! The C examples: one built with arm-none-eabi-gcc and run under QEMU, and one on this PC.

mod common;

use std::fs::File;
use std::process::Command;

use common::{Folder, ONE_IN_FIVE, checkout, random_log, stop};

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn archive(target: Option<&str>) -> String {
    output_of(Command::new(checkout().join("firmware/c/build")).args(target)).trim().into()
}

#[test]
fn reaches_the_verdicts_of_the_host() {
    let cases = [
        (ONE_IN_FIVE, 0.002, "accept"),
        (ONE_IN_FIVE, 0.2, "reject"),
        ("--aql 1% --rql 5% --batch any", 0.002, "accept"),
        ("--h0 0.5 --max-n 4000 --batch 5 --min-n 20", 0.5, "h0"),
        ("--h0 5% --h1 normal(0.1,0.05) --side greater --bf10 100 --max-n 900", 0.15, "h1"),
        ("--h0 0.5 --bf10 inf --bf01 100 --max-n 50", 0.5, "undecided"),
    ];
    for (options, rate, expected) in cases {
        let folder = Folder::with_plan(&format!("{options} --c plan.h"));
        let on_host = folder.write("log", random_log(rate, 4000, 7)).json("run plan.toml log");
        let example = checkout().join("firmware/c/example/run");
        let words = output_of(Command::new(example).arg(folder.path(".")));
        let printed: Vec<u64> =
            words.split_whitespace().map(|hex| u64::from_str_radix(hex, 16).unwrap()).collect();
        let verdict =
            ["continue", "accept", "reject", "h0", "h1", "undecided", "fault"][printed[0] as usize];
        assert_eq!(((verdict, printed[1], printed[2]), verdict), (stop(&on_host), expected));
        assert_eq!(f64::from_bits(printed[3]), on_host["ln_bf10"]);
    }
}

#[test]
fn the_archive_shares_only_its_own_functions_with_the_application() {
    for target in ["thumbv6m-none-eabi", "thumbv7em-none-eabihf"] {
        let options = ["--extern-only", "--just-symbols", &archive(Some(target))];
        let names = output_of(Command::new("arm-none-eabi-nm").args(options));
        assert!(names.contains("deciban_resume"), "{names}");
        assert!(names.lines().all(|name| name.starts_with("deciban_")), "{names}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn two_plans_share_a_file_and_resume() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --c boards.h --name BOARDS"));
    folder.json("plan --aql 1e-9 --rql 5e-9 --batch any --c bits.h --name BITS");
    folder.refuses(&format!("plan {ONE_IN_FIVE} --c x.h --name 'A B'"), "a name in C");
    let source = checkout().join("firmware/c");
    output_of(
        Command::new("cc")
            .current_dir(folder.path("."))
            .args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-I.", "-I"])
            .args([source.join("include"), source.join("example/two_plans.c")])
            .args([&archive(None), "-lm"]),
    );
    // Each count, and the status, verdict, n and failures that follow it. The plan for boards
    // rejects 2 failures until n = 21. That for bits gains ln 5 a failure and loses 4e-9 a pass,
    // which ends at 3.24, just above ln 20.
    let steps = [
        ("0 30 2", "3 0 0 0"),
        ("0 10 1", "0 0 11 1"),
        ("1 500000000 1", "0 0 500000001 1"),
        ("0 500 0", "0 1 511 1"),
        ("0 0 50", "0 1 511 1"),
        ("1 1000000000000000 2485342", "0 2 1000000502485343 2485343"),
        ("1 9000000000000000 0", "0 2 1000000502485343 2485343"),
    ];
    folder.write("counts", steps.map(|step| step.0).join("\n"));
    let counts = File::open(folder.path("counts")).unwrap();
    let printed = output_of(Command::new(folder.path("a.out")).stdin(counts));
    assert_eq!(printed.lines().collect::<Vec<_>>(), steps.map(|step| step.1));
}
