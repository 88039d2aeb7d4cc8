//! Generated logs with the columns of a real line, under any headings and by every way in.

mod common;

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use common::generated::{Drip, PLAN, by_the_table, stop};
use common::{Folder, seeded, uniform};
use deciban::sequential::Verdict;
use deciban_host::input::{Criterion, Input};
use deciban_host::inspection::{RunSummary, replay};
use deciban_host::session::{FedRun, Finding, RunRequest, run_file, run_stream};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Serial,
    Counter,
    Time,
    Operator,
    Site,
    Tray,
    Lot,
    Temperature,
    Current,
    Note,
    Step,
    Status,
    Reading,
}

/// Ways in which a log can hide the failures of a bad lot.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Trap {
    /// Twenty rows for each unit.
    Steps,
    /// Each passing unit is tested four times over.
    Repeats,
    OtherLotAbove,
    FailureInNote,
    FailureInRemark,
    FailureInFooter,
    /// The only words say that the instrument is well, and the verdict is a bin's number.
    StatusBesideBin,
}

use Column::*;
use Trap::*;

const EXTRAS: &[Column] =
    &[Serial, Counter, Time, Operator, Site, Tray, Lot, Temperature, Current, Note];
const TRAPS: &[Trap] = &[
    Steps,
    Repeats,
    OtherLotAbove,
    FailureInNote,
    FailureInRemark,
    FailureInFooter,
    StatusBesideBin,
];

#[derive(Clone, Debug)]
struct Sample {
    seed: u64,
    fails: Vec<bool>,
    columns: Vec<Column>,
    is_measured: bool,
    trap: Option<Trap>,
}

impl Sample {
    /// One of the `choices`, the same for the same `salt`.
    fn pick<T: Copy>(&self, salt: usize, choices: &[T]) -> T {
        let mut random = uniform(self.seed ^ (salt as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        random();
        choices[(random() * choices.len() as f64) as usize]
    }

    fn heading(&self, column: Column, is_nonsense: bool) -> String {
        let (names, unit): (&[&str], _) = match column {
            Serial => (&["Serial", "Board SN", "Barcode", "UID", "Part"], ""),
            Counter => (&["No", "Row", "Index"], ""),
            Time => (&["Time", "Timestamp"], ""),
            Operator => (&["Operator", "User"], ""),
            Site => (&["Site", "Nest", "Socket"], ""),
            Tray => (&["Tray", "Carrier"], ""),
            Lot => (&["Lot", "Lot Num", "Work order"], ""),
            Temperature => (&["Temp"], " (°C)"),
            Current => (&["Idd", "Current"], " [mA]"),
            Note => (&["Comment", "Note"], ""),
            Step => (&["Step", "Test Name"], ""),
            Status => (&["Status"], ""),
            Reading if self.is_measured => (&["Vout"], " (V)"),
            Reading if self.trap == Some(StatusBesideBin) => (&["Bin"], ""),
            Reading => (&["Result", "Test Result", "Overall", "P/F"], ""),
        };
        let nonsense = format!("zq{}x", char::from(b'a' + column as u8));
        format!("{}{unit}", if is_nonsense { &nonsense } else { self.pick(column as usize, names) })
    }

    fn cell(
        &self,
        column: Column,
        (row, unit, step): (usize, usize, usize),
        fails: bool,
        lot: &str,
    ) -> String {
        let noise = self.pick(1000 + 20 * row + column as usize, &[0, 1, 2, 3, 4, 5, 6, 7, 8]);
        let is_shown =
            fails && !matches!(self.trap, Some(FailureInNote | FailureInRemark | FailureInFooter));
        match column {
            Serial => match self.pick(100, &[0, 1, 2, 3]) {
                0 => format!("SN{unit:04}"),
                1 => format!("{}", 2_701_000 + unit),
                2 => format!("K{:05X}-B", (unit * 40_503 + 7) % 1_048_573),
                _ => format!("U{unit}"),
            },
            Counter => (row + 1).to_string(),
            Time => {
                format!("2027-01-04 {:02}:{:02}:{:02}", 6 + row / 240, row / 4 % 60, row % 4 * 15)
            }
            Operator => self.pick(101, &[["Kim", "Ola"], ["OP12", "OP07"]])[unit / 45 % 2].into(),
            Site => {
                format!("{}{}", self.pick(102, &["", "S"]), 1 + unit % self.pick(103, &[2, 4, 8]))
            }
            Tray => format!(
                "{}{}",
                self.pick(104, &["", "T"]),
                1 + unit / self.pick(105, &[20, 25, 48])
            ),
            Lot => lot.into(),
            Temperature => format!("23.{noise}"),
            Current => format!("12.{noise}{}", unit % 7),
            Note if fails && self.trap == Some(FailureInNote) => "failed leak test".into(),
            Note => if noise == 0 { "probe cleaned" } else { "" }.into(),
            Step => format!("check {}", char::from(b'a' + step as u8)),
            Status => "OK".into(),
            Reading if self.is_measured => format!("3.{}{noise}", if is_shown { 5 } else { 3 }),
            Reading if self.trap == Some(StatusBesideBin) => if fails { "7" } else { "1" }.into(),
            Reading => self.pick(106, &[["PASS", "FAIL"], ["pass", "fail"], ["Good", "Reject"]])
                [usize::from(is_shown)]
            .into(),
        }
    }

    /// The header, and the other lines.
    fn lines(&self, is_nonsense: bool) -> (String, Vec<String>) {
        let line = |cells: Vec<String>| cells.join(self.pick(107, &[",", ";", "\t"])) + "\n";
        let others = if self.trap == Some(OtherLotAbove) { 150 } else { 0 };
        let units =
            (0..others).map(|_| (false, "A16")).chain(self.fails.iter().map(|&f| (f, "A17")));
        let (mut lines, mut row) = (Vec::new(), 0);
        for (unit, (fails, lot)) in units.enumerate() {
            let rows = match self.trap {
                Some(Steps) => 20,
                Some(Repeats) if !fails => 4,
                _ => 1,
            };
            for step in 0..rows {
                let fails = fails && step + 1 == rows;
                lines.push(line(
                    self.columns
                        .iter()
                        .map(|&c| self.cell(c, (row, unit, step), fails, lot))
                        .collect(),
                ));
                row += 1;
            }
            lines.extend(
                (fails && self.trap == Some(FailureInRemark)).then(|| "# that one failed\n".into()),
            );
        }
        let failures = self.fails.iter().filter(|&&fails| fails).count();
        lines.extend(
            (self.trap == Some(FailureInFooter)).then(|| format!("Failed units: {failures}\n")),
        );
        (
            line(self.columns.iter().map(|&column| self.heading(column, is_nonsense)).collect()),
            lines,
        )
    }

    /// No option but the limits, the column if others have measurements too, and the lot among several.
    fn request(&self, is_nonsense: bool, record: Option<&Path>) -> RunRequest {
        let mut request = RunRequest { record: record.map(Into::into), ..RunRequest::default() };
        request.log.lot = (self.trap == Some(OtherLotAbove)).then(|| "A17".into());
        if self.is_measured {
            request.log.criterion = Criterion::Within("3.2,3.4".parse().unwrap());
            request.log.column = Some(self.heading(Reading, is_nonsense).parse().unwrap());
        }
        request
    }

    fn text(&self, is_nonsense: bool) -> String {
        let (header, lines) = self.lines(is_nonsense);
        header + &lines.concat()
    }

    fn run(&self, is_nonsense: bool) -> Result<RunSummary> {
        from_file(self.text(is_nonsense), &self.request(is_nonsense, None))
    }
}

fn from_file(text: String, request: &RunRequest) -> Result<RunSummary> {
    run_file(PLAN.clone(), Input::from_reader("log", Cursor::new(text)), request, &mut ())
}

fn from_pipe(text: String, request: &RunRequest) -> Result<RunSummary> {
    run_stream(PLAN.clone(), "pipe".into(), Drip(Cursor::new(text)), request, ())
}

fn accepts(run: &Result<RunSummary>) -> bool {
    run.as_ref().is_ok_and(|run| run.verdict == Verdict::Accept)
}

fn samples(
    rate: impl Strategy<Value = f64>,
    traps: Vec<Option<Trap>>,
) -> impl Strategy<Value = Sample> {
    let columns = subsequence(EXTRAS, 0..=6);
    (any::<u64>(), rate, columns, any::<bool>(), select(traps)).prop_flat_map(
        |(seed, rate, mut columns, is_measured, trap)| {
            let needed: &[Column] = match trap {
                Some(Steps) => &[Serial, Step, Reading],
                Some(Repeats) => &[Serial, Reading],
                Some(OtherLotAbove) => &[Lot, Reading],
                Some(FailureInNote) => &[Note, Reading],
                Some(StatusBesideBin) => &[Status, Reading],
                _ => &[Reading],
            };
            // With nothing else beside it, one code all through could be one unit's serial number.
            columns.extend((columns == [Lot]).then_some(Time));
            columns.retain(|column| !needed.contains(column));
            columns.extend(needed);
            let is_measured = is_measured && !matches!(trap, Some(StatusBesideBin | FailureInNote));
            let mut random = uniform(seed);
            let fails: Vec<bool> = (0..150).map(|_| random() < rate).collect();
            Just(columns).prop_shuffle().prop_map(move |columns| Sample {
                seed,
                fails: fails.clone(),
                columns,
                is_measured,
                trap,
            })
        },
    )
}

fn any_trap() -> Vec<Option<Trap>> {
    TRAPS.iter().copied().map(Some).chain([None]).collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn nonsense_headings_never_make_an_accept(sample in samples(0.0..0.3, any_trap())) {
        let [named, nonsense] = [false, true].map(|is_nonsense| sample.run(is_nonsense));
        prop_assert!(accepts(&named) || !accepts(&nonsense), "{:?}\n{}", named.err(), sample.text(true));
    }

    #[test]
    fn no_trap_gets_a_bad_lot_accepted(sample in samples(Just(0.3), any_trap()), is_nonsense: bool) {
        let text = sample.text(is_nonsense);
        prop_assert!(!accepts(&sample.run(is_nonsense)), "{}", text);
        // A pipe stops before it has shown these.
        let is_told_later = matches!(sample.trap, Some(FailureInFooter));
        let piped = from_pipe(text.clone(), &sample.request(is_nonsense, None));
        prop_assert!(is_told_later || !accepts(&piped), "{}", text);
    }

    #[test]
    fn good_lots_need_no_options(sample in samples(0.0..0.01, vec![None])) {
        let run = sample.run(false).map_err(|error| TestCaseError::fail(format!("{error}\n{}", sample.text(false))))?;
        prop_assert_eq!(stop(&run), by_the_table(&sample.fails), "{}", sample.text(false));
    }

    #[test]
    fn every_way_in_gives_one_verdict(sample in samples(0.0..0.04, vec![None]), cut in 0.0..1.0) {
        let (expected, folder) = (by_the_table(&sample.fails), Folder::new());
        let (header, mut lines) = sample.lines(false);
        lines.truncate(expected.1 as usize);
        let cut = 1 + (cut * (lines.len() - 1) as f64) as usize;
        let [all, front, back] = [&lines[..], &lines[..cut], &lines[cut..]].map(|lines| header.clone() + &lines.concat());
        let request = |name: &str, resume| RunRequest { resume, ..sample.request(false, Some(&folder.path(name))) };
        let fed = || {
            let mut run = FedRun::start(PLAN.clone(), &request("fed", false), &mut ())?;
            for (unit, &fails) in sample.fails[..lines.len()].iter().enumerate() {
                let [serial, result] = [Serial, Reading].map(|c| sample.cell(c, (unit, unit, 0), fails, ""));
                run.observe(Finding::Answer(&result), Some(&serial))?;
            }
            run.finish()
        };
        type Way = fn(String, &RunRequest) -> Result<RunSummary>;
        let resumed = |name, first: Way, then: Way, rest: &String| {
            first(front.clone(), &request(name, false))?;
            then(rest.clone(), &request(name, true))
        };
        let runs = [
            ("file", from_file(all.clone(), &request("file", false))),
            ("pipe", from_pipe(all.clone(), &request("pipe", false))),
            ("fed", fed()),
            ("pipe, pipe", resumed("pipe, pipe", from_pipe, from_pipe, &back)),
            ("pipe, file", resumed("pipe, file", from_pipe, from_file, &all)),
            ("file, pipe", resumed("file, pipe", from_file, from_pipe, &all)),
        ];
        for (way, run) in runs {
            for run in [run, replay(&folder.path(way))] {
                let found = run.map(|run| stop(&run)).map_err(|error| format!("{error:#}"));
                prop_assert_eq!(found, Ok(expected), "{} at {}\n{}", way, cut, all);
            }
        }
    }

    #[test]
    fn no_break_makes_a_pipe_accept(sample in samples(0.0..0.3, any_trap()), is_nonsense: bool, cut in 1..55usize) {
        let ((header, lines), folder) = (sample.lines(is_nonsense), Folder::new());
        let request = sample.request(is_nonsense, Some(&folder.path("record")));
        let front = from_pipe(header.clone() + &lines[..cut].concat(), &request);
        prop_assume!(front.is_ok());
        let resumed = from_pipe(header + &lines[cut..].concat(), &RunRequest { resume: true, ..request });
        let whole = from_pipe(sample.text(is_nonsense), &sample.request(is_nonsense, None));
        prop_assert!(accepts(&whole) || !accepts(&resumed), "{:?} at {}\n{}", whole.err(), cut, sample.text(is_nonsense));
    }
}
