//! The host's end of the serial line.

use std::fmt;
use std::io::{ErrorKind, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use deciban_station::Run;
use deciban_station::wire::{
    Answer, Command, FrameReader, Header, MAX_FRAME, PROTOCOL, Records, Refusal, Reply, Status,
    encode,
};

use super::cable::Cable;
use super::discovery::resolve;

/// How long to wait for a reply before asking again. A frame takes 22 ms at 115,200 baud.
pub(super) const RETRY_AFTER: Duration = Duration::from_millis(250);

/// How long a station may stay silent when first spoken to, and later.
const GREETING_PATIENCE: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(30);

/// How long a station may go on saying that it is busy, and how often to ask it.
const BUSY_PATIENCE: Duration = Duration::from_secs(600);
const BUSY_PAUSE: Duration = Duration::from_millis(10);

/// A byte stream whose reads time out after about a quarter of a second.
pub trait Port: Read + Write + Send {}

impl<T: Read + Write + Send> Port for T {}

/// Numbers each request, and repeats it until its reply arrives.
pub struct Link {
    port: Box<dyn Port>,
    reader: FrameReader,
    sequence: u16,
    /// How long to go on repeating.
    pub patience: Duration,
}

/// The error when a station has not answered for this long.
#[derive(Debug)]
pub struct Silence(Duration);

/// The error when a station speaks this other version of the protocol.
#[derive(Debug)]
struct OtherProtocol(u8);

impl Link {
    /// Greets the station on this serial port, or on the one that [`AUTO`](super::AUTO) finds.
    pub fn serial(device: &str) -> Result<Self> {
        Self::over(Cable::open(&resolve(device)?)?)
    }

    /// Greets the station at the other end of `port`.
    pub fn over(port: impl Port + 'static) -> Result<Self> {
        let (port, reader) = (Box::new(port), FrameReader::default());
        let mut link = Self { port, reader, sequence: 0, patience: GREETING_PATIENCE };
        link.status().map_err(|error| {
            if error.is::<OtherProtocol>() {
                return error;
            }
            error.context("no station answers; is the deciban firmware running on the board?")
        })?;
        Ok(Self { patience: PATIENCE, ..link })
    }

    /// The station's state.
    pub fn status(&mut self) -> Result<Status> {
        Ok(self.call(&Command::Hello)?.1)
    }

    /// The board's own logarithm of the Bayes factor, and the state that it belongs to.
    pub fn weigh(&mut self) -> Result<(Option<f64>, Status)> {
        let (Answer::Evidence(ln_bf10), status) = self.call(&Command::Weigh)? else { bail!(ASKEW) };
        Ok((ln_bf10, status))
    }

    /// What a measurement must be to pass in the current run.
    pub fn limits(&mut self) -> Result<Option<deciban::Interval>> {
        let (Answer::Limits(limits), _) = self.call(&Command::Limits)? else { bail!(ASKEW) };
        Ok(limits)
    }

    /// The oldest record from this sequence number on, and the state.
    pub fn recall(&mut self, records: Records, from: u32) -> Result<(Option<(u32, Run)>, Status)> {
        let (Answer::Record(record), status) = self.call(&Command::Recall { records, from })?
        else {
            bail!(ASKEW)
        };
        Ok((record, status))
    }

    /// How many edges a chart may have.
    pub(super) fn capacity(&mut self) -> Result<usize> {
        let (Answer::Capacity(edges), _) = self.call(&Command::Hello)? else { bail!(ASKEW) };
        Ok(edges.into())
    }

    /// Has `command` carried out. A refusal is an error.
    pub fn call(&mut self, command: &Command<'_>) -> Result<(Answer, Status)> {
        let Reply { result, status } = self.exchange(command)?;
        Ok((result?, status))
    }

    /// Repeats `command` for as long as the station is busy with it.
    pub(super) fn exchange(&mut self, command: &Command<'_>) -> Result<Reply> {
        let deadline = Instant::now() + BUSY_PATIENCE;
        loop {
            let reply = self.ask(command)?;
            if reply.result != Err(Refusal::Busy) || Instant::now() > deadline {
                return Ok(reply);
            }
            thread::sleep(BUSY_PAUSE);
        }
    }

    /// The first reply to `command`, even if it only says that the station is busy.
    pub fn ask(&mut self, command: &Command<'_>) -> Result<Reply> {
        self.sequence = self.sequence.wrapping_add(1);
        let header = Header { protocol: PROTOCOL, sequence: self.sequence };
        let mut buffer = [0; MAX_FRAME];
        let frame = encode(&(header, command), &mut buffer).context("the request is too long")?;
        let deadline = Instant::now() + self.patience;
        while Instant::now() < deadline {
            self.port.write_all(frame).context("the line to the station is broken")?;
            if let Some(reply) = self.await_reply()? {
                return Ok(reply);
            }
        }
        Err(Silence(self.patience).into())
    }

    fn await_reply(&mut self) -> Result<Option<Reply>> {
        let deadline = Instant::now() + RETRY_AFTER;
        let mut bytes = [0; MAX_FRAME];
        while Instant::now() < deadline {
            let received = match self.port.read(&mut bytes) {
                Ok(0) => bail!("the line to the station has closed"),
                Ok(count) => &bytes[..count],
                Err(error) => match error.kind() {
                    ErrorKind::TimedOut | ErrorKind::WouldBlock => break,
                    ErrorKind::Interrupted => continue,
                    _ => return Err(error).context("the line to the station is broken"),
                },
            };
            for &byte in received {
                let message = self.reader.push(byte).map(postcard::take_from_bytes);
                let Some(Ok((Header { protocol, sequence }, reply))) = message else { continue };
                ensure!(protocol == PROTOCOL, OtherProtocol(protocol));
                if sequence == self.sequence {
                    return postcard::from_bytes(reply)
                        .map(Some)
                        .context("the reply is unreadable");
                }
            }
        }
        Ok(None)
    }
}

const ASKEW: &str = "the station answered another question than was asked";

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the station has been silent for {} seconds", self.0.as_secs())
    }
}

impl std::error::Error for Silence {}

impl fmt::Display for OtherProtocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the board's firmware speaks protocol {} and this program {PROTOCOL}. ", self.0)?;
        f.write_str(if self.0 < PROTOCOL {
            "Update the firmware: run firmware/images in deciban's source, and drag the .uf2 or \
             .hex file onto the board's drive. That erases a micro:bit's runs; docs/firmware.md \
             shows how to keep them"
        } else {
            "Update this program"
        })
    }
}

impl std::error::Error for OtherProtocol {}
