//! A run on a file, which is checked whole before any verdict and before a board gets any of it.

use anyhow::{Context, Result, ensure};
use deciban::Sample;
use deciban::sequential::{Counts, Outcome};
use deciban_station::{Ending, Entry};

use super::{
    Interrupted, Preparation, RunRequest, Session, Watcher, check_finished, findings, one_too_many,
    place_of,
};
use crate::input::{Cause, Input, Log, Unit, Used};
use crate::inspection::{Event, Inspection, PASS, Place, Rest, RunSummary, Sink, Stretch};
use crate::plan_file::PlanFile;

/// Each run takes about a kilobyte and a millisecond.
const MOST_GROUPS: usize = 100_000;

/// A run that touches neither record nor board, with the rows that follow its stop.
struct DryRun {
    inspection: Inspection,
    used: Used,
    rest: Rest,
    /// The measurements in the rest.
    values: Sample,
}

pub fn run_file(
    plan: PlanFile,
    input: Input,
    request: &RunRequest,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    let mut preparation = Preparation::new(plan, request, false)?;
    let request = preparation.request.clone();
    let mut log = Log::open(input, &request.log, &request.selection)?;
    let mut dry = DryRun::new(&preparation.inspection)?;
    let is_all = request.record.is_none() && request.board.is_none() && !watcher.wants_each_unit();
    if !is_all {
        dry.inspection.redirect(Sink::Memory(Vec::new()))?;
    }
    let mut read_all = || {
        while log.advance()? {
            let unit = log.unit();
            dry.add(&log, unit, request.complete, watcher)?;
        }
        anyhow::Ok(())
    };
    let reading = read_all();
    if is_all {
        return reading.and_then(|()| dry.finish(&log));
    }
    let stretches = match dry.inspection.redirect(Sink::Nowhere)? {
        Sink::Memory(stretches) => stretches,
        _ => Vec::new(),
    };
    let entries = dry.inspection.progress().entries;
    if let Err(error) = reading {
        // The record gets the units above the bad line, but never a verdict.
        let entries = entries - u64::from(dry.inspection.has_ended());
        if request.resume || entries == 0 {
            return Err(error);
        }
        preparation.request.board = None;
        let mut session = preparation.start(&mut ())?;
        session.deliver(&stretches, entries, &mut ())?;
        return session.break_off(error);
    }
    let findings = findings(&log, dry.used, Some(dry.rest));
    dry.inspection.note(findings.clone(), Place::default())?;
    preparation.check_repeats(&stretches)?;
    watcher.begin()?;
    let mut session = preparation.start(watcher)?;
    // First, so that no part of the record can accept without what speaks against it.
    session.inspection.note(findings, Place::default())?;
    let pins = match session.relay.take_if(|_| dry.inspection.is_contradicted()) {
        Some(relay) => relay.abandon()?,
        None => None,
    };
    match session.deliver(&stretches, entries, watcher) {
        Ok(()) => session.finish().map(|summary| summary.with_pins(pins)),
        Err(error) => session.break_off(error),
    }
}

/// A run for each value of the request's `each` column, in the order met.
pub fn run_each(
    plan: PlanFile,
    input: Input,
    request: &RunRequest,
    watcher: &mut dyn Watcher,
) -> Result<Vec<RunSummary>> {
    let is_alone = request.record.is_none() && request.board.is_none() && !request.resume;
    ensure!(is_alone, "`each` makes several runs, and a record or a board holds one");
    let request = &request.under(&plan)?;
    let pattern = Inspection::new(plan, request.particulars(false)?)?;
    let mut log = Log::open(input, &request.log, &request.selection)?;
    let mut runs: Vec<Option<DryRun>> = Vec::new();
    while log.advance()? {
        let unit = log.unit();
        ensure!(unit.group < MOST_GROUPS, log.error(unit, Cause::TooLarge("100,000 runs")));
        runs.resize_with(runs.len().max(unit.group + 1), || None);
        let run = match &mut runs[unit.group] {
            Some(run) => run,
            none => none.insert(DryRun::new(&pattern)?),
        };
        run.add(&log, unit, request.complete, watcher)?;
    }
    let finish = |(group, mut run): (usize, DryRun)| {
        run.inspection.particulars.lot = log.group_name(group).context("`each` is missing")?;
        run.finish(&log)
    };
    runs.into_iter()
        .enumerate()
        .filter_map(|(group, run)| Some((group, run?)))
        .map(finish)
        .collect()
}

impl DryRun {
    fn new(pattern: &Inspection) -> Result<Self> {
        Ok(Self {
            inspection: pattern.afresh()?,
            used: Used::default(),
            rest: Rest::default(),
            values: Sample::new(),
        })
    }

    #[inline]
    fn add(
        &mut self,
        log: &Log,
        unit: &Unit,
        is_complete: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        if self.inspection.has_ended() {
            return self
                .add_to_rest(unit)
                .ok_or_else(|| log.error(unit, Cause::TooLarge("2^63 units")).into());
        }
        check_finished(log, unit, &self.inspection, is_complete)?;
        let taken = self.inspection.take(unit.entry, || place_of(log, unit));
        taken.map_err(|cause| log.error(unit, Cause::Refused(format!("{cause:#}"))))?;
        self.used.add(unit);
        if unit.entry == Entry::Invalid && self.inspection.has_ended() {
            watcher.note(&one_too_many(log, unit));
        }
        Ok(())
    }

    #[inline]
    fn add_to_rest(&mut self, unit: &Unit) -> Option<()> {
        let (units, failures) = match unit.entry {
            Entry::Single(outcome) => (1, u64::from(outcome == Outcome::Fail)),
            Entry::Batch { passes, failures } => (passes + failures, failures),
            Entry::Invalid => (0, 0),
            Entry::Value(value) => {
                self.values.push(value).ok()?;
                (self.rest.mean, self.rest.sd) = (self.values.mean(), self.values.sd());
                (1, u64::from(!self.inspection.file.kind().limits()?.interval.contains(value)))
            }
        };
        let Rest { rows, counts, invalid, .. } = &mut self.rest;
        let n = counts.n.checked_add(units).filter(|n| *n < 1 << 63)?;
        *counts = Counts { n, failures: counts.failures + failures };
        *invalid += u64::from(unit.entry == Entry::Invalid);
        *rows += unit.lines;
        self.used.after_stop = *rows;
        Some(())
    }

    fn finish(mut self, log: &Log) -> Result<RunSummary> {
        self.inspection.note(findings(log, self.used, Some(self.rest)), Place::default())?;
        let run = self.inspection.as_run(Some(Ending::InputEnded))?;
        self.inspection.conclude(run)
    }
}

impl Preparation {
    /// Refuses a file that does not start with the entries of the record that is to go on.
    fn check_repeats(&self, file: &[Stretch]) -> Result<()> {
        let mut in_file = entries_of(file).map(|(entry, _)| entry);
        let in_record = self.record.iter().flat_map(|record| entries_of(&record.stretches));
        ensure!(
            in_record.map(|(entry, _)| entry).all(|entry| in_file.next() == Some(entry)),
            super::OTHER_LOG
        );
        Ok(())
    }
}

impl Session {
    /// Counts the first `entries` of a dry run.
    fn deliver(
        &mut self,
        stretches: &[Stretch],
        entries: u64,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let is_watched = watcher.wants_each_unit();
        for (_, (entry, place)) in (0..entries).zip(entries_of(stretches)) {
            if self.is_over() {
                break;
            }
            ensure!(!watcher.is_interrupted(), Interrupted);
            self.observe_watched(entry, || place.clone(), is_watched.then_some(&mut *watcher))?;
        }
        Ok(())
    }
}

impl RunSummary {
    fn with_pins(mut self, pins: Option<Vec<&'static str>>) -> Self {
        self.pins = pins.or(self.pins);
        self
    }
}

fn entries_of(stretches: &[Stretch]) -> impl Iterator<Item = (Entry, &Place)> {
    stretches.iter().flat_map(|Stretch { passes, then, place, .. }| {
        (0..*passes).map(|_| PASS).chain(Event::entry(then)).map(move |entry| (entry, place))
    })
}
