//! Fisher's noncentral hypergeometric distribution: the 2 by 2 tables that share their margins.
//!
//! Shifting the table `[a, b, c, d]` by `s` gives `[a + s, b - s, c - s, d + s]`. At the log odds
//! ratio `θ`, its weight is `exp(s θ)` over the product of the factorials of those cells.

use super::gamma::remainder_of_count;
use crate::numeric::elementary::{exp, floor, ln, ln_1m_exp, ln_1p_minus, ln_growth, sqrt};
use crate::numeric::lanes::{PANEL, STAGE, Stage, each, vectorised};
use crate::numeric::quadrature::Sweep;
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
    pub fn mode(&self, log_odds_ratio: f64) -> f64 {
        self.mode_at(odds_ratio(log_odds_ratio))
    }

    /// Adds the logarithm of this table's probability at the end of each step, plus a constant
    /// that depends on their start alone.
    ///
    /// Weights are relative to the most probable table at the start, so that they stay small.
    #[inline(always)]
    pub fn add_ln_probabilities<const N: usize>(&self, steps: &Steps<N>, sums: &mut [f64; N]) {
        vectorised::<N>(
            #[inline(always)]
            || {
                let [mut ratios, mut modes] = [[0.0; N]; 2];
                self.add_ln_shares_of_modes(steps, sums, &mut ratios, &mut modes);
                let totals = self.totals(&ratios, &modes);
                *sums = each!(N, |i| sums[i] - ln(totals[i]));
            },
        );
    }

    /// Adds the logarithm of this table's weight over that of the most probable table, and sets
    /// the odds ratio and the shift to that table.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn add_ln_shares_of_modes<const N: usize>(
        &self,
        steps: &Steps<N>,
        sums: &mut [f64; N],
        ratios: &mut [f64; N],
        modes: &mut [f64; N],
    ) {
        let to_base = self.mode(steps.from);
        let base = self.shifted(to_base);
        let centre = base.centre();
        *ratios = each!(N, |i| odds_ratio(steps.to[i]));
        let shifts = each!(N, |i| base.mode_at(ratios[i]));
        *modes = each!(N, |i| to_base + shifts[i]);
        // With an empty cell, this table stays the mode out to infinity, where the two terms of
        // the general form would cancel.
        let linear = each!(N, |i| match modes[i] {
            0.0 => shifts[i] * (steps.from - centre),
            _ => to_base * steps.offsets[i] + shifts[i] * steps.at(i).past(centre),
        });
        let ln_factorials = base.ln_factorials(&shifts);
        *sums = each!(N, |i| sums[i] - (linear[i] - ln_factorials[i]));
    }

    /// The logarithm of this table's probability.
    pub fn ln_probability(self, log_odds_ratio: f64) -> f64 {
        let to_mode = self.mode(log_odds_ratio);
        let [total] = self.totals(&[odds_ratio(log_odds_ratio)], &[to_mode]);
        self.shifted(to_mode).ln_weight(-to_mode, log_odds_ratio) - ln(total)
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
            let width = 1.0 / (slope + 1.0 / sd);
            let ln_weights = |nodes: &mut Stage| *nodes = nodes.map(ln_weight);
            let mut sweep = Sweep::new(Interval::new(-0.5, 40.0 * width), width);
            sweep.tolerance = 1e-13;
            exp(sweep.ln_area(&ln_weights).ok_or(Error::NoConvergence)?)
                + (1.0 - exp(ln_weight(-1.0))) / 24.0
        } else {
            let mut sum = [1.0];
            self.add_weights_above(&[ratio], &[0.0], &mut sum);
            sum[0]
        };
        Ok((self.ln_probability(log_odds_ratio) + ln(sum)).min(0.0))
    }

    /// The root of `ratio (b + 1 - s) (c + 1 - s) = (a + s) (d + s)`, rounded down.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn mode_at(&self, ratio: f64) -> f64 {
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

    /// The log odds ratio of the cells plus one.
    #[inline(always)]
    fn centre(&self) -> f64 {
        let [excess, top, bottom] = self.cross_products();
        ln_growth(excess / bottom, top, bottom)
    }

    /// `ad - bc`, `ad` and `bc` of the cells plus one, each rounded only once.
    #[inline(never)]
    fn cross_products(&self) -> [f64; 3] {
        let [a, b, c, d] = self.0.map(|cell| u128::from(cell as u64) + 1);
        let (top, bottom) = ((a * d) as i128, (b * c) as i128);
        [(top - bottom) as f64, top as f64, bottom as f64]
    }

    /// The logarithm of a shifted table's weight over this one's.
    fn ln_weight(self, shift: f64, log_odds_ratio: f64) -> f64 {
        let ([there], [here]) = (self.ln_factorials(&[shift]), self.ln_factorials(&[0.0]));
        shift * (log_odds_ratio - self.centre()) - there + here
    }

    /// The logarithm of the product of each shifted table's factorials, less its shift times
    /// [`Self::centre`] and a constant. In this form no large terms cancel (Loader 2000).
    #[cfg_attr(feature = "simd", inline(always))]
    fn ln_factorials<const N: usize>(&self, shifts: &[f64; N]) -> [f64; N] {
        let mut sums = [0.0; N];
        for (&cell, sign) in self.0.iter().zip(&[1.0, -1.0, -1.0, 1.0]) {
            sums = each!(N, |i| sums[i] + ln_factorial(cell, sign * shifts[i]));
        }
        sums
    }

    /// For each odds ratio, the weight of all tables over that of the one shifted by its mode.
    #[inline(always)]
    fn totals<const N: usize>(&self, ratios: &[f64; N], modes: &[f64; N]) -> [f64; N] {
        let mut totals = self.narrow_totals(ratios, modes);
        for ((total, ratio), mode) in totals.iter_mut().zip(ratios).zip(modes) {
            if self.is_wide_around(*mode) {
                *total = self.sparse_total(*mode, *ratio);
            }
        }
        totals
    }

    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn is_wide_around(&self, mode: f64) -> bool {
        let Interval { lower, upper } = self.shifts();
        lower + SPARSE_FROM < mode && mode < upper - SPARSE_FROM
    }

    /// The totals, table by table, wherever the distribution is not wide.
    #[cfg_attr(feature = "simd", inline(always))]
    #[cfg_attr(not(feature = "simd"), inline(never))]
    fn narrow_totals<const N: usize>(&self, ratios: &[f64; N], modes: &[f64; N]) -> [f64; N] {
        let up = each!(N, |i| if self.is_wide_around(modes[i]) { 0.0 } else { ratios[i] });
        let down = each!(N, |i| if up[i] == 0.0 { 0.0 } else { 1.0 / up[i] });
        let mut totals = [1.0; N];
        self.add_weights_above(&up, modes, &mut totals);
        self.mirrored().add_weights_above(&down, &each!(N, |i| -modes[i]), &mut totals);
        totals
    }

    /// Adds to each sum the weights of the tables above its shift, relative to the one there.
    #[cfg_attr(feature = "simd", inline(always))]
    fn add_weights_above<const N: usize>(
        &self,
        ratios: &[f64; N],
        shifts: &[f64; N],
        sums: &mut [f64; N],
    ) {
        let [a, b, c, d] = self.0;
        let (a, d) = (a + 1.0, d + 1.0);
        let (mut weights, mut shifts, mut goes_on) = ([1.0; N], *shifts, true);
        while goes_on {
            goes_on = false;
            for i in 0..N {
                let s = shifts[i];
                let weight = weights[i] * (ratios[i] * ((b - s) * (c - s) / ((a + s) * (d + s))));
                let matters = weight > NEGLIGIBLE * sums[i];
                // A lane that has ended stays at zero, clear of subnormal numbers, which are slow.
                weights[i] = if matters { weight } else { 0.0 };
                sums[i] += weights[i];
                shifts[i] += 1.0;
                goes_on |= matters;
            }
        }
    }

    /// The total weight over that of the table at `mode`, where the distribution is wide.
    #[inline(never)]
    fn sparse_total(&self, mode: f64, ratio: f64) -> f64 {
        let table = self.shifted(mode);
        let [a, b, c, d] = table.0;
        let slope = ln(ratio * ((b + 1.0) * (c + 1.0)) / ((a + 1.0) * (d + 1.0)));
        let (stride, [here]) = (table.sd() / TABLES_PER_SD, table.ln_factorials(&[0.0]));
        let mut total = 0.0;
        for first in (0..PANEL as i32).step_by(STAGE) {
            vectorised::<STAGE>(
                #[inline(always)]
                || {
                    let place = |i: usize| f64::from(first + i as i32) - 0.5 * (PANEL - 1) as f64;
                    let shifts = each!(STAGE, |i| place(i) * stride);
                    let there = table.ln_factorials(&shifts);
                    let weights = each!(STAGE, |i| exp(shifts[i] * slope - there[i] + here));
                    total = weights.iter().fold(total, |total, weight| total + weight);
                },
            );
        }
        stride * total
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

#[cfg_attr(feature = "simd", inline(always))]
fn odds_ratio(log_odds_ratio: f64) -> f64 {
    exp(Interval::new(-EXTREME, EXTREME).nearest(log_odds_ratio))
}
