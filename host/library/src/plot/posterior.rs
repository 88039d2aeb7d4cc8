//! Prior and posterior under H1.

use anyhow::Result;
use deciban::{Family, Hypothesis, Interval, Posterior, Region};

use super::axis::{covering, spread};
use super::{Axis, BLUE, Figure, ORANGE, PALE_BLUE, PALE_GREY, Panel, Point, Style, rectangle};
use crate::analysis::{Analysis, Hypotheses};
use crate::format::{exact, from_log, stated_rate};

const SAMPLES: u32 = 200;

/// A posterior that takes less than this share of the view gets a panel of its own.
const NARROW: f64 = 0.06;

/// A curve, and the values between which it has most of its area.
struct Curve<'a> {
    belief: Posterior<'a>,
    bulk: Interval,
}

struct Scene<'a> {
    analysis: &'a Analysis,
    prior: Curve<'a>,
    posterior: Curve<'a>,
}

pub fn figure(analysis: &Analysis) -> Result<Figure> {
    let ln_bf10 = analysis.reading.ln_bf10;
    let factors = format!("BF10 = {}, BF01 = {}", from_log(ln_bf10, 4), from_log(-ln_bf10, 4));
    let notes =
        vec![analysis.question(), format!("{factors}: {} evidence.", analysis.reading.label)];
    let figure = match analysis.hypotheses.h1.as_point() {
        Some(point) => likelihood(analysis, point, notes)?,
        None => Scene::new(analysis)?.figure(notes)?,
    };
    Ok(Figure { pizza: Some(ln_bf10), ..figure })
}

/// A point has no density. Against a point H0, its Bayes factor is a ratio of two likelihoods.
fn likelihood(analysis: &Analysis, h1: f64, notes: Vec<String>) -> Result<Figure> {
    let Analysis { data, estimate, confidence_interval: Interval { lower, upper }, .. } = analysis;
    let (h0, best) = (analysis.hypotheses.h0.as_point(), Hypothesis::point(*estimate));
    let bulk = in_range(covering([*lower, *estimate, *upper], 0.5), analysis);
    let view =
        in_range(covering([bulk.lower, bulk.upper, h1].into_iter().chain(h0), 0.05), analysis);
    let at = |x: f64| anyhow::Ok((x, data.evidence(&best, &Hypothesis::point(x))?.bf10()));
    let curve: Vec<_> = grid(view, bulk, [*estimate]).into_iter().map(at).collect::<Result<_>>()?;
    let mut panel = empty_panel(analysis, view, "Likelihood, relative to the estimate's", &curve);
    panel.add("likelihood", Style::Bold, BLUE, curve);
    panel.add("H0", Style::Ring, ORANGE, h0.map(at).transpose()?);
    panel.add("H1", Style::Disc, BLUE, [at(h1)?]);
    Ok(Figure::new("The likelihood at the hypotheses", notes, vec![panel]))
}

impl<'a> Scene<'a> {
    fn new(analysis: &'a Analysis) -> Result<Self> {
        let (data, h1) = (&analysis.data, &analysis.hypotheses.h1);
        let curve = |belief: Posterior<'a>, tail: f64, also: &[f64]| {
            let ends = [belief.quantile(tail)?, belief.quantile(1.0 - tail)?];
            let bulk = in_range(covering(ends.iter().chain(also).copied(), 0.3), analysis);
            anyhow::Ok(Curve { belief, bulk })
        };
        let credible = [analysis.posterior.lower, analysis.posterior.upper];
        let prior = curve(data.prior(h1)?, 0.1, &[])?;
        Ok(Self { analysis, prior, posterior: curve(data.posterior(h1)?, 0.01, &credible)? })
    }

    fn figure(&self, mut notes: Vec<String>) -> Result<Figure> {
        let (analysis, close) = (self.analysis, self.posterior.bulk);
        let null = analysis.hypotheses.h0.as_point();
        let extent = analysis.hypotheses.h1.extent(analysis.data.range())?;
        let prior =
            if width(self.prior.bulk) > 0.6 * width(extent) { extent } else { self.prior.bulk };
        let ends = [prior.lower, prior.upper, close.lower, close.upper];
        let view = in_range(covering(ends.into_iter().chain(null), 0.03), analysis);
        notes.push(format!("Posterior {}.", analysis.posterior_summary()));
        if let Some(null) = null {
            let [prior, posterior] = [&self.prior, &self.posterior].map(|curve| {
                let density = curve.belief.ln_density(null).map(|found| from_log(found, 3));
                if self.is_pole(curve, null) { Ok("unbounded".into()) } else { density }
            });
            notes.push(format!(
                "Density at {}: prior {}, posterior {}.",
                exact(null),
                prior?,
                posterior?
            ));
        }

        if [view.lower, view.upper].into_iter().any(|end| self.is_pole(&self.prior, end)) {
            notes.push("A curve that reaches the top rises without bound.".into());
        }
        let panels = if width(close) < NARROW * width(view) {
            let mut whole = self.panel(view, false)?.captioned("Prior");
            let ends = [0.0, whole.y.span.upper].map(|y| (analysis.posterior.median, y));
            whole.add("posterior", Style::Bold, BLUE, ends);
            vec![whole, self.panel(close, true)?.captioned("Posterior, enlarged")]
        } else {
            vec![self.panel(view, true)?]
        };
        Ok(Figure::new("Prior and posterior", notes, panels))
    }

    fn panel(&self, view: Interval, with_posterior: bool) -> Result<Panel> {
        let Analysis { hypotheses: Hypotheses { h0, .. }, posterior: summary, .. } = self.analysis;
        let prior = self.trace(&self.prior, view)?;
        let posterior =
            if with_posterior { self.trace(&self.posterior, view)? } else { Vec::new() };
        let finite = [
            self.off_poles(&self.prior, &prior, view),
            self.off_poles(&self.posterior, &posterior, view),
        ];
        let mut panel = empty_panel(self.analysis, view, "Density", &finite.concat());
        let top = panel.y.span.upper;
        if let (None, Region::Within(claim)) = (h0.as_point(), h0.region)
            && let Some(Interval { lower, upper }) =
                claim.overlap(view).filter(|&part| part != view)
        {
            panel.add("H0", Style::Area, PALE_GREY, rectangle((lower, 0.0), (upper, top)));
        }
        panel.add("prior", Style::Dashed, ORANGE, prior);
        panel.add("posterior", Style::Bold, BLUE, posterior.iter().copied());
        if with_posterior {
            let inside =
                posterior.iter().filter(|at| (summary.lower..=summary.upper).contains(&at.0));
            let name = format!("{} interval", stated_rate(self.analysis.level));
            let outline = inside.copied().chain([(summary.upper, 0.0), (summary.lower, 0.0)]);
            panel.add(&name, Style::Area, PALE_BLUE, outline);
            panel.add(
                "median",
                Style::Thin,
                BLUE,
                [(summary.median, 0.0), self.posterior.at(summary.median)?],
            );
        }
        if let Some(null) = h0.as_point().filter(|&null| view.contains(null)) {
            panel.add_upright("H0", null);
            let in_view = |curve: &Curve<'_>| curve.at(null).ok().filter(|at| at.1 <= top);
            panel.add("prior at H0", Style::Ring, ORANGE, in_view(&self.prior));
            panel.add("posterior at H0", Style::Disc, BLUE, in_view(&self.posterior));
        }
        Ok(panel)
    }

    fn trace(&self, curve: &Curve<'_>, view: Interval) -> Result<Vec<Point>> {
        let Analysis { data, hypotheses: Hypotheses { h1, .. }, posterior, .. } = self.analysis;
        let (Region::Within(cut) | Region::Outside(cut)) = h1.region;
        let extent = h1.extent(data.range())?;
        let edges = [cut.lower, cut.upper, extent.lower, extent.upper];
        let jumps = edges.into_iter().flat_map(|edge| [edge.next_down(), edge, edge.next_up()]);
        let marked = jumps.chain([posterior.lower, posterior.median, posterior.upper]);
        grid(view, curve.bulk, marked).into_iter().map(|x| curve.at(x)).collect()
    }

    /// The points that should set the height of a panel.
    fn off_poles(&self, curve: &Curve<'_>, points: &[Point], view: Interval) -> Vec<Point> {
        let poles: Vec<_> =
            [view.lower, view.upper].into_iter().filter(|&end| self.is_pole(curve, end)).collect();
        let is_off = |at: &Point| poles.iter().all(|pole| (at.0 - pole).abs() > 0.01 * width(view));
        points.iter().copied().filter(is_off).collect()
    }

    /// A beta with a shape below 1 is infinite at that end, unless the data rule that end out.
    fn is_pole(&self, curve: &Curve<'_>, x: f64) -> bool {
        let (Family::Beta { a, b }, range) =
            (self.analysis.hypotheses.h1.family, self.analysis.data.range())
        else {
            return false;
        };
        let is_steep = x == range.lower && a < 1.0 || x == range.upper && b < 1.0;
        is_steep && curve.at(x).is_ok_and(|at| at.1 > 1.0)
    }
}

impl Curve<'_> {
    fn at(&self, x: f64) -> Result<Point> {
        Ok((x, self.belief.ln_density(x)?.exp()))
    }
}

fn empty_panel(analysis: &Analysis, view: Interval, height: &str, points: &[Point]) -> Panel {
    let top = covering(points.iter().map(|at| 1.08 * at.1).chain([0.0]), 0.0).upper;
    let (initial, rest) = analysis.data.parameter().split_at(1);
    let x = Axis::linear(&(initial.to_uppercase() + rest), view);
    Panel::new(x, Axis::linear(height, Interval::new(0.0, top)))
}

/// Rising values across `view`, as many again within `detail`, and those `marked`.
fn grid(view: Interval, detail: Interval, marked: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let even = spread(view, SAMPLES).chain(spread(detail, SAMPLES));
    let mut values: Vec<_> = even.chain(marked).filter(|&x| view.contains(x)).collect();
    values.sort_by(f64::total_cmp);
    values
}

fn in_range(view: Interval, analysis: &Analysis) -> Interval {
    view.overlap(analysis.data.range()).unwrap_or(view)
}

fn width(interval: Interval) -> f64 {
    interval.upper - interval.lower
}
