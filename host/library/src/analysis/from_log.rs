//! Counting the results of a log, for a test of one rate or of two.

use anyhow::{Result, ensure};
use deciban::Binomial;
use deciban::sequential::Outcome;
use deciban_station::Entry;

use super::{Data, History, Origin};
use crate::arguments::kinds::Choice;
use crate::format::counted;
use crate::input::{
    Cause, Criterion, Excerpt, Input, Log, LogRequest, Name, Selection, Used, are_reversed,
};

/// Which results of a log a rate is about.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Counted {
    #[default]
    Passes,
    Failures,
}

impl Choice for Counted {
    const NAMES: &[(&str, Self)] = &[("passes", Self::Passes), ("failures", Self::Failures)];
}

/// The test of a log's rate, or of two rates if its request splits it into groups.
pub struct LogTest {
    pub request: LogRequest,
    /// Of a log of counts, it is always the first column that is counted.
    pub counted: Counted,
    pub selection: Selection,
}

impl LogTest {
    pub fn read(&self, input: Input, mut history: Option<&mut History>) -> Result<(Data, Origin)> {
        let mut log = Log::open(input, &self.request, &self.selection)?;
        let (success, noun) = match (&self.request.criterion, self.counted) {
            (Criterion::Counts { .. }, _) => (Outcome::Fail, "successes"),
            (_, Counted::Failures) => (Outcome::Fail, "failures"),
            (_, Counted::Passes) => (Outcome::Pass, "passes"),
        };
        // The successes and trials of each group, in sorted order.
        let (mut counts, mut used) = ([[0u64; 2]; 2], Used::default());
        let (mut groups, mut is_reversed) = (Vec::new(), false);
        let mut restarts = 0;
        while log.advance()? {
            if std::mem::replace(&mut restarts, log.restarts()) != restarts {
                (counts, used) = Default::default();
                history.iter_mut().for_each(|history| history.clear());
            }
            let unit = log.unit();
            used.add(unit);
            while self.request.each.is_some() && groups.len() <= unit.group {
                groups.extend(log.group_name(groups.len()));
                match &groups[..] {
                    [first, second] if are_reversed(log.table(), first, second) => {
                        counts.reverse();
                        groups.reverse();
                        is_reversed = true;
                    }
                    [first, second, third] => {
                        let [first, second, third] = [first, second, third].map(|g| Excerpt::of(g));
                        let cause = Cause::ThirdGroup { first, second, third };
                        return Err(log.group_error(cause).into());
                    }
                    _ => {}
                }
            }
            let (more_successes, more_trials) = match unit.entry {
                Entry::Single(outcome) => (u64::from(outcome == success), 1),
                Entry::Batch { passes, failures } => (failures, passes + failures),
                Entry::Invalid | Entry::Value(_) => continue,
            };
            let [successes, trials] = &mut counts[unit.group ^ usize::from(is_reversed)];
            let too_many = || log.error(Cause::TooLarge("2^64 trials"));
            *trials = trials.checked_add(more_trials).ok_or_else(too_many)?;
            *successes += more_successes;
            if let Some(history) = &mut history {
                history.record(counts[0][1].saturating_add(counts[1][1]), self.data(counts))?;
            }
        }
        ensure!(counts != [[0; 2]; 2], "{} has no valid results", log.table().name());
        let column = log.column_name();
        let gaps = match used.invalid {
            0 => String::new(),
            rows => format!("; {} had no result", counted(rows, "row")),
        };
        let place = format!("in column {}{gaps}", Excerpt::of(&column));
        let origin = match (&groups[..], counts) {
            ([], [[successes, trials], _]) => {
                Origin::new(format!("{successes} of {trials}, counting {noun} {place}"))
                    .with("successes", successes)
                    .with("trials", trials)
            }
            ([first, second], _) => {
                let [first, second] = [first, second].map(|group| Name::Group(group.clone()));
                for (name, [_, trials]) in [&first, &second].into_iter().zip(counts) {
                    ensure!(trials > 0, "{name} has no valid results");
                }
                let description = format!("the {noun} of {first} against {second}, {place}");
                Origin::of_proportions(description, [(first, counts[0]), (second, counts[1])])
            }
            (too_few, _) => {
                return Err(Cause::TooFewGroups(too_few.len()).of(log.table().name()).into());
            }
        };
        let origin = origin.with("missing", used.invalid).with("column", column);
        Ok((self.data(counts)?, Origin { lines: Some(log.account(used)), ..origin }))
    }

    fn data(&self, counts: [[u64; 2]; 2]) -> Result<Data, deciban::Error> {
        let [successes, trials] = counts[0];
        match self.request.each {
            Some(_) => Data::proportions(counts),
            None => Binomial::new(successes, trials).map(Data::Binomial),
        }
    }
}
