//! Finding a single value on which a result rests, such as a -999 that stands for no value.

use deciban::{Error, Evidence, Strength};
use itertools::Itertools;
use serde::Serialize;

use super::{Accumulator, Hypotheses, Likelihoods};
use crate::format::{exact, from_log};
use crate::input::Observation;

/// A value decides a result if leaving it out changes both the conclusion and the Bayes factor
/// by this much.
const FACTOR_WITH_ANOTHER_CONCLUSION: f64 = 10.0;

/// It also does if over half of ln BF10 rests on it, and the factor changes by this much.
const FACTOR_WITH_THE_SAME_CONCLUSION: f64 = 1000.0;

/// One value, or one pair, and the line of each of its values.
#[derive(Clone, Copy, PartialEq)]
struct Located {
    values: Observation,
    lines: [u64; 2],
}

/// A test in which the most extreme observations so far are held back.
///
/// Taking a huge value out of running moments again would leave none of their digits.
pub struct Extremes {
    others: Accumulator,
    /// The highest and the lowest of `x`, `y`, `x + y` and `x - y`.
    records: [f64; 8],
    holders: [Option<Located>; 8],
}

/// The test without one observation.
pub struct Omission {
    left_out: Located,
    rest: Likelihoods,
}

#[derive(Serialize)]
pub struct DecidingValue {
    pub line: u64,
    /// The line of a pair's other value, if that has a line of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line2: Option<u64>,
    pub values: Vec<f64>,
    /// Whether it decides only the classic result, which the correction has replaced.
    pub classic_only: bool,
    pub ln_bf10_without: f64,
    pub bf10_without: f64,
}

impl Extremes {
    pub fn new(empty: Accumulator) -> Self {
        Self { others: empty, records: [f64::NEG_INFINITY; 8], holders: [None; 8] }
    }

    pub fn add(&mut self, values: Observation, lines: [u64; 2]) -> Result<(), Error> {
        if self.others.test().is_paired() || values.contains(&None) {
            return self.add_one(Located { values, lines });
        }
        self.add_one(Located { values: [values[0], None], lines })?;
        self.add_one(Located { values: [None, values[1]], lines })
    }

    /// The test without each extreme in turn, where the rest can still be tested.
    pub fn omissions(&self, reversed: bool) -> Vec<Omission> {
        let held = distinct(self.holders);
        let without = |&left_out: &Located| {
            let mut rest = self.others.clone();
            let mut kept = held.iter().filter(|&&other| other != left_out);
            kept.try_for_each(|other| rest.add(other.values)).ok()?;
            Some(Omission { left_out, rest: rest.likelihoods(reversed).ok()? })
        };
        held.iter().filter_map(without).collect()
    }

    fn add_one(&mut self, new: Located) -> Result<(), Error> {
        // An absent value is NaN, which breaks no record.
        let [x, y] = new.values.map(|value| value.unwrap_or(f64::NAN));
        let scores = [x, -x, y, -y, x + y, -x - y, x - y, y - x];
        if !scores.iter().zip(&self.records).any(|(score, record)| score > record) {
            return self.others.add(new.values);
        }
        let before = self.holders;
        for ((score, record), holder) in
            scores.into_iter().zip(&mut self.records).zip(&mut self.holders)
        {
            if score > *record {
                (*record, *holder) = (score, Some(new));
            }
        }
        let mut released = distinct(before);
        released.retain(|&old| !self.holders.contains(&Some(old)));
        released.into_iter().try_for_each(|old| self.others.add(old.values))
    }
}

fn distinct(holders: [Option<Located>; 8]) -> Vec<Located> {
    let is_first = |&(index, holder): &(usize, &Option<_>)| !holders[..index].contains(holder);
    holders.iter().enumerate().filter(is_first).filter_map(|(_, holder)| *holder).collect()
}

impl DecidingValue {
    /// The omission that changes the result most, if any changes it enough.
    pub fn find(
        whole: &Likelihoods,
        omissions: &[Omission],
        hypotheses: &Hypotheses,
    ) -> Option<Self> {
        [false, true].into_iter().find_map(|classic_only| {
            let weigh = |test: &Likelihoods| {
                let test = if classic_only { Likelihoods::One(*test.classic()) } else { *test };
                test.weigh(hypotheses).ok().map(|(_, evidence)| evidence)
            };
            let with = weigh(whole)?;
            let change = |without: Evidence| (with.ln_bf10() - without.ln_bf10()).abs();
            let (Located { values, lines }, without) = omissions
                .iter()
                .filter_map(|omission| Some((omission.left_out, weigh(&omission.rest)?)))
                .filter(|&(_, without)| is_decisive(with, without))
                .max_by(|a, b| change(a.1).total_cmp(&change(b.1)))?;
            Some(Self {
                line: lines[0],
                line2: (lines[1] != lines[0]).then_some(lines[1]),
                values: values.into_iter().flatten().collect(),
                classic_only,
                ln_bf10_without: without.ln_bf10(),
                bf10_without: without.bf10(),
            })
        })
    }

    pub fn caution(&self) -> String {
        let line = self.line;
        format!(
            "One {} decides {} result: {} on {}. Without it, {}BF10 is {}. Check it, and if it \
             stands for no value, say so with `missing`.",
            if self.values.len() == 1 { "value" } else { "pair" },
            if self.classic_only { "the classic" } else { "this" },
            self.values.iter().map(|&value| exact(value)).join(" and "),
            self.line2.map_or(format!("line {line}"), |other| format!("lines {line} and {other}")),
            if self.classic_only { "the classic " } else { "" },
            from_log(self.ln_bf10_without, 3)
        )
    }
}

fn is_decisive(with: Evidence, without: Evidence) -> bool {
    let conclusion = |at: Evidence| at.favours().filter(|_| at.strength() > Strength::Anecdotal);
    let change = (with.ln_bf10() - without.ln_bf10()).abs();
    if conclusion(with) != conclusion(without) {
        return change >= FACTOR_WITH_ANOTHER_CONCLUSION.ln();
    }
    let smaller = with.ln_bf10().abs().min(without.ln_bf10().abs());
    change >= smaller.max(FACTOR_WITH_THE_SAME_CONCLUSION.ln())
}
