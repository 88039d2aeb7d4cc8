//! Reading from a panel's samples what is wrong with it.

mod decay;
mod ends;
pub(super) mod shape;

use super::grid::{GRID_16, GRID_32, GRID_48, GRID_64, Grid, MOST_SAMPLES};
use super::panel::Fit;
use super::quick::larger;
use decay::Decay;
use ends::{End, Ends};

/// A panel is trimmed if less than this share of it matters. An infinite one gains from less.
const KEPT_SHARE: f64 = 0.7;
const KEPT_SHARE_OF_TAIL: f64 = 0.97;

/// A large panel is accurate once its coefficients fall by about this many bits for each degree.
const SETTLING_RATE: f64 = 0.42;

/// How best to improve a panel. Indices count its samples.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    /// Its error is noise, and stays.
    None,
    /// Sample it again, at this many places.
    Enlarge { size: u8 },
    /// Cut it into this many equal panels of its own size.
    Divide { pieces: u8 },
    /// Halve it into smaller panels, to close in on a faint rough place.
    Narrow,
    /// Flatten a singularity at its lower end, its upper end or both, by a map of this power.
    Flatten { lower: bool, upper: bool, power: u8 },
    /// Spread out a steep slope at one end, as wide as the panel halved this many times.
    Spread { is_lower: bool, halvings: u8 },
    /// Cut off its negligible parts.
    Trim(Bulk),
    /// Search around this sample for a jump, a kink, a singularity or a narrow peak.
    Locate(u8),
}

/// The samples that matter.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bulk {
    pub first: u8,
    pub last: u8,
    pub summits: u8,
    /// The highest sample, if the panel is infinite.
    pub top: u8,
}

/// What is known of a panel from the one that it replaces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum History {
    None,
    /// It has failed with fewer samples.
    Enlarged,
    /// It may hold the place that made a longer panel rough.
    Rough,
}

impl Remedy {
    pub const fn enlarge(grid: &Grid) -> Self {
        Self::Enlarge { size: grid.size() as u8 }
    }

    /// For a panel that shows nothing in particular.
    pub const fn plain(grid: &Grid) -> Self {
        match grid.size() {
            ..32 => Self::enlarge(GRID_48),
            32..48 => Self::enlarge(GRID_64),
            _ => Self::Divide { pieces: 2 },
        }
    }
}

/// A panel that is not accurate enough.
pub(super) struct Symptoms<'a> {
    pub grid: &'a Grid,
    pub values: &'a [f64],
    pub fit: &'a Fit,
    pub history: History,
    pub is_infinite: bool,
}

impl Symptoms<'_> {
    /// `goal` is the error that would do, and `faint` the share of the height that is negligible.
    #[inline(never)]
    pub fn remedy(&self, goal: f64, faint: f64) -> Remedy {
        let Self { grid, values, fit, history, is_infinite } = *self;
        // Waves that are too short for the samples can mimic anything, so they come first.
        if !is_infinite && self.has_waves(grid.size() / 6 + 1) {
            let is_largest = grid.size() == MOST_SAMPLES;
            return if is_largest {
                Remedy::Divide { pieces: 3 }
            } else {
                Remedy::enlarge(GRID_64)
            };
        }
        let decay = Decay::new(grid, fit, history);
        let ends = Ends::read(grid, values, fit, decay.is_level);
        let flatten = |Ends { lower, upper, .. }, power| Remedy::Flatten { lower, upper, power };
        if let Some(ends @ Ends { kind: End::Singular(power), .. }) = ends {
            return flatten(ends, power);
        }
        if let Some(bulk) = self.bulk(faint) {
            return Remedy::Trim(bulk);
        }
        // A few more samples are cheaper than any map. Under a map, an upper end is seldom singular.
        let is_upper = ends.is_some_and(|ends| ends.upper);
        let cheap = if is_upper { grid.size() + 16 } else { GRID_32.size() };
        match (ends, decay.enough(grid, fit, goal)) {
            (_, Some(next)) if next.size() <= cheap && !fit.is_rough => Remedy::enlarge(next),
            (Some(Ends { kind: End::Steep(halvings), lower, .. }), _) if !is_infinite => {
                Remedy::Spread { is_lower: lower, halvings }
            }
            (Some(ends @ Ends { kind: End::Unclear(power), .. }), _)
                if !(is_infinite && is_upper) =>
            {
                flatten(ends, power)
            }
            (_, Some(next)) => Remedy::enlarge(next),
            (_, None) => self.for_the_interior(&decay),
        }
    }

    fn for_the_interior(&self, decay: &Decay) -> Remedy {
        let Self { grid, values, fit, .. } = *self;
        // A fainter kink would be lost among the second differences of the search.
        let is_distinct = grid.size() > GRID_16.size() && fit.unresolved > 1e-5 * fit.magnitude;
        let kink = || is_distinct.then(|| shape::lone_kink(values))?;
        if fit.is_rough
            && let Some(index) = shape::lone_bend(grid, values).or_else(kink)
        {
            Remedy::Locate(index)
        } else if decay.is_level && fit.unresolved < 1e-2 * fit.magnitude {
            Remedy::Narrow
        } else if grid.size() > GRID_32.size() && !decay.is_level && shape::summits(values) >= 4 {
            let pieces = (SETTLING_RATE / larger(decay.mean_rate, 0.1)) as u8 + 1;
            Remedy::Divide { pieces: pieces.clamp(2, 4) }
        } else if grid.size() < MOST_SAMPLES && self.has_waves(grid.size() / 8) {
            Remedy::enlarge(GRID_64)
        } else {
            Remedy::plain(grid)
        }
    }

    fn has_waves(&self, summits: usize) -> bool {
        self.fit.unresolved > 0.1 * self.fit.magnitude
            && usize::from(shape::summits(self.values)) >= summits
    }

    /// `None` if too little is negligible, or so much that the rest is a mere spike.
    #[inline(always)]
    fn bulk(&self, faint: f64) -> Option<Bulk> {
        let Self { grid, values, fit, is_infinite, .. } = *self;
        let (first, last) = shape::significant(values, faint * fit.magnitude);
        let share = 0.5 * (grid.places.get(last)? - grid.places.get(first)?);
        let is_broad = last > first + 4 || first == 0 || last + 1 == grid.size();
        // A tail that ends in zeros is no power, and so ill suited to its map.
        let is_cut_off =
            || first > 0 && values.first() == Some(&0.0) && shape::summits(values) <= 1;
        let gains = if is_infinite {
            share < KEPT_SHARE_OF_TAIL || is_cut_off()
        } else {
            share < KEPT_SHARE
        };
        (is_broad && gains).then(|| Bulk {
            first: first as u8,
            last: last as u8,
            summits: shape::summits(values),
            top: if is_infinite { shape::highest(values) as u8 } else { 0 },
        })
    }
}
