//! Drawing straight lines through a plan's boundaries without changing a single decision.

use anyhow::{Context, Result, ensure};
use deciban::sequential::{Chart, Edge};

use super::boundaries::{Boundaries, Line, Row, Zone};
use super::search::least;

/// The maximum n takes this many bits of an edge's position. The rest, up to `Edge::LIMIT`, lets
/// lines run on past both ends of a row.
const POSITION_BITS: u32 = 56;

/// The chart of `boundaries`, in at most `capacity` edges.
///
/// A chart that is too long is cut, and the plan's thresholds decide the rest. A mandated table has
/// no thresholds, so it is refused.
pub fn compile(boundaries: &Boundaries, capacity: usize) -> Result<Chart<Vec<Edge>>> {
    let Boundaries { schedule, rows, lines, must_be_whole } = boundaries;
    let (capacity, lines) = (capacity.min(Edge::MOST), lines.as_ref().map_or(&[][..], |both| both));
    let reach = |line: &Line| (line.start.abs() + line.slope * rows.len() as f64) as u64;
    let longest = lines.iter().map(reach).fold(schedule.max_n, u64::max);
    let unit = 1 << (POSITION_BITS - 1).saturating_sub(longest.ilog2());
    let mut chart = Chart { schedule: *schedule, unit, rows: 0, edges: Vec::new() };
    let mut length = 1;
    while let Some(rest @ [_, ..]) = rows.get(chart.rows as usize..) {
        let fit = |length: u64| strip(&chart, &rest[..length as usize], lines);
        let all = rest.len() as u64;
        length =
            least(2..=all, length, |length| Ok(fit(length).is_none()))?.map_or(all, |bad| bad - 1);
        let edges = fit(length).context("the plan's boundaries are too steep for a chart")?;
        if chart.edges.len() + edges.len() > capacity {
            ensure!(
                !must_be_whole,
                "the plan's table is too long for this board, which has room for {} of its {} rows",
                chart.rows,
                rows.len()
            );
            return Ok(chart);
        }
        chart.edges.extend(edges);
        chart.rows += length;
    }
    if boundaries.is_closed() {
        chart.rows = u64::MAX;
    }
    Ok(chart)
}

/// The edges that continue `chart` through all of `rows`, if straight ones can.
///
/// They keep as close to any `lines` as the rows allow, so that they also hold beyond the chart.
fn strip(chart: &Chart<Vec<Edge>>, rows: &[Row], lines: &[Line]) -> Option<Vec<Edge>> {
    let (top, row) = (&rows[0], chart.rows as u32);
    if !rows.iter().all(|other| other.zones().eq(top.zones())) {
        return None;
    }
    if top.cuts.is_empty() {
        return Some(vec![Edge { row, start: 0, slope: 0, before: top.first, beyond: top.first }]);
    }
    // A cut at either end of its row only needs the line to pass beyond that end.
    let gate = |failures: u64, cut: u64| {
        let (position, far) =
            (i128::from(cut) * i128::from(chart.unit), i128::from(Edge::LIMIT - 1));
        let lowest = if cut == failures { -far } else { position - i128::from(chart.unit) + 1 };
        (lowest, if cut > chart.schedule.max_n { far } else { position })
    };
    let edge = |(index, (before, &(_, beyond))): (usize, (Zone, &(u64, Zone)))| {
        let gate = |(failures, row): (u64, &Row)| gate(failures, row.cuts[index].0);
        let gates: Vec<_> = (chart.rows..).zip(rows).map(gate).collect();
        let preferred = lines.get(index).map_or([0; 2], |&Line { start, slope }| {
            [start + slope * f64::from(row), slope].map(|n| (n * chart.unit as f64).round() as i128)
        });
        let (start, slope) = line_through(&gates, preferred)?;
        Some(Edge { row, start, slope, before, beyond })
    };
    top.zones().zip(&top.cuts).enumerate().map(edge).collect()
}

/// The start and slope of an integer line that passes through each gate (lowest, highest) in turn.
///
/// The search begins at the given line. The pair of gates that a slope misses by most says how far
/// the slope must turn. If it then has to turn back, there is no line.
fn line_through(gates: &[(i128, i128)], [start, mut slope]: [i128; 2]) -> Option<(i64, i64)> {
    let mut turn = 0;
    loop {
        let starts =
            (0..).zip(gates).map(|(i, (low, high))| (low - slope * i, high - slope * i, i));
        let (low, _, at_low) = starts.clone().max_by_key(|start| start.0)?;
        let (_, high, at_high) = starts.min_by_key(|start| start.1)?;
        if low <= high {
            return Some((start.clamp(low, high).try_into().ok()?, slope.try_into().ok()?));
        }
        let apart: i128 = at_low - at_high;
        if apart.signum() == -turn {
            return None;
        }
        turn = apart.signum();
        slope += turn * ((low - high + apart.abs() - 1) / apart.abs());
    }
}
