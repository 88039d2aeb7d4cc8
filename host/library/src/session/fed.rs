//! A run whose caller tests the units, and gives it each result.

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::Outcome;
use deciban_station::Entry;

use super::{Interrupted, Preparation, RunRequest, Session, Watcher};
use crate::input::{Answer, Column, Criterion, Exposure, Judge, UnitKey};
use crate::inspection::{PASS, Place, RunSummary, Standing};
use crate::kinds::AnyPlan;
use crate::plan_file::PlanFile;

/// What a unit or a batch has shown.
#[derive(Clone, Copy)]
pub enum Finding<'a> {
    Passed(bool),
    Invalid,
    /// A measurement. One that is not finite is an invalid reading.
    Value(f64),
    /// An instrument's answer, which is read as a cell of a log would be.
    Answer(&'a str),
    Counts {
        failures: u64,
        trials: u64,
    },
    /// The failures and the exposure since the last finding.
    Events {
        failures: u64,
        exposure: f64,
    },
}

pub struct FedRun {
    session: Session,
    criterion: Criterion,
    /// A plan for events has none.
    judge: Option<Judge>,
    is_kept: bool,
}

impl FedRun {
    pub fn start(plan: PlanFile, request: &RunRequest, watcher: &mut dyn Watcher) -> Result<Self> {
        let (mut request, has_events) = (request.clone(), matches!(plan.plan, AnyPlan::Events(_)));
        if has_events {
            ensure!(request.log.criterion.limits().is_none(), "a plan for events has no `within`");
            let [failures, exposure] = ["failures", "exposure"].map(|n| Column::Name(n.into()));
            request.log.criterion = Criterion::Exposure(Exposure::new(failures, exposure));
        }
        let has_no_columns =
            request.selection.unit.as_ref().is_none_or(|key| *key == UnitKey::Line);
        ensure!(has_no_columns, "a run that is fed has no columns, so its `unit` can only be line");
        let preparation = Preparation::new(plan, &request, true)?;
        ensure!(
            !request.resume || preparation.goes_on_with_new_units(),
            "`resume` needs the `record` of a run that was fed unit by unit"
        );
        let criterion = preparation.request.log.criterion.clone();
        let judge =
            (!has_events).then(|| Judge::new(&criterion, &request.selection)).transpose()?;
        let is_kept = request.record.is_some() || request.board.is_some();
        Ok(Self {
            session: preparation.start(Some("the units given".into()), watcher)?,
            criterion,
            judge,
            is_kept,
        })
    }

    /// Counts a finding, which is then in the record and on the board. One that is refused is not
    /// counted. Says whether the run is over, or has raised an alarm and keeps going.
    #[inline]
    pub fn observe(&mut self, finding: Finding<'_>, serial: Option<&str>) -> Result<bool> {
        let ((entry, value), alarms) =
            (self.answer(finding)?, self.session.inspection.alarms().len());
        let values = Vec::from_iter(value.filter(|_| self.is_kept || entry != PASS));
        let place = Place { serial: serial.map(String::from), values, ..Place::default() };
        let counted = self.session.count(entry, &place, None);
        if self.is_kept {
            self.session.save()?;
        }
        counted?;
        Ok(self.is_over() || self.session.inspection.alarms().len() > alarms)
    }

    /// Whether each finding has to wait for a record or a board.
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub fn is_over(&self) -> bool {
        self.session.is_over()
    }

    pub fn standing(&self) -> Standing {
        self.session.inspection.standing()
    }

    /// Ends the run: it has its verdict, or there are no more units.
    pub fn finish(self) -> Result<RunSummary> {
        self.session.finish()
    }

    /// Leaves the run, so that it can be resumed from its record.
    pub fn break_off(self) -> Result<RunSummary> {
        self.session.break_off(Interrupted.into())
    }

    #[inline]
    fn answer(&mut self, finding: Finding<'_>) -> Result<Answer> {
        let entry = match (finding, &self.criterion, &mut self.judge) {
            (Finding::Invalid, ..) => Entry::Invalid,
            (Finding::Events { failures, exposure }, Criterion::Exposure(clock), _) => {
                clock.entry(failures, exposure).context("`exposure`")?
            }
            (Finding::Events { .. }, ..) => {
                bail!("`exposure` needs a plan from `mtbf` or `events`, and this one counts units")
            }
            (_, _, None) => bail!("this plan counts `failures` in an `exposure`"),
            (Finding::Value(value), _, Some(judge)) => {
                return judge.judge_number(value).context("`value`");
            }
            (Finding::Answer(text), _, Some(judge)) => return judge.judge(text).context("`value`"),
            (_, criterion, _) if criterion.limits().is_some() => {
                bail!("the run has limits, so give each unit's `value`")
            }
            (Finding::Passed(true), ..) => Entry::Single(Outcome::Pass),
            (Finding::Passed(false), ..) => Entry::Single(Outcome::Fail),
            (Finding::Counts { failures, trials }, ..) => {
                let passes =
                    trials.checked_sub(failures).context("`failures` is above `trials`")?;
                Entry::Batch { passes, failures }
            }
        };
        Ok((entry, None))
    }
}
