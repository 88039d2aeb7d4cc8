//! Each request is declared once, as a struct whose fields say how they are given.
//!
//! Flags, the columns of a batch and keyword arguments are all made from that declaration. A
//! message names an argument in backticks, as in `max_n`, for a front end to spell in its own way.

mod check;
mod filler;
pub mod kinds;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
pub use check::{ArgumentError, check};
pub use filler::{Filler, fill};

use crate::input::Frame;

/// A struct that can be filled in argument by argument, starting from its default.
pub trait Request: Default + 'static {
    fn arguments() -> Vec<Argument<Self>>;
}

pub struct Argument<R> {
    pub about: About,
    set: Setter<R>,
}

type Setter<R> = Box<dyn Fn(&mut R, Value<'_>) -> Result<()> + Send + Sync>;

/// All that a front end has to know about an argument.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub help: &'static str,
    /// What its value is called in help, and the group in which help lists it.
    pub value_name: &'static str,
    pub heading: Option<&'static str>,
    /// All the values that it takes, if they are few.
    pub choices: Vec<&'static str>,
    pub form: Form,
    /// Whether giving it again adds to it.
    pub repeats: bool,
    pub is_required: bool,
    /// It cannot be given without each of these. `t|mean` is either of the two.
    pub needs: Vec<&'static str>,
    pub excludes: Vec<&'static str>,
    /// A flag, and a check that the value has to pass unless that flag is given.
    pub checked_unless: Option<(&'static str, Check)>,
}

/// Refuses the text of a number that is out of range, or could be misread.
pub type Check = fn(&str) -> Result<f64>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// On or off.
    Flag,
    /// A value that may start with a minus sign.
    #[default]
    Signed,
    /// A name, which does not.
    Name,
    Path,
    /// The file that a command reads, which needs no flag.
    Input,
}

/// What an argument is given.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    /// Text from a file, which has its own way to write numbers.
    Cell(&'a str, &'a dyn Numerals),
    Number(f64),
    Path(&'a Path),
    Flag(bool),
    /// Columns in memory, in place of a file.
    Frame(&'a Arc<Frame>),
}

/// A way to write numbers.
pub trait Numerals {
    fn to_number(&self, text: &str) -> Result<f64>;
    fn to_count(&self, text: &str) -> Result<u64>;
}

impl<R> Argument<R> {
    #[inline]
    pub fn set(&self, request: &mut R, value: Value<'_>) -> Result<()> {
        (self.set)(request, value)
    }

    /// The same, with an error that names this argument.
    #[inline]
    pub fn set_or_name(&self, request: &mut R, value: Value<'_>) -> Result<(), ArgumentError> {
        let name = self.about.name;
        let invalid = |cause| ArgumentError::Invalid { name, cause: format!("{cause:#}") };
        self.set(request, value).map_err(invalid)
    }
}

impl<'a> Value<'a> {
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) | Self::Cell(text, _) => text.into(),
            Self::Number(number) => crate::format::exact(number).into(),
            Self::Path(path) => path.to_string_lossy(),
            Self::Flag(flag) => flag.to_string().into(),
            Self::Frame(_) => "a table".into(),
        }
    }
}

/// Declares a request. Each field has its help as its comment, and one of the [`kinds`] after `=`.
macro_rules! request {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $help:literal])* $field:ident: $type:ty = $kind:expr,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Default)]
        #[allow(rustdoc::broken_intra_doc_links)] // Help has brackets of its own.
        pub struct $name {
            $($(#[doc = $help])* pub $field: $type,)*
        }

        impl $crate::arguments::Request for $name {
            fn arguments() -> Vec<$crate::arguments::Argument<Self>> {
                use $crate::arguments::kinds::*;
                let mut all = Vec::new();
                $(all.extend(Declare::<$type>::declare(
                    $kind,
                    stringify!($field),
                    concat!($($help),*).trim(),
                    |request: &mut Self| &mut request.$field,
                ));)*
                all
            }
        }
    };
}
pub(crate) use request;
