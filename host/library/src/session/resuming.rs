//! Whether a record's run can go on as it is now asked to.

use anyhow::{Result, ensure};

use super::RunRequest;
use crate::input::{Criterion, Excerpt, Judge, Limits};
use crate::inspection::{Event, Particulars, Record};
use crate::plan_file::PlanFile;

/// Refuses a record whose run is over, or was judged in another way than is now asked.
pub(super) fn check(
    record: Record,
    plan: &PlanFile,
    request: &RunRequest,
    is_live: bool,
) -> Result<Record> {
    ensure!(record.can_go_on(), "its run is over, or it was written in format 1");
    let hashes = [record.plan.hash()?, plan.hash()?];
    let [began, given] = hashes.map(|hash| Some(format!("{hash:08x}")));
    ensure!(began == given, other("plan", began, given));
    let Particulars { limits, reading, notes, .. } = &record.particulars;
    let began = limits.as_deref().map(str::parse::<Limits>).transpose()?;
    let given = request.log.criterion.limits();
    ensure!(began.as_ref() == given, other("limits", began, given));
    let asked = request.particulars(false)?;
    let listed = |choices: &[String]| Some(Excerpt::list(choices)).filter(|list| !list.is_empty());
    ensure!(
        only_explains(request, &asked.reading, &record),
        other("options", listed(reading), listed(&asked.reading))
    );
    ensure!(
        asked.notes.iter().all(|note| notes.contains(note)),
        "a `note` cannot be added or changed"
    );
    ensure!(
        !((request.log.criterion.is_cumulative() || request.log.running_total.is_some())
            && is_live
            && record.particulars.is_live),
        "running totals from a pipe would be counted again; give the whole log as a file"
    );
    Ok(record)
}

pub(super) fn other(
    what: &str,
    began: Option<impl ToString>,
    given: Option<impl ToString>,
) -> String {
    let texts = [began.map(|value| value.to_string()), given.map(|value| value.to_string())];
    let [began, given] =
        texts.map(|text| text.map_or(format!("no {what}"), |text| format!("the {what} {text}")));
    format!("the run began with {began}, and cannot go on with {given}")
}

/// Whether the options that `request` adds leave every unit of the record as it was judged.
fn only_explains(request: &RunRequest, asked: &[String], record: &Record) -> bool {
    let began = &record.particulars.reading;
    let had = |name: &str, word: &str| began.contains(&format!("{name} {word}"));
    let mut then = request.clone();
    then.selection.missing.retain(|word| had("missing", word));
    if let Criterion::Words { pass, fail } = &mut then.log.criterion {
        pass.retain(|word| had("pass", word));
        fail.retain(|word| had("fail", word));
    }
    let meaning = |request: &RunRequest, word: &str| {
        let judge = Judge::new(&request.log.criterion, &request.selection.without_pattern());
        judge.and_then(|mut judge| judge.judge(word)).ok()
    };
    // The next input is held to the column of the first.
    let knows_column =
        record.stretches.iter().any(|s| matches!(&s.then, Event::First(f) if f.column.is_some()));
    let explains = |choice: &String| match choice.split_once(' ') {
        Some(("pass" | "fail" | "missing", word)) => {
            meaning(&then, word).is_none_or(|m| Some(m) == meaning(request, word))
        }
        Some((name, _)) => name == "ignore" || name == "column" && knows_column,
        None => false,
    };
    began.iter().all(|choice| asked.contains(choice))
        && asked.iter().filter(|choice| !began.contains(choice)).all(explains)
}
