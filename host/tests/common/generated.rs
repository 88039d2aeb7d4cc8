//! What the tests on generated logs share.

use std::io::{self, Cursor, Read};
use std::sync::LazyLock;

use deciban::sequential::Verdict;
use deciban_host::inspection::RunSummary;
use deciban_host::plan_file::PlanFile;

use super::{Folder, ONE_IN_FIVE};

pub static PLAN: LazyLock<PlanFile> =
    LazyLock::new(|| PlanFile::load(&Folder::with_plan(ONE_IN_FIVE).path("plan.toml")).unwrap());

/// The plan's published table: accept from 55, 95, 135, ...; reject 2 failures until 21, 3 until 62, ...
pub fn by_the_table(fails: &[bool]) -> (Verdict, u64, u64) {
    let mut failures = 0;
    for (n, &fails) in (1..).zip(fails) {
        failures += u64::from(fails);
        let reject_until = [0, 0, 21, 62, 102, 142, 182][failures as usize];
        if n <= reject_until || n >= 55 + 40 * failures {
            return (
                if n <= reject_until { Verdict::Reject } else { Verdict::Accept },
                n,
                failures,
            );
        }
    }
    (Verdict::Undecided, fails.len() as u64, failures)
}

pub fn stop(run: &RunSummary) -> (Verdict, u64, u64) {
    (run.verdict, run.n, run.failures)
}

/// Gives its text a line at a time, as an instrument would.
pub struct Drip(pub Cursor<String>);

impl Read for Drip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut line = Vec::new();
        io::BufRead::read_until(&mut self.0, b'\n', &mut line)?;
        line.as_slice().read(buffer)
    }
}
