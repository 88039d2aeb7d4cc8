//! What a table does, by seeded simulation through the kernel's monitor.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::Verdict;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan, Sums, Veto};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, OpenClosed01, StandardNormal};
use rayon::prelude::*;

use super::Behaviour;
use super::count::weights;
use super::lots::{Lot, Pair, tail};

/// Runs are added up in groups of this many, so the sums do not depend on the threads.
const GROUP: u32 = 100;

/// An unlucky lot has this many times fewer runs than the others, since its runs are long.
const FEWER_UNLUCKY: u32 = 5;

/// A plan and its table, with the number of runs to make of each lot.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub plan: MeasurementPlan,
    pub table: &'a [Cutoffs],
    pub runs: u32,
}

/// The mean of something over the runs.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
}

/// What a table does with a good lot and a bad one.
pub struct Estimates {
    pub alpha: Estimate,
    /// The part of alpha that comes at the maximum n.
    pub closing_alpha: Estimate,
    pub beta: Estimate,
    /// Beta if the failures held no `accept` back.
    pub unheld_beta: Estimate,
    pub asn_aql: Estimate,
    pub asn_rql: Estimate,
}

/// How one run ended.
struct End {
    is_accepted: bool,
    /// Whether only the failures stood in the way of `accept` at some look.
    was_held: bool,
    sums: Sums,
}

impl Lot {
    pub(super) fn draw(self, random: &mut ChaCha8Rng) -> f64 {
        let noise: f64 = StandardNormal.sample(random);
        self.mean + self.sd * noise
    }

    /// One of the lot's failures with a chance of `rate`, and otherwise one of its passes.
    fn draw_failing(self, rate: f64, limits: Interval, random: &mut ChaCha8Rng) -> f64 {
        if uniform(random) > rate {
            loop {
                let value = self.draw(random);
                if limits.contains(value) {
                    return value;
                }
            }
        }
        let [near, far] = self.distances(limits);
        let is_near = uniform(random) * (tail(near) + tail(far)) <= tail(near);
        let (edge, side) = if is_near { (near, self.sd) } else { (far, -self.sd) };
        // Marsaglia's method for the tail of a normal distribution.
        loop {
            let beyond = (edge * edge - 2.0 * uniform(random).ln()).sqrt();
            if uniform(random) * beyond <= edge {
                return self.mean + side * beyond;
            }
        }
    }

    fn distances(self, limits: Interval) -> [f64; 2] {
        [limits.upper - self.mean, self.mean - limits.lower].map(|room| room / self.sd)
    }

    fn ln_likelihood(self, sums: &Sums) -> f64 {
        let (n, offset) = (f64::from(sums.n), sums.mean().unwrap_or(0.0) - self.mean);
        let squares = (n - 1.0) * sums.sd().unwrap_or(0.0).powi(2) + n * offset * offset;
        -n * self.sd.ln() - squares / (2.0 * self.sd.powi(2))
    }
}

pub fn uniform(random: &mut ChaCha8Rng) -> f64 {
    OpenClosed01.sample(random)
}

impl Trial<'_> {
    /// For lots whose values come from `draw`.
    pub fn behaviour(
        &self,
        limits: Interval,
        draw: impl Fn(&mut ChaCha8Rng) -> f64 + Sync,
    ) -> Result<Behaviour> {
        let score = |end: End| [end.is_accepted.into(), end.sums.n.into()];
        let [accepts, mean_n] = self.means(limits, 0, draw, score)?.map(|mean| mean.value);
        Ok(Behaviour { accepts, mean_n })
    }

    /// Runs the good lot, the bad one, and the good one with so much bad luck that a share of
    /// `unlucky_rate` fails.
    ///
    /// Every run tells about both lots, weighted by the share of its likelihood that is theirs
    /// (Veach and Guibas 1995). So the bad lot's many rejections measure the good lot's few, the
    /// unlucky one's measure those by the count, and small risks keep a small relative error.
    pub fn risks(&self, Pair { limits, good, bad }: Pair, unlucky_rate: f64) -> Result<Estimates> {
        let unlucky = Self { runs: self.runs / FEWER_UNLUCKY, ..*self };
        let fewer = f64::from(unlucky.groups()) / f64::from(self.groups());
        let aql = good.distances(limits).map(tail).iter().sum();
        let [failure, pass] = weights(aql, unlucky_rate);
        let score = |End { is_accepted, was_held, sums }| {
            let (n, failures) = (f64::from(sums.n), f64::from(sums.failures));
            let ln_bad = bad.ln_likelihood(&sums) - good.ln_likelihood(&sums);
            let ln_unlucky = fewer.ln() + failures * failure - (n - failures) * pass;
            let share = |own: f64| {
                1.0 / [0.0, ln_bad, ln_unlucky].map(|ln| (ln - own).exp()).iter().sum::<f64>()
            };
            let of_good = if is_accepted { 0.0 } else { share(0.0) };
            let of_bad = if is_accepted || was_held { share(ln_bad) } else { 0.0 };
            let is_closing = usize::from(sums.n) == self.table.len();
            [of_good, of_good * f64::from(is_closing), of_bad * f64::from(is_accepted), of_bad, n]
        };
        let with_bad_luck = |random: &mut _| good.draw_failing(unlucky_rate, limits, random);
        let lots = [
            self.means(limits, 1, |random| good.draw(random), score)?,
            self.means(limits, 2, |random| bad.draw(random), score)?,
            unlucky.means(limits, 3, with_bad_luck, |end| score(end).map(|part| fewer * part))?,
        ];
        let [alpha, closing_alpha, beta, unheld_beta] = [0, 1, 2, 3].map(|risk| Estimate {
            value: lots.iter().map(|lot| lot[risk].value).sum(),
            standard_error: lots.iter().map(|lot| lot[risk].standard_error).fold(0.0, f64::hypot),
        });
        let (asn_aql, asn_rql) = (lots[0][4], lots[1][4]);
        Ok(Estimates { alpha, closing_alpha, beta, unheld_beta, asn_aql, asn_rql })
    }

    fn groups(&self) -> u32 {
        self.runs.div_ceil(GROUP)
    }

    fn means<const N: usize>(
        &self,
        limits: Interval,
        seed: u64,
        draw: impl Fn(&mut ChaCha8Rng) -> f64 + Sync,
        score: impl Fn(End) -> [f64; N] + Sync,
    ) -> Result<[Estimate; N]> {
        let fresh = MeasurementMonitor::new(MeasurementPlan { limits, ..self.plan }, self.table)?;
        let seeded = ChaCha8Rng::seed_from_u64(seed);
        let group = |group: u32| {
            let mut totals = [(0.0, 0.0); N];
            for run in group * GROUP..(group + 1) * GROUP {
                // With a stream to itself, a run has the same values under every table.
                let mut random = seeded.clone();
                random.set_stream(run.into());
                let end = finish(fresh.clone(), || draw(&mut random))?;
                for (total, score) in totals.iter_mut().zip(score(end)) {
                    *total = (total.0 + score, total.1 + score * score);
                }
            }
            Ok(totals)
        };
        let groups = (0..self.groups()).into_par_iter().map(group).collect::<Result<Vec<_>>>()?;
        let runs = f64::from(self.groups() * GROUP);
        Ok(std::array::from_fn(|index| {
            let value = groups.iter().map(|totals| totals[index].0).sum::<f64>() / runs;
            let square = groups.iter().map(|totals| totals[index].1).sum::<f64>() / runs;
            Estimate { value, standard_error: ((square - value * value).max(0.0) / runs).sqrt() }
        }))
    }
}

fn finish(
    mut monitor: MeasurementMonitor<&[Cutoffs]>,
    mut draw: impl FnMut() -> f64,
) -> Result<End> {
    let mut was_held = false;
    loop {
        let verdict = monitor.observe(draw())?;
        let is_last = usize::from(monitor.sums().n) == monitor.table().len();
        was_held =
            was_held || monitor.veto().is_some_and(|veto| veto == Veto::HoldsBack || is_last);
        if let Some(verdict) = verdict {
            let (is_accepted, sums) = (verdict == Verdict::Accept, *monitor.sums());
            return Ok(End { is_accepted, was_held, sums });
        }
    }
}
