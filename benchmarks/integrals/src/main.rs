//! Calls, time and wrong answers of each integrator, on the same integrals in the same run.

#[path = "../../../kernel/tests/integrals/mod.rs"]
mod integrals;
mod programs;
mod timing;

use std::cell::Cell;
use std::hint::black_box;
use std::process::ExitCode;

use integrals::draws::Draws;
use integrals::families::TUNED_ON;
use integrals::held_out::HELD_OUT;
use integrals::{Function, Parameters, Problem, standard, textbook};
use programs::{ALL, Program};
use timing::Timer;

/// The programs take turns for this many rounds, and each keeps its best time.
const ROUNDS: usize = 3;

/// Of a family, this many integrals are timed.
const TIMED: usize = 100;

#[derive(Clone, Copy, Default)]
struct Score {
    calls: f64,
    microseconds: f64,
    wrong: usize,
    refused: usize,
}

thread_local! {
    static COUNTED: Cell<(Option<Function>, u64)> = const { Cell::new((None, 0)) };
}

extern "C" fn counting(x: f64, parameters: &Parameters) -> f64 {
    let (f, calls) = COUNTED.get();
    COUNTED.set((f, calls + 1));
    f.map_or(f64::NAN, |f| f(x, parameters))
}

fn check(program: Program, problems: &[Problem], tolerance: f64) -> Score {
    let mut score = Score { microseconds: f64::INFINITY, ..Score::default() };
    for problem in problems {
        COUNTED.set((Some(problem.f), 0));
        match program(&Problem { f: counting, ..*problem }, tolerance) {
            Some(value) => score.wrong += usize::from(!problem.is_met_by(value, tolerance)),
            None => score.refused += 1,
        }
        score.calls += COUNTED.get().1 as f64 / problems.len() as f64;
    }
    score
}

fn measure(timer: &mut Timer, problems: &[Problem], tolerance: f64) -> [Score; 4] {
    let mut scores = ALL.map(|(_, program)| check(program, problems, tolerance));
    let timed = &problems[..problems.len().min(TIMED)];
    for _ in 0..ROUNDS {
        for (score, (_, program)) in scores.iter_mut().zip(ALL) {
            let all = timer.best(|| {
                for problem in timed {
                    black_box(program(black_box(problem), tolerance));
                }
            });
            let each = all.expect("criterion saves its samples") / timed.len() as f64;
            score.microseconds = score.microseconds.min(each);
        }
    }
    scores
}

/// Prints a table, and returns whether deciban made no more calls and mistakes than GSL.
fn report(timer: &mut Timer, title: &str, rows: &[(&str, Vec<Problem>)], tolerance: f64) -> bool {
    println!("| {title} | {} |\n|---|---|---|---|---|", ALL.map(|(name, _)| name).join(" | "));
    let print = |name: &str, scores: [Score; 4]| {
        let cells = scores.map(|Score { calls, microseconds, wrong, refused }| {
            format!("{microseconds:.2} / {calls:.0} / {wrong} / {refused}")
        });
        println!("| {name} | {} |", cells.join(" | "));
    };
    let mut all = [Score { calls: 1.0, microseconds: 1.0, wrong: 0, refused: 0 }; 4];
    for (name, problems) in rows {
        let scores = measure(timer, problems, tolerance);
        print(name, scores);
        for (all, score) in all.iter_mut().zip(scores) {
            all.calls *= score.calls.powf(1.0 / rows.len() as f64);
            all.microseconds *= score.microseconds.powf(1.0 / rows.len() as f64);
            (all.wrong, all.refused) = (all.wrong + score.wrong, all.refused + score.refused);
        }
    }
    print("Geometric means and totals", all);
    let leads = all.map(|score| format!("{:.2}", score.microseconds / all[0].microseconds));
    println!("| Time over deciban's | {} |", leads.join(" | "));
    all[0].calls <= all[1].calls && all[0].wrong <= all[1].wrong
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let [_, seed, draws, tolerance] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: integrals SEED DRAWS TOLERANCE".into());
    };
    let (mut source, draws, tolerance) = (Draws(seed.parse()?), draws.parse()?, tolerance.parse()?);
    println!("Seed {seed}. Each cell is µs / calls / wrong without an error / refused.");
    let timer = &mut Timer::new()?;
    let alone = |(name, problem)| (name, vec![problem]);
    let mut holds = report(timer, "Standard integral", &standard::all().map(alone), tolerance);
    holds &= report(timer, "Textbook integral", &textbook::all().map(alone), tolerance);
    for (title, families) in [("Family", &TUNED_ON[..]), ("Held-out family", &HELD_OUT)] {
        let rows = families
            .iter()
            .map(|(name, draw)| (*name, (0..draws).map(|_| draw(&mut source)).collect()));
        holds &= report(timer, title, &rows.collect::<Vec<_>>(), tolerance);
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
