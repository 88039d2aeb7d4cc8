//! A caller's function, sampled through a change of variable.

use super::panel::Sampling;
use crate::Interval;
use crate::numeric::elementary::{exp, ln};

/// A power law stands in for the integrand beyond this ratio to a map's scale, either way.
const REACH: f64 = 1e100;

/// The ratio between the distances at which that law is measured.
const PROBE_RATIO: f64 = 16.0;

/// A tail that falls more slowly than this power is taken to be endless.
const SLOWEST_RATE: f64 = 1e-3;

/// Far out on an infinite range, NaN counts as zero once the integrand has fallen to this share
/// of its height. For example, `x^100 exp(-x)` ends as infinity times zero.
const FADED: f64 = 1e-30;

/// A change of variable from `u` to `x`. The size of `power` is a power of two.
///
/// With a positive power, `x = origin + scale u^power` flattens a singularity at the origin.
/// With a negative one, `x = origin + scale (u^power - 1)` brings infinity to `u = 0`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Map {
    pub origin: f64,
    pub scale: f64,
    pub power: i16,
    /// The `x` at `u = 1`. Computing it would round, and next to a singularity that matters.
    end: f64,
}

impl Map {
    pub const IDENTITY: Self = Self { origin: 0.0, scale: 1.0, power: 1, end: 1.0 };

    /// From `origin` at `u = 0` to `end`, with a positive power.
    pub fn between(origin: f64, end: f64, power: i16) -> Self {
        Self { origin, scale: end - origin, power, end }
    }

    /// From infinity at `u = 0` to `origin`, with a negative power.
    pub fn beyond(origin: f64, scale: f64, power: i16) -> Self {
        Self { origin, scale, power, end: origin }
    }

    pub fn at(self, u: f64) -> f64 {
        if u == 1.0 { self.end } else { self.place(self.powers([u])[0]) }
    }

    #[inline(always)]
    fn powers<const N: usize>(self, mut values: [f64; N]) -> [f64; N] {
        if self.power < 0 {
            values.iter_mut().for_each(|u| *u = 1.0 / *u);
        }
        for _ in 0..self.power.trailing_zeros() {
            values.iter_mut().for_each(|u| *u *= *u);
        }
        values
    }

    /// The `x` at which `u^power` has this value.
    #[inline(always)]
    fn place(self, raised: f64) -> f64 {
        self.origin + self.scale * (raised - if self.power < 0 { 1.0 } else { 0.0 })
    }

    /// The values of `u^power` at which the integrand can be called.
    fn callable(self) -> Interval {
        let next = if self.scale > 0.0 { self.origin.next_up() } else { self.origin.next_down() };
        let nearest = (next - self.origin).abs().max(f64::MIN_POSITIVE) / self.scale.abs();
        Interval::new(nearest.max(1.0 / REACH), REACH.min(1e300 / self.scale.abs()))
    }
}

pub(super) struct Integrand<'a> {
    f: &'a mut dyn FnMut(&mut [f64]),
    pub evaluations: u32,
    /// The likely error of the power laws that were used.
    pub doubt: f64,
    /// The last law measured, with the origin and scale of its map.
    law: Option<(f64, f64, f64)>,
    /// The highest value seen on an infinite panel.
    height: f64,
}

impl<'a> Integrand<'a> {
    pub fn new(f: &'a mut dyn FnMut(&mut [f64])) -> Self {
        Self { f, evaluations: 0, doubt: 0.0, law: None, height: 0.0 }
    }

    #[inline(always)]
    pub fn at<const N: usize>(&mut self, mut places: [f64; N]) -> [f64; N] {
        (self.f)(&mut places);
        self.evaluations = self.evaluations.saturating_add(N as u32);
        places
    }

    /// The integrand times `dx/du`, over the panel `span` of `u`.
    #[inline(always)]
    pub fn sample<const N: usize>(&mut self, map: Map, span: Interval) -> [f64; N] {
        let (middle, half) =
            (0.5 * span.lower + 0.5 * span.upper, 0.5 * span.upper - 0.5 * span.lower);
        let places = each(|index| middle + half * Sampling::<N>::PLACES[index]);
        if map.power == 1 { self.at(places) } else { self.sample_mapped(map, &places) }
    }

    fn sample_mapped<const N: usize>(&mut self, map: Map, places: &[f64; N]) -> [f64; N] {
        let raised = map.powers(*places);
        // Next to an origin other than zero, rounding `x` changes its distance noticeably.
        let share = if map.power == 2 { 1e-13 } else { 1e-8 };
        let is_rounded = map.power > 0 && (raised[0] * map.scale).abs() < share * map.origin.abs();
        let is_in_reach = raised[0] > 1.0 / REACH && raised[0] < REACH;
        if is_rounded || !is_in_reach {
            return self.sample_with_law(map, places, &raised);
        }
        let xs: [f64; N] = each(|index| map.place(raised[index]));
        let mut values = self.at(xs);
        if map.power == 2 {
            // Half the rounding of `x` goes into the slope, which undoes it for an inverse root.
            let distance = |i: usize| ((xs[i] - map.origin) + map.scale * raised[i]).abs();
            return each(|index| values[index] * distance(index) / places[index]);
        }
        if map.power < 0 {
            self.drop_overflows(&mut values);
        }
        let factor = (f64::from(map.power) * map.scale).abs();
        each(|index| values[index] * raised[index] * (factor / places[index]))
    }

    /// Calls the integrand as near to each place as it can, and goes the rest by a power law.
    fn sample_with_law<const N: usize>(
        &mut self,
        map: Map,
        places: &[f64; N],
        raised: &[f64; N],
    ) -> [f64; N] {
        let (exponent, callable, power) = (self.law(map), map.callable(), f64::from(map.power));
        let xs = raised.map(|raised| map.place(callable.nearest(raised)));
        let values = self.at(xs);
        each(|index| {
            let (u, wanted) = (places[index], raised[index]);
            let reached = match map.power {
                0.. => (xs[index] - map.origin) / map.scale,
                _ => callable.nearest(wanted),
            };
            let shortfall = wanted / reached - 1.0;
            let growth = if shortfall.abs() < 1e-8 {
                1.0 + exponent * shortfall
            } else {
                exp(exponent * (power * ln(u) - ln(reached)))
            };
            values[index] * reached * growth * (power * map.scale / u).abs()
        })
    }

    /// The power of the distance that `distance f` follows at the map's far end, where `u = 0`.
    fn law(&mut self, map: Map) -> f64 {
        if let Some((origin, scale, exponent)) = self.law
            && (origin, scale) == (map.origin, map.scale)
            && (exponent > 0.0) == (map.power > 0)
        {
            return exponent;
        }
        let (last, ratio, sign) = match map.power {
            0.. => (map.callable().lower, PROBE_RATIO, 1.0),
            _ => (map.callable().upper, 1.0 / PROBE_RATIO, -1.0),
        };
        let xs = [last, last * ratio, last * ratio * ratio].map(|raised| map.place(raised));
        let values = self.at(xs);
        let [outer, middle, inner] = each(|index| values[index] * (xs[index] - map.origin));
        let [rate, next] = [middle / outer, inner / middle].map(|gain| ln(gain) / ln(PROBE_RATIO));
        if rate.is_finite() && rate <= SLOWEST_RATE {
            self.doubt = f64::INFINITY;
        }
        let is_law = rate > SLOWEST_RATE && rate.is_finite();
        let rate = if is_law { rate } else { 1.0 };
        // A logarithm beside the power shows as a drift in the rate.
        let drift = ((next - rate).abs() / (rate * rate)).min(1.0);
        self.doubt += outer.abs() * if is_law { drift / rate } else { 1.0 / SLOWEST_RATE };
        self.law = Some((map.origin, map.scale, sign * rate));
        sign * rate
    }

    /// `values` run from the far end of an infinite panel inwards.
    fn drop_overflows(&mut self, values: &mut [f64]) {
        let higher = |top: f64, value: &f64| if value.abs() > top { value.abs() } else { top };
        let lost = values.iter().take_while(|value| !value.is_finite()).count();
        let Some((lost, kept)) = values.split_at_mut_checked(lost) else { return };
        self.height = kept.iter().fold(self.height, higher);
        if kept.first().is_some_and(|last| last.abs() <= FADED * self.height) {
            lost.fill(0.0);
        }
    }
}

/// `array::from_fn` as a plain loop, which the compiler turns into vector code.
#[inline(always)]
fn each<const N: usize>(element: impl Fn(usize) -> f64) -> [f64; N] {
    let mut values = [0.0; N];
    values.iter_mut().enumerate().for_each(|(index, value)| *value = element(index));
    values
}
