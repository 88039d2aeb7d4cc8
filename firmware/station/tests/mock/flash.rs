//! NOR flash that can lose power at any step, and is as strict as flash with ECC.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use deciban_station::sensor::Kind;
use deciban_station::store::Store;
use deciban_station::{Indicator, Station};
use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};

use super::Random;

pub const ERASED: u8 = 0xff;

/// What becomes of the step during which power fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tear {
    /// No bit changes, but the units take no write until they are erased.
    Nothing,
    SomeBits,
    FewBits,
    All,
    /// Any bit may change either way.
    Scrambled,
    /// Reading the units fails, as when their ECC does not match.
    Unreadable,
}

/// The condition of one write unit.
#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Erased,
    Written,
    Torn,
    Unreadable,
}

/// The parameters are its erase, write and read sizes. A second write to a unit panics.
#[derive(Clone)]
pub struct Chip<const ERASE: usize = 1024, const WRITE: usize = 4, const READ: usize = 1> {
    pub bytes: RefCell<Vec<u8>>,
    units: RefCell<Vec<Condition>>,
    /// Erased pages and written units so far.
    pub steps: Cell<u64>,
    pub erases: Cell<u64>,
    /// The step during which power fails.
    pub cut: Cell<Option<(u64, Tear)>>,
}

impl Chip {
    /// A small store, so that its rings wrap soon: 2 pages of plan, 5 of journal and 3 of history.
    pub fn filled_with(byte: u8) -> Self {
        Self::holding(vec![byte; 10 * 1024])
    }

    pub const JOURNAL: usize = 2 * 1024;
}

impl<const ERASE: usize, const WRITE: usize, const READ: usize> Chip<ERASE, WRITE, READ> {
    pub fn holding(bytes: Vec<u8>) -> Self {
        let condition =
            |unit: &[u8]| if is_blank(unit) { Condition::Erased } else { Condition::Written };
        let units = RefCell::new(bytes.chunks(WRITE).map(condition).collect());
        let (steps, erases, cut) = Default::default();
        Self { bytes: RefCell::new(bytes), units, steps, erases, cut }
    }

    /// Switches on a station whose store is the whole chip.
    pub fn boot<I: Indicator>(&self, indicator: I, sensor: Kind) -> Station<'_, &Self, I> {
        let store = Store::new(self, 0..self.bytes.borrow().len() as u32).unwrap();
        Station::new(Box::leak(Box::new(store)), indicator, sensor)
    }

    pub fn has_power(&self) -> bool {
        self.cut.get().is_none_or(|(step, _)| self.steps.get() <= step)
    }

    fn step(&self, addresses: Range<usize>, new: &[u8], condition: Condition) {
        let mut random = Random(self.steps.replace(self.steps.get() + 1) + 1);
        let tear = self.cut.get().filter(|_| !self.has_power()).map_or(Tear::All, |cut| cut.1);
        self.units.borrow_mut()[addresses.start / WRITE..addresses.end / WRITE].fill(match tear {
            Tear::All => condition,
            Tear::Unreadable => Condition::Unreadable,
            _ => Condition::Torn,
        });
        for (byte, &new) in self.bytes.borrow_mut()[addresses].iter_mut().zip(new) {
            *byte ^= match tear {
                Tear::Nothing => 0,
                Tear::SomeBits => (*byte ^ new) & random.word() as u8,
                Tear::FewBits => (*byte ^ new) & (1u64 << random.below(64)) as u8,
                Tear::All => *byte ^ new,
                Tear::Scrambled | Tear::Unreadable => random.word() as u8,
            };
        }
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == ERASED)
}

fn require(condition: bool) -> Result<(), NorFlashErrorKind> {
    condition.then_some(()).ok_or(NorFlashErrorKind::Other)
}

impl<const E: usize, const W: usize, const R: usize> ErrorType for &Chip<E, W, R> {
    type Error = NorFlashErrorKind;
}

impl<const E: usize, const W: usize, const R: usize> ReadNorFlash for &Chip<E, W, R> {
    const READ_SIZE: usize = R;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        let (start, end) = (offset as usize, offset as usize + bytes.len());
        bytes.copy_from_slice(&self.bytes.borrow()[start..end]);
        require(!self.units.borrow()[start / W..end.div_ceil(W)].contains(&Condition::Unreadable))
    }

    fn capacity(&self) -> usize {
        self.bytes.borrow().len()
    }
}

impl<const E: usize, const W: usize, const R: usize> NorFlash for &Chip<E, W, R> {
    const WRITE_SIZE: usize = W;
    const ERASE_SIZE: usize = E;

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        for (address, unit) in (offset as usize..).step_by(W).zip(bytes.chunks(W)) {
            require(self.has_power())?;
            let condition = self.units.borrow()[address / W];
            // A tear that left no trace is the only use of a unit that the station cannot know of.
            let is_unused = matches!(condition, Condition::Erased | Condition::Torn)
                && is_blank(&self.bytes.borrow()[address..][..W]);
            assert!(is_unused, "the unit at {address} is written twice");
            require(condition == Condition::Erased)?;
            self.step(address..address + W, unit, Condition::Written);
        }
        Ok(())
    }

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        for address in (from as usize..to as usize).step_by(E) {
            require(self.has_power())?;
            self.erases.set(self.erases.get() + 1);
            self.step(address..address + E, &[ERASED; E], Condition::Erased);
        }
        Ok(())
    }
}
