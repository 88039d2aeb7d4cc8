//! Results on standard output.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use crate::messages::with_flags;

/// Prints a result for programs or for people.
pub fn print(result: &(impl Serialize + Display), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string(result)? + "\n" } else { result.to_string() };
    print_text(&with_flags(&text))
}

/// A reader that has gone must not change the exit code, which may be a verdict.
pub fn print_text(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
