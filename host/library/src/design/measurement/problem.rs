//! A request in standard units, and the table that two thresholds give it.

use anyhow::{Result, ensure};
use deciban::Interval;
use deciban::sequential::measurement::{Cutoffs, FARTHEST, MeasurementPlan, ONE};
use deciban::special::{Tails, ln_incomplete_beta};

use super::count::raised_count_threshold;
use super::lots::{Pair, below_zero, distance_at, tail};
use crate::design::{Looks, Requirement, least};
use crate::format::{percent, stated_rate};

/// Fewer values than this say too little about their spread and resolution to accept a lot.
pub const FEWEST_TO_ACCEPT: u64 = 5;

/// How often a sound sample's spread is narrow enough to hold back `accept`, and wide enough.
const DOUBTED: [f64; 2] = [0.001, 0.005];

/// At the maximum n a doubt is a fault, so each side takes only this share of alpha.
const FAULTING_SHARE: f64 = 0.005;

/// The share of alpha that is set aside for doubts about a known standard deviation: half for
/// faults, and half for good lots that are rejected while `accept` is held back.
const RESERVE: f64 = 0.02;

/// Readings in steps of half a known standard deviation, the coarsest that can accept, have this
/// much more variance. That divides the logarithm of beta by one more than this.
const ROUNDING: f64 = 0.25 / 12.0;

/// The share of a fixed plan's risks that is set aside for the splits between those worked out.
const BETWEEN_SPLITS: f64 = 0.01;

/// Noise makes a centred lot's mean look nearer to a limit than it is. Taking a little less off
/// its distance evens out the risks across the splits, which saves about 3% of the units.
const CENTRING_SHARE: f64 = 0.93;

/// What is asked, with the upper limit at 0 and any known standard deviation as the unit.
pub struct Problem {
    pub stated: Requirement,
    pub plan: MeasurementPlan,
    /// The lots at which the risks have to hold. The first is the most one-sided.
    pub pairs: Vec<Pair>,
}

/// The rows of a table that decide, and what they hold whatever the thresholds are.
pub struct Frame {
    pub looks: Looks,
    pub blank: Vec<Cutoffs>,
}

impl Problem {
    pub fn new(stated: Requirement, limits: Interval, sigma: Option<f64>) -> Result<Self> {
        let (rates, width) = ([stated.aql, stated.rql], limits.upper - limits.lower);
        let [good, bad] = rates.map(distance_at);
        let limits = below_zero(width / sigma.unwrap_or(1.0));
        let mut plan =
            MeasurementPlan { limits, sigma: sigma.and(Some(1.0)), good, bad, centring: 0 };
        let pairs = if sigma.is_some() {
            let fewest = 2.0 * tail(-limits.lower / 2.0);
            ensure!(
                fewest <= stated.aql,
                "with this `sigma` even a centred lot has {} outside the limits, so none is as \
                 good as the AQL of {}; check `sigma` and `within`, or raise `aql`",
                percent(fewest),
                stated_rate(stated.aql)
            );
            let pair = Pair::of_known_sd(rates, limits);
            (plan.good, plan.bad) = (-pair.good.mean, -pair.bad.mean);
            vec![pair]
        } else if width.is_finite() {
            // Exact for a centred lot half way between the two.
            let middle = good.midpoint(bad);
            let centring = distance_at(tail(middle) / 2.0) - middle;
            plan.centring = (CENTRING_SHARE * centring * f64::from(ONE)) as u16;
            Pair::across_splits(rates)
        } else {
            vec![Pair::of_split(rates, 0.0)]
        };
        Ok(Self { stated, plan, pairs })
    }

    /// The alpha and beta of a table, with allowances for what their calculation leaves out.
    pub fn allowing(&self, [alpha, beta]: [f64; 2]) -> [f64; 2] {
        match (self.plan.sigma, self.pairs.len()) {
            (Some(_), _) => [alpha / (1.0 - RESERVE), beta.powf(1.0 / (1.0 + ROUNDING))],
            (None, 1) => [alpha, beta],
            (None, _) => [alpha, beta].map(|risk| risk / (1.0 - BETWEEN_SPLITS)),
        }
    }

    /// A table that decides only at `max_n`, where it accepts from the distance `closing` on.
    pub fn frame(&self, looks: Looks, max_n: u64, closing: i32) -> Result<Frame> {
        let mut blank = vec![Cutoffs::NONE; max_n as usize];
        let mut spreads = [ONE; 2];
        for (n, row) in (1..).zip(&mut blank) {
            if self.plan.sigma.is_some() && n >= FEWEST_TO_ACCEPT && is_look(looks, n) {
                let last = (n == max_n).then_some([FAULTING_SHARE * self.stated.alpha; 2]);
                spreads = usual_spreads(n, last.unwrap_or(DOUBTED), spreads)?;
                [row.least_spread, row.most_spread] = spreads;
            }
            if n == max_n {
                (row.reject_below, row.accept_from) = (closing, closing);
            }
        }
        if let Some(bf10) = raised_count_threshold(self.stated.alpha) {
            blank[0].least_spread = (-bf10.ln() * f64::from(ONE)) as i32;
        }
        Ok(Frame { looks, blank })
    }

    /// The table that rejects at `exp(ln_bf10)` to 1 for the RQL, and accepts at `exp(ln_bf01)`
    /// to 1 for the AQL.
    pub fn table(&self, frame: &Frame, [ln_bf10, ln_bf01]: [f64; 2]) -> Result<Vec<Cutoffs>> {
        let mut table = frame.blank.clone();
        let first = if self.plan.sigma.is_some() { 1 } else { 2 };
        let (mut lower, mut upper) = (0, 0);
        for n in (first..table.len() as u64).filter(|&n| is_look(frame.looks, n)) {
            let row = &mut table[n as usize - 1];
            let accepts = self.falls_to(-ln_bf01, n, upper)?;
            row.accept_from = accepts.filter(|_| n >= FEWEST_TO_ACCEPT).unwrap_or(i32::MAX);
            upper = accepts.unwrap_or(FARTHEST);
            lower = self.falls_to(ln_bf10, n, lower)?.unwrap_or(FARTHEST);
            if lower > -FARTHEST {
                row.reject_below = lower.min(upper);
            }
        }
        Ok(table)
    }

    /// The least distance at which the Bayes factor of `n` units is at most `exp(ln_bf10)`.
    fn falls_to(&self, ln_bf10: f64, n: u64, guess: i32) -> Result<Option<i32>> {
        least_distance(self.farthest(), guess, |distance| {
            Ok(self.plan.evidence(n, in_sds(distance))?.ln_bf10() <= ln_bf10)
        })
    }

    /// The greatest distance that a sample can have, as far as a table goes.
    pub fn farthest(&self) -> i32 {
        let centre = self.plan.sigma.map(|_| -self.plan.limits.lower / 2.0 * f64::from(ONE));
        centre.map_or(FARTHEST, |centre| (centre as i32).min(FARTHEST))
    }
}

/// A table's entry in standard deviations.
pub fn in_sds(entry: i32) -> f64 {
    f64::from(entry) / f64::from(ONE)
}

/// The least entry of a table, up to `highest`, for which `holds`.
pub fn least_distance(
    highest: i32,
    guess: i32,
    holds: impl Fn(i32) -> Result<bool>,
) -> Result<Option<i32>> {
    let (index, entry) = (|entry| (entry + FARTHEST) as u64, |index| index as i32 - FARTHEST);
    Ok(least(0..=index(highest), index(guess), |index| holds(entry(index)))?.map(entry))
}

fn is_look(looks: Looks, n: u64) -> bool {
    n >= looks.min_n && n.is_multiple_of(looks.batch)
}

/// The ratios s / sigma that a normal sample of `n` is below and above with these chances.
fn usual_spreads(n: u64, [below, above]: [f64; 2], guesses: [i32; 2]) -> Result<[i32; 2]> {
    let tails = |ratio: i32| spread_tails(n, in_sds(ratio.max(1)));
    let low =
        least_distance(FARTHEST, guesses[0], |r| Ok(r > 0 && tails(r)?.ln_lower > below.ln()))?;
    let high = least_distance(FARTHEST, guesses[1], |r| Ok(tails(r)?.ln_upper <= above.ln()))?;
    Ok([low.map_or(0, |ratio| ratio - 1), high.unwrap_or(FARTHEST)])
}

/// The chances that the s / sigma of `n` normal values is below `ratio`, and above it.
pub fn spread_tails(n: u64, ratio: f64) -> Result<Tails> {
    // Chi-squared over its degrees of freedom is F with very many in the denominator.
    const MANY: f64 = 1e12;
    let half_df = (n - 1) as f64 / 2.0;
    let half_chi_squared = half_df * ratio * ratio;
    Ok(ln_incomplete_beta(half_df, MANY, half_chi_squared / (half_chi_squared + MANY))?)
}
