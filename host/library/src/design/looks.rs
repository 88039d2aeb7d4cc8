//! A schedule whose end is still to be chosen.

use deciban::sequential::{Closing, Schedule};

/// When a plan may decide: at the end of each batch, from the minimum n on.
#[derive(Clone, Copy, Debug)]
pub struct Looks {
    /// A multiple of `batch`, or 0.
    pub min_n: u64,
    pub batch: u64,
}

impl Looks {
    pub const fn every(batch: u64) -> Self {
        Self { min_n: 0, batch }
    }

    pub fn until(self, max_n: u64, closing: Closing) -> Schedule {
        Schedule { min_n: self.min_n, max_n, batch: self.batch, closing }
    }
}
