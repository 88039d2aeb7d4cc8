//! A plan's zones, with the path of a run through them.

use deciban::Interval;
use deciban::sequential::{Closing, Counts, Schedule, Verdict};

use super::{
    Axis, BLUE, Figure, INK, MID_ORANGE, ORANGE, PALE_BLUE, PALE_GREY, PAPER, Panel, Point, Style,
    rectangle,
};
use crate::design::{Boundaries, Row, TableRow};

/// A taller chart is drawn from a sample of its rows, about one to a pixel.
const MAX_ROWS: u64 = 300;

/// A run's chart shows this many times its length, and at least the fewest units.
const LOOK_AHEAD: u64 = 2;
const FEWEST_UNITS: u64 = 50;

/// With some number of failures, the values of n from `from` until before `end` give a verdict.
#[derive(Clone, Copy)]
struct Span {
    from: u64,
    end: u64,
    verdict: Verdict,
}

/// Spans of successive rows that make one region, as its two sides from the bottom up.
struct Region {
    top: Span,
    left: Vec<Point>,
    right: Vec<Point>,
}

/// `path` is empty for a plan alone.
pub fn figure(
    schedule: Schedule,
    boundaries: &Boundaries,
    path: &[Counts],
    notes: Vec<String>,
) -> Figure {
    let (max_n, end) = (schedule.max_n, path.last());
    let last_n = end.map_or(max_n, |end| (LOOK_AHEAD * end.n).max(FEWEST_UNITS).min(max_n));
    let rows: Vec<_> = match schedule.closing {
        Closing::AcceptUpTo(_) | Closing::ThresholdsOnly => {
            boundaries.table().iter().map(|row| acceptance_spans(schedule, row)).collect()
        }
        Closing::Undecided => (0..)
            .zip(boundaries.rows())
            .map(|(failures, row)| evidence_spans(schedule, failures, row))
            .collect(),
    };
    let is_settled = |row: &Vec<Span>| {
        row.first().is_some_and(|span| {
            span.end > last_n && matches!(span.verdict, Verdict::Reject | Verdict::H1)
        })
    };
    let last_open = rows.iter().rposition(|row| !is_settled(row)).unwrap_or(0) as u64;
    let highest = (last_open.min(last_n) + 1).max(end.map_or(0, |end| end.failures));
    let height = highest + highest / 12 + 1;

    let overrun = if last_n == max_n { 1.04 } else { 1.0 };
    let x = Axis::counts("Units tested, n", Interval::new(0.0, overrun * last_n as f64 + 0.5));
    let y = Axis::counts("Failures", Interval::new(-0.5, height as f64 - 0.5));
    let mut panel = Panel::new(x, y);
    panel.add(
        "go on testing",
        Style::Area,
        PAPER,
        rectangle((0.0, 0.0), (last_n as f64, highest as f64)),
    );
    regions(&rows, height, last_n).into_iter().for_each(|region| region.draw(&mut panel, last_n));
    panel.add_upright(&format!("maximum n, {max_n}"), max_n as f64);
    let points = path.iter().map(|at| (at.n as f64, at.failures as f64));
    panel.add("this run", Style::Bold, INK, points.clone());
    panel.add("its end", Style::Diamond, INK, points.rev().take(1));
    let title =
        if path.is_empty() { "Where the plan stops" } else { "The run on its plan's chart" };
    Figure::new(title, notes, vec![panel])
}

/// A verdict at the maximum n runs on to the edge of the chart, where it can be seen.
fn acceptance_spans(schedule: Schedule, row: &TableRow) -> Vec<Span> {
    let end = row.reject_until.map(|n| if n < schedule.max_n { n + 1 } else { u64::MAX });
    let reject = end.map(|end| Span { from: schedule.min_n, end, verdict: Verdict::Reject });
    let accept = row.accept_from.map(|from| Span { from, end: u64::MAX, verdict: Verdict::Accept });
    reject.into_iter().chain(accept).collect()
}

/// No run has fewer units than failures, so a row's first verdict fills that corner.
fn evidence_spans(schedule: Schedule, failures: u64, row: &Row) -> Vec<Span> {
    let cuts = || row.cuts.iter().map(|cut| cut.0);
    let limits = [failures].into_iter().chain(cuts()).zip(cuts().chain([schedule.max_n + 1]));
    let span = |(zone, (from, end)): (Option<Verdict>, (u64, u64))| {
        let start = if from == failures { 0 } else { from }.max(schedule.min_n);
        zone.filter(|_| from.max(start) < end).map(|verdict| Span { from: start, end, verdict })
    };
    row.zones().zip(limits).filter_map(span).collect()
}

/// The last row stands for all above it.
fn regions(rows: &[Vec<Span>], height: u64, last_n: u64) -> Vec<Region> {
    let (mut regions, stride) = (Vec::<Region>::new(), height.div_ceil(MAX_ROWS));
    for failures in (0..height).step_by(stride as usize) {
        let [bottom, top] = [failures, failures + stride].map(|row| row as f64 - 0.5);
        let row = &rows[(failures as usize).min(rows.len() - 1)];
        for &span in row.iter().filter(|span| span.from <= last_n) {
            let continues = |region: &Region| {
                let below = region.top;
                let touches = below.from <= span.end.saturating_add(stride)
                    && span.from <= below.end.saturating_add(stride);
                below.verdict == span.verdict && region.height() == bottom && touches
            };
            let index = regions.iter().position(continues).unwrap_or_else(|| {
                regions.push(Region { top: span, left: Vec::new(), right: Vec::new() });
                regions.len() - 1
            });
            let side = |n: u64| [(n as f64 - 0.5, bottom), (n as f64 - 0.5, top)];
            regions[index].top = span;
            regions[index].left.extend(side(span.from));
            regions[index].right.extend(side(span.end));
        }
    }
    regions
}

impl Region {
    fn height(&self) -> f64 {
        self.left.last().map_or(0.0, |corner| corner.1)
    }

    fn draw(self, panel: &mut Panel, last_n: u64) {
        let (name, fill, line) = match self.top.verdict {
            Verdict::Accept => ("accept", PALE_BLUE, BLUE),
            Verdict::H0 => ("stop for H0", PALE_BLUE, BLUE),
            Verdict::Reject => ("reject", MID_ORANGE, ORANGE),
            Verdict::H1 => ("stop for H1", MID_ORANGE, ORANGE),
            Verdict::Undecided | Verdict::Fault | Verdict::Alarm => ("fault", PALE_GREY, INK),
        };
        let last_n = last_n as f64;
        // The region is named beside each stretch of it that meets the right edge.
        let rows: Vec<_> = self
            .left
            .iter()
            .zip(&self.right)
            .map(|(left, right)| (left.1, (left.0..right.0).contains(&last_n)))
            .collect();
        for stretch in rows.chunk_by(|a, b| a.1 == b.1).filter(|stretch| stretch[0].1) {
            panel.bands.push((stretch[0].0, stretch[stretch.len() - 1].0, name.into()));
        }
        let outline: Vec<_> = self.left.iter().chain(self.right.iter().rev()).copied().collect();
        panel.add(name, Style::Area, fill, outline.iter().copied());
        panel.add("", Style::Thin, line, outline.iter().chain(outline.first()).copied());
    }
}
