//! Feeding a test from a file of measurements, and saying what was read.

use anyhow::{Context, Result, bail, ensure};

use super::deciding::Extremes;
use super::{Accumulator, Group, History, Likelihoods, Origin, RawTest, SpreadRatio};
use crate::format::{counted, exact, significant};
use crate::input::{Arrangement, Column, Input, Name, Observations, Selection, UnitKey};

/// The medians change with each row, so a history of Levene's test takes quadratic time.
const MAX_SPREAD_HISTORY: u64 = 5_000;

/// What to compare.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Means { mu: f64, paired: bool },
    Correlation,
    Variances { paired: bool },
}

/// A test of a file's columns.
pub struct FileTest {
    pub question: Question,
    pub x: Column,
    pub y: Option<Column>,
    /// The column that splits `x` in two groups.
    pub group: Option<Column>,
    /// The column that says which values of the two groups are a pair.
    pub pair_by: Option<Column>,
    /// Whether to leave a failed assumption uncorrected.
    pub is_classic: bool,
    pub selection: Selection,
}

impl FileTest {
    /// The likelihood alone.
    pub fn likelihoods(&self, input: Input) -> Result<Likelihoods> {
        let (mut accumulator, mut file) = self.open(input)?;
        while let Some(observation) = file.read()? {
            accumulator.add(observation).map_err(|cause| file.error(cause))?;
        }
        Ok(conclude(&accumulator, &file)?.0)
    }

    /// The likelihood, with a description of the data and the test without their extremes.
    pub fn read(
        &self,
        input: Input,
        mut history: Option<&mut History>,
    ) -> Result<(Likelihoods, Origin)> {
        let (mut accumulator, mut file) = self.open(input)?;
        let mut extremes = Extremes::new(accumulator.clone());
        while let Some(observation) = file.read()? {
            accumulator.add(observation).map_err(|cause| file.error(cause))?;
            extremes.add(observation, file.lines())?;
            if let Some(history) = &mut history {
                let (n, n2) = accumulator.sizes();
                let total = n + n2.unwrap_or(0);
                ensure!(
                    total <= MAX_SPREAD_HISTORY || accumulator.test() != RawTest::TwoVariances,
                    "`sequential` takes at most {MAX_SPREAD_HISTORY} values for independent variances"
                );
                history.record(total, accumulator.likelihoods(file.is_reversed()))?;
            }
        }
        let (likelihoods, origin) = conclude(&accumulator, &file)?;
        Ok((likelihoods, Origin { omissions: extremes.omissions(file.is_reversed()), ..origin }))
    }

    fn open(&self, input: Input) -> Result<(Accumulator, Observations<'_>)> {
        let paired = match self.question {
            Question::Means { paired, .. } => paired || self.pair_by.is_some(),
            Question::Correlation => true,
            Question::Variances { paired } => paired,
        };
        // Rows that are one unit, in two groups, are a pair.
        let unit = match &self.selection.unit {
            Some(UnitKey::Column(column)) if paired => Some(column),
            _ => None,
        };
        let x = &self.x;
        let arrangement = match (&self.y, &self.group, self.pair_by.as_ref().or(unit), paired) {
            (Some(_), Some(_), ..) => bail!("`group` goes with `x` alone, in place of `y`"),
            (_, None, Some(_), _) => bail!("pairs by an ID need the `group` of each value"),
            (_, _, Some(_), false) => bail!("independent groups have no `pair_by`"),
            (None, Some(group), Some(id), true) => Arrangement::Matched { x, group, id },
            (None, Some(_), None, true) => {
                bail!("say with `pair_by` which column tells the pairs, such as a serial number")
            }
            (None, Some(group), None, false) => Arrangement::Grouped(x, group),
            (Some(y), None, None, true) => Arrangement::Paired(x, y),
            (Some(y), None, None, false) => Arrangement::SideBySide(x, y),
            (None, None, None, false) if matches!(self.question, Question::Means { .. }) => {
                Arrangement::One(x)
            }
            (None, None, None, _) => bail!("`y` is missing"),
        };
        let test = match (self.question, arrangement) {
            (Question::Means { mu, .. }, Arrangement::One(_)) => RawTest::OneMean { mu },
            (Question::Means { mu, .. }, _) if paired => RawTest::PairedMeans { mu },
            (Question::Means { mu, .. }, _) => RawTest::TwoMeans { mu },
            (Question::Correlation, _) => RawTest::Correlation,
            (Question::Variances { paired: true }, _) => RawTest::PairedVariances,
            (Question::Variances { paired: false }, _) => RawTest::TwoVariances,
        };
        let file = Observations::open(input, arrangement, &self.selection)?;
        Ok((Accumulator::new(test, self.is_classic), file))
    }
}

/// The test of a whole file.
fn conclude(accumulator: &Accumulator, file: &Observations<'_>) -> Result<(Likelihoods, Origin)> {
    let test = accumulator.test();
    if test != RawTest::Correlation {
        file.require_one_unit()?;
    }
    let (first, second) = match accumulator.samples() {
        (first, Some(second)) if file.is_reversed() => (second, Some(first)),
        as_read => as_read,
    };
    let (n, n2) = (first.count(), second.filter(|_| !test.is_paired()).map(|group| group.count()));
    let size = n2.map_or(format!("n = {n}"), |n2| format!("n = {n} and {n2}"));
    let gaps = match file.missing() {
        0 => String::new(),
        rows => format!("; {} had {}", counted(rows, "row"), file.gap()),
    };
    let names = file.names();
    let what = describe(test, &names);
    let likelihoods = accumulator
        .likelihoods(file.is_reversed())
        .with_context(|| format!("cannot test {what} ({size}{gaps})"))?;
    let (name, statistic) = likelihoods.classic().statistic();
    let is_about_spread = matches!(test, RawTest::PairedVariances | RawTest::TwoVariances);
    let samples = [first].into_iter().chain(second);
    let origin = Origin {
        lines: Some(file.account()),
        groups: names
            .into_iter()
            .zip(samples)
            .map(|(name, at)| Group::of_values(name, &at))
            .collect(),
        ratio: second.filter(|_| is_about_spread).and_then(|at| SpreadRatio::new(&first, &at)),
        ..Origin::new(format!("{what}: {name} = {}, {size}{gaps}", significant(statistic, 5)))
    };
    let origin = origin.with(name, statistic).with("n", n).with("missing", file.missing());
    Ok((likelihoods, n2.into_iter().fold(origin, |origin, n2| origin.with("n2", n2))))
}

fn describe(test: RawTest, [x, y]: &[Name; 2]) -> String {
    match test {
        RawTest::OneMean { mu } => format!("the mean of {x} against {}", exact(mu)),
        RawTest::PairedMeans { mu } => format!("{x} minus {y}, paired, against {}", exact(mu)),
        RawTest::TwoMeans { mu } => format!("{x} minus {y}, independent, against {}", exact(mu)),
        RawTest::Correlation => format!("{x} with {y}"),
        RawTest::PairedVariances => format!("the variance of {x} over that of {y}, paired"),
        RawTest::TwoVariances => format!("the spread of {x} over that of {y}, independent"),
    }
}
