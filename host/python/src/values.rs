//! Python's values as the values of arguments.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use deciban_host::arguments::{Request, Value, fill};
use deciban_host::input::{Cells, DataSource, Frame};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString};

/// Up to here an `f64` holds every integer.
const LARGEST_EXACT: u64 = 1 << 53;

/// Arguments by name, in which a name may come again. A value is plain, a path or [`Columns`].
pub type Named = Vec<(String, Held)>;

/// A value that no longer depends on the interpreter.
pub enum Held {
    Flag(bool),
    Number(f64),
    Text(String),
    Data(DataSource),
}

impl FromPyObject<'_, '_> for Held {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match plain(&object) {
            Some(Value::Flag(flag)) => Self::Flag(flag),
            Some(Value::Number(number)) => Self::Number(number),
            Some(text) => Self::Text(text.text().into()),
            None if object.is_instance_of::<PyInt>() => Self::Text(object.str()?.to_string()),
            None => Self::Data(data_source(&object)?),
        })
    }
}

/// A table in memory.
#[pyclass(frozen, module = "deciban._deciban")]
pub struct Columns(Arc<Frame>);

#[pymethods]
impl Columns {
    /// Each column is a heading with a list of strings, or with the bytes of an array of floats.
    #[new]
    fn new(columns: Vec<(String, Bound<'_, PyAny>)>) -> PyResult<Self> {
        let convert = |(heading, cells): (String, Bound<'_, PyAny>)| match cells.cast::<PyBytes>() {
            Ok(bytes) => Ok((heading, Cells::Numbers(floats(bytes.as_bytes()).collect()))),
            Err(_) => Ok((heading, Cells::Texts(cells.extract()?))),
        };
        let columns = columns.into_iter().map(convert).collect::<PyResult<_>>()?;
        Ok(Self(Frame { columns }.into()))
    }
}

pub fn floats(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes)
}

/// A number, a string or a truth value, which needs no preparing.
#[inline]
pub fn plain<'a>(object: &'a Bound<'_, PyAny>) -> Option<Value<'a>> {
    if let Ok(number) = object.cast_exact::<PyFloat>() {
        Some(Value::Number(number.value()))
    } else if let Ok(integer) = object.cast_exact::<PyInt>() {
        let integer = integer.extract::<i64>().ok()?;
        (integer.unsigned_abs() <= LARGEST_EXACT).then_some(Value::Number(integer as f64))
    } else if let Ok(flag) = object.cast_exact::<PyBool>() {
        Some(Value::Flag(flag.is_true()))
    } else {
        object.cast_exact::<PyString>().ok()?.to_str().ok().map(Value::Text)
    }
}

pub fn data_source(object: &Bound<'_, PyAny>) -> PyResult<DataSource> {
    match object.cast::<Columns>() {
        Ok(columns) => Ok(DataSource::Memory(columns.get().0.clone())),
        Err(_) => Ok(object.extract::<PathBuf>()?.into()),
    }
}

pub fn values(named: &Named) -> impl Iterator<Item = (&str, Value<'_>)> {
    named.iter().map(|(name, held)| {
        let value = match held {
            &Held::Flag(flag) => Value::Flag(flag),
            &Held::Number(number) => Value::Number(number),
            Held::Text(text) => Value::Text(text),
            Held::Data(DataSource::File(path)) => Value::Path(path),
            Held::Data(DataSource::Memory(frame)) => Value::Frame(frame),
        };
        (name.as_str(), value)
    })
}

pub fn request<R: Request>(named: &Named) -> Result<R> {
    fill(values(named))
}
