//! A run on a file, which is checked whole before any verdict and before a board gets any of it.

use anyhow::{Context, Result, ensure};
use deciban::Sample;
use deciban::sequential::Counts;
use deciban_station::Entry;

use super::origin::Fingerprint;
use super::{Interrupted, Preparation, RunRequest, Session, Watcher};
use crate::input::{Cause, Input, Log, Mention, Unit};
use crate::inspection::{Event, Inspection, PASS, Place, Rest, RunSummary, Sink, Stretch};
use crate::plan_file::PlanFile;

/// Each run takes about a kilobyte and a millisecond.
const MOST_GROUPS: usize = 100_000;

/// A run that touches neither record nor board, with the rows that follow its stop.
struct DryRun {
    session: Session,
    rest: Rest,
    /// The measurements in the rest.
    values: Sample,
}

pub fn run_file(
    plan: PlanFile,
    mut input: Input,
    request: &RunRequest,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    let mut preparation = Preparation::new(plan, request, false)?;
    let request = preparation.request.clone();
    let fingerprint = Fingerprint::of(&mut input, request.record.is_some());
    let mut log = Log::open(input, &request.log, &request.selection)?;
    let is_all = request.record.is_none() && request.board.is_none() && !watcher.wants_each_unit();
    let start = || {
        let mut dry = DryRun::new(&preparation.inspection, &request)?;
        let sink = Sink::Memory { stretches: Vec::new(), names_passes: request.record.is_some() };
        dry.session.inspection.redirect(if is_all { Sink::Nowhere } else { sink })?;
        anyhow::Ok(dry)
    };
    let (mut dry, mut restarts) = (start()?, 0);
    let mut read_all = || {
        while log.advance()? {
            if restarts != log.restarts() {
                (dry, restarts) = (start()?, log.restarts());
            }
            dry.add(&log, watcher)?;
        }
        let mentions = log.take_mentions();
        dry.judge_whole(&log, 0, mentions, dry.whole().failures)
    };
    let reading = read_all();
    let inspection = &mut dry.session.inspection;
    let stretches = match inspection.redirect(Sink::Nowhere)? {
        Sink::Memory { stretches, .. } => stretches,
        _ => return reading.and_then(|_| dry.session.finish()),
    };
    let entries = inspection.progress().entries;
    let findings = match reading {
        Ok(findings) => findings,
        Err(error) => {
            // The record gets the units above the bad line, but never a verdict.
            let entries = entries - u64::from(inspection.has_ended());
            if request.resume || entries == 0 {
                return Err(error);
            }
            preparation.request.board = None;
            let mut session = preparation.start(None, &mut ())?;
            session.note(fingerprint.so_far(), Place::default())?;
            session.deliver(&stretches, entries, &mut ())?;
            return session.break_off(error);
        }
    };
    preparation.check_repeats(&stretches)?;
    watcher.begin()?;
    let mut session = preparation.start(None, watcher)?;
    session.note(fingerprint.so_far(), Place::default())?;
    // First, so that no part of the record can accept without what speaks against it.
    session.note(findings, Place::default())?;
    session.note_mentions(dry.session.guards.mentions)?;
    let pins = match session.relay.take_if(|_| inspection.is_contradicted()) {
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
        ensure!(unit.group < MOST_GROUPS, log.error(Cause::TooLarge("100,000 runs")));
        runs.resize_with(runs.len().max(unit.group + 1), || None);
        let run = match &mut runs[unit.group] {
            Some(run) => run,
            none => none.insert(DryRun::new(&pattern, request)?),
        };
        run.add(&log, watcher)?;
    }
    let mentions = log.take_mentions();
    let failures =
        runs.iter().flatten().map(|run| run.whole().failures).fold(0, u64::saturating_add);
    let finish = |(group, mut run): (usize, DryRun)| {
        let lot = log.group_name(group).context("`each` is missing")?;
        run.session.inspection.particulars.lot = lot;
        run.judge_whole(&log, group, mentions.clone(), failures)?;
        run.session.finish()
    };
    runs.into_iter()
        .enumerate()
        .filter_map(|(group, run)| Some((group, run?)))
        .map(finish)
        .collect()
}

impl DryRun {
    fn new(pattern: &Inspection, request: &RunRequest) -> Result<Self> {
        let session = Session::new(pattern.afresh()?, request);
        Ok(Self { session, rest: Rest::default(), values: Sample::new() })
    }

    #[inline]
    fn add(&mut self, log: &Log, watcher: &mut dyn Watcher) -> Result<()> {
        if !self.session.inspection.has_ended() {
            return self.session.count_row(log, watcher, false);
        }
        self.add_to_rest(log.unit()).ok_or_else(|| log.error(Cause::TooLarge("2^63 units")).into())
    }

    #[inline]
    fn add_to_rest(&mut self, unit: &Unit) -> Option<()> {
        let units = match unit.entry {
            Entry::Single(_) => 1,
            Entry::Batch { passes, failures } => passes.checked_add(failures)?,
            Entry::Invalid => 0,
            Entry::Value(value) => {
                self.values.push(value).ok()?;
                (self.rest.mean, self.rest.sd) = (self.values.mean(), self.values.sd());
                1
            }
        };
        let Rest { rows, counts, invalid, .. } = &mut self.rest;
        let n = counts.n.checked_add(units).filter(|n| *n < 1 << 63)?;
        *counts = Counts {
            n,
            failures: counts.failures + self.session.inspection.failures_in(unit.entry),
        };
        *invalid += u64::from(unit.entry == Entry::Invalid);
        *rows += unit.lines;
        Some(())
    }

    fn whole(&self) -> Counts {
        let (at_stop, rest) =
            (self.session.inspection.progress().counts.counts(), self.rest.counts);
        Counts {
            n: at_stop.n.saturating_add(rest.n),
            failures: at_stop.failures.saturating_add(rest.failures),
        }
    }

    /// Holds an accept to the guards, now that all of `log` is known with its `failures`.
    fn judge_whole(
        &mut self,
        log: &Log,
        group: usize,
        mentions: Vec<Mention>,
        failures: u64,
    ) -> Result<Event> {
        let (whole, session) = (self.whole(), &mut self.session);
        session.used.after_stop = self.rest.rows;
        session.note_mentions(mentions)?;
        let findings = session.findings(log, Some(self.rest), failures);
        session.note(findings.clone(), Place::default())?;
        if session.inspection.has_accepted() && log.could_lack_order(group) {
            let mut at_once = session.inspection.afresh()?;
            let all = Entry::Batch {
                passes: whole.n.saturating_sub(whole.failures),
                failures: whole.failures,
            };
            let agrees = at_once.take(all, Place::default).is_ok() && at_once.has_accepted();
            ensure!(agrees, log.table().error(Cause::NoOrder));
        }
        if session.inspection.has_accepted() && !session.inspection.is_contradicted() {
            session.guards.check_accept(log.table().name(), failures)?;
            log.doubt(group).map_or(Ok(()), Err)?;
        }
        Ok(findings)
    }
}

impl Preparation {
    /// Refuses a file that does not start with the units of the record that is to go on.
    fn check_repeats(&self, file: &[Stretch]) -> Result<()> {
        let mut in_file = entries_of(file);
        let mut in_record = self.record.iter().flat_map(|record| entries_of(&record.stretches));
        let is_next = |(entry, place): (Entry, &Place)| {
            in_file.next().is_some_and(|next| next.0 == entry && next.1.could_be(place))
        };
        ensure!(in_record.all(is_next), super::OTHER_LOG);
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
            self.count(entry, place, is_watched.then_some(&mut *watcher))?;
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
    static NOWHERE: Place =
        Place { line: None, serial: None, values: Vec::new(), cells: Vec::new() };
    stretches.iter().flat_map(|Stretch { passes, then, place, .. }| {
        (0..*passes).map(|_| (PASS, &NOWHERE)).chain(then.entry().map(|entry| (entry, place)))
    })
}
