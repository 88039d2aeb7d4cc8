//! Which two hypotheses to compare.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use deciban::{Correlation, Family, Hypothesis, Interval, Region, TStatistic, TwoProportions};

use super::Data;
use crate::arguments::kinds::Choice;
use crate::arguments::request;
use crate::notation::{self, write_hypothesis};

request! {
    /// The hypotheses as the user states them.
    #[derive(Copy)]
    pub struct Priors {
        /// The null: a point, or a density such as 'cauchy(0,0.707) in [-0.1,0.1]'
        h0: Option<Hypothesis> = hypothesis(),
        /// The alternative: a point, beta(A,B), uniform(LOWER,UPPER), normal(MEAN,SD),
        /// cauchy(LOCATION,SCALE) or student(LOCATION,SCALE,DF), then in or outside [LOWER,UPPER]
        h1: Option<Hypothesis> = hypothesis(),
        /// Restrict H1 to one side of a point H0
        side: Option<Side> = choice::<Side>(),
        /// The width of the default H1 of a t, correlation or variance test: medium, wide, ultrawide
        /// or a number. For two proportions, its sd
        scale: Option<Scale> = text("SCALE", |text| text.replace(',', ".").parse::<Scale>()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hypotheses {
    pub h0: Hypothesis,
    pub h1: Hypothesis,
}

impl Priors {
    /// The hypotheses for data of this kind, with the defaults filled in.
    pub fn resolve(&self, data: &Data) -> Result<Hypotheses> {
        let h0 = self.h0.unwrap_or(Hypothesis::point(if let Data::Binomial(_) = data {
            0.5
        } else {
            0.0
        }));
        let h1 = match (self.h1, self.scale, data) {
            (Some(_), Some(_), _) => {
                bail!("`scale` sets the width of the default H1, so it cannot go with `h1`")
            }
            (Some(h1), None, _) => h1,
            (None, None, Data::Binomial(_)) => Hypothesis::beta(1.0, 1.0),
            (None, None, Data::T(_)) => TStatistic::DEFAULT_H1,
            (None, None, Data::Correlation(_)) => Correlation::DEFAULT_H1,
            (None, None, Data::Proportions(_)) => TwoProportions::DEFAULT_H1,
            (None, Some(Scale::Number(sd)), Data::Proportions(_)) => Hypothesis::normal(0.0, sd),
            (None, Some(Scale::Named(_)), Data::Proportions(_)) => {
                bail!("a log odds ratio has no named scales; give the sd of its H1 as a number")
            }
            (None, Some(scale), Data::T(_)) => {
                Hypothesis::cauchy(0.0, scale.among([FRAC_1_SQRT_2, 1.0, SQRT_2]))
            }
            (None, Some(scale), Data::Correlation(_)) => {
                let shape = match scale {
                    Scale::Named(index) => [3.0, 3f64.sqrt(), 1.0][index],
                    Scale::Number(scale) => 1.0 / scale,
                };
                Hypothesis::beta(shape, shape)
            }
            (None, _, Data::Estimate(_)) => bail!(
                "an effect in raw units has no default H1; say what your theory predicts, as in `h1` 'normal(0,2)'"
            ),
            (None, Some(_), Data::Binomial(_)) => {
                bail!("a rate has no `scale`; give its H1, as in `h1` 'beta(2,2)'")
            }
        };
        Hypotheses { h0, h1: self.side.map_or(Ok(h1), |side| side.restrict(&h0, h1))? }
            .checked(data.range())
    }
}

impl Hypotheses {
    /// Fails, naming the hypothesis, if either is invalid for a parameter in `range`.
    pub fn checked(self, range: Interval) -> Result<Self> {
        for (name, hypothesis) in [("H0", self.h0), ("H1", self.h1)] {
            hypothesis
                .extent(range)
                .with_context(|| format!("{name} {}", show_hypothesis(&hypothesis)))?;
        }
        Ok(self)
    }
}

/// A hypothesis for people. A width that was computed, such as sqrt(2) / 2, gets three digits.
pub fn show_hypothesis(hypothesis: &Hypothesis) -> String {
    let short = |width: f64| {
        let rounded = |digits: usize| format!("{width:.*e}", digits - 1).parse().unwrap_or(width);
        if rounded(12) == width { width } else { rounded(3) }
    };
    let family = match hypothesis.family {
        Family::Beta { a, b } if a == b => Family::Beta { a: short(a), b: short(b) },
        Family::Student { location, scale, df } => {
            Family::Student { location, scale: short(scale), df }
        }
        typed => typed,
    };
    write_hypothesis(&Hypothesis { family, ..*hypothesis })
}

/// The width of a default prior, with the names of R's BayesFactor.
#[derive(Clone, Copy)]
pub enum Scale {
    Named(usize),
    Number(f64),
}

impl Scale {
    pub const NAMES: [&str; 3] = ["medium", "wide", "ultrawide"];

    fn among(self, named: [f64; 3]) -> f64 {
        match self {
            Self::Named(index) => named[index],
            Self::Number(scale) => scale,
        }
    }
}

impl FromStr for Scale {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(index) = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            return Ok(Self::Named(index));
        }
        let scale = notation::number(text).unwrap_or(f64::NAN);
        ensure!(
            scale > 0.0,
            "a scale is medium, wide, ultrawide or a positive number, not {text:?}"
        );
        Ok(Self::Number(scale))
    }
}

#[derive(Clone, Copy)]
pub enum Side {
    Greater,
    Less,
}

impl Choice for Side {
    const NAMES: &[(&str, Self)] = &[("greater", Self::Greater), ("less", Self::Less)];
}

impl Side {
    /// The part of `h1` on this side of `h0`.
    pub fn restrict(self, h0: &Hypothesis, h1: Hypothesis) -> Result<Hypothesis> {
        let null = h0
            .as_point()
            .context("`side` needs a point H0; restrict H1 with `in [LOWER,UPPER]`")?;
        let side = match self {
            Self::Greater => Interval::starting_at(null),
            Self::Less => Interval::up_to(null),
        };
        let kept = match h1.region {
            Region::Within(allowed) => allowed.overlap(side),
            Region::Outside(gap) => {
                let pieces = [Interval::up_to(gap.lower), Interval::starting_at(gap.upper)];
                match pieces.map(|piece| piece.overlap(side)) {
                    [Some(_), Some(_)] => {
                        bail!("`side` needs H0 to lie in the gap that H1 leaves")
                    }
                    [lower, upper] => lower.or(upper),
                }
            }
        };
        Ok(Hypothesis {
            region: Region::Within(kept.context("H1 has nothing on that side of H0")?),
            ..h1
        })
    }
}
