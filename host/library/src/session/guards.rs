//! What keeps a run from counting a unit twice, and from accepting past a failure.
//!
//! All of it is in the record, so that a run which goes on knows as much as before.

use anyhow::{Error, Result};
use deciban_station::Entry;

use super::origin::Origin;
use super::{RunRequest, Session, Watcher};
use crate::input::{Cause, Excerpt, Judge, Keep, Labels, Mention, ReadError, UnitKey, Unread};
use crate::inspection::{Event, PASS, Place, Stretch};

#[derive(Default)]
pub(super) struct Guards {
    unit: Option<UnitKey>,
    keep: Option<Keep>,
    serials: Labels,
    /// For each serial number, whether its unit has failed.
    has_failed: Vec<bool>,
    pub mentions: Vec<Mention>,
    /// The lines that were refused, and could be failures.
    held: Vec<Unread>,
    /// A held line that has just been counted, and that the input may bring once more.
    resent: Option<(Option<String>, Entry)>,
    /// The refusal of a counted unit that may be unfinished.
    pub unfinished: Option<ReadError>,
}

impl Guards {
    pub fn new(request: &RunRequest) -> Self {
        Self {
            unit: request.selection.unit.clone(),
            keep: request.selection.keep,
            ..Self::default()
        }
    }

    /// The first mention that so many counted failures do not account for.
    pub fn uncounted(&self, failures: u64) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.total.is_none_or(|total| total > failures))
    }

    /// Refuses an accept of the input called `name`, which has had so many `failures`.
    pub fn check_accept(&mut self, name: &str, failures: u64) -> Result<(), ReadError> {
        let uncounted = self.uncounted(failures).map(|mention| ReadError {
            line: mention.line,
            column: mention.column,
            ..mention.cause().of(name)
        });
        let held = self.held.first().map(|held| Cause::Refused(held.advice()).of(name));
        uncounted.or(held).or(self.unfinished.take()).map_or(Ok(()), Err)
    }

    /// Whether a unit is a new one, rather than more of one that is counted.
    #[inline]
    pub fn is_new(&mut self, entry: Entry, origin: &impl Origin) -> Result<bool> {
        let serial = origin.serial();
        if let Some((held, counted)) = self.resent.take() {
            // Without a serial number it may be another unit, and only a pass is safe to lose.
            let is_same = held == origin.place().serial && (held.is_some() || entry == PASS);
            if is_same && entry == counted {
                return Ok(false);
            }
        }
        let is_guarded = self.unit != Some(UnitKey::Line) && !matches!(entry, Entry::Batch { .. });
        let Some(serial) = serial.filter(|_| is_guarded) else { return Ok(true) };
        match (
            self.serials.find(serial).map(|number| self.has_failed[number]),
            &self.unit,
            self.keep,
        ) {
            (None, ..) => Ok(true),
            (_, _, Some(Keep::First)) | (Some(true), Some(_), None) => Ok(false),
            _ => Err(origin.refusal(Cause::InRun(Excerpt::of(&String::from_utf8_lossy(serial))))),
        }
    }

    /// Takes in a unit that has been counted. One that gave an invalid reading may come again.
    #[inline]
    pub fn note_unit(&mut self, entry: Entry, origin: &impl Origin, fails: bool) {
        if !self.held.is_empty()
            && let Some(name) = origin.place().serial
        {
            self.held
                .retain(|held| held.serial.as_ref().is_none_or(|s| !s.eq_ignore_ascii_case(&name)));
        }
        let Some(serial) = origin.serial() else { return };
        if entry != Entry::Invalid && self.serials.number(serial).1 {
            self.has_failed.push(fails);
        }
    }

    fn learn(&mut self, event: &Event, place: &Place) {
        match event {
            Event::Mention(mention) => self.mentions.push((**mention).clone()),
            Event::Held(text) => {
                self.held.push(Unread {
                    line: place.line,
                    serial: place.serial.clone(),
                    text: text.clone(),
                });
            }
            Event::Settled(text) => {
                self.mentions.retain(|mention| mention.text != *text);
                self.held.retain(|held| held.text != *text);
            }
            _ => {}
        }
    }
}

impl Session {
    /// Notes something that is no entry, for the guards and the record.
    pub(super) fn note(&mut self, event: Event, place: Place) -> Result<()> {
        self.guards.learn(&event, &place);
        self.inspection.note(event, place)
    }

    pub(super) fn note_mentions(&mut self, mentions: Vec<Mention>) -> Result<()> {
        mentions.into_iter().try_for_each(|m| self.note(Event::Mention(m.into()), Place::default()))
    }

    /// Keeps a line that was refused, unless its unit is counted as a failure already.
    pub(super) fn hold(&mut self, Unread { line, serial, text }: Unread) -> Result<()> {
        let known = serial.as_ref().and_then(|serial| self.guards.serials.find(serial.as_bytes()));
        if known.is_some_and(|number| self.guards.has_failed[number]) {
            return Ok(());
        }
        // Its next line settles it, unless that would be another trial of a counted unit.
        let serial = serial.filter(|_| known.is_none() && self.guards.unit != Some(UnitKey::Line));
        self.note(Event::Held(text), Place { line, serial, ..Place::default() })
    }

    /// Gives back the `error` that has kept a unit out, which is held if it has failed.
    #[cold]
    pub(super) fn refuse(&mut self, entry: Entry, origin: &impl Origin, error: Error) -> Error {
        let Place { line, serial, .. } = origin.place();
        let text = origin.text().filter(|_| self.inspection.failures_in(entry) > 0);
        text.and_then(|text| self.hold(Unread { line, serial, text }).err()).unwrap_or(error)
    }

    /// Takes up the guards of the `earlier` inputs, and settles what the request now explains. An
    /// input that `repeats` them is guarded by itself.
    pub(super) fn recall(
        &mut self,
        earlier: &[Stretch],
        request: &RunRequest,
        repeats: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        for Stretch { then, place, .. } in earlier {
            self.guards.learn(then, place);
            if let Some(entry) = then.entry().filter(|_| !repeats) {
                self.guards.note_unit(entry, place, self.inspection.failures_in(entry) > 0);
            }
        }
        let is_ignored = |text: &str| {
            repeats || request.selection.ignore.iter().any(|part| Mention::has_part(text, part))
        };
        for Mention { column, text, .. } in self.guards.mentions.clone() {
            if is_ignored(&text) || column.is_some() && request.log.column.is_some() {
                self.note(Event::Settled(text), Place::default())?;
            }
        }
        let mut judge =
            Judge::new(&request.log.criterion, &request.selection.without_pattern()).ok();
        for held in self.guards.held.clone() {
            let Unread { line, serial, text } = held.clone();
            let answer = judge.as_mut().and_then(|judge| judge.read_anew(&text));
            match answer {
                _ if is_ignored(&text) => {}
                Some(entry) => {
                    self.count(
                        entry,
                        &Place { line, serial: serial.clone(), ..Place::default() },
                        None,
                    )?;
                    self.guards.resent = Some((serial, entry));
                    watcher.note(&format!(
                        "{}, at which the run broke off, is now counted",
                        Excerpt::of(&text)
                    ));
                }
                None => {
                    watcher.note(&held.advice());
                    continue;
                }
            }
            self.note(Event::Settled(text), Place::default())?;
        }
        Ok(())
    }
}

impl Unread {
    fn advice(&self) -> String {
        let line = self.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let again =
            self.serial.as_ref().map(|serial| format!("send {} again, ", Excerpt::of(serial)));
        format!(
            "{}{line} was refused, and could be a failure. Before an accept, {}say what it is with \
             `fail`, `pass` or `missing`, give it to `ignore`, or give the whole log as a file",
            Excerpt::of(&self.text),
            again.unwrap_or_default()
        )
    }
}
