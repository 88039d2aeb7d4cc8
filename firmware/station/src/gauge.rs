//! The share of the evidence that is for H1, as a number of lit lamps.

use embedded_storage::nor_flash::NorFlash;
use micromath::F32;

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
            self.lit = evidence.map_or(0, |found| Self::share(found.ln_bf10() as f32));
        }
    }

    /// micromath's approximations are good to a lamp, and never come near a verdict.
    fn share(ln_bf10: f32) -> u8 {
        let odds_against = F32(-ln_bf10.clamp(-20.0, 20.0)).exp();
        (F32(f32::from(LAMPS)) / (odds_against + 1.0)).round().0 as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_exact_share() {
        for step in -3000..=3000 {
            let ln_bf10 = f64::from(step) / 100.0;
            let exact = 25.0 / (1.0 + (-ln_bf10).exp());
            assert!(
                (f64::from(Gauge::<25>::share(ln_bf10 as f32)) - exact).abs() < 0.55,
                "{ln_bf10}"
            );
        }
        assert_eq!([f32::NEG_INFINITY, f32::INFINITY].map(Gauge::<25>::share), [0, 25]);
    }
}
