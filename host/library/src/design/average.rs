//! What a plan does on average over the failure rates that a hypothesis allows.

use anyhow::{Result, bail};
use deciban::quadrature::GaussLegendre;
use deciban::{Hypothesis, Interval, Posterior, Region};
use itertools::Itertools;

use super::{Lattice, Operating};

/// Each node is a pass over the whole lattice, which gives all four figures at once. `area` would
/// choose other nodes for each, so they share a plain rule, on ever more panels until it settles.
const RULE: GaussLegendre<20> = GaussLegendre::new();
const PANELS: [u32; 12] = [3, 4, 6, 9, 14, 22, 36, 60, 100, 170, 300, 512];

/// The change at which a figure has settled: relative, since reports show four digits, and absolute.
const TOLERANCE: f64 = 1e-5;
const FLOOR: f64 = 1e-10;

/// The variable runs this far either way. At log odds of `2 sinh(3.3)`, 2e-12 of the prior is left.
const REACH: f64 = 3.3;

/// The fields of [`Operating`].
type Figures = [f64; 4];

impl Lattice {
    /// The average over `hypothesis`. `rival` says near which rate the outcome changes fastest.
    pub fn under(&self, hypothesis: &Hypothesis, rival: &Hypothesis) -> Result<Operating> {
        if let Some(rate) = hypothesis.as_point() {
            return self.at(rate);
        }
        // Over the prior's own probability scale, every prior is uniform.
        let prior = Posterior::before_data(hypothesis, Interval::UNIT)?;
        let at_share = |share: f64| {
            let rate = prior.quantile(share.clamp(f64::MIN_POSITIVE, 1f64.next_down()))?;
            let Operating { for_h0, for_h1, undecided, mean_n } = self.at(rate)?;
            Ok([for_h0, for_h1, undecided, mean_n])
        };
        let extent = rival.extent(Interval::UNIT)?;
        let gap =
            if let Region::Outside(gap) = hypothesis.region { gap.lower } else { extent.lower };
        let mut landmarks = vec![0.0, 1.0];
        for rate in [extent.lower, extent.upper, gap] {
            landmarks.push(prior.ln_probability(Interval::up_to(rate))?.exp());
        }
        let mut sums = Figures::default();
        for (lower, upper) in
            landmarks.into_iter().sorted_by(f64::total_cmp).dedup().tuple_windows()
        {
            let length = upper - lower;
            add(&mut sums, length, settled_mean(|place| at_share(lower + length * place))?);
        }
        // Nine decimals are more than the integral is good for, and hide its rounding.
        let [for_h0, for_h1, undecided, mean_n] = sums.map(|sum| (sum * 1e9).round() / 1e9);
        Ok(Operating { for_h0, for_h1, undecided, mean_n })
    }
}

/// The mean of `figures` from 0 to 1.
fn settled_mean(figures: impl Fn(f64) -> Result<Figures>) -> Result<Figures> {
    let mut coarse = mean(&figures, PANELS[0])?;
    for &panels in &PANELS[1..] {
        let fine = mean(&figures, panels)?;
        if fine
            .iter()
            .zip(coarse)
            .all(|(fine, coarse)| (fine - coarse).abs() <= TOLERANCE * fine + FLOOR)
        {
            return Ok(fine);
        }
        coarse = fine;
    }
    bail!("cannot average the plan's error rates over its hypothesis")
}

/// The place is opened out in log odds, which resolves a narrow feature at either end.
fn mean(figures: impl Fn(f64) -> Result<Figures>, panels: u32) -> Result<Figures> {
    let (mut sums, mut total) = (Figures::default(), 0.0);
    let ends = (0..=panels).map(|end| REACH * (2.0 * f64::from(end) / f64::from(panels) - 1.0));
    for (t, weight) in
        ends.tuple_windows().flat_map(|(from, to)| RULE.points(Interval::new(from, to)))
    {
        let log_odds = 2.0 * t.sinh();
        let weight = weight * t.cosh() / (1.0 + log_odds.cosh());
        add(&mut sums, weight, figures(1.0 / (1.0 + (-log_odds).exp()))?);
        total += weight;
    }
    Ok(sums.map(|sum| sum / total))
}

fn add(sums: &mut Figures, weight: f64, figures: Figures) {
    sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += weight * figure);
}
