//! A simulation's quantiles and chances against n, in panels that share their scales.

use deciban::Interval;
use itertools::Itertools;
use plotters::style::RGBColor;
use serde_json::Value;

use super::axis::covering;
use super::{
    Axis, BLUE, Figure, INK, MID_BLUE, MID_ORANGE, ORANGE, PALE_BLUE, Panel, Point, Style, evidence,
};
use crate::format::stated_rate;
use crate::simulate::{Condition, Overlay, Simulation, describe};

const MAX_PANELS: usize = 60;

/// The scale ends this factor beyond a threshold, or one strong effect would flatten every curve.
const FARTHEST: f64 = 1e4;

/// Beyond this many sizes, their dots would hide the line.
const MAX_DOTS: usize = 20;

const SYMBOLS: [Style; 5] =
    [Style::Disc, Style::Ring, Style::Square, Style::Triangle, Style::Diamond];
const COLOURS: [RGBColor; 5] = [BLUE, ORANGE, INK, MID_BLUE, MID_ORANGE];

/// One scenario at every n.
struct Line<'a> {
    conditions: &'a [Condition],
    /// Its entry in the legend; empty if it has the panel to itself.
    name: String,
    index: usize,
}

pub fn quantiles(simulation: &Simulation, overlay: &Overlay) -> Figure {
    let thresholds = [simulation.bf10_threshold, simulation.bf01_threshold];
    let extremes =
        simulation.conditions.iter().flat_map(|at| [0, 8].map(|i| at.ln_bf10_deciles[i]));
    let all = covering(extremes, 0.0);
    let wanted = Interval::new(-(FARTHEST * thresholds[1]).ln(), (FARTHEST * thresholds[0]).ln());
    let has_a_median_in_view =
        simulation.conditions.iter().any(|at| wanted.contains(at.ln_bf10_deciles[4]));
    let span = all.overlap(wanted).filter(|_| has_a_median_in_view).unwrap_or(all);
    let mut figure = figure(simulation, overlay, "Quantiles of the Bayes factor", |x, lines| {
        let width = x.span.upper - x.span.lower;
        let mut panel = evidence::panel(x, [span.lower, span.upper].into_iter(), Some(thresholds));
        for line in lines {
            if line.name.is_empty() {
                line.add_bands(&mut panel, width);
            } else {
                // Side by side, so that no bar hides another.
                let aside = 0.009 * width * (line.index as f64 - 0.5 * (lines.len() - 1) as f64);
                line.add_median_and_bars(&mut panel, aside);
            }
        }
        panel
    });
    figure
        .notes
        .extend(overlay.0.as_ref().map(|_| "Lines are medians; bars run from 10% to 90%.".into()));
    figure
        .notes
        .extend((span != all).then(|| "What is off the scale is drawn at its edge.".into()));
    figure
}

pub fn chances(simulation: &Simulation, overlay: &Overlay) -> Figure {
    let title = "Chances of compelling and misleading evidence";
    let mut figure = figure(simulation, overlay, title, |x, lines| {
        let mut panel = Panel::new(x, Axis::chances("Chance"));
        if let Some(chance) = simulation.chance {
            panel.add_level(&format!("wanted: {}", stated_rate(chance)), chance);
        }
        lines.iter().for_each(|line| line.add_chances(&mut panel));
        panel
    });
    let key = "Solid lines are for compelling evidence, dashed ones for misleading evidence.";
    figure.notes.extend(overlay.0.as_ref().map(|_| key.into()));
    figure
}

impl Line<'_> {
    fn curve(&self, height: impl Fn(&Condition) -> f64) -> Vec<Point> {
        self.conditions.iter().map(|at| (at.n as f64, height(at))).collect()
    }

    fn decile(&self, index: usize) -> Vec<Point> {
        self.curve(|at| at.ln_bf10_deciles[index])
    }

    fn colour(&self) -> RGBColor {
        COLOURS[(self.index + self.index / SYMBOLS.len()) % COLOURS.len()]
    }

    fn dots(&self, curve: Vec<Point>) -> Vec<Point> {
        if self.conditions.len() <= MAX_DOTS { curve } else { Vec::new() }
    }

    fn add_bands(&self, panel: &mut Panel, width: f64) {
        // The band of a single size is drawn as a bar.
        let half = if self.conditions.len() == 1 { 0.05 * width } else { 0.0 };
        let edge = |index| {
            self.decile(index).into_iter().flat_map(|(n, y)| [(n - half, y), (n + half, y)])
        };
        panel.add("10% to 90%", Style::Area, PALE_BLUE, edge(0).chain(edge(8).rev()));
        panel.add("30% to 70%", Style::Area, MID_BLUE, edge(2).chain(edge(6).rev()));
        panel.add("median", Style::Bold, BLUE, edge(4));
        panel.add("", Style::Disc, BLUE, self.dots(self.decile(4)));
    }

    fn add_median_and_bars(&self, panel: &mut Panel, aside: f64) {
        let moved = |(n, y): Point| (n + aside, y);
        let bars = self.decile(0).into_iter().zip(self.decile(8));
        for (bottom, top) in bars.step_by(self.conditions.len().div_ceil(MAX_DOTS)) {
            panel.add("", Style::Thin, self.colour(), [bottom, top].map(moved));
        }
        self.add_named(panel, Style::Bold, self.decile(4).into_iter().map(moved).collect());
    }

    fn add_chances(&self, panel: &mut Panel) {
        let (right, wrong) = (self.curve(|at| at.compelling), self.curve(|at| at.misleading));
        if self.name.is_empty() {
            panel.add("compelling", Style::Bold, BLUE, right.clone());
            panel.add("misleading", Style::Dashed, ORANGE, wrong.clone());
            panel.add("misleading", Style::Ring, ORANGE, self.dots(wrong));
            panel.add("compelling", Style::Disc, BLUE, self.dots(right));
        } else {
            // A single size is drawn as a short stroke, which shows its dashes.
            let half = 0.1 * (panel.x.span.upper - panel.x.span.lower);
            let stroke = |curve: Vec<Point>| match curve[..] {
                [(n, y)] => vec![(n - half, y), (n + half, y)],
                _ => curve,
            };
            panel.add("", Style::Dashed, self.colour(), stroke(wrong));
            self.add_named(panel, Style::Bold, stroke(right));
        }
    }

    /// A curve with its symbol. Lines take turns along n, so that their symbols stay apart.
    fn add_named(&self, panel: &mut Panel, style: Style, curve: Vec<Point>) {
        let every = curve.len().div_ceil(2);
        let marked = curve.iter().copied().rev().skip(self.index % every).step_by(every);
        let marked: Vec<Point> = marked.collect();
        panel.add(&self.name, style, self.colour(), curve);
        panel.add(&self.name, SYMBOLS[self.index % SYMBOLS.len()], self.colour(), marked);
    }
}

fn figure(
    simulation: &Simulation,
    Overlay(overlaid): &Overlay,
    title: &str,
    panel: impl Fn(Axis, &[Line<'_>]) -> Panel,
) -> Figure {
    let sizes = covering(simulation.conditions.iter().map(|at| at.n as f64), 0.0);
    let x = Axis::counts(
        if simulation.sequential.is_some() { "Maximum n" } else { "n" },
        covering([sizes.lower - 0.5, sizes.upper + 0.5], 0.05),
    );
    let panels = lines_by_panel(simulation, overlaid.as_ref());
    let captioned = |(own, lines): &(String, Vec<Line<'_>>)| {
        let truth = match lines.iter().map(|line| line.conditions[0].truth).all_equal_value() {
            Ok(truth) => format!("{} true", truth.to_uppercase()),
            Err(_) => {
                let under_h0 = lines.iter().filter(|line| line.conditions[0].truth == "h0");
                format!("H0 true at {}", under_h0.map(|line| &line.name).join(", "))
            }
        };
        panel(x.clone(), lines).captioned(if own.is_empty() {
            truth
        } else {
            format!("{own} ({truth})")
        })
    };
    let (mut notes, count) = (vec![simulation.headline()], panels.len());
    notes
        .extend((count > MAX_PANELS).then(|| format!("The first {MAX_PANELS} of {count} panels.")));
    Figure::new(title, notes, panels.iter().take(MAX_PANELS).map(captioned).collect())
}

/// The scenarios that differ only in the `overlaid` value, under the values that they share.
fn lines_by_panel<'a>(
    simulation: &'a Simulation,
    overlaid: Option<&String>,
) -> Vec<(String, Vec<Line<'a>>)> {
    let varying = simulation.varying();
    let describe_only = |scenario: &[Condition], is_overlaid: bool| {
        let is_wanted = |(name, _): &(&String, &Value)| {
            varying.contains(name) && (Some(*name) == overlaid) == is_overlaid
        };
        describe(scenario[0].parameters.iter().filter(is_wanted))
    };
    let captioned =
        simulation.scenarios().map(|scenario| (describe_only(scenario, false), scenario));
    let mut members = captioned.clone().into_group_map();
    let panel = |(caption, _): (String, _)| {
        let scenarios = members.remove(&caption)?.into_iter();
        let named = scenarios.map(|scenario| (describe_only(scenario, true), scenario));
        let line = |(index, (name, conditions))| Line { conditions, name, index };
        Some((caption, named.unique_by(|(name, _)| name.clone()).enumerate().map(line).collect()))
    };
    captioned.filter_map(panel).collect()
}
