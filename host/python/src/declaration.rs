//! The arguments of each function, from which Python makes its signature, docstring and stub.

use deciban_host::arguments::{About, Form, Request};
use deciban_host::batch::BatchRequest;
use deciban_host::compare::CompareRequest;
use deciban_host::design::PlanRequest;
use deciban_host::plan_outputs::PlanOutputs;
use deciban_host::session::{RunArguments, StartArguments, WatchArguments};
use pyo3::prelude::*;

use crate::analysis::tests;
use crate::commands::studies;

#[derive(IntoPyObject)]
pub struct Declared {
    name: &'static str,
    aliases: Vec<&'static str>,
    help: &'static str,
    value_name: &'static str,
    choices: Vec<&'static str>,
    form: &'static str,
    repeats: bool,
    is_required: bool,
}

pub fn arguments_of<R: Request>() -> Vec<About> {
    R::arguments().into_iter().map(|argument| argument.about).collect()
}

/// The arguments of each request, by its name.
#[pyfunction]
pub fn declarations() -> Vec<(String, Vec<Declared>)> {
    let tests = tests().map(|test| (test.name().to_owned(), test.arguments()));
    let studies = studies().map(|study| (format!("simulate {}", study.name), (study.arguments)()));
    let others = [
        ("compare", arguments_of::<CompareRequest>()),
        ("batch", arguments_of::<BatchRequest>()),
        ("plan", arguments_of::<PlanRequest>()),
        ("plan outputs", arguments_of::<PlanOutputs>()),
        ("run", arguments_of::<RunArguments>()),
        ("start", arguments_of::<StartArguments>()),
        ("watch", arguments_of::<WatchArguments>()),
    ];
    let all = tests.into_iter().chain(studies).chain(others.map(|(name, all)| (name.into(), all)));
    all.map(|(name, arguments)| (name, arguments.into_iter().map(declared).collect())).collect()
}

fn declared(about: About) -> Declared {
    let About { name, aliases, help, value_name, choices, repeats, is_required, .. } = about;
    let form = match about.form {
        Form::Flag => "flag",
        Form::Signed => "value",
        Form::Name => "name",
        Form::Path => "path",
        Form::Input => "input",
    };
    Declared { name, aliases, help, value_name, choices, form, repeats, is_required }
}
