//! A caller's function, sampled through a change of variable.

use super::grid::{BLOCK, Grid, MOST_SAMPLES};
use super::map::{Curve, Map, REACH};
use super::quick::each;
use crate::Interval;
use crate::numeric::elementary::{exp, ln};

/// The ratio between the distances at which that law is measured.
const PROBE_RATIO: f64 = 16.0;

/// A tail that falls more slowly than this power is taken to be endless.
const SLOWEST_RATE: f64 = 1e-3;

/// Far out on an infinite range, NaN counts as zero once the integrand has fallen to this share
/// of its height. For example, `x^100 exp(-x)` ends as infinity times zero.
const FADED: f64 = 1e-30;

/// Room for the two rows of [`Samples`].
pub(super) type Room = [[f64; MOST_SAMPLES]; 2];

/// A panel's samples.
pub(super) struct Samples<'a> {
    /// The integrand.
    pub heights: &'a [f64],
    /// The integrand times `dx/du`.
    pub values: &'a [f64],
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
        self.replace(&mut places);
        places
    }

    /// Replaces each place by the integrand there.
    #[inline(always)]
    pub fn replace(&mut self, places: &mut [f64]) {
        (self.f)(places);
        self.evaluations = self.evaluations.saturating_add(places.len() as u32);
    }

    /// Samples the panel `span` of `u`.
    #[inline(always)]
    pub fn sample<'r>(
        &mut self,
        map: &Map,
        span: Interval,
        grid: &Grid,
        [xs, slopes]: &'r mut Room,
    ) -> Samples<'r> {
        let size = grid.size().min(MOST_SAMPLES);
        let (xs, slopes) = (&mut xs[..size], &mut slopes[..size]);
        grid.lay_over(span, xs);
        if map.curve == Curve::Line {
            self.replace(xs);
            return Samples { heights: xs, values: xs };
        }
        self.transform(map, xs, slopes);
        self.replace(xs);
        if map.is_tail() {
            self.drop_overflows(xs);
        }
        slopes.iter_mut().zip(&*xs).for_each(|(slope, height)| *slope *= height);
        Samples { heights: xs, values: slopes }
    }

    /// Replaces each `u` by its `x`, and gives the factor for the integrand there.
    #[inline(always)]
    fn transform(&mut self, map: &Map, us: &mut [f64], slopes: &mut [f64]) {
        let ([outermost], _) = map.raise([us.first().copied().unwrap_or(1.0)]);
        // Next to an origin other than zero, rounding `x` changes its distance noticeably.
        let is_rounded = |share: f64| (outermost * map.scale).abs() < share * map.origin.abs();
        match map.curve {
            Curve::Power(power @ 2) if is_rounded(1e-13) => {
                self.transform_by_law(map, power.into(), us, slopes)
            }
            Curve::Power(power @ 3..) if is_rounded(1e-8) || outermost < 1.0 / REACH => {
                self.transform_by_law(map, power.into(), us, slopes);
            }
            Curve::Tail(power) if outermost > REACH => {
                self.transform_by_law(map, -f64::from(power), us, slopes)
            }
            Curve::Power(2) => {
                for (u, slope) in us.iter_mut().zip(slopes) {
                    let distance = map.scale * (*u * *u);
                    let x = map.origin + distance;
                    // Half the rounding of `x` goes into the slope, which undoes it for an inverse root.
                    (*u, *slope) = (x, ((x - map.origin) + distance).abs() / *u);
                }
            }
            _ => {
                for (us, slopes) in
                    us.as_chunks_mut::<BLOCK>().0.iter_mut().zip(slopes.as_chunks_mut::<BLOCK>().0)
                {
                    let (raised, steepness) = map.raise(*us);
                    *us = each(|index| map.place(raised[index]));
                    *slopes = each(|index| steepness[index] * map.scale.abs());
                }
            }
        }
    }

    /// Goes as near to each place as the integrand can be called, and the rest by a power law.
    #[inline(never)]
    fn transform_by_law(&mut self, map: &Map, power: f64, us: &mut [f64], slopes: &mut [f64]) {
        let (exponent, callable) = (self.law(map), map.callable());
        for (u, slope) in us.iter_mut().zip(slopes) {
            let ([wanted], _) = map.raise([*u]);
            let x = map.place(callable.nearest(wanted));
            let reached =
                if map.is_tail() { callable.nearest(wanted) } else { (x - map.origin) / map.scale };
            let shortfall = wanted / reached - 1.0;
            let growth = if shortfall.abs() < 1e-8 {
                1.0 + exponent * shortfall
            } else {
                let is_exact = wanted.is_normal() && (wanted / reached).is_normal();
                exp(exponent
                    * if is_exact { ln(wanted / reached) } else { power * ln(*u) - ln(reached) })
            };
            (*u, *slope) = (x, reached * growth * (power * map.scale / *u).abs());
        }
    }

    /// The power of the distance that `distance f` follows at the map's far end, where `u = 0`.
    fn law(&mut self, map: &Map) -> f64 {
        if let Some((origin, scale, exponent)) = self.law
            && (origin, scale) == (map.origin, map.scale)
            && (exponent < 0.0) == map.is_tail()
        {
            return exponent;
        }
        let (last, ratio, sign) = match map.is_tail() {
            false => (map.callable().lower, PROBE_RATIO, 1.0),
            true => (map.callable().upper, 1.0 / PROBE_RATIO, -1.0),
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
        self.height = kept.iter().step_by(4).fold(self.height, higher);
        if kept.first().is_some_and(|last| last.abs() <= FADED * self.height) {
            lost.fill(0.0);
        }
    }
}
