//! A test on measurements under way.

use super::count::Weights;
use super::scaled::Scaled;
use super::{CutoffTable, Cutoffs, MeasurementPlan, ONE, Sums, Veto, table};
use crate::error::{Error, require};
use crate::sequential::{SequentialTest, Verdict};
use crate::{Evidence, Interval};

/// From this n on, a gross doubt ends the run. A normal sample of 20 has more than twice its
/// standard deviation, or less than a quarter of it, about once in 10^8 times.
const PATIENCE: u16 = 20;

/// Why measurements cannot be trusted to accept a lot.
///
/// A doubt holds back `accept`, and the test goes on. If it is still there at the maximum n, or
/// is gross after 20 units, the verdict is [`Verdict::Fault`]. So it never makes `accept` likelier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Doubt {
    /// All values are the same.
    Constant,
    /// Values repeat, and move only in steps that are large beside the standard deviation.
    Coarse,
    /// They spread more than the known standard deviation allows.
    WideSpread,
    /// They spread less than it allows.
    NarrowSpread,
}

/// A plan, its table and the measurements so far. The first verdict is final.
#[derive(Clone, Debug)]
pub struct MeasurementMonitor<T> {
    sums: Sums,
    verdict: Option<Verdict>,
    /// How far the first value lies inside the lower limit and the upper one.
    first_room: [f64; 2],
    weights: Weights,
    plan: MeasurementPlan,
    table: T,
}

impl<T: CutoffTable> MeasurementMonitor<T> {
    /// Starts a test with no measurements.
    pub fn new(plan: MeasurementPlan, table: T) -> Result<Self, Error> {
        let mut monitor = Self::unstarted(plan, table);
        monitor.restore(Sums::default(), None)?;
        Ok(monitor)
    }

    /// A monitor whose verdict is [`Verdict::Fault`] until [`SequentialTest::restore`].
    pub fn unstarted(plan: MeasurementPlan, table: T) -> Self {
        let (sums, verdict) = (Sums::default(), Some(Verdict::Fault));
        Self { sums, verdict, first_room: [0.0; 2], weights: Weights::default(), plan, table }
    }

    /// Turns the [`Veto`] of a started monitor off, or on again, for the values that follow.
    ///
    /// Turn it off only to retrace a run that was recorded when failures did not count.
    pub fn heed_failures(&mut self, heeds: bool) {
        self.weights = if heeds { Weights::of(&self.plan) } else { Weights::default() };
    }

    /// Counts one measurement, and returns the verdict once there is one.
    ///
    /// A value that the sums [cannot take](Sums::can_take) is refused, and changes nothing.
    #[inline]
    pub fn observe(&mut self, value: f64) -> Result<Option<Verdict>, Error> {
        if self.verdict.is_none() {
            require(Sums::can_take(value), "a measurement", "a number below 1e37 in size")?;
            self.sums.push(value, &self.plan.limits, self.plan.sigma);
            if self.sums.n == 1 {
                self.place_first();
            }
            self.verdict = self.decide();
        }
        Ok(self.verdict)
    }

    /// The verdict, once the test has stopped.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// The measurements counted.
    pub fn sums(&self) -> &Sums {
        &self.sums
    }

    /// The plan in use.
    pub fn plan(&self) -> &MeasurementPlan {
        &self.plan
    }

    /// The table in use.
    pub fn table(&self) -> &T {
        &self.table
    }

    /// The Bayes factor now, once there is a distance.
    pub fn evidence(&self) -> Option<Evidence> {
        self.plan.evidence_of(&self.sums)
    }

    /// Whether counting `value` would add a failure, or raise the Bayes factor for the RQL without
    /// wearing down a [`Veto`].
    ///
    /// Only such a value is safe to count if its unit may have been counted before.
    pub fn speaks_against(&self, value: f64) -> bool {
        let mut sums = self.sums;
        if self.verdict.is_some() || !Sums::can_take(value) || !self.plan.limits.contains(value) {
            return true;
        }
        sums.push(value, &self.plan.limits, self.plan.sigma);
        let before = self.evidence().map_or(0.0, Evidence::ln_bf10);
        self.weights.veto(&self.sums, &self.table).is_none()
            && self.plan.evidence_of(&sums).is_some_and(|after| after.ln_bf10() > before)
    }

    /// A value to count for a unit that is only known to lie somewhere inside `range`, if every
    /// value there fails.
    ///
    /// It is as far outside as the range begins, and one standard deviation more: on average a
    /// normal lot's units lie less far beyond. It is put at the limit that is nearer to the mean,
    /// since at the other one it would draw the mean towards the centre.
    pub fn stand_in(&self, range: Interval) -> Option<f64> {
        let Interval { lower, upper } = self.plan.limits;
        let (below, above) = (lower - range.upper, range.lower - upper);
        let gap = [below, above].into_iter().find(|&gap| gap >= 0.0)?;
        let excess = gap + self.plan.sigma.or(self.sums.sd()).unwrap_or(0.0);
        let is_high = self.sums.mean().map_or(above >= 0.0, |mean| upper - mean < mean - lower);
        Some(if is_high { (upper + excess).next_up() } else { (lower - excess).next_down() })
    }

    /// What the counted failures change in the decision that the distance alone would give.
    pub fn veto(&self) -> Option<Veto> {
        let cutoffs = self.table.at(self.sums.n.into())?;
        let veto = self.veto_at(&cutoffs)?;
        let cutoff = if veto == Veto::Rejects { cutoffs.reject_below } else { cutoffs.accept_from };
        (self.scaled().distance(&self.plan) >= cutoff).then_some(veto)
    }

    /// What holds back `accept`, if the distance alone would give it.
    pub fn doubt(&self) -> Option<Doubt> {
        let (cutoffs, sample) = (self.table.at(self.sums.n.into())?, self.scaled());
        let is_far_enough = sample.distance(&self.plan) >= cutoffs.accept_from;
        self.doubt_about(&sample, sample.spread(), &cutoffs).filter(|_| is_far_enough)
    }

    fn place_first(&mut self) {
        let (first, limits) = (self.sums.first, self.plan.limits);
        self.first_room = [first - limits.lower, limits.upper - first];
    }

    #[inline]
    fn scaled(&self) -> Scaled {
        Scaled::new(&self.sums, &self.first_room, self.plan.sigma)
    }

    fn decide(&self) -> Option<Verdict> {
        let n = self.sums.n;
        let Some(cutoffs) = self.table.at(n.into()) else {
            return (n > 0).then_some(Verdict::Fault);
        };
        let veto = self.veto_at(&cutoffs);
        if veto == Some(Veto::Rejects) {
            return Some(Verdict::Reject);
        }
        let sample = self.scaled();
        let distance = sample.distance(&self.plan);
        if distance < cutoffs.accept_from {
            return (distance < cutoffs.reject_below).then_some(Verdict::Reject);
        }
        let spread = sample.spread();
        if self.doubt_about(&sample, spread, &cutoffs).is_none() {
            return veto.is_none().then_some(Verdict::Accept);
        }
        let is_gross = || {
            self.sums.is_constant()
                || spread.is_some_and(|spread| !(ONE / 4..2 * ONE).contains(&spread))
        };
        (self.is_at_max_n() || n >= PATIENCE && is_gross()).then_some(Verdict::Fault)
    }

    fn is_at_max_n(&self) -> bool {
        usize::from(self.sums.n) == self.table.max_n()
    }

    /// Failures reject only where the table decides, which keeps to the plan's batches and minimum n.
    #[inline]
    fn veto_at(&self, cutoffs: &Cutoffs) -> Option<Veto> {
        let rejects = self.weights.veto(&self.sums, &self.table)? == Veto::Rejects
            && (cutoffs.reject_below, cutoffs.accept_from) != (i32::MIN, i32::MAX);
        Some(if rejects || self.is_at_max_n() { Veto::Rejects } else { Veto::HoldsBack })
    }

    #[inline]
    fn doubt_about(
        &self,
        sample: &Scaled,
        spread: Option<i32>,
        cutoffs: &Cutoffs,
    ) -> Option<Doubt> {
        if self.sums.is_constant() {
            return Some(Doubt::Constant);
        }
        // Coarse steps can make the spread look narrow, so they are named first.
        match spread {
            Some(spread) if spread > cutoffs.most_spread => Some(Doubt::WideSpread),
            _ if self.sums.has_repeat && sample.is_coarse() => Some(Doubt::Coarse),
            Some(spread) if spread < cutoffs.least_spread => Some(Doubt::NarrowSpread),
            _ => None,
        }
    }
}

impl<T: CutoffTable> SequentialTest for MeasurementMonitor<T> {
    type Observation = f64;
    type State = Sums;

    #[inline]
    fn take(&mut self, value: f64) -> Result<Option<Verdict>, Error> {
        self.observe(value)
    }

    fn state(&self) -> Sums {
        self.sums
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Any measurement may speak against the lot, so none may be lost.
    fn must_save(&self, saved: &Sums) -> bool {
        self.sums.n != saved.n
    }

    fn restore(&mut self, sums: Sums, verdict: Option<Verdict>) -> Result<Option<Verdict>, Error> {
        // Only a monitor that shows a fault can hold a plan that has not passed its check.
        if self.verdict == Some(Verdict::Fault) {
            self.plan.check()?;
            table::check(&self.table)?;
            self.heed_failures(true);
        }
        sums.check()?;
        require(usize::from(sums.n) <= self.table.max_n(), "n", "at most the maximum n")?;
        self.sums = sums;
        self.place_first();
        self.verdict = verdict.or_else(|| self.decide());
        Ok(self.verdict)
    }
}
