//! Single readings at two bits each: one for pass and one for fail, like the lines of a tester.

use deciban::sequential::Outcome;
use heapless::Vec;

use crate::Entry;

pub(super) const PACKED_BYTES: usize = 200;
const PER_BYTE: usize = 4;

/// As many as fit a frame.
pub const READINGS_PER_FRAME: usize = PACKED_BYTES * PER_BYTE;

const PASS: u8 = 0b01;
const FAIL: u8 = 0b10;
const INVALID: u8 = 0b11;

/// Packs entries from the lowest bits up, until the frame is full or one of them is of another kind.
pub fn pack(entries: impl Iterator<Item = Entry>) -> Vec<u8, PACKED_BYTES> {
    let mut codes = entries
        .map_while(|entry| match entry {
            Entry::Single(Outcome::Pass) => Some(PASS),
            Entry::Single(Outcome::Fail) => Some(FAIL),
            Entry::Invalid => Some(INVALID),
            Entry::Batch { .. } | Entry::Value(_) => None,
        })
        .fuse();
    let next_byte =
        || (0..PER_BYTE).zip(&mut codes).map(|(i, code)| code << (2 * i)).reduce(|a, b| a | b);
    core::iter::from_fn(next_byte).take(PACKED_BYTES).collect()
}

/// The entries up to the first pair of clear bits.
pub fn unpack(packed: &[u8]) -> impl Iterator<Item = Entry> {
    (0..packed.len() * PER_BYTE).map_while(|index| {
        match packed[index / PER_BYTE] >> (2 * (index % PER_BYTE)) & 0b11 {
            PASS => Some(Entry::Single(Outcome::Pass)),
            FAIL => Some(Entry::Single(Outcome::Fail)),
            INVALID => Some(Entry::Invalid),
            _ => None,
        }
    })
}
