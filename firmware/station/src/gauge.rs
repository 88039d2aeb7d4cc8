//! The share of the evidence that is for H1, as a number of lit lamps.

use deciban::Evidence;
use embedded_storage::nor_flash::NorFlash;

use crate::{AnyState, Indicator, Micros, Station};

/// The Bayes factor takes a Cortex-M0 milliseconds, so it is not worked out for every result.
const REFRESH: Micros = 200_000;

/// A bar of `LAMPS` lamps that shows `BF10 / (1 + BF10)`, and is dark while there is no run.
#[derive(Default)]
pub struct Gauge<const LAMPS: u8> {
    lit: u8,
    shown: Option<(u32, AnyState)>,
    refreshed: Micros,
}

impl<const LAMPS: u8> Gauge<LAMPS> {
    /// How many lamps to light now.
    #[inline]
    pub fn lit(&mut self, station: &Station<'_, impl NorFlash, impl Indicator>, now: Micros) -> u8 {
        if now.wrapping_sub(self.refreshed) >= REFRESH {
            self.refreshed = now;
            self.refresh(station);
        }
        self.lit
    }

    #[inline(never)]
    fn refresh(&mut self, station: &Station<'_, impl NorFlash, impl Indicator>) {
        let state = station.run().map(|run| (run.number, run.progress.counts));
        if self.shown != state {
            let weighed = station.weigh();
            self.shown = state.filter(|_| weighed.is_ok());
            let evidence = weighed.unwrap_or_else(|_| station.recent_evidence());
            self.lit = evidence.map_or(0, Self::share);
        }
    }

    /// The share to the nearest lamp, by bisection: logarithms are linked already, and `exp` is not.
    fn share(evidence: Evidence) -> u8 {
        let (mut lit, mut most) = (0, LAMPS);
        while lit < most {
            let below = lit.midpoint(most);
            // The odds at which half of the lamp after these would be lit.
            let halves = 2 * u32::from(below) + 1;
            if evidence.reaches(f64::from(halves) / f64::from(2 * u32::from(LAMPS) - halves)) {
                lit = below + 1;
            } else {
                most = below;
            }
        }
        lit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lit<const LAMPS: u8>(ln_bf10: f64) -> f64 {
        Gauge::<LAMPS>::share(Evidence::from_ln_bf10(ln_bf10).unwrap()).into()
    }

    #[test]
    fn shows_the_exact_share_to_the_nearest_lamp() {
        let sweep = (-3000..=3000).map(|step| f64::from(step) / 100.0);
        for ln_bf10 in sweep.chain([f64::NEG_INFINITY, f64::INFINITY]) {
            let share = 1.0 / (1.0 + (-ln_bf10).exp());
            let found = [lit::<1>, lit::<8>, lit::<25>, lit::<255>].map(|lit| lit(ln_bf10));
            let exact = [1.0, 8.0, 25.0, 255.0].map(|lamps| (lamps * share).round());
            assert_eq!(found, exact, "{ln_bf10}");
        }
    }
}
