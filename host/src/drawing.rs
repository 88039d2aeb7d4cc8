//! `--plot` and `--report`, for any command whose result can be drawn.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deciban_host::arguments::kinds::Choice;
use deciban_host::files::{self, FileKind, has_extension};
use deciban_host::render::Render;

use crate::commands::Cli;
use crate::messages::with_flags;
use crate::output::print;

// The options `A` of a command that gives an `R`, and those for drawing it. Clap would show a doc
// comment here in place of the command's own.
#[derive(clap::Args)]
#[group(skip)]
pub struct Drawn<A: clap::Args, R: Render> {
    #[command(flatten)]
    pub args: A,
    /// Draw the result, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE", global = true, help_heading = "Output")]
    plot: Option<PathBuf>,
    /// Which plot to draw
    #[arg(long, value_name = "KIND", value_parser = by_name::<R::Plot>(), requires = "plot",
          global = true, help_heading = "Output")]
    plot_kind: Option<R::Plot>,
    /// Save the result with all its plots as one printable page
    #[arg(long, value_name = "FILE.html", global = true, help_heading = "Output")]
    report: Option<PathBuf>,
}

impl<A: clap::Args, R: Render> Drawn<A, R> {
    pub fn run(&self, command: impl FnOnce(&A) -> Result<R>, json: bool) -> Result<R> {
        self.run_and_show(command, |result| print(result, json))
    }

    /// The options, for a command that gives several results.
    pub fn without_drawing(&self) -> Result<&A> {
        ensure!(
            self.plot.is_none() && self.report.is_none(),
            "a plot or a report shows one result, and this command gives several"
        );
        Ok(&self.args)
    }

    /// Checks the files before the work and writes them last, so that they cannot cost a result.
    pub fn run_and_show(
        &self,
        command: impl FnOnce(&A) -> Result<R>,
        show: impl FnOnce(&R) -> Result<()>,
    ) -> Result<R> {
        for (option, path, kind) in
            [("plot", &self.plot, FileKind::Plot), ("report", &self.report, FileKind::Report)]
        {
            path.as_ref().map_or(Ok(()), |path| check(option, path, kind))?;
        }
        let result = command(&self.args)?;
        show(&result)?;
        if let Some(path) = &self.plot {
            let figure = result.plot(self.plot_kind);
            let is_png = has_extension(path, "png");
            write(
                path,
                figure.and_then(
                    |figure| if is_png { figure.png() } else { figure.svg().map(Vec::from) },
                ),
            )?;
        }
        if let Some(path) = &self.report {
            write(path, result.report(&command_line()?, with_flags).map(Vec::from))?;
        }
        Ok(result)
    }
}

fn by_name<T: Choice>() -> impl TypedValueParser<Value = T> {
    let find = |name: String| {
        T::NAMES.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("unknown")
    };
    PossibleValuesParser::new(T::NAMES.iter().map(|choice| choice.0)).try_map(find)
}

/// Refuses a file that has another extension, or that must not or cannot be written.
fn check(option: &str, path: &Path, kind: FileKind) -> Result<()> {
    ensure!(
        kind.extensions().iter().any(|extension| has_extension(path, extension)),
        "--{option} writes a .{} file, not {}",
        kind.extensions().join(" or ."),
        path.display()
    );
    files::check_destination(path, kind, &other_paths(option))
}

fn write(path: &Path, contents: Result<Vec<u8>>) -> Result<()> {
    files::write(path, &contents.with_context(|| format!("cannot write {}", path.display()))?)
}

/// Every path on the command line but that of `option`.
fn other_paths(option: &str) -> Vec<PathBuf> {
    let Some((_, given)) = Cli::command().get_matches().remove_subcommand() else {
        return Vec::new();
    };
    let others = given.ids().filter(|id| *id != option);
    others.filter_map(|id| given.try_get_one::<PathBuf>(id.as_str()).ok()?.cloned()).collect()
}

/// What was typed, quoted for a POSIX shell.
fn command_line() -> Result<String> {
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    Ok(format!("deciban {}", shlex::try_join(words.iter().map(String::as_str))?))
}
