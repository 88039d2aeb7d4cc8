//! Writing a record as its run goes.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use crc::Digest;
use serde::Serialize;

use super::{CHECKSUM_KEY, FORMAT, Head, MAX_BYTES, Record};
use crate::inspection::Particulars;
use crate::plan_file::{CRC, PlanFile};

/// What the system has taken outlasts this program. To outlast a power cut it has to reach the
/// disk, which takes too long to do for each unit.
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    digest: Digest<'static, u32>,
    length: u64,
    last_sync: Instant,
    is_synced: bool,
}

impl Recorder {
    /// Refuses a name that holds anything which could be lost.
    pub fn check_name(path: &Path) -> Result<()> {
        if path.metadata().map_or(true, |found| found.is_file() && found.len() == 0) {
            return Ok(());
        }
        let remedy = match path.is_file().then(|| Record::load(path)) {
            Some(Ok(record)) if record.holds_nothing_of_its_own() => return Ok(()),
            Some(Ok(record)) if record.can_go_on() => "`resume` goes on with its run",
            _ => "choose another name",
        };
        bail!("{} exists, and a record is never overwritten; {remedy}", path.display())
    }

    pub fn create(path: &Path, plan: &PlanFile, particulars: &Particulars) -> Result<Self> {
        let mut recorder = Self::open(path, CRC.digest())?;
        Self::check_name(path)?;
        let head = Head {
            deciban_record: FORMAT,
            plan: plan.to_toml()?,
            particulars: particulars.clone(),
        };
        recorder.cut_to(0)?;
        recorder.write(&head)?;
        recorder.flush().map(|()| recorder)
    }

    /// Goes on after the last whole line of `record`.
    pub fn append(path: &Path, record: &Record) -> Result<Self> {
        let mut recorder = Self::open(path, record.digest.clone())?;
        let is_unchanged = Record::load(path)?.whole_bytes == record.whole_bytes;
        anyhow::ensure!(is_unchanged, "{} has changed in the meantime", path.display());
        recorder.cut_to(record.whole_bytes)?;
        let ended = writeln!(recorder.file);
        recorder.explain(ended).map(|()| recorder)
    }

    pub fn write(&mut self, value: &impl Serialize) -> Result<()> {
        let object = serde_json::to_string(value)?;
        let fields = object.strip_suffix('}').context("a line of a record is an object")?;
        self.length += (object.len() + CHECKSUM_KEY.len() + 11) as u64;
        anyhow::ensure!(
            self.length < MAX_BYTES,
            "{} passes the limit of {} MiB",
            self.path.display(),
            MAX_BYTES >> 20
        );
        self.digest.update(fields.as_bytes());
        self.is_synced = false;
        let checksum = self.digest.clone().finalize();
        let written = writeln!(self.file, "{fields}{CHECKSUM_KEY}{checksum:08x}\"}}");
        self.explain(written)
    }

    /// Hands all lines to the system, and now and then to the disk.
    pub fn flush(&mut self) -> Result<()> {
        if !self.is_synced && self.last_sync.elapsed() >= SYNC_EVERY {
            return self.sync();
        }
        let flushed = self.file.flush();
        self.explain(flushed)
    }

    pub fn sync(&mut self) -> Result<()> {
        let synced = self.file.flush().and_then(|()| self.file.get_ref().sync_data());
        (self.last_sync, self.is_synced) = (Instant::now(), true);
        self.explain(synced)
    }

    fn open(path: &Path, digest: Digest<'static, u32>) -> Result<Self> {
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot create {}", path.display()))?;
        // On Windows a lock would also keep `deciban replay` from reading along.
        if cfg!(unix) && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(anyhow!("another run is writing {}", path.display()));
        }
        let file = BufWriter::new(file);
        Ok(Self {
            path: path.into(),
            file,
            digest,
            length: 0,
            last_sync: Instant::now(),
            is_synced: true,
        })
    }

    fn cut_to(&mut self, length: u64) -> Result<()> {
        self.length = length;
        let file = self.file.get_mut();
        let cut = file.set_len(length).and_then(|()| io::Seek::seek(file, io::SeekFrom::End(0)));
        self.explain(cut.map(drop))
    }

    fn explain(&self, outcome: io::Result<()>) -> Result<()> {
        outcome.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
