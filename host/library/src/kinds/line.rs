//! Plans that watch a line: alarms, and where each change began.

use anyhow::Result;
use deciban::sequential::{LineMonitor, LineState, Verdict};
use deciban::{Evidence, Interval};
use deciban_station::AnyState;
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{Findings, Kind, Sketch, Test};
use crate::design::{LineWatch, in_nats};
use crate::format::{counted, mean_n, percent, row, significant, stated_rate};
use crate::inspection::{Place, RunSummary};
use crate::plan_source::Language;
use crate::plot::{Figure, Point, line};

/// How many alarms the text lists. The JSON has them all.
const MOST_LISTED: usize = 20;

/// The terminal draws the threshold with this many marks.
const MARKS: u32 = 100;

/// An alarm, with the stretch that raised it.
#[derive(Serialize)]
struct Alarm<'a> {
    /// The unit that raised it.
    n: u64,
    /// The first unit of the stretch: the likeliest start of the change.
    onset: u64,
    /// The failures in the stretch.
    failures: u64,
    ln_bf10: f64,
    #[serde(flatten)]
    place: &'a Place,
}

impl LineWatch {
    fn alarms<'a>(&self, run: &'a RunSummary) -> Vec<Alarm<'a>> {
        let alarm = |(state, place): &'a (AnyState, Place)| {
            let state = line_state(state)?;
            let (n, recent) = (state.counts.n, self.cusum.recent(state));
            let onset = (n + 1).saturating_sub(recent.n);
            Some(Alarm {
                n,
                onset,
                failures: recent.failures,
                ln_bf10: in_nats(state.level),
                place,
            })
        };
        run.alarms.iter().filter_map(alarm).collect()
    }

    /// The level through `states`, with the fall that comes before each single failure.
    fn levels(&self, states: &[AnyState]) -> Vec<Point> {
        let (mut points, per_pass) = (vec![(0.0, 0.0)], in_nats(self.cusum.per_pass));
        for (from, to) in states.iter().filter_map(line_state).tuple_windows() {
            let (start, level) = (from.counts.n as f64, in_nats(from.level));
            let failures = to.counts.failures - from.counts.failures;
            if failures <= 1 {
                let passes = (to.counts.n - failures) as f64 - start;
                let falling = passes.min(level / per_pass);
                let lowest = (level - falling * per_pass).max(0.0);
                points.extend([(start + falling, lowest), (start + passes, lowest)]);
            }
            points.push((to.counts.n as f64, in_nats(to.level)));
        }
        points
    }
}

impl Alarm<'_> {
    fn sentence(&self) -> String {
        let Self { n, onset, failures, .. } = *self;
        let line = self.place.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        let units = n + 1 - onset;
        format!(
            "Alarm at unit {n}{line}: the change most likely began at unit {onset}, with {} in {} since ({}).",
            counted(failures, "failure"),
            counted(units, "unit"),
            percent(failures as f64 / units as f64)
        )
    }
}

impl Kind for LineWatch {
    fn check(&self) -> Result<()> {
        Ok(self.cusum.check()?)
    }

    fn test(&self, _: usize, limits: Option<Interval>) -> Result<Test> {
        Ok(Test::Line { monitor: LineMonitor::unstarted(self.cusum), limits })
    }

    fn source(&self, language: &Language) -> Result<String> {
        Ok(language.line(&self.cusum))
    }

    fn evidence(&self, state: AnyState) -> Option<Evidence> {
        line_state(&state)?.evidence().ok()
    }

    fn findings(&self, run: &RunSummary) -> Result<Findings> {
        let alarms = self.alarms(run);
        let rate = (run.n > 0).then(|| run.failures as f64 / run.n as f64);
        let mut found = Findings { rate, ..Findings::default() };
        found.details.extend([
            ("onset".into(), json!(alarms.last().map(|alarm| alarm.onset))),
            ("alarms".into(), json!(alarms)),
        ]);
        found.claims.extend(alarms.iter().take(MOST_LISTED).map(Alarm::sentence));
        let unlisted = alarms.len().saturating_sub(MOST_LISTED) as u64;
        found.claims.extend(
            (unlisted > 0).then(|| format!("The JSON lists {}.", counted(unlisted, "more alarm"))),
        );
        let ([aql, rql], [quiet, quick]) =
            ([self.aql, self.rql].map(stated_rate), [self.arl_aql, self.arl_rql].map(mean_n));
        found.claims.extend(match run.verdict {
            Verdict::Fault => None,
            Verdict::Alarm => Some(format!(
                "A line at {aql} raises a false alarm every {quiet} units on average."
            )),
            _ => Some(format!(
                "There was no alarm. A line at {rql} raises one after {quick} units on average. \
                 This plan accepts no lot."
            )),
        });
        Ok(found)
    }

    fn purpose(&self) -> String {
        format!("for a line that rises from {} to {}", stated_rate(self.aql), stated_rate(self.rql))
    }

    fn stops(&self) -> String {
        format!("Raises an alarm at RQL:AQL {}.", significant(self.bf10(), 3))
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let after = |rate, units| {
            format!("{}, with an alarm after {} units on average", stated_rate(rate), mean_n(units))
        };
        vec![
            row!["AQL", after(self.aql, self.arl_aql)],
            row!["RQL", after(self.rql, self.arl_rql)],
            row!["Threshold", format!("{} to 1 for the RQL", significant(self.bf10(), 4))],
        ]
    }

    fn chart(&self, run: &RunSummary, notes: Vec<String>) -> Result<Figure> {
        let stretch = |alarm: &Alarm<'_>| (alarm.onset as f64, (alarm.n as f64, alarm.ln_bf10));
        let alarms: Vec<_> = self.alarms(run).iter().map(stretch).collect();
        Ok(line::run(&self.levels(&run.path), self.bf10(), &alarms, notes))
    }

    fn sketch(&self, states: &[AnyState]) -> Sketch {
        let width = 2.0 * states.last().map_or(0.0, |state| state.counts().n as f64).max(10.0);
        let mark =
            |index| (width * f64::from(index) / f64::from(MARKS), in_nats(self.cusum.threshold));
        Sketch {
            axes: ["n", "ln RQL:AQL"],
            longest: f64::INFINITY,
            path: self.levels(states),
            stops: [("", Vec::new()), ("alarm", (0..=MARKS).map(mark).collect())],
        }
    }
}

fn line_state(state: &AnyState) -> Option<LineState> {
    if let AnyState::Line(state) = *state { Some(state) } else { None }
}
