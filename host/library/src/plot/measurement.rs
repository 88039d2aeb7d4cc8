//! A plan on measurements: where it stops, and what it does at each failure rate.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::measurement::{Cutoffs, MeasurementPlan};
use rayon::prelude::*;

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, INK, MID_ORANGE, ORANGE, PALE_BLUE, Panel, Point, Style};
use crate::design::measurement::{Look, MeasurementDesign};
use crate::format::stated_rate;

const RATES: u32 = 30;

/// The chart reaches this many times the gap between a good and a bad lot beyond either.
const REACH: f64 = 2.5;

/// A run's chart shows twice its length, and at least this many units.
const FEWEST_UNITS: f64 = 20.0;

/// `path` has the points (n, distance) of a run, and is empty for a plan alone.
pub fn chart(
    plan: &MeasurementPlan,
    table: &[Cutoffs],
    path: &[Point],
    notes: Vec<String>,
) -> Figure {
    let (looks, max_n) = (Look::all(table), table.len() as f64);
    let last_n = path.last().map_or(max_n, |end| (2.0 * end.0).max(FEWEST_UNITS).min(max_n));
    let reach = REACH * (plan.good - plan.bad);
    // The first two values can lie close together, and give any distance.
    let settled = path.iter().skip(path.len().saturating_sub(1).min(2)).map(|point| point.1);
    let span = covering(settled.chain([plan.bad - reach, plan.good + reach]), 0.05);
    let x = Axis::counts("Units measured, n", Interval::new(0.0, 1.04 * last_n + 0.5));
    let mut panel = Panel::new(x, Axis::linear("Distance inside the limit, in sd", span));
    let right = panel.x.span.upper;
    let mut zone =
        |name: &str, [fill, line]: [_; 2], edge: f64, cutoff: fn(&Look) -> Option<f64>| {
            // A look is drawn half a unit to either side, and the last one on to the edge.
            let stair = |look: &Look| {
                let (n, height) = (look.n as f64, cutoff(look)?.clamp(span.lower, span.upper));
                let end = if n == max_n { right } else { (n + 0.5).min(right) };
                (n - 0.5 < right && height != edge).then_some([(n - 0.5, height), (end, height)])
            };
            let stairs: Vec<_> = looks.iter().filter_map(stair).collect();
            for stretch in stairs.chunk_by(|a, b| a[1].0 == b[0].0).map(<[_]>::as_flattened) {
                let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
                let outline = [&[(first.0, edge)], stretch, &[(last.0, edge)]].concat();
                panel.add(name, Style::Area, fill, outline.iter().copied());
                panel.add("", Style::Thin, line, outline);
                panel.bands.extend(
                    (last.0 == right).then(|| (last.1.min(edge), last.1.max(edge), name.into())),
                );
            }
        };
    zone("accept", [PALE_BLUE, BLUE], span.upper, |look| look.accept_from);
    zone("reject", [MID_ORANGE, ORANGE], span.lower, |look| look.reject_below);
    panel.add_level("lots at the AQL and the RQL", plan.good);
    panel.add_level("lots at the AQL and the RQL", plan.bad);
    panel.add("this run", Style::Bold, INK, path.iter().copied());
    panel.add("its end", Style::Diamond, INK, path.last().copied());
    let title =
        if path.is_empty() { "Where the plan stops" } else { "The run on its plan's chart" };
    Figure::new(title, notes, vec![panel])
}

pub fn operating(design: &MeasurementDesign, notes: Vec<String>) -> Result<Figure> {
    let (aql, rql, fixed) = (design.requested.aql, design.requested.rql, design.fixed);
    let span = Interval::new(0.0, (rql + 0.6 * (rql - aql)).min(0.9));
    let mut rates: Vec<_> =
        spread(span, RATES).filter(|&rate| rate > 0.0).chain([aql, rql]).collect();
    rates.sort_by(f64::total_cmp);
    let sweep = |is_centred| {
        let at = |&rate: &f64| {
            Ok(design.at(rate, is_centred)?.map(|(found, fixed)| (rate, found, fixed)))
        };
        rates.par_iter().filter_map(|rate| at(rate).transpose()).collect::<Result<Vec<_>>>()
    };
    let (one_sided, centred) =
        (sweep(false)?, if design.has_splits() { sweep(true)? } else { Vec::new() });
    let most =
        one_sided.iter().chain(&centred).fold(fixed.n as f64, |most, at| most.max(at.1.mean_n));
    let x = Axis::rates("Failure rate", span);
    let mut chance = Panel::new(x.clone(), Axis::chances("Chance of accepting"))
        .captioned("Operating characteristic");
    let mut size = Panel::new(x, Axis::counts("Mean n", Interval::new(0.0, 1.08 * most)))
        .captioned("Expected sample size");
    let name = if design.has_splits() { "failures at one limit" } else { "this plan" };
    for (name, style, points) in
        [(name, Style::Bold, &one_sided), ("half at each", Style::Thin, &centred)]
    {
        chance.add(name, style, BLUE, points.iter().map(|at| (at.0, at.1.accepts)));
        size.add(name, style, BLUE, points.iter().map(|at| (at.0, at.1.mean_n)));
    }
    let name = format!("fixed n {}", fixed.n);
    chance.add(&name, Style::Dashed, ORANGE, one_sided.iter().map(|at| (at.0, at.2)));
    size.add(&name, Style::Dashed, ORANGE, one_sided.iter().map(|at| (at.0, fixed.n as f64)));
    for (name, style, rate) in [("AQL", Style::Ring, aql), ("RQL", Style::Square, rql)] {
        let (name, at) =
            (format!("{name} {}", stated_rate(rate)), one_sided.iter().find(|at| at.0 == rate));
        chance.add(&name, style, INK, at.map(|at| (rate, at.1.accepts)));
        size.add(&name, style, INK, at.map(|at| (rate, at.1.mean_n)));
    }
    Ok(Figure::new("What the plan does at each failure rate", notes, vec![chance, size]))
}
