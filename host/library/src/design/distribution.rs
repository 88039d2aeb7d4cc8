//! Weights over the number of failures.

use std::ops::Range;

use anyhow::Result;
use deciban::Binomial;

/// Probabilities below this are dropped. All together they stay below 1e-20.
const NEGLIGIBLE: f64 = 1e-30;

/// A weight for each failure count from `start` on. All others have none.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    start: usize,
    weights: Vec<f64>,
}

impl Distribution {
    pub fn no_failures() -> Self {
        Self { start: 0, weights: vec![1.0] }
    }

    /// The failures in `trials`, for counts below `end`.
    pub fn binomial(trials: u64, rate: f64, end: usize) -> Result<Self> {
        let highest = trials.min(end as u64 - 1);
        let mode = (((trials + 1) as f64 * rate) as u64).min(highest);
        let peak = Binomial::new(mode, trials)?.ln_probability(rate)?.exp();
        let ratio = |k: u64| (trials - k) as f64 * rate / ((k + 1) as f64 * (1.0 - rate));
        Ok(Self::around(mode, peak, 0..highest, ratio))
    }

    /// The failures in `draws` from `size` units of which `defectives` fail.
    pub fn hypergeometric(draws: u64, defectives: u64, size: u64) -> Self {
        let sound = size - defectives;
        let (lowest, highest) = (draws.saturating_sub(sound), draws.min(defectives));
        let mode = ((draws + 1) as f64 * (defectives + 1) as f64 / (size + 2) as f64) as u64;
        let ratio = |k: u64| {
            (defectives - k) as f64 * (draws - k) as f64
                / ((k + 1) as f64 * (sound + k + 1 - draws) as f64)
        };
        let relative = Self::around(mode.clamp(lowest, highest), 1.0, lowest..highest, ratio);
        let total = relative.total();
        relative.shifted(0, 1.0 / total)
    }

    /// Works outwards from the `peak` at `mode`. For k in `steps`, `ratio` leads from k to k + 1.
    fn around(mode: u64, peak: f64, steps: Range<u64>, ratio: impl Fn(u64) -> f64) -> Self {
        let walk = |weight: &mut f64, factor: f64| {
            *weight *= factor;
            (*weight >= NEGLIGIBLE).then_some(*weight)
        };
        let mut weights: Vec<f64> =
            (steps.start..mode).rev().map(|k| 1.0 / ratio(k)).scan(peak, walk).collect();
        let start = mode as usize - weights.len();
        weights.reverse();
        weights.push(peak);
        weights.extend((mode..steps.end).map(ratio).scan(peak, walk));
        Self { start, weights }
    }

    /// With `failures` added to every count, and every weight multiplied by `factor`.
    pub fn shifted(mut self, failures: usize, factor: f64) -> Self {
        self.start += failures;
        self.weights.iter_mut().for_each(|weight| *weight *= factor);
        self
    }

    /// Each count that has weight, with that weight.
    pub fn weights(&self) -> impl Iterator<Item = (usize, f64)> {
        self.range().zip(self.weights.iter().copied()).filter(|&(_, weight)| weight > 0.0)
    }

    /// Adds `weight` to one count.
    pub fn add_at(&mut self, count: usize, weight: f64) {
        self.add(&Self { start: count, weights: vec![weight] });
    }

    /// The counts that may have weight.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.weights.len()
    }

    pub fn total(&self) -> f64 {
        sum(&self.weights)
    }

    /// The distribution of the sum of two counts, below `end`.
    pub fn convolve(&self, other: &Self, end: usize) -> Self {
        let start = self.start + other.start;
        let (long, short) =
            if self.weights.len() < other.weights.len() { (other, self) } else { (self, other) };
        let length = (long.weights.len() + short.weights.len()).saturating_sub(1);
        let mut weights = vec![0.0; length.min(end.saturating_sub(start))];
        for (shift, factor) in short.weights.iter().enumerate().take(weights.len()) {
            for (sum, weight) in weights[shift..].iter_mut().zip(&long.weights) {
                *sum += factor * weight;
            }
        }
        Self { start, weights }
    }

    /// One step of the walk over the lattice: adds a batch, and returns the tests that go on.
    ///
    /// `stops` says which stretches of the counts that can be reached stop a test, and how. Each is
    /// handed to `stopped` with its probability.
    pub fn next_look<End, Stops: Iterator<Item = (Range<usize>, End)>>(
        &self,
        batch: &Self,
        stops: impl FnOnce(Range<usize>) -> Stops,
        mut stopped: impl FnMut(End, f64),
    ) -> Self {
        let mut after = self.convolve(batch, usize::MAX);
        for (counts, end) in stops(after.range()) {
            stopped(end, after.remove(counts));
        }
        after.trim();
        after
    }

    /// Adds the weights of `other`, count by count.
    pub fn add(&mut self, other: &Self) {
        if self.weights.is_empty() {
            self.start = other.start;
        }
        let gap = self.start.saturating_sub(other.start);
        self.weights.splice(..0, std::iter::repeat_n(0.0, gap));
        self.start -= gap;
        self.weights.resize(self.range().end.max(other.range().end) - self.start, 0.0);
        for (sum, weight) in self.slice(other.range()).iter_mut().zip(&other.weights) {
            *sum += weight;
        }
    }

    /// Moves out the weights from `count` on.
    pub fn split_off(&mut self, count: usize) -> Self {
        let kept = count.clamp(self.start, self.range().end) - self.start;
        Self { start: self.start + kept, weights: self.weights.split_off(kept) }
    }

    /// Clears the weights of `counts` and returns their total.
    fn remove(&mut self, counts: Range<usize>) -> f64 {
        let weights = self.slice(counts);
        let total = sum(weights);
        weights.fill(0.0);
        total
    }

    /// Drops negligible weights from both ends.
    pub fn trim(&mut self) {
        let matters = |weight: &f64| *weight >= NEGLIGIBLE;
        self.weights.truncate(self.weights.iter().rposition(matters).map_or(0, |last| last + 1));
        let first = self.weights.iter().position(matters).unwrap_or(0);
        self.weights.drain(..first);
        self.start += first;
    }

    fn slice(&mut self, counts: Range<usize>) -> &mut [f64] {
        let own = self.range();
        let index = |count: usize| count.clamp(own.start, own.end) - own.start;
        &mut self.weights[index(counts.start)..index(counts.end)]
    }
}

/// Keeps eight partial sums, so that the additions can be vectorised.
fn sum(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let parts =
        chunks.iter().fold([0.0; 8], |parts, chunk| std::array::from_fn(|i| parts[i] + chunk[i]));
    parts.iter().chain(rest).sum()
}
