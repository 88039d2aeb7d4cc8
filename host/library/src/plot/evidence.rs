//! The Bayes factor against the prior's scale, and against n.

use deciban::{Evidence, Interval};

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, GREY, INK, ORANGE, PALE_GREY, Panel, Point, Style, rectangle};
use crate::analysis::Analysis;
use crate::format::{exact, from_log, significant};

/// Where the labels of evidence change.
const CUTS: [f64; 6] = [1.0, 3.0, 10.0, 30.0, 100.0, f64::INFINITY];

/// The curve runs this far beyond the narrowest and the widest plausible scale.
const BEYOND: [f64; 2] = [0.1, 3.0];

/// A history is cut into this many parts, about one a pixel, each drawn by its low and high point.
const STRETCHES: usize = 600;

/// A panel of ln BF10 that has `values` and the `thresholds` for H1 and H0 in view.
pub fn panel(x: Axis, values: impl Iterator<Item = f64>, thresholds: Option<[f64; 2]>) -> Panel {
    let levels = thresholds.map(|[bf10, bf01]| [bf10.ln(), -bf01.ln()]);
    let anecdotal = [CUTS[1].ln(), -CUTS[1].ln()];
    let span = covering(values.chain(anecdotal).chain(levels.into_iter().flatten()), 0.07);
    let mut panel = Panel::new(x, Axis::evidence(span));
    let Interval { lower: left, upper: right } = panel.x.span;
    panel.add("", Style::Thin, GREY, [(left, 0.0), (right, 0.0)]);
    levels.into_iter().flatten().for_each(|level| panel.add_level("thresholds", level));
    panel
}

/// What the two hypotheses of an analysis are called, the alternative first.
pub const H1_AND_H0: [&str; 2] = ["H1", "H0"];

/// Shades every other band of evidence, and names them all.
fn with_bands(mut panel: Panel, sides: [&str; 2]) -> Panel {
    let Interval { lower: left, upper: right } = panel.x.span;
    for (index, cuts) in CUTS.windows(2).enumerate() {
        let label = Evidence::from_ln_bf10(cuts[0].ln()).map_or("", |at| at.strength().label());
        for (sign, name) in [1.0, -1.0].into_iter().zip(sides) {
            let [near, far] = [cuts[0], cuts[1]].map(|cut| sign * cut.ln());
            if index % 2 == 1 && panel.y.span.contains(near) {
                panel.add("", Style::Area, PALE_GREY, rectangle((left, near), (right, far)));
            }
            panel.bands.push((near.min(far), near.max(far), format!("{label}, {name}")));
        }
    }
    panel
}

/// `None` if H1 has no scale.
pub fn against_scale(analysis: &Analysis) -> Option<Figure> {
    let Analysis { data, hypotheses, robustness, .. } = analysis;
    let used = (hypotheses.scale()?, analysis.reading.ln_bf10);
    let ends =
        [robustness.scales.first()?.scale * BEYOND[0], robustness.scales.last()?.scale * BEYOND[1]];
    let span = covering(ends.map(f64::ln), 0.0);
    let at = |ln_scale: f64| Some((ln_scale, hypotheses.ln_bf10_at_scale(data, ln_scale.exp())?));
    let curve: Vec<_> = spread(span, 150).filter_map(at).collect();
    let x = Axis::logarithmic("Scale of H1 (log scale)", span);
    let mut panel = with_bands(panel(x, curve.iter().map(|point| point.1), None), H1_AND_H0);
    panel.add("", Style::Bold, BLUE, curve);
    let mut mark = |name: &str, style, colour, (scale, ln_bf10): Point| {
        let name = format!("{name}, {}: BF10 {}", significant(scale, 3), from_log(ln_bf10, 3));
        panel.add(&name, style, colour, [(scale.ln(), ln_bf10)]);
    };
    let named = robustness.scales.iter().filter_map(|at| Some((at.name?, (at.scale, at.ln_bf10))));
    for ((name, point), style) in named.zip([Style::Ring, Style::Square, Style::Triangle]) {
        mark(name, style, INK, point);
    }
    mark("used", Style::Disc, ORANGE, used);
    let flips = robustness.flips_at.iter().map(|&scale| {
        format!("The favoured hypothesis flips at a scale of {}.", significant(scale, 3))
    });
    let notes = [analysis.question()].into_iter().chain(flips).collect();
    Some(Figure::new("The Bayes factor against the prior's scale", notes, vec![panel]))
}

/// `steps` are (n, ln BF10) with n rising. `None` if there are none.
pub fn against_n(
    steps: &[Point],
    thresholds: Option<[f64; 2]>,
    sides: [&str; 2],
    mut notes: Vec<String>,
) -> Option<Figure> {
    let &(last_n, last) = steps.last()?;
    let x = Axis::counts("n", Interval::new(0.0, 1.02 * last_n.max(1.0)));
    let mut panel = with_bands(panel(x, steps.iter().map(|step| step.1), thresholds), sides);
    let extremes = |stretch: &[Point]| {
        let by_value = |a: &Point, b: &Point| a.1.total_cmp(&b.1);
        let ends =
            [stretch.iter().copied().min_by(by_value), stretch.iter().copied().max_by(by_value)];
        let mut ends: Vec<_> = ends.into_iter().flatten().collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        ends
    };
    let curve = steps.chunks(steps.len().div_ceil(STRETCHES)).flat_map(extremes);
    panel.add("BF10 so far", Style::Bold, BLUE, curve.chain([(last_n, last)]));
    let end = format!("at n = {}: BF10 {}", exact(last_n), from_log(last, 3));
    panel.add(&end, Style::Disc, BLUE, [(last_n, last)]);
    if steps.iter().any(|step| step.1.is_infinite()) {
        notes.push("A Bayes factor of zero or infinity is drawn at the edge.".into());
    }
    Some(Figure::new("The Bayes factor against n", notes, vec![panel]))
}

/// `None` unless the analysis is sequential.
pub fn history(analysis: &Analysis) -> Option<Figure> {
    let history = analysis.sequential.as_ref()?;
    let steps: Vec<_> = history.steps.iter().map(|step| (step.n as f64, step.ln_bf10)).collect();
    let notes = vec![analysis.question(), history.sentence()];
    let mut figure = against_n(
        &steps,
        Some([history.bf10_threshold, history.bf01_threshold]),
        H1_AND_H0,
        notes,
    )?;
    let crossing = history.first_crossing.map(|at| (at.step.n as f64, at.step.ln_bf10));
    figure.panels[0].add("first crossing", Style::Diamond, ORANGE, crossing);
    Some(figure)
}
