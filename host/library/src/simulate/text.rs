//! A simulation in words and tables.

use std::fmt;

use serde_json::{Map, Value};

use super::{Condition, Simulation, SmallestN, Stopping};
use crate::analysis::show_hypothesis;
use crate::csv_output::CsvLine;
use crate::format::{columns, counted, exact, from_log, mean_n, paragraph, row, stated_rate};

/// "sd1 = 15, sd2 = 11".
pub fn describe<'a>(parameters: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    let pairs = parameters.into_iter().map(|(name, value)| format!("{name} = {}", cell(value)));
    pairs.collect::<Vec<_>>().join(", ")
}

fn cell(value: &Value) -> String {
    value.as_f64().map_or_else(|| value.as_str().unwrap_or_default().into(), exact)
}

impl Simulation {
    pub fn headline(&self) -> String {
        let method = match self.replicates.zip(self.seed) {
            Some((count, seed)) => {
                format!("{} a condition, seed {seed}", counted(count, "replicate"))
            }
            None => "exact sums".into(),
        };
        let varying = self.varying();
        let first = self.conditions[0].parameters.iter();
        let shared = describe(first.filter(|(name, _)| !varying.contains(name)));
        let at = if shared.is_empty() { shared } else { format!(" with {shared}") };
        let [h0, h1] = [&self.hypotheses.h0, &self.hypotheses.h1].map(show_hypothesis);
        format!("The {} (H0: {h0}; H1: {h1}){at}: {method}.", self.test)
    }

    /// The names of the parameters that differ between conditions.
    pub fn varying(&self) -> Vec<String> {
        let first = &self.conditions[0].parameters;
        let varies =
            |name: &&String| self.conditions.iter().any(|at| at.parameters[*name] != first[*name]);
        first.keys().filter(varies).cloned().collect()
    }

    /// How to read the table.
    pub fn explanation(&self) -> String {
        let stopping = self.sequential.map(|Stopping { min_n, batch }| {
            format!(
                " The study looks at n = {min_n} and then in steps of {batch}, and stops at either \
                 threshold or at the n shown."
            )
        });
        let errors = self.replicates.map(|_| " Each ± is one Monte Carlo standard error.");
        format!(
            "Evidence is compelling if BF10 reaches the true hypothesis's threshold, {} for H1 or \
             1/{} for H0, and misleading if it reaches the other.{}{}",
            exact(self.bf10_threshold),
            exact(self.bf01_threshold),
            stopping.unwrap_or_default(),
            errors.unwrap_or_default()
        )
    }

    /// The conditions under a header.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let varying = self.varying();
        let with_error = |figure: String, error: String| match self.replicates {
            Some(_) => format!("{figure} ± {error}"),
            None => figure,
        };
        let chance = |chance: f64, error: f64| {
            with_error(format!("{:.2}%", 100.0 * chance), format!("{:.2}", 100.0 * error))
        };
        let line = |at: &Condition| {
            let mut cells: Vec<_> = varying.iter().map(|name| cell(&at.parameters[name])).collect();
            cells.extend(row![at.n, at.truth.to_uppercase()]);
            cells.extend([0, 4, 8].map(|index| from_log(at.ln_bf10_deciles[index], 3)));
            cells.push(chance(at.compelling, at.compelling_se));
            cells.push(chance(at.misleading, at.misleading_se));
            cells.extend(
                self.sequential.map(|_| with_error(mean_n(at.mean_n), mean_n(at.mean_n_se))),
            );
            cells
        };
        let mut header = varying.clone();
        header.extend(row!["n", "true", "BF10 10%", "median", "90%", "compelling", "misleading"]);
        header.extend(self.sequential.map(|_| "mean n".into()));
        [header].into_iter().chain(self.conditions.iter().map(line)).collect()
    }

    /// The smallest sizes under a header, if they were asked for.
    pub fn smallest_n_rows(&self) -> Option<Vec<Vec<String>>> {
        let varying = self.varying();
        let mut header = varying.clone();
        header.push(format!("smallest n for {} compelling", stated_rate(self.chance?)));
        let beyond = format!("above {}", self.conditions.last()?.n);
        let line = |found: &SmallestN| {
            let n = found.n.map_or(beyond.clone(), |n| n.to_string());
            varying.iter().map(|name| cell(&found.parameters[name])).chain([n]).collect()
        };
        Some([header].into_iter().chain(self.smallest_n.iter().map(line)).collect())
    }

    /// The conditions of each scenario.
    pub fn scenarios(&self) -> impl Iterator<Item = &[Condition]> + Clone {
        self.conditions.chunk_by(|earlier, later| earlier.n < later.n)
    }

    /// The fields of the JSON conditions, with a column for each decile.
    pub fn csv(&self) -> serde_json::Result<String> {
        let mut bytes = Vec::new();
        for (index, conditions) in self.scenarios().enumerate() {
            for condition in conditions {
                let fields = csv_fields(condition, self.smallest_n.get(index))?;
                if bytes.is_empty() {
                    write_line(&mut bytes, fields.keys().cloned());
                }
                write_line(&mut bytes, fields.values().map(cell));
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

fn csv_fields(
    condition: &Condition,
    smallest: Option<&SmallestN>,
) -> serde_json::Result<Map<String, Value>> {
    let mut fields: Map<_, _> = serde_json::from_value(serde_json::to_value(condition)?)?;
    fields.shift_remove("ln_bf10_deciles");
    for (tenths, value) in (1..).zip(condition.ln_bf10_deciles) {
        fields.insert(format!("ln_bf10_q{tenths}0"), exact(value).into());
    }
    fields.extend(smallest.map(|smallest| ("smallest_n".into(), smallest.n.into())));
    Ok(fields)
}

fn write_line(bytes: &mut Vec<u8>, cells: impl Iterator<Item = String>) {
    let mut line = CsvLine::new(bytes);
    cells.for_each(|cell| line.text(cell.as_bytes()));
    line.end();
}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", paragraph(&self.headline()), columns(&self.rows(), 0))?;
        self.smallest_n_rows().map_or(Ok(()), |rows| writeln!(f, "{}", columns(&rows, 0)))?;
        f.write_str(&paragraph(&self.explanation()))
    }
}
