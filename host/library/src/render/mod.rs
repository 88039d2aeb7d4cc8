//! Results as text, as plots and as a page to print.

mod acceptance_plan;
mod analysis;
mod events_plan;
mod evidence_plan;
mod line_plan;
mod measurement_plan;
mod page;
mod plan;
mod run;
mod simulation;

use std::fmt::Display;

use anyhow::{Context, Result};
pub use page::{Page, Table};
use serde::Serialize;

use crate::arguments::kinds::Choice;
pub use crate::plot::Figure;

/// A result that has JSON, a text, plots and a page.
pub trait Render: Serialize + Display {
    /// Its kinds of plot, in the order of its report.
    type Plot: Choice;

    fn main_plot(&self) -> Self::Plot {
        Self::Plot::NAMES[0].1
    }

    /// The plot, or why this result has none of that kind.
    fn figure(&self, kind: Self::Plot) -> Result<Result<Figure, &'static str>>;

    fn page(&self) -> Page;

    /// One plot, by default the main one.
    fn plot(&self, kind: Option<Self::Plot>) -> Result<Figure> {
        self.figure(kind.unwrap_or_else(|| self.main_plot()))?.map_err(anyhow::Error::msg)
    }

    /// The page with all its plots, as HTML. It ends with the `command` that gives the result again,
    /// and `spell` writes the names of arguments as that command would.
    fn report(&self, command: &str, spell: fn(&str) -> String) -> Result<String> {
        let (mut page, mut figures) = (self.page(), Vec::new());
        for &(_, kind) in Self::Plot::NAMES {
            match self.figure(kind) {
                Ok(figure) => figures.extend(figure),
                // A figure that cannot be had costs the page only that figure.
                Err(cause) => page.remarks.push(format!("A plot is left out: {cause}.")),
            }
        }
        page.remarks.iter_mut().chain(&mut page.cautions).for_each(|text| *text = spell(text));
        page.html(&figures, command).context("cannot make the report")
    }
}
