//! The distribution of a study's outcomes, in bounded memory.

use deciban::{Evidence, Favoured};

/// A sum of probabilities that is exactly a tenth may round to just short of it.
const ROUNDING: f64 = 1e-12;

/// Weights are probabilities, or numbers of replicates.
#[derive(Default)]
pub struct Totals {
    /// Values of ln BF10 in rising order, each with its weight.
    values: Vec<(f64, f64)>,
    total: f64,
    for_h0: f64,
    for_h1: f64,
    mean_n: f64,
    squares_of_n: f64,
}

impl Totals {
    /// Counts a study's verdict and its n. Its Bayes factor goes to [`Self::rank`].
    pub fn count(&mut self, verdict: Option<Favoured>, n: u64, weight: f64) {
        self.total += weight;
        let distance = n as f64 - self.mean_n;
        self.mean_n += distance * (weight / self.total);
        self.squares_of_n += weight * distance * (n as f64 - self.mean_n);
        match verdict {
            Some(Favoured::H0) => self.for_h0 += weight,
            Some(Favoured::H1) => self.for_h1 += weight,
            None => {}
        }
    }

    /// Collects Bayes factors for the deciles. Those of the first call are stored. A later one adds
    /// its weight to the next larger stored value, so memory stays constant.
    pub fn rank(&mut self, outcomes: impl Iterator<Item = (Evidence, f64)>) {
        let mut lot: Vec<_> = outcomes.map(|(found, weight)| (found.ln_bf10(), weight)).collect();
        lot.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let Some(last) = self.values.len().checked_sub(1) else {
            self.values = lot;
            return;
        };
        let mut place = 0;
        for (value, weight) in lot {
            while place < last && self.values[place].0 < value {
                place += 1;
            }
            self.values[place].1 += weight;
        }
    }

    /// For each tenth, the least ln BF10 with that share of the outcomes at or below it.
    pub fn deciles(&self) -> [f64; 9] {
        let (mut values, mut value, mut below) = (self.values.iter(), f64::NAN, 0.0);
        std::array::from_fn(|index| {
            let wanted = ((index + 1) as f64 / 10.0 - ROUNDING) * self.total;
            while below < wanted
                && let Some(&(next, weight)) = values.next()
            {
                (value, below) = (next, below + weight);
            }
            value
        })
    }

    /// The chance of reaching the threshold for `side`.
    pub fn chance(&self, side: Favoured) -> f64 {
        (if side == Favoured::H0 { self.for_h0 } else { self.for_h1 }) / self.total
    }

    pub fn mean_n(&self) -> f64 {
        self.mean_n
    }

    pub fn variance_of_n(&self) -> f64 {
        self.squares_of_n / self.total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_lots_move_the_deciles_to_within_one_kept_value() {
        let mut totals = Totals::default();
        let even = |count: u32, width: f64| {
            (1..=count).map(move |i| width * f64::from(i) / f64::from(count))
        };
        for lot in [even(1000, 1.0), even(9000, 0.5)] {
            lot.clone().for_each(|_| totals.count(None, 1, 1.0));
            totals.rank(lot.map(|value| (Evidence::from_ln_bf10(value).unwrap(), 1.0)));
        }
        assert_eq!(totals.values.len(), 1000);
        // Below 0.5, a share of 0.1 x + 0.9 * 2 x lies below x.
        for (tenths, found) in (1..).zip(totals.deciles()) {
            assert!((found - f64::from(tenths) / 19.0).abs() <= 0.001, "{tenths}: {found}");
        }
    }
}
