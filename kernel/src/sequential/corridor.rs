//! The part of a chart around the current counts, in a form that one result updates quickly.

use super::chart::Strip;
use super::{Chart, Counts, Edge, Edges, Outcome, Verdict};

/// What happens on leaving a corridor: a verdict known in advance, or `None` to look it up.
pub(super) type Exit = Option<Verdict>;

/// The counts, held as distances to the four sides of a zone in which the test goes on.
///
/// In n the zone lies between two edges, the floor and the ceiling. Two countdowns mark where it
/// must be looked up again; they are also the only record of the counts, which saves the 64-bit
/// increments. `room < 0` means that the test has stopped, and `at_ceiling` then holds the verdict.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))] // Bytes first, where a Cortex-M0 reaches them in one instruction.
pub(super) struct Corridor {
    at_ceiling: Exit,
    at_floor: Exit,
    after_samples: Exit,
    after_failures: Exit,
    samples_left: u32,
    failures_left: u32,
    /// The distance to the ceiling, less one. Inside the corridor, `0 <= room < width`.
    room: i64,
    /// The distance from the floor to the ceiling.
    width: i64,
    room_per_failure: i64,
    width_per_failure: i64,
    /// The counts at which the countdowns reach zero.
    end: Counts,
    /// Where the last look at the chart left off. Failures only rise, so the next starts there.
    strip: Strip,
}

impl Corridor {
    /// No results, and stopped with a fault until the test is started.
    #[inline(always)]
    pub const fn unstarted() -> Self {
        Self {
            at_ceiling: Some(Verdict::Fault),
            at_floor: None,
            after_samples: None,
            after_failures: None,
            samples_left: 1,
            failures_left: 1,
            room: -1,
            width: i64::MAX,
            room_per_failure: 0,
            width_per_failure: 0,
            end: Counts { n: 1, failures: 1 },
            strip: Strip { first: 0, end: 0 },
        }
    }

    /// Starts the next look at the chart from its first row.
    #[inline(always)]
    pub fn rewind(&mut self) {
        self.strip = Strip::default();
    }

    /// Becomes a corridor without edges that ends after `samples` more results.
    #[inline(always)]
    pub fn open(&mut self, counts: Counts, samples: u64) {
        self.count_down(counts, samples, samples);
        (self.at_ceiling, self.at_floor, self.after_samples, self.after_failures) =
            (None, None, None, None);
        (self.room, self.width, self.room_per_failure, self.width_per_failure) =
            (Edge::LIMIT, i64::MAX, 0, 0);
    }

    /// Becomes the zone that holds `counts` and returns its verdict, if they are on the chart.
    #[inline(always)]
    pub fn locate(
        &mut self,
        chart: &Chart<&impl Edges>,
        counts: Counts,
    ) -> Option<Option<Verdict>> {
        let samples =
            chart.schedule.max_n.checked_sub(counts.n).filter(|_| counts.failures < chart.rows)?;
        let next = self.strip.reach(chart.edges, counts.failures);
        let (first, end) = (usize::from(self.strip.first), usize::from(self.strip.end));
        let rows = next.map_or(chart.rows, |edge| edge.row.into()).wrapping_sub(counts.failures);
        self.count_down(counts, samples, rows);
        let reaches_max_n = u64::from(self.samples_left) == samples;
        self.after_samples = reaches_max_n.then(|| chart.schedule.closing_verdict());
        let is_closing = |edge: &Edge| end + 1 == chart.edges.count() && edge.before == edge.beyond;
        self.after_failures = next.filter(is_closing).and_then(|edge| edge.beyond);

        // One failure can carry the counts across a thin zone, but not across the outermost. So
        // only the first and the last edge give their verdicts in advance.
        let here = (counts.n as i64).wrapping_mul(chart.unit);
        let (mut floor, mut floor_slope, mut ceiling, mut ceiling_slope) =
            (-Edge::LIMIT, 0, Edge::LIMIT, 0);
        let mut zone = None;
        (self.at_floor, self.at_ceiling) = (None, None);
        for index in first..end {
            let edge = chart.edges.edge(index)?;
            let position = edge.position(counts.failures.wrapping_sub(edge.row.into()));
            if here < position {
                (ceiling, ceiling_slope, zone) = (position, edge.slope, edge.before);
                self.at_ceiling = edge.beyond.filter(|_| index + 1 == end);
                break;
            }
            (floor, floor_slope, zone) = (position, edge.slope, edge.beyond);
            self.at_floor = edge.before.filter(|_| index == first);
        }
        self.room = ceiling.wrapping_sub(here).wrapping_sub(1);
        self.width = ceiling.wrapping_sub(floor);
        self.room_per_failure = ceiling_slope.wrapping_sub(chart.unit);
        self.width_per_failure = ceiling_slope.wrapping_sub(floor_slope);
        (first < end).then_some(zone)
    }

    #[inline(always)]
    fn count_down(&mut self, from: Counts, samples: u64, failures: u64) {
        self.samples_left = samples.try_into().unwrap_or(u32::MAX);
        self.failures_left = failures.try_into().unwrap_or(u32::MAX);
        self.end.n = from.n.wrapping_add(self.samples_left.into());
        self.end.failures = from.failures.wrapping_add(self.failures_left.into());
    }

    /// Counts a pass if that is all there is to do, as for most results.
    #[inline(always)]
    pub fn admits_pass(&mut self, unit: i64) -> bool {
        // In this order, each test takes its flags from the subtraction before it.
        let room = self.room.wrapping_sub(unit);
        if room < 0 {
            return false;
        }
        let samples_left = self.samples_left.wrapping_sub(1);
        if samples_left != 0 {
            (self.samples_left, self.room) = (samples_left, room);
        }
        samples_left != 0
    }

    /// Counts any result of a test that goes on, and says if it leaves the corridor.
    #[inline(always)]
    pub fn advance(&mut self, outcome: Outcome, unit: i64, may_cross: bool) -> Result<(), Exit> {
        self.samples_left = self.samples_left.wrapping_sub(1);
        match outcome {
            Outcome::Pass => self.room = self.room.wrapping_sub(unit),
            Outcome::Fail => {
                self.failures_left = self.failures_left.wrapping_sub(1);
                if self.failures_left == 0 {
                    return Err(self.after_failures);
                }
                self.room = self.room.wrapping_add(self.room_per_failure);
                self.width = self.width.wrapping_add(self.width_per_failure);
                // The floor can rise above the ceiling, in a row in which no test goes on.
                if may_cross && self.width < 0 {
                    return Err(None);
                }
            }
        }
        // One unsigned comparison tests both `room < 0` and `room >= width`.
        if self.room as u64 >= self.width as u64 {
            Err(if self.room < 0 { self.at_ceiling } else { self.at_floor })
        } else if self.samples_left == 0 {
            Err(self.after_samples)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn stop(&mut self, verdict: Verdict) {
        (self.room, self.at_ceiling) = (-1, Some(verdict));
    }

    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.room < 0
    }

    #[inline]
    pub fn verdict(&self) -> Option<Verdict> {
        if self.has_stopped() { self.at_ceiling } else { None }
    }

    #[inline]
    pub fn counts(&self) -> Counts {
        Counts {
            n: self.end.n.wrapping_sub(self.samples_left.into()),
            failures: self.end.failures.wrapping_sub(self.failures_left.into()),
        }
    }
}
