//! Which form of a test was used, beside the one that was not, and why.

use anyhow::Result;
use deciban::{Assumption, Check, Classical, Form};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Data, Hypotheses, Likelihoods};
use crate::format::{from_log, row, significant};

pub struct Correction {
    pub used: Form,
    /// The form that is used unless the classic one is asked for.
    pub default: Form,
    pub check: Check,
    pub classic: FormResult,
    pub corrected: FormResult,
}

#[derive(Serialize)]
pub struct FormResult {
    #[serde(flatten)]
    pub statistic: Statistic,
    pub ln_bf10: f64,
    pub bf10: f64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Statistic {
    T { t: f64, df: u64 },
    R { r: f64, n: u64 },
}

impl Correction {
    /// `None` for a test that has one form only.
    pub fn new(likelihoods: &Likelihoods, hypotheses: &Hypotheses) -> Result<Option<Self>> {
        let Likelihoods::Two { forms, is_classic } = likelihoods else { return Ok(None) };
        let weigh = |data: &Data| data.evidence(&hypotheses.h0, &hypotheses.h1);
        let result = |data: &Data| {
            let statistic = match data {
                Data::T(data) => Statistic::T { t: data.t(), df: data.df() },
                Data::Correlation(data) => Statistic::R { r: data.estimate(), n: data.n() },
                other => anyhow::bail!("a test of the {} has no correction", other.parameter()),
            };
            let evidence = weigh(data)?;
            Ok(FormResult { statistic, ln_bf10: evidence.ln_bf10(), bf10: evidence.bf10() })
        };
        let (default, _) = forms.choose_by(weigh)?;
        Ok(Some(Self {
            used: if *is_classic { Form::Classic } else { default },
            default,
            check: forms.check,
            classic: result(&forms.classic)?,
            corrected: result(&forms.corrected)?,
        }))
    }

    /// Both forms, unless the data give no reason to look at the corrected one.
    pub fn rows(&self) -> Vec<Vec<String>> {
        if self.default == Form::Classic && !self.check.fails() {
            return Vec::new();
        }
        let line = |form: Form, result: &FormResult| {
            let basis = match result.statistic {
                Statistic::T { t, df } => format!("t({df}) = {}", significant(t, 5)),
                Statistic::R { n, .. } => format!("{n} pairs"),
            };
            let mark = if form == self.used { " (used)" } else { "" };
            format!("BF10 {} from {basis}{mark}", from_log(result.ln_bf10, 5))
        };
        vec![
            row!["Classic", line(Form::Classic, &self.classic)],
            row!["Corrected", line(Form::Corrected, &self.corrected) + ": " + &self.finding()],
        ]
    }

    /// Why the two forms differ, if that decides between them.
    pub fn caution(&self) -> Option<String> {
        let (cause, remedy) = match self.check.assumption {
            Assumption::EqualVariances => ("The groups' variances differ", "is Welch's test"),
            Assumption::Symmetry => ("The data are skewed", "allows for the skew"),
            Assumption::NormalTails if self.check.fails() => {
                ("The data have heavier tails than normal data", "counts fewer pairs")
            }
            Assumption::NormalTails => {
                ("The pairs are too few to rule out heavy tails", "counts fewer pairs")
            }
        };
        let consequence = match self.used {
            Form::Classic => format!("The corrected result {remedy}; this is the classic one."),
            Form::Corrected => format!("This result {remedy}; `classic` gives the plain one."),
        };
        (self.default == Form::Corrected)
            .then(|| format!("{cause}, which can mislead the classic test. {consequence}"))
    }

    fn finding(&self) -> String {
        let measure = significant(self.check.measure, 3);
        match self.check.assumption {
            Assumption::EqualVariances => format!("one sd is {measure} times the other"),
            Assumption::Symmetry => format!("the skewness is {measure}"),
            Assumption::NormalTails => format!("the tails inflate r's variance {measure} times"),
        }
    }
}

/// The field `form`, and one that is named after the assumption.
impl Serialize for Correction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [name, fails, measure] = match self.check.assumption {
            Assumption::EqualVariances => ["spreads", "unequal", "sd_ratio"],
            Assumption::Symmetry => ["skew", "skewed", "skewness"],
            Assumption::NormalTails => ["tails", "heavy", "inflation"],
        };
        let details = json!({
            "used": self.used,
            fails: self.check.fails(),
            measure: self.check.measure,
            "limit": self.check.limit,
            "classic": self.classic,
            "corrected": self.corrected,
        });
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("form", &self.used)?;
        fields.serialize_entry(name, &details)?;
        fields.end()
    }
}
