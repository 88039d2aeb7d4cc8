//! Fisher's noncentral hypergeometric distribution: the 2 by 2 tables that share their margins.
//!
//! Shifting the table `[a, b, c, d]` by `s` gives `[a + s, b - s, c - s, d + s]`. At the log odds
//! ratio `θ`, its weight is `exp(s θ)` over the product of the factorials of those cells.

use super::gamma::remainder_of_count;
use crate::numeric::elementary::{exp, floor, ln, ln_1m_exp, ln_1p_minus, ln_growth, sqrt};
use crate::numeric::lanes::{self, PANEL, STAGE};
use crate::numeric::quadrature::{Peak, integrate_panels};
use crate::numeric::step::Steps;
use crate::{Error, Interval};

/// Beyond this log odds ratio, all tables but the most extreme weigh under 1e-56 of the total.
const EXTREME: f64 = 200.0;

/// A sum of weights ends at a term that is this share of it.
const NEGLIGIBLE: f64 = f64::EPSILON / 8.0;

/// Once every cell is above this, the total is summed over a panel of evenly spaced tables only.
/// They span 11 sd on either side, which is under 0.3 of any cell.
const SPARSE_FROM: f64 = 1600.0;

/// This many of those to an sd leave an error of `exp(-2 π² 1.4²)`, which is 2e-17.
const TABLES_PER_SD: f64 = 1.4;

/// A tail is taken as an integral if its sd is above this and its weights change by less than
/// `SMOOTH_SLOPE` a table. Down to tails of 1e-300, the error is then below 1e-13.
const SMOOTH_SD: f64 = 2e4;
const SMOOTH_SLOPE: f64 = 0.01;

/// Successes and failures of the first group, then of the second: whole numbers up to 1e15.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fourfold(pub [f64; 4]);

impl Fourfold {
    pub fn shifted(self, shift: f64) -> Self {
        let [a, b, c, d] = self.0;
        Self([a + shift, b - shift, c - shift, d + shift])
    }

    /// The shifts that leave no cell negative.
    pub fn shifts(self) -> Interval {
        let [a, b, c, d] = self.0;
        Interval::new(-a.min(d), b.min(c))
    }

    /// The shift to the most probable table.
    pub fn mode(self, log_odds_ratio: f64) -> f64 {
        self.mode_at(odds_ratio(log_odds_ratio))
    }

    /// Adds the logarithm of this table's probability at the end of each step, plus a constant
    /// that depends on their start alone.
    ///
    /// Weights are relative to the most probable table at the start, so that they stay small.
    pub fn add_ln_probabilities(self, steps: Steps<'_>, sums: &mut [f64]) {
        let to_base = self.mode(steps.from);
        let base = self.shifted(to_base);
        let centre = base.centre();
        let (mut ratios, mut modes, mut totals) = ([0.0; STAGE], [0.0; STAGE], [0.0; STAGE]);
        let count = sums.len().min(STAGE);
        let (ratios, modes, totals) =
            (&mut ratios[..count], &mut modes[..count], &mut totals[..count]);
        ratios.iter_mut().zip(steps.to).for_each(|(ratio, to)| *ratio = *to);
        lanes::update(
            ratios,
            modes,
            #[inline(always)]
            |to, _| (odds_ratio(to), base.mode_at(odds_ratio(to))),
        );
        base.totals(ratios, modes, totals);
        lanes::combine(
            totals,
            modes,
            #[inline(always)]
            |total, mode| ln(total) - base.ln_factorials(mode),
        );
        for (((sum, step), &mode), ln_total) in
            sums.iter_mut().zip(steps.each()).zip(&*modes).zip(totals)
        {
            // With an empty cell, this table stays the mode out to infinity, where the two terms
            // of the general form would cancel.
            let linear = if to_base + mode == 0.0 {
                mode * (step.from - centre)
            } else {
                to_base * step.offset + mode * step.past(centre)
            };
            *sum -= linear + *ln_total;
        }
    }

    /// The logarithm of this table's probability.
    pub fn ln_probability(self, log_odds_ratio: f64) -> f64 {
        let (to_mode, mut total) = (self.mode(log_odds_ratio), [0.0]);
        self.totals(&[odds_ratio(log_odds_ratio)], &[to_mode], &mut total);
        self.shifted(to_mode).ln_weight(-to_mode, log_odds_ratio) - ln(total[0])
    }

    /// The logarithm of the probability of this table and all that are shifted further up.
    pub fn ln_upper_tail(self, log_odds_ratio: f64) -> Result<f64, Error> {
        if self.mode(log_odds_ratio) <= 0.0 {
            return self.ln_falling_tail(log_odds_ratio);
        }
        if self.shifts().lower == 0.0 {
            return Ok(0.0);
        }
        Ok(ln_1m_exp(self.shifted(-1.0).mirrored().ln_falling_tail(-log_odds_ratio)?))
    }

    /// The same groups with successes and failures exchanged, which negates the log odds ratio.
    pub fn mirrored(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([b, a, d, c])
    }

    /// The upper tail from a table at or above the mode.
    fn ln_falling_tail(self, log_odds_ratio: f64) -> Result<f64, Error> {
        let (ratio, sd) = (odds_ratio(log_odds_ratio), self.sd());
        let ln_weight = |shift| self.ln_weight(shift, log_odds_ratio);
        let slope = (log_odds_ratio - self.centre()).abs();
        let sum = if sd > SMOOTH_SD && slope < SMOOTH_SLOPE {
            // The sum is the integral from half a table before, plus one Euler-Maclaurin term.
            let peak = Peak { at: 0.0, width: 1.0 / (slope + 1.0 / sd) };
            let mut ln_weights =
                |nodes: &mut [f64]| nodes.iter_mut().for_each(|s| *s = ln_weight(*s));
            let range = Interval::new(-0.5, 40.0 * peak.width);
            exp(integrate_panels(&mut ln_weights, range, peak, None, 1e-13)?)
                + (1.0 - exp(ln_weight(-1.0))) / 24.0
        } else {
            let mut sum = [1.0];
            self.add_weights_above(&[ratio], &[0.0], &mut sum);
            sum[0]
        };
        Ok((self.ln_probability(log_odds_ratio) + ln(sum)).min(0.0))
    }

    /// The root of `ratio (b + 1 - s) (c + 1 - s) = (a + s) (d + s)`, rounded down.
    #[inline(always)]
    fn mode_at(self, ratio: f64) -> f64 {
        let [a, b, c, d] = self.0;
        let (b, c) = (b + 1.0, c + 1.0);
        let (spread, mixed) = (ratio * (b - c), (a + d) * (b + c) + 2.0 * (a * d + b * c));
        let root = sqrt((a - d) * (a - d) + spread * spread + 2.0 * ratio * mixed);
        let shift = 2.0 * (ratio * b * c - a * d) / (a + d + ratio * (b + c) + root);
        self.shifts().nearest(floor(shift))
    }

    /// Roughly the sd of the shift, where this table is the mode.
    fn sd(self) -> f64 {
        1.0 / sqrt(self.0.iter().map(|cell| 1.0 / (cell + 1.0)).sum())
    }

    /// The log odds ratio of the cells plus one, from exact products.
    fn centre(self) -> f64 {
        let [a, b, c, d] = self.0.map(|cell| u128::from(cell as u64) + 1);
        let (top, bottom) = ((a * d) as i128, (b * c) as i128);
        ln_growth((top - bottom) as f64 / bottom as f64, top as f64, bottom as f64)
    }

    /// The logarithm of a shifted table's weight over this one's.
    fn ln_weight(self, shift: f64, log_odds_ratio: f64) -> f64 {
        shift * (log_odds_ratio - self.centre()) - self.ln_factorials(shift)
            + self.ln_factorials(0.0)
    }

    /// The logarithm of the product of a shifted table's factorials, less `shift` times
    /// [`Self::centre`] and a constant. In this form no large terms cancel (Loader 2000).
    #[inline(always)]
    fn ln_factorials(self, shift: f64) -> f64 {
        let [a, b, c, d] = self.0;
        (ln_factorial(a, shift) + ln_factorial(d, shift))
            + (ln_factorial(b, -shift) + ln_factorial(c, -shift))
    }

    /// For each odds ratio, the weight of all tables over that of the one shifted by its mode.
    fn totals(self, ratios: &[f64], modes: &[f64], totals: &mut [f64]) {
        let mut sparse = [None; STAGE];
        let mut factors = [[0.0; STAGE]; 2];
        let [up, down] = &mut factors;
        for (index, (&ratio, &mode)) in ratios.iter().zip(modes).enumerate().take(STAGE) {
            let table = self.shifted(mode);
            let is_wide = table.0.iter().all(|&cell| cell > SPARSE_FROM);
            if is_wide {
                sparse[index] = Some(table.sparse_total(ratio));
            } else {
                (up[index], down[index]) = (ratio, 1.0 / ratio);
            }
        }
        totals.fill(1.0);
        self.add_weights_above(up, modes, totals);
        let mut opposite = [0.0; STAGE];
        opposite.iter_mut().zip(modes).for_each(|(opposite, mode)| *opposite = -mode);
        self.mirrored().add_weights_above(down, &opposite, totals);
        totals.iter_mut().zip(sparse).for_each(|(total, sparse)| *total = sparse.unwrap_or(*total));
    }

    /// Adds to each sum the weights of the tables above its shift, relative to the one there.
    fn add_weights_above(self, ratios: &[f64], shifts: &[f64], sums: &mut [f64]) {
        let [a, b, c, d] = self.0;
        lanes::sum_series(
            sums,
            ratios,
            shifts,
            NEGLIGIBLE,
            #[inline(always)]
            |s| (b - s) * (c - s) / ((a + 1.0 + s) * (d + 1.0 + s)),
        );
    }

    /// The total weight over this table's, where it is the mode of a wide distribution.
    #[inline(never)]
    fn sparse_total(self, ratio: f64) -> f64 {
        let [a, b, c, d] = self.0.map(|cell| cell + 1.0);
        let (stride, slope) = (self.sd() / TABLES_PER_SD, ln(ratio * (b * c) / (a * d)));
        let here = self.ln_factorials(0.0);
        let mut weights: [f64; PANEL] =
            core::array::from_fn(|index| (index as f64 - 0.5 * (PANEL - 1) as f64) * stride);
        lanes::map(
            &mut weights,
            #[inline(always)]
            |shift| exp(shift * slope - self.ln_factorials(shift) + here),
        );
        stride * weights.iter().sum::<f64>()
    }
}

/// `ln((cell + gain)!) - gain ln(cell + 1)`, less a constant for each cell.
#[cfg_attr(feature = "simd", inline(always))]
fn ln_factorial(cell: f64, gain: f64) -> f64 {
    let (before, after) = (cell + 1.0, cell + 1.0 + gain);
    let change = gain / before;
    let leading = if change.abs() < 0.3 {
        (after - 0.5) * ln_1p_minus(change) + (gain - 0.5) * change
    } else {
        (after - 0.5) * ln(after / before) - gain
    };
    leading + remainder_of_count(after)
}

#[inline(always)]
fn odds_ratio(log_odds_ratio: f64) -> f64 {
    exp(Interval::new(-EXTREME, EXTREME).nearest(log_odds_ratio))
}
