//! Measurements at eight bytes each: an IEEE 754 double, with its lowest byte first.

use heapless::Vec;

use super::readings::PACKED_BYTES;
use crate::Entry;

/// Packs entries until the frame is full or one of them is no measurement.
pub fn pack_values(entries: impl Iterator<Item = Entry>) -> Vec<u8, PACKED_BYTES> {
    entries.map_while(Entry::value).flat_map(f64::to_le_bytes).take(PACKED_BYTES).collect()
}

/// The entries of all whole values.
pub fn unpack_values(packed: &[u8]) -> impl Iterator<Item = Entry> {
    packed.as_chunks().0.iter().map(|&bytes| Entry::from_value(f64::from_le_bytes(bytes)))
}
