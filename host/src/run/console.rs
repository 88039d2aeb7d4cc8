//! Showing a run as it goes, and letting the user interrupt it.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use deciban_station::{Entry, Progress, Run};

use super::live::Screen;
use super::trace;
use crate::messages::{tell, with_flags};
use deciban_host::inspection::{Inspection, describe};
use deciban_host::session::Watcher;

const SILENT: &str = "No answer. A board that has power goes on by itself.";

/// Set by Ctrl-C, SIGTERM and SIGHUP.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Console {
    /// A line on standard output for each unit, as JSON or as text.
    pub steps: bool,
    pub json: bool,
    /// Lines on standard error as the evidence grows.
    pub trace: bool,
    /// Whether the user is typing the results, and needs the terminal for that.
    pub is_typing: bool,
    screen: Option<Screen>,
    /// What has to wait until the screen is gone. It shows the last meanwhile.
    notes: Vec<String>,
    shown: Option<(Progress, bool)>,
    alarms_told: usize,
}

impl Console {
    pub fn new(steps: bool, json: bool, trace: bool, is_typing: bool) -> Self {
        let mut console = Self::default();
        (console.steps, console.json, console.trace, console.is_typing) =
            (steps, json, trace, is_typing);
        console
    }

    /// The result of a run that keeps going can be a long way off.
    fn tell_alarms(&mut self, inspection: &Inspection) {
        let told = std::mem::replace(&mut self.alarms_told, inspection.alarms().len());
        for (state, _) in inspection.alarms().iter().skip(told).filter(|_| !inspection.has_ended())
        {
            self.note(&format!("alarm at n = {}", state.counts().n));
        }
    }

    fn open_screen(&mut self, takes_keys: bool) -> Result<()> {
        let is_wanted = !(self.steps || self.trace || self.is_typing) && io::stderr().is_terminal();
        if is_wanted && self.screen.is_none() {
            self.screen = Some(Screen::open(takes_keys)?);
        }
        Ok(())
    }
}

impl Watcher for Console {
    fn begin(&mut self) -> Result<()> {
        // A second signal does not wait for a board that is silent.
        let interrupt = || {
            if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(super::UNDECIDED.into());
            }
        };
        Ok(ctrlc::set_handler(interrupt)?)
    }

    fn wants_each_unit(&self) -> bool {
        self.steps || self.trace || self.is_typing
    }

    fn unit(&mut self, inspection: &Inspection, entry: Entry) -> Result<()> {
        self.tell_alarms(inspection);
        let line = || trace::line(&inspection.file, inspection.progress());
        if self.trace && trace::is_notable(entry, inspection.progress())
            || self.is_typing && !self.steps
        {
            tell(line());
        }
        // The line of the last unit is the whole result.
        if self.steps && !inspection.has_ended() {
            let standing = inspection.standing();
            let to_accept = standing.to_accept.map(|passes| format!("  to accept {passes}"));
            let text = if self.json {
                serde_json::to_string(&standing)?
            } else {
                line() + &to_accept.unwrap_or_default()
            };
            let mut stdout = io::stdout().lock();
            writeln!(stdout, "{text}").and_then(|()| stdout.flush())?;
        }
        Ok(())
    }

    fn waiting(&mut self, inspection: &Inspection) -> Result<()> {
        self.open_screen(false)?;
        self.tell_alarms(inspection);
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let title = match inspection.particulars.lot.as_str() {
            "" => "Testing".into(),
            lot => format!("Testing lot {lot:?}"),
        };
        screen.show(
            inspection,
            &title,
            inspection.progress(),
            self.notes.last().map_or("", String::as_str),
        )
    }

    fn watching(&mut self, inspection: &Inspection, run: &Run, is_silent: bool) -> Result<()> {
        self.open_screen(true)?;
        if let Some(screen) = &mut self.screen {
            return screen.show(
                inspection,
                &describe(run),
                run.progress,
                if is_silent { SILENT } else { "" },
            );
        }
        let last = self.shown.replace((run.progress, is_silent));
        if last.is_none() {
            tell(format_args!("Watching {}\n{}", describe(run), inspection.file.kind().stops()));
        }
        if last != self.shown {
            tell(if is_silent {
                SILENT.into()
            } else {
                trace::line(&inspection.file, run.progress)
            });
        }
        Ok(())
    }

    #[inline]
    fn is_interrupted(&mut self) -> bool {
        IS_INTERRUPTED.load(Ordering::Relaxed) || self.screen.as_ref().is_some_and(Screen::is_left)
    }

    fn note(&mut self, text: &str) {
        let line = format!("note: {}", with_flags(text));
        if self.screen.is_some() { self.notes.push(line) } else { tell(line) }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.screen = None;
        self.notes.iter().for_each(tell);
    }
}
