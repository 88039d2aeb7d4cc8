//! An append-only ring of [`Run`] records that tells a torn write from damage.
//!
//! A record ends with a commit mark, which has a write unit of its own and is written only once
//! the rest has read back. A record without the mark was never acknowledged, and is skipped. With
//! the mark, a bad checksum is damage.
//!
//! A page is erased before the first record goes into the page before it. So from the newest
//! record to the end of the next page, no torn erase can be mistaken for a damaged record.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::Store;
use super::area::{Area, ERASED};
use crate::{AnyState, CRC, LOT_BYTES, Run};

/// Raised by any change to a record.
const FORMAT: u8 = 1;

/// A record is the sequence number, the format and the run in postcard, zeros, and the checksum.
const RECORD: usize = 124;
const PAYLOAD: Range<usize> = 4..120;
const COMMIT: [u8; 4] = [0; 4];

pub struct Ring<'a, F> {
    area: Area<'a, F>,
    /// The slot and sequence number of the newest sound record.
    newest: Option<(usize, u32)>,
}

/// What a ring held when it was opened.
pub struct Found {
    /// The newest sound record.
    pub run: Option<Run<AnyState>>,
    /// Whether a newer one may have been lost.
    pub is_damaged: bool,
}

impl<'a, F: NorFlash> Ring<'a, F> {
    const COMMIT_AT: usize = RECORD.next_multiple_of(Store::<F>::UNIT);
    pub const SLOT: usize = Self::COMMIT_AT + COMMIT.len().next_multiple_of(Store::<F>::UNIT);

    pub fn open(store: &'a Store<F>, addresses: &Range<usize>) -> (Self, Found) {
        let mut ring = Self { area: Area::new(store, addresses, Self::SLOT), newest: None };
        let mut run = None;
        // Backwards, since few records are then newer than the best so far and need a checksum.
        for slot in (0..ring.area.slots).rev() {
            let first = ring.next_sequence();
            if let Some((sequence, found)) = ring.read(slot, first) {
                (ring.newest, run) = (Some((slot, sequence)), Some(found));
            }
        }
        // An emulator's flash starts as zeros. A ring in use always has an erased page.
        let is_damaged = ring.has_lost_records()
            && !(0..ring.area.slots).all(|slot| ring.area.is_filled(slot, 0));
        (ring, Found { run, is_damaged })
    }

    /// The sequence number that the next record will get.
    pub fn next_sequence(&self) -> u32 {
        self.newest.map_or(0, |(_, sequence)| sequence.wrapping_add(1))
    }

    /// The sound records with their sequence numbers, from `first` on.
    pub fn since(&self, first: u32) -> impl Iterator<Item = (u32, Run<AnyState>)> {
        let slots = if first < self.next_sequence() { self.area.slots } else { 0 };
        (self.next_slot()..).take(slots).filter_map(move |slot| self.read(slot, first))
    }

    /// The sound records of this lot, newest first. Only they are read whole, which saves time.
    pub fn runs_on(&self, lot: &str) -> impl Iterator<Item = Run<AnyState>> {
        // The format, the run's number and the length of the name come before it.
        const HEAD: usize = 1 + 5 + 1 + LOT_BYTES;
        let is_of_lot = move |head: [u8; HEAD]| {
            postcard::from_bytes::<(u8, u32, &[u8])>(&head)
                .is_ok_and(|(format, _, name)| (format, name) == (FORMAT, lot.as_bytes()))
        };
        (self.next_slot()..self.next_slot() + self.area.slots)
            .rev()
            .filter(move |&slot| self.area.read(slot, PAYLOAD.start).is_some_and(is_of_lot))
            .filter_map(|slot| Some(self.read(slot, 0)?.1))
    }

    /// Says if the record is now safe from a loss of power.
    #[must_use]
    pub fn append(&mut self, run: &Run<AnyState>) -> bool {
        let (sequence, mut bytes) = (self.next_sequence(), [0; RECORD]);
        bytes[..PAYLOAD.start].copy_from_slice(&sequence.to_le_bytes());
        if postcard::to_slice(&(FORMAT, run), &mut bytes[PAYLOAD]).is_err() {
            return false;
        }
        let (covered, checksum) = bytes.split_at_mut(PAYLOAD.end);
        checksum.copy_from_slice(&CRC.checksum(covered).to_le_bytes());

        let Some(slot) = self.place(&bytes) else { return false };
        self.newest = Some((slot % self.area.slots, sequence));
        true
    }

    /// Writes the record to the first slot that takes it, with an erased page after its own.
    ///
    /// Flash with ECC refuses a slot that looks erased, if a cut came just as its write began.
    fn place(&self, bytes: &[u8; RECORD]) -> Option<usize> {
        let blank = self.ahead().filter(|&slot| self.area.is_filled(slot, ERASED));
        let mut has_erased = false;
        for slot in blank.take_while(|_| !self.has_lost_records()) {
            if slot >= self.next_page() && !core::mem::replace(&mut has_erased, true) {
                self.area.erase(self.ahead().end)?;
            }
            if self.write(slot, bytes).is_some() {
                return Some(slot);
            }
        }
        // There is damage, or torn writes have used up every slot, as in a lasting brown-out.
        let slot = self.start_new_page()?;
        self.write(slot, bytes).map(|()| slot)
    }

    fn write(&self, slot: usize, bytes: &[u8; RECORD]) -> Option<()> {
        let reads_back = || self.area.read(slot, 0).as_ref() == Some(bytes);
        self.area.write(slot, 0, bytes).filter(|()| reads_back())?;
        self.area.write(slot, Self::COMMIT_AT, &COMMIT)?;
        (self.is_committed(slot) && reads_back()).then_some(())
    }

    /// Erases two pages, and returns their first slot.
    fn start_new_page(&self) -> Option<usize> {
        let page = self.area.slots_per_page;
        // The signs of damage have to stay until a new record has taken over. That takes a fourth
        // page, which only the history may lack; its damage changes no verdict.
        let keeps_signs = self.has_lost_records() && self.area.slots >= 4 * page;
        let slot = self.next_page() + if keeps_signs { page } else { 0 };
        self.area.erase(slot)?;
        self.area.erase(slot + page)?;
        Some(slot)
    }

    fn next_slot(&self) -> usize {
        self.newest.map_or(0, |(slot, _)| slot + 1)
    }

    /// The first slot of the page after that of the newest record.
    fn next_page(&self) -> usize {
        self.next_slot().next_multiple_of(self.area.slots_per_page)
    }

    /// The slots in which a record newer than the newest sound one could be.
    fn ahead(&self) -> Range<usize> {
        self.next_slot()..self.next_page() + self.area.slots_per_page
    }

    fn has_lost_records(&self) -> bool {
        // An empty ring has no commit anywhere, but for a torn erase of its second page.
        let third_page = 2 * self.area.slots_per_page;
        let rest = if self.newest.is_none() { third_page..self.area.slots } else { 0..0 };
        self.ahead().chain(rest).any(|slot| self.is_committed(slot))
    }

    /// The record in `slot`, if it is sound and its sequence number is `first` or later.
    fn read(&self, slot: usize, first: u32) -> Option<(u32, Run<AnyState>)> {
        let sequence = u32::from_le_bytes(self.area.read(slot, 0)?);
        if sequence < first || !self.is_committed(slot) {
            return None;
        }
        let bytes: [u8; RECORD] = self.area.read(slot, 0)?;
        let (covered, checksum) = bytes.split_last_chunk()?;
        let (format, run): (u8, Run<AnyState>) = postcard::from_bytes(&bytes[PAYLOAD]).ok()?;
        let is_sound = format == FORMAT && CRC.checksum(covered).to_le_bytes() == *checksum;
        is_sound.then_some((sequence, run))
    }

    /// The mark itself can be torn, so one cleared bit will do, and so will a failed read.
    fn is_committed(&self, slot: usize) -> bool {
        self.area.read(slot, Self::COMMIT_AT) != Some([ERASED; COMMIT.len()])
    }
}
