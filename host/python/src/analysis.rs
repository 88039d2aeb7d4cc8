//! The tests that give a Bayes factor.

use std::sync::Arc;

use anyhow::{Context, Result};
use deciban_host::analysis::{
    Analysis, BinomialRequest, CorrelationRequest, Given, Interpretation, NormalRequest,
    ProportionsRequest, TTestRequest, Test, VariancesRequest,
};
use deciban_host::arguments::{About, Filler, Value};
use deciban_host::input::DataSource;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

use crate::broadcast::{Arrays, weigh_each};
use crate::errors::Fallible;
use crate::outcome::Outcome;
use crate::values::{Named, floats, plain, values};
use crate::waiting::interruptibly;

/// Fewer cells than this are not worth starting a thread for.
const SHORT: usize = 20_000;

pub fn tests() -> [Box<dyn AnyTest>; 6] {
    fn any<T: Test + Clone + Send + Sync>() -> Box<dyn AnyTest> {
        Box::new(Filler::<T>::default())
    }
    [
        any::<BinomialRequest>(),
        any::<ProportionsRequest>(),
        any::<NormalRequest>(),
        any::<TTestRequest>(),
        any::<CorrelationRequest>(),
        any::<VariancesRequest>(),
    ]
}

/// A [`Test`] without its generics.
pub trait AnyTest: Send + Sync {
    fn name(&self) -> &'static str;
    fn arguments(&self) -> Vec<About>;
    fn knows(&self, argument: &str) -> bool;
    fn weigh(
        &self,
        py: Python<'_>,
        given: &[(&str, Value<'_>)],
        has_data: bool,
    ) -> Result<Weighing>;
    fn weigh_each(
        &self,
        fixed: &Named,
        arrays: &Arrays,
        is_wanted: IsWanted<'_>,
    ) -> Result<Vec<f64>>;
}

/// Fails once a result is no longer wanted.
pub type IsWanted<'a> = &'a (dyn Fn() -> Result<()> + Sync);

impl<T: Test + Clone + Send + Sync> AnyTest for Filler<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn arguments(&self) -> Vec<About> {
        self.abouts().cloned().collect()
    }

    fn knows(&self, argument: &str) -> bool {
        self.abouts().any(|about| about.name == argument)
    }

    fn weigh(
        &self,
        py: Python<'_>,
        given: &[(&str, Value<'_>)],
        has_data: bool,
    ) -> Result<Weighing> {
        let request = Arc::new(self.fill(given.iter().copied())?);
        let source = match has_data.then(|| request.given()).transpose()? {
            Some(Given::Measurements(_, source, _) | Given::Log(_, source, _)) => Some(source),
            _ => None,
        };
        let evidence = match source {
            None => request.weigh()?.evidence,
            Some(DataSource::Memory(frame)) if frame.cell_count() < SHORT => {
                request.weigh()?.evidence
            }
            Some(DataSource::Memory(_)) => {
                let request = request.clone();
                interruptibly(py, move |_| request.weigh())?.evidence
            }
            // A file may have changed by the time that the rest is asked for.
            Some(DataSource::File(_)) => {
                let analysis = interruptibly(py, move |_| request.analyse())?;
                let reading = analysis.reading;
                return Ok(Weighing {
                    reading,
                    rest: Rest::Known(Py::new(py, Outcome::of(analysis))?),
                });
            }
        };
        let reading = Interpretation::new(evidence, request.options().prior_odds())?;
        Ok(Weighing { reading, rest: Rest::Pending(request) })
    }

    fn weigh_each(
        &self,
        fixed: &Named,
        arrays: &Arrays,
        is_wanted: IsWanted<'_>,
    ) -> Result<Vec<f64>> {
        weigh_each(self, fixed, arrays, is_wanted)
    }
}

#[pyclass(frozen, module = "deciban._deciban")]
pub struct BayesTest(Arc<dyn AnyTest>);

#[pymethods]
impl BayesTest {
    #[new]
    fn new(name: &str) -> Fallible<Self> {
        let found = tests().into_iter().find(|test| test.name() == name);
        Ok(Self(found.context("there is no such test")?.into()))
    }

    /// The short way, for keywords that are all plain figures. Otherwise it gives `None`.
    fn weigh_figures(&self, keywords: &Bound<'_, PyDict>) -> Fallible<Option<Weighing>> {
        let items: Vec<_> = keywords.iter().collect();
        let mut given = Vec::with_capacity(items.len());
        for (name, value) in &items {
            let name = name.cast::<PyString>().map_err(PyErr::from)?.to_str()?;
            match plain(value).filter(|_| name != "file" && self.0.knows(name)) {
                Some(value) => given.push((name, value)),
                None => return Ok(None),
            }
        }
        Ok(Some(self.0.weigh(keywords.py(), &given, false)?))
    }

    fn weigh(&self, py: Python<'_>, named: Named) -> Fallible<Weighing> {
        Ok(self.0.weigh(py, &values(&named).collect::<Vec<_>>(), true)?)
    }

    /// The `ln_bf10` of each element of `arrays`. All are the bytes of floats.
    fn weigh_each<'py>(
        &self,
        py: Python<'py>,
        fixed: Named,
        arrays: Vec<(String, Bound<'py, PyBytes>)>,
        shape: Vec<usize>,
    ) -> Fallible<Bound<'py, PyBytes>> {
        let columns =
            arrays.into_iter().map(|(name, array)| (name, floats(array.as_bytes()).collect()));
        let (arrays, test) = (Arrays { columns: columns.collect(), shape }, self.0.clone());
        let results =
            interruptibly(py, move |stop| test.weigh_each(&fixed, &arrays, &|| stop.check()))?;
        let bytes: Vec<_> = results.into_iter().map(f64::to_ne_bytes).collect();
        Ok(PyBytes::new(py, bytes.as_flattened()))
    }
}

/// A Bayes factor, whose posterior and cautions are worked out only if they are asked for.
#[pyclass(frozen, module = "deciban._deciban")]
pub struct Weighing {
    reading: Interpretation,
    rest: Rest,
}

enum Rest {
    Pending(Arc<dyn Analyse>),
    Known(Py<Outcome>),
}

trait Analyse: Send + Sync {
    fn analysis(&self) -> Result<Analysis>;
}

impl<T: Test + Send + Sync> Analyse for T {
    fn analysis(&self) -> Result<Analysis> {
        self.analyse()
    }
}

#[pymethods]
impl Weighing {
    #[getter]
    fn ln_bf10(&self) -> f64 {
        self.reading.ln_bf10
    }

    #[getter]
    fn bf10(&self) -> f64 {
        self.reading.bf10
    }

    #[getter]
    fn bf01(&self) -> f64 {
        self.reading.bf01
    }

    #[getter]
    fn p_h1(&self) -> f64 {
        self.reading.p_h1
    }

    #[getter]
    fn label(&self) -> &'static str {
        self.reading.label
    }

    fn analyse(&self, py: Python<'_>) -> Fallible<Py<Outcome>> {
        let request = match &self.rest {
            Rest::Pending(request) => request.clone(),
            Rest::Known(outcome) => return Ok(outcome.clone_ref(py)),
        };
        Ok(Py::new(py, Outcome::of(interruptibly(py, move |_| request.analysis())?))?)
    }
}
