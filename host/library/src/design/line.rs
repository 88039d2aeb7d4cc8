//! Choosing the threshold of a CUSUM, and its exact mean run lengths.
//!
//! Each time that its level falls to zero, a CUSUM begins anew. So it is a series of sequential
//! tests that "accept" at zero and "reject" at the threshold, and the mean run length is one
//! test's mean n over its chance of rejecting (Page 1954). The lattice gives both.

use anyhow::{Result, bail, ensure};
use deciban::sequential::{Closing, LinePlan, Verdict};
use serde::{Deserialize, Serialize};

use super::search::least_near;
use super::{Boundaries, Lattice, Looks, MAX_N, Requirement, Row};

/// Log thresholds are searched in these steps, each of which adds 0.01% to the run length.
const STEP: f64 = 1e-4;

/// The time to design grows with the cube of the failures that it takes to reach the threshold.
const MOST_FAILURES_TO_ALARM: f64 = 100.0;

/// A test is followed until those still going on are this share of those that raised an alarm.
const LEFT_OVER: f64 = 1e-12;
const MOST_ROWS: u64 = 1 << 20;

/// The rates closer than this would make a pass too small a step for the plan's integers.
const SMALLEST_GAP: f64 = 1e-10;

/// The table of run lengths has these rates, as shares of the way from the AQL to the RQL.
const SHARES: [f64; 7] = [0.0, 0.125, 0.25, 0.5, 1.0, 1.5, 2.0];

/// A plan that watches a line, with the promise that it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineWatch {
    /// The failure rate of the line when all is well.
    pub aql: f64,
    /// The rate that is to be found quickly.
    pub rql: f64,
    /// The fewest units to a false alarm, on average, that were asked for.
    pub false_alarm_every: u64,
    /// The mean units to an alarm at the AQL, from a level of zero.
    pub arl_aql: f64,
    /// The same at the RQL. A level above zero when the rate rises makes it shorter.
    pub arl_rql: f64,
    /// What decides.
    pub cusum: LinePlan,
}

/// The same with a table of its run lengths.
#[derive(Serialize)]
pub struct LineDesign {
    /// The plan.
    #[serde(flatten)]
    pub watch: LineWatch,
    /// The Bayes factor that raises the alarm.
    pub bf10: f64,
    /// From the AQL up.
    pub run_lengths: Vec<RunLength>,
}

/// The mean units to an alarm at one failure rate.
#[derive(Clone, Copy, Serialize)]
pub struct RunLength {
    /// The failure rate.
    pub rate: f64,
    /// The mean units.
    pub arl: f64,
}

impl LineDesign {
    /// The lowest threshold whose false alarms are at least `false_alarm_every` units apart.
    pub(super) fn new(aql: f64, rql: f64, false_alarm_every: u64) -> Result<Self> {
        Requirement::check_rates(aql, rql)?;
        ensure!(aql > 0.0, "a line with an AQL of 0 needs no plan: any failure is an alarm");
        ensure!(
            rql - aql >= SMALLEST_GAP,
            "the RQL must be {SMALLEST_GAP:e} or more above the AQL"
        );
        ensure!(
            (2..=MAX_N).contains(&false_alarm_every),
            "`false_alarm_every` must be from 2 to {MAX_N}"
        );
        let (steps, target) = (LinePlan::from_rates(aql, rql, 2.0)?, false_alarm_every as f64);
        let (up, down) = (in_nats(steps.per_failure), in_nats(steps.per_pass));
        // Wald's approximation of the run length is (exp(h) - h - 1) / drift.
        let wanted = target * ((1.0 - aql) * down - aql * up).max(0.0);
        let guess = (wanted + (2.0 * wanted).sqrt()).ln_1p();
        ensure!(
            guess / (up + down) <= MOST_FAILURES_TO_ALARM,
            "an alarm would take over {MOST_FAILURES_TO_ALARM} failures more than are expected; \
             move the AQL and the RQL further apart, or lower `false_alarm_every`"
        );
        let with = |k: u64| LinePlan {
            threshold: (k as f64 * STEP * LinePlan::ONE as f64) as i64,
            ..steps
        };
        let shortfall = |k| Ok((target / mean_run_length(&with(k), aql)?).ln());
        // False alarms are at least exp(h) units apart (Lorden 1971), so this threshold serves.
        let highest = (target.ln() / STEP) as u64 + 1;
        let start = ((guess / STEP) as u64).clamp(1, highest);
        let k = least_near(1..=highest, (start, shortfall(start)?), STEP, shortfall)?;
        let cusum = with(k.unwrap_or(highest));

        let mut rates = SHARES.map(|share| (1.0 - share) * aql + share * rql).to_vec();
        rates.retain(|&rate| rate < 1.0);
        let at = |rate| Ok(RunLength { rate, arl: mean_run_length(&cusum, rate)? });
        let run_lengths = rates.into_iter().map(at).collect::<Result<Vec<_>>>()?;
        let (arl_aql, arl_rql) = (run_lengths[0].arl, mean_run_length(&cusum, rql)?);
        let watch = LineWatch { aql, rql, false_alarm_every, arl_aql, arl_rql, cusum };
        Ok(Self { watch, bf10: watch.bf10(), run_lengths })
    }
}

impl LineWatch {
    /// The Bayes factor that raises the alarm.
    pub fn bf10(&self) -> f64 {
        in_nats(self.cusum.threshold).exp()
    }
}

/// One of a [`LinePlan`]'s integers as a natural logarithm.
pub fn in_nats(level: i64) -> f64 {
    level as f64 / LinePlan::ONE as f64
}

/// The mean units to an alarm at this failure rate, from a level of zero.
pub fn mean_run_length(plan: &LinePlan, rate: f64) -> Result<f64> {
    let width = (plan.threshold / (plan.per_failure + plan.per_pass)) as u64 + 2;
    let mut rows = 8 * width * width;
    while rows <= MOST_ROWS {
        let found = Lattice::new(&one_test(plan, rows)?).at(rate)?;
        if found.undecided <= LEFT_OVER * found.for_h1 {
            return Ok(found.mean_n / found.for_h1);
        }
        rows *= 2;
    }
    bail!("the AQL and the RQL are too close together for the run length to be worked out")
}

/// The test from zero until zero or the alarm, followed for as long as `rows` failures can last.
fn one_test(plan: &LinePlan, rows: u64) -> Result<Boundaries> {
    let [up, down, threshold] = [plan.per_failure, plan.per_pass, plan.threshold].map(i128::from);
    // The first n at which the level with this many failures is at most `level`.
    let falls_to = |level: i128, failures: u64| {
        let passes = (up * i128::from(failures) - level + down - 1).div_euclid(down).max(0);
        failures.saturating_add(passes.try_into().unwrap_or(u64::MAX))
    };
    let max_n = falls_to(0, rows);
    ensure!(max_n <= MAX_N, "the rates are too low to be watched unit by unit; count larger units");
    let cuts = |failures| (falls_to(threshold - 1, failures), falls_to(0, failures));
    let row = |(going_on, at_zero)| Row {
        first: Some(Verdict::Reject),
        cuts: vec![(going_on, None), (at_zero, Some(Verdict::Accept))],
    };
    let rows = (0..).map(cuts).take_while(|cuts| cuts.0 <= max_n).map(row);
    Ok(Boundaries {
        schedule: Looks::every(1).until(max_n, Closing::ThresholdsOnly),
        rows: rows.chain([Row::all(Some(Verdict::Reject))]).collect(),
        lines: None,
        must_be_whole: true,
    })
}
