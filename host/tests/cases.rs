//! The files in cases/, each of which is easy to misread.

mod common;

use std::fs;

use common::{Finished, Folder, ONE_IN_FIVE, checkout};
use serde_json::Value;

fn is_right(answer: &str, finished: &Finished) -> bool {
    if answer == "refusal" {
        return finished.code == 2 && finished.stdout.is_empty() && !finished.stderr.is_empty();
    }
    let Ok(found) = serde_json::from_str::<Value>(&finished.stdout) else { return false };
    if let Some((field, text)) = answer.split_once('~') {
        return found[field].as_str().is_some_and(|found| found.contains(text));
    }
    answer.split(' ').all(|part| match part.split_once('=') {
        Some((field, digits)) => {
            let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            found[field].as_f64().is_some_and(|value| format!("{value:.decimals$}") == digits)
        }
        None => found["verdict"] == part,
    })
}

#[test]
fn every_case_has_its_right_answer() {
    let (cases, folder) = (checkout().join("host/tests/cases"), Folder::new());
    folder.json(&format!("plan {ONE_IN_FIVE} --output PLAN"));
    folder.json("plan --below 1e-12 --output BER");
    folder.json(&format!("plan {ONE_IN_FIVE} --batch any --output ANY"));
    folder.json(&format!(
        "plan {ONE_IN_FIVE} --distribution normal --within 3.2,3.4 --output NORMAL"
    ));
    folder.json("plan --mtbf 2000,1000 --alpha 10% --beta 10% --output MTBF");
    for file in fs::read_dir(&cases).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    }
    let table = folder.read("cases.tsv");
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    assert_eq!(rows.len(), 92);
    let mut wrong = Vec::new();
    for (command, answers) in rows {
        let finished = folder.run(&format!("{command} --json"));
        println!("{command}: {} {}", finished.code, finished.stderr);
        if !answers.split(" | ").any(|answer| is_right(answer, &finished)) {
            wrong.push(format!("{command}: {:.200}{}", finished.stdout, finished.stderr));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
