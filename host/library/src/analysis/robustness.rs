//! The Bayes factor under narrower and wider priors.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use deciban::{Family, Hypothesis, Interval};
use serde::Serialize;

use super::{Data, Hypotheses, Priors, Scale};

/// The scales that count as plausible, as multiples of the one used.
const FACTORS: [f64; 5] = [0.5, FRAC_1_SQRT_2, 1.0, SQRT_2, 2.0];

/// Halvings that place a flip to six digits.
const BISECTIONS: usize = 20;

#[derive(Default, Serialize)]
pub struct Robustness {
    /// In rising order. Empty if H1 is a point.
    pub scales: Vec<AtScale>,
    /// The scales at which the favoured hypothesis changes.
    pub flips_at: Vec<f64>,
}

#[derive(Clone, Copy, Serialize)]
pub struct AtScale {
    pub scale: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    pub ln_bf10: f64,
    pub bf10: f64,
}

impl Robustness {
    pub fn new(data: &Data, hypotheses: &Hypotheses, args: &Priors) -> Self {
        let Some(own) = hypotheses.scale() else { return Self::default() };
        let named = Scale::NAMES.into_iter().enumerate().filter_map(|(index, name)| {
            let default =
                Priors { scale: Some(Scale::Named(index)), ..*args }.resolve(data).ok()?;
            Some((default.scale()?, Some(name)))
        });
        let mut wanted: Vec<_> = named.chain(FACTORS.map(|factor| (own * factor, None))).collect();
        wanted.sort_by_key(|(scale, _)| (scale.ln() * 1e9).round() as i64);
        wanted.dedup_by(|later, earlier| (later.0 / earlier.0 - 1.0).abs() < 1e-8);
        let at = |scale: f64| hypotheses.ln_bf10_at_scale(data, scale);
        let row = |(scale, name)| {
            at(scale).map(|ln_bf10| AtScale { scale, name, ln_bf10, bf10: ln_bf10.exp() })
        };
        let scales: Vec<AtScale> = wanted.into_iter().filter_map(row).collect();
        let flip = |pair: &[AtScale]| {
            let (mut narrow, mut wide) = (pair[0].scale, pair[1].scale);
            for _ in 0..BISECTIONS {
                let middle = narrow.sqrt() * wide.sqrt();
                let is_as_narrow = (at(middle)? > 0.0) == (pair[0].ln_bf10 > 0.0);
                *(if is_as_narrow { &mut narrow } else { &mut wide }) = middle;
            }
            Some(wide)
        };
        let crosses = |pair: &&[AtScale]| {
            let [first, second] = [pair[0].ln_bf10, pair[1].ln_bf10];
            (first > 0.0) != (second > 0.0) && (first - second).abs() > 1e-9
        };
        let flips_at = scales.windows(2).filter(crosses).filter_map(flip).collect();
        Self { scales, flips_at }
    }
}

impl Hypotheses {
    /// The width of H1: a scale or sd, a uniform's length, or `2 / (a + b)` of a beta.
    pub fn scale(&self) -> Option<f64> {
        match self.h1.family {
            Family::Point(_) => None,
            Family::Beta { a, b } => Some(2.0 / (a + b)),
            Family::Uniform(ends) => Some(ends.upper - ends.lower),
            Family::Normal { sd: scale, .. } | Family::Student { scale, .. } => Some(scale),
        }
    }

    /// ln BF10 with H1 at this scale; `None` if H1 is then invalid. An H0 that is another part
    /// of the same density changes with it.
    pub fn ln_bf10_at_scale(&self, data: &Data, scale: f64) -> Option<f64> {
        let factor = scale / self.scale()?;
        let family = match self.h1.family {
            Family::Point(value) => Family::Point(value),
            Family::Beta { a, b } => Family::Beta { a: a / factor, b: b / factor },
            Family::Uniform(Interval { lower, upper }) => {
                // A uniform is scaled about the null value.
                let pivot = self.h0.as_point().unwrap_or(lower.midpoint(upper));
                let stretch = |end: f64| pivot + factor * (end - pivot);
                Family::Uniform(Interval::new(stretch(lower), stretch(upper)))
            }
            Family::Normal { mean, .. } => Family::Normal { mean, sd: scale },
            Family::Student { location, df, .. } => Family::Student { location, scale, df },
        };
        let h0 = if self.h0.family == self.h1.family {
            Hypothesis { family, ..self.h0 }
        } else {
            self.h0
        };
        Some(data.evidence(&h0, &Hypothesis { family, ..self.h1 }).ok()?.ln_bf10())
    }
}
