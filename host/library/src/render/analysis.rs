//! The plots and the page of an analysis.

use anyhow::Result;

use super::{Page, Render, Table};
use crate::analysis::Analysis;
use crate::arguments::kinds::Choice;
use crate::format::{from_log, row, significant};
use crate::plot::{Figure, evidence, posterior};

#[derive(Clone, Copy)]
pub enum Kind {
    /// Prior and posterior; the default
    Posterior,
    /// The Bayes factor against the prior's scale
    Robustness,
    /// The Bayes factor against n; the default with `sequential`
    Sequential,
}

impl Choice for Kind {
    const NAMES: &[(&str, Self)] = &[
        ("posterior", Self::Posterior),
        ("robustness", Self::Robustness),
        ("sequential", Self::Sequential),
    ];
}

impl Render for Analysis {
    type Plot = Kind;

    fn main_plot(&self) -> Kind {
        if self.sequential.is_some() { Kind::Sequential } else { Kind::Posterior }
    }

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        Ok(match kind {
            Kind::Posterior => Ok(posterior::figure(self)?),
            Kind::Robustness => {
                evidence::against_scale(self).ok_or("a point H1 has no scale to vary")
            }
            Kind::Sequential => {
                evidence::history(self).ok_or("that plot needs a `file` and `sequential`")
            }
        })
    }

    fn page(&self) -> Page {
        let scales = self.robustness.scales.iter().map(|at| {
            row![significant(at.scale, 3), at.name.unwrap_or_default(), from_log(at.ln_bf10, 4)]
        });
        let scales = [row!["scale of H1", "", "BF10"]].into_iter().chain(scales).collect();
        Page {
            title: "Bayes factor analysis".into(),
            headline: self.headline(),
            remarks: self.remarks(),
            cautions: self.cautions.clone(),
            tables: vec![
                Table::named_rows("Data, priors and result", self.rows()),
                Table::named_columns("Narrower and wider priors", scales),
            ],
            ..Page::default()
        }
    }
}
