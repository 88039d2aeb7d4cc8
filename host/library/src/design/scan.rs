//! Finding all the zones of one row, for any pair of hypotheses, without visiting every n.
//!
//! The logarithm of a marginal likelihood is convex in the number of passes. Between two
//! evaluations it therefore lies below their chord and above the neighbouring chords, which
//! bounds the Bayes factor. A stretch whose bounds stay in one zone needs no closer look.

use anyhow::{Context, Result};
use deciban::sequential::{Plan, Verdict};
use deciban::{Binomial, Error, Evidence, Hypothesis, bayes_factor};

use super::boundaries::{Row, Zone};

/// The relative rounding error that each logarithm may have.
const NOISE: f64 = 1e-12;

#[derive(Clone, Copy)]
struct Probe {
    n: u64,
    zone: Zone,
    /// The log marginal likelihoods under H0 and H1. The same linear function of n has been taken
    /// from both, which keeps them convex and their difference as it is.
    ln_marginals: [f64; 2],
}

/// The row with this many failures. `guesses` are where its zones are expected to change.
pub fn scan_row(plan: &Plan, failures: u64, guesses: &[u64]) -> Result<Row> {
    let max_n = plan.schedule.max_n;
    let around_guesses = guesses.iter().flat_map(|&cut| [cut.saturating_sub(1), cut]);
    let mut seeds: Vec<u64> =
        around_guesses.chain([failures, max_n]).map(|n| n.clamp(failures, max_n)).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let probe = |n| {
        probe(plan, failures, n).with_context(|| format!("at {failures} failures in {n} samples"))
    };
    let mut probes = seeds.into_iter().map(probe).collect::<Result<Vec<_>>>()?;
    let mut index = 0;
    while let Some(&[left, right]) = probes.get(index..index + 2) {
        let before = index.checked_sub(1).map(|index| probes[index]);
        let stretch = Stretch { before, left, right, after: probes.get(index + 2).copied() };
        if stretch.is_settled(plan) {
            index += 1;
        } else {
            probes.insert(index + 1, probe(stretch.split())?);
        }
    }
    let changes = probes.windows(2).filter(|pair| pair[0].zone != pair[1].zone);
    Ok(Row { first: probes[0].zone, cuts: changes.map(|pair| (pair[1].n, pair[1].zone)).collect() })
}

fn probe(plan: &Plan, failures: u64, n: u64) -> Result<Probe, Error> {
    let data = Binomial::new(failures, n)?;
    let evidence = match bayes_factor(&data, &plan.h0, &plan.h1) {
        Err(Error::ImpossibleData) => {
            return Ok(Probe { n, zone: Some(Verdict::Fault), ln_marginals: [f64::NAN; 2] });
        }
        other => other?,
    };
    let under_h0 = match (plan.h0.as_point(), plan.h1.as_point()) {
        (Some(_), _) => 0.0,
        (_, Some(_)) => -evidence.ln_bf10(),
        _ => {
            let lowest_rate = (failures as f64 + 0.5) / (plan.schedule.max_n as f64 + 1.0);
            bayes_factor(&data, &Hypothesis::point(lowest_rate), &plan.h0)?.ln_bf10()
        }
    };
    let ln_marginals = [under_h0, under_h0 + evidence.ln_bf10()];
    Ok(Probe { n, zone: plan.judge(evidence), ln_marginals })
}

/// The n between two probes, and the probes next to those.
struct Stretch {
    before: Option<Probe>,
    left: Probe,
    right: Probe,
    after: Option<Probe>,
}

impl Stretch {
    fn is_settled(&self, plan: &Plan) -> bool {
        let Self { left, right, .. } = self;
        let ln_bf10 = |probe: &Probe| probe.ln_marginals[1] - probe.ln_marginals[0];
        let stays_in_zone = |hypothesis: usize, direction: f64| {
            let (place, sag) = self.deepest_sag(hypothesis);
            let bound = ln_bf10(left) + place * (ln_bf10(right) - ln_bf10(left)) + direction * sag;
            Evidence::from_ln_bf10(bound).is_ok_and(|bound| plan.judge(bound) == left.zone)
        };
        let is_ruled_out = !ln_bf10(left).is_finite() && !ln_bf10(right).is_finite();
        right.n - left.n == 1
            || left.zone == right.zone
                && (is_ruled_out || stays_in_zone(0, 1.0) && stays_in_zone(1, -1.0))
    }

    /// Where, from 0 to 1, a log marginal can sag furthest below its chord, and by how much.
    fn deepest_sag(&self, hypothesis: usize) -> (f64, f64) {
        let length = (self.right.n - self.left.n) as f64;
        // A chord's rise over `length`, and how far rounding may have moved it.
        let chord = |from: Probe, to: Probe| {
            let (start, end) = (from.ln_marginals[hypothesis], to.ln_marginals[hypothesis]);
            let scale = length / (to.n - from.n) as f64;
            ((end - start) * scale, NOISE * (start.abs() + end.abs()) * scale)
        };
        let bend = |first: (f64, f64), second: (f64, f64)| {
            (second.0 - first.0 + first.1 + second.1).max(f64::MIN_POSITIVE)
        };
        let own = chord(self.left, self.right);
        let at_left = self.before.map(|before| bend(chord(before, self.left), own));
        let at_right = self.after.map(|after| bend(own, chord(self.right, after)));
        match (at_left, at_right) {
            (Some(left), Some(right)) => (right / (left + right), left * (right / (left + right))),
            (Some(left), None) => (1.0, left),
            (None, Some(right)) => (0.0, right),
            (None, None) => (0.5, f64::NAN),
        }
    }

    /// Where to evaluate next: close to a short neighbouring stretch, since a zone changes or nearly
    /// changes there, and otherwise in the middle.
    fn split(&self) -> u64 {
        let (left, right) = (self.left.n, self.right.n);
        let from_left = self.before.map_or(u64::MAX, |before| 3 * (left - before.n));
        let from_right = self.after.map_or(u64::MAX, |after| 3 * (after.n - right));
        let half = (right - left) / 2;
        if from_left <= from_right {
            left + from_left.min(half)
        } else {
            right - from_right.min(half)
        }
    }
}
