//! What a station keeps in flash: its plan, a journal of the current run, and past runs.
//!
//! The manual specifies every byte.

mod image;
mod ring;

pub(crate) use image::StoredEdges;
pub use image::{BLOCK, Setup, encode_image};
pub(crate) use image::{capacity, open_image, write_block};
pub(crate) use ring::{Found, Ring};

/// The bytes that one erase clears, as on the nRF51.
pub const PAGE: usize = 1024;

/// An erased word.
pub const ERASED: u32 = u32::MAX;

/// A handle to NOR flash. Addresses count bytes from the start of the store, and are aligned.
///
/// It is `Copy` because the monitor reads its chart in place while the journal is being written.
/// Nothing returns an error, since only reading back shows whether a write has worked.
pub trait Flash: Copy {
    /// The pages of the plan, which come first.
    const PLAN_PAGES: usize = 64;
    /// The pages of the journal, which follow. At least 4.
    const JOURNAL_PAGES: usize = 80;
    /// The pages of past runs, which come last. At least 4.
    const HISTORY_PAGES: usize = 16;
    /// The size of the store.
    const BYTES: usize = (Self::PLAN_PAGES + Self::JOURNAL_PAGES + Self::HISTORY_PAGES) * PAGE;

    /// Reads a little-endian word.
    fn read(self, address: usize) -> u32;

    /// Clears the bits that are clear in `word`.
    fn write(self, address: usize, word: u32);

    /// Sets every bit of the page that starts at `address`.
    fn erase(self, address: usize);
}

fn read_bytes<const N: usize>(flash: impl Flash, address: usize) -> [u8; N] {
    let mut bytes = [0; N];
    for (index, word) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
        *word = flash.read(address + 4 * index).to_le_bytes();
    }
    bytes
}

/// Writes the words that differ, so that a repeat wears nothing. Says if they all read back.
fn write_bytes(flash: impl Flash, address: usize, bytes: &[u8]) -> bool {
    bytes.as_chunks().0.iter().enumerate().all(|(index, &word)| {
        let (address, word) = (address + 4 * index, u32::from_le_bytes(word));
        if flash.read(address) != word {
            flash.write(address, word);
        }
        flash.read(address) == word
    })
}

fn is_filled(flash: impl Flash, address: usize, bytes: usize, word: u32) -> bool {
    (address..address + bytes).step_by(4).all(|address| flash.read(address) == word)
}
