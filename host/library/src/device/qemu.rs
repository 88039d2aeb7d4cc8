//! A firmware image running under QEMU.

use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use deciban_station::wire::IDENTITY_PREFIX;

use super::link::RETRY_AFTER;
use super::{Link, Pins, Qmp};

const MACHINES: [&str; 2] = ["microbit", "mps2-an386"];
const THERMOMETER: [&str; 2] = ["-device", "tmp105,id=thermometer,bus=i2c,address=0x48"];
const START_PATIENCE: Duration = Duration::from_secs(20);

/// An emulated board, which is switched off when this is dropped.
pub struct Qemu {
    _process: Process,
    machine: &'static str,
    serial: TcpStream,
    /// QEMU's qtest channel, which drives and watches the pins.
    probe: TcpStream,
    pub monitor: Qmp,
}

struct Process(Child);

impl Qemu {
    pub fn boot(image: &Path) -> Result<Self> {
        Self::boot_with(image, &[])
    }

    /// With further `options` for QEMU.
    pub fn boot_with(image: &Path, options: &[&str]) -> Result<Self> {
        let machine =
            machine_of(image).with_context(|| format!("cannot boot {}", image.display()))?;
        // QEMU connects to these, so nothing that the board says at start-up is lost.
        let listen = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
        let (serial, probe, monitor) = (listen()?, listen()?, listen()?);
        let address = |listener: &TcpListener| {
            anyhow::Ok(format!("tcp:{},nodelay=on", listener.local_addr()?))
        };
        let child = Command::new("qemu-system-arm")
            .args([
                "-M", machine, "-accel", "tcg", "-display", "none", "-monitor", "none", "-nic",
                "none",
            ])
            .args([
                "-serial",
                &address(&serial)?,
                "-qtest",
                &address(&probe)?,
                "-qtest-log",
                "none",
            ])
            .args(["-qmp", &address(&monitor)?])
            .args(if machine == "microbit" { &[][..] } else { &THERMOMETER })
            .args(options)
            .arg("-kernel")
            .arg(image)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start qemu-system-arm; is QEMU installed?")?;
        let mut process = Process(child);
        let (serial, probe) = (process.connection(&serial)?, process.connection(&probe)?);
        serial.set_read_timeout(Some(RETRY_AFTER))?;
        let monitor = Qmp::attach(process.connection(&monitor)?)?;
        Ok(Self { _process: process, machine, serial, probe, monitor })
    }

    /// The board's UART.
    pub fn uart(&self) -> Result<TcpStream> {
        Ok(self.serial.try_clone()?)
    }

    pub fn link(&self) -> Result<Link> {
        Link::over(self.uart()?)
    }

    /// The micro:bit's edge connector.
    pub fn pins(&self) -> Result<Pins> {
        ensure!(self.has_pins(), "only the micro:bit image reads results from pins");
        Pins::attach(self.probe.try_clone()?)
    }

    pub fn has_pins(&self) -> bool {
        self.machine == "microbit"
    }
}

impl Process {
    fn connection(&mut self, listener: &TcpListener) -> Result<TcpStream> {
        listener.set_nonblocking(true)?;
        let deadline = Instant::now() + START_PATIENCE;
        while Instant::now() < deadline {
            match listener.accept() {
                Ok((stream, _)) => {
                    stream.set_nonblocking(false)?;
                    stream.set_nodelay(true)?;
                    return Ok(stream);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    thread::sleep(Duration::from_millis(2))
                }
                Err(error) => return Err(error.into()),
            }
            if let (Some(_), Some(stderr)) = (self.0.try_wait()?, &mut self.0.stderr) {
                let mut complaint = String::new();
                stderr.read_to_string(&mut complaint)?;
                bail!("QEMU stopped: {}", complaint.trim());
            }
        }
        bail!("QEMU did not start within {} seconds", START_PATIENCE.as_secs())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if QEMU has gone already.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Each image carries the name of its board.
fn machine_of(image: &Path) -> Result<&'static str> {
    let bytes = fs::read(image)?;
    let is_named = |machine: &&str| {
        let identity = format!("{IDENTITY_PREFIX}{machine};");
        bytes.windows(identity.len()).any(|window| window == identity.as_bytes())
    };
    ensure!(
        !is_named(&"pico") && !bytes.starts_with(b"UF2\n"),
        "QEMU has no Raspberry Pi Pico; docs/pico.md shows how to start its own emulator"
    );
    ensure!(bytes.starts_with(b"\x7fELF"), "it is not an ELF file");
    MACHINES.into_iter().find(is_named).context("it is neither deciban-microbit nor deciban-mps2")
}
