//! A run in which each execution of a command is a unit: an instrument's query, or a flaky test.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use deciban::sequential::Outcome;
use deciban_station::Entry;
use itertools::Itertools;
use wait_timeout::ChildExt;

use super::stream::PATIENCE;
use super::{Preparation, RunRequest, Session, Watcher};
use crate::input::{Answer, Criterion, Excerpt, Judge, Unread};
use crate::inspection::{Event, PASS, Place, RunSummary, Source};
use crate::plan_file::PlanFile;

const MOST_OUTPUT: u64 = 64 << 20;
const MOST_LINES_HELD: usize = 10;
const TOO_MUCH: &str = "its output passes the limit of 64 MiB";

/// What a shell exits with if it cannot run a program, and if Ctrl-C has ended one.
const NOT_RUN: [i32; 2] = [126, 127];
const ENDED_BY_CTRL_C: i32 = 130;

#[derive(Clone, Debug)]
pub struct UnitCommand {
    /// The program and its arguments. No shell reads them.
    pub words: Vec<OsString>,
    /// An execution that takes longer is ended, and is an invalid reading.
    pub timeout: Option<Duration>,
}

/// Exit code 0 passes. With limits, words or a pattern, the output is judged instead.
pub fn run_command(
    plan: PlanFile,
    command: &UnitCommand,
    request: &RunRequest,
    watcher: &mut dyn Watcher,
) -> Result<RunSummary> {
    let request = &request.under(&plan)?;
    let has_no_words = matches!(&request.log.criterion, Criterion::Words { pass, fail } if pass.is_empty() && fail.is_empty());
    let goes_by_output = !has_no_words || request.selection.pattern.is_some();
    let mut judge = Judge::new(&request.log.criterion, &request.selection)?;
    let preparation = Preparation::new(plan, request, true)?;
    ensure!(
        !request.resume || preparation.goes_on_with_new_units(),
        "a command can go on only from the `record` of a run on a command or a pipe"
    );
    watcher.begin()?;
    let mut session = preparation.start(Some("the command".into()), watcher)?;
    let name = command.words.iter().map(|word| word.display()).join(" ");
    session
        .note(Event::Source(Source { name, bytes: None, sha256: None }.into()), Place::default())?;
    while !session.is_over() {
        let execution = session.inspection.progress().entries + 1;
        let tested = command.test_unit(&mut session, &mut judge, goes_by_output, watcher);
        let counted = tested.and_then(|(entry, value)| {
            let place = Place { values: Vec::from_iter(value), ..Place::default() };
            session.count(entry, &place, watcher.wants_each_unit().then_some(&mut *watcher))
        });
        if let Err(error) = counted {
            return session
                .break_off(error.context(format!("execution {execution} of the command")));
        }
    }
    session.finish()
}

impl UnitCommand {
    fn test_unit(
        &self,
        session: &mut Session,
        judge: &mut Judge,
        goes_by_output: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<Answer> {
        session.wait(watcher)?;
        // A file never fills up as a pipe does, and no child that is left behind can hold it open.
        let mut output = tempfile::tempfile()?;
        let (mut errors, for_errors) = Echo::new()?;
        let mut running = self.spawn(output.try_clone()?.into(), for_errors.into())?;
        let status =
            running.wait(self.timeout, || errors.catch_up().and_then(|()| session.wait(watcher)));
        errors.catch_up()?;
        let Some(status) = status? else {
            watcher.note("the command has timed out, which is an invalid reading");
            return Ok((Entry::Invalid, None));
        };
        if !status.success() {
            // Ctrl-C reaches the command too, and may get there first. That is no failure.
            if status.code().is_none_or(|code| code == ENDED_BY_CTRL_C) {
                thread::sleep(PATIENCE);
            }
            session.wait(watcher)?;
        }
        ensure!(
            !status.code().is_some_and(|code| NOT_RUN.contains(&code)),
            "it could not run a program ({status})"
        );
        let mut bytes = Vec::new();
        output.rewind()?;
        let length = output.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
        ensure!((length as u64) < MOST_OUTPUT, TOO_MUCH);
        let text = String::from_utf8_lossy(&bytes);
        let fails = |answer: &Answer| session.inspection.failures_in(answer.0) > 0;
        let answer = match (goes_by_output, status.success()) {
            (false, true) => Ok((PASS, None)),
            (false, false) => Ok((Entry::Single(Outcome::Fail), None)),
            (true, true) => judge.judge(&text),
            // A failure may come with an exit code, but a pass with one cannot be trusted.
            (true, false) => {
                Ok(judge.judge(&text).ok().filter(fails).unwrap_or((Entry::Invalid, None)))
            }
        };
        let mention = judge
            .mention(&text)
            .or_else(|| judge.mention(&String::from_utf8_lossy(&errors.text)))
            .filter(|_| answer.as_ref().is_ok_and(|a| a.0 != Entry::Invalid && !fails(a)));
        let mut refuse = |text: String, error| {
            session.hold(Unread { line: None, serial: None, text }).and(Err(error))
        };
        let (entry, value) = match (answer, mention) {
            (Err(cause), _) => {
                let result = judge
                    .only_result(&text)
                    .unwrap_or_else(|_| text.lines().take(MOST_LINES_HELD).join(" / "));
                return refuse(result.trim().into(), anyhow!("its output: {cause}"));
            }
            (_, Some(mention)) => {
                let error = anyhow!(
                    "it passes, but prints {}; judge its output with `match` (or `fail`, if it is one word), or if that is no \
                     failure, give the text to `ignore`",
                    Excerpt::of(&mention.text)
                );
                return refuse(mention.text, error);
            }
            (Ok(answer), None) => answer,
        };
        if entry != PASS && (entry.value().is_none() || !status.success()) {
            let last_line = text.trim().lines().next_back().map(Excerpt::of);
            let printed =
                last_line.map(|line| format!(", and last printed {line}")).unwrap_or_default();
            let fate = if entry == Entry::Invalid { "an invalid reading" } else { "a failure" };
            watcher.note(&format!("{fate}: the command ended with {status}{printed}"));
        }
        Ok((entry, value))
    }

    fn spawn(&self, output: Stdio, errors: Stdio) -> Result<Running> {
        let (program, arguments) = self.words.split_first().context("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdout(output).stderr(errors);
        // A group can be ended whole, but cannot ask an operator anything.
        let has_group = cfg!(unix) && self.timeout.is_some();
        #[cfg(unix)]
        if has_group {
            std::os::unix::process::CommandExt::process_group(&mut command, 0).stdin(Stdio::null());
        }
        let child =
            command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
        Ok(Running { child, has_group })
    }
}

/// A command's standard error, which is shown as it comes and kept.
struct Echo {
    file: File,
    text: Vec<u8>,
}

impl Echo {
    /// Also gives the end for the command.
    fn new() -> Result<(Self, File)> {
        let file = tempfile::NamedTempFile::new()?;
        let other_end = file.reopen()?;
        Ok((Self { file: file.into_file(), text: Vec::new() }, other_end))
    }

    fn catch_up(&mut self) -> Result<()> {
        let shown = self.text.len();
        (&self.file).take(MOST_OUTPUT - shown as u64).read_to_end(&mut self.text)?;
        // A closed standard error costs no verdict.
        io::stderr().write_all(&self.text[shown..]).ok();
        ensure!((self.text.len() as u64) < MOST_OUTPUT, TOO_MUCH);
        Ok(())
    }
}

/// A child process that does not outlast this value.
struct Running {
    child: Child,
    has_group: bool,
}

impl Running {
    /// `None` if the time is up.
    fn wait(
        &mut self,
        timeout: Option<Duration>,
        mut meanwhile: impl FnMut() -> Result<()>,
    ) -> Result<Option<ExitStatus>> {
        let start = Instant::now();
        loop {
            let left = timeout.map_or(PATIENCE, |timeout| timeout.saturating_sub(start.elapsed()));
            match self.child.wait_timeout(left.min(PATIENCE))? {
                None if !left.is_zero() => meanwhile()?,
                status => return Ok(status),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if the child has ended in the meantime.
        if let Ok(None) = self.child.try_wait() {
            if self.has_group {
                #[cfg(unix)]
                rustix::process::kill_process_group(
                    rustix::process::Pid::from_child(&self.child),
                    rustix::process::Signal::KILL,
                )
                .ok();
            }
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
