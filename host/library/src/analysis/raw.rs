//! From measurements to the likelihood of a test.

use deciban::{Error, OneMean, PairedMeans, PairedVariances, Pairs, Sample};

use super::{Data, Likelihoods};
use crate::input::Observation;

/// A test of measurements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawTest {
    OneMean { mu: f64 },
    PairedMeans { mu: f64 },
    TwoMeans { mu: f64 },
    Correlation,
    PairedVariances,
    TwoVariances,
}

/// A test that is being fed measurements.
#[derive(Clone)]
pub struct Accumulator {
    test: RawTest,
    /// Whether to leave a failed assumption uncorrected.
    is_classic: bool,
    state: State,
}

#[derive(Clone)]
enum State {
    OneMean(OneMean),
    PairedMeans(PairedMeans),
    TwoMeans([Sample; 2]),
    Correlation(Pairs),
    PairedVariances(PairedVariances),
    /// The one test that has to keep its values.
    TwoVariances([Sample; 2], [Vec<f64>; 2]),
}

impl RawTest {
    /// Whether the two values of an observation belong together.
    pub fn is_paired(self) -> bool {
        matches!(self, Self::PairedMeans { .. } | Self::Correlation | Self::PairedVariances)
    }

    fn mu(self) -> f64 {
        match self {
            Self::OneMean { mu } | Self::PairedMeans { mu } | Self::TwoMeans { mu } => mu,
            _ => 0.0,
        }
    }
}

impl Accumulator {
    pub fn new(test: RawTest, is_classic: bool) -> Self {
        let state = match test {
            RawTest::OneMean { .. } => State::OneMean(OneMean::new()),
            RawTest::PairedMeans { .. } => State::PairedMeans(PairedMeans::new()),
            RawTest::TwoMeans { .. } => State::TwoMeans(Default::default()),
            RawTest::Correlation => State::Correlation(Pairs::new()),
            RawTest::PairedVariances => State::PairedVariances(PairedVariances::new()),
            RawTest::TwoVariances => State::TwoVariances(Default::default(), Default::default()),
        };
        Self { test, is_classic, state }
    }

    pub fn test(&self) -> RawTest {
        self.test
    }

    pub fn add(&mut self, observation: Observation) -> Result<(), Error> {
        let add_to = |groups: &mut [Sample; 2]| {
            let mut values = groups.iter_mut().zip(observation);
            values.try_for_each(|(group, value)| value.map_or(Ok(()), |value| group.push(value)))
        };
        match (&mut self.state, observation) {
            (State::OneMean(values), [Some(x), _]) => values.push(x),
            (State::PairedMeans(pairs), [Some(x), Some(y)]) => pairs.push(x, y),
            (State::Correlation(pairs), [Some(x), Some(y)]) => pairs.push(x, y),
            (State::PairedVariances(pairs), [Some(x), Some(y)]) => pairs.push(x, y),
            (State::TwoMeans(groups), _) => add_to(groups),
            (State::TwoVariances(groups, kept), _) => {
                add_to(groups)?;
                kept.iter_mut().zip(observation).for_each(|(kept, value)| kept.extend(value));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The first variable or group, and the second if the test has one.
    pub fn samples(&self) -> (Sample, Option<Sample>) {
        let both = |pairs: &Pairs| (*pairs.x(), Some(*pairs.y()));
        match &self.state {
            State::OneMean(values) => (*values.sample(), None),
            State::PairedMeans(pairs) => both(pairs.pairs()),
            State::Correlation(pairs) => both(pairs),
            State::PairedVariances(pairs) => both(pairs.pairs()),
            State::TwoMeans([x, y]) | State::TwoVariances([x, y], _) => (*x, Some(*y)),
        }
    }

    /// The number of values or pairs, and that of a second group.
    pub fn sizes(&self) -> (u64, Option<u64>) {
        let (first, second) = self.samples();
        (first.count(), second.filter(|_| !self.test.is_paired()).map(|group| group.count()))
    }

    /// The test so far. Two groups are compared as first minus second, unless `reversed`.
    pub fn likelihoods(&self, reversed: bool) -> Result<Likelihoods, Error> {
        let (first, second) = if reversed { (1, 0) } else { (0, 1) };
        let mu = self.test.mu();
        let forms = match &self.state {
            State::OneMean(values) => values.test(mu)?.map(Data::T),
            State::PairedMeans(pairs) => pairs.test(mu)?.map(Data::T),
            State::TwoMeans(groups) => {
                groups[first].compare_means(&groups[second], mu)?.map(Data::T)
            }
            State::PairedVariances(pairs) => pairs.test()?.forms().map(Data::Correlation),
            State::Correlation(pairs) => return Ok(Data::Correlation(pairs.correlation()?).into()),
            State::TwoVariances(_, kept) => return levene(&kept[first], &kept[second]),
        };
        Ok(Likelihoods::Two { forms, is_classic: self.is_classic })
    }
}

fn levene(first: &[f64], second: &[f64]) -> Result<Likelihoods, Error> {
    match Sample::of_spread(first)?.t_between(&Sample::of_spread(second)?, 0.0) {
        Err(Error::Constant(_)) => Err(Error::Constant("the distances from the groups' medians")),
        other => Ok(Data::T(other?).into()),
    }
}
