//! Where a unit has come from: a row of a log, or a caller who says no more than its place.

use std::cell::RefCell;
use std::io::{self, Read};
use std::rc::Rc;

use anyhow::Error;
use sha2::{Digest, Sha256};

use crate::input::{Cause, Input, Log, ReadError, Unit};
use crate::inspection::{Event, Place, Source};

pub(super) trait Origin {
    fn place(&self) -> Place;

    /// Its serial number, if no other unit may have that.
    fn serial(&self) -> Option<&[u8]>;

    /// By what the user can tell it, if it is refused.
    fn text(&self) -> Option<String>;

    /// Why the input so far cannot carry an accept.
    fn doubt(&self) -> Option<ReadError>;

    fn refusal(&self, cause: Cause) -> Error;
}

impl Origin for Place {
    fn place(&self) -> Place {
        self.clone()
    }

    #[inline]
    fn serial(&self) -> Option<&[u8]> {
        self.serial.as_deref().map(|serial| serial.trim().as_bytes()).filter(|s| !s.is_empty())
    }

    fn text(&self) -> Option<String> {
        self.serial.as_ref().map(|serial| format!("unit {serial}"))
    }

    fn doubt(&self) -> Option<ReadError> {
        None
    }

    fn refusal(&self, cause: Cause) -> Error {
        cause.into()
    }
}

impl Origin for Log {
    fn place(&self) -> Place {
        let serial = self.serial().map(|serial| String::from_utf8_lossy(serial).into());
        let Unit { line, values, .. } = self.unit();
        Place { line: Some(*line), serial, values: values.clone(), cells: self.cells() }
    }

    #[inline]
    fn serial(&self) -> Option<&[u8]> {
        self.has_serials().then(|| self.serial())?
    }

    fn text(&self) -> Option<String> {
        Some(self.unit_text())
    }

    fn doubt(&self) -> Option<ReadError> {
        self.doubt(self.unit().group)
    }

    fn refusal(&self, cause: Cause) -> Error {
        self.error(cause).into()
    }
}

/// The bytes of an input that have been read, for its record.
#[derive(Clone)]
pub(super) struct Fingerprint(String, Rc<RefCell<(u64, Sha256)>>);

struct Tapped(Box<dyn Read>, Fingerprint);

impl Fingerprint {
    /// Follows `input` from now on, if its run `is_recorded`.
    pub fn of(input: &mut Input, is_recorded: bool) -> Self {
        let fingerprint = Self(input.name.clone(), Rc::default());
        if is_recorded {
            let bytes = std::mem::replace(&mut input.bytes, Box::new(io::empty()));
            input.bytes = Box::new(Tapped(bytes, fingerprint.clone()));
        }
        fingerprint
    }

    pub fn so_far(&self) -> Event {
        let (bytes, hasher) = self.1.borrow().clone();
        let sha256 = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        let (bytes, sha256) = (bytes > 0).then_some((bytes, sha256)).unzip();
        Event::Source(Box::new(Source { name: self.0.clone(), bytes, sha256 }))
    }
}

impl Read for Tapped {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let (bytes, hasher) = &mut *self.1.1.borrow_mut();
        *bytes += length as u64;
        hasher.update(&buffer[..length]);
        Ok(length)
    }
}
