//! The plots and the page of a simulation.

use anyhow::Result;

use super::{Page, Render, Table};
use crate::arguments::kinds::Choice;
use crate::plot::{Figure, simulation};
use crate::simulate::Simulation;

#[derive(Clone, Copy)]
pub enum Kind {
    /// Quantiles of the Bayes factor against n; the default
    Quantiles,
    /// The chances of compelling and misleading evidence against n
    Chances,
}

impl Choice for Kind {
    const NAMES: &[(&str, Self)] = &[("quantiles", Self::Quantiles), ("chances", Self::Chances)];
}

impl Render for Simulation {
    type Plot = Kind;

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        Ok(Ok(match kind {
            Kind::Quantiles => simulation::quantiles(self, &self.overlay),
            Kind::Chances => simulation::chances(self, &self.overlay),
        }))
    }

    fn page(&self) -> Page {
        Page {
            title: "The evidence that a study will give".into(),
            headline: self.headline(),
            remarks: vec![self.explanation()],
            tables: vec![
                Table::named_columns("Sample size", self.smallest_n_rows().unwrap_or_default()),
                Table::named_columns("Conditions", self.rows()),
            ],
            ..Page::default()
        }
    }
}
