//! From measurements to the statistic of a test.

use deciban::{Error, PairedVariances, Pairs, Sample};

use super::Data;
use crate::input::Observation;

/// A test that is being fed measurements.
#[derive(Clone)]
pub enum Accumulator {
    OneMean {
        sample: Sample,
        mu: f64,
    },
    PairedMeans {
        pairs: Pairs,
        mu: f64,
    },
    TwoMeans {
        groups: [Sample; 2],
        mu: f64,
    },
    Correlation(Pairs),
    PairedVariances {
        pairs: PairedVariances,
        /// Whether to leave heavy tails uncorrected.
        classic: bool,
    },
    /// The one test that has to keep its values.
    TwoVariances([Vec<f64>; 2]),
}

impl Accumulator {
    pub fn add(&mut self, observation: Observation) -> Result<(), Error> {
        match (self, observation) {
            (Self::OneMean { sample, .. }, [Some(x), _]) => sample.push(x)?,
            (Self::PairedMeans { pairs, .. } | Self::Correlation(pairs), [Some(x), Some(y)]) => {
                pairs.push(x, y)?
            }
            (Self::PairedVariances { pairs, .. }, [Some(x), Some(y)]) => pairs.push(x, y)?,
            (Self::TwoMeans { groups, .. }, _) => {
                groups
                    .iter_mut()
                    .zip(observation)
                    .try_for_each(|(group, value)| value.map_or(Ok(()), |v| group.push(v)))?;
            }
            (Self::TwoVariances(groups), _) => {
                groups.iter_mut().zip(observation).for_each(|(group, value)| group.extend(value));
            }
            _ => {}
        }
        Ok(())
    }

    /// The number of values or pairs, and that of a second group.
    pub fn sizes(&self) -> (u64, Option<u64>) {
        match self {
            Self::OneMean { sample, .. } => (sample.count(), None),
            Self::PairedMeans { pairs, .. } | Self::Correlation(pairs) => (pairs.x().count(), None),
            Self::PairedVariances { pairs, .. } => (pairs.pairs().x().count(), None),
            Self::TwoMeans { groups: [x, y], .. } => (x.count(), Some(y.count())),
            Self::TwoVariances([x, y]) => (x.len() as u64, Some(y.len() as u64)),
        }
    }

    /// The likelihood so far. Of two groups, the second is taken from the first unless `reversed`.
    pub fn data(&self, reversed: bool) -> Result<Data, Error> {
        let (first, second) = if reversed { (1, 0) } else { (0, 1) };
        Ok(match self {
            Self::OneMean { sample, mu } => Data::T(sample.t_against(*mu)?),
            Self::PairedMeans { pairs, mu } => Data::T(pairs.t_against(*mu)?),
            Self::TwoMeans { groups, mu } => {
                Data::T(groups[first].t_between(&groups[second], *mu)?)
            }
            Self::Correlation(pairs) => Data::Correlation(pairs.correlation()?),
            Self::PairedVariances { pairs, classic: true } => {
                Data::Correlation(pairs.pairs().variance_correlation()?)
            }
            Self::PairedVariances { pairs, .. } => Data::Correlation(pairs.test()?.preferred()),
            Self::TwoVariances(groups) => {
                let spreads =
                    [Sample::of_spread(&groups[first])?, Sample::of_spread(&groups[second])?];
                Data::T(spreads[0].t_between(&spreads[1], 0.0).map_err(|error| match error {
                    Error::Constant(_) => Error::Constant("the distances from the groups' medians"),
                    other => other,
                })?)
            }
        })
    }
}
