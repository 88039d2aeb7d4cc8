//! Generated logs, saved as instruments and people save them, and damaged as they get damaged.

mod common;

use std::io::Cursor;

use common::generated::{Drip, PLAN, by_the_table, stop};
use common::{seeded, uniform};
use deciban::sequential::Verdict;
use deciban_host::input::{Criterion, Input, ReadError};
use deciban_host::inspection::RunSummary;
use deciban_host::session::{RunRequest, run_file, run_stream};
use proptest::prelude::*;
use proptest::sample::subsequence;

/// Ways to save a log, none of which may change its result.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Habit {
    Title,
    Settings,
    UnitsRow,
    HeaderAgain,
    WiderHeaderAgain,
    Remarks,
    EmptyRows,
    Summary,
    Semicolons,
    Tabs,
    Quotes,
    Capitals,
    Windows,
    Details,
    Millivolts,
    HashSerials,
    Footer,
}

/// Damage, which may also give a fault or a refusal. It falls on failures, where it would hide them.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Harm {
    LateHeader,
    NoHeader,
    ShortRows,
    InchMarks,
    Overloads,
    UnknownWords,
    CommentedOut,
    OtherUnit,
    OtherSeparator,
    LimitRows,
    UnknownLimitRows,
    OtherLotAbove,
    RepeatedPasses,
    RivalColumn,
    NamedLikeSummaries,
}

use Habit::*;
use Harm::*;

const HABITS: &[Habit] = &[
    Title,
    Settings,
    UnitsRow,
    HeaderAgain,
    WiderHeaderAgain,
    Remarks,
    EmptyRows,
    Summary,
    Semicolons,
    Tabs,
    Quotes,
    Capitals,
    Windows,
    Details,
    Millivolts,
    HashSerials,
    Footer,
];
const HARMS: &[Harm] = &[
    LateHeader,
    NoHeader,
    ShortRows,
    InchMarks,
    Overloads,
    UnknownWords,
    CommentedOut,
    OtherUnit,
    OtherSeparator,
    LimitRows,
    UnknownLimitRows,
    OtherLotAbove,
    RepeatedPasses,
    RivalColumn,
    NamedLikeSummaries,
];

#[derive(Debug)]
struct Sample {
    fails: Vec<bool>,
    is_measured: bool,
    is_named: bool,
    habits: Vec<Habit>,
    harms: Vec<Harm>,
}

impl Sample {
    fn has(&self, habit: Habit) -> bool {
        self.habits.contains(&habit)
    }

    fn suffers(&self, harm: Harm) -> bool {
        self.harms.contains(&harm)
    }

    fn value(&self, n: usize, fails: bool) -> &'static str {
        match (self.is_measured, fails) {
            (true, true) if self.suffers(Overloads) => ["OL", "+9.90000000E+37"][n % 2],
            (true, true) if self.suffers(OtherUnit) => "3.3 mV",
            (_, true) if self.suffers(UnknownWords) => "burnt",
            (true, _) if self.has(Millivolts) => {
                [["3.31 V", "3400mV"], ["3.3 mV", "3401 mV"]][usize::from(fails)][n % 2]
            }
            (true, true) => "3.51",
            (true, false) => "3.31",
            (false, true) if self.suffers(Overloads) => "ERROR",
            (false, true) if self.has(Details) => "Fail(HI)",
            (false, true) => "fail",
            (false, false) => "pass",
        }
    }

    fn unit(&self, n: usize, fails: bool, lot: &str) -> Vec<String> {
        let serial = match (fails, self.has(HashSerials)) {
            (true, _) if self.suffers(CommentedOut) => format!("# SN{n}"),
            (true, _) if self.suffers(NamedLikeSummaries) => "Max".into(),
            (_, true) => format!("#{n}"),
            _ => format!("SN{n}"),
        };
        let mut cells = vec![serial, lot.into(), self.value(n, fails).into()];
        cells.push(match (self.suffers(InchMarks), self.suffers(RivalColumn)) {
            (true, _) if n == 1 => "\"5 inch".into(),
            (true, _) if n == 30 => "6\"".into(),
            (_, true) => if self.is_measured { "3.3" } else { "OK" }.into(),
            _ => "dry".into(),
        });
        match fails {
            true if self.suffers(ShortRows) => drop(cells.remove(1)),
            true if self.suffers(OtherSeparator) => cells = vec![cells.join("|")],
            _ => {}
        }
        cells
    }

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |text: &str| text.split(',').map(String::from).collect::<Vec<_>>();
        let header =
            row(if self.is_measured { "serial,lot,level,note" } else { "serial,lot,result,note" });
        let mut rows = Vec::new();
        let mut add_if =
            |condition: bool, cells: Vec<String>| rows.extend(condition.then_some(cells));
        add_if(self.has(Title), row("Final test of 2 January"));
        for setting in ["Averaging,4", "Operator,Kim", "Range,10,V"] {
            add_if(self.has(Settings), row(setting));
        }
        let has_header = !self.suffers(NoHeader) && !self.suffers(LateHeader);
        add_if(has_header, header.clone());
        add_if(
            has_header && self.has(UnitsRow),
            row(if self.is_measured { ",,V," } else { "-,,-," }),
        );
        for label in ["USL", "Nominal"] {
            add_if(self.suffers(LimitRows), row(&format!("{label},,{},", self.value(0, false))));
        }
        add_if(self.suffers(UnknownLimitRows) && self.is_measured, row("Sollwert,,3.3,"));
        (1001..1061).for_each(|n| add_if(self.suffers(OtherLotAbove), self.unit(n, false, "A16")));
        let mut is_wider = false;
        for (n, &fails) in (1..).zip(&self.fails) {
            let mut cells = self.unit(n, fails, "A17");
            if is_wider {
                cells.insert(1, "cold".into());
            }
            add_if(true, cells.clone());
            add_if(self.suffers(RepeatedPasses) && !fails, cells);
            add_if(n == 10 && self.suffers(LateHeader), header.clone());
            add_if(n == 12 && self.has(HeaderAgain), row("Second tray"));
            add_if(n == 12 && self.has(HeaderAgain), header.clone());
            if n == 20 && self.has(WiderHeaderAgain) {
                add_if(true, [&header[..1], &row("chamber"), &header[1..]].concat());
                add_if(self.is_measured && self.has(UnitsRow), row(",,,V,"));
                is_wider = true;
            }
            add_if(n % 17 == 0 && self.has(Remarks), row("# probe 2 cleaned"));
            add_if(n % 13 == 0 && self.has(EmptyRows), row(if n % 2 == 0 { "" } else { ",,," }));
        }
        for label in ["Mean", "Max", "Total"] {
            add_if(
                self.has(Summary),
                row(&format!("{label},,{}3.3,", if is_wider { "," } else { "" })),
            );
        }
        add_if(self.has(Footer), row("End of log"));
        rows
    }

    fn text(&self) -> String {
        let separator = if self.has(Semicolons) {
            ";"
        } else if self.has(Tabs) {
            "\t"
        } else {
            ","
        };
        let cell = |cell: &String| {
            let cell = if self.has(Semicolons) { cell.replace('.', ",") } else { cell.clone() };
            let cell =
                if self.has(Capitals) && !cell.ends_with('V') { cell.to_uppercase() } else { cell };
            if self.has(Quotes) && !self.suffers(InchMarks) { format!("\"{cell}\"") } else { cell }
        };
        let end = if self.has(Windows) { "\r\n" } else { "\n" };
        let line =
            |cells: &Vec<String>| cells.iter().map(cell).collect::<Vec<_>>().join(separator) + end;
        let mark = if self.has(Windows) { "\u{feff}" } else { "" };
        self.rows().iter().map(line).fold(mark.into(), |text: String, line| text + &line)
    }

    fn request(&self) -> RunRequest {
        let mut request = RunRequest::default();
        let name = if self.is_measured { "level" } else { "result" };
        request.log.column = self.is_named.then(|| name.parse().unwrap());
        if self.is_measured {
            let limits = if self.has(Millivolts) { "3.2V,3.4V" } else { "3.2,3.4" };
            request.log.criterion = Criterion::Within(limits.parse().unwrap());
        }
        request
    }

    fn run(&self) -> anyhow::Result<RunSummary> {
        let input = Input::from_reader("log", Cursor::new(self.text()));
        run_file(PLAN.clone(), input, &self.request(), &mut ())
    }
}

fn samples(most_harms: usize) -> impl Strategy<Value = Sample> {
    let fails = (any::<u64>(), 0.0..0.07, 40..150usize).prop_map(|(seed, rate, length)| {
        let mut random = uniform(seed);
        (0..length).map(|_| random() < rate).collect()
    });
    let harms = subsequence(HARMS, most_harms.min(1)..=most_harms);
    (fails, any::<[bool; 2]>(), subsequence(HABITS, 0..=6), harms).prop_map(
        |(fails, [is_measured, is_named], habits, harms)| Sample {
            fails,
            is_measured,
            is_named,
            habits,
            harms,
        },
    )
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_way_of_saving_a_log_changes_its_result(sample in samples(0)) {
        let (text, expected) = (sample.text(), by_the_table(&sample.fails));
        let run = sample.run().map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        // Each failure is 5 to 1 for the RQL, and each pass 95 to 99.
        let whole: f64 = sample.fails.iter().map(|&fails| if fails { 5.0 } else { 95.0 / 99.0 }).product();
        let verdict = if expected.0 == Verdict::Accept && whole >= 1000.0 { Verdict::Fault } else { expected.0 };
        prop_assert_eq!(stop(&run), (verdict, expected.1, expected.2), "{}", text);
        let lines = run.log.unwrap().lines;
        let counted = (lines.total, lines.used.units, lines.used.after_stop, lines.filtered);
        prop_assert_eq!(counted, (text.lines().count() as u64, run.n, sample.fails.len() as u64 - run.n, 0));
        prop_assert_eq!(lines.set_aside.values().sum::<u64>(), lines.total - sample.fails.len() as u64);
    }

    #[test]
    fn damage_gives_the_clean_result_or_a_fault_or_a_refusal(sample in samples(3)) {
        match sample.run() {
            Err(error) => prop_assert!(error.is::<ReadError>(), "{error}"),
            Ok(run) if run.verdict == Verdict::Fault => {}
            Ok(run) => prop_assert_eq!(stop(&run), by_the_table(&sample.fails), "{}", sample.text()),
        }
    }

    #[test]
    fn a_log_that_comes_line_by_line_stops_where_its_file_does(mut sample in samples(0)) {
        // Without a name or a look ahead, a setting with a number cannot be told from a measurement.
        sample.is_named |= sample.is_measured && (sample.has(Settings) || sample.has(Title));
        let text = sample.text();
        let run = run_stream(PLAN.clone(), "pipe".into(), Drip(Cursor::new(text.clone())), &sample.request(), ());
        let run = run.map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        prop_assert_eq!(stop(&run), by_the_table(&sample.fails), "{}", text);
    }
}
