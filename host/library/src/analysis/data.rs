//! The likelihood of any of the tests, behind one type.

use deciban::{
    Binomial, Classical, Correlation, Error, Estimate, Evidence, Form, Forms, Hypothesis, Interval,
    Posterior, TStatistic, TwoProportions, bayes_factor,
};

use super::Hypotheses;

#[derive(Clone, Copy, Debug)]
pub enum Data {
    Binomial(Binomial),
    Estimate(Estimate),
    T(TStatistic),
    Correlation(Correlation),
    Proportions(TwoProportions),
}

/// A test's likelihood, in two forms if its data can show that an assumption fails.
#[derive(Clone, Copy, Debug)]
pub enum Likelihoods {
    One(Data),
    Two {
        forms: Forms<Data>,
        /// Whether the classic form was asked for.
        is_classic: bool,
    },
}

impl From<Data> for Likelihoods {
    fn from(data: Data) -> Self {
        Self::One(data)
    }
}

impl Likelihoods {
    pub fn classic(&self) -> &Data {
        match self {
            Self::One(data) => data,
            Self::Two { forms, .. } => forms.get(Form::Classic),
        }
    }

    /// The form to report, and its Bayes factor.
    pub fn weigh(&self, Hypotheses { h0, h1 }: &Hypotheses) -> Result<(&Data, Evidence), Error> {
        let Self::Two { forms, is_classic: false } = self else {
            return Ok((self.classic(), self.classic().evidence(h0, h1)?));
        };
        let (form, evidence) = forms.choose_by(|data| data.evidence(h0, h1))?;
        Ok((forms.get(form), evidence))
    }
}

impl Data {
    pub fn estimate_with(value: f64, standard_error: f64, df: Option<f64>) -> Result<Self, Error> {
        let normal = || Estimate::normal(value, standard_error);
        df.map_or_else(normal, |df| Estimate::student(value, standard_error, df))
            .map(Self::Estimate)
    }

    pub fn t_with(t: f64, n: u64, n2: Option<u64>) -> Result<Self, Error> {
        n2.map_or_else(|| TStatistic::one_sample(t, n), |n2| TStatistic::two_sample(t, n, n2))
            .map(Self::T)
    }

    /// From the successes and trials of each group.
    pub fn proportions([first, second]: [[u64; 2]; 2]) -> Result<Self, Error> {
        TwoProportions::new(first[0], first[1], second[0], second[1]).map(Self::Proportions)
    }

    /// What the hypotheses are about.
    pub fn parameter(&self) -> &'static str {
        match self {
            Self::Binomial(_) => "rate",
            Self::Estimate(_) => "effect",
            Self::T(_) => "standardised effect",
            Self::Correlation(_) => "correlation",
            Self::Proportions(_) => "log odds ratio",
        }
    }

    /// The figure that sums the data up, and its name.
    pub fn statistic(&self) -> (&'static str, f64) {
        match self {
            Self::T(data) => ("t", data.t()),
            Self::Correlation(data) => ("r", data.estimate()),
            other => ("estimate", other.likelihood().estimate()),
        }
    }

    pub fn likelihood(&self) -> &dyn Classical {
        match self {
            Self::Binomial(data) => data,
            Self::Estimate(data) => data,
            Self::T(data) => data,
            Self::Correlation(data) => data,
            Self::Proportions(data) => data,
        }
    }

    pub fn range(&self) -> Interval {
        self.likelihood().range()
    }

    pub fn evidence(&self, h0: &Hypothesis, h1: &Hypothesis) -> Result<Evidence, Error> {
        bayes_factor(self.likelihood(), h0, h1)
    }

    /// What is believed about the parameter under `hypothesis` after the data.
    pub fn posterior(&self, hypothesis: &Hypothesis) -> Result<Posterior<'_>, Error> {
        Posterior::new(self.likelihood(), hypothesis)
    }

    /// The same before the data.
    pub fn prior(&self, hypothesis: &Hypothesis) -> Result<Posterior<'static>, Error> {
        Posterior::before_data(hypothesis, self.range())
    }
}
