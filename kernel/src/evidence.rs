//! How to read a Bayes factor.

use core::f64::consts::LN_10;
use core::fmt;

use libm::exp;

use crate::error::{Error, require, require_positive};
use crate::numeric::elementary::ln;

/// Small samples give Bayes factors of exactly 3 or 10, which rounding must not leave short of
/// a threshold. This is a few rounding errors of such a logarithm.
const TIE: f64 = 2e-14;

/// A Bayes factor, kept as its logarithm, which is never NaN.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Evidence {
    ln_bf10: f64,
}

/// The hypothesis that predicted the data better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)]
pub enum Favoured {
    H0,
    H1,
}

/// The customary label of a Bayes factor or its inverse, whichever is above 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Strength {
    /// Below 3.
    Anecdotal,
    /// From 3.
    Moderate,
    /// From 10.
    Strong,
    /// From 30.
    VeryStrong,
    /// From 100.
    Extreme,
}

impl Evidence {
    /// The evidence with this natural logarithm of BF10.
    pub fn from_ln_bf10(ln_bf10: f64) -> Result<Self, Error> {
        require(!ln_bf10.is_nan(), "a log Bayes factor", "a number")?;
        Ok(Self { ln_bf10 })
    }

    /// The natural logarithm of BF10.
    pub fn ln_bf10(self) -> f64 {
        self.ln_bf10
    }

    /// The factor in favour of H1; infinite beyond 1.8e308.
    pub fn bf10(self) -> f64 {
        exp(self.ln_bf10)
    }

    /// The factor in favour of H0; infinite beyond 1.8e308.
    pub fn bf01(self) -> f64 {
        exp(-self.ln_bf10)
    }

    /// `10 log10(BF10)`.
    pub fn decibans(self) -> f64 {
        self.ln_bf10 * (10.0 / LN_10)
    }

    /// The same evidence with the hypotheses exchanged.
    pub fn swapped(self) -> Self {
        Self { ln_bf10: -self.ln_bf10 }
    }

    /// The posterior probability of H1, if it was `prior_odds` times as probable as H0 before.
    pub fn p_h1(self, prior_odds: f64) -> Result<f64, Error> {
        require_positive(prior_odds, "the prior odds")?;
        let ln_odds = self.ln_bf10 + ln(prior_odds);
        let smaller_odds = exp(-ln_odds.abs());
        Ok(if ln_odds < 0.0 { smaller_odds } else { 1.0 } / (1.0 + smaller_odds))
    }

    /// Whether BF10 is at least `threshold`.
    pub fn reaches(self, threshold: f64) -> bool {
        self.ln_bf10 >= ln(threshold) - TIE
    }

    /// The hypothesis favoured, unless the Bayes factor is 1.
    pub fn favours(self) -> Option<Favoured> {
        let side = if self.ln_bf10 > 0.0 { Favoured::H1 } else { Favoured::H0 };
        (self.ln_bf10.abs() > TIE).then_some(side)
    }

    /// How strongly it is favoured.
    pub fn strength(self) -> Strength {
        match (Self { ln_bf10: self.ln_bf10.abs() }) {
            size if size.reaches(100.0) => Strength::Extreme,
            size if size.reaches(30.0) => Strength::VeryStrong,
            size if size.reaches(10.0) => Strength::Strong,
            size if size.reaches(3.0) => Strength::Moderate,
            _ => Strength::Anecdotal,
        }
    }
}

impl Strength {
    /// The label in lower case, such as "very strong".
    pub const fn label(self) -> &'static str {
        match self {
            Self::Anecdotal => "anecdotal",
            Self::Moderate => "moderate",
            Self::Strong => "strong",
            Self::VeryStrong => "very strong",
            Self::Extreme => "extreme",
        }
    }
}

/// Such as "moderate evidence for H1".
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.favours() {
            Some(side) => write!(f, "{} evidence for {side}", self.strength()),
            None => f.write_str("no evidence"),
        }
    }
}

impl fmt::Display for Favoured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::H0 { "H0" } else { "H1" })
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}
