//! Checking that a run can start or go on, before it changes a record or a board.

use anyhow::{Context, Result, bail, ensure};
use deciban_station::{Run, Source};

use super::resuming::{check, other};
use super::{RunRequest, Session, Watcher, lot_name};
use crate::device::{Board, Connection, NewRun, Relay};
use crate::input::{Excerpt, Limits};
use crate::inspection::{Event, Inspection, PASS, Place, Record, Recorder, Sink, describe};
use crate::plan_file::PlanFile;

pub struct Preparation {
    /// As it was given, with the lot of a run that goes on.
    pub request: RunRequest,
    /// Still without entries.
    pub inspection: Inspection,
    /// The record that is to go on, and the board with its run.
    pub(super) record: Option<Record>,
    pub(super) resumed_board: Option<(Board, Run)>,
    is_live: bool,
}

impl Preparation {
    /// `is_live` if the units come from a source that cannot be read again.
    pub fn new(plan: PlanFile, request: &RunRequest, is_live: bool) -> Result<Self> {
        for (name, is_given) in [("retest", request.retest), ("abandon", request.abandon)] {
            ensure!(!is_given || request.board.is_some(), "`{name}` needs `qemu` or `port`");
        }
        let request = &request.under(&plan)?;
        let resumed_board = match &request.board {
            Some(port @ Connection::Port(_)) if request.resume => {
                let mut board = Board::connect(port)?;
                let run = board.current_run(plan.hash()?)?;
                let limits = request.log.criterion.passes_within();
                let stored = board.link.limits()?;
                if stored != limits.map(Limits::in_base_unit) {
                    bail!(other("limits", stored.map(Limits::from), limits));
                }
                Some((board, run))
            }
            _ => None,
        };
        Self::with_board(plan, request, is_live, resumed_board)
    }

    /// The same, given the board whose run is to go on, if any.
    pub(super) fn with_board(
        plan: PlanFile,
        request: &RunRequest,
        is_live: bool,
        resumed_board: Option<(Board, Run)>,
    ) -> Result<Self> {
        let mut request = request.under(&plan)?;
        let record = match &request.record {
            Some(path) if request.resume && (resumed_board.is_none() || path.exists()) => {
                let record =
                    Record::load(path).and_then(|record| check(record, &plan, &request, is_live));
                Some(record.with_context(|| format!("cannot go on with {}", path.display()))?)
            }
            Some(path) => Recorder::check_name(path).map(|()| None)?,
            None => None,
        };
        let has_run = record.is_some() || resumed_board.is_some();
        ensure!(has_run || !request.resume, "`resume` needs the `record` or the `port` of the run");
        let on_board = resumed_board.iter().map(|(_, run)| run.lot.as_str());
        for lot in on_board.chain(record.iter().map(|record| record.particulars.lot.as_str())) {
            let began = Some(lot).filter(|lot| !lot.is_empty());
            let given = request.log.lot.as_deref().map(str::trim);
            ensure!(
                given.is_none() || given == began,
                other("lot", began.map(Excerpt::of), given.map(Excerpt::of))
            );
            request.log.lot = began.map(String::from);
        }
        let particulars = match &record {
            Some(record) => record.particulars.clone(),
            None => request.particulars(is_live)?,
        };
        let inspection = Inspection::new(plan, particulars)?;
        Ok(Self { request, inspection, record, resumed_board, is_live })
    }

    /// Whether the input holds only new units, since neither it nor the earlier one can be read again.
    pub fn goes_on_with_new_units(&self) -> bool {
        self.is_live && self.record.as_ref().is_some_and(|record| record.particulars.is_live)
    }

    /// Starts the board's run and the record, or takes them up again. A live input gives its name.
    pub fn start(
        mut self,
        live_input: Option<String>,
        watcher: &mut dyn Watcher,
    ) -> Result<Session> {
        let can_be_resumed = self.request.record.is_some() || self.request.resume || !self.is_live;
        let mut relay = self.relay(watcher)?;
        let mut is_board_done = false;
        let stretches = self.record.iter().flat_map(|record| &record.stretches);
        if let Some(relay) = &mut relay {
            let mut scratch = self.inspection.afresh()?;
            for stretch in stretches.clone() {
                for entry in (0..stretch.passes).map(|_| PASS).chain(stretch.then.entry()) {
                    scratch.take(entry, Place::default)?;
                    is_board_done = !relay.send(entry, scratch.progress())?;
                }
            }
        }
        let is_repeated = !self.goes_on_with_new_units();
        let with_entries =
            stretches.filter(|s| is_repeated && (s.passes > 0 || s.then.entry().is_some()));
        let to_repeat = with_entries.cloned().collect();
        if self.goes_on_with_new_units() {
            watcher.note("the run goes on from its record, so the input must hold only new units");
        }
        let inspection = self.open_record(relay.as_ref().map(|relay| &relay.run))?;
        let fresh = Session::new(inspection, &self.request);
        let mut session =
            Session { live_input, relay, to_repeat, is_board_done, can_be_resumed, ..fresh };
        if let Some(record) = &self.record {
            session.recall(&record.stretches, &self.request, is_repeated, watcher)?;
        }
        Ok(session)
    }

    /// The run up to the end of its record, which is open for more.
    pub(super) fn open_record(&self, board_run: Option<&Run>) -> Result<Inspection> {
        let mut inspection = self.inspection.afresh()?;
        match (&self.request.record, &self.record) {
            (Some(path), Some(record)) => {
                inspection.retrace(record)?;
                // An emulated board is new each time, and is given the record's entries again.
                let is_real = matches!(self.request.board, Some(Connection::Port(_)));
                let runs = inspection.board_run().zip(board_run).filter(|_| is_real);
                if let Some((_, now)) = runs.filter(|(then, now)| !then.is_same(now)) {
                    bail!("{} is not the record of {}", path.display(), describe(now));
                }
                inspection.redirect(Sink::Record(Recorder::append(path, record)?.into()))?;
                inspection.note(Event::Resumed, Place::default())?;
                inspection.upgrade(record)?;
                let reading = self.request.reading();
                if reading != record.particulars.reading {
                    inspection.note(Event::Reading(reading), Place::default())?;
                }
            }
            (Some(path), None) => {
                let recorder = Recorder::create(path, &inspection.file, &inspection.particulars)?;
                inspection.redirect(Sink::Record(recorder.into()))?;
            }
            (None, _) => {}
        }
        if let Some(run) = board_run {
            inspection.note(Event::Board(run.clone().into()), Place::default())?;
        }
        Ok(inspection)
    }

    pub(super) fn new_run(&self, source: Source) -> Result<NewRun> {
        let RunRequest { ref log, retest, abandon, .. } = self.request;
        let lot = log.lot.as_deref().map(lot_name).transpose()?.unwrap_or_default();
        let limits = log.criterion.limits().map(Limits::in_base_unit);
        Ok(NewRun { lot, source, limits, retest, abandon, ..NewRun::default() })
    }

    fn relay(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Relay>> {
        if let Some((board, run)) = self.resumed_board.take() {
            return Relay::new(board, run, None).map(Some);
        }
        let Some(connection) = &self.request.board else { return Ok(None) };
        let mut board = Board::connect(connection)?;
        let pins = board
            .emulator
            .as_ref()
            .filter(|_| self.request.pins)
            .map(|qemu| qemu.pins())
            .transpose()?;
        let new_run = match pins {
            // The host has judged the measurements, and the pins carry only pass and fail.
            Some(_) => NewRun { limits: None, ..self.new_run(Source::Sensor)? },
            None => self.new_run(Source::Host)?,
        };
        let (run, replaced) = board.start(&self.inspection, &new_run)?;
        replaced.inspect(|text| watcher.note(text));
        Relay::new(board, run, pins).map(Some)
    }
}
