//! What a plan does at each failure rate: its operating characteristic and expected sample size.

use anyhow::Result;
use deciban::sequential::Plan;
use deciban::{Binomial, Interval};
use rayon::prelude::*;

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, GREY, INK, ORANGE, Panel, Point, Style};
use crate::design::{FixedPlan, Lattice, Operating, Requirement};
use crate::format::stated_rate;

const RATES: u32 = 80;

/// An evidence plan is shown this many standard errors, at its maximum n, to either side of H0.
const REACH: f64 = 12.0;

/// The exact figures at rates across `span`.
struct Sweep {
    span: Interval,
    points: Vec<(f64, Operating)>,
}

pub fn acceptance(
    lattice: &Lattice,
    required: Requirement,
    fixed: FixedPlan,
    notes: Vec<String>,
) -> Result<Figure> {
    let Requirement { aql, rql, .. } = required;
    let sweep = Sweep::new(lattice, covering([aql, rql], 0.6))?;
    let [mut chance, mut size] = sweep.panels("Chance of accepting", "this plan", fixed.n as f64);
    let (limit, name) =
        (Binomial::new(fixed.c, fixed.n)?, format!("fixed n {}, c {}", fixed.n, fixed.c));
    let accepts = |&(rate, _): &(f64, _)| Ok((rate, limit.tails(rate)?.ln_lower.exp()));
    chance.add("this plan", Style::Bold, BLUE, sweep.curve(|at| at.for_h0));
    chance.add(
        &name,
        Style::Dashed,
        ORANGE,
        sweep.points.iter().map(accepts).collect::<Result<Vec<_>>>()?,
    );
    size.add(&name, Style::Dashed, ORANGE, sweep.curve(|_| fixed.n as f64));
    for (name, style, rate) in [("AQL", Style::Ring, aql), ("RQL", Style::Square, rql)] {
        let (name, at) = (format!("{name} {}", stated_rate(rate)), lattice.at(rate)?);
        chance.add(&name, style, INK, [(rate, at.for_h0)]);
        size.add(&name, style, INK, [(rate, at.mean_n)]);
    }
    Ok(Figure::new("What the plan does at each failure rate", notes, vec![chance, size]))
}

pub fn evidence(lattice: &Lattice, plan: &Plan, notes: Vec<String>) -> Result<Figure> {
    let (null, n) = (plan.h0.extent(Interval::UNIT)?, plan.schedule.max_n as f64);
    let reach = |rate: f64| REACH * ((rate * (1.0 - rate) + 1.0 / n) / n).sqrt();
    let ends = [null.lower - reach(null.lower), null.upper + reach(null.upper)];
    let sweep = Sweep::new(lattice, covering(ends.into_iter().chain(plan.h1.as_point()), 0.05))?;
    let [mut chance, size] = sweep.panels("Chance", "mean n", 1.0);
    chance.add("stops for H0", Style::Thin, INK, sweep.curve(|at| at.for_h0));
    chance.add("stops for H1", Style::Dashed, ORANGE, sweep.curve(|at| at.for_h1));
    chance.add("undecided", Style::Dotted, GREY, sweep.curve(|at| at.undecided));
    Ok(Figure::new("What the plan does at each failure rate", notes, vec![chance, size]))
}

impl Sweep {
    fn new(lattice: &Lattice, wanted: Interval) -> Result<Self> {
        let span = wanted.overlap(Interval::UNIT).unwrap_or(Interval::UNIT);
        let rates: Vec<_> =
            [span.lower].into_iter().chain(spread(span, RATES)).chain([span.upper]).collect();
        let points = rates.into_par_iter().map(|rate| Ok((rate, lattice.at(rate)?)));
        Ok(Self { span, points: points.collect::<Result<_>>()? })
    }

    fn curve(&self, height: impl Fn(&Operating) -> f64) -> impl Iterator<Item = Point> {
        self.points.iter().map(move |(rate, at)| (*rate, height(at)))
    }

    /// An empty panel of chances, and one of the mean n that has `n` in view.
    fn panels(&self, chance: &str, curve: &str, n: f64) -> [Panel; 2] {
        let x = Axis::rates("Failure rate", self.span);
        let most = self.curve(|at| at.mean_n).fold(n, |most, at| most.max(at.1));
        let mut size =
            Panel::new(x.clone(), Axis::counts("Mean n", Interval::new(0.0, 1.08 * most)));
        size.add(curve, Style::Bold, BLUE, self.curve(|at| at.mean_n));
        [
            Panel::new(x, Axis::chances(chance)).captioned("Operating characteristic"),
            size.captioned("Expected sample size"),
        ]
    }
}
