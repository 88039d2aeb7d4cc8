//! Any result, with its text, its fields, its plots and its report.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use deciban_host::arguments::kinds::Choice;
use deciban_host::files::{self, FileKind, has_extension};
use deciban_host::render::{Figure, Render};
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::{Fallible, spell};

#[pyclass(frozen, module = "deciban._deciban")]
pub struct Outcome(Box<dyn Shown>);

/// [`Render`] without its generics.
trait Shown: Send + Sync {
    fn text(&self) -> String;
    fn json(&self) -> Result<String>;
    fn fields<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>>;
    fn figure(&self, kind: Option<&str>) -> Result<Figure>;
    fn page(&self, call: &str) -> Result<String>;
}

/// A result with the ways to draw it.
struct Drawable<R> {
    result: R,
    figure: fn(&R, Option<&str>) -> Result<Figure>,
    page: fn(&R, &str) -> Result<String>,
}

impl<R: Serialize + Display + Send + Sync> Shown for Drawable<R> {
    fn text(&self) -> String {
        spell(&self.result.to_string())
    }

    fn json(&self) -> Result<String> {
        Ok(spell(&serde_json::to_string(&self.result)?))
    }

    fn fields<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.result)?)
    }

    fn figure(&self, kind: Option<&str>) -> Result<Figure> {
        (self.figure)(&self.result, kind)
    }

    fn page(&self, call: &str) -> Result<String> {
        (self.page)(&self.result, call)
    }
}

impl Outcome {
    pub fn of<R: Render + Send + Sync + 'static>(result: R) -> Self {
        Self(Box::new(Drawable {
            result,
            figure: |result, kind| result.plot(kind.map(plot_called::<R::Plot>).transpose()?),
            page: |result, call| result.report(call, spell),
        }))
    }

    pub fn without_plots(result: impl Serialize + Display + Send + Sync + 'static) -> Self {
        Self(Box::new(Drawable {
            result,
            figure: |_, _| bail!("this result has no plot"),
            page: |_, _| bail!("this result has no report"),
        }))
    }
}

#[pymethods]
impl Outcome {
    fn text(&self) -> String {
        self.0.text()
    }

    fn json(&self) -> Fallible<String> {
        Ok(self.0.json()?)
    }

    fn fields<'py>(&self, py: Python<'py>) -> Fallible<Bound<'py, PyAny>> {
        Ok(self.0.fields(py)?)
    }

    fn svg(&self, py: Python<'_>, kind: Option<&str>) -> Fallible<String> {
        Ok(py.detach(|| self.0.figure(kind)?.svg())?)
    }

    fn save_plot(&self, py: Python<'_>, path: PathBuf, kind: Option<&str>) -> Fallible<()> {
        check_destination("plot", path.clone())?;
        Ok(py.detach(|| {
            let figure = self.0.figure(kind)?;
            let is_png = has_extension(&path, "png");
            files::write(&path, &if is_png { figure.png()? } else { figure.svg()?.into() })
        })?)
    }

    fn save_report(&self, py: Python<'_>, path: PathBuf, call: &str) -> Fallible<()> {
        check_destination("report", path.clone())?;
        Ok(py.detach(|| files::write(&path, self.0.page(call)?.as_bytes()))?)
    }
}

/// Refuses a name for a `plot` or a `report` that must not or cannot be written.
#[pyfunction]
pub fn check_destination(argument: &str, path: PathBuf) -> Fallible<()> {
    let kind = if argument == "plot" { FileKind::Plot } else { FileKind::Report };
    let check = || {
        let (extensions, name) = (kind.extensions(), path.display());
        ensure!(
            extensions.iter().any(|extension| has_extension(&path, extension)),
            "`{argument}` writes a .{} file, not {name}",
            extensions.join(" or .")
        );
        files::check_destination(&path, kind, &[])
    };
    Ok(check()?)
}

fn plot_called<P: Choice>(name: &str) -> Result<P> {
    let found = P::NAMES.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
    let names: Vec<_> = P::NAMES.iter().map(|choice| choice.0).collect();
    found.with_context(|| format!("the plots are {}, not {name:?}", names.join(", ")))
}
