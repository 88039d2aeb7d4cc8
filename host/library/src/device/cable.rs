//! A serial port that may be unplugged and plugged in again.

use std::io::{self, ErrorKind, Read, Write};
use std::thread;

use anyhow::{Context, Result};
use serialport::{SerialPort, SerialPortBuilder};

use super::link::RETRY_AFTER;

/// While the device is gone, this is a line on which nobody answers.
pub struct Cable {
    settings: SerialPortBuilder,
    port: Option<Box<dyn SerialPort>>,
}

impl Cable {
    pub fn open(device: &str) -> Result<Self> {
        let settings = serialport::new(device, 115_200).timeout(RETRY_AFTER).dtr_on_open(true);
        let port = settings.clone().open();
        let port = port.with_context(|| format!("cannot open the serial port {device}"))?;
        Ok(Self { settings, port: Some(port) })
    }
}

impl Read for Cable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.port.as_mut().map(|port| port.read(buffer)) {
            Some(Ok(count @ 1..)) => return Ok(count),
            Some(Err(error)) if error.kind() == ErrorKind::TimedOut => {}
            _ => {
                self.port = None;
                thread::sleep(RETRY_AFTER);
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}

impl Write for Cable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let port = self.port.take().or_else(|| self.settings.clone().open().ok());
        self.port = port.and_then(|mut port| port.write_all(bytes).is_ok().then_some(port));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
