//! An append-only ring of [`Run`] records that tells a torn write from damage.
//!
//! A record's last word, the commit, is written only once the rest has read back. Without it, the
//! record was never acknowledged and is skipped. With it, a bad checksum is damage.
//!
//! A page is erased before the first record goes into the page before it. So from the newest
//! record to the end of the next page, no torn erase can be mistaken for a damaged record.

use core::ops::Range;

use super::{ERASED, Flash, PAGE, is_filled, read_bytes, write_bytes};
use crate::{CRC, Run};

/// Raised by any change to a record.
const FORMAT: u8 = 1;

/// The sequence number, the format and the run in postcard, zeros, the checksum, the commit.
const SLOT: usize = 128;
const PAYLOAD: Range<usize> = 4..120;
const COMMIT_AT: usize = 124;
const SLOTS_PER_PAGE: usize = PAGE / SLOT;

pub struct Ring<F> {
    flash: F,
    start: usize,
    slots: usize,
    /// The slot and sequence number of the newest sound record.
    newest: Option<(usize, u32)>,
}

/// What a ring held when it was opened.
pub struct Found {
    /// The newest sound record.
    pub run: Option<Run>,
    /// Whether a newer one may have been lost.
    pub is_damaged: bool,
}

impl<F: Flash> Ring<F> {
    pub fn open(flash: F, first_page: usize, pages: usize) -> (Self, Found) {
        let (start, slots) = (first_page * PAGE, pages * SLOTS_PER_PAGE);
        let mut ring = Self { flash, start, slots, newest: None };
        let sound = (0..slots).filter(|&slot| ring.read(slot).is_some());
        ring.newest = sound.map(|slot| (slot, ring.sequence(slot))).max_by_key(|newest| newest.1);
        let run = ring.newest.and_then(|(slot, _)| ring.read(slot));
        // An emulator's flash starts as zeros. A ring in use always has an erased page.
        let is_damaged = ring.has_lost_records() && !is_filled(flash, start, slots * SLOT, 0);
        (ring, Found { run, is_damaged })
    }

    /// The sequence number that the next record will get.
    pub fn next_sequence(&self) -> u32 {
        self.newest.map_or(0, |(_, sequence)| sequence.wrapping_add(1))
    }

    /// The sound records with their sequence numbers, from `first` on.
    pub fn since(&self, first: u32) -> impl Iterator<Item = (u32, Run)> {
        let after_newest = self.newest.map_or(0..0, |(slot, _)| slot + 1..slot + 1 + self.slots);
        let wanted = after_newest.filter(move |&slot| self.sequence(slot) >= first);
        wanted.filter_map(|slot| Some((self.sequence(slot), self.read(slot)?)))
    }

    /// Says if the record is now safe from a loss of power.
    #[must_use]
    pub fn append(&mut self, run: &Run) -> bool {
        let (sequence, mut bytes) = (self.next_sequence(), [0; COMMIT_AT]);
        bytes[..PAYLOAD.start].copy_from_slice(&sequence.to_le_bytes());
        if postcard::to_slice(&(FORMAT, run), &mut bytes[PAYLOAD]).is_err() {
            return false;
        }
        let (covered, checksum) = bytes.split_at_mut(PAYLOAD.end);
        checksum.copy_from_slice(&CRC.checksum(covered).to_le_bytes());

        let slot = self.prepare_slot() % self.slots;
        if write_bytes(self.flash, self.address(slot), &bytes) {
            self.flash.write(self.address(slot) + COMMIT_AT, 0);
        }
        let is_safe =
            self.is_committed(slot) && read_bytes(self.flash, self.address(slot)) == bytes;
        if is_safe {
            self.newest = Some((slot, sequence));
        }
        is_safe
    }

    /// An erased slot for the next record, with an erased page after its own.
    fn prepare_slot(&self) -> usize {
        let is_blank = |&slot: &usize| is_filled(self.flash, self.address(slot), SLOT, ERASED);
        let Some((newest, _)) = self.newest else { return self.clear_two_pages(0) };
        let next_page = (newest + 1).next_multiple_of(SLOTS_PER_PAGE);
        if self.has_lost_records() {
            // The signs of damage have to stay until a new record has taken over.
            return self.clear_two_pages(next_page + SLOTS_PER_PAGE);
        }
        match self.ahead().find(is_blank) {
            Some(slot) if slot < next_page => slot,
            Some(slot) => {
                self.flash.erase(self.address(next_page + SLOTS_PER_PAGE));
                slot
            }
            // Torn writes have used up every slot, as in a lasting brown-out.
            None => self.clear_two_pages(next_page),
        }
    }

    fn clear_two_pages(&self, slot: usize) -> usize {
        self.flash.erase(self.address(slot));
        self.flash.erase(self.address(slot + SLOTS_PER_PAGE));
        slot
    }

    /// The slots in which a record newer than the newest sound one could be.
    fn ahead(&self) -> Range<usize> {
        self.newest.map_or(0..self.slots, |(slot, _)| {
            slot + 1..(slot + 1).next_multiple_of(SLOTS_PER_PAGE) + SLOTS_PER_PAGE
        })
    }

    fn has_lost_records(&self) -> bool {
        self.ahead().any(|slot| self.is_committed(slot))
    }

    fn read(&self, slot: usize) -> Option<Run> {
        if !self.is_committed(slot) {
            return None;
        }
        let bytes: [u8; COMMIT_AT] = read_bytes(self.flash, self.address(slot));
        let (covered, checksum) = bytes.split_last_chunk()?;
        let (format, run): (u8, Run) = postcard::from_bytes(&bytes[PAYLOAD]).ok()?;
        (format == FORMAT && CRC.checksum(covered).to_le_bytes() == *checksum).then_some(run)
    }

    /// One cleared bit will do, since the commit itself can be torn.
    fn is_committed(&self, slot: usize) -> bool {
        self.flash.read(self.address(slot) + COMMIT_AT) != ERASED
    }

    fn sequence(&self, slot: usize) -> u32 {
        self.flash.read(self.address(slot))
    }

    fn address(&self, slot: usize) -> usize {
        self.start + slot % self.slots * SLOT
    }
}
