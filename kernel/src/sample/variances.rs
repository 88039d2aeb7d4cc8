//! The test of paired variances, with a correction for tails that normal data lack.

use libm::{floor, sqrt};

use super::forms::CLEAR_DEPARTURE;
use super::{Assumption, Check, Form, Forms, Pairs};
use crate::numeric::elementary::{exp, ln};
use crate::{Classical, Correlation, Error, Hypothesis};

/// Normal data have an inflation of `1 + ρ²`. With equal variances, the logarithm of the excess has
/// an sd of `SPREAD sqrt(n) / (n + SMALL_SAMPLE)`. Theory gives 2 for large n; these are fitted to
/// the 98th percentile in simulations.
const SPREAD: f64 = 2.05;
const SMALL_SAMPLE: f64 = 11.0;

/// [`Pairs`], with the fourth moment that tells whether their variance test can be trusted.
///
/// The Morgan-Pitman test presumes that the correlation of the centred sum `u` and difference `v`
/// has variance `1 / n`. Heavy tails inflate that by `var(uv) / (var(u) var(v))`, so the pairs
/// are worth only `n / inflation` normal ones.
///
/// ```
/// use deciban::{Correlation, Hypothesis, PairedVariances};
///
/// let mut pairs = PairedVariances::new();
/// for (x, y) in [(0.7, 1.9), (-1.6, 0.8), (-0.2, 1.1), (-1.2, 0.1), (3.4, 4.4)] {
///     pairs.push(x, y)?;
/// }
/// let forms = pairs.test()?.forms();
/// let (_, evidence) = forms.choose(&Hypothesis::point(0.0), &Correlation::DEFAULT_H1)?;
/// assert!(evidence.bf10() < 3.0);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PairedVariances {
    pairs: Pairs,
    /// The largest `u` and `v` so far. Fourth powers in any fixed unit could overflow.
    units: [f64; 2],
    /// The sums of `u² v`, `u v²` and `u² v²`, in those units.
    uuv: f64,
    uvv: f64,
    uuvv: f64,
}

/// The variance test of some pairs, both ways.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct VarianceTest {
    /// Morgan and Pitman's likelihood.
    pub classic: Correlation,
    /// The same r from fewer pairs: n divided by the inflation, and at least 3.
    pub corrected: Correlation,
    /// How many times as much r varies as the classic test presumes.
    pub inflation: f64,
    /// The inflation that 2% to 4% of normal samples of this size and correlation exceed.
    pub limit: f64,
}

impl PairedVariances {
    /// No pairs yet.
    pub const fn new() -> Self {
        Self { pairs: Pairs::new(), units: [1e-150; 2], uuv: 0.0, uvv: 0.0, uuvv: 0.0 }
    }

    /// Adds a pair. One that is refused changes nothing.
    pub fn push(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let (n, share) = (self.pairs.x().count() as f64, self.pairs.x().next_share());
        let [uu, uv, vv] = self.pairs.rotated_scatter();
        let [u, v] = self.pairs.add(x, y)?;
        self.widen_units([u.abs(), v.abs()]);
        let [per_u, per_v] = self.units.map(f64::recip);
        let (uu, uv, vv) = (uu * per_u * per_u, uv * per_u * per_v, vv * per_v * per_v);
        // The means move by a and b, and the new pair lies n times as far beyond them.
        let (a, b) = (u * per_u * share, v * per_v * share);
        self.uuvv += b * b * uu + 4.0 * a * b * uv + a * a * vv
            - 2.0 * (b * self.uuv + a * self.uvv)
            + (n * n * n + 1.0) * n * (a * b) * (a * b);
        self.uuv += (n * n - 1.0) * n * a * a * b - b * uu - 2.0 * a * uv;
        self.uvv += (n * n - 1.0) * n * a * b * b - a * vv - 2.0 * b * uv;
        Ok(())
    }

    /// The pairs, for their other tests.
    pub fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// The test of the pairs so far.
    pub fn test(&self) -> Result<VarianceTest, Error> {
        let classic = self.pairs.variance_correlation()?;
        let (r, n) = (classic.estimate(), classic.n() as f64);
        let ([uu, _, vv], [unit_u, unit_v]) = (self.pairs.rotated_scatter(), self.units);
        let inflation = n * self.uuvv * (unit_u * unit_u / uu) * (unit_v * unit_v / vv) - r * r;
        // Few pairs understate their inflation: by this factor on average, if they are normal.
        let bias = (n - 1.0) / (n + 1.0);
        let effective_n = floor(n / (inflation / bias).max(1.0)).max(3.0) as u64;
        let limit = (1.0 + r * r) * exp(CLEAR_DEPARTURE * standard_error(n));
        Ok(VarianceTest { classic, corrected: Correlation::new(r, effective_n)?, inflation, limit })
    }

    fn widen_units(&mut self, sizes: [f64; 2]) {
        let [old_u, old_v] = self.units;
        if sizes[0] > old_u || sizes[1] > old_v {
            self.units = [old_u.max(sizes[0]), old_v.max(sizes[1])];
            let (u, v) = (old_u / self.units[0], old_v / self.units[1]);
            self.uuv *= u * u * v;
            self.uvv *= u * v * v;
            self.uuvv *= u * u * v * v;
        }
    }
}

impl Default for PairedVariances {
    fn default() -> Self {
        Self::new()
    }
}

impl VarianceTest {
    /// Whether the inflation is more than normal data would show.
    pub fn has_heavy_tails(&self) -> bool {
        self.inflation > self.limit
    }

    /// Both forms, to [choose](Forms::choose) between.
    pub fn forms(&self) -> Forms<Correlation> {
        let (r, n) = (self.classic.estimate(), self.classic.n());
        let departure = ln(self.inflation.max(0.0) / (1.0 + r * r)) / standard_error(n as f64);
        let check = Check {
            assumption: Assumption::NormalTails,
            measure: self.inflation,
            limit: self.limit,
            departure,
            n,
        };
        Forms { classic: self.classic, corrected: self.corrected, check }
    }

    /// The form that is chosen for the default hypotheses.
    pub fn preferred(&self) -> Correlation {
        match self.forms().choose(&Hypothesis::point(0.0), &Correlation::DEFAULT_H1) {
            Ok((Form::Classic, _)) => self.classic,
            _ => self.corrected,
        }
    }
}

/// Of the logarithm of the inflation of `n` normal pairs.
fn standard_error(n: f64) -> f64 {
    SPREAD * sqrt(n) / (n + SMALL_SAMPLE)
}
