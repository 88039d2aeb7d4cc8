//! Plans for failures in an exposure: a plan on ticks, told in the user's unit.

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::{Closing, Counts, Verdict};
use deciban::{Evidence, Interval};
use deciban_station::{AnyState, Sampling};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Acceptance, Amount, Findings, Kind, PassFailPlan, Sketch, Test};
use crate::design::{Clock, EventsDesign};
use crate::format::{row, stated_rate, tidy, up_to_digits};
use crate::input::{Criterion, Exposure};
use crate::inspection::{LEVEL, RunSummary, upper_bound};
use crate::plan_source::{Constant, Language};
use crate::plot::Figure;

/// A plan whose passes are ticks of exposure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventsPlan {
    /// What a tick is.
    pub clock: Clock,
    /// Its rates are per tick, and its n counts ticks and failures.
    pub in_ticks: PassFailPlan,
}

impl From<&EventsDesign> for EventsPlan {
    fn from(design: &EventsDesign) -> Self {
        Self { clock: design.clock, in_ticks: (&design.in_ticks).into() }
    }
}

impl EventsPlan {
    fn promise(&self) -> Result<&Acceptance> {
        self.in_ticks.acceptance.as_ref().context("it is damaged: it states no risks")
    }

    /// The good and the bad product, in words.
    fn products(&self) -> [String; 2] {
        let rates = [self.in_ticks.plan.h0, self.in_ticks.plan.h1];
        rates.map(|rate| self.clock.describe(rate.as_point().unwrap_or(f64::NAN)))
    }

    fn longest(&self) -> String {
        format!("an exposure of {}", self.clock.shown(self.in_ticks.plan.schedule.max_n))
    }

    fn claim(&self, run: &RunSummary) -> Result<String> {
        let ([good, bad], [alpha, beta]) = (self.products(), self.promise()?.exact.figures());
        let shown = self.in_ticks.demonstration().map(|shown| {
            format!(
                "a product better than one with {bad}, at {} confidence",
                stated_rate(shown.confidence)
            )
        });
        let counts = run.state.counts();
        Ok(match (run.verdict, shown, self.in_ticks.accepts_at(counts)) {
            (Verdict::Accept, Some(shown), _) => format!("This demonstrates {shown}."),
            (Verdict::Reject, Some(shown), _) => format!(
                "This fails to demonstrate {shown}.\nThe test fails at most {alpha} of products with {good} or better."
            ),
            (Verdict::Accept, None, _) => format!(
                "This plan accepts at most {beta} of products with {bad} (the RQL) or worse.\n\
                 Accepting does not show that this product has {good} (the AQL) or better."
            ),
            (Verdict::Reject, None, _) => {
                format!(
                    "This plan rejects at most {alpha} of products with {good} (the AQL) or better."
                )
            }
            (_, _, Some(end)) if !run.stopped => format!(
                "If no further failure comes, the test accepts at an exposure of {}, which is {} more.",
                self.clock.shown(end),
                self.clock.shown(end - (counts.n - counts.failures))
            ),
            _ => "The product is neither accepted nor rejected.".into(),
        })
    }

    /// The first row in which the test would have been accepted, had its failures come late enough.
    fn overrun(&self, run: &RunSummary) -> Option<String> {
        let schedule = self.in_ticks.plan.schedule;
        if run.verdict == Verdict::Accept
            || schedule.batch > 1
            || schedule.closing == Closing::ThresholdsOnly
        {
            return None;
        }
        run.path.windows(2).find_map(|pair| {
            let (from, to) = (pair[0].counts(), pair[1].counts());
            let end = self.in_ticks.accepts_at(from).filter(|&end| end <= to.n - to.failures)?;
            Some(format!(
                "The plan accepts at an exposure of {} if it has no more failures than {} by then. The \
                 log's rows do not show that, so it decided at their ends. Split the row there if you can.",
                self.clock.shown(end),
                from.failures
            ))
        })
    }
}

impl Kind for EventsPlan {
    fn check(&self) -> Result<()> {
        ensure!(
            self.clock.ticks_per_unit > 0 && self.in_ticks.lot.is_none(),
            "it is damaged: it has no clock"
        );
        self.promise().and(self.in_ticks.check())
    }

    fn test(&self, edges: usize, _: Option<Interval>) -> Result<Test> {
        let ticks_per_unit = self.clock.ticks_per_unit;
        self.in_ticks.test_of(Sampling::Exposure { ticks_per_unit }, edges, None)
    }

    fn source(&self, language: &Language) -> Result<String> {
        self.in_ticks.source_with(language, &[Constant::TicksPerUnit(self.clock.ticks_per_unit)])
    }

    fn criterion(&self, given: &Criterion) -> Result<Criterion> {
        let Criterion::Exposure(columns) = given else {
            bail!(
                "this plan counts failures in an exposure; name a log's columns with `failures` and `exposure`"
            );
        };
        ensure!(columns.on_test > 0, "`on_test` must be at least 1");
        Ok(Criterion::Exposure(Exposure {
            ticks_per_unit: self.clock.ticks_per_unit,
            is_life_test: self.clock.is_mtbf,
            ..columns.clone()
        }))
    }

    fn evidence(&self, state: AnyState) -> Option<Evidence> {
        self.in_ticks.evidence(state)
    }

    fn to_accept(&self, state: AnyState) -> Option<Amount> {
        let counts = state.counts();
        let ticks = self.in_ticks.accepts_at(counts)? - (counts.n - counts.failures);
        Some(Amount::Exposure(self.clock.exposure(ticks)))
    }

    fn weigh_whole(&self, whole: Counts) -> Option<f64> {
        self.in_ticks.weigh_whole(whole)
    }

    fn beta(&self) -> Option<f64> {
        self.in_ticks.beta()
    }

    fn findings(&self, run: &RunSummary) -> Result<Findings> {
        let counts @ Counts { n, failures } = run.state.counts();
        let per_tick = (n > failures).then(|| failures as f64 / (n - failures) as f64);
        let mut found =
            Findings { rate: per_tick.map(|rate| self.clock.rate(rate)), ..Findings::default() };
        let end = self.in_ticks.accepts_at(counts).filter(|_| !run.stopped);
        found.details.extend([
            ("exposure".into(), json!(run.amount)),
            ("accept_at".into(), json!(end.map(|end| self.clock.exposure(end)))),
            ("mtbf".into(), json!(found.rate.map(|rate| tidy(rate.recip(), 14)))),
        ]);
        if run.verdict == Verdict::Fault {
            return Ok(found);
        }
        found.claims.push(self.claim(run)?);
        found.cautions.extend(self.overrun(run));
        let Some(per_tick) = per_tick else { return Ok(found) };
        let upper = upper_bound(counts)?;
        found.rate_upper = Some(self.clock.rate(upper));
        let observed = || format!("The log shows {}.", self.clock.describe(per_tick));
        found.claims.extend((failures > 0).then(observed));
        // A demonstration has its own bound, which is narrower.
        if run.verdict != Verdict::Accept || self.in_ticks.demonstration().is_none() {
            found.claims.push(format!(
                "The product has {} or better ({} confidence, valid after stopping).",
                self.clock.describe(up_to_digits(upper, 4)),
                stated_rate(LEVEL)
            ));
        }
        Ok(found)
    }

    fn purpose(&self) -> String {
        let [good, bad] = self.products();
        format!("for {good} against {bad}")
    }

    fn stops(&self) -> String {
        self.in_ticks.stops_by(&self.longest())
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let ([good, bad], risks) =
            (self.products(), self.promise().map(|promise| promise.exact.figures()));
        let [alpha, beta] = risks.unwrap_or_default();
        let mut rows = vec![
            row!["AQL", format!("{good}, rejected with a risk of {alpha} (alpha)")],
            row!["RQL", format!("{bad}, accepted with a risk of {beta} (beta)")],
        ];
        rows.extend(self.in_ticks.thresholds_row());
        let looks = self.clock.looks(&self.in_ticks.plan.schedule);
        rows.push(row!["Decides", format!("{looks}, and by {}", self.longest())]);
        rows
    }

    fn chart(&self, run: &RunSummary, notes: Vec<String>) -> Result<Figure> {
        Ok(self.in_ticks.chart(run, notes)?.in_exposure(self.clock))
    }

    fn history(&self, run: &RunSummary, notes: Vec<String>) -> Option<Figure> {
        let figure = self.in_ticks.history(run, notes)?.in_exposure(self.clock);
        Some(Figure { title: "The Bayes factor against the exposure".into(), ..figure })
    }

    fn sketch(&self, states: &[AnyState]) -> Sketch {
        let (mut sketch, per_unit) =
            (self.in_ticks.sketch(states), self.clock.ticks_per_unit as f64);
        let stops = sketch.stops.iter_mut().flat_map(|(_, points)| points);
        stops.chain(&mut sketch.path).for_each(|point| point.0 /= per_unit);
        Sketch { axes: ["exposure", "failures"], longest: sketch.longest / per_unit, ..sketch }
    }
}
