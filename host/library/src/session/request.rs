//! What the user asks of a run.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use deciban_station::{LOT_BYTES, Lot};
use itertools::Itertools;

use crate::device::Connection;
use crate::input::{Column, Criterion, Exposure, LogRequest, Selection, UnitKey};
use crate::inspection::{Particulars, now};
use crate::kinds::AnyPlan;
use crate::plan_file::PlanFile;

/// The default counts on the host alone, and keeps no record.
#[derive(Clone, Debug, Default)]
pub struct RunRequest {
    /// Its `lot` also names the run.
    pub log: LogRequest,
    pub selection: Selection,
    /// Whether the log is known to be whole, even if its last unit looks unfinished.
    pub complete: bool,
    /// Whether a line is watched afresh after each alarm.
    pub keep_going: bool,
    pub notes: Vec<Note>,
    pub record: Option<PathBuf>,
    /// Whether to go on with the run in the record, on the board, or in both.
    pub resume: bool,
    pub board: Option<Connection>,
    /// Whether the board may have tested the lot before.
    pub retest: bool,
    /// Whether the board's unfinished run may be given up.
    pub abandon: bool,
    /// Whether results go to the emulated board's pins instead of its UART.
    pub pins: bool,
}

/// A field for the report, written `KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct Note(pub String, pub String);

/// Spaces at the ends are dropped, or they would make a retest look like a new lot.
pub fn lot_name(text: &str) -> Result<Lot> {
    let name = text.trim();
    ensure!(!name.is_empty(), "the name is empty");
    name.try_into().ok().with_context(|| format!("a name may take {LOT_BYTES} bytes of UTF-8"))
}

impl RunRequest {
    /// The request with what `plan` adds to it, if the two go together.
    pub(super) fn under(&self, plan: &PlanFile) -> Result<Self> {
        if self.keep_going {
            let is_line = matches!(plan.plan, AnyPlan::Line(_));
            ensure!(
                is_line,
                "`keep_going` needs a plan from `false_alarm_every`: any other verdict is final"
            );
            ensure!(
                self.board.is_none(),
                "`keep_going` cannot be used with a board, which holds its alarm"
            );
        }
        let log = LogRequest {
            criterion: plan.kind().criterion(&self.log.criterion)?,
            ..self.log.clone()
        };
        Ok(Self { log, ..self.clone() })
    }

    pub(super) fn particulars(&self, is_live: bool) -> Result<Particulars> {
        ensure!(
            self.notes.iter().map(|note| &note.0).all_unique(),
            "each `note` needs a key of its own"
        );
        Ok(Particulars {
            lot: self.log.lot.as_deref().map(lot_name).transpose()?.unwrap_or_default().to_string(),
            limits: self.log.criterion.limits().map(ToString::to_string),
            reading: self.reading(),
            notes: self.notes.iter().map(|Note(key, value)| (key.clone(), value.clone())).collect(),
            is_live,
            keep_going: self.keep_going,
            started: Some(now()),
        })
    }

    /// Each choice that bears on which units there are and which of them pass, as `name value`.
    pub(super) fn reading(&self) -> Vec<String> {
        let name = |column: &Column| match column {
            Column::Name(name) => name.to_lowercase(),
            Column::Number(number) => number.to_string(),
        };
        let Selection { filters, pattern, missing, unit, keep, ignore, .. } = &self.selection;
        let mut choices =
            Vec::from_iter(self.log.column.iter().map(|c| format!("column {}", name(c))));
        match &self.log.criterion {
            Criterion::Words { pass, fail } => {
                choices.extend(pass.iter().map(|word| format!("pass {word}")));
                choices.extend(fail.iter().map(|word| format!("fail {word}")));
            }
            Criterion::Counts { failures, trials, cumulative } => {
                choices.push(format!("failures {}", name(failures)));
                choices.push(format!("trials {}", name(trials)));
                choices.extend(cumulative.then(|| "cumulative".into()));
            }
            Criterion::Exposure(Exposure { failures, exposure, cumulative, on_test, .. }) => {
                choices.push(format!("failures {}", name(failures)));
                choices.push(format!("exposure {}", name(exposure)));
                choices.extend(cumulative.then(|| "cumulative".into()));
                choices.extend((*on_test > 1).then(|| format!("on_test {on_test}")));
            }
            Criterion::Within(_) | Criterion::Values(_) => {}
        }
        choices.extend(self.keep_going.then(|| "keep_going".into()));
        choices.extend(
            filters.iter().map(|f| format!("where {}={}", name(&f.column), f.values.join(","))),
        );
        choices.extend(pattern.iter().map(|pattern| format!("match {pattern}")));
        choices.extend(missing.iter().map(|code| format!("missing {code}")));
        if let Some(UnitKey::Column(column)) = unit {
            choices.push(format!("unit {}", name(column)));
        }
        choices.extend(keep.map(|keep| format!("keep {keep:?}").to_lowercase()));
        choices.extend(ignore.iter().map(|text| format!("ignore {text}")));
        choices.extend(self.log.running_total.iter().map(|c| format!("running_total {}", name(c))));
        choices.sort();
        choices
    }
}

impl FromStr for Note {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
        let (key, value) = parts.ok_or("write it as KEY=VALUE")?;
        Ok(Self(key.trim().into(), value.trim().into()))
    }
}
