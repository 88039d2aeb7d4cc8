//! One row of a batch as a test.

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use deciban::{Evidence, Hypothesis, Summary};

use super::cells::Cells;
use super::schema::{Field, Schema};
use crate::analysis::{Interpretation, PriorArgs, Side};
use crate::input::{Excerpt, Row};
use crate::notation;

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
