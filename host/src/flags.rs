//! The flags of any request, made from its declaration in the library.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, Error, value_parser};
use deciban_host::arguments::{About, Form, Request, Value, fill};

use crate::messages::{spell_out, with_flags};

pub struct Flags<R>(pub R);

impl<R: Request> clap::Args for Flags<R> {
    fn augment_args(command: Command) -> Command {
        command.args(R::arguments().iter().map(|argument| flag(&argument.about)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<R: Request> clap::FromArgMatches for Flags<R> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let arguments = R::arguments();
        let given = arguments.iter().flat_map(|argument| {
            values(matches, &argument.about).into_iter().map(|value| (argument.about.name, value))
        });
        let refusal =
            |error| Error::raw(ErrorKind::ValueValidation, with_flags(&format!("{error:#}\n")));
        fill(given).map(Self).map_err(refusal)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

fn flag(about: &About) -> Arg {
    let dashed = |name: &str| name.replace('_', "-");
    let flag =
        Arg::new(about.name).help(spell_out(about.help, |_| true)).help_heading(about.heading);
    let flag = match about.form {
        Form::Input => flag,
        _ => flag.long(dashed(about.name)).aliases(about.aliases.iter().copied().map(dashed)),
    };
    if about.form == Form::Flag {
        return flag.action(ArgAction::SetTrue);
    }
    let action = if about.repeats { ArgAction::Append } else { ArgAction::Set };
    let flag = flag.action(action).value_name(about.value_name).required(about.is_required);
    match about.form {
        Form::Path | Form::Input => flag.value_parser(value_parser!(PathBuf)),
        _ if about.choices.is_empty() => flag.allow_hyphen_values(about.form == Form::Signed),
        _ => flag.value_parser(PossibleValuesParser::new(&about.choices)).ignore_case(true),
    }
}

fn values<'a>(matches: &'a ArgMatches, About { name, form, .. }: &About) -> Vec<Value<'a>> {
    match form {
        Form::Flag => Vec::from_iter(matches.get_flag(name).then_some(Value::Flag(true))),
        Form::Path | Form::Input => {
            Vec::from_iter(matches.get_one::<PathBuf>(name).map(|path| Value::Path(path)))
        }
        _ => matches
            .get_many::<String>(name)
            .into_iter()
            .flatten()
            .map(|text| Value::Text(text))
            .collect(),
    }
}
