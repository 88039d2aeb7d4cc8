//! The commands that the README, the manual and `--help` show.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{Folder, MICROBIT, MPS2, ONE_IN_FIVE, checkout};

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([checkout().join("README.md")]).collect()
}

/// Whole commands, on lines of their own or in backticks, without those that only show a pattern.
fn commands(text: &str) -> Vec<String> {
    let text = text.replace("\\\n", " ");
    let pieces = text.lines().flat_map(|line| {
        let quoted = line.split('`').skip(1).step_by(2);
        quoted.chain((!line.contains('`')).then(|| line.trim()))
    });
    let is_placeholder =
        |word: &str| word.len() > 2 && word.chars().all(|c| c.is_ascii_uppercase());
    let is_whole = |line: &&str| {
        line.contains(" --")
            || line.contains(".csv")
            || line.contains(".jsonl")
            || line.contains(" > ")
    };
    let lines = pieces.filter_map(|piece| piece.strip_prefix("deciban ")).filter(is_whole);
    let lines = lines.filter(|line| {
        !line.split(' ').any(is_placeholder)
            && line.split(' ').count() + usize::from(!line.contains(" --")) > 2
    });
    lines
        .map(|line| line.split(" > ").next().unwrap().split(" #").next().unwrap().to_owned())
        .collect()
}

/// Runs one command among the files that examples speak of. No real serial port is opened.
fn check(command: &str) {
    let folder = Folder::with_plan(ONE_IN_FIVE);
    folder.write("sleep.csv", "before,after\n0.7,1.9\n-1.6,0.8\n-0.2,1.1\n-1.2,0.1\n3.4,4.4\n");
    folder.write("people.csv", "height,weight,sex\n170,65,f\n182,80,m\n165,61,f\n177,84,m\n");
    folder
        .write(
            "results.csv",
            (1..=60).fold("unit,result\n".to_owned(), |log, n| log + &format!("{n},pass\n")),
        )
        .write("results.txt", "0\n".repeat(60));
    folder.write("builds.csv", "build,result\nnew,pass\nold,fail\nnew,pass\nold,pass\n");
    folder.write("long.csv", "serial,stage,volts\n1,cold,3.1\n2,cold,3.3\n1,hot,3.4\n2,hot,3.4\n");
    folder.write("studies.csv", "test,t,n\nttest,2.3,23\n");
    folder
        .write("deciban-mps2", fs::read(&*MPS2).unwrap())
        .write("deciban-microbit", fs::read(&*MICROBIT).unwrap());
    if command.starts_with("replay") {
        folder.run("run plan.toml results.csv --record A17.jsonl");
    }
    let command = command.replace("/dev/", "no-such-folder/").replace("~/.cargo/bin/", "");
    // No example may find a real board that happens to be plugged in.
    let mut command = command.replace("--port auto", "--port no-such-folder/board");
    let seeks_a_board = ["start", "watch", "history"].iter().any(|name| command.starts_with(name));
    if seeks_a_board && !command.contains("--port") && !command.contains("--qemu") {
        command += " --port no-such-folder/board";
    }
    let finished = folder.run(&command);
    let lacks_only_a_board =
        command.contains("--port") && finished.stderr.contains("cannot open the serial port");
    assert!(
        [0, 10, 11].contains(&finished.code) || lacks_only_a_board,
        "deciban {command}: {}",
        finished.stderr
    );
}

#[test]
fn the_output_shown_is_real() {
    let cases = trycmd::TestCases::new();
    pages().iter().for_each(|page| _ = cases.case(page));
}

#[test]
fn the_commands_in_the_manual_run() {
    // The worked example has files of its own, and a test of its own.
    let pages = pages().into_iter().filter(|page| !page.ends_with("bench.md"));
    let all: Vec<String> =
        pages.flat_map(|page| commands(&fs::read_to_string(page).unwrap())).collect();
    assert!(all.len() > 20, "{all:#?}");
    all.iter().for_each(|command| check(command));
}

#[test]
fn the_worked_example_goes_as_it_is_told() {
    let (page, folder) =
        (fs::read_to_string(checkout().join("docs/bench.md")).unwrap(), Folder::new());
    folder
        .write("meter-export.csv", fs::read(checkout().join("examples/meter-export.csv")).unwrap());
    let (mut printed, mut codes) = (String::new(), Vec::new());
    for block in page.replace("\\\n", "").split("```").skip(1).step_by(2) {
        match block.strip_prefix("sh\ndeciban ").map(|command| folder.run(command)) {
            Some(finished) => {
                codes.push(finished.code);
                printed = finished.stdout + &finished.stderr;
            }
            None => assert_eq!(block.strip_prefix("text\n"), Some(printed.as_str())),
        }
    }
    assert_eq!(codes, [0, 2, 0, 0]);
}

#[test]
fn every_help_has_an_example_that_runs() {
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        let help = Folder::new().run(&format!("{command} --help")).stdout;
        let examples = commands(&help);
        assert!(!examples.is_empty(), "deciban{command} --help has no example");
        examples.iter().for_each(|example| check(example));
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        pending.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
    }
}
