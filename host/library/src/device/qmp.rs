//! QEMU's machine protocol: the reset button, the thermometer and a view of memory.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Qmp(BufReader<TcpStream>);

impl Qmp {
    pub(super) fn attach(channel: TcpStream) -> Result<Self> {
        channel.set_read_timeout(Some(PATIENCE))?;
        let mut monitor = Self(BufReader::new(channel));
        monitor.execute("qmp_capabilities", json!({}))?;
        Ok(monitor)
    }

    pub fn reset(&mut self) -> Result<()> {
        self.execute("system_reset", json!({}))
    }

    /// Stops the processor wherever it is, and saves this part of its memory.
    pub fn freeze(&mut self, addresses: Range<usize>, file: &Path) -> Result<()> {
        self.execute("stop", json!({}))?;
        let (start, size) = (addresses.start, addresses.len());
        self.execute("memsave", json!({ "val": start, "size": size, "filename": file }))
    }

    /// Sets what the MPS2's TMP105 measures, in °C.
    pub fn set_temperature(&mut self, celsius: f64) -> Result<()> {
        let (path, value) = ("/machine/peripheral/thermometer", (1000.0 * celsius).round() as i64);
        self.execute("qom-set", json!({ "path": path, "property": "temperature", "value": value }))
            .context(
                "cannot set the temperature; only the MPS2 has a thermometer, for -128 to 127 °C",
            )
    }

    /// How many instructions the board has executed, if it runs under `-icount`.
    pub fn instructions(&mut self) -> Result<u64> {
        self.ask("query-replay", json!({}))?["icount"].as_u64().context("QEMU counts nothing")
    }

    fn execute(&mut self, command: &str, arguments: Value) -> Result<()> {
        self.ask(command, arguments).map(drop)
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Result<Value> {
        let request = json!({ "execute": command, "arguments": arguments });
        self.0.get_mut().write_all(format!("{request}\n").as_bytes())?;
        // The greeting and events come in between.
        for line in (&mut self.0).lines() {
            let message: Value = serde_json::from_str(&line?)?;
            if let Some(error) = message.pointer("/error/desc") {
                bail!("QEMU refused {command}: {error}");
            }
            if let Some(answer) = message.get("return") {
                return Ok(answer.clone());
            }
        }
        bail!("QEMU has stopped")
    }
}
