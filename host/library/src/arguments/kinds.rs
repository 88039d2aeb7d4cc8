//! The kinds of argument that a request is made of.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use deciban::Hypothesis;
use itertools::Itertools;

use super::{About, Argument, Check, Form, Request, Value};
use crate::excerpt::Excerpt;
use crate::input::DataSource;
use crate::notation;

/// An argument whose values become a `T`.
pub struct Kind<T> {
    about: About,
    is_list: bool,
    parse: Box<dyn Fn(Value<'_>) -> Result<T> + Send + Sync>,
}

/// All the arguments of another request.
#[derive(Default)]
pub struct Part(About);

/// Turns a field of type `F` into arguments.
pub trait Declare<F> {
    fn declare<R: 'static>(
        self,
        name: &'static str,
        help: &'static str,
        field: fn(&mut R) -> &mut F,
    ) -> Vec<Argument<R>>;
}

/// A field that takes values of type `T`.
pub trait Slot<T>: 'static {
    const REPEATS: bool = false;

    fn put(&mut self, value: T);
}

/// An enum whose values are given by name.
pub trait Choice: Copy + Send + Sync + 'static {
    const NAMES: &[(&str, Self)];
}

/// An argument that `parse` reads from the value as it is given.
pub fn value<T>(
    value_name: &'static str,
    parse: impl Fn(Value<'_>) -> Result<T> + Send + Sync + 'static,
) -> Kind<T> {
    Kind { about: About { value_name, ..About::default() }, is_list: false, parse: Box::new(parse) }
}

/// An argument that `parse` reads from text.
pub fn text<T: 'static>(value_name: &'static str, parse: fn(&str) -> Result<T>) -> Kind<T> {
    value(value_name, move |value| parse(&value.text()))
}

pub fn parsed<T: FromStr<Err: Display> + 'static>(value_name: &'static str) -> Kind<T> {
    text(value_name, |text| text.parse().map_err(|cause| anyhow!("{cause:#}")))
}

/// The name of a column, a lot or the like.
pub fn name<T: FromStr<Err: Display> + 'static>(value_name: &'static str) -> Kind<T> {
    parsed(value_name).in_form(Form::Name)
}

pub fn flag() -> Kind<bool> {
    let parse = |value: Value<'_>| match value {
        Value::Flag(flag) => Ok(flag),
        _ => is_on(&value.text()),
    };
    value("", parse).in_form(Form::Flag)
}

/// What a flag is set to by a cell.
pub fn is_on(text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => bail!("{} is neither true nor false", Excerpt::of(text)),
    }
}

/// A finite number.
pub fn number(value_name: &'static str) -> Kind<f64> {
    value(value_name, to_number)
}

/// A number that may be infinite.
pub fn factor() -> Kind<f64> {
    text("FACTOR", notation::extended)
}

/// A number from 0 to 1.
pub fn rate(value_name: &'static str) -> Kind<f64> {
    value(value_name, |value| {
        let rate = to_number(value)?;
        ensure!((0.0..=1.0).contains(&rate), "{rate} is not from 0 to 1; write 5% or 0.05");
        Ok(rate)
    })
}

pub fn count(value_name: &'static str) -> Kind<u64> {
    value(value_name, to_count)
}

pub fn hypothesis() -> Kind<Hypothesis> {
    value("HYPOTHESIS", |value| match value {
        Value::Cell(text, _) if !text.contains('(') => to_number(value).map(Hypothesis::point),
        _ => notation::hypothesis(&value.text()),
    })
}

pub fn choice<T: Choice>() -> Kind<T> {
    let names = || T::NAMES.iter().map(|(name, _)| *name);
    let mut kind = value("WHICH", move |value| {
        let text = value.text();
        let found = T::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        let neither = || anyhow!("{} is neither {}", Excerpt::of(&text), names().join(" nor "));
        found.map(|&(_, choice)| choice).ok_or_else(neither)
    });
    kind.about.choices = names().collect();
    kind.in_form(Form::Name)
}

pub fn path<T: From<PathBuf>>(value_name: &'static str) -> Kind<T> {
    value(value_name, |value| Ok(to_path(value).into())).in_form(Form::Path)
}

/// The file that a command reads, or columns in its place.
pub fn input() -> Kind<DataSource> {
    let parse = |value: Value<'_>| match value {
        Value::Frame(frame) => Ok(DataSource::Memory(frame.clone())),
        _ => Ok(to_path(value).into()),
    };
    value("FILE", parse).in_form(Form::Input)
}

pub fn part() -> Part {
    Part::default()
}

fn to_path(value: Value<'_>) -> PathBuf {
    if let Value::Path(path) = value { path.into() } else { PathBuf::from(&*value.text()) }
}

#[inline]
fn to_number(value: Value<'_>) -> Result<f64> {
    match value {
        Value::Number(number) if number.is_finite() => Ok(number),
        Value::Cell(text, numerals) => numerals.to_number(text),
        _ => notation::number(&value.text()),
    }
}

#[inline]
pub fn to_count(value: Value<'_>) -> Result<u64> {
    match value {
        Value::Number(number) if (number as u32) as f64 == number => Ok(number as u64),
        Value::Cell(text, numerals) => numerals.to_count(text),
        _ => notation::count(&value.text()),
    }
}

/// What a [`Kind`] and a [`Part`] can both be told.
pub trait Described: Sized {
    fn about(&mut self) -> &mut About;

    fn under(mut self, heading: &'static str) -> Self {
        self.about().heading = Some(heading);
        self
    }

    /// `names` are split by spaces, and `a|b` is either.
    fn needs(mut self, names: &'static str) -> Self {
        self.about().needs.extend(names.split(' '));
        self
    }

    fn excludes(mut self, names: &'static str) -> Self {
        self.about().excludes.extend(names.split(' '));
        self
    }
}

impl<T> Described for Kind<T> {
    fn about(&mut self) -> &mut About {
        &mut self.about
    }
}

impl Described for Part {
    fn about(&mut self) -> &mut About {
        &mut self.0
    }
}

impl<T> Kind<T> {
    /// For a field that cannot have the argument's name.
    pub fn called(mut self, name: &'static str) -> Self {
        self.about.name = name;
        self
    }

    pub fn alias(mut self, name: &'static str) -> Self {
        self.about.aliases.push(name);
        self
    }

    /// For a number whose range depends on a `flag`.
    pub fn checked_unless(mut self, flag: &'static str, check: Check) -> Self {
        self.about.checked_unless = Some((flag, check));
        self
    }

    pub fn required(mut self) -> Self {
        self.about.is_required = true;
        self
    }

    /// One text can hold several values, with commas between them.
    pub fn list(self) -> Self {
        Self { is_list: true, ..self }
    }

    pub fn in_form(mut self, form: Form) -> Self {
        self.about.form = form;
        self
    }
}

impl<T: 'static, F: Slot<T>> Declare<F> for Kind<T> {
    fn declare<R: 'static>(
        self,
        name: &'static str,
        help: &'static str,
        field: fn(&mut R) -> &mut F,
    ) -> Vec<Argument<R>> {
        let Self { about, is_list, parse } = self;
        let name = if about.name.is_empty() { name } else { about.name };
        let set = move |request: &mut R, value: Value<'_>| {
            let mut put = |value: Value<'_>| parse(value).map(|value| field(request).put(value));
            match value {
                Value::Text(list) if is_list => list.split(',').map(Value::Text).try_for_each(put),
                _ => put(value),
            }
        };
        vec![Argument {
            about: About { name, help, repeats: F::REPEATS, ..about },
            set: Box::new(set),
        }]
    }
}

impl<F: Request> Declare<F> for Part {
    fn declare<R: 'static>(
        self,
        _: &str,
        _: &str,
        field: fn(&mut R) -> &mut F,
    ) -> Vec<Argument<R>> {
        let embed = |Argument { mut about, set }: Argument<F>| {
            about.heading = about.heading.or(self.0.heading);
            about.needs.extend(&self.0.needs);
            about.excludes.extend(&self.0.excludes);
            Argument { about, set: Box::new(move |request, value| set(field(request), value)) }
        };
        F::arguments().into_iter().map(embed).collect()
    }
}

impl<T: 'static> Slot<T> for T {
    fn put(&mut self, value: T) {
        *self = value;
    }
}

impl<T: 'static> Slot<T> for Option<T> {
    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T: 'static> Slot<T> for Vec<T> {
    const REPEATS: bool = true;

    fn put(&mut self, value: T) {
        self.push(value);
    }
}
