//! Pages of flash as a row of equal slots. Only this file reads, writes and erases.

use core::ops::Range;

use embedded_storage::nor_flash::NorFlash;

use super::{LARGEST_UNIT, Store};

/// The value of an erased byte.
pub const ERASED: u8 = 0xff;

/// Some drivers copy whole words, and refuse bytes that are not aligned.
#[repr(align(8))]
struct Aligned<T>(T);

/// Whole pages, cut into slots that cross no page boundary. Slot numbers wrap around.
///
/// Any failure of the flash is `None`. That includes a read that its ECC cannot correct.
pub struct Area<'a, F> {
    store: &'a Store<F>,
    start: usize,
    slot_bytes: usize,
    pub slots_per_page: usize,
    pub slots: usize,
}

impl<'a, F: NorFlash> Area<'a, F> {
    pub fn new(store: &'a Store<F>, addresses: &Range<usize>, slot_bytes: usize) -> Self {
        let slots_per_page = Store::<F>::PAGE / slot_bytes;
        let slots = addresses.len() / Store::<F>::PAGE * slots_per_page;
        Self { store, start: addresses.start, slot_bytes, slots_per_page, slots }
    }

    pub fn read<const N: usize>(&self, slot: usize, offset: usize) -> Option<[u8; N]> {
        let mut bytes = Aligned([0; N]);
        self.read_into(self.address(slot) + offset, &mut bytes.0)?;
        Some(bytes.0)
    }

    /// Whether every byte of the slot reads as `byte`.
    pub fn is_filled(&self, slot: usize, byte: u8) -> bool {
        let (start, mut buffer) = (self.address(slot), Aligned([0; 32]));
        (0..self.slot_bytes).step_by(buffer.0.len()).all(|offset| {
            let part = &mut buffer.0[..(self.slot_bytes - offset).min(32)];
            self.read_into(start + offset, part).is_some() && part.iter().all(|&read| read == byte)
        })
    }

    /// Writes `bytes`, and zeros up to the end of the write unit.
    #[inline(never)] // Keeps its buffer off the caller's stack.
    pub fn write(&self, slot: usize, offset: usize, bytes: &[u8]) -> Option<()> {
        let mut buffer = Aligned([0; LARGEST_UNIT]);
        let units = buffer.0.get_mut(..bytes.len().next_multiple_of(Store::<F>::UNIT))?;
        units[..bytes.len()].copy_from_slice(bytes);
        self.store.flash.borrow_mut().write((self.address(slot) + offset) as u32, units).ok()
    }

    /// Erases the page whose first slot this is.
    pub fn erase(&self, slot: usize) -> Option<()> {
        let start = self.address(slot);
        self.store.flash.borrow_mut().erase(start as u32, (start + Store::<F>::PAGE) as u32).ok()
    }

    fn read_into(&self, address: usize, bytes: &mut [u8]) -> Option<()> {
        let mut flash = self.store.flash.borrow_mut();
        if address.is_multiple_of(F::READ_SIZE) && bytes.len().is_multiple_of(F::READ_SIZE) {
            return flash.read(address as u32, bytes).ok();
        }
        let mut buffer = Aligned([0; LARGEST_UNIT]);
        for (at, byte) in (address..).zip(bytes) {
            let within = at % F::READ_SIZE;
            if at == address || within == 0 {
                flash.read((at - within) as u32, &mut buffer.0[..F::READ_SIZE]).ok()?;
            }
            *byte = buffer.0[within];
        }
        Some(())
    }

    fn address(&self, slot: usize) -> usize {
        let slot = slot % self.slots;
        let (page, within) = (slot / self.slots_per_page, slot % self.slots_per_page);
        self.start + page * Store::<F>::PAGE + within * self.slot_bytes
    }
}
