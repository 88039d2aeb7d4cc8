//! The adaptive loop of the integrator: improve the worst panel until the total is good.

use heapless::VecView;

use crate::Error;

/// The budget that bounds the running time on any input.
pub(super) const MAX_EVALUATIONS: u32 = 200_000;

/// No integral is known better than this share of the area of the integrand's absolute value.
pub(super) const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// A panel whose error is below this share of what is still allowed needs no more work.
const SETTLED: f64 = 1.0 / 64.0;

/// An area with its likely error.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub area: f64,
    pub error: f64,
}

impl Sum {
    pub fn plus(self, other: Self) -> Self {
        Self { area: self.area + other.area, error: self.error + other.error }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { area: self.area * factor, error: self.error * factor }
    }
}

/// The panels of an integral under way. `P` says where a panel lies, and how to improve it.
///
/// Only as many as fit in `open` can still be improved. To make room, the best are closed for good.
pub(super) struct Panels<'a, P> {
    pub open: &'a mut VecView<(P, Sum)>,
    pub closed: Sum,
}

impl<'a, P> Panels<'a, P> {
    pub const fn new(open: &'a mut VecView<(P, Sum)>) -> Self {
        Self { open, closed: Sum { area: 0.0, error: 0.0 } }
    }

    pub fn total(&self) -> Sum {
        self.open.iter().fold(self.closed, |total, (_, sum)| total.plus(*sum))
    }

    #[inline]
    pub fn add(&mut self, panel: P, sum: Sum) -> Result<(), Error> {
        if self.open.is_full()
            && let Some((_, best)) = self.take(self.highest(|sum| -sum.error))
        {
            self.closed = self.closed.plus(best);
        }
        if sum.area.is_finite() && self.open.push((panel, sum)).is_ok() {
            Ok(())
        } else {
            Err(Error::NoConvergence)
        }
    }

    /// The index of the panel to improve next; `None` once the error is within `allowed` of the area.
    pub fn worst(&self, allowed: impl Fn(f64) -> f64) -> Result<Option<usize>, Error> {
        let total = self.total();
        let allowed = allowed(total.area);
        if total.error <= allowed {
            return Ok(None);
        }
        let spare = allowed - self.closed.error;
        // Always taking the worst would open every period of a long oscillation at once. So when
        // room runs short, the newest panel is finished first.
        let is_unsettled = |(_, sum): &(P, Sum)| sum.error > SETTLED * spare;
        let is_crowded = 2 * self.open.len() > self.open.capacity()
            && 2 * self.open.iter().filter(|panel| is_unsettled(panel)).count()
                > self.open.capacity();
        let newest = is_crowded.then(|| self.open.iter().rposition(is_unsettled)).flatten();
        if self.open.is_empty() || !(spare > 0.0 || total.error > 2.0 * self.closed.error) {
            return Err(Error::NoConvergence);
        }
        Ok(Some(newest.unwrap_or_else(|| self.highest(|sum| sum.error))))
    }

    /// Removes a panel, and keeps the others in the order of their age.
    pub fn take(&mut self, index: usize) -> Option<(P, Sum)> {
        (index < self.open.len()).then(|| self.open.remove(index))
    }

    fn highest(&self, score: impl Fn(&Sum) -> f64) -> usize {
        let scores = self.open.iter().map(|(_, sum)| score(sum)).enumerate();
        scores.fold((0, f64::MIN), |top, next| if next.1 > top.1 { next } else { top }).0
    }
}
