//! Finding the two thresholds at which a table uses all of both risks.

use anyhow::Result;
use deciban::sequential::measurement::Cutoffs;

use super::Margin;
use super::problem::{Frame, Problem};
use super::simulation::{Estimate, Estimates, Trial};
use crate::design::{Looks, Risks};

/// A simulated risk has to be this many standard errors within what was asked.
const STANDARD_ERRORS: f64 = 3.0;

/// Units to simulate for each table, counted as runs times the fixed plan's n. A usual plan then
/// takes a fraction of a second.
const EFFORT: u32 = 10_000_000;
const FEWEST_RUNS: u32 = 12_000;
const MOST_RUNS: u32 = 100_000;

/// The first tries have this many times fewer runs.
const ROUGHNESS: u32 = 10;

/// An unlucky lot has at least this many failures in the longest run, however low the rates are.
const UNLUCKY_FAILURES: f64 = 2.0;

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
        let (asked, runs) = ([self.stated.alpha, self.stated.beta], self.runs(fixed_n));
        let evaluate = |ln_thresholds, roughness| {
            let table = self.table(frame, ln_thresholds)?;
            let (risks, margin) = self.figures(&table, runs, roughness)?;
            Ok(Candidate { ln_thresholds, table, risks, margin })
        };
        let mut search = Search { at: self.first_guess(), response: [[1.0, 0.0], [0.0, 1.0]] };
        search.run(asked, 0.02, 20, |at| evaluate(at, ROUGHNESS))?;
        search.run(asked, 0.012, 8, |at| evaluate(at, 1))
    }

    /// The plan that decides once, with simulated figures and margins up to its `claims`.
    pub(super) fn of_fixed_size(&self, n: u64, cutoff: i32, claims: [f64; 2]) -> Result<Candidate> {
        let table = self.frame(Looks::every(n), n, cutoff)?.blank;
        let (found, _) = self.figures(&table, self.runs(n), 1)?;
        let (alpha, beta) = (found.alpha.min(claims[0]), found.beta.min(claims[1]));
        let risks = Risks { alpha, beta, ..found };
        let margin = Margin::up_to(claims, risks);
        Ok(Candidate { ln_thresholds: [f64::INFINITY; 2], table, risks, margin })
    }

    /// Roughly the part of alpha that comes at the maximum n.
    pub(super) fn closing_alpha(&self, frame: &Frame, fixed_n: u64) -> Result<f64> {
        let table = self.table(frame, self.first_guess())?;
        Ok(self.simulate(&table, self.runs(fixed_n) / ROUGHNESS, 1)?[0].closing_alpha.value)
    }

    /// Each figure at its worst split, from `runs / roughness` runs, with the margin of all `runs`.
    pub(super) fn figures(
        &self,
        table: &[Cutoffs],
        runs: u32,
        roughness: u32,
    ) -> Result<(Risks, Margin)> {
        let splits = self.simulate(table, runs / roughness, self.pairs.len())?;
        let worst = |figure: fn(&Estimates) -> Estimate, errors: f64| {
            let bound = |found: Estimate| found.value + errors * found.standard_error;
            splits.iter().map(figure).map(bound).fold(0.0, f64::max)
        };
        let risks = Risks {
            alpha: worst(|split| split.alpha, 0.0),
            beta: worst(|split| split.beta, 0.0),
            asn_aql: worst(|split| split.asn_aql, 0.0),
            asn_rql: worst(|split| split.asn_rql, 0.0),
        };
        let errors = STANDARD_ERRORS / f64::from(roughness).sqrt();
        // Rounded readings hide the failures just beyond a limit, so beta must not rest on them.
        let bounds = [worst(|split| split.alpha, errors), worst(|split| split.unheld_beta, errors)];
        let claims = if self.plan.sigma.is_some() { self.allowing(bounds) } else { bounds };
        Ok((risks, Margin::up_to(claims, risks)))
    }

    /// The runs of each lot, for a plan that is worth a fixed one of `fixed_n` units.
    pub(super) fn runs(&self, fixed_n: u64) -> u32 {
        let lots = 2 * self.pairs.len() as u32;
        (EFFORT / lots / fixed_n.max(1) as u32).clamp(FEWEST_RUNS, MOST_RUNS)
    }

    fn simulate(&self, table: &[Cutoffs], runs: u32, splits: usize) -> Result<Vec<Estimates>> {
        let unlucky_rate = self.break_even().max(UNLUCKY_FAILURES / table.len() as f64).min(0.5);
        let trial = Trial { plan: self.plan, table, runs };
        self.pairs[..splits].iter().map(|&pair| trial.risks(pair, unlucky_rate)).collect()
    }

    /// A run overshoots its threshold, by about this factor in usual plans.
    fn first_guess(&self) -> [f64; 2] {
        [self.stated.alpha, self.stated.beta].map(|risk| (0.65 / risk).ln())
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
            // A threshold stops at 1, even if some of its risk is then left over.
            let wanted = [0, 1].map(|side| {
                let miss = excess[side] + slack / 2.0;
                if self.at[side] > 0.0 { miss } else { miss.max(0.0) }
            });
            let moves = self.response.map(|row| dot(row, wanted));
            let shortening = moves.iter().fold(1.0, |most: f64, part| most.max(part.abs()));
            self.at = [0, 1].map(|side| (self.at[side] + moves[side] / shortening).max(0.0));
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
