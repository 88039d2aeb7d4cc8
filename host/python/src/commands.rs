//! The commands other than the tests.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use deciban_host::arguments::{About, Request};
use deciban_host::batch::{BatchRequest, Format};
use deciban_host::compare::CompareRequest;
use deciban_host::design::PlanRequest;
use deciban_host::device::{History, Link};
use deciban_host::input::{DataSource, Input};
use deciban_host::inspection;
use deciban_host::plan_file::PlanFile;
use deciban_host::plan_outputs::PlanOutputs;
use deciban_host::session::{self, FedRun, RunArguments, UnitCommand};
use deciban_host::simulate::{
    BinomialStudy, CorrelationStudy, NormalStudy, Population, ProportionsStudy, TTestStudy,
    VariancesStudy,
};
use pyo3::prelude::*;

use crate::declaration::arguments_of;
use crate::errors::{Fallible, spell};
use crate::outcome::Outcome;
use crate::run::LiveRun;
use crate::values::{Named, data_source, request};
use crate::waiting::{in_parallel, interruptibly, listening, tell};

/// A test that can be simulated.
pub struct Study {
    pub name: &'static str,
    pub arguments: fn() -> Vec<About>,
    population: fn(&Named) -> Result<Box<dyn Population + Send>>,
}

pub fn studies() -> [Study; 6] {
    fn study<S: Request + Population + Send>(name: &'static str) -> Study {
        let arguments = arguments_of::<S>;
        Study { name, arguments, population: |named| Ok(Box::new(request::<S>(named)?)) }
    }
    [
        study::<BinomialStudy>("binomial"),
        study::<ProportionsStudy>("proportions"),
        study::<NormalStudy>("normal"),
        study::<TTestStudy>("ttest"),
        study::<CorrelationStudy>("correlation"),
        study::<VariancesStudy>("variances"),
    ]
}

#[pyfunction]
pub fn simulate(py: Python<'_>, test: &str, named: Named) -> Fallible<Outcome> {
    let study = studies().into_iter().find(|study| study.name == test);
    let population = (study.context("there is no such test")?.population)(&named)?;
    Ok(Outcome::of(interruptibly(py, move |stop| population.simulate(&|_| stop.check()))?))
}

#[pyfunction]
pub fn compare(named: Named) -> Fallible<Outcome> {
    Ok(Outcome::without_plots(request::<CompareRequest>(&named)?.compare()?))
}

/// The rows with their results, as JSON Lines.
#[pyfunction]
pub fn batch(py: Python<'_>, file: &Bound<'_, PyAny>, named: Named) -> Fallible<String> {
    let (source, request) = (data_source(file)?, request::<BatchRequest>(&named)?);
    let (lines, summary) = interruptibly(py, move |stop| {
        let mut lines = stop.guard(Vec::new());
        let run = || request.run(source.open()?, Format::JsonLines, &mut lines, drop);
        let summary = in_parallel(run)?;
        Ok((String::from_utf8(lines.0)?, summary))
    })?;
    if summary.has_left_out_lines() {
        tell(py, &summary.lines.sentence("test"))?;
    }
    if summary.bad_rows > 0 {
        let (bad, all) = (summary.bad_rows, summary.lines.used.units);
        tell(py, &format!("{bad} of {all} rows could not be tested; see their `error`"))?;
    }
    Ok(spell(&lines))
}

#[pyfunction]
pub fn plan(py: Python<'_>, named: Named, outputs: Named) -> Fallible<(Outcome, PlanHandle)> {
    let (outputs, request) = (request::<PlanOutputs>(&outputs)?, request::<PlanRequest>(&named)?);
    let (design, file, notes) = interruptibly(py, move |_| {
        let (design, file) = outputs.design(&request)?;
        let notes = design.notes(&request);
        Ok((design, file, notes))
    })?;
    notes.iter().try_for_each(|note| tell(py, note))?;
    Ok((Outcome::of(design), PlanHandle(file)))
}

#[pyfunction]
pub fn load_plan(path: PathBuf) -> Fallible<PlanHandle> {
    Ok(PlanHandle(PlanFile::load(&path)?))
}

#[pyfunction]
pub fn replay(py: Python<'_>, record: PathBuf) -> Fallible<Outcome> {
    Ok(Outcome::of(interruptibly(py, move |_| inspection::replay(&record))?))
}

#[pyfunction]
pub fn history(py: Python<'_>, port: String) -> Fallible<Outcome> {
    Ok(Outcome::without_plots(py.detach(|| History::of(&mut Link::serial(&port)?))?))
}

/// A plan, with each way to carry it out.
#[pyclass(frozen, module = "deciban._deciban")]
pub struct PlanHandle(PlanFile);

#[pymethods]
impl PlanHandle {
    fn start(&self, py: Python<'_>, named: Named) -> Fallible<LiveRun> {
        let request = request::<RunArguments>(&named)?.request();
        let run =
            listening(py, |mut listener| FedRun::start(self.0.clone(), &request, &mut listener));
        Ok(LiveRun::new(run?))
    }

    fn run(&self, py: Python<'_>, file: &Bound<'_, PyAny>, named: Named) -> Fallible<Outcome> {
        let (source, request) = (data_source(file)?, request::<RunArguments>(&named)?.request());
        let summary = listening(py, |mut listener| match &source {
            DataSource::File(path) if Input::is_stream(path) => {
                let name = Input::name_of(path);
                let bytes = Input::bytes_of(path).with_context(|| format!("cannot read {name}"))?;
                session::run_stream(self.0.clone(), name, bytes, &request, listener)
            }
            _ => session::run_file(self.0.clone(), source.open()?, &request, &mut listener),
        });
        Ok(Outcome::of(summary?))
    }

    fn run_each(
        &self,
        py: Python<'_>,
        file: &Bound<'_, PyAny>,
        named: Named,
    ) -> Fallible<Vec<Outcome>> {
        let (source, request) = (data_source(file)?, request::<RunArguments>(&named)?.request());
        let runs = listening(py, |mut listener| {
            session::run_each(self.0.clone(), source.open()?, &request, &mut listener)
        });
        Ok(runs?.into_iter().map(Outcome::of).collect())
    }

    fn run_command(&self, py: Python<'_>, words: Vec<OsString>, named: Named) -> Fallible<Outcome> {
        let arguments = request::<RunArguments>(&named)?;
        let command = UnitCommand { words, timeout: arguments.timeout };
        let summary = listening(py, |mut listener| {
            session::run_command(self.0.clone(), &command, &arguments.request(), &mut listener)
        });
        Ok(Outcome::of(summary?))
    }

    fn start_sensor(&self, py: Python<'_>, named: Named) -> Fallible<Outcome> {
        let (plan, arguments) = (self.0.clone(), request(&named)?);
        let summary =
            listening(py, move |mut listener| session::start(plan, &arguments, &mut listener));
        Ok(Outcome::of(summary?))
    }

    fn watch(&self, py: Python<'_>, named: Named) -> Fallible<Outcome> {
        let (plan, arguments) = (self.0.clone(), request(&named)?);
        let summary =
            listening(py, move |mut listener| session::watch(plan, &arguments, &mut listener));
        Ok(Outcome::of(summary?))
    }
}
