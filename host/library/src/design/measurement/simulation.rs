//! What a table does, by seeded simulation through the kernel's monitor.

use anyhow::Result;
use deciban::Interval;
use deciban::sequential::Verdict;
use deciban::sequential::measurement::{Cutoffs, MeasurementMonitor, MeasurementPlan, Sums};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rayon::prelude::*;

use super::Behaviour;
use super::lots::{Lot, Pair};

/// Runs are added up in groups of this many, so the sums do not depend on the threads.
const GROUP: u32 = 250;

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

impl Lot {
    pub(super) fn draw(self, random: &mut ChaCha8Rng) -> f64 {
        let noise: f64 = StandardNormal.sample(random);
        self.mean + self.sd * noise
    }

    fn ln_likelihood(self, sums: &Sums) -> f64 {
        let (n, offset) = (f64::from(sums.n), sums.mean().unwrap_or(0.0) - self.mean);
        let squares = (n - 1.0) * sums.sd().unwrap_or(0.0).powi(2) + n * offset * offset;
        -n * self.sd.ln() - squares / (2.0 * self.sd.powi(2))
    }
}

impl Trial<'_> {
    /// For lots whose values come from `draw`.
    pub fn behaviour(
        &self,
        limits: Interval,
        draw: impl Fn(&mut ChaCha8Rng) -> f64 + Sync,
    ) -> Result<Behaviour> {
        let score = |verdict, sums: &Sums| {
            let is = |wanted| f64::from(verdict == wanted);
            [is(Verdict::Accept), is(Verdict::Reject), f64::from(sums.n)]
        };
        let [accepts, rejects, mean_n] = self.means(limits, 0, draw, score)?.map(|mean| mean.value);
        Ok(Behaviour { accepts, rejects, mean_n })
    }

    /// Alpha, beta, and the mean n of the good lot and of the bad one.
    ///
    /// Every run tells about both lots, weighted by the share of its likelihood that is theirs
    /// (Veach and Guibas 1995). So a bad lot's many rejections measure the good lot's few, and the
    /// relative error does not grow as the risks shrink.
    pub fn risks(&self, Pair { limits, good, bad }: Pair) -> Result<[Estimate; 4]> {
        let score = |verdict, sums: &Sums| {
            let ln_ratio = bad.ln_likelihood(sums) - good.ln_likelihood(sums);
            let share = |ln_against: f64| 1.0 / (1.0 + ln_against.exp());
            let n = f64::from(sums.n);
            if verdict == Verdict::Accept {
                [0.0, share(-ln_ratio), n]
            } else {
                [share(ln_ratio), 0.0, n]
            }
        };
        let of_good = self.means(limits, 1, |random| good.draw(random), score)?;
        let of_bad = self.means(limits, 2, |random| bad.draw(random), score)?;
        let [alpha, beta] = [0, 1].map(|risk| Estimate {
            value: of_good[risk].value + of_bad[risk].value,
            standard_error: of_good[risk].standard_error.hypot(of_bad[risk].standard_error),
        });
        Ok([alpha, beta, of_good[2], of_bad[2]])
    }

    fn means(
        &self,
        limits: Interval,
        seed: u64,
        draw: impl Fn(&mut ChaCha8Rng) -> f64 + Sync,
        score: impl Fn(Verdict, &Sums) -> [f64; 3] + Sync,
    ) -> Result<[Estimate; 3]> {
        let fresh = MeasurementMonitor::new(MeasurementPlan { limits, ..self.plan }, self.table)?;
        let seeded = ChaCha8Rng::seed_from_u64(seed);
        let group = |group: u32| {
            let mut totals = [(0.0, 0.0); 3];
            for run in group * GROUP..(group + 1) * GROUP {
                // With a stream to itself, a run has the same values under every table.
                let (mut monitor, mut random) = (fresh.clone(), seeded.clone());
                random.set_stream(run.into());
                let verdict = loop {
                    if let Some(verdict) = monitor.observe(draw(&mut random))? {
                        break verdict;
                    }
                };
                for (total, score) in totals.iter_mut().zip(score(verdict, monitor.sums())) {
                    *total = (total.0 + score, total.1 + score * score);
                }
            }
            Ok(totals)
        };
        let groups = (0..self.runs.div_ceil(GROUP)).into_par_iter().map(group);
        let groups = groups.collect::<Result<Vec<_>>>()?;
        let runs = groups.len() as f64 * f64::from(GROUP);
        Ok([0, 1, 2].map(|index| {
            let value = groups.iter().map(|totals| totals[index].0).sum::<f64>() / runs;
            let square = groups.iter().map(|totals| totals[index].1).sum::<f64>() / runs;
            Estimate { value, standard_error: ((square - value * value).max(0.0) / runs).sqrt() }
        }))
    }
}
