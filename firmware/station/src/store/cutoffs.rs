//! The table of a plan on measurements as it lies in flash, where the monitor reads it in place.

use deciban::sequential::measurement::{CutoffTable, Cutoffs};
use embedded_storage::nor_flash::NorFlash;

use super::area::Area;
use super::image::{BLOCK, HEADER_BYTES};

/// Four integers of four bytes, each with its lowest byte first. Two rows take one edge's room.
pub(super) const ROW_BYTES: usize = 16;

/// The rows of the image in flash.
pub struct StoredCutoffs<'a, F> {
    pub(super) blocks: Area<'a, F>,
    pub(super) count: usize,
}

impl<F: NorFlash> CutoffTable for StoredCutoffs<'_, F> {
    fn max_n(&self) -> usize {
        self.count
    }

    #[inline(never)]
    fn at(&self, n: usize) -> Option<Cutoffs> {
        let offset = HEADER_BYTES + n.checked_sub(1).filter(|&row| row < self.count)? * ROW_BYTES;
        let bytes: [u8; ROW_BYTES] = self.blocks.read(offset / BLOCK, offset % BLOCK)?;
        let words: [[u8; 4]; 4] = bytes.as_chunks().0.try_into().ok()?;
        Some(words.map(i32::from_le_bytes).into())
    }
}

/// Passes the rows to `output`, and then zeros up to a whole number of pairs.
pub(super) fn encode(table: &impl CutoffTable, mut output: impl FnMut(&[u8])) {
    for n in 1..=table.max_n().next_multiple_of(2) {
        let words: [i32; 4] = table.at(n).map(Into::into).unwrap_or_default();
        output(words.map(i32::to_le_bytes).as_flattened());
    }
}
