//! One simulated study, from random numbers to its Bayes factor.

use anyhow::Result;
use deciban::{Evidence, LARGE_SAMPLE, Sample};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Binomial, ChiSquared, Distribution};

use super::{Scenario, Shape, Study, Test};
use crate::analysis::{Accumulator, Data, Likelihoods, RawTest};
use crate::input::Observation;

/// Draws the outcomes of a study that takes up to `n` observations.
pub struct Replicator<'a> {
    study: &'a Study,
    scenario: Scenario,
    n: u64,
    /// `None` if the observations have to be drawn one by one.
    statistic: Option<Statistic>,
}

/// The sampling distribution of what normal data reduce to, which costs the same at any n.
enum Statistic {
    Mean { effect: f64, standard_error: f64 },
    T { noncentrality: f64, df: f64, squares: ChiSquared<f64> },
    R { rho: f64, along: ChiSquared<f64>, across: ChiSquared<f64> },
    TwoSamples([NormalSample; 2]),
}

/// The sampling distribution of a mean and an sd.
struct NormalSample {
    n: u64,
    mean: f64,
    sd: f64,
    /// `None` for a single value.
    squares: Option<ChiSquared<f64>>,
}

impl<'a> Replicator<'a> {
    pub fn new(study: &'a Study, scenario: Scenario, n: u64) -> Result<Self> {
        // The corrections for skew and tails need every value. Large normal samples are seldom
        // corrected, so for them the classic statistic is drawn.
        let needs_values =
            matches!(scenario.test, Test::OneMean { .. } | Test::PairedVariances { .. })
                && !scenario.is_classic
                && n < LARGE_SAMPLE;
        let is_summarised = scenario.shape.is_normal() && study.stopping.is_none() && !needs_values;
        let statistic = if is_summarised { Statistic::of(scenario.test, n)? } else { None };
        Ok(Self { study, scenario, n, statistic })
    }

    pub fn draws_observations(&self) -> bool {
        self.statistic.is_none()
    }

    /// The evidence at the end of one study, and the n at which it ended.
    pub fn draw(&self, random: &mut ChaCha8Rng) -> Result<(Evidence, u64)> {
        match (&self.statistic, self.scenario.test) {
            (Some(statistic), _) => {
                let likelihoods = statistic.draw(self.scenario, self.n, random)?;
                Ok((self.study.weigh(&likelihoods)?, self.n))
            }
            (None, Test::Proportions { rate, rate2, n2 }) => self.count([rate, rate2], n2, random),
            (None, _) => self.measure(random),
        }
    }

    /// Runs one study to its end. `advance` draws the data from one look's n to the next.
    fn follow(
        &self,
        mut advance: impl FnMut(u64, u64) -> Result<Likelihoods>,
    ) -> Result<(Evidence, u64)> {
        let mut n = 0;
        loop {
            let look = self.study.next_look(n, self.n);
            let evidence = self.study.weigh(&advance(n, look)?)?;
            n = look;
            if n == self.n || self.study.verdict(evidence).is_some() {
                return Ok((evidence, n));
            }
        }
    }

    fn count(
        &self,
        rates: [f64; 2],
        n2: Option<u64>,
        random: &mut ChaCha8Rng,
    ) -> Result<(Evidence, u64)> {
        let mut counts = [[0; 2]; 2];
        self.follow(|_, look| {
            let sizes = [look, n2.unwrap_or(look)];
            for (([successes, trials], rate), size) in counts.iter_mut().zip(rates).zip(sizes) {
                *successes += Binomial::new(size - *trials, rate)?.sample(random);
                *trials = size;
            }
            Ok(Data::proportions(counts)?.into())
        })
    }

    fn measure(&self, random: &mut ChaCha8Rng) -> Result<(Evidence, u64)> {
        let Scenario { test, shape, is_classic } = self.scenario;
        let raw_test = match test {
            Test::TwoMeans { .. } => RawTest::TwoMeans { mu: 0.0 },
            Test::Correlation { .. } => RawTest::Correlation,
            Test::PairedVariances { .. } => RawTest::PairedVariances,
            Test::TwoVariances { .. } => RawTest::TwoVariances,
            _ => RawTest::OneMean { mu: 0.0 },
        };
        let mut accumulator = Accumulator::new(raw_test, is_classic);
        if let Test::TwoMeans { n2: Some(n2), .. } = test {
            (0..n2).try_for_each(|_| accumulator.add([None, Some(shape.draw(random))]))?;
        }
        self.follow(|n, look| {
            (n..look).try_for_each(|_| accumulator.add(self.observe(random)))?;
            Ok(match test {
                Test::Normal { effect, sd } => {
                    let noise = accumulator.samples().0.mean().unwrap_or(f64::NAN);
                    test.data(effect + sd * noise, look)?.into()
                }
                _ => accumulator.likelihoods(false)?,
            })
        })
    }

    /// In units of the last variable's sd, since no Bayes factor depends on the unit.
    fn observe(&self, random: &mut ChaCha8Rng) -> Observation {
        let Scenario { test, shape, .. } = self.scenario;
        match test {
            Test::Binomial { .. } | Test::Proportions { .. } | Test::Normal { .. } => {
                [Some(shape.draw(random)), None]
            }
            Test::OneMean { effect } => [Some(effect + shape.draw(random)), None],
            Test::TwoMeans { effect, sds, n2 } => {
                let (mean, sd) = first_group(effect, sds);
                [Some(mean + sd * shape.draw(random)), n2.is_none().then(|| shape.draw(random))]
            }
            Test::Correlation { r } => shape.draw_pair(r, random).map(Some),
            Test::PairedVariances { sd1, sd2, r } => {
                let [x, y] = shape.draw_pair(r, random);
                [sd1 / sd2 * x, y].map(Some)
            }
            Test::TwoVariances { sd1, sd2 } => {
                [sd1 / sd2 * shape.draw(random), shape.draw(random)].map(Some)
            }
        }
    }
}

/// The first group's mean and sd, where the second group has mean 0 and sd 1.
fn first_group(effect: f64, sds: Option<[f64; 2]>) -> (f64, f64) {
    let sd = sds.map_or(1.0, |[sd1, sd2]| sd1 / sd2);
    (effect * (sd * sd).midpoint(1.0).sqrt(), sd)
}

impl Statistic {
    fn of(test: Test, count: u64) -> Result<Option<Self>> {
        let (n, effect) = (count as f64, test.true_value());
        Ok(Some(match test {
            Test::Normal { sd, .. } => Self::Mean { effect, standard_error: sd / n.sqrt() },
            Test::OneMean { .. } => Self::T {
                noncentrality: effect * n.sqrt(),
                df: n - 1.0,
                squares: ChiSquared::new(n - 1.0)?,
            },
            Test::TwoMeans { sds, n2, .. } => Self::TwoSamples([
                NormalSample::new(count, first_group(effect, sds)),
                NormalSample::new(n2.unwrap_or(count), (0.0, 1.0)),
            ]),
            Test::Correlation { .. } | Test::PairedVariances { .. } => Self::R {
                rho: effect,
                along: ChiSquared::new(n - 1.0)?,
                across: ChiSquared::new(n - 2.0)?,
            },
            Test::Binomial { .. } | Test::Proportions { .. } | Test::TwoVariances { .. } => {
                return Ok(None);
            }
        }))
    }

    fn draw(&self, scenario: Scenario, n: u64, random: &mut ChaCha8Rng) -> Result<Likelihoods> {
        let statistic = match self {
            Self::Mean { effect, standard_error } => {
                effect + standard_error * Shape::Normal.draw(random)
            }
            Self::T { noncentrality, df, squares } => {
                (Shape::Normal.draw(random) + noncentrality) / (squares.sample(random) / df).sqrt()
            }
            // Bartlett's decomposition: the parts of y along x and across it.
            Self::R { rho, along, across } => {
                let (noise, z) = ((1.0 - rho * rho).sqrt(), Shape::Normal.draw(random));
                let along = rho * along.sample(random).sqrt() + noise * z;
                let r = along / (along * along + noise * noise * across.sample(random)).sqrt();
                // With three pairs, one draw in a hundred million rounds to a perfect correlation.
                r.clamp((-1f64).next_up(), 1f64.next_down())
            }
            Self::TwoSamples([first, second]) => {
                let forms = first.draw(random)?.compare_means(&second.draw(random)?, 0.0)?;
                let (forms, is_classic) = (forms.map(Data::T), scenario.is_classic);
                return Ok(Likelihoods::Two { forms, is_classic });
            }
        };
        Ok(scenario.test.data(statistic, n)?.into())
    }
}

impl NormalSample {
    fn new(n: u64, (mean, sd): (f64, f64)) -> Self {
        Self { n, mean, sd, squares: ChiSquared::new(n as f64 - 1.0).ok() }
    }

    fn draw(&self, random: &mut ChaCha8Rng) -> Result<Sample> {
        let n = self.n as f64;
        let mean = self.mean + self.sd / n.sqrt() * Shape::Normal.draw(random);
        let Some(squares) = self.squares else {
            let mut single = Sample::new();
            single.push(mean)?;
            return Ok(single);
        };
        Ok(Sample::from_summary(
            self.n,
            mean,
            self.sd * (squares.sample(random) / (n - 1.0)).sqrt(),
        )?)
    }
}
