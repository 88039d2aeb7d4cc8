//! The requests for a Bayes factor, one for each test.

mod counts;
mod measurements;

use anyhow::Result;
pub use counts::{BinomialRequest, CountOrColumn, Counts, ProportionsRequest};
use deciban::Evidence;
pub use measurements::{
    Columns, CorrelationRequest, NormalRequest, TTestRequest, VariancesRequest,
};

use super::{
    Analysis, Data, FileTest, HistoryOptions, Hypotheses, Likelihoods, LogTest, Options, Origin,
};
use crate::arguments::Request;
use crate::input::DataSource;

/// A request for a Bayes factor.
pub trait Test: Request {
    /// What the command, and the column `test` of a batch, call it.
    const NAME: &str;

    fn options(&self) -> &Options;

    fn given(&self) -> Result<Given<'_>>;

    /// Describes data that were given as figures.
    fn origin(&self, likelihoods: &Likelihoods) -> Origin;

    /// The Bayes factor, with all that helps to read it.
    fn analyse(&self) -> Result<Analysis> {
        let options = self.options();
        let mut sequential = None;
        let (likelihoods, origin) = match self.given()? {
            Given::Figures(likelihoods) => (likelihoods, self.origin(&likelihoods)),
            Given::Measurements(test, source, history) => {
                sequential = history.start(&options.priors)?;
                test.read(source.open()?, sequential.as_mut())?
            }
            Given::Log(test, source, history) => {
                sequential = history.start(&options.priors)?;
                let (data, origin) = test.read(source.open()?, sequential.as_mut())?;
                (data.into(), origin)
            }
        };
        Ok(Analysis { sequential, ..Analysis::new(likelihoods, origin, options)? })
    }

    /// The Bayes factor alone, which is far quicker.
    #[inline]
    fn weigh(&self) -> Result<Weighed> {
        let likelihoods = match self.given()? {
            Given::Figures(likelihoods) => likelihoods,
            Given::Measurements(test, source, _) => test.likelihoods(source.open()?)?,
            Given::Log(test, source, _) => test.read(source.open()?, None)?.0.into(),
        };
        let hypotheses = self.options().priors.resolve(likelihoods.classic())?;
        let (&data, evidence) = likelihoods.weigh(&hypotheses)?;
        Ok(Weighed { evidence, data, hypotheses })
    }
}

/// The form in which a request has its data.
pub enum Given<'a> {
    Figures(Likelihoods),
    Measurements(Box<FileTest>, &'a DataSource, &'a HistoryOptions),
    Log(Box<LogTest>, &'a DataSource, &'a HistoryOptions),
}

/// A Bayes factor, and what it is of.
pub struct Weighed {
    pub evidence: Evidence,
    pub data: Data,
    pub hypotheses: Hypotheses,
}
