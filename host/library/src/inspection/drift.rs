//! Whether a run contradicts a constant failure rate.
//!
//! At any constant rate, the failures are spread over the units at random, so the number in a
//! stretch is hypergeometric. The stretches tried span 1, 2, 4, ... failures or batches, which
//! finds short bursts as well as slow drift. Bonferroni's rule allows for their number.

use anyhow::Result;
use deciban::Binomial;
use deciban::sequential::Counts;
use serde::Serialize;

/// The share of steady runs that may get a warning.
pub const FALSE_ALARMS: f64 = 0.01;

/// The stretch whose failures are hardest to put down to chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// Its first and last unit, counted from 1.
    pub from: u64,
    pub to: u64,
    pub failures: u64,
    /// Allowing for all the stretches tried.
    pub p_value: f64,
}

impl Drift {
    /// Looks along `marks`, which start at zero and end with the run.
    pub fn find(marks: &[Counts]) -> Result<Option<Self>> {
        let [.., whole] = *marks else { return Ok(None) };
        let last = marks.len() - 1;
        let spans = (0..).map(|power| 1 << power).take_while(|&span| span < last);
        let stretches = spans.flat_map(|span| marks.iter().zip(&marks[span..]));
        let tried = stretches.clone().count() as f64;
        let mut worst: Option<Self> = None;
        for (start, end) in stretches {
            let part = Counts { n: end.n - start.n, failures: end.failures - start.failures };
            let to_beat = worst.map_or(FALSE_ALARMS, |worst| worst.p_value);
            if let Some(tail) = tail_below(part, whole, to_beat / tried)? {
                let (from, to, failures) = (start.n + 1, end.n, part.failures);
                worst = Some(Self { from, to, failures, p_value: tail * tried });
            }
        }
        Ok(worst)
    }
}

/// The chance that `part` has at least its failures, given those of `whole`, if below `limit`.
fn tail_below(part: Counts, whole: Counts, limit: f64) -> Result<Option<f64>> {
    let rate = whole.failures as f64 / whole.n as f64;
    if part.n == 0 || part.failures as f64 <= rate * part.n as f64 {
        return Ok(None);
    }
    let rest = Counts { n: whole.n - part.n, failures: whole.failures - part.failures };
    // The rate cancels; this one keeps the three logarithms small.
    let ln = |counts: Counts| Binomial::new(counts.failures, counts.n)?.ln_probability(rate);
    let mut term = (ln(part)? + ln(rest)? - ln(whole)?).exp();
    let mut tail = term;
    // Each further term trades a pass inside for a failure outside.
    for traded in 0..rest.failures.min(part.n - part.failures) {
        if tail >= limit || term <= tail * f64::EPSILON {
            break;
        }
        let inside = (part.n - part.failures - traded) as f64 / (part.failures + traded + 1) as f64;
        let outside =
            (rest.failures - traded) as f64 / (rest.n - rest.failures + traded + 1) as f64;
        term *= inside * outside;
        tail += term;
    }
    Ok((tail < limit).then_some(tail))
}
