//! The text, the plots and the page of a plan.

use std::fmt;

use anyhow::Result;

use super::{Page, Render, Table};
use super::{
    acceptance_plan as acceptance, events_plan as events, evidence_plan as evidence,
    line_plan as line, measurement_plan as measurement,
};
use crate::arguments::kinds::Choice;
use crate::design::{Batch, Design, EventsDesign, Lattice, PlanRequest};
use crate::plot::{self, Figure, chart, operating};

#[derive(Clone, Copy)]
pub enum Kind {
    /// Where the plan stops; the default
    Chart,
    /// Its operating characteristic and expected sample size
    Operating,
    /// The outgoing quality and total inspection, for a lot or on request
    Outgoing,
}

impl Choice for Kind {
    const NAMES: &[(&str, Self)] =
        &[("chart", Self::Chart), ("operating", Self::Operating), ("outgoing", Self::Outgoing)];
}

impl Render for Design {
    type Plot = Kind;

    fn main_plot(&self) -> Kind {
        if let Self::Line(_) = self { Kind::Operating } else { Kind::Chart }
    }

    fn figure(&self, kind: Kind) -> Result<Result<Figure, &'static str>> {
        const NO_OUTGOING: &str = "only a plan with `lot_size` or `oc` has an outgoing quality";
        let notes = self.page().headline.lines().map(String::from).collect();
        Ok(Ok(match (kind, self) {
            (Kind::Chart, Self::Acceptance(design)) => {
                chart::figure(design.plan.schedule, &design.boundaries, &[], notes)
            }
            (Kind::Chart, Self::Evidence(design)) => {
                chart::figure(design.plan.schedule, &design.boundaries, &[], notes)
            }
            (Kind::Chart, Self::Events(EventsDesign { in_ticks, clock, .. })) => {
                chart::figure(in_ticks.plan.schedule, &in_ticks.boundaries, &[], notes)
                    .in_exposure(*clock)
            }
            (Kind::Chart, Self::Measurement(design)) => {
                plot::measurement::chart(&design.plan, &design.cutoffs, &[], notes)
            }
            (Kind::Operating, Self::Measurement(design)) => {
                plot::measurement::operating(design, notes)?
            }
            (Kind::Chart, Self::Line(_)) => {
                return Ok(Err("a line has a chart only once it has a run"));
            }
            (Kind::Operating, Self::Acceptance(design)) => {
                operating::acceptance(design, None, notes)?
            }
            (Kind::Operating, Self::Evidence(design)) => {
                operating::evidence(&Lattice::new(&design.boundaries), &design.plan, notes)?
            }
            (Kind::Operating, Self::Events(design)) => {
                operating::acceptance(&design.in_ticks, Some(design.clock), notes)?
            }
            (Kind::Operating, Self::Line(design)) => plot::line::run_lengths(&design.watch, notes)?,
            (Kind::Outgoing, Self::Acceptance(design)) => {
                return Ok(operating::outgoing(design, notes)?.ok_or(NO_OUTGOING));
            }
            (Kind::Outgoing, _) => return Ok(Err(NO_OUTGOING)),
        }))
    }

    fn page(&self) -> Page {
        match self {
            Self::Acceptance(design) => Page {
                title: "Acceptance plan".into(),
                headline: acceptance::heading(design),
                cautions: acceptance::warning(design).into_iter().collect(),
                remarks: acceptance::aoql(design).into_iter().collect(),
                tables: [
                    ("Exact risks and sample sizes", Some(acceptance::comparison_rows(design))),
                    ("Operating characteristic", acceptance::oc_rows(design)),
                    ("Decisions", Some(acceptance::table_rows(design))),
                ]
                .into_iter()
                .filter_map(|(caption, rows)| Some(Table::named_columns(caption, rows?)))
                .collect(),
                ..Page::default()
            },
            Self::Events(design) => Page {
                title: "Plan for failures in an exposure".into(),
                headline: events::heading(design),
                tables: vec![
                    Table::named_columns(
                        "Exact risks and exposures",
                        events::comparison_rows(design),
                    ),
                    Table::named_columns("Decisions", events::table_rows(design)),
                ],
                ..Page::default()
            },
            Self::Measurement(design) => measurement::page(design),
            Self::Line(design) => Page {
                title: "Plan that watches a line".into(),
                headline: line::heading(design),
                tables: vec![Table::named_columns("Exact run lengths", line::rows(design))],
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
        let batch = if let Some(Batch::Of(units)) = request.batch { units } else { 1 };
        let rounded = request.max_n.filter(|asked| asked % batch > 0).map(|asked| {
            let most = if let Self::Acceptance(design) = self {
                design.max_n
            } else {
                asked / batch * batch
            };
            format!("note: the maximum n is {most}, since {asked} would end within a batch")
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
            Self::Events(design) => events::text(design),
            Self::Line(design) => line::text(design),
            Self::Measurement(design) => measurement::text(design),
        })
    }
}
