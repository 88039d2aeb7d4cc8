//! The files that plots and reports go to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;

use crate::commands::Cli;
use crate::files::{self, FileKind, has_extension};

/// Refuses a file that has another extension, or that must not or cannot be written.
pub fn check(option: &str, path: &Path, kind: FileKind) -> Result<()> {
    ensure!(
        kind.extensions().iter().any(|extension| has_extension(path, extension)),
        "--{option} writes a .{} file, not {}",
        kind.extensions().join(" or ."),
        path.display()
    );
    files::check_destination(path, kind, &other_paths(option))
}

pub fn write(path: &Path, contents: Result<Vec<u8>>) -> Result<()> {
    files::write(path, &contents.with_context(|| format!("cannot write {}", path.display()))?)
}

/// Every path on the command line but that of `option`.
fn other_paths(option: &str) -> Vec<PathBuf> {
    let Some((_, given)) = Cli::command().get_matches().remove_subcommand() else {
        return Vec::new();
    };
    let others = given.ids().filter(|id| *id != option);
    others.filter_map(|id| given.try_get_one::<PathBuf>(id.as_str()).ok()?.cloned()).collect()
}
