//! The tests of measurements.

use anyhow::{Context, Result, ensure};
use deciban::Correlation;

use super::{Given, Test};
use crate::analysis::{
    Data, FileTest, HistoryOptions, Likelihoods, Options, Origin, Question, Reported,
};
use crate::arguments::request;
use crate::format::{exact, significant};
use crate::input::{Column, DataSource, Selection};

request! {
    /// Raw measurements in a table.
    pub struct Columns {
        /// A table of measurements, or - for standard input
        file: Option<DataSource> = input().needs("x"),
        /// The column of the first variable: a header name, or a number from 1
        x: Option<Column> = name::<Column>("COL").needs("file"),
        /// The column of the second
        y: Option<Column> = name::<Column>("COL").needs("file"),
        /// In place of `y`, a column that splits `x` in two groups: first and second, in sorted order
        group: Option<Column> = name::<Column>("COL").needs("file"),
        /// The column, such as a serial number, that pairs the values of the two groups
        pair_by: Option<Column> = name::<Column>("COL").alias("id").needs("file group"),
        selection: Selection = part().under("Choosing rows").needs("file"),
        history: HistoryOptions = part().under("Sequential analysis of a file").needs("file"),
    }
}

request! {
    /// The test of an effect in raw units.
    pub struct NormalRequest {
        /// The estimated effect
        estimate: f64 = number("VALUE").required(),
        /// Its standard error
        se: f64 = number("VALUE").required(),
        /// Use Student's t with these degrees of freedom instead of the normal
        df: Option<f64> = number("DF"),
        options: Options = part(),
    }
}

request! {
    /// The test of a mean, or of a difference of means.
    pub struct TTestRequest {
        /// The t statistic
        t: Option<f64> = number("T").needs("n").excludes("file"),
        /// In place of t: the mean of the values, of the pairs' differences, or of the first group
        mean: Option<f64> = number("VALUE").alias("mean1").needs("n sd").excludes("t file"),
        /// Their standard deviation
        sd: Option<f64> = number("SD").alias("sd1").needs("mean").excludes("t file"),
        /// The number of values or pairs, or the size of the first group
        n: Option<u64> = count("N").alias("n1").needs("t|mean").excludes("file"),
        /// The mean of the second group
        mean2: Option<f64> = number("VALUE").needs("mean sd2 n2").excludes("t file"),
        /// Its standard deviation
        sd2: Option<f64> = number("SD").needs("mean2").excludes("t file"),
        /// The size of the second group
        n2: Option<u64> = count("N").needs("t|mean2").excludes("file paired"),
        /// The rows of `x` and `y` are pairs
        paired: bool = flag(),
        /// The mean, or difference of means, that counts as no effect [default: 0]
        mu: f64 = number("VALUE").excludes("t"),
        /// Give the result of JASP and R, uncorrected for unequal variances and skew
        classic: bool = flag(),
        columns: Columns = part().under("Raw data"),
        options: Options = part(),
    }
}

request! {
    /// The test of Pearson's correlation.
    pub struct CorrelationRequest {
        /// The sample correlation
        r: Option<f64> = number("R").needs("n").excludes("file"),
        /// The number of pairs
        n: Option<u64> = count("N").needs("r").excludes("file"),
        columns: Columns = part().under("Raw data"),
        options: Options = part(),
    }
}

request! {
    /// The test of two variances.
    pub struct VariancesRequest {
        /// The values are pairs: the rows of `x` and `y`, or those matched by `pair_by`
        paired: bool = flag(),
        /// The two groups are different units
        independent: bool = flag(),
        /// Do not correct the paired test for heavy tails
        classic: bool = flag(),
        columns: Columns = part().under("Raw data"),
        options: Options = part(),
    }
}

impl Columns {
    fn given(&self, question: Question, is_classic: bool) -> Result<Given<'_>> {
        let (source, x) = (self.file.as_ref().zip(self.x.clone()))
            .context("give a `file` of measurements, or the test's statistic and sample size")?;
        let [y, group, pair_by] = [&self.y, &self.group, &self.pair_by].map(Clone::clone);
        let selection = self.selection.clone();
        let test = FileTest { question, x, y, group, pair_by, is_classic, selection };
        Ok(Given::Measurements(test.into(), source, &self.history))
    }
}

impl Test for NormalRequest {
    const NAME: &str = "normal";

    fn options(&self) -> &Options {
        &self.options
    }

    fn given(&self) -> Result<Given<'_>> {
        Ok(Given::Figures(Data::estimate_with(self.estimate, self.se, self.df)?.into()))
    }

    fn origin(&self, _: &Likelihoods) -> Origin {
        let df =
            self.df.map(|df| format!(" on {} degrees of freedom", exact(df))).unwrap_or_default();
        let [estimate, se] = [self.estimate, self.se].map(exact);
        Origin::new(format!("estimate {estimate} with standard error {se}{df}")).with("se", self.se)
    }
}

impl TTestRequest {
    /// The groups as a paper reports them.
    fn reported(&self) -> [Option<Reported>; 2] {
        [(self.n, self.mean, self.sd), (self.n2, self.mean2, self.sd2)]
            .map(|(n, mean, sd)| Some(Reported { n: n?, mean: mean?, sd: sd? }))
    }
}

impl Test for TTestRequest {
    const NAME: &str = "ttest";

    fn options(&self) -> &Options {
        &self.options
    }

    #[inline]
    fn given(&self) -> Result<Given<'_>> {
        let Self { mu, paired, classic, .. } = *self;
        match (self.t.zip(self.n), self.reported()) {
            (Some((t, n)), _) => Ok(Given::Figures(Data::t_with(t, n, self.n2)?.into())),
            (_, [Some(first), second]) => Ok(Given::Figures(first.test(second, mu, classic)?)),
            _ => self.columns.given(Question::Means { mu, paired }, classic),
        }
    }

    fn origin(&self, likelihoods: &Likelihoods) -> Origin {
        let against = |what| format!("{what} against {}: ", exact(self.mu));
        let (what, groups) = match self.reported() {
            [Some(first), Some(second)] => {
                (against("first minus second"), vec![first.group("first"), second.group("second")])
            }
            [Some(only), None] => (
                against("the mean"),
                vec![only.group(if self.paired { "differences" } else { "values" })],
            ),
            _ => Default::default(),
        };
        let (t, n) = (self.t.unwrap_or(likelihoods.classic().statistic().1), self.n.unwrap_or(0));
        let shown = self.t.map_or_else(|| significant(t, 5), exact);
        let second = self.n2.map(|n2| format!(" and {n2}")).unwrap_or_default();
        let origin =
            Origin { groups, ..Origin::new(format!("{what}t = {shown}, n = {n}{second}")) };
        self.n2
            .into_iter()
            .fold(origin.with("t", t).with("n", n), |origin, n2| origin.with("n2", n2))
    }
}

impl Test for CorrelationRequest {
    const NAME: &str = "correlation";

    fn options(&self) -> &Options {
        &self.options
    }

    fn given(&self) -> Result<Given<'_>> {
        match self.r.zip(self.n) {
            Some((r, n)) => Ok(Given::Figures(Data::Correlation(Correlation::new(r, n)?).into())),
            None => self.columns.given(Question::Correlation, false),
        }
    }

    fn origin(&self, _: &Likelihoods) -> Origin {
        let (r, n) = self.r.zip(self.n).unwrap_or_default();
        Origin::new(format!("r = {}, n = {n}", exact(r))).with("r", r).with("n", n)
    }
}

impl Test for VariancesRequest {
    const NAME: &str = "variances";

    fn options(&self) -> &Options {
        &self.options
    }

    fn given(&self) -> Result<Given<'_>> {
        ensure!(self.paired != self.independent, "variances are either `paired` or `independent`");
        self.columns.given(Question::Variances { paired: self.paired }, self.classic)
    }

    /// This test takes only raw data, which describe themselves.
    fn origin(&self, _: &Likelihoods) -> Origin {
        Origin::default()
    }
}
