//! Choosing between the classic form of a test and the form corrected for a failed assumption.

use core::f64::consts::LN_2;
use core::fmt;

use crate::{Error, Evidence, Hypothesis, Likelihood, bayes_factor};

/// About one in forty samples that meet an assumption departs from it by more standard errors.
pub(super) const CLEAR_DEPARTURE: f64 = 2.0;

/// From this many values on, the classic form stands unless the departure is clear.
pub const LARGE_SAMPLE: u64 = 100;

/// What the classic form of a test assumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Assumption {
    /// Two groups have the same variance. Corrected by Welch's t.
    EqualVariances,
    /// Values, or the differences of pairs, are not skewed. Corrected by Hall's transformation.
    Symmetry,
    /// Pairs have tails no heavier than normal ones. Corrected by counting them as fewer pairs.
    NormalTails,
}

/// How well some data meet an [`Assumption`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Check {
    /// The assumption.
    pub assumption: Assumption,
    /// The larger sd over the smaller, the skewness, or the variance inflation.
    pub measure: f64,
    /// The size of `measure` beyond which the data [fail](Self::fails) the check.
    pub limit: f64,
    /// How many standard errors `measure` is from what normal data with equal variances give.
    pub departure: f64,
    /// The number of values or pairs, or the size of the smaller group.
    pub n: u64,
}

/// One of the two [`Forms`] of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Form {
    /// The test as JASP and R's BayesFactor make it.
    Classic,
    /// The test that allows for the assumption's failure.
    Corrected,
}

/// The likelihood of some raw data in both forms.
///
/// ```
/// use deciban::{Form, Hypothesis, Sample, TStatistic};
///
/// let (few, many) = (Sample::from_summary(10, 2.0, 4.0)?, Sample::from_summary(100, 0.0, 1.0)?);
/// let forms = few.compare_means(&many, 0.0)?;
/// let (form, evidence) = forms.choose(&Hypothesis::point(0.0), &TStatistic::DEFAULT_H1)?;
/// assert!(form == Form::Corrected && evidence.bf10() < 3.0);
/// # Ok::<(), deciban::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Forms<L> {
    /// The likelihood if the assumption holds.
    pub classic: L,
    /// The likelihood that allows for what the data show.
    pub corrected: L,
    /// What they show.
    pub check: Check,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Classic { "classic" } else { "corrected" })
    }
}

impl Check {
    /// Whether the data clearly break the assumption.
    pub fn fails(&self) -> bool {
        self.departure > CLEAR_DEPARTURE
    }

    /// Whether the data break the assumption, or are too few to support it.
    ///
    /// The departure that is tolerated rises with n, up to a clear one at [`LARGE_SAMPLE`].
    pub fn is_in_doubt(&self) -> bool {
        // Set by simulation, to hold the rates in the manual. A few pairs from a heavy-tailed
        // population usually look normal, so they get no benefit of the doubt.
        let least = if self.assumption == Assumption::NormalTails { -2.0 } else { 1.0 };
        let share = self.n.min(LARGE_SAMPLE) as f64 / LARGE_SAMPLE as f64;
        self.departure > least + share * (CLEAR_DEPARTURE - least)
    }
}

impl<L> Forms<L> {
    /// The likelihood in one form.
    pub fn get(&self, form: Form) -> &L {
        if form == Form::Classic { &self.classic } else { &self.corrected }
    }

    /// The same forms in another type.
    pub fn map<M>(self, convert: impl Fn(L) -> M) -> Forms<M> {
        let Self { classic, corrected, check } = self;
        Forms { classic: convert(classic), corrected: convert(corrected), check }
    }

    /// [`choose`](Self::choose), where `weigh` gives the Bayes factor of a form.
    pub fn choose_by(
        &self,
        weigh: impl Fn(&L) -> Result<Evidence, Error>,
    ) -> Result<(Form, Evidence), Error> {
        let classic = weigh(&self.classic)?;
        if !self.check.is_in_doubt() {
            return Ok((Form::Classic, classic));
        }
        let corrected = weigh(&self.corrected)?;
        let gap = classic.ln_bf10() - corrected.ln_bf10();
        // Welch's t is a test in its own right. The other corrections only ever weaken a test.
        let misleads = self.check.assumption == Assumption::EqualVariances
            || (gap > 0.0) == (classic.ln_bf10() > 0.0);
        Ok(if misleads && gap.abs() > LN_2 {
            (Form::Corrected, corrected)
        } else {
            (Form::Classic, classic)
        })
    }
}

impl<L: Likelihood> Forms<L> {
    /// The form to report, with its Bayes factor.
    ///
    /// That is the classic one, unless its assumption [is in doubt](Check::is_in_doubt) and it
    /// overstates the corrected evidence more than twofold. With unequal variances, understating
    /// it counts too.
    pub fn choose(&self, h0: &Hypothesis, h1: &Hypothesis) -> Result<(Form, Evidence), Error> {
        self.choose_by(|likelihood| bayes_factor(likelihood, h0, h1))
    }
}
