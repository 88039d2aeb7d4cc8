//! The plots and the page of a plan.

use anyhow::Result;

use super::Illustrate;
use crate::commands::plan::{acceptance, evidence};
use crate::design::{Design, Lattice};
use crate::plot::{Figure, chart, operating};
use crate::report::{Page, Table};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Kind {
    /// Where the plan stops; the default
    Chart,
    /// Its operating characteristic and expected sample size
    Operating,
}

impl Illustrate for Design {
    type Kind = Kind;

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        let heading = match self {
            Self::Acceptance(design) => acceptance::heading(design),
            Self::Evidence(design) => evidence::heading(design),
        };
        let (plan, boundaries) = (self.plan(), self.boundaries());
        let (notes, lattice) =
            (heading.lines().map(String::from).collect(), Lattice::new(boundaries));
        Ok(Ok(match (kind, self) {
            (Kind::Chart, _) => chart::figure(plan.schedule, boundaries, &[], notes),
            (Kind::Operating, Self::Acceptance(design)) => {
                operating::acceptance(&lattice, design.requested, design.fixed, notes)?
            }
            (Kind::Operating, Self::Evidence(_)) => operating::evidence(&lattice, plan, notes)?,
        }))
    }

    fn page(&self) -> Page {
        match self {
            Self::Acceptance(design) => Page {
                title: "Acceptance plan".into(),
                headline: acceptance::heading(design),
                cautions: acceptance::warning(design).into_iter().collect(),
                tables: vec![
                    Table::named_columns(
                        "Exact risks and sample sizes",
                        acceptance::comparison_rows(design),
                    ),
                    Table::named_columns("Decisions", acceptance::table_rows(design)),
                ],
                ..Page::default()
            },
            Self::Evidence(design) => Page {
                title: "Plan that weighs evidence".into(),
                headline: evidence::heading(design),
                cautions: vec![evidence::CAUTION.into()],
                tables: vec![Table::named_columns("Exact error rates", evidence::rows(design))],
                ..Page::default()
            },
        }
    }
}
