//! One row of a batch as a test.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use deciban::{Binomial, Correlation, Evidence, Hypothesis, Summary};

use crate::analysis::{Data, Interpretation, Likelihoods, PriorArgs, Side};
use crate::commands::measurements::{FileArgs, Test};
use crate::input::{Column, Excerpt, Numbers, Row, Table};
use crate::notation;

/// The options that a column can stand for.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[clap(rename_all = "snake_case")]
enum Field {
    Test,
    Successes,
    Trials,
    Estimate,
    Se,
    Df,
    T,
    R,
    N,
    N2,
    H0,
    H1,
    Side,
    Scale,
    PriorOdds,
    Level,
    File,
    X,
    Y,
    Group,
    Paired,
    Independent,
    Classic,
    Mu,
}

/// Where each option is in a file.
pub struct Schema {
    pub header: Row,
    columns: [Option<usize>; Field::Mu as usize + 1],
    numbers: Numbers,
}

impl Schema {
    pub fn of(table: &Table) -> Result<Self> {
        let header = table.header().cloned().unwrap_or_default();
        let mut columns = [None; _];
        for (column, name) in header.cells().enumerate() {
            if let Ok(field) =
                Field::from_str(&name.trim_start_matches('-').replace(['-', ' '], "_"), true)
            {
                let earlier = columns[field as usize].replace(column);
                ensure!(earlier.is_none(), "{} has several columns named {name:?}", table.name());
            } else if let Some(field) = Field::nearly(&name) {
                // As an unknown column it would pass through, and the test would go without it.
                bail!(
                    "{}, line {}, column {}: {} is not quite the option {}; rename it",
                    table.name(),
                    header.line,
                    column + 1,
                    Excerpt::of(&name),
                    field.name()
                );
            }
        }
        Ok(Self { header, columns, numbers: table.numbers() })
    }
}

pub struct RowResult {
    pub evidence: Evidence,
    pub details: Option<Box<Details>>,
}

pub struct Details {
    pub reading: Interpretation,
    pub posterior: Summary,
    pub p_value: Option<f64>,
}

pub struct Evaluator<'a> {
    schema: &'a Schema,
    is_full: bool,
    /// The last H0 and H1 with their text, since rows tend to repeat them.
    recent: [Option<(Vec<u8>, Hypothesis)>; 2],
}

impl<'a> Evaluator<'a> {
    pub fn new(schema: &'a Schema, is_full: bool) -> Self {
        Self { schema, is_full, recent: [None, None] }
    }

    pub fn evaluate(&mut self, row: &Row) -> Result<RowResult> {
        self.test(Cells { schema: self.schema, row }).with_context(|| format!("line {}", row.line))
    }

    fn test(&mut self, cells: Cells<'_>) -> Result<RowResult> {
        let likelihoods = cells.data()?;
        let priors = PriorArgs {
            h0: self.hypothesis(cells, Field::H0)?,
            h1: self.hypothesis(cells, Field::H1)?,
            side: cells.parse(Field::Side, |text| {
                Side::from_str(text, true)
                    .map_err(|_| anyhow!("{} is neither greater nor less", Excerpt::of(text)))
            })?,
            scale: cells.parse(Field::Scale, |text| text.replace(',', ".").parse())?,
        };
        let hypotheses = priors.resolve(likelihoods.classic())?;
        let (data, evidence) = likelihoods.weigh(&hypotheses)?;
        let details = || {
            anyhow::Ok(Box::new(Details {
                reading: Interpretation::new(
                    evidence,
                    cells.number(Field::PriorOdds)?.unwrap_or(1.0),
                )?,
                posterior: data
                    .posterior(&hypotheses.h1)?
                    .summary(cells.number(Field::Level)?.unwrap_or(0.95))?,
                p_value: hypotheses.p_value(data)?,
            }))
        };
        Ok(RowResult { evidence, details: self.is_full.then(details).transpose()? })
    }

    fn hypothesis(&mut self, cells: Cells<'_>, field: Field) -> Result<Option<Hypothesis>> {
        let (recent, bytes) =
            (&mut self.recent[usize::from(field == Field::H1)], cells.bytes(field));
        if let Some((_, hypothesis)) = recent.as_ref().filter(|(text, _)| text == bytes) {
            return Ok(Some(*hypothesis));
        }
        let parsed = cells.parse(field, |text| match text.contains('(') {
            true => notation::hypothesis(text),
            false => Ok(Hypothesis::point(cells.schema.numbers.number(text)?)),
        })?;
        if let Some(hypothesis) = parsed {
            *recent = Some((bytes.to_vec(), hypothesis));
        }
        Ok(parsed)
    }
}

#[derive(Clone, Copy)]
struct Cells<'a> {
    schema: &'a Schema,
    row: &'a Row,
}

impl<'a> Cells<'a> {
    fn data(self) -> Result<Likelihoods> {
        let number = |field| self.required(field, self.number(field)?);
        let count = |field| self.required(field, self.count(field)?);
        let is_raw =
            |statistic| self.bytes(statistic).is_empty() && !self.bytes(Field::File).is_empty();
        let is = |name: &str| self.bytes(Field::Test).eq_ignore_ascii_case(name.as_bytes());
        let data: Result<Data> = if is("ttest") && !is_raw(Field::T) {
            Ok(Data::t_with(number(Field::T)?, count(Field::N)?, self.count(Field::N2)?)?)
        } else if is("correlation") && !is_raw(Field::R) {
            Ok(Data::Correlation(Correlation::new(number(Field::R)?, count(Field::N)?)?))
        } else if is("binomial") {
            Ok(Data::Binomial(Binomial::new(count(Field::Successes)?, count(Field::Trials)?)?))
        } else if is("normal") {
            Ok(Data::estimate_with(
                number(Field::Estimate)?,
                number(Field::Se)?,
                self.number(Field::Df)?,
            )?)
        } else {
            return self.data_from_file(&self.text(Field::Test).to_lowercase());
        };
        Ok(data?.into())
    }

    fn data_from_file(self, name: &str) -> Result<Likelihoods> {
        let column = |field| self.parse(field, |text| Ok(text.parse::<Column>()?));
        let (paired, group) = (self.flag(Field::Paired)?, column(Field::Group)?);
        let test = match name {
            "ttest" => Test::Means {
                paired,
                group: group.as_ref(),
                mu: self.number(Field::Mu)?.unwrap_or(0.0),
                classic: self.flag(Field::Classic)?,
            },
            "correlation" => Test::Correlation,
            "variances" if paired && self.flag(Field::Classic)? => Test::ClassicPairedVariances,
            "variances" if paired != self.flag(Field::Independent)? => {
                Test::Variances { paired, group: group.as_ref() }
            }
            "variances" => bail!("variances are either `paired` or `independent`"),
            other => bail!(
                "the tests are binomial, normal, ttest, correlation and variances, not {}",
                Excerpt::of(other)
            ),
        };
        let file = self.parse(Field::File, |text| Ok(text.into()))?;
        let file =
            FileArgs { file, x: column(Field::X)?, y: column(Field::Y)?, ..FileArgs::default() };
        ensure!(self.bytes(Field::File) != b"-", "a row cannot read standard input");
        let (accumulator, observations) = file.open(test)?;
        Ok(accumulator.read(observations, None)?.0)
    }

    fn bytes(self, field: Field) -> &'a [u8] {
        // R writes NA for an empty cell.
        let cell = self.schema.columns[field as usize].map(|column| self.row.bytes(column));
        cell.filter(|cell| *cell != b"NA").unwrap_or_default()
    }

    fn text(self, field: Field) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(field))
    }

    fn parse<T>(self, field: Field, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        if self.bytes(field).is_empty() {
            return Ok(None);
        }
        parse(&self.text(field)).map(Some).with_context(|| format!("column {}", field.name()))
    }

    fn number(self, field: Field) -> Result<Option<f64>> {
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

impl Field {
    /// The option from which `name` differs only in punctuation or a plural.
    fn nearly(name: &str) -> Option<Self> {
        let bare = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = bare(name);
        let is_meant = |field: &Self| {
            let own = bare(&field.name());
            own == name || own.len() > 3 && own.trim_end_matches('s') == name.trim_end_matches('s')
        };
        Self::value_variants().iter().copied().find(is_meant)
    }

    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}
