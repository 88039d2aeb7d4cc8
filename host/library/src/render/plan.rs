//! The text, the plots and the page of a plan.

use std::fmt;

use anyhow::Result;

use super::{Page, Render, Table};
use super::{acceptance_plan as acceptance, evidence_plan as evidence};
use crate::arguments::kinds::Choice;
use crate::design::{Design, Lattice, PlanRequest};
use crate::plot::{Figure, chart, operating};

#[derive(Clone, Copy)]
pub enum Kind {
    /// Where the plan stops; the default
    Chart,
    /// Its operating characteristic and expected sample size
    Operating,
}

impl Choice for Kind {
    const NAMES: &[(&str, Self)] = &[("chart", Self::Chart), ("operating", Self::Operating)];
}

impl Render for Design {
    type Plot = Kind;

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

impl Design {
    /// Where the plan is not quite what `request` asked for.
    pub fn notes(&self, request: &PlanRequest) -> Vec<String> {
        let schedule = self.plan().schedule;
        let rounded = request.max_n.filter(|asked| asked % schedule.batch > 0).map(|asked| {
            format!(
                "note: the maximum n is {}, since {asked} would end within a batch",
                schedule.max_n
            )
        });
        let warning =
            if let Self::Acceptance(design) = self { acceptance::warning(design) } else { None };
        rounded.into_iter().chain(warning.map(|text| format!("warning: {text}"))).collect()
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Acceptance(design) => acceptance::text(design),
            Self::Evidence(design) => evidence::text(design),
        })
    }
}
