//! Normal lots with a given failure rate, however it is split between two limits.

use std::f64::consts::FRAC_1_SQRT_2;

use deciban::Interval;

/// The shares of a bad lot's failures beyond the further limit at which risks are worked out,
/// besides none and half. The risks change slowly between these.
const UNEVEN_SPLITS: [f64; 3] = [0.02, 0.1, 0.25];

/// A normal distribution of measurements.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    pub mean: f64,
    pub sd: f64,
}

/// A lot at the AQL and one at the RQL, whose upper limit is 0 and is the nearer one.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub limits: Interval,
    pub good: Lot,
    pub bad: Lot,
}

/// The share of a normal distribution that lies more than `distance` above its mean.
pub fn tail(distance: f64) -> f64 {
    0.5 * libm::erfc(distance * FRAC_1_SQRT_2)
}

/// The distance whose [`tail`] is `rate`.
pub fn distance_at(rate: f64) -> f64 {
    crossing(-40.0, 40.0, |distance| tail(distance) < rate)
}

/// Where `holds` becomes true between `low` and `high`; the nearer end if it does not.
pub fn crossing(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = low.midpoint(high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}

/// Limits that are `width` apart, with the upper one at 0.
pub fn below_zero(width: f64) -> Interval {
    Interval::new(-width, 0.0)
}

impl Lot {
    /// The lot nearer the upper limit with this failure rate; a centred one if that has more.
    pub fn at(rate: f64, sd: f64, limits: Interval) -> Self {
        Self::with_tails(rate, sd, limits, [tail; 2])
    }

    /// The same for another shape, by its shares more than some standard deviations above its
    /// mean, and below it.
    pub fn with_tails(
        rate: f64,
        sd: f64,
        limits: Interval,
        [above, below]: [fn(f64) -> f64; 2],
    ) -> Self {
        let width = -limits.lower / sd;
        let other = |distance: f64| if width.is_finite() { below(width - distance) } else { 0.0 };
        let is_inside = |distance| above(distance) + other(distance) < rate;
        Self { mean: -sd * crossing(-40.0, (width / 2.0).min(1e4), is_inside), sd }
    }

    /// Bhattacharyya's distance, which is the smaller the harder two lots are to tell apart.
    fn separation(self, other: Self) -> f64 {
        let variances = self.sd.powi(2) + other.sd.powi(2);
        (self.mean - other.mean).powi(2) / (4.0 * variances)
            + 0.5 * (variances / (2.0 * self.sd * other.sd)).ln()
    }
}

impl Pair {
    /// With a standard deviation of 1, the limits leave only one way to split each rate.
    pub fn of_known_sd([aql, rql]: [f64; 2], limits: Interval) -> Self {
        Self { limits, good: Lot::at(aql, 1.0, limits), bad: Lot::at(rql, 1.0, limits) }
    }

    /// The bad lot has `share` of its failures beyond the further limit, and the good lot is the
    /// one that is most like it.
    pub fn of_split([aql, rql]: [f64; 2], share: f64) -> Self {
        let near = distance_at((1.0 - share) * rql);
        let width = if share > 0.0 { near + distance_at(share * rql) } else { f64::INFINITY };
        let (limits, bad) = (below_zero(width), Lot { mean: -near, sd: 1.0 });
        let widest = (width / (2.0 * distance_at(aql / 2.0))).min(1.0);
        let candidates =
            (1..=100).map(|step| Lot::at(aql, widest * f64::from(step) / 100.0, limits));
        let most_alike = candidates.min_by(|a, b| a.separation(bad).total_cmp(&b.separation(bad)));
        let centred = Lot { mean: -width / 2.0, sd: widest };
        Self { limits, good: most_alike.filter(|_| share < 0.5).unwrap_or(centred), bad }
    }

    /// From all failures at one limit to half at each.
    pub fn across_splits(rates: [f64; 2]) -> Vec<Self> {
        let shares = [0.0].into_iter().chain(UNEVEN_SPLITS).chain([0.5]);
        shares.map(|share| Self::of_split(rates, share)).collect()
    }
}
