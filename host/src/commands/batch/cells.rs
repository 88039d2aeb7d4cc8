//! The cells of one row of a batch, as options and as the data of a test.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use deciban::{Binomial, Correlation};

use super::schema::{Field, Schema};
use crate::analysis::{Counted, Data, FileTest, Likelihoods, LogTest, Question, Reported};
use crate::input::{Column, Criterion, Excerpt, Input, LogRequest, Row, Selection};

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub schema: &'a Schema,
    pub row: &'a Row,
}

impl<'a> Cells<'a> {
    pub fn data(self) -> Result<Likelihoods> {
        let number = |field| self.required(field, self.number(field)?);
        let count = |field| self.required(field, self.count(field)?);
        let has = |field| !self.bytes(field).is_empty();
        let is_raw = |statistic| !has(statistic) && has(Field::File);
        let is = |name: &str| self.bytes(Field::Test).eq_ignore_ascii_case(name.as_bytes());
        let data = if is("ttest") && !has(Field::T) && !has(Field::File) && has(Field::Mean) {
            return self.test_reported_means();
        } else if is("ttest") && !is_raw(Field::T) {
            Data::t_with(number(Field::T)?, count(Field::N)?, self.count(Field::N2)?)?
        } else if is("correlation") && !is_raw(Field::R) {
            Data::Correlation(Correlation::new(number(Field::R)?, count(Field::N)?)?)
        } else if is("binomial") && !is_raw(Field::Successes) {
            Data::Binomial(Binomial::new(count(Field::Successes)?, count(Field::Trials)?)?)
        } else if is("proportions") && !is_raw(Field::Successes) {
            let first = [count(Field::Successes)?, count(Field::Trials)?];
            Data::proportions([first, [count(Field::Successes2)?, count(Field::Trials2)?]])?
        } else if is("normal") {
            let df = self.number(Field::Df)?;
            Data::estimate_with(number(Field::Estimate)?, number(Field::Se)?, df)?
        } else if is("binomial") || is("proportions") {
            self.test_log(is("proportions"))?
        } else {
            return self.test_measurements(&self.text(Field::Test).to_lowercase());
        };
        Ok(data.into())
    }

    fn test_reported_means(self) -> Result<Likelihoods> {
        let reported = |[n, mean, sd]: [Field; 3]| {
            anyhow::Ok(Reported {
                n: self.required(n, self.count(n)?)?,
                mean: self.required(mean, self.number(mean)?)?,
                sd: self.required(sd, self.number(sd)?)?,
            })
        };
        let second = [Field::N2, Field::Mean2, Field::Sd2];
        let has_second = second.iter().any(|&field| !self.bytes(field).is_empty());
        ensure!(
            !has_second || !self.flag(Field::Paired)?,
            "pairs need the mean and sd of their differences"
        );
        let second = has_second.then(|| reported(second)).transpose()?;
        let (mu, is_classic) = (self.number(Field::Mu)?.unwrap_or(0.0), self.flag(Field::Classic)?);
        Ok(reported([Field::N, Field::Mean, Field::Sd])?.test(second, mu, is_classic)?)
    }

    fn test_log(self, has_groups: bool) -> Result<Data> {
        let words = |field| self.parse(field, |word| Ok(word.to_owned())).map(Vec::from_iter);
        let group = || self.required(Field::Group, self.column(Field::Group)?);
        let request = LogRequest {
            column: self.column(Field::Column)?,
            criterion: Criterion::Words { pass: words(Field::Pass)?, fail: words(Field::Fail)? },
            each: has_groups.then(group).transpose()?,
            ..LogRequest::default()
        };
        let counted = self.parse(Field::Count, |text| {
            Counted::from_str(text, true)
                .map_err(|_| anyhow!("{} is neither passes nor failures", Excerpt::of(text)))
        })?;
        let (counted, selection) = (counted.unwrap_or_default(), Selection::default());
        Ok(LogTest { request, counted, selection }.read(self.input()?, None)?.0)
    }

    fn test_measurements(self, name: &str) -> Result<Likelihoods> {
        let paired = self.flag(Field::Paired)?;
        let question = match name {
            "ttest" => Question::Means { mu: self.number(Field::Mu)?.unwrap_or(0.0), paired },
            "correlation" => Question::Correlation,
            "variances" if paired != self.flag(Field::Independent)? => {
                Question::Variances { paired }
            }
            "variances" => bail!("variances are either `paired` or `independent`"),
            other => bail!(
                "the tests are binomial, proportions, normal, ttest, correlation and variances, not {}",
                Excerpt::of(other)
            ),
        };
        let test = FileTest {
            question,
            x: self.required(Field::X, self.column(Field::X)?)?,
            y: self.column(Field::Y)?,
            group: self.column(Field::Group)?,
            pair_by: self.column(Field::PairBy)?,
            is_classic: self.flag(Field::Classic)?,
            selection: Selection::default(),
        };
        test.likelihoods(self.input()?)
    }

    fn input(self) -> Result<Input> {
        ensure!(self.bytes(Field::File) != b"-", "a row cannot read standard input");
        let path = self.parse(Field::File, |text| Ok(PathBuf::from(text)))?;
        Ok(Input::open(&self.required(Field::File, path)?)?)
    }

    fn column(self, field: Field) -> Result<Option<Column>> {
        self.parse(field, |text| Ok(text.parse()?))
    }

    pub fn bytes(self, field: Field) -> &'a [u8] {
        // R writes NA for an empty cell.
        let cell = self.schema.columns[field as usize].map(|column| self.row.bytes(column));
        cell.filter(|cell| *cell != b"NA").unwrap_or_default()
    }

    fn text(self, field: Field) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(field))
    }

    pub fn parse<T>(self, field: Field, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        if self.bytes(field).is_empty() {
            return Ok(None);
        }
        parse(&self.text(field)).map(Some).with_context(|| format!("column {}", field.name()))
    }

    pub fn number(self, field: Field) -> Result<Option<f64>> {
        self.parse(field, |text| Ok(self.schema.numbers.number(text)?))
    }

    fn count(self, field: Field) -> Result<Option<u64>> {
        self.parse(field, |text| Ok(self.schema.numbers.count(text)?))
    }

    fn flag(self, field: Field) -> Result<bool> {
        let flag = self.parse(field, |text| match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => bail!("{} is neither true nor false", Excerpt::of(text)),
        });
        Ok(flag?.unwrap_or(false))
    }

    fn required<T>(self, field: Field, value: Option<T>) -> Result<T> {
        value.with_context(|| {
            format!("{} needs a value in the column {}", self.text(Field::Test), field.name())
        })
    }
}
