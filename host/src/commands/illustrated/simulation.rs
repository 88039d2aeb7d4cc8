//! The plots and the page of a simulation.

use anyhow::Result;

use super::Illustrate;
use crate::commands::simulate::Output;
use crate::plot::{Figure, simulation};
use crate::report::{Page, Table};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// Quantiles of the Bayes factor against n; the default
    Quantiles,
    /// The chances of compelling and misleading evidence against n
    Chances,
}

impl Illustrate for Output {
    type Kind = Kind;

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        Ok(Ok(match kind {
            Kind::Quantiles => simulation::quantiles(&self.simulation, &self.overlay),
            Kind::Chances => simulation::chances(&self.simulation, &self.overlay),
        }))
    }

    fn page(&self) -> Page {
        let simulation = &self.simulation;
        Page {
            title: "The evidence that a study will give".into(),
            headline: simulation.headline(),
            remarks: vec![simulation.explanation()],
            tables: vec![
                Table::named_columns(
                    "Sample size",
                    simulation.smallest_n_rows().unwrap_or_default(),
                ),
                Table::named_columns("Conditions", simulation.rows()),
            ],
            ..Page::default()
        }
    }
}
