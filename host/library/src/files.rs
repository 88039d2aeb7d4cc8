//! Writing files without losing what was there.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::{Handle, is_same_file};
use tempfile::{Builder, NamedTempFile};

use crate::plan_file::PlanFile;
use crate::plan_source;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// More than the first line of a plan or a source.
const OPENING_BYTES: u64 = 200;

/// The kinds of file that deciban writes, and may therefore replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Plan,
    RustSource,
    CSource,
    Plot,
    Report,
}

impl FileKind {
    /// The extensions that a name must have, if any.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Plot => &["svg", "png"],
            Self::Report => &["html", "htm"],
            Self::Plan | Self::RustSource | Self::CSource => &[],
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Plan => "a plan",
            Self::RustSource => "Rust source",
            Self::CSource => "C source",
            Self::Plot => "a plot",
            Self::Report => "a report",
        }
    }

    /// Whether deciban could have written the file at `path`, which is no link. Plots and reports
    /// go by their extension, and the others by their contents.
    fn describes(self, path: &Path) -> io::Result<bool> {
        let mut bytes = Vec::new();
        File::open(path)?.take(OPENING_BYTES).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(match self {
            _ if bytes.is_empty() => true,
            Self::Plan => PlanFile::starts_like_one(&text) || PlanFile::load(path).is_ok(),
            Self::RustSource => text.starts_with(&format!("// {}", plan_source::NOTICE)),
            Self::CSource => text.starts_with(&format!("/* {}", plan_source::NOTICE)),
            Self::Plot | Self::Report => self.extensions().iter().any(|e| has_extension(path, e)),
        })
    }
}

/// Refuses a destination that cannot be written, holds something other than a file of this `kind`,
/// or is one of the files `in_use` under any name. Call it before the work that fills the file.
pub fn check_destination(path: &Path, kind: FileKind, in_use: &[PathBuf]) -> Result<()> {
    ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
    if is_device(path) || standard_stream(path).is_some() {
        return Ok(());
    }
    // Only files that exist can be compared, so a new one is made for the moment.
    let (target, is_new) = (follow_links(path), !path.exists());
    let opened = temporary_beside(&target)
        .and_then(|_| OpenOptions::new().append(true).create(true).open(&target));
    opened.with_context(|| cannot_write(path))?;
    let clash = in_use.iter().find(|other| !is_device(other) && is_same(&target, other));
    if is_new {
        fs::remove_file(&target).with_context(|| cannot_write(path))?;
    }
    if let Some(other) = clash {
        let (name, other) = (kind.name(), other.display());
        bail!("{name} would overwrite {other}, which is also in use; give it a file of its own");
    }
    ensure!(
        is_new || kind.describes(&target).with_context(|| cannot_write(path))?,
        "{} exists and is not {} written by deciban; choose another name, or remove it",
        path.display(),
        kind.name()
    );
    Ok(())
}

/// Replaces the file at `path` in one step, so that it is never seen half written.
///
/// A link stays a link, and a file keeps its permissions. A device or a pipe is written directly.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let written = match standard_stream(path) {
        Some(mut stream) => stream.as_file_mut().write_all(contents),
        None if is_device(path) => fs::write(path, contents),
        None => replace(&follow_links(path), contents),
    };
    written.with_context(|| cannot_write(path))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn replace(target: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temporary = temporary_beside(target)?;
    if let Ok(old) = fs::metadata(target) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(contents)?;
    temporary.as_file().sync_all()?;
    temporary.persist(target)?;
    Ok(())
}

/// Opened as any new file is, because `tempfile` would make it private to its owner.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    Builder::new().prefix(".deciban-").make_in(folder, |path| File::create_new(path))
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Standard output or error, if it has been redirected to the file at `path`. Replacing that file,
/// as `/dev/stdout` names it, would lose all else that is printed.
fn standard_stream(path: &Path) -> Option<Handle> {
    let file = Handle::from_path(Some(path).filter(|path| path.is_file())?).ok()?;
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)
}

fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

fn is_same(path: &Path, other: &Path) -> bool {
    is_same_file(path, other).unwrap_or(false)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
