//! What a result says about the data behind it.

use deciban::{Error, Sample};
use serde::Serialize;
use serde_json::{Map, Value};

use super::deciding::Omission;
use super::{Data, Likelihoods};
use crate::format::{exact, row, significant};
use crate::input::{Account, Name};

/// Where the data came from, in words and as named figures.
#[derive(Default, Serialize)]
pub struct Origin {
    #[serde(rename = "data")]
    pub description: String,
    #[serde(flatten)]
    pub figures: Map<String, Value>,
    /// What became of each line, if the data came from a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Account>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    #[serde(flatten)]
    pub ratio: Option<SpreadRatio>,
    /// The test without each of its most extreme values.
    #[serde(skip)]
    pub omissions: Vec<Omission>,
}

/// One variable or group of the data.
#[derive(Serialize)]
pub struct Group {
    pub name: Name,
    pub n: u64,
    #[serde(flatten)]
    pub figures: GroupFigures,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum GroupFigures {
    Values { mean: Option<f64>, sd: Option<f64> },
    Counts { successes: u64, rate: f64 },
}

/// The first group's spread over the second's.
#[derive(Clone, Copy, Serialize)]
pub struct SpreadRatio {
    pub variance_ratio: f64,
    pub sd_ratio: f64,
}

/// A sample as a paper reports it.
#[derive(Clone, Copy)]
pub struct Reported {
    pub n: u64,
    pub mean: f64,
    pub sd: f64,
}

impl Origin {
    pub fn new(description: String) -> Self {
        Self { description, ..Self::default() }
    }

    pub fn with(mut self, name: &str, figure: impl Into<Value>) -> Self {
        self.figures.insert(name.into(), figure.into());
        self
    }

    /// Two groups, each with its name and its successes and trials.
    pub fn of_proportions(description: String, groups: [(Name, [u64; 2]); 2]) -> Self {
        let [[successes, trials], [successes2, trials2]] = [groups[0].1, groups[1].1];
        let group = |(name, [successes, n]): (Name, [u64; 2])| {
            let rate = successes as f64 / n as f64;
            Group { name, n, figures: GroupFigures::Counts { successes, rate } }
        };
        Self { groups: groups.map(group).into(), ..Self::new(description) }
            .with("successes", successes)
            .with("trials", trials)
            .with("successes2", successes2)
            .with("trials2", trials2)
    }

    /// The description, then a row for each group.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let groups = self.groups.iter().map(|group| row!["", group.text()]);
        let ratio = self.ratio.map(|SpreadRatio { variance_ratio, sd_ratio }| {
            let [variances, sds] = [variance_ratio, sd_ratio].map(|ratio| significant(ratio, 5));
            row!["Ratio", format!("{variances} of the variances, {sds} of the sds")]
        });
        let file = self.lines.iter().map(|lines| row!["File", lines.sentence("row")]);
        [row!["Data", self.description]]
            .into_iter()
            .chain(groups)
            .chain(ratio)
            .chain(file)
            .collect()
    }
}

impl Group {
    pub fn of_values(name: Name, sample: &Sample) -> Self {
        let figures = GroupFigures::Values { mean: sample.mean(), sd: sample.sd() };
        Self { name, n: sample.count(), figures }
    }

    fn text(&self) -> String {
        let Self { name, n, figures } = self;
        match *figures {
            GroupFigures::Counts { successes, rate } => {
                let rate = match rate {
                    0.0001.. => format!(" ({}%)", significant(100.0 * rate, 4)),
                    _ if successes > 0 => format!(" ({})", significant(rate, 4)),
                    _ => String::new(),
                };
                format!("{name}: {successes} of {n}{rate}")
            }
            GroupFigures::Values { mean: Some(mean), sd: Some(sd) } => {
                // A mean far from zero needs the digits that show its spread.
                let digits = (3.0 + (mean.abs() / sd).log10()).clamp(5.0, 15.0);
                let digits = if sd > 0.0 { digits as usize } else { 5 };
                let (mean, sd) = (significant(mean, digits), significant(sd, 5));
                format!("{name}: n = {n}, mean {mean}, sd {sd}")
            }
            GroupFigures::Values { mean, .. } => {
                let mean = mean.map(|mean| format!(", mean {}", exact(mean))).unwrap_or_default();
                format!("{name}: n = {n}{mean}")
            }
        }
    }
}

impl SpreadRatio {
    pub fn new(first: &Sample, second: &Sample) -> Option<Self> {
        let sd_ratio = first.sd()? / second.sd()?;
        Some(Self { variance_ratio: sd_ratio * sd_ratio, sd_ratio })
    }
}

impl Reported {
    /// The t test of this mean, less any `other`, against `mu`. Skew cannot be seen in such figures.
    pub fn test(
        self,
        other: Option<Self>,
        mu: f64,
        is_classic: bool,
    ) -> Result<Likelihoods, Error> {
        Ok(match other {
            None => Data::T(self.sample()?.t_against(mu)?).into(),
            Some(other) => {
                let forms = self.sample()?.compare_means(&other.sample()?, mu)?.map(Data::T);
                Likelihoods::Two { forms, is_classic }
            }
        })
    }

    pub fn group(self, name: &'static str) -> Group {
        let figures = GroupFigures::Values { mean: Some(self.mean), sd: Some(self.sd) };
        Group { name: Name::Word(name), n: self.n, figures }
    }

    fn sample(self) -> Result<Sample, Error> {
        Sample::from_summary(self.n, self.mean, self.sd)
    }
}
