//! `--plot` and `--report`, for any command whose result can be drawn.

mod analysis;
mod destination;
mod plan;
mod run;
mod simulation;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use self::destination::write;
use super::{Report, print};
use crate::files::{FileKind, has_extension};
use crate::plot::Figure;
use crate::report::Page;

/// A result that has plots and a page.
pub trait Illustrate: Report {
    /// Its plots, in the order of its report.
    type Kind: ValueEnum + Copy + Send + Sync + 'static;

    fn main_kind(&self) -> Self::Kind {
        Self::Kind::value_variants()[0]
    }

    /// The plot, or why this result has none of that kind.
    fn figure(&self, kind: Self::Kind) -> Result<Result<Figure, &'static str>>;

    fn page(&self) -> Page;
}

// The options `A` of a command that gives an `R`, and those for drawing it. Clap would show a doc
// comment here in place of the command's own.
#[derive(clap::Args)]
#[group(skip)]
pub struct Illustrated<A: clap::Args, R: Illustrate> {
    #[command(flatten)]
    pub args: A,
    /// Draw the result, as FILE.svg or FILE.png
    #[arg(long, value_name = "FILE", global = true, help_heading = "Output")]
    plot: Option<PathBuf>,
    /// Which plot to draw
    #[arg(
        long,
        value_enum,
        value_name = "KIND",
        requires = "plot",
        global = true,
        help_heading = "Output"
    )]
    plot_kind: Option<R::Kind>,
    /// Save the result with all its plots as one printable page
    #[arg(long, value_name = "FILE.html", global = true, help_heading = "Output")]
    report: Option<PathBuf>,
}

impl<A: clap::Args, R: Illustrate> Illustrated<A, R> {
    /// Checks the files before the work and writes them last, so that they cannot cost a result.
    pub fn run(&self, command: impl FnOnce(&A) -> Result<R>, json: bool) -> Result<u8> {
        let files =
            [("plot", &self.plot, FileKind::Plot), ("report", &self.report, FileKind::Report)];
        for (option, path, kind) in files {
            path.as_ref().map_or(Ok(()), |path| destination::check(option, path, kind))?;
        }
        let result = command(&self.args)?;
        let code = print(Ok(&result), json)?;
        if let Some(path) = &self.plot {
            let kind = self.plot_kind.unwrap_or_else(|| result.main_kind());
            write(path, plot(&result, kind, has_extension(path, "png")))?;
        }
        if let Some(path) = &self.report {
            write(path, report(&result))?;
        }
        Ok(code)
    }
}

fn plot<R: Illustrate>(result: &R, kind: R::Kind, as_png: bool) -> Result<Vec<u8>> {
    let figure = result.figure(kind)?.map_err(anyhow::Error::msg)?;
    if as_png { figure.png() } else { figure.svg().map(String::into_bytes) }
}

/// A figure that cannot be had costs the page only that figure.
fn report<R: Illustrate>(result: &R) -> Result<Vec<u8>> {
    let (mut page, mut figures) = (result.page(), Vec::new());
    for &kind in R::Kind::value_variants() {
        match result.figure(kind) {
            Ok(figure) => figures.extend(figure),
            Err(cause) => page.remarks.push(format!("A plot is left out: {cause}.")),
        }
    }
    Ok(page.html(&figures, &command_line()?)?.into_bytes())
}

impl<R: Report> Report for &R {
    fn text(&self) -> String {
        R::text(self)
    }

    fn exit_code(&self) -> u8 {
        R::exit_code(self)
    }
}

/// What was typed, quoted for a POSIX shell.
fn command_line() -> Result<String> {
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.display().to_string()).collect();
    Ok(format!("deciban {}", shlex::try_join(words.iter().map(String::as_str))?))
}
