//! Streams of results, and what each update costs.

use core::hint::black_box;

use deciban::sequential::{Outcome, Verdict};

use crate::counter::Counter;

/// The call, the result and the return of an update that does nothing. They cancel in the
/// measurement, and are added back.
const EMPTY_UPDATE: u32 = 3;

/// Anything that takes one sample at a time and says when to stop.
pub trait Test<Sample = Outcome>: Clone {
    fn update(&mut self, sample: Sample) -> Option<Verdict>;
}

/// Where a stream's samples come from.
pub trait Lot {
    type Sample: Copy;

    /// The length of the stream.
    const SAMPLES: u32 = 5_000;

    fn draw(&self, random: &mut u32) -> Self::Sample;
}

/// A failure rate.
impl Lot for f64 {
    type Sample = Outcome;

    fn draw(&self, random: &mut u32) -> Outcome {
        if uniform(random) < *self { Outcome::Fail } else { Outcome::Pass }
    }
}

pub fn uniform(random: &mut u32) -> f64 {
    *random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    f64::from(*random) / f64::from(u32::MAX)
}

#[derive(Default)]
pub struct Cost {
    pub mean: f64,
    pub worst: u32,
    /// The highest of the streams' means.
    pub worst_mean: f64,
    pub verdicts: u32,
    pub stack: usize,
}

/// Runs a stream from each lot. After a verdict the next sample starts a new test, so
/// every update is that of a live test.
pub fn measure<L: Lot, T: Test<L::Sample>>(counter: &Counter, fresh: &T, lots: &[L]) -> Cost {
    let mut cost = Cost::default();
    let mut random: u32 = 0x2545_f491;
    for lot in lots {
        let (mut test, mut total) = (fresh.clone(), 0u64);
        for _ in 0..L::SAMPLES {
            let sample = lot.draw(&mut random);
            let with = |update: fn(&mut T, L::Sample) -> Option<Verdict>| {
                let test = &test;
                move || _ = black_box(update)(&mut test.clone(), sample)
            };
            let instructions =
                counter.difference(&mut with(T::update), &mut with(|_, _| None)) + EMPTY_UPDATE;
            total += u64::from(instructions);
            if instructions > cost.worst {
                cost.worst = instructions;
                let mut copy = test.clone();
                cost.stack =
                    cost.stack.max(crate::stack::peak(&mut || _ = black_box(copy.update(sample))));
            }
            if test.update(sample).is_some() {
                (test, cost.verdicts) = (fresh.clone(), cost.verdicts + 1);
            }
        }
        let mean = total as f64 / f64::from(L::SAMPLES);
        cost.mean += mean / lots.len() as f64;
        cost.worst_mean = cost.worst_mean.max(mean);
    }
    cost
}
