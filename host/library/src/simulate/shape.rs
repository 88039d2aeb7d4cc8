//! The distributions from which measurements are drawn.

use std::f64::consts::E;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp1, StandardNormal, StudentT};

use crate::format::exact;
use crate::notation;

/// A distribution that has been shifted and scaled to mean 0 and sd 1.
#[derive(Clone, Copy)]
pub enum Shape {
    Normal,
    /// Waiting times, whose skewness is 2.
    Exponential,
    /// The exponential of a standard normal, whose skewness is 6.2.
    Lognormal,
    Student {
        df: f64,
        raw: StudentT<f64>,
    },
}

impl Shape {
    pub fn draw(&self, random: &mut ChaCha8Rng) -> f64 {
        match self {
            Self::Normal => StandardNormal.sample(random),
            Self::Exponential => Distribution::<f64>::sample(&Exp1, random) - 1.0,
            Self::Lognormal => (Self::Normal.draw(random).exp() - E.sqrt()) / (E * E - E).sqrt(),
            Self::Student { df, raw } => raw.sample(random) * (1.0 - 2.0 / df).sqrt(),
        }
    }

    /// Two values with correlation `r`: the second is a mixture of the first and a fresh one.
    pub fn draw_pair(&self, r: f64, random: &mut ChaCha8Rng) -> [f64; 2] {
        let first = self.draw(random);
        [first, r * first + (1.0 - r * r).sqrt() * self.draw(random)]
    }

    pub fn is_normal(&self) -> bool {
        matches!(self, Self::Normal)
    }
}

impl FromStr for Shape {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let student = |name: &str| {
            let df = notation::number(name.strip_prefix('t')?.trim_matches(['(', ')'])).ok()?;
            Some(Self::Student { df, raw: StudentT::new(df).ok().filter(|_| df > 2.0)? })
        };
        match text.trim().to_lowercase().as_str() {
            "normal" => Ok(Self::Normal),
            "exponential" => Ok(Self::Exponential),
            "lognormal" => Ok(Self::Lognormal),
            other => student(other).context(
                "the distributions are normal, exponential, lognormal, and t with more than 2 \
                 degrees of freedom, as in t5",
            ),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Normal => f.write_str("normal"),
            Self::Exponential => f.write_str("exponential"),
            Self::Lognormal => f.write_str("lognormal"),
            Self::Student { df, .. } => write!(f, "t{}", exact(*df)),
        }
    }
}
