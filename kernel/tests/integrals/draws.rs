//! Seeded random parameters.

use super::Problem;

/// SplitMix64, so that a seed gives the same problems in every release.
pub struct Draws(pub u64);

impl Draws {
    pub fn within(&mut self, lower: f64, upper: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        lower + (upper - lower) * ((mixed ^ (mixed >> 31)) as f64 / u64::MAX as f64)
    }

    pub fn magnitude(&mut self, lower: f64, upper: f64) -> f64 {
        self.within(lower.ln(), upper.ln()).exp()
    }

    /// A place in [0, 1] and a size.
    pub fn pair(&mut self, lower: f64, upper: f64) -> (f64, f64) {
        (self.within(0.0, 1.0), self.magnitude(lower, upper))
    }
}

pub type Family = (&'static str, fn(&mut Draws) -> Problem);
