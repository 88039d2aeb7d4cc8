//! A run in which each execution of a command is a unit: an instrument's query, or a flaky test.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use deciban::sequential::Outcome;
use deciban_station::Entry;
use wait_timeout::ChildExt;

use super::stream::PATIENCE;
use super::{Preparation, RunRequest, Session, Watcher};
use crate::input::{Criterion, Excerpt, Judge, is_failure_word};
use crate::inspection::{PASS, Place, RunSummary};
use crate::plan_file::PlanFile;

const MOST_OUTPUT: u64 = 64 << 20;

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
    let mut judge = goes_by_output
        .then(|| Judge::new(&request.log.criterion, &request.selection))
        .transpose()?;
    let preparation = Preparation::new(plan, request, true)?;
    ensure!(
        !request.resume || preparation.goes_on_with_new_units(),
        "a command can go on only from the `record` of a run on a command or a pipe"
    );
    watcher.begin()?;
    let mut session = preparation.start(watcher)?;
    while !session.is_over() {
        let execution = session.inspection.progress().entries + 1;
        let counted = command.test_unit(&mut session, judge.as_mut(), watcher).and_then(|entry| {
            let watcher = watcher.wants_each_unit().then_some(&mut *watcher);
            session.observe_watched(entry, Place::default, watcher)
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
        judge: Option<&mut Judge>,
        watcher: &mut dyn Watcher,
    ) -> Result<Entry> {
        session.wait(watcher)?;
        // A file never fills up as a pipe does, and no child that is left behind can hold it open.
        let mut output = tempfile::tempfile()?;
        let mut running = self.spawn(output.try_clone()?.into())?;
        let Some(status) = running.wait(self.timeout, || session.wait(watcher))? else {
            watcher.note("the command has timed out, which is an invalid reading");
            return Ok(Entry::Invalid);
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
        ensure!((length as u64) < MOST_OUTPUT, "its output passes the limit of 64 MiB");
        let text = String::from_utf8_lossy(&bytes);
        let entry = match (judge, status.success()) {
            (None, true) if is_failure_word(text.trim()) => bail!(
                "it exits with 0, which passes, but prints {}; judge its output with `fail`",
                Excerpt::of(text.trim())
            ),
            (None, true) => PASS,
            (None, false) => Entry::Single(Outcome::Fail),
            (Some(judge), true) => {
                judge.judge(&text).map_err(|cause| anyhow!("its output: {cause}"))?
            }
            // A failure may come with an exit code, but a pass with one cannot be trusted.
            (Some(judge), false) => {
                let limits = session.inspection.file.kind().limits();
                let is_pass = |entry: Entry| match entry.value().zip(limits) {
                    Some((value, limits)) => limits.interval.contains(value),
                    None => entry == PASS,
                };
                judge.judge(&text).ok().filter(|&entry| !is_pass(entry)).unwrap_or(Entry::Invalid)
            }
        };
        if entry != PASS && (entry.value().is_none() || !status.success()) {
            let last_line = text.trim().lines().next_back().map(Excerpt::of);
            let printed =
                last_line.map(|line| format!(", and last printed {line}")).unwrap_or_default();
            let fate = if entry == Entry::Invalid { "an invalid reading" } else { "a failure" };
            watcher.note(&format!("{fate}: the command ended with {status}{printed}"));
        }
        Ok(entry)
    }

    fn spawn(&self, output: Stdio) -> Result<Running> {
        let (program, arguments) = self.words.split_first().context("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdout(output);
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
