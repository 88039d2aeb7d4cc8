//! Axes with round ticks, for values of any size.

use std::f64::consts::LN_10;
use std::ops::Range;

use deciban::Interval;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::format::{exact, stated_rate};

/// An axis has at most this many steps between its ticks.
const STEPS: f64 = 8.0;

/// A logarithmic axis holds natural logarithms, so that 1e4000 is an ordinary value.
#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub span: Interval,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub fn linear(title: &str, span: Interval) -> Self {
        Self::new(title, span, round_values(span, 0.0).map(|value| (value, exact(value))))
    }

    /// With ticks at whole numbers only.
    pub fn counts(title: &str, span: Interval) -> Self {
        let label = |n: f64| if span.upper < 1e7 || n == 0.0 { exact(n) } else { shortest(n) };
        Self::new(title, span, round_values(span, 1.0).map(|n| (n, label(n))))
    }

    pub fn rates(title: &str, span: Interval) -> Self {
        let label = |rate: f64| if span.upper > 1e-3 { stated_rate(rate) } else { exact(rate) };
        Self::new(title, span, round_values(span, 0.0).map(|rate| (rate, label(rate))))
    }

    /// With room for a curve that lies along 0 or 1.
    pub fn chances(title: &str) -> Self {
        Self::rates(title, Interval::new(-0.04, 1.04))
    }

    /// For a `span` of logarithms that covers a few powers of ten.
    pub fn logarithmic(title: &str, span: Interval) -> Self {
        let powers = (span.lower / LN_10).floor() as i32..=(span.upper / LN_10).ceil() as i32;
        let values = powers.flat_map(|power| [1, 2, 5].map(|digit| decimal(digit, power)));
        Self::new(title, span, values.map(|value| (value.ln(), exact(value))))
    }

    /// For a `span` of ln BF10.
    pub fn evidence(span: Interval) -> Self {
        const TITLE: &str = "BF10 (log scale)";
        let fraction = |factor: f64, is_inverse: bool| match is_inverse && factor > 1.0 {
            true => (-factor.ln(), format!("1/{factor}")),
            false => (factor.ln(), factor.to_string()),
        };
        let decades = Interval::new(span.lower / LN_10, span.upper / LN_10);
        if decades.upper - decades.lower <= 5.0 {
            let factors = (0..5).flat_map(|power| [1, 3].map(|digit| decimal(digit, power)));
            let below = factors.clone().skip(1).map(|factor| fraction(factor, true));
            return Self::new(TITLE, span, below.chain(factors.map(|f| fraction(f, false))));
        }
        let tick = |power: f64| match power.abs() {
            size @ ..=3.0 => fraction(decimal(1, size as i32), power < 0.0),
            ..1e7 => (power * LN_10, format!("1e{power}")),
            _ => (power * LN_10, format!("10^({power:e})")),
        };
        Self::new(TITLE, span, round_values(decades, 1.0).map(tick))
    }

    fn new(title: &str, span: Interval, ticks: impl Iterator<Item = (f64, String)>) -> Self {
        let ticks = ticks.filter(|tick| span.contains(tick.0)).collect();
        Self { title: title.into(), span, ticks }
    }

    /// How far along the axis `value` is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.span.lower) / (self.span.upper - self.span.lower)).clamp(0.0, 1.0)
    }

    /// The most characters in a tick's label.
    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0)
    }

    /// Keeps only as many ticks as can stand side by side in the width of `characters`.
    pub fn thinned(&self, characters: f64) -> Self {
        let (needed, mut free_from) = ((self.longest_label() + 1) as f64 / characters, 0.0);
        let mut thinned = self.clone();
        thinned.ticks.retain(|tick| {
            let fits = self.share(tick.0) >= free_from;
            free_from = if fits { self.share(tick.0) + needed } else { free_from };
            fits
        });
        thinned
    }
}

/// The narrowest interval with all finite `values`, then wider by `margin` of that on each side.
pub fn covering(values: impl IntoIterator<Item = f64>, margin: f64) -> Interval {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (lower, upper) = finite.fold((f64::MAX, f64::MIN), |(l, u), x| (l.min(x), u.max(x)));
    // The span must be wide enough for distinct ticks, and its width must not overflow.
    let least = (1e-13 * lower.abs().max(upper.abs())).max(1e-290);
    let extra = (margin * (upper - lower)).max(least - (upper - lower));
    Interval::new((lower - extra).max(-f64::MAX / 2.0), (upper + extra).min(f64::MAX / 2.0))
}

/// `count` values across `span`, in the middles of equal parts.
pub fn spread(span: Interval, count: u32) -> impl Iterator<Item = f64> {
    let step = (span.upper - span.lower) / f64::from(count);
    (0..count).map(move |index| span.lower + step * (f64::from(index) + 0.5))
}

/// The multiples that cover `span` of the least step that is 1, 2 or 5 times a power of ten.
fn round_values(span: Interval, least_step: f64) -> impl Iterator<Item = f64> {
    let wanted = ((span.upper - span.lower) / STEPS).max(least_step);
    let power = wanted.log10().floor() as i32;
    let digit = [1, 2, 5].into_iter().find(|&digit| decimal(digit, power) >= wanted).unwrap_or(10);
    let first = (span.lower / decimal(digit, power)).floor() as i64;
    (first..=first + STEPS as i64 + 1).map(move |multiple| decimal(multiple * digit, power))
}

/// The float nearest to `digits` times a power of ten, which multiplying would miss.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::NAN)
}

fn shortest(value: f64) -> String {
    std::cmp::min_by_key(exact(value), format!("{value:e}"), String::len)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.span.lower..self.span.upper
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().filter(|tick| tick.0 == *value).map(|tick| tick.1.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        let narrow = Axis::linear("", Interval::new(0.299_999, 0.300_001_2));
        assert_eq!(labels(narrow), "0.299999 0.2999995 0.3 0.3000005 0.300001");
        let huge = Axis::evidence(Interval::new(-5.0, 4100.0 * LN_10));
        assert_eq!(labels(huge), "1 1e1000 1e2000 1e3000 1e4000");
        assert_eq!(labels(Axis::counts("", Interval::new(-0.5, 2.5))), "0 1 2");
    }
}
