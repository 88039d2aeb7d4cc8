//! Plans on disk, as TOML with a version and a checksum.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use crc::{CRC_32_ISO_HDLC, Crc};
use toml::{Table, Value};

use crate::design::{Design, MAX_ROWS};
use crate::input::open_text;
use crate::kinds::{AnyPlan, Kind, PassFailPlan};

/// Formats 1 and 2 hold a pass/fail plan at the top level. Format 3 holds any kind, in a section
/// named after it, and format 4 has one more figure for measurements. A plan is written in the
/// lowest format that can hold it.
const LATEST_FORMAT: i64 = 4;

/// The checksum of plan files and run records.
pub(crate) static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

/// Well above the longest table.
const MAX_BYTES: u64 = 100 * MAX_ROWS + 10_000;

const PREAMBLE: &str = "\
# A sequential test for `deciban run`. The hypotheses are about the failure rate.
# The checksum covers every value: to change one, make a new plan with `deciban plan`.
";

/// A plan as it is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct PlanFile {
    /// The plan, and the promise that it was designed to keep.
    pub plan: AnyPlan,
    /// One more invalid reading than this is a fault.
    pub max_invalid: u64,
}

impl PlanFile {
    /// The file of a design.
    pub fn new(design: &Design, max_invalid: u64) -> Self {
        Self { plan: AnyPlan::of(design), max_invalid }
    }

    /// What the plan does, whatever its kind.
    pub fn kind(&self) -> &dyn Kind {
        self.plan.kind()
    }

    /// The plan, if it is one on passes and failures.
    pub fn pass_fail(&self) -> Option<&PassFailPlan> {
        if let AnyPlan::PassFail(plan) = &self.plan { Some(plan) } else { None }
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
        let mut values: Table = text.parse().context(DAMAGED)?;
        let format = match values.remove("format").and_then(|format| format.as_integer()) {
            Some(format @ 1..=LATEST_FORMAT) => format,
            Some(other) => {
                bail!("it has format {other}, and this deciban reads up to format {LATEST_FORMAT}")
            }
            None => bail!("{DAMAGED}: there is no `format` line"),
        };
        let stated_checksum = values.remove("checksum");
        let max_invalid =
            values.remove("max_invalid").context(DAMAGED)?.try_into().context(DAMAGED)?;
        let plan =
            if format < 3 { values.try_into().map(AnyPlan::PassFail) } else { values.try_into() };
        let file = Self { plan: plan.context(DAMAGED)?, max_invalid };
        ensure!(
            stated_checksum == Some(format!("{:08x}", file.hash()?).into()),
            "it is damaged or was edited: its checksum does not match. Make it again with `deciban plan`"
        );
        file.kind().check().map(|()| file)
    }

    /// What names the plan in runs and records: the checksum of its values, as postcard encodes them.
    pub fn hash(&self) -> Result<u32> {
        Ok(CRC.checksum(&match self.in_early_format() {
            Some((_, plan)) => postcard::to_allocvec(&plan.early_values(self.max_invalid))?,
            None => postcard::to_allocvec(&(self.max_invalid, &self.plan))?,
        }))
    }

    /// The text of the file.
    pub fn to_toml(&self) -> Result<String> {
        let (format, mut values) = match self.in_early_format() {
            Some((format, plan)) => (format, Table::try_from(plan)?),
            None => {
                let is_latest =
                    matches!(&self.plan, AnyPlan::Measurement(plan) if !plan.is_early());
                (if is_latest { LATEST_FORMAT } else { 3 }, Table::try_from(&self.plan)?)
            }
        };
        values.insert("max_invalid".into(), Value::try_from(self.max_invalid)?);
        let checksum = self.hash()?;
        Ok(format!(
            "{PREAMBLE}format = {format}\nchecksum = \"{checksum:08x}\"\n{}",
            section("", &values)
        ))
    }

    fn in_early_format(&self) -> Option<(i64, &PassFailPlan)> {
        self.pass_fail().and_then(|plan| Some((plan.early_format()?, plan)))
    }
}

/// The lines of a section and of those within it. A row of a table is a line of the file.
fn section(path: &str, values: &Table) -> String {
    let (mut text, mut sections) = (String::new(), String::new());
    for (key, value) in values {
        match value {
            Value::Table(inner)
                if inner.values().any(|value| value.is_table() || value.is_array()) =>
            {
                sections +=
                    &format!("\n[{path}{key}]\n{}", section(&format!("{path}{key}."), inner));
            }
            Value::Array(rows) => {
                let lines: String = rows.iter().map(|row| format!("    {row},\n")).collect();
                text += &format!("{key} = [\n{lines}]\n");
            }
            _ => text += &format!("{key} = {value}\n"),
        }
    }
    text + &sections
}
