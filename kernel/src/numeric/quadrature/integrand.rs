//! A caller's function, sampled through a change of variable.

use super::grid::{BLOCK, Grid, MOST_SAMPLES};
use super::law::Law;
use super::map::{Curve, Map, REACH};
use crate::Interval;
use crate::numeric::elementary::{exp, ln};
use crate::numeric::lanes::each;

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
    range: Interval,
    pub evaluations: u32,
    /// The likely error of the power laws that were used.
    pub doubt: f64,
    /// The last law measured, with the origin and scale of its map.
    law: Option<(f64, f64, Law)>,
    /// The highest value seen on an infinite panel.
    height: f64,
}

impl<'a> Integrand<'a> {
    #[inline(always)]
    pub fn new(f: &'a mut dyn FnMut(&mut [f64]), range: Interval) -> Self {
        Self { f, range, evaluations: 0, doubt: 0.0, law: None, height: 0.0 }
    }

    #[inline(always)]
    pub fn at<const N: usize>(&mut self, mut places: [f64; N]) -> [f64; N] {
        self.replace(&mut places);
        places
    }

    /// Replaces each place by the integrand there. The places are in rising or falling order.
    #[inline(always)]
    pub fn replace(&mut self, places: &mut [f64]) {
        let Interval { lower, upper } = self.range;
        let is_outside = |x: Option<&f64>| x.is_some_and(|&x| x <= lower || x >= upper);
        if is_outside(places.first()) || is_outside(places.last()) {
            move_inside(places, self.range);
        }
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
            _ => transform_plainly(map, us, slopes),
        }
    }

    /// Goes as near to each place as the integrand can be called, and the rest by a power law.
    #[inline(never)]
    fn transform_by_law(&mut self, map: &Map, power: f64, us: &mut [f64], slopes: &mut [f64]) {
        let (Law { exponent, offset }, callable) = (self.law(map), map.callable());
        let needs_law = |[u, ..]: &[f64; BLOCK]| {
            let ([raised], _) = map.raise([*u]);
            !callable.contains(raised)
                || !map.is_tail() && (raised * map.scale).abs() < 0.01 * map.origin.abs()
        };
        let count = BLOCK * us.as_chunks().0.iter().take_while(|block| needs_law(block)).count();
        let Some(((us, far), (slopes, far_slopes))) =
            us.split_at_mut_checked(count).zip(slopes.split_at_mut_checked(count))
        else {
            return;
        };
        transform_plainly(map, far, far_slopes);
        for (u, slope) in us.iter_mut().zip(slopes) {
            let ([wanted], _) = map.raise([*u]);
            let x = map.place(callable.nearest(wanted));
            let reached = if map.is_tail() {
                callable.nearest(wanted)
            } else {
                (x - map.origin) / map.scale + offset
            };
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

    /// The law at the map's far end, where `u = 0`.
    fn law(&mut self, map: &Map) -> Law {
        if let Some((origin, scale, law)) = self.law
            && (origin, scale) == (map.origin, map.scale)
            && (law.exponent < 0.0) == map.is_tail()
        {
            return law;
        }
        let xs = Law::probes(map);
        let (law, doubt) = Law::measure(map, xs, self.at(xs));
        (self.law, self.doubt) = (Some((map.origin, map.scale, law)), self.doubt + doubt);
        law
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

#[inline(always)]
fn transform_plainly(map: &Map, us: &mut [f64], slopes: &mut [f64]) {
    for (us, slopes) in
        us.as_chunks_mut::<BLOCK>().0.iter_mut().zip(slopes.as_chunks_mut::<BLOCK>().0)
    {
        let (raised, steepness) = map.raise(*us);
        *us = each!(BLOCK, |index| map.place(raised[index]));
        *slopes = each!(BLOCK, |index| steepness[index] * map.scale.abs());
    }
}

/// Rounding can put a place on an end of the range, where the integrand may be undefined.
pub(super) fn inside(x: f64, range: Interval) -> f64 {
    x.max(range.lower.next_up()).min(range.upper.next_down())
}

#[cold]
fn move_inside(places: &mut [f64], range: Interval) {
    places.iter_mut().for_each(|x| *x = inside(*x, range));
}
