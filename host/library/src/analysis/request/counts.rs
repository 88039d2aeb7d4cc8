//! The tests of rates.

use anyhow::{Context, Result, bail};
use deciban::Binomial;

use super::{Given, Test};
use crate::analysis::{Counted, Data, HistoryOptions, Likelihoods, LogTest, Options, Origin};
use crate::arguments::{Value, kinds, request};
use crate::input::{
    Column, Criterion, DataSource, Excerpt, LogRequest, Name, ResultOptions, Selection,
};

request! {
    /// Successes in trials, as figures or in a log.
    pub struct Counts {
        /// A log of results, or - for standard input
        file: Option<DataSource> = input(),
        /// How many trials succeeded; with a `file`, the column of such counts
        successes: Option<CountOrColumn> = value("K", CountOrColumn::parse).needs("trials"),
        /// How many trials there were; with a `file`, the column of such counts
        trials: Option<CountOrColumn> = value("N", CountOrColumn::parse).needs("successes"),
        /// Which results of a log the rate is about [default: passes]
        count: Counted = choice::<Counted>().excludes("successes"),
        /// The columns of counts are running totals
        cumulative: bool = flag().needs("file successes"),
        /// Only this one of the two columns is a running total
        running_total: Option<Column> = name::<Column>("COL").needs("file successes").excludes("cumulative"),
        /// Only the rows of this lot, in a log that names lots
        lot: Option<String> = name::<String>("NAME").needs("file"),
        results: ResultOptions = part().under("Reading the log").excludes("successes"),
        selection: Selection = part().under("Choosing rows").needs("file"),
        history: HistoryOptions = part().under("Sequential analysis of a file").needs("file"),
    }
}

request! {
    /// The test of one rate.
    pub struct BinomialRequest {
        counts: Counts = part(),
        options: Options = part(),
    }
}

request! {
    /// The test of two rates.
    pub struct ProportionsRequest {
        counts: Counts = part(),
        /// The successes of the second group
        successes2: Option<u64> = count("K").needs("successes trials2").excludes("file"),
        /// The trials of the second group
        trials2: Option<u64> = count("N").needs("successes2").excludes("file"),
        /// The column that splits a `file` in two groups: first and second, in sorted order
        group: Option<Column> = name::<Column>("COL").needs("file"),
        options: Options = part(),
    }
}

/// A count, which beside a file is the number of a column; or the name of a column.
#[derive(Clone, Debug)]
pub enum CountOrColumn {
    Count(u64),
    Name(String),
}

impl CountOrColumn {
    fn parse(value: Value<'_>) -> Result<Self> {
        match (kinds::to_count(value), value) {
            (Err(_), Value::Text(name)) => Ok(Self::Name(name.trim().into())),
            (count, _) => count.map(Self::Count),
        }
    }

    fn count(&self, argument: &str) -> Result<u64> {
        match self {
            Self::Count(count) => Ok(*count),
            Self::Name(text) => bail!("`{argument}`: {} is not a whole number", Excerpt::of(text)),
        }
    }

    fn column(&self) -> Column {
        match self {
            Self::Count(number) => Column::Number(*number as usize),
            Self::Name(name) => Column::Name(name.clone()),
        }
    }
}

impl Counts {
    fn figures(&self) -> Result<[u64; 2]> {
        let (successes, trials) = (self.successes.as_ref().zip(self.trials.as_ref()))
            .context("give a `file`, or `successes` and `trials`")?;
        Ok([successes.count("successes")?, trials.count("trials")?])
    }

    /// With a `group`, the test compares two rates.
    fn log<'a>(&'a self, source: &'a DataSource, group: Option<Column>) -> Given<'a> {
        let mut request = LogRequest {
            lot: self.lot.clone(),
            each: group,
            running_total: self.running_total.clone(),
            ..self.results.request()
        };
        // A log of batches has a column that is counted, which it calls failures.
        if let Some((successes, trials)) = self.successes.as_ref().zip(self.trials.as_ref()) {
            let (failures, trials) = (successes.column(), trials.column());
            request.criterion = Criterion::Counts { failures, trials, cumulative: self.cumulative };
        }
        let test = LogTest { request, counted: self.count, selection: self.selection.clone() };
        Given::Log(test.into(), source, &self.history)
    }
}

impl Test for BinomialRequest {
    const NAME: &str = "binomial";

    fn options(&self) -> &Options {
        &self.options
    }

    fn given(&self) -> Result<Given<'_>> {
        if let Some(source) = &self.counts.file {
            return Ok(self.counts.log(source, None));
        }
        let [successes, trials] = self.counts.figures()?;
        Ok(Given::Figures(Data::Binomial(Binomial::new(successes, trials)?).into()))
    }

    fn origin(&self, _: &Likelihoods) -> Origin {
        let [successes, trials] = self.counts.figures().unwrap_or_default();
        Origin::new(format!("{successes} of {trials}"))
            .with("successes", successes)
            .with("trials", trials)
    }
}

impl ProportionsRequest {
    fn figures(&self) -> Result<[[u64; 2]; 2]> {
        let second = self.successes2.zip(self.trials2);
        let second = second.context("give a `file`, or the counts of both groups")?;
        Ok([self.counts.figures()?, second.into()])
    }
}

impl Test for ProportionsRequest {
    const NAME: &str = "proportions";

    fn options(&self) -> &Options {
        &self.options
    }

    fn given(&self) -> Result<Given<'_>> {
        let Some(source) = &self.counts.file else {
            return Ok(Given::Figures(Data::proportions(self.figures()?)?.into()));
        };
        let group =
            self.group.clone().context("say with `group` which column has the two groups")?;
        Ok(self.counts.log(source, Some(group)))
    }

    fn origin(&self, _: &Likelihoods) -> Origin {
        let [first, second] = self.figures().unwrap_or_default();
        let groups = [(Name::Word("first"), first), (Name::Word("second"), second)];
        Origin::of_proportions("the first rate against the second".into(), groups)
    }
}
