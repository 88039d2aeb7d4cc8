//! What the program may replace, and how it writes.

#![cfg(unix)]

mod common;

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use common::{Folder, ONE_IN_FIVE};

const OTHER_PLAN: &str = "plan --aql 1% --rql 9%";

#[test]
fn a_plan_replaces_no_file_of_another_kind() {
    let folder = Folder::with_plan(&format!("{ONE_IN_FIVE} --rust plan.rs --c plan.h"));
    folder.write("log.csv", "pass\n").write("main.rs", "// Uses `deciban plan`.\nfn main() {}\n");
    folder.write("Cargo.toml", "[package]\nname = \"bench\"\n");
    for (link, target) in [("soft.toml", "Cargo.toml"), ("log.svg", "log.csv"), ("ahead", "new")] {
        symlink(target, folder.path(link)).unwrap();
    }
    fs::hard_link(folder.path("plan.toml"), folder.path("hard.rs")).unwrap();
    let kept = ["log.csv", "main.rs", "Cargo.toml", "plan.toml", "plan.rs", "plan.h"];
    let before = kept.map(|name| folder.read(name));
    for (options, cause) in [
        ("--output log.csv", "exists"),
        ("--output Cargo.toml", "exists"),
        ("--output soft.toml", "exists"),
        ("--output plan.rs", "exists"),
        ("--rust main.rs", "exists"),
        ("--rust plan.toml", "exists"),
        ("--rust plan.h", "exists"),
        ("--c plan.rs", "exists"),
        ("--plot log.svg", "exists"),
        ("--output .", "folder"),
        ("--output plan.toml --rust hard.rs", "own"),
        ("--output new --rust new", "own"),
        ("--output new --rust ./new", "own"),
        ("--output new --c ahead", "own"),
        ("--output new --rust nowhere/plan.rs", "cannot write nowhere"),
    ] {
        folder.refuses(&format!("{OTHER_PLAN} {options}"), cause);
    }
    assert_eq!(kept.map(|name| folder.read(name)), before);
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), kept.len() + 4, "a file is left");

    folder.write("plan.toml", format!("# For the pump line.\n{}", before[3]));
    folder.json(&format!("{OTHER_PLAN} --output plan.toml --rust plan.rs --c plan.h"));
    assert!(kept[3..].iter().all(|name| folder.read(name).contains("0.09")));
}

#[test]
fn a_file_is_replaced_in_one_step_and_keeps_its_links_and_permissions() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.write("plain", "");
    assert_eq!(mode("plan.toml"), mode("plain"));

    fs::set_permissions(folder.path("plan.toml"), Permissions::from_mode(0o640)).unwrap();
    symlink("plan.toml", folder.path("current")).unwrap();
    let (old, reader) = (folder.read("plan.toml"), File::open(folder.path("plan.toml")).unwrap());
    folder.json(&format!("{OTHER_PLAN} --output current"));
    assert_eq!(std::io::read_to_string(reader).unwrap(), old);
    assert!(folder.path("current").is_symlink() && folder.read("plan.toml").contains("0.09"));
    assert_eq!(mode("plan.toml"), 0o640);
}

#[test]
fn standard_output_takes_a_plan_whether_it_is_a_pipe_or_a_file() {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    let expected = folder.read("plan.toml") + &folder.run(&format!("plan {ONE_IN_FIVE}")).stdout;
    let line = format!("plan {ONE_IN_FIVE} --output /dev/stdout --rust /dev/null --c /dev/null");
    assert_eq!(folder.run(&line).stdout, expected);
    folder.command(&line).stdout(File::create(folder.path("out")).unwrap()).status().unwrap();
    assert_eq!(folder.read("out"), expected);
}
