//! A run that Python feeds unit by unit.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow};
use deciban_host::session::{FedRun, Finding};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::Fallible;
use crate::outcome::Outcome;

const CLOSED: &str = "the run is closed";

#[pyclass(frozen, module = "deciban._deciban")]
pub struct LiveRun(Mutex<Option<FedRun>>);

impl LiveRun {
    pub fn new(run: FedRun) -> Self {
        Self(Mutex::new(Some(run)))
    }

    fn lock(&self, py: Python<'_>) -> Result<MutexGuard<'_, Option<FedRun>>> {
        self.0.lock_py_attached(py).map_err(|_| anyhow!("the run has ended in a panic"))
    }

    #[inline]
    fn observe(&self, py: Python<'_>, finding: Finding, serial: Option<&str>) -> Fallible<bool> {
        let mut run = self.lock(py)?;
        let run = run.as_mut().context(CLOSED)?;
        let has_to_wait = run.is_kept();
        let mut observe = || run.observe(finding, serial);
        Ok(if has_to_wait { py.detach(observe) } else { observe() }?)
    }
}

#[pymethods]
impl LiveRun {
    fn result(&self, py: Python<'_>, passed: Option<bool>, serial: Option<&str>) -> Fallible<bool> {
        self.observe(py, passed.map_or(Finding::Invalid, Finding::Passed), serial)
    }

    fn number(&self, py: Python<'_>, value: f64, serial: Option<&str>) -> Fallible<bool> {
        self.observe(py, Finding::Value(value), serial)
    }

    fn answer(&self, py: Python<'_>, value: &str, serial: Option<&str>) -> Fallible<bool> {
        self.observe(py, Finding::Answer(value), serial)
    }

    fn counts(
        &self,
        py: Python<'_>,
        failures: u64,
        trials: u64,
        serial: Option<&str>,
    ) -> Fallible<bool> {
        self.observe(py, Finding::Counts { failures, trials }, serial)
    }

    fn events(
        &self,
        py: Python<'_>,
        failures: u64,
        exposure: f64,
        serial: Option<&str>,
    ) -> Fallible<bool> {
        self.observe(py, Finding::Events { failures, exposure }, serial)
    }

    fn is_over(&self, py: Python<'_>) -> Fallible<bool> {
        Ok(self.lock(py)?.as_ref().is_none_or(FedRun::is_over))
    }

    fn standing<'py>(&self, py: Python<'py>) -> Fallible<Bound<'py, PyAny>> {
        let standing = self.lock(py)?.as_ref().context(CLOSED)?.standing();
        Ok(pythonize::pythonize(py, &standing)?)
    }

    fn close(&self, py: Python<'_>, is_broken_off: bool) -> Fallible<Outcome> {
        let run = self.lock(py)?.take().context(CLOSED)?;
        Ok(Outcome::of(py.detach(|| if is_broken_off { run.break_off() } else { run.finish() })?))
    }
}
