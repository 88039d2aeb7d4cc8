//! The library's errors as exceptions.

use std::io;

use deciban_host::arguments::ArgumentError;
use deciban_host::input::{Cause, ReadError};
use pyo3::prelude::*;

mod exceptions {
    pyo3::import_exception!(deciban._errors, Error);
    pyo3::import_exception!(deciban._errors, ArgumentError);
}

/// Any error, on its way to Python.
pub struct Failure(anyhow::Error);

pub type Fallible<T> = Result<T, Failure>;

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        let error = match error.downcast::<PyErr>() {
            Ok(exception) => return exception,
            Err(error) => error,
        };
        let message = spell(&format!("{error:#}"));
        match (error.downcast_ref::<ArgumentError>(), error.chain().find_map(kind_of_io)) {
            (Some(ArgumentError::Invalid { .. }), _) | (None, None) => {
                exceptions::Error::new_err(message)
            }
            (Some(_), _) => exceptions::ArgumentError::new_err(message),
            (None, Some(kind)) => io::Error::new(kind, message).into(),
        }
    }
}

fn kind_of_io(error: &(dyn std::error::Error + 'static)) -> Option<io::ErrorKind> {
    match error.downcast_ref::<ReadError>().map(|error| &*error.cause) {
        Some(Cause::Io(error)) => Some(error.kind()),
        _ => error.downcast_ref::<io::Error>().map(io::Error::kind),
    }
}

/// A message with the arguments as Python has them, where `pass` is a reserved word.
pub fn spell(message: &str) -> String {
    message.replace("`pass`", "`pass_`")
}
