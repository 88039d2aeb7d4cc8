//! What a station keeps in flash: its plan, a journal of the current run, and past runs.
//!
//! The manual specifies every byte.

mod area;
mod cutoffs;
mod image;
mod ring;

use core::cell::RefCell;
use core::fmt;
use core::ops::Range;

use crc::Digest;
use embedded_storage::nor_flash::NorFlash;
pub use image::{BLOCK, Setup, add_settings, encode_image};
pub(crate) use image::{Header, Image, StoredTest};
pub(crate) use ring::{Found, Ring};

/// The largest read or write size. Writes go through a buffer of this size on the stack.
const LARGEST_UNIT: usize = 512;

/// One page for the plan, four for the journal and three for the history.
const FEWEST_PAGES: usize = 8;

/// A stretch of NOR flash, shared out among the plan, the journal and the history.
///
/// No word is written twice between two erases, so the flash may have ECC. A [`Station`] borrows
/// its store, because it reads the plan's chart in place while it writes the journal.
///
/// [`Station`]: crate::Station
pub struct Store<F> {
    flash: RefCell<F>,
    /// Ranges of addresses.
    plan: Range<usize>,
    journal: Range<usize>,
    history: Range<usize>,
    /// How many bytes of the plan an unfinished check has read, and their checksum.
    checked: RefCell<Option<(usize, Digest<'static, u32>)>>,
}

/// The range given to [`Store::new`] cannot hold a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum RangeError {
    /// It does not start and end at a multiple of the erase size.
    NotAligned,
    /// It ends beyond the flash.
    OutOfBounds,
    /// It is too short.
    TooSmall {
        /// The bytes that this flash needs.
        needs: usize,
    },
}

impl<F: NorFlash> Store<F> {
    /// What is written at once: the write size, or the read size if that is larger.
    const UNIT: usize = {
        let unit = larger(F::WRITE_SIZE, F::READ_SIZE);
        assert!(unit <= LARGEST_UNIT, "the flash must read and write in 512 bytes or fewer");
        assert!(unit.is_multiple_of(F::WRITE_SIZE) && unit.is_multiple_of(F::READ_SIZE));
        unit
    };

    /// What is erased at once. Erase units below 1 KiB, or below two records, are grouped.
    const PAGE: usize = larger(1024, 2 * Ring::<F>::SLOT).next_multiple_of(F::ERASE_SIZE);

    /// The smallest range: eight pages, which is 32 KiB if the flash erases 4 KiB at a time.
    pub const MIN_BYTES: usize = FEWEST_PAGES * Self::PAGE;

    /// Takes over the addresses in `range`, which must be erased before their first use.
    ///
    /// The layout follows from the range and from the flash's write and erase sizes. Erase the
    /// store if an update of the firmware changes any of them.
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, RangeError> {
        let (start, end) = (range.start as usize, range.end as usize);
        let pages = end.saturating_sub(start) / Self::PAGE;
        if !start.is_multiple_of(F::ERASE_SIZE) || !end.is_multiple_of(F::ERASE_SIZE) {
            return Err(RangeError::NotAligned);
        } else if end > flash.capacity() {
            return Err(RangeError::OutOfBounds);
        } else if pages < FEWEST_PAGES {
            return Err(RangeError::TooSmall { needs: Self::MIN_BYTES });
        }
        // The journal wears fastest, so it gets at least half.
        let history_pages = (pages / 4).clamp(3, 16);
        let plan_pages = (pages / 2 - history_pages).min(64);
        let [journal, history, end] =
            [plan_pages, pages - history_pages, pages].map(|page| start + page * Self::PAGE);
        Ok(Self {
            flash: RefCell::new(flash),
            plan: start..journal,
            journal: journal..history,
            history: history..end,
            checked: RefCell::new(None),
        })
    }

    /// Gives the flash back.
    pub fn into_flash(self) -> F {
        self.flash.into_inner()
    }

    /// Opens the records of the current run.
    pub(crate) fn journal(&self) -> (Ring<'_, F>, Found) {
        Ring::open(self, &self.journal)
    }

    /// Opens the records of past runs.
    pub(crate) fn history(&self) -> (Ring<'_, F>, Found) {
        Ring::open(self, &self.history)
    }
}

const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

impl fmt::Display for RangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAligned => f.write_str("the store must start and end on an erase boundary"),
            Self::OutOfBounds => f.write_str("the store ends beyond the flash"),
            Self::TooSmall { needs } => write!(f, "the store needs at least {needs} bytes"),
        }
    }
}

impl core::error::Error for RangeError {}
