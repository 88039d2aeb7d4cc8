//! A tester wired to the emulated micro:bit, through QEMU's qtest protocol.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use deciban::sequential::Outcome;
use deciban_station::Entry;

const PATIENCE: Duration = Duration::from_secs(20);
const GPIO_OUT: u32 = 0x5000_0504;

/// The lines to and from the board, by the nRF51's pin numbers.
pub struct Pins {
    channel: BufReader<TcpStream>,
    acknowledged: bool,
}

impl Pins {
    const STROBE: u8 = 1;
    const FAIL: u8 = 2;
    const PASS: u8 = 3;
    const ACKNOWLEDGE: u8 = 18;
    const VERDICT: [(&str, u8); 4] = [("accept", 23), ("reject", 22), ("fault", 21), ("done", 16)];

    pub(super) fn attach(channel: TcpStream) -> Result<Self> {
        channel.set_read_timeout(Some(PATIENCE))?;
        let mut pins = Self { channel: BufReader::new(channel), acknowledged: false };
        pins.command("irq_intercept_out /machine/nrf51")?;
        Ok(pins)
    }

    /// Presents one reading and goes through the handshake. An invalid one raises neither line.
    pub fn present(&mut self, entry: Entry) -> Result<()> {
        ensure!(!matches!(entry, Entry::Batch { .. }), "counts cannot be presented on pins");
        for level in [true, false] {
            self.drive(entry, level)?;
            let deadline = Instant::now() + PATIENCE;
            while self.acknowledged != level {
                ensure!(Instant::now() < deadline, "the board does not acknowledge the strobe");
                self.next_line()?;
            }
        }
        Ok(())
    }

    /// Sets the three inputs, without waiting for the board.
    pub fn drive(&mut self, entry: Entry, strobe: bool) -> Result<()> {
        if strobe {
            self.set(Self::PASS, entry == Entry::Single(Outcome::Pass))?;
            self.set(Self::FAIL, entry == Entry::Single(Outcome::Fail))?;
        }
        self.set(Self::STROBE, strobe)
    }

    /// The level of the acknowledge.
    pub fn is_acknowledged(&mut self) -> Result<bool> {
        Ok(self.outputs()? >> Self::ACKNOWLEDGE & 1 == 1)
    }

    fn set(&mut self, pin: u8, high: bool) -> Result<()> {
        self.command(&format!(
            "set_irq_in /machine/nrf51 unnamed-gpio-in {pin} {}",
            u8::from(high)
        ))?;
        Ok(())
    }

    /// The levels of all outputs, a bit for each pin.
    pub fn outputs(&mut self) -> Result<u32> {
        let reply = self.command(&format!("readl {GPIO_OUT:#x}"))?;
        Ok(u32::from_str_radix(reply.trim().trim_start_matches("0x"), 16)?)
    }

    /// The names of the verdict pins that are high.
    pub fn verdict(&mut self) -> Result<Vec<&'static str>> {
        let levels = self.outputs()?;
        Ok(Self::VERDICT
            .iter()
            .filter(|(_, pin)| levels >> pin & 1 == 1)
            .map(|&(name, _)| name)
            .collect())
    }

    fn command(&mut self, command: &str) -> Result<String> {
        self.channel.get_mut().write_all(format!("{command}\n").as_bytes())?;
        loop {
            match self.next_line()? {
                line if line.starts_with("IRQ") => {}
                line if line.starts_with("OK") => return Ok(line[2..].into()),
                line => bail!("QEMU refused {command:?}: {line}"),
            }
        }
    }

    /// Changes of the outputs arrive between the replies.
    fn next_line(&mut self) -> Result<String> {
        let mut line = String::new();
        let read = self.channel.read_line(&mut line).context("the board's pins are silent")?;
        ensure!(read > 0, "QEMU has stopped");
        if let ["IRQ", change, pin] = line.split_whitespace().collect::<Vec<_>>()[..]
            && pin.parse() == Ok(Self::ACKNOWLEDGE)
        {
            self.acknowledged = change == "raise";
        }
        Ok(line)
    }
}
