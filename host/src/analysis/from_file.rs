//! Feeding a test from a file, and saying what was read.

use anyhow::{Context, Result, ensure};

use super::{Accumulator, History, Likelihoods, Origin, RawTest};
use crate::format::{counted, exact, significant};
use crate::input::Observations;

/// The medians change with each row, so a history of Levene's test takes quadratic time.
const MAX_SPREAD_HISTORY: u64 = 5_000;

impl Accumulator {
    /// Feeds in a whole file.
    pub fn read(
        mut self,
        mut file: Observations<'_>,
        mut history: Option<&mut History>,
    ) -> Result<(Likelihoods, Origin)> {
        while let Some(observation) = file.read()? {
            self.add(observation).map_err(|cause| file.error(cause))?;
            if let Some(history) = &mut history {
                let (n, n2) = self.sizes();
                let total = n + n2.unwrap_or(0);
                ensure!(
                    total <= MAX_SPREAD_HISTORY || self.test() != RawTest::TwoVariances,
                    "--sequential takes at most {MAX_SPREAD_HISTORY} values for independent variances"
                );
                history.record(total, self.likelihoods(file.is_reversed()))?;
            }
        }
        if self.test() != RawTest::Correlation {
            file.require_one_unit()?;
        }
        let ((mut n, mut n2), [mut x, mut y]) = (self.sizes(), file.names());
        if let Some(n2) = n2.as_mut().filter(|_| file.is_reversed()) {
            std::mem::swap(&mut n, n2);
            std::mem::swap(&mut x, &mut y);
        }
        let size = n2.map_or(format!("n = {n}"), |n2| format!("n = {n} and {n2}"));
        let gaps = match file.missing() {
            0 => String::new(),
            rows => format!("; {} had a missing value", counted(rows, "row")),
        };
        let what = self.describe(&x, &y);
        let data = self
            .likelihoods(file.is_reversed())
            .with_context(|| format!("cannot test {what} ({size}{gaps})"))?;
        let (name, statistic) = data.classic().statistic();
        let origin =
            Origin::new(format!("{what}: {name} = {}, {size}{gaps}", significant(statistic, 5)));
        let origin = origin.with(name, statistic).with("n", n).with("missing", file.missing());
        let origin = Origin { lines: Some(file.account()), ..origin };
        Ok((data, if let Some(n2) = n2 { origin.with("n2", n2) } else { origin }))
    }

    fn describe(&self, x: &str, y: &str) -> String {
        match self.test() {
            RawTest::OneMean { mu } => format!("the mean of {x} against {}", exact(mu)),
            RawTest::PairedMeans { mu } => {
                format!("{x} minus {y}, paired, against {}", exact(mu))
            }
            RawTest::TwoMeans { mu } => {
                format!("{x} minus {y}, independent, against {}", exact(mu))
            }
            RawTest::Correlation => format!("{x} with {y}"),
            RawTest::PairedVariances => format!("the variance of {x} over that of {y}, paired"),
            RawTest::TwoVariances => format!("the spread of {x} over that of {y}, independent"),
        }
    }
}
