//! Finding the two thresholds at which a table uses all of both risks.

use anyhow::Result;
use deciban::sequential::measurement::Cutoffs;

use super::problem::{Frame, Problem};
use super::simulation::{Estimate, Trial};
use super::{Margin, recursion};
use crate::design::Risks;

/// A simulated risk has to be this many standard errors within what was asked.
const STANDARD_ERRORS: f64 = 3.0;

/// Units to simulate for each table, counted as runs times the fixed plan's n. A usual plan then
/// takes a fraction of a second.
const EFFORT: u32 = 10_000_000;
const FEWEST_RUNS: u32 = 12_000;
const MOST_RUNS: u32 = 100_000;

/// The first tries have this many times fewer runs.
const ROUGHNESS: u32 = 10;

/// A table with its thresholds and figures.
pub struct Candidate {
    pub ln_thresholds: [f64; 2],
    pub table: Vec<Cutoffs>,
    pub risks: Risks,
    pub margin: Margin,
}

/// Broyden's method on the logarithms of the thresholds and of the risks.
struct Search {
    at: [f64; 2],
    /// How the thresholds would have to move for each risk to fall by a factor of e.
    response: [[f64; 2]; 2],
}

impl Problem {
    /// The best table found that holds both risks. A fixed plan would take `fixed_n` units.
    pub(super) fn calibrate(&self, frame: &Frame, fixed_n: u64) -> Result<Option<Candidate>> {
        let asked = [self.stated.alpha, self.stated.beta];
        // A run overshoots its threshold, by about this factor in usual plans.
        let at = asked.map(|risk| (0.65 / risk).ln());
        let mut search = Search { at, response: [[1.0, 0.0], [0.0, 1.0]] };
        if self.plan.sigma.is_some() {
            return search.run(asked, 1e-3, 40, |at| Ok(self.exactly(at, self.table(frame, at)?)));
        }
        let lots = 2 * self.pairs.len() as u32;
        let runs = (EFFORT / lots / fixed_n as u32).clamp(FEWEST_RUNS, MOST_RUNS);
        search.run(asked, 0.02, 20, |at| self.simulated(frame, at, runs, ROUGHNESS))?;
        search.run(asked, 0.012, 8, |at| self.simulated(frame, at, runs, 1))
    }

    /// With a known standard deviation.
    fn exactly(&self, ln_thresholds: [f64; 2], table: Vec<Cutoffs>) -> Candidate {
        let at = |distance| recursion::behaviour(&table, distance, -self.plan.limits.lower);
        let (good, bad) = rayon::join(|| at(self.plan.good), || at(self.plan.bad));
        let (alpha, beta) = (good.rejects, bad.accepts);
        let risks = Risks { alpha, beta, asn_aql: good.mean_n, asn_rql: bad.mean_n };
        Candidate { ln_thresholds, table, risks, margin: self.set_aside() }
    }

    /// Each figure at its worst split, from `runs / roughness` runs, with the margin of all `runs`.
    fn simulated(
        &self,
        frame: &Frame,
        at: [f64; 2],
        runs: u32,
        roughness: u32,
    ) -> Result<Candidate> {
        let table = self.table(frame, at)?;
        let trial = Trial { plan: self.plan, table: &table, runs: runs / roughness };
        let splits =
            self.pairs.iter().map(|&pair| trial.risks(pair)).collect::<Result<Vec<_>>>()?;
        let errors = STANDARD_ERRORS / f64::from(roughness).sqrt();
        let worst = |figure: usize, errors: f64| {
            let bound = |found: Estimate| found.value + errors * found.standard_error;
            splits.iter().map(|split| bound(split[figure])).fold(0.0, f64::max)
        };
        let [alpha, beta, asn_aql, asn_rql] = [0, 1, 2, 3].map(|figure| worst(figure, 0.0));
        let margin = Margin { alpha: worst(0, errors) - alpha, beta: worst(1, errors) - beta };
        let risks = Risks { alpha, beta, asn_aql, asn_rql };
        Ok(Candidate { ln_thresholds: at, table, risks, margin })
    }
}

impl Search {
    /// Tries thresholds until both risks, with their margins, are less than `tolerance` below
    /// those `asked`. Returns the cheapest table that held them, and stays at the next guess.
    fn run(
        &mut self,
        asked: [f64; 2],
        tolerance: f64,
        tries: u32,
        evaluate: impl Fn([f64; 2]) -> Result<Candidate>,
    ) -> Result<Option<Candidate>> {
        let cost = |found: &Candidate| found.risks.asn_aql + found.risks.asn_rql;
        let (mut best, mut previous) = (None::<Candidate>, None);
        for tried in 0..tries {
            let found = evaluate(self.at)?;
            let Risks { alpha, beta, .. } = found.margin.added_to(found.risks);
            let excess = [alpha / asked[0], beta / asked[1]].map(|share| share.max(1e-9).ln());
            if excess.iter().all(|&excess| excess <= 0.0)
                && best.as_ref().is_none_or(|best| cost(&found) < cost(best))
            {
                best = Some(found);
            }
            if let Some(previous) = previous.replace((self.at, excess)) {
                self.learn(previous, excess);
            }
            // Late tries aim lower, so that a search that is slow to settle ends within the risks.
            let slack = tolerance * if 2 * tried < tries { 1.0 } else { 4.0 };
            let wanted = excess.map(|excess| excess + slack / 2.0);
            let moves = self.response.map(|row| dot(row, wanted));
            let shortening = moves.iter().fold(1.0, |most: f64, part| most.max(part.abs()));
            self.at = [0, 1].map(|side| self.at[side] + moves[side] / shortening);
            if wanted.iter().all(|miss| miss.abs() <= slack / 2.0) {
                break;
            }
        }
        Ok(best)
    }

    fn learn(&mut self, (from, earlier): ([f64; 2], [f64; 2]), excess: [f64; 2]) {
        let fall = [0, 1].map(|side| earlier[side] - excess[side]);
        // A change as small as a table's rounding, or a simulation's, says nothing of the slope.
        if dot(fall, fall) > 1e-4 {
            for (side, row) in self.response.iter_mut().enumerate() {
                let surprise = (self.at[side] - from[side] - dot(*row, fall)) / dot(fall, fall);
                *row = [0, 1].map(|risk| row[risk] + surprise * fall[risk]);
            }
        }
    }
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
