//! Plans on disk, as TOML with a version and a checksum.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use crc::{CRC_32_ISO_HDLC, Crc};
use deciban::sequential::{Closing, Plan, Schedule};
use serde::{Deserialize, Serialize};

use crate::design::{
    Basis, Boundaries, Demonstration, Design, MAX_N, MAX_ROWS, Requirement, Risks, TableRow,
};
use crate::input::open_text;
use crate::notation::{hypothesis, write_hypothesis};

/// Format 2 adds `any_batch`. A plan that does not need it is written as format 1.
const LATEST_FORMAT: i64 = 2;

/// The checksum of plan files and run records.
pub(crate) static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// Well above the longest table.
const MAX_BYTES: u64 = 100 * MAX_ROWS + 10_000;

/// Charting more rows of an evidence plan would take longer than most logs take without them.
const CHARTED_ROWS: u64 = 20_000;

const PREAMBLE: &str = "\
# A sequential test for `deciban run`. The hypotheses are about the failure rate.
# The checksum covers every value: to change one, make a new plan with `deciban plan`.
";

/// A plan, and the promise that it was designed to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct PlanFile {
    pub plan: Plan,
    /// One more invalid reading than this is a fault.
    pub max_invalid: u64,
    pub acceptance: Option<Acceptance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The most failures that do not reject at every n up to the maximum.
    pub accept_up_to: u64,
    /// Whether the table was given, rather than derived from the thresholds.
    pub mandated: bool,
    pub requested: Requirement,
    /// The risks that a verdict can claim. With `any_batch`, alpha and beta are upper bounds.
    pub exact: Risks,
    pub table: Vec<TableRow>,
    /// Whether the thresholds alone decide. When false it is left out, also of the checksum.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_batch: bool,
}

/// The checksum is over these fields in this order, as postcard encodes them.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    h0: String,
    h1: String,
    bf10: f64,
    bf01: f64,
    min_n: u64,
    max_n: u64,
    batch: u64,
    max_invalid: u64,
    acceptance: Option<Acceptance>,
}

impl PlanFile {
    pub fn new(design: &Design, max_invalid: u64) -> Self {
        let acceptance = match design {
            Design::Evidence(_) => None,
            Design::Acceptance(design) => Some(Acceptance {
                accept_up_to: match design.plan.schedule.closing {
                    Closing::AcceptUpTo(most) => most,
                    _ => design.most_failures(),
                },
                mandated: design.basis == Basis::Mandated,
                requested: design.requested,
                exact: design.claimed_risks(),
                table: design.table.clone(),
                any_batch: design.basis == Basis::AnyBatch,
            }),
        };
        Self { plan: *design.plan(), max_invalid, acceptance }
    }

    /// Whether `text` has the opening line of a plan file, whatever state the rest is in.
    pub fn starts_like_one(text: &str) -> bool {
        text.lines().next() == PREAMBLE.lines().next()
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut text = String::new();
            open_text(path)?.take(MAX_BYTES).read_to_string(&mut text).context("it is not text")?;
            Self::parse(&text)
        };
        read().with_context(|| format!("cannot use the plan {}", path.display()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        const DAMAGED: &str = "it is damaged, or is no plan file";
        let mut values: toml::Table = text.parse().context(DAMAGED)?;
        match values.remove("format").and_then(|format| format.as_integer()) {
            Some(1..=LATEST_FORMAT) => {}
            Some(other) => {
                bail!("it has format {other}, and this deciban reads up to format {LATEST_FORMAT}")
            }
            None => bail!("{DAMAGED}: there is no `format` line"),
        }
        let stated_checksum = values.remove("checksum");
        let contents: Contents = values.try_into().context(DAMAGED)?;
        ensure!(
            stated_checksum == Some(format!("{:08x}", contents.checksum()?).into()),
            "it is damaged or was edited: its checksum does not match. Make it again with `deciban plan`"
        );
        let Contents { h0, h1, bf10, bf01, min_n, max_n, batch, max_invalid, acceptance } =
            contents;
        let closing = match &acceptance {
            None => Closing::Undecided,
            Some(promise) if promise.any_batch => Closing::ThresholdsOnly,
            Some(promise) => Closing::AcceptUpTo(promise.accept_up_to),
        };
        let schedule = Schedule { min_n, max_n, batch, closing };
        let plan = Plan { h0: hypothesis(&h0)?, h1: hypothesis(&h1)?, bf10, bf01, schedule };
        plan.check()?;
        ensure!(max_n <= MAX_N, "its maximum n is above the limit of {MAX_N}");
        let file = Self { plan, max_invalid, acceptance };
        if let Some(Acceptance { accept_up_to, table, any_batch, .. }) = &file.acceptance {
            let agrees =
                (*any_batch || *accept_up_to < max_n) && file.boundaries()?.table() == *table;
            ensure!(agrees, "it is damaged: its table does not follow from its thresholds");
        }
        Ok(file)
    }

    /// What names the plan in runs and records: the file's checksum.
    pub fn hash(&self) -> Result<u32> {
        self.contents().checksum()
    }

    /// What the plan demonstrates, if it was designed as a demonstration.
    pub fn demonstration(&self) -> Option<Demonstration> {
        let promise = self.acceptance.as_ref().filter(|promise| !promise.mandated)?;
        Demonstration::recognise(&promise.requested, &self.plan)
    }

    /// The table, if it decides in place of the thresholds.
    pub fn mandated_table(&self) -> Option<&[TableRow]> {
        self.acceptance.as_ref().filter(|promise| promise.mandated).map(|promise| &*promise.table)
    }

    /// All the plan's decisions.
    pub fn boundaries(&self) -> Result<Boundaries> {
        match self.mandated_table() {
            Some(table) => Boundaries::from_table(self.plan.schedule, table),
            None => Boundaries::of(&self.plan),
        }
    }

    /// The decisions that are worth working out before a run.
    pub fn boundaries_for_run(&self) -> Result<Boundaries> {
        match self.acceptance {
            Some(_) => self.boundaries(),
            None => Boundaries::up_to(&self.plan, CHARTED_ROWS),
        }
    }

    pub fn to_toml(&self) -> Result<String> {
        let contents = self.contents();
        let mut values = toml::Table::try_from(&contents)?;
        let acceptance = values.remove("acceptance");
        let checksum = contents.checksum()?;
        let format = if self.plan.schedule.closing == Closing::ThresholdsOnly { 2 } else { 1 };
        let mut text =
            format!("{PREAMBLE}format = {format}\nchecksum = \"{checksum:08x}\"\n{values}");
        // Written inline, so that a row of the table is a line of the file.
        if let Some(toml::Value::Table(section)) = acceptance {
            text += "\n[acceptance]\n";
            for (key, value) in section {
                text += &match value.as_array() {
                    Some(rows) => {
                        let lines: String =
                            rows.iter().map(|row| format!("    {row},\n")).collect();
                        format!("{key} = [\n{lines}]\n")
                    }
                    None => format!("{key} = {value}\n"),
                };
            }
        }
        Ok(text)
    }

    fn contents(&self) -> Contents {
        let Plan { h0, h1, bf10, bf01, schedule: Schedule { min_n, max_n, batch, .. } } = self.plan;
        let (h0, h1) = (write_hypothesis(&h0), write_hypothesis(&h1));
        let (max_invalid, acceptance) = (self.max_invalid, self.acceptance.clone());
        Contents { h0, h1, bf10, bf01, min_n, max_n, batch, max_invalid, acceptance }
    }
}

impl Contents {
    fn checksum(&self) -> Result<u32> {
        Ok(CRC.checksum(&postcard::to_allocvec(self)?))
    }
}
