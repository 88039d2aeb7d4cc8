//! Batch results as CSV or JSON Lines.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::row::RowResult;
use super::schema::Schema;
use crate::csv_output::CsvLine;
use crate::input::Row;

const BRIEF: [&str; 2] = ["ln_bf10", "bf10"];
const FULL: [&str; 7] = ["bf01", "p_h1", "label", "median", "lower", "upper", "p_value"];

pub struct Writer {
    /// The input's columns, renamed where a name would occur twice.
    passed_through: Vec<String>,
    is_full: bool,
    is_json: bool,
}

impl Writer {
    pub fn new(schema: &Schema, is_full: bool, is_json: bool) -> Self {
        let mut writer = Self { passed_through: Vec::new(), is_full, is_json };
        for column in 0..schema.header.cell_count() {
            let mut name = schema.header.text(column).into_owned();
            while writer.names().chain(["posterior"]).any(|taken| taken == name) {
                name.insert_str(0, "input_");
            }
            writer.passed_through.push(name);
        }
        writer
    }

    pub fn header(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        if !self.is_json {
            let mut line = CsvLine::new(&mut bytes);
            self.names().for_each(|name| line.text(name.as_bytes()));
            line.end();
        }
        bytes
    }

    pub fn write(&self, bytes: &mut Vec<u8>, row: &Row, outcome: &Result<RowResult>) {
        if self.is_json {
            self.write_json(bytes, row, outcome)
        } else {
            self.write_csv(bytes, row, outcome)
        }
    }

    fn results(&self) -> impl Iterator<Item = &'static str> + use<> {
        BRIEF.into_iter().chain(FULL.into_iter().take(if self.is_full { FULL.len() } else { 0 }))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.passed_through
            .iter()
            .map(String::as_str)
            .chain(self.results().map(|name| name as &str))
            .chain(["error"])
    }

    fn write_csv(&self, bytes: &mut Vec<u8>, row: &Row, outcome: &Result<RowResult>) {
        let mut line = CsvLine::new(bytes);
        (0..self.passed_through.len()).for_each(|column| line.text(row.raw(column)));
        match outcome {
            Ok(RowResult { evidence, details }) => {
                line.number(evidence.ln_bf10());
                line.number(evidence.bf10());
                if let Some(details) = details {
                    let (reading, posterior) = (details.reading, details.posterior);
                    [reading.bf01, reading.p_h1].into_iter().for_each(|value| line.number(value));
                    line.text(reading.label.as_bytes());
                    let figures = [
                        posterior.median,
                        posterior.lower,
                        posterior.upper,
                        details.p_value.unwrap_or(f64::NAN),
                    ];
                    figures.into_iter().for_each(|value| line.number(value));
                }
                line.text(b"");
            }
            Err(error) => {
                self.results().for_each(|_| line.text(b""));
                line.text(format!("{error:#}").as_bytes());
            }
        }
        line.end();
    }

    fn write_json(&self, bytes: &mut Vec<u8>, row: &Row, outcome: &Result<RowResult>) {
        let filled = self
            .passed_through
            .iter()
            .enumerate()
            .filter(|(column, _)| !row.bytes(*column).is_empty());
        let mut object: Map<String, Value> =
            filled.map(|(column, name)| (name.clone(), row.text(column).into())).collect();
        let mut set = |name: &str, value: Value| object.insert(name.into(), value);
        match outcome {
            Ok(RowResult { evidence, details }) => {
                set("ln_bf10", evidence.ln_bf10().into());
                set("bf10", evidence.bf10().into());
                if let Some(details) = details {
                    set("bf01", details.reading.bf01.into());
                    set("p_h1", details.reading.p_h1.into());
                    set("label", details.reading.label.into());
                    set("posterior", json!(details.posterior));
                    set("p_value", details.p_value.into());
                }
            }
            Err(error) => drop(set("error", format!("{error:#}").into())),
        }
        serde_json::to_writer(&mut *bytes, &object).expect("a vector takes any JSON");
        bytes.push(b'\n');
    }
}
