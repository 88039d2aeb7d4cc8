//! A line that is being watched: its CUSUM, and how soon an alarm comes.

use anyhow::Result;
use deciban::Interval;
use rayon::prelude::*;

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, INK, ORANGE, PALE_GREY, Panel, Point, Style, rectangle};
use crate::design::{LineWatch, mean_run_length};
use crate::format::{significant, stated_rate};

const RATES: u32 = 40;

/// `levels` are (n, ln BF10). Each of the `alarms` is the unit where its stretch began, and its point.
pub fn run(levels: &[Point], bf10: f64, alarms: &[(f64, Point)], notes: Vec<String>) -> Figure {
    let last_n = levels.last().map_or(1.0, |last| last.0.max(1.0));
    let highest = levels.iter().map(|level| level.1).fold(bf10.ln(), f64::max);
    let x = Axis::counts("Units tested, n", Interval::new(0.0, 1.02 * last_n));
    let mut panel = Panel::new(x, Axis::evidence(Interval::new(-0.03 * highest, 1.08 * highest)));
    let Interval { lower: bottom, upper: top } = panel.y.span;
    for &(onset, (n, _)) in alarms {
        let stretch = rectangle((onset - 1.0, bottom), (n, top));
        panel.add("from the likeliest start of a change", Style::Area, PALE_GREY, stretch);
    }
    panel.add_level(&format!("threshold, {}", significant(bf10, 4)), bf10.ln());
    panel.add("largest RQL:AQL of any stretch up to n", Style::Bold, BLUE, levels.iter().copied());
    panel.add("alarm", Style::Diamond, ORANGE, alarms.iter().map(|alarm| alarm.1));
    Figure::new("The CUSUM of the line", notes, vec![panel])
}

/// The mean units to an alarm, from the AQL to as far beyond the RQL.
pub fn run_lengths(watch: &LineWatch, notes: Vec<String>) -> Result<Figure> {
    let LineWatch { aql, rql, arl_aql, arl_rql, .. } = *watch;
    let span = Interval::new(aql, (2.0 * rql - aql).min(rql.midpoint(1.0)));
    let rates: Vec<_> = [aql].into_iter().chain(spread(span, RATES)).collect();
    let point = |rate| Ok((rate, mean_run_length(&watch.cusum, rate)?.ln()));
    let curve: Vec<_> = rates.into_par_iter().map(point).collect::<Result<_>>()?;
    let heights = covering(curve.iter().map(|point| point.1), 0.08);
    let mut y = Axis::logarithmic("Mean units to an alarm (log scale)", heights);
    if y.ticks.len() > 12 {
        y.ticks.retain(|tick| tick.1.starts_with('1'));
    }
    let mut panel = Panel::new(Axis::rates("Failure rate", covering([aql, span.upper], 0.04)), y);
    panel.add("this plan", Style::Bold, BLUE, curve);
    for (name, style, rate, units) in
        [("AQL", Style::Ring, aql, arl_aql), ("RQL", Style::Square, rql, arl_rql)]
    {
        panel.add(&format!("{name} {}", stated_rate(rate)), style, INK, [(rate, units.ln())]);
    }
    Ok(Figure::new("How soon an alarm comes at each failure rate", notes, vec![panel]))
}
