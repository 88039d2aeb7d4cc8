//! What a plan does at each failure rate: its operating characteristic and expected sample size.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::Plan;
use rayon::prelude::*;

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, GREY, INK, ORANGE, Panel, Point, Style};
use crate::design::{AcceptanceDesign, Characteristic, Clock, Lattice, OcCurve};
use crate::format::{at_most, stated_rate};

const RATES: u32 = 80;

/// An evidence plan is shown this many standard errors, at its maximum n, to either side of H0.
const REACH: f64 = 12.0;

/// The exact figures at rates across `span`.
struct Sweep<T> {
    span: Interval,
    points: Vec<(f64, T)>,
}

/// With a `clock`, the design counts ticks, and is drawn in units of exposure.
pub fn acceptance(
    design: &AcceptanceDesign,
    clock: Option<Clock>,
    notes: Vec<String>,
) -> Result<Figure> {
    let (goal, fixed) = (design.goal()?, design.fixed);
    let curve = OcCurve::new(&*goal, &design.boundaries);
    let sweep =
        Sweep::new(covering(goal.rates(), 0.6), |rate| curve.at(rate).map(|row| (row.rate, row)))?;
    let [mut chance, mut size] =
        sweep.panels("Chance of accepting", "this plan", |at| at.asn, fixed.n as f64);
    let length = clock
        .map_or(format!("n {}", fixed.n), |clock| format!("exposure {}", clock.shown(fixed.n)));
    let name = format!("fixed {length}, c {}", fixed.c);
    let accepts = |&(rate, _): &(f64, _)| Ok((rate, goal.tails(fixed.n, fixed.c, rate)?[0]));
    let by_fixed_plan = sweep.points.iter().map(accepts).collect::<Result<Vec<_>>>()?;
    chance.add("this plan", Style::Bold, BLUE, sweep.curve(|at| at.p_accept));
    chance.add(&name, Style::Dashed, ORANGE, by_fixed_plan);
    size.add(&name, Style::Dashed, ORANGE, sweep.curve(|_| fixed.n as f64));
    let stated =
        [("AQL", Style::Ring, design.requested.aql), ("RQL", Style::Square, design.requested.rql)];
    for ((name, style, stated), rate) in stated.into_iter().zip(goal.rates()) {
        let words = clock.map_or(format!(" {}", stated_rate(stated)), |clock| {
            format!(", {}", clock.describe(stated))
        });
        let (name, at) = (format!("{name}{words}"), curve.at(rate)?);
        chance.add(&name, style, INK, [(rate, at.p_accept)]);
        size.add(&name, style, INK, [(rate, at.asn)]);
    }
    if let Some(clock) = clock {
        size.scale_y("Mean exposure", clock.exposure(1));
        size.caption = "Expected exposure".into();
        for panel in [&mut chance, &mut size] {
            panel.scale_x("Failures per unit of exposure", clock.rate(1.0));
        }
    }
    Ok(Figure::new("What the plan does at each failure rate", notes, vec![chance, size]))
}

/// The average outgoing quality and total inspection, if the design has them.
pub fn outgoing(design: &AcceptanceDesign, notes: Vec<String>) -> Result<Option<Figure>> {
    let Some(Characteristic { aoql, aoql_at, .. }) = design.characteristic else { return Ok(None) };
    let curve = OcCurve::new(&*design.goal()?, &design.boundaries);
    let span = Interval::new(0.0, 2.0 * design.requested.rql.max(aoql_at));
    let sweep = Sweep::new(span, |rate| curve.at(rate).map(|row| (row.rate, row)))?;
    let x = Axis::rates("Failure rate of incoming lots", sweep.span);
    let y = Axis::rates("AOQ", Interval::new(0.0, if aoql > 0.0 { 1.1 * aoql } else { 1.0 }));
    let mut quality = Panel::new(x.clone(), y).captioned("Average outgoing quality");
    quality.add("this plan", Style::Bold, BLUE, sweep.curve(|at| at.aoq));
    quality.add_level(&format!("AOQL {}", at_most(aoql)), aoql);
    let inspection = design.lot.map(|lot| {
        let mut panel =
            Panel::new(x, Axis::counts("ATI", Interval::new(0.0, 1.05 * lot.size as f64)));
        panel.add("this plan", Style::Bold, BLUE, sweep.curve(|at| at.ati.unwrap_or(0.0)));
        panel.captioned("Average total inspection")
    });
    let panels = [quality].into_iter().chain(inspection).collect();
    Ok(Some(Figure::new("If rejected lots are tested in full", notes, panels)))
}

pub fn evidence(lattice: &Lattice, plan: &Plan, notes: Vec<String>) -> Result<Figure> {
    let (null, n) = (plan.h0.extent(Interval::UNIT)?, plan.schedule.max_n as f64);
    let reach = |rate: f64| REACH * ((rate * (1.0 - rate) + 1.0 / n) / n).sqrt();
    let ends = [null.lower - reach(null.lower), null.upper + reach(null.upper)];
    let sweep = Sweep::new(covering(ends.into_iter().chain(plan.h1.as_point()), 0.05), |rate| {
        Ok((rate, lattice.at(rate)?))
    })?;
    let [mut chance, size] = sweep.panels("Chance", "mean n", |at| at.mean_n, 1.0);
    chance.add("stops for H0", Style::Thin, INK, sweep.curve(|at| at.for_h0));
    chance.add("stops for H1", Style::Dashed, ORANGE, sweep.curve(|at| at.for_h1));
    chance.add("undecided", Style::Dotted, GREY, sweep.curve(|at| at.undecided));
    Ok(Figure::new("What the plan does at each failure rate", notes, vec![chance, size]))
}

impl<T: Send> Sweep<T> {
    /// `at` gives the nearest rate that can occur, and the figures there.
    fn new(wanted: Interval, at: impl Fn(f64) -> Result<(f64, T)> + Send + Sync) -> Result<Self> {
        let span = wanted.overlap(Interval::UNIT).unwrap_or(Interval::UNIT);
        let rates: Vec<_> =
            [span.lower].into_iter().chain(spread(span, RATES)).chain([span.upper]).collect();
        let points = rates.into_par_iter().map(at);
        Ok(Self { span, points: points.collect::<Result<_>>()? })
    }

    fn curve(&self, height: impl Fn(&T) -> f64) -> impl Iterator<Item = Point> {
        self.points.iter().map(move |(rate, at)| (*rate, height(at)))
    }

    /// An empty panel of chances, and one of the mean n that has `n` in view.
    fn panels(&self, chance: &str, curve: &str, mean_n: fn(&T) -> f64, n: f64) -> [Panel; 2] {
        let x = Axis::rates("Failure rate", self.span);
        let most = self.curve(mean_n).fold(n, |most, at| most.max(at.1));
        let mut size =
            Panel::new(x.clone(), Axis::counts("Mean n", Interval::new(0.0, 1.08 * most)));
        size.add(curve, Style::Bold, BLUE, self.curve(mean_n));
        [
            Panel::new(x, Axis::chances(chance)).captioned("Operating characteristic"),
            size.captioned("Expected sample size"),
        ]
    }
}
